// Compiles simd/kernel-inl.h once for each instruction set, and picks among them at run time.
#include <optional>
#include <vector>

#include "io/text/kernel.h"
#include "io/text/kernel_avx512.h"

// Wider vectors than AVX2's are left out: the converters lay tokens out for at most two 128-bit blocks.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/text/kernel_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
#include "io/text/simd/kernel-inl.h"
#endif

#if HWY_ONCE

namespace casemill::io {

// Highway's own dispatch lives in its shared library, which is not linked: see CMakeLists.txt.
std::span<const Kernel> available_kernels() {
  static const std::vector<Kernel> kernels = [] {
    std::vector<Kernel> found;
#if HWY_TARGETS & HWY_AVX2
    if (has_avx512_permutations()) {
      Kernel& kernel = found.emplace_back(N_AVX2::kKernel);
      kernel.name = "avx512";
      kernel.narrow = [](std::string_view text, KernelCursor<std::uint32_t> cursor) {
        return N_AVX2::convert(text, convert_with_avx512(text, cursor));
      };
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma"))
      found.push_back(N_AVX2::kKernel);
#endif
#if HWY_TARGETS & HWY_SSE4
    if (__builtin_cpu_supports("sse4.2")) found.push_back(N_SSE4::kKernel);
#endif
#if HWY_TARGETS & HWY_NEON
    found.push_back(N_NEON::kKernel);
#endif
    found.push_back({"scalar"});
    return found;
  }();
  return kernels;
}

}  // namespace casemill::io

#endif  // HWY_ONCE
