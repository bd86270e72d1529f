#pragma once

// Chunks are parsed in parallel, so a case that spans chunks is parsed in parts and joined afterwards. `Part`
// is the data that a command collects from a case. It must have clear() and append(const Part&).

#include <optional>
#include <utility>

#include "pipeline/cases/cursor.h"

namespace casemill {

struct CaseEnd {
  std::uint64_t case_number = 0;
  std::size_t last_token = 0;  // An index in the chunk where the case ends.
};

// Holds the parts of the cases that cross one chunk's boundaries. Reusable.
template <class Part>
class CaseParts {
 public:
  // Call this before a walk that starts at `entry`.
  void reset(const Cursor& entry) {
    head_.clear();
    tail_.clear();
    head_end_.reset();
    began_earlier_ = entry.phase == Cursor::Phase::kInCase;
  }

  // The part for the case being parsed.
  [[nodiscard]] Part& current() { return began_earlier_ ? head_ : tail_; }
  [[nodiscard]] bool began_earlier() const { return began_earlier_; }

  // Calls `finish(part, end)` if the whole case is in this chunk. Otherwise CaseJoiner finishes the case.
  template <class Finish>
  void end_case(CaseEnd end, Finish finish) {
    if (std::exchange(began_earlier_, false)) {
      head_end_ = end;
    } else {
      finish(std::as_const(tail_), end);
      tail_.clear();
    }
  }

 private:
  template <class>
  friend class CaseJoiner;

  Part head_;  // The case that began in an earlier chunk.
  Part tail_;  // The last case that began in this chunk.
  std::optional<CaseEnd> head_end_;
  bool began_earlier_ = false;
};

// Joins the cases of one file. It must be given the file's chunks in order.
template <class Part>
class CaseJoiner {
 public:
  // Calls `finish(whole, end)` if a case from an earlier chunk ends here. `finish` may move from `whole`.
  template <class Finish>
  void join(const CaseParts<Part>& parts, Finish finish) {
    open_.append(parts.head_);
    if (parts.head_end_) {
      finish(open_, *parts.head_end_);
      open_.clear();
    }
    open_.append(parts.tail_);
  }

 private:
  Part open_;
};

}  // namespace casemill
