// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Aliasing, invariance and control dependence.

#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"

using namespace clang;

namespace cuda_vectorize {

bool Trace::isWithin(ScopeId Inner, ScopeId Outer) const {
  while (Inner > Outer)
    Inner = Scopes[Inner].Parent;
  return Inner == Outer;
}

const Expr *Trace::patternOf(const Expr *E) const {
  return Patterns.lookup({E->getBeginLoc(), E->getEndLoc()});
}

const Evaluation *Trace::evaluationOf(const Expr *E) const {
  auto Known = EvaluationIndex.find(E);
  return Known == EvaluationIndex.end() ? nullptr : &Evaluations[Known->second];
}

bool Trace::staysIn(const Expr *E, ArrayRef<Space> Spaces) const {
  const Evaluation *When = evaluationOf(E);
  return When && llvm::all_of(eventsIn(When->Events), [&](const Event &Each) {
           return llvm::is_contained(Spaces, spaceOf(Each.Address));
         });
}

bool Trace::isNeverWritten(EventId Read) const {
  const Event &Own = Events[Read];
  if (Own.What != Event::Kind::Read || !Own.Address.Root)
    return false;
  const Symbol &Holder = Symbols[*Own.Address.Root];
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Holder.Origin);
  if (Holder.What != Symbol::Kind::Object || !Parameter ||
      Parameter->getDeclContext() != Function)
    return Holder.PointsTo == Space::Constant;
  return llvm::none_of(Events, [&](const Event &Other) {
    return mayClobber(*this, Other, Own);
  });
}

bool Trace::onlyReadsConstants(const Expr *E) const {
  const Evaluation *When = evaluationOf(E);
  return When &&
         llvm::all_of(llvm::seq(When->Events.Begin, When->Events.End),
                      [&](EventId Id) {
                        return spaceOf(Events[Id].Address) == Space::Private ||
                               isNeverWritten(Id);
                      });
}

bool Trace::mayBeOutOfBounds(const Event &Access) const {
  return !llvm::is_contained({Space::Private, Space::Local, Space::Constant},
                             spaceOf(Access.Address)) ||
         !Access.Address.Sum.asConstant();
}

bool Trace::mayBeOutOfBounds(const Expr *E) const {
  const Evaluation *When = evaluationOf(E);
  return !When || llvm::any_of(eventsIn(When->Events), [&](const Event &Each) {
    return mayBeOutOfBounds(Each);
  });
}

Space Trace::spaceOf(const Value &Address) const {
  return Address.Root ? Symbols[*Address.Root].PointsTo : Space::Unknown;
}

const VarDecl *Trace::variableAt(const Value &Address) const {
  return Address.Root && Symbols[*Address.Root].What == Symbol::Kind::Object
             ? dyn_cast_or_null<VarDecl>(Symbols[*Address.Root].Origin)
             : nullptr;
}

bool Trace::mayBeSkipped(const Site &S, ScopeId Loop) const {
  return Scopes[Loop].What == Scope::Kind::Loop && !S.Events.empty() &&
         llvm::any_of(eventsIn({Scopes[Loop].Events.Begin, S.Events.back()}),
                      [&](const Event &E) { return E.continues(Loop); });
}

const Block *Trace::blockOf(const Stmt *Body) const {
  const auto *Braces = dyn_cast<CompoundStmt>(Body);
  const Stmt *First = Braces ? Braces->body_front() : Body;
  auto Found = llvm::find_if(Blocks, [&](const Block &Each) {
    return !Each.Steps.empty() && Each.Steps.front().Statement == First;
  });
  return Found == Blocks.end() ? nullptr : &*Found;
}

bool Trace::mayBeGlobal(const Value &Address) const {
  return Address.Root && (spaceOf(Address) == Space::Global ||
                          spaceOf(Address) == Space::Unknown);
}

Guesses Trace::guess(const Value &V) const {
  Polynomial Whole = flatten(V);
  return {.Bits = Symbols.likelyBitsOf(Whole),
          .Varies = Symbols.varianceOf(Whole),
          .Stride = Symbols.strideOf(Whole),
          .PointsTo = !V.Root || spaceOf(V) != Space::Unknown
                          ? spaceOf(V)
                          : Symbols[*V.Root].Likely.PointsTo};
}

bool Trace::seemsGlobal(const Value &Address) const {
  return mayBeGlobal(Address) &&
         llvm::is_contained({Space::Global, Space::Unknown},
                            Symbols[*Address.Root].Likely.PointsTo);
}

Polynomial Trace::flatten(const Value &Address) {
  return Address.Root ? Address.Sum + Polynomial::of(*Address.Root)
                      : Address.Sum;
}

