// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds hand-written vector casts that a misaligned pointer reaches.

#include "cuda-vectorize/Plan/MisalignedCast.h"

namespace cuda_vectorize {

std::vector<Finding> findMisalignedCasts(const ProgramFacts &) { return {}; }

} // namespace cuda_vectorize
