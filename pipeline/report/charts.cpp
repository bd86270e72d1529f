#include "pipeline/report/charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "io/base/wording.h"
#include "pipeline/report/page.h"

namespace casemill {
namespace {

constexpr double kWidth = 440;
constexpr double kHeight = 270;
constexpr double kLeft = 56;
constexpr double kRight = kWidth - 26;
constexpr double kTop = 14;
constexpr double kBottom = kHeight - 42;
constexpr double kMaxTicks = 6;
// With more points than this, tooltips are omitted and coinciding points are drawn once.
constexpr std::size_t kMaxTooltips = 500;

// Maps `low` to `high`, which are whole numbers, onto the pixels `from` to `to`.
struct Axis {
  double low = 0;
  double high = 1;
  double from = 0;
  double to = 1;
  std::function<std::string(double)> label;

  [[nodiscard]] double place(double value) const { return from + (value - low) / (high - low) * (to - from); }

  [[nodiscard]] std::vector<double> ticks() const {
    const double step = std::ceil((high - low) / kMaxTicks);
    std::vector<double> values;
    for (int tick = 0; low + tick * step <= high; ++tick) values.push_back(low + tick * step);
    return values;
  }
};

std::string frame(const Axis& x, const Axis& y, std::string_view x_title, std::string_view description,
                  const std::string& marks) {
  std::string svg =
      fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">)", kWidth, kHeight, description);
  for (const double tick : x.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
        x.place(tick), kTop, kBottom, kBottom + 17, x.label(tick));
  }
  for (const double tick : y.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{1} {0:.1f}H{2}"/><text x="{3}" y="{0:.1f}" dy="4" text-anchor="end">{4}</text>)",
        y.place(tick), kLeft, kRight, kLeft - 7, y.label(tick));
  }
  return svg + fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>{}</svg>)",
                           (kLeft + kRight) / 2, kHeight - 5, x_title, marks);
}

// Formats a power of ten in the nearest unit, such as "10 ms". units[i] stands for 10^(first + 3i).
std::string power_of_ten(double exponent, int first, std::span<const std::string_view> units) {
  const int unit =
      std::clamp((static_cast<int>(exponent) - first) / 3, 0, static_cast<int>(units.size()) - 1);
  return fmt::format("{:g} {}", std::pow(10, exponent - first - 3 * unit), units[unit]);
}

struct Dot {
  double size = 0;  // Both are logarithms.
  double time = 0;
  const FileResult* file = nullptr;
};

double time_of(const FileResult& file) { return file.usage ? file.usage->cpu_seconds : file.seconds; }

std::string draw_dots(const std::vector<Dot>& dots, bool failed, const Axis& x, const Axis& y) {
  const auto is_chosen = [&](const Dot& dot) { return dot.file->has_failed() == failed; };
  const bool are_named = static_cast<std::size_t>(std::ranges::count_if(dots, is_chosen)) <= kMaxTooltips;
  std::string svg = fmt::format(R"(<g class="{}">)", failed ? "bad" : "good");
  std::set<std::pair<long, long>> drawn;
  for (const Dot& dot : dots) {
    const std::pair at(std::lround(x.place(dot.size)), std::lround(y.place(dot.time)));
    if (!is_chosen(dot) || (!are_named && !drawn.insert(at).second)) continue;
    svg += fmt::format(R"(<circle cx="{}" cy="{}" r="{}">)", at.first, at.second, are_named ? 3.5 : 2);
    if (are_named)
      svg += fmt::format("<title>{}: {}, {}</title>", escape_html(dot.file->input),
                         io::byte_size(dot.file->bytes), io::duration(time_of(*dot.file)));
    svg += "</circle>";
  }
  return svg + "</g>";
}

}  // namespace

std::string time_against_size_chart(const Report& report) {
  constexpr double kShortest = 1e-6;
  std::vector<Dot> dots;
  for (const FileResult& file : report.files) {
    if (file.verdict == Verdict::kNotRun || (report.time_limit && !file.usage)) continue;
    dots.push_back({std::log10(std::max(static_cast<double>(file.bytes), 1.0)),
                    std::log10(std::max(time_of(file), kShortest)), &file});
  }
  if (dots.empty()) return "";

  const auto [smallest, largest] = std::ranges::minmax(dots, {}, &Dot::size);
  const auto [fastest, slowest] = std::ranges::minmax(dots, {}, &Dot::time);
  const double limit = report.time_limit ? std::log10(std::max(*report.time_limit, kShortest)) : slowest.time;
  const Axis x{std::floor(smallest.size), std::floor(largest.size) + 1, kLeft, kRight, [](double tick) {
                 return power_of_ten(tick, 0, std::array<std::string_view, 5>{"B", "kB", "MB", "GB", "TB"});
               }};
  const Axis y{std::floor(std::min(fastest.time, limit)), std::floor(std::max(slowest.time, limit)) + 1,
               kBottom, kTop, [](double tick) {
                 return power_of_ten(tick, -6, std::array<std::string_view, 3>{"µs", "ms", "s"});
               }};

  std::string marks = draw_dots(dots, false, x, y) + draw_dots(dots, true, x, y);
  if (report.time_limit) {
    marks += fmt::format(
        R"(<path class="limit" d="M{1} {0:.1f}H{2}"/><text x="{3}" y="{0:.1f}" dy="-5">time limit, {4} s</text>)",
        y.place(limit), kLeft, kRight, kLeft + 5, *report.time_limit);
  }
  return frame(x, y, "input size", "Each file's time against its size", marks);
}

std::string scaling_chart(const Benchmark& benchmark) {
  const auto speed_up = [&](const Benchmark::Point& point) {
    return std::min(benchmark.points[0].solving.median / std::max(point.solving.median, 1e-9), 1e6);
  };
  const double most_threads = std::max(benchmark.points.back().threads, 2);
  double highest = most_threads;
  for (const Benchmark::Point& point : benchmark.points)
    highest = std::max(highest, std::ceil(speed_up(point)));
  const Axis x{1, most_threads, kLeft, kRight, [](double tick) { return fmt::format("{}", tick); }};
  const Axis y{0, highest, kBottom, kTop, [](double tick) { return fmt::format("{}x", tick); }};

  std::string line;
  std::string dots;
  for (const Benchmark::Point& point : benchmark.points) {
    line += fmt::format("{:.1f},{:.1f} ", x.place(point.threads), y.place(speed_up(point)));
    dots += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4"><title>{:.2f}x</title></circle>)",
                        x.place(point.threads), y.place(speed_up(point)), speed_up(point));
  }
  return frame(
      x, y, "threads (dashed: ideal speed-up)", "Speed-up against threads",
      fmt::format(
          R"(<path class="ideal" d="M{} {:.1f}L{} {:.1f}"/><polyline points="{}"/><g class="good">{}</g>)",
          kLeft, y.place(1), kRight, y.place(most_threads), line, dots));
}

}  // namespace casemill
