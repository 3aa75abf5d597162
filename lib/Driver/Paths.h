// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Path operations that return strings.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_PATHS_H
#define CUDA_VECTORIZE_LIB_DRIVER_PATHS_H

#include "../Report/SourceText.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <string>

namespace cuda_vectorize {

/// `Path` as seen from the folder `Base`.
inline std::string resolve(llvm::StringRef Base, const llvm::Twine &Path) {
  llvm::SmallString<256> Result;
  Path.toVector(Result);
  llvm::sys::path::make_absolute(Base, Result);
  llvm::sys::path::remove_dots(Result);
  return std::string(Result);
}

/// `Path` without symlinks, or as it is if it does not exist.
inline std::string realPath(llvm::StringRef Path) {
  llvm::SmallString<256> Result;
  return llvm::sys::fs::real_path(Path, Result) ? Path.str()
                                                : std::string(Result);
}

/// The folders that hold `Path`, the nearest first.
inline llvm::SmallVector<llvm::StringRef> foldersAbove(llvm::StringRef Path) {
  llvm::SmallVector<llvm::StringRef> Folders;
  while (!(Path = llvm::sys::path::parent_path(Path)).empty())
    Folders.push_back(Path);
  return Folders;
}

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_PATHS_H
