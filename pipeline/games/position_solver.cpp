#include "pipeline/games/position_solver.h"

#include "pipeline/cases/keeping_visitor.h"
#include "pipeline/games/faults.h"
#include "pipeline/games/position_printer.h"
#include "pipeline/games/positions.h"

namespace casemill {
namespace {

using expression::Batch;

// A batch is large enough to hide the cost of setting it up, and small enough for the second-level cache.
constexpr std::size_t kCasesABatch = 1024;
constexpr std::size_t kNumbersABatch = 1 << 14;
constexpr std::size_t kPositionsABatch = 1 << 14;

// The list of heaps, if their XOR alone gives the answer and the rule is known before any case begins.
std::optional<FieldId> field_to_fold(const Layout& layout, const GameSpec& game, bool prints) {
  const auto* const sum = game.as<PieceSum>();
  const auto heaps =
      sum != nullptr && sum->view == solvers::View::kPlain ? sum->heaps.sole_field() : std::nullopt;
  if (!heaps || *heaps < layout.header_fields || game.has_many_positions || game.misere ||
      layout.fields[*heaps].list_depth() != 1)
    return {};
  if (!game.parameters.empty() && game.parameters.back() >= layout.header_fields) return {};
  if (prints && (game.prints_moves() || game.prints(AnswerTemplate::Slot::kCount))) return {};
  for (const AnswerTemplate* const lines : game.answers()) {
    for (const AnswerTemplate::Piece& piece : lines->pieces()) {
      if (prints && piece.value && piece.value->mentions(*heaps)) return {};
    }
  }
  return heaps;
}

// Stands in for a family where the one position's decision is known.
class Foregone final : public Family {
 public:
  explicit Foregone(Decision decision) : decision_(decision) {}

  void play(const Batch& /*positions*/, std::span<Decision> decisions,
            const Inspect& /*inspect*/) const override {
    decisions[0] = decision_;
  }

 private:
  Decision decision_;
};

}  // namespace

// Answers whole cases.
class PositionSolver::Player {
 public:
  Player(const PositionSolver& solver, const Family& family, const CaseValues& header, Results& results)
      : solver_(solver),
        game_(solver.spec()),
        family_(family),
        header_(header),
        results_(results),
        printer_(game_, family, results.answers) {}

  // `after_each`, unless null, is called between cases. Throws Failure, with no place: see finished().
  void play(const CaseValues& cases, std::size_t count, const std::function<void()>& after_each = nullptr) {
    finished_ = 0;
    const std::size_t step = game_.has_many_positions || game_.each_move ? 1 : count;
    for (std::size_t first = 0; first < count; first += step) {
      const Positions positions(solver_.layout(), game_, header_, cases, first, step);
      play_in_parts(positions, positions.batch(), game_.each_move ? 1 : kPositionsABatch);
      if (game_.has_many_positions && solver_.prints()) printer_.end_case(positions.batch().rows);
      if (game_.has_many_positions) ++finished_;
      if (after_each) after_each();
    }
  }

  // How many of the latest cases have been answered.
  [[nodiscard]] std::size_t finished() const { return finished_; }

 private:
  // A batch does not say which row has failed, and its rows share one limit on work. So one that fails is
  // played again in parts: many small ones, since each failure may take seconds.
  void play_in_parts(const Positions& positions, const Batch& rows, std::size_t part_size) {
    constexpr std::size_t kParts = 128;
    for (std::size_t first = 0; first < rows.rows; first += part_size) {
      const Batch part = rows.slice(first, std::min(part_size, rows.rows - first));
      try {
        play_rows(part);
        continue;
      } catch (Failure& failure) {
        if (part.rows == 1 && game_.has_many_positions)
          failure.message = positions.name_of(part.first_row) + ": " + failure.message;
        if (part.rows == 1) throw;
      }
      play_in_parts(positions, part, (part.rows + kParts - 1) / kParts);
    }
  }

  void play_rows(const Batch& rows) {
    if (solver_.prints()) {
      printer_.print(rows);
    } else {
      decisions_.resize(rows.rows);
      family_.play(rows, decisions_, nullptr);
      for (const Decision decision : decisions_) results_.count(decision.winner);
    }
    if (!game_.has_many_positions) finished_ += rows.rows;
  }

