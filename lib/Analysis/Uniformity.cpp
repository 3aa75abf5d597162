// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spreads the causes through assignments and conditions until nothing changes.
/// A race-free program reads the same at one address in all threads that run
/// the read between the same barriers, unless they take turns.

#include "cuda-vectorize/Analysis/Uniformity.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace cuda_vectorize {

uint8_t Uniformity::ofGeometry(StringRef Name) {
  if (Name.consume_front("threadIdx."))
    return Name == "x" ? ThreadX : ThreadYZ;
  return Name == "blockIdx.x" ? BlockX : Name == "gridDim.x" ? GridX : 0;
}

/// The reads after a loop that may wait for another thread, on an atomic or on
/// volatile memory, and before the next barrier.
static llvm::DenseSet<const Event *> findReadsInTurn(const Trace &T) {
  llvm::DenseSet<const Event *> Found;
  bool HasWaited = false;
  for (const Event &E : T.Events)
    if (E.What == Event::Kind::Barrier && E.Callee && isBlockBarrier(*E.Callee))
      HasWaited &= E.Scope != 0;
    else if (E.What == Event::Kind::Barrier || E.Atomic)
      HasWaited |= outermostLoop(T, E.Scope, 0) &&
                   !(E.Callee && llvm::is_contained(
                                     {LibraryRole::Warp, LibraryRole::Barrier},
                                     roleOf(*E.Callee)));
    else if (HasWaited && E.What == Event::Kind::Read &&
             llvm::any_of(T.Events, [&](const Event &Other) {
               return Other.isWrite() &&
                      T.spaceOf(Other.Address) != Space::Private &&
                      mayClobber(T, Other, E);
             }))
      Found.insert(&E);
  return Found;
}

/// Whether nothing but its initialization may write what `Read` reads a part
/// of.
static bool isOnlyRead(const Trace &T, Event Read,
                       const Event *Initialization) {
  Read.Address.Sum = 0;
  Read.Bytes = std::numeric_limits<int32_t>::max();
  Read.HasGenericType = true;
  return llvm::none_of(T.Events, [&](const Event &Other) {
    return &Other != Initialization && mayClobber(T, Other, Read);
  });
}

Uniformity::Uniformity(const Trace &T, Builds &Others)
    : T(T), ReadsInTurn(findReadsInTurn(T)) {
  llvm::DenseSet<const ValueDecl *> Named;
  forEachReference(T.Function->getBody(), [&](const DeclRefExpr *Ref) {
    Named.insert(Ref->getDecl());
  });
  for (const ValueDecl *Each : Named)
    if (Others.mayBecomePrivate(*Each, *T.Function) ||
        Others.mayStartOtherwise(*Each))
      Respecified.insert(Each);
  for (const ParmVarDecl *Parameter : T.Function->parameters())
    Variables[Parameter] = T.Function->hasAttr<CUDAGlobalAttr>() ? 0 : Unknown;
  if (isLambdaCallOperator(T.Function))
    for (const LambdaCapture &Each :
         cast<CXXMethodDecl>(T.Function)->getParent()->captures())
      if (Each.capturesVariable())
        Variables[dyn_cast<VarDecl>(Each.getCapturedVar())] = Unknown;
  // Of a variable in memory, only the value that it starts with is followed.
  llvm::DenseMap<const VarDecl *, const Event *> Initialized;
  for (const Event &E : T.Events)
    if (const VarDecl *Variable = T.variableWrittenBy(E);
        Variable && (isa<ParmVarDecl>(Variable) ||
                     !Initialized.try_emplace(Variable, &E).second))
      Variables[Variable] = Unknown;
  for (const Event &E : T.Events)
    if (const VarDecl *Variable =
            E.What == Event::Kind::Read ? T.variableAt(E.Address) : nullptr;
        T.Escaped.contains(Variable) && !IsOnlyRead.contains(Variable))
      IsOnlyRead[Variable] = Variable->getDeclContext() == T.Function &&
                             isOnlyRead(T, E, Initialized.lookup(Variable));
  do {
    HasGrown = false;
    Returned = 0;
    visit(T.Function->getBody(), {});
  } while (HasGrown);
}

