#include "pipeline/gen/row_shaper.h"

#include <algorithm>
#include <numeric>

#include "pipeline/gen/rejected_case.h"
#include "pipeline/gen/value_sampler.h"

namespace casemill {
namespace {

using Point = std::pair<Integer, Integer>;

[[noreturn]] void reject_shape() { throw RejectedCase{"the limits leave no room for this shape"}; }

// The corners of a strictly convex polygon whose sides are the shortest vectors that differ in direction. It
// lies in a square from (0, 0), whose side grows as corners^1.5.
std::vector<Point> convex_polygon(std::uint64_t corners) {
  std::vector<Point> sides;
  for (std::int64_t length = 1; 4 * sides.size() < corners; ++length) {
    for (std::int64_t rise = 0; rise < length && 4 * sides.size() < corners; ++rise) {
      if (std::gcd(length, rise) == 1) sides.emplace_back(length - rise, rise);
    }
  }
  std::ranges::sort(sides, [](Point a, Point b) { return a.second * b.first < b.second * a.first; });
  Point corner;
  for (const Point& side : sides) corner.first += side.second;
  std::vector<Point> polygon;
  for (int quarter = 0; quarter < 4; ++quarter) {
    for (auto& [run, rise] : sides) {
      polygon.push_back(corner);
      corner = {corner.first + run, corner.second + rise};
      run = -std::exchange(rise, run);
    }
  }
  return polygon;
}

// Visits each place once, in no evident order, since the factor is a prime above any count.
std::uint64_t scattered(Place place) {
  constexpr Integer kPrime = 1'000'000'000'000'037;
  return static_cast<std::uint64_t>(kPrime * place.index % place.count);
}

}  // namespace

std::uint64_t rank_at(Order order, Place place) {
  const auto [index, count] = place;
  if (order == Order::kOrganPipe) return 2 * index < count ? 2 * index : 2 * (count - 1 - index) + 1;
  return order == Order::kReversed ? count - 1 - index : index;
}

std::size_t kind_at(const Shape& shape, std::size_t kinds, Place place) {
  constexpr std::uint64_t kLinesOfEachOther = 10;
  const std::uint64_t left = place.count - 1 - place.index;
  if (shape.kinds == KindMix::kAlternating) return place.index % kinds;
  if (shape.kinds == KindMix::kMostly && left < std::min(kLinesOfEachOther * (kinds - 1), place.count / 4))
    return (shape.choice + 1 + left % (kinds - 1)) % kinds;
  return shape.choice % kinds;
}

Integer RowShaper::number(FieldId id, const Shape& shape, Place place, Integer low, Integer high) {
  spans_[id] = {low, high};
  const Integer value = roles_[id].construction != Construction::kNone ? constructed(id, place)
                        : shape.pairs >= PairShape::kLine              ? coordinate(id, shape.pairs, place)
                        : shape.pairs != PairShape::kNone              ? end_of_range(id, shape.pairs, place)
                                                                       : in_order(id, shape, place);
  if (value < low || value > high) reject_shape();
  if (!roles_[id].is_second) latest_first_ = value;
  return value;
}

// All the lists together are one sorted list, read row by row.
Integer RowShaper::constructed(FieldId id, Place place) {
  const std::vector<FieldId>& lists = roles_[id].constructed_with;
  const std::uint64_t row = rank_at(
      roles_[id].construction == Construction::kDescending ? Order::kReversed : Order::kSorted, place);
  const std::uint64_t column = std::ranges::find(lists, id) - lists.begin();
  const Span slot = spans_[lists[0]].slot(row, place.count).slot(column, lists.size());
  return std::clamp(within(slot), spans_[id].low, spans_[id].high);
}

// To sort ranges by their second ends, the first end stays below the slot of the second.
Integer RowShaper::in_order(FieldId id, const Shape& shape, Place place) {
  const FieldRole& role = roles_[id];
  const Span whole = role.is_ordered && role.is_second ? spans_[*role.partner] : spans_[id];
  const Span slot = whole.slot(rank_at(shape.order, place), place.count);
  if (!role.is_ordered || shape.column != (role.is_second ? id : role.partner)) return within(slot);
  if (!role.is_second) return within({whole.low, slot.low});
  return slot.low + spans_[id].low - latest_first_;
}

Integer RowShaper::end_of_range(FieldId id, PairShape shape, Place place) {
  constexpr std::uint64_t kSlotsForWide = 32;
  const bool is_second = roles_[id].is_second;
  const Span own = spans_[id];
  const Span whole = is_second ? spans_[*roles_[id].partner] : own;
  const auto [index, count] = place;
  if (shape >= PairShape::kDisjoint && whole.size() < count) reject_shape();
  switch (shape) {
    case PairShape::kWidest: return is_second ? own.high : own.low;
    case PairShape::kWide: return within(own.slot(is_second ? kSlotsForWide - 1 : 0, kSlotsForWide));
    case PairShape::kNarrowest: return is_second ? std::clamp(latest_first_, own.low, own.high) : within(own);
    case PairShape::kNested:
      return is_second ? std::max(own.low, own.high + whole.low - latest_first_)
                       : whole.start_of(index, 2 * count);
    case PairShape::kDisjoint: return within(whole.slot(index, count).slot(is_second ? 1 : 0, 2));
    default:
      return is_second && index + 1 == count ? own.high : whole.start_of(index + (is_second ? 1 : 0), count);
  }
}

Integer RowShaper::coordinate(FieldId id, PairShape shape, Place place) {
  const Field& other = layout_.fields[*roles_[id].partner];
  const Integer other_width = highest_drawn(other, *other.bounds.high->constant()) -
                              lowest_drawn(other, *other.bounds.low->constant());
  const Integer width = std::min(spans_[id].size() - 1, other_width);
  if (shape == PairShape::kLine)
    return Span{spans_[id].low, spans_[id].low + width}.start_of(scattered(place), place.count);
  if (polygon_.size() < place.count || polygon_.size() > place.count + 3)
    polygon_ = convex_polygon(place.count);
  const Integer side = polygon_[polygon_.size() / 2].second;
  if (side > width) reject_shape();
  const Point& corner = polygon_[place.index];
  return spans_[id].low + (roles_[id].is_second ? corner.second : corner.first) * (width / side);
}

}  // namespace casemill
