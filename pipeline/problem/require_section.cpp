// Loads the conditions of `require`.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/base/ascii.h"
#include "io/base/wording.h"
#include "pipeline/problem/names.h"
#include "pipeline/problem/sections.h"

namespace casemill {
namespace {

using expression::Syntax;
using expression::Type;
using ConditionKind = Condition::Kind;

struct Signature {
  std::string_view name;
  ConditionKind kind;
  std::string_view usage;
  bool counts_vertices = false;
  std::size_t lists = 1;  // 0 means any number of lists.
  bool takes_first = false;
};

constexpr std::array<Signature, 15> kSignatures{{
    {"distinct", ConditionKind::kDistinct, "a", false, 0},
    {"permutation", ConditionKind::kPermutation, "a", false, 1, true},
    {"increasing", ConditionKind::kIncreasing, "a"},
    {"nondecreasing", ConditionKind::kNondecreasing, "a"},
    {"decreasing", ConditionKind::kDecreasing, "a"},
    {"nonincreasing", ConditionKind::kNonincreasing, "a"},
    {"once", ConditionKind::kOnce, "s, 'letters'"},
    {"balanced", ConditionKind::kBalanced, "s"},
    {"parents", ConditionKind::kParents, "p", false, 1, true},
    {"loopless", ConditionKind::kLoopless, "u, v", false, 2},
    {"simple", ConditionKind::kSimple, "u, v", false, 2},
    {"tree", ConditionKind::kTree, "n, u, v", true, 2, true},
    {"forest", ConditionKind::kForest, "n, u, v", true, 2, true},
    {"connected", ConditionKind::kConnected, "n, u, v", true, 2, true},
    {"acyclic", ConditionKind::kAcyclic, "n, u, v", true, 2, true},
}};

const Signature* signature_of(const Syntax& syntax) {
  const auto* const found = std::ranges::find(kSignatures, syntax.text, &Signature::name);
  return syntax.kind == Syntax::Kind::kCall && found != kSignatures.end() ? found : nullptr;
}

void expect_no_condition_within(const Syntax& syntax) {
  for (const Syntax& part : syntax.parts) {
    if (signature_of(part) != nullptr)
      throw ExpressionError(
          part.offset,
          fmt::format("{0}(...) must be an entry of its own, or all({0}(r) for r in a) for each row",
                      part.text));
    expect_no_condition_within(part);
  }
}

Type innermost(const Type& type) { return type.kind == Type::Kind::kList ? innermost(type.parts[0]) : type; }

Syntax compose(Syntax::Kind kind, std::string text, std::vector<Syntax> parts = {}) {
  return {.kind = kind, .text = std::move(text), .parts = std::move(parts)};
}

class ConditionLoader {
 public:
  ConditionLoader(const Layout& layout, std::string_view text)
      : layout_(layout), scope_(case_scope(layout)), text_(text), syntax_(Expression::parse(text, scope_)) {}

  Condition load() {
    const bool is_by_row = unwrap_rows();
    expect_no_condition_within(syntax_);
    const Signature* const signature = signature_of(syntax_);
    Condition condition = signature == nullptr                         ? load_expression()
                          : Condition{signature->kind}.is_on_letters() ? load_on_letters(*signature)
                                                                       : load_named(*signature);
    condition.is_by_row = is_by_row;
    condition.text = io::trimmed(text_);
    std::set<FieldId> fields;
    const auto add = [&](const Expression& part) {
      fields.insert(part.fields().begin(), part.fields().end());
    };
    std::ranges::for_each(condition.lists, add);
    for (const Expression& part :
         {condition.test, condition.vertices.value_or(Expression()), condition.first})
      add(part);
    if (fields.empty()) throw ExpressionError(0, "this condition names no field");
    condition.fields.assign(fields.begin(), fields.end());
    return condition;
  }

