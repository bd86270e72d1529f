#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>

#include "solvers/prime_factors.h"

namespace casemill::solvers {
namespace {

int count_by_dividing(std::uint64_t n) {
  int count = 0;
  for (std::uint64_t divisor = 2; divisor <= n / divisor; ++divisor) {
    for (; n % divisor == 0; n /= divisor) ++count;
  }
  return n > 1 ? count + 1 : count;
}

std::uint64_t next_prime_by_dividing(std::uint64_t n) {
  while (count_by_dividing(n) != 1) ++n;
  return n;
}

// Miller-Rabin to the first twelve primes, which no 64-bit composite passes. Requires: n is odd and above 37.
bool is_prime_by_twelve_bases(std::uint64_t n) {
  const auto times = [n](std::uint64_t a, std::uint64_t b) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b % n);
  };
  const auto passes = [&](std::uint64_t base) {
    for (std::uint64_t exponent = n - 1;; exponent /= 2) {
      std::uint64_t power = 1;
      for (std::uint64_t rest = exponent, square = base; rest != 0;
           rest /= 2, square = times(square, square)) {
        if (rest % 2 == 1) power = times(power, square);
      }
      if (power != 1) return power == n - 1 && exponent != n - 1;
      if (exponent % 2 == 1) return true;
    }
  };
  return std::ranges::all_of(std::array{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}, passes);
}

TEST(Factoring, SmallValuesMatchTheDefinition) {
  const auto table = tabulate_prime_factor_counts(140'001);
  for (std::uint64_t n = 1; n < table.size(); ++n) {
    const int expected = count_by_dividing(n);
    ASSERT_EQ(table[n], expected) << n;
    ASSERT_EQ(count_prime_factors(n), expected) << n;
    ASSERT_EQ(is_prime(n), expected == 1) << n;
  }
}

TEST(Factoring, ProductsOfKnownPrimesOfEverySize) {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> primes;
  primes.reserve(600);
  for (int i = 0; i < 600; ++i)
    primes.push_back(next_prime_by_dividing(2 + (random() >> (30 + random() % 33))));
  for (int trial = 0; trial < 20'000; ++trial) {
    std::uint64_t n = 1;
    int count = 0;
    for (std::uint64_t prime = 1; count < 5; ++count, n *= prime) {
      if (prime == 1 || random() % 4 != 0) prime = primes[random() % primes.size()];
      if (n > UINT64_MAX / prime) break;
    }
    ASSERT_EQ(count_prime_factors(n), count) << n;
    if (trial % 20 == 0) {
      ASSERT_EQ(divisors_of(n).front().prime_factors, count) << n;
    }
  }
}

TEST(Factoring, BatchesMatchTheDefinition) {
  const std::array tables{tabulate_prime_factor_counts(62), tabulate_prime_factor_counts(1 << 20)};
  const auto expect_right = [&](const std::vector<std::uint32_t>& values) {
    std::vector<std::uint8_t> expected(values.size());
    std::ranges::transform(values, expected.begin(), count_by_dividing);
    for (const auto& known : tables) {
      std::vector<std::uint8_t> counts(values.size());
      count_prime_factors(values, known, counts);
      ASSERT_EQ(counts, expected) << ::testing::PrintToString(values);
    }
  };
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::uint32_t> values(trial < 32 ? kFactoringBatch : random() % 70);
    for (std::uint32_t& value : values)
      value = std::max(static_cast<std::uint32_t>(random()) >> (trial % 32), 1U);
    expect_right(values);
  }
  // Alone, each decides how far the division goes.
  for (std::uint64_t prime = 3; prime < 1700; prime = next_prime_by_dividing(prime + 1)) {
    for (const std::uint64_t other : {std::uint64_t{1}, next_prime_by_dividing(prime + 1)}) {
      for (std::uint64_t value = other * prime; value <= UINT32_MAX; value *= prime)
        expect_right({static_cast<std::uint32_t>(value)});
    }
  }
  // The largest prime and square, and products p(2p - 1), which are the likeliest to pass for primes.
  expect_right({UINT32_MAX, 4'294'967'291, 65'521U * 65'521, 3'215'031'751, 1U << 31});
  for (std::uint32_t odd = 1627; odd < 46'340; odd += 2) {
    if (is_prime(odd) && is_prime(2 * odd - 1)) expect_right({odd * (2 * odd - 1)});
  }
}

