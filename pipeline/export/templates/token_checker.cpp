// Compares an output with the answer, token by token. The arguments are the input, the output and the answer.
#include <strings.h>

#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

enum class Spacing { kFree, kIgnoreLineEnds, kIgnoreReturns, kExact, kSameLines };

constexpr Spacing kSpacing = Spacing::SPACING;
constexpr bool kIgnoresCase = IGNORES_CASE;
constexpr bool kKeepsIntegersExact = KEEPS_INTEGERS_EXACT;
constexpr const char* kAbsoluteError = ABSOLUTE_ERROR;  // Both are empty if numbers are compared as text.
constexpr const char* kRelativeError = RELATIVE_ERROR;

// Reads a run of whitespace, or of other bytes.
std::string read_run(std::FILE* file, bool of_spaces) {
  std::string run;
  int byte = 0;
  while ((byte = getc_unlocked(file)) != EOF && (std::isspace(byte) != 0) == of_spaces)
    run += static_cast<char>(byte);
  std::ungetc(byte, file);
  return run;
}

// What counts of the whitespace before a token, or at the end of the file.
std::string significant(std::string gap, bool is_last) {
  if (kSpacing == Spacing::kExact) return gap;
  if (kSpacing == Spacing::kFree || (is_last && kSpacing != Spacing::kIgnoreReturns)) return "";
  if (is_last && (gap.empty() || gap.back() != '\n')) gap += '\n';
  std::string kept;
  for (const char byte : gap) {
    if (byte == '\n')
      kept.erase(kept.find_last_not_of(kSpacing == Spacing::kIgnoreReturns ? "\r" : " \t\r") + 1);
    if (byte == '\n' || kSpacing != Spacing::kSameLines) kept += byte;
  }
  return kept;
}

bool to_number(const std::string& text, long double& number) {
  char* end = nullptr;
  number = std::strtold(text.c_str(), &end);
  return !text.empty() && *end == '\0' && text.find_first_not_of("+-.0123456789eE") == std::string::npos;
}

// An error that equals the tolerance passes, so a little is allowed for rounding.
bool agree(const std::string& expected, const std::string& found) {
  if (expected == found ||
      (kIgnoresCase && expected.size() == found.size() && strcasecmp(expected.c_str(), found.c_str()) == 0))
    return true;
  long double ours = 0;
  long double theirs = 0;
  long double absolute = 0;
  long double relative = 0;
  if (!to_number(kAbsoluteError, absolute) || !to_number(kRelativeError, relative) ||
      !to_number(expected, ours) || !to_number(found, theirs))
    return false;
  if (kKeepsIntegersExact && expected.find('.') == std::string::npos) return false;
  return std::fabs(ours - theirs) <= std::fmax(absolute, relative * std::fabs(ours)) * (1 + 1e-9L);
}

}  // namespace

int main(int count, char** arguments) {
  std::FILE* const output = count < 4 ? nullptr : std::fopen(arguments[2], "r");
  std::FILE* const answer = count < 4 ? nullptr : std::fopen(arguments[3], "r");
  if (output == nullptr || answer == nullptr) return 3;
  for (long token = 1;; ++token) {
    const std::string our_gap = read_run(answer, true);
    const std::string their_gap = read_run(output, true);
    const std::string expected = read_run(answer, false);
    const std::string found = read_run(output, false);
    const bool is_same = agree(expected, found);
    if (!is_same || significant(our_gap, expected.empty()) != significant(their_gap, found.empty())) {
      std::fprintf(stderr, "%s %ld differs\n", is_same ? "the spacing before token" : "token", token);
      return 1;
    }
    if (expected.empty()) return 0;
  }
}
