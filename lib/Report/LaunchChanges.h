// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The part of a fix that lies at its kernel's launches. `Ids` are the kernel's
/// instantiations.

#ifndef CUDA_VECTORIZE_LIB_REPORT_LAUNCHCHANGES_H
#define CUDA_VECTORIZE_LIB_REPORT_LAUNCHCHANGES_H

#include "cuda-vectorize/Report/Findings.h"

namespace cuda_vectorize {

/// Fills in `Text` if every declaration and launch can change.
std::optional<Cause> findObstacleToLaunches(const WholeProgram &Program,
                                            llvm::ArrayRef<DeclId> Ids,
                                            KernelText &Text);
/// For each launch that is to change, what suits the instantiations that it
/// starts. Notes in `Promised` those that keep their grids.
std::map<Location, Shrinking> chooseShrinkings(const FunctionPlans &F,
                                               const KernelText &Changed,
                                               const LaunchSummary &Launches,
                                               Promise &Promised);
/// Whether it is a shared grid-stride loop.
bool spansGrid(const Plan &P);
/// Whether it is a grid-stride loop, and each launch that is in sight has a
/// grid that grows with the problem.
bool hasThreadPerElement(const Plan &P, llvm::ArrayRef<DeclId> Ids,
                         const LaunchSummary &Launches);
/// Those of the launches that start no other kernel.
std::set<GridText> findGrids(const WholeProgram &Program,
                             const FunctionPlans &F,
                             llvm::ArrayRef<DeclId> Ids);
void addThinning(const Plan &P, const std::set<GridText> &Grids, Finding &Fix);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_LAUNCHCHANGES_H
