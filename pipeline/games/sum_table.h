#pragma once

#include <functional>
#include <string>
#include <vector>

#include "solvers/rule.h"

namespace casemill {

// A table for the user of a position's parts, their Grundy values and their XOR. A long table shows only its
// first rows, its last rows and the row of the winning move, and summarises the rest.
class SumTable {
 public:
  struct Label {
    std::string name;
    std::string size;
  };

  // `heading` is the title of the column of sizes.
  SumTable(std::string heading, std::uint64_t parts) : heading_(std::move(heading)), parts_(parts) {}

  // Adds `copies` copies of the next part. Calls `label` only if the row is shown.
  void add(solvers::Grundy value, std::uint64_t copies, bool has_the_move,
           const std::function<Label()>& label);

  [[nodiscard]] std::string text() const;
  // Returns a line that says who wins under normal play.
  [[nodiscard]] std::string conclusion() const;

 private:
  struct Row {
    Label label;
    solvers::Grundy value = 0;
    std::string remark;
  };

  std::string heading_;
  std::uint64_t parts_;
  std::uint64_t added_ = 0;
  solvers::Grundy sum_ = 0;
  std::vector<Row> rows_;
  std::uint64_t hidden_ = 0;  // The number of parts left out since the last row.
  solvers::Grundy hidden_sum_ = 0;
};

[[nodiscard]] inline std::string winning_move_line(const std::string& move) {
  return move.empty() ? "" : "Winning move: " + move + ".\n";
}

}  // namespace casemill
