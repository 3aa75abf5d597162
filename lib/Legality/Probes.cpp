// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges the accesses of a body that has cursors.

#include "cuda-vectorize/Legality/Probes.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/Lanes.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Records.h"
#include "cuda-vectorize/Analysis/Syntax.h"

using namespace clang;

namespace cuda_vectorize {

std::optional<Reason> whyNoCursor(const FunctionFacts &F, SiteId Id) {
  const Site &S = F.T.Sites[Id];
  if (needsBitwise(S.Type, F.Context) && !isShortPair(S.Type))
    return Reason::CopyMayCompute;
  if (!useOfElement(F, Id, S.Scope).IsSurelyTouched)
    return Reason::Conditional;
  return std::nullopt;
}

static bool isLocal(const Trace &T, const Value &Address) {
  return llvm::is_contained({Space::Private, Space::Local}, T.spaceOf(Address));
}

/// Whether the one may come first when a single index runs.
static bool mayPrecede(const Trace &T, const Iteration &It, EventId First,
                       EventId Second) {
  const std::optional<ScopeId> Loop =
      outermostLoop(T, T.Events[First].Scope, It.Within);
  if (Loop && T.Scopes[*Loop].Events.contains(Second))
    return true;
  for (ScopeId In = T.Events[First].Scope; In > It.Within;
       In = T.Scopes[In].Parent)
    if (T.Scopes[In].Alternative &&
        T.isWithin(T.Events[Second].Scope, *T.Scopes[In].Alternative))
      return false;
  if (First >= Second)
    return false;
  // A jump that surely follows the one may skip the other.
  const ArrayRef<Event> Rest =
      T.eventsIn({First, Second}).drop_until([](const Event &E) {
        return E.What == Event::Kind::Exit;
      });
  return Rest.empty() ||
         !T.isWithin(T.Events[First].Scope, Rest.front().Scope) ||
         !T.isWithin(T.Events[Second].Scope, Rest.front().Leaves);
}

/// Of a store that will wait, with what the code does after it. A loop's lanes
/// may have run one after another; a kernel's were threads, of which none could
/// depend on another.
static Overlap hazardOf(const Trace &T, const Iteration &It, EventId Store,
                        EventId Later) {
  const Event &Own = T.Events[Store], &Other = T.Events[Later];
  if (!Own.isWrite() || isLocal(T, Own.Address) ||
      (isWholeKernel(It.RunBy) && !mayPrecede(T, It, Store, Later)))
    return Overlap::No;
  if (!Other.isAccess())
    return Overlap::Maybe;
  // `this->data` and its like are no data of the kind that is stored.
  if (!Other.isWrite() && !Other.Address.Through &&
      Other.Address.Sum.asConstant() &&
      Other.Address.Root != Own.Address.Root && !mayClobber(T, Own, Other))
    return Overlap::No;
  const Overlap Answer = overlapOf(T, Own, Other, It.Within);
  return Answer == Overlap::No && !isWholeKernel(It.RunBy) &&
                 Own.Address.Root == Other.Address.Root
             ? Overlap::Maybe
             : Answer;
}

bool mayFollowStore(const Trace &T, const Iteration &It, EventId Read) {
  return llvm::any_of(llvm::seq(It.Events.Begin, It.Events.End),
                      [&](EventId Store) {
                        return hazardOf(T, It, Store, Read) >= Overlap::Maybe;
                      });
}

bool mayFollowClobber(const Trace &T, const Iteration &It, EventId Read) {
  return llvm::any_of(
      llvm::seq(It.Events.Begin, It.Events.End), [&](EventId Store) {
        const Event &Own = T.Events[Store], &Load = T.Events[Read];
        return hazardOf(T, It, Store, Read) >= Overlap::Maybe &&
               (Own.Address.Root == Load.Address.Root ||
                mayClobber(T, Own, Load));
      });
}

namespace {

class ProbeChecker {
public:
  ProbeChecker(const FunctionFacts &F, const Iteration &It,
               ArrayRef<Cursor> Cursors)
      : F(F), T(F.T), It(It), Cursors(Cursors) {
    for (const Cursor &Each : Cursors)
      for (const Cursor::Member &Member : Each.Members)
        for (EventId Id : T.Sites[Member.Id].Events)
          Owners[Id] = &Each;
  }

