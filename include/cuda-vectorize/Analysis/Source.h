// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The text behind an AST: files, offsets, macros and `#if` regions.

#ifndef CUDA_VECTORIZE_ANALYSIS_SOURCE_H
#define CUDA_VECTORIZE_ANALYSIS_SOURCE_H

#include "cuda-vectorize/Driver/PreprocessorLog.h"
#include "cuda-vectorize/Support/Finding.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/DenseMap.h"
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace clang {
class MacroInfo;
} // namespace clang

namespace cuda_vectorize {

class Builds;
class SkippedDeclarations;

/// Bytes `[Begin, End)` of a file that the context names.
struct Span {
  unsigned Begin = 0;
  unsigned End = 0;

  bool contains(Span Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  bool overlaps(Span Other) const {
    return Begin < Other.End && Other.Begin < End;
  }
  auto operator<=>(const Span &) const = default;
};

/// A token as it is written, before any macro is expanded.
struct Word {
  clang::tok::TokenKind Kind;
  llvm::StringRef Text;
  bool StartsLine = false;
};
/// `Text` is part of a buffer that ends in a null character at `BufferEnd`.
std::vector<Word> lexWords(llvm::StringRef Text, const char *BufferEnd,
                           const clang::LangOptions &Lang);
/// Removes the first line from `Words`, and returns it.
llvm::ArrayRef<Word> takeLine(llvm::ArrayRef<Word> &Words);

class Source {
public:
  Source(clang::ASTContext &Context, const PreprocessorLog &Log,
         bool HasAllIncluders = false)
      : Context(Context), Log(Log), HasAllIncluders(HasAllIncluders) {}

  clang::ASTContext &context() const { return Context; }
  const clang::SourceManager &manager() const {
    return Context.getSourceManager();
  }
  const PreprocessorLog &log() const { return Log; }
  /// Whether the run analyses every file that includes this unit's headers.
  bool hasAllIncluders() const { return HasAllIncluders; }

  /// Whether `Loc` is in a file that is the user's to edit.
  bool isInProject(clang::SourceLocation Loc) const;
  /// The text of each project file of the unit, by path.
  std::map<std::string, std::string> projectFiles() const;
  /// Where `Loc` is written, or where its macro is used.
  Location locate(clang::SourceLocation Loc) const;

  /// The bytes that spell exactly the tokens of `Range`, if any do.
  std::optional<Span> spanOf(clang::SourceRange Range) const;
  std::optional<llvm::StringRef> textOf(clang::SourceRange Range) const;

  /// The words from the use of any macro at one end to that at the other.
  std::vector<Word> wordsOf(clang::SourceRange Range) const;
  /// The words that `#if`s leave out of `Range`.
  std::vector<Word> skippedWithin(clang::SourceRange Range) const;
  /// The macro that is in force at `At`; by default, the last of that name.
  const clang::MacroInfo *macroNamed(llvm::StringRef Name,
                                     clang::SourceLocation At = {}) const;

  /// What other builds may change for the code at `User`.
  Builds &buildsAt(clang::SourceLocation User) const;
  const SkippedDeclarations &skipped() const;
  /// The innermost branch of an `#if` that holds `Loc`, or holds the `#include`
  /// of its file, and that another CUDA build may leave out.
  clang::SourceRange branchAround(clang::SourceLocation Loc) const;

  /// The first `#if`, `#else`, `#define` or other directive, except `#pragma`,
  /// between the ends of `Range`.
  clang::SourceLocation findDirective(clang::SourceRange Range) const;
  struct HeaderWord {
    clang::IdentifierInfo *Name = nullptr;
    bool IsCalled = false;
  };
  /// The names in `cuvec.cuh` that are macros somewhere in the unit.
  llvm::ArrayRef<HeaderWord> macrosInHeader() const;
  /// A name for the declaration that is the same in every unit.
  const std::string &nameOf(const clang::NamedDecl &Decl) const;

private:
  struct Outline {
    std::vector<unsigned> Directives;
    /// Inner ones come before those around them.
    std::vector<Span> Branches;
  };
  const Outline &outlineOf(clang::FileID File) const;
  std::string pathOf(clang::FileEntryRef File) const;

  clang::ASTContext &Context;
  const PreprocessorLog &Log;
  bool HasAllIncluders;
  mutable std::map<clang::FileID, Outline> Outlines;
  mutable std::map<std::pair<clang::FileID, clang::SourceLocation>,
                   std::shared_ptr<Builds>>
      Viewpoints;
  mutable std::shared_ptr<SkippedDeclarations> Skipped;
  mutable std::optional<std::vector<HeaderWord>> HeaderMacros;
  mutable std::unordered_map<const clang::NamedDecl *, std::string> Names;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_SOURCE_H
