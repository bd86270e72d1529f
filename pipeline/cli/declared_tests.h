#pragma once

// The tests that packages declare, as files of a run.

#include <functional>

#include "io/files/test_finder.h"
#include "pipeline/package/package.h"

namespace casemill::cli {

using TestFilter = std::function<bool(const package::Package&, const package::Test&)>;

// Each input once, whether or not it is there. Without a filter, all are wanted.
[[nodiscard]] std::vector<io::TestFile> declared_files(const package::Package& package,
                                                       const TestFilter& wanted = {});

// Adds a note for what suggests that tests are gone, such as an answer without an input.
void note_missing_tests(const package::Package& package, io::FoundTests& found);

// A file that fails in the place of a package that could not be read.
[[nodiscard]] io::TestFile unreadable_package(const package::Candidate& candidate);

// Removes the files that lie in the package's folder, and returns how many there were.
std::size_t drop_files_of(const package::Candidate& candidate, std::vector<io::TestFile>& files);

// Reads the packages that the search for tests came across, and adds the declared tests that it missed. A
// declared test that is absent gets an error.
//
// With `follows_rules`, a package that cannot be read gets an error too. Without, it counts as a plain
// folder, and Kattis packages, which list no tests, are not read at all. With `keeps_answer_names`, a test
// that the search found keeps its answer's name, whatever its package says.
[[nodiscard]] std::vector<package::Candidate> add_declared_tests(io::FoundTests& found, bool follows_rules,
                                                                 bool keeps_answer_names);

}  // namespace casemill::cli
