// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Keeps the plans that hold for every instantiation and every including file.

#include "cuda-vectorize/Program/PlanSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cuda_vectorize {

/// For a plan that also serves a variant which did not make it.
static void forbidProof(Plan &P) {
  for (Region &R : P.Regions) {
    R.Disjoint.Roots.emplace();
    R.Disjoint.HasAliases = true;
    if (R.Loop)
      R.Loop->Bounds.emplace_back();
    for (Operand &Op : R.Operands) {
      Op.Facts.Addresses.push_back({{{}}, 16});
      Op.Facts.Record.clear();
      Op.Text.TakesConst = false;
    }
  }
}

/// Takes over what does not depend on which plans hold.
static void addUses(FunctionPlans &Into, const FunctionPlans &Other) {
  Into.IsOffLimits |= Other.IsOffLimits;
  Into.TakesClasses |= Other.TakesClasses;
  Into.MustNotAssert |= Other.MustNotAssert;
  Into.SuitsAnyGrid &= Other.SuitsAnyGrid;
  Into.MayRunAnyway |= Other.MayRunAnyway;
  Into.HasAllInstantiations &= Other.HasAllInstantiations;
  Into.CacheUses.insert(Other.CacheUses.begin(), Other.CacheUses.end());
  Into.Kernels.insert(Other.Kernels.begin(), Other.Kernels.end());
  Into.KernelIds.insert(Other.KernelIds.begin(), Other.KernelIds.end());
  Into.Disputed.insert(Other.Disputed.begin(), Other.Disputed.end());
  Into.WidenedBy = std::max(Into.WidenedBy, Other.WidenedBy);
  Into.ShrinksFrom = std::max(Into.ShrinksFrom, Other.ShrinksFrom);
}

/// Takes over the plans for code that only the other variant has.
static void adopt(std::vector<Plan> &Own, const std::set<Span> &Discarded,
                  llvm::ArrayRef<Plan> Theirs) {
  for (const Plan &P : Theirs)
    if (P.extent().isWithinAny(Discarded) &&
        llvm::all_of(P.Cleanups,
                     [&](const Cleanup &Each) {
                       return Each.Where.isWithinAny(Discarded);
                     }) &&
        llvm::none_of(Own, [&](const Plan &Each) {
          return Each.extent().overlaps(P.extent());
        }))
      Own.push_back(P);
}

/// Makes `P` right for the other variant too, if it can.
static bool unite(Plan &P, const FunctionPlans &Owner, const Plan &Theirs,
                  const FunctionPlans &Other) {
  Plan Joined = P;
  if (!Joined.unite(Owner.Discarded, Theirs, Other.Discarded) ||
      (Owner.TakesClasses &&
       llvm::any_of(Joined.Regions.front().Operands, [](const Operand &Op) {
         return Op.Text.IsOptional || !Op.Text.Condition.empty();
       })))
    return false;
  P = std::move(Joined);
  return true;
}

/// Keeps the plans that `Other` made too, or that hold for it all the same.
static void keepShared(FunctionPlans &Into, const FunctionPlans &Other,
                       llvm::function_ref<bool(const Plan &)> HoldsAnyway) {
  addUses(Into, Other);
  auto Holds = [&](Plan &P, llvm::ArrayRef<Plan> Theirs) {
    const Plan *Same = llvm::find_if(
        Theirs, [&](const Plan &Each) { return P.isSameRewrite(Each); });
    if (Same == Theirs.end() && Into.Discarded != Other.Discarded &&
        (P.extent().isWithinAny(Other.Discarded) ||
         llvm::any_of(Theirs, [&](const Plan &Each) {
           return unite(P, Into, Each, Other);
         })))
      return !Other.IsOffLimits;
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
    // The other variant may know why it has no such loop.
    auto Why = llvm::find_if(Other.Refusals, [&](const Refusal &R) {
      return R.Id == Check::BlockLoop &&
             P.extent().contains({R.Offset, R.Offset});
    });
    if (Why != Other.Refusals.end())
      Into.Refusals.push_back(*Why);
    else
      Into.Disputed.emplace(P.Offset, P.Id);
    return true;
  });
  if (Into.Widened &&
      !Holds(*Into.Widened, Other.Widened ? llvm::ArrayRef(*Other.Widened)
                                          : llvm::ArrayRef<Plan>()))
    Into.Widened.reset();
  if (!Into.IsOffLimits) {
    adopt(Into.Plans, Into.Discarded, Other.Plans);
    if (Into.RowsFirst)
      adopt(*Into.RowsFirst, Into.Discarded,
            Other.RowsFirst.value_or(Other.Plans));
  }
  llvm::set_intersect(Into.Discarded, Other.Discarded);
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

