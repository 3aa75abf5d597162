// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Closes up spaced chevrons without moving anything else.

#include "cuda-vectorize/Driver/Chevrons.h"
#include "cuda-vectorize/Support/RawText.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cuda_vectorize {

/// The length of the run at the start of `Text` that holds three `Chevron`s and
/// white space between them, or 0.
static size_t tripleLength(StringRef Text, char Chevron) {
  StringRef Rest = Text;
  for (int Count = 0; Count != 3; ++Count) {
    Rest = Rest.ltrim();
    if (!Rest.consume_front(StringRef(&Chevron, 1)))
      return 0;
  }
  return Text.size() - Rest.size();
}

/// A cheap test that spares most files the lexer.
static bool mayHaveLaunch(StringRef Text) {
  for (size_t At = Text.find('<'); At != StringRef::npos;
       At = Text.find('<', At + 1))
    if (tripleLength(Text.substr(At), '<'))
      return true;
  return false;
}

std::optional<std::string> closeChevrons(StringRef Text) {
  if (!mayHaveLaunch(Text))
    return std::nullopt;
  const std::string Original = Text.str(); // The lexer needs a final null.
  std::string Closed = Original;
  bool InLaunch = false;
  bool AfterOperator = false;
  for (const Word &Each : lexWords(Original)) {
    size_t Offset = Each.Text.data() - Original.data();
    StringRef Rest = Text.substr(Offset);
    size_t Length = tripleLength(Rest, InLaunch ? '>' : '<');
    // `operator<< <T>` names a template, and `f<g<T>> >>>` ends at the last.
    bool IsChevron = InLaunch ? !Rest.substr(Length).ltrim().starts_with(">")
                              : !AfterOperator;
    if (Length && IsChevron) {
      // The white space goes behind the chevrons.
      std::stable_partition(&Closed[Offset], &Closed[Offset + Length],
                            [](char C) { return C == '<' || C == '>'; });
      InLaunch = !InLaunch;
    }
    InLaunch &= Each.Kind != tok::semi;
    AfterOperator = Each.Text == "operator";
  }
  if (Closed == Original)
    return std::nullopt;
  return Closed;
}

namespace {

/// Each buffer that was patched, with its own text.
using PatchedFiles = std::vector<std::pair<char *, std::string>>;

class ChevronCloser : public PPCallbacks {
public:
  ChevronCloser(SourceManager &SM, std::shared_ptr<PatchedFiles> Patched)
      : SM(SM), Patched(std::move(Patched)) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!SrcMgr::isSystem(Kind))
      patch(File);
  }

  /// No lexer may be reading `File` yet, since its buffer is replaced.
  void patch(OptionalFileEntryRef File) {
    if (!File || !Seen.insert(&File->getFileEntry()).second)
      return;
    auto Content = SM.getMemoryBufferForFileOrNone(*File);
    auto Closed = Content ? closeChevrons(Content->getBuffer()) : std::nullopt;
    if (!Closed)
      return;
    auto Buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
        Closed->size(), File->getName());
    llvm::copy(*Closed, Buffer->getBufferStart());
    Patched->emplace_back(Buffer->getBufferStart(), Content->getBuffer());
    SM.overrideFileContents(*File, std::move(Buffer));
  }

private:
  SourceManager &SM;
  std::shared_ptr<PatchedFiles> Patched;
  llvm::DenseSet<const FileEntry *> Seen;
};

} // namespace

std::function<void()> acceptSpacedChevrons(Preprocessor &PP) {
  SourceManager &SM = PP.getSourceManager();
  auto Patched = std::make_shared<PatchedFiles>();
  auto Closer = std::make_unique<ChevronCloser>(SM, Patched);
  Closer->patch(SM.getFileEntryRefForID(SM.getMainFileID()));
  // An editor's preamble has parsed the headers, and replays their includes.
  if (!PP.getExternalSource())
    PP.addPPCallbacks(std::move(Closer));
  return [Patched] {
    for (const auto &[Buffer, Original] : *Patched)
      llvm::copy(Original, Buffer);
  };
}

} // namespace cuda_vectorize
