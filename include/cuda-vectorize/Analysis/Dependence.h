// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Questions about a trace: what may overlap, what varies, what surely runs.

#ifndef CUDA_VECTORIZE_ANALYSIS_DEPENDENCE_H
#define CUDA_VECTORIZE_ANALYSIS_DEPENDENCE_H

#include "cuda-vectorize/Analysis/Trace.h"

namespace cuda_vectorize {

enum class Overlap : uint8_t {
  No,
  NotByRestrict, ///< No, on the word of a `__restrict__`.
  Maybe,
  Likely, ///< They are the same bytes, or interleave.
};

/// Whether two accesses may share a byte during one run of scope `Within`.
Overlap overlapOf(const Trace &T, const Event &A, const Event &B,
                  ScopeId Within);

/// Whether `Other` may change the integer or pointer that `Load` reads.
bool mayClobber(const Trace &T, const Event &Other, const Event &Load);

/// Whether the symbol may take several values during one run of `Within`.
bool variesWithin(const Trace &T, SymbolId Id, ScopeId Within);

/// Whether the symbol may differ between iterations of `Loop`.
bool variesIn(const Trace &T, SymbolId Id, ScopeId Loop);

/// Whether one of `Scopes` runs in each run of `Within` that gets to its end.
bool oneSurelyRuns(const Trace &T, llvm::ArrayRef<ScopeId> Scopes,
                   ScopeId Within);

/// The outermost loop that holds `Inner` and lies inside `Within`.
std::optional<ScopeId> outermostLoop(const Trace &T, ScopeId Inner,
                                     ScopeId Within);

/// The addresses that an expression takes during one run of a scope, as the
/// short loops inside that scope go round.
struct Footprint {
  struct Dimension {
    ScopeId Loop = 0;
    Polynomial Stride; ///< In bytes, and positive.
    Polynomial Trips;
  };

  /// The lowest address is `Root + Base + Offset`.
  Polynomial Base;
  int64_t Offset = 0;
  /// From the least stride to the greatest.
  llvm::SmallVector<Dimension, 2> Dimensions;

  /// Every offset from `Base`, unless a dimension is generic.
  std::optional<std::vector<int64_t>> offsets() const;
};

/// Nothing if the address also varies in some other way.
std::optional<Footprint> footprintOf(const Trace &T, const Value &Address,
                                     ScopeId Within);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_DEPENDENCE_H
