// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a member's name finds when a class template is given other arguments.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_NAMESAKES_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_NAMESAKES_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

struct Namesakes {
  llvm::SetVector<const clang::NamedDecl *> All;
  /// The name may find anything else: the arguments choose a base or a nested
  /// class, or what is a function here is none there.
  bool IsOpen = false;
};

/// What other definitions of the templates on the way to `Member` declare or
/// inherit by its name. That way starts at the class that `Use` names, if any.
Namesakes findNamesakes(const clang::NamedDecl &Member, const clang::Expr *Use);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_NAMESAKES_H
