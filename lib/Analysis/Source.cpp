// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Maps AST locations to the text that users wrote.

#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Engine.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

class SkipRecorder : public PPCallbacks {
public:
  explicit SkipRecorder(std::shared_ptr<PreprocessorLog> Log)
      : Log(std::move(Log)) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Log->Skipped.push_back(Range);
  }

private:
  std::shared_ptr<PreprocessorLog> Log;
};

struct RawDirective {
  unsigned Offset;
  StringRef Name;
  StringRef FirstIdentifier;
};

} // namespace

std::shared_ptr<const PreprocessorLog> watchPreprocessor(Preprocessor &PP) {
  auto Log = std::make_shared<PreprocessorLog>();
  Log->Macros = &PP;
  PP.addPPCallbacks(std::make_unique<SkipRecorder>(Log));
  return Log;
}

static bool isDeviceHeader(FileEntryRef File) {
  StringRef Path = File.getName();
  return Path.consume_back("cuvec.cuh") && (Path.empty() || Path.back() == '/');
}

bool Source::isInProject(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return false;
  Loc = manager().getExpansionLoc(Loc);
  OptionalFileEntryRef File =
      manager().getFileEntryRefForID(manager().getFileID(Loc));
  return File && !manager().isInSystemHeader(Loc) && !isDeviceHeader(*File);
}

std::string Source::pathOf(FileEntryRef File) const {
  return manager().getFileManager().getCanonicalName(File).str();
}

std::map<std::string, std::string> Source::projectFiles() const {
  std::map<std::string, std::string> Files;
  const SourceManager &SM = manager();
  for (unsigned I = 0, End = SM.local_sloc_entry_size(); I != End; ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    const SrcMgr::ContentCache &Content = Entry.getFile().getContentCache();
    std::optional<StringRef> Text = Content.getBufferDataIfLoaded();
    if (Content.OrigEntry && Text && !isDeviceHeader(*Content.OrigEntry))
      Files.try_emplace(pathOf(*Content.OrigEntry), *Text);
  }
  return Files;
}

Location Source::locate(SourceLocation Loc) const {
  auto [ID, Offset] = manager().getDecomposedLoc(manager().getFileLoc(Loc));
  OptionalFileEntryRef File = manager().getFileEntryRefForID(ID);
  return {File ? pathOf(*File) : "", Offset};
}

std::optional<Span> Source::spanOf(SourceRange Range) const {
  CharSourceRange Chars = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), manager(), Context.getLangOpts());
  if (Chars.isInvalid())
    return std::nullopt;
  return Span{manager().getFileOffset(Chars.getBegin()),
              manager().getFileOffset(Chars.getEnd())};
}

std::optional<StringRef> Source::textOf(SourceRange Range) const {
  bool Invalid = false;
  StringRef Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(Range), manager(),
                           Context.getLangOpts(), &Invalid);
  if (Invalid)
    return std::nullopt;
  return Text;
}

// Lexes the file again: clangd does not replay the directives of a preamble.
static std::vector<RawDirective>
lexDirectives(FileID File, const SourceManager &SM, const LangOptions &Lang) {
  std::vector<RawDirective> Found;
  Lexer Raw(File, SM.getBufferOrFake(File), SM, Lang);
  bool InDirective = false;
  Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(tok::eof);
       Raw.LexFromRawLexer(Tok)) {
    if (Tok.isAtStartOfLine()) {
      InDirective = Tok.is(tok::hash);
      if (InDirective)
        Found.push_back({SM.getFileOffset(Tok.getLocation()), {}, {}});
    } else if (InDirective && Tok.is(tok::raw_identifier)) {
      RawDirective &Last = Found.back();
      if (Last.Name.empty())
        Last.Name = Tok.getRawIdentifier();
      else if (Last.FirstIdentifier.empty() &&
               Tok.getRawIdentifier() != "defined")
        Last.FirstIdentifier = Tok.getRawIdentifier();
    }
  }
  llvm::erase_if(Found,
                 [](const RawDirective &D) { return D.Name == "pragma"; });
  return Found;
}

// `#ifndef TILE / #define TILE 4 / #endif` is a default, not a guard.
static bool hasIncludeGuard(ArrayRef<RawDirective> Found, StringRef Text) {
  if (Found.size() < 3 || !Found[0].Name.starts_with("if") ||
      Found[1].Name != "define" ||
      Found[0].FirstIdentifier != Found[1].FirstIdentifier)
    return false;
  StringRef Value = Text.substr(Found[1].Offset)
                        .split('\n')
                        .first.split(Found[1].FirstIdentifier)
                        .second.split('/')
                        .first.trim();
  if (!Value.empty() && Value != "1")
    return false;
  unsigned Depth = 0;
  for (const RawDirective &D : Found.drop_back()) {
    Depth += D.Name.starts_with("if");
    Depth -= D.Name == "endif";
    if (Depth == 0 || (Depth == 1 && D.Name.starts_with("el")))
      return false;
  }
  return true;
}

const std::vector<Source::Directive> &Source::directivesOf(FileID File) const {
  auto [It, IsNew] = Directives.try_emplace(File);
  if (!IsNew)
    return It->second;
  std::vector<RawDirective> Found =
      lexDirectives(File, manager(), Context.getLangOpts());
  ArrayRef<RawDirective> Inner = Found;
  if (hasIncludeGuard(Found, manager().getBufferData(File)))
    Inner = Inner.drop_front().drop_back();
  unsigned Depth = 0;
  for (const RawDirective &D : Inner) {
    Depth += D.Name.starts_with("if");
    Depth -= D.Name == "endif" && Depth > 0;
    It->second.push_back({D.Offset, Depth});
  }
  return It->second;
}

SourceLocation Source::findDirective(SourceRange Range) const {
  auto [File, Begin] = manager().getDecomposedExpansionLoc(Range.getBegin());
  auto [EndFile, End] = manager().getDecomposedExpansionLoc(Range.getEnd());
  if (File.isInvalid())
    return {};
  if (File != EndFile) // An `#include` lies between.
    return Range.getBegin();
  const std::vector<Directive> &All = directivesOf(File);
  auto Next = llvm::partition_point(
      All, [&](const Directive &D) { return D.Offset < Begin; });
  if (Next == All.end() || Next->Offset >= End)
    return {};
  return manager().getComposedLoc(File, Next->Offset);
}

bool Source::isConfigurable(SourceLocation Loc) const {
  auto [File, Offset] = manager().getDecomposedSpellingLoc(Loc);
  if (File.isInvalid())
    return false;
  if (!manager().getFileEntryRefForID(File))
    return !manager().isWrittenInScratchSpace(manager().getSpellingLoc(Loc));
  const std::vector<Directive> &All = directivesOf(File);
  auto Next = llvm::partition_point(
      All, [&](const Directive &D) { return D.Offset < Offset; });
  return Next != All.begin() && std::prev(Next)->Depth > 0;
}

} // namespace cuda_vectorize
