#pragma once

// Shared by the files of the Kattis reader. Every function throws PackageError.

#include "pipeline/formats/folder.h"
#include "pipeline/formats/yaml.h"

namespace casemill {

struct KattisProblem {
  enum class Version { kLegacy, kDraft2023, k2025 };

  PackageFolder& folder;
  Package& package;
  Yaml settings;    // problem.yaml.
  Yaml generators;  // BAPCtools' generators/generators.yaml, if there is one.
  Version version = Version::kLegacy;
  Rules rules;  // The rules before any group adds its arguments.

  // Parses a file after replacing the constants in it. Returns an absent value if `file` is "".
  [[nodiscard]] Yaml read_yaml(const std::string& file) const {
    return file.empty() ? Yaml()
                        : Yaml::parse(with_constants(folder.read_text(file), package.additions.constants),
                                      folder.name_of(file));
  }
};

// Reads the tests in data/, their groups, and the tests of the validators.
void read_kattis_data(const KattisProblem& problem);

// Sets how each group is graded. `configs` and `parents` have each group's settings and its parent.
void read_kattis_grading(const KattisProblem& problem, std::span<const Yaml> configs,
                         std::span<const std::size_t> parents);

// Reports the tests that generators.yaml or data/generator.sh declares, and that data/ lacks.
// Requires: the data has been read.
void note_ungenerated_tests(const KattisProblem& problem);

// Requires: the data has been read.
void read_kattis_submissions(const KattisProblem& problem);

}  // namespace casemill
