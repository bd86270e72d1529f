#include "pipeline/gen/value_sampler.h"

#include <algorithm>

namespace casemill {

int drawn_decimals(const Field& field) {
  constexpr int kUsualDecimals = 6;
  if (field.type != FieldType::kReal) return 0;
  return field.decimals ? static_cast<int>(std::min<std::size_t>(field.decimals->most, kMaxDecimals))
                        : kUsualDecimals;
}

Integer lowest_drawn(const Field& field, Integer bound) {
  if (field.type != FieldType::kReal) return bound;
  const Integer unit = power_of_ten(kMaxDecimals - drawn_decimals(field));
  return bound / unit + (bound % unit > 0 ? 1 : 0);
}

Integer highest_drawn(const Field& field, Integer bound) {
  return field.type == FieldType::kReal ? -lowest_drawn(field, -bound) : bound;
}

std::string real_text(const Field& field, Integer units, int decimals) {
  std::string text = decimal_text(units, decimals);
  const std::size_t fewest = field.decimals ? field.decimals->fewest : 0;
  if (fewest > 0 && text.find('.') == std::string::npos) text += '.';
  if (fewest > 0) text.resize(std::max(text.size(), text.find('.') + 1 + fewest), '0');
  return text;
}

ValueSampler::ValueSampler(Style style, Integer low, Integer high, Random& random, std::uint64_t seed,
                           std::span<const std::uint64_t> special)
    : style_(style), low_(low), high_(high), random_(random), seed_(seed), special_(special) {}

Integer ValueSampler::draw() {
  constexpr Integer kSmallSpan = 9;
  constexpr int kTriesForASpecial = 20;
  for (int tries = 0; !special_.empty() && tries < kTriesForASpecial; ++tries) {
    if (const Integer number = special_[random_.up_to(special_.size() - 1)]; allows(number)) return number;
  }
  switch (style_) {
    case Style::kLowest: return low_;
    case Style::kHighest: return high_;
    case Style::kAtLimits: {
      const Integer inwards = low_ < high_ && random_.one_in(3) ? 1 : 0;
      return random_.one_in(2) ? low_ + inwards : high_ - inwards;
    }
    case Style::kEqual:
    case Style::kRepeated: return repeated_value(0);
    case Style::kTwoValues: return repeated_value(random_.up_to(1));
    case Style::kSmall: {
      const Integer from = std::clamp<Integer>(-kSmallSpan / 2, low_, high_);
      return random_.between(from, std::min(from + kSmallSpan, high_));
    }
    case Style::kAnySize: return random_.between_any_size(low_, high_);
    case Style::kTraps: return near_a_power_of_two();
    case Style::kNegative: return random_.between(low_, low_ < 0 ? std::min<Integer>(high_, -1) : high_);
    case Style::kPositive: return random_.between(high_ > 0 ? std::max<Integer>(low_, 1) : low_, high_);
    default: return random_.between(low_, high_);
  }
}

// The second value is from the other half of the range, so the two differ.
Integer ValueSampler::repeated_value(std::uint64_t which) const {
  Random fixed(seed_, which);
  if (style_ != Style::kTwoValues || low_ == high_) return fixed.between(low_, high_);
  const Integer middle = low_ + (high_ - low_) / 2;
  return which == 0 ? fixed.between(low_, middle) : fixed.between(middle + 1, high_);
}

void ValueSampler::fill(std::span<std::uint64_t> values) {
  if (style_ != Style::kRandom) {
    std::ranges::generate(values, [&] { return static_cast<std::uint64_t>(draw()); });
    return;
  }
  const auto low = static_cast<std::uint64_t>(low_);
  const auto span = static_cast<std::uint64_t>(high_ - low_);
  Random random = random_;  // A local copy, which the stores below cannot alias.
  for (std::uint64_t& value : values) value = low + random.up_to(span);
  random_ = random;
}

Integer ValueSampler::near_a_power_of_two() {
  int bits = 0;
  while ((Integer{2} << bits) <= high_) ++bits;
  const Integer power = Integer{1} << random_.up_to(bits);
  return std::clamp(power + random_.between(-1, 1), low_, high_);
}

}  // namespace casemill
