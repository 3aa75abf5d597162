// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Clang's CUDA wrapper, which is installed beside this file, includes "cuda.h"
/// for its version, which the command line gives instead. This file keeps the
/// wrapper from finding a project's header of that name.

// Clang's intrinsics use these of the real header's names.
#include <stdint.h>
typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
