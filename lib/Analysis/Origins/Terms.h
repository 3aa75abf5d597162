// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Turns expressions into terms. What it does not understand is unknown.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_TERMS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_TERMS_H

#include "Slots.h"

namespace cuda_vectorize::flow {

/// The nodes behind an lvalue. They differ only behind a local pointer or
/// reference, whose stores are passed on to whatever it was bound to.
struct Cell {
  Key Read = 0;
  Key Written = 0;
  /// The name or assignment through which the lvalue was reached.
  const clang::Expr *Root = nullptr;
  /// The cell is what `Root` points to.
  bool IsTarget = false;
};

class Terms {
public:
  explicit Terms(Slots &Unit) : Unit(Unit), Context(Unit.Src.context()) {}

  /// The value of a pointer or integer, or what an lvalue of one holds.
  Term valueOf(const clang::Expr &E);
  Term addressOf(const clang::Expr &LValue);
  /// What an assignment, increment or decrement stores.
  Term storedBy(const clang::Expr &Update);
  /// The node for the memory that `Call` allocates.
  Term allocation(const clang::CallExpr &Call, unsigned Alignment);
  /// The node for the expressions that gave a template argument this value.
  static Key templateArgument(int64_t Value);

  std::optional<Cell> cellOf(const clang::Expr &LValue);
  std::optional<Cell> cellAt(const clang::Expr &Pointer);

  /// Skips what changes neither a value nor the object that an lvalue names.
  const clang::Expr &strip(const clang::Expr &E) const;
  /// Whether a macro that another build may define otherwise produced `Loc`.
  bool isConfigurable(clang::SourceLocation Loc) const;
  /// The same, but a macro is taken to keep its argument, as an error check
  /// does.
  bool isChosenByMacro(clang::SourceLocation Loc) const;
  /// Whether another build may have more text in the declaration's initializer.
  bool mayReadOtherwise(const clang::Decl &Initialized) const;

private:
  Term translate(const clang::Expr &E);
  Term valueOfLeaf(const clang::Expr &E);
  Term valueOfName(const clang::DeclRefExpr &Name);
  Term valueOfCast(const clang::CastExpr &Cast);
  Term valueOfUnary(const clang::UnaryOperator &Unary);
  Term valueOfCall(const clang::CallExpr &Call);
  Term resultOf(const clang::CallExpr &Call);
  Term ownedBy(const clang::Expr &Object, const clang::Expr &Member,
               Term Value);
  Term storageOf(const clang::Expr &Vector);
  Term valueOfThrust(const clang::Expr &E);
  Term calculate(clang::BinaryOperatorKind Op, const clang::Expr &Left,
                 const clang::Expr &Right);
  Term advance(Term Pointer, Term Count, clang::QualType Element,
               const clang::Expr &Typed);
  /// `Typed` is the expression that has the type from the source.
  Term sizeOf(clang::QualType Type, const clang::Expr &Typed);
  bool hasFixedLayout(clang::QualType Type, const clang::Expr &Typed) const;

  Slots &Unit;
  clang::ASTContext &Context;
  unsigned Depth = 0;
};

std::optional<int64_t> evaluate(const clang::Expr &E,
                                const clang::ASTContext &Context);

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_TERMS_H
