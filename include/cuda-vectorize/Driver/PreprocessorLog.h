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
  void Ifndef(clang::SourceLocation, const clang::Token &,
              const clang::MacroDefinition &Macro) override {
    Tested = Macro.getMacroInfo();
  }
  void Defined(const clang::Token &, const clang::MacroDefinition &Macro,
               clang::SourceRange) override {
    Tested = Macro.getMacroInfo();
  }
  void SourceRangeSkipped(clang::SourceRange Range,
                          clang::SourceLocation) override {
    if (!wasReadBefore(Range))
      Skipped.push_back(Range);
  }

  /// Text that an `#if` left out, directives included.
  std::vector<clang::SourceRange> Skipped;
  /// Knows where each macro is defined, also in a preamble.
  clang::Preprocessor *Macros;

private:
  /// Whether the text has defined the very macro that now keeps it out. Clang
  /// enters a guarded header again when includes form a cycle.
  bool wasReadBefore(clang::SourceRange Text) const {
    if (!Tested)
      return false;
    const clang::SourceManager &SM = Macros->getSourceManager();
    const auto [File, Begin] = SM.getDecomposedLoc(Text.getBegin());
    const auto [Earlier, At] = SM.getDecomposedLoc(Tested->getDefinitionLoc());
    return SM.getFileEntryForID(File) == SM.getFileEntryForID(Earlier) &&
           Begin < At && At < SM.getFileOffset(Text.getEnd());
  }

  const clang::MacroInfo *Tested = nullptr;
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
