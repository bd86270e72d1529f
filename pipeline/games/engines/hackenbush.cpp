// The engine for Hackenbush, in which a move cuts an edge of a rooted graph.
#include "solvers/hackenbush.h"

#include <fmt/format.h>

#include "io/base/wording.h"
#include "pipeline/games/engine.h"
#include "pipeline/games/failures.h"
#include "pipeline/games/naturals.h"
#include "pipeline/games/parameters.h"
#include "pipeline/games/sum_table.h"

namespace casemill {
namespace {

// Limits the search for winning cuts among the edges on cycles to a few seconds.
constexpr std::uint64_t kMaxSteps = 400'000'000;

struct HackenbushGraph {
  HackenbushGraph(const GameSpec& game, const expression::Batch& parameters)
      : edges(std::get<HackenbushGame>(game.kind).edges, parameters), graph(edges.from(), edges.to()) {}

  [[nodiscard]] std::size_t memory() const { return graph.memory() + 2 * edges.from().size_bytes(); }
  [[nodiscard]] std::string ends_of(solvers::Graph::Edge edge) const {
    return fmt::format("{} {}", edges.from()[edge], edges.to()[edge]);
  }

  Edges edges;
  solvers::Graph graph;
};

class SolvedHackenbush final : public SolvedPosition {
 public:
  SolvedHackenbush(const HackenbushGraph& input, std::uint64_t root)
      : input_(input), root_(root), game_(input.graph, root) {}

  [[nodiscard]] solvers::Grundy value() const { return game_.value(); }

  [[nodiscard]] solvers::Pieces pieces() const override {
    for (std::size_t edge = ends_.size() / 2; edge < input_.graph.edges(); ++edge)
      ends_.insert(ends_.end(), {input_.edges.from()[edge], input_.edges.to()[edge]});
    return {ends_, 2};
  }

  void for_each_winning_move(const MoveVisitor& visit) const override {
    if (!game_.for_each_winning_cut(kMaxSteps, [&](solvers::Graph::Edge edge) {
          return visit({edge, {{}, 2}});
        }))
      throw Failure(Severity::kJobNotDone,
                    "the winning cuts are out of reach, since too many edges lie on cycles");
  }

  [[nodiscard]] std::string explain() const override {
    std::string move;
    const bool is_searched =
        value() == 0 || game_.for_each_winning_cut(kMaxSteps / 8, [&](solvers::Graph::Edge edge) {
          move = fmt::format("cut edge {}, which is {}", edge + 1, input_.ends_of(edge));
          return false;
        });
    const std::vector branches = game_.branches();
    const std::size_t loops = game_.fused_edges();
    SumTable table("ends", branches.size() + (loops > 0 ? 1 : 0));
    for (const solvers::Hackenbush::Branch& branch : branches) {
      table.add(branch.value, 1, false, [&] {
        return SumTable::Label{fmt::format("edge {}", branch.edge + 1), input_.ends_of(branch.edge)};
      });
    }
    if (loops > 0)
      table.add(1, loops, false, [&] { return SumTable::Label{io::counted(loops, "edge") + " on cycles"}; });
    return fmt::format(
        "The root is vertex {}. An edge is worth 1 more than the XOR of all that it holds up.\n{}\n{}\n{}{}",
        root_, loops > 0 ? "The vertices of a cycle count as one, and each of its edges is worth 1.\n" : "",
        table.text(), table.conclusion(),
        is_searched ? winning_move_line(move)
                    : "There are too many edges on cycles to look through for a winning cut.\n");
  }

 private:
  const HackenbushGraph& input_;
  std::uint64_t root_;
  solvers::Hackenbush game_;
  mutable std::vector<std::uint64_t> ends_;  // Filled on first use.
};

class HackenbushEngine final : public GameEngine {
 public:
  HackenbushEngine(const GameSpec& spec, const HackenbushGame& game) : game_(game), graphs_(spec) {}

  void solve_batch(const expression::Batch& positions, std::span<PositionResult> position_results,
                   const OnSolved& on_solved) const override {
    const Naturals roots("root", game_.root, positions, "the root");
    graphs_.for_each_run(positions, [&](const HackenbushGraph& input, std::size_t first, std::size_t count) {
      for (std::size_t row = first; row < first + count; ++row) {
        const SolvedHackenbush position(input, roots.all()[row]);
        position_results[row] = PositionResult::of(position.value());
        if (on_solved) on_solved(row, position);
      }
    });
  }

 private:
  const HackenbushGame& game_;
  RuleCache<HackenbushGraph> graphs_;
};

}  // namespace

std::unique_ptr<GameEngine> make_engine(const GameSpec& spec, const HackenbushGame& game) {
  return std::make_unique<HackenbushEngine>(spec, game);
}

}  // namespace casemill
