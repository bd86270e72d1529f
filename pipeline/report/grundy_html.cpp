#include "pipeline/report/grundy_html.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "pipeline/report/page.h"

namespace casemill {
namespace {

// More points would take a browser seconds to draw, and be too dense to read.
constexpr std::size_t kMaxPoints = 4096;
constexpr std::size_t kMaxCells = 1 << 14;
constexpr std::size_t kLargestSideWithDigits = 33;

constexpr std::string_view kGrundyStyle = R"(<style>
svg.values { max-width: 46rem; }
svg.values text { font-size: 12px; }
svg.values .digit { font-size: 10px; fill: var(--ink); text-anchor: middle; }
svg.values .digit.lost { fill: var(--paper); }
.cell { fill: var(--good); }
</style>
)";

// The drawing is a square of this side, inside margins for the axes.
constexpr double kSide = 600;
constexpr double kMargin = 56;

std::string open_svg(double height, std::string_view label) {
  return fmt::format(R"(<svg class="values" viewBox="{} -24 {} {}" role="img" aria-label="{}">)", -kMargin,
                     kSide + kMargin + 16, height + 60, label) +
         '\n';
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escape_html(text));
}

// Returns a round step that gives at most about a dozen ticks from 0 to `most`.
std::uint64_t tick_step(std::uint64_t most) {
  for (std::uint64_t power = 1;; power *= 10) {
    for (const std::uint64_t step : {power, 2 * power, 5 * power}) {
      if (most / step <= 12) return step;
    }
  }
}

std::string tick_text(std::uint64_t value) {
  return value < 1'000'000 ? std::to_string(value) : fmt::format("{:.2g}", static_cast<double>(value));
}

std::string plot(const GrundyTable& table, std::size_t shown) {
  constexpr double kPlotHeight = 300;
  const std::span values = std::span(table.values).first(shown);
  const std::uint64_t highest = std::max<std::uint64_t>(std::ranges::max(values).value_or(0), 1);
  const auto x_of = [&](std::size_t piece) {
    return (static_cast<double>(piece) + 0.5) * kSide / static_cast<double>(shown);
  };
  const auto y_of = [&](std::uint64_t value) {
    return kPlotHeight * (1 - static_cast<double>(value) / static_cast<double>(highest));
  };
  std::string svg = open_svg(kPlotHeight, "Each piece's value") + text_at(-8, -12, "end", "value") +
                    text_at(kSide, kPlotHeight + 34, "end", table.names[0]);
  for (std::uint64_t mark = 0; mark <= highest / tick_step(highest); ++mark) {
    const std::uint64_t value = mark * tick_step(highest);
    svg += fmt::format(R"(<line class="grid" x2="{0}" y1="{1:.1f}" y2="{1:.1f}"/>)", kSide, y_of(value)) +
           text_at(-8, y_of(value) + 4, "end", tick_text(value));
  }
  for (std::size_t piece = 0; piece < shown; piece += tick_step(shown))
    svg += text_at(x_of(piece), kPlotHeight + 20, "middle", tick_text(piece));
  const double radius = std::clamp(0.4 * kSide / static_cast<double>(shown), 1.2, 4.0);
  for (std::size_t piece = 0; piece < shown; ++piece) {
    if (const auto value = values[piece]) {
      svg += fmt::format(
          "<circle class=\"{}\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\"><title>{}: {}</title></circle>\n",
          *value == 0 ? "bad" : "good", x_of(piece), y_of(*value), radius, piece, *value);
    }
  }
  return svg + "</svg>\n";
}

// Draws the pieces from index `first` on, with their last two numbers as the axes.
std::string heat_map(const GrundyTable& table, std::size_t first, std::size_t shown) {
  const auto value_at = [&](std::size_t cell) {
    return table.values[first + cell / shown * table.side + cell % shown];
  };
  std::uint64_t highest = 1;
  for (std::size_t cell = 0; cell < shown * shown; ++cell)
    highest = std::max(highest, value_at(cell).value_or(0));
  const double size = kSide / static_cast<double>(shown);
  const auto middle = [&](std::size_t index) { return (static_cast<double>(index) + 0.5) * size; };
  std::string svg = open_svg(kSide - 30, "A heat map of the values") +
                    text_at(-kMargin + 4, kSide / 2, "start", table.names.end()[-2]) +
                    text_at(kSide + 14, -8, "end", table.names.back());
  for (std::size_t index = 0; index < shown; index += tick_step(shown))
    svg += text_at(-8, middle(index) + 4, "end", tick_text(index)) +
           text_at(middle(index), -8, "middle", tick_text(index));
  for (std::size_t cell = 0; cell < shown * shown; ++cell) {
    const auto value = value_at(cell);
    if (!value) continue;
    const double x = middle(cell % shown);
    const double y = middle(cell / shown);
    const double shade =
        *value == 0 ? 1 : 0.08 + 0.62 * static_cast<double>(*value) / static_cast<double>(highest);
    svg += fmt::format(
        R"(<rect class="{0}" x="{1:.2f}" y="{2:.2f}" width="{3:.2f}" height="{3:.2f}" opacity="{4:.2f}"><title>{5}, {6}: {7}</title></rect>)",
        *value == 0 ? "bad" : "cell", x - size / 2, y - size / 2, size, shade, cell / shown, cell % shown,
        *value);
    if (shown <= kLargestSideWithDigits && *value < 1000)
      svg += fmt::format(R"(<text class="digit{}" x="{:.1f}" y="{:.1f}">{}</text>)",
                         *value == 0 ? " lost" : "", x, y + 3.5, *value);
    svg += '\n';
  }
  return svg + "</svg>\n";
}

// Pieces of three or four numbers get a heat map for each value of the leading numbers, up to kMaxCells.
std::string drawings(const GrundyTable& table) {
  const std::size_t width = table.names.size();
  const std::size_t shown = std::min<std::size_t>(
      table.side, width == 1 ? kMaxPoints : static_cast<std::size_t>(std::sqrt(kMaxCells)));
  const std::size_t layer = table.side * table.side;
  const std::size_t layers =
      width == 1 ? 0 : std::min(table.values.size() / layer, kMaxCells / (shown * shown));
  std::string html = width == 1 ? plot(table, shown) : "";
  for (std::size_t index = 0; index < layers; ++index) {
    std::vector<std::string> fixed;
    for (std::size_t axis = 0; axis + 2 < width; ++axis)
      fixed.push_back(fmt::format("{} = {}", table.names[axis], table.piece(index * layer)[axis]));
    if (!fixed.empty())
      html += fmt::format("<h2>{}</h2>\n", escape_html(fmt::to_string(fmt::join(fixed, ", "))));
    html += heat_map(table, index * layer, shown);
  }
  const std::size_t drawn = width == 1 ? shown : layers * shown * shown;
  html += "<p class=\"dim\">Losing pieces are red";
  html += width > 1 ? ", and a deeper blue is a larger value." : ".";
  if (drawn < table.values.size())
    html += fmt::format(" Only {} of the {} pieces are drawn.", drawn, table.values.size());
  return html + "</p>\n";
}

}  // namespace

std::string to_html(const GrundyTable& table) {
  std::string body;
  for (const std::string& remark : table.remarks) body += "<p>" + escape_html(remark) + "</p>\n";
  return page("casemill grundy: " + table.title, kGrundyStyle, body + drawings(table));
}

}  // namespace casemill
