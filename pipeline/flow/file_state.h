#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "io/base/stopwatch.h"
#include "pipeline/flow/stages.h"
#include "pipeline/flow/turnstile.h"

namespace casemill {

// The state of one file while its chunks are in the graph.
struct FileState {
  std::size_t index = 0;
  const io::TestFile* test = nullptr;
  std::unique_ptr<FileStages> stages;
  std::optional<io::ChunkReader> reader;
  io::Stopwatch stopwatch;

  std::atomic<bool> can_stop_reading = false;  // Further chunks cannot change the result.
  std::atomic<bool> has_failed = false;
  std::atomic<bool> has_short_cases = false;  // The last chunk that was framed had short, flat cases.

  Turnstile<Chunk*> framing;
  Cursor cursor;  // Guarded by `framing`.

  Turnstile<Chunk*> writing;
  FileResult result;  // Guarded by `writing`.

  // One for each chunk that awaits review, plus one until the last is written. The file finishes at 0.
  std::atomic<std::size_t> holds = 1;
  std::once_flag review_fails;
  std::optional<Failure> review_failure;
};

// Runs one step, adds its time to the chunk's, and returns its failure.
template <class Work>
std::optional<Failure> attempt_step(Chunk& chunk, Stage stage, Work work) {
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

}  // namespace casemill
