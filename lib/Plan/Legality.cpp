// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The one check of whether accesses may move, for all rewrites.

#include "Group.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cuda_vectorize {

std::vector<EventId> eventsOf(const Trace &T, const Group &G) {
  std::vector<EventId> Own;
  for (SiteId Id : G.Sites)
    llvm::append_range(Own, T.Sites[Id].Events);
  llvm::sort(Own);
  return Own;
}

static bool isFence(const Planner &P, const Event &E, ScopeId Within) {
  if (E.What == Event::Kind::Exit)
    return P.T.isWithin(Within, E.Leaves);
  return E.What == Event::Kind::Barrier && P.Opts.SkippedRule != Rule::Barrier;
}

Hazards findHazards(const Planner &P, const Group &G, EventRange Events,
                    ScopeId Within, bool AcrossIterations) {
  const Trace &T = P.T;
  std::vector<EventId> Own = eventsOf(T, G);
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

  Hazards Found;
  for (EventId Id :
       llvm::seq(Events.Begin, G.IsWritten ? Events.End : LastUse)) {
    const Event &Other = T.Events[Id];
    if (isFence(P, Other, Within) &&
        ((G.IsRead && Id < LastUse) || Id >= FirstWrite))
      return {.Blocker = Id};
    if (!Other.isAccess() || T.spaceOf(Other.Address) == Space::Private ||
        llvm::binary_search(Own, Id) || P.Opts.SkippedRule == Rule::Alias)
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
      return {.Blocker = Id};
    if (Worst == Overlap::Maybe)
      Found.Aliases.push_back(Id);
    Found.TrustsRestrict |= Worst == Overlap::NotByRestrict;
  }
  return Found;
}

std::string describeBlocker(const Event &Blocker) {
  if (!Blocker.isAccess())
    return Blocker.Description.str() + " lies between";
  return std::string(Blocker.isWrite() ? "a store" : "a load") +
         " that may touch the same memory lies between";
}

std::optional<Obstacle>
findObstacleToLambda(const Planner &P, ArrayRef<Step> Steps, ScopeId Within) {
  Moment All = momentOf(Steps);
  for (EventId Id : llvm::seq(All.Events.Begin, All.Events.End))
    if (const Event &E = P.T.Events[Id]; isFence(P, E, Within))
      return Obstacle{describeBlocker(E), E.Loc};

  std::optional<Obstacle> Found;
  for (const Step &Each : Steps)
    forEachNode(Each.Statement, [&](const Stmt *S) {
      const auto *Declaration = dyn_cast<DeclStmt>(S);
      const auto *Ref = dyn_cast<DeclRefExpr>(S);
      if (Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
            const auto *Variable = dyn_cast<VarDecl>(D);
            return !Variable || !Variable->hasLocalStorage();
          }))
        Found = {"a static, shared or type declaration lies between",
                 S->getBeginLoc()};
      // Before C++20 a lambda cannot capture a structured binding.
      if (isa<PredefinedExpr>(S) ||
          (Ref && (isa<BindingDecl>(Ref->getDecl()) ||
                   Ref->getDecl()->getDeclName().isEmpty())))
        Found = {"the code would mean something else in a lambda",
                 S->getBeginLoc()};
    });
  return Found;
}

} // namespace cuda_vectorize
