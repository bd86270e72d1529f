#pragma once

#include <atomic>
#include <span>

#include "pipeline/flow/file_state.h"
#include "pipeline/flow/graph.h"

namespace casemill {

// Splits the inputs into chunks, in order. Every file yields at least one chunk, even if it fails.
class Cutter {
 public:
  Cutter(std::span<const io::TestFile> files, const Stages& stages, const FlowOptions& options);

  // Reads the next chunk, or returns false when no input is left. If the file cannot be opened or read, the
  // chunk holds the failure and is the last of its file. One thread at a time.
  [[nodiscard]] bool cut(Chunk& chunk) noexcept;

  // Reads a small file as one chunk. This runs in parallel, since opening is most of a small file's cost.
  void read_whole(Chunk& chunk) const;

  // Adjusts the size of later chunks after one is solved. A chunk's integers should fit in cache, and an
  // expensive chunk should take about a millisecond, to balance the cores. Thread-safe.
  void record_cost(const Chunk& chunk, double seconds);

  [[nodiscard]] bool is_one_chunk() const { return files_.size() == 1 && is_small(files_[0]); }

 private:
  [[nodiscard]] bool is_small(const io::TestFile& file) const;
  void open_next(Chunk& chunk);

  const std::span<const io::TestFile> files_;
  const Stages& stages_;
  const FlowOptions& options_;
  std::atomic<std::size_t> chunk_size_;
  std::size_t next_file_ = 0;
  std::shared_ptr<FileState> current_;
  std::uint64_t next_index_ = 0;
  std::uint64_t next_sequence_ = 0;
};

}  // namespace casemill