  void checkStores(const Cursor &C);
  void checkLocals(const Cursor &C);
  void checkOrder();
  void checkStaleReads(ArrayRef<SharedDivision> Divisions);
  bool isLinear(const Cursor &C, LaneClasses &Classes) const;
  bool ownsItsElements(const Cursor &C) const;

  Probing Result;

private:
  bool readsSettledLocal(EventId Load) const;
  bool mayBeStale(SymbolId Id) const;
  bool mayBeStale(const Polynomial &P) const {
    return P.mentions([&](SymbolId Id) { return mayBeStale(Id); });
  }
  bool mayBeStale(const Expr *Test) const;
  bool mayRunByStaleValue(ScopeId In) const;
  std::optional<Polynomial> commonBaseOf(const Cursor &C) const;

  const FunctionFacts &F;
  const Trace &T;
  const Iteration &It;
  ArrayRef<Cursor> Cursors;
  std::map<EventId, const Cursor *> Owners;
  /// The first read that a probe may answer with an older value.
  std::optional<EventId> FirstStale;
  /// The loop around it, which takes its value round to earlier statements.
  std::optional<ScopeId> StaleLoop;
};

} // namespace

static bool mayHold(QualType Whole, QualType Part, const ASTContext &Context) {
  Whole = Context.getBaseElementType(Whole);
  const RecordDecl *Record = Whole->getAsRecordDecl();
  return Context.hasSameUnqualifiedType(Whole, Part) || Part->isCharType() ||
         Whole->isCharType() ||
         (Record && !allParts(*Record, Context,
                              [&](QualType Inner, int64_t, const FieldDecl *) {
                                return !mayHold(Inner, Part, Context);
                              }));
}

/// A cursor takes an element that it is given for written, all of it.
void ProbeChecker::checkStores(const Cursor &C) {
  std::map<std::pair<ScopeId, Polynomial>, SmallVector<SiteId>> Writers;
  for (const Cursor::Member &Each : C.Members)
    if (const Site &S = T.Sites[Each.Id]; Each.IsWritten)
      Writers[{S.Scope, Trace::flatten(S.Address)}].push_back(Each.Id);
  for (const auto &[Key, Sites] : Writers) {
    const Site &First = T.Sites[Sites.front()];
    const bool MayStopHalfway = llvm::any_of(
        T.eventsIn({First.Events.front(), T.Sites[Sites.back()].Events.back()}),
        [](const Event &E) { return E.What == Event::Kind::Exit; });
    auto WritesAll = [&](ArrayRef<SiteId> Some) {
      return useOfElement(F, Some, Key.first).IsWrittenWhole;
    };
    if (!WritesAll(Sites) ||
        (MayStopHalfway && !llvm::all_of(Sites, WritesAll)))
      Result.Found.push_back(
          {Reason::ConditionalOrPartial, First.Handle->getBeginLoc()});
  }
}

/// A pointer of unknown origin may lead to a local: one that all lanes share,
/// or one that lives only while the body runs.
void ProbeChecker::checkLocals(const Cursor &C) {
  for (const Cursor::Member &Each : C.Members) {
    const Site &S = T.Sites[Each.Id];
    const Symbol &Root = T.Symbols[*S.Address.Root];
    if (Root.IsIncoming || Root.PointsTo == Space::Global)
      continue;
    std::set<std::string> Names;
    for (const VarDecl *Local : T.Escaped)
      if (Local->hasLocalStorage() && (Each.IsWritten || It.owns(*Local)) &&
          mayHold(Local->getType(), S.Type, F.Context))
        Names.insert(Local->getNameAsString());
    if (!Names.empty())
      Result.Found.push_back(
          {Reason::CarriesVariable, S.Handle->getBeginLoc(), *Names.begin()});
  }
}

void ProbeChecker::checkOrder() {
  const auto All = llvm::seq(It.Events.Begin, It.Events.End);
  for (EventId Store : All) {
    const Event &E = T.Events[Store];
    if (!E.isWrite() || isLocal(T, E.Address))
      continue;
    if (!Owners.contains(Store)) {
      Result.Found.push_back({Reason::ScattersStores, E.Loc});
      continue;
    }
    for (EventId Later : All) {
      const Event &Other = T.Events[Later];
      const Overlap Answer =
          Other.isAccess() ? hazardOf(T, It, Store, Later) : Overlap::No;
      Result.TrustsRestrict |= Answer == Overlap::NotByRestrict;
      if (Answer < Overlap::Maybe)
        continue;
      if (!Owners.contains(Later)) {
        Result.Found.push_back(obstacleOf(Other));
        continue;
      }
      Result.LoadsAfterStore |= !Other.isWrite() &&
                                Owners[Later] != Owners[Store] &&
                                mayPrecede(T, It, Store, Later);
      if (!Other.isWrite() && mayFollowClobber(T, It, Later))
        FirstStale = std::min(FirstStale.value_or(Later), Later);
      if (Owners[Later] != Owners[Store] || Owners[Store]->Lines != 1)
        (Owners[Later]->IsWritten ? Result.TestsStores : Result.TestsLoads) =
            true;
    }
  }
}

/// Whether it reads a local that was last written before any stale read.
bool ProbeChecker::readsSettledLocal(EventId Load) const {
  const Value &Address = T.Events[Load].Address;
  return T.spaceOf(Address) == Space::Private &&
         llvm::none_of(T.eventsIn({*FirstStale, It.Events.End}),
                       [&](const Event &E) {
                         return E.isWrite() && E.Address.Root == Address.Root;
                       });
}

/// Only what is computed from older symbols alone is known not to be.
bool ProbeChecker::mayBeStale(SymbolId Id) const {
  const Symbol &S = T.Symbols[Id];
  if (S.What == Symbol::Kind::Object || S.What == Symbol::Kind::Geometry ||
      Id == It.Counter ||
      (Id < T.Events[*FirstStale].Symbols &&
       !(StaleLoop && T.isWithin(S.Home, *StaleLoop))))
    return false;
  if (S.What == Symbol::Kind::Counter)
    return !T.Scopes[S.Home].isShortLoop();
  if (S.MadeBy == Symbol::Operation::Load) {
    const EventId Load = S.Loads.back();
    if (!T.isNeverWritten(Load) && !readsSettledLocal(Load) &&
        (!T.Symbols[*T.Events[Load].Address.Root].IsIncoming ||
         mayFollowClobber(T, It, Load)))
      return true;
  }
  return S.MadeBy == Symbol::Operation::Unknown ||
         llvm::any_of(S.Operands,
                      [&](const Polynomial &Each) { return mayBeStale(Each); });
}

bool ProbeChecker::mayBeStale(const Expr *Test) const {
  if (!Test)
    return true;
  const Expr *Plain = Test->IgnoreParens();
  const auto *Binary = dyn_cast<BinaryOperator>(Plain);
  const auto *Unary = dyn_cast<UnaryOperator>(Plain);
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Plain);
  if (Binary && (Binary->isLogicalOp() || Binary->isComparisonOp()))
    return mayBeStale(Binary->getLHS()) || mayBeStale(Binary->getRHS());
  if (Unary && Unary->getOpcode() == UO_LNot)
    return mayBeStale(Unary->getSubExpr());
  if (Cast && llvm::is_contained({CK_IntegralToBoolean, CK_PointerToBoolean},
                                 Cast->getCastKind()))
    return mayBeStale(Cast->getSubExpr());
  if (Cast && Cast->getCastKind() == CK_NullToPointer)
    return false;
  const Evaluation *When = T.evaluationOf(Test);
  const QualType Type = Test->getType();
  return !When || !Test->isPRValue() ||
         !(Type->isIntegralOrEnumerationType() ||
           (Type->isPointerType() && When->Result.Root)) ||
         mayBeStale(Trace::flatten(When->Result));
}

