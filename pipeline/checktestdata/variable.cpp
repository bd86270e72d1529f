#include "pipeline/checktestdata/variable.h"

#include <utility>

namespace casemill::ctd {
namespace {

// The size of a map node, including the allocator's overhead.
constexpr std::size_t kNodeBytes = 112;

// Returns an index's position in the arrays. It is huge unless the index is one non-negative 64-bit integer.
std::uint64_t list_place(Index index) {
  return static_cast<std::uint64_t>(index.size() == 1 ? as_int64(index[0]) : kNotInt64);
}

// `cells` is a row-major table with `width` columns.
template <class Cell, class Compare>
bool are_rows_distinct(const std::vector<Cell>& cells, std::size_t width, const Compare& compare_cells) {
  std::vector<const Cell*> rows;
  rows.reserve(cells.size() / width);
  for (std::size_t start = 0; start < cells.size(); start += width) rows.push_back(&cells[start]);
  const auto order = [&](const Cell* one, const Cell* other) {
    return std::lexicographical_compare_three_way(one, one + width, other, other + width, compare_cells);
  };
  std::ranges::sort(rows, [&](const Cell* one, const Cell* other) { return std::is_lt(order(one, other)); });
  return std::ranges::adjacent_find(rows, [&](const Cell* one, const Cell* other) {
           return std::is_eq(order(one, other));
         }) == rows.end();
}

// Builds a table with a row for each index of the first variable.
template <class Cell>
std::vector<Cell> table_of(std::span<const Variable* const> variables, Cell (*convert)(const Value&),
                           Budget& budget) {
  const std::size_t rows = variables[0]->size();
  // A script may name one long array many times over.
  budget.expect_room(rows * (variables.size() * sizeof(Cell) + sizeof(Cell*)));
  std::vector<Cell> cells;
  cells.reserve(rows * variables.size());
  variables[0]->for_each([&](Index index, const Value& first) {
    budget.tick();
    cells.push_back(convert(first));
    for (const Variable* other : variables.subspan(1)) cells.push_back(convert(other->at(index)));
  });
  return cells;
}

// Returns nothing unless all values are machine integers.
std::optional<bool> are_integers_unique(std::span<const Variable* const> variables, Budget& budget) {
  std::vector<std::int64_t> cells = table_of(variables, as_int64, budget);
  if (std::ranges::count(cells, kNotInt64) > 0) return {};
  if (variables.size() > 1) return are_rows_distinct(cells, variables.size(), std::compare_three_way{});
  std::ranges::sort(cells);
  return std::ranges::adjacent_find(cells) == cells.end();
}

}  // namespace

Value Variable::at(Index index) const {
  if (index.empty()) return scalar_;
  if (Value value = listed(list_place(index)); is_set(value)) return value;
  const auto found = others_.find(index);
  return found != others_.end() ? found->second : Value{};
}

void Variable::set(Index index, Value value) {
  charge(heap_bytes(value));
  if (counts_) count(value);
  const Value old = replace(index, std::move(value));
  if (!is_set(old)) {
    ++size_;
  } else if (counts_) {
    discount(old);
  }
  refund(heap_bytes(old));
}

// An index that is already in the map stays there, even if the arrays grow past it.
Value Variable::replace(Index index, Value value) {
  constexpr std::size_t kWidestFirstGap = 64;
  if (index.empty()) return std::exchange(scalar_, std::move(value));
  const auto next = others_.lower_bound(index);
  if (next != others_.end() && !Less{}(index, next->first))
    return std::exchange(next->second, std::move(value));
  if (const std::uint64_t place = list_place(index); place < 2 * size_ + kWidestFirstGap)
    return replace_listed(place, std::move(value));

  charge(kNodeBytes);
  for (const Value& part : index) charge(sizeof(Value) + heap_bytes(part));
  others_.emplace_hint(next, std::vector(index.begin(), index.end()), std::move(value));
  return {};
}

Value Variable::replace_listed(std::size_t place, Value value) {
  Value old = listed(place);
  const std::int64_t integer = as_int64(value);
  integer != kNotInt64 ? extend(integers_, place, kNotInt64) : extend(values_, place, Value{});
  if (place < integers_.size()) integers_[place] = integer;
  if (place < values_.size()) values_[place] = integer != kNotInt64 ? Value{} : std::move(value);
  return old;
}

template <class Element>
void Variable::extend(std::vector<Element>& list, std::size_t place, const Element& blank) {
  if (place >= list.capacity()) {
    const std::size_t capacity = std::max(2 * list.capacity(), place + 1);
    charge((capacity - list.capacity()) * sizeof(Element));
    list.reserve(capacity);
  }
  if (place >= list.size()) list.resize(place + 1, blank);
}

void Variable::clear() {
  scalar_ = {};
  integers_ = std::vector<std::int64_t>();
  values_ = std::vector<Value>();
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
  if (const std::optional<bool> answer = are_integers_unique(variables, budget)) return *answer;

  const auto cells = table_of<Value>(
      variables, [](const Value& value) { return value; }, budget);
  return std::ranges::all_of(cells, is_set) &&
         are_rows_distinct(cells, variables.size(), [&](const Value& one, const Value& other) {
           budget.tick();
           return compare(one, other);
         });
}

}  // namespace casemill::ctd
