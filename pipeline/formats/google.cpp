// The archive of Google's coding competitions. Its packages look like legacy Kattis ones, but have rules of
// their own.
#include <re2/re2.h>

#include "pipeline/formats/kattis.h"

namespace casemill {
namespace {

// Large files are stored as 1.in.part00, 1.in.part01 and so on.
void declare_joined_files(PackageFolder& folder) {
  static const RE2 kPiece(R"((.*)\.part(\d{1,4}))", RE2::Latin1);
  std::map<std::string, Recipe> recipes;
  for (const ProgramFile& piece : folder.files_of("data")) {
    std::string whole;
    int number = 0;
    if (!RE2::FullMatch(piece.name, kPiece, &whole, &number)) continue;
    std::vector<std::string>& copies = recipes["data/" + whole].copies;
    if (static_cast<std::size_t>(number) != copies.size())
      folder.refuse("data/" + piece.name, "the piece before it is missing");
    copies.push_back(piece.path);
  }
  for (auto& [file, recipe] : recipes) folder.declare(file, std::move(recipe));
}

// The number that `pattern` captures, unless the statement has none, or several that differ.
std::optional<int> sole_number_in(const std::string& statement, const char* pattern) {
  const RE2 regex(pattern, RE2::Latin1);
  std::set<int> numbers;
  re2::StringPiece rest(statement);
  for (int number = 0; RE2::FindAndConsume(&rest, regex, &number);) numbers.insert(number);
  return numbers.size() == 1 && *numbers.begin() > 0 ? std::optional(*numbers.begin()) : std::nullopt;
}

void read_limits_of_statement(KattisProblem& problem) {
  const std::string file = "problem_statement/problem.html";
  const std::string statement = problem.folder.has_file(file) ? problem.folder.read_text(file) : "";
  if (const auto seconds = sole_number_in(statement, R"(Time limit:\s*(\d{1,5})\s*seconds)")) {
    problem.rules.limits.cpu_seconds = *seconds;
    problem.package.timing.origin = "from the statement";
  }
  if (const auto gigabytes = sole_number_in(statement, R"(Memory limit:\s*(\d{1,2})\s*GB)"))
    problem.rules.limits.memory_bytes = static_cast<std::uint64_t>(*gigabytes) << 30;
}

// Almost every problem has a tolerance, even where the answers are integers. A checker takes testlib's
// arguments, and exits with 0 or 1.
void read_validation(KattisProblem& problem) {
  const Yaml validation = problem.settings["validation"];
  CheckerChoice& checker = problem.rules.checker;
  if (!validation || validation.choice({"default", "custom", "custom interactive"}) == 0) {
    problem.checker_flags = problem.settings.any_of({"output_validator_flags", "validator_flags"});
    checker.arguments = problem.checker_flags.words();
    checker.comparison.keeps_integers_exact = true;
    return;
  }
  if (validation.text() != "custom")
    validation.fail(unsupported("Google's interactive problems, whose judges make their own tests"));
  const std::string place = "output_validators/validator";
  const auto is_python_2 = [](const ProgramFile& file) { return file.name.ends_with(".py"); };
  checker.convention = CheckerChoice::Convention::kTestlib;
  checker.source = problem.folder.program_at(
      place, {.language = std::ranges::any_of(problem.folder.files_of(place), is_python_2) ? "python2" : ""});
}

bool is_google_package(const ListedFolder& folder) {
  return folder.has_file_with("problem.yaml", R"((?m)^author: Google\r?$)") &&
         !folder.has("input_validators") && !folder.has("input_format_validators");
}

void read_google(PackageFolder& folder, Package& package) {
  KattisProblem problem{folder, package, Yaml::read(folder, "problem.yaml")};
  Schema{"type validation output_validator_flags validator_flags grading", "name author source license",
         "limits problem_format_version"}
      .check(problem.settings, package);
  package.is_scored =
      problem.settings["type"] && problem.settings["type"].choice({"pass-fail", "scoring"}) == 1;
  package.may_lack_submissions = true;
  read_limits_of_statement(problem);
  read_validation(problem);
  declare_joined_files(folder);
  read_kattis_data(problem);
  read_kattis_submissions(problem);
}

}  // namespace

extern const Format kGoogleFormat{"Google", "problem.yaml by Google", is_google_package, read_google};

}  // namespace casemill
