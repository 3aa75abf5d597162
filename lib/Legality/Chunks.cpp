// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges a body of which each statement is to run for all the lanes of a chunk
/// before the next. The lanes were threads, so that is an order they could have
/// had.

#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Legality/Legality.h"

using namespace clang;

namespace cuda_vectorize {

static bool isPublic(const Trace &T, const Event &E) {
  return E.isAccess() && !llvm::is_contained({Space::Private, Space::Local},
                                             T.spaceOf(E.Address));
}

/// Whether assigning its initializer compiles too. A `__half` is made from a
/// `long`, but not assigned one.
static bool canBeAssigned(const FunctionFacts &F, const VarDecl &Variable) {
  const Expr *Initial = Variable.getInit()->IgnoreUnlessSpelledInSource();
  const QualType Type = Variable.getType(), Given = Initial->getType();
  if ((Type->isBuiltinType() && F.hasFixedType(Variable)) ||
      Type->getContainedAutoType())
    return true;
  if (F.otherBuilds().ofTypeOf(*Initial) != Variation::None) {
    const auto *Own = Type->getAs<TypedefType>(),
               *Its = Given->getAs<TypedefType>();
    return Own && Its && Own->getDecl() == Its->getDecl();
  }
  return F.Context.hasSameUnqualifiedType(Given, Type) ||
         !Given->isIntegerType() || F.Context.getIntWidth(Given) <= 32;
}

static bool mayBeConst(const FunctionFacts &F, const VarDecl &Variable) {
  return Variable.getType().isConstQualified() ||
         F.otherBuilds().ofTypeOf(Variable) != Variation::None;
}

/// Whether an element of an array, or a sum, can stand for each use of it.
static bool canSpread(const FunctionFacts &F, const Iteration &It,
                      const VarDecl &Variable, bool NeedsArray) {
  const QualType Type = Variable.getType();
  size_t Named = 0, Evaluated = 0;
  bool IsPlain = F.unseenUsesOf(&Variable).empty();
  for (const Step &Each : It.Body) {
    forEachReference(Each.Statement, [&](const DeclRefExpr *Ref) {
      Named += Ref->getDecl() == &Variable;
    });
    forEachNode(Each.Statement,
                [&](const Stmt *S) { Evaluated += namedBy(S) == &Variable; });
  }
  if (!NeedsArray)
    return IsPlain && Named == Evaluated;
  return IsPlain && Named == Evaluated && It.owns(Variable) && isNumber(Type) &&
         !Type.isVolatileQualified() && !Variable.hasAttrs() &&
         (!F.T.Escaped.contains(&Variable) || !mayBeConst(F, Variable)) &&
         (F.hasFixedType(Variable) || F.T.Arguments.Kind == Variation::None) &&
         F.otherBuilds().ofTypeOf(Variable) != Variation::Anything &&
         (!Variable.hasInit() || Variable.isDirectInit() ||
          (canBeAssigned(F, Variable) &&
           !isa<InitListExpr>(Variable.getInit()->IgnoreImplicit())));
}

/// Its rows are loaded before it and stored after it.
static void checkStatement(const FunctionFacts &F, const LaneStatement &Each,
                           Obstacles &Found) {
  const Trace &T = F.T;
  const Stmt *S = Each.Own->Statement;
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  if (mayLeaveEarly(S) || (Declaration && !Declaration->isSingleDecl()))
    Found.push_back({Reason::LanesPart, S->getBeginLoc()});
  bool HasStored = false;
  for (const Event &E : T.eventsIn(Each.Own->Events)) {
    if (HasStored && isPublic(T, E))
      Found.push_back({Reason::AssignmentDoesMore, E.Loc});
    HasStored |= E.isWrite() && isPublic(T, E);
  }
  for (SiteId Id : Each.Rows) {
    const Site &Row = T.Sites[Id];
    const ElementUse Use = useOfElement(F, Id, Row.Scope);
    llvm::append_range(Found, checkSite(F, Id));
    if (!Use.IsSurelyTouched || (Use.IsWritten && !Use.IsWrittenWhole) ||
        !isLibraryValue(Row.Type))
      Found.push_back(
          {Reason::ConditionalOrPartial, Row.Handle->getBeginLoc()});
    if (anyNode(Row.Handle, assigns))
      Found.push_back({Reason::AddressHasEffect, Row.Handle->getBeginLoc()});
  }
}

/// Whether `E` may be one of those lvalues, or its address, and not a copy.
static bool mayReferTo(const Expr *E,
                       llvm::function_ref<bool(const Expr *)> IsOne) {
  const bool IsAddress = E->isPRValue() && E->getType()->isPointerType();
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      !(E->isGLValue() || IsAddress) ||
      (Cast && Cast->getCastKind() == CK_LValueToRValue))
    return false;
  return (E->isGLValue() && IsOne(E)) ||
         llvm::any_of(E->children(), [&](const Stmt *Part) {
           return isa_and_nonnull<Expr>(Part) &&
                  mayReferTo(cast<Expr>(Part), IsOne);
         });
}

