#pragma once

#include <cstddef>
#include <string_view>

namespace casemill::io {

struct StrictRun {
  std::size_t tokens = 0;
  std::size_t end = 0;  // Just past the last of them.
};

// Skips, at vector speed, fewer than `most` tokens that are each one `separator` followed by digits with
// no leading zero. It may stop early, even at once, so a precise check must take over from there.
//
// Requires: a token ends at `at`.
[[nodiscard]] StrictRun skip_strict_run(std::string_view text, std::size_t at, std::size_t most,
                                        char separator);

}  // namespace casemill::io
