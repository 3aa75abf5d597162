// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans the groups of one block: `cuda-vectorize-strided` and `-struct`.
///
/// A group whose accesses may move gets plain loads and stores. Groups that
/// only a possible overlap holds back share one guarded lambda.

#include "Planner.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

/// Steps `[First, Last]` of the block.
struct StepRange {
  size_t First = 0, Last = 0;

  bool overlaps(StepRange Other) const {
    return First <= Other.Last && Other.First <= Last;
  }
  void include(StepRange Other) {
    First = std::min(First, Other.First);
    Last = std::max(Last, Other.Last);
  }
  bool operator==(const StepRange &) const = default;
};

struct Candidate {
  Group Members;
  StepRange Steps;
  Motion Found;
  bool IsSettled = false;
};

class BlockPlanner {
public:
  BlockPlanner(Planner &P, const Block &B) : P(P), T(P.T), B(B) {}
  using Strategy = void (BlockPlanner::*)(SiteId, SiteId);
  void plan(Strategy InWindow);
  void planWindow(SiteId First, SiteId End);
  void hoistInWindow(SiteId First, SiteId End);

private:
  size_t stepOf(SiteId Id) const;
  ArrayRef<Step> stepsOf(StepRange R) const {
    return ArrayRef(B.Steps).slice(R.First, R.Last - R.First + 1);
  }
  std::vector<std::vector<SiteId>> findNeighbours(SiteId First, SiteId End,
                                                  bool OfMembers);
  void findCandidates(std::vector<SiteId> Sites, bool AllowsAliases);
  void splitAt(const Candidate &Blocked, EventId Blocker, bool AllowsAliases);
  void coverDeclarations(StepRange &R);
  std::optional<Draft> startDraft(Region::Form Kind, StepRange R,
                                  const Group &First);
  bool stage(size_t Seed, bool StandsAlone = false);
  void planPlain(const Candidate &C);
  void requestUnrolling(const Group &G, Region &R) const;

  Planner &P;
  const Trace &T;
  const Block &B;
  std::vector<Candidate> Candidates;
  /// The last step that names each declaration of the block.
  llvm::DenseMap<const Decl *, size_t> LastMention;
};

} // namespace

size_t BlockPlanner::stepOf(SiteId Id) const {
  return llvm::partition_point(B.Steps,
                               [&](const Step &S) { return S.EndSite <= Id; }) -
         B.Steps.begin();
}

/// Whether a helper call can do the group's work right where it is.
static bool isWholeCopy(const Planner &P, const Group &G) {
  const Trace &T = P.T;
  return P.Opts.Spelling == Style::Helper && G.Kind == Shape::Record &&
         llvm::all_of(G.events(T), [&](EventId Id) {
           auto Copy = llvm::partition_point(
               T.Copies, [&](const RecordCopy &C) { return C.Access < Id; });
           return Copy != T.Copies.end() && Copy->Access == Id &&
                  T.Events[Id].Type.getCanonicalType() ==
                      T.Sites[G.Sites.front()]
                          .Type.getCanonicalType()
                          .getUnqualifiedType();
         });
}

static std::vector<SiteId> onlyThose(const Trace &T, std::vector<SiteId> Sites,
                                     Event::Kind What) {
  llvm::erase_if(Sites, [&](SiteId Id) {
    return llvm::any_of(T.Sites[Id].Events,
                        [&](EventId E) { return T.Events[E].What != What; });
  });
  return Sites;
}

void BlockPlanner::splitAt(const Candidate &Blocked, EventId Blocker,
                           bool AllowsAliases) {
  const Group &G = Blocked.Members;
  P.refuse(G.Sites, obstacleOf(T.Events[Blocker]));
  std::vector<SiteId> Before, After;
  for (SiteId Id : G.Sites)
    (T.Sites[Id].Events.front() < Blocker ? Before : After).push_back(Id);
  // It is in the first or last statement, which then cannot take part.
  if (Before.empty())
    llvm::erase_if(
        After, [&](SiteId Id) { return stepOf(Id) == Blocked.Steps.First; });
  else if (After.empty())
    llvm::erase_if(Before,
                   [&](SiteId Id) { return stepOf(Id) == Blocked.Steps.Last; });
  findCandidates(Before, AllowsAliases);
  findCandidates(After, AllowsAliases);
}

