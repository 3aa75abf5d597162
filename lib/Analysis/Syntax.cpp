// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Scans of function bodies.

#include "cuda-vectorize/Analysis/Syntax.h"

using namespace clang;

namespace cuda_vectorize {

bool anyNode(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Matches) {
  SmallVector<const Stmt *, 32> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (Matches(S))
      return true;
    size_t First = Pending.size();
    // A pseudo-object lists its operands twice: as written, and as meant.
    if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(S))
      Pending.push_back(Pseudo->getSyntacticForm());
    else
      for (const Stmt *Child : S->children())
        Pending.push_back(Child);
    std::reverse(Pending.begin() + First, Pending.end());
  }
  return false;
}

void forEachNode(const Stmt *Root,
                 llvm::function_ref<void(const Stmt *)> Visit) {
  anyNode(Root, [&](const Stmt *S) {
    Visit(S);
    return false;
  });
}

void forEachReference(const Stmt *Root,
                      llvm::function_ref<void(const DeclRefExpr *)> Visit) {
  struct Visitor : ConstDynamicRecursiveASTVisitor {
    llvm::function_ref<void(const DeclRefExpr *)> Each;
    bool VisitDeclRefExpr(const DeclRefExpr *Ref) override {
      Each(Ref);
      return true;
    }
  } References;
  References.Each = Visit;
  References.TraverseStmt(Root);
}

const VarDecl *variableOf(const Expr *E) {
  const auto *Ref = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Ref ? dyn_cast<VarDecl>(Ref->getDecl()) : nullptr;
}

const ValueDecl *namedBy(const Stmt *S) {
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->getMemberDecl();
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  return Name ? Name->getDecl() : nullptr;
}

bool isIrregularMember(const Stmt *S) {
  const auto *Member = dyn_cast<MemberExpr>(S);
  if (!Member)
    return false;
  const ValueDecl *Named = Member->getMemberDecl();
  const ASTContext &Context = Named->getASTContext();
  return Member->refersToBitField() || Named->getType()->isReferenceType() ||
         Context.getDeclAlign(Named) <
             Context.getTypeAlignInChars(Member->getType());
}

bool mentions(const Stmt *Root, const VarDecl *Variable) {
  return anyNode(Root, [&](const Stmt *S) {
    return Variable && isa<DeclRefExpr>(S) && namedBy(S) == Variable;
  });
}

bool isPlainConstant(const VarDecl &Variable) {
  return !Variable.getType()->isPointerOrReferenceType() &&
         Variable.isUsableInConstantExpressions(Variable.getASTContext());
}

const Expr *assignedBy(const Stmt *S) {
  if (const auto *Op = dyn_cast<BinaryOperator>(S); Op && Op->isAssignmentOp())
    return Op->getLHS();
  if (const auto *Op = dyn_cast<UnaryOperator>(S);
      Op && Op->isIncrementDecrementOp())
    return Op->getSubExpr();
  return nullptr;
}

bool assigns(const Stmt *S) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
  return Operator ? Operator->isAssignmentOp() : assignedBy(S) != nullptr;
}

std::string geometryNameOf(const Stmt *S) {
  const auto *Pseudo = dyn_cast<PseudoObjectExpr>(S);
  const auto *Property = Pseudo
                             ? dyn_cast<MSPropertyRefExpr>(
                                   Pseudo->getSyntacticForm()->IgnoreParens())
                             : nullptr;
  const Expr *Base = Property ? Property->getBaseExpr() : nullptr;
  if (const auto *Opaque = dyn_cast_or_null<OpaqueValueExpr>(Base))
    Base = Opaque->getSourceExpr();
  const VarDecl *Variable = Base ? variableOf(Base) : nullptr;
  if (!Variable || !Variable->isFileVarDecl() ||
      !llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                          Variable->getName()))
    return "";
  return (Variable->getName() + "." + Property->getPropertyDecl()->getName())
      .str();
}

bool isInNamespace(const Decl *D, StringRef Name) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In))
      Outermost = Namespace;
  return Outermost && Outermost->getName() == Name;
}

