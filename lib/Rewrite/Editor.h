// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Small edits that follow a file's own layout, and nest.

#ifndef CUDA_VECTORIZE_LIB_REWRITE_EDITOR_H
#define CUDA_VECTORIZE_LIB_REWRITE_EDITOR_H

#include "cuda-vectorize/Rewrite/Spelling.h"

namespace cuda_vectorize {

using Lines = std::vector<std::string>;

class Editor {
public:
  /// With `InDefinition`, all edits are within that of a macro.
  explicit Editor(SourceFile File, bool InDefinition = false);

  llvm::StringRef textOf(Span Text) const {
    return File.Text.slice(Text.Begin, Text.End);
  }
  /// One level of indentation.
  llvm::StringRef step() const { return Step; }
  /// The columns that are left for a statement that starts at `Offset`.
  size_t roomAt(unsigned Offset) const;

  void replace(Span Text, std::string New);
  /// The same, and puts the comments that were within the text after `New`.
  void rename(Span Text, std::string New);
  void replaceWithBlock(Span Statement, const Lines &Statements);
  /// Removes statements, with their line if nothing else is on it.
  void remove(Span Text);
  void surround(Span Text, std::string Before, std::string After);
  /// Puts lines before and after statements, indented like them.
  void bracket(Span Statements, const Lines &Before, const Lines &After);
  /// The same, and indents the statements by `Levels` more.
  void nest(Span Statements, const Lines &Before, const Lines &After,
            unsigned Levels = 1);
  /// Moves the lines under a statement's first out by one level.
  void outdent(Span Text);
  /// Gives the single statement under an `if`, loop or label braces.
  void brace(Span Statement);
  /// Replaces the head of a `for` or `if`, closes its body with `Close`, and
  /// indents both by `Deeper`.
  void rehead(Span Whole, Span Header, Span Body, const Lines &Head,
              const Lines &First, llvm::StringRef Close,
              llvm::StringRef Deeper);
  void insertLineBefore(unsigned Offset, llvm::StringRef Line);

  std::vector<Edit> finish();

private:
  struct Piece {
    Span Where;
    /// Orders what starts at one offset: closings, inner first; a new brace;
    /// openings, outer first; then indentation; then a replacement.
    std::pair<int, int64_t> Rank;
    std::string Text;
    bool IsIndent = false;
  };

  unsigned lineStart(unsigned Offset) const;
  unsigned lineEnd(unsigned Offset) const;
  bool startsLine(unsigned Offset) const;
  /// The end of the line, if only a comment follows `Offset` on it.
  std::optional<unsigned> afterComment(unsigned Offset) const;
  std::string indentAt(unsigned Offset) const;

  std::vector<unsigned> linesToShift(Span Text) const;
  void indent(Span Text, llvm::StringRef By);
  void open(Span Text, unsigned At, std::string New);
  void close(Span Text, unsigned At, std::string New);

  /// For a definition: the file, with the backslash that continues a line, and
  /// the blanks before it, as part of the line's end.
  std::shared_ptr<std::string> Unspliced;
  SourceFile File;
  llvm::StringRef Newline;
  std::string Step;
  std::vector<Piece> Pieces;
  std::set<Span> Braced;
  /// Whole lines that go.
  std::vector<Span> Removed;
  /// Statements that are on lines of their own once edited, and how far in.
  std::map<Span, std::string> Unfolded;
};

/// What a use becomes, as an element of an array or pointer called `Name`.
void replaceWithElement(Editor &E, const Use &U, llvm::StringRef Name);
/// The same, where `Name` is the element itself.
void replaceWithObject(Editor &E, const Use &U, llvm::StringRef Name);
/// Makes a copy the call `Function(&object)` or `Function(&object, value)`.
void replaceWithCall(Editor &E, const Region &R, llvm::StringRef Function);
/// Applies what a plan does whatever its spelling.
void tidyUp(Editor &E, const Plan &P);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REWRITE_EDITOR_H
