#pragma once

// Chunks are walked side by side, so a case that spans some is heard in parts, which are joined afterwards.
// A Part is what a command gathers from a case. It has clear(), and append(const Part& later).

#include <optional>
#include <utility>

#include "pipeline/cases/cursor.h"

namespace casemill {

struct CaseEnd {
  std::uint64_t case_number = 0;
  std::size_t last_token = 0;  // In the chunk where it ends.
};

// What one chunk holds of cases that it does not hold whole. Reusable.
template <class Part>
class CaseParts {
 public:
  // Before a walk that starts at `entry`.
  void reset(const Cursor& entry) {
    head_.clear();
    tail_.clear();
    head_end_.reset();
    began_earlier_ = entry.phase == Cursor::Phase::kInCase;
  }

  // Of the case that the walk is in.
  [[nodiscard]] Part& current() { return began_earlier_ ? head_ : tail_; }
  [[nodiscard]] bool began_earlier() const { return began_earlier_; }

  // Calls `finish(part, end)` if the case lies wholly in this chunk, and otherwise leaves it to the joiner.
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

  Part head_;  // Of a case that began in an earlier chunk.
  Part tail_;  // Of the latest that began in this one.
  std::optional<CaseEnd> head_end_;
  bool began_earlier_ = false;
};

// One for each file, fed its chunks in order.
template <class Part>
class CaseJoiner {
 public:
  // Calls `finish(whole, end)` if a case that began earlier ends in this chunk. It may take `whole`.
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
