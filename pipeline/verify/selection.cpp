#include "pipeline/verify/selection.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <set>

namespace casemill {
namespace {

bool matches(const std::string& pattern, const std::string& path) {
  for (std::size_t start = 0;; ++start) {
    if (::fnmatch(io::without_trailing_slashes(pattern).c_str(), path.c_str() + start, FNM_LEADING_DIR) == 0)
      return true;
    start = path.find('/', start);
    if (start == std::string::npos) return false;
  }
}

// One list of patterns, which remembers those that have matched.
class Chooser {
 public:
  Chooser(const std::vector<std::string>& patterns, std::string_view noun)
      : patterns_(patterns), noun_(noun) {}

  bool chooses(std::initializer_list<std::string> names) {
    bool is_chosen = patterns_.empty();
    for (const std::string& pattern : patterns_) {
      if (std::ranges::none_of(names, std::bind_front(matches, pattern))) continue;
      used_.insert(pattern);
      is_chosen = true;
    }
    return is_chosen;
  }

  void expect_all_used() const {
    for (const std::string& pattern : patterns_) {
      if (!used_.contains(pattern))
        throw io::Error(fmt::format("{} matches no {}", io::quote(pattern), noun_));
    }
  }

 private:
  const std::vector<std::string>& patterns_;
  std::string_view noun_;
  std::set<std::string> used_;
};

}  // namespace

void keep_selection(const Selection& selection, std::vector<Package>& packages) {
  Chooser submissions(selection.submissions, "submission");
  Chooser tests(selection.tests, "test");
  for (Package& package : packages) {
    for (Submission& submission : package.submissions)
      submission.is_wanted = submissions.chooses({submission.source.given});
    for (Test& test : package.tests) test.is_wanted = tests.chooses({test.name, test.input});
  }
  // A package that cannot be read may hold what a pattern is meant for.
  if (std::ranges::none_of(packages, [](const Package& package) { return package.error.has_value(); })) {
    submissions.expect_all_used();
    tests.expect_all_used();
  }
  std::erase_if(packages, [&](const Package& package) {
    return !package.error && (std::ranges::none_of(package.tests, &Test::is_wanted) ||
                              (!selection.submissions.empty() &&
                               std::ranges::none_of(package.submissions, &Submission::is_wanted)));
  });
}

}  // namespace casemill
