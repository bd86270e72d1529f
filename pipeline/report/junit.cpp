// Renders a report as JUnit's XML, which CI systems display.
#include <fmt/format.h>
#include <pugixml.hpp>

#include <sstream>

#include "io/base/quoting.h"
#include "pipeline/report/report.h"

namespace casemill {
namespace {

// XML cannot hold control characters, even as references.
void set_text(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = io::printable(text).c_str();
}

void add_counts(pugi::xml_node node) {
  for (const auto& [attribute, query] : {std::pair{"tests", ".//testcase"},
                                         {"failures", ".//testcase[failure]"},
                                         {"errors", ".//testcase[error]"},
                                         {"skipped", ".//testcase[skipped]"}})
    node.append_attribute(attribute) = node.select_nodes(query).size();
}

pugi::xml_node add_suite(pugi::xml_node root, std::string_view name, double seconds) {
  pugi::xml_node suite = root.append_child("testsuite");
  set_text(suite, "name", name);
  set_text(suite, "time", fmt::format("{:.3f}", seconds));
  return suite;
}

pugi::xml_node add_case(pugi::xml_node suite, std::string_view name, double seconds) {
  pugi::xml_node test_case = suite.append_child("testcase");
  test_case.append_attribute("classname") = suite.attribute("name").value();
  set_text(test_case, "name", name);
  set_text(test_case, "time", fmt::format("{:.3f}", seconds));
  return test_case;
}

// `kind` is "failure", "error" or "skipped".
void add_outcome(pugi::xml_node test_case, const char* kind, Verdict verdict, std::string_view message) {
  pugi::xml_node outcome = test_case.append_child(kind);
  if (verdict != Verdict::kNotRun) set_text(outcome, "type", name_of(verdict));
  set_text(outcome, "message", message);
}

void add_file(pugi::xml_node suite, const FileResult& file) {
  const pugi::xml_node test_case = add_case(suite, file.input, file.seconds);
  if (file.verdict == Verdict::kNotRun)
    add_outcome(test_case, "skipped", file.verdict, "it has an answer already");
  for (const Failure& failure : file.failures) {
    add_outcome(test_case, failure.severity == Severity::kBadData ? "failure" : "error", file.verdict,
                failure.place() + failure.message);
  }
}

// A student has no expectation to meet, so anything but AC is a failure.
void add_finding(pugi::xml_node suite, const Finding& finding, double seconds, bool is_students) {
  const pugi::xml_node test_case = add_case(suite, finding.file, seconds);
  if (finding.standing == Standing::kSkipped) {
    add_outcome(test_case, "skipped", finding.verdict, finding.text);
  } else if (finding.standing == Standing::kUnexpected ||
             (is_students && finding.verdict != Verdict::kAccepted)) {
    add_outcome(test_case, "failure", finding.verdict, finding.text);
  }
}

void add_package(pugi::xml_node root, const PackageResult& package) {
  const pugi::xml_node suite = add_suite(root, package.name, package.seconds);
  for (const SubmissionResult& submission : package.submissions) {
    double seconds = 0;
    for (const Cell& cell : submission.cells) seconds += cell.cpu_seconds;
    add_finding(suite, submission, seconds, !submission.student.empty());
  }
  for (const Finding& finding : package.findings) add_finding(suite, finding, 0, false);
  for (const Diagnostic& error : package.errors)
    add_outcome(add_case(suite, error.place, 0), "error", Verdict::kError, error.message);
}

}  // namespace

std::string to_junit(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set_text(root, "name", "casemill " + report.command);
  for (const PackageResult& package : report.packages) add_package(root, package);
  if (const std::vector files = report.files_outside_packages(); !files.empty()) {
    const pugi::xml_node suite = add_suite(root, report.command, report.seconds);
    for (const FileResult* file : files) add_file(suite, *file);
  }
  for (const pugi::xml_node suite : root.children()) add_counts(suite);
  add_counts(root);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace casemill
