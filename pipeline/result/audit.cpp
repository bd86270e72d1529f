#include "pipeline/result/audit.h"

#include <fmt/format.h>

#include "io/base/quoting.h"
#include "io/base/wording.h"

namespace casemill {

void Audit::Row::note(Integer found, Integer allowed, Integer by_chance) {
  coverage.add(found, found);
  possible = std::max(possible, allowed);
  chance = std::max(chance, by_chance);
}

void Audit::Row::merge(const Row& other) {
  coverage.merge(other.coverage);
  possible = std::max(possible, other.possible);
  chance = std::max(chance, other.chance);
}

std::string Audit::Row::range() const {
  if (!coverage.is_seen) return "none";
  return decimal_text(coverage.lowest, decimals) + " to " + decimal_text(coverage.highest, decimals);
}

std::string Audit::Row::limits() const {
  if (!lack.empty()) return fmt::format("{} at this size", possible);
  if (low_limit.empty()) return high_limit.empty() ? "unknown" : "at most " + high_limit;
  return high_limit.empty() ? "at least " + low_limit : low_limit + " to " + high_limit;
}

std::string Audit::Row::gaps() const {
  // A shape is lacking if no test gets a quarter of the way from chance to what is possible.
  if (!lack.empty()) return coverage.highest - chance < (possible - chance) / 4 ? lack : "";
  const bool misses_low = !low_limit.empty() && !coverage.reaches_low;
  const bool misses_high = !high_limit.empty() && !coverage.reaches_high;
  if (misses_low && misses_high) return "both limits never reached";
  return misses_low ? "low limit never reached" : misses_high ? "high limit never reached" : "";
}

std::string Audit::Outcomes::summary() const {
  const std::uint64_t all = wins + losses + draws;
  const auto percent = [&](std::uint64_t part) {
    return all == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(all);
  };
  const bool is_lopsided = all > 0 && (all - std::max({wins, losses, draws})) * 10 < all;
  return fmt::format("The first player wins {} of {} ({:.1f}%){} and loses {} ({:.1f}%).{}", wins,
                     io::counted(all, counts_positions ? "position" : "case"), percent(wins),
                     draws > 0 ? fmt::format(", draws {} ({:.1f}%)", draws, percent(draws)) : "", losses,
                     all == 0 ? 0 : 100 - percent(wins + draws),
                     is_lopsided ? " Always naming the same winner is nearly always right." : "");
}

void Audit::merge(const Audit& other) {
  for (std::size_t row = 0; row < std::min(rows.size(), other.rows.size()); ++row)
    rows[row].merge(other.rows[row]);
  if (outcomes && other.outcomes) outcomes->add(*other.outcomes);
  identical_files.insert(identical_files.end(), other.identical_files.begin(), other.identical_files.end());
}

std::vector<std::string> Audit::identical_file_remarks() const {
  constexpr std::size_t kMaxShown = 20;
  std::vector<std::string> remarks;
  for (const std::span group :
       std::span(identical_files).first(std::min(identical_files.size(), kMaxShown))) {
    const auto shown = group.first(std::min(group.size(), kMaxShown));
    const std::size_t more = group.size() - shown.size();
    remarks.push_back(fmt::format("Identical files: {}{}", fmt::join(shown, ", "),
                                  more > 0 ? fmt::format(" and {} more", more) : ""));
  }
  if (identical_files.size() > kMaxShown) {
    remarks.push_back(
        fmt::format("A JSON report lists all {} groups of identical files.", identical_files.size()));
  }
  return remarks;
}

io::Table Audit::table() const {
  io::Table table{{"field", "in the tests", "limits", ""}};
  for (const Row& row : rows) table.push_back({row.name, row.range(), row.limits(), row.gaps()});
  return table;
}

std::string Audit::text() const {
  std::string text = io::align_columns(table(), "<<<<");
  if (outcomes) text += outcomes->summary() + '\n';
  for (const std::string& remark : identical_file_remarks()) text += io::printable(remark) + '\n';
  return text;
}

}  // namespace casemill
