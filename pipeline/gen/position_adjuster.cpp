#include "pipeline/gen/position_adjuster.h"

#include <fmt/format.h>

#include <bit>
#include <map>

#include "io/text/token_scanner.h"
#include "pipeline/cases/conditions/condition_checker.h"
#include "pipeline/games/failures.h"
#include "pipeline/games/positions.h"

namespace casemill {
namespace {

using expression::Batch;

// Solving a position costs one unit of work for each of its numbers, plus this overhead.
constexpr std::int64_t kWorkPerSolve = 64;
// How many times a case may be solved, over all its attempts. A query gets a tenth of this.
constexpr std::int64_t kSolvesPerCase = 400;
constexpr std::int64_t kLeastWorkPerCase = 1 << 17;
constexpr int kMaxFailuresInARow = 80;

// Returns whether a field's values can change without affecting any length, bound or total.
bool is_independent(const Layout& layout, FieldId id) {
  const Field& field = layout.fields[id];
  return id >= layout.header_fields && field.type == FieldType::kInteger && !field.total &&
         !field.needs_nonzero &&
         std::ranges::none_of(layout.steps, [&](const Step& step) { return step.length.mentions(id); }) &&
         std::ranges::none_of(layout.totals, [&](const Total& total) { return total.amount.mentions(id); }) &&
         std::ranges::none_of(layout.fields, [&](const Field& other) { return other.bounds.mentions(id); });
}

// Returns whether the field is on a line that ends the input or a repeat if it is all zeros.
bool may_end_input(const Layout& layout, FieldId id) {
  const Step& step = layout.step_of(id);
  return &step < layout.steps.data() + layout.terminator_steps ||
         (step.kind == Step::Kind::kValue && layout.may_end_repeat(step));
}

}  // namespace

bool must_be_reported(const Failure& failure) {
  return failure.kind == kRulesFailure || failure.severity == Severity::kJobNotDone;
}

class PositionAdjuster::Search {
 public:
  Search(PositionAdjuster& owner, const CaseValues& header, CaseValues& values)
      : owner_(owner),
        layout_(owner.layout_),
        game_(owner.solver_.spec()),
        random_(owner.random_),
        header_(header),
        values_(values),
        work_left_(owner.work_left_) {}

  // Changes values within `runs`, and returns whether the position then has the wanted winner.
  bool adjust(const Batch& position, std::span<const Run> runs, bool wants_loss) {
    const std::int64_t cost = cost_of(position);
    Integer distance = distance_of(position);
    for (int failures = 0; (distance == 0) != wants_loss; ++failures) {
      if (runs.empty() || failures == kMaxFailuresInARow) return false;
      work_left_ -= cost;
      if (work_left_ < 0) return false;
      const Run& run = runs[random_.up_to(runs.size() - 1)];
      const std::size_t index = random_.up_to(run.count - 1);
      expression::Numbers& numbers = values_.by_field[run.field].numbers;
      const Integer before = numbers[run.first + index];
      const Integer after = propose(before, wants_loss ? distance : 0, run);
      if (after == before || after < run.low || after > run.high ||
          (after == 0 && may_end_input(layout_, run.field)))
        continue;
      numbers.set(run.first + index, after);
      const std::optional<Integer> next = try_distance_of(position);
      if (next && (wants_loss ? *next < distance : *next != 0) && satisfies_conditions(run.field)) {
        changes_[{run.offset, run.skipped + index}] = after;
        distance = *next;
        failures = -1;
      } else {
        numbers.set(run.first + index, before);
      }
    }
    return true;
  }

  // Parameters that do not change cost less, because they are only compared with those of a cached table.
  [[nodiscard]] std::int64_t cost_of(const Batch& position) const {
    std::size_t cost = kWorkPerSolve;
    for (const FieldId field : game_.fields) {
      const std::size_t numbers =
          position.item(field, 0).end_of_numbers() - position.item(field, 0).first_number();
      cost += std::ranges::binary_search(game_.parameters, field) && !owner_.may_change(field) ? numbers / 8
                                                                                               : numbers;
    }
    return static_cast<std::int64_t>(cost);
  }

  void rewrite(InputText& text) const {
    if (changes_.empty()) return;
    const std::string_view old = text.latest_case();
    std::string rewritten;
    std::size_t copied = 0;
    std::optional<io::TokenScanner> scanner;
    std::size_t offset = SIZE_MAX;
    for (const auto& [place, number] : changes_) {
      if (std::exchange(offset, place.first) != place.first) scanner.emplace(old.substr(offset));
      const std::string_view token = scanner.value().token(place.second);
      const auto start = static_cast<std::size_t>(token.data() - old.data());
      rewritten.append(old.substr(copied, start - copied)).append(fmt::to_string(number));
      copied = start + token.size();
    }
    text.replace_case(rewritten.append(old.substr(copied)));
  }

 private:
  // A draw counts as a loss.
  [[nodiscard]] Integer distance_of(const Batch& position) {
    PositionResult result;
    owner_.solver_.engine().solve_batch(position, {&result, 1}, nullptr);
    if (result.winner != solvers::Winner::kFirst) return 0;
    if (!owner_.distance_) return std::max<Integer>(result.grundy, 1);
    try {
      owner_.distance_->evaluate(position, scratch_);
      return scratch_.numbers[0];
    } catch (const EvaluationError&) {
      return 1;
    }
  }

