// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a parse knows and the AST does not keep.

#ifndef CUDA_VECTORIZE_DRIVER_PREPROCESSORLOG_H
#define CUDA_VECTORIZE_DRIVER_PREPROCESSORLOG_H

#include "cuda-vectorize/Support/RawText.h"
#include "clang/Lex/Preprocessor.h"

namespace cuda_vectorize {

class PreprocessorLog : public clang::PPCallbacks {
public:
  explicit PreprocessorLog(clang::Preprocessor &PP) : Macros(&PP) {}
  void Ifndef(clang::SourceLocation, const clang::Token &,
              const clang::MacroDefinition &Macro) override {
    Tested = Macro.getMacroInfo();
  }
  void Defined(const clang::Token &, const clang::MacroDefinition &Macro,
               clang::SourceRange) override {
    Tested = Macro.getMacroInfo();
  }
  void SourceRangeSkipped(clang::SourceRange Range,
                          clang::SourceLocation) override;

  /// Text that an `#if` left out and another build may read, directives
  /// included.
  std::vector<clang::SourceRange> Skipped;
  /// Knows where each macro is defined, also in a preamble.
  clang::Preprocessor *Macros;

private:
  bool wasReadBefore(clang::SourceRange Text) const;
  bool isCommentedOut(clang::SourceRange Text);

  const clang::MacroInfo *Tested = nullptr;
  std::map<clang::FileID, Conditionals> ByFile;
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
