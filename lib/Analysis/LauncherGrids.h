// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// How a launcher's grid follows from its count.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_LAUNCHERGRIDS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_LAUNCHERGRIDS_H

#include "cuda-vectorize/Analysis/Source.h"
#include "clang/AST/ExprCXX.h"

namespace cuda_vectorize {

/// An integer of 32 bits or more.
bool isIndexType(clang::QualType Type, const clang::ASTContext &Context);

/// Whether another build may name the function's variable where this one does
/// not: in an `assert`, or in another definition of a macro.
bool mayHaveUnseenUses(const clang::VarDecl &Variable,
                       const clang::FunctionDecl &Function, const Source &Src);

/// Whether the launch reaches all indices below any count, and the count
/// decides nothing else in the launcher, but for its uses in `Accounted`.
bool gridSuitsAnyCount(const clang::CUDAKernelCallExpr &Launch,
                       const clang::FunctionDecl &Launcher,
                       const clang::VarDecl &Count, bool KernelStrides,
                       llvm::ArrayRef<const clang::Stmt *> Accounted,
                       const Source &Src);

/// Whether a launch in `Host` has a thread for each index below `Count`.
/// Nothing if its grid or its block cannot be worked out.
std::optional<bool> gridCoversCount(const clang::CUDAKernelCallExpr &Launch,
                                    const clang::FunctionDecl &Host,
                                    const clang::VarDecl &Count,
                                    const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_LAUNCHERGRIDS_H
