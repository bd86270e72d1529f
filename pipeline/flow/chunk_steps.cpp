#include "pipeline/flow/chunk_steps.h"

#include "io/base/quoting.h"

namespace casemill {
namespace {

// Runs one step, adds its time to the chunk's, and returns its failure.
template <class Work>
std::optional<Failure> attempt(Chunk& chunk, Stage stage, Work work) {
  const io::Stopwatch stopwatch;
  std::optional<Failure> failure;
  try {
    work();
  } catch (...) {
    failure = current_failure();
  }
  chunk.seconds[static_cast<std::size_t>(stage)] += stopwatch.seconds();
  return failure;
}

// Gives a failure its line and column. A mapped file that is truncated in mid-run reads as NUL bytes, so then
// the truncation is reported in place of the bad token.
Failure examined(Failure failure, const Chunk& chunk) {
  auto& reader = chunk.file->reader;
  if (!reader || !failure.offset) return failure;
  try {
    reader->expect_unchanged();
    if (chunk.text.window && chunk.text.window->is_damaged())
      throw io::SystemError("read", chunk.file->test->input.name, EIO);
    failure.position = reader->locate(chunk.text, *failure.offset);
  } catch (...) {
    return current_failure();
  }
  return failure;
}

}  // namespace

ChunkSteps::ChunkSteps(std::span<const io::TestFile> files, const Stages& stages, const FlowOptions& options)
    : needs_(stages.needs), options_(options), file_count_(files.size()), cutter_(files, stages, options) {
  results_.reserve(files.size());
}

bool ChunkSteps::cut(Chunk& chunk) noexcept {
  bool has_work = false;
  attempt(chunk, Stage::kCut, [&] { has_work = cutter_.cut(chunk); });
  return has_work;
}

void ChunkSteps::tokenize(Chunk& chunk) noexcept {
  if (chunk.failure) return;
  chunk.failure = attempt(chunk, Stage::kTokenize, [&] {
    if (chunk.awaits_reading) cutter_.read_whole(chunk);
    chunk.tokens.read(chunk.text.text, *needs_.reading.kernel);
  });
}

void ChunkSteps::frame(Chunk& chunk) noexcept {
  FileFlow& file = *chunk.file;
  chunk.entry.phase = Cursor::Phase::kFailed;
  if (!chunk.failure && file.cursor.phase != Cursor::Phase::kFailed) {
    chunk.failure = attempt(chunk, Stage::kFrame, [&] {
      chunk.entry = file.cursor;
      CaseVisitor nobody({.values = false, .plain_cases = true});
      Walker(needs_.reading, chunk.text, chunk.tokens, file.cursor).walk(nobody);
    });
  }
  chunk.cases_after = file.cursor.whole_cases();
  if (chunk.failure) file.cursor.phase = Cursor::Phase::kFailed;
  if (chunk.failure || (needs_.reading.ignores_extra && file.cursor.phase == Cursor::Phase::kAfterCases))
    file.needs_no_more = true;
}

void ChunkSteps::solve(Chunk& chunk) noexcept {
  if (chunk.entry.phase == Cursor::Phase::kFailed || chunk.file->has_failed) return;
  const double before = chunk.seconds[static_cast<std::size_t>(Stage::kSolve)];
  // Solving checks all that framing did and more, so its failure is the earlier one and replaces framing's.
  if (auto failure = attempt(chunk, Stage::kSolve, [&] { chunk.file->stages->solve(chunk); }))
    chunk.failure = std::move(failure);
  chunk.is_solved = true;
  cutter_.note_cost(chunk, chunk.seconds[static_cast<std::size_t>(Stage::kSolve)] - before);
}

std::shared_ptr<FileFlow> ChunkSteps::write(Chunk& chunk) noexcept {
  FileFlow& file = *chunk.file;
  if (!file.has_failed) {
    if (auto failure = attempt(chunk, Stage::kWrite, [&] { write_in_order(chunk); })) {
      if (failure->case_number > 0) file.result.cases = failure->case_number - 1;
      file.result.fail(examined(*std::move(failure), chunk));
      file.has_failed = file.needs_no_more = true;
    }
  }
  if (chunk.text.is_last && file.stages) finish(chunk);
  chunk.text.window.reset();
  std::shared_ptr<FileFlow> released = std::move(chunk.file);
  if (!chunk.text.is_last) return nullptr;

  file.result.seconds = file.stopwatch.seconds();
  if (needs_.runs_programs && file.result.status == Status::kOk) return released;
  record(std::move(released));
  return nullptr;
}

void ChunkSteps::finish(Chunk& chunk) {
  FileFlow& file = *chunk.file;
  const auto failure = attempt(chunk, Stage::kWrite, [&] {
    if (file.reader) file.result.bytes = file.reader->size();
    file.reader.reset();
    file.stages->finish(file.result);
  });
  if (failure) file.result.fail(*failure);
}

void ChunkSteps::write_in_order(Chunk& chunk) const {
  FileFlow& file = *chunk.file;
  if (chunk.is_solved) {
    file.result.cases = chunk.cases_after;
    file.stages->write(chunk, [&](std::size_t offset) { return file.reader->locate(chunk.text, offset); });
    if (options_.bytes_done != nullptr && !needs_.runs_programs)
      *options_.bytes_done += chunk.text.text.size();
  }
  if (chunk.failure) throw Failure(*chunk.failure);
  if (chunk.text.is_last && file.reader) file.reader->expect_unchanged();
}

void ChunkSteps::run(std::shared_ptr<FileFlow> file) noexcept {
  const io::Stopwatch stopwatch;
  try {
    file->stages->run(file->result);
  } catch (...) {
    file->result.fail(current_failure());
  }
  file->result.seconds += stopwatch.seconds();
  run_seconds_ += stopwatch.seconds();
  record(std::move(file));
}

void ChunkSteps::record(std::shared_ptr<FileFlow> file) {
  if (file->result.has_failed()) file->stages.reset();
  if (options_.bytes_done != nullptr && (needs_.runs_programs || file->result.status == Status::kSkipped))
    *options_.bytes_done += file->result.bytes;

  const std::scoped_lock lock(results_mutex_);
  const std::size_t index = file->index;
  early_results_.emplace(index, std::move(file));
  while (auto due = early_results_.extract(results_.size())) {
    FileFlow& next = *due.mapped();
    try {
      if (next.stages) next.stages->publish();
    } catch (...) {
      next.result.fail(current_failure());
    }
    try {
      if (options_.on_result) options_.on_result(next.result);
    } catch (...) {
      next.result.fail(current_failure());
    }
    results_.push_back(std::move(next.result));
  }
}

std::vector<FileResult> ChunkSteps::take_results() {
  if (results_.size() != file_count_)
    throw io::Error("internal error: some inputs were lost in the flow graph");
  return std::move(results_);
}

}  // namespace casemill
