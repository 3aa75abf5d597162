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

/// What the `for` sets the index to.
static const Expr *firstValueOf(const VarDecl &Index, const Stmt *Init) {
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(Init);
  if (Declaration && llvm::is_contained(Declaration->decls(), &Index))
    return Index.getInit();
  const auto *Op = dyn_cast_or_null<BinaryOperator>(Init);
  const auto *Target = Op ? dyn_cast<DeclRefExpr>(Op->getLHS()) : nullptr;
  return Target && Target->getDecl() == &Index && Op->getOpcode() == BO_Assign
             ? Op->getRHS()
             : nullptr;
}

const Stmt *bodyOf(const Stmt &Loop) {
  if (const auto *Do = dyn_cast<DoStmt>(&Loop))
    return Do->getBody();
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop))
    return Range->getBody();
  const auto *While = dyn_cast<WhileStmt>(&Loop);
  return While ? While->getBody() : cast<ForStmt>(Loop).getBody();
}

std::optional<Stride> matchStridingLoop(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = stridingLoop();
  std::optional<BoundNodes> Found = isa<ForStmt, WhileStmt, DoStmt>(S)
                                        ? matchOnce(Shape, S, Context)
                                        : std::nullopt;
  if (!Found)
    return std::nullopt;
  const auto *Index = Found->getNodeAs<VarDecl>("index");
  const auto *Bump = Found->getNodeAs<Expr>("bump");
  const auto *For = dyn_cast<ForStmt>(&S);
  const Expr *First = For ? firstValueOf(*Index, For->getInit()) : nullptr;
  if (For ? For->getInit() && !First
          : cast<CompoundStmt>(bodyOf(S))->body_back() != Bump)
    return std::nullopt;
  bool HasBound =
      Found->getNodeAs<BinaryOperator>("test")->getOpcode() == BO_LE;
  return Stride{
      {Index, First, Found->getNodeAs<Expr>("bound"), HasBound ? BO_LE : BO_LT},
      Found->getNodeAs<Expr>("step"),
      Bump};
}

bool Tiling::isBase(const Expr *Term) const {
  const auto *Name = dyn_cast<DeclRefExpr>(Term->IgnoreImpCasts());
  return Name && Name->getDecl() == Base;
}

static void addTerms(const Expr *E, SmallVectorImpl<const Expr *> &Terms) {
  const auto *Sum = dyn_cast<BinaryOperator>(E->IgnoreImpCasts());
  if (!Sum || Sum->getOpcode() != BO_Add)
    return Terms.push_back(E);
  addTerms(Sum->getLHS(), Terms);
  Terms.push_back(Sum->getRHS());
}

/// The variable, if the statement declares and initializes just one integer.
static const VarDecl *soleIntegerOf(const Stmt *S) {
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(S);
  const auto *Variable = Declaration && Declaration->isSingleDecl()
                             ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                             : nullptr;
  return Variable && Variable->hasInit() && Variable->getType()->isIntegerType()
             ? Variable
             : nullptr;
}

/// The same loop by each thread's index, if `ByBase` steps a tile's base.
static std::optional<Stride> matchTiles(const Stmt &S, const Stride &ByBase,
                                        ASTContext &Context) {
  static const StatementMatcher Jumps = bareJump();
  const auto *For = dyn_cast<ForStmt>(&S);
  const auto *Body = For ? dyn_cast<CompoundStmt>(For->getBody()) : nullptr;
  if (!Body || Body->size() < 2 || ByBase.Comparison != BO_LT ||
      soleIntegerOf(For->getInit()) != ByBase.Index)
    return std::nullopt;
  const VarDecl *Index = soleIntegerOf(Body->body_front());
  const IfStmt *Test = matchPlainIf(*Body->body_begin()[1], Context);
  if (!Index || !Test)
    return std::nullopt;
  Tiling Tile{.Base = ByBase.Index,
              .Declaration = cast<DeclStmt>(Body->body_front()),
              .Test = Test};
  if (const std::optional<BoundNodes> Found =
          matchOnce(Jumps, *Test->getThen(), Context))
    Tile.Jump = Found->getNodeAs<Stmt>("jump");
  Tile.Bound = matchBoundTest(Test->getCond(), *Index,
                              /*IsNegated=*/Tile.Jump != nullptr);
  addTerms(Index->getInit(), Tile.Terms);
  if (!Tile.Bound || (Body->size() == 2) == (Tile.Jump != nullptr) ||
      Tile.Terms.size() < 2 ||
      llvm::count_if(Tile.Terms,
                     [&](const Expr *Term) { return Tile.isBase(Term); }) != 1)
    return std::nullopt;
  return Stride{{.Index = Index,
                 .First = Index->getInit(),
                 .Bound = ByBase.Bound,
                 .Tile = std::move(Tile)},
                ByBase.Step,
                ByBase.Bump};
}

std::optional<Stride> matchSharedLoop(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = twinLoop();
  const std::optional<BoundNodes> Found =
      isa<ForStmt>(S) ? matchOnce(Shape, S, Context) : std::nullopt;
  if (!Found) {
    const std::optional<Stride> Plain = matchStridingLoop(S, Context);
    const std::optional<Stride> ByTiles =
        Plain ? matchTiles(S, *Plain, Context) : std::nullopt;
    return ByTiles ? ByTiles : Plain;
  }
  const auto *Index = Found->getNodeAs<VarDecl>("index");
  return Stride{{.Index = Index,
                 .First = Index->getInit(),
                 .Bound = Found->getNodeAs<Expr>("bound"),
                 .Twin = Found->getNodeAs<VarDecl>("twin")},
                Found->getNodeAs<Expr>("step"),
                Found->getNodeAs<Expr>("bump")};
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
  std::optional<BoundNodes> Found = isa<BinaryOperator, UnaryOperator>(S)
                                        ? matchOnce(Shape, S, Context)
                                        : std::nullopt;
  if (!Found)
    return std::nullopt;
  const auto *Operation = Found->getNodeAs<Expr>("step");
  const auto *Call = dyn_cast<CallExpr>(Operation);
  const auto *Binary = dyn_cast<BinaryOperator>(Operation);
  StringRef Name = Call     ? Call->getDirectCallee()->getName()
                   : Binary ? Binary->getOpcodeStr()
                            : "+";
  return ReductionStep{Found->getNodeAs<VarDecl>("total"),
                       Name.contains("max")   ? Fold::Maximum
                       : Name.contains("min") ? Fold::Minimum
                       : Name.front() == '&'  ? Fold::And
                       : Name.front() == '|'  ? Fold::Or
                       : Name.front() == '^'  ? Fold::Xor
                                              : Fold::Sum,
                       Operation, Operation == &S ? 1U : 2U};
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

static QualType viewedType(const StatementMatcher &Shape, const Expr &E,
                           ASTContext &Context) {
  return !matchOnce(Shape, E, Context) ? QualType()
         : E.isGLValue()               ? E.getType()
                                       : E.getType()->getPointeeType();
}

QualType matchVectorCast(const Expr &E, ASTContext &Context) {
  static const StatementMatcher Shape = vectorCast();
  return viewedType(Shape, E, Context);
}

QualType matchViewCast(const Expr &E, ASTContext &Context) {
  static const StatementMatcher Shape = viewCast();
  return viewedType(Shape, E, Context);
}

bool isDeletableAsm(const Stmt &S, ASTContext &Context) {
  static const StatementMatcher Shape = deletableAsm();
  return matchOnce(Shape, S, Context).has_value();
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
