// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Weighs a kernel's arithmetic against its accesses to bytes and halves. Each
/// of those takes an instruction to unpack, which shows once arithmetic sets
/// the pace.

#include "cuda-vectorize/Cost/CostModel.h"
#include "cuda-vectorize/Cost/Work.h"

using namespace clang;

namespace cuda_vectorize {

static bool hasOnlyNarrowParts(const FunctionFacts &F, QualType Type) {
  const QualType Element = F.Context.getBaseElementType(Type);
  const RecordDecl *Record = Element->getAsRecordDecl();
  return Record ? llvm::all_of(Record->fields(),
                               [&](const FieldDecl *Field) {
                                 return hasOnlyNarrowParts(F, Field->getType());
                               })
                : F.sizeOf(Element) < NarrowestWord;
}

/// The bytes from a thread's address to its neighbour's.
static int64_t gapAt(const Trace &T, const Value &Address) {
  const std::optional<Polynomial> Stride =
      T.Symbols.strideOf(Trace::flatten(Address));
  return std::abs(Stride ? T.Symbols.valueOf(*Stride).value_or(LineBytes)
                         : LineBytes);
}

static bool delaysLoad(const Trace &T, const Event &Store) {
  const Scope &Own = T.Scopes[Store.Scope];
  const EventId From =
      Own.What == Scope::Kind::Loop ? Own.Events.Begin : &Store - &T.Events[0];
  return llvm::any_of(llvm::drop_begin(T.Events, From), [&](const Event &E) {
    return E.What == Event::Kind::Read && T.seemsGlobal(E.Address) &&
           overlapOf(T, Store, E, Store.Scope) >= Overlap::Maybe;
  });
}

/// What one run of the access costs as it is, in bytes. Narrow accesses share
/// the sectors that they leave gaps in, but for stores that are many or slow.
static int64_t priceOf(const FunctionFacts &F, const Event &E, bool LoadsWait) {
  const int64_t Gap = gapAt(F.T, E.Address);
  const int64_t Width = std::max<int64_t>(
      1, std::min(E.Bytes,
                  E.Type.isNull()
                      ? 1
                      : F.Context.getTypeAlignInChars(E.Type).getQuantity()));
  const bool PaysForGap =
      Gap > WidestWord ||
      (E.isWrite() && (Gap > FreeNarrowStores * Width || LoadsWait));
  return E.Bytes / Width * std::min(Gap, PaysForGap ? SectorBytes : Width);
}

static int64_t runsOf(const Trace &T, ScopeId Id) {
  int64_t Runs = 1;
  for (; Id != 0 && Runs < LongestRun; Id = T.Scopes[Id].Parent)
    if (const Scope &In = T.Scopes[Id]; In.isShortLoop())
      Runs *= T.Symbols.valueOf(*In.Counted->Trips).value_or(UsualTrips);
    else if (In.What == Scope::Kind::Loop)
      Runs *= UsualTrips;
  return Runs;
}

std::optional<Obstacle> weighUnpacking(const FunctionFacts &F, const Site &S) {
  const Trace &T = F.T;
  if (!hasOnlyNarrowParts(F, S.Type) || gapAt(T, S.Address) > WidestWord)
    return std::nullopt;
  // Nothing tells how much of the work a long loop has.
  for (ScopeId Id = S.Scope; Id != 0; Id = T.Scopes[Id].Parent)
    if (T.Scopes[Id].What == Scope::Kind::Loop && !T.Scopes[Id].isShortLoop())
      return std::nullopt;
  const int64_t Work = estimateInstructions(T.Function->getBody(),
                                            llvm::IsaPred<ArraySubscriptExpr>);
  auto IsGlobal = [&](const Event &E) {
    return E.isAccess() && T.seemsGlobal(E.Address);
  };
  const bool LoadsWait = llvm::any_of(T.Events, [&](const Event &E) {
    return E.isWrite() && IsGlobal(E) && delaysLoad(T, E);
  });
  int64_t Hidden = UnpackedWork;
  for (const Event &E : T.Events)
    if (Hidden < Work && IsGlobal(E))
      Hidden +=
          UnpackedWorkPerByte * priceOf(F, E, LoadsWait) * runsOf(T, E.Scope);
  if (Work <= Hidden)
    return std::nullopt;
  return Obstacle{Reason::ComputeBound, {}, std::to_string(Work)};
}

} // namespace cuda_vectorize
