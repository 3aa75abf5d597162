// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Calls such as `launch(kernel, grid, block, a, b)`, which hand a kernel to a
/// template that does nothing with it, its grid and its arguments but launch;
/// and launches of an `auto` variable that stands for a kernel.

#ifndef CUDA_VECTORIZE_ANALYSIS_LAUNCHWRAPPERS_H
#define CUDA_VECTORIZE_ANALYSIS_LAUNCHWRAPPERS_H

#include "cuda-vectorize/Analysis/Source.h"
#include "clang/AST/Expr.h"

namespace cuda_vectorize {

struct WrappedLaunch {
  /// The kernel's name: in the call, or where a variable is made for the call.
  const clang::DeclRefExpr *Name = nullptr;
  const clang::Expr *Grid = nullptr;
  /// For `cudaLaunchKernel` itself, the array of the arguments' addresses.
  const clang::Expr *Slots = nullptr;

  const clang::FunctionDecl &kernel() const {
    return *llvm::cast<clang::FunctionDecl>(Name->getDecl());
  }
};

/// Such a call takes another grid and one more argument as a launch does.
std::optional<WrappedLaunch> matchWrappedLaunch(const clang::Stmt &S,
                                                const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_LAUNCHWRAPPERS_H
