// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The settings in `.clang-tidy`, which all three front ends read.

#ifndef CUDA_VECTORIZE_DRIVER_CONFIGURATION_H
#define CUDA_VECTORIZE_DRIVER_CONFIGURATION_H

#include "cuda-vectorize/Support/Options.h"
#include "llvm/Support/Error.h"

namespace clang::tidy {
struct ClangTidyOptions;
} // namespace clang::tidy

namespace cuda_vectorize {

/// Keys of `CheckOptions` start with this and hold for all checks.
inline constexpr llvm::StringLiteral OptionPrefix = "cuda-vectorize.";

struct Configuration {
  Options Engine;
  std::set<Check> WarningsAsErrors;
  /// Where `cuvec.cuh` goes; empty to let the tool choose.
  std::string HeaderDirectory;
};

/// Applies clang-tidy's comma-separated `Globs` to `Checks`. Fails on a glob
/// that starts with `Own` and matches no check.
llvm::Error applyGlobs(llvm::StringRef Globs, std::set<Check> &Checks,
                       llvm::StringRef Own = "");

/// Reads the `CheckOptions` that apply to the source file `File`.
llvm::Expected<Configuration>
readCheckOptions(const clang::tidy::ClangTidyOptions &, llvm::StringRef File);

/// The defaults, as changed by the `.clang-tidy` files above `File`.
llvm::Expected<Configuration> loadConfiguration(llvm::StringRef File);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_CONFIGURATION_H
