#include "pipeline/gen/pattern_sampler.h"

#include <algorithm>
#include <stdexcept>

#include "io/base/ascii.h"
#include "io/base/numbers.h"
#include "io/base/quoting.h"

namespace casemill {
namespace {

constexpr std::size_t kUnlimitedLength = PatternSampler::kUnlimitedLength;

std::size_t capped(std::size_t length) { return std::min(length, kUnlimitedLength); }
std::size_t saturating_subtract(std::size_t length, std::size_t amount) {
  return length - std::min(length, amount);
}

// Chooses a length for one part, such that the later parts can still make up the total.
std::size_t choose_length(std::size_t whole, std::pair<std::size_t, std::size_t> own,
                          std::pair<std::size_t, std::size_t> later, Random& random) {
  const std::size_t low =
      std::clamp(saturating_subtract(whole, later.second), own.first, std::max(own.first, own.second));
  const std::size_t high = std::max(low, std::min(saturating_subtract(whole, later.first), own.second));
  return low == high ? low : static_cast<std::size_t>(random.between_any_size(low, high));
}

}  // namespace

// RE2 has already accepted the pattern, so its brackets are balanced and its nesting is bounded.
class PatternSampler::Parser {
 public:
  explicit Parser(const Field& field) : field_(field), rest_(field.pattern->text()) {}

  Part choice() {
    Part all{.kind = Part::Kind::kChoice, .shortest = kUnlimitedLength};
    do {
      const Part& one = all.parts.emplace_back(sequence());
      all.shortest = std::min(all.shortest, one.shortest);
      all.longest = std::max(all.longest, one.longest);
    } while (accept("|"));
    return all;
  }

 private:
  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  Part sequence() {
    Part all;
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') {
      if (accept("^") || accept("$") || accept("\\A") || accept("\\z") || accept("\\b") || accept("\\B"))
        continue;
      const Part& one = all.parts.emplace_back(repeated(atom()));
      all.shortest = capped(all.shortest + one.shortest);
      all.longest = capped(all.longest + one.longest);
    }
    return all;
  }

  Part repeated(Part once) {
    Part repeat{.kind = Part::Kind::kRepeat, .most = kUnlimitedLength};
    if (accept("+")) {
      repeat.fewest = 1;
    } else if (accept("?")) {
      repeat.most = 1;
    } else if (!accept("*") && !read_counts(repeat)) {
      return once;
    }
    accept("?");
    repeat.shortest = capped(repeat.fewest * once.shortest);
    repeat.longest = once.shortest == kUnlimitedLength ? 0 : capped(repeat.most * once.longest);
    repeat.parts.push_back(std::move(once));
    return repeat;
  }

  // Parses "{2}", "{2,}" or "{2,5}". Any other brace is a literal character.
  bool read_counts(Part& repeat) {
    const std::size_t close = rest_.find_first_not_of("0123456789,", 1);
    if (!rest_.starts_with('{') || close == std::string_view::npos || rest_[close] != '}' ||
        !io::is_digit(rest_[1]))
      return false;
    std::string_view counts = rest_.substr(1, close - 1);
    repeat.fewest = io::take_number<std::uint64_t>(counts).value_or(repeat.fewest);
    repeat.most = counts.starts_with(',')
                      ? io::to_number<std::uint64_t>(counts.substr(1)).value_or(repeat.most)
                      : repeat.fewest;
    repeat.fewest = capped(repeat.fewest);
    repeat.most = capped(repeat.most);
    rest_.remove_prefix(close + 1);
    return true;
  }

  Part atom() {
    if (!accept("(")) return letter();
    // Skip a group's flags or name.
    if (rest_.starts_with('?')) {
      const std::size_t end = std::min(rest_.find_first_of(":>)"), rest_.size() - 1);
      rest_.remove_prefix(rest_[end] == ')' ? end : end + 1);
    }
    Part group = choice();
    accept(")");
    return group;
  }

