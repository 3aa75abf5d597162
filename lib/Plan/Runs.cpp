// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds dense, aligned runs of elements that are accessed whatever happens.

#include "Group.h"
#include "Records.h"

using namespace clang;

namespace cuda_vectorize {

/// The most bytes of one run; more would crowd the registers.
static constexpr int64_t LongestRun = 128;

int64_t likelyWordAt(const Trace &T, const Value &Address) {
  return std::min<int64_t>(
      WidestWord,
      static_cast<int64_t>(
          T.Symbols.likelyBitsOf(Trace::flatten(Address)).alignment()));
}

/// Whether one of the events happens to an element in each run of `Within`.

static bool surelyHappens(const Planner &P, ArrayRef<EventId> Events,
                          ScopeId Within) {
  const Trace &T = P.T;
  if (P.Opts.SkippedRule == Rule::Coverage)
    return !Events.empty();
  // Two branches complete each other only if they get there in one iteration.
  std::map<Polynomial, SmallVector<ScopeId>> ByAddress;
  for (EventId Id : Events) {
    const Event &E = T.Events[Id];
    bool MayNeverRun = false; // A generic loop may have no iterations.
    for (ScopeId In = E.Scope; In > Within; In = T.Scopes[In].Parent)
      if (const Scope &S = T.Scopes[In];
          S.isShortLoop() && !S.Counted->Trips->asConstant())
        MayNeverRun |= !E.Address.Sum.mentions(S.Counted->Counter);
    Polynomial Moving =
        E.Address.Sum.select([&](const Polynomial::Product &Factors) {
          return llvm::any_of(Factors, [&](SymbolId Factor) {
            return variesWithin(T, Factor, Within);
          });
        });
    if (!MayNeverRun)
      ByAddress[Moving == 0 ? Polynomial() : E.Address.Sum].push_back(E.Scope);
  }
  return llvm::any_of(ByAddress, [&](const auto &Entry) {
    return oneSurelyRuns(T, Entry.second, Within);
  });
}

ElementUse useOfElement(const Planner &P, ArrayRef<SiteId> Sites,
                        ScopeId Within) {
  const Trace &T = P.T;
  int64_t Size = P.sizeOf(T.Sites[Sites.front()].Type);
  ElementUse Use;
  SmallVector<EventId> Touching;
  std::vector<SmallVector<EventId, 2>> Writing(Size);
  bool WritesAreKnown = true, IsByField = false;
  for (SiteId Id : Sites)
    for (EventId Access : T.Sites[Id].Events) {
      const Event &E = T.Events[Access];
      Touching.push_back(Access);
      IsByField |= E.isWrite() && E.Bytes != Size;
      (E.isWrite() ? Use.IsWritten : Use.IsRead) = true;
      std::optional<Footprint> Inside = footprintOf(
          T, {.Sum = E.Address.Sum - T.Sites[Id].Address.Sum}, Within);
      // An index that is known only at run time would put the copy in memory.
      if (!Inside || !T.Symbols.valueOf(Inside->Base))
        return {.IsRead = true, .IsWritten = true};
      std::optional<std::vector<int64_t>> Offsets =
          Inside->Base == 0 ? Inside->offsets() : std::nullopt;
      WritesAreKnown &= Offsets || !E.isWrite();
      for (int64_t Offset : Offsets.value_or(std::vector<int64_t>())) {
        if (Offset < 0 ||
            Offset + E.Bytes > Size) // `data[1]` at the end of a header.
          return {.IsRead = true, .IsWritten = true};
        for (int64_t Byte = Offset; E.isWrite() && Byte != Offset + E.Bytes;
             ++Byte)
          Writing[Byte].push_back(Access);
      }
    }
  Use.IsSurelyTouched = surelyHappens(P, Touching, Within);
  llvm::BitVector Written(Size);
  for (int64_t Byte : llvm::seq(Size)) {
    Written[Byte] = !Writing[Byte].empty();
    if (Written[Byte] && (Byte == 0 || Writing[Byte] != Writing[Byte - 1]))
      WritesAreKnown &= surelyHappens(P, Writing[Byte], Within);
  }
  const Site &Sample = T.Sites[Sites.front()];
  if (WritesAreKnown)
    Use.SurelyWritten = Written;
  Use.IsWrittenWhole = WritesAreKnown && Written.all() &&
                       !hasPadding(Sample.Type, P.Context) &&
                       !(IsByField && mayHaveOtherFields(T, Sample, P.Src));
  return Use;
}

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
  bool gains(const Group &Record) const;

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
    P.refuse(Sites, "it is accessed only under a condition");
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
  for (int64_t Word = WidestWord; Word >= 4 && Size % Word != 0; Word /= 2) {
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
    Found.push_back(makeGroup(Members, Base + From * Size, To - From, Word));
    llvm::erase_if(Sites, IsInside);
    takeRun(Sites, First, From);
    return takeRun(Sites, To, End);
  }

