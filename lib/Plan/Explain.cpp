// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Says of each access that no plan covers why it stays, and of each kernel why
/// it is not widened.

#include "Planner.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"

using namespace clang;

namespace cuda_vectorize {

static std::optional<int64_t> strideOf(const Trace &T, const Value &Address) {
  std::optional<Polynomial> Stride =
      T.Symbols.strideOf(Trace::flatten(Address));
  std::optional<int64_t> Bytes =
      Stride ? T.Symbols.valueOf(*Stride) : std::nullopt;
  return Bytes ? std::optional(std::abs(*Bytes)) : std::nullopt;
}

/// Whether each access to it is as wide as any can be.
static bool fillsWidestWord(const Planner &P, const Site &S) {
  return std::min(P.naturalWidthOf(S), P.sizeOf(S.Type)) == WidestWord;
}

/// Whether a loop takes the site from one element to the next.
static bool walksElements(const Planner &P, const Site &S) {
  const Polynomial Address = P.T.Symbols.uncut(S.Address.Sum);
  return Address.mentions([&](SymbolId Id) {
    std::optional<Polynomial> Step = Address.coefficientOf(Id);
    const Symbol &Counter = P.T.Symbols[Id];
    return (Counter.What == Symbol::Kind::Counter ||
            Counter.Likely.Varies == OverTime) &&
           Step && std::abs(Step->asConstant().value_or(0)) == P.sizeOf(S.Type);
  });
}

/// The first statement after which the tracer knows no variable any more.
static const Event *findLossOfTrack(const Trace &T) {
  auto Found = llvm::find_if(T.Events, [](const Event &E) {
    return E.What == Event::Kind::Barrier && !E.Callee;
  });
  const bool LosesAddresses =
      llvm::any_of(T.Disturbed, [](const VarDecl *Each) {
        return !Each->getType()->isRealFloatingType();
      });
  return LosesAddresses && Found != T.Events.end() ? &*Found : nullptr;
}

/// Whether the sites might share wide accesses, if nothing were in the way.
static bool mayMerge(const Planner &P, ArrayRef<SiteId> Sites,
                     const Evidence &Facts) {
  const Site &First = P.T.Sites[Sites.front()];
  const int64_t Size = P.sizeOf(First.Type);
  if (Facts.IsUniform)
    return false;
  if (First.Type->isRecordType() && P.naturalWidthOf(First) < Size)
    return true;
  return strideOf(P.T, First.Address) != Size &&
         (First.Address.Sum.mentions([&](SymbolId Id) {
           return P.T.Symbols[Id].What == Symbol::Kind::Counter;
         }) ||
          walksElements(P, First) || llvm::any_of(Sites, [&](SiteId Id) {
            return P.T.Sites[Id].Address.Sum != First.Address.Sum ||
                   P.T.Sites[Id].Type->isRecordType();
          }));
}

static Obstacle defaultReason(const Planner &P, SiteId Id,
                              const Evidence &Facts) {
  const Site &S = P.T.Sites[Id];
  if (S.Events.empty())
    return {Reason::Volatile};
  if (fillsWidestWord(P, S))
    return {Reason::AlreadyWide, {}, std::to_string(8 * WidestWord)};
  if (P.isClaimed(Id))
    return {Reason::LeavesVariableUnused};
  if (Facts.IsUniform)
    return {Reason::Uniform};
  const std::optional<int64_t> Stride = strideOf(P.T, S.Address);
  if (Stride == P.sizeOf(S.Type))
    return {Reason::Coalesced};
  if (const Event *Lost = findLossOfTrack(P.T); Lost && Stride)
    return {Reason::NotFollowed, Lost->Loc, describe(*Lost)};
  if (std::optional<ScopeId> Loop = outermostLoop(P.T, S.Scope, 0);
      Loop && !P.T.Scopes[S.Scope].Counted && !P.T.Scopes[*Loop].Counted &&
      walksElements(P, S))
    return {Reason::IrregularHeader};
  return {Reason::NoNeighbour};
}

/// A byte that is accessed both in its record and in its field counts once.
static int64_t countBytes(const Trace &T, ArrayRef<SiteId> Sites) {
  std::map<Polynomial, std::set<std::pair<int64_t, int64_t>>> Ranges;
  for (SiteId Id : Sites)
    for (EventId Access : T.Sites[Id].Events) {
      const Event &E = T.Events[Access];
      const int64_t Begin = E.Address.Sum.constantTerm();
      Ranges[E.Address.Sum - Begin].emplace(Begin, Begin + E.Bytes);
    }
  int64_t Bytes = 0;
  for (const auto &Sorted : llvm::make_second_range(Ranges)) {
    int64_t Reached = Sorted.begin()->first;
    for (auto [Begin, End] : Sorted) {
      Bytes += std::max(End, Reached) - std::max(Begin, Reached);
      Reached = std::max(Reached, End);
    }
  }
  return Bytes;
}

std::vector<Refusal> explainLeftovers(Planner &P, ArrayRef<Plan> Plans) {
  const Trace &T = P.T;
  std::set<unsigned> Covered;
  for (const Plan &Each : Plans)
    for (const Region &R : Each.Regions)
      for (const Operand &Op : R.Operands)
        for (const Use &U : Op.Text.Uses)
          Covered.insert(U.Handle.Begin);

  // Sites a constant apart are explained together. Records of 12 bytes are
  // wanted even without `-explain`, for the advice to pad them.
  llvm::MapVector<std::pair<SymbolId, Polynomial>, std::vector<SiteId>,
                  std::map<std::pair<SymbolId, Polynomial>, unsigned>>
      Groups;
  for (const auto &[Id, S] : llvm::enumerate(T.Sites))
    if (!S.Events.empty() && !S.Parent &&
        !Covered.contains(P.Src.locate(S.Handle->getBeginLoc()).Offset) &&
        P.Opts.enables(checkFor(S)) &&
        (P.Opts.FindsReasons ||
         (S.Type->isRecordType() && P.sizeOf(S.Type) == 12)))
      Groups[{*S.Address.Root, S.Address.Sum - S.Address.Sum.constantTerm()}]
          .push_back(Id);
  for (const auto &[Id, S] : llvm::enumerate(T.Sites))
    if (P.Opts.FindsReasons && S.Events.empty() && S.Type.isVolatileQualified())
      Groups[{*S.Address.Root, S.Address.Sum - S.Address.Sum.constantTerm()}]
          .push_back(Id);

  std::vector<Refusal> Refusals;
  for (const std::vector<SiteId> &Sites : llvm::make_second_range(Groups)) {
    const Site &First = T.Sites[Sites.front()];
    Evidence Facts = gatherEvidence(P, First, First.Address.Sum, WidestWord);
    Facts.BytesPerThread = std::max<int64_t>(1, countBytes(T, Sites));
    Obstacles Found = P.obstaclesOf(Sites);
    if (fillsWidestWord(P, First) && llvm::all_of(Sites, [&](SiteId Id) {
          const Site &S = T.Sites[Id];
          return !S.Member || P.isVectorized(S);
        }))
      Found.clear();
    // What stands in the way of nothing is not why.
    if (!mayMerge(P, Sites, Facts))
      llvm::erase_if(Found,
                     [](const Obstacle &Each) { return isBlocker(Each.Code); });
    if (Found.empty())
      Found = {defaultReason(P, Sites.front(), Facts)};
    Refusals.push_back({checkFor(First),
                        P.offsetOf(First.Handle->getBeginLoc()),
                        P.Src.textOf(First.Handle->getSourceRange())
                            .value_or("this access")
                            .str(),
                        P.causesOf(Found), Facts});
  }
  return Refusals;
}

namespace {
/// What a kernel's accesses to global memory look like to a warp.
struct Coalescing {
  bool HasNarrow = false, HasUnknown = false, HasAny = false;
  std::optional<Obstacle> Large;
};
} // namespace

static Coalescing findCoalescing(const Trace &T, bool InLoopsToo) {
  Coalescing Found;
  for (const Event &E : T.Events) {
    if (!E.isAccess() || (E.Address.Root && !T.seemsGlobal(E.Address)))
      continue;
    Found.HasAny = true;
    Found.HasUnknown |= !E.Address.Root;
    if (!E.Address.Root)
      continue;
    // An index such as `i % columns` has no one stride, and is often coalesced.
    const bool IsIrregular = !T.Symbols.strideOf(Trace::flatten(E.Address));
    const int64_t Stride =
        IsIrregular ? E.Bytes : strideOf(T, E.Address).value_or(0);
    const std::optional<ScopeId> Loop = outermostLoop(T, E.Scope, 0);
    if (Stride > LargestWidenedElement && Stride == E.Bytes && !IsIrregular)
      Found.Large = {Reason::LargeElements, E.Loc, std::to_string(E.Bytes)};
    else if (Stride != 0 && Stride <= LargestWidenedElement)
      Found.HasNarrow |= InLoopsToo || !Loop || T.Scopes[*Loop].isShortLoop();
  }
  return Found;
}

/// Whether code that is not followed may hold accesses, as `printf` does not.
static bool mayHideAccesses(const Planner &P, const Event &E) {
  return E.What == Event::Kind::Barrier && !P.isInAssert(E.Loc) &&
         (!E.Callee || (roleOf(*E.Callee) == LibraryRole::Unknown &&
                        !E.Callee->isVariadic()));
}

Obstacles explainNotWidened(const Planner &P, Obstacles Found) {
  const Trace &T = P.T;
  const bool HasIndex = !Found.empty();
  if (llvm::any_of(T.Events, [](const Event &E) {
        return E.Callee && isInNamespace(E.Callee, "cuvec");
      }))
    return {{Reason::UsesHelpers}};
  if (!T.VectorizedRoots.empty())
    return {{Reason::Vectorized}};
  const Coalescing Accesses = findCoalescing(T, /*InLoopsToo=*/HasIndex);
  const bool IsHidden =
      llvm::any_of(T.Events,
                   [&](const Event &E) { return mayHideAccesses(P, E); }) &&
      (Accesses.HasUnknown || !Accesses.HasAny);
  if (Accesses.Large || (!Accesses.HasNarrow && !IsHidden)) {
    llvm::erase_if(Found, [](const Obstacle &Each) {
      return isBlocker(Each.Code) || Each.Code == Reason::NoRow;
    });
    if (Found.empty() && (Accesses.Large || HasIndex))
      Found.push_back(Accesses.Large.value_or(Obstacle{Reason::NoRow}));
    return Found;
  }
  if (!HasIndex && Accesses.HasNarrow)
    Found.push_back({Reason::NoIndex, T.Function->getBody()->getBeginLoc()});
  if (!HasIndex)
    llvm::append_range(Found, findCooperation(T));

  // Where the tracer lost track, every variable seems to change.
  Changes Assigned;
  collectChanges(T.Function->getBody(), Assigned);
  const bool IsLost = findLossOfTrack(T) != nullptr;
  if (llvm::any_of(Found, [](const Obstacle &O) { return isBlocker(O.Code); }))
    llvm::erase_if(Found, [&](const Obstacle &Each) {
      if (IsLost && Each.Code == Reason::CarriesVariable)
        return llvm::none_of(Assigned.keys(), [&](const VarDecl *Variable) {
          return Variable->getName() == Each.Detail;
        });
      return Each.Code == Reason::NoRow ||
             (IsLost && Each.Code == Reason::NotAtIndex);
    });
  return Found;
}

std::optional<Cause> explainUneditable(const Trace &T, const Source &Src) {
  bool HasWide = false;
  for (const Site &S : T.Sites) {
    if (S.Events.empty() ||
        !(T.Symbols.varianceOf(Trace::flatten(S.Address)) & PerThread))
      continue;
    const int64_t Bytes =
        Src.context().getTypeAlignInChars(S.Type).getQuantity();
    if (Bytes <= LargestWidenedElement)
      return Cause{T.Function->getBody()->getBeginLoc().isMacroID()
                       ? Reason::BodyInMacro
                       : Reason::IsConstexpr};
    HasWide |= Bytes >= WidestWord;
  }
  if (HasWide)
    return Cause{Reason::AlreadyWide, {}, std::to_string(8 * WidestWord)};
  return std::nullopt;
}

} // namespace cuda_vectorize
