#include "pipeline/programs/cached_compilation.h"

#include <fmt/format.h>

#include <sstream>

#include "io/base/numbers.h"
#include "io/base/paths.h"
#include "pipeline/programs/toolchains.h"

namespace casemill {
namespace {

constexpr char kRoleMark = '\0';  // No path holds it.
constexpr std::string_view kListName = "cached-headers";

}  // namespace

CachedCompilation::CachedCompilation(const io::Digest& inputs, const io::Run& compilation,
                                     const BuildPaths& paths, HeaderHasher* headers, io::Cache& cache)
    : paths_(paths),
      headers_(headers),
      cache_(cache),
      products_(io::split_path(paths.product).folder),
      folders_(paths.headers) {
  std::timespec_get(&start_, TIME_UTC);
  folders_.insert(folders_.end(), {products_, paths.temporary});
  io::Hasher hasher;
  hasher.add("compilation").add(inputs);
  for (const std::string& word : std::span(compilation.command).subspan(1)) {
    std::istringstream list(word);  // A class path has several folders.
    for (std::string part; std::getline(list, part, ':');) hasher.add(with_roles(part));
    hasher.add(":");
    for (const std::string_view option : {"-I", "-iquote"}) {
      if (word.starts_with(option)) search_path_.push_back(word.substr(option.size()));
    }
  }
  key_ = hasher.digest();
  for (const char* const variable : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"})
    std::ranges::move(folders_named_by(variable), std::back_inserter(search_path_));
  search_path_.emplace_back("/usr/local/include");
}

std::string CachedCompilation::with_roles(std::string word) const {
  for (std::size_t role = 0; role < folders_.size(); ++role) {
    const std::size_t at = word.find(folders_[role]);
    const std::size_t end = at + folders_[role].size();
    if (at != std::string::npos && at == word.find('/') && (end == word.size() || word[end] == '/'))
      return word.replace(at, folders_[role].size(), kRoleMark + std::to_string(role));
  }
  return word;
}

std::string CachedCompilation::with_folders(const std::string& word) const {
  if (!word.starts_with(kRoleMark))
    return word.starts_with('/') ? word : io::join_path(paths_.directory, word);
  std::string_view rest = std::string_view(word).substr(1);
  const std::string& folder = folders_.at(io::take_number<std::size_t>(rest).value());
  return folder + std::string(rest);
}

std::optional<io::Digest> CachedCompilation::key_with(const std::vector<std::string>& headers) const {
  if (headers_ == nullptr) return key_;
  std::vector<std::string> files;
  for (const std::vector<std::string>* names : {&paths_.sources, &headers}) {
    for (const std::string& name : *names) files.push_back(with_folders(name));
  }
  const std::optional<io::Digest> contents = headers_->digest_of(files, search_path_, start_);
  if (!contents) return {};
  return io::Hasher().add(key_).add_all(headers).add(*contents).digest();
}

std::optional<io::Digest> CachedCompilation::restore() const try {
  std::vector<std::string> headers;
  if (headers_ != nullptr) {
    if (!cache_.fetch(key_, paths_.temporary)) return {};
    const std::string path = io::join_path(paths_.temporary, kListName);
    std::istringstream lines(io::read_start(path, io::File::open(path).size()));
    for (std::string line; std::getline(lines, line);) headers.push_back(line);
  }
  std::optional<io::Digest> key = key_with(headers);
  if (!key || !cache_.fetch(*key, products_)) return {};
  cache_.count_saved_step();
  return key;
} catch (const std::exception&) {
  return {};
}

std::optional<io::Digest> CachedCompilation::store(const std::vector<std::string>& header_lists) const try {
  std::vector<std::string> headers;
  for (const std::string& list : header_lists) {
    for (const std::string& header : read_header_list(list)) {
      // What lies beside a list is casemill's own stub for a precompiled header.
      if (!io::is_within(header, io::split_path(list).folder)) headers.push_back(with_roles(header));
    }
  }
  std::optional<io::Digest> key = key_with(headers);
  if (!key) return {};
  cache_.store(*key, io::items_in(products_));
  if (headers_ != nullptr) {
    const std::string path = io::join_path(paths_.temporary, kListName);
    io::File::create(path).write(fmt::to_string(fmt::join(headers, "\n")));
    cache_.store(key_, {{std::string(kListName), path}});
  }
  return key;
} catch (const std::exception&) {
  return {};
}

bool are_self_contained(const io::CommandLine& flags) {
  return std::ranges::all_of(flags, [](const std::string& flag) {
    const auto starts_with_any = [&](std::initializer_list<std::string_view> prefixes) {
      return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return flag.starts_with(prefix); });
    };
    return flag.size() > 2 && !flag.ends_with("=native")
               ? starts_with_any({"-D", "-I", "-O", "-U", "-W", "-f", "-g", "-m", "-pedantic", "-pthread",
                                  "-static", "-std"}) &&
                     !starts_with_any({"-Wa,", "-Wl,", "-Wp,", "-fauto-profile", "-fplugin", "-fprofile"})
               : flag == "-g" || flag == "-O" || flag == "-w";
  });
}

}  // namespace casemill
