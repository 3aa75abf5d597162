// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans wide loads and stores that stay exactly where they are: of whole
/// records, and of the numbers that a library's function reads.

#include "Planner.h"
#include "cuda-vectorize/Analysis/Records.h"

using namespace clang;

namespace cuda_vectorize {

void planCopies(Planner &P) {
  const Trace &T = P.T;
  const std::set<const RecordCopy *> RoundTrips = findRoundTrips(P);
  for (const RecordCopy &Copy : T.Copies) {
    const bool SkipsPadding = RoundTrips.contains(&Copy);
    const Event &Access = T.Events[Copy.Access];
    if (!Access.isAccess())
      continue;
    SiteId Id = *Access.Address.Through;
    const Site &S = T.Sites[Id];
    const Expr *Object = Copy.Object->IgnoreImpCasts();
    Site Copied{.Handle = Object,
                .Kind = classifyElement(Object->getType(), P.Context),
                .Type = Object->getType(),
                .Address = Access.Address,
                .Scope = S.Scope,
                .Parent = Id};
    if (!Object->isLValue() || P.mayBeMisplaced(Object) ||
        !P.Context.hasSameUnqualifiedType(Copied.Type, Access.Type) ||
        checkFor(Copied) != Check::Struct || S.Events.size() != 1 ||
        !P.isAvailable(Id, SkipsPadding) || !P.ownsItsText(Id))
      continue;

    const int64_t Bytes = SkipsPadding ? P.sizeOf(Copied.Type) : Access.Bytes;
    int64_t Widest = static_cast<int64_t>(llvm::MinAlign(Bytes, WidestWord));
    int64_t Word = std::min(likelyWordAt(T, Access.Address), Widest);
    int64_t Natural = std::max(P.naturalWidthOf(Copied), P.naturalWidthOf(S));
    std::optional<Span> Text = P.Src.spanOf(Object->getSourceRange());
    std::optional<Span> Stored =
        Copy.Assignment
            ? P.Src.spanOf(Copy.Assignment->getArg(1)->getSourceRange())
            : std::nullopt;
    Obstacles Found =
        Copy.Assignment ? checkStore(P, Copy, SkipsPadding) : Obstacles();
    if (Natural >= Widest && Natural >= Bytes)
      Found = {{Reason::AlreadyWide, {}, std::to_string(8 * Widest)}};
    else if (Word < NarrowestWord || Natural >= Word ||
             P.sizeOf(S.Type) > LargestWholeRecord ||
             (SkipsPadding && Bytes > LargestRoundTrip))
      Found = {{Reason::RecordSize, {}, std::to_string(P.sizeOf(S.Type))}};
    else if (!Text || (Copy.Assignment && !Stored))
      Found.insert(Found.begin(), {Reason::InMacro});
    else if (std::optional<Obstacle> NoGain = weighUnpacking(P, Copied))
      Found.insert(Found.begin(), *NoGain);
    P.refuse(Id, Found);
    if (!Found.empty() || needsBitwise(Copied.Type, P.Context) ||
        !(T.Symbols.varianceOf(Trace::flatten(Access.Address)) & PerThread))
      continue;

    Operand Op{.Kind = Shape::Record,
               .IsRead = !Copy.Assignment,
               .IsWritten = Copy.Assignment != nullptr,
               .WordLimit = static_cast<unsigned>(Word < Widest ? Word : 0),
               .Facts = gatherEvidence(P, Copied, Access.Address.Sum, Word),
               .Text = P.Writer->captureElement(Copied)};
    Op.Text.Uses = {{.Handle = *Text}};
    if (SkipsPadding)
      Op.Facts.Record.clear();
    if (SkipsPadding && Copy.Assignment) {
      const Gap Skipped = *findOnlyGap(Copied.Type, P.Context);
      Op.Text.Skipped = {Skipped.Begin, Skipped.End};
    }
    (Copy.Assignment ? Op.Stores : Op.Loads) = {
        static_cast<unsigned>(Bytes / Natural), static_cast<unsigned>(Natural),
        static_cast<unsigned>(Bytes / Word), static_cast<unsigned>(Word)};
    P.Drafts.push_back(
        {.Id = Check::Struct,
         .Planned = {.Kind = Region::Form::Copy,
                     .Extent = {Text->Begin, Stored.value_or(*Text).End},
                     .Operands = {std::move(Op)},
                     .Text = {.Stored = Stored}}});
    P.claimAll(Id, Id + 1);
  }
}

/// Of a plain region's statements, only the uses change.
static bool edits(const Region &R, Span Text) {
  return R.Extent.overlaps(Text) &&
         (R.Kind != Region::Form::Plain ||
          llvm::any_of(R.Operands.front().Text.Uses,
                       [&](const Use &U) { return U.Handle.overlaps(Text); }));
}

void planGathers(Planner &P) {
  const Trace &T = P.T;
  for (const auto &[Pointer, Id] : T.Gathers) {
    const Event &Load = T.Events[Id];
    const std::optional<Span> Text = P.Src.spanOf(Pointer->getSourceRange());
    // Its type may be deduced, and a class could convert to the pointer.
    const QualType Given = Pointer->IgnoreUnlessSpelledInSource()->getType();
    if (!Text || Pointer->getBeginLoc().isMacroID() ||
        Pointer->getEndLoc().isMacroID() ||
        !(Given->isPointerType() || Given->isArrayType()) ||
        P.mayBeMisplaced(Pointer) || !T.seemsGlobal(Load.Address) ||
        P.otherBuilds().ofTypeOf(*Pointer) == Variation::Anything ||
        llvm::any_of(P.Drafts,
                     [&](const Draft &D) { return edits(D.Planned, *Text); }))
      continue;
    const int64_t Size = P.sizeOf(Load.Type),
                  Widest = std::min(Load.Bytes, WidestWord);
    if (Size >= Widest || likelyWordAt(T, Load.Address) < Widest ||
        !(T.Symbols.varianceOf(Trace::flatten(Load.Address)) & PerThread))
      continue;
    const Site Elements{
        .Handle = Pointer, .Type = Load.Type, .Address = Load.Address};
    Operand Op{.IsRead = true,
               .Loads = {static_cast<unsigned>(Load.Bytes / Size),
                         static_cast<unsigned>(Size),
                         static_cast<unsigned>(Load.Bytes / Widest),
                         static_cast<unsigned>(Widest)},
               .Facts = gatherEvidence(P, Elements, Load.Address.Sum, Widest),
               .Text = {.Count = std::to_string(Load.Bytes / Size),
                        .IsGeneric = Load.HasGenericType,
                        .Uses = {{.Handle = *Text}}}};
    Op.Facts.BytesPerThread = Load.Bytes;
    P.Drafts.push_back({.Id = Check::Strided,
                        .Planned = {.Kind = Region::Form::Copy,
                                    .Extent = *Text,
                                    .Operands = {std::move(Op)}}});
  }
}

} // namespace cuda_vectorize
