// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Looks for a name in the scopes around a function.

#include "cuda-vectorize/Analysis/GlobalNames.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_vectorize {

std::string spellGlobal(StringRef Name, const FunctionDecl &Function) {
  const DeclarationName Wanted(&Function.getASTContext().Idents.get(Name));
  auto IsNamesake = [&](const Decl *Each) {
    return isa<NamedDecl>(Each) &&
           cast<NamedDecl>(Each)->getDeclName() == Wanted;
  };
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  for (const DeclContext *In = Pattern ? Pattern : &Function;
       !In->isTranslationUnit(); In = In->getParent()) {
    const auto *Around = dyn_cast<FunctionDecl>(In);
    const auto *Class = dyn_cast<CXXRecordDecl>(In);
    const TemplateParameterList *Parameters =
        cast<Decl>(In)->getDescribedTemplateParams();
    if ((Parameters && llvm::any_of(*Parameters, IsNamesake)) ||
        (Around  ? llvm::any_of(Around->parameters(), IsNamesake) ||
                       llvm::any_of(Around->decls(), IsNamesake)
         : Class ? Class->hasMemberName(Wanted)
                 : In->isNamespace() && !In->lookup(Wanted).empty()))
      return ("::" + Name).str();
  }
  return Name.str();
}

} // namespace cuda_vectorize