 private:
  // Rewrites "all(distinct(r) for r in a)" as "distinct(a)". Returns false if the condition has another form.
  bool unwrap_rows() {
    if (!syntax_.is(Syntax::Kind::kCall, "all") || syntax_.parts.size() != 1) return false;
    const Syntax& loop = syntax_.parts[0];
    if (loop.kind != Syntax::Kind::kGenerator || loop.parts.size() != 2 ||
        signature_of(loop.parts[0]) == nullptr)
      return false;
    Syntax call = loop.parts[0];
    const Syntax& row = loop.parts[1].parts[0];
    const Syntax& rows = loop.parts[1].parts[1];
    const auto field = list_named(rows);
    const bool takes_one_list = !Condition{signature_of(call)->kind}.is_on_letters() && !call.parts.empty() &&
                                call.parts[0].is(Syntax::Kind::kName, row.text) &&
                                (call.parts.size() == 1 || call.parts[1].kind == Syntax::Kind::kNumber);
    if (row.kind != Syntax::Kind::kName || !takes_one_list) return false;
    if (!field || layout_.fields[*field].list_depth() != 2) return false;
    call.parts[0] = rows;
    syntax_ = std::move(call);
    return true;
  }

  Condition load_on_letters(const Signature& signature) {
    const std::vector<Syntax>& arguments = syntax_.parts;
    const bool takes_letters = signature.kind == ConditionKind::kOnce;
    if (arguments.size() != (takes_letters ? 2 : 1) ||
        (takes_letters && arguments[1].kind != Syntax::Kind::kText))
      throw ExpressionError(syntax_.offset, fmt::format("expected {}({})", signature.name, signature.usage));
    Condition condition{.kind = signature.kind, .lists = {Expression::value(arguments[0], scope_, "")}};
    if (!condition.lists[0].sole_field() || innermost(condition.lists[0].type()) != Type::text())
      throw ExpressionError(arguments[0].offset, "expected a field of words or lines");
    if (!takes_letters) return condition;
    condition.letters = arguments[1].text;
    const std::set<char> letters(condition.letters.begin(), condition.letters.end());
    if (letters.empty() || letters.size() != condition.letters.size() ||
        std::ranges::any_of(letters, [](char letter) { return letter < ' ' || letter > '~'; }))
      throw ExpressionError(arguments[1].offset, "expected one or more different ASCII characters");
    return condition;
  }

  // Rejects a list used as a test, and a comparison of whole lists. Both would accept almost any input.
  void reject_list_as_test(const Syntax& syntax, bool is_tested) const {
    using enum Syntax::Kind;
    if (syntax.kind == kGenerator && !is_tested) return;
    const bool is_logical = syntax.is(kBinary, "and") || syntax.is(kBinary, "or");
    if (is_tested && !is_logical && !Expression::value(syntax, scope_, "").type().is_number())
      throw ExpressionError(
          syntax.offset,
          "this is no test, and is true unless it is empty; write all(...), or compare it with something");
    if (syntax.kind == kBinary && syntax.text.find_first_not_of("<>=!") == std::string::npos) {
      const auto left = list_named(syntax.parts[0]);
      const auto right = list_named(syntax.parts[1]);
      if (left && right && !layout_.fields[*left].repeats.empty() &&
          layout_.fields[*left].repeats == layout_.fields[*right].repeats) {
        throw ExpressionError(
            syntax.offset,
            fmt::format("this compares whole lists; for each line, write all(x {} y for x, y in zip({}, {}))",
                        syntax.text, syntax.parts[0].text, syntax.parts[1].text));
      }
    }
    for (const Syntax& part : syntax.parts) reject_list_as_test(part, is_tested && is_logical);
  }

  Condition load_named(const Signature& signature) {
    std::span<const Syntax> arguments = syntax_.parts;
    const std::size_t lists =
        signature.lists > 0 ? signature.lists : std::max<std::size_t>(arguments.size(), 1);
    const std::size_t needed = lists + (signature.counts_vertices ? 1 : 0);
    if (arguments.size() != needed && (!signature.takes_first || arguments.size() != needed + 1))
      throw ExpressionError(syntax_.offset, fmt::format("expected {}({})", signature.name, signature.usage));

    Condition condition{signature.kind};
    if (arguments.size() > needed) condition.first = Expression::number(arguments.back(), scope_, "");
    if (signature.counts_vertices) {
      condition.vertices = Expression::number(arguments.front(), scope_, "");
      arguments = arguments.subspan(1);
    }
    const bool takes_any_value = signature.kind == ConditionKind::kDistinct || condition.is_ordering();
    for (const Syntax& argument : arguments.first(lists)) {
      const Type value =
          innermost(condition.lists.emplace_back(Expression::list(argument, scope_, "")).type());
      if (!value.is_integer() && !(takes_any_value && (value.is_number() || value == Type::text()))) {
        throw ExpressionError(argument.offset, fmt::format("expected a list of {}, found {}",
                                                           takes_any_value ? "numbers or words" : "integers",
                                                           condition.lists.back().type().describe()));
      }
    }
    return condition;
  }