bool ProbeChecker::mayRunByStaleValue(ScopeId In) const {
  for (; In > It.Within; In = T.Scopes[In].Parent)
    if (const Scope &S = T.Scopes[In];
        !S.isShortLoop() &&
        (S.Events.Begin > *FirstStale ||
         (StaleLoop && T.isWithin(In, *StaleLoop))) &&
        mayBeStale(S.Taken.Test))
      return true;
  return false;
}

/// A probe reads memory as it was before the lanes' stores. Such a value must
/// not decide what else is accessed, nor be divided by.
void ProbeChecker::checkStaleReads(ArrayRef<SharedDivision> Divisions) {
  // The element that a store is given is a copy, which two may share.
  for (const auto &[Id, Owner] : Owners)
    if (!T.Events[Id].isWrite() && Owner->IsWritten &&
        T.Sites[*T.Events[Id].Address.Through].IsPassed)
      FirstStale = std::min(FirstStale.value_or(Id), Id);
  if (!FirstStale)
    return;
  StaleLoop = outermostLoop(T, T.Events[*FirstStale].Scope, It.Within);
  const SourceLocation At = T.Events[*FirstStale].Loc;
  if (StaleLoop)
    FirstStale = T.Scopes[*StaleLoop].Events.Begin;
  bool Steers = llvm::any_of(T.Divisions, [&](const Division &Each) {
    return It.runs(T, Each) &&
           (mayBeStale(Each.Divisor) || (!T.Symbols.valueOf(Each.Divisor) &&
                                         mayRunByStaleValue(Each.Scope)));
  });
  // The wide pass takes the probes' word for a shared division.
  for (const SharedDivision &Each : Divisions)
    for (const Division *Use : Each.Uses)
      Steers |= mayBeStale(Use->Dividend) || mayRunByStaleValue(Use->Scope);
  for (const auto &[Id, Loop] : llvm::enumerate(T.Scopes))
    Steers |= Loop.What == Scope::Kind::Loop && !Loop.isShortLoop() &&
              Id > It.Within && T.isWithin(Id, It.Within);
  for (const Event &E : T.eventsIn({*FirstStale, It.Events.End})) {
    if (E.What == Event::Kind::Exit)
      Steers |= mayRunByStaleValue(E.Scope);
    else
      Steers |= !E.Address.Root || mayBeStale(Trace::flatten(E.Address)) ||
                (mayRunByStaleValue(E.Scope) &&
                 !(isLocal(T, E.Address) && E.Address.Sum.asConstant()));
  }
  if (Steers)
    Result.Found.push_back({Reason::SteersByStore, At});
}

