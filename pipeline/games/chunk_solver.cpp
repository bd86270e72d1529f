#include "pipeline/games/chunk_solver.h"

#include <fmt/format.h>

#include <array>

namespace casemill {
namespace {

using solvers::UnusableHeap;
using solvers::View;

class ChunkSolver final : public CaseVisitor {
 public:
  // `pass_on`, unless null, is called between cases when many answers have piled up, and must take them.
  ChunkSolver(const GameSolver& solver, Walker& walker, SolvedChunk& solved,
              std::function<void()> pass_on = nullptr)
      : CaseVisitor({.plain_cases = solver.solves_in_bulk(), .rounds = true}),
        solver_(solver),
        spec_(solver.spec()),
        walker_(walker),
        solved_(solved),
        pass_on_(std::move(pass_on)) {}

  void on_case_begin(std::size_t /*token*/) override { game_.reset(); }

  void on_integer(FieldId field, Integer value, std::uint64_t index, std::size_t token) override {
    if (field == spec_.min.field || field == spec_.max.field) check_range(field, token);
    const auto number = static_cast<std::uint64_t>(value);
    if (field == spec_.heaps) add_numbers(std::span(&number, 1), index, {token});
  }

  bool on_values(FieldId field, TokenRun run, std::uint64_t index) override {
    if (field != spec_.heaps) return true;
    if (spec_.view == View::kRuns) return false;
    walker_.tokens().visit([&](auto tokens) {
      add_numbers(tokens.subspan(run.first, run.size), index, {run.first, run.size});
    });
    return true;
  }

  bool on_rounds(const Rounds& rounds) override {
    for (const Rounds::Column& column : rounds.columns) {
      if (column.step->field != spec_.heaps) continue;
      if (spec_.view == View::kRuns) return false;
      gathered_.clear();
      rounds.grid(column).for_each([&](std::size_t token) { gathered_.push_back(walker_.tokens()[token]); });
      add_numbers<std::uint64_t>(gathered_, walker_.cursor().counts[spec_.heaps], rounds.grid(column));
    }
    return true;
  }

  void on_text(FieldId field, std::string_view word, std::uint64_t /*index*/, std::size_t token) override {
    if (field != spec_.heaps) return;
    solvers::for_each_run(word, spec_.letter, [&](const solvers::ViewedHeap& run) {
      add_numbers(std::span(&run.size, 1), 0, {token});
    });
  }

  void on_case_end(std::size_t last_token) override {
    if (solved_.parts.began_earlier()) solved_.earlier_game = game();
    solved_.parts.end_case({walker_.cursor().case_number, last_token}, [&](const CasePart& whole, CaseEnd) {
      try {
        solved_.wins += solver_.decide(game(), whole, solved_.answers) ? 1 : 0;
      } catch (const Failure& failure) {
        throw walker_.failure_at(last_token, failure.message, failure.severity);
      }
    });
    make_room();
  }

  std::size_t on_plain_cases(std::span<const solvers::Slice> lists) override {
    const FieldId place = spec_.heaps - walker_.layout().header_fields;
    if (const std::uint32_t singles = walker_.layout().flat->singles; place < singles) {
      for (std::size_t i = 0; i < lists.size(); ++i)
        single_heaps_[i] = {static_cast<std::uint32_t>(lists[i].first - singles + place), 1};
      lists = std::span(single_heaps_).first(lists.size());
    }
    const std::size_t taken =
        walker_.tokens().visit([&](auto tokens) { return solve_lists(game(), tokens, lists, outcomes_); });
    const auto outcomes = std::span(outcomes_).first(taken);
    if (solver_.prints()) {
      solved_.answers.add_cases(spec_, outcomes);
      make_room();
    } else {
      solved_.wins += std::ranges::count(outcomes, true, &solvers::Outcome::first_wins);
    }
    return taken;
  }

 private:
  const BoundGame& game() { return game_ ? *game_ : game_.emplace(solver_.bind(walker_.cursor())); }

  void make_room() {
    if (pass_on_ && solved_.answers.text().size() > kAnswerBytesAChunk) pass_on_();
  }

  void check_range(FieldId field, std::size_t token) {
    const std::uint64_t min = spec_.min.value(walker_.cursor().values);
    const std::uint64_t max = spec_.max.value(walker_.cursor().values);
    if (field == spec_.min.field && min == 0)
      throw walker_.failure_at(token, "a move must take something, but the least amount is 0");
    if (field == std::max(spec_.min.field, spec_.max.field) && min > max) {
      throw walker_.failure_at(token,
                               fmt::format("the least amount to take, {}, is above the most, {}", min, max));
    }
  }

