#pragma once

// A seccomp filter for what Landlock does not cover: the network, other processes, and a file's metadata. It
// is the same for every version of Landlock, except where truncation is concerned.
//
// Installing a filter takes as long as a tiny run, so a warden installs one on itself, and its programs
// inherit it. Some calls are refused outright. Others wait until the warden has looked at them: see
// CallArbiter.

#include "io/base/file.h"

namespace casemill::io {

[[nodiscard]] bool can_filter_calls();

// Filters the calls of this process and of its future children, and drops the privileges of root. Returns the
// descriptor on which the waiting calls arrive.
//
// Requires: this process has one thread. Throws SystemError.
[[nodiscard]] File filter_calls();

// Makes a system call that the filter lets through, so that the warden does not wait for itself. The call
// carries a random password, which is lost at execve. It may follow vfork.
long unfiltered_call(long number, long first, long second, long third = 0);

}  // namespace casemill::io