/// Whether the linker, or the launch, may give two variables one address.
static bool mayShareStorage(const Symbol &A, const Symbol &B) {
  if (A.PointsTo != B.PointsTo || A.PointsTo == Space::Local)
    return false;
  const auto *First = cast<VarDecl>(A.Origin),
             *Second = cast<VarDecl>(B.Origin);
  if (A.PointsTo == Space::Shared)
    return First->hasExternalStorage() && Second->hasExternalStorage();
  return First->getDeclName() == Second->getDeclName() ||
         llvm::any_of(ArrayRef{First, Second}, [](const VarDecl *Each) {
           return Each->getMostRecentDecl()->hasAttr<AsmLabelAttr>() ||
                  Each->getMostRecentDecl()->hasAttr<AliasAttr>();
         });
}

static Overlap overlapOfRoots(const Symbol &A, const Symbol &B, bool InKernel) {
  bool AIsObject = A.What == Symbol::Kind::Object;
  bool BIsObject = B.What == Symbol::Kind::Object;
  if (AIsObject && BIsObject)
    return mayShareStorage(A, B) ? Overlap::Maybe : Overlap::No;
  if (BIsObject)
    return overlapOfRoots(B, A, InKernel);
  if (AIsObject && B.IsIncoming &&
      (A.PointsTo == Space::Local || (InKernel && A.PointsTo == Space::Shared)))
    return Overlap::No;
  // A pointer of unknown origin may be derived from the restricted one.
  if ((A.IsRestrict && B.IsIncoming) ||
      (B.IsRestrict && (A.IsIncoming || AIsObject)))
    return Overlap::NotByRestrict;
  return Overlap::Maybe;
}

static std::optional<Interval> hullOf(const Footprint &F, int64_t Bytes) {
  Interval Hull{F.Offset, F.Offset + Bytes};
  for (const Footprint::Dimension &D : F.Dimensions) {
    std::optional<int64_t> Extent = (D.Stride * (D.Trips - 1)).asConstant();
    if (!Extent)
      return std::nullopt;
    Hull.Max += *Extent;
  }
  return Hull;
}

static Overlap overlapOfDifferentRoots(const Trace &T, const Event &A,
                                       const Event &B) {
  auto IsSealed = [&](const Event &E) {
    if (!E.Address.Root)
      return false;
    const Symbol &S = T.Symbols[*E.Address.Root];
    return S.What == Symbol::Kind::Object &&
           (S.PointsTo == Space::Private || S.PointsTo == Space::Constant);
  };
  if (IsSealed(A) || IsSealed(B))
    return Overlap::No;
  if (!A.Address.Root || !B.Address.Root)
    return Overlap::Maybe;
  return overlapOfRoots(T.Symbols[*A.Address.Root], T.Symbols[*B.Address.Root],
                        T.Function->hasAttr<CUDAGlobalAttr>());
}

Overlap overlapOf(const Trace &T, const Event &A, const Event &B,
                  ScopeId Within) {
  if (!A.Address.Root || A.Address.Root != B.Address.Root)
    return overlapOfDifferentRoots(T, A, B);
  std::optional<Footprint> FA = footprintOf(T, A.Address, Within);
  std::optional<Footprint> FB = footprintOf(T, B.Address, Within);
  if (!FA || !FB || FA->Base != FB->Base)
    return Overlap::Maybe;
  std::optional<Interval> HA = hullOf(*FA, A.Bytes), HB = hullOf(*FB, B.Bytes);
  return HA && HB && (HA->Max <= HB->Min || HB->Max <= HA->Min)
             ? Overlap::No
             : Overlap::Likely;
}

// The language's aliasing rule, used only to tell that an index or a pointer
// read twice is the same, and only across these three kinds of scalar.
static bool typesMayAlias(QualType Written, QualType Read) {
  if (Written.isNull() || Read.isNull() || Read->isCharType() ||
      Read->isEnumeralType() ||
      !(Read->isIntegerType() || Read->isPointerType()))
    return true;
  const RecordDecl *Record = Written->getAsRecordDecl();
  if (Record && isNumber(Written)) // A half, whatever it keeps its bits in.
    return Record->getASTContext().getTypeSize(Read) <= 16;
  if (Record && !Record->isUnion() &&
      (!isa<CXXRecordDecl>(Record) ||
       cast<CXXRecordDecl>(Record)->getNumBases() == 0))
    return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
      return typesMayAlias(Field->getType(), Read);
    });
  if (Written->isRealFloatingType())
    return false;
  if (Written->isIntegerType() && !Written->isCharType() &&
      !Written->isEnumeralType())
    return !Read->isPointerType();
  return true;
}

bool mayClobber(const Trace &T, const Event &Other, const Event &Load) {
  if (Other.What == Event::Kind::Barrier)
    return !Other.IsAssertion &&
           overlapOfDifferentRoots(T, Other, Load) != Overlap::No;
  if (!Other.isWrite())
    return false;
  if (!Other.Address.Root || Other.Address.Root != Load.Address.Root)
    return overlapOfDifferentRoots(T, Other, Load) == Overlap::Maybe &&
           (Other.HasGenericType || Load.HasGenericType ||
            typesMayAlias(Other.Type, Load.Type));
  std::optional<int64_t> A = Other.Address.Sum.asConstant();
  std::optional<int64_t> B = Load.Address.Sum.asConstant();
  return !A || !B || (*A < *B + Load.Bytes && *B < *A + Other.Bytes);
}