  const PositionSolver& solver_;
  const GameSpec& game_;
  const Family& family_;
  const CaseValues& header_;
  Results& results_;
  PositionPrinter printer_;
  std::vector<Decision> decisions_;
  std::size_t finished_ = 0;
};

// Gathers a chunk's whole cases into batches.
class PositionSolver::Visitor final : public KeepingVisitor {
 public:
  Visitor(const PositionSolver& solver, Walker& walker, CaseValues& header, SolvedChunk& solved,
          const std::function<void()>& pass_on)
      : KeepingVisitor(walker, solver.spec().fields, true),
        solver_(solver),
        header_(header),
        solved_(solved),
        pass_on_(pass_on),
        player_(solver, solver.family(), header, solved.results) {}

  void solve() {
    try {
      walker().walk(*this);
    } catch (const Failure&) {
      play_waiting();  // A fault among them comes first.
      throw;
    }
    play_waiting();
    if (walker().cursor().phase == Cursor::Phase::kInCase) solver_.fold(header_, solved_.parts.current());
  }

  void on_case_end(std::size_t last_token) override {
    if (solved_.parts.began_earlier()) solver_.fold(header_, solved_.parts.current());
    solved_.parts.end_case({walker().cursor().case_number, last_token},
                           [&](const CasePart& whole, CaseEnd end) {
                             waiting_.add(end.case_number, whole.values);
                             last_tokens_.push_back(last_token);
                           });
    play_if_many();
  }

  std::size_t on_plain_cases(std::span<const solvers::Slice> lists) override {
    lists = lists.first(keeper().on_plain_cases(lists, waiting_));
    for (const solvers::Slice list : lists) last_tokens_.push_back(list.first + list.size - 1);
    play_if_many();
    return lists.size();
  }

 private:
  CaseValues& values() override {
    return walker().cursor().phase == Cursor::Phase::kInHeader ? header_ : solved_.parts.current().values;
  }

  void play_if_many() {
    if (waiting_.count >= kCasesABatch || waiting_.values.count_numbers() >= kNumbersABatch) play_waiting();
  }

  // Whatever happens, none is left waiting.
  void play_waiting() {
    try {
      player_.play(waiting_.values, std::exchange(waiting_.count, 0), [&] {
        if (pass_on_ && solved_.results.answers.text().size() > kAnswerBytesAChunk) pass_on_();
      });
    } catch (Failure& failure) {
      const std::size_t index = player_.finished();
      if (!failure.offset)
        place_in_case(failure, waiting_.first + index, walker().offset_of(last_tokens_[index]));
      throw;
    }
    waiting_.clear();
    last_tokens_.clear();
  }

  const PositionSolver& solver_;
  CaseValues& header_;
  SolvedChunk& solved_;
  const std::function<void()>& pass_on_;
  Player player_;
  KeptCases waiting_;
  std::vector<std::size_t> last_tokens_;  // Of each waiting case.
};

PositionSolver::PositionSolver(const Problem& problem, Detail detail, const PositionSolver* sibling)
    : CaseSolver(problem, detail),
      family_(sibling != nullptr ? sibling->family_
                                 : spec().visit([&](const auto& game) { return make_family(spec(), game); })),
      folded_(field_to_fold(layout(), spec(), prints())) {}

bool PositionSolver::keeps_header() const {
  return !spec().fields.empty() && spec().fields[0] < layout().header_fields;
}

void PositionSolver::solve(Walker& walker, CaseValues& header, SolvedChunk& solved,
                           const std::function<void()>& pass_on) const {
  Visitor(*this, walker, header, solved, pass_on).solve();
}

void PositionSolver::decide(const CaseValues& header, const Cursor& /*cursor*/, CasePart& whole,
                            Results& results) const {
  if (!folded_) return Player(*this, family(), header, results).play(whole.values, 1);
  const Foregone foregone(Decision::of(whole.tally.sum ^ play_part(header, whole).grundy));
  Player(*this, foregone, header, results).play(whole.values, 1);
}

Decision PositionSolver::play_part(const CaseValues& header, CasePart& part) const {
  expression::Values& heaps = part.values.of(layout(), folded_.value());
  heaps.ends[0] = {heaps.numbers.size()};
  Decision decision;
  family().play(Positions(layout(), spec(), header, part.values).batch(), {&decision, 1}, nullptr);
  return decision;
}

// Heaps with a fault stay, so that it is found at the end of the case, wherever the chunks were cut.
void PositionSolver::fold(const CaseValues& header, CasePart& part) const try {
  if (!folded_) return;
  part.tally.sum ^= play_part(header, part).grundy;
  part.values.of(layout(), *folded_).clear();
} catch (const Failure&) {
  return;
}

}  // namespace casemill
