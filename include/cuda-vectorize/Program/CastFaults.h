// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The checks of hand-written casts, which share one replay of the program.

#ifndef CUDA_VECTORIZE_PROGRAM_CASTFAULTS_H
#define CUDA_VECTORIZE_PROGRAM_CASTFAULTS_H

#include "cuda-vectorize/Analysis/Origins.h"
#include "cuda-vectorize/Analysis/Script.h"

namespace cuda_vectorize {

inline bool checksCasts(const Options &Opts) {
  return Opts.enables(Check::MisalignedCast) || Opts.enables(Check::VectorTail);
}

std::vector<Finding> findCastFaults(const replay::Scripts &Units,
                                    const ProgramFacts &Facts,
                                    const Options &Opts);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PROGRAM_CASTFAULTS_H
