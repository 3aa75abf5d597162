// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Lines and columns of the analysed text, and paths as they are shown.

#ifndef CUDA_VECTORIZE_DRIVER_SOURCETEXT_H
#define CUDA_VECTORIZE_DRIVER_SOURCETEXT_H

#include "cuda-vectorize/Driver/BuildUnit.h"
#include "cuda-vectorize/Support/Finding.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/RawText.h"
#include "llvm/Support/SourceMgr.h"

namespace cuda_vectorize {

struct Position {
  /// From 1.
  unsigned Line = 1;
  /// Without its line end or a byte order mark.
  llvm::StringRef LineText;
  /// The part of the line that comes before the position.
  llvm::StringRef Before;

  unsigned byteColumn() const { return Before.size() + 1; }
  /// A byte that is not UTF-8 counts as one character, as in Latin-1.
  unsigned characterColumn() const;
};

class SourceText {
public:
  explicit SourceText(const FileTexts &Analysed) : Analysed(Analysed) {}

  /// Reads from disk what was not analysed, such as a system header.
  llvm::StringRef textOf(const std::string &File);
  Position positionOf(const Location &);

private:
  const FileTexts &Analysed;
  std::map<std::string, llvm::SourceMgr> Files;
};

/// How many bytes at the start of `Text` are UTF-8.
size_t validUtf8Prefix(llvm::StringRef Text);
/// Puts U+FFFD for each byte that is not UTF-8.
std::string toUtf8(llvm::StringRef Text);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_SOURCETEXT_H
