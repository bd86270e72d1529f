// Finds flat cases, which are a few single values and one list, without reading the lists.
#pragma once

#include <array>
#include <span>

#include "io/base/buffer.h"
#include "io/text/tokenizer.h"
#include "pipeline/problem/layout.h"
#include "solvers/short_lists.h"

namespace casemill {

// Fills `lists` with the cases that start at token `at` and end before token `limit`, and returns their
// number. Stops at a possible terminator. Requires: the layout is flat.
std::size_t find_flat_cases(const Layout& layout, const io::Tokens& tokens, std::size_t at, std::size_t limit,
                            std::span<solvers::Slice> lists);

// In tokens. Longer cases are cheap enough to frame that SpeculativeCases would not pay off.
inline constexpr std::size_t kLongestShortCase = 128;

// Speculatively finds a chunk's cases, before it is known where the first one starts.
//
// A parse that starts at the wrong token mistakes values for lengths, but with short cases it soon lands on a
// real case and is correct from there on. The parallel stage makes a few such parses, called *trails*. The
// serial framing stage then only has to skip from case to case until it joins a trail.
class SpeculativeCases {
 public:
  void clear() { sizes_.fill(0); }
  [[nodiscard]] bool is_empty() const { return sizes_ == decltype(sizes_){}; }
  // Requires: the layout is flat.
  void guess(const Layout& layout, const io::Tokens& tokens);

  // Returns a trail's cases, from the one whose list starts at token `first`. Empty if no trail has it.
  [[nodiscard]] std::span<const solvers::Slice> from(std::size_t first) const;

 private:
  static constexpr std::size_t kTrails = 6;

  template <class CaseSkipper>
  void follow(const CaseSkipper& skipper);

  std::size_t stretch_ = 1;  // Each trail covers the lists that start in one range of this many tokens.
  io::Buffer<solvers::Slice> lists_;
  std::array<std::size_t, kTrails> sizes_{};
};

}  // namespace casemill
