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

/// A glob for paths, with the folder from which it is meant.
struct PathGlob {
  std::string Base;
  std::string Text;
};
/// Reads comma-separated `Globs`, as for `-exclude`.
llvm::Error readPathGlobs(llvm::StringRef Globs, llvm::StringRef Base,
                          std::vector<PathGlob> &Into);
/// Whether a glob matches the real path `File`, or a folder above it.
bool matchesAny(llvm::ArrayRef<PathGlob>, llvm::StringRef File);

struct Configuration {
  Options Engine;
  std::set<Check> WarningsAsErrors;
  /// Where `cuvec.cuh` goes; empty to let the tool choose.
  std::string HeaderDirectory;
  /// Globs for the kernels to work on; empty for all.
  std::string Kernels;
  std::vector<PathGlob> Excluded;
  /// `HeaderFilterRegex` and `ExcludeHeaderFilterRegex`; empty if not set.
  std::string HeaderFilter, ExcludeHeaderFilter;
  /// That of the nearest `.clang-tidy`; empty if there is none.
  std::string Folder;
  /// That file's `Checks` end with `-*`, which leaves no check of any tool.
  bool TurnsAllOff = false;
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
