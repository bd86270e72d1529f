#pragma once

// The loop over a layout's steps, shared by the code that reads a case, generates one or estimates its size.
// Each passes an actor with these members, of which the last two are optional:
//
//   bool on_field(const Step&)             Handles one value or list. Returns false to pause at this step.
//   void on_line_end()
//   std::uint64_t on_repeat(const Step&)   Returns the number of rounds.
//   void on_round_end(const Step&, std::uint64_t& rounds_left)    May lower `rounds_left`.
//   bool on_exit(const Step& repeat)       Returns whether the line just read ends the repeat.

#include <cstdint>
#include <span>
#include <vector>

#include "pipeline/problem/layout.h"

namespace casemill {

struct StepPosition {
  std::size_t step = 0;
  std::vector<std::uint64_t> rounds_left;  // For each active repeat, outermost first.
};

// Resumes from `position`. Returns whether it reached the end of `steps`, a prefix of a layout's steps.
template <class Actor>
bool run_steps(std::span<const Step> steps, StepPosition& position, Actor& actor) {
  for (; position.step < steps.size(); ++position.step) {
    const Step& step = steps[position.step];
    if (step.kind == Step::Kind::kLineEnd) {
      actor.on_line_end();
    } else if (step.kind == Step::Kind::kRepeat) {
      if (const std::uint64_t rounds = actor.on_repeat(step)) {
        position.rounds_left.push_back(rounds);
      } else {
        position.step = step.partner;
      }
    } else if (step.kind == Step::Kind::kNext) {
      std::uint64_t& left = --position.rounds_left.back();
      if constexpr (requires { actor.on_round_end(step, left); }) actor.on_round_end(step, left);
      if (left > 0) {
        position.step = step.partner;
      } else {
        position.rounds_left.pop_back();
      }
    } else if (step.kind == Step::Kind::kExit) {
      if constexpr (requires { actor.on_exit(step); }) {
        if (!actor.on_exit(steps[steps[step.partner].partner])) continue;
        position.rounds_left.pop_back();
        position.step = step.partner;
      }
    } else if (!actor.on_field(step)) {
      return false;
    }
  }
  return true;
}

}  // namespace casemill
