#include "pipeline/problem/line_syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "io/base/quoting.h"
#include "io/text/token_scanner.h"
#include "pipeline/problem/layout.h"

namespace casemill {
namespace {

using Line = std::deque<std::string_view>;

constexpr std::size_t kMaxKinds = 64;

std::string_view take_tag(Line& line, const TomlValue& place, const std::vector<std::string_view>& earlier) {
  const auto is_plain = [](char byte) { return byte > ' ' && byte <= '~' && byte != '\'' && byte != '\\'; };
  if (line.empty() || !std::ranges::all_of(line[0], is_plain))
    place.fail(R"(each line of one_of starts with the number or word that picks it, as in "1 l r")");
  const std::string_view tag = line[0];
  if (std::ranges::count(earlier, tag) > 0) place.fail("an earlier line also starts with " + io::quote(tag));
  line.pop_front();
  return tag;
}

// A field can come next if no line has another field before it.
bool can_come_next(std::string_view field, const std::vector<Line>& lines) {
  return std::ranges::all_of(lines, [&](const Line& line) {
    const auto same = std::ranges::find(line, name_in(field), name_in);
    return same == line.end() || same == line.begin();
  });
}

}  // namespace

std::vector<std::string_view> split_fields(std::string_view line) {
  std::vector<std::string_view> fields;
  io::TokenScanner tokens(line);
  std::ptrdiff_t open_brackets = 0;
  for (std::size_t index = 0; !tokens.token(index).empty(); ++index) {
    const std::string_view token = tokens.token(index);
    if (open_brackets > 0) {
      fields.back() = {fields.back().begin(), token.end()};
    } else {
      fields.push_back(token);
    }
    open_brackets += std::ranges::count(token, '[') - std::ranges::count(token, ']');
  }
  return fields;
}

MergedLines merge_lines(const TomlValue& one_of) {
  const std::vector<TomlValue>& places = one_of.elements();
  if (places.size() < 2 || places.size() > kMaxKinds)
    one_of.fail(fmt::format("one_of needs 2 to {} lines", kMaxKinds));
  MergedLines merged;
  std::vector<Line> lines;
  for (const TomlValue& place : places) {
    const std::vector<std::string_view> fields = split_fields(place.text());
    if (fields.size() > kMaxFields) place.fail("this line has too many fields");
    merged.tags.push_back(take_tag(lines.emplace_back(fields.begin(), fields.end()), place, merged.tags));
  }
  while (!std::ranges::all_of(lines, &Line::empty)) {
    const auto first = std::ranges::find_if(
        lines, [&](const Line& line) { return !line.empty() && can_come_next(line[0], lines); });
    if (first == lines.end())
      one_of.fail("these lines have the same fields in different orders; give the fields different names");
    MergedLines::Column column{first->front(), &places[first - lines.begin()]};
    for (std::size_t kind = 0; kind < lines.size(); ++kind) {
      if (lines[kind].empty() || name_in(lines[kind][0]) != name_in(column.text)) continue;
      if (lines[kind][0] != column.text)
        places[kind].fail("another line declares this field differently, as " + io::quote(column.text));
      lines[kind].pop_front();
      column.kinds |= std::uint64_t{1} << kind;
    }
    merged.columns.push_back(column);
  }
  return merged;
}

}  // namespace casemill
