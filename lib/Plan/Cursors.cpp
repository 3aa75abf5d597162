// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gathers the sites of a body into cursors, and the divisions that its lanes
/// can share. All of it is belief, which the probes test.

#include "Planner.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Cost/Strides.h"

using namespace clang;

namespace cuda_vectorize {

namespace {

/// A site whose address is `Base` plus its tap, in bytes.
struct Candidate {
  Cursor::Member Member;
  Polynomial Base, Items, Lines = 1;
  int64_t Every = 1;
  /// Its taps, as the short loops around it go round.
  std::set<int64_t> Taps;
};

} // namespace

static bool isWritten(const Trace &T, const Site &S) {
  return llvm::any_of(S.Events,
                      [&](EventId Id) { return T.Events[Id].isWrite(); });
}

/// A short loop around the site chooses among its taps if it moves by a few
/// elements, and else among lines.
static bool spreadOverLoop(const Planner &P, ScopeId In, int64_t Size,
                           Candidate &C) {
  const Trace &T = P.T;
  auto IsOfLoop = [&](SymbolId Id) { return variesIn(T, Id, In); };
  if (T.Scopes[In].What != Scope::Kind::Loop || !C.Base.mentions(IsOfLoop))
    return true;
  if (!T.Scopes[In].isShortLoop())
    return false;
  const CountedLoop &Loop = *T.Scopes[In].Counted;
  const Polynomial Counter = Polynomial::of(Loop.Counter);
  const int64_t Trips = *T.Symbols.valueOf(*Loop.Trips),
                First = Loop.FirstValue.constantTerm(),
                Step = Loop.Step.constantTerm(),
                Slope = C.Base.coefficientOf(Loop.Counter)
                            .value_or(0)
                            .asConstant()
                            .value_or(0);
  if (Slope != 0 && Slope % Size == 0 &&
      std::abs(Slope * Step) <= WidestWindow * Size &&
      !(C.Base - Counter * Slope).mentions(IsOfLoop)) {
    C.Base = C.Base - Counter * Slope;
    C.Member.Tap = C.Member.Tap + Counter * (Slope / Size);
    for (int64_t Tap : std::exchange(C.Taps, {}))
      for (int64_t K : llvm::seq(Trips))
        C.Taps.insert(Tap + (First + K * Step) * Slope / Size);
    return true;
  }
  C.Member.Line = C.Member.Line + (Counter - First) * Step * C.Lines;
  C.Lines = C.Lines * *Loop.Trips;
  return std::abs(Step) == 1;
}

static std::optional<Candidate> makeCandidate(const Planner &P,
                                              const Iteration &It,
                                              LaneGuesses &Guesses, SiteId Id,
                                              Pace Moves) {
  const Trace &T = P.T;
  const Site &S = T.Sites[Id];
  const int64_t Size = P.sizeOf(S.Type);
  Candidate C{.Member = {.Id = Id, .IsWritten = isWritten(T, S)},
              .Base = Guesses.straighten(Trace::flatten(S.Address)),
              .Items = Moves.Amount,
              .Every = Moves.Every,
              .Taps = {0}};
  // As `C` in `i * C + c`, so that it suits each instantiation.
  if (std::optional<Polynomial> Slope =
          C.Base.coefficientOf(It.Counter).value_or(0).dividedBy(Size);
      Slope && T.Symbols.valueOf(*Slope) == Moves.Amount &&
      T.Symbols.spell(*Slope))
    C.Items = *Slope;
  if (const int64_t Offset = C.Base.constantTerm();
      Moves.Amount != 0 && Offset % Size == 0) {
    C.Base = C.Base - Offset;
    C.Member.Tap = Offset / Size;
    C.Taps = {Offset / Size};
  }
  for (ScopeId In = S.Scope; In > It.Within; In = T.Scopes[In].Parent)
    if (!spreadOverLoop(P, In, Moves.Amount ? Size : INT32_MAX, C))
      return std::nullopt;
  return T.Symbols.valueOf(C.Lines) <= MostLines ? std::optional(C)
                                                 : std::nullopt;
}

/// Whether it loads what the lane has surely just stored through the cursor.
static bool readsOwnStore(const Planner &P, ArrayRef<Candidate> Near,
                          EventId Access) {
  const Trace &T = P.T;
  const Event &Load = T.Events[Access];
  return !Load.isWrite() && llvm::any_of(Near, [&](const Candidate &Each) {
    const Site &S = T.Sites[Each.Member.Id];
    return isa<BuiltinType>(S.Type.getCanonicalType()) &&
           P.hasFixedType(S.Handle) && llvm::any_of(S.Events, [&](EventId Id) {
             const Event &Store = T.Events[Id];
             return Id < Access && Store.isWrite() && !Store.Address.Wrapped &&
                    !Load.Address.Wrapped &&
                    Trace::flatten(Store.Address) ==
                        Trace::flatten(Load.Address) &&
                    Store.Bytes == Load.Bytes &&
                    Store.Bytes == P.sizeOf(S.Type) &&
                    T.isWithin(Load.Scope, Store.Scope);
           });
  });
}

/// Makes a cursor of sites with one base, whose taps lie close together.
static std::optional<Cursor> makeCursor(const Planner &P,
                                        ArrayRef<Candidate> Near) {
  const Trace &T = P.T;
  const Candidate &Sample = Near.front();
  std::set<int64_t> Taps, Stored, Places;
  Cursor C{.Items = Sample.Items, .Lines = Sample.Lines, .Every = Sample.Every};
  for (const Candidate &Each : Near) {
    Taps.insert(Each.Taps.begin(), Each.Taps.end());
    if (Each.Member.IsWritten)
      Stored.insert(Each.Taps.begin(), Each.Taps.end());
    for (EventId Id : T.Sites[Each.Member.Id].Events)
      if (!readsOwnStore(P, Near, Id))
        (T.Events[Id].isWrite() ? C.IsWritten : C.IsRead) = true;
  }
  const int64_t Items = std::max<int64_t>(*T.Symbols.valueOf(C.Items), 1),
                Size = P.sizeOf(T.Sites[Sample.Member.Id].Type),
                Round = std::max<int64_t>(WidestWord / Size, 1),
                Origin =
                    *Taps.rbegin() - llvm::mod(*Taps.rbegin(), Round * Items);
  for (int64_t Tap : Taps)
    Places.insert(llvm::mod(Tap - Origin, Items));
  C.Before = std::max<int64_t>(Origin - *Taps.begin(), 0);
  C.After = std::max<int64_t>(*Taps.rbegin() - Origin - Items + 1, 0);
  if (Origin < *Taps.begin() || std::ssize(Places) != Items ||
      std::max(C.Before, C.After) > WidestWindow ||
      (C.Before + C.After != 0 && (C.IsWritten || C.Every != 1)) ||
      (C.IsWritten && Stored != Taps))
    return std::nullopt;
  for (const Candidate &Each : Near) {
    C.Members.push_back(Each.Member);
    C.Members.back().Tap = Each.Member.Tap - Origin;
  }
  llvm::sort(C.Members,
             [](const auto &A, const auto &B) { return A.Id < B.Id; });
  return C;
}

/// Whether the site is to have a cursor, and at which pace.
static std::optional<Pace> choosePace(Planner &P, const Iteration &It,
                                      LaneGuesses &Guesses, SiteId Id,
                                      const Precedent *Beliefs) {
  const Trace &T = P.T;
  const Site &S = T.Sites[Id];
  if (S.Parent || !P.isAvailable(Id) || !policyOf(T, S) ||
      !T.seemsGlobal(S.Address))
    return std::nullopt;
  const bool Stores = isWritten(T, S);
  if (const std::optional<Reason> Why = whyNoCursor(P, Id);
      Why || (!Stores && Guesses.dependsOnData(S.Scope, S.Events.front()))) {
    P.refuse(Id, Obstacle{Why.value_or(Reason::Conditional),
                          S.Handle->getBeginLoc()});
    return std::nullopt;
  }
  if (Beliefs && Beliefs->Paces.contains(S.Handle->getExprLoc()))
    return Beliefs->Paces.at(S.Handle->getExprLoc());
  const std::optional<Pace> Moves = Guesses.paceOf(S);
  // A compiler loads once what all lanes read, unless something is in its way.
  if (Moves && Moves->Amount == 0 && !Stores && !S.Hint &&
      !mayFollowStore(T, It, S.Events.back()))
    return std::nullopt;
  return Moves;
}

std::vector<Cursor> findCursors(Planner &P, const Iteration &It,
                                LaneGuesses &Guesses, Precedent *Beliefs) {
  const Trace &T = P.T;
  std::map<std::tuple<Polynomial, Polynomial, Polynomial, int64_t, std::string,
                      StringRef>,
           std::vector<Candidate>>
      ByBase;
  for (SiteId Id :
       llvm::seq(It.Body.front().FirstSite, It.Body.back().EndSite)) {
    const std::optional<Pace> Moves = choosePace(P, It, Guesses, Id, Beliefs);
    if (Beliefs)
      Beliefs->Paces.emplace(T.Sites[Id].Handle->getExprLoc(), Moves);
    if (Moves)
      if (std::optional<Candidate> C =
              makeCandidate(P, It, Guesses, Id, *Moves))
        ByBase[{C->Base, C->Items, C->Lines, C->Every,
                T.Sites[Id]
                    .Type.getCanonicalType()
                    .getUnqualifiedType()
                    .getAsString(),
                policyOf(T, T.Sites[Id])->Name}]
            .push_back(*C);
  }

  std::vector<Cursor> Found;
  for (std::vector<Candidate> &All : llvm::make_second_range(ByBase)) {
    llvm::stable_sort(All, [](const Candidate &A, const Candidate &B) {
      return *A.Taps.begin() < *B.Taps.begin();
    });
    for (ArrayRef<Candidate> Rest = All; !Rest.empty();) {
      int64_t Reach = *Rest.front().Taps.begin();
      const ArrayRef<Candidate> Near = Rest.take_while([&](const Candidate &C) {
        const bool IsNear = *C.Taps.begin() <= Reach + WidestWindow;
        Reach = std::max(Reach, *C.Taps.rbegin());
        return IsNear;
      });
      Rest = Rest.drop_front(Near.size());
      if (std::optional<Cursor> C = makeCursor(P, Near))
        Found.push_back(std::move(*C));
      else
        for (const Candidate &Each : Near)
          P.refuse(Each.Member.Id,
                   Obstacle{Reason::NotWhole,
                            T.Sites[Each.Member.Id].Handle->getBeginLoc()});
    }
  }
  llvm::sort(Found, [](const Cursor &A, const Cursor &B) {
    return A.Members.front().Id < B.Members.front().Id;
  });
  markOptional(P, It, Found);
  return Found;
}

/// Whether a helper's operator can take the place of the built-in one.
static bool canShare(const Planner &P, const BinaryOperator &Op) {
  const bool IsExact = P.T.Arguments.Kind == Variation::None;
  // Another build's macro may lack parentheses, and so be no operand.
  const SourceLocation Divisor = Op.getRHS()->getBeginLoc();
  return !Op.getOperatorLoc().isMacroID() &&
         (Divisor.isFileID() ||
          P.otherBuilds().ofToken(Divisor) == Variation::None) &&
         P.Src.spanOf(Op.getRHS()->getSourceRange()) &&
         (!Op.isAssignmentOp() || variableOf(Op.getLHS())) &&
         llvm::all_of(ArrayRef{Op.getLHS(), Op.getRHS()}, [&](const Expr *E) {
           const QualType Type = E->IgnoreUnlessSpelledInSource()->getType();
           return Type->isBuiltinType() && Type->isIntegerType() &&
                  !Type.isVolatileQualified() && !E->refersToBitField() &&
                  (IsExact ? P.otherBuilds().ofTypeOf(*E) == Variation::None
                           : P.hasFixedType(E));
         });
}

std::optional<std::vector<SharedDivision>>
followDivisions(const Planner &P, const Precedent &Beliefs) {
  std::vector<SharedDivision> Found;
  for (const auto &[Places, Text] :
       llvm::zip_equal(Beliefs.Divisions, Beliefs.Divisors)) {
    SharedDivision Shared{.Items = Text.Items, .IsInLoop = Text.IsInLoop};
    size_t Written = 0;
    forEachNode(P.T.Function->getBody(), [&](const Stmt *S) {
      const auto *Op = dyn_cast<BinaryOperator>(S);
      Written += Op ? Places.contains(Op->getOperatorLoc())
                    : isa<CXXOperatorCallExpr>(S) &&
                          Places.contains(cast<Expr>(S)->getExprLoc());
    });
    for (const Division &Each : P.T.Divisions)
      if (Each.Operator && Places.contains(Each.Operator->getOperatorLoc()) &&
          canShare(P, *Each.Operator))
        Shared.Uses.push_back(&Each);
    if (Shared.Uses.size() != Written)
      return std::nullopt;
    if (Written != 0)
      Found.push_back(std::move(Shared));
  }
  return Found;
}

std::vector<SharedDivision> findSharedDivisions(const Planner &P,
                                                const Iteration &It,
                                                LaneGuesses &Guesses) {
  const Trace &T = P.T;
  llvm::MapVector<std::pair<Polynomial, Polynomial>, SharedDivision,
                  std::map<std::pair<Polynomial, Polynomial>, unsigned>>
      ByOperands;
  for (const Division &Each : T.Divisions) {
    const std::optional<Pace> Dividend = Guesses.paceOf(Each.Dividend);
    const std::optional<int64_t> Number = T.Symbols.valueOf(Each.Divisor);
    const std::optional<ScopeId> Loop = outermostLoop(T, Each.Scope, It.Within);
    // A compiler sees for itself what a power of two does to a round index.
    if (!Each.Operator || !Dividend || Dividend->Amount == 0 ||
        Guesses.paceOf(Each.Divisor) != Pace() ||
        (Number && (llvm::isPowerOf2_64(*Number) ||
                    *Number % (WidestWord * Dividend->Amount) != 0)) ||
        (Loop && (*Loop != Each.Scope || !T.Scopes[*Loop].DividedDown ||
                  T.Symbols.uncut(Each.Dividend).asSymbol() !=
                      T.Scopes[*Loop].DividedDown)) ||
        (!isWholeKernel(It.RunBy) && !T.isWithin(Each.Scope, It.Within)) ||
        Guesses.steadyScopeAround(Each.Scope) != Each.Scope ||
        !canShare(P, *Each.Operator))
      continue;
    SharedDivision &Shared = ByOperands[{Each.Dividend, Each.Divisor}];
    Shared.Items = Dividend->Amount;
    Shared.IsInLoop = Loop.has_value();
    if (Shared.Uses.empty() ||
        P.Context.hasSameType(Shared.Uses.front()->Type, Each.Type))
      Shared.Uses.push_back(&Each);
  }
  std::vector<SharedDivision> Found;
  llvm::append_range(Found, llvm::make_second_range(ByOperands));
  return Found;
}

} // namespace cuda_vectorize
