// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds what speaks against giving a record more alignment.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_RECORDCOLLECTOR_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_RECORDCOLLECTOR_H

#include "Collectors.h"

namespace cuda_vectorize::flow {

class RecordCollector : public RunningCodeVisitor {
public:
  RecordCollector(Slots &Unit, PointerUses &Uses)
      : RunningCodeVisitor(Unit), Context(Unit.Src.context()), Uses(Uses) {}

  bool VisitCXXRecordDecl(const clang::CXXRecordDecl *Record) override;
  bool VisitDecl(const clang::Decl *Any) override;
  bool VisitDeclRefExpr(const clang::DeclRefExpr *Ref) override;
  bool VisitTemplateSpecializationTypeLoc(
      clang::TemplateSpecializationTypeLoc Written) override;
  bool VisitTypedefNameDecl(const clang::TypedefNameDecl *Alias) override;
  bool VisitFunctionDecl(const clang::FunctionDecl *Function) override;
  bool VisitVarDecl(const clang::VarDecl *Variable) override;
  bool VisitCastExpr(const clang::CastExpr *Cast) override;
  bool VisitCallExpr(const clang::CallExpr *Call) override;
  bool VisitCXXConstructExpr(const clang::CXXConstructExpr *Made) override;
  bool VisitCXXNewExpr(const clang::CXXNewExpr *New) override;
  bool VisitUnaryExprOrTypeTraitExpr(
      const clang::UnaryExprOrTypeTraitExpr *Trait) override;

private:
  /// Asks that `Value` be empty or aligned, of every record in `Type`.
  void demand(clang::QualType Type, const Term &Value, const Remark &Why = {},
              bool IsAboutOtherFiles = false) {
    for (const clang::RecordDecl *Record : Unit.recordsIn(Type))
      Uses.Records[Unit.of(*Record)].Demands.insert(
          {Why, Value, IsAboutOtherFiles});
  }
  void demandClosed(clang::QualType Type, Key HasOtherUsers) {
    demand(Type, Term::node(HasOtherUsers), {}, /*IsAboutOtherFiles=*/true);
  }
  void forbid(clang::QualType Type, clang::SourceLocation Loc,
              std::string_view Format) {
    if (!Unit.recordsIn(Type).empty())
      demand(Type, {}, Unit.remark(Loc, Format));
  }
  void demandOutOfReach(clang::QualType Type,
                        const clang::NamedDecl &Declaration);
  void checkHiddenCode(const clang::FunctionDecl &Function);
  void addText(const clang::CXXRecordDecl &Record);
  void checkDefinition(const clang::CXXRecordDecl &Record);
  void checkSizeIsFixed(const clang::FieldDecl &Field);
  void checkLaneType(const clang::CXXRecordDecl &Class, clang::TypeLoc Argument,
                     clang::SourceLocation Loc);
  void checkField(const clang::FieldDecl &Field);
  void checkDeclared(const clang::NamedDecl &Declaration, clang::QualType Type);
  void checkContainer(clang::QualType Type, clang::SourceLocation Loc,
                      bool IsField);
  void forbidResults(const clang::Expr &Call,
                     llvm::ArrayRef<const clang::Expr *> Arguments);
  void checkTrait(const clang::NamedDecl *Trait, clang::SourceLocation Loc,
                  llvm::ArrayRef<clang::TemplateArgument> Arguments);

  clang::ASTContext &Context;
  PointerUses &Uses;
  /// Casts that only let an allocation routine store its result.
  llvm::DenseSet<const clang::Expr *> Allocating;
  llvm::DenseMap<clang::FileID, RecordText::Dialect> Dialects;
};

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_RECORDCOLLECTOR_H
