// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Kernels that do nothing but call their parameter for each index.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_LAUNCHERKERNELS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_LAUNCHERKERNELS_H

#include "cuda-vectorize/Analysis/Iteration.h"

namespace cuda_vectorize {

/// Who runs `Body` for the indices below `Count`, if nothing else is run.
std::optional<Runner> readLauncherKernel(const clang::FunctionDecl &Kernel,
                                         const clang::VarDecl *Count,
                                         const clang::VarDecl *Body);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_LAUNCHERKERNELS_H
