// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Records what a proof will need to know of an address, once the AST is gone.

#include "Planner.h"

using namespace clang;

namespace cuda_vectorize {

static std::vector<AddressFormula::Term> formulaOf(const Planner &P,
                                                   const Polynomial &Sum) {
  using Terms = std::vector<AddressFormula::Term>;
  constexpr size_t MostTerms = 64;
  Terms All;
  for (const auto &[Factors, Coefficient] : Sum.terms()) {
    Terms Product{{Congruence::exactly(Coefficient), {}}};
    for (SymbolId Id : Factors) {
      const Symbol &S = P.T.Symbols[Id];
      Terms Parts = S.Truncated && !S.IsOfThisLayout
                        ? formulaOf(P, *S.Truncated)
                        : Terms{{S.Bits, {}}};
      if (!S.Truncated && S.Origin && S.What != Symbol::Kind::Object)
        Parts = {{Congruence::exactly(1), {idOf(*S.Origin, P.Src)}}};
      if (Parts.size() * Product.size() > MostTerms)
        Parts = {{S.Bits, {}}};
      Terms Next;
      for (const AddressFormula::Term &A : Product)
        for (const AddressFormula::Term &B : Parts) {
          Next.push_back({A.Factor * B.Factor, A.Values});
          llvm::append_range(Next.back().Values, B.Values);
        }
      Product = std::move(Next);
    }
    llvm::append_range(All, Product);
  }
  return All;
}

DeclId idOfSymbol(const Planner &P, std::optional<SymbolId> Id) {
  const ValueDecl *Origin = Id ? P.T.Symbols[*Id].Origin : nullptr;
  return Origin ? idOf(*Origin, P.Src) : DeclId();
}

Evidence gatherEvidence(const Planner &P, const Site &S,
                        const Polynomial &Offset, int64_t Word) {
  Polynomial Address = Offset + Polynomial::of(*S.Address.Root);
  Evidence Facts{
      .Addresses = {{formulaOf(P, Address), static_cast<unsigned>(Word)}},
      .Root = idOfSymbol(P, S.Address.Root)};
  if (const RecordDecl *Record = S.Type->getAsRecordDecl();
      Record && P.Src.isInProject(Record->getLocation()))
    Facts.Record = idOfType(*Record, P.Src);
  if (std::optional<Polynomial> Stride =
          P.T.Symbols.strideOf(Trace::flatten(S.Address)))
    Facts.Stride = P.T.Symbols.valueOf(*Stride);
  Facts.IsUniform =
      !(P.T.Symbols.varianceOf(Trace::flatten(S.Address)) & PerThread);
  Facts.IsOnChip = !P.T.seemsGlobal(S.Address);
  Facts.BytesPerThread = P.sizeOf(S.Type);
  return Facts;
}

} // namespace cuda_vectorize
