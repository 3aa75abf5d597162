// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A trace together with its function's text: where sites and statements lie,
/// and which names the text has.

#ifndef CUDA_VECTORIZE_ANALYSIS_FUNCTIONFACTS_H
#define CUDA_VECTORIZE_ANALYSIS_FUNCTIONFACTS_H

#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Analysis/Uniformity.h"
#include "cuda-vectorize/Support/Options.h"

namespace cuda_vectorize {

/// The most bytes that one instruction moves.
constexpr int64_t WidestWord = 16;

class FunctionFacts {
public:
  FunctionFacts(const Trace &T, const Source &Src, const Options &Opts);

  const Trace &T;
  const Source &Src;
  const Options &Opts;
  clang::ASTContext &Context;

  /// Nothing if a macro spells the site, or does more with its text.
  std::optional<Span> spanOf(SiteId Id) const { return Handles[Id]; }
  /// Whether each site that a macro makes of the same text is among `Sites`.
  bool ownsItsText(llvm::ArrayRef<SiteId> Sites) const;
  /// Whether the function has a guard or a wide cast for the site's array.
  bool isVectorized(const Site &S) const;
  /// Whether it writes a whole record that has padding.
  bool storesPadding() const { return StoresPadding; }
  /// Whether nothing uses the expression's value.
  bool isDiscarded(const clang::Expr *E) const { return Discarded.contains(E); }

  /// Where the text names a variable though the AST does not: in an `assert`
  /// that is off, a skipped `#if` or a discarded `if constexpr`.
  llvm::ArrayRef<unsigned> unseenUsesOf(const clang::NamedDecl *Variable) const;
  /// The branches that an `if constexpr` discards, in a trace that is for one
  /// instantiation.
  const std::set<Span> &discardedBranches() const { return DiscardedBranches; }
  /// Whether it is part of an `if constexpr`.
  bool isUnderConstant(const clang::Expr *E) const;
  /// Whether it compiles and has a value, whatever the constants and the
  /// template's arguments are. Only then may it leave a branch that they
  /// choose.
  bool isTotal(const clang::Expr *E) const;
  /// How many locals have the name.
  unsigned declarationsOf(llvm::StringRef Name) const {
    return Declared.lookup(Name);
  }
  /// Whether it hides a type's name: as a local or a parameter, here or in a
  /// function around this one.
  bool isLocalName(llvm::StringRef Name) const {
    return LocalNames.contains(Name);
  }
  /// The text of statements, with the closing `;` and any `#pragma` before.
  std::optional<Span> spanOfStatements(const clang::Stmt *First,
                                       const clang::Stmt *Last) const;
  unsigned offsetOf(clang::SourceLocation Loc) const;
  llvm::StringRef text() const { return FileText; }
  int64_t sizeOf(clang::QualType Type) const;
  Builds &otherBuilds() const {
    return Src.buildsAt(T.Function->getBody()->getBeginLoc());
  }
  const Uniformity &uniformity() const {
    return Same ? *Same : Same.emplace(T, otherBuilds());
  }
  /// The template's parameters that must be numbers for the trace to hold.
  /// What it says of one statement rests on all the others.
  std::vector<std::string> assumedNumbers() const;
  /// Whether a packed record may put the object below its type's alignment.
  bool mayBeMisplaced(const clang::Expr *Object) const;
  /// Whether evaluating `E` does more than read, besides assigning variables.
  bool hasEffects(const clang::Expr *E) const;
  /// Whether it has this type in every instantiation and build.
  bool hasFixedType(const clang::Expr *E) const;
  bool hasFixedType(const clang::VarDecl &Variable) const;
  /// Whether evaluating `E` where the code did not may read memory that is not
  /// there, or divide by zero.
  bool mayFault(const clang::Expr *E) const;
  /// The widest access that compilers make for the site unaided.
  int64_t naturalWidthOf(const Site &S) const;

private:
  void findUnseenNames(Span Body);
  std::set<Span> findDiscardedBranches() const;
  bool isOnlyEvaluated(const Site &S, Span Text) const;

  llvm::StringMap<std::vector<unsigned>> Unseen;
  llvm::StringMap<unsigned> Declared, LocalNames;
  /// Pointers in a guard or a lambda. One that is captured has no one root.
  llvm::DenseSet<const clang::VarDecl *> Guarded;
  llvm::DenseSet<const clang::Expr *> Discarded;
  std::set<Span> DiscardedBranches;
  bool StoresPadding = false;
  llvm::StringRef FileText;
  clang::FileID File;
  std::vector<std::optional<Span>> Handles;
  std::map<Span, unsigned> SitesWithText;
  mutable std::optional<Uniformity> Same;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_FUNCTIONFACTS_H
