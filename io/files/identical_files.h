#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace casemill::io {

// Calls a function for 0 to count - 1, perhaps side by side.
using ForEach = std::function<void(std::size_t count, const std::function<void(std::size_t)>&)>;

// For each path, the index of the first path whose file has the same bytes. A path that is not a regular
// file, or cannot be read, gets its own index. Without `for_each`, the calling thread does all the work.
//
// Time: linear in the size of the files. Only files of equal size are read.
[[nodiscard]] std::vector<std::size_t> first_copies(std::span<const std::string> paths,
                                                    const ForEach& for_each = {});

// Throws SystemError.
[[nodiscard]] bool have_same_bytes(const std::string& path, const std::string& other_path);

}  // namespace casemill::io
