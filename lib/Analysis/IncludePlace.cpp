// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads the opening lines of a file.

#include "cuda-vectorize/Analysis/IncludePlace.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuda_vectorize {

static unsigned lineStart(StringRef Text, unsigned Offset) {
  size_t Break = Text.take_front(Offset).rfind('\n');
  return Break == StringRef::npos ? (Text.starts_with("\xEF\xBB\xBF") ? 3 : 0)
                                  : Break + 1;
}

IncludePlace findIncludePlace(const Decl &User, const Source &Src) {
  const SourceManager &SM = Src.manager();
  FileID File = SM.getFileID(SM.getExpansionLoc(User.getLocation()));
  StringRef Text = SM.getBufferData(File);
  unsigned Offset = SM.getFileOffset(SM.getExpansionLoc(User.getLocation()));
  for (const DeclContext *In = User.getLexicalDeclContext();
       !In->isTranslationUnit(); In = In->getLexicalParent())
    if (!isa<LinkageSpecDecl>(In) &&
        SM.getFileID(SM.getExpansionLoc(cast<Decl>(In)->getBeginLoc())) != File)
      return {.IsPossible = false};

  // Lines that are directives, comments or blank open the file. After the last
  // of them that is outside any `#if`, but for an include guard, comes ours.
  unsigned Place = lineStart(Text, 0);
  bool InComment = false, Continues = false, SawInclude = false;
  for (unsigned At = Place; At < Offset;) {
    StringRef Line = Text.substr(At).split('\n').first, Code = Line.trim();
    unsigned Next = At + Line.size() + 1;
    bool IsDirective = !InComment && (Continues || Code.starts_with("#"));
    if (!InComment && !IsDirective && !Code.empty() &&
        !Code.starts_with("//") && !Code.starts_with("/*"))
      break;
    if (size_t Close = Code.rfind("*/"), Open = Code.rfind("/*");
        Close != Open && !Code.starts_with("//")) {
      InComment =
          Close == StringRef::npos || (Open != StringRef::npos && Open > Close);
      if (!InComment && !IsDirective && !Code.ends_with("*/"))
        break;
    }
    Continues = Code.ends_with("\\");
    bool IsInclude =
        IsDirective && (Code.contains("include") || Code.contains("endif"));
    // A blank line sets a file's banner apart from a declaration's comment.
    if (!InComment && !Continues &&
        !Src.isConfigurable(SM.getComposedLoc(File, Next)) &&
        (IsInclude || (!SawInclude && (IsDirective || Code.empty())))) {
      Place = Next;
      SawInclude |= IsInclude;
    }
    At = Next;
  }
  for (SourceLocation At = SM.getLocForStartOfFile(File);
       (At = Src.findDirective({At, User.getLocation()})).isValid();
       At = At.getLocWithOffset(1))
    if (Text.substr(SM.getFileOffset(At))
            .split('\n')
            .first.contains("cuvec.cuh") &&
        !Src.isConfigurable(At))
      return {};
  return {.Offset = Place};
}

} // namespace cuda_vectorize
