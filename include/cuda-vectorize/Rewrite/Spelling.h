// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Captures the fragments of plans, and turns plans into edits. Nothing here
/// knows what is legal.

#ifndef CUDA_VECTORIZE_REWRITE_SPELLING_H
#define CUDA_VECTORIZE_REWRITE_SPELLING_H

#include "cuda-vectorize/Plan/Scribe.h"
#include "cuda-vectorize/Program/Launches.h"

namespace cuda_vectorize {

std::unique_ptr<Scribe> makeScribe(const FunctionFacts &Function);

struct SourceFile {
  llvm::StringRef Path, Text;
};

/// Spells the plan with the helpers of `cuvec.cuh`.
std::vector<Edit> spellWithHelpers(const Plan &P, SourceFile File);

/// Why the plan cannot be spelled with casts, or nothing.
std::string whyNotWithCasts(const Plan &P);
std::vector<Edit> spellWithCasts(const Plan &P, SourceFile File);

/// Spells copies that only add a cache hint as `__ldg` and its like.
std::vector<Edit> spellWithIntrinsics(const Plan &P, SourceFile File);

/// Gives a widened kernel its grid parameter, unless that is empty, and its
/// launches of `FromBlocks` or more smaller grids.
std::vector<Edit>
spellLaunches(const KernelText &Kernel, llvm::StringRef Parameter,
              const std::map<Location, Shrinking> &By, unsigned FromBlocks,
              const std::map<std::string, std::string> &Sources);

/// Gives a launch of a kernel that suits any grid fewer blocks.
std::vector<Edit> spellThinning(const GridText &Grid, unsigned Elements);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REWRITE_SPELLING_H
