// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What may be done with the grid of a launch.

#ifndef CUDA_VECTORIZE_LIB_PROGRAM_GRIDS_H
#define CUDA_VECTORIZE_LIB_PROGRAM_GRIDS_H

#include "cuda-vectorize/Analysis/Source.h"
#include "clang/AST/Expr.h"

namespace cuda_vectorize {

/// Whether the kernel has an attribute that ties its grid to clusters.
bool hasClusters(const clang::FunctionDecl &Kernel, const Source &Src);
/// Whether a wrapper that refers to the grid may see it change.
bool mayChangeBeforeLaunch(const clang::CallExpr &Call,
                           const clang::Expr *Grid);
/// Whether the grid's text can be written twice and mean the same. If it is
/// more than a name or a number, it must be `InMacro` to be worth it.
bool canRepeatGrid(const clang::CallExpr &Call, const clang::Expr *Grid,
                   const Source &Src, bool InMacro = false);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PROGRAM_GRIDS_H
