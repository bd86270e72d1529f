#include "pipeline/harden/mutation.h"

#include <algorithm>

namespace casemill {
namespace {

using stress::Block;
using stress::InputValue;
using stress::Part;

// All of the items, or a random stretch of them.
template <class Item>
std::span<Item> some_of(std::span<Item> items, Random& random) {
  if (random.one_in(2)) return items;
  const std::size_t first = random.up_to(items.size() - 1);
  return items.subspan(first, 1 + random.up_to(items.size() - 1 - first));
}

template <class Item, class Key>
void rearrange(std::span<Item> all, Key key, Random& random) {
  constexpr std::uint64_t kLongestPeriod = 4;
  const std::span items = some_of(all, random);
  if (random.one_in(2)) {
    const std::size_t period = std::min<std::size_t>(1 + random.up_to(kLongestPeriod - 1), all.size());
    const std::span stretch = all.subspan(random.up_to(all.size() - period), period);
    const std::vector<Item> copies(stretch.begin(), stretch.end());
    for (std::size_t index = 0; index < items.size(); ++index) items[index] = copies[index % period];
    return;
  }
  if (!random.one_in(4)) std::ranges::stable_sort(items, {}, key);
  if (random.one_in(2)) std::ranges::reverse(items);
}

// ParsedInput::repair then moves the numbers to the nearest bound.
void push_to_a_limit(const Layout& layout, std::span<Part> parts, FieldId field, Random& random) {
  std::vector<InputValue*> values = stress::values_of(parts, field);
  if (values.empty() || layout.fields[field].is_text()) return;
  const Integer limit = stress::greatest_number(layout.fields[field]) * (random.one_in(2) ? 1 : -1);
  for (InputValue* value : some_of(std::span(values), random)) value->number = limit;
}

std::size_t size_of(const Part& part) { return part.is_single() ? part.data[0].text.size() : part.length(); }

}  // namespace

void mutate(stress::ParsedInput& input, Random& random) {
  const Layout& layout = *input.layout;
  std::vector<Block>& cases = input.root.back().rounds;
  std::vector<Part*> parts;
  for (Block* block : {&input.root, &cases[random.up_to(cases.size() - 1)]}) {
    for (Part& part : *block) {
      if (size_of(part) > 1) parts.push_back(&part);
    }
  }
  if (parts.empty() || random.one_in(4))
    return push_to_a_limit(layout, input.root, random.up_to(layout.fields.size() - 1), random);
  Part& part = *parts[random.up_to(parts.size() - 1)];
  if (part.is_single()) return rearrange(std::span(part.data[0].text), std::identity(), random);
  if (part.reads())
    return rearrange(
        std::span(part.data), [](const InputValue& value) { return std::tie(value.number, value.text); },
        random);
  if (part.rounds[0].empty()) return;
  const std::size_t column = random.up_to(part.rounds[0].size() - 1);
  const auto key = [&](const Block& round) {
    return round[column].data.empty() ? 0 : round[column].data[0].number;
  };
  rearrange(std::span(part.rounds), key, random);
}

}  // namespace casemill
