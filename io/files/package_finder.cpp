#include "io/files/package_finder.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <unordered_set>

#include "io/archive/packing.h"
#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "io/files/non_tests.h"
#include "io/files/unpacker.h"

namespace casemill::io {
namespace {

// Whether a YAML file has one of these keys at its top level. It only guesses, since io has no YAML parser.
bool has_hydro_key(const std::string& path, std::initializer_list<std::string_view> keys) {
  constexpr std::size_t kEnough = 1 << 16;
  if (!is_regular_file(path) || ::access(path.c_str(), R_OK) != 0) return false;
  std::string text = '\n' + read_start(path, kEnough);
  // So that any encoding, any quoting and any line ends will do.
  std::erase_if(text,
                [](char byte) { return static_cast<signed char>(byte) <= 0 || byte == '"' || byte == '\''; });
  std::ranges::replace_if(
      text, [](char byte) { return byte == '{' || byte == ',' || byte == '\r'; }, '\n');
  return std::ranges::any_of(keys, [&](std::string_view key) {
    return text.find('\n' + std::string(key) + ':') != std::string::npos;
  });
}

// All sorts of programs have a config.yaml, so it takes more than the name.
bool holds_hydro_tests(const std::string& path, const FolderListing& listing) {
  const std::string config_name = listing.contains("config.yaml") ? "config.yaml" : "config.yml";
  if (!listing.contains(config_name)) return false;
  const auto is_test = [](const std::string& name) {
    const std::string lower = lower_case(name);
    return lower.find(".in") != std::string::npos || lower.starts_with("input");
  };
  const std::string config = join_path(path, config_name);
  if (has_hydro_key(config, {"subtasks", "checker_type"})) return true;
  if (std::ranges::none_of(listing.names, is_test)) return false;
  return status_of(config).value_or(FileStatus{}).st_size == 0 ||
         has_hydro_key(config,
                       {"type", "time", "memory", "cases", "filename", "checker", "validator", "score"});
}

std::uint64_t size_of_tree(const std::string& folder) {
  constexpr std::uint64_t kCostOfAnEntry = 4096;
  std::uint64_t bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    bytes += kCostOfAnEntry + (entry.is_regular_file() ? entry.file_size() : 0);
  return bytes;
}

class PackageFinder {
 public:
  explicit PackageFinder(UnpackLimits limits) : unpacker_(limits), room_for_inner_(limits.bytes) {}

  void add(const std::string& path) {
    const auto status = status_of(path);
    if (!status) return fail(path, SystemError("read", path).what());
    top_ = without_trailing_slashes(path);
    has_result_ = false;
    if (S_ISDIR(status->st_mode)) {
      search(top_, top_, 0);
    } else if (is_archive(path)) {
      search_archive(path, path, 0);
    }
    if (!has_result_)
      fail(top_, "no package found in " + printable(top_) +
                     ": looked for problem.yaml beside data/, problem.xml, and config.yaml among tests");
  }

  FoundPackages finish() && {
    std::ranges::sort(found_.places, natural_less, &PackagePlace::name);
    found_.extracted = std::move(unpacker_).release();
    return std::move(found_);
  }

 private:
  // A contest's archive may hold one for each problem. More than that is how a bomb is made.
  static constexpr int kDeepestArchive = 2;

  void fail(const std::string& name, std::string error) {
    found_.places.push_back({.name = name, .error = std::move(error)});
    has_result_ = true;
  }

  void note_skipped(const std::string& name, const std::string& reason) {
    found_.notes.push_back("skipped " + printable(name) + ": " + reason);
  }

  // Marks a place as searched, and returns whether it was already. A path that only leads to what an earlier
  // one found still counts as having a result.
  bool is_known(const std::string& real, bool is_named) {
    const bool is_new = searched_.insert(real).second;
    has_result_ |= !is_new && (is_named || packages_.contains(real));
    return !is_new;
  }

