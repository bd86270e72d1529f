// Compiles the lines of [input] into the steps that read them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

#include "io/base/numbers.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/expression/lexer.h"
#include "pipeline/problem/line_syntax.h"
#include "pipeline/problem/names.h"
#include "pipeline/problem/sections.h"

namespace casemill {
namespace {

using Kind = Step::Kind;

// In the order of FieldType, after kInteger.
constexpr std::array<std::string_view, 3> kTypes{"real", "word", "line"};

// The field that picks a line of a one_of. It is an integer if the tags are a range of integers.
Field kind_field(std::span<const std::string_view> tags) {
  std::vector<std::uint64_t> numbers;
  std::string pattern;
  for (const std::string_view tag : tags) {
    if (const auto number = io::to_number<std::uint64_t>(tag); number && std::to_string(*number) == tag)
      numbers.push_back(*number);
    if (!pattern.empty()) pattern += '|';
    for (const char byte : tag) pattern.append(std::isalnum(byte) != 0 ? "" : "\\").push_back(byte);
  }
  std::ranges::sort(numbers);
  if (numbers.size() == tags.size() && numbers.back() - numbers[0] + 1 == tags.size())
    return {.bounds = {Expression::of(numbers[0]), Expression::of(numbers.back())}};
  return {.type = FieldType::kWord, .pattern = Pattern(pattern)};
}

class StepCompiler {
 public:
  explicit StepCompiler(Layout& layout) : layout_(layout), steps_(layout.steps) {}

  // add_entry, add_field and add_repeat return whether their steps always read at least one token.
  bool add_entry(const TomlValue& entry) {
    if (entry.is_table()) return add_repeat(entry);
    bool reads = false;
    const std::vector<std::string_view> fields = split_fields(entry.text());
    for (const std::string_view& field : fields) reads |= add_field(field, entry, &field == &fields.back());
    steps_.push_back({Kind::kLineEnd});
    return reads;
  }

 private:
  // Requires: `part` is a view into the text of `place`.
  static std::size_t offset_of(std::string_view part, const TomlValue& place) {
    return part.data() - place.text().data();
  }
  [[noreturn]] static void fail_at(std::string_view part, const TomlValue& place, const std::string& cause) {
    place.fail_at(offset_of(part, place), cause);
  }

  [[nodiscard]] ScalarScope scope(std::uint64_t kinds = 0) const {
    return ScalarScope(layout_, layout_.fields.size(), repeats_, kinds);
  }

  Expression as_length(Expression length, const TomlValue& place) {
    if (const auto fixed = length.constant(); fixed && (*fixed < 0 || *fixed > UINT64_MAX))
      place.fail(fmt::format("the length {} is negative or too large", io::quote(length.text())));
    for (const FieldId field : length.fields()) {
      if (layout_.fields[field].type == FieldType::kReal)
        place.fail(fmt::format("a length cannot depend on the real \"{}\"", layout_.fields[field].name));
    }
    return length;
  }

  bool add_field(std::string_view text, const TomlValue& place, bool ends_line, std::uint64_t kinds = 0) {
    if (text.find("][") != std::string_view::npos && text.find("][") == text.find(']'))
      fail_at(text, place, R"(a field has one length; for rows, write { repeat = "n", lines = ["a[m]"] })");
    if (text.find(':') < text.find('[') && text.ends_with(']'))
      fail_at(text, place, "the length comes before the type, as in a[n]:real");
    const std::string_view name = name_in(text);
    std::string_view suffix = text.substr(name.size());
    Field field{.name = std::string(name), .kinds = kinds, .repeats = repeats_};
    Step step{Kind::kValue, layout_.fields.size()};
    if (const std::size_t close = suffix.rfind(']');
        suffix.starts_with('[') && close != std::string_view::npos) {
      const std::string_view length = suffix.substr(1, close - 1);
      field.is_array = true;
      step.kind = Kind::kList;
      const auto load = [&] { return scope(kinds).load(length); };
      step.length = as_length(with_location(place, offset_of(length, place), load), place);
      suffix.remove_prefix(close + 1);
    }
    if (!expression::is_name(name) || !(suffix.empty() || suffix.starts_with(':')))
      fail_at(text, place, "expected a field such as n, a[n], x:real or s[n]:word, found " + io::quote(text));
    if (!suffix.empty()) {
      const auto* const type = std::ranges::find(kTypes, suffix.substr(1));
      if (type == kTypes.end())
        fail_at(suffix.substr(1), place, io::unknown("type", suffix.substr(1), kTypes));
      field.type = static_cast<FieldType>(1 + (type - kTypes.begin()));
    }
    if (field.type == FieldType::kReal) field.scale = kMaxDecimals;
    if (field.type == FieldType::kLine && kinds != 0)
      fail_at(text, place, "a field of the type line must be on every line of its one_of");
    if (field.type == FieldType::kLine && (!ends_line || field.is_array))
      fail_at(text, place,
              "a line takes the rest of its line, so it comes last, and only a repeat gives several");
    declare(std::move(field), place, offset_of(name, place));
    steps_.push_back(step);
    return step.kind != Kind::kList || step.length.constant().value_or(0) > 0;
  }

