// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Names the kernels of a unit.

#include "Planner.h"
#include "cuda-vectorize/Plan/Planning.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace cuda_vectorize {

KernelId idOfKernel(const FunctionDecl &Kernel, const Source &Src) {
  const FunctionDecl *Written = Kernel.getTemplateInstantiationPattern();
  if (!Written)
    Written = &Kernel;
  PrintingPolicy Policy = Src.context().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  KernelId Id{Src.locate(Written->getLocation())};
  llvm::raw_string_ostream Out(Id.Name);
  Written->getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  return Id;
}

std::string mangledNameOf(const FunctionDecl &Kernel, MangleContext &Mangler) {
  if (!Mangler.shouldMangleDeclName(&Kernel))
    return Kernel.getNameAsString();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler.mangleName(GlobalDecl(&Kernel, KernelReferenceKind::Kernel), Out);
  return Name;
}

namespace {

class KernelFinder : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool TraverseStmt(const Stmt *) override { return true; }

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (!F->hasAttr<CUDAGlobalAttr>() ||
        !(F->doesThisDeclarationHaveABody() || F->hasSkippedBody()))
      return true;
    KernelFacts &Facts = Found[idOfKernel(*F, Src)];
    Facts.IsTemplate |= F->isDependentContext();
    if (!F->isDependentContext())
      Facts.Symbols.insert(F->isInvalidDecl() ? F->getNameAsString()
                                              : mangledNameOf(*F, *Mangler));
    return true;
  }

  std::map<KernelId, KernelFacts> Found;

private:
  std::unique_ptr<MangleContext> Mangler{Src.context().createMangleContext()};
};

} // namespace

std::map<KernelId, KernelFacts> listKernels(const Source &Src) {
  KernelFinder Finder(Src);
  Finder.TraverseAST(Src.context());
  return std::move(Finder.Found);
}

} // namespace cuda_vectorize
