// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// From a unit's AST to the plans of each of its device functions.

#ifndef CUDA_VECTORIZE_PLAN_PLANNING_H
#define CUDA_VECTORIZE_PLAN_PLANNING_H

#include "cuda-vectorize/Plan/Scribe.h"

namespace cuda_vectorize {

std::vector<FunctionPlans> planUnit(const Source &Src, const Options &Opts,
                                    ScribeMaker MakeScribe);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_PLANNING_H
