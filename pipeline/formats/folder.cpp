#include "pipeline/formats/folder.h"

#include <algorithm>
#include <filesystem>

#include "io/base/quoting.h"
#include "io/text/output_reader.h"

namespace casemill {

namespace fs = std::filesystem;

bool PackageFolder::leads_outside(const std::string& file) {
  const fs::path normal = fs::path(file).lexically_normal();
  return normal.is_absolute() || (!normal.empty() && *normal.begin() == "..");
}

std::string PackageFolder::checked(const std::string& file) const {
  if (leads_outside(file)) refuse("", outside_the_package(file));
  const fs::path normal = fs::path(file).lexically_normal();
  const std::string path = io::join_path(root_, normal.string());
  io::FileStatus status{};
  const bool exists = ::lstat(path.c_str(), &status) == 0;
  const std::string destination =
      exists && S_ISLNK(status.st_mode) ? io::destination_of(path) : identities_.of(path);
  if (!io::join_path(destination, "").starts_with(io::join_path(root_, "")))
    refuse(normal, "it is reached by a link that leads outside the package");
  if (S_ISLNK(status.st_mode)) status = io::status_of(path).value_or(io::FileStatus{});
  if (status.st_mode != 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
    refuse(normal, "it is not a regular file");
  if (S_ISREG(status.st_mode)) files_seen_.try_emplace(normal, status);
  return normal;
}

bool PackageFolder::has_file(const std::string& file) const { return io::is_regular_file(path_of(file)); }

bool PackageFolder::has_folder(const std::string& folder) const {
  const auto status = io::status_of(io::join_path(root_, folder));
  if (!status || !S_ISDIR(status->st_mode)) return false;
  std::ignore = checked(folder);
  return true;
}

std::string PackageFolder::first_of(const std::string& folder,
                                    std::initializer_list<const char*> names) const {
  for (const char* const name : names) {
    std::string file = io::join_path(folder, name);
    if (io::status_of(path_of(file))) return file;
  }
  return "";
}

// The limits are for links between folders, which can make a small tree endless or exponentially large.
std::vector<std::string> PackageFolder::list(const std::string& folder) {
  constexpr std::size_t kMaxEntries = 1'000'000;
  constexpr std::size_t kCostOfAFolder = 50;
  constexpr int kDeepest = 32;
  if (!has_folder(folder)) return {};
  if (std::ranges::count(folder, '/') >= kDeepest)
    refuse(folder, "it lies too deep; does a link make a loop?");
  io::FolderListing listing = io::list_folder(path_of(folder));
  if (listing.error != 0) refuse(folder, io::SystemError("read", "it", listing.error).what());
  entries_listed_ += kCostOfAFolder + listing.names.size();
  if (entries_listed_ > kMaxEntries) refuse("", "it has too many files and folders");
  std::erase_if(listing.names,
                [](const std::string& name) { return io::is_ignored(name, false) || name == "__pycache__"; });
  std::ranges::sort(listing.names);
  return std::move(listing.names);
}

std::vector<ProgramFile> PackageFolder::files_of(const std::string& file_or_folder) {
  if (!has_folder(file_or_folder))
    return {{path_of(file_or_folder), io::split_path(checked(file_or_folder)).name}};
  std::vector<ProgramFile> files;
  collect(file_or_folder, "", files);
  return files;
}

void PackageFolder::collect(const std::string& folder, const std::string& prefix,
                            std::vector<ProgramFile>& files) {
  for (const std::string& name : list(folder)) {
    const std::string entry = io::join_path(folder, name);
    if (has_folder(entry)) {
      collect(entry, prefix + name + '/', files);
    } else {
      files.push_back({path_of(entry), prefix + name});
    }
  }
}

ProgramSource PackageFolder::program_at(const std::string& file_or_folder, Bundle bundle) {
  const std::string name = checked(file_or_folder);
  bundle.files = files_of(name);
  // For a header that lies beside it.
  bundle.header_folders.insert(bundle.header_folders.begin(),
                               path_of(has_folder(name) ? name : io::split_path(name).folder));
  return {name, {}, std::make_shared<const Bundle>(std::move(bundle))};
}

std::string PackageFolder::read_text(const std::string& file) const {
  constexpr std::size_t kLargest = std::size_t{8} << 20;
  if (has_folder(file)) refuse(file, "it is a folder");
  io::OutputReader reader(io::File::open(path_of(file), io::join_path(name_, file)), io::Leniency::kEncoding);
  for (std::size_t size = 1 << 14; size <= kLargest; size *= 2) {
    if (const std::string_view text = reader.peek(size + 1); text.size() <= size) return std::string(text);
  }
  refuse(file, "it is larger than 8 MiB");
}

std::string PackageFolder::stored_name_of(const std::string& file) {
  if (files_seen_.contains(file)) return file;
  const auto [folder, name] = io::split_path(file);
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (is_new) listing->second = io::list_folder(io::join_path(root_, folder));
  const auto compressed = listing->second.compressed_names.find(name);
  const bool is_compressed =
      compressed != listing->second.compressed_names.end() && !listing->second.contains(name);
  return is_compressed ? checked(io::join_path(folder, compressed->second)) : file;
}

std::string PackageFolder::name_of(const std::string& file) const {
  return io::printable(file.empty() ? name_ : io::join_path(name_, file));
}

void PackageFolder::refuse(const std::string& file, const std::string& why) const {
  throw PackageError(name_of(file), why);
}

std::string unsupported(std::string_view what) { return "casemill does not support " + std::string(what); }

std::string outside_the_package(std::string_view file) {
  return "the path " + io::quote(file) + " leads outside the package";
}

}  // namespace casemill
