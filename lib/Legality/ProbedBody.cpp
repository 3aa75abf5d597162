// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges whether a body may run more than once, and in another thread.

#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Legality/Probes.h"

using namespace clang;

namespace cuda_vectorize {

static constexpr StringRef Shadowed[] = {"threadIdx", "blockIdx", "gridDim"};

/// Parameters of the lambda will hide the built-in variables.
static void checkShadowing(const FunctionFacts &F, const Iteration &It,
                           Obstacles &Found) {
  const Trace &T = F.T;
  for (const GeometryUse &Use : T.GeometryUses)
    if (!Use.IsInText && It.changes(T.Symbols[Use.Id].Text) &&
        T.Symbols[Use.Id].Text != "blockDim.x")
      Found.push_back({Reason::UsesGeometry, Use.At, T.Symbols[Use.Id].Text});
  // A lambda within would have to capture the parameter.
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    const auto *Ref = dyn_cast<DeclRefExpr>(S);
    if (Ref ? Ref->hasQualifier() &&
                  llvm::is_contained(Shadowed,
                                     Ref->getDecl()->getNameAsString())
            : isa<LambdaExpr>(S) && llvm::any_of(Shadowed, [&](StringRef Name) {
                return F.otherBuilds()
                    .wordsBehind(S->getSourceRange())
                    .contains(Name);
              }))
      Found.push_back({Reason::DiffersInLambda, S->getBeginLoc()});
  });
  for (StringRef Name : Shadowed)
    if (F.declarationsOf(Name) || F.otherBuilds().mayBeMacro(Name) ||
        llvm::any_of(T.Function->parameters(), [&](const ParmVarDecl *Each) {
          return Each->getName() == Name;
        }))
      Found.push_back({Reason::DiffersInLambda, T.Function->getLocation()});
}

/// Whether the assert names nothing but the function's own scalars, of which no
/// store can have changed one by way of a load.
static bool assertsOnlyLocals(const FunctionFacts &F, const Iteration &It,
                              EventId Id) {
  const Trace &T = F.T;
  llvm::StringMap<bool> IsScalar;
  auto Note = [&](const Decl *D) {
    if (const auto *Each = dyn_cast<VarDecl>(D); Each && Each->getIdentifier())
      IsScalar.try_emplace(Each->getName(), true).first->second &=
          Each->hasLocalStorage() && Each->getType()->isArithmeticType();
  };
  llvm::for_each(T.Function->parameters(), Note);
  for (const Step &Each : It.Body)
    if (const auto *Declaration = dyn_cast<DeclStmt>(Each.Statement);
        Declaration && Each.Events.End <= Id)
      llvm::for_each(Declaration->decls(), Note);
  const std::vector<Word> Words = F.Src.wordsOf(T.Events[Id].Loc);
  return llvm::all_of(llvm::drop_begin(Words),
                      [&](const Word &Each) {
                        return Each.Kind != tok::coloncolon &&
                               (Each.Kind != tok::raw_identifier ||
                                (IsScalar.lookup(Each.Text) &&
                                 F.declarationsOf(Each.Text) <= 1));
                      }) &&
         !outermostLoop(T, T.Events[Id].Scope, It.Within) &&
         llvm::none_of(llvm::seq(It.Events.Begin, Id), [&](EventId Earlier) {
           return T.Events[Earlier].What == Event::Kind::Read &&
                  mayFollowClobber(T, It, Earlier);
         });
}

/// Whether the hook precedes all of a kernel's element's accesses. Each lane's
/// probe then passes it before the chunk is loaded, and twice does no harm.
static bool opensBody(const Trace &T, const Iteration &It, EventId Hook) {
  return isWholeKernel(It.RunBy) &&
         !outermostLoop(T, T.Events[Hook].Scope, It.Within) &&
         llvm::all_of(llvm::seq(It.Events.Begin, Hook), [&](EventId Id) {
           const Event &E = T.Events[Id];
           return !E.isAccess() || T.spaceOf(E.Address) == Space::Private ||
                  T.isNeverWritten(Id);
         });
}

/// An assert may run twice, but must not see memory that lacks a store.
static void checkEvents(const FunctionFacts &F, const Iteration &It,
                        Obstacles &Found) {
  const Trace &T = F.T;
  for (EventId Id : llvm::seq(It.Events.Begin, It.Events.End)) {
    const Event &E = T.Events[Id];
    if (E.IsAssertion && mayFollowStore(T, It, Id) &&
        !(It.RunBy == Runner::Shared && assertsOnlyLocals(F, It, Id)))
      Found.push_back({Reason::NotFollowed, E.Loc, "an assert"});
    else if (E.IsLaunchHook && !opensBody(T, It, Id))
      Found.push_back(obstacleOf(E));
    else if (E.Atomic)
      Found.push_back({Reason::Synchronizes, E.Loc, "an atomic operation"});
    else if (E.isWrite() && E.Callee)
      Found.push_back({Reason::HasHint, E.Loc, E.Callee->getNameAsString()});
    else if (E.What == Event::Kind::Exit && T.isWithin(It.Within, E.Leaves) &&
             (isLoop(It.RunBy) || It.IsRepeated) && !It.canReturnAt(E))
      Found.push_back(obstacleOf(E));
  }
  const bool IsWhole = isWholeKernel(It.RunBy);
  for (const Event &E : IsWhole ? ArrayRef(T.Events) : T.eventsIn(It.Events))
    if (std::optional<Obstacle> Why = whyThreadsMayCooperate(T, E);
        Why && !E.IsAssertion && !E.IsLaunchHook &&
        !(It.RunBy == Runner::Shared && E.What == Event::Kind::Read))
      Found.push_back(*Why);
}

static void checkText(const FunctionFacts &F, const Iteration &It,
                      Obstacles &Found) {
  for (const Step &Each : It.Body)
    forEachNode(Each.Statement, [&](const Stmt *S) {
      const auto *Ref = dyn_cast<DeclRefExpr>(S);
      if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        for (const Decl *D : Declaration->decls())
          if (isa<VarDecl>(D) ? !cast<VarDecl>(D)->hasLocalStorage()
                              : !isa<TypedefNameDecl, StaticAssertDecl>(D))
            Found.push_back({Reason::StaticDeclaration, S->getBeginLoc()});
      if ((isa<PredefinedExpr>(S) &&
           !F.Src.manager().isInSystemMacro(S->getBeginLoc())) ||
          (Ref && (isa<BindingDecl>(Ref->getDecl()) ||
                   Ref->getDecl()->getDeclName().isEmpty())))
        Found.push_back({Reason::DiffersInLambda, S->getBeginLoc()});
    });
}

Obstacles checkProbedBody(const FunctionFacts &F, const Iteration &It) {
  Obstacles Found;
  checkEvents(F, It, Found);
  checkText(F, It, Found);
  if (It.RunBy == Runner::AnyThread)
    checkShadowing(F, It, Found);
  else
    llvm::append_range(Found, checkHeader(F, It));
  for (const Carried &Each : It.findCarried(F))
    if (It.RunBy != Runner::AnyThread || It.IsRepeated ||
        !isa<ParmVarDecl>(Each.Variable) ||
        !Each.Variable->getType().isTriviallyCopyableType(F.Context) ||
        Each.Variable->getType().isVolatileQualified())
      Found.push_back(
          {Reason::CarriesVariable, Each.At, Each.Variable->getNameAsString()});
  return Found;
}

} // namespace cuda_vectorize
