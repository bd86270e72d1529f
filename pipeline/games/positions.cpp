#include "pipeline/games/positions.h"

#include <fmt/format.h>

#include <numeric>

#include "pipeline/games/failures.h"
#include "pipeline/games/value_format.h"

namespace casemill {

Positions::Positions(const Layout& layout, const GameSpec& game, const CaseValues& header,
                     const CaseValues& cases, std::size_t first, std::size_t count)
    : layout_(layout),
      game_(game),
      inputs_(inputs_of(layout, header, cases)),
      each_(game.each.size()),
      rows_(count) {
  inputs_.resize(game.slots());
  for (const FieldId field : game.fields) {
    if (field < layout.header_fields) continue;
    inputs_[field].first = first;
    inputs_[field].is_shared = game.has_many_positions;
  }
  const auto spread_over_rows = [&](const expression::Item list, FieldId slot) {
    inputs_[slot] = {.values = list.values, .depth = 1, .first = list[0].index};
    rows_ = list.size();
  };
  for (std::size_t name = 0; name < each_.size(); ++name) {
    evaluate("each", game.each[name], {.inputs = inputs_}, each_[name]);
    spread_over_rows({&each_[name]}, layout.fields.size() + name);
  }
  for (const FieldId field : game.fields) {
    if (layout.is_of_query(field)) spread_over_rows(batch().item(field, 0), field);
  }
}

std::string Positions::name_of(std::size_t row) const {
  if (layout_.query) return fmt::format("query {}", row + 1);
  std::vector<FieldId> names(each_.size());
  std::iota(names.begin(), names.end(), layout_.fields.size());
  return describe_values(game_, names, batch().slice(row, 1));
}

}  // namespace casemill
