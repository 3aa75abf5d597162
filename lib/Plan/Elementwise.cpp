// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the index by its value, and the bound by its place.

#include "Elementwise.h"

using namespace clang;

namespace cuda_vectorize {

bool ElementwiseShape::changes(StringRef Geometry) const {
  return Geometry.ends_with(".x") ||
         (What == Kind::Flattened && Geometry.ends_with(".y"));
}

/// The value, had no conversion to 32 bits lost any.
static Polynomial uncut(const Trace &T, Polynomial P) {
  SymbolId Found = 0;
  while (P.mentions([&](SymbolId Id) {
    return T.Symbols[Found = Id].Truncated && !T.Symbols[Id].IsNarrow;
  }))
    P = P.substitute(Found, *T.Symbols[Found].Truncated);
  return P;
}

static Polynomial geometry(const Trace &T, StringRef Name) {
  // A symbol that does not exist makes a polynomial that equals no other.
  return Polynomial::of(T.Symbols.findGeometry(Name).value_or(~0U));
}

/// Nothing if `E` does more than compute, and so cannot be dropped.
static std::optional<Polynomial> valueOf(const Trace &T, const Expr *E) {
  if (!T.staysIn(E, Space::Private) || anyNode(E, assignedBy))
    return std::nullopt;
  return uncut(T, T.evaluationOf(E)->Result.Sum);
}

/// Whether `S` may be undefined for threads that the bound used to stop.
static bool mayDivideByZero(const Stmt *S) {
  return anyNode(S, [](const Stmt *Part) {
    const auto *Op = dyn_cast<BinaryOperator>(Part);
    return isa<CallExpr>(Part) ||
           (Op && Op->getType()->isIntegerType() &&
            (Op->getOpcode() == BO_Div || Op->getOpcode() == BO_Rem) &&
            !isa<IntegerLiteral>(Op->getRHS()->IgnoreParenImpCasts()));
  });
}

/// Whether `S` may change what a name in the text stands for.
static bool hidesNameIn(const Stmt *S, SourceRange Text, const Source &Src) {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  if (!Declaration)
    return false;
  llvm::StringSet<> Names = Src.buildsAt(Text.getBegin()).wordsBehind(Text);
  return llvm::any_of(Declaration->decls(), [&](const Decl *D) {
    return !isa<VarDecl, TypedefNameDecl, StaticAssertDecl>(D) ||
           (isa<NamedDecl>(D) &&
            Names.contains(cast<NamedDecl>(D)->getNameAsString()));
  });
}

/// Whether the declaration makes one object and no more: no binding, and no
/// temporary that a reference keeps.
static bool isPlainDeclaration(const Decl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable)
    return isa<TypedefNameDecl, StaticAssertDecl, UsingDecl, UsingShadowDecl,
               UsingDirectiveDecl, NamespaceAliasDecl>(D);
  return !isa<DecompositionDecl>(D) &&
         !anyNode(Variable->getInit(), [](const Stmt *S) {
           const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(S);
           return Temporary && Temporary->getExtendingDecl();
         });
}

static std::optional<ElementwiseShape::Kind>
classifyIndex(const Trace &T, const VarDecl *Variable) {
  if (!Variable || !Variable->hasInit() ||
      T.GenericVariables.contains(Variable) ||
      !Variable->getType()->isIntegerType() ||
      Variable->getASTContext().getIntWidth(Variable->getType()) < 32)
    return std::nullopt;
  std::optional<Polynomial> Start = valueOf(T, Variable->getInit());
  Polynomial Width = geometry(T, "blockDim.x"),
             AlongX =
                 geometry(T, "blockIdx.x") * Width + geometry(T, "threadIdx.x");
  if (Start == AlongX)
    return ElementwiseShape::Kind::AlongX;
  if (Start ==
      AlongX + geometry(T, "blockIdx.y") * geometry(T, "gridDim.x") * Width)
    return ElementwiseShape::Kind::Flattened;
  return std::nullopt;
}

/// The `n` of `i < n`, or of `i >= n` if `IsNegated`.
static const Expr *matchBound(const Expr *Condition, const VarDecl *Index,
                              bool IsNegated) {
  const auto *Op = dyn_cast_or_null<BinaryOperator>(
      Condition ? Condition->IgnoreParenImpCasts() : nullptr);
  if (!Op || !Op->getLHS()->getType()->isIntegerType())
    return nullptr;
  if (Op->getOpcode() == (IsNegated ? BO_GE : BO_LT) &&
      variableOf(Op->getLHS()) == Index)
    return Op->getRHS();
  if (Op->getOpcode() == (IsNegated ? BO_LE : BO_GT) &&
      variableOf(Op->getRHS()) == Index)
    return Op->getLHS();
  return nullptr;
}

