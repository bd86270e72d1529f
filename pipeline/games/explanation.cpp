#include "pipeline/games/explanation.h"

#include <fmt/format.h>

#include <bit>

#include "io/base/columns.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/cases/serial_walk.h"
#include "pipeline/games/chunk_solver.h"
#include "pipeline/games/view_wording.h"

namespace casemill {
namespace {

using solvers::Grundy;
using solvers::ViewedHeap;

constexpr std::size_t kRowsAtEachEnd = 8;
constexpr std::size_t kAnswerLinesShown = 6;

struct CollectedCase {
  Cursor cursor;
  std::vector<std::uint64_t> numbers;
  std::vector<ViewedHeap> runs;
  std::uint64_t letters = 0;
};

class CaseCollector final : public CaseVisitor {
 public:
  struct Done {};

  CaseCollector(const GameSpec& game, Walker& walker, std::uint64_t wanted, CollectedCase& collected)
      : CaseVisitor({}), game_(game), walker_(walker), wanted_(wanted), collected_(collected) {}

  void on_integer(FieldId field, Integer value, std::uint64_t /*index*/, std::size_t /*token*/) override {
    if (is_wanted(field)) collected_.numbers.push_back(static_cast<std::uint64_t>(value));
  }

  void on_integers(FieldId field, TokenRun run, std::uint64_t /*index*/) override {
    for (std::size_t i = 0; i < run.size && is_wanted(field); ++i)
      collected_.numbers.push_back(walker_.tokens()[run.first + i]);
  }

  void on_word(FieldId field, std::string_view word, std::size_t /*token*/) override {
    if (!is_wanted(field)) return;
    solvers::for_each_run(word, game_.letter, [&](const ViewedHeap& run) {
      collected_.numbers.push_back(run.size);
      collected_.runs.push_back({run.size, 1, collected_.letters + run.place});
    });
    collected_.letters += word.size();
  }

  void on_case_end(std::size_t /*last_token*/) override {
    if (walker_.cursor().case_number != wanted_) return;
    collected_.cursor = walker_.cursor();
    throw Done();
  }

 private:
  [[nodiscard]] bool is_wanted(FieldId field) const {
    return field == game_.heaps && walker_.cursor().case_number == wanted_;
  }

  const GameSpec& game_;
  Walker& walker_;
  std::uint64_t wanted_;
  CollectedCase& collected_;
};

class Explainer {
 public:
  Explainer(const GameSpec& spec, const solvers::Game& game, std::vector<ViewedHeap> heaps)
      : spec_(spec), game_(game), heaps_(std::move(heaps)), move_(first_winning_move(game, heaps_)) {
    for (const ViewedHeap& heap : heaps_) add_heap(game, heap, tally_);
  }

  [[nodiscard]] std::string table() const {
    struct Row {
      std::string name, size;
      Grundy value = 0;
      std::string remark;
    };
    std::vector<Row> rows;
    for (std::size_t index = 0; index < heaps_.size(); ++index) {
      if (is_shown(index)) {
        const ViewedHeap& heap = heaps_[index];
        const char* const parity =
            heap.copies % 2 == 0 ? "(an even number cancels out)" : "(all but one cancel out)";
        rows.push_back({name_heap(spec_, heap), std::to_string(heap.size), share_of(heap),
                        heap.copies > 1 ? parity : ""});
        continue;
      }
      const std::size_t first = index;
      Grundy hidden = share_of(heaps_[index]);
      while (!is_shown(index + 1)) hidden ^= share_of(heaps_[++index]);
      rows.push_back({fmt::format("... {} more", index - first + 1), "", hidden, "(their XOR)"});
    }
    rows.push_back({"XOR", "", tally_.sum});

    Grundy all_bits = 1;
    for (const Row& row : rows) all_bits |= row.value;
    const auto bits = static_cast<std::size_t>(std::bit_width(all_bits));
    io::Table table{{"", "size", "Grundy", "binary"}};
    for (const Row& row : rows) {
      table.push_back({row.name, row.size, std::to_string(row.value), fmt::format("{:0{}b}", row.value, bits),
                       row.remark});
    }
    const auto rule = [](std::size_t width) { return std::string(std::max<std::size_t>(width, 6), '-'); };
    table.insert(table.end() - 1, {"", "", rule(std::to_string(all_bits).size()), rule(bits)});
    return io::align_columns(table, "<>>><", "  ");
  }

