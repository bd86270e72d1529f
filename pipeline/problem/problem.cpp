#include "pipeline/problem/problem.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/problem/sections.h"

namespace casemill {
namespace {

Sample load_sample(const TomlValue& sample, bool has_game) {
  sample.allow_only({"input", "output"});
  const TomlValue* const output = has_game ? &sample.require("output") : sample.find("output");
  return {sample.require("input").text(), output != nullptr ? std::optional(output->text()) : std::nullopt,
          sample.place()};
}

}  // namespace

FieldId find_field(const Layout& layout, std::string_view name, const TomlValue& place) {
  const auto field = std::ranges::find(layout.fields, name, &Field::name);
  if (field != layout.fields.end()) return field - layout.fields.begin();
  std::vector<std::string_view> names;
  names.reserve(layout.fields.size());
  for (const Field& declared : layout.fields) names.emplace_back(declared.name);
  place.fail(io::unknown("field", name, names));
}

Expression load_expression(const Layout& layout, std::string_view text, std::size_t earlier,
                           const std::vector<std::size_t>& repeats, const TomlValue& place) {
  auto expression = Expression::parse(text, [&](std::string_view name) {
    const FieldId field = find_field(layout, name, place);
    if (field >= earlier)
      place.fail(fmt::format("\"{}\" is not read earlier, so it cannot be named here", name));
    if (!layout.fields[field].is_integer_within(repeats))
      place.fail(fmt::format("\"{}\" is not a single integer here", name));
    return field;
  });
  if (!expression)
    place.fail(
        fmt::format("expected a number below 2^64, a field or a form like 2*n-1, found {}", io::quote(text)));
  return *std::move(expression);
}

Problem parse_problem(std::string text, const std::string& source) {
  const TomlValue root = TomlValue::parse(std::move(text), source);
  root.allow_only({"title", "input", "limits", "game", "answer", "sample"});

  Problem problem{.name = std::filesystem::path(source).stem(), .layout = load_input(root.require("input"))};
  if (const auto* title = root.find("title")) problem.title = title->text();
  if (const auto* limits = root.find("limits")) load_limits(*limits, problem.layout);
  if (const auto* game = root.find("game")) {
    if (root.find("answer") == nullptr)
      game->fail("[game] needs an [answer] section, with \"win\" and \"lose\"");
    problem.game = load_game(*game, root.require("answer"), problem.layout);
  } else if (const auto* answer = root.find("answer")) {
    answer->fail("[answer] needs a [game] section");
  }
  if (const auto* samples = root.find("sample")) {
    if (!samples->is_array()) samples->fail("write [[sample]], with double brackets");
    for (const TomlValue& sample : samples->elements())
      problem.samples.push_back(load_sample(sample, problem.game.has_value()));
  }
  return problem;
}

}  // namespace casemill
