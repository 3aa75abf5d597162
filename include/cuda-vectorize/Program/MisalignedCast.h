// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds hand-written vector casts that a misaligned pointer reaches.

#ifndef CUDA_VECTORIZE_PROGRAM_MISALIGNEDCAST_H
#define CUDA_VECTORIZE_PROGRAM_MISALIGNEDCAST_H

#include "cuda-vectorize/Analysis/Origins.h"

namespace cuda_vectorize {

std::vector<Finding> findMisalignedCasts(const ProgramFacts &Facts);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PROGRAM_MISALIGNEDCAST_H
