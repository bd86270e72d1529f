#include "pipeline/cases/flat_cases.h"

#include <algorithm>

namespace casemill {
namespace {

using solvers::Slice;

// Skips from one case's list to the next. kBareLength means that a token is the list's length without any
// scale or offset, so that a case costs one load and one addition.
template <bool kBareLength, class T>
struct CaseSkipper {
  std::span<const T> tokens;
  FlatShape shape;
  bool stops_at_zero = false;

  // Finds the list at token `first`. Returns false if its case is incomplete or may be a terminator.
  // Requires: shape.singles <= first < tokens.size().
  bool read(std::size_t first, Slice& list) const {
    const T* const singles = tokens.data() - shape.singles + first;
    const std::uint64_t number = singles[shape.length_at];
    const std::uint64_t length = kBareLength ? number : number * shape.scale + shape.offset;
    if (length >= tokens.size() - first || (stops_at_zero && singles[0] == 0)) return false;
    if (!kBareLength && shape.scale != 0 && number > UINT32_MAX) return false;
    list = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(length)};
    return true;
  }

  // The first token from `first` on at which two short cases in a row could start, or `end`. Where values are
  // large, a trail from any other token would leave the chunk at once.
  [[nodiscard]] std::size_t likely_list(std::size_t first, std::size_t end) const {
    const auto is_short = [&](std::size_t at, Slice& list) {
      return at < tokens.size() && read(at, list) && list.size <= 2 * kLongestShortCase;
    };
    for (Slice list{}; first < end; ++first) {
      if (is_short(first, list) && is_short(next_after(list), list)) break;
    }
    return first;
  }

  [[nodiscard]] std::size_t next_after(Slice list) const {
    return std::size_t{list.first} + shape.singles + list.size;
  }
};

template <class Use>
void with_skipper(const Layout& layout, const io::Tokens& tokens, std::size_t limit, const Use& use) {
  const FlatShape& shape = *layout.flat;
  const bool stops_at_zero = layout.framing == Framing::kZero;
  tokens.visit([&]<class T>(std::span<const T> all) {
    if (shape.scale == 1 && shape.offset == 0) {
      use(CaseSkipper<true, T>{all.first(limit), shape, stops_at_zero});
    } else {
      use(CaseSkipper<false, T>{all.first(limit), shape, stops_at_zero});
    }
  });
}

}  // namespace

std::size_t find_flat_cases(const Layout& layout, const io::Tokens& tokens, std::size_t at, std::size_t limit,
                            std::span<Slice> lists) {
  std::size_t found = 0;
  with_skipper(layout, tokens, limit, [&](const auto skipper) {
    Slice list{};
    for (std::size_t first = at + skipper.shape.singles;
         found < lists.size() && first < limit && skipper.read(first, list); first = skipper.next_after(list))
      lists[found++] = list;
  });
  return found;
}

void SpeculativeCases::guess(const Layout& layout, const io::Tokens& tokens) {
  stretch_ = tokens.size() / kTrails + 1;
  lists_.reserve(kTrails * stretch_);
  with_skipper(layout, tokens, tokens.size(), [this](const auto& skipper) { follow(skipper); });
}

// Each skip waits for a load, so the trails are interleaved to overlap their loads.
template <class CaseSkipper>
void SpeculativeCases::follow(const CaseSkipper& shared_skipper) {
  const CaseSkipper skipper = shared_skipper;  // A local copy, which the stores cannot alias.
  struct Walk {
    std::size_t first;
    std::size_t end;
    Slice* out;
  };
  std::array<Walk, kTrails> walks;
  for (std::size_t trail = 0; trail < kTrails; ++trail) {
    const std::size_t end = std::min((trail + 1) * stretch_, skipper.tokens.size());
    walks[trail] = {skipper.likely_list(std::max<std::size_t>(trail * stretch_, skipper.shape.singles), end),
                    end, lists_.data() + trail * stretch_};
  }
  for (bool goes_on = true; goes_on;) {
    goes_on = false;
#pragma GCC unroll kTrails
    for (Walk& walk : walks) {
      Slice list{};
      if (walk.first >= walk.end || !skipper.read(walk.first, list)) continue;
      *walk.out++ = list;
      walk.first = skipper.next_after(list);
      goes_on = true;
    }
  }
  for (std::size_t trail = 0; trail < kTrails; ++trail)
    sizes_[trail] = walks[trail].out - (lists_.data() + trail * stretch_);
}

std::span<const Slice> SpeculativeCases::from(std::size_t first) const {
  const std::size_t trail = first / stretch_;
  if (trail >= kTrails || sizes_[trail] == 0) return {};
  const std::span<const Slice> lists(lists_.data() + trail * stretch_, sizes_[trail]);
  const auto found = std::ranges::lower_bound(lists, first, {}, &Slice::first);
  return found != lists.end() && found->first == first ? std::span(found, lists.end())
                                                       : std::span<const Slice>();
}

}  // namespace casemill
