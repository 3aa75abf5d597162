// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The one copy of `cuvec.cuh` in a project: where it is, whether it may be
/// replaced, and how files include it.

#ifndef CUDA_VECTORIZE_REPORT_DEVICEHEADER_H
#define CUDA_VECTORIZE_REPORT_DEVICEHEADER_H

#include "cuda-vectorize/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>

namespace cuda_vectorize {

inline constexpr llvm::StringLiteral DeviceHeaderName = "cuvec.cuh";

/// What is written into a project: the header, and a line with its checksum.
std::string deviceHeaderText();
/// Appends the line by which an untouched copy of `Text` is known.
std::string withChecksum(llvm::StringRef Text);

struct HeaderCopy {
  enum class State : uint8_t { Missing, Current, Outdated, Edited, Newer };

  std::string Path;
  State Status = State::Missing;
  /// What the file holds now.
  std::string Text;

  bool needsWriting() const {
    return Status == State::Missing || Status == State::Outdated;
  }
  /// Whether the copy, once written if need be, has all that the fix calls.
  bool supports(const Finding &Fix) const;
};

HeaderCopy inspectHeader(llvm::StringRef Path);

/// The path of the project's copy, or the path for a new one. `Files` are the
/// project's CUDA files, by real path: all of a database's if `AreAllFiles`.
std::string locateHeader(llvm::ArrayRef<std::string> Files, bool AreAllFiles,
                         llvm::StringRef WorkingDirectory);

/// The insertion at `At` that includes `HeaderPath` by a relative path. `Text`
/// is the text of `At.File`.
Edit includeEdit(const Location &At, llvm::StringRef Text,
                 llvm::StringRef HeaderPath);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_DEVICEHEADER_H
