#pragma once

// Marks a function whose loops the compiler vectorises. On x86-64 it is compiled twice, with and without
// AVX2, and the loader picks one. Clang 14 cannot clone templates, so it gets the portable form.
#if defined(__x86_64__) && !defined(__clang__)
#define CASEMILL_VECTORISED [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define CASEMILL_VECTORISED
#endif
