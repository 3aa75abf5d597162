// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds `asm` statements that are one load or store, and their faults.

#ifndef CUDA_VECTORIZE_REPORT_INLINEPTX_H
#define CUDA_VECTORIZE_REPORT_INLINEPTX_H

#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Rewrite/AsmOperands.h"
#include "cuda-vectorize/Support/Options.h"

namespace cuda_vectorize {

struct AsmPlan {
  /// With no edit yet.
  Finding Report;
  std::optional<AsmAccess> Replacement;
  /// Nothing if the file has the include already.
  std::optional<unsigned> IncludeAt;
};

std::vector<AsmPlan> planInlinePtx(const Source &Src, const Options &Opts);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_INLINEPTX_H
