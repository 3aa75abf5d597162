// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The grammar of `ld` and `st`.

#include "cuda-vectorize/Analysis/PtxStatement.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace cuda_vectorize {

static bool parseQualifiers(StringRef Text, PtxStatement &Result) {
  static const llvm::Regex Type("^[bsuf](8|16|32|64)$");
  static const llvm::Regex OtherSpace("^(shared|local|const|param|async|bulk)");
  unsigned Lanes = 1;
  for (StringRef Qualifier : llvm::split(Text, '.')) {
    if (OtherSpace.match(Qualifier))
      return false;
    if (Qualifier == "global") {
      Result.IsGlobal = true;
    } else if (Qualifier == "nc") {
      Result.IsNonCoherent = true;
    } else if (llvm::is_contained({"ca", "cg", "cs", "lu", "cv", "wb", "wt"},
                                  Qualifier)) {
      Result.CacheOperator = Qualifier;
    } else if (Qualifier == "v2" || Qualifier == "v4") {
      Lanes = Qualifier.back() - '0';
    } else if (Type.match(Qualifier)) {
      Result.IsSigned = Qualifier.front() == 's';
      llvm::to_integer(Qualifier.drop_front(), Result.Bits);
    } else if (Qualifier != "weak") {
      Result.HasOtherQualifier = true;
    }
  }
  return Result.Bits != 0 && Result.Values.size() == Lanes;
}

static bool consumeOperand(StringRef &Text, unsigned &Number) {
  return Text.consume_front("%") && !Text.consumeInteger(10, Number);
}

static bool consumeValues(StringRef &Text, PtxStatement &Result) {
  bool IsList = Text.consume_front("{");
  do {
    if (!consumeOperand(Text, Result.Values.emplace_back()))
      return false;
  } while (IsList && Text.consume_front(","));
  return !IsList || Text.consume_front("}");
}

static bool consumeAddress(StringRef &Text, PtxStatement &Result) {
  return Text.consume_front("[") && consumeOperand(Text, Result.Address) &&
         !(Text.consume_front("+") && Text.consumeInteger(0, Result.Offset)) &&
         Text.consume_front("]");
}

std::optional<PtxStatement> parsePtxStatement(StringRef Text) {
  std::string Packed;
  llvm::copy_if(Text, std::back_inserter(Packed),
                [](char C) { return !llvm::isSpace(C); });
  StringRef Rest = Packed;
  bool IsScope = Rest.consume_front("{");
  PtxStatement Result{.IsLoad = Rest.consume_front("ld.")};
  if (!Result.IsLoad && !Rest.consume_front("st."))
    return std::nullopt;

  StringRef Qualifiers = Rest.take_front(Rest.find_first_of("%{["));
  Rest = Rest.drop_front(Qualifiers.size());
  auto *First = Result.IsLoad ? consumeValues : consumeAddress;
  auto *Second = Result.IsLoad ? consumeAddress : consumeValues;
  if (Qualifiers.contains(';') || !First(Rest, Result) ||
      !Rest.consume_front(",") || !Second(Rest, Result) ||
      Rest != (IsScope ? ";}" : ";") || !parseQualifiers(Qualifiers, Result))
    return std::nullopt;
  return Result;
}

bool writesMemory(StringRef Text) {
  // An opcode follows the end of a statement, a brace, a label or a predicate.
  static const llvm::Regex Write(
      "(^|[;{}:]|@!?%*[[:alnum:]_]+[[:space:]])[[:space:]]*"
      "(st|stmatrix|red|atom|sust|sured|cp|wmma[.]store|multimem[.](st|red))[."
      "]");
  return Write.match(Text);
}

} // namespace cuda_vectorize
