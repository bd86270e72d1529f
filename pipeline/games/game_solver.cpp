#include "pipeline/games/game_solver.h"

#include <fmt/format.h>

#include <algorithm>

namespace casemill {
namespace {

using solvers::View;

// Bounds the tables kept for parameters that change from case to case.
constexpr std::size_t kMostCachedRules = 16;
constexpr std::size_t kMostCachedBytes = std::size_t{48} << 20;
constexpr solvers::Count kMostListedMoves = 50'000'000;

}  // namespace

void CasePart::append(const CasePart& later) {
  tally.merge(later.tally);
  numbers.insert(numbers.end(), later.numbers.begin(), later.numbers.end());
}

void CasePart::clear() {
  tally.sum = tally.ones = 0;
  tally.has_larger = false;
  tally.bits.reset();
  numbers.clear();
}

GameSolver::GameSolver(const Problem& problem, Detail detail, const GameSolver* sibling)
    : layout_(problem.layout), spec_(problem.game.value()), detail_(detail) {
  const bool prints_moves = prints() && spec_.prints_moves();
  game_ = {.kind = spec_.kind,
           // Runs are turned into plain heaps as their word is read.
           .view = spec_.view == View::kRuns ? View::kPlain : spec_.view,
           .misere = spec_.misere,
           .counts_moves = prints() && (spec_.prints(AnswerTemplate::Slot::kCount) || spec_.each_move),
           .first_square = spec_.first_square};

  const bool rule_varies = layout_.remembered || spec_.min.field || spec_.max.field;
  if (!rule_varies)
    shared_rule_ = sibling != nullptr ? sibling->shared_rule_ : spec_.kind->make(parameters(Cursor(layout_)));
  game_.rule = shared_rule_.get();

  const auto is_late = [&](std::optional<FieldId> field) {
    return field >= layout_.header_fields &&
           (*field >= spec_.heaps || !layout_.fields[*field].repeats.empty());
  };
  const bool parameter_is_late = std::ranges::any_of(
      std::array{layout_.remembered, spec_.min.field, spec_.max.field, spec_.copies.field}, is_late);
  const bool needs_heaps = prints_moves || spec_.view == View::kStrip;
  keeps_cases_ = needs_heaps || parameter_is_late || (game_.counts_moves && !spec_.kind->is_nim);
  solves_in_bulk_ =
      layout_.flat && spec_.view != View::kRuns && !needs_heaps && !rule_varies && !spec_.copies.field;
}

solvers::RuleParameters GameSolver::parameters(const Cursor& cursor) const {
  solvers::RuleParameters parameters{layout_.remembered ? cursor.remembered.values() : spec_.set,
                                     spec_.min.value(cursor.values), spec_.max.value(cursor.values),
                                     spec_.code};
  if (parameters.min == 0 || parameters.min > parameters.max)
    throw Failure(Severity::kBadData, R"("min" is 0 or above "max")");
  std::ranges::sort(parameters.set);
  parameters.set.erase(std::ranges::unique(parameters.set).begin(), parameters.set.end());
  return parameters;
}

BoundGame GameSolver::bind(const Cursor& cursor) const {
  BoundGame game{game_};
  game.copies = spec_.copies.value(cursor.values);
  if (!shared_rule_) {
    game.owner = rule_for(cursor);
    game.rule = game.owner.get();
  }
  return game;
}

std::shared_ptr<const solvers::Rule> GameSolver::rule_for(const Cursor& cursor) const {
  if (!spec_.kind->tabulated) return spec_.kind->make(parameters(cursor));
  // All later chunks of a case have copies of its set, which are known without being sorted or compared.
  const SharedList& set = cursor.remembered;
  if (set.is_shared()) {
    const std::scoped_lock lock(cache_mutex_);
    if (const CachedRule* cached =
            find_cached([&](const CachedRule& one) { return one.read_from.is_copy_of(set); }))
      return cached->rule;
  }
  solvers::RuleParameters wanted = parameters(cursor);
  const std::scoped_lock lock(cache_mutex_);
  CachedRule* cached = find_cached([&](const CachedRule& one) { return one.parameters == wanted; });
  if (cached == nullptr) cached = &add_to_cache(std::move(wanted));
  if (set.is_shared()) cached->read_from = set;
  return cached->rule;
}

GameSolver::CachedRule* GameSolver::find_cached(
    const std::function<bool(const CachedRule&)>& is_wanted) const {
  const auto cached = std::ranges::find_if(cache_, is_wanted);
  if (cached == cache_.end()) return nullptr;
  cache_.splice(cache_.begin(), cache_, cached);
  return &*cached;
}

GameSolver::CachedRule& GameSolver::add_to_cache(solvers::RuleParameters parameters) const {
  std::size_t rules = 0;
  std::size_t bytes = 0;
  cache_.remove_if([&](const CachedRule& older) {
    bytes += older.rule->memory() +
             (2 * older.parameters.set.size() + older.read_from.size()) * sizeof(solvers::Heap);
    return ++rules >= kMostCachedRules || bytes > kMostCachedBytes;
  });
  std::shared_ptr<const solvers::Rule> rule = spec_.kind->make(parameters);
  return cache_.emplace_front(CachedRule{std::move(parameters), std::move(rule)});
}

solvers::Outcome GameSolver::outcome_of(const solvers::Game& game, const CasePart& whole) const {
  if (!keeps_cases_) return conclude(game, whole.tally);
  if (game.view != View::kStrip) return solve_list(game, std::span(whole.numbers));
  solvers::Tally tally;
  for (const solvers::ViewedHeap& gap : view_heaps(game, whole.numbers)) add_heap(game, gap, tally);
  return conclude(game, tally);
}

bool GameSolver::decide(const solvers::Game& game, const CasePart& whole, AnswerText& answers) const {
  try {
    const solvers::Outcome outcome = outcome_of(game, whole);
    if (!prints()) return outcome.first_wins;
    if (outcome.first_wins && spec_.prints_moves()) {
      print_moves(game, whole.numbers, outcome, answers);
    } else {
      answers.add_lines(outcome.first_wins ? spec_.win : spec_.lose, outcome);
    }
    answers.end_case();
    return outcome.first_wins;
  } catch (const solvers::UnusableHeap& unusable) {
    throw failure_for(unusable);
  }
}

void GameSolver::print_moves(const solvers::Game& game, std::span<const std::uint64_t> numbers,
                             const solvers::Outcome& outcome, AnswerText& answers) const {
  const std::vector<solvers::ViewedHeap> heaps = view_heaps(game, numbers);
  const auto first = first_winning_move(game, heaps);
  if (!first && spec_.win.uses_move()) {
    throw Failure(Severity::kBadData, "every heap is empty, so the first player wins with no move to print");
  }
  answers.add_lines(spec_.win, outcome, first ? &*first : nullptr, heaps);
  if (!spec_.each_move) return;
  if (outcome.winning_moves > kMostListedMoves) {
    throw Failure(Severity::kJobNotDone,
                  fmt::format("there are {} winning moves, and at most {} can be listed",
                              outcome.winning_moves, kMostListedMoves));
  }
  for_each_winning_move(game, heaps, [&](const solvers::Move& move) {
    answers.add_lines(*spec_.each_move, outcome, &move, heaps);
    return true;
  });
}

Failure GameSolver::failure_for(const solvers::UnusableHeap& unusable) const {
  using Cause = solvers::UnusableHeap::Cause;
  const solvers::RuleKind& kind = *spec_.kind;
  switch (unusable.cause) {
    case Cause::kEmpty:
      return {Severity::kBadData, fmt::format("expected a {} of at least {}, found {}", kind.piece,
                                              kind.smallest_heap, unusable.heap)};
    case Cause::kSharedSquare:
      return {Severity::kBadData, fmt::format("two coins stand on square {}", unusable.heap)};
    case Cause::kSquareZero:
      return {Severity::kBadData, "a coin stands on square 0, but squares count from 1"};
    case Cause::kSquareOverflow:
      return {Severity::kBadData, "the squares' numbers run past 18446744073709551615"};
    case Cause::kOutOfReach: break;
  }
  return {
      Severity::kJobNotDone,
      fmt::format(
          "a heap of {} is out of reach: no period of this {} game is proved within the limits on work and "
          "memory, and the largest heap that can be answered is {}",
          unusable.heap, kind.name, unusable.largest)};
}

}  // namespace casemill
