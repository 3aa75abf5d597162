// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The grammar of `ld` and `st`, and of instructions that only compute.

#include "cuda-vectorize/Analysis/PtxStatement.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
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

bool isArithmeticPtx(StringRef Text) {
  // None reads or sets the carry flag, which outlives the statement.
  static const llvm::Regex Opcode(
      "^(abs|add|and|bfe|bfi|brev|clz|copysign|cos|cvt|div|dp2a|dp4a|ex2|fma|"
      "lg2|lop3|mad|max|min|mov|mul|neg|not|or|popc|prmt|rcp|rsqrt|sad|selp|"
      "set|setp|shf|shl|shr|sin|slct|sqrt|sub|tanh|xor)([.][[:alnum:]]+)+$");
  static const llvm::Regex Operand("^(%[0-9]+|-?[0-9][[:alnum:].]*)$"),
      Name("^[[:alpha:]_][[:alnum:]_]*$");
  Text = Text.trim();
  // Only in braces may a second copy of the text declare the same names.
  const bool IsScope = Text.consume_front("{");
  if (IsScope && !Text.consume_back("}"))
    return false;
  llvm::StringSet<> Registers;
  return llvm::all_of(llvm::split(Text, ';'), [&](StringRef Instruction) {
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Instruction, Words, " \t\n,{}");
    if (Instruction.count('{') != Instruction.count('}'))
      return false;
    if (Words.empty())
      return true;
    const auto Rest = llvm::ArrayRef(Words).drop_front();
    if (Words.front() == ".reg" || Words.front().starts_with(".reg."))
      return IsScope && llvm::all_of(Rest, [&](StringRef Each) {
               return Name.match(Each) ? Registers.insert(Each).second
                                       : Each.starts_with(".");
             });
    return Opcode.match(Words.front()) && !Words.front().contains(".cc") &&
           llvm::all_of(Rest, [&](StringRef Each) {
             return Operand.match(Each) || Registers.contains(Each);
           });
  });
}

bool isNumberConstraint(StringRef Constraint) {
  static const llvm::Regex Number("^[=+]?[hrlfdn]$");
  return Number.match(Constraint);
}

bool isArithmeticAsm(const clang::Stmt &S) {
  const auto *Asm = llvm::dyn_cast<clang::GCCAsmStmt>(&S);
  auto IsWritten = [](const clang::Expr *E) {
    const auto *Text = llvm::dyn_cast<clang::StringLiteral>(E);
    return Text && std::all_of(Text->tokloc_begin(), Text->tokloc_end(),
                               std::mem_fn(&clang::SourceLocation::isFileID));
  };
  auto IsNumber = [&](const clang::Expr *Constraint, const clang::Expr *E) {
    return IsWritten(Constraint) &&
           isNumberConstraint(
               llvm::cast<clang::StringLiteral>(Constraint)->getString()) &&
           (E->isTypeDependent() || E->getType()->isArithmeticType());
  };
  return Asm && Asm->getAsmLoc().isFileID() && !Asm->isAsmGoto() &&
         Asm->getNumOutputs() != 0 && Asm->getNumClobbers() == 0 &&
         IsWritten(Asm->getAsmStringExpr()) &&
         isArithmeticPtx(Asm->getAsmString()) &&
         llvm::all_of(llvm::seq(Asm->getNumOutputs()),
                      [&](unsigned K) {
                        return IsNumber(Asm->getOutputConstraintExpr(K),
                                        Asm->getOutputExpr(K));
                      }) &&
         llvm::all_of(llvm::seq(Asm->getNumInputs()), [&](unsigned K) {
           return IsNumber(Asm->getInputConstraintExpr(K),
                           Asm->getInputExpr(K));
         });
}

} // namespace cuda_vectorize
