// problem.yaml, and the programs of the jury.
#include "pipeline/formats/kattis.h"

#include <algorithm>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/formats/formats.h"

namespace casemill {
namespace {

using Version = KattisProblem::Version;

constexpr double kLongestSeconds = 1e6;
constexpr double kMaxMib = 1 << 24;

std::uint64_t mebibytes(const Yaml& value, double otherwise) {
  return static_cast<std::uint64_t>(value.number_or(otherwise, 1, kMaxMib) * (1 << 20));
}

void read_version(KattisProblem& problem) {
  const Yaml version = problem.settings["problem_format_version"];
  const std::string name = version ? version.text() : "legacy";
  if (name.starts_with("2023-07") || name == "draft") {
    problem.version = Version::kDraft2023;
  } else if (name.starts_with("2025-09")) {
    problem.version = Version::k2025;
  } else if (name != "legacy" && name != "legacy-icpc") {
    version.fail(unsupported("version " + io::quote(name) + " of the format"));
  }
  problem.package.format += ' ' + io::printable(name);
}

// Legacy packages give part of the type under "validation".
void read_type(KattisProblem& problem) {
  for (const Yaml& words : {problem.settings["type"], problem.settings["validation"]}) {
    for (const std::string& word : words.words()) {
      if (word == "scoring") {
        problem.package.is_scored = true;
      } else if (word == "interactive") {
        problem.rules.interaction = Interaction::kWithChecker;
      } else if (word == "multi-pass") {
        problem.rules.max_passes =
            static_cast<int>(problem.settings["limits"]["validation_passes"].number_or(2, 2, 1e6));
      } else if (word != "pass-fail" && word != "default" && word != "custom" && word != "score") {
        words.fail(unsupported("problems of the type " + io::quote(word)));
      }
    }
  }
  problem.package.answers_are_outputs =
      problem.settings["ans_is_output"].flag_or(!problem.rules.is_interactive_or_multi_pass());
  if (problem.folder.has_folder("static_validator"))
    problem.folder.refuse("static_validator", unsupported("static validators"));
}

void read_constants(const KattisProblem& problem) {
  Constants& constants = problem.package.additions.constants;
  for (const auto& [key, value] : problem.settings["constants"].entries()) {
    constants[key.text()] = constants[key.text() + ".value"] =
        (value.is_map() ? value["value"] : value).text();
    if (!value.is_map()) continue;
    for (const auto& [variant, spelling] : value.entries())
      constants[key.text() + '.' + variant.text()] = spelling.text();
  }
}

// The value of `key` in domjudge-problem.ini, without its quotes.
std::string domjudge_setting(std::string_view text, std::string_view key) {
  for (const std::string_view line : lines_of(text)) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos || io::trimmed(line.substr(0, equals)) != key) continue;
    std::string value(line.substr(equals + 1, line.find_first_of(";#") - equals - 1));
    std::erase_if(value, [](char byte) { return byte == '"' || byte == '\''; });
    return std::string(io::trimmed(value));
  }
  return "";
}

void take_time_limit(KattisProblem& problem, const std::string& file, std::string_view text) {
  if (!problem.package.timing.origin.empty() || text.empty()) return;
  const std::optional<double> seconds = leading_number(text);
  if (!seconds || *seconds <= 0 || *seconds > kLongestSeconds)
    problem.folder.refuse(file, "expected a time limit in seconds, found " + io::quote(text));
  problem.rules.limits.cpu_seconds = *seconds;
  problem.package.timing.origin = "from " + file;
}

