#pragma once

// Shared by the files of the Polygon reader. Every function throws PackageError.

#include "pipeline/formats/folder.h"
#include "pipeline/formats/schema.h"
#include "pipeline/formats/xml.h"

namespace casemill {

struct PolygonProblem {
  PackageFolder& folder;
  Package& package;
  XmlFile xml;
  Rules rules;  // The rules before any test set adds its limits.

  // A test's set and its group, which is "" if it has none.
  struct Label {
    std::string test_set;
    std::string group;
  };
  std::vector<Label> labels;  // By test.

  // Checks and normalises a path that `node` gives.
  [[nodiscard]] std::string file_at(pugi::xml_node node, std::string path) const;
  // A file of test `number`. `pattern` names the child of `test_set` that holds a path such as "tests/%02d".
  [[nodiscard]] std::string file_of(pugi::xml_node test_set, const char* pattern, std::size_t number) const;
  // The program whose <source> is in `parent`, with the resources for that `asset`, such as "checker".
  [[nodiscard]] ProgramSource program_in(pugi::xml_node parent, const char* asset) const;
  // Checks the names of the attributes and the children of `node`.
  void check(pugi::xml_node node, const Schema& schema) const;
};

// The arguments that tell a validator where a test belongs.
[[nodiscard]] ValidatorArguments validator_arguments_for(const PolygonProblem::Label& label);

void read_polygon_tests(PolygonProblem& problem);

}  // namespace casemill
