// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Lays edited lines out as the project's `.clang-format` wants them.

#ifndef CUDA_VECTORIZE_LIB_REPORT_FORMAT_H
#define CUDA_VECTORIZE_LIB_REPORT_FORMAT_H

#include "cuda-vectorize/Report/Deliver.h"

namespace clang::format {
struct FormatStyle;
} // namespace clang::format

namespace cuda_vectorize {

class Formatter {
public:
  /// Finds the style of each file that a fix edits. `Style` is as for
  /// `clang-format -style`. One that cannot be read is named on `Err`.
  Formatter(const AnalysedProject &, llvm::StringRef Style,
            llvm::raw_ostream &Err);

  /// The edits of one file, in order, with the layout of their lines.
  std::vector<Edit> format(std::vector<Edit> Edits) const;

private:
  const FileTexts &Sources;
  std::map<std::string, std::shared_ptr<clang::format::FormatStyle>> Styles;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_FORMAT_H
