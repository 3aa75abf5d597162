// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The one check of whether accesses may move, for all rewrites.

#include "cuda-vectorize/Legality/Legality.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cuda_vectorize {

static bool isFence(const FunctionFacts &F, const Event &E, ScopeId Within) {
  if (E.What == Event::Kind::Exit)
    return F.T.isWithin(Within, E.Leaves);
  return E.What == Event::Kind::Barrier && F.Opts.SkippedRule != Rule::Barrier;
}

/// Returns what blocks the group, or else adds its aliases to `Found`.
static std::optional<EventId> findHazards(const FunctionFacts &F,
                                          const Group &G, EventRange Events,
                                          ScopeId Within, bool AcrossIterations,
                                          Motion &Found) {
  const Trace &T = F.T;
  std::vector<EventId> Own = G.events(T);
  // In a loop, an access comes both before and after all the others.
  std::vector<EventRange> Reach;
  EventId LastUse = 0, FirstWrite = Events.End;
  for (EventId Id : Own) {
    std::optional<ScopeId> Loop = outermostLoop(T, T.Events[Id].Scope, Within);
    Reach.push_back(AcrossIterations ? Events
                    : Loop           ? T.Scopes[*Loop].Events
                                     : EventRange{Id, Id + 1});
    LastUse = std::max(LastUse, Reach.back().End);
    if (T.Events[Id].isWrite())
      FirstWrite = std::min(FirstWrite, Reach.back().Begin);
  }

  for (EventId Id :
       llvm::seq(Events.Begin, G.IsWritten ? Events.End : LastUse)) {
    const Event &Other = T.Events[Id];
    // No operand of a loop relies on an access that its `continue` may skip.
    if (isFence(F, Other, Within) &&
        !(AcrossIterations && Other.continues(Within)) &&
        ((G.IsRead && Id < LastUse) || Id >= FirstWrite))
      return Id;
    if (!Other.isAccess() || T.spaceOf(Other.Address) == Space::Private ||
        llvm::binary_search(Own, Id) || F.Opts.SkippedRule == Rule::Alias)
      continue;
    Overlap Worst = Overlap::No;
    for (const auto &[Mine, Extent] : llvm::zip(Own, Reach)) {
      // Loads move up and stores move down.
      bool ChangesOrder = T.Events[Mine].isWrite()
                              ? Id >= Extent.Begin
                              : Other.isWrite() && Id < Extent.End;
      // `this->data` and its like are no data of the kind that is stored.
      if (!ChangesOrder ||
          (!Other.isWrite() && !Other.Address.Through &&
           Other.Address.Sum.asConstant() &&
           !mayClobber(T, T.Events[Mine], Other) &&
           Other.Address.Root != T.Events[Mine].Address.Root &&
           !T.Symbols[*T.Events[Mine].Address.Root].IsRestrict))
        continue;
      Overlap Answer = overlapOf(T, T.Events[Mine], Other, Within);
      // Elements that differ in one iteration may meet in another.
      if (AcrossIterations && Answer == Overlap::No &&
          Other.Address.Root == T.Events[Mine].Address.Root && G.Progress != 0)
        Answer = Overlap::Likely;
      Worst = std::max(Worst, Answer);
    }
    if (Worst == Overlap::Likely)
      return Id;
    if (Worst == Overlap::Maybe)
      Found.Aliases.push_back(Id);
    Found.TrustsRestrict |= Worst == Overlap::NotByRestrict;
  }
  return std::nullopt;
}

Motion checkMotion(const FunctionFacts &F, ArrayRef<Group> Groups,
                   EventRange Events, ScopeId Within, bool AcrossIterations,
                   llvm::function_ref<bool(EventId)> CanGuard) {
  const Trace &T = F.T;
  std::vector<EventId> Held;
  for (const Group &G : Groups)
    llvm::append_range(Held, G.events(T));
  llvm::sort(Held);
  Motion Found;
  for (const Group &G : Groups) {
    assert(!G.Sites.empty() && G.first(T).Address.Root);
    SymbolId Root = *G.first(T).Address.Root;
    size_t Earlier = Found.Aliases.size();
    std::optional<EventId> Blocker =
        findHazards(F, G, Events, Within, AcrossIterations, Found);
    for (EventId Alias : llvm::drop_begin(Found.Aliases, Earlier)) {
      if (!Blocker && !llvm::binary_search(Held, Alias) && !CanGuard(Alias))
        Blocker = Alias;
      Found.Apart.emplace(Root, T.Events[Alias].Address.Root);
    }
    // Stores land in the operands' order, so any two may come to matter.
    for (const Group &Other : Groups)
      if (&Other != &G && G.IsWritten)
        Found.Apart.emplace(Root, Other.first(T).Address.Root);
    Found.Blockers.push_back(Blocker);
  }
  return Found;
}

std::string describe(const Event &Blocker) {
  if (!Blocker.Callee || !Blocker.Description.starts_with("a call"))
    return Blocker.Description.str();
  return llvm::formatv("a call to '{0}'{1}", Blocker.Callee->getNameAsString(),
                       Blocker.Description.drop_front(std::strlen("a call")));
}

Obstacle obstacleOf(const Event &Blocker) {
  if (!Blocker.isAccess())
    return {Reason::Fence, Blocker.Loc, describe(Blocker)};
  return {Reason::Overlap, Blocker.Loc,
          Blocker.isWrite() ? "a store" : "a load"};
}

Obstacles checkLambda(const FunctionFacts &F, ArrayRef<Step> Steps,
                      ScopeId Within, const Iteration *Loop) {
  Obstacles Found;
  for (const Event &E : F.T.eventsIn(momentOf(Steps).Events))
    if (isFence(F, E, Within) && !(Loop && Loop->canReturnAt(E)))
      Found.push_back(obstacleOf(E));
  for (const Step &Each : Steps)
    forEachNode(Each.Statement, [&](const Stmt *S) {
      const auto *Declaration = dyn_cast<DeclStmt>(S);
      const auto *Ref = dyn_cast<DeclRefExpr>(S);
      if (Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
            const auto *Variable = dyn_cast<VarDecl>(D);
            return !Variable || !Variable->hasLocalStorage();
          }))
        Found.push_back({Reason::StaticDeclaration, S->getBeginLoc()});
      // Before C++20 a lambda cannot capture a structured binding.
      if (isa<PredefinedExpr>(S) ||
          (Ref && (isa<BindingDecl>(Ref->getDecl()) ||
                   Ref->getDecl()->getDeclName().isEmpty())))
        Found.push_back({Reason::DiffersInLambda, S->getBeginLoc()});
    });
  return Found;
}

} // namespace cuda_vectorize
