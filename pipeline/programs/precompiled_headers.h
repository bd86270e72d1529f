#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "pipeline/programs/program.h"

namespace casemill {

// Precompiles <bits/stdc++.h> once for a run, if enough C++ programs start with it. That takes as long as
// compiling two such programs, and each program then compiles in a third of the time.
//
// No build waits for the header: one that starts before it is ready does without. Calls may overlap.
class PrecompiledHeaders {
 public:
  // `scratch` must outlive it.
  PrecompiledHeaders(const io::ScratchDirectory& scratch, int slots) : scratch_(scratch), slots_(slots) {}

  // Counts a program that will be built. Call it before any other member.
  void expect(const ProgramSource& source);

  // Whether it pays to precompile the header that `source` starts with.
  [[nodiscard]] bool serves(const ProgramSource& source) const;
  // Precompiles that header, unless another job has begun to. A failure is ignored. Requires: serves(source).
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
