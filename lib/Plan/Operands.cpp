// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Turns groups into operands, with the guard that they need.

#include "Planner.h"
#include "cuda-vectorize/Analysis/KernelWrites.h"
#include "cuda-vectorize/Analysis/Records.h"

using namespace clang;

namespace cuda_vectorize {

/// Splits fields into runs that each start aligned and fill whole words.
static bool splitIntoRuns(const Planner &P, const Group &G, Operand &Op) {
  std::optional<std::vector<NamedField>> Fields =
      nameFields(G.first(P.T).Type, *G.WrittenPart, P.Context, P.otherBuilds());
  if (!Fields || !areWrittenInAllVariants(P, G, *Fields))
    return false;
  Op.Stores = {};
  for (ArrayRef<NamedField> Rest = *Fields; !Rest.empty();) {
    size_t Best = 1;
    int64_t Bytes = 0, BestBytes = Rest.front().Bytes,
            Limit = static_cast<int64_t>(
                llvm::MinAlign(Rest.front().Offset, G.Word));
    for (size_t K = 0;
         K != Rest.size() && Rest[K].Offset == Rest.front().Offset + Bytes;
         ++K) {
      Bytes += Rest[K].Bytes;
      if (Bytes <= Limit && llvm::isPowerOf2_64(Bytes))
        std::tie(Best, BestBytes) = std::pair(K + 1, Bytes);
    }
    Op.Text.FieldRuns.emplace_back();
    for (const NamedField &Field : Rest.take_front(Best))
      Op.Text.FieldRuns.back().push_back(Field.Path);
    if (Best > 1 && BestBytes >= Op.Stores.WideBytes) {
      if (BestBytes > Op.Stores.WideBytes)
        Op.Stores = {.WideBytes = static_cast<unsigned>(BestBytes)};
      Op.Stores.NarrowCount += Best;
      Op.Stores.NarrowBytes = BestBytes / Best;
      ++Op.Stores.WideCount;
    }
    Rest = Rest.drop_front(Best);
  }
  return Op.Stores.WideCount != 0;
}

bool canStoreFields(const Planner &P, const Group &G) {
  Operand Trial;
  return !G.WrittenPart || splitIntoRuns(P, G, Trial);
}

const CachePolicy *policyOf(const Trace &T, const Site &S) {
  return S.Hint ? findPolicy(T.Events[S.Events.front()].Callee->getName())
                : &DefaultPolicy;
}

/// nvcc reads a `const __restrict__` parameter through the read-only path, but
/// beside some calls only until a guard tests its address.
static bool mayLoseReadOnlyPath(const Planner &P, const Group &G) {
  const Site &First = G.first(P.T);
  const Symbol *Root =
      First.Address.Root ? &P.T.Symbols[*First.Address.Root] : nullptr;
  if (G.IsWritten || First.Hint || G.Accessed == Presence::Unstaged || !Root ||
      !Root->IsRestrict || !P.T.Function->hasAttr<CUDAGlobalAttr>() ||
      !Root->Origin->getType()->getPointeeType().isConstQualified())
    return false;
  const KernelWrites Writes = findWrites(P.T, P.Src, /*SkipsCollectives=*/true);
  return Writes.BlindsCompiler && Writes.Unknown.empty() &&
         llvm::none_of(Writes.Targets, [&](const KernelWrites::Target &Each) {
           return Each.Origin == Root->Origin;
         });
}

bool addOperand(Planner &P, const Group &G, const Surroundings &Around,
                Draft &D) {
  const Site &First = leastConstOf(P.T, G);
  SourceLocation At = First.Handle->getBeginLoc();
  Operand Op{.Kind = G.Kind,
             .IsRead = G.IsRead,
             .IsWritten = G.IsWritten,
             .Policy =
                 mayLoseReadOnlyPath(P, G) ? &ReadOnly : policyOf(P.T, First),
             .Accessed = G.Accessed,
             .Facts = gatherEvidence(P, First, G.Lowest, G.Word),
             .UnitStep = G.Step ? Safety::Guarded : Safety::NotApplicable,
             .Text = P.Writer->captureElement(First)};
  Op.Facts.BytesPerThread *= P.T.Symbols.valueOf(G.Count).value_or(1);
  if (G.Kind != Shape::Record)
    Op.Facts.Record.clear();
  if ((G.Kind == Shape::Run || G.Kind == Shape::Record) &&
      G.Word < static_cast<int64_t>(
                   llvm::MinAlign(Op.Facts.BytesPerThread, WidestWord)))
    Op.WordLimit = G.Word;
  if (G.Kind != Shape::Fixed && G.Accessed != Presence::Unstaged) {
    Op.Loads = trafficOf(P, G, Event::Kind::Read);
    Op.Stores = trafficOf(P, G, Event::Kind::Write);
  }

  Obstacles Found = checkConstness(P.T, G);
  std::optional<bool> Wraps = mayWrapWithin(P, G, Around.Within);
  if (!Wraps || (*Wraps && G.Kind == Shape::Row && G.Count != 1))
    Found.push_back({Reason::IndexMayWrap, At});
  if (G.WrittenPart && !splitIntoRuns(P, G, Op) &&
      (Op.Text.FieldRuns.empty() || Op.Loads.ratio() <= 1))
    Found.push_back({Reason::FieldsTooFew, At});
  if (Found.empty())
    if (std::optional<Obstacle> InText =
            P.Writer->captureOperand(G, Around, *Wraps, Op.Text, D))
      Found.push_back({InText->Code, At});
  P.refuse(G.Sites, Found);
  if (Found.empty())
    D.Planned.Operands.push_back(std::move(Op));
  return Found.empty();
}

/// The shared variable that holds all of the access,
/// if its name means the same just ahead of the statements.
static const VarDecl *findHolder(const Planner &P, const Event &Access,
                                 ArrayRef<Step> Steps) {
  const Symbol *Root =
      Access.Address.Root ? &P.T.Symbols[*Access.Address.Root] : nullptr;
  const auto *Holder = dyn_cast_or_null<VarDecl>(Root ? Root->Origin : nullptr);
  if (!Holder || Holder->getDeclContext() != P.T.Function)
    return nullptr;
  const QualType Type = Holder->getType();
  return Root->PointsTo == Space::Shared && Holder->isLocalVarDecl() &&
                 !Holder->hasExternalStorage() && !Type->isIncompleteType() &&
                 !Type->isReferenceType() && !Type->isPointerType() &&
                 P.declarationsOf(Holder->getName()) == 1 &&
                 P.offsetOf(Holder->getLocation()) <
                     P.offsetOf(Steps.front().Statement->getBeginLoc()) &&
                 P.otherBuilds().ofName(*Holder) == Variation::None &&
                 P.otherBuilds().ofTypeOf(*Holder) != Variation::Anything &&
                 !checkType(Type, /*MustBeTrivial=*/false, P.Context) &&
                 llvm::any_of(
                     Steps,
                     [&](const Step &Each) {
                       return mentions(Each.Statement, Holder);
                     })
             ? Holder
             : nullptr;
}

/// Adds the addresses of an access that stays in memory to the draft's guard.
static bool addOther(Planner &P, EventId Access, const Surroundings &Around,
                     const Iteration *It, Draft &D) {
  const Trace &T = P.T;
  const auto &[From, Steps, Within] = Around;
  std::optional<SiteId> Owner = T.Events[Access].Address.Through;
  if (!Owner) {
    // Elsewhere, a compiler that inlines the function does as well unaided.
    const VarDecl *Holder = It && It->RunBy == Runner::Shared
                                ? findHolder(P, T.Events[Access], Steps)
                                : nullptr;
    if (Holder)
      P.Writer->captureHolder(*Holder, D);
    D.Planned.Disjoint.HasOthers |= Holder != nullptr;
    return Holder && D.Planned.Text.Others.size() <= MostOthers;
  }
  while (T.Sites[*Owner].Parent)
    Owner = T.Sites[*Owner].Parent;
  const Site &S = T.Sites[*Owner];
  if (anyNode(S.Handle, assigns) || P.hasEffects(S.Handle) ||
      S.Type.isVolatileQualified() ||
      checkType(S.Type, /*MustBeTrivial=*/false, P.Context))
    return false;

  // One address for each iteration of the short loops around it.
  std::vector<Vantage> Places{From};
  for (ScopeId In = S.Scope; In != Within; In = T.Scopes[In].Parent) {
    const std::optional<CountedLoop> &Loop = T.Scopes[In].Counted;
    if (!T.Scopes[In].isShortLoop() || !mentions(S.Handle, Loop->Index))
      continue;
    std::optional<int64_t> Trips = Loop->Trips->asConstant();
    if (!Trips || *Trips * Places.size() > MostOthers ||
        T.Symbols[Loop->Counter].Text != Loop->Index->getName())
      return false;
    std::vector<Vantage> Next;
    for (Vantage Place : Places)
      for (int64_t K : llvm::seq(*Trips)) {
        Place.Numbers[Loop->Index] = Place.Counters[Loop->Counter] =
            (Loop->FirstValue + Loop->Step * K).constantTerm();
        Next.push_back(Place);
      }
    Places = std::move(Next);
  }
  if (Trace::flatten(S.Address).mentions([&](SymbolId Id) {
        return From.Counters.contains(Id) ||
               (!Places.front().Counters.contains(Id) &&
                (variesWithin(T, Id, Within) ||
                 (It && (It->varies(T, Id) || variesIn(T, Id, Within)))));
      }))
    return false;
  D.Planned.Disjoint.HasOthers = true;
  return llvm::all_of(Places,
                      [&](const Vantage &Place) {
                        return P.Writer->captureOther(S, Place, Within, D);
                      }) &&
         D.Planned.Text.Others.size() <= MostOthers;
}

std::vector<std::optional<EventId>> addGuard(Planner &P,
                                             ArrayRef<Group> Operands,
                                             const Surroundings &Around,
                                             const Iteration *It, Draft &D) {
  // A thread that had no element must not read what an address is made of.
  bool MayRead = !It || !isWholeKernel(It->RunBy);
  Motion Found = checkMotion(
      P, Operands, It ? It->Events : Around.From.Region.Events, Around.Within,
      /*AcrossIterations=*/It && isLoop(It->RunBy), [&](EventId Alias) {
        return addOther(P, Alias, Around, It, D) && (MayRead || !D.MayFault);
      });
  Disjointness &Disjoint = D.Planned.Disjoint;
  for (auto [A, B] : Found.Apart)
    Disjoint.Roots.emplace(idOfSymbol(P, A), idOfSymbol(P, B));
  Disjoint.HasAliases = !Found.Aliases.empty();
  Disjoint.TrustsRestrict = Found.TrustsRestrict;
  return std::move(Found.Blockers);
}

} // namespace cuda_vectorize