void BlockPlanner::findCandidates(std::vector<SiteId> Sites,
                                  bool AllowsAliases) {
  if (Sites.empty())
    return;
  size_t Total = Sites.size();
  for (Group &G : findRuns(P, Sites, B.Scope)) {
    Candidate C{G, {stepOf(G.Sites.front()), stepOf(G.Sites.back())}, {}};
    C.Found =
        checkMotion(P, G, momentOf(stepsOf(C.Steps)).Events, B.Scope,
                    /*AcrossIterations=*/false, [](EventId) { return true; });
    if (G.IsAlreadyWide && isMergedUnaided(P, G))
      C.Found.Aliases.clear();
    std::optional<EventId> Blocker = C.Found.Blockers.front();
    if (!Blocker && !C.Found.Aliases.empty() &&
        (!AllowsAliases || G.WrittenPart))
      Blocker = C.Found.Aliases.front();
    // Loads and stores that cannot go together may still go apart, below.
    if (G.IsRead && G.IsWritten && (Blocker || !canStoreFields(P, G)) &&
        onlyThose(T, G.Sites, Event::Kind::Read).size() +
                onlyThose(T, G.Sites, Event::Kind::Write).size() ==
            G.Sites.size())
      continue;
    llvm::erase_if(Sites,
                   [&](SiteId Id) { return llvm::binary_search(G.Sites, Id); });
    if (Blocker)
      splitAt(C, *Blocker, AllowsAliases);
    else
      Candidates.push_back(std::move(C));
  }
  for (Event::Kind What : {Event::Kind::Read, Event::Kind::Write})
    if (std::vector<SiteId> Part = onlyThose(T, Sites, What);
        Part.size() != Total)
      findCandidates(Part, AllowsAliases);
}

/// Extends the range until nothing that it declares is named after it.
void BlockPlanner::coverDeclarations(StepRange &R) {
  if (LastMention.empty())
    for (const auto &[Index, Each] : llvm::enumerate(B.Steps))
      forEachReference(Each.Statement, [&](const DeclRefExpr *Ref) {
        LastMention[Ref->getDecl()] = Index;
      });
  for (size_t Index = R.First; Index <= R.Last; ++Index)
    if (const auto *Declaration = dyn_cast<DeclStmt>(B.Steps[Index].Statement))
      for (const Decl *D : Declaration->decls()) {
        if (!isa<NamedDecl>(D))
          continue;
        // So may a pointer to it, or code that this build skips.
        bool MayBeNamedUnseen = isa<DecompositionDecl>(D) ||
                                T.Escaped.contains(dyn_cast<VarDecl>(D)) ||
                                !P.unseenUsesOf(cast<NamedDecl>(D)).empty();
        R.Last = std::max(R.Last, MayBeNamedUnseen ? B.Steps.size() - 1
                                                   : LastMention.lookup(D));
      }
}

std::optional<Draft> BlockPlanner::startDraft(Region::Form Kind, StepRange R,
                                              const Group &First) {
  const Site &Sample = T.Sites[First.Sites.front()];
  std::optional<Span> Extent =
      P.spanOfStatements(B.Steps[R.First].Statement, B.Steps[R.Last].Statement);
  if (!Extent) {
    P.refuse(First.Sites,
             Obstacle{Reason::StatementInMacro, Sample.Handle->getBeginLoc()});
    return std::nullopt;
  }
  return Draft{.Id = checkFor(Sample),
               .Planned = {.Kind = Kind,
                           .Extent = *Extent,
                           .Text = {.NeedsBraces = !B.HasBraces}}};
}

static bool hasPragma(const Trace &T, const CountedLoop &Loop) {
  return anyNode(T.Function->getBody(), [&](const Stmt *S) {
    return isa<AttributedStmt>(S) && withoutAttributes(S) == Loop.Statement;
  });
}

/// Registers cannot be indexed, and compilers leave a long body rolled.
void BlockPlanner::requestUnrolling(const Group &G, Region &R) const {
  for (EventId Id : G.events(T))
    for (ScopeId In = T.Events[Id].Scope; In != B.Scope;
         In = T.Scopes[In].Parent) {
      const std::optional<CountedLoop> &Loop = T.Scopes[In].Counted;
      if (!T.Scopes[In].isShortLoop() ||
          !T.Events[Id].Address.Sum.mentions(Loop->Counter) ||
          Loop->Statement->getForLoc().isMacroID())
        continue;
      unsigned At = P.offsetOf(Loop->Statement->getForLoc());
      if (mayStayRolled(T, *Loop) &&
          Loop->Index->getDeclContext() == T.Function && !hasPragma(T, *Loop) &&
          !llvm::is_contained(R.Text.UnrollAt, At))
        R.Text.UnrollAt.push_back(At);
    }
}

