#include "pipeline/formats/hydro_detection.h"

#include <re2/re2.h>

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/formats/hydro_names.h"
#include "pipeline/formats/yaml.h"

namespace casemill {
namespace {

// Whether the key is Hydro's, and its value has the form that Hydro gives it.
bool is_hydro_setting(const std::string& key, const Yaml& value, const io::FolderListing& neighbours) {
  if (value.is_list())
    return key == "cases" && std::ranges::any_of(value.items(), [](const Yaml& item) {
             return item.is_map() && item.any_of({"input", "output"});
           });
  if (io::is_among(key, {"checker", "validator", "interactor"}))
    return value.is_map() ? static_cast<bool>(value["file"]) : neighbours.contains(value.text());
  if (value.is_map()) return false;
  const std::string text = io::lower_case(value.text());
  if (key == "time") return RE2::FullMatch(text, R"([\d.]+[mu]?s)");
  if (key == "memory") return RE2::FullMatch(text, R"([\d.]+[kmg]b?)");
  return key == "type" && io::is_among(text, {"default", "interactive", "submit_answer", "communication",
                                              "objective", "remote_judge"});
}

bool looks_like_a_test(const std::string& name) {
  const std::string lower = io::lower_case(name);
  return lower.find(".in") != std::string::npos || lower.starts_with("input");
}

bool has_numbered_tests(const io::FolderListing& listing) {
  const std::set<std::string> names(listing.names.begin(), listing.names.end());
  return std::ranges::any_of(
      names, [&](const std::string& name) { return hydro_test_named(name, names).has_value(); });
}

bool holds_hydro_tests(const ListedFolder& folder) {
  const std::string name = folder.listing.contains("config.yaml") ? "config.yaml" : "config.yml";
  if (!folder.listing.contains(name) || !io::is_regular_file(io::join_path(folder.path, name))) return false;
  const bool has_tests = std::ranges::any_of(folder.listing.names, looks_like_a_test);
  try {
    const io::PathParts file = io::split_path(io::real_path(io::join_path(folder.path, name)));
    const std::string text = PackageFolder(file.folder, "").read_text(file.name);
    const Yaml config = Yaml::parse(text, name);
    if (!config.is_map()) return text.empty() && has_numbered_tests(folder.listing);
    if (config["subtasks"].is_list() || config["checker_type"]) return true;
    bool has_foreign_key = false;
    for (const auto& [key, value] : config.entries()) {
      if (is_hydro_setting(key.text(), value, folder.listing)) return has_tests || value.is_list();
      has_foreign_key |= !hydro_schema().knows(key.text());
    }
    return has_tests && !has_foreign_key;
  } catch (const io::Error&) {
    return has_tests;  // It may hold the rules for those tests, so the reader must report what is wrong with
                       // it.
  }
}

}  // namespace

Schema hydro_schema() {
  return {
      "type time memory cases subtasks filename checker checker_type validator interactor multi_pass "
      "user_extra_files judge_extra_files time_limit_rate memory_limit_rate redirect",
      "subType target score manager num_processes langs detail answers outputs", "time_limit memory_limit"};
}

bool is_hydro_package(const ListedFolder& folder) {
  if (holds_hydro_tests(folder)) return true;
  if (!folder.listing.contains("testdata")) return false;
  // This is how Hydro exports a problem.
  const std::string tests = io::join_path(folder.path, "testdata");
  return folder.listing.contains("problem.yaml") || holds_hydro_tests({tests, io::list_folder(tests)});
}

}  // namespace casemill
