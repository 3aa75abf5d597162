// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Joins the command line with the `.clang-tidy` files of a project's folders.

#ifndef CUDA_VECTORIZE_ENGINE_SETTINGS_H
#define CUDA_VECTORIZE_ENGINE_SETTINGS_H

#include "cuda-vectorize/Driver/Configuration.h"
#include "cuda-vectorize/Driver/Inputs.h"
#include "cuda-vectorize/Report/Selection.h"

namespace cuda_vectorize {

class Settings {
public:
  /// Lays the command line over what a file says.
  using Overrides = std::function<llvm::Error(Configuration &)>;

  /// Fails if a configuration for one of the units is wrong, or if none of them
  /// enables a check.
  static llvm::Expected<Settings> load(const Inputs &, Overrides);

  /// A run merges what it learns over all files, so it has one configuration:
  /// that of its first unit, with the checks that any unit enables.
  const Configuration &ofRun() const { return Run; }
  /// Whether no check may edit the source `File`.
  bool excludes(llvm::StringRef File);
  /// What may be edited of the files that `Units` were found to read. A file
  /// whose configuration is wrong may not, and is added to `Errors`.
  Selection select(llvm::ArrayRef<BuildUnit> Units,
                   std::vector<FileError> &Errors);

  std::vector<Selection::Lines> LineFilter;

private:
  llvm::Expected<const Configuration &> of(llvm::StringRef File);
  llvm::Expected<std::set<Check>> checksFor(llvm::StringRef File);
  bool isInReach(llvm::StringRef File, const BuildUnit &Reader);

  Overrides Override;
  /// The folder that holds all of the project's CUDA files.
  std::string Top;
  /// The folders that the user named, and so means to have edited.
  std::vector<std::string> Folders;
  Configuration AtTop, Run;
  std::map<std::string, Configuration> ByFolder;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ENGINE_SETTINGS_H
