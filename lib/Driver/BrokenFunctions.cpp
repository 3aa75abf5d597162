// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the bodies around errors, and puts them back.

#include "cuda-vectorize/Driver/BrokenFunctions.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace cuda_vectorize {

namespace {

struct DefinitionFinder : DynamicRecursiveASTVisitor {
  DefinitionFinder() { ShouldVisitTemplateInstantiations = true; }
  bool VisitFunctionDecl(FunctionDecl *Function) override {
    // What others compute from a body that is constant or gives a type, stays.
    if (Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        !Function->isConstexpr() &&
        !Function->getDeclaredReturnType()->getContainedAutoType())
      Found.insert(Function);
    return true;
  }

  llvm::SetVector<FunctionDecl *> Found;
};

} // namespace

HiddenBodies::HiddenBodies(ASTContext &Context,
                           ArrayRef<SourceLocation> Errors) {
  if (Errors.empty())
    return;
  const SourceManager &SM = Context.getSourceManager();
  DefinitionFinder Definitions;
  Definitions.TraverseAST(Context);
  llvm::DenseSet<SourceLocation> Hidden;
  for (FunctionDecl *Function : Definitions.Found) {
    Stmt *Body = Function->getBody();
    const CharSourceRange Range = SM.getExpansionRange(Body->getSourceRange());
    auto IsWithin = [&](SourceLocation Error) {
      return Error.isValid() && Range.isValid() &&
             SM.isPointWithin(SM.getExpansionLoc(Error), Range.getBegin(),
                              Range.getEnd());
    };
    if (llvm::none_of(Errors, IsWithin))
      continue;
    Hidden.insert_range(llvm::make_filter_range(Errors, IsWithin));
    Bodies.emplace_back(Function, Body);
    Function->setBody(nullptr);
    Function->setHasSkippedBody();
  }
  HideAll = llvm::all_of(Errors, [&](SourceLocation Error) {
    return Error.isValid() && Hidden.contains(Error);
  });
}

HiddenBodies::~HiddenBodies() {
  for (auto [Function, Body] : Bodies) {
    Function->setHasSkippedBody(false);
    Function->setBody(Body);
  }
}

} // namespace cuda_vectorize
