#include "pipeline/answers/stored_answer.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/text/text_position.h"

namespace casemill {
namespace {

std::uint64_t line_at(const io::File& file, io::Leniency leniency, std::uint64_t offset) {
  io::OutputReader reader(file.read_from(0), leniency);
  io::LineCounter lines;
  for (;;) {
    const std::string_view text = reader.peek(1).substr(0, offset - reader.offset());
    if (text.empty()) return lines.position().line;
    lines.advance(text);
    reader.consume(text.size());
  }
}

}  // namespace

bool has_stored_answer(const io::TestFile& file) {
  if (io::status_of(file.stored_answer.path)) return true;
  if (errno != ENOENT && errno != ENOTDIR) throw io::SystemError("read", file.stored_answer.name);
  return false;
}

void report_missing_answer(const io::TestFile& file, FileResult& result) {
  result.fail({Severity::kBadData,
               "expected an answer in " + io::printable(file.stored_answer.name) + ", found no such file"},
              Verdict::kMissing);
}

std::string leniency_warning(const std::string& answer_name, std::string_view oddity) {
  return fmt::format("its answer {} has {}, which casemill overlooks but a judge would not",
                     io::printable(answer_name), oddity);
}

StoredComparison compare_with_stored(const io::File& output, const io::File& stored,
                                     const Comparison& comparison, Expected expected) {
  const bool expects_output = expected == Expected::kOutput;
  std::string_view oddity;
  const auto compare = [&](io::Leniency leniency) {
    io::OutputReader printed(output.read_from(0));
    io::OutputReader answer(stored.read_from(0), leniency);
    auto mismatch =
        compare_outputs(expects_output ? printed : answer, expects_output ? answer : printed, comparison);
    oddity = answer.oddity();
    return mismatch;
  };
  const io::Leniency leniency = leniency_for_stored(comparison);
  const std::optional<Mismatch> mismatch = compare(leniency);
  if (!mismatch) return {.warning = oddity.empty() ? "" : leniency_warning(stored.name(), oddity)};
  // The bytes that leniency changed may really belong to the answer, so compare again without leniency.
  if (!oddity.empty() && !compare(io::Leniency::kNone)) return {};

  const std::uint64_t in_output = line_at(
      output, io::Leniency::kNone, expects_output ? mismatch->expected_offset : mismatch->found_offset);
  const std::uint64_t in_answer =
      line_at(stored, leniency, expects_output ? mismatch->found_offset : mismatch->expected_offset);
  return {mismatch, in_output == in_answer ? fmt::format("on line {}", in_output)
                                           : fmt::format("on line {} of the output and line {} of the answer",
                                                         in_output, in_answer)};
}

bool is_blank(const io::File& file, io::Leniency leniency) {
  return io::OutputReader(file.read_from(0), leniency).peek_token().empty();
}

std::string check_answer_format(const io::TestFile& test) try {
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
  std::vector<std::string_view> problems;
  if (!reader.oddity().empty()) problems.push_back(reader.oddity());
  if (has_cr) problems.emplace_back("CRLF or CR line ends");
  if (last != '\n' && last != '\r') problems.emplace_back("no final newline");
  return problems.empty() ? ""
                          : fmt::format("its answer {} has {}", io::printable(test.stored_answer.name),
                                        fmt::join(problems, " and "));
} catch (const io::Error& error) {
  return error.what();
}

}  // namespace casemill
