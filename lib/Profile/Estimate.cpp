// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// From recorded launches to the time that a fix may save, or did.

#include "cuda-vectorize/Cost/ProfileThresholds.h"
#include "cuda-vectorize/Cost/Thresholds.h"
#include "cuda-vectorize/Profile/Measurements.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;

namespace cuda_vectorize {

double totalNanoseconds(ArrayRef<ProfiledLaunch> Launches) {
  double Total = 0;
  for (const ProfiledLaunch &Launch : Launches)
    Total += Launch.Nanoseconds;
  return Total;
}

static std::string whyNoGain(Check Id, const ProfiledLaunch &Launch) {
  if (Launch.Blocks == 1 && Launch.Threads == 1)
    return "it is launched with one thread";
  if (Launch.Memory && Launch.Compute &&
      *Launch.Compute > MostComputePerMemory * *Launch.Memory)
    return formatv("it is far from memory-bound: it uses {0:f0}% of the GPU's "
                   "arithmetic and {1:f0}% of its memory throughput",
                   *Launch.Compute, *Launch.Memory);
  if (Launch.Nanoseconds < ShortLaunchNanoseconds &&
      Launch.Memory.value_or(100) < IdleMemoryThroughput)
    return formatv("it is far from memory-bound: its {0:f1} us are mostly the "
                   "cost of a launch",
                   Launch.Nanoseconds / 1e3);
  if (Id == Check::Widen && Launch.Blocks != 0 && Launch.Blocks < SmallGrid &&
      Launch.Nanoseconds < SmallGridNanoseconds)
    return formatv("its grid of {0} blocks is too small to shrink",
                   Launch.Blocks);
  return "";
}

static double gainOf(double Gain, const ProfiledLaunch &Launch) {
  // Where arithmetic is the busier, only a part of the time is the accesses'.
  const double Memory = Launch.Memory.value_or(0),
               Compute = Launch.Compute.value_or(0);
  const double Share = Compute > UsualComputePerMemory * Memory
                           ? UsualComputePerMemory * Memory / Compute
                           : 1;
  Gain = std::min(1 / (1 - Share + Share / Gain),
                  Launch.Nanoseconds / ShortestLaunchNanoseconds);
  if (Launch.Dram.value_or(0) > 0)
    Gain = std::min(Gain, BestDramThroughput / *Launch.Dram);
  return std::max(Gain, 1.0);
}

Prospect estimateSaving(Check Id, double Gain,
                        ArrayRef<ProfiledLaunch> Launches) {
  Prospect Result;
  double Hopeless = 0, Longest = 0;
  for (const ProfiledLaunch &Launch : Launches) {
    std::string Why = whyNoGain(Id, Launch);
    if (Why.empty()) {
      Result.SavedNanoseconds +=
          Launch.Nanoseconds * (1 - 1 / gainOf(Gain, Launch));
      continue;
    }
    Hopeless += Launch.Nanoseconds;
    if (Launch.Nanoseconds > Longest) {
      Longest = Launch.Nanoseconds;
      Result.WhyNot = std::move(Why);
    }
  }
  // What the other launches could gain would be lost in the noise.
  if (Hopeless < (1 - RelativeNoise) * totalNanoseconds(Launches))
    Result.WhyNot.clear();
  return Result;
}

TimeChange &TimeChange::operator+=(const TimeChange &Other) {
  Before += Other.Before;
  After += Other.After;
  Noise = std::hypot(Noise, Other.Noise);
  return *this;
}

/// Of the sum of values that scatter as these do around zero.
static double varianceOfSum(ArrayRef<double> Residues) {
  double Squares = 0;
  for (double Each : Residues)
    Squares += Each * Each;
  const double Count = Residues.size();
  return Count > 1 ? Squares * Count / (Count - 1) : 0;
}

/// The launches pair off. Those of one shape should all change by one factor,
/// whatever work each had.
static double pairedVariance(const KernelRuns &Runs) {
  std::map<std::pair<uint64_t, uint64_t>, KernelRuns> ByShape;
  for (auto [Old, New] : zip_equal(Runs.Before, Runs.After)) {
    KernelRuns &Alike = ByShape[{Old.Blocks, Old.Threads}];
    Alike.Before.push_back(Old);
    Alike.After.push_back(New);
  }
  double Variance = 0;
  for (const KernelRuns &Alike : make_second_range(ByShape)) {
    const double Factor =
        totalNanoseconds(Alike.After) / totalNanoseconds(Alike.Before);
    std::vector<double> Residues;
    for (auto [Old, New] : zip_equal(Alike.Before, Alike.After))
      Residues.push_back(New.Nanoseconds - Factor * Old.Nanoseconds);
    Variance += varianceOfSum(Residues);
  }
  return Variance;
}

static double varianceOfTotal(ArrayRef<ProfiledLaunch> Launches) {
  const double Mean = totalNanoseconds(Launches) / Launches.size();
  return varianceOfSum(map_to_vector(Launches, [&](const ProfiledLaunch &Each) {
    return Each.Nanoseconds - Mean;
  }));
}

std::optional<TimeChange> compareRuns(const KernelRuns &Runs) {
  if (Runs.Before.empty() || Runs.After.empty())
    return std::nullopt;
  const double Count = Runs.Before.size(), Scale = Count / Runs.After.size();
  const double Variance = Scale == 1
                              ? pairedVariance(Runs)
                              : varianceOfTotal(Runs.Before) +
                                    Scale * Scale * varianceOfTotal(Runs.After);
  const double Before = totalNanoseconds(Runs.Before);
  return TimeChange{Before, Scale * totalNanoseconds(Runs.After),
                    std::max({RelativeNoise * Before, NoiseNanoseconds * Count,
                              2 * std::sqrt(Variance)})};
}

} // namespace cuda_vectorize
