#include "pipeline/package/ctd/variable.h"

#include <utility>

namespace casemill::ctd {
namespace {

// A map's node, with the allocator's share.
constexpr std::size_t kNodeBytes = 112;

// Beyond any list, unless it is a single machine integer from 0 on.
std::uint64_t list_place(Index index) {
  return static_cast<std::uint64_t>(index.size() == 1 ? machine_integer(index[0]) : kNotMachine);
}

// `cells` holds rows of that width, one after another.
template <class Cell, class Compare>
bool are_rows_distinct(const std::vector<Cell>& cells, std::size_t width, const Compare& compare_cells) {
  std::vector<const Cell*> rows;
  for (std::size_t start = 0; start < cells.size(); start += width) rows.push_back(&cells[start]);
  const auto order = [&](const Cell* one, const Cell* other) {
    return std::lexicographical_compare_three_way(one, one + width, other, other + width, compare_cells);
  };
  std::ranges::sort(rows, [&](const Cell* one, const Cell* other) { return std::is_lt(order(one, other)); });
  return std::ranges::adjacent_find(rows, [&](const Cell* one, const Cell* other) {
           return std::is_eq(order(one, other));
         }) == rows.end();
}

bool are_integers_distinct(const std::vector<const Value*>& cells, std::size_t width) {
  std::vector<std::int64_t> integers(cells.size());
  std::ranges::transform(cells, integers.begin(), [](const Value* cell) { return machine_integer(*cell); });
  if (width > 1) return are_rows_distinct(integers, width, std::compare_three_way{});
  std::ranges::sort(integers);
  return std::ranges::adjacent_find(integers) == integers.end();
}

}  // namespace

const Value& Variable::at(Index index) const {
  static const Value kUnset;
  if (index.empty()) return own_;
  if (const std::uint64_t place = list_place(index); place < list_.size() && is_set(list_[place]))
    return list_[place];
  const auto found = others_.find(index);
  return found != others_.end() ? found->second : kUnset;
}

// An index that once went to the map stays there, even if the list grows past it.
Value& Variable::place_for(Index index) {
  constexpr std::size_t kWidestFirstGap = 64;
  if (index.empty()) return own_;
  const auto next = others_.lower_bound(index);
  if (next != others_.end() && !Less{}(index, next->first)) return next->second;

  if (const std::uint64_t place = list_place(index); place < 2 * size_ + kWidestFirstGap) {
    if (place >= list_.capacity()) {
      const std::size_t capacity = std::max(2 * list_.capacity(), place + 1);
      charge((capacity - list_.capacity()) * sizeof(Value));
      list_.reserve(capacity);
    }
    if (place >= list_.size()) list_.resize(place + 1);
    return list_[place];
  }
  charge(kNodeBytes);
  for (const Value& part : index) charge(sizeof(Value) + heap_bytes(part));
  return others_.emplace_hint(next, std::vector(index.begin(), index.end()), Value{})->second;
}

void Variable::set(Index index, Value value) {
  Value& place = place_for(index);
  if (!is_set(place)) {
    ++size_;
  } else if (counts_) {
    discount(place);
  }
  refund(heap_bytes(place));
  place = std::move(value);
  charge(heap_bytes(place));
  if (counts_) count(place);
}

void Variable::clear() {
  own_ = {};
  list_ = std::vector<Value>();
  others_.clear();
  counts_.reset();
  size_ = 0;
  refund(bytes_);
}

bool Variable::contains(const Value& value) {
  if (!counts_) {
    counts_.emplace();
    for_each([&](Index, const Value& each) { count(each); });
  }
  return counts_->contains(value);
}

void Variable::count(const Value& value) {
  budget_.tick();
  if (++(*counts_)[value] == 1) charge(kNodeBytes + heap_bytes(value));
}

void Variable::discount(const Value& value) {
  const auto entry = counts_->find(value);
  if (--entry->second > 0) return;
  refund(kNodeBytes + heap_bytes(entry->first));
  counts_->erase(entry);
}

void Variable::charge(std::uint64_t bytes) {
  bytes_ += bytes;
  budget_.take_memory(bytes);
}

void Variable::refund(std::uint64_t bytes) {
  bytes_ -= bytes;
  budget_.return_memory(bytes);
}

bool are_unique(std::span<const Variable* const> variables, Budget& budget) {
  const std::size_t rows = variables[0]->size();
  if (std::ranges::any_of(variables, [&](const Variable* each) { return each->size() != rows; }))
    return false;
  // For the cells, their integers and the rows. A script may name one long array many times over.
  const std::size_t working_bytes = rows * (2 * variables.size() + 1) * sizeof(void*);
  budget.take_memory(working_bytes);
  budget.return_memory(working_bytes);

  std::vector<const Value*> cells;
  cells.reserve(rows * variables.size());
  variables[0]->for_each([&](Index index, const Value&) {
    for (const Variable* variable : variables) cells.push_back(&variable->at(index));
  });
  if (std::ranges::all_of(cells, [](const Value* cell) { return is<std::int64_t>(*cell); }))
    return are_integers_distinct(cells, variables.size());
  if (!std::ranges::all_of(cells, [](const Value* cell) { return is_set(*cell); })) return false;
  return are_rows_distinct(cells, variables.size(), [&](const Value* one, const Value* other) {
    budget.tick();
    return compare(*one, *other);
  });
}

}  // namespace casemill::ctd
