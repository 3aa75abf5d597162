// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Calls such as `forEach(n, [=] __device__(int i) { ... })`, of a template
/// that does nothing with the two but run the lambda, or a functor, once for
/// each index. A lambda may also go straight to such a kernel.

#ifndef CUDA_VECTORIZE_ANALYSIS_LAUNCHERS_H
#define CUDA_VECTORIZE_ANALYSIS_LAUNCHERS_H

#include "cuda-vectorize/Analysis/Iteration.h"

namespace cuda_vectorize {

struct LauncherCall {
  const clang::FunctionDecl *Host = nullptr, *Kernel = nullptr;
  const clang::CallExpr *Call = nullptr;
  /// The lambda or the functor, as it is written.
  const clang::Expr *Count = nullptr, *Body = nullptr;
  /// The statement just ahead of the call, if that names the lambda.
  const clang::DeclStmt *Declaration = nullptr;
  /// If the call is the launch itself: its grid, if that is to shrink.
  const clang::Expr *Grid = nullptr;
  /// The call is a statement of a block, and not all that an `if` runs.
  bool IsInBlock = true;
};

/// The statements that hand the object with that call operator to such a
/// template. For a functor, they are those that follow it in its file.
std::vector<LauncherCall> findLauncherCalls(const clang::FunctionDecl &Body,
                                            const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_LAUNCHERS_H
