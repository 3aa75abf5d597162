// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Takes away the guards, and the plans, that the whole program makes needless.

#ifndef CUDA_VECTORIZE_PROGRAM_PROOFS_H
#define CUDA_VECTORIZE_PROGRAM_PROOFS_H

#include "cuda-vectorize/Plan/Plan.h"

namespace cuda_vectorize {

/// What the program says of an address, in all instantiations.
Origin originOf(const Evidence &Access, const ProgramFacts &Facts);

/// Whether all that the region's guard keeps apart is in different allocations.
bool areApart(const Region &R, const ProgramFacts &Facts);

/// Why the arguments that the program always passes leave nothing to gain.
std::optional<Cause> whyNoGain(const Plan &P, const ProgramFacts &Facts);

struct Justification {
  Safety Basis = Safety::Guarded;
  /// As in "alignment is proved; overlap is guarded at run time".
  std::string Reason;
  std::vector<Note> Trail;
};

/// What may take the place of a guard.
enum class Trust : uint8_t { Nothing, Declarations, Proofs };

/// Sets `IsAligned` and `IsDisjoint` where they hold.
Justification prove(Plan &P, const ProgramFacts &Facts, Trust Trusted);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PROGRAM_PROOFS_H
