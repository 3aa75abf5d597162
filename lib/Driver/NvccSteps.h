// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Asks nvcc what it makes of a command.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_NVCCSTEPS_H
#define CUDA_VECTORIZE_LIB_DRIVER_NVCCSTEPS_H

#include "cuda-vectorize/Driver/BuildUnit.h"
#include "cuda-vectorize/Driver/CompileFlags.h"

namespace cuda_vectorize {

/// The command that makes the unit's nvcc print its steps. Files with the same
/// flags have the same one.
std::vector<std::string> dryRunOf(const BuildUnit &);

/// The flags of the device pass for the newest architecture in what a dry run
/// printed, if there is such a pass.
std::optional<CompileFlags> readDryRun(llvm::StringRef Steps,
                                       llvm::StringRef Directory);

/// The same for Kokkos's `nvcc_wrapper`, which prints a command for nvcc.
std::vector<std::string> showCommandOf(const BuildUnit &);
/// That command; empty if it is none.
std::vector<std::string> readShownCommand(llvm::StringRef Shown);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_NVCCSTEPS_H
