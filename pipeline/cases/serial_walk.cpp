#include "pipeline/cases/serial_walk.h"

namespace casemill {

void walk_serially(io::File input, const Reading& reading, const std::function<bool(Walker&)>& visit_chunk) {
  constexpr std::size_t kSerialChunk = 1 << 18;
  io::ChunkReader reader(std::move(input), reading.options());
  io::TextChunk chunk;
  io::Tokens tokens;
  Cursor cursor(*reading.layout);
  for (bool wanted = true; wanted && !chunk.is_last;) {
    reader.next(chunk, kSerialChunk);
    tokens.read(chunk.text, *reading.kernel);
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
