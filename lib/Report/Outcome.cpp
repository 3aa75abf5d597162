// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What all formats ask of an outcome.

#include "Outcome.h"

using namespace llvm;

namespace cuda_vectorize {

Totals Outcome::totals() const {
  Totals Sum;
  for (const ReportedFinding &Entry : Findings) {
    ++(Entry.Found->Level == Finding::Kind::Remark ? Sum.Remarks
                                                   : Sum.Warnings);
    Sum.Errors += Entry.IsError;
    Sum.Offered += Entry.State == FixState::Offered;
    Sum.Applied += Entry.State == FixState::Applied;
    if (Entry.hasFix())
      ++Sum.ByBasis[Entry.Found->Basis];
    if (Entry.State == FixState::Dropped)
      ++Sum.DroppedByReason[Entry.Reason];
  }
  return Sum;
}

std::vector<const Finding *> Outcome::fixes() const {
  std::vector<const Finding *> Fixes;
  for (const ReportedFinding &Entry : Findings)
    if (Entry.hasFix())
      Fixes.push_back(Entry.Found);
  return Fixes;
}

std::optional<std::vector<Edit>>
Outcome::portableEdits(const Finding &Fix) const {
  std::vector<Edit> Edits = std::move(Patches.editsOf(&Fix).front());
  stable_sort(Edits, appliesBefore);
  return splitIntoUtf8(Edits, Project.Sources);
}

StringRef nameOf(Safety Basis) {
  static constexpr StringRef Names[] = {"", "proved", "declared", "guarded"};
  return Names[to_underlying(Basis)];
}

} // namespace cuda_vectorize
