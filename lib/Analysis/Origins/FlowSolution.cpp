// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Solves a flow graph, and explains and compares its values.

#include "cuda-vectorize/Analysis/FlowSolution.h"
#include "HiddenText.h"
#include <deque>

namespace cuda_vectorize::flow {

/// How many nodes deep a question is followed before it is given up.
static constexpr unsigned MaxDepth = 64;

static void addRedefinitions(Graph &Flows) {
  for (const auto &[Id, Places] : Flows.Definitions) {
    if (Places.size() == 1)
      continue;
    for (Place Where : Places)
      Flows.add(facetOf(Id, Facet::Twice), {},
                {Where, "this is one of several definitions of that name"});
    Flows.add(SeveralPrograms, Term::node(facetOf(Id, Facet::Twice)));
  }
}

Solution::Solution(Graph Merged) : Program(std::move(Merged)) {
  addRedefinitions(Program);
  addHiddenUses(Program);
  solve();
}

// A flow is evaluated again only when a node that it reads has changed, which
// happens a bounded number of times.
void Solution::solve() {
  struct Edge {
    Key Target;
    bool Outlives;
    const Term *Source;
    bool IsQueued = true;
  };
  std::vector<Edge> Edges;
  llvm::DenseMap<Key, std::vector<size_t>> Readers;
  std::deque<size_t> Queue;
  for (const auto &[Id, Entry] : Program.Nodes)
    for (const Flow &Each : Entry.Flows) {
      Each.Value.forEachNode(
          [&](Key Read) { Readers[Read].push_back(Edges.size()); });
      Queue.push_back(Edges.size());
      Edges.push_back({Id, Entry.Outlives, &Each.Value});
    }

  for (; !Queue.empty(); Queue.pop_front()) {
    Edge &Next = Edges[Queue.front()];
    Next.IsQueued = false;
    MaybeValue Arriving = evaluate(*Next.Source);
    if (!Arriving)
      continue;
    if (Next.Outlives)
      Arriving = Arriving->stored();
    auto [Held, IsFirst] = Values.try_emplace(Next.Target, *Arriving);
    Value Joined = Held->second.join(*Arriving);
    if (!IsFirst && Joined == Held->second)
      continue;
    Held->second = std::move(Joined);
    for (size_t Reader : Readers[Next.Target])
      if (!std::exchange(Edges[Reader].IsQueued, true))
        Queue.push_back(Reader);
  }
}

MaybeValue Solution::evaluate(const Term &Expression) const {
  if (Expression.Op == Term::Missing)
    return Program.Marks.contains(Expression.Number) ? MaybeValue() : Value();
  if (Expression.Op == Term::Node) {
    auto It = Values.find(Expression.Number);
    return It == Values.end() ? MaybeValue() : It->second;
  }
  return apply(Expression, [&](const Term &Part) { return evaluate(Part); });
}

std::vector<const Flow *> Solution::flowsOf(Key Id) const {
  std::vector<const Flow *> Flows;
  if (const Node *Entry = Program.find(Id))
    llvm::append_range(Flows, llvm::make_pointer_range(Entry->Flows));
  auto Order = [&](const Flow *Each) {
    const Remark &Why = Each->Why;
    return std::tuple(Program.pathOf(Why.Where), Why.Where.Offset, Why.Format);
  };
  llvm::stable_sort(
      Flows, [&](const Flow *A, const Flow *B) { return Order(A) < Order(B); });
  return Flows;
}

namespace {

struct Tracer {
  /// Fails if every way from `Expression` leads back to a node already passed.
  bool follow(const Term &Expression, unsigned Depth);
  bool followNode(Key Id, unsigned Depth);
  uint64_t alignmentOf(const Term &Expression) const {
    MaybeValue Known = Solved.evaluate(Expression);
    return Known ? Known->Bits.alignment() : NoValue;
  }

  static constexpr uint64_t NoValue = UINT64_MAX;
  const Solution &Solved;
  std::vector<Note> Notes;
  llvm::DenseSet<Key> Passed;
  /// Where a note goes that has no place of its own.
  Place LastPlace;
};

struct Separator {
  bool areDistinct(const Term &First, const Term &Second, unsigned Depth);
  const Node *parameterBehind(const Term &Pointer) const;

