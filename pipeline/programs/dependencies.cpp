#include "pipeline/programs/dependencies.h"

#include <set>

#include "io/base/paths.h"
#include "io/process/command_line.h"

namespace casemill {
namespace {

auto ticks_of(const std::timespec& time) { return std::pair(time.tv_sec, time.tv_nsec); }

// The library's own headers test for one another, and those change only with the toolchain.
bool is_library_header(const std::string& path) {
  return path.starts_with("/usr/include/") || path.find("/lib/gcc/") != std::string::npos ||
         path.find("/include/c++/") != std::string::npos;
}

// Each of these makes a build depend on something that the compiler does not list.
bool has_unlisted_input(std::string_view text) {
  return std::ranges::any_of(
      std::array{"__has_include", "__DATE__", "__TIME__", "__TIMESTAMP__", ".incbin", ".include", "#embed"},
      [&](const char* sign) { return text.find(sign) != std::string_view::npos; });
}

// An #include may have named "/usr/include/sys/time.h" as "time.h" or "sys/time.h", and so on.
void add_namesakes(const std::string& file, const std::string& folder, io::Hasher& hasher) {
  constexpr int kDeepestName = 3;
  std::size_t slash = file.size();
  for (int depth = 0; depth < kDeepestName && slash > 0 && slash != std::string::npos; ++depth) {
    slash = file.rfind('/', slash - 1);
    hasher.add(io::is_regular_file(io::join_path(folder, file.substr(slash + 1))) ? "+" : "");
  }
}

}  // namespace

// Unlike -MD, this variable works for several sources at once.
void list_headers_in(const std::string& path, io::Run& compilation) {
  if (path.find(' ') == std::string::npos) compilation.environment.push_back("SUNPRO_DEPENDENCIES=" + path);
}

std::vector<std::string> read_header_list(const std::string& path) {
  std::set<std::string> files;
  for (std::string& word : io::split_words(io::read_start(path, io::File::open(path).size()))) {
    if (word != "\n" && !word.ends_with(':')) files.insert(std::move(word));
  }
  return {files.begin(), files.end()};
}

HeaderHasher::Contents HeaderHasher::contents_of(const std::string& path) {
  const std::optional<io::FileStatus> status = io::status_of(path);
  if (!status || !S_ISREG(status->st_mode)) return {};
  const std::pair identity(status->st_dev, status->st_ino);
  if (const std::scoped_lock lock(mutex_);
      ticks_of(known_[identity].change_time) == ticks_of(status->st_ctim))
    return known_[identity];
  const std::string text = io::read_start(path, status->st_size);
  Contents contents{status->st_ctim};
  if (is_library_header(path) || !has_unlisted_input(text)) contents.digest = io::Hasher().add(text).digest();
  const std::scoped_lock lock(mutex_);
  return known_[identity] = contents;
}

std::optional<io::Digest> HeaderHasher::digest_of(const std::vector<std::string>& files,
                                                  std::vector<std::string> folders,
                                                  std::timespec unchanged_since) {
  io::Hasher hasher;
  for (const std::string& file : files) {
    const Contents contents = contents_of(file);
    if (!contents.digest || ticks_of(contents.change_time) > ticks_of(unchanged_since)) return {};
    hasher.add(*contents.digest);
    // A name in quotes is first looked for beside the file that includes it.
    const std::string folder = io::split_path(file).folder;
    if (!is_library_header(file) && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  for (const std::string& folder : folders) {
    for (const std::string& file : files) add_namesakes(file, folder, hasher);
  }
  return hasher.digest();
}

}  // namespace casemill
