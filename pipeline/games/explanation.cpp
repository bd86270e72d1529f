#include "pipeline/games/explanation.h"

#include <fmt/format.h>

#include <bit>

#include "io/base/columns.h"
#include "io/base/quoting.h"
#include "io/base/spool.h"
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

// A case may be far larger than memory, and it takes two passes to find a winning move.
class CollectedCase {
 public:
  Cursor cursor;  // At its end.

  void add_number(std::uint64_t number) { values_.push_back(number); }

  void add_word(std::string_view word, char letter) {
    solvers::for_each_run(word, letter, [&](const ViewedHeap& run) {
      values_.push_back(run.size);
      values_.push_back(letters_ + run.place);
    });
    letters_ += word.size();
  }

  void for_each_heap(const GameSpec& spec, const solvers::Game& game,
                     const std::function<void(const ViewedHeap&)>& visit) const {
    std::vector<std::uint64_t> held;  // A run's size until its place comes, or a strip's coins to be sorted.
    std::uint64_t index = 0;
    values_.for_each([&](std::uint64_t value) {
      if (spec.view == solvers::View::kStrip || (spec.view == solvers::View::kRuns && held.empty())) {
        held.push_back(value);
      } else if (spec.view == solvers::View::kRuns) {
        visit({held[0], 1, value});
        held.clear();
      } else if (const ViewedHeap heap = view_heap(game, value, index++); heap.copies > 0) {
        visit(heap);
      }
    });
    if (spec.view == solvers::View::kStrip) std::ranges::for_each(view_heaps(game, held), visit);
  }

 private:
  io::Spool<std::uint64_t> values_;  // The numbers, or each run's size and place.
  std::uint64_t letters_ = 0;
};

class CaseCollector final : public CaseVisitor {
 public:
  struct Done {};

  CaseCollector(const GameSpec& game, Walker& walker, std::uint64_t wanted, CollectedCase& collected)
      : CaseVisitor({}), game_(game), walker_(walker), wanted_(wanted), collected_(collected) {}

  void on_integer(FieldId field, Integer value, std::uint64_t /*index*/, std::size_t /*token*/) override {
    if (is_wanted(field)) collected_.add_number(static_cast<std::uint64_t>(value));
  }

  bool on_values(FieldId field, TokenRun /*run*/, std::uint64_t /*index*/) override {
    return !is_wanted(field);
  }

  void on_text(FieldId field, std::string_view word, std::uint64_t /*index*/,
               std::size_t /*token*/) override {
    if (is_wanted(field)) collected_.add_word(word, game_.letter);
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
  Explainer(const GameSpec& spec, const solvers::Game& game, const CollectedCase& collected)
      : spec_(spec), game_(game), finder_(game) {
    collected.for_each_heap(spec, game, [&](const ViewedHeap& heap) {
      finder_.add(heap);
      ++heaps_;
    });
    std::uint64_t index = 0;
    collected.for_each_heap(spec, game, [&](const ViewedHeap& heap) { add_row(heap, index++); });
    rows_.push_back({"XOR", "", finder_.tally().sum});
  }

  [[nodiscard]] std::string table() const {
    Grundy all_bits = 1;
    for (const Row& row : rows_) all_bits |= row.value;
    const auto bits = static_cast<std::size_t>(std::bit_width(all_bits));
    io::Table table{{"", "size", "Grundy", "binary"}};
    for (const Row& row : rows_) {
      table.push_back({row.name, row.size, std::to_string(row.value), fmt::format("{:0{}b}", row.value, bits),
                       row.remark});
    }
    const auto rule = [](std::size_t width) { return std::string(std::max<std::size_t>(width, 6), '-'); };
    table.insert(table.end() - 1, {"", "", rule(std::to_string(all_bits).size()), rule(bits)});
    return io::align_columns(table, "<>>><", "  ");
  }

  [[nodiscard]] std::string verdict() const {
    const bool wins = conclude(game_, finder_.tally()).first_wins;
    std::string text = wins ? "The XOR is not 0, so the first player wins.\n"
                            : "The XOR is 0, so the first player loses: any move makes it nonzero, and the "
                              "opponent restores it.\n";
    if (game_.misere && !finder_.tally().has_larger) {
      text = fmt::format(
          "No heap is above 1 and whoever takes the last loses. The number of ones is {}, so the first "
          "player {}.\n",
          wins ? "even" : "odd", wins ? "wins" : "loses");
    } else if (game_.misere) {
      text = "Some heap is above 1, so misère play has the same winner as normal play.\n" + text;
    }
    if (!move_.empty()) text += "Winning move: " + move_ + ".\n";
    return text;
  }

 private:
  struct Row {
    std::string name;
    std::string size;
    Grundy value = 0;
    std::string remark;
  };

  // A long case shows its ends and the heap of the winning move, and sums up what lies between.
  void add_row(const ViewedHeap& heap, std::uint64_t index) {
    const bool had_move = !move_.empty();
    if (!had_move) {
      finder_.for_each_move_in(heap.size, [&](const solvers::Remains& remains) {
        move_ = describe_move(spec_, heap, remains);
        return false;
      });
    }
    const Grundy share = heap.copies % 2 == 1 ? game_.rule->value(heap.size) : 0;
    const bool is_at_an_end = index < kRowsAtEachEnd || index + kRowsAtEachEnd >= heaps_;
    if (heaps_ > 3 * kRowsAtEachEnd && !is_at_an_end && (had_move || move_.empty())) {
      ++hidden_;
      hidden_sum_ ^= share;
      return;
    }
    if (hidden_ > 0)
      rows_.push_back({fmt::format("... {} more", std::exchange(hidden_, 0)), "",
                       std::exchange(hidden_sum_, 0), "(their XOR)"});
    const char* const parity =
        heap.copies % 2 == 0 ? "(an even number cancels out)" : "(all but one cancel out)";
    rows_.push_back(
        {name_heap(spec_, heap), std::to_string(heap.size), share, heap.copies > 1 ? parity : ""});
  }

  const GameSpec& spec_;
  const solvers::Game& game_;
  solvers::MoveFinder finder_;
  std::uint64_t heaps_ = 0;
  std::vector<Row> rows_;
  std::uint64_t hidden_ = 0;  // Heaps since the last row.
  Grundy hidden_sum_ = 0;
  std::string move_;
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
  AnswerJoiner serial(solver);
  std::string answer;
  std::uint64_t cases = 0;

  // The real solver gives the answer and finds the faults. A second walk collects the case's numbers.
  walk_serially(std::move(input), reading, [&](Walker& walker) {
    Cursor cursor = walker.cursor();
    try {
      serial.solve(walker, [&](const AnswerText& answers) {
        cases = answers.first_case() + answers.cases() - 1;
        if (answers.first_case() <= case_number && case_number <= cases)
          answer = shortened_answer(answers.text_of(case_number - answers.first_case()));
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
    const Explainer explainer(spec, game, collected);
    return fmt::format("Case {} of {}\n{}\n{}\n{}{}", case_number, io::printable(name), describe_view(spec),
                       explainer.table(), explainer.verdict(), answer);
  } catch (const solvers::UnusableHeap& unusable) {
    throw solver.failure_for(unusable);
  }
}

}  // namespace casemill
