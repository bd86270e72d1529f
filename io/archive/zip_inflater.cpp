#include "io/archive/zip_inflater.h"

#include <memory>
#include <vector>

#include "io/archive/lazy_libraries.h"

namespace casemill::io {

void inflate_member(const File& zip, const ZipEntry& entry,
                    const std::function<void(std::string_view)>& consume) {
  constexpr std::size_t kBlock = 1 << 18;
  std::vector<char> packed(kBlock);
  std::vector<char> plain(kBlock);
  const auto state = std::make_unique<inflate_state>();
  LIBISAL(inflate_init)(state.get());
  state->crc_flag = ISAL_GZIP_NO_HDR;  // Bare Deflate, and a CRC-32 of what comes out.

  std::uint64_t offset = entry.data_offset;
  std::uint64_t unread = entry.size;
  while (state->block_state != ISAL_BLOCK_FINISH) {
    if (state->avail_in == 0) {
      state->next_in = reinterpret_cast<std::uint8_t*>(packed.data());
      state->avail_in = static_cast<std::uint32_t>(zip.read_at(offset, packed));
      offset += state->avail_in;
      if (state->avail_in == 0 && state->avail_out > 0) throw damaged_member(zip, entry, "ends too early");
    }
    state->next_out = reinterpret_cast<std::uint8_t*>(plain.data());
    state->avail_out = kBlock;
    if (LIBISAL(inflate)(state.get()) != ISAL_DECOMP_OK) throw damaged_member(zip, entry, "is corrupt");
    const std::size_t size = kBlock - state->avail_out;
    if (size > unread) throw mismatched_member(zip, entry);
    unread -= size;
    consume({plain.data(), size});
  }
  if (unread > 0) throw mismatched_member(zip, entry);
  if (state->crc != entry.checksum) throw damaged_member(zip, entry, "has a wrong checksum");
}

}  // namespace casemill::io
