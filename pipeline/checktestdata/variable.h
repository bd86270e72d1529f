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

// All that one name holds during a check. What it keeps is charged to a budget, which must outlive it.
class Variable {
 public:
  explicit Variable(Budget& budget) : budget_(budget) {}

  // Unset if there is none.
  [[nodiscard]] Value at(Index index) const;
  void set(Index index, Value value);
  void clear();

  // Shortcuts for machine integers. A getter may give kNotMachine, and a setter false, whatever is there.
  [[nodiscard]] std::int64_t machine_value() const { return machine_integer(own_); }
  [[nodiscard]] std::int64_t machine_element(std::int64_t index) const {
    return static_cast<std::uint64_t>(index) < integers_.size() ? integers_[index] : kNotMachine;
  }
  [[nodiscard]] bool try_set(std::int64_t value) {
    auto* const held = std::get_if<std::int64_t>(&own_);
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

  // How many indices have a value.
  [[nodiscard]] std::size_t size() const { return size_; }

  // Time: O(log n), after a first call that takes O(n log n).
  [[nodiscard]] bool contains(const Value& value);

  // Calls visit(index, value) for each, in no order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    if (is_set(own_)) visit(Index{}, own_);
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
    if (place < integers_.size() && integers_[place] != kNotMachine) return integers_[place];
    return place < values_.size() ? values_[place] : Value{};
  }
  // Each returns what was there.
  Value replace(Index index, Value value);
  Value replace_listed(std::size_t place, Value value);
  template <class Element>
  void extend(std::vector<Element>& list, std::size_t place, const Element& blank);
  void count(const Value& value);
  void discount(const Value& value);
  void charge(std::uint64_t bytes);
  void refund(std::uint64_t bytes);

  Value own_;
  // Two lists share the single indices from 0 on, as long as those leave no wide gap. Machine integers have
  // their own, a third the size, since faulting pages in is most of the time that a long list takes.
  std::vector<std::int64_t> integers_;  // kNotMachine where there is none.
  std::vector<Value> values_;
  std::map<std::vector<Value>, Value, Less> others_;
  std::optional<std::map<Value, std::size_t, Less>> counts_;  // Kept from the first search on.
  std::size_t size_ = 0;
  std::uint64_t bytes_ = 0;
  Budget& budget_;
};

// Whether all have the same indices, and no two indices have the same values in every one of them.
// Requires: there is at least one. Time: O(n log n).
[[nodiscard]] bool are_unique(std::span<const Variable* const> variables, Budget& budget);

}  // namespace casemill::ctd
