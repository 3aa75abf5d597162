// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells a site's address for an earlier place, in the user's own words.

#ifndef CUDA_VECTORIZE_LIB_PLAN_ADDRESSTEXT_H
#define CUDA_VECTORIZE_LIB_PLAN_ADDRESSTEXT_H

#include "Planner.h"

namespace cuda_vectorize {

/// Where the text will stand.
struct Vantage {
  explicit Vantage(Moment Region) : Region(Region) {}

  /// From there to the end of the region.
  Moment Region;
  /// Variables to replace by a number.
  llvm::SmallDenseMap<const clang::VarDecl *, int64_t> Numbers;
  /// Counters to take at a number, in step with `Numbers`. Any other counter of
  /// a loop in the region is taken at its first value.
  llvm::SmallDenseMap<SymbolId, int64_t> Counters;
  /// Variables that are set earlier, but will be gone.
  llvm::DenseSet<const clang::VarDecl *> Gone;
  /// No variable in the text may change within the region.
  bool NeedsStable = false;
};

struct AddressText {
  std::string Pointer;
  std::string Index, IndexType;
  /// It means the same anywhere in the region.
  bool IsStable = true;
  bool ReadsMemory = false;
  llvm::DenseSet<const clang::VarDecl *> Named;
};

/// Text for the address `Root + Wanted`, from that of a site nearby; or,
/// without `Wanted`, for the site's own. If `KeepsIndex`, a 32-bit index stays
/// apart.
std::optional<AddressText> spellAddress(const Planner &P, const Site &S,
                                        const Vantage &From,
                                        const std::optional<Polynomial> &Wanted,
                                        bool KeepsIndex);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PLAN_ADDRESSTEXT_H
