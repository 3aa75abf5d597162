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

/// Takes over what does not depend on which plans hold.
static void addUses(FunctionPlans &Into, const FunctionPlans &Other) {
  Into.IsOffLimits |= Other.IsOffLimits;
  Into.MustNotAssert |= Other.MustNotAssert;
  Into.IsInMainFile |= Other.IsInMainFile;
  Into.HasAllInstantiations &= Other.HasAllInstantiations;
  Into.CacheUses.insert(Other.CacheUses.begin(), Other.CacheUses.end());
  Into.Kernels.insert(Other.Kernels.begin(), Other.Kernels.end());
  Into.WidenedBy = std::max(Into.WidenedBy, Other.WidenedBy);
}

/// Keeps the plans that `Other` made too, or that hold for it all the same.
static void keepShared(FunctionPlans &Into, const FunctionPlans &Other,
                       llvm::function_ref<bool(const Plan &)> HoldsAnyway) {
  addUses(Into, Other);
  auto Holds = [&](Plan &P, const Plan *Equal) {
    Equal ? addEvidence(P, *Equal) : forbidProof(P);
    return Equal || (!Other.IsOffLimits && HoldsAnyway(P));
  };
  llvm::erase_if(Into.Plans, [&](Plan &P) {
    auto Equal = llvm::find(Other.Plans, P);
    if (Holds(P, Equal == Other.Plans.end() ? nullptr : &*Equal))
      return false;
    Into.Refusals.push_back(
        {P.Id,
         P.Offset,
         "this access",
         {{}, "the instantiations or builds differ in what they do here"},
         {}});
    return true;
  });
  if (Into.Widened &&
      !Holds(*Into.Widened,
             Into.Widened == Other.Widened ? &*Other.Widened : nullptr))
    Into.Widened.reset();
}

static bool never(const Plan &) { return false; }

void PlanSet::add(const FunctionPlans &Variant) {
  Variants &All = Functions[Variant.Where];
  auto [It, IsNew] =
      (Variant.Covers == Variation::None ? All.Particular : All.General)
          .try_emplace(Variant.Id, Variant);
  if (IsNew)
    return;
  // The same function, seen through another file's macros and callers.
  FunctionPlans &Known = It->second;
  auto Key = [](const std::vector<Refusal> &Each) {
    return llvm::map_to_vector(
        Each, [](const Refusal &R) { return std::pair(R.Offset, R.Why); });
  };
  std::vector<Refusal> Refusals = Key(Known.Refusals) < Key(Variant.Refusals)
                                      ? Variant.Refusals
                                      : Known.Refusals;
  keepShared(Known, Variant, never);
  Known.Refusals = std::move(Refusals);
  Known.Barriers.insert(Variant.Barriers.begin(), Variant.Barriers.end());
}

static double worthOf(const FunctionPlans &F) {
  double Sum = F.Widened && F.WidenedBy ? 1 : 0;
  for (const Plan &P : F.Plans)
    Sum += expectedGain(P);
  return Sum;
}

/// Whether the owner's plan is right for another instantiation, to which it may
/// bring no gain.
static bool covers(const FunctionPlans &Owner, const Plan &P,
                   const FunctionPlans &Other) {
  if (Owner.Covers == Variation::None)
    return false;
  // The guard leaves its accesses alone, but would not restore its threads.
  if (Owner.Covers != Other.Covers)
    return P.Id != Check::Widen;
  Span Extent = P.extent();
  return std::includes(Owner.Barriers.begin(), Owner.Barriers.end(),
                       Other.Barriers.lower_bound(Extent.Begin),
                       Other.Barriers.lower_bound(Extent.End));
}

/// One variant's plans, whole: they were made to fit together.
static FunctionPlans agreeOn(const std::map<DeclId, FunctionPlans> &Variants) {
  const FunctionPlans &Best =
      llvm::max_element(Variants, [](const auto &A, const auto &B) {
        return worthOf(A.second) < worthOf(B.second);
      })->second;
  FunctionPlans Result = Best;
  for (const FunctionPlans &Other : llvm::make_second_range(Variants))
    if (&Other != &Best)
      keepShared(Result, Other,
                 [&](const Plan &P) { return covers(Best, P, Other); });
  if (!Result.WidenedBy)
    Result.Widened.reset();
  return Result;
}

static void dropGuardOnNumbers(Plan &P) {
  for (Region &R : P.Regions)
    R.Numbers.clear();
}

std::vector<FunctionPlans>
PlanSet::reconcile(const ProgramFacts &Facts,
                   std::map<Location, std::vector<DeclId>> &Ids) const {
  std::vector<FunctionPlans> All;
  for (const auto &[Where, Each] : Functions) {
    bool IsTemplate = !Each.General.empty();
    llvm::append_range(
        Ids[Where],
        llvm::make_first_range(IsTemplate ? Each.General : Each.Particular));
    FunctionPlans &Result =
        All.emplace_back(agreeOn(IsTemplate ? Each.General : Each.Particular));
    if (!IsTemplate || !Result.HasAllInstantiations ||
        llvm::any_of(Ids[Where], [&](const DeclId &Id) {
          return Facts.findUnseenUse(Id).has_value();
        }))
      continue;
    if (llvm::all_of(Each.General, [](const auto &Entry) {
          return Entry.second.Covers == Variation::Values;
        })) {
      llvm::for_each(Result.Plans, dropGuardOnNumbers);
      if (Result.Widened)
        dropGuardOnNumbers(*Result.Widened);
    }
    if (FunctionPlans Common = agreeOn(Each.Particular);
        worthOf(Common) >= worthOf(Result))
      Result = std::move(Common);
  }
  return All;
}

} // namespace cuda_vectorize
