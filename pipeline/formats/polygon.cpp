// problem.xml: its programs, and their own tests.
#include "pipeline/formats/polygon.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "pipeline/formats/formats.h"

namespace casemill {
namespace {

using Node = pugi::xml_node;

std::string attribute(Node node, const char* name) { return node.attribute(name).value(); }

// For a type such as "cpp.g++17" or "python.pypy3". Empty if the file's name is to tell.
std::string language_of_type(std::string_view type) {
  if (type.starts_with("python")) {
    if (type.find('3') == std::string_view::npos) return "python2";
    return type.find("pypy") != std::string_view::npos && io::find_program("pypy3") ? "pypy3" : "python3";
  }
  for (const char* const code : {"cpp", "java", "kotlin", "rust"}) {
    if (type.starts_with(code) && !type.starts_with("javascript")) return code;
  }
  return type.starts_with("c.") ? "c" : type.starts_with("pas") ? "pascal" : "";
}

// Old code often fails under a new standard. Polygon's oldest compilers name none.
io::CommandLine flags_for_type(const std::string& type) {
  std::string year;
  if (type == "pas.dpr" || type == "pascal.dpr") return {"-Mdelphi"};
  if (!type.starts_with("cpp")) return {};
  if (RE2::PartialMatch(type, R"((?:g\+\+|ms20)(11|14|17|20|23))", &year)) return {"-std=gnu++" + year};
  return type == "cpp.g++" || type == "cpp.ms" ? io::CommandLine{"-std=gnu++11"} : io::CommandLine{};
}

// Empty for a solution that is not to be run.
std::optional<Expectation> meaning_of_tag(const XmlFile& xml, Node node) {
  using enum Verdict;
  const auto failing_by = [](VerdictSet verdicts) {
    return Expectation{.permitted = verdicts | VerdictSet{kAccepted}, .required = verdicts};
  };
  const std::string tag = attribute(node, "tag");
  if (tag == "main" || tag == "accepted") return Expectation{.permitted = {kAccepted}};
  if (tag == "rejected") return failing_by(kAnyFailure);
  if (tag == "wrong-answer" || tag == "presentation-error") return failing_by({kWrongAnswer, kOutputLimit});
  if (tag == "time-limit-exceeded") return failing_by({kTimeLimit});
  if (tag == "time-limit-exceeded-or-accepted") return Expectation{.permitted = {kAccepted, kTimeLimit}};
  if (tag == "time-limit-exceeded-or-memory-limit-exceeded") return failing_by({kTimeLimit, kMemoryLimit});
  if (tag == "memory-limit-exceeded") return failing_by({kMemoryLimit});
  if (tag == "runtime-error") return failing_by({kRuntimeError});
  if (tag == "failed") return failing_by(kAnyFailure | VerdictSet{kError});
  if (tag != "do-not-run") xml.fail(node, unsupported("the tag " + io::quote(tag)));
  return {};
}

// An extra tag takes the place of the solution's own, on a group or a test set.
std::vector<std::size_t> read_tags(const PolygonProblem& problem, Node solution, Expectation whole) {
  std::vector<std::size_t> expectations;
  for (const Node extra : solution.child("extra-tags").children("extra-tag")) {
    const PolygonProblem::Label wanted{attribute(extra, "testset"), attribute(extra, "group")};
    Expectation part = meaning_of_tag(problem.xml, extra).value_or(Expectation{});
    part.scope_name = wanted.group.empty() ? wanted.test_set : "group " + wanted.group;
    whole.scope.resize(problem.labels.size(), true);
    for (const auto& [test_set, group] : problem.labels) {
      const bool is_covered = (wanted.test_set.empty() || wanted.test_set == test_set) &&
                              (wanted.group.empty() || wanted.group == group);
      if (is_covered) whole.scope[part.scope.size()] = false;
      part.scope.push_back(is_covered);
    }
    if (std::ranges::count(part.scope, true) == 0)
      problem.package.findings.push_back(Finding::unjudged(
          "problem.xml", "an extra tag is for " + io::quote(part.scope_name) + ", which has no tests"));
    if (!part.required.has(Verdict::kAccepted)) whole.required = kAnyOutcome;
    expectations.push_back(problem.package.add(std::move(part)));
  }
  expectations.insert(expectations.begin(), problem.package.add(std::move(whole)));
  return expectations;
}

void read_solutions(const PolygonProblem& problem, Node assets) {
  Package& package = problem.package;
  for (const Node solution : assets.child("solutions").children("solution")) {
    Submission submission{problem.program_in(solution, "solution")};
    if (std::optional<Expectation> meaning = meaning_of_tag(problem.xml, solution)) {
      submission.expectations = read_tags(problem, solution, *std::move(meaning));
    } else {
      submission.known_result = Finding::skipped(submission.source.given, "its tag is do-not-run");
    }
    if (attribute(solution, "tag") == "main") package.model_solutions = {package.submissions.size()};
    package.submissions.push_back(std::move(submission));
  }
}

auto resources_of(const PolygonProblem& problem) {
  return problem.xml.root().child("files").child("resources").children("file");
}

// A source with the program's entry point: any Pascal program, as solutions are then units.
bool is_driver(const ProgramFile& file) {
  static const RE2 kUnit(R"((?im)^\s*unit\s)", RE2::Latin1);
  if (language_code_of(file.name) == "pascal") return !RE2::PartialMatch(text_of_source(file), kUnit);
  return io::is_among(io::lower_case(std::filesystem::path(file.name).stem().string()), {"grader", "main"});
}

// A resource that names no assets is a library for the jury's programs. Headers are found where they lie.
std::vector<IncludedFile> resources_for(const PolygonProblem& problem, const char* asset) {
  using Role = IncludedFile::Role;
  const bool is_solution = std::string_view(asset) == "solution";
  std::vector<IncludedFile> files;
  for (const Node resource : resources_of(problem)) {
    const std::string name = problem.file_at(resource, attribute(resource, "path"));
    const std::string location = attribute(resource, "location");
    const ProgramFile file{problem.package.path_of(name), location.empty()
                                                              ? io::split_path(name).name
                                                              : problem.file_at(resource, location)};
    const auto is_at = [&](const char* stage) {
      return !resource.child("stages").find_child_by_attribute("stage", "name", stage).empty();
    };
    const std::string types =
        resource.attribute("for-types").as_string(resource.attribute("for-type").value());
    const std::string language = !is_solution                  ? ""
                                 : types.starts_with("python") ? "python3"
                                                               : language_of_type(types);
    if (!resource.child("assets").find_child_by_attribute("asset", "name", asset).empty()) {
      const bool is_compiled = is_source(name) && (is_at("compile") || !is_at("run"));
      files.push_back({file, language,
                       is_compiled    ? (is_driver(file) ? Role::kDriver : Role::kPart)
                       : is_at("run") ? Role::kCompanion
                                      : Role::kLibrary});
    } else if (!is_solution && resource.child("assets").first_child().empty() &&
               (is_source(name) || name.ends_with(".jar")) && problem.folder.has_file(name)) {
      files.push_back({file, "", Role::kLibrary});
    }
  }
  return files;
}

void read_additions(const PolygonProblem& problem) {
  Bundle& additions = problem.package.additions;
  additions.included = resources_for(problem, "solution");
  additions.header_folders = {problem.folder.path_of("files")};
  for (const Node resource : resources_of(problem)) {
    const std::string folder =
        io::split_path(problem.package.path_of(problem.file_at(resource, attribute(resource, "path"))))
            .folder;
    if (std::ranges::count(additions.header_folders, folder) == 0) additions.header_folders.push_back(folder);
  }
}

void check_assets(const PolygonProblem& problem, Node assets) {
  problem.check(assets,
                {"checker interactor validator validators solutions scorer arbiter programs strategy"});
  for (const char* const name : {"scorer", "arbiter", "programs", "strategy"}) {
    if (!assets.child(name).first_child().empty())
      problem.xml.fail(assets.child(name), unsupported(fmt::format("Polygon's <{}>", name)));
  }
}

void read_judging(PolygonProblem& problem, Node assets) {
  const Node judging = problem.xml.required(problem.xml.root(), "judging");
  problem.check(judging, {"testset input-file output-file run-count treat-points-from-checker-as-percent",
                          "cpu-name cpu-speed"});
  if (judging.attribute("run-count").as_int(1) > 1 ||
      !assets.child("interactor").child("runs").child("run").next_sibling().empty())
    problem.xml.fail(judging, unsupported("Polygon's problems that are run twice"));
  const auto named_file = [&](const char* name, std::string_view stream) {
    std::string file = attribute(judging, name);
    if (file.find('/') != std::string::npos || file == "." || file == "..")
      problem.xml.fail(judging, fmt::format("{} must be a name with no folder", name));
    return file == stream ? "" : file;
  };
  Rules& rules = problem.rules;
  if (const Node interactor = assets.child("interactor")) {
    rules.interaction = Interaction::kWithInteractor;
    rules.interactor = problem.program_in(interactor, "interactor");
  } else {
    rules.files = {named_file("input-file", "stdin"), named_file("output-file", "stdout"), true};
  }
  const Node checker = problem.xml.required(assets, "checker");
  if (const std::string type = attribute(checker, "type"); !type.empty() && type != "testlib")
    problem.xml.fail(checker, unsupported("checkers of the type " + io::quote(type)));
  rules.checker = {.convention = CheckerChoice::Convention::kTestlib,
                   .source = problem.program_in(checker, "checker")};
}

void read_validators(const PolygonProblem& problem, Node assets) {
  for (const Node parent : {assets.child("validators"), assets}) {
    for (const Node validator : parent.children("validator")) {
      problem.package.add_validator(problem.program_in(validator, "validator"),
                                    ValidatorConvention::kTestlib);
      const Node test_set = validator.child("testset");
      std::size_t number = 0;
      for (const Node test : test_set.child("tests").children("test")) {
        problem.package.tool_tests.push_back(
            {.input = problem.file_of(test_set, "input-path-pattern", ++number),
             .expected = io::lower_case(attribute(test, "verdict")) == "invalid" ? Verdict::kInvalid
                                                                                 : Verdict::kAccepted,
             .validator_arguments =
                 validator_arguments_for({attribute(test, "testset"), attribute(test, "group")})});
      }
    }
  }
}

void read_checker_tests(const PolygonProblem& problem, Node test_set) {
  std::size_t number = 0;
  for (const Node test : test_set.child("tests").children("test")) {
    const std::string verdict = io::lower_case(attribute(test, "verdict"));
    const bool is_crash = verdict == "crashed" || verdict.starts_with("fail");
    ++number;
    problem.package.tool_tests.push_back({problem.file_of(test_set, "input-path-pattern", number),
                                          problem.file_of(test_set, "output-path-pattern", number),
                                          problem.file_of(test_set, "answer-path-pattern", number),
                                          verdict == "ok" ? Verdict::kAccepted
                                          : is_crash      ? Verdict::kError
                                                          : Verdict::kWrongAnswer});
  }
}

}  // namespace

std::string PolygonProblem::file_at(Node node, std::string path) const {
  std::ranges::replace(path, '\\', '/');
  if (path.empty()) xml.fail(node, "expected a path");
  if (PackageFolder::leads_outside(path)) xml.fail(node, outside_the_package(path));
  return folder.checked(path);
}

std::string PolygonProblem::file_of(Node test_set, const char* pattern, std::size_t number) const {
  static const RE2 kPattern(R"(([^%]*)%(?:0(\d))?d([^%]*))", RE2::Latin1);
  const Node node = xml.required(test_set, pattern);
  std::string before;
  std::string width;
  std::string after;
  if (!RE2::FullMatch(node.child_value(), kPattern, &before, &width, &after))
    xml.fail(node, "expected a path with one %d or %02d, found " + io::quote(node.child_value()));
  return file_at(node, fmt::format("{}{:0{}}{}", before, number,
                                   width.empty() ? 1 : std::max(width[0] - '0', 1), after));
}

ProgramSource PolygonProblem::program_in(Node parent, const char* asset) const {
  const Node source = xml.required(parent, "source");
  if (const Node second = source.next_sibling("source"))
    xml.fail(second, unsupported("several sources for one program"));
  Bundle bundle = std::string_view(asset) == "solution" ? package.additions
                                                        : Bundle{.included = resources_for(*this, asset)};
  bundle.header_folders = package.additions.header_folders;
  bundle.language = language_of_type(attribute(source, "type"));
  ProgramSource program = folder.program_at(file_at(source, attribute(source, "path")), std::move(bundle));
  program.compile_flags = flags_for_type(attribute(source, "type"));
  return program;
}

void PolygonProblem::check(Node node, const Schema& schema) const {
  const auto check_name = [&](const std::string& name, Node at) {
    if (!name.empty() && !schema.knows(name)) schema.check(name, xml.place_of(at), package);
  };
  for (const pugi::xml_attribute own : node.attributes()) check_name(own.name(), node);
  for (const Node child : node.children()) check_name(child.name(), child);
}

ValidatorArguments validator_arguments_for(const PolygonProblem::Label& label) {
  io::CommandLine words;
  if (!label.test_set.empty()) words = {"--testset", label.test_set};
  if (!label.group.empty()) words.insert(words.end(), {"--group", label.group});
  return {words};
}

namespace {

bool is_polygon_package(const ListedFolder& folder) { return folder.listing.find("problem.xml").has_value(); }

bool is_polygon_material(const ListedFolder& folder, const std::string& name) {
  return io::is_among(name, {"files", "solutions", "statements", "statement-sections"}) &&
         folder.listing.find("problem.xml");
}

void read_polygon(PackageFolder& folder, Package& package) {
  PolygonProblem problem{folder, package,
                         XmlFile(folder.read_text("problem.xml"), folder.name_of("problem.xml"))};

  package.timing.origin = "from problem.xml";
  package.leaves_answers_to_solution = true;
  package.is_packed_for_windows = true;
  const Node assets = problem.xml.required(problem.xml.root(), "assets");
  check_assets(problem, assets);
  read_additions(problem);
  read_judging(problem, assets);
  package.answers_are_outputs = !problem.rules.is_interactive_or_multi_pass();
  read_polygon_tests(problem);
  read_validators(problem, assets);
  read_checker_tests(problem, assets.child("checker").child("testset"));
  read_solutions(problem, assets);
}

}  // namespace

extern const Format kPolygonFormat{"Polygon", "problem.xml", is_polygon_package, read_polygon,
                                   is_polygon_material};

}  // namespace casemill
