#include "pipeline/gen/special_numbers.h"

#include <algorithm>
#include <array>

#include "solvers/number_theory.h"
#include "solvers/prime_factors.h"

namespace casemill {
namespace {

using Numbers = std::vector<std::uint64_t>;

Numbers largest_primes(std::uint64_t high, std::size_t count) {
  Numbers primes;
  for (; high >= 2 && primes.size() < count; --high) {
    if (solvers::is_prime(high)) primes.push_back(high);
  }
  return primes;
}

// Products of two close primes are the slowest to factor. Chernick's (6k+1)(12k+1)(18k+1) are Carmichael
// numbers, which pass Fermat's test for a prime.
Numbers hard_composites(std::uint64_t high) {
  constexpr std::uint64_t kLargestK = 5000;
  Numbers numbers;
  const Numbers primes = largest_primes(solvers::square_root(high), 200);
  for (std::size_t index = 1; index < primes.size() && 2 * primes[index] >= primes[0]; ++index)
    numbers.push_back(primes[index - 1] * primes[index]);
  for (std::uint64_t k = 1; k <= kLargestK; ++k) {
    const std::array factors{6 * k + 1, 12 * k + 1, 18 * k + 1};
    if (std::ranges::all_of(factors, [](std::uint64_t factor) { return solvers::is_prime(factor); }))
      numbers.push_back(factors[0] * factors[1] * factors[2]);
  }
  return numbers;
}

struct Divisible {
  std::uint64_t divisors;
  std::uint64_t number;
};

// A number with the most divisors for its size has the smallest primes, with exponents that never rise.
void list_divisible(Divisible start, std::size_t prime, int most_exponent, std::uint64_t high,
                    std::vector<Divisible>& found) {
  constexpr std::array<std::uint64_t, 16> kPrimes{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
  found.push_back(start);
  for (int exponent = 1; exponent <= most_exponent && start.number <= high / kPrimes[prime]; ++exponent) {
    start.number *= kPrimes[prime];
    list_divisible({start.divisors * (exponent + 1), start.number}, prime + 1, exponent, high, found);
  }
}

Numbers with_many_divisors(std::uint64_t high) {
  std::vector<Divisible> found;
  list_divisible({1, 1}, 0, 64, high, found);
  const std::uint64_t most = std::ranges::max(found, {}, &Divisible::divisors).divisors;
  Numbers numbers;
  for (const auto& [divisors, number] : found) {
    if (4 * divisors >= 3 * most) numbers.push_back(number);
  }
  return numbers;
}

// GCC's hash tables grow through these numbers of buckets, and hash an integer to itself. So as many
// multiples as there are buckets fill one bucket of a table that has just that size.
Numbers hash_collisions(std::uint64_t high) {
  for (const std::uint64_t buckets : {20753, 10273, 5087}) {
    if (buckets * buckets > high) continue;
    Numbers multiples(buckets);
    std::ranges::generate(multiples, [&, last = std::uint64_t{0}]() mutable { return last += buckets; });
    return multiples;
  }
  return {};
}

}  // namespace

std::vector<std::uint64_t> special_numbers(Style style, Integer low, Integer high) {
  const auto top = static_cast<std::uint64_t>(high);
  Numbers numbers;
  if (style == Style::kPrimes) numbers = largest_primes(top, 2000);
  if (style == Style::kHardComposites) numbers = hard_composites(top);
  if (style == Style::kManyDivisors) numbers = with_many_divisors(top);
  if (style == Style::kHashCollisions) numbers = hash_collisions(top);
  if (style == Style::kPrimeSquares) {
    numbers = largest_primes(solvers::square_root(top), 1000);
    for (std::uint64_t& number : numbers) number *= number;
  }
  for (int bit = 0; style == Style::kPowersOfTwo && bit < 64; ++bit)
    numbers.push_back(std::uint64_t{1} << bit);
  std::erase_if(numbers, [&](std::uint64_t number) { return number < low || number > high; });
  return numbers;
}

}  // namespace casemill
