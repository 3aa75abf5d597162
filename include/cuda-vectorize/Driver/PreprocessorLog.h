// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a parse knows and the AST does not keep.

#ifndef CUDA_VECTORIZE_DRIVER_PREPROCESSORLOG_H
#define CUDA_VECTORIZE_DRIVER_PREPROCESSORLOG_H

#include "clang/Lex/Preprocessor.h"

namespace cuda_vectorize {

class PreprocessorLog : public clang::PPCallbacks {
public:
  explicit PreprocessorLog(clang::Preprocessor &PP) : Macros(&PP) {}
  void SourceRangeSkipped(clang::SourceRange Range,
                          clang::SourceLocation) override {
    Skipped.push_back(Range);
  }

  /// Text that an `#if` left out, directives included.
  std::vector<clang::SourceRange> Skipped;
  /// Knows where each macro is defined, also in a preamble.
  clang::Preprocessor *Macros;
};

/// Call before parsing. The preprocessor owns the log.
inline const PreprocessorLog *watchPreprocessor(clang::Preprocessor &PP) {
  auto Log = std::make_unique<PreprocessorLog>(PP);
  const PreprocessorLog *Kept = Log.get();
  PP.addPPCallbacks(std::move(Log));
  return Kept;
}

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_PREPROCESSORLOG_H
