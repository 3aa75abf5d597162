// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Calls such as `forEach(n, [=] __device__(int i) { ... })`, of a template
/// that does nothing with the two but run the lambda once for each index.

#ifndef CUDA_VECTORIZE_ANALYSIS_LAUNCHERS_H
#define CUDA_VECTORIZE_ANALYSIS_LAUNCHERS_H

#include "cuda-vectorize/Analysis/Iteration.h"

namespace cuda_vectorize {

struct LauncherCall {
  const clang::CallExpr *Call = nullptr;
  const clang::Expr *Count = nullptr;
  const clang::LambdaExpr *Lambda = nullptr;
  /// The call is a statement of a block, and not all that an `if` runs.
  bool IsInBlock = true;
};

/// The statement that hands the lambda with that body to such a template.
std::optional<LauncherCall> findLauncherCall(const clang::FunctionDecl &Body,
                                             const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_LAUNCHERS_H
