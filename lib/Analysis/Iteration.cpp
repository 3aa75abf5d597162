// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What any iteration has in common, and that of a loop.

#include "cuda-vectorize/Analysis/Iteration.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"

using namespace clang;

namespace cuda_vectorize {

const Stmt *Iteration::enclosed() const {
  assert(Header && HeaderEncloses);
  const Stmt *Plain = withoutAttributes(Header);
  const auto *If = dyn_cast<IfStmt>(Plain);
  return If ? If->getThen() : bodyOf(*Plain);
}

bool Iteration::changes(StringRef Geometry) const {
  return isWholeKernel(RunBy) &&
         (Geometry.ends_with(".x") ||
          (RunBy == Runner::FlatLaunch && Geometry.ends_with(".y")));
}

/// Whether a kernel's threads may read different values at one address.
static bool mayLoadDifferently(const Trace &T, EventId Load) {
  const Value &Address = T.Events[Load].Address;
  return T.spaceOf(Address) != Space::Constant &&
         (T.spaceOf(Address) != Space::Private ||
          llvm::any_of(T.Events, [&](const Event &E) {
            return E.isWrite() && E.Address.Root == Address.Root;
          }));
}

bool Iteration::varies(const Trace &T, SymbolId Id) const {
  if (!isWholeKernel(RunBy))
    return variesIn(T, Id, Within);
  llvm::SetVector<SymbolId> Parts;
  Parts.insert(Id);
  for (size_t Next = 0; Next != Parts.size(); ++Next) {
    const Symbol &S = T.Symbols[Parts[Next]];
    if (S.What == Symbol::Kind::Counter ||
        (S.What == Symbol::Kind::Geometry && changes(S.Text) &&
         S.Text != "blockDim.x") ||
        (S.What == Symbol::Kind::Opaque &&
         S.MadeBy == Symbol::Operation::Unknown && !S.IsIncoming) ||
        llvm::any_of(S.Loads,
                     [&](EventId Load) { return mayLoadDifferently(T, Load); }))
      return true;
    for (const Polynomial &Operand : S.Operands)
      for (const Polynomial::Term &Each : Operand.terms())
        Parts.insert_range(Each.first);
  }
  return false;
}

bool Iteration::stepsByGrid(const Trace &T) const {
  const SymbolId Blocks = T.Symbols.findGeometry("gridDim.x").value_or(~0U);
  if (!Range)
    return T.Symbols.uncut(T.evaluationOf(Increment)->Result.Sum)
        .mentions(Blocks);
  return llvm::any_of(
      llvm::seq(Whole.FirstGeometry, Body.front().FirstGeometry),
      [&](unsigned Use) { return T.GeometryUses[Use].Id == Blocks; });
}

// A `return` would not skip the step at the end of a `while`.
bool Iteration::canReturnAt(const Event &Exit) const {
  return isLoop(RunBy) && Exit.continues(Within) && Exit.Loc.isFileID() &&
         !isa<WhileStmt, DoStmt>(withoutAttributes(Header));
}

bool Iteration::owns(const VarDecl &Variable) const {
  const SourceManager &SM = Variable.getASTContext().getSourceManager();
  return SM.isPointWithin(Variable.getLocation(),
                          Body.front().Statement->getBeginLoc(),
                          Body.back().Statement->getEndLoc()) ||
         llvm::is_contained(FromIndex, &Variable);
}

bool Iteration::isInvariant(const FunctionFacts &F, const Expr *E) const {
  const Trace &T = F.T;
  if (F.hasEffects(E) || anyNode(E, assigns))
    return false;
  bool Changes = false;
  forEachReference(E, [&](const DeclRefExpr *Ref) {
    const VarDecl *Variable = variableOf(Ref);
    Changes |= Variable &&
               (Variable == Index || owns(*Variable) ||
                llvm::any_of(T.assignmentsIn(Whole), [&](const Assignment &A) {
                  return A.Variable == Variable;
                }));
  });
  EventRange Own = T.evaluationOf(E)->Events;
  for (const Event &Load : T.eventsIn(Own))
    for (EventId Other : llvm::seq(Events.Begin, Events.End))
      Changes |= !Own.contains(Other) && !Load.isWrite() &&
                 mayClobber(T, T.Events[Other], Load);
  return !Changes;
}

/// Whether the step works in the total's own type, in every variant, and with
/// an operation that does not care which operand comes first.
static bool isOrderFree(const FunctionFacts &F, const ReductionStep &Step) {
  QualType Type = Step.Total->getType();
  bool IsFloat = Type->isSpecificBuiltinType(BuiltinType::Float),
       IsReal = IsFloat || Type->isSpecificBuiltinType(BuiltinType::Double);
  if (!IsReal && (!Type->isBuiltinType() || !Type->isIntegerType() ||
                  !llvm::is_contained({4, 8}, F.sizeOf(Type))))
    return false;
  Builds &Others = F.otherBuilds();
  if (Others.ofToken(Step.Operation->getExprLoc()) != Variation::None)
    return false;
  if (IsReal && Step.How == Fold::Sum)
    return true;
  const auto *Call = dyn_cast<CallExpr>(Step.Operation);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  // `std::max` compares, and so tells a NaN or a zero by its place.
  if (Call &&
      (roleOf(*Callee) != LibraryRole::Arithmetic ||
       Others.ofName(*Callee) != Variation::None ||
       Others.ofLookup(*Call->getCallee()->IgnoreParenImpCasts()) !=
           Variation::None ||
       !isFromToolchain(*Callee) ||
       (IsReal && Callee->getParamDecl(0)->getType()->isReferenceType())))
    return false;
  const auto *Compound = dyn_cast<CompoundAssignOperator>(Step.Operation);
  QualType Computed = Compound ? Compound->getComputationResultType()
                               : Step.Operation->getType();
  if (Call ? !F.Context.hasSameUnqualifiedType(Computed, Type) ||
                 llvm::any_of(Call->arguments(),
                              [&](const Expr *Argument) {
                                return !F.Context.hasSameUnqualifiedType(
                                    Argument->getType(), Type);
                              })
           : !Computed->isIntegerType())
    return false;
  return (IsFloat && Callee->getName().ends_with("f")) ||
         llvm::all_of(Step.Operation->children(), [&](const Stmt *Part) {
           return (Call && Part == Call->getCallee()) ||
                  F.hasFixedType(cast<Expr>(Part)->IgnoreImpCasts());
         });
}

static std::optional<Fold>
reductionOf(const FunctionFacts &F, const VarDecl &Total, ArrayRef<Step> Body) {
  if (F.T.Escaped.contains(&Total) || F.T.GenericVariables.contains(&Total) ||
      !Total.hasLocalStorage() || Total.getType().isVolatileQualified() ||
      !F.hasFixedType(Total))
    return std::nullopt;
  std::set<Fold> Kinds;
  size_t Mentions = 0, InSteps = 0;
  for (const Step &Each : Body)
    forEachNode(Each.Statement, [&](const Stmt *S) {
      Mentions += isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == &Total;
      std::optional<ReductionStep> Found = matchReductionStep(*S, F.Context);
      if (Found && Found->Total == &Total && F.isDiscarded(cast<Expr>(S)) &&
          isOrderFree(F, *Found)) {
        Kinds.insert(Found->How);
        InSteps += Found->Mentions;
      }
    });
  return Kinds.size() == 1 && Mentions == InSteps
             ? std::optional(*Kinds.begin())
             : std::nullopt;
}

std::vector<Carried> Iteration::findCarried(const FunctionFacts &F) const {
  const Trace &T = F.T;
  llvm::MapVector<const VarDecl *, SourceLocation> Changed;
  // A thread with one element cannot have read what has no value yet.
  for (const Assignment &A : T.assignmentsIn(momentOf(Body)))
    if (isLoop(RunBy) || IsRepeated || A.Variable->hasInit() ||
        isa<ParmVarDecl>(A.Variable))
      Changed.try_emplace(A.Variable, A.Variable->getLocation());
  for (const Event &E : T.eventsIn(momentOf(Body).Events))
    if (const VarDecl *Variable = T.variableWrittenBy(E);
        Variable && (Variable->getDeclContext() == T.Function ||
                     (Variable->hasLocalStorage() &&
                      Variable->getDeclContext()->Encloses(T.Function))))
      Changed.try_emplace(Variable, E.Loc);
  std::vector<Carried> Found;
  for (auto [Variable, At] : Changed)
    if ((!owns(*Variable) ||
         (IsRepeated && llvm::is_contained(FromIndex, Variable))) &&
        (RunBy != Runner::Shared || Variable->hasLocalStorage()))
      Found.push_back({Variable, At, reductionOf(F, *Variable, Body)});
  return Found;
}

/// Sees `for (int j = first, step = ...;` as a declaration and a loop after it.
static void takeDeclarations(const Trace &T, Iteration &It) {
  const auto *For = dyn_cast<ForStmt>(withoutAttributes(It.Header));
  const auto *Declaration =
      dyn_cast_or_null<DeclStmt>(For ? For->getInit() : nullptr);
  const Evaluation *Test = For ? T.evaluationOf(For->getCond()) : nullptr;
  if (It.RunBy != Runner::Shared || !Declaration ||
      Declaration->isSingleDecl() || !Test)
    return;
  It.Declarations = Declaration;
  It.First = nullptr;
  It.Whole.Events.Begin = Test->Events.Begin;
  It.Whole.FirstAssignment = Test->FirstAssignment;
}

std::optional<Iteration> findLoopIteration(const Trace &T, const Block &Body) {
  const Scope &Loop = T.Scopes[Body.Scope];
  if (!Body.BodyOf)
    return std::nullopt;
  Iteration It;
  const Stmt *Statement = nullptr;
  auto TakeHeader = [&](const auto &Found) {
    It = {LoopHeader(Found)};
    It.Counter = Found.Counter;
    It.FirstValue = Found.FirstValue;
    It.Body = Body.Steps;
    Statement = Found.Statement;
  };
  if (Loop.Striding) {
    TakeHeader(*Loop.Striding);
    It.RunBy = Runner::Shared;
    It.Increment = Loop.Striding->Step;
    It.Bump = Loop.Striding->Bump;
    It.Body = It.Body.drop_back(isa<WhileStmt, DoStmt>(Statement));
  } else if (Loop.Counted && Loop.Counted->Step == 1 &&
             T.Symbols[Loop.Counted->Counter].Text ==
                 Loop.Counted->Index->getName()) {
    TakeHeader(*Loop.Counted);
  }
  if (It.Body.empty())
    return std::nullopt;
  for (const Block &Around : T.Blocks)
    for (const Step &Whole : Around.Scope == Loop.Parent
                                 ? ArrayRef(Around.Steps)
                                 : ArrayRef<Step>())
      if (withoutAttributes(Whole.Statement) == Statement) {
        It.Header = Whole.Statement;
        It.IsInBlock = Around.HasBraces;
        It.Within = Body.Scope;
        It.Events = Loop.Events;
        It.Whole = Moment(Whole);
        takeDeclarations(T, It);
        return It;
      }
  return std::nullopt;
}

} // namespace cuda_vectorize
