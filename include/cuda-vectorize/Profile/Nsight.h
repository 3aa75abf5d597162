// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads the CSV that Nsight Compute writes, of its details page or its raw
/// one.

#ifndef CUDA_VECTORIZE_PROFILE_NSIGHT_H
#define CUDA_VECTORIZE_PROFILE_NSIGHT_H

#include "llvm/Support/Error.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cuda_vectorize {

struct ProfiledLaunch {
  double Nanoseconds = 0;
  /// Throughputs, in percent of the GPU's peak. `Memory` is that of the busiest
  /// of the caches and DRAM.
  std::optional<double> Memory, Dram, Compute;
  /// Of the grid, and of a block; 0 if the profile does not say.
  uint64_t Blocks = 0, Threads = 0;
};

struct Profile {
  std::string File;
  /// The compute capability, if the profile says.
  std::string Architecture;
  /// By the kernel's name as the profile spells it, and then in order.
  std::map<std::string, std::vector<ProfiledLaunch>> Launches;
};

/// What each launch must have.
enum class Metrics : uint8_t { Duration, DurationAndThroughput };

llvm::Expected<Profile> parseProfile(llvm::StringRef Text, Metrics Needed);
/// Its errors name the file.
llvm::Expected<Profile> readProfile(llvm::StringRef Path, Metrics Needed);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PROFILE_NSIGHT_H
