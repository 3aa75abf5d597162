// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What can be learnt about sources from their folders, with no build system.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_SOURCETREE_H
#define CUDA_VECTORIZE_LIB_DRIVER_SOURCETREE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cuda_vectorize {

/// The files under `Folder`, sorted, without hidden folders and CMake's probes.
std::vector<std::string> filesUnder(llvm::StringRef Folder);

struct GuessedIncludes {
  /// The `-I` folders that the file seems to need.
  std::vector<std::string> Folders;
  /// The files that it then reads, by real path.
  std::set<std::string> Files;
};

/// Follows `#include` lines, and looks for the missing headers in the project.
class IncludeGuesser {
public:
  explicit IncludeGuesser(std::string ToolkitIncludeDir)
      : ToolkitIncludeDir(std::move(ToolkitIncludeDir)) {}

  /// `File` is in the folder `Named`, which the user gave.
  GuessedIncludes guess(llvm::StringRef File, llvm::StringRef Named);
  /// The same from what is known already, whose files are not read again.
  /// `Follows` chooses among the includes, by their file and offset.
  void extend(GuessedIncludes &Known, llvm::StringRef File,
              llvm::StringRef Named,
              llvm::function_ref<bool(llvm::StringRef, unsigned)> Follows = {});

private:
  struct Include {
    std::string Name;
    bool IsQuoted;
    unsigned Offset = 0;
  };
  using FilesByName = llvm::StringMap<std::vector<std::string>>;

  const std::vector<Include> &includesOf(const std::string &File);
  bool isSystemHeader(const Include &Header) const;
  std::string findFolder(llvm::StringRef Name, llvm::StringRef File,
                         const std::string &Root);

  std::string ToolkitIncludeDir;
  std::map<std::string, std::vector<Include>> Includes;
  std::map<std::string, FilesByName> Trees;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_SOURCETREE_H
