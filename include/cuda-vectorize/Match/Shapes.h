// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What each matcher of Matchers.h finds at one node, as plain results.

#ifndef CUDA_VECTORIZE_MATCH_SHAPES_H
#define CUDA_VECTORIZE_MATCH_SHAPES_H

#include "clang/AST/Expr.h"

namespace cuda_vectorize {

enum class AccessKind : uint8_t { Strided, Complex, Struct };

bool isElementAccess(const clang::Expr &Handle, clang::ASTContext &Context);
AccessKind classifyElement(clang::QualType Type, clang::ASTContext &Context);

/// How a loop that steps a tile's base comes by a thread's index:
/// `for (int base = 0; base < n; base += step) { int i = base + own;`, and then
/// `if (i < n) ...` as the last statement, or `if (i >= n) break;`.
struct Tiling {
  const clang::VarDecl *Base = nullptr;
  const clang::DeclStmt *Declaration = nullptr;
  /// What the index's initializer adds up, the base among them.
  llvm::SmallVector<const clang::Expr *, 3> Terms;
  const clang::IfStmt *Test = nullptr;
  /// What that compares the index with.
  const clang::Expr *Bound = nullptr;
  /// Null if the test encloses the body.
  const clang::Stmt *Jump = nullptr;

  bool isBase(const clang::Expr *Term) const;
};

struct LoopHeader {
  const clang::VarDecl *Index = nullptr;
  const clang::Expr *First = nullptr, *Bound = nullptr;
  clang::BinaryOperatorKind Comparison = clang::BO_LT;
  /// What a range-based loop walks. It has no other part but its index.
  const clang::Expr *Range = nullptr;
  /// What the header counts in place of the index, which follows it.
  const clang::VarDecl *Twin = nullptr;
  /// With this, `First` names the base, which has its first value there.
  std::optional<Tiling> Tile;
};
std::optional<LoopHeader> matchCountedLoop(const clang::Stmt &S,
                                           clang::ASTContext &Context);

/// Of a `for` of either kind, a `while` or a `do`.
const clang::Stmt *bodyOf(const clang::Stmt &Loop);

/// `First` is null if the header does not set the index.
struct Stride : LoopHeader {
  const clang::Expr *Step = nullptr, *Bump = nullptr;
};
std::optional<Stride> matchStridingLoop(const clang::Stmt &S,
                                        clang::ASTContext &Context);
/// That, or a loop with a twin or with tiles.
std::optional<Stride> matchSharedLoop(const clang::Stmt &S,
                                      clang::ASTContext &Context);

/// The bound, or null.
const clang::Expr *matchBoundTest(const clang::Expr *Condition,
                                  const clang::VarDecl &Index, bool IsNegated);
const clang::IfStmt *matchPlainIf(const clang::Stmt &S,
                                  clang::ASTContext &Context);
bool isBareReturn(const clang::Stmt &S, clang::ASTContext &Context);

enum class Fold : uint8_t { Sum, Minimum, Maximum, And, Or, Xor };

struct ReductionStep {
  const clang::VarDecl *Total = nullptr;
  Fold How = Fold::Sum;
  /// The operator or call that combines the total with a value.
  const clang::Expr *Operation = nullptr;
  /// How often the step itself names the total.
  unsigned Mentions = 1;
};
std::optional<ReductionStep> matchReductionStep(const clang::Stmt &S,
                                                clang::ASTContext &Context);

/// The step, or null.
const clang::VarDecl *matchScaledIndex(const clang::Stmt &S,
                                       const clang::VarDecl &Index);
llvm::SmallVector<const clang::Expr *>
matchAddressTest(const clang::Stmt &S, clang::ASTContext &Context);
/// The type that the cast views memory as, or null.
clang::QualType matchVectorCast(const clang::Expr &E,
                                clang::ASTContext &Context);
/// The same for a cast to any type.
clang::QualType matchViewCast(const clang::Expr &E, clang::ASTContext &Context);
bool isAsmAccess(const clang::Stmt &S, clang::ASTContext &Context);
bool isDeletableAsm(const clang::Stmt &S, clang::ASTContext &Context);
/// The kernel, or null.
const clang::FunctionDecl *matchLaunch(const clang::Stmt &S,
                                       clang::ASTContext &Context);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_MATCH_SHAPES_H
