#pragma once

// What a command plugs into the one flow graph.

#include <functional>
#include <memory>

#include "io/files/test_file.h"
#include "pipeline/flow/chunk.h"
#include "pipeline/result/file_result.h"

namespace casemill {

// The position of an offset in the chunk at hand. Cheap for a file only when asked in ascending order.
using Locate = std::function<io::TextPosition(std::size_t offset)>;

// What a command does with one file. Whatever a member throws fails that file alone.
class FileStages {
 public:
  virtual ~FileStages() = default;

  // For chunks in any order and at once.
  virtual void solve(Chunk& /*chunk*/) {}

  // For solved chunks in order, one at a time, up to and including the first that failed.
  virtual void write(Chunk& /*chunk*/, const Locate& /*locate*/) {}

  // For each chunk that `write` has had, in any order and at once, if Needs::reviews is set. This is for work
  // on whole cases that were joined there, which would otherwise hold up every later chunk. The chunk's text
  // is gone.
  virtual void review(Chunk& /*chunk*/) {}

  // After the last chunk, whether or not the file has failed.
  virtual void finish(FileResult& /*result*/) {}
};

struct Stages {
  struct Needs {
    Reading reading;
    bool shares_output = false;  // Chunks are written in order across files too.
    bool may_be_costly = false;  // A few bytes can take long to solve.
    std::size_t largest_chunk = std::size_t{1} << 20;
    bool reviews = false;  // See FileStages::review. Files then finish in no order.
  };

  Needs needs;
  // Null skips the file. Called for one file at a time, so it should leave I/O to the FileStages.
  std::function<std::unique_ptr<FileStages>(const io::TestFile&)> open;
};

}  // namespace casemill
