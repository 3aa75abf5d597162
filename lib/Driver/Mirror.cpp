// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Builds the tree of links.

#include "Mirror.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
namespace fs = std::filesystem;

namespace cuda_vectorize {

void Mirror::addWithParents(fs::path Directory) {
  while (Directories.insert(Directory).second)
    Directory = Directory.parent_path();
}

std::string Mirror::add(StringRef Path) {
  // Each step counts, since a link or `..` can leave and enter the mirror.
  fs::path Prefix;
  for (const fs::path &Step : fs::path(Path.str())) {
    std::error_code Missing;
    const fs::path Real = fs::canonical(Prefix /= Step, Missing);
    if (!Missing)
      addWithParents(fs::is_directory(Real, Missing) ? Real
                                                     : Real.parent_path());
  }
  return Root + Path.str();
}

Error Mirror::linkEntries(const fs::path &Directory,
                          const FileTexts &Edited) const {
  // A directory that cannot be listed may still lead to one that can.
  std::error_code Unlisted;
  for (fs::directory_iterator Entry(Directory, Unlisted), End;
       !Unlisted && Entry != End; Entry.increment(Unlisted)) {
    const fs::path &Path = Entry->path();
    if (Directories.contains(Path) || Edited.contains(Path.string()))
      continue;
    std::error_code Failure;
    std::string Target = Path.string();
    if (Entry->is_symlink(Failure))
      Target = Root + fs::canonical(Path, Failure).string();
    if (Failure)
      continue; // It dangles, or has just gone.
    fs::create_symlink(Target, Root + Path.string(), Failure);
    if (Failure)
      return createFileError(Root + Path.string(), Failure);
  }
  return Error::success();
}

Error Mirror::create(const FileTexts &Edited) {
  for (const auto &[Path, Text] : Edited)
    addWithParents(fs::path(Path).parent_path());

  // Files are written before any link exists, so that none can be written
  // through one.
  for (const fs::path &Directory : Directories) {
    std::error_code Failure;
    fs::create_directories(Root + Directory.string(), Failure);
    if (Failure)
      return createFileError(Root + Directory.string(), Failure);
  }
  for (const auto &[Path, Text] : Edited)
    if (Error Failure = writeToOutput(Root + Path, [&](raw_ostream &OS) {
          OS << Text;
          return Error::success();
        }))
      return Failure;
  for (const fs::path &Directory : Directories)
    if (Error Failure = linkEntries(Directory, Edited))
      return Failure;
  return Error::success();
}

} // namespace cuda_vectorize
