// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The types that a launch of a template could name beside its grid.

#ifndef CUDA_VECTORIZE_LIB_PROGRAM_LAUNCHTYPES_H
#define CUDA_VECTORIZE_LIB_PROGRAM_LAUNCHTYPES_H

#include "cuda-vectorize/Program/Launches.h"
#include "clang/AST/Expr.h"

namespace cuda_vectorize {

/// Those that the call gives to the template's parameters, by `Name`'s
/// arguments or by pointers among its own.
LaunchTypes findLaunchTypes(const clang::CallExpr &Call,
                            const clang::DeclRefExpr &Name, const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PROGRAM_LAUNCHTYPES_H
