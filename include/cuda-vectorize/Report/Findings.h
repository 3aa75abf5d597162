// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Makes findings of the plans that hold, once the whole program is known.

#ifndef CUDA_VECTORIZE_REPORT_FINDINGS_H
#define CUDA_VECTORIZE_REPORT_FINDINGS_H

#include "cuda-vectorize/Program/Hints.h"
#include "cuda-vectorize/Program/Launches.h"
#include "cuda-vectorize/Program/PlanSet.h"
#include "cuda-vectorize/Report/Selection.h"

namespace cuda_vectorize {

struct WholeProgram {
  const Options &Opts;
  const ProgramFacts &Facts;
  const LaunchSummary &Launches;
  const std::map<std::string, std::string> &Sources;
  ProgramFeatures Features;
  const std::map<KernelId, KernelFacts> &Kernels;
  Selection &Chosen;

  /// Whether the user has chosen the finding's function and places.
  bool wants(const Finding &Found) const {
    const auto Text = Sources.find(Found.Where.File);
    return Chosen.has(Found,
                      Text == Sources.end() ? llvm::StringRef() : Text->second);
  }
};

Results makeFindings(const PlanSet &Plans, const WholeProgram &Program);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_FINDINGS_H
