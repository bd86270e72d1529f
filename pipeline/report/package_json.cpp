// Reads and writes the packages in a JSON report.
#include <algorithm>
#include <cmath>

#include "pipeline/report/json_fields.h"

namespace casemill::json {
namespace {

Json write_finding(const Finding& finding) {
  Json json{{"file", text(finding.file)},
            {"verdict", name_of(finding.verdict)},
            {"standing", name_of(finding.standing)},
            {"text", text(finding.text)}};
  if (finding.score) json["score"] = *finding.score;
  return json;
}

Json write_submission(const SubmissionResult& submission) {
  std::string letters;
  for (const Cell& cell : submission.cells) letters += letter_of(cell.verdict);
  Json json = write_finding(submission);
  json["verdicts"] = letters;
  json["cpu_seconds"] = array_of(std::span(submission.cells),
                                 [](const Cell& cell) { return std::round(cell.cpu_seconds * 1e6) / 1e6; });
  if (!submission.groups.empty()) {
    json["groups"] = array_of(std::span(submission.groups), [](const GroupResult& group) {
      return Json{{"verdict", name_of(group.verdict)}, {"score", group.score}};
    });
  }
  if (!submission.compiler_message.empty()) json["compiler_message"] = text(submission.compiler_message);
  if (!submission.student.empty()) json["student"] = text(submission.student);
  return json;
}

template <class Enum, class Names, class Name>
Enum named(const Names& names, const Name& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::invalid_argument("unknown value " + io::quote(fmt::to_string(name)));
  return static_cast<Enum>(found - names.begin());
}

Finding read_finding(const Json& json) {
  Finding finding{string_at(json, "file"), named<Verdict>(kVerdictNames, string_at(json, "verdict")),
                  named<Standing>(kStandingNames, string_at(json, "standing")), string_at(json, "text")};
  if (has(json, "score")) finding.score = number_at(json, "score");
  return finding;
}

SubmissionResult read_submission(const Json& json, const PackageResult& package) {
  const std::size_t tests = package.tests.size();
  SubmissionResult submission{read_finding(json)};
  const std::string letters = string_at(json, "verdicts");
  const std::vector<double> times = vector_at(json, "cpu_seconds", read_seconds);
  if (letters.size() != tests || times.size() != tests)
    throw std::invalid_argument("a submission needs a verdict and a time for each test");
  for (std::size_t test = 0; test < tests; ++test)
    submission.cells.push_back(
        {named<Verdict>(kVerdictLetters, letters[test]), static_cast<float>(times[test])});
  if (has(json, "groups")) {
    submission.groups = vector_at(json, "groups", [](const Json& group) {
      return GroupResult{named<Verdict>(kVerdictNames, string_at(group, "verdict")),
                         number_at(group, "score")};
    });
    if (submission.groups.size() != package.groups.size())
      throw std::invalid_argument("a submission needs a score for each group");
  }
  if (has(json, "compiler_message")) submission.compiler_message = string_at(json, "compiler_message");
  if (has(json, "student")) submission.student = string_at(json, "student");
  return submission;
}

}  // namespace

Json write_package(const PackageResult& package) {
  Json json{{"name", text(package.name)},
            {"format", text(package.format)},
            {"seconds", package.seconds},
            {"bytes", package.bytes},
            {"inputs_validated", package.inputs_validated}};
  if (package.time_limit)
    json.update(
        {{"time_limit", *package.time_limit}, {"time_limit_origin", text(package.time_limit_origin)}});
  if (const auto& range = package.workable_limits) {
    json["workable_limits"] = {{"lowest", range->lowest},
                               {"lowest_is_open", range->lowest_is_open},
                               {"highest", range->highest ? Json(*range->highest) : Json()},
                               {"highest_is_open", range->highest_is_open}};
  }
  json["errors"] = array_of(std::span(package.errors), [](const Diagnostic& error) {
    return Json{{"place", text(error.place)}, {"message", text(error.message)}};
  });
  json["warnings"] = array_of(std::span(package.warnings), text);
  json["findings"] = array_of(std::span(package.findings), write_finding);
  json["tests"] = array_of(std::span(package.tests), text);
  if (!package.groups.empty()) json["groups"] = array_of(std::span(package.groups), text);
  if (!package.problem.empty()) json["problem"] = text(package.problem);
  if (package.is_part) json["is_part"] = true;
  json["submissions"] = array_of(std::span(package.submissions), write_submission);
  return json;
}

PackageResult read_package(const Json& json) {
  PackageResult package{
      .name = string_at(json, "name"),
      .format = string_at(json, "format"),
      .tests = vector_at(json, "tests", read_text),
      .findings = vector_at(json, "findings", read_finding),
      .errors = vector_at(json, "errors",
                          [](const Json& error) {
                            return Diagnostic{string_at(error, "place"), string_at(error, "message")};
                          }),
      .warnings = vector_at(json, "warnings", read_text),
      .inputs_validated = count_at(json, "inputs_validated"),
      .bytes = count_at(json, "bytes"),
      .seconds = seconds_at(json, "seconds")};
  if (has(json, "groups")) package.groups = vector_at(json, "groups", read_text);
  if (has(json, "problem")) package.problem = string_at(json, "problem");
  package.is_part = has(json, "is_part") && flag_at(json, "is_part");
  package.submissions = vector_at(
      json, "submissions", [&](const Json& submission) { return read_submission(submission, package); });
  if (has(json, "time_limit")) {
    package.time_limit = seconds_at(json, "time_limit");
    package.time_limit_origin = string_at(json, "time_limit_origin");
  }
  if (const Json* const range = find(json, "workable_limits")) {
    package.workable_limits = {seconds_at(*range, "lowest"),
                               {},
                               flag_at(*range, "lowest_is_open"),
                               flag_at(*range, "highest_is_open")};
    if (has(*range, "highest")) package.workable_limits->highest = seconds_at(*range, "highest");
  }
  return package;
}

}  // namespace casemill::json
