// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The numbers by which a profile is judged. Throughputs are Nsight Compute's,
/// in percent of the GPU's peak.

#ifndef CUDA_VECTORIZE_COST_PROFILETHRESHOLDS_H
#define CUDA_VECTORIZE_COST_PROFILETHRESHOLDS_H

#include <cstdint>

namespace cuda_vectorize {

/// What a device copy reaches, and so the most that a rewrite can.
constexpr double BestDramThroughput = 92;
/// Issuing narrow accesses keeps the multiprocessors busier than the memory, by
/// up to the first ratio. Beyond the second, arithmetic sets the pace.
constexpr double UsualComputePerMemory = 2, MostComputePerMemory = 3;
/// What a kernel that does nothing takes.
constexpr double ShortestLaunchNanoseconds = 2000;
/// A launch this short that leaves the memory this idle is mostly that cost.
constexpr double ShortLaunchNanoseconds = 5000, IdleMemoryThroughput = 5;
/// Only a grid-stride loop, which gains all the same, keeps a grid that is too
/// small to shrink busy for longer.
constexpr double SmallGridNanoseconds = 20000;
/// Two runs of one kernel differ by up to this share, or this time a launch.
constexpr double RelativeNoise = 0.03, NoiseNanoseconds = 250;
/// A kernel with this share of the profile's time is hot.
constexpr double HotShare = 0.02;

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_COST_PROFILETHRESHOLDS_H
