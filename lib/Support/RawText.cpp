// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Lexes without a preprocessor, and pairs the conditional directives.

#include "cuda-vectorize/Support/RawText.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuda_vectorize {

unsigned leadingNumber(StringRef Text) {
  unsigned Number = 0;
  return Text.consumeInteger(10, Number) ? 0 : Number;
}

const LangOptions &plainCxx() {
  static const LangOptions Language = [] {
    LangOptions Plain;
    Plain.CPlusPlus = Plain.CPlusPlus11 = Plain.CPlusPlus14 = true;
    Plain.LineComment = Plain.RawStringLiterals = true;
    return Plain;
  }();
  return Language;
}

std::vector<Word> lexWords(StringRef Text, const char *BufferEnd,
                           const LangOptions &Lang) {
  std::vector<Word> Words;
  Lexer Raw(SourceLocation(), Lang, Text.begin(), Text.begin(),
            BufferEnd ? BufferEnd : Text.end());
  Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(tok::eof);
       Raw.LexFromRawLexer(Tok)) {
    const char *Begin = Raw.getBufferLocation() - Tok.getLength();
    if (Begin >= Text.end())
      break;
    Words.push_back(
        {Tok.getKind(), {Begin, Tok.getLength()}, Tok.isAtStartOfLine()});
  }
  return Words;
}

std::vector<StringRef> commentsIn(const std::string &Text) {
  std::vector<StringRef> Comments;
  Lexer Raw(SourceLocation(), plainCxx(), Text.data(), Text.data(),
            Text.data() + Text.size());
  Raw.SetCommentRetentionState(true);
  Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(tok::eof); Raw.LexFromRawLexer(Tok))
    if (Tok.is(tok::comment))
      Comments.emplace_back(Raw.getBufferLocation() - Tok.getLength(),
                            Tok.getLength());
  return Comments;
}

ArrayRef<Word> takeLine(ArrayRef<Word> &Words) {
  size_t Length = 1;
  while (Length != Words.size() && !Words[Length].StartsLine)
    ++Length;
  return std::exchange(Words, Words.drop_front(Length)).take_front(Length);
}

bool dividesBranches(ArrayRef<Word> Line) {
  return Line.size() > 1 && Line[0].Kind == tok::hash && !Line[1].StartsLine &&
         (Line[1].Text.starts_with("if") || Line[1].Text.starts_with("el") ||
          Line[1].Text == "endif");
}

bool has(ArrayRef<Word> Words, StringRef Wanted) {
  return llvm::any_of(Words, [&](Word Each) { return Each.Text == Wanted; });
}

ArrayRef<Word> leadingGroup(ArrayRef<Word> Words) {
  int Depth = 0;
  for (auto [Index, Each] : llvm::enumerate(Words)) {
    Depth += (Each.Kind == tok::l_paren) - (Each.Kind == tok::r_paren);
    if (Depth <= 0)
      return Words.take_front(Index ? Index + 1 : 0);
  }
  return Words;
}

SmallVector<StringRef, 2> Directive::identifiers() const {
  SmallVector<StringRef, 2> Found;
  for (const Word &Each : Rest)
    if (Each.Kind == tok::raw_identifier && Each.Text != "defined")
      Found.push_back(Each.Text);
  return Found;
}

StringRef Directive::included() const {
  if (!is("include") || !StringRef("\"<").contains(Rest[0].Text.front()))
    return "";
  StringRef Header = Text.substr(Rest[0].Text.begin() - Text.begin());
  return Header.take_front(Header.find_first_of("\">", 1));
}

RawText::RawText(ArrayRef<Word> Words) {
  while (!Words.empty()) {
    ArrayRef<Word> Line = takeLine(Words);
    const char *Begin = Line.front().Text.begin();
    if (Line.front().Kind != tok::hash)
      llvm::append_range(Code, Line);
    else if (Line.size() > 1 && Line[1].Text != "pragma")
      Directives.push_back({StringRef(Begin, Line.back().Text.end() - Begin),
                            Line[1].Text, Line.drop_front(2)});
  }
}

MacroText::MacroText(ArrayRef<Word> Line) : Name(Line.consume_front().Text) {
  if (*Name.end() == '(')
    Parameters = leadingGroup(Line);
  Body = Line.drop_front(Parameters.size());
}

/// The start of the next line, which a comment or a backslash may put off.
static unsigned lineAfter(const Directive &Line, StringRef Text) {
  Lexer Raw(SourceLocation(), plainCxx(), Text.begin(), Line.Text.end(),
            Text.end());
  Raw.setParsingPreprocessorDirective(true);
  Token EndOfLine;
  Raw.LexFromRawLexer(EndOfLine);
  return Raw.getCurrentBufferOffset();
}

/// Whether the last of the directives is an `#if` that no build takes.
static bool alwaysFails(ArrayRef<Directive> Lines) {
  const Directive &If = Lines.consume_back();
  if (If.Rest.size() != 1)
    return false;
  if (If.Name != "ifdef")
    return If.Name == "if" && If.Rest.front().Text == "0";
  return !Lines.empty() && Lines.back().is("undef") &&
         Lines.back().Rest.front().Text == If.Rest.front().Text &&
         StringRef(Lines.back().Text.end(),
                   If.Text.begin() - Lines.back().Text.end())
             .trim()
             .empty();
}

Conditionals::Conditionals(StringRef Text)
    : Directives(RawText(lexWords(Text)).Directives) {
  SmallVector<size_t> Open;
  for (auto [Index, Each] : llvm::enumerate(Directives)) {
    const bool Alternates = Each.Name.starts_with("el");
    if ((Alternates || Each.Name == "endif") && !Open.empty()) {
      Branch &Closed = Branches[Open.pop_back_val()];
      Closed.Close = Index;
      Closed.IsCommentedOut =
          !Alternates &&
          alwaysFails(ArrayRef(Directives).take_front(Closed.Open + 1));
      Closed.End = Each.Text.begin() - Text.begin() + 1;
    }
    if (!Alternates && !Each.Name.starts_with("if"))
      continue;
    const bool IsGuard =
        Open.empty() && Index + 1 < Directives.size() &&
        Directives[Index + 1].is("define") && !Each.identifiers().empty() &&
        Directives[Index + 1].Rest[0].Text == Each.identifiers()[0];
    Open.push_back(Branches.size());
    Branches.push_back(
        {.Open = Index, .Begin = lineAfter(Each, Text), .IsGuard = IsGuard});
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
