#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/checktestdata/arithmetic.h"
#include "pipeline/checktestdata/budget.h"

namespace casemill::ctd {

// The integers between a variable's brackets: two for x[1,2], and none for plain x.
using Index = std::span<const Value>;

// All the values of one variable, by index. Its memory is charged to a budget, which must outlive it.
class Variable {
 public:
  explicit Variable(Budget& budget) : budget_(budget) {}

  // Returns an unset Value if the index has none.
  [[nodiscard]] Value at(Index index) const;
  void set(Index index, Value value);
  void clear();

  // Fast paths for machine integers. They may always decline, by returning kNotInt64 or false.
  [[nodiscard]] std::int64_t int64_value() const { return as_int64(scalar_); }
  [[nodiscard]] std::int64_t int64_element(std::int64_t index) const {
    return static_cast<std::uint64_t>(index) < integers_.size() ? integers_[index] : kNotInt64;
  }
  [[nodiscard]] bool try_set(std::int64_t value) {
    auto* const held = std::get_if<std::int64_t>(&scalar_);
    if (held == nullptr || counts_) return false;
    *held = value;
    return true;
  }
  [[nodiscard]] bool try_append(std::int64_t index, std::int64_t value) {
    const bool is_plain_list = values_.empty() && others_.empty() && !counts_;
    if (!is_plain_list || index != std::ssize(integers_) || integers_.size() == integers_.capacity())
      return false;
    integers_.push_back(value);
    ++size_;
    return true;
  }

  // The number of indices that have a value.
  [[nodiscard]] std::size_t size() const { return size_; }

  // Time: O(log n), after a first call that takes O(n log n).
  [[nodiscard]] bool contains(const Value& value);

  // Calls visit(index, value) for each value, in an unspecified order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    if (is_set(scalar_)) visit(Index{}, scalar_);
    for (std::size_t place = 0; place < std::max(integers_.size(), values_.size()); ++place) {
      const Value index = static_cast<std::int64_t>(place);
      if (const Value value = listed(place); is_set(value)) visit(Index{&index, 1}, value);
    }
    for (const auto& [index, value] : others_) visit(Index{index}, value);
  }

 private:
  struct Less {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard library's name.
    bool operator()(const Value& left, const Value& right) const { return std::is_lt(compare(left, right)); }
    bool operator()(Index left, Index right) const {
      return std::ranges::lexicographical_compare(left, right, *this);
    }
  };

  [[nodiscard]] Value listed(std::uint64_t place) const {
    if (place < integers_.size() && integers_[place] != kNotInt64) return integers_[place];
    return place < values_.size() ? values_[place] : Value{};
  }
  // Both return the previous value.
  Value replace(Index index, Value value);
  Value replace_listed(std::size_t place, Value value);
  template <class Element>
  void extend(std::vector<Element>& list, std::size_t place, const Element& blank);
  void count(const Value& value);
  void discount(const Value& value);
  void charge(std::uint64_t bytes);
  void refund(std::uint64_t bytes);

  Value scalar_;
  // Dense single indices from 0 are stored in two arrays. Machine integers have their own array, a third of
  // the size, because page faults dominate the time for a long list.
  std::vector<std::int64_t> integers_;  // kNotInt64 marks an empty element.
  std::vector<Value> values_;
  std::map<std::vector<Value>, Value, Less> others_;
  std::optional<std::map<Value, std::size_t, Less>> counts_;  // Built by the first call of contains().
  std::size_t size_ = 0;
  std::uint64_t bytes_ = 0;
  Budget& budget_;
};

// Returns true if all variables have the same indices, and no two indices have equal values in all variables.
// Requires: there is at least one variable. Time: O(n log n).
[[nodiscard]] bool are_unique(std::span<const Variable* const> variables, Budget& budget);

}  // namespace casemill::ctd
