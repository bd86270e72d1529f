#include "solvers/prime_factors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>
#include <utility>

#include "solvers/modular.h"
#include "solvers/number_theory.h"

namespace casemill::solvers {
namespace {

// The Jacobi symbol (a / n). Requires: n is odd.
int jacobi(std::uint64_t a, std::uint64_t n) {
  int sign = 1;
  while (a != 0) {
    const int twos = std::countr_zero(a);
    a >>= twos;
    if ((twos % 2 == 1 && (n % 8 == 3 || n % 8 == 5)) != (a % 4 == 3 && n % 4 == 3)) sign = -sign;
    std::swap(a, n);
    a %= n;
  }
  return n == 1 ? sign : 0;
}

// Returns the least P >= 3 for which the Jacobi symbol (P^2 - 4 / n) is -1, or nothing if the search shows
// that n is composite. Requires: n is odd and above 5.
std::optional<std::uint64_t> lucas_parameter(std::uint64_t n) {
  constexpr std::uint64_t kSquareCheckAt = 12;
  for (std::uint64_t p = 3;; ++p) {
    const int symbol = jacobi(p * p - 4, n);
    if (symbol == -1) return p;
    if (symbol == 0) return {};
    if (p != kSquareCheckAt) continue;
    // A perfect square has no such P, so the loop would not end.
    const std::uint64_t root = square_root(n);
    if (root * root == n) return {};
  }
}

// Both tests process their exponent one bit at a time, from the highest. Neither branches on a bit, because
// that branch would be mispredicted half of the time.

// The strong probable-prime test to base 2, where multiplying by the base is an addition.
class BaseTwoTest {
 public:
  explicit BaseTwoTest(const Montgomery& ring)
      : ring_(ring), twos_(std::countr_zero(ring.modulus() - 1)), power_(ring.one()) {}

  [[nodiscard]] std::uint64_t exponent() const { return ring_.modulus() >> twos_; }

  void take_bit(int place) {
    power_ = ring_.multiply(power_, power_);
    power_ = ring_.add(power_, power_ & -((exponent() >> place) & 1));
  }

  [[nodiscard]] bool passes() const {
    if (power_ == ring_.one()) return true;
    const std::uint64_t minus_one = ring_.modulus() - ring_.one();
    std::uint64_t power = power_;
    for (int step = 1; step < twos_ && power != minus_one; ++step) power = ring_.multiply(power, power);
    return power == minus_one;
  }

 private:
  const Montgomery& ring_;
  int twos_;
  std::uint64_t power_;
};

// The extra strong Lucas test (Grantham, 2001), on V(0) = 2, V(1) = P, V(k + 1) = P V(k) - V(k - 1).
// It holds V(k) and V(k + 1), and doubles k by V(2k) = V(k)^2 - 2 and V(2k + 1) = V(k) V(k + 1) - P.
class LucasTest {
 public:
  // Requires: the modulus is below 2^64 - 1.
  LucasTest(const Montgomery& ring, std::uint64_t p)
      : ring_(ring),
        twos_(std::countr_zero(ring.modulus() + 1)),
        two_(ring.add(ring.one(), ring.one())),
        p_(ring.from(p)),
        at_even_(two_),
        at_odd_(p_) {}

  [[nodiscard]] std::uint64_t exponent() const { return (ring_.modulus() + 1) >> twos_; }

  void take_bit(int place) {
    // The term to square has an odd index if and only if this bit differs from the previous bit.
    const std::uint64_t differs = -(((exponent() ^ (exponent() >> 1)) >> place) & 1);
    const std::uint64_t half_way = at_even_ ^ ((at_even_ ^ at_odd_) & differs);
    at_odd_ = ring_.multiply(at_even_, at_odd_, p_);
    at_even_ = ring_.multiply(half_way, half_way, two_);
  }

  [[nodiscard]] bool passes() const {
    // With d the exponent, U(d) is 0 if and only if P V(d) = 2 V(d + 1).
    const bool is_at_two = at_odd_ == two_ || at_odd_ == ring_.modulus() - two_;
    if (is_at_two && ring_.multiply(p_, at_odd_) == ring_.add(at_even_, at_even_)) return true;
    std::uint64_t term = at_odd_;
    for (int step = 1; step < twos_; ++step, term = ring_.multiply(term, term, two_)) {
      if (term == 0) return true;
    }
    return false;
  }

 private:
  const Montgomery& ring_;
  int twos_;
  std::uint64_t two_;
  std::uint64_t p_;
  std::uint64_t at_even_;
  std::uint64_t at_odd_;
};

}  // namespace

bool is_prime(std::uint64_t n) {
  if (n <= 5 || n % 2 == 0) return n == 2 || n == 3 || n == 5;
  const auto p = lucas_parameter(n);
  if (!p) return false;
  const Montgomery ring(n);
  BaseTwoTest base_two(ring);
  LucasTest lucas(ring, *p);
  // Interleave the two tests, so that each hides the latency of the other's multiplications.
  for (int place = 63 - std::countl_zero(base_two.exponent() | lucas.exponent()); place >= 0; --place) {
    base_two.take_bit(place);
    lucas.take_bit(place);
  }
  return base_two.passes() && lucas.passes();
}

std::uint64_t find_divisor(std::uint64_t n) {
  const Montgomery ring(n);
  // On the square of a small prime, rho may find only n itself, whatever the increment.
  for (std::uint64_t small = 3; small < 100; small += 2) {
    if (n % small == 0) return small;
  }
  for (std::uint64_t increment = 1;; ++increment) {
    const auto advance = [&](std::uint64_t x) { return ring.add(ring.multiply(x, x), increment); };
    std::uint64_t slow = 2;
    std::uint64_t fast = 2;
    std::uint64_t divisor = 1;
    // Take the gcd once per batch. If the gcd is n itself, repeat that batch one step at a time.
    for (int batch = 32; divisor == 1;) {
      const std::array start{slow, fast};
      std::uint64_t product = ring.one();
      for (int step = 0; step < batch; ++step) {
        slow = advance(slow);
        fast = advance(advance(fast));
        product = ring.multiply(product, std::max(slow, fast) - std::min(slow, fast));
      }
      divisor = std::gcd(product, n);
      if (divisor == n && batch > 1) {
        slow = start[0];
        fast = start[1];
        batch = 1;
        divisor = 1;
      }
    }
    if (divisor != n) return divisor;
  }
}

}  // namespace casemill::solvers
