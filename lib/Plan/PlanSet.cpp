// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Keeps the plans that hold for every instantiation and every including file.

#include "cuda-vectorize/Plan/Planning.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cuda_vectorize {

Span Plan::extent() const {
  Span Whole = Regions.front().Extent;
  for (const Region &R : Regions)
    Whole = {std::min(Whole.Begin, R.Extent.Begin),
             std::max(Whole.End, R.Extent.End)};
  return Whole;
}

// After the measurements in the manual: merged loads alone gain little until a
// thread takes more than 16 bytes, gathers, or elements are small; stores gain
// more.
double expectedGain(const Plan &P) {
  double Gain = 1;
  for (const Region &R : P.Regions)
    for (const Operand &Op : R.Operands) {
      auto Ratio = [](const Traffic &T) {
        return T.WideCount ? double(T.NarrowCount) / T.WideCount : 1;
      };
      double Loads = Ratio(Op.Loads), Stores = Ratio(Op.Stores);
      if (P.Id == Check::Widen)
        Gain = std::max(Gain, std::max(Loads, Stores) > 8   ? 2.7
                              : std::max(Loads, Stores) > 4 ? 1.5
                                                            : 1.1);
      else if (Op.Kind == Operand::Shape::Row)
        Gain = std::max(Gain, 2.0);
      else if (R.Kind == Region::Form::Staged || Op.Stores.NarrowCount > 4)
        Gain = std::max(Gain, std::max(1.4, Stores / 2));
      else if (Op.Loads.NarrowCount > 4 || Stores > 2 ||
               (Loads > 1 && !Op.Facts.Stride))
        Gain = std::max(Gain, 1.4);
    }
  return Gain;
}

/// Takes over the evidence for an equal plan, so that a proof must cover both.
static void addEvidence(Plan &Into, const Plan &Equal) {
  for (auto [Mine, Theirs] : llvm::zip(Into.Regions, Equal.Regions)) {
    Mine.MayAlias.insert(Theirs.MayAlias.begin(), Theirs.MayAlias.end());
    for (auto [A, B] : llvm::zip(Mine.Operands, Theirs.Operands))
      llvm::append_range(A.Facts.Addresses, B.Facts.Addresses);
  }
}

static void forbidProof(Plan &P) {
  for (Region &R : P.Regions) {
    R.MayAlias.emplace();
    for (Operand &Op : R.Operands) {
      Op.Facts.Addresses.push_back({{{}}, 16});
      Op.Facts.Record.clear();
    }
  }
}

void PlanSet::add(const FunctionPlans &Variant) {
  auto [It, IsNew] = Functions[Variant.Where].try_emplace(Variant.Id, Variant);
  if (IsNew)
    return;
  // The same function, seen through another file's macros and callers.
  FunctionPlans &Known = It->second;
  llvm::erase_if(Known.Plans, [&](const Plan &P) {
    return !llvm::is_contained(Variant.Plans, P);
  });
  for (Plan &P : Known.Plans)
    addEvidence(P, *llvm::find(Variant.Plans, P));
  if (Known.Widened != Variant.Widened)
    Known.Widened.reset();
  Known.IsOffLimits |= Variant.IsOffLimits;
  Known.MustNotAssert |= Variant.MustNotAssert;
  Known.IsInMainFile |= Variant.IsInMainFile;
  Known.CacheUses.insert(Variant.CacheUses.begin(), Variant.CacheUses.end());
  Known.Kernels.insert(Variant.Kernels.begin(), Variant.Kernels.end());
  for (const auto &[Offset, Does] : Variant.Behaviour)
    if (std::string &Kept = Known.Behaviour[Offset]; Kept != Does)
      Kept = "differs";
  auto Key = [](const std::vector<Refusal> &All) {
    return llvm::map_to_vector(
        All, [](const Refusal &R) { return std::pair(R.Offset, R.Why); });
  };
  if (Key(Known.Refusals) < Key(Variant.Refusals))
    Known.Refusals = Variant.Refusals;
}

static bool agrees(const FunctionPlans &Other, const FunctionPlans &Owner,
                   Span Extent) {
  for (auto It = Other.Behaviour.lower_bound(Extent.Begin);
       It != Other.Behaviour.end() && It->first < Extent.End; ++It) {
    auto Own = Owner.Behaviour.find(It->first);
    if (Own == Owner.Behaviour.end() || Own->second != It->second)
      return false;
  }
  return !Other.IsOffLimits;
}

std::vector<FunctionPlans>
PlanSet::reconcile(std::map<Location, std::vector<DeclId>> &Ids) const {
  auto Worth = [](const FunctionPlans &F) {
    double Sum = F.Widened ? 1 : 0;
    for (const Plan &P : F.Plans)
      Sum += expectedGain(P);
    return Sum;
  };
  std::vector<FunctionPlans> All;
  for (const auto &[Where, Variants] : Functions) {
    // One instantiation's plans, whole: they were made to fit together.
    const FunctionPlans &Best =
        llvm::max_element(Variants, [&](const auto &A, const auto &B) {
          return Worth(A.second) < Worth(B.second);
        })->second;
    FunctionPlans &Result = All.emplace_back(Best);
    for (const auto &[Id, Other] : Variants) {
      Ids[Where].push_back(Id);
      Result.IsOffLimits |= Other.IsOffLimits;
      Result.MustNotAssert |= Other.MustNotAssert;
      Result.CacheUses.insert(Other.CacheUses.begin(), Other.CacheUses.end());
      Result.Kernels.insert(Other.Kernels.begin(), Other.Kernels.end());
      Result.WidenedBy = std::max(Result.WidenedBy, Other.WidenedBy);
      llvm::erase_if(Result.Plans, [&](const Plan &P) {
        bool Holds = agrees(Other, Best, P.extent());
        if (!Holds)
          Result.Refusals.push_back(
              {P.Id,
               P.Offset,
               "this access",
               {{}, "the instantiations differ in what they do here"},
               {}});
        return !Holds;
      });
      if (Result.Widened && !agrees(Other, Best, Result.Widened->extent()))
        Result.Widened.reset();
      if (&Other == &Best)
        continue;
      for (Plan &P : Result.Plans) {
        auto Equal = llvm::find(Other.Plans, P);
        Equal == Other.Plans.end() ? forbidProof(P) : addEvidence(P, *Equal);
      }
      if (Result.Widened)
        Result.Widened == Other.Widened
            ? addEvidence(*Result.Widened, *Other.Widened)
            : forbidProof(*Result.Widened);
    }
  }
  return All;
}

} // namespace cuda_vectorize
