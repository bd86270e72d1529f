#pragma once

// The tests that packages declare, as files of a run.

#include <functional>

#include "io/suite/test_finder.h"
#include "pipeline/package/package.h"

namespace casemill::cli {

using TestFilter = std::function<bool(const package::Package&, const package::Test&)>;

// Each input once, whether or not it is there. Without a filter, all are wanted.
[[nodiscard]] std::vector<io::TestFile> declared_files(const package::Package& package,
                                                       const TestFilter& wanted = {});

// Adds a note for what suggests that tests are gone, such as an answer without an input.
void note_traces_of_tests(const package::Package& package, io::FoundTests& found);

// A file that fails in the place of a package that could not be read.
[[nodiscard]] io::TestFile unreadable_package(const package::Candidate& candidate);

// Reads the packages that a search for tests has passed through, and adds the tests that they declare and it
// has missed. One that is absent gets an error. With `follows_rules`, so does a package that cannot be read;
// without, only the packages that list their tests are read.
[[nodiscard]] std::vector<package::Candidate> add_declared_tests(io::FoundTests& found, bool follows_rules,
                                                                 bool keeps_answer_names);

}  // namespace casemill::cli
