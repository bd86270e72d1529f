#include "io/archive/decompressor.h"

#include <unistd.h>
#include <zstd_errors.h>

#include <vector>

#include "io/archive/file_format.h"
#include "io/archive/inflater.h"
#include "io/archive/lazy_libraries.h"

namespace casemill::io {
namespace {

constexpr std::size_t kInputBlock = 1 << 17;

Error out_of_memory(const File& file) {
  return unreadable_archive(file.name(), "there is not enough memory to decompress it");
}

bool has_data_from(const File& file, std::uint64_t offset) {
  bool has_data = false;
  read_range(file, offset, std::max(offset, file.size()), [&](std::string_view bytes) {
    has_data = has_data || bytes.find_first_not_of('\0') != std::string_view::npos;
  });
  return has_data;
}

// libarchive 3.6 does not verify gzip checksums, so gzip has its own decompressor.
class GzipDecompressor final : public Decompressor {
 public:
  explicit GzipDecompressor(const File& file)
      : file_(file), inflater_(file, 0, Inflater::Format::kGzip, "its compressed data") {}

  std::size_t read(std::span<char> buffer) override {
    std::size_t size = inflater_.read(buffer);
    while (size == 0 && inflater_.start_next_gzip_stream()) size = inflater_.read(buffer);
    return size;
  }

  [[nodiscard]] bool has_trailing_data() const override {
    return has_data_from(file_, inflater_.end_offset());
  }

 private:
  const File& file_;
  Inflater inflater_;
};

// libarchive rejects the windows above 128 MiB that `zstd --long` can use, so zstd has its own decompressor.
class ZstdDecompressor final : public Decompressor {
 public:
  explicit ZstdDecompressor(const File& file) : file_(file) {
    if (!context_) throw out_of_memory(file);
    const int widest = LIBZSTD(dParam_getBounds)(ZSTD_d_windowLogMax).upperBound;
    LIBZSTD(DCtx_setParameter)(context_.get(), ZSTD_d_windowLogMax, widest);
  }

  std::size_t read(std::span<char> buffer) override {
    ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
    while (output.pos == 0) {
      if (unread_.pos == unread_.size) unread_ = {input_.data(), file_.read(input_), 0};
      if (unread_.size == 0 && is_between_frames_) break;
      const std::size_t result = LIBZSTD(decompressStream)(context_.get(), &output, &unread_);
      const ZSTD_ErrorCode error = LIBZSTD(getErrorCode)(result);
      if (error == ZSTD_error_memory_allocation) throw out_of_memory(file_);
      if (error == ZSTD_error_dictionary_wrong)
        throw unreadable_archive(file_.name(), "it needs a zstd dictionary; decompress it first");
      // has_trailing_data() tells whether what follows the last frame is only padding.
      if (error == ZSTD_error_prefix_unknown) break;
      if (error != ZSTD_error_no_error) throw damaged_archive(file_.name(), "its compressed data is corrupt");
      is_between_frames_ = result == 0;
      if (is_between_frames_) end_of_frame_ = position();
      if (unread_.size == 0 && output.pos == 0 && !is_between_frames_)
        throw damaged_archive(file_.name(), "its compressed data ends too early");
    }
    return output.pos;
  }

  [[nodiscard]] bool has_trailing_data() const override { return has_data_from(file_, end_of_frame_); }

 private:
  [[nodiscard]] std::uint64_t position() const {
    return ::lseek(file_.descriptor(), 0, SEEK_CUR) - (unread_.size - unread_.pos);
  }

  const File& file_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{LIBZSTD(createDCtx)(), LIBZSTD(freeDCtx)};
  std::vector<char> input_ = std::vector<char>(kInputBlock);
  ZSTD_inBuffer unread_{};
  std::uint64_t end_of_frame_ = 0;
  bool is_between_frames_ = false;
};

class LibarchiveDecompressor final : public Decompressor {
 public:
  explicit LibarchiveDecompressor(const File& file) : file_(file) {
    for (const auto support : {LIBARCHIVE(read_support_filter_bzip2), LIBARCHIVE(read_support_filter_xz),
                               LIBARCHIVE(read_support_filter_lzma), LIBARCHIVE(read_support_filter_lzip),
                               LIBARCHIVE(read_support_filter_lz4), LIBARCHIVE(read_support_filter_compress),
                               LIBARCHIVE(read_support_format_raw), LIBARCHIVE(read_support_format_empty)}) {
      support(handle_.get());
    }
    expect(LIBARCHIVE(read_open_fd)(handle_.get(), file.descriptor(), kInputBlock));
    archive_entry* entry = nullptr;
    is_empty_ = expect(LIBARCHIVE(read_next_header)(handle_.get(), &entry)) == ARCHIVE_EOF;
  }

  std::size_t read(std::span<char> buffer) override {
    return is_empty_ ? 0 : expect(LIBARCHIVE(read_data)(handle_.get(), buffer.data(), buffer.size()));
  }

  [[nodiscard]] bool has_trailing_data() const override {
    return has_data_from(file_, LIBARCHIVE(filter_bytes)(handle_.get(), -1));
  }

 private:
  la_ssize_t expect(la_ssize_t result) {
    if (result >= 0) return result;
    if (LIBARCHIVE(errno)(handle_.get()) == ENOMEM) throw out_of_memory(file_);
    throw damaged_archive(file_.name(), "its compressed data is corrupt or ends too early");
  }

  const File& file_;
  ArchiveHandle handle_ = new_archive_handle();
  bool is_empty_ = false;
};

}  // namespace

std::unique_ptr<Decompressor> open_decompressor(const File& file) {
  const FileFormat packing = detect_format(file);
  if (packing == FileFormat::kGzip) return std::make_unique<GzipDecompressor>(file);
  if (packing == FileFormat::kZstd) return std::make_unique<ZstdDecompressor>(file);
  return std::make_unique<LibarchiveDecompressor>(file);
}

}  // namespace casemill::io
