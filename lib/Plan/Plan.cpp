// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Compares, merges and ranks plans.

#include "cuda-vectorize/Plan/Plan.h"
#include "llvm/ADT/STLExtras.h"

namespace cuda_vectorize {

Span Plan::extent() const {
  Span Whole = Regions.front().Extent;
  for (const Region &R : Regions)
    Whole = {std::min(Whole.Begin, R.Extent.Begin),
             std::max(Whole.End, R.Extent.End)};
  return Whole;
}

double Plan::expectedGain() const {
  double Gain = 1;
  for (const Region &R : Regions)
    for (const Operand &Op : R.Operands)
      Gain = std::max(
          Gain,
          gainOf({.Loads = Op.Loads,
                  .Stores = Op.Stores,
                  .IsRow = Op.Kind == Shape::Row && Id != Check::Strided,
                  .IsWidened = Id == Check::Widen || Id == Check::BlockLoop,
                  .MayOverlap = R.Kind == Region::Form::Staged ||
                                R.Kind == Region::Form::Probed,
                  .IsGathered = !Op.Facts.Stride}));
  return Gain;
}

void Region::followTuning() {
  constexpr unsigned FewestRowsHalved = 4;
  unsigned Rows = 0, Largest = 1;
  bool Stores = false;
  for (const Operand &Op : Operands) {
    Rows += Op.Accessed != Presence::Unstaged;
    Largest = std::max({Largest, Op.Loads.NarrowBytes, Op.Stores.NarrowBytes});
    Stores |= Op.IsWritten;
  }
  const unsigned Lanes = WidestWord / Largest;
  const bool IsMap = Stores && Loop->Among != Team::Warp && Text.Others.empty();
  if (Kind != Form::Loop || Loop->RunBy != Runner::Shared ||
      Loop->Among == Team::Alone || IsMap || Rows < FewestRowsHalved ||
      Lanes <= 2)
    return;
  for (Operand &Op : Operands)
    for (Traffic *Each : {&Op.Loads, &Op.Stores})
      if (Each->NarrowCount == Lanes) {
        Each->NarrowCount /= 2;
        Each->WideBytes /= 2;
      }
}

/// A field that is not listed here must be equal, and so is safe by default.
static Plan withoutEvidence(Plan P) {
  for (Region &R : P.Regions) {
    R.Disjoint.Roots.clear();
    R.Disjoint.HasAliases = false;
    if (R.Loop) {
      R.Loop->First.reset();
      R.Loop->Bounds.clear();
      R.Loop->WhyAlone.clear();
      R.Loop->WhyNoGain.reset();
    }
    for (Operand &Op : R.Operands) {
      Op.Facts = {};
      Op.Loads = Op.Stores = {};
      Op.Text.TakesConst = Op.Text.ShowsConst = false;
      Op.Text.VectorType.clear();
    }
  }
  return P;
}

bool Plan::isSameRewrite(const Plan &Other) const {
  return Offset == Other.Offset &&
         withoutEvidence(*this) == withoutEvidence(Other);
}

void Plan::addEvidence(const Plan &Same) {
  assert(isSameRewrite(Same));
  for (auto [Mine, Theirs] : llvm::zip_equal(Regions, Same.Regions)) {
    Mine.Disjoint.Roots.insert(Theirs.Disjoint.Roots.begin(),
                               Theirs.Disjoint.Roots.end());
    Mine.Disjoint.HasAliases |= Theirs.Disjoint.HasAliases;
    for (auto [A, B] : llvm::zip_equal(Mine.Operands, Theirs.Operands)) {
      llvm::append_range(A.Facts.Addresses, B.Facts.Addresses);
      A.Text.TakesConst &= B.Text.TakesConst;
      A.Text.ShowsConst |= B.Text.ShowsConst;
      if (A.Text.VectorType != B.Text.VectorType)
        A.Text.VectorType.clear();
    }
    if (!Mine.Loop)
      continue;
    if (Mine.Loop->First != Theirs.Loop->First)
      Mine.Loop->First.reset();
    if (!Theirs.Loop->WhyNoGain)
      Mine.Loop->WhyNoGain.reset();
    llvm::append_range(Mine.Loop->Bounds, Theirs.Loop->Bounds);
  }
}

/// The offsets of the accesses to threads' own data that become wide.
static std::set<unsigned> findWidened(llvm::ArrayRef<Plan> Plans) {
  std::set<unsigned> Offsets;
  for (const Plan &P : Plans)
    for (const Region &R : P.Regions)
      for (const Operand &Op : R.Operands)
        for (const Use &U : Op.Text.Uses)
          if (Op.Kind != Shape::Fixed && !Op.Facts.IsUniform)
            Offsets.insert(U.Handle.Begin);
  return Offsets;
}

void FunctionPlans::pickByCost() {
  if (!RowsFirst)
    return;
  std::set<unsigned> ByRows = findWidened(*RowsFirst);
  if (prefersRows(ByRows.size(), findWidened(Plans).size())) {
    Plans = std::move(*RowsFirst);
    llvm::erase_if(Refusals,
                   [&](const Refusal &R) { return ByRows.contains(R.Offset); });
  }
  RowsFirst.reset();
}

} // namespace cuda_vectorize