/// Whether each plan of `Parts` lies within one of `Whole` that gains more. By
/// its sum, worthOf() would favour the parts.
static bool subsumes(const FunctionPlans &Whole, const FunctionPlans &Parts) {
  return !Parts.Widened && llvm::all_of(Parts.Plans, [&](const Plan &Part) {
    return llvm::any_of(Whole.Plans, [&](const Plan &P) {
      return P.extent().contains(Part.extent()) &&
             P.expectedGain() > Part.expectedGain();
    });
  });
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

/// Has each instantiation's refusals told, and those that are alike once.
static void mergeRefusals(FunctionPlans &Into,
                          const std::map<DeclId, FunctionPlans> &Variants) {
  std::map<std::tuple<unsigned, Check, std::vector<Cause>>, Refusal> Merged;
  std::map<const Refusal *, size_t> Sharers;
  for (const FunctionPlans &Each : llvm::make_second_range(Variants))
    for (const Refusal &R : Each.Refusals) {
      const bool IsRewritten =
          R.Id == Check::Widen ? Into.Widened.has_value()
          : Each.Id == Into.Id
              ? false
              : llvm::any_of(Into.Plans, [&](const Plan &P) {
                  return P.extent().contains({R.Offset, R.Offset});
                });
      if (IsRewritten)
        continue;
      Refusal &Known =
          Merged.try_emplace({R.Offset, R.Id, R.Causes}, R).first->second;
      if (++Sharers[&Known] == 1)
        Known.Instance = Each.Instance;
      if (Sharers[&Known] == Variants.size())
        Known.Instance.clear();
      Known.Kernels.insert(Each.KernelIds.begin(), Each.KernelIds.end());
      if (R.Facts)
        Known.FactsByInstance.emplace(Each.Instance, *R.Facts);
    }
  Into.Refusals.clear();
  llvm::append_range(Into.Refusals, llvm::make_second_range(Merged));
}

/// Whether it has all of the other's plans and more, and reaches as far.
static bool extends(const FunctionPlans &More, const FunctionPlans &Fewer) {
  return More.Plans.size() > Fewer.Plans.size() &&
         (!Fewer.Widened ||
          (More.Widened && Fewer.Widened->isSameRewrite(*More.Widened))) &&
         More.Covers == Fewer.Covers && More.Barriers == Fewer.Barriers &&
         llvm::all_of(Fewer.Plans, [&](const Plan &P) {
           return llvm::any_of(More.Plans, [&](const Plan &Each) {
             return P.isSameRewrite(Each);
           });
         });
}

static const FunctionPlans &
findBest(const std::map<DeclId, FunctionPlans> &Variants) {
  const FunctionPlans *Best =
      &llvm::max_element(Variants, [](const auto &A, const auto &B) {
         return worthOf(A.second) < worthOf(B.second);
       })->second;
  // Small elements gain most, but may leave a plan to a second fix.
  for (const FunctionPlans &Each : llvm::make_second_range(Variants))
    if (extends(Each, *Best))
      Best = &Each;
  return *Best;
}

/// One variant's plans, whole: they were made to fit together.
static FunctionPlans agreeOn(const std::map<DeclId, FunctionPlans> &Variants) {
  const FunctionPlans &Best = findBest(Variants);
  FunctionPlans Result = Best;
  for (const FunctionPlans &Other : llvm::make_second_range(Variants))
    if (&Other != &Best)
      keepShared(Result, Other,
                 [&](const Plan &P) { return covers(Best, P, Other); });
  if (!Result.WidenedBy)
    Result.Widened.reset();
  for (const auto &[Id, Each] : Variants)
    Result.WidenedVariants[Id] = {Each.WidenedBy, Each.Kernels};
  auto IsIncomplete = [](const Plan &P) { return !P.isComplete(); };
  llvm::erase_if(Result.Plans, IsIncomplete);
  if (Result.RowsFirst)
    llvm::erase_if(*Result.RowsFirst, IsIncomplete);
  if (Variants.size() > 1) {
    mergeRefusals(Result, Variants);
    for (const FunctionPlans &Each : llvm::make_second_range(Variants)) {
      std::vector<Plan> &Own = Result.PlansByInstance[Each.Instance];
      Own = Each.Plans;
      if (Each.RowsFirst)
        llvm::append_range(Own, *Each.RowsFirst);
      if (Each.Widened)
        Own.push_back(*Each.Widened);
    }
  }
  if (Best.Widened && Best.WidenedBy && !Result.Widened)
    Result.Refusals.push_back({Check::Widen,
                               Best.Widened->Offset,
                               Best.Name,
                               {{Reason::VariantsDiffer}}});
  Result.pickByCost();
  const bool HasUnseenStamp = Variants.contains(DeclId());
  for (auto [Offset, Id] : Result.Disputed)
    if (llvm::none_of(Result.Plans, [&](const Plan &P) {
          return P.extent().contains({Offset, Offset});
        }))
      Result.Refusals.push_back({Id,
                                 Offset,
                                 "this access",
                                 {{HasUnseenStamp ? Reason::SkippedExpansions
                                                  : Reason::VariantsDiffer}}});
  return Result;
}

static void dropGuardOnNumbers(Plan &P) {
  for (Region &R : P.Regions)
    if (R.Numbers == Safety::Guarded)
      R.Numbers = Safety::Proved;
}

static void makeReadsConst(Plan &P) {
  for (Region &R : P.Regions)
    for (Operand &Op : R.Operands)
      Op.Text.IsConst |= Op.Text.TakesConst;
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
          return Facts.mayBeNamedUnseen(Id);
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
        worthOf(Common) >= worthOf(Result) || subsumes(Common, Result))
      Result = std::move(Common);
    llvm::for_each(Result.Plans, makeReadsConst);
    if (Result.Widened)
      makeReadsConst(*Result.Widened);
  }
  return All;
}

} // namespace cuda_vectorize
