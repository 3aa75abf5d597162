// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Whether a launcher can be given a wrapper in the place of a functor.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_FUNCTORS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_FUNCTORS_H

#include "cuda-vectorize/Analysis/Syntax.h"

namespace cuda_vectorize {

/// Whether it is the one call operator of a class that is plain data in every
/// build, and that can gain members: only this unit has it.
bool isPlainFunctor(const clang::FunctionDecl &Operator, const Source &Src);

/// Whether the call, and the launch that it makes, deduce the type of those
/// arguments and do nothing else with it.
bool passesAnyType(const clang::CallExpr &Call, unsigned Argument,
                   const clang::CUDAKernelCallExpr &Launch,
                   unsigned KernelArgument, const Source &Src);

/// Whether a copy that is made ahead of the call equals what the launcher gets.
bool canCopyAhead(const clang::Expr &Functor, const clang::ParmVarDecl &Taker);

/// Whether an argument's type, which depends on a template, is always made from
/// the same text as `Class`, and leads the call to the same launcher.
bool isAlwaysMadeLike(clang::QualType Type, const clang::CXXRecordDecl &Class,
                      const clang::CallExpr &Call);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_FUNCTORS_H
