#include "pipeline/expression/expression.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/text/token_scanner.h"

namespace casemill {
namespace {

constexpr Integer kHuge = Integer{1} << 120;
constexpr std::size_t kMostOperands = 32;

Integer saturated_product(Integer a, Integer b) {
  using Wide = unsigned __int128;
  Wide size = 0;
  if (__builtin_mul_overflow(static_cast<Wide>(a < 0 ? -a : a), static_cast<Wide>(b < 0 ? -b : b), &size))
    size = kHuge;
  const auto magnitude = static_cast<Integer>(std::min<Wide>(size, kHuge));
  return (a < 0) == (b < 0) ? magnitude : -magnitude;
}

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

}  // namespace

bool is_field_name(std::string_view text) {
  const auto is_name_character = [](char c) {
    return c == '_' || io::is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  };
  return !text.empty() && !io::is_digit(text[0]) && std::ranges::all_of(text, is_name_character);
}

Expression Expression::of(Integer constant) { return {{{constant, {}}}, fmt::format("{}", constant)}; }

std::optional<Expression> Expression::parse(std::string_view text,
                                            const std::function<FieldId(std::string_view)>& find_field) {
  Expression result{{}, std::string(text = trimmed(text))};
  char operation = text.starts_with('-') ? '-' : '+';
  if (operation == '-') text.remove_prefix(1);
  for (std::size_t operands = 0; operands < kMostOperands; ++operands) {
    if (operation != '*') result.terms.push_back({operation == '-' ? -1 : 1, {}});
    Term& term = result.terms.back();
    const std::size_t end = text.find_first_of("+-*");
    std::string operand(trimmed(text.substr(0, end)));
    if (is_field_name(operand)) {
      term.fields.push_back(find_field(operand));
    } else {
      std::erase(operand, '_');
      const io::Number number = io::parse_number(operand);
      if (number.kind != io::Number::Kind::kUnsigned) return {};
      term.factor = saturated_product(term.factor, number.magnitude);
    }
    if (end == std::string_view::npos) return result;
    operation = text[end];
    text.remove_prefix(end + 1);
  }
  return {};
}

Integer Expression::evaluate(std::span<const Integer> values) const {
  Integer sum = 0;
  for (const Term& term : terms) {
    Integer product = term.factor;
    for (const FieldId field : term.fields)
      product = product == 1 ? values[field] : saturated_product(product, values[field]);
    if (product == kHuge || product == -kHuge) return product;
    sum += product;
  }
  return sum;
}

std::optional<Integer> Expression::constant() const {
  if (std::ranges::any_of(terms, [](const Term& term) { return !term.fields.empty(); })) return {};
  return evaluate({});
}

std::optional<FieldId> Expression::sole_field() const {
  if (terms.size() != 1 || terms[0].factor != 1 || terms[0].fields.size() != 1) return {};
  return terms[0].fields[0];
}

bool Expression::mentions(FieldId field) const {
  return std::ranges::any_of(terms,
                             [&](const Term& term) { return std::ranges::count(term.fields, field) > 0; });
}

}  // namespace casemill
