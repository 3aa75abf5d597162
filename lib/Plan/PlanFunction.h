// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans one variant of a function that may be edited.

#ifndef CUDA_VECTORIZE_LIB_PLAN_PLANFUNCTION_H
#define CUDA_VECTORIZE_LIB_PLAN_PLANFUNCTION_H

#include "Planner.h"

namespace cuda_vectorize {

/// What the functions of a unit learn from each other.
struct UnitMemory {
  CallerGuesses Callers;
  Precedents Siblings;
};

/// `T` was traced with `TraceOpts`.
void planFunction(const Trace &T, const Source &Src, const Options &Opts,
                  ScribeMaker MakeScribe, TraceOptions TraceOpts,
                  UnitMemory &Unit, FunctionPlans &Result);
void refuseWhole(FunctionPlans &Result, const std::optional<Cause> &Why);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PLAN_PLANFUNCTION_H
