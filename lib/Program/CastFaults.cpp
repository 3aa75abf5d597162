// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Replays the program for both checks.

#include "cuda-vectorize/Program/CastFaults.h"
#include "MisalignedCast.h"
#include "VectorTail.h"

namespace cuda_vectorize {

std::vector<Finding> findCastFaults(const replay::Scripts &Units,
                                    const ProgramFacts &Facts,
                                    const Options &Opts) {
  // Both always watch, since the threads that one asks for serve the other.
  MisalignedCasts Alignment;
  VectorTails Tails;
  replay::replayProgram(Units, {&Alignment, &Tails});
  std::vector<Finding> All = Alignment.findings(Facts);
  llvm::append_range(All, Tails.findings());
  std::erase_if(All,
                [&](const Finding &Each) { return !Opts.enables(Each.Id); });
  return All;
}

} // namespace cuda_vectorize