static void split(const Expr *Condition, BinaryOperatorKind At,
                  std::vector<const Expr *> &Parts) {
  const auto *Op = dyn_cast<BinaryOperator>(Condition->IgnoreParenImpCasts());
  if (!Op || Op->getOpcode() != At)
    return Parts.push_back(Condition);
  split(Op->getLHS(), At, Parts);
  split(Op->getRHS(), At, Parts);
}

static bool isBareReturn(const Stmt *S) {
  if (const auto *Compound = dyn_cast<CompoundStmt>(S);
      Compound && Compound->size() == 1)
    S = Compound->body_front();
  return isa<ReturnStmt>(S) && !cast<ReturnStmt>(S)->getRetValue();
}

static const IfStmt *asPlainIf(const Stmt *S) {
  const auto *If = dyn_cast<IfStmt>(S);
  return If && !If->getElse() && !If->getInit() && !If->getConditionVariable()
             ? If
             : nullptr;
}

static bool matchGridStride(const Trace &T, const Stmt *S,
                            ElementwiseShape &Shape) {
  const auto *For = dyn_cast<ForStmt>(withoutAttributes(S));
  const auto *Step =
      For ? dyn_cast_or_null<CompoundAssignOperator>(For->getInc()) : nullptr;
  if (!Step || Step->getOpcode() != BO_AddAssign ||
      valueOf(T, Step->getRHS()) !=
          geometry(T, "blockDim.x") * geometry(T, "gridDim.x"))
    return false;
  const VarDecl *Index = variableOf(Step->getLHS());
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(For->getInit());
  if (classifyIndex(T, Index) != ElementwiseShape::Kind::AlongX ||
      (For->getInit() && (!Declaration || !Declaration->isSingleDecl() ||
                          Declaration->getSingleDecl() != Index)))
    return false;
  Shape = {.What = ElementwiseShape::Kind::GridStride,
           .Index = Index,
           .Bound = matchBound(For->getCond(), Index, false),
           .Test = S,
           .TestEncloses = true};
  return Shape.Bound;
}

namespace {

/// Follows the thread's position through the declarations that open a kernel.
class PrologueReader {
public:
  PrologueReader(const Trace &T, const Source &Src, ElementwiseShape &Shape)
      : T(T), Src(Src), Shape(Shape) {}

  bool dependsOnIndex(const Stmt *S) const {
    return mentions(S, Shape.Index) ||
           llvm::any_of(Shape.FromIndex,
                        [&](const VarDecl *V) { return mentions(S, V); });
  }
  bool dependsOnGeometry(const Stmt *S) const {
    // A use in a callee is recorded where the call begins.
    const SourceManager &SM = Src.manager();
    CharSourceRange Text = SM.getExpansionRange(S->getSourceRange());
    return llvm::any_of(Shape.FromGeometry,
                        [&](const VarDecl *V) { return mentions(S, V); }) ||
           llvm::any_of(T.GeometryUses, [&](const auto &Use) {
             return Shape.changes(T.Symbols[Use.first].Text) &&
                    SM.isPointWithin(SM.getExpansionLoc(Use.second),
                                     Text.getBegin(), Text.getEnd());
           });
  }
  bool isUniform(const Stmt *S) const {
    return !dependsOnIndex(S) && !dependsOnGeometry(S);
  }

  /// Takes the test of the bound out of the `if`, if it has it and no other
  /// that depends on the thread.
  bool takeBound(const IfStmt *If, bool IsNegated) {
    std::vector<const Expr *> Parts;
    split(If->getCond(), IsNegated ? BO_LOr : BO_LAnd, Parts);
    auto Test = llvm::find_if(Parts, [&](const Expr *Part) {
      return matchBound(Part, Shape.Index, IsNegated);
    });
    if (Shape.Bound || Test == Parts.end() ||
        anyNode(If->getCond(), assignedBy))
      return false;
    const Expr *Bound = matchBound(*Test, Shape.Index, IsNegated);
    Parts.erase(Test);
    if (!isUniform(Bound) || !llvm::all_of(Parts, [&](const Expr *Part) {
          return isUniform(Part) && T.staysIn(Part, Space::Private) &&
                 !mayDivideByZero(Part);
        }))
      return false;
    Shape.Bound = Bound;
    Shape.Test = If;
    Shape.TestEncloses = !IsNegated;
    Shape.OtherConditions = Parts;
    return true;
  }

