// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Builds, merges and prunes flow graphs.

#include "cuda-vectorize/Analysis/FlowGraph.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuda_vectorize::flow {

Key keyOf(llvm::StringRef Name) { return llvm::xxh3_64bits(Name); }

Key facetOf(Key Owner, Facet Which, unsigned Number) {
  return llvm::stable_hash_combine(Owner, static_cast<Key>(Which), Number);
}

Term Term::unary(Kind Op, uint64_t Number, Term Operand) {
  Term Result{Op, Number};
  Result.Operands.push_back(std::move(Operand));
  return Result;
}

Term Term::binary(Kind Op, Term Left, Term Right) {
  Term Result = unary(Op, 0, std::move(Left));
  Result.Operands.push_back(std::move(Right));
  return Result;
}

void Term::forEachNode(llvm::function_ref<void(Key)> Visit) const {
  if (Op == Node)
    Visit(Number);
  for (const Term &Operand : Operands)
    Operand.forEachNode(Visit);
}

std::strong_ordering Term::operator<=>(const Term &Other) const {
  return std::tie(Op, Number, Operands) <=>
         std::tie(Other.Op, Other.Number, Other.Operands);
}

void Graph::add(Key Target, Term Value, Remark Why) {
  Nodes[Target].Flows.insert({std::move(Value), std::move(Why)});
}

void Graph::merge(const Graph &Other) {
  for (const auto &[Id, From] : Other.Nodes) {
    Node &Into = Nodes[Id];
    llvm::set_union(Into.Flows, From.Flows);
    Into.Function = std::max(Into.Function, From.Function);
    Into.IsLocal |= From.IsLocal;
    Into.Outlives |= From.Outlives;
  }
  for (const auto &[Where, From] : Other.Passages) {
    Passage &Into = Passages[Where];
    llvm::set_union(Into.Triggers, From.Triggers);
    llvm::set_union(Into.Identifiers, From.Identifiers);
    llvm::set_union(Into.Fragments, From.Fragments);
    Into.IsSkipped |= From.IsSkipped;
    Into.IsUsed |= From.IsUsed;
    Into.IsLent |= From.IsLent;
    Into.IsForeign |= From.IsForeign;
  }
  for (const auto &[Id, Places] : Other.Definitions)
    llvm::set_union(Definitions[Id], Places);
  llvm::set_union(Marks, Other.Marks);
  llvm::set_union(FunctionNames, Other.FunctionNames);
  Files.insert(Other.Files.begin(), Other.Files.end());
}

void Graph::prune(std::vector<Key> Roots) {
  for (const auto &[Id, Entry] : Nodes)
    if (!Entry.IsLocal)
      Roots.push_back(Id);
  llvm::DenseSet<Key> Needed;
  while (!Roots.empty()) {
    Key Id = Roots.back();
    Roots.pop_back();
    const Node *Entry = find(Id);
    if (!Entry || !Needed.insert(Id).second)
      continue;
    for (const Flow &Source : Entry->Flows)
      Source.Value.forEachNode([&](Key Used) { Roots.push_back(Used); });
  }
  std::erase_if(
      Nodes, [&](const auto &Entry) { return !Needed.contains(Entry.first); });
}

const Node *Graph::find(Key Id) const {
  auto It = Nodes.find(Id);
  return It == Nodes.end() ? nullptr : &It->second;
}

std::string_view Graph::pathOf(Place Where) const {
  auto It = Files.find(Where.File);
  return It == Files.end() ? std::string_view() : It->second;
}

Location Graph::locate(Place Where) const {
  return {std::string(pathOf(Where)), Where.Offset};
}

Note Graph::describe(const Remark &Why) const {
  return {locate(Why.Where),
          llvm::formatv(/*Validate=*/false, Why.Format.data(), Why.Subject)};
}

} // namespace cuda_vectorize::flow
