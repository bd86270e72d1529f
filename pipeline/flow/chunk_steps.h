#pragma once

#include <map>
#include <mutex>

#include "pipeline/flow/cutter.h"

namespace casemill {

// What the graph's nodes do to a chunk. None throws: a failure travels on as a value, since every later
// step waits for that chunk.
class ChunkSteps {
 public:
  ChunkSteps(std::span<const io::TestFile> files, const Stages& stages, const FlowOptions& options);

  // One thread at a time. False when the inputs are used up.
  [[nodiscard]] bool cut(Chunk& chunk) noexcept;
  void tokenize(Chunk& chunk) noexcept;
  // In order within a file.
  void frame(Chunk& chunk) noexcept;
  void solve(Chunk& chunk) noexcept;
  // In order within a file. The chunk is then free. Returns its file if that now awaits `run`.
  [[nodiscard]] std::shared_ptr<FileFlow> write(Chunk& chunk) noexcept;
  // May block.
  void run(std::shared_ptr<FileFlow> file) noexcept;

  [[nodiscard]] bool is_one_chunk() const { return cutter_.is_one_chunk(); }
  [[nodiscard]] double run_seconds() const { return run_seconds_; }
  // Throws unless every file has a result, since a lost message would end the graph quietly.
  [[nodiscard]] std::vector<FileResult> take_results();

 private:
  void write_in_order(Chunk& chunk) const;
  static void finish(Chunk& chunk);
  void record(std::shared_ptr<FileFlow> file);

  const Stages::Needs& needs_;
  const FlowOptions& options_;
  const std::size_t file_count_;
  Cutter cutter_;
  std::atomic<double> run_seconds_ = 0;

  std::mutex results_mutex_;
  std::vector<FileResult> results_;
  std::map<std::size_t, std::shared_ptr<FileFlow>> early_results_;
};

}  // namespace casemill