  /// Whether the step belongs to the prologue.
  bool read(const Step &S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S.Statement);
    // Each thread would do once what each element's thread did for itself.
    for (const Event &E : T.eventsIn(S.Events)) {
      if (E.What == Event::Kind::Exit)
        continue;
      if (T.spaceOf(E.Address) != Space::Private)
        return false;
      const ValueDecl *Object = T.Symbols[*E.Address.Root].Origin;
      if (E.isWrite() && Object && Object->getDeclContext() == T.Function &&
          !(Declaration && llvm::is_contained(Declaration->decls(), Object)))
        return false;
    }
    if (anyNode(S.Statement, assignedBy) ||
        (Declaration &&
         !llvm::all_of(Declaration->decls(), isPlainDeclaration)))
      return false;
    // The test of the bound will move down, past the rest of the prologue, and
    // so will what is computed from the index.
    if (Shape.Bound && Shape.What != ElementwiseShape::Kind::GridStride &&
        (hidesNameIn(S.Statement, Shape.Bound->getSourceRange(), Src) ||
         mayDivideByZero(S.Statement)))
      return false;
    if (llvm::any_of(Shape.FromIndex, [&](const VarDecl *Moved) {
          return hidesNameIn(S.Statement, Moved->getSourceRange(), Src);
        }))
      return false;
    if (const IfStmt *If = asPlainIf(S.Statement);
        If && isBareReturn(If->getThen()))
      return isUniform(If) || takeBound(If, /*IsNegated=*/true);
    if (!Declaration)
      return false;
    for (const Decl *D : Declaration->decls()) {
      const auto *Variable = dyn_cast<VarDecl>(D);
      if (!Variable || Variable == Shape.Index || !Variable->hasInit())
        continue;
      if (dependsOnGeometry(Variable->getInit()))
        Shape.FromGeometry.push_back(Variable);
      else if (dependsOnIndex(Variable->getInit()))
        Shape.FromIndex.push_back(Variable);
    }
    return true;
  }

private:
  const Trace &T;
  const Source &Src;
  ElementwiseShape &Shape;
};

} // namespace

std::optional<ElementwiseShape> matchElementwise(const Trace &T,
                                                 const Source &Src) {
  ArrayRef<Step> Steps = T.Blocks.front().Steps;
  while (!Steps.empty() && (isBareReturn(Steps.back().Statement) ||
                            isa<NullStmt>(Steps.back().Statement)))
    Steps = Steps.drop_back();
  if (Steps.empty())
    return std::nullopt;

  ElementwiseShape Shape;
  if (!matchGridStride(T, Steps.back().Statement, Shape)) {
    Shape = {};
    for (const Step &S : Steps)
      if (const auto *Declaration = dyn_cast<DeclStmt>(S.Statement))
        for (const Decl *D : Declaration->decls())
          if (std::optional<ElementwiseShape::Kind> What =
                  classifyIndex(T, dyn_cast<VarDecl>(D));
              What && !Shape.Index)
            Shape = {.What = *What, .Index = cast<VarDecl>(D)};
  }
  if (!Shape.Index)
    return std::nullopt;

  PrologueReader Prologue(T, Src, Shape);
  while (Shape.FirstStep + 1 < Steps.size() &&
         Prologue.read(Steps[Shape.FirstStep]))
    ++Shape.FirstStep;
  bool IsLast = Shape.FirstStep + 1 == Steps.size();
  const Stmt *First = Steps[Shape.FirstStep].Statement;
  if (Shape.What == ElementwiseShape::Kind::GridStride)
    return IsLast && Shape.Test == First && Shape.FromIndex.empty() &&
                   Prologue.isUniform(Shape.Bound)
               ? std::optional(Shape)
               : std::nullopt;
  if (const IfStmt *If = asPlainIf(First); If && IsLast)
    Prologue.takeBound(If, /*IsNegated=*/false);
  Shape.LastStep = Steps.size() - 1;
  return Src.manager().isBeforeInTranslationUnit(Shape.Index->getLocation(),
                                                 First->getBeginLoc())
             ? std::optional(Shape)
             : std::nullopt;
}

} // namespace cuda_vectorize
