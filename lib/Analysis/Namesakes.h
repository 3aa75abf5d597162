// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a member's name finds when a class template is given other arguments.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_NAMESAKES_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_NAMESAKES_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

/// What other definitions of the templates on the way to `Member` declare or
/// inherit by its name. That way starts at the class that `Use` names, if any.
llvm::SmallVector<const clang::NamedDecl *>
findNamesakes(const clang::NamedDecl &Member, const clang::Expr *Use);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_NAMESAKES_H
