// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Chooses a cache policy for each array of a kernel, once the program is
/// known.

#ifndef CUDA_VECTORIZE_PROGRAM_HINTS_H
#define CUDA_VECTORIZE_PROGRAM_HINTS_H

#include "cuda-vectorize/Plan/CachePolicy.h"
#include "cuda-vectorize/Plan/CacheUse.h"

namespace cuda_vectorize {

/// What the program's text mentions anywhere, in any build.
struct ProgramFeatures {
  /// Any kernel may then overlap with the one before or after it.
  std::optional<Location> DependentLaunch;
  /// Some texture may hold other bytes than its fetches return.
  bool HasConvertingTexture = false;
  /// Some texture may blend texels, or scale or wrap its coordinates.
  bool HasFilteringTexture = false;
};
/// Those of `Sources`, added to `Features`.
ProgramFeatures scanFeatures(const std::map<std::string, std::string> &Sources,
                             ProgramFeatures Features = {});

struct Hint {
  Check Id = Check::Streaming;
  /// With the sites and accesses that all variants of the kernel have.
  CachedArray Array;
  /// Null if the array gets none.
  const CachePolicy *Policy = nullptr;
  /// Why it gets that, or none. Empty if the check is off.
  Note Reason;
};

/// One hint or refusal for each array. `Variants` are the kernel's
/// instantiations in all units, and a hint holds for each.
std::vector<Hint> chooseHints(const std::set<CacheUse> &Variants,
                              const ProgramFacts &Facts,
                              const ProgramFeatures &Features,
                              const Options &Opts);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PROGRAM_HINTS_H
