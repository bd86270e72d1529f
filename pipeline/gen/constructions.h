#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/cases/case_values.h"
#include "pipeline/gen/figures.h"
#include "pipeline/gen/file_plan.h"

namespace casemill {

// One value of any field. A real counts units of its last drawn decimal.
struct FieldValue {
  Integer number = 0;
  std::string text;
};

// Where a construction gets single values.
class ValueSource {
 public:
  virtual ~ValueSource() = default;

  // For a field's numbers, or its lengths, as its bounds now stand.
  [[nodiscard]] virtual ValueSampler sampler_for(FieldId field) = 0;
  // Sets what later bounds see of the field, too. Without `in_style`, any value may come.
  [[nodiscard]] virtual FieldValue draw(FieldId field, bool in_style) = 0;
  // Of the header, and of the case so far.
  [[nodiscard]] virtual std::vector<expression::Batch::Input> earlier_values() const = 0;
};

// Builds whole lists that meet the named conditions, where chance would not. It does its best: the case is
// checked afterwards in any event. Every member may throw RejectedCase and EvaluationError.
class Constructions {
 public:
  // Whether some condition of the layout is on lists that can have that figure.
  [[nodiscard]] static bool has_figure(const Layout& layout, Figure figure);

  // For a repeat that ends at zeros, as far as a condition such as "len(x) <= 100" says.
  [[nodiscard]] static Integer most_rounds(const Layout& layout, const Step& until);

  // Everything must outlive it. `values` are the latest single numbers, by field.
  Constructions(const Layout& layout, const FilePlan& plan, const std::vector<Integer>& values,
                Random& random);

  void begin_case(Figure figure);

  // Keeps a field that counts vertices, edges or distinct values to what can be built.
  void narrow(FieldId field, Integer& low, Integer& high) const;

  // Before the first of a field's `count` values in this case, or in one of its inner lists.
  enum class Part { kWhole, kInnerList };
  void prepare(FieldId field, Part part, std::size_t count, ValueSource& source);
  [[nodiscard]] bool is_prepared(FieldId field) const { return !prepared_[field].empty(); }
  [[nodiscard]] FieldValue take(FieldId field);

 private:
  // What the conditions ask of some lists, which are built together.
  struct ListGroup {
    std::vector<FieldId> fields;   // As the first condition names them.
    std::optional<FieldId> count;  // The field that is their length, if one is.
    std::optional<GraphConstraints> graph;
    std::optional<Expression> vertices;
    Expression first;
    bool is_distinct = false;
    bool is_permutation = false;
    bool is_of_parents = false;
    const Condition* order = nullptr;
    Part part = Part::kWhole;
    std::string single_letters;            // Each must occur exactly once.
    std::vector<const Condition*> tests;   // Of the form all(... for ...).
    std::size_t too_many_rows = SIZE_MAX;  // A number of rows at which mending has failed.
  };
  struct Range {
    Integer first = 0;
    Integer size = 0;
  };

  void add_condition(const Condition& condition);
  [[nodiscard]] bool is_known(const Expression& expression, FieldId before) const;
  [[nodiscard]] std::optional<Range> range_of(const ListGroup& group, FieldId before) const;
  void narrow_vertices(const ListGroup& group, Integer& high) const;

  void prepare_graph(const ListGroup& group, std::size_t edges);
  [[nodiscard]] bool prepare_dense_tuples(const ListGroup& group, std::size_t count, ValueSource& source);
  void prepare_tuples(const ListGroup& group, std::size_t count, ValueSource& source);
  void add_prepared(FieldId field, FieldValue value);
  // The fields, and those of their rounds that their bounds depend on. Ascending.
  [[nodiscard]] std::vector<FieldId> with_dependencies(const std::vector<FieldId>& fields) const;

  // ---- constructions_mending.cpp
  void add_row_test(const Condition& condition);
  void prepare_by_retrying(ListGroup& group, std::size_t count, ValueSource& source);
  [[nodiscard]] std::vector<std::size_t> failing_rows(const ListGroup& group,
                                                      std::span<const std::vector<FieldValue>> columns,
                                                      const ValueSource& source) const;
  void place_single_letters(const ListGroup& group);

  const Layout& layout_;
  const FilePlan& plan_;
  const std::vector<Integer>& values_;
  Random& random_;
  std::vector<ListGroup> groups_;
  Figure figure_ = Figure::kRandom;

  // A list is taken from its end.
  struct Prepared {
    std::vector<Integer> numbers;
    std::vector<std::string> texts;

    [[nodiscard]] bool empty() const { return numbers.empty() && texts.empty(); }
  };
  std::vector<Prepared> prepared_;  // By field.
};

}  // namespace casemill
