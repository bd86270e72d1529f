#include "pipeline/cases/token_values.h"

#include "io/text/real_number.h"
#include "solvers/vectorised.h"

namespace casemill {
namespace {

using io::Form;

// Writes each token's value to `out`, and returns whether all fit in a signed 64-bit integer.
// `value_of(token, excess)` sets the top bit of `excess` for a value that does not fit.
template <class ValueOf>
CASEMILL_VECTORISED bool fill(TokenGrid grid, std::int64_t* __restrict out, ValueOf value_of) {
  std::uint64_t excess = 0;
  grid.for_each([&](std::size_t token) { *out++ = static_cast<std::int64_t>(value_of(token, excess)); });
  return excess >> 63 == 0;
}

CASEMILL_VECTORISED bool have_equal_decimals(std::span<const std::uint8_t> forms) {
  std::uint8_t differences = 0;
  for (const std::uint8_t form : forms) differences |= static_cast<std::uint8_t>(form ^ forms[0]);
  return (differences & Form::kDecimals) == 0;
}

std::uint64_t with_sign(std::uint64_t magnitude, std::uint8_t form) {
  const auto sign = static_cast<std::uint64_t>(std::int64_t{static_cast<std::int8_t>(form)} >> 63);
  return (magnitude ^ sign) - sign;
}

template <class T>
bool fill_narrow(const T* magnitudes, const std::uint8_t* forms, const TokenGrid& grid, const Field& field,
                 std::int64_t* out) {
  const bool is_real = field.type == FieldType::kReal;
  if (is_real && decimals_among(forms, grid) != 1U << field.scale) {
    return fill(grid, out, [=, scale = field.scale](std::size_t token, std::uint64_t& excess) {
      const std::uint8_t form = forms != nullptr ? forms[token] : 0;
      std::uint64_t units = 0;
      if (__builtin_mul_overflow(magnitudes[token], kPowersOfTen[scale - (form & Form::kDecimals)], &units))
        units = UINT64_MAX;
      excess |= units;
      return with_sign(units, form);
    });
  }
  if (forms != nullptr && (field.is_signed || is_real)) {
    return fill(grid, out, [=](std::size_t token, std::uint64_t& excess) {
      excess |= magnitudes[token];
      return with_sign(magnitudes[token], forms[token]);
    });
  }
  return fill(grid, out, [=](std::size_t token, std::uint64_t& excess) {
    excess |= magnitudes[token];
    return magnitudes[token];
  });
}

}  // namespace

std::optional<Real> Real::parse(std::string_view token) {
  const auto number = io::RealNumber::parse(token);
  const io::Number whole = number ? io::parse_number(number->whole) : io::Number{};
  if (whole.kind != io::Number::Kind::kUnsigned) return {};
  Integer units = whole.magnitude;
  for (std::size_t place = 0; place < kMaxDecimals; ++place)
    units = 10 * units + (place < number->fraction.size() ? number->fraction[place] - '0' : 0);
  const int rest = number->fraction.find_first_not_of('0', kMaxDecimals) == std::string::npos ? 0 : 1;
  const Integer down = number->is_negative ? -units - rest : units;
  return Real{down, down + rest, number->fraction.size()};
}

std::uint32_t decimals_among(const std::uint8_t* forms, const TokenGrid& grid) {
  if (forms == nullptr) return 1;
  // Usually every token in the span has the same number of decimals, which one vector pass can confirm.
  const std::span all(forms + grid.first, forms + grid.end());
  if (have_equal_decimals(all)) return 1U << (all[0] & Form::kDecimals);
  std::uint32_t seen = 0;
  grid.for_each([&](std::size_t token) { seen |= 1U << (forms[token] & Form::kDecimals); });
  return seen;
}

std::uint8_t rejected_forms(const Field& field) {
  if (field.is_text()) return Form::kInvalidWord;
  if (field.type == FieldType::kReal) return Form::kIrregular;
  return Form::kIrregular | Form::kDecimals | (field.is_signed ? 0 : Form::kNegative);
}

void append_numbers(const io::Tokens& tokens, const TokenGrid& grid, const Field& field,
                    expression::Numbers& numbers) {
  if (field.is_text()) {
    return grid.for_each(
        [&](std::size_t token) { numbers.push_back(tokens.end_of(token) - tokens.begin_of(token)); });
  }
  if (!numbers.is_wide()) {
    const std::size_t size = grid.size();
    std::int64_t* const room = numbers.extend(size);
    if (tokens.visit([&](auto magnitudes) {
          return fill_narrow(magnitudes.data(), tokens.forms(), grid, field, room);
        }))
      return;
    numbers.retract(size);
  }
  grid.for_each([&](std::size_t token) {
    const std::uint8_t form = tokens.form(token);
    const Integer units = Integer{tokens[token]} * kPowersOfTen[field.scale - (form & Form::kDecimals)];
    numbers.push_back((form & Form::kNegative) != 0 ? -units : units);
  });
}

}  // namespace casemill
