#include "io/files/test_file.h"

#include <unistd.h>

namespace casemill::io {

File TestFile::open() const {
  if (!error.empty()) throw Error(error);
  return is_standard_input ? File::duplicate(STDIN_FILENO, input.name) : input.open();
}

}  // namespace casemill::io
