// Compiles [input] to read steps.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "io/text/token_scanner.h"
#include "pipeline/problem/sections.h"
#include "pipeline/problem/step_runner.h"

namespace casemill {
namespace {

using Kind = Step::Kind;

// Keeps a flat length's arithmetic within 64 bits.
constexpr Integer kLargestFlatFactor = 1 << 20;

// Splits at separators outside brackets, so that "a[n - 1]" is one field.
std::vector<std::string> split_fields(std::string_view line) {
  std::vector<std::string> fields;
  io::TokenScanner tokens(line);
  for (std::size_t index = 0; !tokens.token(index).empty(); ++index) {
    const bool is_open =
        !fields.empty() && fields.back().find('[') != std::string::npos && !fields.back().ends_with(']');
    (is_open ? fields.back() += ' ' : fields.emplace_back()) += tokens.token(index);
  }
  return fields;
}

class StepCompiler {
 public:
  explicit StepCompiler(Layout& layout) : layout_(layout) {}

  // Returns whether the entry is sure to read a token.
  bool add_entry(const TomlValue& entry) {
    if (entry.is_table()) return add_repeat(entry);
    bool reads = false;
    for (const std::string& field : split_fields(entry.text())) reads |= add_field(field, entry);
    layout_.steps.push_back({Kind::kLineEnd});
    return reads;
  }

 private:
  [[nodiscard]] Expression length(std::string_view text, const TomlValue& place) const {
    Expression expression = load_expression(layout_, text, layout_.fields.size(), repeats_, place);
    if (const auto fixed = expression.constant(); fixed && (*fixed < 0 || *fixed > UINT64_MAX)) {
      place.fail(fmt::format("the length {} is negative or too large", io::quote(text)));
    }
    return expression;
  }

  bool add_field(std::string_view text, const TomlValue& place) {
    const std::size_t name_end = std::min(text.find_first_of("[:"), text.size());
    const std::string_view suffix = text.substr(name_end);
    Field field{.name = std::string(text.substr(0, name_end)), .repeats = repeats_};
    Step step{Kind::kInteger, layout_.fields.size()};
    if (suffix.starts_with(':')) {
      if (suffix != ":word")
        place.fail(io::unknown("type", suffix.substr(1), std::array<std::string_view, 1>{"word"}));
      field.is_word = true;
      step.kind = Kind::kWord;
    } else if (suffix.ends_with(']')) {
      field.is_array = true;
      step.kind = Kind::kList;
      step.length = length(suffix.substr(1, suffix.size() - 2), place);
    }
    if (!is_field_name(field.name) || (step.kind == Kind::kInteger && !suffix.empty())) {
      place.fail(fmt::format("expected a field such as n, a[n] or s:word, found {}", io::quote(text)));
    }
    declare(std::move(field), place);
    layout_.steps.push_back(step);
    return step.kind != Kind::kList || step.length.constant().value_or(0) > 0;
  }

  void declare(Field field, const TomlValue& place) {
    for (const std::string_view reserved : {"cases", "total", "letters", "nonzero"}) {
      if (field.name == reserved)
        place.fail(fmt::format("the name \"{}\" is reserved for [limits]", reserved));
    }
    if (std::ranges::count(layout_.fields, field.name, &Field::name) > 0)
      place.fail(fmt::format("the field \"{}\" is declared twice", field.name));
    if (layout_.fields.size() == kMostFields)
      place.fail(fmt::format("a case may have at most {} fields", kMostFields));
    layout_.fields.push_back(std::move(field));
  }

  bool add_repeat(const TomlValue& entry) {
    entry.allow_only({"repeat", "lines"});
    if (repeats_.size() == kDeepestRepeat)
      entry.fail(fmt::format("repeats may be nested at most {} deep", kDeepestRepeat));
    const TomlValue& times = entry.require("repeat");
    const Expression rounds =
        times.is_integer() ? Expression::of(times.natural()) : length(times.text(), times);

    std::vector<Step>& steps = layout_.steps;
    const std::size_t opening = steps.size();
    steps.push_back({.kind = Kind::kRepeat, .length = rounds});
    repeats_.push_back(opened_++);
    bool reads = false;
    for (const TomlValue& line : entry.require("lines").elements()) reads |= add_entry(line);
    repeats_.pop_back();
    if (steps.size() == opening + 1) entry.fail("a repeat needs at least one line");

    if (steps.size() == opening + 3 && steps[opening + 1].kind == Kind::kInteger) {
      // One number a line is a list like any other, and takes the same fast path.
      steps[opening] = {
          .kind = Kind::kList, .field = steps[opening + 1].field, .length = rounds, .one_per_line = true};
      steps.resize(opening + 1);
    } else {
      steps[opening].partner = steps.size();
      steps.push_back({.kind = Kind::kNext, .partner = opening, .round_tokens = round_tokens(opening)});
    }
    return reads && rounds.constant().value_or(0) > 0;
  }

