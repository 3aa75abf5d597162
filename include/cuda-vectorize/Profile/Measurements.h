// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gives the launches of a profile to the project's kernels, and says what they
/// show.

#ifndef CUDA_VECTORIZE_PROFILE_MEASUREMENTS_H
#define CUDA_VECTORIZE_PROFILE_MEASUREMENTS_H

#include "cuda-vectorize/Profile/Nsight.h"
#include "cuda-vectorize/Support/Finding.h"

namespace cuda_vectorize {

/// The launches of a kernel, or of one instantiation.
struct KernelRuns {
  /// As the first profile has it. Kernels that share it cannot be told apart.
  std::string Name;
  std::vector<ProfiledLaunch> Before, After;
};

struct Measurements {
  std::string BeforeFile;
  /// Empty if there is only one profile.
  std::string AfterFile;
  /// For each kernel that ran, by its instantiation's symbol; or by an empty
  /// string where the profile's name does not tell which that is.
  std::map<KernelId, std::map<std::string, KernelRuns>> Kernels;
  /// Of all launches in the first profile, also of other kernels.
  double Nanoseconds = 0;
  std::vector<std::string> Warnings;

  bool hasAfter() const { return !AfterFile.empty(); }
};

/// Fails if a profile is of another program, or the two do not compare.
llvm::Expected<Measurements>
matchProfiles(const Profile &Before, const std::optional<Profile> &After,
              const std::map<KernelId, KernelFacts> &Kernels);

// Estimate.cpp

double totalNanoseconds(llvm::ArrayRef<ProfiledLaunch> Launches);

struct Prospect {
  double SavedNanoseconds = 0;
  /// Why a fix should leave these launches alone, if it should.
  std::string WhyNot;
};
/// What a fix of that check, whose accesses gain `Gain`, does for the launches.
Prospect estimateSaving(Check Id, double Gain,
                        llvm::ArrayRef<ProfiledLaunch> Launches);

/// In nanoseconds, for as many launches as there were before.
struct TimeChange {
  double Before = 0, After = 0, Noise = 0;

  bool isFaster() const { return Before - After > Noise; }
  bool isSlower() const { return After - Before > Noise; }
  TimeChange &operator+=(const TimeChange &Other);
};
/// Nothing unless both profiles have launches.
std::optional<TimeChange> compareRuns(const KernelRuns &Runs);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PROFILE_MEASUREMENTS_H
