// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Summarizes a unit, and answers questions about the merged program.

#include "cuda-vectorize/Analysis/Origins.h"
#include "Collectors.h"
#include "llvm/ADT/SetOperations.h"

namespace cuda_vectorize {

using namespace flow;

void OriginSummary::merge(const OriginSummary &Other) {
  Flows.merge(Other.Flows);
  llvm::set_union(Uses.Casts, Other.Uses.Casts);
  for (const auto &[Id, From] : Other.Uses.Records) {
    RecordUses &Into = Uses.Records[Id];
    llvm::set_union(Into.Layouts, From.Layouts);
    llvm::set_union(Into.Demands, From.Demands);
    llvm::set_union(Into.Embeddings, From.Embeddings);
  }
  for (const auto &[Id, From] : Other.Uses.Definitions) {
    RecordText &Into = Uses.Definitions.try_emplace(Id, From).first->second;
    Into.Language = std::max(Into.Language, From.Language);
    Into.IsInHeader |= From.IsInHeader;
    llvm::set_union(Into.Records, From.Records);
  }
}

OriginSummary summarizeOrigins(const Source &Src, const Options &Opts) {
  OriginSummary Summary;
  Slots Unit(Src, Opts, Summary.Flows);
  collectFlows(Unit);
  if (Opts.enables(Check::MisalignedCast) && Opts.Explain)
    collectVectorCasts(Unit, Summary.Uses);
  if (Opts.enables(Check::AlignType))
    collectRecordUses(Unit, Summary.Uses);
  Unit.finish();
  std::vector<Key> Asked;
  auto Keep = [&](Key Id) { Asked.push_back(Id); };
  for (const VectorCast &Cast : Summary.Uses.Casts)
    Cast.Pointer.forEachNode(Keep);
  for (const RecordUses &Record : llvm::make_second_range(Summary.Uses.Records))
    for (const Demand &Each : Record.Demands)
      Each.Value.forEachNode(Keep);
  Summary.Flows.prune(std::move(Asked));
  return Summary;
}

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

bool ProgramFacts::mayBeNamedUnseen(const DeclId &Function) const {
  const Key Own = keyOf(Function), Unread = facetOf(Own, Facet::Unread);
  return !Solved.graph().find(Unread) || Solved.evaluate(Term::node(Unread)) ||
         (Solved.evaluate({Term::Missing, facetOf(Own, Facet::Pointed)}) &&
          findUnseenUse(Function));
}

ProgramFacts::UnseenUses
ProgramFacts::listUnseenUses(const DeclId &Function) const {
  const Key Own = keyOf(Function), Open = facetOf(Own, Facet::Open),
            Unread = facetOf(Own, Facet::Unread);
  UnseenUses Found;
  for (Key Id : {Open, Unread, facetOf(Own, Facet::Unseen)})
    for (const Flow *Each : Solved.flowsOf(Id)) {
      if (Each->Value == Term::node(Open) ||
          Each->Value == Term::node(Unread) || !Solved.evaluate(Each->Value))
        continue;
      std::vector<Note> Trail = Solved.trace(Each->Value);
      if (Id == Open && !WholeProgram && Each->Value == Term())
        Found.IsOpen = true;
      else
        Found.Others.push_back(
            Trail.empty() ? Solved.graph().describe(Each->Why) : Trail.back());
    }
  return Found;
}

} // namespace cuda_vectorize
