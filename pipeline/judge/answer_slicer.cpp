#include "pipeline/judge/answer_slicer.h"

#include <unistd.h>

namespace casemill {
namespace {

// How far past a wrong case's start the next case's answer is looked for.
constexpr std::size_t kMostLinesSearched = 2000;

io::ScratchPath plain_copy(const std::string& path, const io::ScratchDirectory& scratch) {
  io::ScratchPath copy(scratch);
  io::File file = io::File::create(copy.path());
  io::OutputReader reader(io::File::open(path), false);
  for (std::string_view text = reader.peek(1); !text.empty(); text = reader.peek(1)) {
    file.write(text);
    reader.consume(text.size());
  }
  file.close();
  return copy;
}

std::uint64_t count_tokens(const std::string& path) {
  io::OutputReader reader(io::File::open(path), false);
  std::uint64_t tokens = 0;
  while (!reader.next_token().empty()) ++tokens;
  return tokens;
}

// A checker may accept output unlike the answer, so only an even number of lines a case can be used.
OutputMap map_of(const std::string& answer, std::uint64_t cases, bool has_own_judge) {
  OutputMap map(io::File::open(answer), cases);
  if (map.is_known() || !has_own_judge || map.lines() == 0 || map.lines() % cases != 0) return map;
  return {io::File::open(answer), cases, map.lines() / cases};
}

}  // namespace

AnswerSlicer::AnswerSlicer(Harness& harness, const CaseIndex& index, const std::string& answer)
    : harness_(harness),
      index_(index),
      answer_(plain_copy(answer, harness.scratch())),
      size_(io::File::open(answer_.path()).status().st_size),
      map_(map_of(answer_.path(), index.cases(), harness.settings().has_own_judge())) {}

std::optional<io::ScratchPath> AnswerSlicer::slice(CaseRange range) {
  const auto begin = start_of(range.first);
  const auto end = begin ? end_of(range.last) : std::nullopt;
  if (!begin || !end || *end < *begin) return {};
  io::ScratchPath part(harness_.scratch());
  io::File file = io::File::create(part.path());
  copy_renumbered(answer_.path(), *begin, *end,
                  map_.has_labels() ? 1 - static_cast<std::int64_t>(range.first) : 0, file);
  file.close();
  return part;
}

std::optional<std::uint64_t> AnswerSlicer::start_of(std::uint64_t case_number) {
  if (map_.is_known()) return map_.start_of(case_number);
  if (case_number == 1) return 0;
  if (!starts_.contains(case_number)) starts_[case_number] = match_at(0, run({1, case_number - 1}));
  return starts_[case_number];
}

std::optional<std::uint64_t> AnswerSlicer::end_of(std::uint64_t case_number) {
  if (map_.is_known()) return map_.start_of(case_number + 1);
  if (case_number == index_.cases()) return size_;
  if (!ends_.contains(case_number)) {
    const auto certain = start_from_behind(case_number + 1);
    ends_[case_number] = certain ? certain : guess_end_of(case_number);
  }
  return ends_[case_number];
}

bool AnswerSlicer::is_cut_short(std::uint64_t case_number) {
  const auto end = start_from_behind(case_number + 1);
  return end && end > start_of(case_number + 1);
}

// If the solution is right from this case to the last, its output is the end of the answer.
std::optional<std::uint64_t> AnswerSlicer::start_from_behind(std::uint64_t case_number) {
  const SolutionRun rest = run({case_number, index_.cases()});
  const std::uint64_t theirs = count_tokens(rest.output.path());
  io::OutputReader answer(answer_from(0), false);
  for (std::uint64_t tokens = count_tokens(answer_.path()); tokens > theirs; --tokens) answer.next_token();
  std::ignore = answer.peek_token();
  return match_at(answer.offset(), rest) ? std::optional(answer.offset()) : std::nullopt;
}

// With more wrong cases to come, the end is where the next case's output fits, and for choice after as many
// lines as the solution printed.
std::optional<std::uint64_t> AnswerSlicer::guess_end_of(std::uint64_t case_number) {
  const auto begin = start_of(case_number);
  if (!begin) return {};
  std::vector<std::uint64_t> line_starts;
  io::OutputReader answer(answer_from(*begin), false);
  while (line_starts.size() < kMostLinesSearched && !answer.peek_token().empty()) {
    answer.skip_line();
    std::ignore = answer.peek_token();
    line_starts.push_back(*begin + answer.offset());
  }
  const SolutionRun own = run({case_number, case_number});
  const SolutionRun next = run({case_number + 1, case_number + 1});
  const std::uint64_t lines =
      own.verdict == Status::kOk ? OutputMap(io::File::open(own.output.path()), 0).lines() : 0;
  const auto as_printed =
      lines > 0 && lines <= line_starts.size() ? std::optional(line_starts[lines - 1]) : std::nullopt;
  if (as_printed && (match_at(*as_printed, next) || leaves_enough_lines(*as_printed, case_number + 1)))
    return as_printed;
  const auto fitting = std::ranges::find_if(
      line_starts, [&](std::uint64_t offset) { return match_at(offset, next).has_value(); });
  return fitting != line_starts.end() ? *fitting : as_printed;
}

// Whether the answer has as many lines from `offset` on as the solution prints from that case on.
bool AnswerSlicer::leaves_enough_lines(std::uint64_t offset, std::uint64_t case_number) const {
  const SolutionRun rest = run({case_number, index_.cases()});
  return OutputMap(io::File::open(rest.output.path()), 0).lines() ==
         OutputMap(answer_from(offset), 0).lines();
}

// Where the answer goes on, if the run's whole output stands in it at `offset`.
std::optional<std::uint64_t> AnswerSlicer::match_at(std::uint64_t offset, const SolutionRun& run) const {
  if (run.verdict != Status::kOk) return {};
  Comparison comparison = harness_.settings().comparison;
  const bool is_exact = std::exchange(comparison.is_exact, false);
  const auto mismatch = compare_outputs(answer_from(offset), io::File::open(run.output.path()), comparison);
  if (mismatch && !mismatch->found_ended) return {};
  if (is_exact) {
    const auto differing =
        compare_outputs(answer_from(offset), io::File::open(run.output.path()), {.is_exact = true});
    if (differing && !differing->found_ended) return {};
  }
  return mismatch ? offset + mismatch->expected_offset : size_;
}

SolutionRun AnswerSlicer::run(CaseRange range) const {
  return harness_.run_once(index_.cut(range, harness_.scratch()).path());
}

io::File AnswerSlicer::answer_from(std::uint64_t offset) const {
  io::File file = io::File::open(answer_.path());
  ::lseek(file.descriptor(), static_cast<off_t>(offset), SEEK_SET);
  return file;
}

}  // namespace casemill
