#pragma once

// Properties of how inputs are cut into chunks. The first bytes choose the problem and the cuts.

#include <string>
#include <vector>

namespace casemill::testing {

// Answers and errors do not depend on the cuts, nor on the order in which chunks are solved. It runs in
// memory and on one thread, which makes it fast.
void check_framing(const std::string& bytes);

// The same through the real reader and graph, which adds encodings, bracketed lists and the audit.
void check_cutting(const std::string& bytes);

std::vector<std::string> framing_seeds();

}  // namespace casemill::testing
