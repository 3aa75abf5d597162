// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A project's copy of `cuvec.cuh`: where it is or goes, whether it may be
/// replaced, and how files include it. Paths are real ones.

#ifndef CUDA_VECTORIZE_REPORT_DEVICEHEADER_H
#define CUDA_VECTORIZE_REPORT_DEVICEHEADER_H

#include "cuda-vectorize/Support/Finding.h"
#include "cuda-vectorize/Support/ShippedHeader.h"
#include <map>
#include <set>

namespace cuda_vectorize {

/// What is written into a project: the header, and a line with its checksum.
std::string deviceHeaderText();
/// Appends the line by which an untouched copy of `Text` is known.
std::string withChecksum(llvm::StringRef Text);

/// The path of the project's copy, or the path for a new one. `Files` are the
/// project's CUDA files: all of a database's if `AreAllFiles`.
std::string locateHeader(llvm::ArrayRef<std::string> Files, bool AreAllFiles,
                         llvm::StringRef WorkingDirectory);

/// The copy that `User` includes. That is `Located`, unless it would be a new
/// one in a Python project, which ships only some of its directories.
std::string headerFor(llvm::StringRef User, llvm::StringRef Located);

/// The directories from which each of `Files` can be read: its own, and those
/// of the links to it among `Spellings` or elsewhere in the project.
std::map<std::string, std::set<std::string>>
directoriesOf(llvm::ArrayRef<std::string> Files,
              llvm::ArrayRef<std::string> Spellings,
              llvm::StringRef WorkingDirectory);

struct HeaderCopy {
  enum class State : uint8_t { Missing, Current, Outdated, Edited, Newer };

  std::string Path;
  State Status = State::Missing;
  /// What the file holds now.
  std::string Text;

  bool needsWriting() const {
    return Status == State::Missing || Status == State::Outdated;
  }
  /// Whether the copy, as it is now, has all that the fix calls.
  bool supports(const Finding &Fix) const;
};

HeaderCopy inspectHeader(llvm::StringRef Path);

/// The relative path by which a file in `Directory` includes `HeaderPath`.
std::string includeName(llvm::StringRef HeaderPath, llvm::StringRef Directory);
/// The insertion at `At` that includes `Name`. `Text` is that of `At.File`.
Edit includeEdit(const Location &At, llvm::StringRef Text,
                 llvm::StringRef Name);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_DEVICEHEADER_H
