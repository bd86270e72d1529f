#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "io/base/stopwatch.h"
#include "pipeline/flow/stages.h"
#include "pipeline/flow/turnstile.h"

namespace casemill {

// A file on its way through the graph.
struct FileFlow {
  std::size_t index = 0;
  const io::TestFile* test = nullptr;
  std::unique_ptr<FileStages> stages;
  std::optional<io::ChunkReader> reader;
  io::Stopwatch stopwatch;

  std::atomic<bool> needs_no_more = false;  // Further chunks cannot change the result.
  std::atomic<bool> has_failed = false;
  std::atomic<bool> has_short_cases = false;  // Flat ones, in the latest chunk to be framed.

  Turnstile<Chunk*> framing;
  Cursor cursor;  // Behind `framing`.

  Turnstile<Chunk*> writing;
  FileResult result;  // Behind `writing`.

  // What keeps the file from finishing: one hold for each chunk that awaits its review, and one until the
  // last chunk is written.
  std::atomic<std::size_t> holds = 1;
  std::once_flag review_fails;
  std::optional<Failure> review_failure;
};

}  // namespace casemill
