#pragma once

// Running other people's programs under limits. This is no sandbox.
//
// Each program is started by a warden: a second casemill process that adopts all its orphans. So the whole
// tree can be measured and killed, even processes that left their session. The warden also takes the output,
// so a program is never held up by casemill, not even a suspended one. If either of the two is killed, the
// tree dies.

#include <sys/types.h>

#include <optional>
#include <string>

#include "io/base/termination.h"
#include "io/process/run.h"

namespace casemill::io {

// One warden, which runs one program at a time. One thread at a time. Do not use it again once it has thrown.
class Warden {
 public:
  // Requires: this program's main function calls serve_if_warden. Throws SystemError.
  Warden();
  // Kills a program that is still running.
  ~Warden();

  // Returns at once, and the run's files may then be closed. So one thread can join two wardens' programs
  // with pipes. Throws Error.
  void start(const Run& run);

  // Has the program killed, unless it has ended already. finish() is still due.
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
};

// If this process was started as a warden, does that job and exits.
void serve_if_warden(int argc, char** argv);

}  // namespace casemill::io
