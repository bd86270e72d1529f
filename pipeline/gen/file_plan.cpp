#include "pipeline/gen/file_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "io/base/ascii.h"
#include "io/text/token_scanner.h"
#include "pipeline/gen/list_builder.h"
#include "pipeline/gen/pattern_sampler.h"
#include "pipeline/gen/size_estimate.h"

namespace casemill {
namespace {

enum class FileShape { kSmallest, kShortCases, kUsual, kLongestCases, kMaxCases };

struct Profile {
  std::string_view name;
  Style style;
  FileShape shape;
  // Except with kAny and kRandom, the profile is used only if the problem's conditions allow this figure.
  DataShape figure = DataShape::kAny;
};

// Ordered so that every prefix is a useful set of tests.
constexpr std::array<Profile, 16> kProfiles{
    {{"random", Style::kRandom, FileShape::kUsual},
     {"smallest", Style::kLowest, FileShape::kSmallest},
     {"largest", Style::kRandom, FileShape::kLongestCases, DataShape::kRandom},
     {"path", Style::kRandom, FileShape::kLongestCases, DataShape::kPath},
     {"star", Style::kRandom, FileShape::kLongestCases, DataShape::kStar},
     {"dense", Style::kRandom, FileShape::kLongestCases, DataShape::kDense},
     {"sorted", Style::kRandom, FileShape::kLongestCases, DataShape::kSorted},
     {"reversed", Style::kRandom, FileShape::kLongestCases, DataShape::kReversed},
     {"caterpillar", Style::kRandom, FileShape::kLongestCases, DataShape::kCaterpillar},
     {"binary-tree", Style::kRandom, FileShape::kLongestCases, DataShape::kBinary},
     {"values-at-limits", Style::kAtLimits, FileShape::kUsual},
     {"traps", Style::kTraps, FileShape::kUsual},
     {"equal-values", Style::kEqual, FileShape::kUsual},
     {"small-values", Style::kSmall, FileShape::kShortCases},
     {"most-cases", Style::kRandom, FileShape::kMaxCases},
     {"mixed-sizes", Style::kAnySize, FileShape::kUsual}}};

// Default sizes, for problems whose limits allow impractically large files.
constexpr Integer kUsualBytes = 2 << 20;
constexpr Integer kLargestBytes = 64 << 20;
constexpr Integer kUsualCases = 100;
constexpr Integer kShortLength = 6;
constexpr std::size_t kLongestKeyword = 32;

class Planner {
 public:
  Planner(const Problem& problem, const GenRequest& request)
      : problem_(problem), layout_(problem.gen_layout), request_(request) {
    for (FieldId id = 0; id < layout_.fields.size(); ++id) base_.push_back(allowance_for(id));
    expect_limits();
    const Bounds& bounds = layout_.case_bounds;
    fewest_cases_ = bounds.low ? std::max<Integer>(bounds.low->evaluate({}), 1) : 1;
    most_cases_ = bounds.high ? bounds.high->evaluate({}) : kUnbounded;
    // Lists of one number would all have the same winner, so leave enough of each total for short lists.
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
    FileSize size{.style = profile.style};
    if (request_.bytes) {
      fit_size(size, *request_.bytes);
    } else {
      fit_shape(size, profile.shape);
    }
    FilePlan plan = plan_of(size);
    plan.figure = profile.figure;
    plan.lengths_at_cap = request_.bytes || profile.shape == FileShape::kLongestCases;
    plan.exceeds_limits =
        (request_.bytes || request_.cases) &&
        (size.cases > most_cases_ || size.cases < fewest_cases_ || !estimate_of(size).fits_totals ||
         size.ignores_length_limits || size.ignores_totals);
    return plan;
  }

  [[nodiscard]] FilePlan plan(const PackRequest& pack) const {
    FileSize size{.cases = fewest_cases_};
    maximise(size, &FileSize::length, 0, pack.longest, pack.most_bytes);
    const Integer most = most_cases_ == kUnbounded ? std::max(10 * kUsualCases, fewest_cases_) : most_cases_;
    maximise(size, &FileSize::cases, fewest_cases_, most, pack.pack_bytes);
    return plan_of(size);
  }

 private:
  [[nodiscard]] FilePlan plan_of(const FileSize& size) const {
    const SizeEstimate estimate = estimate_of(size);
    return {.name = "an input",
            .style = size.style,
            .most_rounds = size.length,
            .cases = static_cast<std::uint64_t>(size.cases),
            .fields = estimate.fields,
            .estimated_bytes = static_cast<std::uint64_t>(estimate.bytes)};
  }

