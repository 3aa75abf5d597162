// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The state of spelling one address.

#ifndef CUDA_VECTORIZE_LIB_REWRITE_SPELLER_H
#define CUDA_VECTORIZE_LIB_REWRITE_SPELLER_H

#include "AddressText.h"

namespace cuda_vectorize {

class Speller {
public:
  Speller(const FunctionFacts &F, const Vantage &From)
      : F(F), T(F.T), From(From) {}

  std::optional<AddressText>
  spellAddress(const Site &S, const std::optional<Polynomial> &Wanted,
               bool KeepsIndex);

private:
  struct Term {
    const clang::Expr *Part = nullptr;
    bool IsNegative = false;
  };

  // MovedText.cpp
  std::string spellInteger(clang::QualType Type) const;
  clang::SourceLocation parameterOf(clang::SourceLocation Loc) const;
  bool isHidden(clang::SourceLocation Loc) const;
  std::string enclosed(const clang::Expr *E, const std::string &Text) const;
  const clang::BinaryOperator *asSum(const clang::Expr *E) const;
  const Assignment *lastAssignment(const clang::DeclRefExpr *Ref) const;
  bool changes(const clang::Stmt *S) const;
  bool bringsOpenMacro(const clang::Expr *E) const;
  void noteNames(const clang::Stmt *S);
  bool keepsUnevaluatedNames(const clang::Expr *E);
  bool canReadEarlier(const clang::Expr *E);
  std::string spell(const clang::Expr *E);
  std::string spellOperand(const clang::Expr *E);
  std::string spellVariable(const clang::DeclRefExpr *Ref);
  std::string splice(const clang::Expr *E);

  // AddressText.cpp
  Polynomial atStart(Polynomial Sum) const;
  void flatten(const clang::Expr *E, bool IsNegative,
               llvm::SmallVectorImpl<Term> &Terms) const;
  std::string spellSum(const clang::Expr *E, Polynomial Extra,
                       bool DropsConstants, clang::QualType *Type = nullptr);
  std::string fail() {
    Failed = true;
    return "";
  }

  const FunctionFacts &F;
  const Trace &T;
  const Vantage &From;
  AddressText Result;
  /// Set if all of a hinted site is one argument of a macro.
  clang::SourceLocation Parameter;
  bool Failed = false;
  /// Each variable that is used twice doubles the text that stands for it.
  unsigned SubstitutionsLeft = 64;
  /// The text that is being spelled helps to choose an overload.
  bool IsArgument = false;
  /// The index begins with a macro, and so stays a subscript.
  bool KeepsBrackets = false;
  /// The last sum subtracts, and another build may make a term of it unsigned.
  bool SubtractsOpenConstant = false;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REWRITE_SPELLER_H