/// What stands for a lane's value may not be `const`, or an lvalue, and would
/// then choose another overload or instantiation.
static void checkReferences(const FunctionFacts &F, const LaneBody &Lanes,
                            const LaneStatement &Each, Obstacles &Found) {
  auto ChangesKind = [&](const Expr *Argument) {
    return mayReferTo(Argument, [&](const Expr *Given) {
      const VarDecl *Named = variableOf(Given);
      auto IsRow = [&](SiteId Id) { return F.T.Sites[Id].Handle == Given; };
      return Lanes.Consecutive.contains(Named) ||
             (Lanes.Varying.contains(Named) && mayBeConst(F, *Named)) ||
             (Given->getType().isConstQualified() && !F.hasFixedType(Given) &&
              llvm::any_of(Each.Rows, IsRow));
    });
  };
  forEachNode(Each.Own->Statement, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Made = dyn_cast<CXXConstructExpr>(S);
    const FunctionDecl *Callee = Call   ? Call->getDirectCallee()
                                 : Made ? Made->getConstructor()
                                        : nullptr;
    if (Callee && !isFromToolchain(*Callee) &&
        llvm::any_of(Call ? Call->arguments() : Made->arguments(), ChangesKind))
      Found.push_back({Reason::LaneByReference, S->getBeginLoc()});
  });
}

Obstacles checkLanes(const FunctionFacts &F, const Iteration &It,
                     const LaneBody &Lanes) {
  const Trace &T = F.T;
  Obstacles Found;
  std::set<SiteId> Rows;
  for (const LaneStatement &Each : Lanes.Statements) {
    checkStatement(F, Each, Found);
    checkReferences(F, Lanes, Each, Found);
    Rows.insert(Each.Rows.begin(), Each.Rows.end());
  }
  for (const Event &E : T.eventsIn(It.Events))
    if (E.continues(It.Within))
      Found.push_back(obstacleOf(E));
    else if (E.isWrite() && isPublic(T, E) &&
             (E.Callee || !E.Address.Through ||
              !Rows.contains(*E.Address.Through)))
      Found.push_back({Reason::ScattersStores, E.Loc});
  for (const Carried &Each : It.findCarried(F))
    Found.push_back(
        {Reason::CarriesVariable, Each.At, Each.Variable->getNameAsString()});
  for (const VarDecl *Each :
       llvm::concat<const VarDecl *const>(Lanes.Consecutive, Lanes.Varying))
    if (!canSpread(F, It, *Each, Lanes.Varying.contains(Each)))
      Found.push_back({Reason::NoPlainNumber, Each->getLocation(),
                       Each->getNameAsString()});
  return Found;
}

std::optional<Overlap> overlapOfIterations(const FunctionFacts &F,
                                           const Iteration &It) {
  const Trace &T = F.T;
  Overlap Worst = Overlap::No;
  for (const Event &Store : T.eventsIn(It.Events)) {
    if (!Store.isWrite() || !isPublic(T, Store))
      continue;
    const Polynomial Own = Trace::flatten(Store.Address);
    if ((Own - Polynomial::of(It.Counter) * Store.Bytes)
            .mentions([&](SymbolId Id) { return It.varies(T, Id); }))
      return std::nullopt;
    for (const Event &Other : T.eventsIn(It.Events))
      if (Other.isAccess() && (Trace::flatten(Other.Address) != Own ||
                               Other.Address.Wrapped != Store.Address.Wrapped ||
                               Other.Bytes != Store.Bytes))
        Worst = std::max(Worst, Other.Address.Root == Store.Address.Root
                                    ? Overlap::Maybe
                                    : overlapOf(T, Store, Other, It.Within));
  }
  return Worst < Overlap::Maybe ? std::optional(Worst) : std::nullopt;
}

} // namespace cuda_vectorize
