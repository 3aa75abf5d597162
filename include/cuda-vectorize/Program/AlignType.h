// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Decides whether a record may be given a wider alignment.

#ifndef CUDA_VECTORIZE_PROGRAM_ALIGNTYPE_H
#define CUDA_VECTORIZE_PROGRAM_ALIGNTYPE_H

#include "cuda-vectorize/Analysis/Origins.h"

namespace cuda_vectorize {

struct AlignDecision {
  /// The `alignas` edit, if it is safe. `Gain` and `Promised` are left to the
  /// caller, which knows the accesses.
  std::optional<Finding> Fix;
  /// The least alignment in bytes that `Fix` gives to any seen instantiation.
  unsigned Bytes = 0;
  /// Without a fix, why not. The message is empty if there is nothing to say.
  Note WhyNot;
  /// `WhyNot` suggests a change, and so is worth showing without `-explain`.
  bool IsAdvice = false;
};

AlignDecision decideAlignment(const TypeId &Type, const ProgramFacts &Facts);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PROGRAM_ALIGNTYPE_H