  // Returns nothing if the position is invalid, as when two coins share a square.
  [[nodiscard]] std::optional<Integer> try_distance_of(const Batch& position) try {
    return distance_of(position);
  } catch (const Failure& failure) {
    if (must_be_reported(failure)) throw;
    return {};
  }

  [[nodiscard]] Integer propose(Integer number, Integer distance, const Run& run) {
    const auto whole = static_cast<std::uint64_t>(std::min<Integer>(distance, UINT64_MAX));
    const Integer sign = random_.one_in(2) ? 1 : -1;
    switch (random_.up_to(distance == 0 ? 2 : 7)) {
      case 0: return random_.between(run.low, run.high);
      case 1: return random_.between_any_size(run.low, run.high);
      case 2: return number + sign * random_.between_any_size(1, 32);
      case 3: return number ^ whole;
      case 4: return number + sign * whole;
      default: return number + sign * std::bit_floor(whole);
    }
  }

  [[nodiscard]] bool satisfies_conditions(FieldId changed) {
    bool holds = true;
    for (const Condition& condition : layout_.conditions) {
      if (!holds || !std::ranges::binary_search(condition.fields, changed)) continue;
      work_left_ -= static_cast<std::int64_t>(values_.count_numbers());
      ConditionChecker(layout_, header_, values_, 1)
          .check(condition, {}, [&](std::size_t /*row*/, const auto& /*describe*/) { holds = false; });
    }
    return holds;
  }

  PositionAdjuster& owner_;
  const Layout& layout_;
  const GameSpec& game_;
  Random& random_;
  const CaseValues& header_;
  CaseValues& values_;
  std::int64_t& work_left_;
  expression::Values scratch_;
  std::map<std::pair<std::size_t, std::size_t>, Integer> changes_;  // Keyed by run offset and token index.
};

PositionAdjuster::PositionAdjuster(const Layout& layout, const PositionSolver& solver, Random& random)
    : layout_(layout),
      solver_(solver),
      random_(random),
      // An edge takes far longer to solve than a heap.
      most_solves_(solver.spec().as<HackenbushGame>() != nullptr ? kSolvesPerCase / 32 : kSolvesPerCase),
      solves_(most_solves_) {
  const GameSpec& game = solver.spec();
  if (const auto* const kind = game.as<WinsGame>()) distance_ = kind->wins.distance_from_false();
  for (const FieldId field : game.fields) {
    // Changing a parameter needs a new table, so only Hackenbush does it, having nothing else to change.
    const bool is_parameter = std::ranges::binary_search(game.parameters, field);
    may_change_[field] =
        is_independent(layout, field) && game.each.empty() && (!layout.query || layout.is_of_query(field)) &&
        (is_parameter ? game.as<HackenbushGame>() != nullptr : game.position().mentions(field));
  }
}

void PositionAdjuster::add_run(const Run& run) {
  if (!layout_.query || layout_.fields[run.field].list_depth() > 1) return runs_.push_back(run);
  // Queries of one number each are generated as a single list, so split the list.
  for (std::size_t query = 0; query < run.count; ++query)
    runs_.push_back({run.field, run.first + query, 1, run.offset, run.low, run.high, query});
}

bool PositionAdjuster::adjust(const CaseValues& header, CaseValues& values, InputText& text, bool wants_loss,
                              bool may_change) {
  const GameSpec& game = solver_.spec();
  if (!may_change) runs_.clear();
  const Positions positions(layout_, game, header, values);
  const Batch batch = positions.batch();
  Search search(*this, header, values);
  bool has_wanted_winner = true;
  if (!game.has_many_positions) {
    if (std::exchange(is_new_case_, false))
      work_left_ = std::max(kLeastWorkPerCase, solves_ * search.cost_of(batch));
    const bool had_work = work_left_ > 0 && !runs_.empty();
    has_wanted_winner = search.adjust(batch, runs_, wants_loss);
    // Halve the budget each time that a large case cannot be adjusted.
    if (had_work && wants_loss && search.cost_of(batch) * solves_ > kLeastWorkPerCase)
      solves_ = has_wanted_winner ? most_solves_ : std::max<std::int64_t>(solves_ / 2, 1);
  } else if (batch.rows > 0) {
    std::vector<PositionResult> results(batch.rows);
    solver_.engine().solve_batch(batch, results, nullptr);
    for (auto [row, end] = std::pair(std::size_t{0}, runs_.begin()); row < batch.rows; ++row) {
      const auto first = end;
      end = std::find_if(first, runs_.end(), [&, query = row](const Run& run) {
        return run.first >= batch.item(run.field, query).end_of_numbers();
      });
      wants_loss = row % 2 == 0 ? random_.one_in(2) : !wants_loss;
      work_left_ = std::min(kSolvesPerCase / 10 * search.cost_of(batch.slice(row, 1)), kLeastWorkPerCase);
      if (first != end && (results[row].winner != solvers::Winner::kFirst) != wants_loss)
        search.adjust(batch.slice(row, 1), {first, end}, wants_loss);
    }
  }
  search.rewrite(text);
  return has_wanted_winner;
}

}  // namespace casemill
