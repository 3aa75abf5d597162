// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Clang's CUDA wrapper, which is installed beside this file, includes "cuda.h"
/// for its version. This keeps it from finding a project's header of that name.

#define CUDA_VERSION (CUDA_VECTORIZE_MAJOR * 1000 + CUDA_VECTORIZE_MINOR * 10)