TEST(Factoring, CubesAtTheEdgeOfEveryTable) {
  for (const std::uint64_t prime :
       {251, 257, 16381, 16411, 65521, 65537, 1048573, 1048583, 2642231, 2642239}) {
    EXPECT_EQ(count_prime_factors(prime * prime), 2) << prime;
    EXPECT_EQ(count_prime_factors(prime * prime * prime), 3) << prime;
    EXPECT_EQ(count_prime_factors(prime * next_prime_by_dividing(prime * prime)), 2) << prime;
  }
}

TEST(Factoring, PseudoprimesAreComposite) {
  for (const std::uint64_t n :
       {561ULL, 2047ULL, 41041ULL, 1373653ULL, 25326001ULL, 3215031751ULL, 4759123141ULL, 2152302898747ULL,
        3474749660383ULL, 341550071728321ULL, 3825123056546413051ULL}) {
    EXPECT_FALSE(is_prime(n)) << n;
    EXPECT_EQ(count_prime_factors(n), count_by_dividing(n)) << n;
  }
}

// Each passes one half of the Baillie-PSW test.
TEST(Factoring, NeitherHalfOfThePrimeTestDecidesAlone) {
  for (const std::uint64_t n : {989, 3239, 5777, 10877, 27971, 29681, 1093 * 1093, 3511 * 3511})
    EXPECT_FALSE(is_prime(n)) << n;
  for (std::uint64_t odd = 3'000'000'001; odd < 3'000'100'000; odd += 2)
    ASSERT_FALSE(is_prime(odd * (2 * odd - 1)) || is_prime(odd * odd)) << odd;
}

TEST(Factoring, ThePrimeTestAgreesWithTwelveBases) {
  std::mt19937_64 random(3);
  int primes = 0;
  for (int trial = 0; trial < 60'000; ++trial) {
    // Some end in a long run of like bits, which gives n - 1 or n + 1 a large power of two.
    const std::uint64_t high = (random() | 1ULL << 63) >> random() % 44;
    const std::uint64_t run = (std::uint64_t{2} << (trial % 3 == 0 ? 0 : random() % 18)) - 1;
    const std::uint64_t n = trial % 2 == 0 ? high | run : (high & ~run) + 1;
    ASSERT_EQ(is_prime(n), is_prime_by_twelve_bases(n)) << n;
    primes += is_prime(n) ? 1 : 0;
  }
  EXPECT_GT(primes, 2000);
}

TEST(Factoring, ValuesNearTwoToThe64) {
  std::vector<std::uint64_t> gaps;
  for (std::uint64_t gap = 1; gap < 200; ++gap) {
    if (is_prime(-gap)) gaps.push_back(gap);
    ASSERT_EQ(count_prime_factors(-gap), divisors_of(-gap).front().prime_factors) << gap;
  }
  EXPECT_THAT(gaps, ::testing::ElementsAre(59, 83, 95, 179, 189));
  EXPECT_EQ(count_prime_factors(4294967291ULL * 4294967279ULL), 2);
  EXPECT_EQ(count_prime_factors(4294967291ULL * 4294967291ULL), 2);
}

TEST(Factoring, TheScreenNeverMissesADivisor) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    const std::uint64_t prime =
        next_prime_by_dividing(kFirstScreenedPrime + (random() % 2'640'000 >> random() % 14));
    const std::uint64_t n = prime * (UINT64_MAX / prime >> random() % 40);
    const std::uint64_t found = find_prime_factor(n, prime, prime);
    ASSERT_TRUE(found != 0 && found <= prime && n % found == 0) << n << " = " << prime << " * ...";
  }
}

TEST(Factoring, ListsEveryDivisorLargestFirst) {
  for (std::uint64_t n = 1; n < 1500; ++n) {
    std::vector<std::pair<std::uint64_t, int>> expected;
    std::vector<std::pair<std::uint64_t, int>> listed;
    for (std::uint64_t divisor = n; divisor > 0; --divisor) {
      if (n % divisor == 0) expected.emplace_back(divisor, count_by_dividing(divisor));
    }
    for (const Divisor& divisor : divisors_of(n)) listed.emplace_back(divisor.value, divisor.prime_factors);
    ASSERT_EQ(listed, expected);
  }
}

}  // namespace
}  // namespace casemill::solvers