  [[nodiscard]] FilePlan::FieldRange allowance_for(FieldId id) const {
    const Field& field = layout_.fields[id];
    if (field.is_text()) {
      FilePlan::FieldRange lengths{true, problem_.layout.fields[id].may_be_empty_line() ? 0 : 1,
                                   io::kLongestWord};
      if (!field.pattern) return lengths;
      const PatternSampler sampler(field);
      if (sampler.shortest() > io::kLongestWord)
        throw io::Error(
            fmt::format("gen can make no text for \"{}\" from its pattern; give it a plainer one under [gen]",
                        field.name));
      // Short words, such as the names of queries, do not affect the size of a case.
      const bool is_keyword = sampler.longest() <= kLongestKeyword && !field.total;
      return {!is_keyword, std::max<Integer>(lengths.floor, sampler.shortest()),
              std::min<Integer>(lengths.cap, sampler.longest())};
    }
    const Integer largest = UINT64_MAX * power_of_ten(drawn_decimals(field));
    if (field.type == FieldType::kReal) return {false, field.bounds.low ? -largest : 0, largest};
    return {sets_a_length(id), floor_of(id), largest};
  }

  // Returns whether a field affects a case's size, through a list, repeat, text, vertex count or total.
  [[nodiscard]] bool sets_a_length(FieldId id) const {
    const auto bounds_a_text = [&](const Field& field) {
      return field.is_text() && field.bounds.mentions(id);
    };
    const auto counts_vertices = [&](const Condition& condition) {
      return condition.vertices && condition.vertices->mentions(id);
    };
    const auto is_in_total = [&](const Total& total) {
      return total.amount.mentions(id) && layout_.names_only_single_numbers(total.amount);
    };
    return std::ranges::any_of(layout_.fields, bounds_a_text) ||
           std::ranges::any_of(layout_.conditions, counts_vertices) ||
           std::ranges::any_of(layout_.totals, is_in_total) ||
           std::ranges::any_of(layout_.steps, [&](const Step& step) { return step.length.mentions(id); });
  }

  [[nodiscard]] Integer floor_of(FieldId id) const {
    const Field& field = layout_.fields[id];
    if (!field.bounds.low) return 1;
    const RuleSpec* const rule = problem_.game ? problem_.game->built_in_rule() : nullptr;
    if (rule != nullptr &&
        (std::ranges::count(rule->set_fields, id) > 0 || id == rule->min.field || id == rule->max.field))
      return 1;
    const auto* const sum = problem_.game ? problem_.game->as<PieceSum>() : nullptr;
    if (sum == nullptr || id != sum->heaps.sole_field()) return field.is_signed ? -Integer{UINT64_MAX} : 0;
    if (sum->view == solvers::View::kStrip) return sum->first_square;
    return sum->view == solvers::View::kCoins || rule == nullptr ? 0 : rule->kind->smallest_heap;
  }

