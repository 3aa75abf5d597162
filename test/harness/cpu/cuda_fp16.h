// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Half precision on the CPU.

#ifndef TEST_HARNESS_CPU_CUDA_FP16_H
#define TEST_HARNESS_CPU_CUDA_FP16_H

#include "short_float.h"

using __half = cpu::ShortFloat<_Float16>;
using __half2 = cpu::ShortFloatPair<__half>;
using half = __half;
using half2 = __half2;

inline __half __float2half(float Value) { return Value; }
inline float __half2float(__half Value) { return Value; }

#endif // TEST_HARNESS_CPU_CUDA_FP16_H