bool mayDivideByZero(const Stmt *Root, const ASTContext &Context,
                     unsigned Depth) {
  constexpr unsigned DeepestCall = 8;
  return Depth > DeepestCall || anyNode(Root, [&](const Stmt *S) {
           if (const auto *Call = dyn_cast<CallExpr>(S))
             return Call->getDirectCallee() &&
                    mayDivideByZero(Call->getDirectCallee()->getBody(), Context,
                                    Depth + 1);
           if (const auto *Made = dyn_cast<CXXConstructExpr>(S)) {
             const auto *Own = cast_or_null<CXXConstructorDecl>(
                 Made->getConstructor()->getDefinition());
             return Own &&
                    (mayDivideByZero(Own->getBody(), Context, Depth + 1) ||
                     llvm::any_of(Own->inits(),
                                  [&](const CXXCtorInitializer *Each) {
                                    return mayDivideByZero(Each->getInit(),
                                                           Context, Depth + 1);
                                  }));
           }
           const auto *Op = dyn_cast<BinaryOperator>(S);
           return Op && Op->getType()->isIntegerType() &&
                  llvm::is_contained(
                      {BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign},
                      Op->getOpcode()) &&
                  !Op->getRHS()->isIntegerConstantExpr(Context) &&
                  !StringRef(
                       geometryNameOf(Op->getRHS()->IgnoreParenImpCasts()))
                       .contains("Dim");
         });
}

const Stmt *withoutAttributes(const Stmt *S) {
  const auto *Attributed = dyn_cast<AttributedStmt>(S);
  return Attributed ? Attributed->getSubStmt() : S;
}

bool isConstexprIf(const Stmt *S) {
  return isa<IfStmt>(S) && cast<IfStmt>(S)->isConstexpr();
}

const Decl &outermostFunctionOf(const FunctionDecl &Function) {
  const Decl *Outermost = &Function;
  while (const DeclContext *Outer = Outermost->getParentFunctionOrMethod())
    Outermost = cast<Decl>(Outer);
  return *Outermost;
}

bool ProjectVisitor::TraverseDecl(const Decl *D) {
  if (D && !isa<TranslationUnitDecl>(D) && !Src.isInProject(D->getLocation()))
    return true;
  return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
}

void collectChanges(const Stmt *S, Changes &Found, bool IsSure) {
  if (!S)
    return;
  const Expr *Target = assignedBy(S);
  while (Target && assignedBy(Target->IgnoreParens())) // `(i += 2) *= 3`
    Target = assignedBy(Target->IgnoreParens());
  // Assigning to a reference changes its object, and not what it stands for.
  if (const VarDecl *Variable = Target ? variableOf(Target) : nullptr;
      Variable && !Variable->getType()->isReferenceType()) {
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    Change &C = Found[Variable];
    if (Binary && Binary->getOpcode() != BO_AddAssign &&
        Binary->getOpcode() != BO_SubAssign)
      C.IsReplaced = true;
    else if (IsSure)
      C.SureBumps.push_back(cast<Expr>(S));
    else
      C.HasOtherBumps = true;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  bool RunsAllChildren =
      isa<Expr>(S) ? !isa<AbstractConditionalOperator, LambdaExpr,
                          UnaryExprOrTypeTraitExpr, CXXNoexceptExpr,
                          CXXTypeidExpr, ChooseExpr, GenericSelectionExpr>(S) &&
                         !(Binary && Binary->isLogicalOp())
                   : isa<CompoundStmt, DeclStmt>(S);
  for (const Stmt *Child : S->children())
    collectChanges(Child, Found, IsSure && RunsAllChildren);
}

static bool hasJump(const Stmt *S, bool BreakLeaves, bool ContinueLeaves) {
  if (!S || isa<LambdaExpr>(S))
    return false;
  if (isa<ReturnStmt>(S) || (BreakLeaves && isa<BreakStmt>(S)) ||
      (ContinueLeaves && isa<ContinueStmt>(S)))
    return true;
  bool IsLoop = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return hasJump(Child, BreakLeaves && !IsLoop && !isa<SwitchStmt>(S),
                   ContinueLeaves && !IsLoop);
  });
}

bool mayLeaveEarly(const Stmt *Body) { return hasJump(Body, true, true); }

} // namespace cuda_vectorize