/// Whether text beyond `End` that this build skips names what the steps
/// declare.
static bool isNamedBeyond(const Planner &P, ArrayRef<Step> Steps,
                          unsigned End) {
  for (const Step &Each : Steps)
    if (const auto *Declaration = dyn_cast<DeclStmt>(Each.Statement))
      for (const Decl *D : Declaration->decls())
        if (const auto *Named = dyn_cast<NamedDecl>(D);
            Named && llvm::any_of(P.unseenUsesOf(Named), [&](unsigned Offset) {
              return Offset >= End;
            }))
          return true;
  return false;
}

bool BlockPlanner::stage(size_t Seed, bool StandsAlone) {
  StepRange R = Candidates[Seed].Steps;
  for (StepRange Before{1, 0}; Before != R;) {
    Before = R;
    coverDeclarations(R);
    for (const Candidate &C : Candidates)
      if (!C.IsSettled && C.Steps.overlaps(R))
        R.include(C.Steps);
  }
  std::vector<Group> Operands;
  for (const Candidate &C : Candidates)
    if (!C.IsSettled && C.Steps.overlaps(R) && !C.Members.WrittenPart)
      Operands.push_back(C.Members);
  ArrayRef<Step> Steps = stepsOf(R);
  Obstacles Found = checkLambda(P, Steps, B.Scope);
  if (std::optional<Obstacle> Long = weighStagedSteps(T, Steps))
    Found.push_back(*Long);
  if (!Found.empty()) {
    Found.insert(Found.begin(), {Reason::MayOverlap, Found.front().At});
    P.refuse(Candidates[Seed].Members.Sites, Found);
    return false;
  }
  if (!repaysOverlapGuard(P, Operands)) {
    P.refuse(Operands.front().Sites, Obstacle{Reason::GuardOutweighs});
    return false;
  }
  std::optional<Draft> D =
      startDraft(Region::Form::Staged, R, Operands.front());
  if (!D || Operands.size() > MostOperands ||
      isNamedBeyond(P, Steps, D->Planned.Extent.End) ||
      llvm::any_of(P.Drafts, [&](const Draft &Other) {
        return (StandsAlone || Other.Planned.Kind == Region::Form::Staged) &&
               Other.Planned.Extent.overlaps(D->Planned.Extent);
      }))
    return false;

  Surroundings Around{P.vantageAt(momentOf(Steps)), Steps, B.Scope};
  if (llvm::any_of(addGuard(P, Operands, Around, nullptr, *D),
                   [](auto Blocker) { return Blocker.has_value(); }))
    return false;
  for (const Group &G : Operands) {
    if (!addOperand(P, G, Around, *D))
      return false;
    requestUnrolling(G, D->Planned);
  }

  for (Candidate &C : Candidates)
    C.IsSettled |= C.Steps.overlaps(R);
  P.claimAll(Steps.front().FirstSite, Steps.back().EndSite);
  P.Drafts.push_back(std::move(*D));
  return true;
}

void BlockPlanner::planPlain(const Candidate &C) {
  const Group &G = C.Members;
  if (G.IsAlreadyWide)
    return P.refuse(
        G.Sites, Obstacle{Reason::AlreadyWide, {}, std::to_string(8 * G.Word)});
  if (isWholeCopy(P, G) ||
      llvm::any_of(G.Sites, [&](SiteId Id) { return P.isClaimed(Id); }))
    return;
  ArrayRef<Step> Steps = stepsOf(C.Steps);
  std::optional<Draft> D = startDraft(Region::Form::Plain, C.Steps, G);
  if (!D ||
      !addOperand(P, G, {P.vantageAt(momentOf(Steps)), Steps, B.Scope}, *D))
    return;
  D->Planned.Disjoint.TrustsRestrict = C.Found.TrustsRestrict;
  requestUnrolling(G, D->Planned);
  P.claim(G.Sites);
  P.Drafts.push_back(std::move(*D));
}

