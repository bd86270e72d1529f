#include "pipeline/programs/precompiled_headers.h"

#include <algorithm>

#include "io/base/ascii.h"
#include "io/base/paths.h"
#include "io/base/staged_output.h"
#include "pipeline/programs/builder.h"
#include "pipeline/programs/bundle.h"

namespace casemill {
namespace {

constexpr std::string_view kHeader = "bits/stdc++.h";

// A macro or a pragma before it could change what it means.
bool starts_with_header(std::string_view source) {
  const auto skip_past = [&](std::string_view end) {
    source.remove_prefix(std::min(source.find(end, 2), source.size() - end.size()) + end.size());
  };
  for (source = io::trimmed(source); source.starts_with("//") || source.starts_with("/*");
       source = io::trimmed(source))
    skip_past(source.starts_with("//") ? "\n" : "*/");
  const std::string_view line = source.substr(0, source.find('\n'));
  return line.starts_with("#include") && line.find(kHeader) != std::string_view::npos;
}

bool can_use_header(const Bundle& bundle) {
  constexpr std::size_t kLongestPreamble = 4096;
  return bundle.files.size() == 1 && bundle.find_language() == language_with_code("cpp") &&
         starts_with_header(io::read_start(bundle.files[0].path, kLongestPreamble));
}

}  // namespace

void PrecompiledHeaders::expect(const ProgramSource& source) {
  try {
    if (!source.bundle || by_user_.contains(source.bundle.get()) || !can_use_header(*source.bundle)) return;
  } catch (const io::Error&) {
    return;  // Its build will say what is wrong.
  }
  ++(by_user_[source.bundle.get()] = &by_flags_[source.compile_flags])->users;
}

// While the header compiles, each other slot builds two programs without it. Three more repay its cost.
bool PrecompiledHeaders::serves(const ProgramSource& source) const {
  const auto user = by_user_.find(source.bundle.get());
  return user != by_user_.end() && user->second->users >= 2 * (slots_ - 1) + 3;
}

void PrecompiledHeaders::compile_for(const ProgramSource& source, Slot& slot) {
  Header& header = *by_user_.at(source.bundle.get());
  if (const std::scoped_lock lock(mutex_); std::exchange(header.is_begun, true)) return;
  if (!io::find_program("g++")) return;  // Clang looks for no such file by itself.

  // GCC takes X.gch in place of X where it fits, and otherwise reads X, which leads on to the real header.
  const std::string folder = scratch_.fresh_path();
  const std::string stub = io::join_path(folder, kHeader);
  io::write_file(stub, "#include_next <" + std::string(kHeader) + ">\n");
  io::Run run = Builder(*language_with_code("cpp"), stub, source.compile_flags,
                        {.sources = {stub}, .product = stub + ".gch"})
                    .compilation(slot);
  // The table of languages says "-x c++".
  std::ranges::replace(run.command, std::string("c++"), std::string("c++-header"));
  if (!slot.run(run).succeeded()) return;
  const std::scoped_lock lock(mutex_);
  header.folder = folder;
}

ProgramSource PrecompiledHeaders::applied_to(ProgramSource source) const {
  const auto user = by_user_.find(source.bundle.get());
  const std::scoped_lock lock(mutex_);
  if (user != by_user_.end() && !user->second->folder.empty())
    source.compile_flags.push_back("-I" + user->second->folder);
  return source;
}

}  // namespace casemill
