#include "io/base/termination.h"
#include "io/process/warden.h"
#include "pipeline/cli/dispatch.h"

int main(int argc, char** argv) {
  casemill::io::serve_if_warden(argc, argv);
  casemill::io::handle_signals();
  return static_cast<int>(casemill::cli::run({argv + std::min(argc, 1), argv + argc}));
}
