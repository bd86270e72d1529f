#include "pipeline/validators/validator.h"

#include <filesystem>

#include "io/base/quoting.h"
#include "io/base/wording.h"

namespace casemill {

bool ValidatorSpec::is_named(std::string_view name) const {
  const std::filesystem::path file = source.given;
  return file.filename() == name || file.stem() == name;
}

bool ValidatorSpec::is_program() const {
  return !problem && !io::is_among(io::lower_case(std::filesystem::path(source.given).extension().string()),
                                   {".ctd", ".viva"});
}

}  // namespace casemill
