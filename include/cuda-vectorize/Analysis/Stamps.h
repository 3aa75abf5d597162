// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Functions that a macro stamps out. An edit goes into its definition, and so
/// must suit each expansion.

#ifndef CUDA_VECTORIZE_ANALYSIS_STAMPS_H
#define CUDA_VECTORIZE_ANALYSIS_STAMPS_H

#include "cuda-vectorize/Analysis/Source.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace cuda_vectorize {

/// The expansion of the project's macro that spells all of a device function,
/// if one does.
clang::FileID stampOf(const clang::FunctionDecl &Function, const Source &Src);

/// Those of the macro that `Src` looks into for the function, if any.
llvm::StringSet<> parametersOfStamp(const clang::Decl &Function,
                                    const Source &Src);

using FunctionSet = llvm::DenseSet<const clang::FunctionDecl *>;
/// Where those macros open a block that may have an expansion which is not
/// analysed: in skipped text, in another macro's argument, or in a template
/// other than the `Instantiated` ones.
std::set<Location> findUnseenStamps(const Source &Src,
                                    const FunctionSet &Instantiated);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_STAMPS_H