void read_limits(KattisProblem& problem) {
  const Yaml limits = problem.settings["limits"];
  TimeLimitPolicy& timing = problem.package.timing;
  const bool is_legacy = problem.version == Version::kLegacy;
  const Yaml multipliers = limits["time_multipliers"];
  timing.margin_below = (is_legacy ? limits["time_multiplier"] : multipliers["ac_to_time_limit"])
                            .number_or(is_legacy ? 5 : 2, 1, 1000);
  timing.margin_above = (is_legacy ? limits["time_safety_margin"] : multipliers["time_limit_to_tle"])
                            .number_or(is_legacy ? 2 : 1.5, 1, 1000);
  timing.resolution = limits["time_resolution"].number_or(1, 0.001, kLongestSeconds);
  if (const Yaml seconds = limits["time_limit"]) {
    problem.rules.limits.cpu_seconds = seconds.number(0.001, kLongestSeconds);
    timing.origin = "from problem.yaml";
  }
  if (problem.folder.has_file(".timelimit"))
    take_time_limit(problem, ".timelimit", io::trimmed(problem.folder.read_text(".timelimit")));
  problem.rules.limits.memory_bytes = mebibytes(limits["memory"], 2048);
  problem.rules.limits.output_bytes = mebibytes(limits["output"], 8);

  // A package can only raise the limits on compilers and validators.
  io::RunLimits& tools = problem.package.additions.tool_limits;
  for (const std::string kind : {"compilation", "validation"}) {
    tools.cpu_seconds = std::max(tools.cpu_seconds, limits[kind + "_time"].number_or(0, 0, kLongestSeconds));
    tools.memory_bytes = std::max(tools.memory_bytes, mebibytes(limits[kind + "_memory"], 1));
  }
  tools.wall_seconds = std::max(tools.wall_seconds, wall_limit_for(tools.cpu_seconds));
}

void read_domjudge_settings(KattisProblem& problem) {
  const std::string file = "domjudge-problem.ini";
  if (!problem.folder.has_file(file)) return;
  const std::string text = problem.folder.read_text(file);
  take_time_limit(problem, file, domjudge_setting(text, "timelimit"));
  for (const std::string key : {"special_compare", "special_run"}) {
    if (!domjudge_setting(text, key).empty() && problem.rules.checker.source.given.empty())
      problem.folder.refuse(file, unsupported(key + ", which names a program that only the judge has"));
  }
}

ProgramSource tool_at(const KattisProblem& problem, const std::string& file_or_folder) {
  Bundle bundle{.constants = problem.package.additions.constants,
                .tool_limits = problem.package.additions.tool_limits};
  return problem.folder.program_at(file_or_folder, std::move(bundle));
}

// The entries of a folder, without the headers, notes and binaries that may lie among its programs.
std::vector<std::string> programs_in(PackageFolder& folder, const std::string& place) {
  std::vector<std::string> programs;
  if (place.empty()) return programs;
  for (const std::string& name : folder.list(place)) {
    const std::string lower = io::lower_case(name);
    const auto ends_it = [&](const char* ending) { return lower.ends_with(ending); };
    if (!lower.starts_with("readme") &&
        std::ranges::none_of(std::array{".h", ".hh", ".hpp", ".md", ".txt", ".class", ".exe", ".bin", ".pyc"},
                             ends_it))
      programs.push_back(io::join_path(place, name));
  }
  return programs;
}

// Empty if there is none. With `may_be_the_program`, as in the newer versions, the folder is itself the
// program, unless all that it holds is another folder.
ProgramSource sole_program(const KattisProblem& problem, const std::string& place, bool may_be_the_program) {
  const std::vector<std::string> programs = programs_in(problem.folder, place);
  if (programs.empty()) return {};
  if (may_be_the_program && (programs.size() > 1 || !problem.folder.has_folder(programs[0])))
    return tool_at(problem, place);
  if (programs.size() > 1) problem.folder.refuse(place, unsupported("more than one program here"));
  return tool_at(problem, programs[0]);
}

void read_checker(KattisProblem& problem) {
  const io::CommandLine validation = problem.settings["validation"].words();
  const bool needs_program =
      std::ranges::count(validation, "custom") > 0 || problem.rules.is_interactive_or_multi_pass();
  CheckerChoice& checker = problem.rules.checker;
  checker.arguments = problem.settings["validator_flags"].words();
  const std::string place = problem.folder.first_of("", {"output_validator", "output_validators"});
  if (!needs_program && problem.version == Version::kLegacy) {
    if (!programs_in(problem.folder, place).empty())
      problem.package.findings.push_back(
          Finding::skipped(place, "problem.yaml does not say \"validation: custom\""));
    return;
  }
  checker.source = sole_program(problem, place, place == "output_validator");
  if (!checker.source.given.empty()) {
    checker.convention = CheckerChoice::Convention::kKattis;
  } else if (needs_program) {
    problem.folder.refuse("problem.yaml",
                          "this kind of problem needs an output validator, and the package has none");
  }
}

