// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which device functions no GPU can get to run.

#ifndef CUDA_VECTORIZE_ANALYSIS_DEADCODE_H
#define CUDA_VECTORIZE_ANALYSIS_DEADCODE_H

#include "cuda-vectorize/Analysis/Syntax.h"

namespace cuda_vectorize {

/// The definitions that nothing in the unit leads to from a kernel, and that no
/// other unit can call. Only profit depends on it.
llvm::DenseSet<const clang::FunctionDecl *>
findUncalled(const Source &Src, llvm::ArrayRef<DeviceFunction> Functions);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_DEADCODE_H
