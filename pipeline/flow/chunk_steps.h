#pragma once

#include "pipeline/flow/cutter.h"
#include "pipeline/flow/ordered_results.h"

namespace casemill {

// The work of each node in the flow graph. No step throws: a failure is stored in the chunk and passed on,
// because later stages wait for every chunk.
class ChunkSteps {
 public:
  ChunkSteps(std::span<const io::TestFile> files, const Stages& stages, const FlowOptions& options);

  // Serial. Returns false when no input is left.
  [[nodiscard]] bool cut(Chunk& chunk) noexcept { return cutter_.cut(chunk); }
  void tokenize(Chunk& chunk) noexcept;
  // Must be called in order within a file.
  void frame(Chunk& chunk) noexcept;
  void solve(Chunk& chunk) noexcept;
  // Must be called in order within a file. Afterwards the chunk can be reused, unless it awaits review.
  void write(Chunk& chunk) noexcept;
  void review(Chunk& chunk) noexcept;

  [[nodiscard]] bool is_one_chunk() const { return cutter_.is_one_chunk(); }
  // Throws unless every file has a result, since a lost chunk would otherwise end the graph without an error.
  [[nodiscard]] std::vector<FileResult> take_results() { return results_.take(); }

 private:
  void write_in_order(Chunk& chunk) const;
  // Decrements FileState::holds. At zero, finishes the file and records its result.
  void release(Chunk& chunk);
  static void finish(Chunk& chunk);

  const Stages::Needs& needs_;
  const FlowOptions& options_;
  Cutter cutter_;
  OrderedResults results_;
};

}  // namespace casemill
