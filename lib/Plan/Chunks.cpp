// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans a shared loop around an inner one that is the same for all indices:
/// the inner loop runs once for a chunk, and its statements for each lane.

#include "Planner.h"

using namespace clang;

namespace cuda_vectorize {

static Operand describeRow(Planner &P, SiteId Id, int64_t Lanes) {
  const Site &S = P.T.Sites[Id];
  const ElementUse Use = useOfElement(P, Id, S.Scope);
  const Traffic Moved = trafficOf(P, Cursor{.Members = {{Id}}}, Lanes);
  Operand Op{.Kind = Shape::Row,
             .IsRead = Use.IsRead,
             .IsWritten = Use.IsWritten,
             .Policy = policyOf(P.T, S),
             .Loads = Use.IsRead ? Moved : Traffic(),
             .Stores = Use.IsWritten ? Moved : Traffic(),
             .Facts = gatherEvidence(P, S, S.Address.Sum, WidestWord)};
  Op.Facts.Record.clear();
  return Op;
}

Obstacles planChunks(Planner &P, const Iteration &It) {
  const Trace &T = P.T;
  Obstacles Found = checkIteration(P, It);
  if (It.testsLast() || P.Src.isInDefinition() || P.mayFault(It.Increment))
    Found.push_back({Reason::IrregularHeader, It.Header->getBeginLoc()});
  if (!Found.empty())
    return Found;
  const LaneBody Lanes = findLaneStatements(P, It);
  const std::optional<SiteId> Leader = chooseLeader(P, It, Lanes, Found);
  if (Found.empty())
    Found = checkLanes(P, It, Lanes);
  if (!Found.empty())
    return Found;

  const bool IsNested =
      outermostLoop(T, T.Scopes[It.Within].Parent, 0).has_value();
  const std::optional<Overlap> Apart =
      IsNested ? std::nullopt : overlapOfIterations(P, It);
  const std::optional<Team> Among = findStandIns(P, It);
  if (!Among)
    return {{Reason::TeamUnproved, It.Header->getBeginLoc()}};
  // A block whose threads stand in for others has no more bytes in flight.
  if (!Apart && Among == Team::Block)
    return {{Reason::CarriesMemory, It.Header->getBeginLoc()}};

  Draft D{.Id = Check::BlockLoop,
          .Planned = {.Kind = Region::Form::Chunked,
                      .Loop = LoopPlan{.RunBy = Runner::Shared,
                                       .Among = *Among,
                                       .Bounds = {{}},
                                       .AllowsAnyOrder = Apart.has_value()}},
          .Rebound = It.Index};
  D.Planned.Disjoint.TrustsRestrict = Apart == Overlap::NotByRestrict;
  for (const LaneStatement &Each : Lanes.Statements)
    for (SiteId Id : Each.Rows)
      D.Planned.Operands.push_back(
          describeRow(P, Id, WidestWord / P.sizeOf(T.Sites[*Leader].Type)));
  if (!P.Writer->captureLanes(It, Lanes, *Leader, D))
    return {{Reason::TextInMacro, It.Body.front().Statement->getBeginLoc()}};
  P.claimAll(It.Body.front().FirstSite, It.Body.back().EndSite);
  P.Drafts.push_back(std::move(D));
  return {};
}

} // namespace cuda_vectorize
