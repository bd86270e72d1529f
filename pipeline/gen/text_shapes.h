#pragma once

#include <string>

#include "pipeline/gen/random.h"
#include "pipeline/gen/shape.h"

namespace casemill {

struct TextRequest {
  TextShape shape = TextShape::kRandom;
  std::size_t choice = 0;  // See Shape.
  std::string_view alphabet;
  std::size_t length = 0;
  Place place;             // For a corridor: the row of the grid.
  std::uint64_t seed = 0;  // Texts with the same seed have the same period.
};

// Balanced brackets are one shorter than asked if the length is odd and there is no other letter.
// Requires: the alphabet has a letter, and for brackets, brackets_in finds a pair.
[[nodiscard]] std::string draw_shaped_text(const TextRequest& request, Random& random);

// Each opening bracket of the alphabet, and then the one that closes it.
[[nodiscard]] std::string brackets_in(std::string_view alphabet);

}  // namespace casemill
