// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs the matchers. Starting one costs more than running it, so a node of the
/// wrong class is turned away first.

#include "cuda-vectorize/Match/Shapes.h"
#include "cuda-vectorize/Match/Matchers.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"

namespace cuda_vectorize {

using namespace matchers;

template <class Matcher, class Node>
static std::optional<BoundNodes> matchOnce(const Matcher &Shape, const Node &At,
                                           ASTContext &Context) {
  auto Found = match(Shape, At, Context);
  return Found.empty() ? std::nullopt : std::optional(Found.front());
}

bool isElementAccess(const Expr &Handle, ASTContext &Context) {
  static const StatementMatcher Shape = elementAccess();
  return matchOnce(Shape, Handle, Context).has_value();
}

AccessKind classifyElement(QualType Type, ASTContext &Context) {
  static const TypeMatcher Struct = structElement(), Complex = complexElement();
  return !Type->isRecordType()               ? AccessKind::Strided
         : matchOnce(Struct, Type, Context)  ? AccessKind::Struct
         : matchOnce(Complex, Type, Context) ? AccessKind::Complex
                                             : AccessKind::Strided;
}

std::optional<LoopHeader> matchCountedLoop(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = countedLoop();
  std::optional<BoundNodes> Found = matchOnce(Shape, S, Context);
  if (!Found)
    return std::nullopt;
  return LoopHeader{Found->getNodeAs<VarDecl>("index"),
                    Found->getNodeAs<Expr>("first"),
                    Found->getNodeAs<Expr>("bound"),
                    Found->getNodeAs<BinaryOperator>("test")->getOpcode()};
}

std::optional<Stride> matchStridingLoop(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = stridingLoop();
  std::optional<BoundNodes> Found = matchOnce(Shape, S, Context);
  if (!Found)
    return std::nullopt;
  return Stride{Found->getNodeAs<VarDecl>("index"),
                Found->getNodeAs<Expr>("step")};
}

const Expr *matchBoundTest(const Expr *Condition, const VarDecl &Index,
                           bool IsNegated) {
  return Condition ? selectFirst<Expr>("bound",
                                       match(boundTest(Index, IsNegated),
                                             *Condition, Index.getASTContext()))
                   : nullptr;
}

const IfStmt *matchPlainIf(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = plainIf();
  return isa<IfStmt>(S) && matchOnce(Shape, S, Context) ? &cast<IfStmt>(S)
                                                        : nullptr;
}

bool isBareReturn(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = bareReturn();
  return matchOnce(Shape, S, Context).has_value();
}

std::optional<ReductionStep> matchReductionStep(const Stmt &S,
                                                ASTContext &Context) {
  static const StatementMatcher Shape = reductionStep();
  std::optional<BoundNodes> Found =
      isa<BinaryOperator>(S) ? matchOnce(Shape, S, Context) : std::nullopt;
  if (!Found)
    return std::nullopt;
  const auto *Total = Found->getNodeAs<VarDecl>("total");
  BinaryOperatorKind Written =
      Found->getNodeAs<BinaryOperator>("step")->getOpcode();
  if (!BinaryOperator::isCompoundAssignmentOp(Written))
    return ReductionStep{Total, Written, 2};
  return ReductionStep{Total,
                       BinaryOperator::getOpForCompoundAssignment(Written)};
}

const VarDecl *matchScaledIndex(const Stmt &S, const VarDecl &Index) {
  return isa<BinaryOperator>(S)
             ? selectFirst<VarDecl>(
                   "step", match(scaledIndex(Index), S, Index.getASTContext()))
             : nullptr;
}

SmallVector<const Expr *> matchAddressTest(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = addressTest();
  SmallVector<const Expr *> Addresses;
  if (isa<ExplicitCastExpr, CallExpr>(S))
    for (const BoundNodes &Found : match(Shape, S, Context))
      Addresses.push_back(Found.getNodeAs<Expr>("address"));
  return Addresses;
}

QualType matchVectorCast(const Expr &E, ASTContext &Context) {
  static const StatementMatcher Shape = vectorCast();
  return !matchOnce(Shape, E, Context) ? QualType()
         : E.isGLValue()               ? E.getType()
                                       : E.getType()->getPointeeType();
}

bool isAsmAccess(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = asmAccess();
  return matchOnce(Shape, S, Context).has_value();
}

const FunctionDecl *matchLaunch(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = kernelLaunch();
  return isa<CUDAKernelCallExpr>(S)
             ? selectFirst<FunctionDecl>("kernel", match(Shape, S, Context))
             : nullptr;
}

} // namespace cuda_vectorize
