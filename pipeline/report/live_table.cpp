#include "pipeline/report/live_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/report/log.h"
#include "pipeline/report/package_summary.h"

namespace casemill {
namespace {

constexpr std::size_t kFiguresWidth = 15;  // " TLE!  12.34 s".

// Pads or truncates to `width` characters. Truncation keeps the end of the text, after a '~'.
std::string fitted(const std::string& text, std::size_t width) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); at += io::first_character(text.substr(at, 4)).size())
    starts.push_back(at);
  if (starts.size() <= width) return text + std::string(width - starts.size(), ' ');
  return width < 2 ? std::string(width, '~') : '~' + text.substr(starts[starts.size() - width + 1]);
}

// Returns an ANSI colour code.
int colour_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::kNotRun:
    case Verdict::kMissing: return 2;
    case Verdict::kAccepted: return 32;
    case Verdict::kTimeLimit: return 33;
    case Verdict::kWrongAnswer: return 31;
    default: return 35;
  }
}

std::string coloured(std::string_view text, int colour, bool has_colour) {
  return has_colour ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : std::string(text);
}

Verdict verdict_among(std::span<const Cell> cells) {
  if (const auto failed = std::ranges::find_if(cells, is_failure, &Cell::verdict); failed != cells.end())
    return failed->verdict;
  return std::ranges::max(cells, {}, &Cell::verdict).verdict;
}

std::string terminal_strip_of(const SubmissionResult& row, std::size_t width, bool has_colour) {
  std::vector<Verdict> columns;
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t first = column * row.cells.size() / width;
    columns.push_back(
        verdict_among(std::span(row.cells).subspan(first, (column + 1) * row.cells.size() / width - first)));
  }
  std::string strip;
  for (auto run = columns.begin(); run != columns.end();) {
    const auto end = std::find_if(run, columns.end(), [&](Verdict other) { return other != *run; });
    strip += coloured(std::string(end - run, *run == Verdict::kNotRun ? ' ' : letter_of(*run)),
                      colour_of(*run), has_colour);
    run = end;
  }
  return strip;
}

std::string figures_of(const SubmissionResult& row, bool has_colour) {
  const bool is_unexpected = row.standing == Standing::kUnexpected;
  const double seconds = row.slowest_seconds();
  if (!row.text.empty() && row.standing == Standing::kSkipped)
    return coloured(" skipped", colour_of(Verdict::kNotRun), has_colour);
  const std::string verdict =
      row.text.empty() ? "" : fmt::format("{}{}", name_of(row.verdict), is_unexpected ? "!" : "");
  return coloured(fmt::format(" {:<4}", verdict), is_unexpected ? 91 : 0, has_colour) +
         (seconds > 0 ? fmt::format("{:>7.2f} s", seconds) : "");
}

}  // namespace

std::string table_text(const PackageResult& package, TerminalSize size, bool has_colour) {
  std::vector<const SubmissionResult*> rows;
  std::size_t to_drop = package.submissions.size() - std::min(package.submissions.size(), size.rows);
  std::size_t name_width = 0;
  for (const SubmissionResult& row : package.submissions) {
    name_width = std::max(name_width, io::printable(short_name_of(row)).size());
    if (to_drop > 0 && !row.text.empty()) {
      --to_drop;
    } else if (rows.size() < size.rows) {
      rows.push_back(&row);
    }
  }
  const std::size_t room = size.columns - std::min(size.columns, kFiguresWidth + 3);
  name_width = std::min(name_width, std::max(room * 2 / 5, room - std::min(room, package.tests.size())));
  const std::size_t strip_width = std::min(package.tests.size(), room - name_width);
  std::string text;
  for (const SubmissionResult* row : rows)
    text += fmt::format("{} |{}|{}\n", fitted(io::printable(short_name_of(*row)), name_width),
                        terminal_strip_of(*row, strip_width, has_colour), figures_of(*row, has_colour));
  return text;
}

LiveTable::LiveTable(std::size_t packages)
    : is_shown_(log::shows_progress()),
      packages_(packages),
      updater_([this](TerminalSize size) { return status(size); }) {}

void LiveTable::on_start(std::size_t package, const PackageResult& outline) {
  if (const std::scoped_lock lock(mutex_); is_shown_) in_progress_[package] = outline;
}

void LiveTable::on_cell(std::size_t package, std::size_t submission, std::size_t test, Cell cell) {
  if (const std::scoped_lock lock(mutex_); is_shown_)
    in_progress_[package].submissions[submission].cells[test] = cell;
}

void LiveTable::on_submission(std::size_t package, std::size_t submission, const SubmissionResult& result) {
  if (const std::scoped_lock lock(mutex_); is_shown_) in_progress_[package].submissions[submission] = result;
}

void LiveTable::on_finish(std::size_t package, PackageResult& result) {
  if (const std::scoped_lock lock(mutex_); in_progress_.erase(package) == 0) return;
  log::show_on_terminal(table_text(result, {TerminalSize::current().columns, SIZE_MAX}, log::has_colour()));
}

std::string LiveTable::status(TerminalSize size) {
  const std::scoped_lock lock(mutex_);
  if (in_progress_.empty()) return "";
  const auto& [index, package] = *in_progress_.begin();
  const auto done = std::ranges::count_if(package.submissions,
                                          [](const SubmissionResult& row) { return !row.text.empty(); });
  const std::string caption = fmt::format(
      "{}{}: {} of {} on {}", io::printable(package.name),
      packages_ > 1 ? fmt::format(" ({} of {})", index + 1, packages_) : "", done,
      io::counted(package.submissions.size(), "submission"), io::counted(package.tests.size(), "test"));
  return table_text(package, {size.columns, size.rows - std::min<std::size_t>(size.rows, 2)},
                    log::has_colour()) +
         fitted(caption, std::min(caption.size(), size.columns - 1));
}

}  // namespace casemill
