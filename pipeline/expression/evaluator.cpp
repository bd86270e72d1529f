#include "pipeline/expression/evaluator.h"

#include <algorithm>
#include <utility>

#include "pipeline/expression/operations.h"
#include "solvers/vectorised.h"

namespace casemill::expression {
namespace {

// The fixed cost of evaluating a node, mostly its allocations, in steps of the budget.
constexpr int kStepsPerNode = 20;

// Returns the indices of the rows whose truth value equals `wanted`.
template <class T>
std::vector<T> rows_where(const Lanes<T>& truths, std::size_t rows, T wanted) {
  std::vector<T> chosen(rows + 1);
  std::size_t count = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    chosen[count] = static_cast<T>(row);
    count += truths[row] == wanted ? 1 : 0;
  }
  chosen.resize(count);
  return chosen;
}

template <class T>
CASEMILL_WIDELY_VECTORISED void fill_progression(T start, T step, std::size_t count, T* room) {
  for (std::size_t index = 0; index < count; ++index) room[index] = start + static_cast<T>(index) * step;
}

template <class T>
Lanes<T> progression(T start, T step, std::size_t count) {
  return Lanes<T>::filled(count, [&](T* room) { fill_progression(start, step, count, room); });
}

template <class T>
Frame<T> frame_of(Frame<T>& parent, std::vector<T> rows) {
  const std::size_t count = rows.size();
  return {parent, Lanes<T>::adopt(std::move(rows)), count};
}

// Calls `use(origin, first, count)` for each run of rows that come from one row of `outer`.
template <class T, class Use>
void for_each_origin(const Frame<T>& frame, const Frame<T>& outer, Use use) {
  const Lanes<T> origins = frame.origins_in(outer);
  for (std::size_t first = 0, end = 0; first < frame.rows(); first = end) {
    end = origins.is_uniform() ? frame.rows() : first + 1;
    while (end < frame.rows() && origins[end] == origins[first]) ++end;
    use(static_cast<std::size_t>(origins[first]), first, end - first);
  }
}

}  // namespace

template <class T>
Evaluator<T>::Evaluator(const Batch& batch, std::span<const Slot> slots, std::size_t block)
    : root_(batch.rows), block_(block) {
  for (const Slot slot : slots) {
    if (slot >= kFirstArgument) continue;
    const Batch::Input input = slot < batch.inputs.size() ? batch.inputs[slot] : Batch::Input{};
    root_.bind(slot, input.values == nullptr
                         ? Column<T>::of(Lanes<T>::uniform(narrowed<T>(batch.numbers[slot])))
                         : load(*input.values, input.depth, batch.item(slot, 0).index,
                                input.is_shared ? 1 : batch.rows));
  }
}

template <class T>
Column<T> Evaluator<T>::load(const Values& values, std::size_t depth, std::size_t first, std::size_t count) {
  budget_.allow_for(count);
  if (depth == values.ends.size()) {
    return Column<T>::of(values.numbers.visit([&]<class Stored>(std::span<const Stored> numbers) {
      if constexpr (std::is_same_v<Stored, T>) {
        return Lanes<T>::borrow(numbers.subspan(first, count));
      } else {
        return Lanes<T>::generate(count, [&](std::size_t row) { return narrowed<T>(numbers[first + row]); });
      }
    }));
  }
  std::vector<T> sizes(count);
  for (std::size_t list = 0; list < count; ++list)
    sizes[list] = static_cast<T>(values.ends[depth][first + list] - values.start_of(depth, first + list));
  const std::size_t start = values.start_of(depth, first);
  return Column<T>::packed_lists(
      load(values, depth + 1, start, values.start_of(depth, first + count) - start), std::move(sizes));
}

template <class T>
Column<T> Evaluator<T>::evaluate(const Node& node, Frame<T>& frame) {
  if (node.op == Op::kConstant) return Column<T>::of(Lanes<T>::uniform(narrowed<T>(node.value)));
  if (node.op == Op::kVariable) return frame.lookup(static_cast<Slot>(node.value));
  if (node.op >= Op::kAdd && node.op <= Op::kNimProduct) {
    budget_.spend(kStepsPerNode + frame.rows());
    const Column<T> left = evaluate(node.operands[0], frame);
    return Column<T>::of(
        combine(node.op, left.numbers, evaluate(node.operands[1], frame).numbers, frame.rows(), budget_));
  }
  const auto is_uniform = [&](Slot slot) { return frame.lookup(slot).is_uniform(); };
  const bool is_same_in_all_rows =
      (&frame != &root_ || frame.rows() > 1) && std::ranges::all_of(node.free_slots, is_uniform);
  return is_same_in_all_rows ? evaluate_once(node, frame) : evaluate_rows(node, frame);
}

