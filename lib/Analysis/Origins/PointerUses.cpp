// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Merges the uses of types and casts over units.

#include "cuda-vectorize/Analysis/PointerUses.h"

namespace cuda_vectorize::flow {

void PointerUses::merge(const PointerUses &Other) {
  insertAll(Casts, Other.Casts);
  insertAll(DeadCalls, Other.DeadCalls);
  insertAll(Inputs, Other.Inputs);
  for (const auto &[Id, From] : Other.Records) {
    RecordUses &Into = Records[Id];
    insertAll(Into.Layouts, From.Layouts);
    insertAll(Into.Demands, From.Demands);
    insertAll(Into.Embeddings, From.Embeddings);
  }
  for (const auto &[Id, From] : Other.Definitions) {
    RecordText &Into = Definitions.try_emplace(Id, From).first->second;
    Into.Language = std::max(Into.Language, From.Language);
    Into.IsInHeader |= From.IsInHeader;
    insertAll(Into.Records, From.Records);
  }
}

std::vector<Key> PointerUses::nodes() const {
  std::vector<Key> Read;
  auto Add = [&](Key Id) { Read.push_back(Id); };
  for (const VectorCast &Cast : Casts)
    Cast.Pointer.forEachNode(Add);
  for (const auto &[Id, Uses] : Records)
    for (const Demand &Each : Uses.Demands)
      Each.Value.forEachNode(Add);
  return Read;
}

} // namespace cuda_vectorize::flow
