// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The calls with which a kernel waits for the one before it, or lets the next
/// one start. Each thread makes them alike, mostly under an `#if`.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_LAUNCHHOOKS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_LAUNCHHOOKS_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

/// Whether the statement is such a call, or its `asm`.
bool isLaunchHook(const clang::Stmt &S, const Source &Src);
/// Whether all that any build has after `From` and before `To` is such
/// statements, in `#if`s that begin and end there.
bool holdsOnlyLaunchHooks(clang::SourceLocation From, clang::SourceLocation To,
                          const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_LAUNCHHOOKS_H