  void expect_limits() const {
    const auto need = [](const std::string& what, const std::string& line) {
      throw io::Error(fmt::format("gen needs {}: add {} to [limits] or [gen] in a problem file", what, line));
    };
    for (FieldId id = 0; id < layout_.fields.size(); ++id) {
      const Field& field = layout_.fields[id];
      const bool is_bounded = field.bounds.high || field.total || id == layout_.count_field ||
                              (field.pattern && base_[id].cap < io::kLongestWord) ||
                              (base_[id].sets_a_length && request_.bytes);
      if (!is_bounded)
        need(fmt::format("a high limit for \"{}\"", field.name), field.name + " = [LOW, HIGH]");
      if (field.is_text() && field.letters.empty() && !field.pattern)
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

  [[nodiscard]] SizeEstimate estimate_of(const FileSize& size) const {
    return estimate_size(layout_, base_, size);
  }

  // Sets one member of `size` to the largest value from `low` to `high` that the totals and `bytes` allow.
  void maximise(FileSize& size, Integer FileSize::*quantity, Integer low, Integer high, Integer bytes) const {
    const auto steps = std::views::iota(
        std::int64_t{0}, static_cast<std::int64_t>(std::clamp<Integer>(high - low, 0, kUnbounded)));
    size.*quantity = low + *std::ranges::partition_point(steps, [&](std::int64_t step) {
                       size.*quantity = low + step + 1;
                       const SizeEstimate estimate = estimate_of(size);
                       return estimate.fits_totals && estimate.bytes <= bytes;
                     });
  }

  void fit_shape(FileSize& size, FileShape shape) const {
    const Integer bytes =
        shape == FileShape::kLongestCases || shape == FileShape::kMaxCases ? kLargestBytes : kUsualBytes;
    Integer most = std::min(most_cases_, std::max(most_playable_cases_, fewest_cases_));
    if (shape != FileShape::kMaxCases || most == kUnbounded)
      most = std::min(
          most, std::max(shape == FileShape::kMaxCases ? 10 * kUsualCases : kUsualCases, fewest_cases_));
    // Use two cases, one won and one lost, unless a total would prevent both from having the largest size.
    const bool has_total =
        !layout_.totals.empty() ||
        std::ranges::any_of(layout_.fields, [](const Field& field) { return field.total.has_value(); });
    if (shape == FileShape::kLongestCases)
      most = std::min(most, std::max<Integer>(has_total ? 1 : 2, fewest_cases_));
    maximise(size, &FileSize::cases, fewest_cases_, shape == FileShape::kSmallest ? fewest_cases_ : most,
             bytes);
    if (request_.cases) size.cases = *request_.cases;
    if (shape == FileShape::kSmallest) return;
    maximise(size, &FileSize::length, 0, shape == FileShape::kShortCases ? kShortLength : kUnbounded,
             shape == FileShape::kMaxCases ? std::max(kUsualBytes, 4 * estimate_of(size).bytes) : bytes);
  }

  // Exceeds one limit after another until the file has about the requested size.
  void fit_size(FileSize& size, Integer bytes) const {
    const auto is_reached = [&] { return estimate_of(size).bytes * 10 >= bytes * 9; };
    const bool count_is_free = !request_.cases && layout_.framing != Framing::kFixed;
    size.length = kShortLength;
    maximise(size, &FileSize::cases, fewest_cases_,
             std::min(most_cases_, std::max(kUsualCases, fewest_cases_)), bytes);
    if (request_.cases) size.cases = *request_.cases;
    maximise(size, &FileSize::length, 0, kUnbounded, bytes);
    if (count_is_free && !is_reached())
      maximise(size, &FileSize::cases, size.cases, std::min(most_cases_, most_playable_cases_), bytes);
    if (is_reached()) return;

    FileSize within_limits = size;
    const Integer bytes_within_limits = estimate_of(size).bytes;
    size.ignores_totals = true;
    size.ignores_length_limits = !count_is_free;
    maximise(size, &FileSize::length, 0, kUnbounded, bytes);
    if (count_is_free) maximise(size, &FileSize::cases, size.cases, kUnbounded, bytes);
    if (estimate_of(size).bytes <= bytes_within_limits) size = within_limits;
  }

  const Problem& problem_;
  const Layout& layout_;
  const GenRequest& request_;
  std::vector<FilePlan::FieldRange> base_;
  Integer fewest_cases_ = 1;
  Integer most_cases_ = 1;
  Integer most_playable_cases_ = kUnbounded;
};

}  // namespace

FilePlan plan_pack(const Problem& problem, const PackRequest& pack) {
  // A pack chooses its own number of cases, so the problem needs no high limit on cases.
  GenRequest request;
  if (problem.gen_layout.framing == Framing::kCount && !problem.gen_layout.case_bounds.high)
    request.cases = 1;
  return Planner(problem, request).plan(pack);
}

bool is_plan_name(std::string_view name) {
  const std::size_t dash = name.find_first_not_of(io::kDigits);
  return dash != std::string_view::npos && dash >= 2 && name[dash] == '-' &&
         std::ranges::count(kProfiles, name.substr(dash + 1), &Profile::name) > 0;
}

std::vector<FilePlan> plan_files(const Problem& problem, const GenRequest& request) {
  const Planner planner(problem, request);
  // --size fixes the size of every file, so skip the profiles that differ only in size.
  std::vector<std::pair<std::string_view, FilePlan>> kinds;
  for (const Profile& profile : kProfiles) {
    const bool is_only_shape = profile.shape != FileShape::kUsual && profile.shape != FileShape::kShortCases;
    const bool count_is_given = request.cases || problem.layout.framing == Framing::kFixed;
    const bool needs_figure = profile.figure != DataShape::kAny && profile.figure != DataShape::kRandom;
    if (needs_figure && !ListBuilder::has_data_shape(problem.layout, profile.figure)) continue;
    if ((request.bytes && is_only_shape && !needs_figure) ||
        (count_is_given && profile.shape == FileShape::kMaxCases))
      continue;
    kinds.emplace_back(profile.name, planner.plan(profile));
  }

  const std::uint64_t files = request.files.value_or(kinds.size());
  const std::size_t digits = std::max<std::size_t>(std::to_string(files).size(), 2);
  std::vector<FilePlan> plans;
  for (std::uint64_t number = 1; number <= files; ++number) {
    // Extra files alternate between the first profile and the last.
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
