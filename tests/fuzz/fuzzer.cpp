// The libFuzzer entry for the property that CASEMILL_PROPERTY names. It seeds the corpus directory, which is
// the first argument.
#include <algorithm>
#include <cstdlib>

#include "io/base/staged_output.h"
#include "tests/fuzz/properties.h"

namespace {

const casemill::testing::Property* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own signatures.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const auto all = casemill::testing::properties();
  const char* const name = std::getenv("CASEMILL_PROPERTY");
  const auto found = std::ranges::find(all, name != nullptr ? name : "", &casemill::testing::Property::name);
  if (found == all.end()) throw std::invalid_argument("CASEMILL_PROPERTY must name a property");
  chosen = &*found;
  const auto corpus = *argc > 1 ? casemill::io::status_of((*argv)[1]) : std::nullopt;
  if (!corpus || !S_ISDIR(corpus->st_mode)) return 0;
  int number = 0;
  for (const std::string& seed : chosen->seeds())
    casemill::io::write_file(std::string((*argv)[1]) + "/seed-" + std::to_string(++number), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  chosen->check({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
