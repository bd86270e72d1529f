#pragma once

// Making sure of an input before a program is run on it.

#include <span>
#include <string>

#include "io/base/scratch_directory.h"
#include "io/files/test_finder.h"
#include "pipeline/cases/serial_walk.h"
#include "pipeline/games/case_solver.h"
#include "pipeline/result/file_result.h"

namespace casemill {

struct InputCheck {
  Reading reading;      // Without a layout, only the first bytes are looked at.
  std::string problem;  // As the user named it, for a hint.
  // Whether a program will read it: casemill overlooks some bytes that would stop scanf.
  bool is_for_a_program = true;
  const CaseSolver* solver = nullptr;  // If set, its answers go to `answers`.
  TextSink answers;
};

// Reads a regular file on the calling thread, leaves it at its start, and counts its whole cases in `result`.
// Throws Failure, with its position, and io::Error.
void check_input(const io::File& input, const InputCheck& check, FileResult& result);

}  // namespace casemill
