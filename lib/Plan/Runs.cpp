// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds dense, aligned runs of elements that are accessed whatever happens.

#include "Planner.h"

using namespace clang;

namespace cuda_vectorize {

namespace {

struct Placed {
  SiteId Id = 0;
  Footprint Where;
  std::vector<int64_t> Lanes;
};

class RunFinder {
public:
  RunFinder(Planner &P, ScopeId Within, const Site &Sample)
      : P(P), T(P.T), Within(Within), Sample(Sample),
        Size(P.sizeOf(Sample.Type)) {}

  void findElementRuns(std::vector<Placed> &Sites);
  void findRecords(std::vector<Placed> &Sites);
  void findGenericRuns(std::vector<Placed> Sites);

  std::vector<Group> Found;

private:
  enum class Role : uint8_t { Read, Written, Neither };
  Role roleOf(ArrayRef<SiteId> Sites) const;
  void takeRun(std::vector<Placed> &Sites, int64_t First, int64_t End);
  Group makeGroup(std::vector<SiteId> Sites, Polynomial Lowest,
                  Polynomial Count, int64_t Word) const;

  Planner &P;
  const Trace &T;
  ScopeId Within;
  const Site &Sample;
  int64_t Size;
};

} // namespace

static bool hasEvent(const Trace &T, SiteId Id, Event::Kind What) {
  return llvm::any_of(T.Sites[Id].Events,
                      [&](EventId E) { return T.Events[E].What == What; });
}

RunFinder::Role RunFinder::roleOf(ArrayRef<SiteId> Sites) const {
  ElementUse Use = useOfElement(P, Sites, Within);
  if (!Use.IsSurelyTouched || !Use.SurelyWritten) {
    P.refuse(Sites, Obstacle{Reason::Conditional});
    return Role::Neither;
  }
  if (!Use.IsWritten)
    return Role::Read;
  return Use.IsWrittenWhole ? Role::Written : Role::Neither;
}

Group RunFinder::makeGroup(std::vector<SiteId> Sites, Polynomial Lowest,
                           Polynomial Count, int64_t Word) const {
  Group G{.Sites = std::move(Sites),
          .Lowest = std::move(Lowest),
          .Count = std::move(Count),
          .Word = Word};
  llvm::sort(G.Sites);
  for (SiteId Id : G.Sites) {
    G.IsRead |= hasEvent(T, Id, Event::Kind::Read);
    G.IsWritten |= hasEvent(T, Id, Event::Kind::Write);
  }
  G.IsAlreadyWide = P.naturalWidthOf(Sample) >= Word;
  return G;
}

/// Takes the aligned parts of lanes `[First, End)` out of `Sites`.
void RunFinder::takeRun(std::vector<Placed> &Sites, int64_t First,
                        int64_t End) {
  auto Overlaps = [&](const Placed &S) {
    return S.Lanes.back() >= First && S.Lanes.front() < End;
  };
  auto Any = llvm::find_if(Sites, Overlaps);
  if (End - First < 2 || Any == Sites.end())
    return;
  Polynomial Base = Any->Where.Base + llvm::mod(Any->Where.Offset, Size);
  auto WordAt = [&](int64_t Lane) {
    return likelyWordAt(
        T, {.Sum = Base + Lane * Size, .Root = Sample.Address.Root});
  };

  // Merging must beat what one element gives.
  for (int64_t Word = WidestWord; Word >= NarrowestWord && Size % Word != 0;
       Word /= 2) {
    int64_t Unit = std::lcm(Size, Word) / Size, From = First;
    while (From < End && From < First + Unit && WordAt(From) < Word)
      ++From;
    int64_t To = From + std::min(End - From, LongestRun / Size) / Unit * Unit;
    auto IsInside = [&](const Placed &S) {
      return S.Lanes.front() >= From && S.Lanes.back() < To;
    };
    auto IsCut = [&](const Placed &S) {
      return !IsInside(S) && llvm::any_of(S.Lanes, [&](int64_t Lane) {
        return Lane >= From && Lane < To;
      });
    };
    if (To <= From || WordAt(From) < Word || llvm::any_of(Sites, IsCut))
      continue;
    std::vector<SiteId> Members;
    for (const Placed &S : Sites)
      if (IsInside(S))
        Members.push_back(S.Id);
    Group Run = makeGroup(Members, Base + From * Size, To - From, Word);
    if (std::optional<Obstacle> NoGain = weighRun(P, Run))
      P.refuse(Members, *NoGain);
    else
      Found.push_back(std::move(Run));
    llvm::erase_if(Sites, IsInside);
    takeRun(Sites, First, From);
    return takeRun(Sites, To, End);
  }

  Obstacle Why = whyNotMerged(P, Sample, End - First);
  for (const Placed &S : Sites)
    if (Overlaps(S))
      P.refuse(S.Id, Why);
}

void RunFinder::findElementRuns(std::vector<Placed> &Sites) {
  std::map<int64_t, std::vector<SiteId>> ByLane;
  for (const Placed &S : Sites)
    for (int64_t Lane : S.Lanes)
      ByLane[Lane].push_back(S.Id);
  if (ByLane.size() < 2)
    return;
  int64_t First = 0, End = 0;
  Role Current = Role::Neither;
  for (const auto &[Lane, Users] : ByLane) {
    Role Next = roleOf(Users);
    if (Lane != End || Next != Current) {
      if (Current != Role::Neither)
        takeRun(Sites, First, End);
      First = Lane;
    }
    Current = Next;
    End = Lane + 1;
  }
  if (Current != Role::Neither)
    takeRun(Sites, First, End);
}

void RunFinder::findRecords(std::vector<Placed> &Sites) {
  std::map<int64_t, std::vector<SiteId>> ByElement;
  for (const Placed &S : Sites)
    if (S.Where.Dimensions.empty())
      ByElement[S.Where.Offset].push_back(S.Id);
  for (const auto &[Offset, Users] : ByElement) {
    const Value &Address = T.Sites[Users.front()].Address;
    int64_t Word = std::min<int64_t>(likelyWordAt(T, Address),
                                     llvm::MinAlign(Size, WidestWord));
    Group G = makeGroup(Users, Address.Sum, 1, Word);
    G.Kind = Shape::Record;
    ElementUse Use = useOfElement(P, Users, Within);
    Obstacles Against = checkRecord(P, G, Use);
    if (std::optional<Obstacle> NoGain = weighRecord(P, G))
      Against.insert(Against.begin(), *NoGain);
    P.refuse(Users, Against);
    if (!Against.empty())
      continue;
    if (G.IsWritten && !Use.IsWrittenWhole)
      G.WrittenPart = Use.SurelyWritten;
    Found.push_back(std::move(G));
    llvm::erase_if(Sites, [&](const Placed &S) {
      return S.Where.Dimensions.empty() && S.Where.Offset == Offset;
    });
  }
}

/// Loops with generic bounds must be dense for any bound: each stride is the
/// extent of what lies inside it.
void RunFinder::findGenericRuns(std::vector<Placed> Sites) {
  auto ExtentOf = [](const Footprint &F) -> std::optional<Polynomial> {
    // Two loops that never run would have a positive product.
    if (llvm::count_if(F.Dimensions, [](const Footprint::Dimension &D) {
          return D.Trips.subtracts();
        }) > 1)
      return std::nullopt;
    Polynomial Extent = F.Dimensions.front().Stride;
    for (const Footprint::Dimension &D : F.Dimensions) {
      if (D.Stride != Extent)
        return std::nullopt;
      Extent = Extent * D.Trips;
    }
    return Extent;
  };
  std::map<std::pair<Polynomial, int64_t>,
           std::map<int64_t, std::vector<SiteId>>>
      ByShape;
  for (const Placed &S : Sites)
    if (std::optional<Polynomial> Extent = ExtentOf(S.Where);
        Extent && S.Where.Dimensions.front().Stride.asConstant())
      ByShape[{*Extent, S.Where.Dimensions.front().Stride.constantTerm()}]
             [S.Where.Offset]
                 .push_back(S.Id);

  for (const auto &[Shape, ByOffset] : ByShape) {
    const auto &[Extent, Stride] = Shape;
    int64_t Lowest = ByOffset.begin()->first, Next = Lowest,
            Bytes = T.Symbols.valueOf(Extent).value_or(0);
    Role Common = roleOf(ByOffset.begin()->second);
    std::vector<SiteId> Members;
    for (const auto &[Offset, Users] : ByOffset)
      if (Offset == Next && Next < Lowest + Stride && roleOf(Users) == Common) {
        llvm::append_range(Members, Users);
        Next += Size;
      }
    Polynomial Start = Sites.front().Where.Base + Lowest;
    int64_t Word = std::min<int64_t>(
        likelyWordAt(T, {.Sum = Start, .Root = Sample.Address.Root}),
        llvm::MinAlign(Bytes, WidestWord));
    std::optional<Polynomial> Count = Extent.dividedBy(Size);
    if (Next == Lowest + Stride && Common != Role::Neither && Count &&
        Bytes <= LongestRun && Word >= NarrowestWord &&
        Word > P.Context.getTypeAlignInChars(Sample.Type).getQuantity())
      Found.push_back(makeGroup(Members, Start, *Count, Word));
    else
      P.refuse(Members,
               Obstacle{Reason::NotDense, {}, std::to_string(LongestRun)});
  }
}

std::vector<Group> findRuns(Planner &P, ArrayRef<SiteId> Sites,
                            ScopeId Within) {
  const Site &Sample = P.T.Sites[Sites.front()];
  int64_t Size = P.sizeOf(Sample.Type);
  std::vector<Placed> Concrete, Generic;
  for (SiteId Id : Sites) {
    Placed S{
        Id,
        footprintOf(P.T, P.T.Sites[Id].Address, Within).value_or(Footprint()),
        {}};
    for (int64_t Offset : S.Where.offsets().value_or(std::vector<int64_t>()))
      S.Lanes.push_back(llvm::divideFloorSigned(Offset, Size));
    llvm::sort(S.Lanes);
    (S.Lanes.empty() ? Generic : Concrete).push_back(std::move(S));
  }

  RunFinder Finder(P, Within, Sample);
  Finder.findGenericRuns(std::move(Generic));
  Finder.findElementRuns(Concrete);
  if (checkFor(Sample) == Check::Struct)
    Finder.findRecords(Concrete);
  return std::move(Finder.Found);
}

} // namespace cuda_vectorize