/// What the addresses of all its sites are, but for their taps.
std::optional<Polynomial> ProbeChecker::commonBaseOf(const Cursor &C) const {
  std::set<std::pair<Polynomial, std::optional<SymbolId>>> Bases;
  for (const Cursor::Member &Each : C.Members) {
    const Site &S = T.Sites[Each.Id];
    const bool Wraps = S.Address.Wrapped && S.Address.Wrapped->CanHappen;
    const Polynomial Base =
        Trace::flatten(S.Address) - Each.Tap * F.sizeOf(S.Type);
    // Each trip of a loop that moves the base needs a line of its own.
    for (ScopeId In = S.Scope; In > It.Within; In = T.Scopes[In].Parent) {
      auto Varies = [&](SymbolId Id) { return variesIn(T, Id, In); };
      if (const Scope &Loop = T.Scopes[In];
          Loop.What == Scope::Kind::Loop && Base.mentions(Varies) &&
          !(Loop.Counted && Each.Line.mentions([&](SymbolId Id) {
            return Id == Loop.Counted->Counter;
          })))
        return std::nullopt;
    }
    Bases.emplace(Base, Wraps ? std::optional(S.Address.Wrapped->Base)
                              : std::nullopt);
  }
  return Bases.size() == 1 ? std::optional(Bases.begin()->first) : std::nullopt;
}

