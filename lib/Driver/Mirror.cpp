// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A view of the file system in which some files have other text.
///
/// nvcc has no virtual file system. So the directories that a unit reads from
/// are made again under a scratch root, filled with links to what they really
/// hold. Relative includes then find the edited files just as they would in
/// place.

#include "cuda-vectorize/Driver/Compile.h"
#include "cuda-vectorize/Driver/Process.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/RawText.h"
#include <filesystem>
#include <set>

using namespace llvm;
namespace fs = std::filesystem;

namespace cuda_vectorize {

/// Real paths; parents come first.
static std::set<fs::path> directoriesOf(ArrayRef<std::string> Paths,
                                        const FileTexts &Edited) {
  std::set<fs::path> Directories;
  auto AddWithParents = [&](fs::path Directory) {
    while (Directories.insert(Directory).second)
      Directory = Directory.parent_path();
  };
  for (const std::string &Path : Paths) {
    // Each step counts, since a link or `..` can leave and enter the mirror.
    fs::path Prefix;
    for (const fs::path &Step : fs::path(Path)) {
      std::error_code Missing;
      const fs::path Real = fs::canonical(Prefix /= Step, Missing);
      if (!Missing)
        AddWithParents(fs::is_directory(Real, Missing) ? Real
                                                       : Real.parent_path());
    }
  }
  for (const auto &[Path, Text] : Edited)
    AddWithParents(fs::path(Path).parent_path());
  return Directories;
}

/// The files of a unity build include their parts by absolute names.
static void redirectIncludes(StringRef Root, ArrayRef<std::string> Paths,
                             FileTexts &Edited) {
  std::set<std::string> Mirrored;
  for (const std::string &Path : Paths)
    Mirrored.insert(realPath(Path));
  FileTexts Redirected;
  for (const std::string &Path : Mirrored) {
    const auto Known = Edited.find(Path);
    const std::string Text =
        Known == Edited.end() ? readFile(Path) : Known->second;
    if (!StringRef(Text).contains("\"/") && !StringRef(Text).contains("</"))
      continue;
    const Conditionals Outline(Text);
    for (const Directive &Each : reverse(Outline.Directives))
      if (const StringRef Name = Each.included().substr(1);
          Name.starts_with("/") && Mirrored.contains(realPath(Name)))
        Redirected.try_emplace(Path, Text)
            .first->second.insert(Name.data() - Text.data(), Root);
  }
  for (auto &[Path, Text] : Redirected)
    Edited[Path] = std::move(Text);
}

Error createMirror(const std::string &Root, ArrayRef<std::string> Paths,
                   FileTexts Edited) {
  redirectIncludes(Root, Paths, Edited);
  const auto Deferred = deferSignals();
  const std::set<fs::path> Directories = directoriesOf(Paths, Edited);
  // Files are written before any link exists, so that none can be written
  // through one.
  for (const fs::path &Directory : Directories) {
    std::error_code Failure;
    fs::create_directories(Root + Directory.string(), Failure);
    if (Failure)
      return createFileError(Root + Directory.string(), Failure);
  }
  for (const auto &[Path, Text] : Edited)
    if (Error Failure = writeFile(Root + Path, Text))
      return Failure;
  // A directory that cannot be listed may still lead to one that can.
  for (const fs::path &Directory : Directories)
    for (const std::string &Path : entriesOf(Directory.string())) {
      // A precompiled header would stand in for the edited text.
      if (Directories.contains(Path) || Edited.contains(Path) ||
          Path.ends_with(".gch") || Path.ends_with(".pch"))
        continue;
      std::error_code Failure;
      const std::string Target =
          fs::is_symlink(Path, Failure)
              ? Root + fs::canonical(Path, Failure).string()
              : Path;
      if (Failure)
        continue; // It dangles, or has just gone.
      fs::create_symlink(Target, Root + Path, Failure);
      if (Failure)
        return createFileError(Root + Path, Failure);
    }
  return Error::success();
}

} // namespace cuda_vectorize
