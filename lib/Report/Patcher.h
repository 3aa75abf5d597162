// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Turns a choice of fixes into edits and new text.

#ifndef CUDA_VECTORIZE_LIB_REPORT_PATCHER_H
#define CUDA_VECTORIZE_LIB_REPORT_PATCHER_H

#include "cuda-vectorize/Report/Deliver.h"
#include "cuda-vectorize/Report/DeviceHeader.h"

namespace cuda_vectorize {

struct FileChange {
  std::string Path;
  /// Absent for a new file.
  std::optional<std::string> Before;
  /// In order, and apart from one another.
  std::vector<Edit> Edits;

  std::string after() const;
};

class Patcher {
public:
  /// Chooses the project's copy of the header, if any finding needs one.
  Patcher(const AnalysedProject &, llvm::StringRef HeaderDirectory);

  const std::optional<HeaderCopy> &header() const { return Header; }
  bool usesHeader(const Finding &Fix) const;

  /// The edits of each fix, with each file's include added to one of them.
  std::vector<std::vector<Edit>> editsOf(llvm::ArrayRef<const Finding *>) const;
  /// The same by file, after the header if that has to be written.
  std::vector<FileChange> changesOf(llvm::ArrayRef<const Finding *>) const;
  std::optional<FileChange> headerChange(llvm::ArrayRef<const Finding *>) const;

private:
  const FileTexts &Sources;
  std::optional<HeaderCopy> Header;
  /// The link through which the build reads a file. Its quoted includes are
  /// looked up beside the link.
  std::map<std::string, std::string> Links;
};

/// Sorts edits as they apply: insertions at one offset keep their order, and
/// come before a replacement there.
bool appliesBefore(const Edit &, const Edit &);

/// The same change in edits whose text is UTF-8, as YAML and JSON need. Other
/// bytes stay where they are; if an edit moves them, there is none.
std::optional<std::vector<Edit>> splitIntoUtf8(llvm::ArrayRef<Edit>,
                                               const FileTexts &Sources);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_PATCHER_H
