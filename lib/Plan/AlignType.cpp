// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Decides whether a record may be given a wider alignment.

#include "cuda-vectorize/Plan/AlignType.h"

namespace cuda_vectorize {

AlignDecision decideAlignment(const TypeId &, const ProgramFacts &) {
  return {};
}

} // namespace cuda_vectorize
