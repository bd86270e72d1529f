// The kernels, each beside the plain method that it replaces. Every one checks its answer before timing.
#include <benchmark/benchmark.h>

#include <chrono>
#include <random>

#include "io/text/tokenizer.h"
#include "solvers/folds.h"
#include "solvers/prime_factors.h"
#include "solvers/rule.h"

namespace casemill {
namespace {

std::vector<std::uint64_t> random_values(std::size_t count, int digits) {
  std::uint64_t bound = 1;
  while (digits-- > 0) bound *= 10;
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> values(count);
  for (std::uint64_t& value : values) value = 1 + random() % (bound - 1);
  return values;
}

std::unique_ptr<solvers::Rule> make_rule(std::string_view name,
                                         const solvers::RuleParameters& parameters = {}) {
  return std::ranges::find(solvers::rule_kinds(), name, &solvers::RuleKind::name)->make(parameters);
}

void tokenize(benchmark::State& state) {
  const io::Kernel& kernel = io::available_kernels()[state.range(1)];
  const auto values = random_values((1 << 18) / (state.range(0) + 1), static_cast<int>(state.range(0)));
  std::string text;
  for (const std::uint64_t value : values) text += std::to_string(value) + ' ';
  io::Tokens tokens;
  tokens.read(text, kernel);
  if (!tokens.visit([&](auto found) { return std::ranges::equal(found, values); }))
    return state.SkipWithError("wrong values");
  while (state.KeepRunning()) tokens.read(text, kernel);
  state.SetLabel(std::string(kernel.name));
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK(tokenize)
    ->ArgNames({"digits", "kernel"})
    ->ArgsProduct({{2, 5, 9, 18},
                   benchmark::CreateDenseRange(0, std::ssize(io::available_kernels()) - 1, 1)});

void count_bits(benchmark::State& state) {
  const auto wide = random_values(1 << 15, 9);
  const std::vector<std::uint32_t> values(wide.begin(), wide.end());
  solvers::BitCounts counts{};
  solvers::add_bit_counts(std::span(values), counts);
  for (int bit = 0; bit < 32; ++bit) {
    if (counts[bit] != solvers::count_with_bit(std::span(values), bit))
      return state.SkipWithError("wrong counts");
  }
  while (state.KeepRunning()) solvers::add_bit_counts(std::span(values), counts);
  state.SetItemsProcessed(state.iterations() * std::ssize(values));
}
BENCHMARK(count_bits);

void count_factors(benchmark::State& state) {
  const auto values = random_values(2000, static_cast<int>(state.range(0)));
  for (const std::uint64_t value : values) {
    if (solvers::count_prime_factors(value) != solvers::divisors_of(value).front().prime_factors)
      return state.SkipWithError("wrong count");
  }
  while (state.KeepRunning()) {
    for (const std::uint64_t value : values) benchmark::DoNotOptimize(solvers::count_prime_factors(value));
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(values));
}
BENCHMARK(count_factors)->ArgName("digits")->Arg(9)->Arg(18)->Arg(19);

std::vector<std::uint16_t> grundys_game_by_every_split(std::size_t count) {
  std::vector<std::uint16_t> values(count);
  std::vector<std::uint32_t> seen(1 << 16);
  for (std::uint32_t heap = 1; heap < count; ++heap) {
    for (std::size_t part = 1; 2 * part < heap; ++part) seen[values[part] ^ values[heap - part]] = heap;
    while (seen[values[heap]] == heap) ++values[heap];
  }
  return values;
}

void sparse_space_beside_every_split(benchmark::State& state) {
  constexpr std::size_t kLargest = 100'000;
  using Clock = std::chrono::steady_clock;
  while (state.KeepRunning()) {
    const auto start = Clock::now();
    const auto plain = grundys_game_by_every_split(kLargest + 1);
    const auto middle = Clock::now();
    const auto rule = make_rule("unequal-split");
    benchmark::DoNotOptimize(rule->value(kLargest));
    const std::chrono::duration<double> sparse = Clock::now() - middle;
    for (std::size_t heap = 0; heap <= kLargest; ++heap) {
      if (rule->value(heap) != plain[heap]) return state.SkipWithError("the methods disagree");
    }
    state.SetIterationTime(sparse.count());
    state.counters["times_as_fast"] = (middle - start) / sparse;
  }
}
BENCHMARK(sparse_space_beside_every_split)->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);

// These take more work than a run allows itself. The periods are those of github.com/tczajka/octal-games.
void prove_period(benchmark::State& state, const std::string& code, solvers::Period published) {
  while (state.KeepRunning()) {
    const auto rule = make_rule("octal", {.code = code, .work_limit = 100 * solvers::kDefaultWorkLimit});
    benchmark::DoNotOptimize(rule->value(UINT64_MAX));
    if (rule->period() != published) return state.SkipWithError("not the published period");
  }
}
BENCHMARK_CAPTURE(prove_period, octal_376, "0.376", solvers::Period{2'268'248, 4})
    ->Iterations(1)
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(prove_period, octal_354, "0.354", solvers::Period{10'061'916, 1180})
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace casemill