/// The ends of a line vouch for a site only if they are that site's own.
bool ProbeChecker::isLinear(const Cursor &C, LaneClasses &Classes) const {
  if (C.Items == 0 || C.Every != 1)
    return true; // The helpers compare each lane of these.
  const Polynomial Bytes = C.Items * F.sizeOf(C.first(T).Type);
  const bool AreAlike = commonBaseOf(C).has_value();
  return llvm::all_of(C.Members, [&](const Cursor::Member &Each) {
    const Site &S = T.Sites[Each.Id];
    const bool AlwaysRuns =
        oneSurelyRuns(T, S.Scope, It.Within) &&
        llvm::none_of(T.eventsIn(It.Events), [](const Event &E) {
          return E.What == Event::Kind::Exit;
        });
    const bool IsAffine = Classes.of(Trace::flatten(S.Address)).Slope &&
                          (!S.Address.Wrapped || C.Members.size() == 1 ||
                           C.Before + C.After == 0);
    const bool HasOneTap = C.Items == 1 && C.Before + C.After == 0;
    return Classes.isToldByEnds(S.Address, Bytes) &&
           ((AlwaysRuns && !C.IsWritten) ||
            (AreAlike && (AlwaysRuns || IsAffine || HasOneTap)));
  });
}

/// Whether no other index of the loop gets to the elements that it writes.
bool ProbeChecker::ownsItsElements(const Cursor &C) const {
  const std::optional<Polynomial> Base = commonBaseOf(C);
  const std::optional<int64_t> Items = C.Items.asConstant();
  if (!Base || Items < 1 || C.Every != 1 || C.Lines != 1 ||
      LaneClasses(T, It).of(*Base).Slope !=
          C.Items * F.sizeOf(C.first(T).Type) ||
      llvm::any_of(
          C.Members,
          [&](const Cursor::Member &Each) {
            const std::optional<Interval> Taps = T.Symbols.rangeOf(Each.Tap);
            return !Taps || Taps->Min < 0 || Taps->Max >= *Items;
          }))
    return false;
  const Event &Own = T.Events[C.first(T).Events.front()];
  return llvm::all_of(
      llvm::seq(It.Events.Begin, It.Events.End), [&](EventId Id) {
        const Event &E = T.Events[Id];
        auto Owner = Owners.find(Id);
        return !E.IsAssertion &&
               (!E.isAccess() ||
                (Owner != Owners.end() && Owner->second == &C) ||
                (E.Address.Root != Own.Address.Root &&
                 overlapOf(T, Own, E, It.Within) < Overlap::Maybe));
      });
}

Probing checkProbes(const FunctionFacts &F, const Iteration &It,
                    ArrayRef<Cursor> Cursors,
                    ArrayRef<SharedDivision> Divisions) {
  ProbeChecker Checker(F, It, Cursors);
  Checker.checkOrder();
  Checker.checkStaleReads(Divisions);
  std::set<SymbolId> Shared;
  std::set<const Division *> Guarded;
  for (const SharedDivision &Each : Divisions)
    for (const Division *Use : Each.Uses) {
      Shared.insert(Use->Result);
      if (!Each.IsInLoop)
        Guarded.insert(Use);
    }
  for (const Division &Each : F.T.Divisions)
    if (!Guarded.contains(&Each))
      Shared.erase(Each.Result);
  LaneClasses Classes(F.T, It, Shared);
  Probing &Result = Checker.Result;
  for (const Cursor &Each : Cursors) {
    Checker.checkStores(Each);
    Checker.checkLocals(Each);
    Result.IsLinear &= Checker.isLinear(Each, Classes);
    if (isLoop(It.RunBy) && It.RunBy != Runner::Thread && Each.IsWritten)
      Result.AllowsAnyOrder &= Checker.ownsItsElements(Each);
  }
  for (const Carried &Each : It.findCarried(F))
    Result.Copied.push_back(Each.Variable);
  return std::move(Result);
}

} // namespace cuda_vectorize
