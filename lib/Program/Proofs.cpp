// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Evaluates a plan's addresses over what is known of the program.

#include "cuda-vectorize/Program/Proofs.h"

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
  return llvm::all_of(R.Disjoint.Roots, [&](const auto &Pair) {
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

std::optional<Cause> whyNoGain(const Plan &P, const ProgramFacts &Facts) {
  if (const auto &Loop = P.Regions.front().Loop; Loop && Loop->WhyNoGain)
    return Loop->WhyNoGain;
  auto IsShort = [&](const DeclId &Bound) {
    return !Bound.empty() &&
           Facts.originOf(Bound).Exact.value_or(ShortestRow) < ShortestRow;
  };
  auto IsOddRun = [&](const Operand &Op) {
    return Op.Kind == Shape::Run &&
           llvm::all_of(Op.Facts.Addresses, [&](const AddressFormula &Address) {
             return hasOddPitch(Address, Facts);
           });
  };
  if (llvm::all_of(P.Regions, [&](const Region &R) {
        return R.Loop && R.Loop->RunBy == Runner::Thread &&
               llvm::all_of(R.Loop->Bounds, IsShort);
      }))
    return Cause{Reason::ShortRows};
  if (llvm::all_of(P.Regions, [&](const Region &R) {
        return llvm::any_of(R.Operands, IsOddRun);
      }))
    return Cause{Reason::OddPitch};
  return std::nullopt;
}

static Safety proveAligned(const Operand &Op, const ProgramFacts &Facts,
                           Trust Trusted) {
  if (Trusted == Trust::Nothing || Op.UnitStep == Safety::Guarded)
    return Safety::Guarded;
  Safety Basis = Safety::Proved;
  for (const AddressFormula &Address : Op.Facts.Addresses) {
    Origin Known = evaluate(Address, Facts);
    if (Known.Bits.alignment() < Address.Bytes ||
        (!Known.Declared && Trusted != Trust::Proofs))
      return Safety::Guarded;
    if (Known.Declared)
      Basis = Safety::Declared;
  }
  return Basis;
}

Justification prove(Plan &P, const ProgramFacts &Facts, Trust Trusted) {
  Justification Result;
  bool AllAligned = true, IsDeclared = false, GuardsOverlap = false,
       ProvesOverlap = false, TrustsRestrict = false;
  for (Region &R : P.Regions) {
    // A row's chunks start where the loop gets to, which no proof covers.
    bool StartsAtZero = !R.Loop || R.Loop->First == 0;
    for (Operand &Op : R.Operands) {
      Op.Aligned =
          StartsAtZero ? proveAligned(Op, Facts, Trusted) : Safety::Guarded;
      AllAligned &= Op.isSurelyAligned();
      IsDeclared |= Op.Aligned == Safety::Declared;
      for (const Note &Step : originOf(Op.Facts, Facts).Trail)
        if (!llvm::is_contained(Result.Trail, Step))
          Result.Trail.push_back(Step);
    }
    // The helper's lead-in follows the first row, and the others follow that.
    bool HasLeadIn = R.Loop && !llvm::all_of(R.Operands, [](const Operand &Op) {
                       return Op.isSurelyAligned();
                     });
    for (Operand &Op : R.Operands)
      if (HasLeadIn || Op.Kind == Shape::Fixed)
        Op.Aligned = Safety::Guarded;
    TrustsRestrict |= R.Disjoint.TrustsRestrict;
    if (R.Disjoint.Roots.empty())
      continue;
    // Each thread of a shared loop would repeat the test for a few elements.
    if (R.Loop && R.Loop->RunBy == Runner::Shared && !R.Disjoint.HasAliases) {
      R.Disjoint.Basis =
          R.Disjoint.TrustsRestrict ? Safety::Declared : Safety::Proved;
      ProvesOverlap |= !R.Disjoint.TrustsRestrict;
      continue;
    }
    // `apart_from` is tested against every operand, which no proof covers.
    bool IsProved =
        Trusted == Trust::Proofs && !R.Disjoint.HasOthers && areApart(R, Facts);
    R.Disjoint.Basis = IsProved ? Safety::Proved : Safety::Guarded;
    (IsProved ? ProvesOverlap : GuardsOverlap) = true;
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
