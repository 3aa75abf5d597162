// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Evaluates a plan's addresses over what is known of the program.

#include "cuda-vectorize/Program/Proofs.h"
#include "llvm/ADT/STLExtras.h"

namespace cuda_vectorize {

static Origin evaluate(const AddressFormula &Address,
                       const ProgramFacts &Facts) {
  Origin Sum{Congruence::exactly(0)};
  for (const AddressFormula::Term &Term : Address.Terms) {
    Congruence Product = Term.Factor;
    // A factor that is aligned by itself needs no help from the values.
    if (Product.alignment() >= Address.Bytes && !Term.Values.empty()) {
      Sum.Bits = Sum.Bits + Product * Congruence();
      continue;
    }
    for (const DeclId &Id : Term.Values) {
      Origin Value = Facts.originOf(Id);
      Product = Product * Value.Bits;
      Sum.Declared |= Value.Declared;
      llvm::append_range(Sum.Trail, Value.Trail);
    }
    Sum.Bits = Sum.Bits + Product;
  }
  return Sum;
}

Origin originOf(const Evidence &Access, const ProgramFacts &Facts) {
  Origin All = evaluate(Access.Addresses.front(), Facts);
  for (const AddressFormula &Address : llvm::drop_begin(Access.Addresses)) {
    Origin Next = evaluate(Address, Facts);
    All.Bits = All.Bits.join(Next.Bits);
    All.Declared |= Next.Declared;
  }
  return All;
}

bool areApart(const Region &R, const ProgramFacts &Facts) {
  return llvm::all_of(R.MayAlias, [&](const auto &Pair) {
    return !Pair.first.empty() && !Pair.second.empty() &&
           Pair.first != Pair.second &&
           Facts.areDistinct(Pair.first, Pair.second);
  });
}

/// Whether a term steps by a known pitch that is no multiple of the access.
static bool hasOddPitch(const AddressFormula &Address,
                        const ProgramFacts &Facts) {
  return llvm::any_of(Address.Terms, [&](const AddressFormula::Term &Term) {
    Congruence Product = Term.Factor;
    for (const DeclId &Id : Term.Values) {
      Origin Value = Facts.originOf(Id);
      if (!Value.Exact)
        return false;
      Product = Product * Value.Bits;
    }
    return !Term.Values.empty() && Product.modulus() < Address.Bytes;
  });
}

llvm::StringRef whyNoGain(const Plan &P, const ProgramFacts &Facts) {
  constexpr int64_t ShortestRow = 8;
  auto AllRegionsHave = [&](Operand::Shape Kind, auto IsSo) {
    return llvm::all_of(P.Regions, [&](const Region &R) {
      return llvm::any_of(R.Operands, [&](const Operand &Op) {
        return Op.Kind == Kind && llvm::all_of(Op.Facts.Addresses, IsSo);
      });
    });
  };
  if (AllRegionsHave(Operand::Shape::Row, [&](const AddressFormula &Address) {
        return !Address.Bound.empty() &&
               Facts.originOf(Address.Bound).Exact.value_or(ShortestRow) <
                   ShortestRow;
      }))
    return "every launch passes a row that is too short to gain";
  if (AllRegionsHave(Operand::Shape::Run, [&](const AddressFormula &Address) {
        return hasOddPitch(Address, Facts);
      }))
    return "every launch passes a pitch that leaves some threads misaligned";
  return "";
}

Justification prove(Plan &P, const ProgramFacts &Facts, Trust Trusted) {
  Justification Result;
  bool AllAligned = true, IsDeclared = false, GuardsOverlap = false,
       ProvesOverlap = false, TrustsRestrict = false;
  for (Region &R : P.Regions) {
    // A row's chunks start where the loop gets to, which no proof covers.
    bool StartsAtZero = !R.Loop || P.Id == Check::Widen ||
                        llvm::StringRef(R.Loop->Arguments).starts_with("0,");
    for (Operand &Op : R.Operands) {
      Origin Known = originOf(Op.Facts, Facts);
      Op.IsAligned =
          Trusted != Trust::Nothing && StartsAtZero && Op.Step.empty() &&
          llvm::all_of(Op.Facts.Addresses, [&](const AddressFormula &Address) {
            Origin Each = evaluate(Address, Facts);
            return Each.Bits.alignment() >= Address.Bytes &&
                   (Each.Declared || Trusted == Trust::Proofs);
          });

      AllAligned &= Op.IsAligned;
      IsDeclared |= Op.IsAligned && Known.Declared;
      for (const Note &Step : Known.Trail)
        if (!llvm::is_contained(Result.Trail, Step))
          Result.Trail.push_back(Step);
    }
    // The helper's lead-in follows the first row; the others must then follow
    // it.
    if (R.Loop && !llvm::all_of(R.Operands,
                                [](const Operand &Op) { return Op.IsAligned; }))
      for (Operand &Op : R.Operands)
        Op.IsAligned = false;
    for (Operand &Op : R.Operands)
      Op.IsAligned &= Op.Kind != Operand::Shape::Fixed;
    // `apart_from` is tested against every operand, which no proof covers.
    R.IsDisjoint = Trusted == Trust::Proofs && R.Others.empty() &&
                   !R.MayAlias.empty() && areApart(R, Facts);
    (R.IsDisjoint ? ProvesOverlap : GuardsOverlap) |= !R.MayAlias.empty();
    TrustsRestrict |= R.TrustsRestrict;
  }

  Result.Basis = !AllAligned || GuardsOverlap   ? Safety::Guarded
                 : IsDeclared || TrustsRestrict ? Safety::Declared
                                                : Safety::Proved;
  std::string Alignment = !AllAligned  ? "guarded at run time"
                          : IsDeclared ? "declared"
                                       : "proved";
  std::string Overlap = GuardsOverlap    ? "guarded at run time"
                        : ProvesOverlap  ? "proved"
                        : TrustsRestrict ? "declared by __restrict__"
                                         : "";
  Result.Reason =
      Alignment == Overlap
          ? "alignment and non-overlap are " + Alignment
          : "alignment is " + Alignment +
                (Overlap.empty() ? "" : ", non-overlap is " + Overlap);
  return Result;
}

} // namespace cuda_vectorize