uint8_t Uniformity::of(const VarDecl &Variable) const {
  if (Respecified.contains(&Variable))
    return Unknown;
  if (!Variable.hasLocalStorage())
    return 0;
  QualType Type = Variable.getType();
  // A reference that keeps a temporary alive is an object like any other.
  const bool OwnsTemporary =
      Type->isReferenceType() &&
      anyNode(Variable.getInit(), [&](const Stmt *S) {
        const auto *Made = dyn_cast<MaterializeTemporaryExpr>(S);
        return Made && Made->getExtendingDecl() == &Variable;
      });
  if (OwnsTemporary)
    Type = Type.getNonReferenceType();
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  bool IsFrozen =
      (Type.isConstQualified() && !(Class && Class->hasMutableFields())) ||
      IsOnlyRead.lookup(&Variable);
  if (T.Disturbed.contains(&Variable) || Type.isVolatileQualified() ||
      ((OwnsTemporary || T.Escaped.contains(&Variable)) && !IsFrozen &&
       !Type->isReferenceType()))
    return Unknown;
  return Variables.lookup(&Variable);
}

uint8_t Uniformity::of(const Expr *E) const {
  const Evaluation *When = T.evaluationOf(E);
  if (!When)
    return E ? Unknown : 0;
  uint8_t Causes = 0;
  for (const Event &Each : T.eventsIn(When->Events))
    if (!Each.isAccess() || Each.Atomic || ReadsInTurn.contains(&Each))
      Causes |= Unknown;
    else if (T.spaceOf(Each.Address) != Space::Private &&
             outermostLoop(T, Each.Scope, 0))
      Causes |= Round;
  for (unsigned Use : llvm::seq(When->FirstGeometry, When->EndGeometry))
    Causes |= ofGeometry(T.Symbols[T.GeometryUses[Use].Id].Text);
  forEachNode(E, [&](const Stmt *S) {
    const auto *Ref = dyn_cast<DeclRefExpr>(S);
    if (isa<CXXThisExpr>(S) || (Ref && (isa<BindingDecl>(Ref->getDecl()) ||
                                        Respecified.contains(Ref->getDecl()))))
      Causes |= Unknown;
    else if (const VarDecl *Variable = Ref ? variableOf(Ref) : nullptr)
      Causes |= of(*Variable);
  });
  return Causes;
}

void Uniformity::add(uint8_t &Known, uint8_t More) {
  HasGrown |= (More & ~Known) != 0;
  Known |= More;
}

static const Expr *conditionOf(const Stmt *S) {
  return llvm::TypeSwitch<const Stmt *, const Expr *>(S)
      .Case<IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt, CXXForRangeStmt>(
          [](const auto *Typed) { return Typed->getCond(); })
      .Default(nullptr);
}

void Uniformity::visit(const Stmt *S, Place At) {
  if (const auto *E = dyn_cast_or_null<Expr>(S)) {
    uint8_t Causes = of(E) | At.Control;
    if (const Evaluation *When = T.evaluationOf(E))
      for (EventId Id : llvm::seq(When->Events.Begin, When->Events.End))
        Events[Id] = Causes | Returned;
    return forEachNode(E, [&](const Stmt *Part) {
      const Expr *Target = assignedBy(Part);
      if (const VarDecl *Variable = Target ? variableOf(Target) : nullptr)
        add(Variables[Variable], Causes | (At.Loop ? Round : 0));
    });
  }
  if (!S)
    return;
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D)) {
        uint8_t Causes = of(Variable->getInit());
        add(Variables[Variable], Causes);
      }
  if (isa<ReturnStmt>(S))
    Returned |= At.Control;
  else if (isa<BreakStmt, ContinueStmt>(S))
    add(Jumps[isa<BreakStmt>(S) ? At.Breakable : At.Loop], At.Control);

  if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S)) {
    Reaching[S] = At.Control | Returned;
    At.Loop = At.Breakable = S;
  } else if (isa<SwitchStmt>(S)) {
    At.Breakable = S;
  }
  At.Control |= of(conditionOf(S)) | Jumps.lookup(S);
  for (const Stmt *Child : S->children())
    visit(Child, At);
  // Those that return miss the whole of the next round.
  if (At.Loop == S && anyNode(S, llvm::IsaPred<ReturnStmt>))
    add(Jumps[S], Returned);
}

} // namespace cuda_vectorize
