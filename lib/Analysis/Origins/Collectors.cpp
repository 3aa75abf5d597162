// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The traversal that the collectors share.

#include "Collectors.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize::flow {

RunningCodeVisitor::RunningCodeVisitor(Slots &Unit)
    : ProjectVisitor(Unit.Src), Unit(Unit), Build(Unit) {
  ShouldWalkTypesOfTypeLocs = false;
}

bool RunningCodeVisitor::TraverseDecl(const Decl *Declaration) {
  if (!Declaration || !Src.isInProject(Declaration->getLocation()))
    return ProjectVisitor::TraverseDecl(Declaration);
  const auto *Function = dyn_cast<FunctionDecl>(Declaration);
  if (Declaration->isInvalidDecl() ||
      (Function && Function->hasSkippedBody())) {
    Unit.Flows.addUnparsedUnit();
    return true;
  }
  if (isa<ValueDecl, TypedefNameDecl>(Declaration) &&
      Declaration->isTemplated()) {
    visitTemplate(*cast<NamedDecl>(Declaration));
    return true;
  }
  // Copying a record moves each value from a field to the same field.
  if (Function && Function->isTrivial())
    return true;
  llvm::SaveAndRestore Inside(Unit.Current, Function ? Function : Unit.Current);
  return ProjectVisitor::TraverseDecl(Declaration);
}

// The list as written lacks the conversions that say how its names are used.
bool RunningCodeVisitor::TraverseInitListExpr(const InitListExpr *List) {
  if (!List->isSemanticForm())
    List = List->getSemanticForm();
  VisitExpr(List);
  for (const Expr *Element : List->inits())
    TraverseStmt(Element);
  return TraverseStmt(List->getArrayFiller());
}

bool RunningCodeVisitor::dataTraverseStmtPre(const Stmt *Statement) {
  const auto *E = dyn_cast<Expr>(Statement);
  if (E && E->containsErrors()) {
    Unit.Flows.addUnparsedUnit();
    return false;
  }
  return !E || (!E->isTypeDependent() && !E->isValueDependent());
}

bool reinterprets(const CastExpr &Cast) {
  return llvm::is_contained({CK_BitCast, CK_LValueBitCast,
                             CK_LValueToRValueBitCast, CK_IntegralToPointer,
                             CK_PointerToIntegral},
                            Cast.getCastKind());
}

} // namespace cuda_vectorize::flow
