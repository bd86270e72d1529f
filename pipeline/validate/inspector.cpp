#include "pipeline/validate/inspector.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "solvers/folds.h"

namespace casemill {
namespace {

class Inspector final : public CaseVisitor {
 public:
  Inspector(Walker& walker, Inspection& inspection)
      : CaseVisitor({}),
        walker_(walker),
        fields_(walker.layout().fields),
        inspection_(inspection),
        form_(walker, inspection.findings) {}

  void inspect() {
    walker_.walk(*this);
    form_.check_end();
  }

  void on_tokens(TokenRun run, char separator, bool is_word) override {
    form_.check_tokens(run, separator, is_word);
  }

  void on_case_count(std::uint64_t /*cases*/, std::size_t token) override { inspection_.count_token = token; }

  void on_integer(FieldId field, Integer value, std::uint64_t index, std::size_t token) override {
    if (!record(field, value, value, value)) report(field, value, index, token);
  }

  void on_integers(FieldId field, TokenRun run, std::uint64_t index) override {
    const solvers::Extent extent = walker_.tokens().visit(
        [&](auto tokens) { return solvers::extent_of(tokens.subspan(run.first, run.size)); });
    if (record(field, extent.lowest, extent.highest, static_cast<Integer>(extent.sum))) return;
    for (std::size_t i = 0; i < run.size; ++i)
      report(field, walker_.tokens()[run.first + i], index + i, run.first + i);
  }

  void on_word(FieldId field, std::string_view word, std::size_t token) override {
    on_integer(field, word.size(), 0, token);
    const Field& declared = fields_[field];
    const std::size_t stranger =
        declared.letters.empty() ? std::string_view::npos : word.find_first_not_of(declared.letters);
    if (stranger == std::string_view::npos) return;
    inspection_.findings.add(Flaw::kLetter, field, [&] {
      const std::string_view letter =
          word.substr(stranger, std::max<std::size_t>(io::utf8_length(word.substr(stranger)), 1));
      Failure failure =
          walker_.failure_at(token, fmt::format("{} has the letter {}, which is not among {}", declared.name,
                                                io::quote(letter), io::quote(declared.letters)));
      failure.offset = failure.offset.value_or(0) + stranger;
      return failure;
    });
  }

  void on_case_end(std::size_t last_token) override {
    inspection_.nonzero.end_case({walker_.cursor().case_number, last_token},
                                 [&](const NonzeroFields& nonzero, CaseEnd end) {
                                   check_nonzero(
                                       walker_.layout(), nonzero, end.case_number,
                                       [&] { return walker_.offset_of(last_token); }, inspection_.findings);
                                 });
  }

 private:
  [[nodiscard]] std::optional<Integer> value_of(const std::optional<Expression>& bound) const {
    return bound ? std::optional(bound->evaluate(walker_.cursor().values)) : std::nullopt;
  }

  // Returns whether the values are within their limits.
  bool record(FieldId field, Integer lowest, Integer highest, Integer sum) {
    const auto low = value_of(fields_[field].bounds.low);
    const auto high = value_of(fields_[field].bounds.high);
    Coverage& coverage = inspection_.coverage[field];
    coverage.add(lowest, highest);
    coverage.reaches_low |= low && lowest <= *low;
    coverage.reaches_high |= high && highest >= *high;
    inspection_.sums[field] += sum;
    if (lowest != 0 || highest != 0) inspection_.nonzero.current().by_field.set(field);
    return lowest >= low.value_or(lowest) && highest <= high.value_or(highest);
  }

  void report(FieldId id, Integer value, std::uint64_t index, std::size_t token) {
    const Field& field = fields_[id];
    const bool is_low = value < value_of(field.bounds.low).value_or(value);
    if (!is_low && value <= value_of(field.bounds.high).value_or(value)) return;
    inspection_.findings.add(is_low ? Flaw::kBelowLimit : Flaw::kAboveLimit, id, [&] {
      const Expression& limit = (is_low ? field.bounds.low : field.bounds.high).value();
      const std::string subject = field.is_word     ? "the length of " + field.name
                                  : field.is_list() ? fmt::format("{}[{}]", field.name, index + 1)
                                                    : field.name;
      const std::string worked_out =
          limit.constant() ? "" : fmt::format(" = {}", limit.evaluate(walker_.cursor().values));
      return walker_.failure_at(token, fmt::format("{} is {}, {} the limit of {}{}", subject, value,
                                                   is_low ? "below" : "above", limit.text, worked_out));
    });
  }

  Walker& walker_;
  const std::vector<Field>& fields_;
  Inspection& inspection_;
  FormChecker form_;
};

}  // namespace

void inspect_chunk(Walker& walker, Inspection& inspection) {
  const std::size_t fields = walker.layout().fields.size();
  inspection.findings.all.clear();
  inspection.findings.missing_line_ends = 0;
  inspection.coverage.assign(fields, {});
  inspection.sums.assign(fields, 0);
  inspection.count_token.reset();
  inspection.nonzero.reset(walker.cursor());
  Inspector(walker, inspection).inspect();
}

void check_nonzero(const Layout& layout, const NonzeroFields& nonzero, std::uint64_t case_number,
                   const std::function<std::size_t()>& offset, Findings& findings) {
  for (FieldId field = 0; field < layout.fields.size(); ++field) {
    if (!layout.fields[field].needs_nonzero || nonzero.by_field[field]) continue;
    findings.add(Flaw::kAllZero, field, [&] {
      Failure failure(Severity::kBadData,
                      fmt::format("case {}: {} is all zeros, but must have a nonzero value", case_number,
                                  layout.fields[field].name),
                      case_number);
      failure.offset = offset();
      return failure;
    });
  }
}

}  // namespace casemill