  // Returns the length of the character, escape or class that starts at `at`.
  [[nodiscard]] std::size_t length_at(std::size_t at) const {
    const std::string_view text = rest_.substr(at);
    const auto through = [&](std::string_view end) {
      return std::min(text.find(end, 2), text.size() - 1) + end.size();
    };
    if (text.starts_with("\\p{") || text.starts_with("\\P{") || text.starts_with("\\x{")) return through("}");
    if (text.starts_with('\\'))
      return text.starts_with("\\x") ? 4 : text.starts_with("\\p") || text.starts_with("\\P") ? 3 : 2;
    if (at > 0 && text.starts_with("[:")) return through(":]");
    if (at > 0 || !text.starts_with('[')) return std::max<std::size_t>(io::utf8_length(text), 1);
    const std::size_t first = text.starts_with("[^") ? 2 : 1;
    std::size_t end = first;
    while (end < text.size() && (end == first || text[end] != ']')) end += length_at(end);
    return end + 1;
  }

  Part letter() {
    const std::string text(rest_.substr(0, length_at(0)));
    rest_.remove_prefix(text.size());
    Part part{.kind = Part::Kind::kLetter, .shortest = kUnlimitedLength};
    if (static_cast<unsigned char>(text[0]) >= 0x80) {
      part.letters = {text};
    } else {
      part.letters = members_of(text);
    }
    if (!part.letters.empty()) part.shortest = part.longest = part.letters[0].size();
    return part;
  }

  [[nodiscard]] std::vector<std::string> members_of(const std::string& letter_class) const try {
    const Pattern pattern(letter_class);
    std::vector<std::string> members;
    for (std::string one(1, field_.type == FieldType::kLine ? ' ' : '!'); one[0] <= '~'; ++one[0]) {
      if (pattern.matches(one) && (field_.letters.empty() || field_.letters.find(one) != std::string::npos))
        members.push_back(one);
    }
    return members;
  } catch (const std::invalid_argument&) {
    return {};
  }

  const Field& field_;
  std::string_view rest_;
};

PatternSampler::PatternSampler(const Field& field) : root_(Parser(field).choice()) {}

std::string PatternSampler::draw(std::size_t length, Random& random) const {
  std::string text;
  append(root_, length, random, text);
  return text;
}

void PatternSampler::append(const Part& part, std::size_t length, Random& random, std::string& text) {
  if (part.shortest == kUnlimitedLength) return;
  if (part.kind == Part::Kind::kLetter) {
    text += part.letters[random.up_to(part.letters.size() - 1)];
  } else if (part.kind == Part::Kind::kRepeat) {
    append_rounds(part, length, random, text);
  } else if (part.kind == Part::Kind::kChoice) {
    const auto length_error = [&](const Part& one) {
      return saturating_subtract(one.shortest, length) + saturating_subtract(length, one.longest);
    };
    const std::size_t least = length_error(*std::ranges::min_element(part.parts, {}, length_error));
    const Part* chosen = nullptr;
    while (chosen == nullptr || length_error(*chosen) > least)
      chosen = &part.parts[random.up_to(part.parts.size() - 1)];
    append(*chosen, length, random, text);
  } else {
    const std::size_t end = text.size() + length;
    std::pair<std::size_t, std::size_t> later{part.shortest, 0};
    for (const Part& one : part.parts) later.second += one.longest;
    for (const Part& one : part.parts) {
      later = {later.first - one.shortest, later.second - one.longest};
      append(one,
             choose_length(saturating_subtract(end, text.size()), {one.shortest, one.longest}, later, random),
             random, text);
    }
  }
}

void PatternSampler::append_rounds(const Part& repeat, std::size_t length, Random& random,
                                   std::string& text) {
  const Part& once = repeat.parts[0];
  const std::size_t end = text.size() + length;
  const std::size_t least = std::max<std::size_t>(once.shortest, 1);
  const std::size_t most_rounds = std::min(repeat.most, repeat.fewest + length);
  for (std::size_t round = 1; round <= most_rounds && (round <= repeat.fewest || text.size() + least <= end);
       ++round) {
    const std::pair later{saturating_subtract(repeat.fewest, round) * once.shortest,
                          (repeat.most - round) * once.longest};
    append(once,
           choose_length(saturating_subtract(end, text.size()),
                         {round <= repeat.fewest ? once.shortest : least, once.longest}, later, random),
           random, text);
  }
}

}  // namespace casemill
