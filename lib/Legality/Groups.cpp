// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges whether the sites of a group together are a wide access.

#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Records.h"
#include "cuda-vectorize/Legality/Legality.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether one of the events happens to an element in each run of `Within`.
static bool surelyHappens(const FunctionFacts &F, ArrayRef<EventId> Events,
                          ScopeId Within) {
  const Trace &T = F.T;
  if (F.Opts.SkippedRule == Rule::Coverage)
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

/// A record's only field is a part too: another variant may add to it.
static bool writesPart(const FunctionFacts &F, const Event &E, const Site &S) {
  return E.isWrite() && (E.Bytes != F.sizeOf(S.Type) ||
                         !F.Context.hasSameUnqualifiedType(E.Type, S.Type));
}

ElementUse useOfElement(const FunctionFacts &F, ArrayRef<SiteId> Sites,
                        ScopeId Within) {
  const Trace &T = F.T;
  int64_t Size = F.sizeOf(T.Sites[Sites.front()].Type);
  ElementUse Use;
  SmallVector<EventId> Touching;
  std::vector<SmallVector<EventId, 2>> Writing(Size);
  bool WritesAreKnown = true, IsByField = false;
  for (SiteId Id : Sites)
    for (EventId Access : T.Sites[Id].Events) {
      const Event &E = T.Events[Access];
      Touching.push_back(Access);
      IsByField |= writesPart(F, E, T.Sites[Id]);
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
  Use.IsSurelyTouched = surelyHappens(F, Touching, Within);
  llvm::BitVector Written(Size);
  for (int64_t Byte : llvm::seq(Size)) {
    Written[Byte] = !Writing[Byte].empty();
    if (Written[Byte] && (Byte == 0 || Writing[Byte] != Writing[Byte - 1]))
      WritesAreKnown &= surelyHappens(F, Writing[Byte], Within);
  }
  const Site &Sample = T.Sites[Sites.front()];
  if (WritesAreKnown)
    Use.SurelyWritten = Written;
  Use.IsWrittenWhole = WritesAreKnown && Written.all() &&
                       !hasPadding(Sample.Type, F.Context) &&
                       !(IsByField && mayHaveOtherFields(T, Sample, F.Src));
  return Use;
}

Obstacles checkRecord(const FunctionFacts &F, const Group &G,
                      const ElementUse &Use) {
  const Site &Sample = G.first(F.T);
  bool IsByField = llvm::any_of(G.events(F.T), [&](EventId Id) {
    return writesPart(F, F.T.Events[Id], Sample);
  });
  Obstacles Found;
  if (!Use.IsSurelyTouched || !Use.SurelyWritten)
    Found.push_back({Reason::ConditionalOrIndexed});
  if (IsByField && isBareParameter(F.T, Sample))
    Found.push_back({Reason::MayHaveOtherFields});
  if (G.IsWritten && Use.SurelyWritten && Use.SurelyWritten->all() &&
      hasPadding(Sample.Type, F.Context))
    Found.push_back({Reason::WritesPadding});
  return Found;
}

// In a layout that varies, only numbers that the code names one by one are.
bool areWrittenInAllVariants(const FunctionFacts &F, const Group &G,
                             ArrayRef<NamedField> Fields) {
  auto IsLeaf = [](QualType Type) {
    return Type->isScalarType() || isNumber(Type);
  };
  // A field of the same name may there be a bit-field, or a record.
  if (mayBeAnotherRecord(F.T, G.first(F.T), F.otherBuilds()))
    return false;
  return !mayHaveOtherFields(F.T, G.first(F.T), F.Src) ||
         (llvm::all_of(Fields,
                       [&](const NamedField &Each) {
                         return IsLeaf(Each.Type) &&
                                !StringRef(Each.Path).contains('[');
                       }) &&
          llvm::all_of(G.events(F.T), [&](EventId Id) {
            return !F.T.Events[Id].isWrite() || IsLeaf(F.T.Events[Id].Type);
          }));
}

const Site &leastConstOf(const Trace &T, const Group &G) {
  auto Mutable = llvm::find_if(
      G.Sites, [&](SiteId Id) { return !T.Sites[Id].Type.isConstQualified(); });
  return T.Sites[Mutable == G.Sites.end() ? G.Sites.front() : *Mutable];
}

Obstacles checkConstness(const Trace &T, const Group &G) {
  const Site &Least = leastConstOf(T, G);
  bool IsConst = Least.Type.isConstQualified();
  Obstacles Found;
  if (G.IsWritten && IsConst)
    Found.push_back({Reason::MutableInConst, Least.Handle->getBeginLoc()});
  if (llvm::any_of(G.Sites, [&](SiteId Id) {
        return T.Sites[Id].IsPassed &&
               T.Sites[Id].Type.isConstQualified() != IsConst;
      }))
    Found.push_back({Reason::ConstAndNot, Least.Handle->getBeginLoc()});
  return Found;
}

std::optional<bool> mayWrapWithin(const FunctionFacts &F, const Group &G,
                                  ScopeId Within) {
  const Trace &T = F.T;
  const Site &First = T.Sites[G.Sites.front()];
  auto WrapOf = [&](SiteId Id) {
    return T.Sites[Id].Address.Wrapped.value_or(Wrap());
  };
  bool IsShared = llvm::all_of(G.Sites, [&](SiteId Id) {
    return WrapOf(Id) == WrapOf(G.Sites.front()) &&
           !WrapOf(Id).Addend.mentions([&](SymbolId S) {
             return G.Progress.mentions(S) || variesWithin(T, S, Within);
           });
  });
  if (IsShared ||
      llvm::none_of(G.Sites, [&](SiteId Id) { return WrapOf(Id).CanHappen; }))
    return false;
  // The helper can redo the sum only if it alone tells the lanes apart.
  int64_t Size = F.sizeOf(First.Type);
  auto Outside = [&](SiteId Id) {
    return T.Sites[Id].Address.Sum - WrapOf(Id).Addend * Size;
  };
  bool IsRedoable = llvm::all_of(G.Sites, [&](SiteId Id) {
    return T.Sites[Id].Address.Wrapped &&
           WrapOf(Id).Base == WrapOf(G.Sites.front()).Base &&
           Outside(Id) == Outside(G.Sites.front());
  });
  return IsRedoable ? std::optional(true) : std::nullopt;
}

} // namespace cuda_vectorize
