#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/text/kernel.h"

namespace re2 {
class RE2;
}

namespace casemill {

// A regular expression in RE2's syntax. Cheap to copy, and thread-safe.
class Pattern {
 public:
  // Throws std::invalid_argument, with a message for the user.
  explicit Pattern(const std::string& text);

  [[nodiscard]] const std::string& text() const;
  // Returns whether the whole of `word` matches. Takes linear time.
  [[nodiscard]] bool matches(std::string_view word,
                             const io::Kernel& kernel = io::available_kernels().back()) const;
  // For a pattern such as "[a-z]+", the ASCII characters of its class. Any word made of these characters
  // matches, and a SIMD kernel can check that without RE2.
  [[nodiscard]] const std::optional<io::AsciiSet>& character_class() const { return character_class_; }

 private:
  std::shared_ptr<const re2::RE2> compiled_;
  std::optional<io::AsciiSet> character_class_;
};

}  // namespace casemill
