// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans whole-record loads and stores, which stay exactly where they are.

#include "Planner.h"
#include "cuda-vectorize/Analysis/Records.h"
#include "llvm/Support/FormatVariadic.h"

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
    Obstacles Found = Copy.Assignment ? checkStore(P, Copy) : Obstacles();
    llvm::erase_if(Found, [&](const Obstacle &Each) {
      return SkipsPadding && Each.Code == Reason::WritesPadding;
    });
    if (Natural >= Widest && Natural >= Bytes)
      Found = {{Reason::AlreadyWide, {}, std::to_string(8 * Widest)}};
    else if (Word < NarrowestWord || Natural >= Word ||
             P.sizeOf(S.Type) > LargestWholeRecord ||
             (SkipsPadding && Bytes > LargestRoundTrip))
      Found = {{Reason::RecordSize, {}, std::to_string(P.sizeOf(S.Type))}};
    else if (!Text || (Copy.Assignment && !Stored))
      Found.insert(Found.begin(), {Reason::InMacro});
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
      Op.Text.Count = llvm::formatv("{0}, {1}", Skipped.Begin, Skipped.End);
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

} // namespace cuda_vectorize
