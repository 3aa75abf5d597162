// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the parts of Builds share: a walk over all that a piece of AST names.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_BUILDWALKER_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_BUILDWALKER_H

#include "cuda-vectorize/Analysis/Builds.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace cuda_vectorize {

/// Whether an `#if` chooses a part of the text that declares something as a
/// `Type`. One in the body of a class that it defines is for ofLayout().
bool isPatchedTogether(clang::SourceRange Text, clang::QualType Type,
                       const Source &Src);
/// The name under which SkippedDeclarations knows it.
std::string spellingOf(const clang::NamedDecl &Decl);
/// Also those in packs.
llvm::SmallVector<clang::QualType>
typesAmong(llvm::ArrayRef<clang::TemplateArgument> Arguments);

/// Joins the variations of all that it is given.
class Builds::Walker : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit Walker(Builds &B) : B(B) { ShouldVisitImplicitCode = true; }

  bool VisitStmt(const clang::Stmt *S) override;
  bool VisitTypeLoc(clang::TypeLoc Written) override;
  bool VisitType(const clang::Type *Named) override;
  bool
  TraverseNestedNameSpecifierLoc(clang::NestedNameSpecifierLoc Name) override;

  /// The arguments that a use of the template need not spell.
  void addDefaults(const clang::TemplateDecl &Template);
  /// What a template may find out about its arguments.
  void addTraits(llvm::ArrayRef<clang::TemplateArgument> Arguments);
  /// What chooses the specialization of a variable template, if it is one.
  void addChoiceOf(const clang::ValueDecl &Named);
  void addDirectivesIn(clang::SourceRange Text);
  void add(Variation More) { Result = std::max(Result, More); }
  Variation resultFor(clang::QualType Type) const;

  Variation Result = Variation::None;

private:
  void addNamespace(const clang::NamespaceBaseDecl &Space);
  void addAlias(const clang::TypedefNameDecl &Alias);
  void addTemplate(const clang::TemplateSpecializationType &Generic);
  void addDefinition(const clang::TemplateDecl &Template);
  template <class Partial, class Template>
  void addSpecializations(const Template &Primary);

  Builds &B;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_BUILDWALKER_H
