#pragma once

#include <cstdint>

namespace casemill::solvers {

// Returns the inverse of an odd number modulo 2^64. The guess has 5 correct bits, and each step doubles that.
constexpr std::uint64_t inverse_of(std::uint64_t odd) {
  std::uint64_t inverse = (3 * odd) ^ 2;
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

// Arithmetic modulo an odd n > 1 without division. A residue x is stored as x * 2^64 mod n.
class Montgomery {
 public:
  explicit Montgomery(std::uint64_t n) : n_(n), inverse_(inverse_of(n)), one_(-n % n) {}

  [[nodiscard]] std::uint64_t modulus() const { return n_; }
  [[nodiscard]] std::uint64_t one() const { return one_; }
  [[nodiscard]] std::uint64_t from(std::uint64_t x) const {
    return static_cast<std::uint64_t>(Wide{x} * one_ % n_);
  }

  [[nodiscard]] std::uint64_t add(std::uint64_t a, std::uint64_t b) const { return subtract(a, n_ - b); }

  // Returns a * b - less. The subtraction adds no latency, because it overlaps the product's reduction.
  [[nodiscard]] std::uint64_t multiply(std::uint64_t a, std::uint64_t b, std::uint64_t less = 0) const {
    const Wide product = Wide{a} * b;
    const std::uint64_t quotient = static_cast<std::uint64_t>(product) * inverse_;
    return subtract(subtract(static_cast<std::uint64_t>(product >> 64), less),
                    static_cast<std::uint64_t>(Wide{quotient} * n_ >> 64));
  }

 private:
  using Wide = unsigned __int128;

  // Uses a mask, because a branch here would be mispredicted half of the time.
  [[nodiscard]] std::uint64_t subtract(std::uint64_t a, std::uint64_t b) const {
    return a - b + (n_ & -static_cast<std::uint64_t>(a < b));
  }

  std::uint64_t n_;
  std::uint64_t inverse_;
  std::uint64_t one_;
};

}  // namespace casemill::solvers