// Evaluates a node whose value is the same in every row. A loop-invariant value is also cached, so that
// "all(x in set(a) for x in b)" sorts only once.
template <class T>
Column<T> Evaluator<T>::evaluate_once(const Node& node, Frame<T>& frame) {
  const bool is_invariant = std::ranges::all_of(
      node.free_slots, [&](Slot slot) { return slot < kFirstArgument && root_.lookup(slot).is_uniform(); });
  if (const auto known = invariants_.find(&node); known != invariants_.end()) return known->second;
  if (frame.rows() == 1 && !is_invariant) return evaluate_rows(node, frame);
  Frame<T> one_row(frame, Lanes<T>::uniform(0), 1);
  Column<T> value = evaluate_rows(node, one_row).gather(Lanes<T>::uniform(0), 1);
  if (is_invariant) invariants_.emplace(&node, value);
  return value;
}

template <class T>
Column<T> Evaluator<T>::evaluate_rows(const Node& node, Frame<T>& frame) {
  budget_.spend(4 * kStepsPerNode + 2 * frame.rows());
  switch (node.op) {
    case Op::kText:
      return Column<T>::packed_lists(
          Column<T>::of(Lanes<T>::adopt({node.letters.begin(), node.letters.end()})),
          {static_cast<T>(node.letters.size())});
    case Op::kIf: return choose(node, frame);
    case Op::kCollect: return collect(node, frame);
    case Op::kFold: return fold_elements(node, frame);
    case Op::kAny: return any(node, frame);
    default: break;
  }
  std::vector<Column<T>> operands;
  operands.reserve(node.operands.size());
  for (const Node& operand : node.operands) operands.push_back(evaluate(operand, frame));
  return node.op < Op::kTuple ? apply_to_numbers<T>(node.op, operands, frame.rows(), budget_)
                              : apply_to_lists<T>(node, operands, frame.rows(), budget_);
}

// Evaluates each branch in the rows that take it, and puts the results back in the order of the rows.
template <class T>
Column<T> Evaluator<T>::choose(const Node& node, Frame<T>& frame) {
  const std::size_t rows = frame.rows();
  const Lanes<T> truths = evaluate(node.operands[0], frame).numbers;
  if (truths.is_uniform()) return evaluate(node.operands[truths[0] != 0 ? 1 : 2], frame);
  Frame<T> where_true = frame_of(frame, rows_where<T>(truths, rows, 1));
  const bool rows_agree = where_true.rows() == 0 || where_true.rows() == rows;
  if (rows_agree) return evaluate(node.operands[truths[0] != 0 ? 1 : 2], frame);
  Frame<T> where_false = frame_of(frame, rows_where<T>(truths, rows, 0));

  const Column<T> both =
      Column<T>::concatenate({{evaluate(node.operands[1], where_true), where_true.rows()},
                              {evaluate(node.operands[2], where_false), where_false.rows()}},
                             budget_);
  T next_true = 0;
  auto next_false = static_cast<T>(where_true.rows());
  const auto position = [&](std::size_t row) {
    const T truth = truths[row];
    const T chosen = next_false + truth * (next_true - next_false);
    next_true += truth;
    next_false += 1 - truth;
    return chosen;
  };
  return both.gather(Lanes<T>::generate(rows, position), rows);
}

template <class T>
Column<T> Evaluator<T>::collect(const Node& node, Frame<T>& frame) {
  std::vector<typename Column<T>::Rows> blocks;
  std::vector<T> sizes(frame.rows());
  std::size_t total = 0;
  const auto take = [&](const Column<T>& elements, Frame<T>& inner) {
    // A block of lists keeps its source elements alive, so it is charged more than its number of rows.
    total += inner.rows() + (elements.kind == Column<T>::Kind::kNumbers ? 0 : kStepsPerNode);
    budget_.expect_room(total);
    blocks.push_back({elements, inner.rows()});
    for_each_origin(inner, frame, [&](std::size_t row, std::size_t /*first*/, std::size_t count) {
      sizes[row] += static_cast<T>(count);
    });
  };
  stream(node.operands[0], frame, {take});
  return Column<T>::packed_lists(Column<T>::concatenate(std::move(blocks), budget_), std::move(sizes));
}

template <class T>
Column<T> Evaluator<T>::fold_elements(const Node& node, Frame<T>& frame) {
  const auto op = static_cast<Op>(node.value);
  const bool needs_one = op == Op::kMin || op == Op::kMax;
  std::vector<T> results(frame.rows());
  std::vector<char> has_started(frame.rows(), needs_one ? 0 : 1);
  const auto take = [&](const Column<T>& elements, Frame<T>& inner) {
    for_each_origin(inner, frame, [&](std::size_t row, std::size_t first, std::size_t count) {
      if (std::exchange(has_started[row], 1) == 0) results[row] = elements.numbers[first];
      results[row] = fold(op, results[row], elements.numbers, first, count, budget_);
    });
  };
  stream(node.operands[0], frame, {take});
  if (std::ranges::count(has_started, 0) > 0) throw EvaluationError("takes an element of an empty list");
  return Column<T>::of(Lanes<T>::adopt(std::move(results)));
}

