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

void PackageFolder::declare(const std::string& file, Recipe recipe) {
  constexpr std::size_t kMaxRecipes = 200'000;
  if (recipes_.size() == kMaxRecipes) refuse("", "it declares too many files");
  if (!recipe.link.empty()) recipe.link = checked(recipe.link);
  if (recipe.link.empty() || !is_stored(file)) recipes_[checked(file)] = std::move(recipe);
}

std::string PackageFolder::resolved(const std::string& file) const {
  constexpr int kLongestChain = 40;
  std::string name = file;
  for (int step = 0; step < kLongestChain && !recipes_.empty(); ++step) {
    const auto recipe = recipes_.find(name);
    if (recipe == recipes_.end()) {
      const std::string target =
          fs::path(io::destination_of(io::join_path(root_, name))).lexically_relative(root_);
      return recipes_.contains(target) && !io::status_of(path_of(name)) ? target : name;
    }
    if (recipe->second.link.empty()) break;
    name = recipe->second.link;
  }
  return name;
}

bool PackageFolder::is_stored(const std::string& file) {
  return io::is_regular_file(path_of(file)) || stored_name_of(file) != file;
}

bool PackageFolder::has_file(const std::string& file) const {
  if (io::is_regular_file(path_of(file))) return true;
  const auto recipe = recipes_.find(resolved(file));
  return recipe != recipes_.end() ? !recipe->second.is_optional : recipes_.contains(file);
}

bool PackageFolder::is_stored_folder(const std::string& folder) const {
  const auto status = io::status_of(io::join_path(root_, folder));
  if (!status || !S_ISDIR(status->st_mode)) return false;
  std::ignore = checked(folder);
  return true;
}

std::set<std::string> PackageFolder::declared_in(const std::string& folder) const {
  const std::string prefix = io::join_path(folder, "");
  std::set<std::string> names;
  for (auto entry = recipes_.lower_bound(prefix); entry != recipes_.end() && entry->first.starts_with(prefix);
       ++entry) {
    const std::string& file = entry->first;
    if (!entry->second.is_optional)
      names.insert(file.substr(prefix.size(), file.find('/', prefix.size()) - prefix.size()));
  }
  return names;
}

bool PackageFolder::has_folder(const std::string& folder) const {
  const auto inside = recipes_.lower_bound(folder + '/');
  return is_stored_folder(folder) || (inside != recipes_.end() && inside->first.starts_with(folder + '/'));
}

std::string PackageFolder::first_of(const std::string& folder,
                                    std::initializer_list<const char*> names) const {
  for (const char* const name : names) {
    std::string file = io::join_path(folder, name);
    if (has_file(file) || has_folder(file)) return file;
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
  io::FolderListing listing =
      is_stored_folder(folder) ? io::list_folder(path_of(folder)) : io::FolderListing{};
  if (listing.error != 0) refuse(folder, io::SystemError("read", "it", listing.error).what());
  entries_listed_ += kCostOfAFolder + listing.names.size();
  if (entries_listed_ > kMaxEntries) refuse("", "it has too many files and folders");
  std::erase_if(listing.names,
                [](const std::string& name) { return io::is_ignored(name, false) || name == "__pycache__"; });
  std::set<std::string> names = declared_in(folder);
  names.insert(listing.names.begin(), listing.names.end());
  return {names.begin(), names.end()};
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

ProgramSource PackageFolder::program_among_neighbours(const std::string& file, Bundle bundle) {
  if (!is_source(file)) {
    bundle.files = {{path_of(file), "run"}};
    return {checked(file), {}, std::make_shared<const Bundle>(std::move(bundle))};
  }
  const std::string folder = io::split_path(file).folder;
  const Language* const language = language_of(file);
  for (const std::string& name :
       language != nullptr && !language->is_c_or_cpp() ? list(folder) : std::vector<std::string>()) {
    const std::string other = io::join_path(folder, name);
    if (language_of(name) == language && has_file(other))
      bundle.included.push_back({{path_of(other), name}, "", IncludedFile::Role::kLibrary});
  }
  return program_at(file, std::move(bundle));
}

std::vector<std::string> PackageFolder::sources_named(const std::string& folder, std::string_view stem) {
  std::vector<std::string> files;
  for (const std::string& name : list(folder)) {
    if (fs::path(name).stem() == stem && is_source(name)) files.push_back(io::join_path(folder, name));
  }
  std::ranges::stable_sort(files, {}, [](const std::string& file) {
    const Language* const language = language_of(file);
    return language == nullptr                   ? 3
           : language->is_c_or_cpp()             ? 0
           : language->interpreter.names.empty() ? 1
                                                 : 2;
  });
  return files;
}

std::string PackageFolder::read_text(const std::string& file) const {
  constexpr std::size_t kLargest = std::size_t{8} << 20;
  if (has_folder(file)) refuse(file, "it is a folder");
  std::string path = path_of(resolved(file));
  if (const auto recipe = recipes_.find(resolved(file)); recipe != recipes_.end() && !io::status_of(path)) {
    if (recipe->second.copies.empty()) return recipe->second.text;
    path = recipe->second.copies[0];
  }
  io::OutputReader reader(io::File::open(path, io::join_path(name_, file)), io::Leniency::kEncoding);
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

std::string text_of_source(const ProgramFile& file) {
  constexpr std::size_t kLongest = 1 << 20;
  const auto status = io::status_of(file.path);
  return status && S_ISREG(status->st_mode)
             ? io::read_start(file.path, std::min<std::size_t>(status->st_size, kLongest))
             : "";
}

std::string language_code_of(const std::string& file) {
  const Language* const language = language_of(file);
  return language != nullptr ? io::split_words(language->codes)[0] : fs::path(file).extension().string();
}

std::string unsupported(std::string_view what) { return "casemill does not support " + std::string(what); }

std::string outside_the_package(std::string_view file) {
  return "the path " + io::quote(file) + " leads outside the package";
}

}  // namespace casemill