std::vector<std::vector<SiteId>>
BlockPlanner::findNeighbours(SiteId First, SiteId End, bool OfMembers) {
  std::map<std::tuple<SymbolId, Polynomial, int64_t, std::string>,
           std::vector<SiteId>>
      Neighbours;
  for (SiteId Id : llvm::seq(First, End)) {
    const Site &S = T.Sites[Id];
    if (S.Parent.has_value() != OfMembers || !P.Opts.enables(checkFor(S)) ||
        P.Reserved.contains(Id) || !P.isAvailable(Id))
      continue;
    std::optional<Footprint> F = footprintOf(T, S.Address, B.Scope);
    if (F && (T.Symbols.varianceOf(F->Base + Polynomial::of(*S.Address.Root)) &
              PerThread))
      Neighbours[{*S.Address.Root, F->Base,
                  llvm::mod(F->Offset, P.sizeOf(S.Type)),
                  S.Type.getCanonicalType().getUnqualifiedType().getAsString()}]
          .push_back(Id);
  }
  std::vector<std::vector<SiteId>> All;
  llvm::append_range(All, llvm::make_second_range(Neighbours));
  return All;
}

/// Only a load that follows a store which may overlap it has anything to gain.
void BlockPlanner::hoistInWindow(SiteId First, SiteId End) {
  Candidates.clear();
  for (const std::vector<SiteId> &Sites : findNeighbours(First, End, false))
    if (std::optional<Group> G = findNarrowRun(P, Sites, B.Scope)) {
      Candidate C{*G, {stepOf(Sites.front()), stepOf(Sites.back())}, {}};
      C.Found =
          checkMotion(P, *G, momentOf(stepsOf(C.Steps)).Events, B.Scope,
                      /*AcrossIterations=*/false, [](EventId) { return true; });
      if (!C.Found.Blockers.front())
        Candidates.push_back(std::move(C));
    }
  llvm::sort(Candidates, [](const Candidate &A, const Candidate &B) {
    return A.Members.Sites.front() < B.Members.Sites.front();
  });
  for (const auto &[Index, C] : llvm::enumerate(Candidates))
    if (!C.IsSettled && C.Members.IsRead &&
        llvm::any_of(C.Found.Aliases,
                     [&](EventId Id) { return T.Events[Id].isWrite(); }))
      stage(Index, /*StandsAlone=*/true);
}

void BlockPlanner::planWindow(SiteId First, SiteId End) {
  // Records before the elements of their member arrays.
  for (bool OfMembers : {false, true}) {
    Candidates.clear();
    for (const std::vector<SiteId> &Sites :
         findNeighbours(First, End, OfMembers))
      findCandidates(Sites, /*AllowsAliases=*/true);
    auto InOrder = [](const Candidate &A, const Candidate &B) {
      return A.Members.Sites.front() < B.Members.Sites.front();
    };
    llvm::sort(Candidates, InOrder);

    for (size_t Index = 0; Index != Candidates.size(); ++Index) {
      if (Candidates[Index].IsSettled ||
          Candidates[Index].Found.Aliases.empty() ||
          isWholeCopy(P, Candidates[Index].Members) || stage(Index))
        continue;
      Candidates[Index].IsSettled = true;
      findCandidates(Candidates[Index].Members.Sites, /*AllowsAliases=*/false);
    }
    llvm::sort(Candidates, InOrder);
    for (const Candidate &C : Candidates)
      if (!C.IsSettled)
        planPlain(C);
  }
}

void BlockPlanner::plan(Strategy InWindow) {
  // Windows keep the time linear in the length of a kernel.
  constexpr SiteId WindowSites = 256;
  for (size_t First = 0, End = 0; First != B.Steps.size(); First = End) {
    for (++End; End != B.Steps.size() &&
                B.Steps[End].EndSite - B.Steps[First].FirstSite <= WindowSites;)
      ++End;
    (this->*InWindow)(B.Steps[First].FirstSite, B.Steps[End - 1].EndSite);
  }
}

void planGroups(Planner &P, const Block &B) {
  BlockPlanner(P, B).plan(&BlockPlanner::planWindow);
}

void planHoists(Planner &P, const Block &B) {
  BlockPlanner(P, B).plan(&BlockPlanner::hoistInWindow);
}

} // namespace cuda_vectorize
