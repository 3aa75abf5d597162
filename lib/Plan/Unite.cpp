// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Joins the plans that two instantiations have for one loop. Each has seen
/// only its own branches of an `if constexpr`, and the edit must have them all.

#include "cuda-vectorize/Plan/Plan.h"
#include "llvm/ADT/STLExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cuda_vectorize {
namespace {

/// One of the two plans' regions, and the text that is no code for it.
struct Side {
  Region &R;
  const std::set<Span> &Discarded;

  bool lacks(const Use &U) const { return lacks(U.Handle); }
  bool lacks(Span Text) const { return Text.isWithinAny(Discarded); }
};

} // namespace

/// Adds the uses that `Own` lacks, if that is since it has no such code.
template <class Item>
static bool addUses(const Side &Own, std::vector<Item> &Into,
                    const std::vector<Item> &From) {
  for (const Item &Each : From)
    if (!llvm::is_contained(Into, Each)) {
      if (!Own.lacks(Each))
        return false;
      Into.push_back(Each);
    }
  if constexpr (std::is_same_v<Item, Use>)
    llvm::stable_sort(
        Into, [](const Use &A, const Use &B) { return A.Handle < B.Handle; });
  else
    llvm::sort(Into);
  return true;
}

static bool isNegation(StringRef Negated, StringRef Test) {
  return Negated == ("!(" + Test + ")").str() ||
         (Negated.consume_front("!") && Negated == Test &&
          Test.find_first_of("&|=<>") == StringRef::npos);
}

/// Of a row that each accesses in branches of its own, whose tests are part of
/// its condition.
static void joinConditions(Operand &A, Operand &B) {
  const std::string First = A.Text.Condition, Second = B.Text.Condition;
  if (A.Accessed != Presence::OnlyIf || B.Accessed != Presence::OnlyIf ||
      llvm::any_of(A.Text.Uses, [&](const Use &U) {
        return llvm::is_contained(B.Text.Uses, U);
      }))
    return;
  auto Enclosed = [](const std::string &Test) {
    return StringRef(Test).contains("&&") ? "(" + Test + ")" : Test;
  };
  const bool IsAlways = isNegation(First, Second) || isNegation(Second, First);
  A.Accessed = B.Accessed = IsAlways ? Presence::Always : Presence::OnlyIf;
  A.Text.Condition = B.Text.Condition =
      IsAlways ? "" : Enclosed(First) + " || " + Enclosed(Second);
}

/// Gives `Own` the other's operands. One that it has no use for is a row whose
/// condition is false here, or a cursor that may go unused.
static bool addOperands(const Side &Own, const Side &Other) {
  for (Operand &Theirs : Other.R.Operands) {
    auto Mine = llvm::find_if(Own.R.Operands, [&](const Operand &Each) {
      return Each.Text.Name == Theirs.Text.Name;
    });
    if (Mine != Own.R.Operands.end()) {
      joinConditions(*Mine, Theirs);
      Mine->Text.IsOptional |= Theirs.Text.IsOptional;
      if (!addUses(Own, Mine->Text.Uses, Theirs.Text.Uses))
        return false;
      continue;
    }
    // A type that is read off the array may have no array here.
    if (Own.R.Kind == Region::Form::Probed &&
        !StringRef(Theirs.Text.ElementType).contains("decltype"))
      Theirs.Text.IsOptional = true;
    else if (Own.R.Kind == Region::Form::Probed ||
             Theirs.Accessed != Presence::OnlyIf)
      return false;
    if (!llvm::all_of(Theirs.Text.Uses,
                      [&](const Use &U) { return Own.lacks(U); }))
      return false;
    Own.R.Operands.push_back(Theirs);
  }
  return true;
}

static bool addDivisors(const Side &Own, const Side &Other) {
  std::vector<DivisorText> &All = Own.R.Text.Loop.Divisors;
  return llvm::all_of(
      Other.R.Text.Loop.Divisors, [&](const DivisorText &Theirs) {
        auto Mine = llvm::find_if(All, [&](const DivisorText &Each) {
          return Each.Name == Theirs.Name;
        });
        DivisorText &Joined =
            Mine != All.end()
                ? *Mine
                : All.emplace_back(DivisorText{Theirs.Name, Theirs.Items});
        return addUses(Own, Joined.Uses, Theirs.Uses);
      });
}

