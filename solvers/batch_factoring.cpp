// Every prime up to the fourth root is divided out completely. That leaves at most three prime factors, and
// if there are three, the smallest is at most the cube root. So every remaining prime up to the cube root is
// divided out once, which leaves 1, a prime, or a product of two primes. No step branches on a value.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "solvers/modular.h"
#include "solvers/prime_factors.h"
#include "solvers/vectorised.h"

namespace casemill::solvers {
namespace {

constexpr std::size_t kDividedAtOnce = 64;
constexpr std::size_t kTestedAtOnce = 16;

// An odd d divides n if and only if n * d^-1 mod 2^32 is at most 2^32 / d. That product is then the quotient.
struct PrimePower {
  std::uint32_t inverse = 0;
  std::uint32_t largest_quotient = 0;
  std::uint32_t exponent = 0;
};

// Returns the prime powers to try, once each and in order, on odd values of up to `bits` bits. Each prime's
// exponents are ..., 4, 2, 1, so they can add up to any multiplicity.
std::vector<PrimePower> plan_divisions(int bits) {
  const std::uint64_t end = std::uint64_t{1} << bits;
  std::vector<PrimePower> plan;
  for (std::uint64_t odd = 3; odd * odd * odd < end; odd += 2) {
    if (count_prime_factors(odd) > 1) continue;
    const auto first = std::ssize(plan);
    const std::uint64_t powers_end = odd * odd * odd * odd < end ? end : odd + 1;
    std::uint32_t exponent = 1;
    for (std::uint64_t power = odd; power < powers_end; power *= power, exponent *= 2) {
      plan.insert(plan.begin() + first, {static_cast<std::uint32_t>(inverse_of(power)),
                                         static_cast<std::uint32_t>(UINT32_MAX / power), exponent});
    }
  }
  return plan;
}

std::span<const PrimePower> divisions_for(int bits) {
  static const auto plans = [] {
    std::array<std::vector<PrimePower>, 33> by_bits;
    for (int size = 0; size < std::ssize(by_bits); ++size) by_bits[size] = plan_divisions(size);
    return by_bits;
  }();
  return plans[bits];
}

CASEMILL_WIDELY_VECTORISED void divide_out(std::span<const PrimePower> powers,
                                           std::uint32_t* __restrict rests,
                                           std::uint32_t* __restrict counts) {
  for (const PrimePower power : powers) {
    for (std::size_t lane = 0; lane < kDividedAtOnce; ++lane) {
      const std::uint32_t quotient = rests[lane] * power.inverse;
      const bool divides = quotient <= power.largest_quotient;
      rests[lane] = divides ? quotient : rests[lane];
      counts[lane] += divides ? power.exponent : 0;
    }
  }
}

// Returns a * b modulo n, between about -n/2 and n/2. It is exact for factors below 2^40, because a fused
// multiply-add recovers the rounding error of the product.
double multiply_modulo(double a, double b, double n, double reciprocal) {
  constexpr double kRounder = 0x1.8p52;  // Adding this rounds a double to an integer.
  const double product = a * b;
  const double quotient = std::fma(product, reciprocal, kRounder) - kRounder;
  return std::fma(-quotient, n, product) + std::fma(a, b, -product);
}

// No composite below 2^32 is a strong probable prime to all three bases (Jaeschke, 1993).
constexpr std::array<double, 3> kBases{2, 7, 61};

using Lanes = std::array<double, kTestedAtOnce>;
using Exponents = std::array<std::uint64_t, kTestedAtOnce>;
using Powers = std::array<Lanes, kBases.size()>;

struct Moduli {
  Lanes values;
  Lanes reciprocals;
};

CASEMILL_WIDELY_VECTORISED Powers raise_bases(const Exponents& exponents, const Moduli& moduli) {
  Powers powers;
  for (Lanes& of_base : powers) of_base.fill(1);
  for (std::uint64_t bit = std::bit_floor(std::ranges::max(exponents)); bit != 0; bit /= 2) {
    for (std::size_t base = 0; base < kBases.size(); ++base) {
      const double factor = kBases[base];
#pragma GCC unroll 0  // If GCC unrolls this loop first, it does not vectorise it.
      for (std::size_t lane = 0; lane < kTestedAtOnce; ++lane) {
        const double power = powers[base][lane];
        powers[base][lane] = multiply_modulo(power, power * ((exponents[lane] & bit) != 0 ? factor : 1),
                                             moduli.values[lane], moduli.reciprocals[lane]);
      }
    }
  }
  return powers;
}

// Squares each power `times` times. A power that starts at 1, or that reaches -1, ends as -1.
CASEMILL_WIDELY_VECTORISED void square_to_minus_one(Powers& __restrict powers, int times,
                                                    const Moduli& moduli) {
  for (Lanes& of_base : powers) {
#pragma GCC unroll 0
    for (double& power : of_base) power = power == 1 ? -1 : power;
  }
  for (; times > 0; --times) {
    for (Lanes& of_base : powers) {
#pragma GCC unroll 0
      for (std::size_t lane = 0; lane < kTestedAtOnce; ++lane) {
        const double power = of_base[lane];
        of_base[lane] =
            multiply_modulo(power, power == -1 ? 1 : power, moduli.values[lane], moduli.reciprocals[lane]);
      }
    }
  }
}

// With n - 1 = d * 2^s and d odd, n passes for a base b if b^d is 1, or b^(d * 2^r) is -1 for some r < s.
// Requires: kTestedAtOnce odd numbers above 61.
CASEMILL_WIDELY_VECTORISED std::array<bool, kTestedAtOnce> are_prime(const std::uint32_t* numbers) {
  Exponents odd_parts;
  int most_twos = 0;
  for (std::size_t lane = 0; lane < kTestedAtOnce; ++lane) {
    const int twos = std::countr_zero(numbers[lane] - 1);
    most_twos = std::max(most_twos, twos);
    odd_parts[lane] = numbers[lane] >> twos;
  }
  Moduli moduli;
  for (std::size_t lane = 0; lane < kTestedAtOnce; ++lane) {
    moduli.values[lane] = numbers[lane];
    moduli.reciprocals[lane] = 1 / moduli.values[lane];
  }
  Powers powers = raise_bases(odd_parts, moduli);
  // A lane may be squared more often than its own s, because no odd n gives -1 after that.
  square_to_minus_one(powers, most_twos - 1, moduli);
  std::array<bool, kTestedAtOnce> passed;
  passed.fill(true);
  for (const Lanes& of_base : powers) {
    for (std::size_t lane = 0; lane < kTestedAtOnce; ++lane) passed[lane] &= of_base[lane] == -1;
  }
  return passed;
}

}  // namespace

void count_prime_factors(std::span<const std::uint32_t> values, std::span<const std::uint8_t> known,
                         std::span<std::uint8_t> counts) {
  std::array<std::uint32_t, kFactoringBatch + kDividedAtOnce> rests;
  std::array<std::uint32_t, kFactoringBatch + kDividedAtOnce> found;
  std::uint32_t all_rests = 0;
  for (std::size_t place = 0; place < values.size(); ++place) {
    found[place] = std::countr_zero(values[place]);
    all_rests |= rests[place] = values[place] >> found[place];
  }
  std::fill_n(rests.begin() + values.size(), kDividedAtOnce, 1);
  std::fill_n(found.begin() + values.size(), kDividedAtOnce, 0);
  const std::span divisions = divisions_for(static_cast<int>(std::bit_width(all_rests)));
  for (std::size_t first = 0; first < values.size(); first += kDividedAtOnce)
    divide_out(divisions, &rests[first], &found[first]);

  // A cofactor too large for the table gets a wrong count here. The primality test below corrects it.
  for (std::size_t place = 0; place < values.size(); ++place) {
    const std::size_t looked_up = std::min<std::size_t>(rests[place], known.size() - 1);
    counts[place] = static_cast<std::uint8_t>(found[place] + known[looked_up]);
  }
  std::array<std::uint32_t, kFactoringBatch + kTestedAtOnce> candidates;
  std::array<std::uint16_t, kFactoringBatch> places;
  std::size_t candidate_count = 0;
  for (std::size_t place = 0; place < values.size(); ++place) {
    candidates[candidate_count] = rests[place];
    places[candidate_count] = static_cast<std::uint16_t>(place);
    candidate_count += rests[place] < known.size() ? 0 : 1;
  }
  constexpr std::uint32_t kFiller = 67;
  std::fill_n(candidates.begin() + candidate_count, kTestedAtOnce, kFiller);
  for (std::size_t first = 0; first < candidate_count; first += kTestedAtOnce) {
    const auto is_prime = are_prime(&candidates[first]);
    for (std::size_t lane = 0; lane < std::min(kTestedAtOnce, candidate_count - first); ++lane) {
      const std::size_t place = places[first + lane];
      counts[place] = static_cast<std::uint8_t>(found[place] + 2 - static_cast<int>(is_prime[lane]));
    }
  }
}

}  // namespace casemill::solvers