  [[nodiscard]] std::uint64_t round_tokens(std::size_t opening) const {
    Integer tokens = 0;
    for (const Step& step : std::span(layout_.steps).subspan(opening + 1)) {
      if (step.kind == Kind::kRepeat || (step.kind == Kind::kList && !step.length.constant())) return 0;
      if (step.kind != Kind::kLineEnd) tokens += step.kind == Kind::kList ? step.length.evaluate({}) : 1;
    }
    return tokens > UINT32_MAX ? 0 : static_cast<std::uint64_t>(tokens);
  }

  Layout& layout_;
  std::vector<std::size_t> repeats_;
  std::size_t opened_ = 0;
};

// Writes the lines that a layout's steps read when every integer is 0.
class ZeroWriter {
 public:
  ZeroWriter(const Layout& layout, const TomlValue& place) : place_(place), zeros_(layout.fields.size()) {}

  // ---- For run_steps
  bool on_field(const Step& step) {
    for (std::uint64_t left = step.kind == Kind::kList ? length_of(step) : 1; left > 0; --left) {
      append(text_.empty() || text_.ends_with('\n') ? "0" : " 0");
      if (step.one_per_line) on_line_end();
    }
    return true;
  }
  void on_line_end() { append("\n"); }
  std::uint64_t on_repeat(const Step& step) {
    const std::uint64_t rounds = length_of(step);
    if (rounds > 0) round_starts_.push_back(text_.size());
    return rounds;
  }
  // Too long a text ends a repeat that writes something, and this ends one that does not.
  void on_round_end(const Step& /*step*/, std::uint64_t& rounds_left) {
    if (std::exchange(round_starts_.back(), text_.size()) == text_.size()) rounds_left = 0;
    if (rounds_left == 0) round_starts_.pop_back();
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  [[nodiscard]] std::uint64_t length_of(const Step& step) const {
    const Integer length = step.length.evaluate(zeros_);
    if (length < 0)
      place_.fail(
          "with cases = \"zero\", no length in the first entry may be negative when its integers are 0");
    return static_cast<std::uint64_t>(std::min<Integer>(length, UINT64_MAX));
  }

  void append(std::string_view text) {
    text_ += text;
    if (text_.size() > 2 * kLongestTerminator)
      place_.fail("the line of zeros that ends the input is too long");
  }

  const TomlValue& place_;
  const std::vector<Integer> zeros_;
  std::string text_;
  std::vector<std::size_t> round_starts_;  // In the text, for each repeat under way.
};

void find_terminator(Layout& layout, const TomlValue& first_entry) {
  layout.terminator_steps = layout.steps.size();
  ZeroWriter writer(layout, first_entry);
  run_steps(layout.steps, writer);
  layout.terminator = writer.text();
  if (layout.terminator.find('0') == std::string::npos ||
      std::ranges::all_of(layout.fields, &Field::is_word)) {
    first_entry.fail("with cases = \"zero\", the first entry must read an integer");
  }
}

std::optional<FlatShape> flat_shape(const Layout& layout) {
  FlatShape shape;
  for (const Step& step : layout.steps) {
    if (step.kind == Kind::kInteger && step.field == shape.header) {
      ++shape.header;
    } else if (step.kind == Kind::kList && step.field + 1 == layout.fields.size()) {
      for (const Expression::Term& term : step.length.terms) {
        const bool is_second_field = !term.fields.empty() && shape.scale != 0;
        if (term.fields.size() > 1 || is_second_field || term.factor > kLargestFlatFactor ||
            term.factor < -kLargestFlatFactor)
          return {};
        (term.fields.empty() ? shape.offset : shape.scale) += static_cast<std::int64_t>(term.factor);
        if (!term.fields.empty()) shape.length_at = static_cast<std::uint32_t>(term.fields[0]);
      }
    } else if (step.kind != Kind::kLineEnd) {
      return {};
    }
  }
  return shape;
}

void load_framing(const TomlValue& cases, Layout& layout) {
  constexpr std::array<std::string_view, 4> kNames{"count", "single", "eof", "zero"};
  if (cases.is_integer()) {
    layout.framing = Framing::kFixed;
    layout.fixed_cases = cases.natural();
    if (layout.fixed_cases == 0) cases.fail("a fixed number of cases must be at least 1");
  } else {
    layout.framing = static_cast<Framing>(cases.choice("value", kNames));
  }
}

}  // namespace

Layout load_input(const TomlValue& input) {
  input.allow_only({"cases", "case"});
  Layout layout;
  load_framing(input.require("cases"), layout);

  StepCompiler compiler(layout);
  bool reads = false;
  const TomlValue& entries = input.require("case");
  for (const TomlValue& entry : entries.elements()) {
    reads |= compiler.add_entry(entry);
    if (layout.framing == Framing::kZero && layout.terminator.empty()) find_terminator(layout, entry);
  }
  if (!reads) entries.fail("a case must read at least one token");

  layout.flat = flat_shape(layout);
  layout.accepts_brackets =
      layout.flat && layout.flat->header == 1 && layout.flat->scale == 1 && layout.flat->offset == 0;
  return layout;
}

}  // namespace casemill