  [[nodiscard]] std::string verdict() const {
    const bool wins = conclude(game_, tally_).first_wins;
    std::string text = wins ? "The XOR is not 0, so the first player wins.\n"
                            : "The XOR is 0, so the first player loses: any move makes it nonzero, and the "
                              "opponent restores it.\n";
    if (game_.misere && !tally_.has_larger) {
      text = fmt::format(
          "No heap is above 1 and whoever takes the last loses. The number of ones is {}, so the first "
          "player {}.\n",
          wins ? "even" : "odd", wins ? "wins" : "loses");
    } else if (game_.misere) {
      text = "Some heap is above 1, so misère play has the same winner as normal play.\n" + text;
    }
    if (move_) text += "Winning move: " + describe_move(spec_, heaps_[move_->heap], move_->remains) + ".\n";
    return text;
  }

 private:
  [[nodiscard]] Grundy share_of(const ViewedHeap& heap) const {
    return heap.copies % 2 == 1 ? game_.rule->value(heap.size) : 0;
  }

  [[nodiscard]] bool is_shown(std::size_t index) const {
    return heaps_.size() <= 3 * kRowsAtEachEnd || index < kRowsAtEachEnd ||
           index + kRowsAtEachEnd >= heaps_.size() || (move_ && move_->heap == index);
  }

  const GameSpec& spec_;
  const solvers::Game& game_;
  std::vector<ViewedHeap> heaps_;
  std::optional<solvers::Move> move_;
  solvers::Tally tally_;
};

std::string shortened_answer(std::string_view answer) {
  constexpr std::size_t kWidth = 100;
  std::string text = "Answer:";
  for (std::size_t line = 0; !answer.empty(); ++line) {
    text += line == 0 ? " " : "        ";
    if (line == kAnswerLinesShown) return text + "...\n";
    const std::size_t end = answer.find('\n');
    text += io::printable(answer.substr(0, std::min(end, kWidth))) + (end > kWidth ? "...\n" : "\n");
    answer.remove_prefix(end + 1);
  }
  return text;
}

}  // namespace

std::string explain_case(const Problem& problem, io::File input, const Reading& reading,
                         std::uint64_t case_number) {
  const GameSpec& spec = problem.game.value();
  const GameSolver solver(problem);
  const std::string name = input.name();
  CollectedCase collected;
  SerialSolver serial(solver);
  std::string answer;
  std::uint64_t cases = 0;

  // The real solver gives the answer and finds the faults. A second walk collects the case's numbers.
  walk_serially(std::move(input), reading, [&](Walker& walker) {
    Cursor cursor = walker.cursor();
    try {
      serial.solve(walker, [&](const AnswerText& answers) {
        cases = answers.first_case() + answers.cases() - 1;
        if (answers.first_case() <= case_number && case_number <= cases)
          answer = answers.text_of(case_number - answers.first_case());
      });
    } catch (const Failure&) {
      if (answer.empty()) throw;  // A fault after the wanted case does not matter.
    }
    try {
      Walker again(reading, walker.chunk(), walker.tokens(), cursor);
      CaseCollector collector(spec, again, case_number, collected);
      again.walk(collector);
    } catch (const CaseCollector::Done&) {
      return false;
    }
    return true;
  });
  if (answer.empty())
    throw io::Error(fmt::format("{} has {}, so there is no case {}", io::printable(name),
                                io::counted(cases, "case"), case_number));

  const BoundGame game = solver.bind(collected.cursor);
  try {
    const Explainer explainer(
        spec, game, spec.view == solvers::View::kRuns ? collected.runs : view_heaps(game, collected.numbers));
    return fmt::format("Case {} of {}\n{}\n{}\n{}{}", case_number, io::printable(name), describe_view(spec),
                       explainer.table(), explainer.verdict(), shortened_answer(answer));
  } catch (const solvers::UnusableHeap& unusable) {
    throw solver.failure_for(unusable);
  }
}

}  // namespace casemill