static void addMissing(std::vector<std::string> &Into,
                       ArrayRef<std::string> From) {
  for (const std::string &Each : From)
    if (!llvm::is_contained(Into, Each))
      Into.push_back(Each);
}

/// Keeps the promises that both make, and adds the other's tests.
static void meet(Region &Own, const Region &Other) {
  LoopPlan &Loop = *Own.Loop;
  const LoopPlan &Theirs = *Other.Loop;
  Loop.AllowsInPlace &= Theirs.AllowsInPlace;
  Loop.IsLinear &= Theirs.IsLinear;
  Loop.RereadsBound |= Theirs.RereadsBound;
  Loop.IsConditional |= Theirs.IsConditional;
  // The index has no name for one that has replaced all its uses.
  if (StringRef(Own.Text.Loop.Index).starts_with(Other.Text.Loop.Index + " "))
    Own.Text.Loop.Index = Other.Text.Loop.Index;
  Own.Disjoint.TrustsRestrict |= Other.Disjoint.TrustsRestrict;
  addMissing(Own.Text.Loop.Compared, Other.Text.Loop.Compared);
  if (Theirs.Among == Team::Alone && Loop.Among != Team::Alone) {
    Loop.Among = Team::Alone;
    Loop.WhyAlone = Theirs.WhyAlone;
    Loop.Reductions.clear();
    Loop.Reassociates = false;
  }
  if (Loop.Among == Team::Alone)
    Own.Text.Loop.Compared.clear();
}

/// Puts the lists of both in one order, which for operands is that of the text
/// but for the row that leads.
static void sortLists(Region &R, StringRef Leader) {
  llvm::sort(R.Operands, [&](const Operand &A, const Operand &B) {
    auto Rank = [&](const Operand &Op) {
      return std::pair(Op.Text.Name != Leader, Op.Text.Uses.front().Handle);
    };
    return Rank(A) < Rank(B);
  });
  llvm::sort(R.Text.Loop.Divisors,
             [](const DivisorText &A, const DivisorText &B) {
               return A.Name < B.Name;
             });
  llvm::sort(R.Text.Others);
  llvm::sort(R.Text.Loop.Compared);
}

bool Plan::unite(const std::set<Span> &Discarded, Plan Other,
                 const std::set<Span> &OtherDiscarded) {
  Plan Own = *this;
  const Side A{Own.Regions.front(), Discarded},
      B{Other.Regions.front(), OtherDiscarded};
  if (Regions.size() != 1 || Other.Regions.size() != 1 ||
      A.R.Kind != B.R.Kind || A.R.Extent != B.R.Extent ||
      !llvm::is_contained({Region::Form::Loop, Region::Form::Probed}, A.R.Kind))
    return false;
  const std::string Leader =
      A.R.Kind == Region::Form::Loop ? A.R.Operands.front().Text.Name : "";
  // The team goes by its address, which each must know to be the team's.
  if (!Leader.empty() && llvm::none_of(B.R.Operands, [&](const Operand &Op) {
        return Op.Text.Name == Leader;
      }))
    return false;
  for (const auto &[Into, From] : {std::pair(A, B), std::pair(B, A)}) {
    if (!addOperands(Into, From) || !addDivisors(Into, From))
      return false;
    meet(Into.R, From.R);
  }
  sortLists(A.R, Leader);
  sortLists(B.R, Leader);
  Own.Offset = Other.Offset =
      A.R.Operands.front().Text.Uses.front().Handle.Begin;
  Own.Outstanding.merge(Other.Outstanding);
  Other.Outstanding = Own.Outstanding;
  // Whatever else differs is not understood.
  if (!Own.isSameRewrite(Other))
    return false;
  Own.addEvidence(Other);
  A.R.followTuning();
  *this = std::move(Own);
  return true;
}

bool Plan::isComplete() const {
  return llvm::all_of(Outstanding, [&](unsigned Offset) {
    return llvm::any_of(Regions.front().Operands, [&](const Operand &Op) {
      return llvm::any_of(Op.Text.Uses, [&](const Use &U) {
        return U.Handle.contains({Offset, Offset + 1});
      });
    });
  });
}

} // namespace cuda_vectorize
