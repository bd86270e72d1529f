#include "io/archive/inflater.h"

#include "io/archive/file_format.h"

namespace casemill::io {

Inflater::Inflater(const File& file, std::uint64_t offset, Format format, std::string subject)
    : file_(file), offset_(offset), subject_(std::move(subject)) {
  LIBISAL(isal_inflate_init)(state_.get());
  state_->crc_flag = format == Format::kGzip ? ISAL_GZIP : ISAL_GZIP_NO_HDR;
}

std::size_t Inflater::read(std::span<char> buffer) {
  state_->next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
  state_->avail_out = static_cast<std::uint32_t>(buffer.size());
  bool is_out_of_input = false;
  while (state_->avail_out == buffer.size() && state_->block_state != ISAL_BLOCK_FINISH) {
    if (is_out_of_input) throw damaged_archive(file_.name(), subject_ + " ends too early");
    if (state_->avail_in == 0) refill();
    is_out_of_input = state_->avail_in == 0;  // ISA-L may still have buffered output.
    if (LIBISAL(isal_inflate)(state_.get()) != ISAL_DECOMP_OK)
      throw damaged_archive(file_.name(), subject_ + " is corrupt");
  }
  return buffer.size() - state_->avail_out;
}

bool Inflater::start_next_gzip_stream() {
  constexpr std::uint8_t kFirstByte = 0x1f;
  // isal_inflate can lose its place in a gzip header that is split between two calls, so buffer all of it.
  if (state_->avail_in < kInputSize / 2) refill();
  if (state_->avail_in == 0 || *state_->next_in != kFirstByte) return false;
  LIBISAL(isal_inflate_reset)(state_.get());
  return true;
}

void Inflater::refill() {
  offset_ -= state_->avail_in;
  state_->next_in = reinterpret_cast<std::uint8_t*>(input_.data());
  state_->avail_in = static_cast<std::uint32_t>(file_.read_at(offset_, input_));
  offset_ += state_->avail_in;
}

}  // namespace casemill::io
