// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds `asm` statements that are one load or store, and their faults.

#ifndef CUDA_VECTORIZE_PLAN_INLINEPTX_H
#define CUDA_VECTORIZE_PLAN_INLINEPTX_H

#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Plan/CachePolicy.h"
#include "cuda-vectorize/Support/Options.h"

namespace cuda_vectorize {

/// What such a statement does, in the words of its operands.
struct AsmAccess {
  /// With its `;`.
  Span Statement;
  bool IsLoad = false;
  const CachePolicy *Policy = &DefaultPolicy;
  /// Points to `ElementType`.
  std::string Pointer;
  std::string ElementType;
  /// One for each element.
  std::vector<std::string> Values;
  /// The instruction needs more alignment than the element type has.
  bool IsOverAligned = false;
  /// A free name, if there are several values.
  std::string Temporary;

  bool operator==(const AsmAccess &) const = default;
};

struct AsmPlan {
  /// With no edit yet.
  Finding Report;
  std::optional<AsmAccess> Replacement;
  /// Nothing if the file has the include already.
  std::optional<unsigned> IncludeAt;
};

std::vector<AsmPlan> planInlinePtx(const Source &Src, const Options &Opts);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_INLINEPTX_H
