#include "pipeline/expression/values.h"

#include <algorithm>

namespace casemill::expression {

void Numbers::widen() {
  if (!is_wide_) wide_.assign(narrow().begin(), narrow().end());
  is_wide_ = true;
}

void Numbers::append(const Numbers& later) {
  if (!is_wide_ && !later.is_wide_) {
    std::ranges::copy(later.narrow(), extend(later.size()));
    return;
  }
  widen();
  later.visit([&](auto numbers) { wide_.insert(wide_.end(), numbers.begin(), numbers.end()); });
}

void Values::add_text(std::string_view text) {
  const std::size_t before = numbers.size();
  for_each_code_point(text, [&](std::int64_t letter) { *numbers.extend(1) = letter; });
  add_list(ends.size() - 1, numbers.size() - before);
}

std::string text_from(std::span<const std::int64_t> code_points) {
  std::string text;
  for (const std::int64_t code : code_points) {
    const int trailing = code < 0x80 || code / 256 == kEscapedBytes / 256 ? 0
                         : code < 0x800                                   ? 1
                         : code < 0x10000                                 ? 2
                                                                          : 3;
    text += static_cast<char>(trailing == 0 ? code : 0xff80 >> trailing | code >> 6 * trailing);
    for (int byte = trailing; byte-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * byte & 0x3f));
  }
  return text;
}

void Values::append(const Values& later) {
  numbers.append(later.numbers);
  ends.resize(std::max(ends.size(), later.ends.size()));
  for (std::size_t depth = 0; depth < later.ends.size(); ++depth) {
    const std::size_t before = start_of(depth, ends[depth].size());
    for (const std::size_t end : later.ends[depth]) ends[depth].push_back(before + end);
  }
}

void Values::clear() {
  numbers.clear();
  for (auto& level : ends) level.clear();
}

}  // namespace casemill::expression
