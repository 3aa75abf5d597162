// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The text behind an AST: files, offsets, macros and `#if` regions.

#ifndef CUDA_VECTORIZE_ANALYSIS_SOURCE_H
#define CUDA_VECTORIZE_ANALYSIS_SOURCE_H

#include "cuda-vectorize/Driver/PreprocessorLog.h"
#include "cuda-vectorize/Support/Finding.h"
#include "cuda-vectorize/Support/RawText.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"
#include <unordered_map>

namespace cuda_vectorize {

class Builds;
class LibraryUses;
class SkippedDeclarations;

/// Bytes `[Begin, End)` of a file that the context names.
struct Span {
  unsigned Begin = 0;
  unsigned End = 0;

  bool contains(Span Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  bool isWithinAny(const std::set<Span> &Wholes) const {
    return llvm::any_of(Wholes,
                        [&](Span Each) { return Each.contains(*this); });
  }
  bool overlaps(Span Other) const {
    return Begin < Other.End && Other.Begin < End;
  }
  auto operator<=>(const Span &) const = default;
};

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
  /// The project's files that the unit reads, by path.
  std::map<std::string, clang::FileID> projectFiles() const;
  /// Where `Loc` is written, or where its macro is used.
  Location locate(clang::SourceLocation Loc) const;

  /// Where the token, or the use of the outermost macro that makes it, begins;
  /// or the last token of that use.
  clang::SourceLocation place(clang::SourceLocation Loc) const;
  clang::SourceLocation placeOfEnd(clang::SourceLocation Loc) const;
  /// Whether it comes out of a macro, also as an argument.
  bool isInMacro(clang::SourceLocation Loc) const {
    return Loc.isMacroID() && manager().getFileID(Loc) != Stamp;
  }

  /// Until the result goes, the text of that expansion of a macro is the
  /// macro's definition, where a parameter stands for its argument as a macro
  /// would.
  [[nodiscard]] auto lookInto(clang::FileID Expansion) const {
    return llvm::SaveAndRestore(Stamp, Expansion);
  }
  bool isInDefinition() const { return Stamp.isValid(); }
  /// Nothing at the start of a file. A comment is no token.
  std::optional<clang::Token> tokenBefore(clang::SourceLocation Loc) const;
  /// The bytes that spell exactly the tokens of `Range`, if any do.
  std::optional<Span> spanOf(clang::SourceRange Range) const;
  std::optional<llvm::StringRef> textOf(clang::SourceRange Range) const;

  /// The words from the use of any macro at one end to that at the other.
  std::vector<Word> wordsOf(clang::SourceRange Range) const {
    return lex(Range, 1);
  }
  std::vector<Word> wordsOf(clang::FileID File) const;
  /// The same short of the end, which for skipped text lies beyond it.
  std::vector<Word> wordsBefore(clang::SourceRange Range) const {
    return lex(Range, 0);
  }
  /// The `;` that follows `At`, or the end of the use of its macro.
  clang::SourceLocation endOfStatement(clang::SourceLocation At) const;
  /// The words that `#if`s leave out of `Range`.
  std::vector<Word> skippedWithin(clang::SourceRange Range) const;
  /// The macro that is in force at `At`; by default, the last of that name.
  const clang::MacroInfo *macroNamed(llvm::StringRef Name,
                                     clang::SourceLocation At = {}) const;
  /// The same, unless a system header defines it.
  const clang::MacroInfo *userMacro(llvm::StringRef Name,
                                    clang::SourceLocation At) const;

  /// What other builds may change for the code at `User`.
  Builds &buildsAt(clang::SourceLocation User) const;
  const SkippedDeclarations &skipped() const;
  const LibraryUses &byLibraries() const;
  const Conditionals &conditionalsOf(clang::FileID File) const {
    return outlineOf(File).Ifs;
  }
  /// The innermost branch of an `#if` that holds `Loc`, or holds the `#include`
  /// of its file, and that another CUDA build may leave out.
  clang::SourceRange branchAround(clang::SourceLocation Loc) const;

  /// The first `#if`, `#else`, `#define` or other directive, except `#pragma`,
  /// between the ends of `Range`.
  clang::SourceLocation findDirective(clang::SourceRange Range) const;
  /// A name for the declaration that is the same in every unit.
  const std::string &nameOf(const clang::NamedDecl &Decl) const;

private:
  std::pair<clang::SourceLocation, bool> leaveMacros(clang::SourceLocation Loc,
                                                     bool IsEnd) const;
  clang::CharSourceRange charsOf(clang::SourceRange Range) const;
  struct Outline {
    Conditionals Ifs;
    std::vector<unsigned> Directives;
    /// Inner ones come before those around them.
    std::vector<Span> Branches;
  };
  const Outline &outlineOf(clang::FileID File) const;
  std::vector<Word> lex(clang::SourceRange Range, unsigned Beyond) const;

  clang::ASTContext &Context;
  const PreprocessorLog &Log;
  bool HasAllIncluders;
  mutable clang::FileID Stamp;
  mutable std::map<clang::FileID, Outline> Outlines;
  mutable std::map<std::pair<clang::FileID, clang::SourceLocation>,
                   std::shared_ptr<Builds>>
      Viewpoints;
  mutable std::shared_ptr<SkippedDeclarations> Skipped;
  mutable std::shared_ptr<LibraryUses> ByLibraries;
  mutable std::unordered_map<const clang::NamedDecl *, std::string> Names;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_SOURCE_H
