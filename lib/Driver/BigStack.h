// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs deeply recursive work so that a crash ends only that work.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_BIGSTACK_H
#define CUDA_VECTORIZE_LIB_DRIVER_BIGSTACK_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace cuda_vectorize {

/// Returns false if `Work` crashed or ran out of stack.
[[nodiscard]] bool runOnBigStack(llvm::function_ref<void()> Work);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_BIGSTACK_H
