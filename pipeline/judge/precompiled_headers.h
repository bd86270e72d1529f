#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "pipeline/judge/program.h"

namespace casemill {

// Compiles <bits/stdc++.h> once for the C++ programs of a run, where enough of them start with it. That takes
// as long as two such programs do, and each then compiles in a third of its time.
//
// No program waits for it: one whose turn comes earlier is compiled the usual way. Calls may overlap.
class PrecompiledHeaders {
 public:
  // `scratch` must outlive it.
  PrecompiledHeaders(const io::ScratchDirectory& scratch, int slots) : scratch_(scratch), slots_(slots) {}

  // Call it for every program that is to be built, before anything else.
  void expect(const ProgramSource& source);

  // Whether it pays to compile the header that `source` starts with.
  [[nodiscard]] bool serves(const ProgramSource& source) const;
  // Does so, unless that has been begun. If it fails, programs do without. Requires: serves(source).
  void compile_for(const ProgramSource& source, Slot& slot);

  // `source` with the flag that finds its header, if that is ready.
  [[nodiscard]] ProgramSource applied_to(ProgramSource source) const;

 private:
  struct Header {
    int users = 0;
    bool is_begun = false;
    std::string folder;  // Empty until it is ready.
  };

  const io::ScratchDirectory& scratch_;
  int slots_;
  mutable std::mutex mutex_;
  std::map<io::CommandLine, Header> by_flags_;
  std::map<const Bundle*, Header*> by_user_;
};

}  // namespace casemill
