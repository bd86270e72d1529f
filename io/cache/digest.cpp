#include "io/cache/digest.h"

#include <fmt/format.h>

#include <array>

namespace casemill::io {

Hasher& Hasher::add_bytes(std::string_view bytes) {
  ::sha256_update(&state_, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  return *this;
}

Hasher& Hasher::add(std::string_view text) {
  return add_bytes(fmt::format("{}:", text.size())).add_bytes(text);
}

Hasher& Hasher::add_all(std::span<const std::string> texts) {
  add(std::to_string(texts.size()));
  for (const std::string& text : texts) add(text);
  return *this;
}

Digest Hasher::digest() const {
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> bytes{};
  sha256_ctx finished = state_;
  ::sha256_digest(&finished, bytes.size(), bytes.data());
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Digest digest_of(const File& file) {
  Hasher hasher;
  read_whole(file, [&](std::string_view block) { hasher.add_bytes(block); });
  return hasher.digest();
}

}  // namespace casemill::io
