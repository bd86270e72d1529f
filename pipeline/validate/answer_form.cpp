#include "pipeline/validate/answer_form.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/text/output_reader.h"

namespace casemill {

std::string check_answer_form(const io::TestFile& test) try {
  const auto status = io::status_of(test.stored_answer.path);
  if (!status || !S_ISREG(status->st_mode)) return "";
  io::OutputReader reader(test.stored_answer.open(), io::Leniency::kEncodingAndSpaces);
  bool has_cr = false;
  char last = '\n';
  for (std::string_view text = reader.peek(1); !text.empty(); text = reader.peek(1)) {
    has_cr = has_cr || text.find('\r') != std::string_view::npos;
    last = text.back();
    reader.consume(text.size());
  }
  std::vector<std::string_view> flaws;
  if (!reader.oddity().empty()) flaws.push_back(reader.oddity());
  if (has_cr) flaws.emplace_back("CRLF or CR line ends");
  if (last != '\n' && last != '\r') flaws.emplace_back("no final newline");
  return flaws.empty() ? ""
                       : fmt::format("its answer {} has {}", io::printable(test.stored_answer.name),
                                     fmt::join(flaws, " and "));
} catch (const io::Error& error) {
  return error.what();
}

}  // namespace casemill
