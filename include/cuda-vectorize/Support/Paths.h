// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Operations on paths and files that return strings.

#ifndef CUDA_VECTORIZE_SUPPORT_PATHS_H
#define CUDA_VECTORIZE_SUPPORT_PATHS_H

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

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

inline std::string workingDirectory() {
  llvm::SmallString<256> Directory;
  return llvm::sys::fs::real_path(".", Directory) ? "/" : Directory.str().str();
}

inline bool isWithin(llvm::StringRef Path, llvm::StringRef Directory) {
  return Path.consume_front(Directory.rtrim('/')) &&
         (Path.empty() || Path.starts_with("/"));
}

/// The deepest directory that holds all of `Files`, which are absolute.
inline std::string commonDirectory(llvm::ArrayRef<std::string> Files) {
  llvm::StringRef Directory = llvm::sys::path::parent_path(Files.front());
  for (llvm::StringRef File : Files)
    while (!Directory.empty() && !isWithin(File, Directory))
      Directory = llvm::sys::path::parent_path(Directory);
  return Directory.str();
}

/// Relative to `Directory` if it is in there, and as it is if not.
inline llvm::StringRef shorten(llvm::StringRef Path,
                               llvm::StringRef Directory) {
  return isWithin(Path, Directory) ? Path.substr(Directory.size()).ltrim('/')
                                   : Path;
}

/// Empty if the file cannot be read.
inline std::string readFile(const llvm::Twine &Path) {
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

inline llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text) {
  return llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
    Out << Text;
    return llvm::Error::success();
  });
}

/// The paths in `Folder`, sorted. None if it cannot be listed.
inline std::vector<std::string> entriesOf(llvm::StringRef Folder) {
  std::vector<std::string> Entries;
  std::error_code Unlisted;
  for (llvm::sys::fs::directory_iterator Entry(Folder, Unlisted), End;
       !Unlisted && Entry != End; Entry.increment(Unlisted))
    Entries.push_back(Entry->path());
  llvm::sort(Entries);
  return Entries;
}

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_SUPPORT_PATHS_H
