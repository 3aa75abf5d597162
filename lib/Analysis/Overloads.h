// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which other functions a call reaches when its numbers have other types.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_OVERLOADS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_OVERLOADS_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

/// What is known of a call. It adds scopes to look into.
struct CallSite {
  const clang::Expr *Written = nullptr;
  /// The call as a template has it.
  const clang::Expr *Pattern = nullptr;
  const clang::FunctionDecl *Caller = nullptr;
};

/// The project's overloads and specializations that could take the callee's
/// place.
llvm::SmallVector<const clang::FunctionDecl *>
findRivals(const clang::FunctionDecl &Callee, const CallSite &Site = {});

/// For a class's conversion to a number: those to other numbers.
llvm::SmallVector<const clang::FunctionDecl *>
findOtherConversions(const clang::FunctionDecl &Callee);

/// Whether a template's use of a member gets it from the same class template in
/// every instantiation. Of a function that is no member, whether it is named.
bool hasFixedOwner(const clang::Expr &Pattern, const clang::ValueDecl &Named);

/// Whether the function, or template, does nothing but turn values into one.
bool onlyComputes(const clang::FunctionDecl &Function, const Source &Src);

/// Whether the function, or template, returns what its one parameter points to,
/// through `Intrinsic` or, on some architectures, plainly.
bool onlyLoads(const clang::FunctionDecl &Function,
               const clang::FunctionDecl &Intrinsic, const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_OVERLOADS_H
