// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What can be learnt about sources from their folders, with no build system.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_SOURCETREE_H
#define CUDA_VECTORIZE_LIB_DRIVER_SOURCETREE_H

#include "llvm/ADT/StringMap.h"
#include <map>
#include <set>
#include <vector>

namespace cuda_vectorize {

/// The files under `Folder`, sorted, without hidden folders, CMake's probes
/// and installed Python packages.
std::vector<std::string> filesUnder(llvm::StringRef Folder);

/// The repository that holds `Named`, or else the outermost folder with a
/// build file or a licence. Headers from beyond it would be a stranger's.
std::string projectRoot(llvm::StringRef Named);

struct GuessedIncludes {
  /// The `-I` folders that the file seems to need.
  std::vector<std::string> Folders;
  /// The files that it then reads, by real path.
  std::set<std::string> Files;
  /// The `-isystem` folders that it is given, whose files are not followed.
  std::vector<std::string> SystemFolders;
  /// The names that it includes and the project lacks.
  std::set<std::string> Missing;
  /// Whether a macro names a header, which may then be any.
  bool HasComputed = false;
};

/// Follows `#include` lines, and looks for the missing headers in the project.
class IncludeGuesser {
public:
  /// Adds what `File` reads to `Known`, whose files are not read again. `File`
  /// is in the folder `Named`, which the user gave, and follows `Prelude`.
  void extend(GuessedIncludes &Known, llvm::StringRef File,
              llvm::StringRef Named, llvm::StringRef Prelude = "");

  /// Whether to pass over the includes that an `#if` can leave out.
  bool OnlyCertain = false;

private:
  struct Include {
    std::string Name; ///< Empty if a macro gives it.
    bool IsQuoted;
  };
  using FilesByName = llvm::StringMap<std::vector<std::string>>;

  std::vector<Include> includesIn(const std::string &Text) const;
  const std::vector<Include> &includesOf(const std::string &File);
  static bool isSystemHeader(const Include &Header);
  std::string findFolder(llvm::StringRef Name, llvm::StringRef File,
                         const std::string &Root);

  std::map<std::string, std::vector<Include>> Includes;
  std::map<std::string, FilesByName> Trees;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_SOURCETREE_H
