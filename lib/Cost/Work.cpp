// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A price list for operators and the math library.

#include "cuda-vectorize/Cost/Work.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Cost/Thresholds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_vectorize {

/// Beyond this, more work changes no decision.
static constexpr unsigned Plenty = 1000;

static bool isConstant(const Expr *E) {
  return !anyNode(E, [](const Stmt *S) {
    const VarDecl *Variable =
        isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
    return isa<CXXThisExpr>(S) ||
           (Variable && !Variable->isUsableInConstantExpressions(
                            Variable->getASTContext()));
  });
}

static bool isDouble(QualType Type) {
  return Type->isSpecificBuiltinType(BuiltinType::Double);
}

static unsigned priceOf(const BinaryOperator &Op) {
  const auto *Compound = dyn_cast<CompoundAssignOperator>(&Op);
  QualType Type =
      Compound ? Compound->getComputationResultType() : Op.getType();
  bool Divides = llvm::is_contained(
      {BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign}, Op.getOpcode());
  if (!Divides)
    return Op.getOpcode() == BO_Assign ? 0 : isDouble(Type) ? 2 : 1;
  const auto *Builtin = Type->getAs<BuiltinType>();
  bool IsLong = Builtin && llvm::is_contained(
                               {BuiltinType::Long, BuiltinType::ULong,
                                BuiltinType::LongLong, BuiltinType::ULongLong},
                               Builtin->getKind());
  if (Type->isIntegerType())
    return isConstant(Op.getRHS()) ? 4 : IsLong ? 70 : InstructionsPerDivision;
  return isConstant(&Op) ? 0 : isDouble(Type) ? 40 : 10;
}

static unsigned priceOfLibraryCall(const CallExpr &Call, StringRef Name) {
  static const llvm::Regex Long("^(pow|[lt]gamma|erf(c|inv|cinv)|normcdf)");
  static const llvm::Regex Medium("^(a?(sin|cos|tan)|log|erf|expm1|cbrt|fmod)");
  static const llvm::Regex Short("^(exp|r?sqrt|hypot)");
  unsigned Price = Long.match(Name)     ? 60
                   : Medium.match(Name) ? 25
                   : Short.match(Name)  ? 10
                                        : 1;
  return isConstant(&Call) ? 0 : isDouble(Call.getType()) ? 4 * Price : Price;
}

/// More than the usual where it counts to a larger literal.
static unsigned likelyTripsOf(const Stmt &Loop) {
  const auto *For = dyn_cast<ForStmt>(&Loop);
  const auto *Test =
      dyn_cast_or_null<BinaryOperator>(For ? For->getCond() : nullptr);
  const auto *Bound = dyn_cast_or_null<IntegerLiteral>(
      Test ? Test->getRHS()->IgnoreParenImpCasts() : nullptr);
  const bool CountsUp =
      Bound && anyNode(For->getInc(), [](const Stmt *S) {
        return isa<UnaryOperator>(S) && cast<UnaryOperator>(S)->isIncrementOp();
      });
  return std::max<unsigned>(
      UsualTrips, CountsUp ? Bound->getValue().getLimitedValue(Plenty) : 0);
}

static void addWork(const Stmt *Root, unsigned Times, unsigned &Total,
                    llvm::function_ref<bool(const Stmt *)> IsFree) {
  if (!Root || Total >= Plenty || (IsFree && IsFree(Root)))
    return;
  const auto *Call = dyn_cast<CallExpr>(Root);
  if (const auto *Op = dyn_cast<BinaryOperator>(Root)) {
    Total += Times * priceOf(*Op);
  } else if (const FunctionDecl *Callee =
                 Call ? Call->getDirectCallee() : nullptr) {
    const SourceManager &SM = Callee->getASTContext().getSourceManager();
    if (Callee->hasBody() && !SM.isInSystemHeader(Callee->getLocation()))
      addWork(Callee->getBody(), Times, ++Total, IsFree); // So recursion ends.
    else
      Total += Times * priceOfLibraryCall(*Call, Callee->getNameAsString());
  } else if (isa<ForStmt, WhileStmt, DoStmt>(Root)) {
    Times = std::min(Times * likelyTripsOf(*Root), Plenty);
  }
  for (const Stmt *Child : Root->children())
    addWork(Child, Times, Total, IsFree);
}

unsigned estimateInstructions(const Stmt *S,
                              llvm::function_ref<bool(const Stmt *)> IsFree) {
  unsigned Total = 0;
  addWork(S, 1, Total, IsFree);
  return Total;
}

} // namespace cuda_vectorize