  void declare(Field field, const TomlValue& place, std::size_t offset) {
    const std::string& name = field.name;
    if (io::is_among(name, {"cases", "total", "letters", "nonzero"}))
      place.fail_at(offset, fmt::format("the name \"{}\" is reserved for [limits]", name));
    if (std::ranges::count(layout_.fields, name, &Field::name) > 0)
      place.fail_at(offset, fmt::format("the field \"{}\" is declared twice", name));
    if (layout_.fields.size() == kMaxFields)
      place.fail_at(offset, fmt::format("a case may have at most {} fields", kMaxFields));
    layout_.fields.push_back(std::move(field));
  }

  // The lines become one line. A field that only some of them have is a list, which the others leave empty.
  void add_one_of(const TomlValue& one_of, const TomlValue* name) {
    const auto [tags, columns] = merge_lines(one_of);
    Field kind = kind_field(tags);
    kind.name = name != nullptr ? name->text() : "kind";
    kind.repeats = repeats_;
    if (name != nullptr && !expression::is_name(kind.name)) name->fail("expected a name for the first token");
    if (name == nullptr && std::ranges::count(layout_.fields, kind.name, &Field::name) > 0)
      one_of.fail(R"(there is a field "kind" already, so name this first token with kind = "NAME")");
    steps_.push_back({Kind::kValue, layout_.fields.size()});
    declare(kind, name != nullptr ? *name : one_of.elements()[0], 0);
    for (const MergedLines::Column& column : columns) {
      const bool is_on_all = std::popcount(column.kinds) == std::ssize(tags);
      add_field(column.text, *column.line, &column == &columns.back(), is_on_all ? 0 : column.kinds);
      if (is_on_all) continue;
      std::vector<std::string> tests;
      for (std::size_t tag = 0; tag < tags.size(); ++tag) {
        if ((column.kinds >> tag & 1) != 0)
          tests.push_back(fmt::format("{0} == {1}{2}{1}", kind.name, kind.is_text() ? "'" : "", tags[tag]));
      }
      const std::string test = fmt::to_string(fmt::join(tests, " or "));
      keep_only_where(with_location(*column.line, 0, [&] { return scope().load(std::string_view(test)); }));
    }
    steps_.push_back({Kind::kLineEnd});
  }

  // Makes the latest field a list that is empty unless `test` holds.
  void keep_only_where(const Expression& test) {
    Field& field = layout_.fields.back();
    Step& step = steps_.back();
    field.is_optional = !std::exchange(field.is_array, true);
    step.kind = Kind::kList;
    step.length = field.is_optional ? test : Expression::where(test, step.length);
  }

