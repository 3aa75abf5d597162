// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Helpers that an `#if` chooses or alters, but that compute in every build.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_FORMULAS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_FORMULAS_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

/// Whether the function takes and gives the library's values, and each of its
/// namesakes, in each branch of each `#if`, has words that can only compute.
bool isFormulaInAllBuilds(const clang::FunctionDecl &Function,
                          const Source &Src);

/// Whether it is a template whose texts, in all builds, have no members but
/// constants, aliases of numbers, and such functions.
bool isFormulaClassInAllBuilds(const clang::CXXRecordDecl &Class,
                               const Source &Src);

/// As `static const float Largest = 65504.f;` is, though not `constexpr`.
bool isConstantNumber(const clang::VarDecl &Variable);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_FORMULAS_H
