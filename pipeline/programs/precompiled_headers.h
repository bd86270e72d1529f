#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "pipeline/programs/program.h"

namespace casemill {

// Precompiles <bits/stdc++.h> once for a run, if enough C++ programs start with it. That takes as long as
// compiling two such programs, and each program then compiles in a third of the time.
//
// No build waits for the header: one that starts before it is ready does without. Calls may overlap.
class PrecompiledHeaders {
 public:
  static constexpr std::string_view kHeader = "bits/stdc++.h";
  // Compiles the stub FOLDER/bits/stdc++.h to a .gch beside it, and returns whether that has succeeded.
  using Compile = std::function<bool(const std::string& folder)>;

  // `scratch` must outlive it.
  PrecompiledHeaders(const io::ScratchDirectory& scratch, int slots) : scratch_(scratch), slots_(slots) {}

  // Counts a program that will be built. Call it before any other member.
  void expect(const ProgramSource& source);

  // Says that a program was in the cache, and so needs no header.
  void note_cached(const ProgramSource& source);

  // The folder in which the compiler finds the header for `source`, or "". It first calls `compile` if that
  // is now likely to pay.
  [[nodiscard]] std::string folder_for(const ProgramSource& source, const Compile& compile);

 private:
  struct Header {
    int users = 0;
    int cached = 0;
    int compiled = 0;
    bool is_begun = false;
    std::string folder;  // Empty until it is ready.
  };

  [[nodiscard]] bool pays_to_begin(const Header& header) const;

  const io::ScratchDirectory& scratch_;
  int slots_;
  std::mutex mutex_;
  std::map<io::CommandLine, Header> by_flags_;
  std::map<ProgramSource, Header*> by_user_;
};

}  // namespace casemill
