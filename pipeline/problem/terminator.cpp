// Builds the line of zeros that ends an input with cases = "zero".
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "pipeline/problem/sections.h"
#include "pipeline/problem/step_runner.h"

namespace casemill {
namespace {

// Writes the lines that a layout's steps read when every integer is 0.
class ZeroWriter {
 public:
  ZeroWriter(const Layout& layout, const TomlValue& place)
      : layout_(layout), place_(place), zeros_(layout.fields.size()) {}

  // ---- For run_steps
  bool on_field(const Step& step) {
    for (std::uint64_t left = step.kind == Step::Kind::kList ? length_of(step) : 1; left > 0; --left) {
      append(text_.empty() || text_.ends_with('\n') ? "0" : " 0");
      if (step.one_per_line) on_line_end();
    }
    return true;
  }
  void on_line_end() { append("\n"); }
  std::uint64_t on_repeat(const Step& step) {
    if (step.ends_at_zeros) place_.fail(R"(with cases = "zero", the first entry may not have "until")");
    const std::uint64_t rounds = length_of(step);
    if (rounds > 0) round_starts_.push_back(text_.size());
    return rounds;
  }
  // Stops a repeat whose round wrote nothing. Any other repeat is bounded by the size limit in `append`.
  void on_round_end(const Step& /*step*/, std::uint64_t& rounds_left) {
    if (std::exchange(round_starts_.back(), text_.size()) == text_.size()) rounds_left = 0;
    if (rounds_left == 0) round_starts_.pop_back();
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  [[nodiscard]] std::uint64_t length_of(const Step& step) const {
    for (const FieldId field : step.length.fields()) {
      if (field < layout_.header_fields || layout_.fields[field].is_text())
        place_.fail(
            R"(with cases = "zero", a length in the first entry may name only that entry's integers)");
    }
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

  const Layout& layout_;
  const TomlValue& place_;
  const std::vector<Integer> zeros_;
  std::string text_;
  std::vector<std::size_t> round_starts_;  // For each active repeat, its round's offset in `text_`.
};

}  // namespace

void find_terminator(Layout& layout, const TomlValue& first_entry) try {
  layout.terminator_steps = layout.steps.size();
  ZeroWriter writer(layout, first_entry);
  StepPosition position{layout.header_steps};
  run_steps(layout.steps, position, writer);
  layout.terminator = writer.text();
  if (layout.terminator.find('0') == std::string::npos ||
      std::ranges::all_of(std::span(layout.fields).subspan(layout.header_fields), &Field::is_text)) {
    first_entry.fail("with cases = \"zero\", the first entry must read an integer");
  }
} catch (const EvaluationError& error) {
  first_entry.fail(fmt::format("in the line of zeros that ends the input, a length {}", error.what()));
}

}  // namespace casemill
