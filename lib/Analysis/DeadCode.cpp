// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows the uses of functions from the kernels.

#include "cuda-vectorize/Analysis/DeadCode.h"
#include "cuda-vectorize/Driver/Inputs.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

namespace {

class UseFinder : public ProjectVisitor {
public:
  using ProjectVisitor::ProjectVisitor;

  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    if (Function && Function->isDependentContext())
      return true;
    llvm::SaveAndRestore Inner(User, Function && !mayBeCalledUnseen(*Function)
                                         ? Function->getCanonicalDecl()
                                     : Function ? nullptr
                                                : User);
    return ProjectVisitor::TraverseDecl(D);
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Ref) override {
    return addUse(Ref->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *Member) override {
    return addUse(Member->getMemberDecl());
  }

  /// By a launch, by a library's template, or by another unit.
  static bool mayBeCalledUnseen(const FunctionDecl &Function) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
    return Function.hasAttr<CUDAGlobalAttr>() || !Function.getIdentifier() ||
           (Method && Method->isVirtual()) ||
           (Function.hasAttr<CUDADeviceAttr>() &&
            (Function.isExternC() || Function.hasAttr<UsedAttr>() ||
             (Function.isExternallyVisible() &&
              Function.getLangOpts().GPURelocatableDeviceCode)));
  }

  /// What each function uses. Null stands for all that may run in any case.
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *>> Uses;
  llvm::DenseSet<const FunctionDecl *> Used;

private:
  bool addUse(const Decl *D) {
    if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      Uses[User].push_back(Function->getCanonicalDecl());
      Used.insert(Function->getCanonicalDecl());
    }
    return true;
  }

  const FunctionDecl *User = nullptr;
};

} // namespace

llvm::DenseSet<const FunctionDecl *>
findUncalled(const Source &Src, ArrayRef<DeviceFunction> Functions) {
  // A header, or a file without kernels, is there to be used by others.
  const SourceManager &SM = Src.manager();
  const size_t Reached = llvm::count_if(
      Functions, [](const DeviceFunction &F) { return !F.Kernels.empty(); });
  if (Reached == 0 || Reached == Functions.size() ||
      isHeader(Src.locate(SM.getLocForStartOfFile(SM.getMainFileID())).File))
    return {};

  UseFinder Finder(Src);
  Finder.TraverseAST(Src.context());
  llvm::SetVector<const FunctionDecl *> Live;
  Live.insert_range(Finder.Uses.lookup(nullptr));
  for (const DeviceFunction &Each : Functions)
    if (const FunctionDecl *F = Each.Definition->getCanonicalDecl();
        UseFinder::mayBeCalledUnseen(*F) ||
        (F->isReferenced() && !Finder.Used.contains(F)))
      Live.insert(F);
  for (size_t Next = 0; Next != Live.size(); ++Next)
    Live.insert_range(Finder.Uses.lookup(Live[Next]));

  llvm::DenseSet<const FunctionDecl *> Uncalled;
  for (const DeviceFunction &Each : Functions)
    if (!Live.contains(Each.Definition->getCanonicalDecl()))
      Uncalled.insert(Each.Definition);
  return Uncalled;
}

} // namespace cuda_vectorize
