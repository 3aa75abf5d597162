// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A project's copy of `cuvec.cuh`: whether it may be replaced, and how files
/// include it.

#ifndef CUDA_VECTORIZE_REPORT_DEVICEHEADER_H
#define CUDA_VECTORIZE_REPORT_DEVICEHEADER_H

#include "cuda-vectorize/Support/Finding.h"
#include "cuda-vectorize/Support/ShippedHeader.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>

namespace cuda_vectorize {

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
