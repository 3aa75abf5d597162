// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Keeps the plans that hold for every instantiation and every including file.

#include "cuda-vectorize/Program/PlanSet.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cuda_vectorize {

static void forbidProof(Plan &P) {
  for (Region &R : P.Regions) {
    R.Disjoint.Roots.emplace();
    if (R.Loop) {
      R.Loop->Bounds.emplace_back();
      R.Loop->Reductions.clear();
    }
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
  Into.Disputed.insert(Other.Disputed.begin(), Other.Disputed.end());
  Into.WidenedBy = std::max(Into.WidenedBy, Other.WidenedBy);
}

/// Keeps the plans that `Other` made too, or that hold for it all the same.
static void keepShared(FunctionPlans &Into, const FunctionPlans &Other,
                       llvm::function_ref<bool(const Plan &)> HoldsAnyway) {
  addUses(Into, Other);
  auto Holds = [&](Plan &P, llvm::ArrayRef<Plan> Theirs) {
    const Plan *Same = llvm::find_if(
        Theirs, [&](const Plan &Each) { return P.isSameRewrite(Each); });
    Same == Theirs.end() ? forbidProof(P) : P.addEvidence(*Same);
    return Same != Theirs.end() || (!Other.IsOffLimits && HoldsAnyway(P));
  };
  // Each alternative is agreed on by itself, so no order of files matters.
  if (Other.RowsFirst && !Into.RowsFirst)
    Into.RowsFirst = Into.Plans;
  if (Into.RowsFirst)
    llvm::erase_if(*Into.RowsFirst, [&](Plan &P) {
      return !Holds(P, Other.RowsFirst ? *Other.RowsFirst : Other.Plans);
    });
  llvm::erase_if(Into.Plans, [&](Plan &P) {
    if (Holds(P, Other.Plans))
      return false;
    Into.Disputed.emplace(P.Offset, P.Id);
    return true;
  });
  if (Into.Widened &&
      !Holds(*Into.Widened, Other.Widened ? llvm::ArrayRef(*Other.Widened)
                                          : llvm::ArrayRef<Plan>()))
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
        Each, [](const Refusal &R) { return std::pair(R.Offset, R.Causes); });
  };
  if (Key(Known.Refusals) < Key(Variant.Refusals))
    Known.Refusals = Variant.Refusals;
  FunctionPlans Converse = Variant;
  keepShared(Converse, Known, never);
  keepShared(Known, Variant, never);
  Known.Disputed.merge(Converse.Disputed);
  Known.Barriers.insert(Variant.Barriers.begin(), Variant.Barriers.end());
}

static double worthOf(const FunctionPlans &F) {
  double Sum = F.Widened && F.WidenedBy ? 1 : 0;
  for (const Plan &P : F.Plans)
    Sum += P.expectedGain();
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
  Result.pickByCost();
  for (auto [Offset, Id] : Result.Disputed)
    if (llvm::none_of(Result.Plans, [&](const Plan &P) {
          return P.extent().contains({Offset, Offset});
        }))
      Result.Refusals.push_back(
          {Id, Offset, "this access", {{Reason::VariantsDiffer}}});
  return Result;
}

static void dropGuardOnNumbers(Plan &P) {
  for (Region &R : P.Regions)
    if (R.Numbers == Safety::Guarded)
      R.Numbers = Safety::Proved;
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