  // Each folder is searched once, whatever links lead to it. `depth` counts the archives that `top` lies in.
  void search(const std::string& top, const std::string& top_name, int depth) {
    for (std::vector pending{top}; !pending.empty();) {
      const std::string path = std::move(pending.back());
      pending.pop_back();
      const std::string name = top_name + path.substr(top.size());
      if (is_known(identities_.real_folder(path), path == top)) continue;
      const FolderListing listing = list_folder(path);
      if (listing.error != 0) fail(name, SystemError("read", name, listing.error).what());
      if (const auto format = package_format_of(path, listing)) {
        packages_.insert(identities_.real_folder(path));
        found_.places.push_back({path, name, *format, depth > 0, top_});
        has_result_ = true;
        continue;
      }
      const auto is_telling = [](const std::string& entry) {
        return entry.ends_with(".in") || entry == "problem.yaml";
      };
      if (const auto entry = std::ranges::find_if(listing.names, is_telling); entry != listing.names.end())
        note_skipped(name, "it holds " + printable(*entry) + ", but is no package");
      const auto earlier = std::ssize(pending);
      for (const std::string& entry : listing.names) {
        if (is_folder_to_search(join_path(path, entry), join_path(name, entry), depth))
          pending.push_back(join_path(path, entry));
      }
      std::reverse(pending.begin() + earlier, pending.end());  // The first name is to be taken next.
    }
  }

  // If the entry is an archive, this searches it before returning false.
  bool is_folder_to_search(const std::string& path, const std::string& name, int depth) {
    const auto status = status_of(path);
    const bool is_folder = status && S_ISDIR(status->st_mode);
    if (is_ignored(split_path(path).name, is_folder)) return false;
    if (!status) note_skipped(name, "it is a dangling link");
    if (status && S_ISREG(status->st_mode) && is_archive_name(name)) search_archive(path, name, depth);
    return is_folder;
  }

  void search_archive(const std::string& path, const std::string& name, int depth) {
    if (is_known(real_path(path), depth == 0)) return;
    if (depth == kDeepestArchive) return note_skipped(name, "it lies too deep in archives");
    if (depth > 0 && room_for_inner_ == 0)
      return fail(name, "refusing " + printable(name) +
                            ": archives in archives expand past the limit; raise it with --archive-limit");
    try {
      const std::string folder = unpacker_.extract(path);
      if (depth > 0) room_for_inner_ -= std::min(room_for_inner_, size_of_tree(folder));
      search(folder, name, depth + 1);
    } catch (const Error& error) {
      std::string message = error.what();
      if (const std::size_t at = message.find(path); at != std::string::npos)
        message.replace(at, path.size(), printable(name));
      fail(name, message);
    }
  }

  Unpacker unpacker_;
  std::uint64_t room_for_inner_;  // Archives in archives share one limit.
  PathIdentities identities_;
  std::unordered_set<std::string> searched_;
  std::unordered_set<std::string> packages_;
  FoundPackages found_;
  std::string top_;          // The user's path that is being searched.
  bool has_result_ = false;  // Whether it has led to a package or an error.
};

}  // namespace

std::optional<PackageFormat> package_format_of(const std::string& path, const FolderListing& listing) {
  const auto has = [&](const char* name) { return listing.contains(name); };
  if ((has("problem.yaml") || has("domjudge-problem.ini")) && (has("data") || has("submissions")))
    return PackageFormat::kKattis;
  if (has("problem.xml")) return PackageFormat::kPolygon;
  if (holds_hydro_tests(path, listing)) return PackageFormat::kHydro;
  if (!has("testdata")) return {};
  // As Hydro exports a problem.
  const std::string tests = join_path(path, "testdata");
  return has("problem.yaml") || holds_hydro_tests(tests, list_folder(tests))
             ? std::optional(PackageFormat::kHydro)
             : std::nullopt;
}

FoundPackages find_packages(std::span<const std::string> paths, UnpackLimits limits) {
  PackageFinder finder(limits);
  for (const std::string& path : paths) finder.add(path);
  return std::move(finder).finish();
}

}  // namespace casemill::io
