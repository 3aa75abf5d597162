// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Pairs the conditional directives.

#include "cuda-vectorize/Support/Conditionals.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

struct Directive {
  unsigned Begin = 0;
  /// The start of the next line.
  unsigned End = 0;
  /// Its name, and the identifiers that follow but for `defined`.
  SmallVector<StringRef, 2> Words;

  StringRef word(size_t Index) const {
    return Index < Words.size() ? Words[Index] : "";
  }
};

} // namespace

static std::vector<Directive> lexDirectives(StringRef Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  auto Position = [&] {
    return unsigned(Raw.getBufferLocation() - Text.begin());
  };

  std::vector<Directive> Found;
  Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(tok::eof);
       Raw.LexFromRawLexer(Tok)) {
    if (Tok.isNot(tok::hash) || !Tok.isAtStartOfLine())
      continue;
    Directive &Next =
        Found.emplace_back(Directive{Position() - Tok.getLength()});
    Raw.setParsingPreprocessorDirective(true);
    for (; !Tok.isOneOf(tok::eod, tok::eof); Raw.LexFromRawLexer(Tok))
      if (Tok.is(tok::raw_identifier) && Tok.getRawIdentifier() != "defined")
        Next.Words.push_back(Tok.getRawIdentifier());
    Next.End = Position();
  }
  return Found;
}

Conditionals::Conditionals(StringRef Text) {
  const std::vector<Directive> All = lexDirectives(Text);
  SmallVector<size_t> Open;
  for (auto [Index, Each] : llvm::enumerate(All)) {
    const StringRef Name = Each.word(0);
    const bool Alternates = Name.starts_with("el");
    if ((Alternates || Name == "endif") && !Open.empty())
      Branches[Open.pop_back_val()].End = Each.Begin + 1;
    if (!Alternates && !Name.starts_with("if"))
      continue;
    const bool IsGuard = Open.empty() && Index + 1 < All.size() &&
                         All[Index + 1].word(0) == "define" &&
                         All[Index + 1].word(1) == Each.word(1);
    Open.push_back(Branches.size());
    Branches.push_back({.Begin = Each.End, .IsGuard = IsGuard});
  }
}

unsigned Conditionals::branchAround(unsigned Offset, unsigned Limit) const {
  for (const Branch &Each : llvm::reverse(Branches))
    if (Each.Begin <= Limit && Each.holds(Offset))
      return Each.Begin;
  return 0;
}

bool Conditionals::alwaysPrecedes(unsigned Earlier, unsigned Later) const {
  return Earlier <= Later && llvm::all_of(Branches, [&](const Branch &Each) {
           return !Each.holds(Earlier) || Each.holds(Later);
         });
}

bool Conditionals::isOptional(unsigned Offset) const {
  return llvm::any_of(Branches, [&](const Branch &Each) {
    return !Each.IsGuard && Each.holds(Offset);
  });
}

} // namespace cuda_vectorize
