#include "pipeline/programs/precompiled_headers.h"

#include <algorithm>

#include "io/base/ascii.h"
#include "io/base/paths.h"
#include "io/base/staged_output.h"
#include "pipeline/programs/bundle.h"

namespace casemill {
namespace {

// A macro or a pragma before it could change what it means.
bool starts_with_header(std::string_view source) {
  const auto skip_past = [&](std::string_view end) {
    source.remove_prefix(std::min(source.find(end, 2), source.size() - end.size()) + end.size());
  };
  for (source = io::trimmed(source); source.starts_with("//") || source.starts_with("/*");
       source = io::trimmed(source))
    skip_past(source.starts_with("//") ? "\n" : "*/");
  const std::string_view line = source.substr(0, source.find('\n'));
  return line.starts_with("#include") && line.find(PrecompiledHeaders::kHeader) != std::string_view::npos;
}

bool can_use_header(const Bundle& bundle) {
  constexpr std::size_t kLongestPreamble = 4096;
  return bundle.files.size() == 1 && bundle.find_language() == language_with_code("cpp") &&
         starts_with_header(io::read_start(bundle.files[0].path, kLongestPreamble));
}

}  // namespace

void PrecompiledHeaders::expect(const ProgramSource& source) {
  try {
    if (!source.bundle || by_user_.contains(source) || !can_use_header(*source.bundle)) return;
  } catch (const io::Error&) {
    return;  // Its build will say what is wrong.
  }
  ++(by_user_[source] = &by_flags_[source.flags_for(*language_with_code("cpp"))])->users;
}

void PrecompiledHeaders::note_cached(const ProgramSource& source) {
  const std::scoped_lock lock(mutex_);
  if (const auto user = by_user_.find(source); user != by_user_.end()) ++user->second->cached;
}

// While the header compiles, each other slot builds two programs without it, and three more repay its cost.
// One program that is not in the cache has probably just been edited, and says nothing about the rest.
bool PrecompiledHeaders::pays_to_begin(const Header& header) const {
  const int left = header.users - header.cached - header.compiled + 1;
  return !header.is_begun && header.compiled > std::max(header.cached, 1) && left >= 2 * (slots_ - 1) + 2;
}

std::string PrecompiledHeaders::folder_for(const ProgramSource& source, const Compile& compile) {
  std::unique_lock lock(mutex_);
  const auto user = by_user_.find(source);
  if (user == by_user_.end()) return "";
  Header& header = *user->second;
  ++header.compiled;
  if (!pays_to_begin(header) || !io::find_program("g++")) return header.folder;  // Clang ignores a .gch.
  header.is_begun = true;
  lock.unlock();

  // GCC takes X.gch in place of X where it fits, and otherwise reads X, which leads on to the real header.
  const std::string folder = scratch_.fresh_path();
  io::write_file(io::join_path(folder, kHeader), "#include_next <" + std::string(kHeader) + ">\n");
  if (!compile(folder)) return "";
  lock.lock();
  return header.folder = folder;
}

}  // namespace casemill
