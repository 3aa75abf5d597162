// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Included before code that the project compiles with nvcc: declares what nvcc
/// supplies unasked and Clang does not. The result is parsed, never compiled.

#pragma clang system_header

// With these of nvcc's macros, the toolkit's headers would take Clang for it.
#pragma push_macro("__CUDACC_VER_MAJOR__")
#undef __CUDACC_VER_MAJOR__
#pragma push_macro("__CUDACC_VER_MINOR__")
#undef __CUDACC_VER_MINOR__
#pragma push_macro("__CUDACC_VER_BUILD__")
#undef __CUDACC_VER_BUILD__
#pragma push_macro("__CUDA_ARCH_LIST__")
#undef __CUDA_ARCH_LIST__

#include "__clang_cuda_runtime_wrapper.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>
#include <utility>

#include "nvcc_functions.h"

// The toolkit's libraries choose their compiler once, and must choose Clang.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#if __has_include(<nv/target>)
#include <nv/target>
#endif

#undef __CUDACC__
#define __CUDACC__ 1
#define __NVCC__ 1
#pragma pop_macro("__CUDACC_VER_MAJOR__")
#pragma pop_macro("__CUDACC_VER_MINOR__")
#pragma pop_macro("__CUDACC_VER_BUILD__")
#pragma pop_macro("__CUDA_ARCH_LIST__")

// Clang knows this only for HIP, and would see a variable of the host's.
#undef __managed__
#define __managed__ __attribute__((device))

// Clang overloads on `__host__` and `__device__`, where nvcc sees one function.
// A file whose declarations disagree is parsed again with no such difference.
#ifdef CUDA_VECTORIZE_MERGE_TARGETS
#undef __device__
#define __device__ __attribute__((host, device))
#endif
