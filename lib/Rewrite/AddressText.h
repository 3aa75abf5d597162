// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells a site's address for an earlier place, in the user's own words.

#ifndef CUDA_VECTORIZE_LIB_REWRITE_ADDRESSTEXT_H
#define CUDA_VECTORIZE_LIB_REWRITE_ADDRESSTEXT_H

#include "cuda-vectorize/Plan/Scribe.h"

namespace cuda_vectorize {

struct AddressText {
  std::string Pointer;
  std::string Index, IndexType;
  /// It means the same anywhere in the region.
  bool IsStable = true;
  /// It reads memory or divides, which is safe only where the code did.
  bool MayFault = false;
  /// It does so even in a kernel, whose parameters and constants are all there.
  bool NeedsElement = false;
  /// It could not fault with any other constants either.
  bool IsTotal = true;
  llvm::DenseSet<const clang::VarDecl *> Named;
};

/// Text for the address `Root + Wanted`, from that of a site nearby; or,
/// without `Wanted`, for the site's own. If `KeepsIndex`, a 32-bit index stays
/// apart.
std::optional<AddressText> spellAddress(const FunctionFacts &F, const Site &S,
                                        const Vantage &From,
                                        const std::optional<Polynomial> &Wanted,
                                        bool KeepsIndex);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REWRITE_ADDRESSTEXT_H