std::optional<ScopeId> outermostLoop(const Trace &T, ScopeId Inner,
                                     ScopeId Within) {
  std::optional<ScopeId> Loop;
  for (; Inner > Within; Inner = T.Scopes[Inner].Parent)
    if (T.Scopes[Inner].What == Scope::Kind::Loop)
      Loop = Inner;
  return Inner == Within ? Loop : std::nullopt;
}

static bool isClobberedIn(const Trace &T, EventId Load, ScopeId Loop) {
  EventRange Range = T.Scopes[Loop].Events;
  return Range.contains(Load) &&
         llvm::any_of(llvm::seq(Range.Begin, Range.End), [&](EventId Other) {
           return mayClobber(T, T.Events[Other], T.Events[Load]);
         });
}

bool variesIn(const Trace &T, SymbolId Id, ScopeId Loop) {
  const Symbol &S = T.Symbols[Id];
  return T.isWithin(S.Home, Loop) || llvm::any_of(S.Loads, [&](EventId Load) {
           return isClobberedIn(T, Load, Loop);
         });
}

bool variesWithin(const Trace &T, SymbolId Id, ScopeId Within) {
  const Symbol &S = T.Symbols[Id];
  return outermostLoop(T, S.Home, Within) ||
         llvm::any_of(S.Loads, [&](EventId Load) {
           std::optional<ScopeId> Loop =
               outermostLoop(T, T.Events[Load].Scope, Within);
           return Loop && isClobberedIn(T, Load, *Loop);
         });
}

bool oneSurelyRuns(const Trace &T, ArrayRef<ScopeId> Scopes, ScopeId Within) {
  // Children have greater ids, so the greatest has heard from all of them.
  std::set<ScopeId> Reached(Scopes.begin(), Scopes.end());
  std::set<ScopeId> Pending = Reached;
  while (!Pending.empty()) {
    ScopeId Id = Pending.extract(std::prev(Pending.end())).value();
    if (Id <= Within)
      return Id == Within;
    const Scope &S = T.Scopes[Id];
    if (S.isShortLoop() ||
        (S.Alternative && Reached.contains(*S.Alternative))) {
      Reached.insert(S.Parent);
      Pending.insert(S.Parent);
    }
  }
  return false;
}

std::optional<std::vector<int64_t>> Footprint::offsets() const {
  constexpr size_t MostOffsets = 1024;
  std::vector<int64_t> All{Offset};
  for (const Dimension &D : Dimensions) {
    std::optional<int64_t> Stride = D.Stride.asConstant();
    std::optional<int64_t> Trips = D.Trips.asConstant();
    if (!Stride || !Trips || All.size() * *Trips > MostOffsets)
      return std::nullopt;
    for (size_t K = 0, End = All.size() * (*Trips - 1), Inner = All.size();
         K != End; ++K)
      All.push_back(All[All.size() - Inner] + *Stride);
  }
  return All;
}

std::optional<Footprint> footprintOf(const Trace &T, const Value &Address,
                                     ScopeId Within) {
  std::set<ScopeId> Loops;
  bool IsIrregular = Trace::flatten(Address).mentions([&](SymbolId Id) {
    const Symbol &S = T.Symbols[Id];
    if (!variesWithin(T, Id, Within))
      return false;
    Loops.insert(S.Home);
    return S.What != Symbol::Kind::Counter || !T.Scopes[S.Home].isShortLoop();
  });
  if (IsIrregular)
    return std::nullopt;

  Footprint F{.Base = Address.Sum};
  for (ScopeId Id : Loops) {
    const CountedLoop &Loop = *T.Scopes[Id].Counted;
    std::optional<Polynomial> Slope = F.Base.coefficientOf(Loop.Counter);
    std::optional<int64_t> Stride =
        Slope ? T.Symbols.valueOf(*Slope * Loop.Step) : std::nullopt;
    if (!Stride || *Stride == 0)
      return std::nullopt;
    Polynomial Last = Loop.FirstValue + Loop.Step * (*Loop.Trips - 1);
    F.Base =
        F.Base.substitute(Loop.Counter, *Stride > 0 ? Loop.FirstValue : Last);
    F.Dimensions.push_back(
        {Id, *Slope * Loop.Step * (*Stride > 0 ? 1 : -1), *Loop.Trips});
  }
  llvm::stable_sort(F.Dimensions, [&](const auto &A, const auto &B) {
    return T.Symbols.valueOf(A.Stride) < T.Symbols.valueOf(B.Stride);
  });
  F.Offset = F.Base.constantTerm();
  F.Base = F.Base - F.Offset;
  return F;
}

} // namespace cuda_vectorize
