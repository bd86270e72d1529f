#include "pipeline/cases/case_values.h"

#include <algorithm>

namespace casemill {

expression::Values& CaseValues::of(const Layout& layout, FieldId field) {
  by_field.resize(layout.fields.size());
  const Field& declared = layout.fields[field];
  by_field[field].ends.resize(declared.list_depth() + (declared.is_text() ? 1 : 0));
  return by_field[field];
}

void CaseValues::add_length(const Layout& layout, std::span<const FieldId> kept, const Step& step,
                            std::uint64_t length) {
  const auto opening = static_cast<std::size_t>(&step - layout.steps.data());
  for (auto field = std::ranges::lower_bound(kept, step.field); field != kept.end(); ++field) {
    const Field& declared = layout.fields[*field];
    if (step.kind == Step::Kind::kList) {
      if (*field == step.field) of(layout, *field).add_list(declared.list_depth() - 1, length);
      return;
    }
    if (declared.repeats.size() <= step.depth || declared.repeats[step.depth] != opening) return;
    of(layout, *field).add_list(step.depth, length);
  }
}

std::size_t CaseValues::count_numbers() const {
  std::size_t count = 0;
  for (const expression::Values& values : by_field) count += values.numbers.size();
  return count;
}

void CaseValues::append(const CaseValues& later) {
  by_field.resize(std::max(by_field.size(), later.by_field.size()));
  for (FieldId field = 0; field < later.by_field.size(); ++field)
    by_field[field].append(later.by_field[field]);
}

void CaseValues::clear() {
  constexpr std::size_t kMaxNumbersKept = 1 << 21;
  if (count_numbers() > kMaxNumbersKept) by_field.clear();
  for (expression::Values& values : by_field) values.clear();
}

TokenGrid PlainColumn::grid_of(const Layout& layout, FieldId field, std::span<const solvers::Slice> lists) {
  const auto before_list = static_cast<std::uint32_t>(layout.header_fields + layout.flat->singles - field);
  if (before_list == 0) return TokenGrid::of(lists);
  for (std::size_t row = 0; row < lists.size(); ++row) singles_[row] = {lists[row].first - before_list, 1};
  return TokenGrid::of(std::span(singles_).first(lists.size()));
}

std::vector<expression::Batch::Input> inputs_of(const Layout& layout, const CaseValues& header,
                                                const CaseValues& cases) {
  std::vector<expression::Batch::Input> inputs(layout.fields.size());
  for (FieldId field = 0; field < inputs.size(); ++field) {
    const bool is_shared = field < layout.header_fields;
    const auto& values = (is_shared ? header : cases).by_field;
    if (field < values.size()) inputs[field] = {&values[field], is_shared};
  }
  return inputs;
}

ValueCollector::ValueCollector(Walker& walker, std::span<const FieldId> kept)
    : walker_(walker), layout_(walker.layout()), kept_(kept) {
  for (const FieldId field : kept) is_kept_.set(field);
}

bool ValueCollector::needs_empty_rounds(const Layout& layout, std::span<const FieldId> kept) {
  return std::ranges::any_of(kept, [&](FieldId field) { return layout.fields[field].list_depth() > 1; });
}

void ValueCollector::on_values(FieldId field, const TokenGrid& grid, CaseValues& values) const {
  if (!keeps(field)) return;
  expression::Values& kept = values.of(layout_, field);
  if (layout_.fields[field].is_text()) {
    grid.for_each([&](std::size_t token) { kept.add_text(walker_.text_of(token)); });
  } else {
    append_numbers(walker_.tokens(), grid, layout_.fields[field], kept.numbers);
  }
}

void ValueCollector::on_rounds(const Rounds& rounds, CaseValues& values) const {
  for (const Rounds::Column& column : rounds.columns) {
    if (!keeps(column.step->field)) continue;
    on_values(column.step->field, rounds.grid(column), values);
    for (std::size_t round = 0; column.step->kind == Step::Kind::kList && round < rounds.count; ++round)
      on_length(*column.step, column.width, values);
  }
}

std::size_t ValueCollector::on_plain_cases(std::span<const solvers::Slice> lists,
                                           CollectedCases& cases) const {
  const Step& last = layout_.step_of(layout_.fields.size() - 1);
  const bool keeps_list = last.kind == Step::Kind::kList && keeps(last.field);
  if (keeps_list) lists = {lists.begin(), std::ranges::find(lists, 0, &solvers::Slice::size)};
  if (lists.empty()) return 0;
  if (cases.count == 0) cases.first = walker_.cursor().case_number + 1;
  cases.count += lists.size();
  PlainColumn column;
  for (const FieldId field : kept_) {
    if (field >= layout_.header_fields) on_values(field, column.grid_of(layout_, field, lists), cases.values);
  }
  if (keeps_list) {
    expression::Values& values = cases.values.of(layout_, last.field);
    for (const solvers::Slice list : lists) values.add_list(0, list.size);
  }
  return lists.size();
}

}  // namespace casemill
