#pragma once

// These macros mark a function whose loops the compiler should vectorise. On x86-64 it is compiled with and
// without AVX2, and the loader picks a version. CASEMILL_WIDELY_VECTORISED adds AVX-512, for long
// compute-bound loops. Clang cannot clone templates, so it gets only the portable version.
#if defined(__x86_64__) && !defined(__clang__)
#define CASEMILL_VECTORISED [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#define CASEMILL_WIDELY_VECTORISED \
  [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define CASEMILL_VECTORISED
#define CASEMILL_WIDELY_VECTORISED
#endif
