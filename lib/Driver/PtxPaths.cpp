// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Longest paths in the graph of blocks, less the edges that close loops.

#include "PtxPaths.h"

using namespace llvm;

namespace cuda_vectorize {

void PathCounter::read(StringRef Token, unsigned AccessBits) {
  const StringRef Before = std::exchange(Previous, Token);
  if (AccessBits != 0) {
    ++Blocks.back().Accesses;
    ++Blocks.back().ByBits[AccessBits];
    Widest = std::max(Widest, AccessBits);
  } else if (Token == ":") {
    Labels[Before] = Blocks.size();
    Blocks.emplace_back();
  } else if (Token == "@" || Token == ";") {
    IsPredicated = Token == "@";
  } else if (const bool Jumps = Before == "bra" || Before == "bra.uni";
             Jumps || Token == "ret" || Token == "exit") {
    Blocks.back().Target = Jumps ? Token : "";
    Blocks.back().FallsThrough = IsPredicated;
    Blocks.emplace_back();
  }
}

PathCounts PathCounter::count() const {
  struct Onward {
    enum : uint8_t { New, Open, Done } State = New;
    unsigned Weight = 0; ///< Its accesses of the greatest width.
    unsigned Wide = 0, Most = 0;
  };
  std::vector<Onward> From(Blocks.size());
  std::set<size_t> LoopHeads;
  auto Visit = [&](auto &Self, size_t Id) -> void {
    Onward &Own = From[Id];
    Own.State = Onward::Open;
    SmallVector<size_t, 2> Successors;
    if (auto Label = Labels.find(Blocks[Id].Target); Label != Labels.end())
      Successors.push_back(Label->second);
    if (Blocks[Id].FallsThrough && Id + 1 != Blocks.size())
      Successors.push_back(Id + 1);
    bool IsFirst = true;
    for (size_t Next : Successors) {
      const Onward &Rest = From[Next];
      if (Rest.State == Onward::Open) {
        LoopHeads.insert(Next);
        continue;
      }
      if (Rest.State == Onward::New)
        Self(Self, Next);
      // A narrow arm that adds nothing wide is another arm's fallback.
      if (std::exchange(IsFirst, false) ||
          std::pair(Rest.Weight, Own.Wide) > std::pair(Own.Weight, Rest.Wide)) {
        Own.Weight = Rest.Weight;
        Own.Wide = Rest.Wide;
      }
      Own.Most = std::max(Own.Most, Rest.Most);
    }
    Own.State = Onward::Done;
    Own.Weight += Blocks[Id].ByBits.lookup(Widest);
    Own.Wide += Blocks[Id].Accesses;
    Own.Most += Blocks[Id].Accesses;
  };
  Visit(Visit, 0);
  return {From[0].Wide, From[0].Most, static_cast<unsigned>(LoopHeads.size())};
}

} // namespace cuda_vectorize
