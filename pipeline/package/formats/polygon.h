#pragma once

// What the parts of the reader for Polygon's format share. They throw PackageError.

#include "pipeline/package/formats/folder.h"
#include "pipeline/package/formats/xml.h"

namespace casemill::package {

struct PolygonProblem {
  Folder& folder;
  Package& package;
  XmlFile xml;
  Rules rules;  // Before any test set's limits.

  // A test's set and its group, which is "" if it has none.
  struct Label {
    std::string test_set;
    std::string group;
  };
  std::vector<Label> labels;  // By test.

  // A path that `node` gives, checked.
  [[nodiscard]] std::string file_at(pugi::xml_node node, std::string path) const;
  // A file of test `number`. `pattern` names the child of `test_set` that holds a path such as "tests/%02d".
  [[nodiscard]] std::string file_of(pugi::xml_node test_set, const char* pattern, std::size_t number) const;
  // The program whose <source> is in `parent`.
  [[nodiscard]] ProgramSource program_in(pugi::xml_node parent, Bundle bundle = {}) const;
};

// How its validators are told where a test belongs.
[[nodiscard]] ValidatorArguments validator_arguments_for(const PolygonProblem::Label& label);

void read_polygon_tests(PolygonProblem& problem);

}  // namespace casemill::package