void read_validators(const KattisProblem& problem) {
  Package& package = problem.package;

  for (const char* const place : {"input_validators", "input_format_validators"}) {
    for (const std::string& program : programs_in(problem.folder, place))
      package.add_validator(tool_at(problem, program), ValidatorConvention::kKattis);
  }
  if (problem.folder.has_folder("answer_validators"))
    package.findings.push_back(
        Finding::skipped("answer_validators", "this is BAPCtools' own addition to the format"));
}

void read_included_files(const KattisProblem& problem) {
  for (const std::string& language : problem.folder.list("include")) {
    if (!problem.folder.has_folder("include/" + language)) continue;
    for (ProgramFile& file : problem.folder.files_of("include/" + language))
      problem.package.additions.included.push_back({std::move(file), language});
  }
}

// A near miss for problem.yaml, such as problem.yml or Problem.yaml. Empty if there is none.
std::string misnamed_settings_among(std::span<const std::string> names) {
  const auto found = std::ranges::find_if(names, [](const std::string& name) {
    return io::is_among(io::lower_case(name), {"problem.yaml", "problem.yml", "problem.yaml.txt"}) &&
           name != "problem.yaml";
  });
  return found == names.end() ? "" : *found;
}

bool is_kattis_package(const ListedFolder& folder) {
  const auto has = [&](const char* name) { return folder.listing.contains(name); };
  return (has("data") || has("submissions")) && (has("problem.yaml") || has("domjudge-problem.ini") ||
                                                 !misnamed_settings_among(folder.listing.names).empty());
}

std::string explain_incomplete_kattis(const ListedFolder& folder) {
  if (folder.listing.find("problem.yaml")) return "it has problem.yaml, but no data/";
  return folder.listing.find("submissions") && folder.listing.find("data")
             ? "it has data/ and submissions/, but no problem.yaml"
             : "";
}

// Looser than is_kattis_package, so that the material of an incomplete package is not taken for tests either.
bool resembles_kattis_package(const std::string& path) {
  const io::FolderListing listing = io::list_folder(path);
  if (listing.find("problem.yaml") || listing.find("domjudge-problem.ini")) return true;
  const std::optional<std::string> data = listing.find("data");
  if (!data) return false;
  const io::FolderListing groups = io::list_folder(io::join_path(path, *data));
  return groups.find("sample") || groups.find("secret");
}

bool is_kattis_material(const ListedFolder& folder, const std::string& name) {
  // Tests of the validators, which older packages call "bad".
  if (name.starts_with("invalid_") || name == "bad") {
    const auto [root, own_name] = io::split_path(io::real_path(io::join_path(folder.path, ".")));
    return io::lower_case(own_name) == "data" && resembles_kattis_package(root);
  }
  return io::is_among(name, {"attachments", "generators", "submissions", "include", "graders", "statement",
                             "problem_statement", "solution", "input_validators", "input_format_validators",
                             "answer_validators", "output_validator", "output_validators", "static_validator",
                             "input_visualizer", "output_visualizer"}) &&
         resembles_kattis_package(folder.path);
}

void read_kattis(PackageFolder& folder, Package& package) {
  KattisProblem problem{folder, package};
  if (const std::string misnamed = misnamed_settings_among(folder.list(""));
      !misnamed.empty() && !folder.has_file("problem.yaml"))
    folder.refuse(misnamed, "no judge reads this file; rename it problem.yaml");
  problem.generators = problem.read_yaml(folder.first_of("generators", {"generators.yaml"}));
  problem.settings = problem.read_yaml(folder.first_of("", {"problem.yaml"}));
  read_version(problem);
  read_type(problem);
  read_constants(problem);
  read_limits(problem);
  read_checker(problem);
  read_domjudge_settings(problem);
  read_validators(problem);
  read_included_files(problem);
  package.grader = sole_program(problem, "graders", false);
  read_kattis_data(problem);
  note_ungenerated_tests(problem);
  read_kattis_submissions(problem);
  package.output_limit_is_open = !problem.settings["limits"]["output"];
}

}  // namespace

extern const Format kKattisFormat{"Kattis",    "problem.yaml beside data/", is_kattis_package,
                                  read_kattis, is_kattis_material,          explain_incomplete_kattis};

}  // namespace casemill