  Condition load_expression() try {
    const Expression test = Expression::condition(syntax_, scope_, text_);
    reject_list_as_test(syntax_, true);
    return {.test = test, .failing_indices = compile_failing_indices()};
  } catch (const UnknownFunctionError& error) {
    // The outermost call may be a misspelt condition.
    const std::vector names = names_of(kSignatures);
    if (error.offset != syntax_.offset || io::suggest(syntax_.text, names).empty()) throw;
    throw ExpressionError(error.offset, io::unknown("condition", syntax_.text, names));
  }

  [[nodiscard]] std::optional<FieldId> list_named(const Syntax& syntax) const {
    const auto field = std::ranges::find(layout_.fields, syntax.text, &Field::name);
    if (syntax.kind != Syntax::Kind::kName || field == layout_.fields.end() || !field->is_list()) return {};
    return field - layout_.fields.begin();
  }

  // Returns the last "a[...]" in which a is a field, or null.
  [[nodiscard]] const Syntax* last_subscript(const Syntax& syntax) const {
    const Syntax* last =
        syntax.kind == Syntax::Kind::kIndex && list_named(syntax.parts[0]) ? &syntax : nullptr;
    for (const Syntax& part : syntax.parts) {
      const Syntax* const later =
          last == &syntax || part.kind == Syntax::Kind::kGenerator ? nullptr : last_subscript(part);
      if (later != nullptr) last = later;
    }
    return last;
  }

  // Rewrites "all(a[i] > 0 for i in r)" as "[i for i in r if not a[i] > 0]". A loop directly over a field, or
  // over a zip or enumerate of a field, gets a counter in place of the subscript.
  [[nodiscard]] std::optional<Condition::FailingIndices> compile_failing_indices() const try {
    using enum Syntax::Kind;
    if (!syntax_.is(kCall, "all") || syntax_.parts[0].kind != kGenerator) return {};
    Syntax loop = syntax_.parts[0];
    const Syntax test = loop.parts[0];
    std::vector<Syntax>& clause = loop.parts[1].parts;
    const bool is_wrapped = clause[1].is(kCall, "zip") || clause[1].is(kCall, "enumerate");
    std::optional<FieldId> list = list_named(is_wrapped ? clause[1].parts[0] : clause[1]);
    if (list) {
      loop.parts[0] = compose(kName, "#");
      clause = {compose(kTuple, "", {loop.parts[0], clause[0]}), compose(kCall, "enumerate", {clause[1]})};
    } else if (const Syntax* const subscript = last_subscript(test)) {
      list = list_named(subscript->parts[0]);
      loop.parts[0] = subscript->parts[1];
    } else {
      return {};
    }
    loop.parts.push_back(compose(kIf, "if", {compose(kUnary, "not", {test})}));
    return Condition::FailingIndices{*list, Expression::value(loop, scope_, "")};
  } catch (const ExpressionError&) {
    return {};  // The rewritten expression exceeds a size limit that the condition itself meets.
  }

  const Layout& layout_;
  const Expression::Scope scope_;
  const std::string_view text_;
  Syntax syntax_;
};

}  // namespace

void load_conditions(const TomlValue& require, Layout& layout) {
  for (const TomlValue& entry : require.elements()) {
    const Condition& condition = layout.conditions.emplace_back(
        with_location(entry, 0, [&] { return ConditionLoader(layout, entry.text()).load(); }));
    for (const FieldId field : condition.fields) layout.fields[field].is_named = true;
  }
}

}  // namespace casemill
