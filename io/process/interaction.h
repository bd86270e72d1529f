#pragma once

#include "io/process/warden.h"

namespace casemill::io {

struct Participant {
  Warden& warden;
  Run run;  // interact() sets its input and output.
};

struct InteractionResult {
  RunResult solution;
  RunResult interactor;
  // The interactor failed first, and not because the solution had gone. How the solution ended is then
  // irrelevant.
  bool interactor_failed_first = false;
};

// Runs a solution and its interactor, with the output of each connected to the input of the other. When one
// fails, the other is stopped. The interactor fails if it ends in any way other than with `accepting_status`.
//
// A failure on one side usually makes the other side fail too. To tell cause from effect, neither program
// sees its pipes close until the ending of the other has been recorded.
//
// Throws: as Warden does.
[[nodiscard]] InteractionResult interact(Participant solution, Participant interactor, int accepting_status);

}  // namespace casemill::io
