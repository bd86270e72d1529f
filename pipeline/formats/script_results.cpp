#include "pipeline/formats/script_results.h"

#include <filesystem>

#include "io/base/wording.h"

namespace casemill {

namespace fs = std::filesystem;

std::vector<ProgramFile> files_for_script(PackageFolder& folder,
                                          std::initializer_list<std::string_view> left_out) {
  std::vector<ProgramFile> files;
  for (std::vector<std::string> pending = folder.list(""); !pending.empty();) {
    const std::string entry = std::move(pending.back());
    pending.pop_back();
    if (io::is_among(entry, left_out)) continue;
    for (const std::string& name : folder.list(entry)) pending.push_back(io::join_path(entry, name));
    if (const std::string path = folder.path_of(entry); io::is_regular_file(path))
      files.push_back({path, entry});
  }
  return files;
}

// Reading the copy as a package keeps its links from leading outside.
void declare_script_results(PackageFolder& folder, Package& package, const std::string& script_file,
                            const std::string& place,
                            const std::function<std::string(const std::string&)>& name_for) {
  const std::string& root = folder.script().root_of_copy;
  PackageFolder copy(root, package.place.name);
  package.origin_of_hashes = "what " + script_file + " makes";
  for (const ProgramFile& made : copy.has_folder(place) ? copy.files_of(place) : std::vector<ProgramFile>()) {
    const std::string name_in_copy = io::join_path(place, made.name);
    const std::string file = name_for(name_in_copy);
    if (file.empty()) continue;
    const std::string original = fs::path(io::destination_of(made.path)).lexically_relative(root);
    const std::string target = original == name_in_copy ? "" : name_for(original);
    folder.declare(file, target.empty() ? Recipe{.copies = {made.path}} : Recipe{.link = target});
    if (file.ends_with(".in") && folder.is_stored(file) && !folder.script().remakes_tests)
      package.hashes[file] = io::digest_of(io::File::open(made.path));
  }
}

}  // namespace casemill
