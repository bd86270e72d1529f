#include "pipeline/trace/tracer.h"

#include <algorithm>
#include <map>

namespace casemill {
namespace {

class Tracer {
 public:
  explicit Tracer(const TraceRequest& request) : request_(request) {
    if (request.suspect_is_first) known_case_ = request.suspect;
  }

  Trace trace() try {
    const std::uint64_t suspect = request_.suspect;
    const std::uint64_t last =
        suspect > 0 && fails({suspect, suspect}) ? suspect : end_of_first_failing_prefix();
    // The whole input is the one prefix that has not been run here, and it may not fail a second time.
    if (last < request_.cases) known_case_ = last;
    if (fails({last, last})) return {Trace::Kind::kFailsAlone, CaseRange{last, last}};
    if (const auto first = latest_failing_start(last))
      return {Trace::Kind::kFailsAfterOthers, CaseRange{*first, last}};
    return settle_for(Trace::Kind::kNotReproduced);
  } catch (const Halt& halt) {
    return settle_for(halt.kind);
  }

 private:
  struct Halt {
    Trace::Kind kind;
  };

  [[nodiscard]] Trace settle_for(Trace::Kind kind) const {
    return {kind, known_case_ > 0 ? std::optional(CaseRange{known_case_, known_case_}) : std::nullopt};
  }

  bool fails(CaseRange range) {
    if (const auto known = outcomes_.find(range); known != outcomes_.end()) return known->second;
    if (outcomes_.size() == request_.budget) throw Halt{Trace::Kind::kOutOfBudget};
    const std::optional<bool> outcome = request_.fails(range);
    if (!outcome) throw Halt{Trace::Kind::kUndecided};
    return outcomes_[range] = *outcome;
  }

  std::uint64_t end_of_first_failing_prefix() {
    std::uint64_t passing = 0;
    std::uint64_t failing = request_.cases;
    const auto probe = [&](std::uint64_t last) {
      if (last > passing && last < failing) (fails({1, last}) ? failing : passing) = last;
    };
    if (request_.suspect_is_first) {
      probe(request_.suspect);
      probe(request_.suspect - 1);
    }
    while (failing - passing > 1) probe(passing + (failing - passing) / 2);
    return failing;
  }

  // Reaches back twice as far each time, since the case that leaks is usually near, and then bisects.
  std::optional<std::uint64_t> latest_failing_start(std::uint64_t last) {
    std::uint64_t passing = last;
    std::uint64_t failing = 0;
    const auto probe = [&](std::uint64_t first) { (fails({first, last}) ? failing : passing) = first; };
    for (std::uint64_t reach = 1; failing == 0; reach *= 2) {
      if (passing == 1) return {};
      probe(last - std::min(reach, last - 1));
    }
    while (passing - failing > 1) probe(failing + (passing - failing) / 2);
    return failing;
  }

  const TraceRequest& request_;
  std::uint64_t known_case_ = 0;
  std::map<CaseRange, bool> outcomes_;
};

}  // namespace

Trace trace_failure(const TraceRequest& request) {
  if (request.cases == 1) return {Trace::Kind::kFailsAlone, CaseRange{1, 1}};
  return Tracer(request).trace();
}

}  // namespace casemill
