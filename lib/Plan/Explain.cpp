// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Says of each access that no plan covers why it stays.

#include "Planner.h"

using namespace clang;

namespace cuda_vectorize {

static Obstacle defaultReason(const Planner &P, SiteId Id,
                              const Evidence &Facts) {
  const Site &S = P.T.Sites[Id];
  if (S.Events.empty())
    return {Reason::Volatile};
  if (P.isClaimed(Id))
    return {Reason::LeavesVariableUnused};
  if (std::min(P.naturalWidthOf(S), P.sizeOf(S.Type)) == WidestWord)
    return {Reason::AlreadyWide, {}, std::to_string(8 * WidestWord)};
  if (Facts.IsUniform)
    return {Reason::Uniform};
  return {Facts.Stride && std::abs(*Facts.Stride) == P.sizeOf(S.Type)
              ? Reason::Coalesced
              : Reason::NoNeighbour};
}

std::vector<Refusal> explainLeftovers(Planner &P, ArrayRef<Plan> Plans) {
  const Trace &T = P.T;
  std::set<unsigned> Covered;
  for (const Plan &Each : Plans)
    for (const Region &R : Each.Regions)
      for (const Operand &Op : R.Operands)
        for (const Use &U : Op.Text.Uses)
          Covered.insert(U.Handle.Begin);

  // Sites a constant apart are explained together. Records of 12 bytes are
  // wanted even without `-explain`, for the advice to pad them.
  llvm::MapVector<std::pair<SymbolId, Polynomial>, std::vector<SiteId>,
                  std::map<std::pair<SymbolId, Polynomial>, unsigned>>
      Groups;
  for (const auto &[Id, S] : llvm::enumerate(T.Sites))
    if (!S.Events.empty() && !S.Parent &&
        !Covered.contains(P.Src.locate(S.Handle->getBeginLoc()).Offset) &&
        P.Opts.enables(checkFor(S)) &&
        (P.Opts.Explain || (S.Type->isRecordType() && P.sizeOf(S.Type) == 12)))
      Groups[{*S.Address.Root, S.Address.Sum - S.Address.Sum.constantTerm()}]
          .push_back(Id);
  for (const auto &[Id, S] : llvm::enumerate(T.Sites))
    if (P.Opts.Explain && S.Events.empty() && S.Type.isVolatileQualified())
      Groups[{*S.Address.Root, S.Address.Sum - S.Address.Sum.constantTerm()}]
          .push_back(Id);

  std::vector<Refusal> Refusals;
  for (const std::vector<SiteId> &Sites : llvm::make_second_range(Groups)) {
    const Site &First = T.Sites[Sites.front()];
    Evidence Facts = gatherEvidence(P, First, First.Address.Sum, WidestWord);
    std::map<Polynomial, int64_t> Pieces;
    for (SiteId Id : Sites)
      for (EventId Access : T.Sites[Id].Events)
        Pieces[T.Events[Access].Address.Sum] = T.Events[Access].Bytes;
    Facts.BytesPerThread = std::max<int64_t>(
        1, llvm::sum_of(llvm::make_second_range(Pieces), int64_t{0}));
    Obstacles Found = P.obstaclesOf(Sites);
    if (Found.empty())
      Found = {defaultReason(P, Sites.front(), Facts)};
    Refusals.push_back({checkFor(First),
                        P.offsetOf(First.Handle->getBeginLoc()),
                        P.Src.textOf(First.Handle->getSourceRange())
                            .value_or("this access")
                            .str(),
                        P.causesOf(Found), Facts});
  }
  return Refusals;
}

} // namespace cuda_vectorize