  bool add_repeat(const TomlValue& entry) {
    entry.allow_only({"repeat", "until", "lines", "one_of", "kind", "query"});
    const TomlValue* const one_of = entry.find("one_of");
    if (one_of != nullptr && (entry.find("lines") != nullptr || entry.find("until") != nullptr))
      one_of->fail(R"("one_of" goes with "repeat", and takes the place of "lines")");
    if (one_of == nullptr && entry.find("kind") != nullptr) entry.fail(R"("kind" needs "one_of")");
    if (repeats_.size() == kDeepestRepeat)
      entry.fail(fmt::format("repeats may be nested at most {} deep", kDeepestRepeat));
    const std::size_t opening = steps_.size();
    const Step repeat = opening_step(entry);
    steps_.push_back(repeat);
    const TomlValue* const query = entry.find("query");
    const bool is_query = query != nullptr && query->boolean();
    if (is_query && (!repeats_.empty() || layout_.query))
      query->fail("a case may have one repeat of queries, which is not inside another repeat");
    if (is_query) layout_.query = opening;

    repeats_.push_back(opening);
    bool reads = one_of != nullptr;
    std::size_t exit = opening;
    if (one_of != nullptr) add_one_of(*one_of, entry.find("kind"));
    for (const TomlValue& line :
         one_of != nullptr ? std::span<const TomlValue>() : entry.require("lines").elements()) {
      reads |= add_entry(line);
      if (repeat.ends_at_zeros && exit == opening) exit = add_exit(opening, line);
    }
    repeats_.pop_back();
    if (steps_.size() == opening + 1) entry.fail("a repeat needs at least one line");
    if (is_query && layout_.fields.size() == repeat.field) query->fail("a query needs at least one field");

    close_repeat(opening, exit);
    return repeat.ends_at_zeros || (reads && repeat.length.constant().value_or(0) > 0);
  }

  void close_repeat(std::size_t opening, std::size_t exit) {
    const Step& only = steps_[opening + 1];
    if (steps_.size() == opening + 3 && only.kind == Kind::kValue && !layout_.fields[only.field].is_text()) {
      // A repeat of one number per line is compiled as a list, so that it takes the fast path for lists.
      steps_[opening] = {
          .kind = Kind::kList, .field = only.field, .length = steps_[opening].length, .one_per_line = true};
      steps_.resize(opening + 1);
    } else {
      steps_[opening].has_uniform_rounds = has_uniform_rounds(opening);
      steps_[opening].partner = steps_[exit].partner = steps_.size();
      steps_.push_back({.kind = Kind::kNext, .partner = opening});
    }
  }

  Step opening_step(const TomlValue& entry) {
    Step step{.kind = Kind::kRepeat, .field = layout_.fields.size(), .depth = repeats_.size()};
    if (const TomlValue* const until = entry.find("until")) {
      if (entry.find("repeat") != nullptr) until->fail(R"(give either "repeat" or "until")");
      std::ignore = until->choice("ending", std::array<std::string_view, 1>{"zero"});
      step.ends_at_zeros = true;
    } else {
      const TomlValue& rounds = entry.require("repeat");
      step.length = as_length(scope().load(rounds), rounds);
    }
    return step;
  }

  std::size_t add_exit(std::size_t opening, const TomlValue& first_line) {
    const auto is_one_number = [&](const Step& step) {
      return step.kind == Kind::kValue && !layout_.fields[step.field].is_text();
    };
    const auto is_empty_after_zeros = [&](const Step& step) {
      const auto named = step.length.fields();
      const auto& polynomial = step.length.polynomial();
      return step.kind == Kind::kList && polynomial && !named.empty() && named[0] >= steps_[opening].field &&
             polynomial->evaluate(std::vector<Integer>(layout_.fields.size())) == 0;
    };
    const auto line =
        std::span(steps_).first(steps_.size() - 1).subspan(std::min(opening + 1, steps_.size() - 1));
    const auto lists = std::ranges::find_if_not(line, is_one_number);
    if (lists == line.begin() || !std::all_of(lists, line.end(), is_empty_after_zeros))
      first_line.fail(
          R"(with until = "zero", the first line must be single numbers, and then any lists that they count)");
    steps_.push_back({.kind = Kind::kExit, .partner = opening});
    return steps_.size() - 1;
  }

  [[nodiscard]] bool has_uniform_rounds(std::size_t opening) const {
    return std::ranges::none_of(std::span(steps_).subspan(opening + 1), [&](const Step& step) {
      if (!step.reads()) return step.kind == Kind::kRepeat;
      const auto named = step.length.fields();
      return layout_.fields[step.field].type == FieldType::kLine ||
             (!named.empty() && named.back() >= steps_[opening].field);
    });
  }

  Layout& layout_;
  std::vector<Step>& steps_;
  std::vector<std::size_t> repeats_;
};

}  // namespace

bool add_steps(const TomlValue& entry, Layout& layout) { return StepCompiler(layout).add_entry(entry); }

}  // namespace casemill
