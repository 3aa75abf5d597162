// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Keeps the skipped text that tells of other builds.

#include "cuda-vectorize/Driver/PreprocessorLog.h"

using namespace clang;

namespace cuda_vectorize {

void PreprocessorLog::SourceRangeSkipped(SourceRange Range, SourceLocation) {
  if (!wasReadBefore(Range) && !isCommentedOut(Range))
    Skipped.push_back(Range);
}

/// Whether the text has defined the very macro that now keeps it out. Clang
/// enters a guarded header again when includes form a cycle.
bool PreprocessorLog::wasReadBefore(SourceRange Text) const {
  if (!Tested)
    return false;
  const SourceManager &SM = Macros->getSourceManager();
  const auto [File, Begin] = SM.getDecomposedLoc(Text.getBegin());
  const auto [Earlier, At] = SM.getDecomposedLoc(Tested->getDefinitionLoc());
  return SM.getFileEntryForID(File) == SM.getFileEntryForID(Earlier) &&
         Begin < At && At < SM.getFileOffset(Text.getEnd());
}

bool PreprocessorLog::isCommentedOut(SourceRange Text) {
  const SourceManager &SM = Macros->getSourceManager();
  if (SM.isInSystemHeader(Text.getBegin()))
    return false;
  const auto [File, Begin] = SM.getDecomposedLoc(Text.getBegin());
  const StringRef Buffer = SM.getBufferData(File);
  const Conditionals &Ifs = ByFile.try_emplace(File, Buffer).first->second;
  return llvm::any_of(Ifs.Branches, [&](const Conditionals::Branch &Each) {
    return Each.IsCommentedOut &&
           Ifs.Directives[Each.Open].Text.data() == Buffer.data() + Begin;
  });
}

} // namespace cuda_vectorize
