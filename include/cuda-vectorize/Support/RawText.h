// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a text says whatever the macros are: its words, directives and `#if`s.

#ifndef CUDA_VECTORIZE_SUPPORT_RAWTEXT_H
#define CUDA_VECTORIZE_SUPPORT_RAWTEXT_H

#include "clang/Basic/LangOptions.h"
#include "clang/Basic/TokenKinds.h"

namespace cuda_vectorize {

inline constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// The digits at the start of `Text`, or 0.
unsigned leadingNumber(llvm::StringRef Text);

/// A token as it is written, before any macro is expanded.
struct Word {
  clang::tok::TokenKind Kind;
  llvm::StringRef Text;
  bool StartsLine = false;
};
/// For text that no unit is parsing.
const clang::LangOptions &plainCxx();
/// A null character follows `Text`, or else stands at `BufferEnd`.
std::vector<Word> lexWords(llvm::StringRef Text,
                           const char *BufferEnd = nullptr,
                           const clang::LangOptions &Lang = plainCxx());
std::vector<llvm::StringRef> commentsIn(const std::string &Text);
/// Removes the first line from `Words`, and returns it.
llvm::ArrayRef<Word> takeLine(llvm::ArrayRef<Word> &Words);
/// Whether the words begin with an `#if`, an `#else`, an `#endif` or their
/// like.
bool dividesBranches(llvm::ArrayRef<Word> Line);
bool has(llvm::ArrayRef<Word> Words, llvm::StringRef Wanted);

struct Directive {
  /// From the `#` to the end of the last word.
  llvm::StringRef Text;
  llvm::StringRef Name;
  std::vector<Word> Rest;

  /// Whether it is `#Wanted`, with something after that.
  bool is(llvm::StringRef Wanted) const {
    return Name == Wanted && !Rest.empty();
  }
  /// Those after the name, but for `defined`.
  llvm::SmallVector<llvm::StringRef, 2> identifiers() const;
  /// What an `#include` names, with its opening `"` or `<`; else nothing.
  llvm::StringRef included() const;
};

struct RawText {
  explicit RawText(llvm::ArrayRef<Word> Words = {});

  std::vector<Word> Code;
  /// Without `#pragma`s.
  std::vector<Directive> Directives;
};

/// What follows a `#define`.
struct MacroText {
  explicit MacroText(llvm::ArrayRef<Word> Line);

  llvm::StringRef Name;
  /// With their parentheses, so empty for a macro that is like an object.
  llvm::ArrayRef<Word> Parameters;
  llvm::ArrayRef<Word> Body;
};
/// The parentheses that `Words` start with, if any, and what is in them.
llvm::ArrayRef<Word> leadingGroup(llvm::ArrayRef<Word> Words);

struct Conditionals {
  /// A null character follows `Text`.
  explicit Conditionals(llvm::StringRef Text);

  /// The start of the innermost branch that opens by `Limit` and holds
  /// `Offset`, or 0.
  unsigned branchAround(unsigned Offset, unsigned Limit) const;
  /// Whether every build that reads `Later` has read `Earlier`.
  bool alwaysPrecedes(unsigned Earlier, unsigned Later) const;
  /// Whether a build can leave `Offset` out. Include guards do not count.
  bool isOptional(unsigned Offset) const;

  /// The lines between the directives `Open` and `Close`; 0 if none closes it.
  struct Branch {
    size_t Open = 0, Close = 0;
    unsigned Begin = 0, End = ~0U;
    bool IsGuard = false;
    /// By `#if 0`, or by `#ifdef` of what the line before undefines. One with
    /// an `#else` is a switch that people flip.
    bool IsCommentedOut = false;

    bool holds(unsigned Offset) const {
      return Begin <= Offset && Offset < End;
    }
  };
  std::vector<Directive> Directives;
  /// In the order in which they open.
  std::vector<Branch> Branches;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_SUPPORT_RAWTEXT_H
