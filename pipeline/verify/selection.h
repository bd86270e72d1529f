#pragma once

#include "pipeline/package/package.h"

namespace casemill {

// Shell patterns that choose a part of each package. An empty list chooses all.
struct Selection {
  std::vector<std::string> submissions;
  std::vector<std::string> tests;
};

// Marks what is not chosen as unwanted, and removes the packages of which nothing is chosen. A pattern may
// match any run of whole names in a path: "accepted", "*.py" and "accepted/a.py" all choose
// "submissions/accepted/a.py".
//
// Throws io::Error if a pattern matches nothing.
void keep_selection(const Selection& selection, std::vector<Package>& packages);

}  // namespace casemill
