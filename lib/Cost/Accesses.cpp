// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Weighs runs and records.

#include "cuda-vectorize/Cost/CostModel.h"

using namespace clang;

namespace cuda_vectorize {

/// Where the access lies in its record, if it names fields alone.
static std::optional<int64_t> fieldOffsetOf(const Trace &T, const Event &E) {
  if (!E.Address.Through || T.Sites[*E.Address.Through].Parent)
    return std::nullopt;
  return (E.Address.Sum - T.Sites[*E.Address.Through].Address.Sum).asConstant();
}

/// Compilers know that two fields of one type of record share no byte.
static bool holdsBack(const FunctionFacts &F, const Event &Other,
                      const Event &Own) {
  const Trace &T = F.T;
  if (!Other.isAccess())
    return true;
  if ((!Other.isWrite() && !Own.isWrite()) || !T.seemsGlobal(Other.Address) ||
      overlapOf(T, Other, Own, Own.Scope) < Overlap::Maybe)
    return false;
  std::optional<int64_t> A = fieldOffsetOf(T, Other), B = fieldOffsetOf(T, Own);
  return !A || !B || (*A < *B + Own.Bytes && *B < *A + Other.Bytes) ||
         !F.Context.hasSameUnqualifiedType(T.Sites[*Other.Address.Through].Type,
                                           T.Sites[*Own.Address.Through].Type);
}

/// Whether the accesses fall into batches that nothing holds apart, each of
/// which touches all the bytes that any does.
static bool comeTogether(const FunctionFacts &F, ArrayRef<EventId> Accesses) {
  const Trace &T = F.T;
  std::vector<std::set<int64_t>> Batches;
  for (size_t First = 0, Next = 0; Next != Accesses.size(); ++Next) {
    const Event &E = T.Events[Accesses[Next]];
    std::optional<int64_t> Offset = fieldOffsetOf(T, E);
    if (!Offset)
      return false;
    // Loads move up to the first of their batch, and stores down to the last.
    auto IsHeldBack = [&](EventId Earlier) {
      return llvm::any_of(
          llvm::seq(Earlier + 1, Accesses[Next]), [&](EventId Id) {
            return !llvm::binary_search(Accesses, Id) &&
                   holdsBack(F, T.Events[Id],
                             E.isWrite() ? T.Events[Earlier] : E);
          });
    };
    if (Next == 0 || E.Scope != T.Events[Accesses[First]].Scope ||
        llvm::any_of(Accesses.slice(First, E.isWrite() ? Next - First : 1),
                     IsHeldBack)) {
      First = Next;
      Batches.emplace_back();
    }
    for (int64_t Byte : llvm::seq(*Offset, *Offset + E.Bytes))
      Batches.back().insert(Byte);
  }
  return llvm::all_equal(Batches);
}

bool isMergedUnaided(const FunctionFacts &F, const Group &G) {
  const QualType Type = G.first(F.T).Type;
  if (!Type->isStructureOrClassType() || G.Count != 1 ||
      F.Context.getTypeAlignInChars(Type).getQuantity() <
          std::min(F.sizeOf(Type), WidestWord))
    return false;
  std::vector<EventId> Loads, Stores;
  for (EventId Id : G.events(F.T))
    (F.T.Events[Id].isWrite() ? Stores : Loads).push_back(Id);
  return comeTogether(F, Loads) && comeTogether(F, Stores);
}

Traffic trafficOf(const FunctionFacts &F, const Group &G, Event::Kind What) {
  const Trace &T = F.T;
  QualType Type = T.Sites[G.Sites.front()].Type;
  int64_t Size = F.sizeOf(Type),
          Natural =
              std::min(F.Context.getTypeAlignInChars(Type).getQuantity(), Size);
  const bool IsMerged = isMergedUnaided(F, G);
  std::map<int64_t, int64_t> Pieces;
  for (SiteId Id : G.Sites)
    for (EventId Access : T.Sites[Id].Events)
      if (const Event &E = T.Events[Access]; E.What == What) {
        std::optional<int64_t> Offset =
            (E.Address.Sum - T.Sites[Id].Address.Sum).asConstant();
        int64_t Width = IsMerged ? Natural : std::min(Natural, E.Bytes);
        if (IsMerged)
          *Offset -= *Offset % Natural;
        for (int64_t At = 0; At < (Offset ? E.Bytes : Size); At += Width)
          Pieces[Offset.value_or(0) + At] = Width;
      }
  if (Pieces.empty())
    return {};
  int64_t Elements = T.Symbols.valueOf(G.Count).value_or(1);
  if (G.Kind == Shape::Row)
    Elements = std::lcm(Elements * Size, G.Word) / Size;
  std::set<int64_t> Words;
  for (int64_t K : llvm::seq(Elements))
    for (int64_t Offset : llvm::make_first_range(Pieces))
      Words.insert((K * Size + Offset) / G.Word);
  return {static_cast<unsigned>(Elements * Pieces.size()),
          static_cast<unsigned>(Pieces.begin()->second),
          static_cast<unsigned>(Words.size()), static_cast<unsigned>(G.Word)};
}

// Merged loads alone gain little until a thread takes more than 16 bytes,
// gathers, or elements are small; stores gain more.
double gainOf(const OperandProfile &Operand) {
  double Loads = Operand.Loads.ratio(), Stores = Operand.Stores.ratio();
  if (Operand.IsWidened)
    return std::max(Loads, Stores) > 8   ? WidenedBytesGain
           : std::max(Loads, Stores) > 4 ? WidenedHalvesGain
                                         : WidenedWordsGain;
  if (Operand.IsRow)
    return RowGain;
  if (Operand.MayOverlap || Operand.Stores.NarrowCount > 4)
    return std::max(MergedGain, Stores / 2);
  return Operand.Loads.NarrowCount > 4 || Stores > 2 ||
                 (Loads > 1 && Operand.IsGathered)
             ? MergedGain
             : 1;
}

int64_t likelyWordAt(const Trace &T, const Value &Address) {
  return std::min<int64_t>(
      WidestWord,
      static_cast<int64_t>(
          T.Symbols.likelyBitsOf(Trace::flatten(Address)).alignment()));
}

Obstacle whyNotMerged(const FunctionFacts &F, const Site &S, int64_t Elements) {
  const SymbolTable &Symbols = F.T.Symbols;
  std::optional<Polynomial> Stride =
      Symbols.strideOf(Trace::flatten(S.Address));
  int64_t Apart = Stride ? std::abs(Symbols.valueOf(*Stride).value_or(0)) : 0,
          Bytes = Elements * F.sizeOf(S.Type);
  if (F.sizeOf(S.Type) % WidestWord == 0)
    return {Reason::ElementFillsWord};
  if (Bytes > LongestRun)
    return {Reason::RunTooLong, {}, std::to_string(Bytes)};
  if (Apart == 0)
    return {Reason::UnknownStride};
  return {Apart < Bytes ? Reason::Stencil : Reason::OddStride,
          {},
          std::to_string(Apart)};
}

/// Whether some word of the record holds several of the accesses.
static bool sharesWord(const FunctionFacts &F, const Group &Record) {
  const Trace &T = F.T;
  int64_t Natural =
      F.Context.getTypeAlignInChars(Record.first(T).Type).getQuantity();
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

std::optional<Obstacle> weighRecord(const FunctionFacts &F, const Group &G) {
  int64_t Size = F.sizeOf(G.first(F.T).Type);
  int64_t Used = 0;
  for (EventId Id : G.events(F.T)) {
    const Event &E = F.T.Events[Id];
    Used += fieldOffsetOf(F.T, E) ? E.Bytes : Size;
  }
  if (G.Word < NarrowestWord ||
      (Size > LargestWholeRecord &&
       (Used > 2 * MostBytesOfLargeRecord || F.Opts.Spelling == Style::Cast)) ||
      (G.Word == NarrowestWord && Size > G.Word && G.IsAlreadyWide))
    return Obstacle{Reason::RecordSize, {}, std::to_string(Size)};
  // Behind a guard for each trip, each load waits for the one before: a product
  // of small complex matrices lost a quarter of its speed.
  if (const Scope &Loop = F.T.Scopes[G.first(F.T).Scope];
      !G.IsWritten && Size == 2 * F.naturalWidthOf(G.first(F.T)) &&
      Loop.isShortLoop() && F.T.Scopes[Loop.Parent].What == Scope::Kind::Loop &&
      G.first(F.T).Address.Sum.mentions(Loop.Counted->Counter))
    return Obstacle{Reason::CompilerBatches};
  if (sharesWord(F, G))
    return weighUnpacking(F, G.first(F.T));
  return Obstacle{G.IsAlreadyWide ? Reason::AlreadyWide : Reason::FieldsApart,
                  {},
                  std::to_string(8 * G.Word)};
}

/// At a run-time pitch: the adjacent elements that the function accesses around
/// the site, which are likely to be all of that pitch. Else zero.
static int64_t lengthOfRecordAt(const FunctionFacts &F, const Site &S) {
  const Trace &T = F.T;
  const std::optional<Polynomial> Stride =
      T.Symbols.strideOf(Trace::flatten(S.Address));
  if (!Stride || T.Symbols.valueOf(*Stride) ||
      Stride->dividedBy(2 * F.sizeOf(S.Type)))
    return 0;
  std::set<int64_t> Offsets;
  for (const Site &Other : T.Sites)
    if (Other.Address.Root == S.Address.Root)
      if (const std::optional<int64_t> Bytes =
              (Other.Address.Sum - S.Address.Sum).asConstant())
        Offsets.insert(*Bytes / F.sizeOf(S.Type));
  const int64_t Length = *Offsets.rbegin() - *Offsets.begin() + 1;
  return Length == std::ssize(Offsets) ? Length : 0;
}

/// Whether all blocks read the same of it, beside arrays that they divide.
static bool isSmallTable(const Trace &T, const Site &Table) {
  auto IsDivided = [&](const Site &S) {
    return (T.Symbols.varianceOf(Trace::flatten(S.Address)) &
            (AcrossBlocks | OverTime)) != 0;
  };
  return !IsDivided(Table) && llvm::any_of(T.Sites, [&](const Site &S) {
    return T.Symbols.varianceOf(Trace::flatten(S.Address)) & AcrossBlocks;
  });
}

// Behind a guard, each load waits for the one before. That costs a coalesced
// pair up to half its speed, and more than merging it gains.
std::optional<Obstacle> weighRun(const FunctionFacts &F, const Group &G) {
  const Trace &T = F.T;
  const Site &First = G.first(T);
  if (G.Count == Polynomial(2) && !G.IsWritten && !First.Events.empty() &&
      T.Symbols.strideOf(Trace::flatten(First.Address)) ==
          Polynomial(2 * F.sizeOf(First.Type)) &&
      isInBatchedLoop(T, T.Events[First.Events.front()]))
    return Obstacle{Reason::CompilerBatches};
  if (G.Count == Polynomial(2) && !G.IsWritten && isSmallTable(T, First))
    return Obstacle{Reason::PairFromTable};
  if (const int64_t Length = lengthOfRecordAt(F, First);
      Length % 2 != 0 && Length > 4)
    return Obstacle{Reason::OddRecord, {}, std::to_string(Length)};
  return weighUnpacking(F, First);
}

// The loop takes the time, and a compiler may schedule it worse after any edit.
std::set<SymbolId> findWalkedByAll(const Trace &T) {
  std::set<SymbolId> Roots;
  for (const Event &E : T.Events)
    if (const Scope &Loop = T.Scopes[E.Scope];
        E.What == Event::Kind::Read && E.Address.Root && Loop.Counted &&
        !Loop.isShortLoop() && E.Address.Sum.mentions(Loop.Counted->Counter) &&
        !(T.Symbols.varianceOf(Trace::flatten(E.Address)) & PerThread))
      Roots.insert(*E.Address.Root);
  return Roots;
}

bool isWorthHoisting(const FunctionFacts &F, const Group &G) {
  const Site &First = G.first(F.T);
  const int64_t Bytes = G.Count.constantTerm() * F.sizeOf(First.Type);
  return G.Word == F.naturalWidthOf(First) && Bytes >= 3 * G.Word &&
         Bytes <= MostHoistedWords * G.Word &&
         F.T.Symbols.strideOf(Trace::flatten(First.Address)) ==
             Polynomial(Bytes);
}

// The loop sets the pace, and a compiler unrolls its two copies less.
std::optional<Obstacle> weighStagedSteps(const Trace &T, ArrayRef<Step> Steps) {
  const EventRange Own = momentOf(Steps).Events;
  for (const Scope &Loop : T.Scopes)
    if (Loop.What == Scope::Kind::Loop && !Loop.isShortLoop() &&
        Own.contains(Loop.Events.Begin) && Loop.Events.End <= Own.End)
      for (const Event &E : T.eventsIn(Loop.Events))
        if (E.isAccess() && T.seemsGlobal(E.Address))
          return Obstacle{Reason::BesideLongLoop, E.Loc};
  return std::nullopt;
}

// A test for overlap takes more instructions than the one load that it saves.
// A thread that pays for it once hides them behind the wait for that load.
bool repaysOverlapGuard(const FunctionFacts &F, ArrayRef<Group> Operands) {
  const Group &Lone = Operands.front();
  if (Operands.size() > 1 || Lone.IsWritten ||
      trafficOf(F, Lone, Event::Kind::Read).NarrowCount > 2)
    return true;
  for (ScopeId Id = Lone.first(F.T).Scope; Id != 0; Id = F.T.Scopes[Id].Parent)
    if (F.T.Scopes[Id].isShortLoop())
      return false;
  return true;
}

bool mayStayRolled(const Trace &T, const CountedLoop &Loop) {
  int64_t Nodes = 0;
  forEachNode(Loop.Statement, [&](const Stmt *S) {
    Nodes += isa<CallExpr>(S) ? NodesPerCall : 1;
  });
  return Nodes * T.Symbols.valueOf(*Loop.Trips).value_or(1) > MostUnrolledNodes;
}

bool isInBatchedLoop(const Trace &T, const Event &Access) {
  for (ScopeId Id = Access.Scope; Id != 0; Id = T.Scopes[Id].Parent) {
    const Scope &Loop = T.Scopes[Id];
    if (Loop.What != Scope::Kind::Loop ||
        (Loop.isShortLoop() &&
         T.Symbols.valueOf(*Loop.Counted->Trips) <= AlwaysUnrolledTrips))
      continue;
    SmallVector<ScopeId> Storing;
    for (const Event &Each : T.eventsIn(Loop.Events))
      if (Each.isWrite() && T.mayBeGlobal(Each.Address))
        Storing.push_back(Each.Scope);
    return !oneSurelyRuns(T, Storing, Id);
  }
  return false;
}

} // namespace cuda_vectorize
