#pragma once

namespace casemill {

// Holds any value of a field, signed or not: up to 2^64 - 1 either way.
using Integer = __int128;

}  // namespace casemill
