#include "pipeline/programs/run_directory.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "io/base/error.h"
#include "io/base/paths.h"

namespace casemill {

namespace fs = std::filesystem;

// This usually leaves the directory empty, so that it can be used again.
FreshDirectory::~FreshDirectory() {
  for (const std::string& name : entries_) ::unlink(io::join_path(path(), name).c_str());
}

void FreshDirectory::add(std::span<const ProgramFile> extra_files) {
  for (const ProgramFile& extra_file : extra_files) {
    entries_.push_back(extra_file.name.substr(0, extra_file.name.find('/')));
    const fs::path place = io::join_path(path(), extra_file.name);
    if (extra_file.name.find('/') != std::string::npos) io::make_directories(place.parent_path());
    std::error_code error;
    fs::remove(place, error);
    if (extra_file.is_linked) {
      fs::create_symlink(extra_file.path, place, error);
    } else {
      fs::copy_file(extra_file.path, place, error);
    }
    if (error) throw io::SystemError("copy", extra_file.path, error.value());
  }
}

RunDirectory::RunDirectory(const io::ScratchDirectory& scratch, std::span<const ProgramFile> extra_files,
                           const NamedFiles& names, const io::File& input)
    : FreshDirectory(scratch, extra_files), names_(names) {
  if (names.input.empty()) return;
  // A copy and not a link, so that the solution cannot damage the test.
  io::File copy = io::File::create(io::join_path(path(), names.input));
  io::copy_whole(input, copy);
  copy.close();
}

std::optional<std::uint64_t> RunDirectory::output_size() const {
  const auto status = io::status_of(io::join_path(path(), names_.output));
  if (!status || !S_ISREG(status->st_mode)) return {};
  return status->st_size;
}

void RunDirectory::copy_output(const io::File& destination) const {
  const io::File output = io::File::open(io::join_path(path(), names_.output));
  io::copy_whole(output, destination);

  // Writing a block at the offset where the output ends detects a full disk, a quota and ulimit -f alike.
  constexpr std::size_t kBlock = 4096;
  const std::string probe_path = io::join_path(path(), ".casemill-probe");
  io::File probe = io::File::create(probe_path, names_.output);
  ::lseek(probe.descriptor(), static_cast<off_t>(output.size()), SEEK_SET);
  probe.write(std::string(kBlock, ' '));
  probe.close();
}

std::string RunDirectory::stray_file() const {
  std::string first;
  std::error_code error;
  for (fs::directory_iterator entry(path(), error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name != names_.input && name != names_.output && !name.starts_with('.') &&
        std::ranges::count(entries_, name) == 0 && (first.empty() || name < first))
      first = name;
  }
  return first;
}

io::CommandLine with_absolute_paths(io::CommandLine command, const NamedFiles& names) {
  for (std::string& word : command) {
    if (word.find_first_of("./") != std::string::npos && word != names.input && word != names.output &&
        io::status_of(word))
      word = fs::absolute(word);
  }
  return command;
}

}  // namespace casemill
