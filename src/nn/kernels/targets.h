#pragma once

// Kernels keep vectors in arrays, which needs vectors of a fixed size, and are held to eight lanes, so
// variants of AVX-512 and SSE would only add compile time.
#define HWY_DISABLED_TARGETS \
  (HWY_ALL_SVE | HWY_RVV | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