// Python stops at the first true element, so an error in a later element must be ignored. A block does not
// say which came first, so after an error the elements are evaluated again one at a time.
template <class T>
Column<T> Evaluator<T>::any(const Node& node, Frame<T>& frame) {
  std::vector<T> found(frame.rows());
  const auto take = [&](const Column<T>& truths, Frame<T>& inner) {
    for_each_origin(inner, frame, [&](std::size_t row, std::size_t first, std::size_t count) {
      found[row] = fold(Op::kMax, found[row], truths.numbers, first, count, budget_);
    });
  };
  const auto is_found = [&](const Frame<T>& inner, T row) {
    return found[static_cast<std::size_t>(inner.origin_in(frame, row))] != 0;
  };
  const Sink sink{take, is_found};
  const std::size_t usual_block = block_;
  try {
    stream(node.operands[0], frame, sink);
  } catch (const EvaluationError& error) {
    const bool may_fit_wider =
        error.cause == EvaluationError::Cause::kOverflow && sizeof(T) < sizeof(Integer);
    if (usual_block == 1 || may_fit_wider || error.cause == EvaluationError::Cause::kTooCostly) throw;
    block_ = 1;
    try {
      stream(node.operands[0], frame, sink);
    } catch (const EvaluationError&) {
      block_ = usual_block;
      throw;
    }
    block_ = usual_block;
  }
  return Column<T>::of(Lanes<T>::adopt(std::move(found)));
}

template <class T>
void Evaluator<T>::stream(const Node& node, Frame<T>& frame, const Sink& sink) {
  if (node.op != Op::kFor) return stream_list(evaluate(node, frame), frame, sink);
  const auto run_body = [&](const Column<T>& items, Frame<T>& inner) {
    inner.bind(static_cast<Slot>(node.value), items);
    run_clause(node.operands[1], inner, sink);
  };
  stream(node.operands[0], frame, {run_body, sink.is_done});
}

template <class T>
void Evaluator<T>::run_clause(const Node& node, Frame<T>& frame, const Sink& sink) {
  if (node.op == Op::kFor) return stream(node, frame, sink);
  const Column<T> value = evaluate(node.operands[0], frame);
  if (node.op == Op::kYield) return sink.take(value, frame);
  Frame<T> passed = frame_of(frame, rows_where<T>(value.numbers, frame.rows(), 1));
  if (passed.rows() > 0) run_clause(node.operands[1], passed.rows() == frame.rows() ? frame : passed, sink);
}

// A long list gets blocks of its own, in which all outer names are uniform. Short ones share a block.
template <class T>
void Evaluator<T>::stream_list(const Column<T>& lists, Frame<T>& frame, const Sink& sink) {
  const auto pass_on = [&](Lanes<T> origins, const Lanes<T>& positions, std::size_t count) {
    budget_.spend(4 * kStepsPerNode + count);
    Frame<T> inner(frame, std::move(origins), count);
    sink.take(lists.elements().gather(positions, count), inner);
  };
  std::vector<T> origins;
  std::vector<T> positions;
  const auto pass_on_shared = [&] {
    const std::size_t count = origins.size();
    if (count > 0)
      pass_on(Lanes<T>::adopt(std::exchange(origins, {})), Lanes<T>::adopt(std::exchange(positions, {})),
              count);
  };
  const auto is_wanted = [&](T row) { return !sink.is_done || !sink.is_done(frame, row); };

  for (T row = 0; row < static_cast<T>(frame.rows()); ++row) {
    const T size = lists.sizes[row];
    if (size < static_cast<T>(block_ / 8) && frame.rows() > 1) {
      for (T index = 0; index < size; ++index) positions.push_back(lists.position(row, index));
      origins.resize(positions.size(), row);
      if (origins.size() >= block_) pass_on_shared();
      continue;
    }
    pass_on_shared();
    for (T done = 0; done < size && is_wanted(row);) {
      const auto count = static_cast<std::size_t>(std::min(size - done, static_cast<T>(block_)));
      pass_on(Lanes<T>::uniform(row), progression(lists.position(row, done), lists.steps[row], count), count);
      done += static_cast<T>(count);
    }
  }
  pass_on_shared();
}

template class Evaluator<std::int64_t>;
template class Evaluator<Integer>;

}  // namespace casemill::expression
