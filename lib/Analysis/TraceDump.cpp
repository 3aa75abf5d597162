// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Prints a trace, for `-dump=trace`.

#include "cuda-vectorize/Analysis/Trace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_vectorize {

/// A sum in brackets was cut to the width of a type.
static std::string describe(const Trace &T, const Polynomial &Sum) {
  std::vector<std::string> Terms;
  for (const auto &[Factors, Coefficient] : Sum.terms()) {
    std::vector<std::string> Names;
    if (Coefficient != 1 || Factors.empty())
      Names.push_back(std::to_string(Coefficient));
    for (SymbolId Id : Factors) {
      const Symbol &S = T.Symbols[Id];
      Names.push_back(!S.Text.empty() ? S.Text
                      : S.Origin      ? S.Origin->getNameAsString()
                      : S.Truncated   ? "[" + describe(T, *S.Truncated) + "]"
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
      Out << llvm::formatv(
          "{0} {1} bytes at {2}", E.isWrite() ? "write" : "read", E.Bytes,
          E.Address.Root ? describe(*this, flatten(E.Address)) : "anywhere");
    if (E.Address.Through)
      Out << ", site " << *E.Address.Through;
    Out << '\n';
  }
}

} // namespace cuda_vectorize
