// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the planners of one function share.

#ifndef CUDA_VECTORIZE_LIB_PLAN_PLANNER_H
#define CUDA_VECTORIZE_LIB_PLAN_PLANNER_H

#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Plan/Planning.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_vectorize {

constexpr int64_t WidestWord = 16;

/// A region, with what removing unused variables needs to know of it.
struct Draft {
  Check Id = Check::Strided;
  Region Planned;
  /// Text that goes, besides the uses.
  std::vector<Span> Removed;
  /// Variables that the new text names.
  llvm::DenseSet<const clang::VarDecl *> Named;
  /// A loop's variable that becomes the parameter of its body.
  const clang::VarDecl *Rebound = nullptr;
  /// Variables that must move into the body or go, and those that must go.
  std::vector<const clang::VarDecl *> Displaced, Doomed;
  std::vector<Cleanup> Cleanups;
  /// The new text reads memory to compute an address.
  bool ReadsMemory = false;
};

class Planner {
public:
  Planner(const Trace &T, const Source &Src, const Options &Opts);

  const Trace &T;
  const Source &Src;
  const Options &Opts;
  clang::ASTContext &Context;
  std::vector<Draft> Drafts;

  /// Whether the site is still free, and could be made to name registers.
  bool isAvailable(SiteId Id);
  /// Why the text of the site must stay as it is, or nothing.
  std::string whyNotReplaceable(SiteId Id) const;
  /// Takes the sites, and those around and within them, off the market.
  void claim(llvm::ArrayRef<SiteId> Sites);
  /// The same for all that is within statements that move into a lambda.
  void claimAll(SiteId First, SiteId End);
  bool isClaimed(SiteId Id) const { return Claimed[Id]; }
  /// Whether each site that a macro makes of the same text is among `Sites`.
  bool ownsItsText(llvm::ArrayRef<SiteId> Sites) const;

  /// Keeps the first reason, but one with a place over one without.
  void refuse(llvm::ArrayRef<SiteId> Sites, const llvm::Twine &Why,
              clang::SourceLocation At = {});
  const std::map<SiteId, Note> &reasons() const { return Reasons; }

  /// Where the text names a variable though the AST does not: in an `assert`
  /// that is off, a skipped `#if` or a discarded `if constexpr`.
  llvm::ArrayRef<unsigned> unseenUsesOf(const clang::NamedDecl *Variable) const;
  /// How many locals have the name.
  unsigned declarationsOf(llvm::StringRef Name) const {
    return Declared.lookup(Name);
  }
  /// An identifier like `Wanted` that means nothing in the function yet.
  std::string freshName(llvm::StringRef Wanted);
  /// The text of statements, with the closing `;` and any `#pragma` before.
  std::optional<Span> spanOfStatements(const clang::Stmt *First,
                                       const clang::Stmt *Last) const;
  unsigned offsetOf(clang::SourceLocation Loc) const;
  llvm::StringRef text() const { return FileText; }
  int64_t sizeOf(clang::QualType Type) const;
  Builds &otherBuilds() const {
    return Src.buildsAt(T.Function->getBody()->getBeginLoc());
  }
  /// The template's parameters that must be numbers for the trace of the text
  /// to hold.
  std::vector<std::string> numbersFor(Span Text) const;
  /// Whether a packed record may put the object below its type's alignment.
  bool mayBeMisplaced(const clang::Expr *Object) const;
  /// Whether evaluating `E` does more than read, besides assigning variables.
  bool hasEffects(const clang::Expr *E) const;
  /// The widest access that compilers make for the site unaided.
  int64_t naturalWidthOf(const Site &S) const;
  Check checkFor(const Site &S) const;

private:
  void findUnseenNames(Span Body);
  bool isOnlyEvaluated(const Site &S, Span Text) const;

  llvm::StringMap<std::vector<unsigned>> Unseen;
  llvm::StringMap<unsigned> Declared;
  /// Pointers that a guard tests. One that a lambda captures has no one root.
  llvm::DenseSet<const clang::VarDecl *> Vectorized;
  /// The function writes a whole record that has padding.
  bool StoresPadding = false;
  llvm::StringRef FileText;
  clang::FileID File;
  std::vector<bool> Claimed;
  std::vector<std::optional<Span>> Handles;
  std::map<Span, unsigned> SitesWithText;
  std::map<SiteId, Note> Reasons;
  llvm::StringSet<> Identifiers;
  llvm::StringMap<unsigned> NextSuffix;
};

// Groups.cpp, Rows.cpp, Copies.cpp: each adds drafts.
void planGroups(Planner &P, const Block &B);
void planRowLoop(Planner &P, const Block &Body);
void planCopies(Planner &P);
/// The assignments whose value nothing uses.
llvm::DenseSet<const clang::Expr *> findDiscarded(const Trace &T);

CacheUse describeCacheUse(const Planner &P);

/// Fills in `Result.Widened`, or adds a refusal. `T` is the kernel's trace.
void planWidening(const Trace &T, const Source &Src, const Options &Opts,
                  TraceOptions TraceOpts, FunctionPlans &Result);

/// Joins drafts into plans, and removes the variables that they leave unused.
std::vector<Plan> assemblePlans(Planner &P);

/// Why each access that no plan covers stays as it is.
std::vector<Refusal> explainLeftovers(Planner &P, llvm::ArrayRef<Plan> Plans);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PLAN_PLANNER_H
