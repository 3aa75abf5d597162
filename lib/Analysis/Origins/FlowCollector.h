// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds every store to a node.
///
/// The rule that keeps this sound: each construct that is understood accounts
/// for the lvalues that it uses, and a name that nothing accounted for may have
/// been stored to in any way.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_FLOWCOLLECTOR_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_FLOWCOLLECTOR_H

#include "Collectors.h"

namespace cuda_vectorize::flow {

class FlowCollector : public RunningCodeVisitor {
public:
  using RunningCodeVisitor::RunningCodeVisitor;

  bool VisitFunctionDecl(const clang::FunctionDecl *Function) override;
  bool VisitVarDecl(const clang::VarDecl *Variable) override;
  bool VisitTypedefNameDecl(const clang::TypedefNameDecl *Alias) override;
  bool VisitExpr(const clang::Expr *E) override;
  bool VisitStmt(const clang::Stmt *Statement) override;
  bool VisitReturnStmt(const clang::ReturnStmt *Return) override;
  bool VisitCastExpr(const clang::CastExpr *Cast) override;
  bool VisitBinaryOperator(const clang::BinaryOperator *Binary) override;
  bool VisitDeclRefExpr(const clang::DeclRefExpr *Name) override;
  bool VisitLambdaExpr(const clang::LambdaExpr *Lambda) override;
  bool VisitStringLiteral(const clang::StringLiteral *Text) override;
  bool TraverseTemplateArgumentLoc(
      const clang::TemplateArgumentLoc &Argument) override;
  bool TraverseUnaryExprOrTypeTraitExpr(
      const clang::UnaryExprOrTypeTraitExpr *) override {
    return true;
  }

  bool VisitCallExpr(const clang::CallExpr *Call) override;

private:
  using Arguments = llvm::ArrayRef<const clang::Expr *>;

  void visitTemplate(const clang::NamedDecl &Pattern) override {
    Unit.Hidden.addTemplate(Pattern, Unit.Src.byLibraries());
  }
  void visitUpdate(const clang::Expr &Update);
  void checkAccounted(const clang::Expr &Root);
  void checkChosen(const clang::DeclRefExpr &Name, const clang::VarDecl &Named);
  void checkCalled(const clang::Expr &Name, const clang::ValueDecl &Function);
  void initialize(const clang::ValueDecl &Target, const clang::Expr &Init);
  void initializeFields(const clang::Expr &List, Arguments Inits);
  void bind(const clang::VarDecl &Indirect, const clang::Expr &Init, Key Call,
            std::optional<Term> Stored = std::nullopt);
  void noteSharing(Key Target, const Term &Value);
  void add(Key Target, Flow Source);
  void store(const std::optional<Cell> &Target, Term Value, Remark Why = {});
  void account(const std::optional<Cell> &Used);
  void accountRead(const clang::Expr &LValue);
  void accountBytes(const clang::Expr &Pointer);
  Remark describe(const clang::Expr &Value, std::string_view Passes,
                  std::string_view Adds);

  void call(const clang::Expr &Call, const clang::FunctionDecl *Callee,
            Arguments Passed);
  void callOwn(const clang::Expr &Call, const clang::FunctionDecl &Callee,
               Arguments Passed);
  void callUnseen(const clang::Expr &Call, const clang::FunctionDecl *Callee,
                  Arguments Passed);
  bool callLibrary(const clang::CallExpr &Call);
  void useObject(const clang::Expr &Object, const clang::CXXMethodDecl &Method);
  std::optional<Term> promiseFor(const clang::ParmVarDecl &Parameter,
                                 const clang::FunctionDecl &Callee);

  /// Roots of cells, with Cell::IsTarget.
  llvm::DenseSet<llvm::PointerIntPair<const clang::Expr *, 1, bool>> Accounted;
  /// Callees, and casts through which no record's bytes are changed.
  llvm::DenseSet<const clang::Expr *> Harmless;
  /// Lvalues of which only the value is taken.
  llvm::DenseSet<const clang::Expr *> OnlyRead;
  /// The nodes of calls that store a new allocation, and only in one place.
  llvm::DenseSet<Key> Allocations;
};

/// Whether `Function` is a copy or move constructor or assignment.
bool copiesObject(const clang::FunctionDecl *Function);

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_FLOWCOLLECTOR_H
