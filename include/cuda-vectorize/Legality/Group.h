// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Sites that could share wide accesses: what the checks and the cost model are
/// asked about.

#ifndef CUDA_VECTORIZE_LEGALITY_GROUP_H
#define CUDA_VECTORIZE_LEGALITY_GROUP_H

#include "cuda-vectorize/Analysis/FunctionFacts.h"
#include "llvm/ADT/BitVector.h"

namespace cuda_vectorize {

enum class Shape : uint8_t {
  Run,    ///< `Count` elements.
  Record, ///< One element, used by its fields.
  Row,    ///< The element at the index of an iteration.
  Fixed,  ///< One element that an iteration keeps in a register.
};

/// Which of a shared loop's iterations access a row.
enum class Presence : uint8_t {
  Always,
  OnlyIf,   ///< All or none, by conditions that the loop does not change.
  LoadsIf,  ///< All write it; all or none read it.
  Unstaged, ///< Any. It stays in memory.
};

struct Group {
  Shape Kind = Shape::Run;
  std::vector<SiteId> Sites; ///< In program order.
  /// The offset of the first element from the root; for a row, at index 0.
  Polynomial Lowest;
  Polynomial Count = 1;
  /// What a loop's counter adds to the offset in each site.
  Polynomial Progress;
  /// The parameter that a row's index is multiplied by, if any.
  const clang::ParmVarDecl *Step = nullptr;
  int64_t Word = 0;
  bool IsRead = false, IsWritten = false;
  /// For a record of which only some bytes are written: those.
  std::optional<llvm::BitVector> WrittenPart;
  /// A compiler would merge these by itself, but for an alias between them.
  bool IsAlreadyWide = false;

  Presence Accessed = Presence::Always;
  /// It is accessed, or read, if all the conditions of any one list hold.
  std::vector<std::vector<Condition>> Conditions;

  /// All its sites have the root and the type of this one.
  const Site &first(const Trace &T) const { return T.Sites[Sites.front()]; }
  std::vector<EventId> events(const Trace &T) const {
    std::vector<EventId> Own;
    for (SiteId Id : Sites)
      llvm::append_range(Own, T.Sites[Id].Events);
    llvm::sort(Own);
    return Own;
  }
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LEGALITY_GROUP_H
