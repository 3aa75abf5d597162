// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds `asm` statements that are one load or store, and their faults.

#ifndef CUDA_VECTORIZE_REPORT_INLINEPTX_H
#define CUDA_VECTORIZE_REPORT_INLINEPTX_H

#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Support/Options.h"

namespace cuda_vectorize {

std::vector<Finding> findInlinePtx(const Source &Src, const Options &Opts);

/// Adds those of one unit. A statement that units see differently is not
/// replaced.
void mergeInlinePtx(std::map<Location, Finding> &All,
                    llvm::ArrayRef<Finding> More);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_INLINEPTX_H
