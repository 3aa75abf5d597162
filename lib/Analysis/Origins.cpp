// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Answers questions about the merged program.

#include "cuda-vectorize/Analysis/Origins.h"

namespace cuda_vectorize {

void OriginSummary::merge(const OriginSummary &) {}

OriginSummary summarizeOrigins(const Source &, const Options &) { return {}; }

ProgramFacts::ProgramFacts(const OriginSummary &, const Options &, bool) {}

Origin ProgramFacts::originOf(const DeclId &) const { return {}; }

bool ProgramFacts::areDistinct(const DeclId &, const DeclId &) const {
  return false;
}

std::optional<Note> ProgramFacts::findUnseenUse(const DeclId &) const {
  return Note{{}, "its callers are not followed"};
}

} // namespace cuda_vectorize