  template <class T>
  void add_numbers(std::span<const T> numbers, std::uint64_t index, const TokenGrid& places) {
    if (solver_.keeps_cases()) return keep(numbers, places);
    try {
      fold(game(), numbers, index, solved_.parts.current().tally);
    } catch (const UnusableHeap&) {
      // Once more, one by one, to learn which it was.
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        try {
          fold(game(), numbers.subspan(i, 1), index + i, solved_.parts.current().tally);
        } catch (const UnusableHeap& unusable) {
          fail(unusable, places.token(i));
        }
      }
    }
  }

  template <class T>
  void keep(std::span<const T> numbers, const TokenGrid& places) {
    const bool is_strip = spec_.view == View::kStrip;
    if (is_strip || (spec_.view == View::kPlain && spec_.kind->smallest_heap > 0)) {
      if (const auto zero = std::ranges::find(numbers, T{0}); zero != numbers.end()) {
        fail({is_strip ? UnusableHeap::Cause::kSquareZero : UnusableHeap::Cause::kEmpty, 0},
             places.token(zero - numbers.begin()));
      }
    }
    std::vector<std::uint64_t>& kept = solved_.parts.current().numbers;
    kept.insert(kept.end(), numbers.begin(), numbers.end());
  }

  [[noreturn]] void fail(const UnusableHeap& unusable, std::size_t token) {
    const Failure failure = solver_.failure_for(unusable);
    throw walker_.failure_at(token, failure.message, failure.severity);
  }

  const GameSolver& solver_;
  const GameSpec& spec_;
  Walker& walker_;
  SolvedChunk& solved_;
  std::function<void()> pass_on_;
  std::optional<BoundGame> game_;
  std::vector<std::uint64_t> gathered_;
  std::array<solvers::Slice, kPlainBatch> single_heaps_;
  std::array<solvers::Outcome, kPlainBatch> outcomes_;
};

}  // namespace

void SolvedChunk::reset(const Cursor& entry, std::size_t room) {
  answers.reset(entry.case_number + 1, room);
  wins = 0;
  parts.reset(entry);
  earlier_game.reset();
  is_abandoned = false;
}

void solve_chunk(const GameSolver& solver, Walker& walker, SolvedChunk& solved) {
  solved.reset(walker.cursor(), kAnswerBytesAChunk);
  try {
    ChunkSolver visitor(solver, walker, solved);
    walker.walk(visitor);
  } catch (const AnswerText::OutOfRoom&) {
    solved.is_abandoned = true;
  }
}

void AnswerJoiner::join(const SolvedChunk& solved, std::string_view text, const Deliver& deliver) {
  joiner_.join(solved.parts, [&](const CasePart& whole, CaseEnd end) {
    joined_.reset(end.case_number);
    try {
      wins_ += solver_.decide(solved.earlier_game.value(), whole, joined_) ? 1 : 0;
    } catch (Failure& failure) {
      failure.message = fmt::format("case {}: {}", end.case_number, failure.message);
      failure.case_number = end.case_number;
      failure.offset = io::TokenScanner(text).offset(end.last_token);
      throw;
    }
    deliver(joined_);
  });
  if (solved.answers.cases() > 0) deliver(solved.answers);
  wins_ += solved.wins;
}

void AnswerJoiner::solve(Walker& walker, const Deliver& deliver) {
  const auto pass_on = [&] {
    // Taken out first, so that nothing is passed on twice if this throws.
    SolvedChunk done = std::exchange(solved_, {});
    const std::uint64_t next_case = done.answers.first_case() + done.answers.cases();
    join(done, walker.chunk().text, deliver);
    solved_.answers = std::move(done.answers);
    solved_.answers.reset(next_case);
  };
  solved_.reset(walker.cursor(), SIZE_MAX);
  try {
    ChunkSolver visitor(solver_, walker, solved_, pass_on);
    walker.walk(visitor);
  } catch (const Failure&) {
    pass_on();
    throw;
  }
  pass_on();
}

void solve_serially(io::File input, const Reading& reading, const GameSolver& solver, const TextSink& write) {
  AnswerJoiner serial(solver);
  walk_serially(std::move(input), reading, [&](Walker& walker) {
    serial.solve(walker, [&](const AnswerText& answers) { write(answers.text()); });
    return true;
  });
}

}  // namespace casemill
