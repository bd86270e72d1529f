#include "pipeline/checktestdata/regex.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "io/base/quoting.h"
#include "pipeline/checktestdata/faults.h"

namespace casemill::ctd {

Regex::Regex(std::string_view pattern) {
  constexpr std::size_t kLeastBytes = std::size_t{1} << 20;
  constexpr std::size_t kBytesPerState = 128;
  const Translation translation = translate_regex(pattern);
  if (translation.run) {
    for (std::size_t byte = 0; byte < is_in_run_.size(); ++byte)
      is_in_run_[byte] = translation.run->bytes[byte];
    repeats_ = translation.run->repeats;
    return;
  }
  max_bytes_ = kLeastBytes + kBytesPerState * translation.states;
  RE2::Options options(RE2::Latin1);
  options.set_longest_match(true);
  options.set_log_errors(false);
  options.set_max_mem(static_cast<std::int64_t>(max_bytes_));
  automaton_ = std::make_unique<const RE2>(translation.pattern, options);
  if (!automaton_->ok())
    fail_script(fmt::format("in the regular expression {}: it is too large", io::quote(pattern)));
}

Regex::~Regex() = default;

std::optional<std::size_t> Regex::match(std::string_view text) const {
  if (automaton_) {
    re2::StringPiece found;
    if (!automaton_->Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_START, &found, 1))
      return {};
    return found.size();
  }
  const std::size_t longest = std::min<std::uint64_t>(text.size(), repeats_.most);
  std::size_t length = 0;
  while (length < longest && is_in_run_[static_cast<unsigned char>(text[length])]) ++length;
  return length >= repeats_.least ? std::optional(length) : std::nullopt;
}

}  // namespace casemill::ctd
