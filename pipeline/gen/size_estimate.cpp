#include "pipeline/gen/size_estimate.h"

#include <fmt/format.h>

#include <algorithm>

#include "pipeline/gen/list_builder.h"
#include "pipeline/problem/step_runner.h"

namespace casemill {
namespace {

Integer product(Integer a, Integer b) {
  return std::min(std::clamp<Integer>(a, 0, kUnbounded) * std::clamp<Integer>(b, 0, kUnbounded), kUnbounded);
}

// Returns the total width of 64 sample values, including their separators.
Integer sampled_width(Style style, Integer low, Integer high) {
  Random random(0);
  Integer bytes = 0;
  for (int sample = 0; sample < 64; ++sample)
    bytes += fmt::formatted_size("{} ", ValueSampler(style, low, std::max(low, high), random).draw());
  return bytes;
}

// Returns `otherwise` on an error, since the extremes of different fields may never occur together.
Integer guess(const Expression& expression, std::span<const Integer> values, Integer otherwise) try {
  return expression.evaluate(values);
} catch (const EvaluationError&) {
  return otherwise;
}

// Visits the body of each repeat once, and multiplies by the number of rounds.
class Estimator {
 public:
  Estimator(const Layout& layout, std::vector<FilePlan::FieldRange> fields, const FileSize& size)
      : layout_(layout),
        size_(size),
        estimate_{std::move(fields)},
        lows_(layout.fields.size()),
        highs_(lows_) {}

  SizeEstimate run() && {
    StepPosition position;
    run_steps(std::span(layout_.steps).first(layout_.header_steps), position, *this);
    times_ = {size_.cases};
    run_steps(layout_.steps, position, *this);
    for (const auto& [amount, limit] : layout_.totals) {
      if (!size_.ignores_totals && layout_.names_only_single_numbers(amount))
        estimate_.fits_totals &= guess(amount, highs_, 0) <= limit / std::max<Integer>(size_.cases, 1);
    }
    return std::move(estimate_);
  }

  // ---- For run_steps
  bool on_field(const Step& step) {
    add_field(step.field, step.kind == Step::Kind::kList ? times_length(step) : times_.back());
    return true;
  }
  void on_line_end() const {}
  std::uint64_t on_repeat(const Step& step) {
    times_.push_back(times_length(step));
    return 1;
  }
  void on_round_end(const Step& /*step*/, std::uint64_t /*rounds_left*/) { times_.pop_back(); }

 private:
  [[nodiscard]] Integer times_length(const Step& step) const {
    return product(times_.back(), step.ends_at_zeros
                                      ? std::min(size_.length, ListBuilder::most_rounds(layout_, step))
                                      : guess(step.length, highs_, kUnbounded));
  }

  // Caps a field that has up to `count` values in the file, and adds its bytes to the estimate.
  void add_field(FieldId id, Integer count) {
    const Field& field = layout_.fields[id];
    FilePlan::FieldRange& allowance = estimate_.fields[id];
    if (id == layout_.count_field) {
      lows_[id] = highs_[id] = allowance.cap = size_.cases;
      return;
    }
    const Integer low = std::max(
        allowance.floor, field.bounds.low ? lowest_drawn(field, guess(*field.bounds.low, lows_, 0)) : 0);
    const bool is_tied = field.is_text() && field.bounds.low && !field.bounds.low->constant();
    allowance.ignores_high_limit = allowance.sets_a_length && size_.ignores_length_limits && !is_tied;
    if (allowance.sets_a_length && !is_tied) {
      const Integer length = std::max(size_.length, low);
      allowance.cap = field.is_text() ? std::min(allowance.cap, length) : length;
    }
    if (field.total && !size_.ignores_totals) {
      const Integer share = *field.total / std::max<Integer>(count, 1);
      estimate_.fits_totals &= share >= (is_tied ? guess(*field.bounds.low, highs_, low) : low);
      allowance.cap = std::min(allowance.cap, std::max(share, low));
    }
    Integer high = allowance.cap;
    if (field.bounds.high && !allowance.ignores_high_limit)
      high = std::max(low, std::min(high, highest_drawn(field, guess(*field.bounds.high, highs_, high))));
    const Integer unit = power_of_ten(field.scale - drawn_decimals(field));
    lows_[id] = unit == 1 ? low : std::clamp(low, allowance.floor, allowance.cap) * unit;
    highs_[id] = unit == 1 ? high : std::clamp(high, allowance.floor, allowance.cap) * unit;
    const Integer bytes_per_64 = field.is_text()
                                     ? product(64, high + 1)
                                     : sampled_width(size_.style, allowance.sets_a_length ? high : low, high);
    estimate_.bytes += product(count, bytes_per_64 + (field.type == FieldType::kReal ? 64 : 0)) / 64;
  }

  const Layout& layout_;
  const FileSize& size_;
  SizeEstimate estimate_;
  std::vector<Integer> lows_;  // Indexed by field.
  std::vector<Integer> highs_;
  std::vector<Integer> times_{1};  // How often the current step runs in the file, for each level of nesting.
};

}  // namespace

SizeEstimate estimate_size(const Layout& layout, std::vector<FilePlan::FieldRange> fields,
                           const FileSize& size) {
  return Estimator(layout, std::move(fields), size).run();
}

}  // namespace casemill
