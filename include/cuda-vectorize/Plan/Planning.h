// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// From a unit's AST to the plans of each of its device functions.

#ifndef CUDA_VECTORIZE_PLAN_PLANNING_H
#define CUDA_VECTORIZE_PLAN_PLANNING_H

#include "cuda-vectorize/Analysis/IncludePlace.h"
#include "cuda-vectorize/Plan/Scribe.h"

namespace cuda_vectorize {

std::vector<FunctionPlans> planUnit(const Source &Src, const Options &Opts,
                                    ScribeMaker MakeScribe);

/// The project's kernels, also those of which nothing can be planned.
std::map<KernelId, KernelFacts> listKernels(const Source &Src);

/// Why the helpers cannot be included at that place.
std::optional<Cause> whyNoInclude(const IncludePlace &Include);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_PLANNING_H
