#include "pipeline/expression/polynomial.h"

#include <utility>

namespace casemill::expression {
namespace {

// A product saturates at kSaturation. No sum of products below kMaxSafeProduct comes near that.
constexpr Integer kSaturation = Integer{1} << 120;
constexpr Integer kMaxSafeProduct = Integer{1} << 100;

bool exceeds(Integer number, Integer size) { return number >= size || number <= -size; }

Integer saturated_product(Integer a, Integer b) {
  Integer product = 0;
  if (!__builtin_mul_overflow(a, b, &product) && !exceeds(product, kSaturation)) return product;
  return (a < 0) == (b < 0) ? kSaturation : -kSaturation;
}

bool is_negation(const Node& node) {
  return node.op == Op::kSubtract && node.operands[0].op == Op::kConstant && node.operands[0].value == 0;
}

// multiply_by and add_terms return false if the node is not a polynomial.
bool multiply_by(const Node& node, Polynomial::Term& term) {
  if (node.op == Op::kMultiply)
    return multiply_by(node.operands[0], term) && multiply_by(node.operands[1], term);
  if (is_negation(node)) {
    term.factor = -term.factor;
    return multiply_by(node.operands[1], term);
  }
  if (node.op == Op::kVariable) term.slots.push_back(static_cast<Slot>(node.value));
  if (node.op == Op::kConstant) term.factor = saturated_product(term.factor, node.value);
  return node.op == Op::kVariable || node.op == Op::kConstant;
}

bool add_terms(const Node& node, int sign, std::vector<Polynomial::Term>& terms) {
  if ((node.op != Op::kAdd && node.op != Op::kSubtract) || is_negation(node))
    return multiply_by(node, terms.emplace_back(Polynomial::Term{sign}));
  return add_terms(node.operands[0], sign, terms) &&
         add_terms(node.operands[1], node.op == Op::kAdd ? sign : -sign, terms);
}

}  // namespace

std::optional<Polynomial> Polynomial::of(const Node& node) {
  Polynomial polynomial;
  if (!add_terms(node, 1, polynomial.terms)) return {};
  return polynomial;
}

std::optional<Integer> Polynomial::evaluate(std::span<const Integer> numbers) const {
  Integer sum = 0;
  bool has_large_product = false;
  for (const Term& term : terms) {
    Integer product = term.factor;
    for (const Slot slot : term.slots)
      product = product == 1 ? numbers[slot] : saturated_product(product, numbers[slot]);
    if (exceeds(product, kMaxSafeProduct) && std::exchange(has_large_product, true)) return {};
    sum += product;
  }
  return sum;
}

}  // namespace casemill::expression
