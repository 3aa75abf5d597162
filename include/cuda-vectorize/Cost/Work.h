// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// How much a statement computes. Only profit depends on it.

#ifndef CUDA_VECTORIZE_COST_WORK_H
#define CUDA_VECTORIZE_COST_WORK_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class Stmt;
} // namespace clang

namespace cuda_vectorize {

/// Roughly how many instructions a GPU spends on the arithmetic of `S` and of
/// the functions that it calls, without the parts that are free.
unsigned
estimateInstructions(const clang::Stmt *S,
                     llvm::function_ref<bool(const clang::Stmt *)> IsFree = {});

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_COST_WORK_H
