// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Kernels that some builds reduce to a stub.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_KERNELSTUBS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_KERNELSTUBS_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

/// The offsets of the directives of each `#if` that leaves a kernel either the
/// body that this build has, or one that does nothing or fails. No edit and no
/// grid changes what the second does, so such an `#if` is no choice.
std::set<unsigned> findStubDirectives(clang::FileID File, const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_KERNELSTUBS_H
