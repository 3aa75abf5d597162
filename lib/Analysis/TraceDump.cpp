// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Prints a trace, for `-dump=trace`.

#include "cuda-vectorize/Analysis/Trace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_vectorize {

static std::string describe(const Trace &T, const Value &Address) {
  if (!Address.Root)
    return "anywhere";
  std::vector<std::string> Terms;
  for (const Polynomial &Part : {Polynomial::of(*Address.Root), Address.Sum})
    for (const auto &[Factors, Coefficient] : Part.terms()) {
      std::vector<std::string> Names;
      if (Coefficient != 1 || Factors.empty())
        Names.push_back(std::to_string(Coefficient));
      for (SymbolId Id : Factors) {
        const Symbol &S = T.Symbols[Id];
        Names.push_back(!S.Text.empty() ? S.Text
                        : S.Origin      ? S.Origin->getNameAsString()
                                        : "%" + std::to_string(Id));
      }
      Terms.push_back(llvm::join(Names, "*"));
    }
  return llvm::join(Terms, " + ");
}

void Trace::dump(raw_ostream &Out, const Source &Src) const {
  Out << "trace of " << *Function << '\n';
  for (const Event &E : Events) {
    Out << llvm::formatv("  line {0}, scope {1}: ",
                         Src.manager().getExpansionLineNumber(E.Loc), E.Scope);
    if (!E.isAccess())
      Out << E.Description;
    else
      Out << llvm::formatv("{0} {1} bytes at {2}",
                           E.isWrite() ? "write" : "read", E.Bytes,
                           describe(*this, E.Address));
    if (E.Address.Through)
      Out << ", site " << *E.Address.Through;
    Out << '\n';
  }
}

} // namespace cuda_vectorize
