// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds a thread's few neighbouring elements that no wider access suits, such
/// as three floats. They still gain if their loads go before the stores.

#include "Planner.h"
#include "cuda-vectorize/Analysis/Dependence.h"

using namespace clang;

namespace cuda_vectorize {

std::optional<Group> findNarrowRun(Planner &P, ArrayRef<SiteId> Sites,
                                   ScopeId Within) {
  const Trace &T = P.T;
  const Site &First = T.Sites[Sites.front()];
  const int64_t Size = P.sizeOf(First.Type);
  std::map<int64_t, std::vector<SiteId>> ByOffset;
  Polynomial Base;
  for (SiteId Id : Sites) {
    const std::optional<Footprint> Where =
        footprintOf(T, T.Sites[Id].Address, Within);
    if (!Where || !Where->offsets())
      return std::nullopt;
    Base = Where->Base;
    for (int64_t Offset : Where->offsets().value_or(std::vector<int64_t>()))
      ByOffset[Offset].push_back(Id);
  }
  const int64_t Lowest = ByOffset.begin()->first, Count = std::ssize(ByOffset);
  Group G{.Kind = Count == 1 ? Shape::Record : Shape::Run,
          .Sites = Sites,
          .Lowest = Base + Lowest,
          .Count = Count,
          .Word =
              static_cast<int64_t>(llvm::MinAlign(Count * Size, WidestWord))};
  if (ByOffset.rbegin()->first != Lowest + (Count - 1) * Size ||
      !isWorthHoisting(P, G))
    return std::nullopt;
  std::set<bool> Written;
  for (const std::vector<SiteId> &Users : llvm::make_second_range(ByOffset)) {
    const ElementUse Use = useOfElement(P, Users, Within);
    if (!Use.IsSurelyTouched || !Use.SurelyWritten ||
        (Use.IsWritten && !Use.IsWrittenWhole) ||
        (Count == 1 && !checkRecord(P, G, Use).empty()))
      return std::nullopt;
    G.IsRead |= Use.IsRead;
    G.IsWritten |= Use.IsWritten;
    Written.insert(Use.IsWritten);
  }
  return Written.size() == 1 ? std::optional(G) : std::nullopt;
}

} // namespace cuda_vectorize
