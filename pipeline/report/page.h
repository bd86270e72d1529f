#pragma once

#include <string>
#include <string_view>

namespace casemill {

// Escapes text for use as HTML content or as an attribute value.
[[nodiscard]] std::string escape_html(std::string_view text);

// Returns a complete page with the common style sheet. `title` is plain text, and the others are HTML.
[[nodiscard]] std::string page(std::string_view title, std::string_view more_style, std::string_view body);

}  // namespace casemill
