#include "io/suite/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <zlib.h>

#include <array>
#include <clocale>

#include "io/base/file.h"
#include "io/base/quoting.h"

namespace casemill::io {
namespace {

constexpr std::size_t kArchiveBlock = 1 << 17;
constexpr std::int64_t kTarBlock = 512;
// Padding after a tar's end marker is far shorter than this.
constexpr int kMostTrailingBlocks = 512;

// libarchive is loaded on first use: with the XML and Unicode libraries that it pulls in, it would add a
// third to the start-up of every run.
void* libarchive_function(const char* name) {
  static void* const library = ::dlopen("libarchive.so.13", RTLD_LAZY);
  void* const function = library != nullptr ? ::dlsym(library, name) : nullptr;
  if (function == nullptr) throw Error("reading an archive needs libarchive.so.13, which cannot be loaded");
  return function;
}

#define LIBARCHIVE(name)                                                 \
  ([] {                                                                  \
    static void* const function = libarchive_function("archive_" #name); \
    return reinterpret_cast<decltype(&archive_##name)>(function);        \
  }())

using ArchiveHandle = std::unique_ptr<archive, decltype(&archive_read_free)>;

ArchiveHandle new_handle() { return {LIBARCHIVE(read_new)(), LIBARCHIVE(read_free)}; }

// libarchive converts members' names to the thread's locale, and drops those that it cannot.
class Utf8Locale {
 public:
  Utf8Locale() : ours_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), previous_(::uselocale(ours_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    ::uselocale(previous_);
    if (ours_ != nullptr) ::freelocale(ours_);
  }

 private:
  locale_t ours_;
  locale_t previous_;
};

}  // namespace

// A tar is decompressed by a layer of its own, which is read to its very end, where the checksum is.
// gzip goes through zlib, because libarchive 3.6 does not verify that format's checksum.
class ArchiveReader::State {
 public:
  explicit State(const std::string& path) : path_(path), file_(File::open(path)) {
    const std::string magic = read_start(path, 2);
    is_zip_ = magic == "PK" && lower_case(path).ends_with(".zip");
    if (is_zip_) {
      // The streaming reader would take a zip that has lost its end for a whole one.
      LIBARCHIVE(read_support_format_zip_seekable)(members.get());
      expect(LIBARCHIVE(read_open_fd)(members.get(), file_.descriptor(), kArchiveBlock), members);
      return;
    }
    if (magic == "\x1f\x8b") {
      gzip_.reset(::gzopen(path.c_str(), "rbe"));
      if (!gzip_) throw SystemError("read", path);
    } else {
      open_decompressor();
    }
    LIBARCHIVE(read_support_format_tar)(members.get());
    expect(LIBARCHIVE(read_open)(members.get(), this, nullptr, supply_tar, nullptr), members);
  }

  void expect(la_ssize_t result, const ArchiveHandle& handle) const {
    if (result >= 0) return;
    const char* const cause = LIBARCHIVE(error_string)(handle.get());
    fail(!failure_.empty() ? failure_ : cause != nullptr ? cause : "its data is corrupt");
  }

  [[noreturn]] void fail(std::string_view cause) const {
    while (cause.ends_with('\n')) cause.remove_suffix(1);
    throw Error("cannot read " + printable(path_) + ": the archive is damaged (" + printable(cause) + ")");
  }

  void expect_proper_end() {
    if (is_zip_) return;
    const bool has_end_marker =
        LIBARCHIVE(filter_bytes)(members.get(), 0) - LIBARCHIVE(read_header_position)(members.get()) >=
        kTarBlock;
    for (int block = 0; block < kMostTrailingBlocks; ++block) {
      const la_ssize_t size = decompress();
      if (size < 0) fail(failure_);
      if (size == 0) break;
    }
    if (!has_end_marker) fail("it ends too early");
  }

 private:
  void open_decompressor() {
    for (const auto support :
         {LIBARCHIVE(read_support_filter_bzip2), LIBARCHIVE(read_support_filter_xz),
          LIBARCHIVE(read_support_filter_lzma), LIBARCHIVE(read_support_filter_lzip),
          LIBARCHIVE(read_support_filter_lz4), LIBARCHIVE(read_support_filter_zstd),
          LIBARCHIVE(read_support_filter_compress), LIBARCHIVE(read_support_format_raw)}) {
      support(raw_.get());
    }
    expect(LIBARCHIVE(read_open_fd)(raw_.get(), file_.descriptor(), kArchiveBlock), raw_);
    archive_entry* entry = nullptr;
    expect(LIBARCHIVE(read_next_header)(raw_.get(), &entry), raw_);
  }

  la_ssize_t decompress() {
    if (gzip_) {
      const int size = ::gzread(gzip_.get(), block_.data(), kArchiveBlock);
      int code = Z_OK;
      ::gzerror(gzip_.get(), &code);
      if (code == Z_OK) return size;
      failure_ = code == Z_BUF_ERROR ? "it ends too early" : "its compressed data is corrupt";
      return -1;
    }
    const la_ssize_t size = LIBARCHIVE(read_data)(raw_.get(), block_.data(), kArchiveBlock);
    if (size < 0) failure_ = "its compressed data is corrupt or ends too early";
    return size;
  }

  static la_ssize_t supply_tar(archive* /*tar*/, void* self, const void** block) {
    *block = static_cast<State*>(self)->block_.data();
    return static_cast<State*>(self)->decompress();
  }

  Utf8Locale locale_;
  std::string path_;
  File file_;
  bool is_zip_ = false;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> gzip_{nullptr, gzclose};
  ArchiveHandle raw_ = new_handle();
  std::array<char, kArchiveBlock> block_;
  std::string failure_;

 public:
  ArchiveHandle members = new_handle();
};

ArchiveReader::ArchiveReader(const std::string& path) : state_(std::make_unique<State>(path)) {}

ArchiveReader::~ArchiveReader() = default;

std::optional<ArchiveMember> ArchiveReader::next() {
  archive_entry* entry = nullptr;
  const int result = LIBARCHIVE(read_next_header)(state_->members.get(), &entry);
  if (result == ARCHIVE_EOF) {
    state_->expect_proper_end();
    return {};
  }
  // A warning here is about a name's encoding or an extension that does not concern the data.
  if (result != ARCHIVE_WARN) state_->expect(result, state_->members);
  const char* const name = LIBARCHIVE(entry_pathname)(entry);
  if (name == nullptr) state_->fail("a member's name cannot be decoded");

  using Kind = ArchiveMember::Kind;
  if (const char* const target = LIBARCHIVE(entry_hardlink)(entry))
    return ArchiveMember{Kind::kHardLink, name, target};
  if (const char* const target = LIBARCHIVE(entry_symlink)(entry))
    return ArchiveMember{Kind::kSymbolicLink, name, target};
  const auto size = static_cast<std::uint64_t>(std::max<la_int64_t>(LIBARCHIVE(entry_size)(entry), 0));
  return ArchiveMember{
      LIBARCHIVE(entry_filetype)(entry) == AE_IFREG ? Kind::kFile : Kind::kOther, name, {}, size};
}

std::size_t ArchiveReader::read(std::span<char> buffer) {
  const la_ssize_t size = LIBARCHIVE(read_data)(state_->members.get(), buffer.data(), buffer.size());
  state_->expect(size, state_->members);
  return size;
}

}  // namespace casemill::io
