#pragma once

#include <functional>
#include <map>

#include "pipeline/expression/frame.h"
#include "pipeline/expression/values.h"

namespace casemill::expression {

// Evaluates nodes for all rows of a batch at once. It short-circuits in each row exactly as Python does. Not
// thread-safe. Every member throws EvaluationError on failure.
template <class T>
class Evaluator {
 public:
  // A loop's elements are generated in blocks of this size, which keeps them in the L1 cache.
  static constexpr std::size_t kBlock = 512;

  // Receives a loop's elements, one block at a time.
  struct Sink {
    // The column has one element per row of the frame.
    std::function<void(const Column<T>&, Frame<T>&)> take;
    // Optional. Returns true if no more elements are needed from that row.
    std::function<bool(const Frame<T>&, T row)> is_done;
  };

  // Binds every slot except the arguments to the batch's values, which must outlive the evaluator and its
  // results.
  Evaluator(const Batch& batch, std::span<const Slot> slots, std::size_t block = kBlock);

  [[nodiscard]] Frame<T>& root() { return root_; }
  [[nodiscard]] Budget& budget() { return budget_; }

  // Requires: `frame` is root() or a descendant of it.
  [[nodiscard]] Column<T> evaluate(const Node& node, Frame<T>& frame);
  // Runs a kFor, kFilter or kYield node. The sink receives `frame` or its descendants.
  void run_clause(const Node& node, Frame<T>& frame, const Sink& sink);

 private:
  // Makes a column from `count` items at `depth`, starting at `first`.
  [[nodiscard]] Column<T> load(const Values& values, std::size_t depth, std::size_t first, std::size_t count);

  [[nodiscard]] Column<T> evaluate_once(const Node& node, Frame<T>& frame);
  [[nodiscard]] Column<T> evaluate_rows(const Node& node, Frame<T>& frame);
  [[nodiscard]] Column<T> choose(const Node& node, Frame<T>& frame);
  [[nodiscard]] Column<T> collect(const Node& node, Frame<T>& frame);
  [[nodiscard]] Column<T> fold_elements(const Node& node, Frame<T>& frame);
  [[nodiscard]] Column<T> any(const Node& node, Frame<T>& frame);

  // Iterates over a list or a kFor node. The sink receives descendants of `frame`.
  void stream(const Node& node, Frame<T>& frame, const Sink& sink);
  void stream_list(const Column<T>& lists, Frame<T>& frame, const Sink& sink);

  Budget budget_;
  Frame<T> root_;
  std::size_t block_;
  std::map<const Node*, Column<T>> invariants_;  // Caches costly values that no loop or row changes.
};

}  // namespace casemill::expression
