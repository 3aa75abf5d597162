// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A view of the file system in which some files have other text.
///
/// nvcc has no virtual file system. So the directories that a unit reads from
/// are made again under a scratch root, filled with links to what they really
/// hold. Relative includes then find the edited files just as they would in
/// place.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_MIRROR_H
#define CUDA_VECTORIZE_LIB_DRIVER_MIRROR_H

#include "cuda-vectorize/Driver/BuildUnit.h"
#include <filesystem>
#include <set>

namespace cuda_vectorize {

class Mirror {
public:
  explicit Mirror(std::string Root) : Root(std::move(Root)) {}

  const std::string &root() const { return Root; }
  /// Takes in an absolute path, and returns what it is called in the mirror.
  std::string add(llvm::StringRef Path);
  /// Call once, after every `add`.
  llvm::Error create(const FileTexts &Edited);

private:
  void addWithParents(std::filesystem::path Directory);
  llvm::Error linkEntries(const std::filesystem::path &Directory,
                          const FileTexts &Edited) const;

  std::string Root;
  /// Real paths; parents come first.
  std::set<std::filesystem::path> Directories;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_MIRROR_H
