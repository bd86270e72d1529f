#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/shards/sharding.h"
#include "pipeline/result/audit.h"
#include "pipeline/result/package_result.h"

namespace casemill {

// Repeated runs of one thing, in seconds of wall time.
struct Timing {
  double median = 0;
  double fastest = 0;
  double slowest = 0;
};

struct Benchmark {
  struct Point {
    int threads = 1;
    Timing solving;
    Timing reading;  // Mapping the same files and touching every byte.
  };

  std::uint64_t repeats = 0;
  std::vector<Point> points;  // By ascending threads, from 1.
  std::optional<Timing> solution;
  bool only_parses = false;  // The problem has no game.
};

struct Totals {
  std::uint64_t files = 0;
  std::uint64_t failed = 0;
  std::uint64_t skipped = 0;
  std::uint64_t cases = 0;
  std::uint64_t bytes = 0;
};

struct Report {
  std::string command;
  std::string problem;  // Empty if there is none.
  int jobs = 1;
  std::string kernel;
  double seconds = 0;
  std::vector<StageTime> stages;
  std::vector<FileResult> files;

  std::optional<io::Shard> shard;
  std::optional<double> time_limit;
  std::optional<Audit> audit;
  std::optional<Benchmark> benchmark;
  std::string solution;                 // As the user named it. Empty if there is none.
  std::vector<PackageResult> packages;  // For `verify`, which has each among the files too.
  std::optional<double> programs_cpu_seconds;

  // Skipped files add nothing to cases and bytes.
  [[nodiscard]] Totals totals() const;
  [[nodiscard]] Severity severity() const;
};

// Joins the reports of one command and problem. Throws io::Error if they are not, or if they are shards
// and one is missing or repeated.
//
// Requires: at least one report.
[[nodiscard]] Report merge_reports(std::vector<Report> reports);

[[nodiscard]] std::string to_json(const Report& report);
// Throws io::Error, naming `source`.
[[nodiscard]] Report parse_report(std::string_view json, const std::string& source);

// One self-contained page, with no script.
[[nodiscard]] std::string to_html(const Report& report);

// Throws io::Error unless the path ends in .json or .html.
void expect_report_path(const std::string& path);
void write_report(const Report& report, const std::string& path);

}  // namespace casemill
