#pragma once

// Running other people's programs under limits. sandbox.h says how they are confined.
//
// Each program is started by a warden: a second casemill process that adopts the program's orphans. The
// warden can therefore measure and kill the whole process tree, even processes that left their session. It
// also collects the output, so a suspended casemill never blocks a program. If casemill or the warden is
// killed, the tree is killed too.

#include <sys/types.h>

#include <optional>
#include <string>

#include "io/base/termination.h"
#include "io/process/run.h"

namespace casemill::io {

// A handle to one warden process, which runs one program at a time. One thread at a time. Do not use it again
// after it has thrown.
class Warden {
 public:
  // Requires: this program's main function calls serve_if_warden. Throws SystemError.
  Warden();
  // Kills a program that is still running.
  ~Warden();

  // Returns at once, and the run's files may then be closed. So one thread can join two wardens' programs
  // with pipes. Throws Error.
  void start(const Run& run);

  // Kills the program, unless it has already ended. The caller must still call finish().
  void stop() const;

  // Readable once finish() would not wait.
  [[nodiscard]] int descriptor() const { return socket_.descriptor(); }

  // Waits until the program has ended, and its helpers have finished its output. None of its processes is
  // left afterwards.
  //
  // Throws: Error if it could not be started, its output could not be written, or the warden was killed.
  [[nodiscard]] RunResult finish();

 private:
  void dismiss() const;

  File socket_;
  pid_t process_ = 0;
  std::optional<Cleanup> cleanup_;
  std::string program_name_;
  std::string output_name_;
  bool is_confined_ = false;
};

// If this process was started as a warden, does that job and exits.
void serve_if_warden(int argc, char** argv);

}  // namespace casemill::io
