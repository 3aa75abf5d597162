// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Included before code that the project compiles with Clang.

#pragma clang system_header

#include "__clang_cuda_runtime_wrapper.h"

// Clang has given these to every file, through its wrapper.
#include <cuda.h>
#if __has_include(<curand_mtgp32_kernel.h>)
#include <curand_mtgp32_kernel.h>
#endif
