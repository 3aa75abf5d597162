// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs the engine on many units.

#ifndef CUDA_VECTORIZE_ENGINE_ANALYZE_H
#define CUDA_VECTORIZE_ENGINE_ANALYZE_H

#include "cuda-vectorize/Engine/Settings.h"
#include "cuda-vectorize/Report/Deliver.h"
#include "cuda-vectorize/Support/Options.h"

namespace cuda_vectorize {

/// Analyses `Jobs` units at a time, or one per core if 0; the result is the
/// same for any number. `Err` gets warnings, and progress if it is a terminal.
AnalysedProject analyzeProject(Inputs Sources, Settings &Config, unsigned Jobs,
                               llvm::raw_ostream &Err);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ENGINE_ANALYZE_H
