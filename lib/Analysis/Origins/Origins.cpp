// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Summarizes a unit, and answers questions about the merged program.

#include "cuda-vectorize/Analysis/Origins.h"
#include "Collectors.h"

namespace cuda_vectorize {

using namespace flow;

void OriginSummary::merge(const OriginSummary &Other) {
  Flows.merge(Other.Flows);
  Uses.merge(Other.Uses);
}

static Graph withUnparsedUnit(Graph Flows) {
  Flows.addUnparsedUnit();
  return Flows;
}

OriginSummary summarizeOrigins(const Source &Src, const Options &Opts) {
  OriginSummary Summary;
  Slots Unit(Src, Opts, Summary.Flows);
  collectFlows(Unit);
  // A test of alignment in one unit may excuse a cast in another.
  if (Opts.enables(Check::MisalignedCast) &&
      (Unit.HasPointerCast || !Opts.IsLoneUnit))
    collectVectorCasts(Unit, Summary.Uses);
  if (Opts.enables(Check::AlignType))
    collectRecordUses(Unit, Summary.Uses);
  Unit.finish();
  Summary.Flows.prune(Summary.Uses.nodes());
  return Summary;
}

OriginSummary
summarizeUnreadFiles(const std::map<std::string, std::string> &Texts) {
  OriginSummary Summary;
  addForeignFiles(Texts, Summary.Flows);
  return Summary;
}

ProgramFacts::ProgramFacts(const OriginSummary &Summary, const Options &Opts,
                           bool HasUnparsedUnit)
    : Solved(HasUnparsedUnit ? withUnparsedUnit(Summary.Flows) : Summary.Flows),
      Uses(Summary.Uses), WholeProgram(Opts.WholeProgram),
      Explains(Opts.Explain) {}

Origin ProgramFacts::originOf(const DeclId &Value) const {
  Term Asked = Term::node(keyOf(Value));
  MaybeValue Known = Solved.evaluate(Asked);
  if (!Known)
    return {};
  return {Known->Bits, Known->IsDeclared,
          Explains ? Solved.trace(Asked) : std::vector<Note>(), Known->Exact};
}

bool ProgramFacts::areDistinct(const DeclId &First,
                               const DeclId &Second) const {
  return Solved.areDistinct(keyOf(First), keyOf(Second));
}

std::optional<Note> ProgramFacts::findUnseenUse(const DeclId &Function) const {
  Key Unseen = facetOf(keyOf(Function), Facet::Unseen);
  if (!Solved.graph().find(Unseen))
    return Note{{}, "its uses were not analysed"};
  if (!Solved.evaluate(Term::node(Unseen)))
    return std::nullopt;
  std::vector<Note> Trail = Solved.trace(Term::node(Unseen));
  return Trail.empty() ? Note{{}, "it has unseen uses"} : Trail.back();
}

} // namespace cuda_vectorize
