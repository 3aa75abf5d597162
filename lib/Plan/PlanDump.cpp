// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Prints plans, for `-dump=plan`.

#include "cuda-vectorize/Plan/Plan.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cuda_vectorize {

template <class Enum>
static llvm::StringRef pick(Enum Which, llvm::ArrayRef<llvm::StringRef> Names) {
  return Names[static_cast<size_t>(Which)];
}

static void dumpObligation(llvm::raw_ostream &Out, llvm::StringRef Name,
                           Safety Basis) {
  if (Basis != Safety::NotApplicable)
    Out << formatv(", {0} {1}", Name,
                   pick(Basis, {"", "proved", "declared", "guarded"}));
}

static void dumpRegion(llvm::raw_ostream &Out, const Region &R) {
  Out << "    "
      << pick(R.Kind, {"copy", "plain", "staged", "loop", "probed", "chunked"});
  if (R.Loop) {
    Out << " run by "
        << pick(R.Loop->RunBy, {"thread", "many", "grid", "launch",
                                "flat launch", "rank", "any thread"});
    if (R.Loop->First)
      Out << ", from " << *R.Loop->First;
    Out << pick(R.Loop->Among, {"", ", traded in a warp", ", traded in a block",
                                ", traded in a grid"});
    for (llvm::StringRef Total : llvm::make_first_range(R.Loop->Reductions))
      Out << ", reduces " << Total;
  }
  if (!R.Disjoint.Roots.empty())
    dumpObligation(Out, "disjoint", R.Disjoint.Basis);
  dumpObligation(Out, "numbers", R.Numbers);
  Out << '\n';
  for (const Operand &Op : R.Operands) {
    Out << formatv("      {0} '{1}'",
                   pick(Op.Kind, {"run", "record", "row", "fixed"}),
                   Op.Text.Pointer.empty() ? Op.Text.Name : Op.Text.Pointer);
    for (auto [Counts, Noun] :
         {std::pair(Op.Loads, "loads"), std::pair(Op.Stores, "stores")})
      if (Counts.NarrowCount)
        Out << formatv(", {0} {1} -> {2}", Counts.NarrowCount, Noun,
                       Counts.WideCount);
    dumpObligation(Out, "aligned", Op.Aligned);
    dumpObligation(Out, "unit step", Op.UnitStep);
    Out << '\n';
  }
}

void FunctionPlans::dump(llvm::raw_ostream &Out) const {
  Out << "plans of " << Name << '\n';
  auto DumpAll = [&](llvm::ArrayRef<Plan> All, llvm::StringRef Role) {
    for (const Plan &P : All) {
      Out << formatv("  {0}{1}, gain {2:f1}\n", Role, infoOf(P.Id).Name,
                     P.expectedGain());
      for (const Region &R : P.Regions)
        dumpRegion(Out, R);
    }
  };
  DumpAll(Plans, "");
  if (RowsFirst)
    DumpAll(*RowsFirst, "or ");
  if (Widened)
    DumpAll(*Widened, "or ");
}

} // namespace cuda_vectorize
