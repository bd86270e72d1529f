#pragma once

#include <atomic>
#include <span>

#include "pipeline/flow/file_flow.h"
#include "pipeline/flow/graph.h"

namespace casemill {

// Hands out the inputs as chunks, in order. Every file gets at least one, and its last says so.
class Cutter {
 public:
  Cutter(std::span<const io::TestFile> files, const Stages& stages, const FlowOptions& options);

  // Cutting is these three calls in a row, by one thread at a time.
  // Gives `chunk` its file and its numbers, or returns false when all are out.
  [[nodiscard]] bool assign(Chunk& chunk);
  // Gives it its text. Throws what opening or reading the file throws.
  void fill(Chunk& chunk);
  // A chunk that has failed by now becomes its file's last.
  void hand_over(Chunk& chunk) noexcept;

  // Reads a chunk that is a whole small file. That is left to the parallel stage, since opening files is
  // most of what small ones cost.
  void read_whole(Chunk& chunk) const;

  // Sizes later chunks by one that has been solved: their integers should stay in cache, and costly values
  // should be shared out among the cores a millisecond at a time. Any thread.
  void note_cost(const Chunk& chunk, double seconds);

  [[nodiscard]] bool is_one_chunk() const { return files_.size() == 1 && is_small(files_[0]); }

 private:
  [[nodiscard]] bool is_small(const io::TestFile& file) const;
  void open_next(Chunk& chunk);

  const std::span<const io::TestFile> files_;
  const Stages& stages_;
  const FlowOptions& options_;
  std::atomic<std::size_t> chunk_size_;
  std::size_t next_file_ = 0;
  std::shared_ptr<FileFlow> current_;
  std::uint64_t next_index_ = 0;
  std::uint64_t next_sequence_ = 0;
};

}  // namespace casemill