  std::optional<Polynomial> Stride =
      T.Symbols.strideOf(Trace::flatten(Sample.Address));
  int64_t Apart = Stride ? std::abs(T.Symbols.valueOf(*Stride).value_or(0)) : 0,
          Bytes = (End - First) * Size;
  std::string Why =
      Size % WidestWord == 0 ? "each element fills a 128-bit access"
      : Bytes > LongestRun
          ? llvm::formatv("a run of {0} bytes is too long to hold in registers",
                          Bytes)
                .str()
      : Apart != 0 && Apart < Bytes
          ? "neighbouring threads share these elements, as in a stencil"
      : Apart != 0
          ? llvm::formatv("threads are {0} bytes apart, so a wider access "
                          "would be misaligned for some",
                          Apart)
                .str()
          : "the index is not known to be a multiple of the run's length";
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

/// Whether some word of the record holds several of the accesses.
bool RunFinder::gains(const Group &Record) const {
  int64_t Natural = P.Context.getTypeAlignInChars(Sample.Type).getQuantity();
  std::map<std::pair<bool, int64_t>, std::set<int64_t>> ByWord;
  for (SiteId Id : Record.Sites)
    for (EventId Access : T.Sites[Id].Events) {
      const Event &E = T.Events[Access];
      std::optional<int64_t> Offset =
          (E.Address.Sum - T.Sites[Id].Address.Sum).asConstant();
      if (!Offset || std::min(E.Bytes, Record.Word) > Natural)
        return true;
      std::set<int64_t> &Offsets = ByWord[{E.isWrite(), *Offset / Record.Word}];
      Offsets.insert(*Offset);
      if (Offsets.size() > 1)
        return true;
    }
  return false;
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
    G.Kind = Operand::Shape::Record;
    ElementUse Use = useOfElement(P, Users, Within);
    bool IsByField = llvm::any_of(eventsOf(T, G), [&](EventId Id) {
      return T.Events[Id].isWrite() && T.Events[Id].Bytes != Size;
    });
    if (Word < 4 || (Word == 4 && Size > 4 && G.IsAlreadyWide))
      P.refuse(Users, llvm::formatv("records are {0} bytes", Size));
    else if (!gains(G))
      P.refuse(Users, G.IsAlreadyWide
                          ? llvm::formatv("already {0}-bit", 8 * Word).str()
                          : "no two fields that it uses share a wide access");
    else if (!Use.IsSurelyTouched || !Use.SurelyWritten)
      P.refuse(Users,
               "it is accessed only under a condition, or at a run-time index");
    else if (IsByField && isBareParameter(T, Sample))
      P.refuse(Users, "another instantiation may have other fields");
    else if (G.IsWritten && Use.SurelyWritten->all() &&
             hasPadding(Sample.Type, P.Context))
      P.refuse(Users, "a wide store would write its padding");
    else {
      if (G.IsWritten && !Use.IsWrittenWhole)
        G.WrittenPart = Use.SurelyWritten;
      Found.push_back(std::move(G));
      llvm::erase_if(Sites, [&](const Placed &S) {
        return S.Where.Dimensions.empty() && S.Where.Offset == Offset;
      });
    }
  }
}

/// Loops with generic bounds must be dense for any bound: each stride is the
/// extent of what lies inside it.
void RunFinder::findGenericRuns(std::vector<Placed> Sites) {
  auto ExtentOf = [](const Footprint &F) -> std::optional<Polynomial> {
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
        Bytes <= LongestRun && Word >= 4 &&
        Word > P.Context.getTypeAlignInChars(Sample.Type).getQuantity())
      Found.push_back(makeGroup(Members, Start, *Count, Word));
    else
      P.refuse(
          Members,
          "the loop does not cover a dense, aligned run of at most 128 bytes");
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
  if (P.checkFor(Sample) == Check::Struct)
    Finder.findRecords(Concrete);
  return std::move(Finder.Found);
}

} // namespace cuda_vectorize
