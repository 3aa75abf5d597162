// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a branch that this variant does not take may make of a constant, or of
/// a function's result, in another build or instantiation.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_UNTAKENBRANCHES_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_UNTAKENBRANCHES_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

/// Whether a constant may need a run-time value if its own constants change, as
/// `roundUp(N ? N : n)` does.
bool mayStopBeingConstant(const clang::Expr &Constant, const Source &Src);

/// Whether other constants may turn its result from a number into a class, or
/// from a copy into a reference, or back.
bool choosesKindOfResult(const clang::FunctionDecl &Function,
                         const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_UNTAKENBRANCHES_H
