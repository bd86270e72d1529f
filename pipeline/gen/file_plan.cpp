#include "pipeline/gen/file_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/text/token_scanner.h"
#include "pipeline/problem/step_runner.h"

namespace casemill {
namespace {

using Kind = Step::Kind;

enum class Shape { kSmallest, kShortCases, kUsual, kLongestCases, kMostCases };

struct Profile {
  std::string_view name;
  Style style;
  Shape shape;
};

// Ordered so that any number of files from the start is a useful set.
constexpr std::array<Profile, 9> kProfiles{{{"random", Style::kRandom, Shape::kUsual},
                                            {"smallest", Style::kLowest, Shape::kSmallest},
                                            {"largest", Style::kRandom, Shape::kLongestCases},
                                            {"values-at-limits", Style::kAtLimits, Shape::kUsual},
                                            {"traps", Style::kTraps, Shape::kUsual},
                                            {"equal-values", Style::kEqual, Shape::kUsual},
                                            {"small-values", Style::kSmall, Shape::kShortCases},
                                            {"most-cases", Style::kRandom, Shape::kMostCases},
                                            {"mixed-sizes", Style::kAnySize, Shape::kUsual}}};

// Where the limits allow more than anyone would want by default.
constexpr Integer kUsualBytes = 2 << 20;
constexpr Integer kLargestBytes = 64 << 20;
constexpr Integer kUsualCases = 100;
constexpr Integer kShortLength = 6;
constexpr Integer kVast = Integer{1} << 50;

Integer product(Integer a, Integer b) {
  return std::min(std::clamp<Integer>(a, 0, kVast) * std::clamp<Integer>(b, 0, kVast), kVast);
}

// The largest value from `low` to `high` that `holds`, or `low` if none does. Requires: it is monotone.
template <class Predicate>
Integer largest_where(Integer low, Integer high, Predicate holds) {
  while (low < high) {
    const Integer middle = low + (high - low + 1) / 2;
    if (holds(middle))
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

class Planner {
 public:
  Planner(const Problem& problem, const GenRequest& request)
      : problem_(problem), layout_(problem.layout), request_(request) {
    for (FieldId id = 0; id < layout_.fields.size(); ++id)
      base_.push_back({.sets_a_length = sets_a_length(id), .floor = floor_of(id)});
    expect_limits();
    const Bounds& bounds = layout_.case_bounds;
    fewest_cases_ = bounds.low ? std::max<Integer>(bounds.low->evaluate({}), 1) : 1;
    most_cases_ = bounds.high ? bounds.high->evaluate({}) : kVast;
    // Lists of one number would all have the same winner, so a total is not spread thinner than this.
    for (FieldId id = 0; problem.game && id < base_.size(); ++id) {
      const auto total = layout_.fields[id].total;
      if (total && base_[id].sets_a_length)
        most_playable_cases_ = std::min(most_playable_cases_, *total / kShortLength);
    }
    if (layout_.framing == Framing::kFixed) {
      fewest_cases_ = std::max<Integer>(fewest_cases_, layout_.fixed_cases);
      most_cases_ = std::min<Integer>(most_cases_, layout_.fixed_cases);
    }
    if (fewest_cases_ > most_cases_ &&
        (layout_.framing == Framing::kFixed || !(request.cases || request.bytes)))
      throw io::Error("gen needs a number of cases above 0 that the limits allow, and there is none");
  }

  [[nodiscard]] FilePlan plan(const Profile& profile) const {
    Sketch sketch{.style = profile.style};
    if (request_.bytes) {
      fit_size(sketch, *request_.bytes);
    } else {
      fit_shape(sketch, profile.shape);
    }
    const Estimate estimate = estimate_of(sketch);
    return {.style = profile.style,
            .lengths_at_cap = request_.bytes || profile.shape == Shape::kLongestCases,
            .cases = static_cast<std::uint64_t>(sketch.cases),
            .fields = estimate.fields,
            .estimated_bytes = static_cast<std::uint64_t>(estimate.bytes),
            .passes_limits = (request_.bytes || request_.cases) &&
                             (sketch.cases > most_cases_ || sketch.cases < fewest_cases_ ||
                              !estimate.fits_totals || sketch.lengths_are_free || sketch.totals_are_free)};
  }

 private:
  struct Sketch {
    Style style = Style::kRandom;
    Integer cases = 1;
    Integer length = 0;  // The cap on every field that sets a length.
    bool totals_are_free = false;
    bool lengths_are_free = false;
  };

  struct Estimate {
    std::vector<FilePlan::Allowance> fields;
    std::vector<Integer> lows;
    std::vector<Integer> highs;
    Integer bytes = 0;  // With every length at its cap.
    bool fits_totals = true;
  };

  [[nodiscard]] bool sets_a_length(FieldId id) const {
    const auto bounds_a_word = [&](const Field& field) {
      return field.is_word && ((field.bounds.low && field.bounds.low->mentions(id)) ||
                               (field.bounds.high && field.bounds.high->mentions(id)));
    };
    return layout_.fields[id].is_word || std::ranges::any_of(layout_.fields, bounds_a_word) ||
           std::ranges::any_of(layout_.steps, [&](const Step& step) { return step.length.mentions(id); });
  }

  [[nodiscard]] Integer floor_of(FieldId id) const {
    const Field& field = layout_.fields[id];
    if (field.is_word || !field.bounds.low) return 1;
    if (!problem_.game) return field.is_signed ? -Integer{UINT64_MAX} : 0;
    const GameSpec& game = *problem_.game;
    if (id == layout_.remembered || id == game.min.field || id == game.max.field) return 1;
    if (id != game.heaps) return field.is_signed ? -Integer{UINT64_MAX} : 0;
    return game.view == solvers::View::kStrip   ? 1
           : game.view == solvers::View::kCoins ? 0
                                                : game.kind->smallest_heap;
  }

  void expect_limits() const {
    const auto need = [](const std::string& what, const std::string& line) {
      throw io::Error(fmt::format("gen needs {}: add {} to [limits] in a problem file", what, line));
    };
    for (FieldId id = 0; id < layout_.fields.size(); ++id) {
      const Field& field = layout_.fields[id];
      const bool is_bounded = field.bounds.high || field.total || (base_[id].sets_a_length && request_.bytes);
      if (!is_bounded)
        need(fmt::format("a high limit for \"{}\"", field.name), field.name + " = [LOW, HIGH]");
      if (field.is_word && field.letters.empty())
        need(fmt::format("the letters of \"{}\"", field.name),
             fmt::format("letters = {{ {} = \"abc\" }}", field.name));
    }
    if (layout_.framing == Framing::kCount && !layout_.case_bounds.high && !request_.cases &&
        !request_.bytes) {
      need("a high limit for \"cases\", or --cases", "cases = [LOW, HIGH]");
    }
    if (layout_.framing == Framing::kFixed &&
        request_.cases.value_or(layout_.fixed_cases) != layout_.fixed_cases) {
      throw io::Error(fmt::format("--cases cannot be {}: every input of this problem has {}",
                                  request_.cases.value_or(0), layout_.fixed_cases));
    }
  }

  // Goes through each repeat once, and multiplies by its rounds.
  struct Estimator {
    const Planner& planner;
    const Sketch& sketch;
    Estimate& estimate;
    std::vector<Integer> times;  // How often the file has the current step, and each repeat around it.

    [[nodiscard]] Integer times_length(const Step& step) const {
      return product(times.back(), step.length.evaluate(estimate.highs));
    }
    [[nodiscard]] bool on_field(const Step& step) const {
      planner.add_field(sketch, step.field, step.kind == Kind::kList ? times_length(step) : times.back(),
                        estimate);
      return true;
    }
    void on_line_end() const {}
    std::uint64_t on_repeat(const Step& step) {
      times.push_back(times_length(step));
      return 1;
    }
    void on_round_end(const Step& /*step*/, std::uint64_t /*rounds_left*/) { times.pop_back(); }
  };

  [[nodiscard]] Estimate estimate_of(const Sketch& sketch) const {
    Estimate estimate{base_, std::vector<Integer>(base_.size()), std::vector<Integer>(base_.size())};
    Estimator estimator{*this, sketch, estimate, {sketch.cases}};
    run_steps(layout_.steps, estimator);
    return estimate;
  }

  // Caps a field of which the file has up to `count` values, and adds its bytes.
  void add_field(const Sketch& sketch, FieldId id, Integer count, Estimate& estimate) const {
    const Field& field = layout_.fields[id];
    FilePlan::Allowance& allowance = estimate.fields[id];
    const Integer low =
        std::max(allowance.floor, field.bounds.low ? field.bounds.low->evaluate(estimate.lows) : 0);
    const bool is_tied = field.is_word && field.bounds.low && !field.bounds.low->constant();
    allowance.ignores_high_limit = allowance.sets_a_length && sketch.lengths_are_free && !is_tied;
    allowance.cap = allowance.sets_a_length && !is_tied ? std::max(sketch.length, low) : UINT64_MAX;
    if (field.is_word) allowance.cap = std::min<Integer>(allowance.cap, io::kLongestWord);
    if (field.total && !sketch.totals_are_free) {
      const Integer share = *field.total / std::max<Integer>(count, 1);
      estimate.fits_totals &= share >= (is_tied ? field.bounds.low->evaluate(estimate.highs) : low);
      allowance.cap = std::min(allowance.cap, std::max(share, low));
    }
    Integer high = allowance.cap;
    if (field.bounds.high && !allowance.ignores_high_limit)
      high = std::max(low, std::min(high, field.bounds.high->evaluate(estimate.highs)));
    estimate.lows[id] = low;
    estimate.highs[id] = high;
    const Integer sixty_fourths =
        field.is_word ? product(64, high + 1)
                      : sampled_width(sketch.style, allowance.sets_a_length ? high : low, high);
    estimate.bytes += product(count, sixty_fourths) / 64;
  }

  // The bytes that 64 values take, with their separators.
  static Integer sampled_width(Style style, Integer low, Integer high) {
    Random random(0);
    Integer bytes = 0;
    for (int sample = 0; sample < 64; ++sample)
      bytes += fmt::formatted_size("{} ", ValueDrawer(style, low, std::max(low, high), random).draw());
    return bytes;
  }

  // Raises one quantity of the sketch as far as the totals and `bytes` allow.
  void stretch(Sketch& sketch, Integer Sketch::*quantity, Integer low, Integer high, Integer bytes) const {
    sketch.*quantity = largest_where(low, high, [&](Integer value) {
      sketch.*quantity = value;
      const Estimate estimate = estimate_of(sketch);
      return estimate.fits_totals && estimate.bytes <= bytes;
    });
  }

  void fit_shape(Sketch& sketch, Shape shape) const {
    const Integer bytes =
        shape == Shape::kLongestCases || shape == Shape::kMostCases ? kLargestBytes : kUsualBytes;
    Integer most = std::min(most_cases_, std::max(most_playable_cases_, fewest_cases_));
    if (shape != Shape::kMostCases || most == kVast)
      most = std::min(most,
                      std::max(shape == Shape::kMostCases ? 10 * kUsualCases : kUsualCases, fewest_cases_));
    // One case that is won and one that is lost, unless a total would then keep both from being the longest.
    const bool has_total =
        std::ranges::any_of(layout_.fields, [](const Field& field) { return field.total.has_value(); });
    if (shape == Shape::kLongestCases)
      most = std::min(most, std::max<Integer>(has_total ? 1 : 2, fewest_cases_));
    stretch(sketch, &Sketch::cases, fewest_cases_, shape == Shape::kSmallest ? fewest_cases_ : most, bytes);
    if (request_.cases) sketch.cases = *request_.cases;
    if (shape == Shape::kSmallest) return;
    stretch(sketch, &Sketch::length, 0, shape == Shape::kShortCases ? kShortLength : kVast,
            shape == Shape::kMostCases ? std::max(kUsualBytes, 4 * estimate_of(sketch).bytes) : bytes);
  }

  // Gives up one limit after another, until the file is about as large as was asked.
  void fit_size(Sketch& sketch, Integer bytes) const {
    const auto is_reached = [&] { return estimate_of(sketch).bytes * 10 >= bytes * 9; };
    const bool count_is_free = !request_.cases && layout_.framing != Framing::kFixed;
    sketch.length = kShortLength;
    stretch(sketch, &Sketch::cases, fewest_cases_,
            std::min(most_cases_, std::max(kUsualCases, fewest_cases_)), bytes);
    if (request_.cases) sketch.cases = *request_.cases;
    stretch(sketch, &Sketch::length, 0, kVast, bytes);
    if (count_is_free && !is_reached())
      stretch(sketch, &Sketch::cases, sketch.cases, std::min(most_cases_, most_playable_cases_), bytes);
    if (is_reached()) return;

    Sketch within_limits = sketch;
    const Integer bytes_within_limits = estimate_of(sketch).bytes;
    sketch.totals_are_free = true;
    sketch.lengths_are_free = !count_is_free;
    stretch(sketch, &Sketch::length, 0, kVast, bytes);
    if (count_is_free) stretch(sketch, &Sketch::cases, sketch.cases, kVast, bytes);
    if (estimate_of(sketch).bytes <= bytes_within_limits) sketch = within_limits;
  }

  const Problem& problem_;
  const Layout& layout_;
  const GenRequest& request_;
  std::vector<FilePlan::Allowance> base_;
  Integer fewest_cases_ = 1;
  Integer most_cases_ = 1;
  Integer most_playable_cases_ = kVast;
};

}  // namespace

std::vector<FilePlan> plan_files(const Problem& problem, const GenRequest& request) {
  const Planner planner(problem, request);
  // A size leaves no choice of shape, so the profiles that are only a shape drop out.
  std::vector<std::pair<std::string_view, FilePlan>> kinds;
  for (const Profile& profile : kProfiles) {
    const bool is_only_shape = profile.shape != Shape::kUsual && profile.shape != Shape::kShortCases;
    const bool count_is_given = request.cases || problem.layout.framing == Framing::kFixed;
    if ((request.bytes && is_only_shape) || (count_is_given && profile.shape == Shape::kMostCases)) continue;
    kinds.emplace_back(profile.name, planner.plan(profile));
  }

  const std::uint64_t files = request.files.value_or(kinds.size());
  const std::size_t digits = std::max<std::size_t>(std::to_string(files).size(), 2);
  std::vector<FilePlan> plans;
  for (std::uint64_t number = 1; number <= files; ++number) {
    // Further files take turns at the first kind and the last.
    const auto& [name, kind] =
        kinds[number <= kinds.size() ? number - 1 : (number / 2 % 2) * (kinds.size() - 1)];
    FilePlan& plan = plans.emplace_back(kind);
    plan.name = fmt::format("{:0{}}-{}", number, digits, name);
    plan.seed = request.seed;
    plan.number = number;
  }
  return plans;
}

}  // namespace casemill
