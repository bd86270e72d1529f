#pragma once

// What a set of tests covers.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/base/columns.h"
#include "pipeline/result/integer.h"

namespace casemill {

// The values that one quantity took.
struct Coverage {
  bool is_seen = false;
  Integer lowest = 0;
  Integer highest = 0;
  // A limit may depend on other fields, so these two do not follow from the range.
  bool reaches_low = false;
  bool reaches_high = false;

  void add(Integer low, Integer high) {
    lowest = is_seen ? std::min(lowest, low) : low;
    highest = is_seen ? std::max(highest, high) : high;
    is_seen = true;
  }

  void merge(const Coverage& other) {
    if (other.is_seen) add(other.lowest, other.highest);
    reaches_low |= other.reaches_low;
    reaches_high |= other.reaches_high;
  }
};

struct Audit {
  struct Row {
    std::string name;
    std::string low_limit;  // Empty if unknown.
    std::string high_limit;
    Coverage coverage;
    int decimals = 0;  // The coverage counts units of 10^-decimals.

    // The next three are for a shape, such as the depth of a tree, which has no limits of its own.
    std::string lack;  // The remark to show if no test comes near the greatest value that its size allows.
    Integer possible = 0;  // The greatest value that the size of any test allows.
    Integer chance = 0;    // What a random test of that size would have.

    // Records one test's measure of a shape.
    void note(Integer found, Integer allowed, Integer by_chance = 0);
    void merge(const Row& other);

    // "1 to 100", or "none".
    [[nodiscard]] std::string range() const;
    [[nodiscard]] std::string limits() const;
    // Which limits no test reaches, or "".
    [[nodiscard]] std::string gaps() const;
  };

  struct Outcomes {
    std::uint64_t wins = 0;
    std::uint64_t losses = 0;
    std::uint64_t draws = 0;
    bool counts_positions = false;  // The counts are of positions, because a case has several.

    void add(const Outcomes& other) {
      wins += other.wins;
      losses += other.losses;
      draws += other.draws;
    }
    [[nodiscard]] std::string summary() const;
  };

  std::vector<Row> rows;
  std::optional<Outcomes> outcomes;
  std::vector<std::vector<std::string>> identical_files;

  // Requires: `other` is of the same problem.
  void merge(const Audit& other);
  // Headings, then the rows.
  [[nodiscard]] io::Table table() const;
  [[nodiscard]] std::string text() const;
  // A sentence for each group of identical files. Long lists are shortened.
  [[nodiscard]] std::vector<std::string> identical_file_remarks() const;
};

}  // namespace casemill
