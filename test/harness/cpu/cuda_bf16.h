// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Brain floating point on the CPU.

#ifndef TEST_HARNESS_CPU_CUDA_BF16_H
#define TEST_HARNESS_CPU_CUDA_BF16_H

#include "short_float.h"

using __nv_bfloat16 = cpu::ShortFloat<cpu::TruncatedFloat>;
using __nv_bfloat162 = cpu::ShortFloatPair<__nv_bfloat16>;
using nv_bfloat16 = __nv_bfloat16;

inline __nv_bfloat16 __float2bfloat16(float Value) { return Value; }
inline float __bfloat162float(__nv_bfloat16 Value) { return Value; }

#endif // TEST_HARNESS_CPU_CUDA_BF16_H
