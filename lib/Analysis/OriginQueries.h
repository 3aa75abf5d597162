// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the origins of pointers and replays both ask of the AST.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINQUERIES_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINQUERIES_H

#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Support/Options.h"

namespace cuda_vectorize::flow {

/// The template arguments of `Declaration` and of what it is nested in.
llvm::SmallVector<clang::QualType>
typeArgumentsOf(const clang::Decl &Declaration);
/// The alignment that the user declares for what `Function` returns, or 0.
unsigned declaredAlignment(const clang::FunctionDecl &Function,
                           const Options &Opts);
/// The text of `E` for a note: on one line, and short.
std::string quote(const clang::Expr &E, const Source &Src);

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINQUERIES_H