  const Solution &Solved;
  /// Pairs under examination, which a recursive call may take for granted.
  std::set<std::pair<const Node *, const Node *>> Assumed;
};

} // namespace

bool Tracer::follow(const Term &Expression, unsigned Depth) {
  const std::vector<Term> &Parts = Expression.Operands;
  switch (Expression.Op) {
  case Term::Node:
    return Depth == MaxDepth || followNode(Expression.Number, Depth + 1);
  case Term::Aligned:
  case Term::Returned:
  case Term::Narrowed:
  case Term::Owned:
    return follow(Parts[0], Depth);
  case Term::Either:
    return follow(Parts[alignmentOf(Parts[1]) < alignmentOf(Parts[0])], Depth);
  case Term::Offset: // The trail ends at an offset that is to blame.
    return alignmentOf(Parts[1]) < alignmentOf(Parts[0]) ||
           follow(Parts[0], Depth) ||
           alignmentOf(Parts[1]) == alignmentOf(Parts[0]);
  default:
    return true;
  }
}

bool Tracer::followNode(Key Id, unsigned Depth) {
  if (!Passed.insert(Id).second)
    return false;
  std::vector<std::pair<uint64_t, const Flow *>> Ranked;
  for (const Flow *Each : Solved.flowsOf(Id))
    if (uint64_t Bytes = alignmentOf(Each->Value);
        Bytes != NoValue && Each->Value.Op != Term::Null)
      Ranked.emplace_back(Bytes, Each);
  llvm::stable_sort(Ranked, llvm::less_first());

  size_t Before = Notes.size();
  for (const Flow *Each : llvm::make_second_range(Ranked)) {
    if (Each->Why.Where.File)
      LastPlace = Each->Why.Where;
    if (!Each->Why.Format.empty())
      Notes.push_back(Solved.graph().describe(
          {LastPlace, Each->Why.Format, Each->Why.Subject}));
    if (follow(Each->Value, Depth))
      return true;
    Notes.resize(Before);
  }
  return false;
}

std::vector<Note> Solution::trace(const Term &Expression) const {
  Tracer Walk{*this};
  Walk.follow(Expression, 0);
  return std::move(Walk.Notes);
}

static std::optional<Key> baseOf(const Term &Pointer) {
  if (Pointer.Op == Term::Offset)
    return baseOf(Pointer.Operands[0]);
  return Pointer.Op == Term::Node ? std::optional(Pointer.Number)
                                  : std::nullopt;
}

/// The one other node from which a local takes all its values.
static std::optional<Key> onlySourceOf(Key Id, const Solution &Solved) {
  std::optional<Key> Only;
  for (const Flow &Each : Solved.graph().find(Id)->Flows) {
    std::optional<Key> Base = baseOf(Each.Value);
    if (Base == Id || !Solved.evaluate(Each.Value))
      continue;
    if (!Base || (Only && Only != Base))
      return std::nullopt;
    Only = Base;
  }
  return Only;
}

const Node *Separator::parameterBehind(const Term &Pointer) const {
  std::optional<Key> Id = baseOf(Pointer);
  for (unsigned Depth = 0; Id && Depth != MaxDepth; ++Depth) {
    const Node *Entry = Solved.graph().find(*Id);
    if (!Entry)
      break;
    if (Entry->Outlives)
      return Entry->Function ? Entry : nullptr;
    Id = Entry->IsLocal ? onlySourceOf(*Id, Solved) : std::nullopt;
  }
  return nullptr;
}

// Where the sets of allocations meet, as after k(a, b) and k(b, a), two
// parameters are still distinct if their arguments are at every call.
bool Separator::areDistinct(const Term &First, const Term &Second,
                            unsigned Depth) {
  MaybeValue A = Solved.evaluate(First), B = Solved.evaluate(Second);
  if (!A || !B || A->isApartFrom(*B))
    return true;
  const Node *Left = parameterBehind(First), *Right = parameterBehind(Second);
  if (!Left || !Right || Left == Right || Left->Function != Right->Function ||
      Depth == MaxDepth)
    return false;
  if (!Assumed.emplace(Left, Right).second)
    return true;

  std::multimap<Key, const Term *> RightByCall;
  for (const Flow &Each : Right->Flows)
    RightByCall.emplace(Each.Call, &Each.Value);
  return llvm::all_of(Left->Flows, [&](const Flow &Argument) {
    auto Partners = llvm::make_range(RightByCall.equal_range(Argument.Call));
    return !Partners.empty() && llvm::all_of(Partners, [&](const auto &Other) {
      return areDistinct(Argument.Value, *Other.second, Depth + 1);
    });
  });
}

bool Solution::areDistinct(Key First, Key Second) const {
  return Values.contains(First) && Values.contains(Second) &&
         Separator{*this}.areDistinct(Term::node(First), Term::node(Second), 0);
}

} // namespace cuda_vectorize::flow
