// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells CUDA's own names where a project's may hide them.

#ifndef CUDA_VECTORIZE_ANALYSIS_GLOBALNAMES_H
#define CUDA_VECTORIZE_ANALYSIS_GLOBALNAMES_H

#include "clang/AST/Decl.h"

namespace cuda_vectorize {

/// `Name`, after `::` if the function or a scope around it has a namesake.
std::string spellGlobal(llvm::StringRef Name,
                        const clang::FunctionDecl &Function);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_GLOBALNAMES_H
