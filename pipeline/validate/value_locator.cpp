#include "pipeline/validate/value_locator.h"

#include "pipeline/cases/serial_walk.h"

namespace casemill {
namespace {

// A special field that stands for the start of a case.
constexpr FieldId kCaseStart = SIZE_MAX;

}  // namespace

// Skips in bulk any run of tokens that holds no requested value.
class ValueLocator::Visitor final : public CaseVisitor {
 public:
  Visitor(ValueLocator& locator, Walker& walker, io::LineCounter& lines)
      : CaseVisitor(kParseOnly), requests_(locator.requests_), walker_(walker), lines_(lines) {}

  void on_case_begin(std::size_t token) override { record(kCaseStart, 0, token); }
  void on_integer(FieldId field, Integer /*value*/, std::uint64_t index, std::size_t token) override {
    record(field, index, token);
  }
  void on_real(FieldId field, const Real& /*value*/, std::uint64_t index, std::size_t token) override {
    record(field, index, token);
  }
  void on_text(FieldId field, std::string_view /*text*/, std::uint64_t index, std::size_t token) override {
    record(field, index, token);
  }

  bool on_values(FieldId field, TokenRun run, std::uint64_t index) override {
    return !is_any_requested({case_number(), field, index}, {case_number(), field, index + run.size});
  }

  bool on_rounds(const Rounds& rounds) override {
    return std::ranges::all_of(rounds.columns, [&](const Rounds::Column& column) {
      const FieldId field = column.step->field;
      return on_values(field, {0, rounds.count * column.width}, walker_.cursor().counts[field]);
    });
  }

  std::size_t on_plain_cases(std::span<const solvers::Slice> lists) override {
    const auto next = requests_.lower_bound({case_number() + 1, 0, 0});
    if (next == requests_.end()) return lists.size();
    return std::min<std::uint64_t>(lists.size(), std::get<0>(next->first) - case_number() - 1);
  }

  void count_lines_to(std::size_t offset) {
    lines_.advance(walker_.chunk().text.substr(counted_, offset - counted_));
    counted_ = offset;
  }

 private:
  [[nodiscard]] std::uint64_t case_number() const { return walker_.cursor().case_number; }
  [[nodiscard]] bool is_any_requested(const Key& from, const Key& to) const {
    return requests_.lower_bound(from) != requests_.lower_bound(to);
  }

  void record(FieldId field, std::uint64_t index, std::size_t token) {
    const auto found = requests_.find({case_number(), field, index});
    if (found == requests_.end()) return;
    count_lines_to(std::max(walker_.offset_of(token), counted_));
    found->second = lines_.position();
  }

  decltype(ValueLocator::requests_)& requests_;
  Walker& walker_;
  io::LineCounter& lines_;
  std::size_t counted_ = 0;
};

ValueLocator::Key ValueLocator::key_of(std::uint64_t case_number, std::optional<ValueLocation> spot) const {
  if (!spot) return {case_number, kCaseStart, 0};
  return {spot->field < layout_.header_fields ? 0 : case_number, spot->field, spot->index};
}

void ValueLocator::request(std::uint64_t case_number, std::optional<ValueLocation> spot) {
  requests_.try_emplace(key_of(case_number, spot));
  requests_.try_emplace(key_of(case_number, {}));
}

void ValueLocator::read(const io::TestFile& test, const Reading& reading) try {
  if (test.is_stream()) return;
  io::LineCounter lines;
  const std::uint64_t last_case = std::get<0>(requests_.rbegin()->first);
  requests_[key_of(0, {})] = lines.position();
  walk_serially(test.open(), reading, [&](Walker& walker) {
    Visitor visitor(*this, walker, lines);
    walker.walk(visitor);
    visitor.count_lines_to(walker.chunk().text.size());
    return walker.cursor().case_number <= last_case;
  });
  requests_[key_of(kEndOfFile, {})] = lines.position();
} catch (const Failure&) {
  return;  // The failure has already been reported, and follows every requested value.
}

std::optional<io::TextPosition> ValueLocator::position_of(std::uint64_t case_number,
                                                          std::optional<ValueLocation> spot) const {
  const auto& position = requests_.at(key_of(case_number, spot));
  return position ? position : requests_.at(key_of(case_number, {}));
}

}  // namespace casemill
