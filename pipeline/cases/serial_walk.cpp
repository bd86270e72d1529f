#include "pipeline/cases/serial_walk.h"

namespace casemill {

void walk_serially(io::File input, const Reading& reading, const std::function<bool(Walker&)>& visit_chunk) {
  walk_serially(std::move(input), reading, Cursor(*reading.layout), visit_chunk);
}

void walk_serially(io::File input, const Reading& reading, Cursor cursor,
                   const std::function<bool(Walker&)>& visit_chunk) {
  constexpr std::size_t kSerialChunk = 1 << 18;
  constexpr std::size_t kWindow = 4 << 20;  // Smaller than the flow graph's, since every job may have one.
  io::ReadOptions options = reading.options();
  options.window_size = kWindow;
  io::ChunkReader reader(std::move(input), options);
  io::TextChunk chunk;
  io::Tokens tokens;
  for (bool wanted = true; wanted && !chunk.is_last;) {
    reader.next(chunk, kSerialChunk);
    reading.tokenize(chunk, tokens);
    Walker walker(reading, chunk, tokens, cursor);
    try {
      wanted = visit_chunk(walker);
    } catch (Failure& failure) {
      reader.expect_unchanged();
      if (failure.offset) failure.position = reader.locate(chunk, *failure.offset);
      throw;
    }
  }
  reader.expect_unchanged();
}

}  // namespace casemill
