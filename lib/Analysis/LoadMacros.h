// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Macros that give a copy by `__ldg` here, and the element itself elsewhere.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_LOADMACROS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_LOADMACROS_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

/// Whether it is the call that a use of such a macro makes.
bool isLoadMacro(const clang::Stmt &E, const Source &Src);

/// Whether `E`, a part of the function, is the use of such a macro, and goes to
/// something that could tell the two apart.
bool mayBindElement(const clang::Expr &E, const clang::FunctionDecl &Function,
                    const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_LOADMACROS_H
