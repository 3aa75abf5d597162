// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the kernels, device functions and lambdas whose bodies are analysed.

#include "Escapes.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Match/Shapes.h"

using namespace clang;

namespace cuda_vectorize {

static bool isMarkedDevice(const FunctionDecl &Function) {
  const auto *Device = Function.getAttr<CUDADeviceAttr>();
  return Device && !Device->isImplicit();
}

/// Whether it reads a constant that an edit could not refer to.
static bool lacksCapture(const LambdaExpr &Lambda) {
  return Lambda.getCaptureDefault() == LCD_None &&
         anyNode(Lambda.getBody(), [&](const Stmt *S) {
           const auto *Read = dyn_cast_or_null<VarDecl>(namedBy(S));
           return Read && Read->hasLocalStorage() &&
                  !Lambda.getCallOperator()->Encloses(Read->getDeclContext()) &&
                  llvm::none_of(Lambda.captures(),
                                [&](const LambdaCapture &Each) {
                                  return Each.capturesVariable() &&
                                         Each.getCapturedVar() == Read;
                                });
         });
}

/// Whether it varies only as its owner does, and cannot change its copies.
static bool hasOneBody(const LambdaExpr &Lambda, const FunctionDecl &Owner) {
  const CXXMethodDecl *Body = Lambda.getCallOperator();
  return !Body->isDependentContext() && !Lambda.isMutable() &&
         !lacksCapture(Lambda) &&
         Owner.isTemplateInstantiation() ==
             (Body->getTemplateInstantiationPattern() != nullptr);
}

/// Whether it captures what keeps it out of constant expressions.
static bool isMadeAtRunTime(const LambdaExpr &Lambda,
                            const FunctionDecl &Owner) {
  return llvm::any_of(Lambda.captures(), [&](const LambdaCapture &Each) {
    const ValueDecl *Variable =
        Each.capturesVariable() ? Each.getCapturedVar() : nullptr;
    return !Variable ||
           (Variable->getDeclContext() == &Owner &&
            !Lambda.isInitCapture(&Each) &&
            (isa<ParmVarDecl>(Variable) ||
             !Variable->getType().isConstQualified() ||
             (!Owner.isTemplateInstantiation() && isa<VarDecl>(Variable) &&
              !cast<VarDecl>(Variable)->isUsableInConstantExpressions(
                  Owner.getASTContext()))));
  });
}

/// If so, its lambdas may be those of an earlier fix.
static bool isRewritten(const FunctionDecl &Function) {
  return anyNode(Function.getBody(), [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Cast = dyn_cast<ExplicitCastExpr>(S);
    return (Call && Call->getDirectCallee() &&
            isInNamespace(Call->getDirectCallee(), "cuvec")) ||
           (Cast && !matchVectorCast(*Cast, Function.getASTContext()).isNull());
  });
}

namespace {

class DeviceFunctionFinder : public ProjectVisitor {
public:
  explicit DeviceFunctionFinder(const Source &Src)
      : ProjectVisitor(Src), Bodies(Src) {}

  bool TraverseStmt(const Stmt *) override { return true; }

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (!F->doesThisDeclarationHaveABody() || F->isDependentContext())
      return true;
    const bool IsOnDevice =
        (F->hasAttr<CUDAGlobalAttr>() || isMarkedDevice(*F)) && F->getBody() &&
        !F->isDefaulted();
    if (IsOnDevice)
      Found.insert(F);
    if (F->getBody() && !F->isConstexpr())
      IsOnDevice ? addLocalLambdasOf(*F) : addExtendedLambdasOf(*F);
    return true;
  }

  llvm::SetVector<const FunctionDecl *> Found;

private:
  /// Those that the host hands to kernels, with copies of its variables.
  void addExtendedLambdasOf(const FunctionDecl &Host) {
    llvm::DenseSet<const Stmt *> OnDevice;
    forEachNode(Host.getBody(), [&](const Stmt *S) {
      const auto *Lambda = dyn_cast<LambdaExpr>(S);
      if (!Lambda || OnDevice.contains(S) ||
          !isMarkedDevice(*Lambda->getCallOperator()))
        return;
      forEachNode(Lambda->getBody(),
                  [&](const Stmt *Part) { OnDevice.insert(Part); });
      if (hasOneBody(*Lambda, Host) &&
          llvm::none_of(Lambda->captures(), [](const LambdaCapture &Each) {
            return Each.getCaptureKind() == LCK_ByRef;
          }))
        Found.insert(Lambda->getCallOperator());
    });
  }

  void addLocalLambdasOf(const FunctionDecl &Owner) {
    SmallVector<const LambdaExpr *> Lambdas;
    forEachNode(Owner.getBody(), [&](const Stmt *S) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(S);
          Lambda && isMadeAtRunTime(*Lambda, Owner) &&
          hasOneBody(*Lambda, Owner))
        Lambdas.push_back(Lambda);
    });
    if (Lambdas.empty() || isRewritten(Owner) ||
        Src.buildsAt(Owner.getLocation()).mayBeConstexpr(Owner) ||
        Bodies.factsOf(Owner).IsUntraceable)
      return;
    // A pointer that it is given must not lead to a variable that it names.
    auto HasOtherName = [&](const LambdaCapture &Each) {
      if (Each.getCaptureKind() != LCK_ByRef)
        return Each.capturesVLAType();
      const auto *Variable = dyn_cast<VarDecl>(Each.getCapturedVar());
      return !Variable || !Bodies.hasOneName(*Variable, Owner);
    };
    for (const LambdaExpr *Lambda : Lambdas)
      if (llvm::none_of(Lambda->captures(), HasOtherName))
        Found.insert(Lambda->getCallOperator());
  }

  BodyScanner Bodies;
};

} // namespace

std::vector<DeviceFunction> findDeviceFunctions(const Source &Src) {
  DeviceFunctionFinder Finder(Src);
  Finder.TraverseAST(Src.context());

  llvm::DenseMap<const FunctionDecl *, llvm::SetVector<const FunctionDecl *>>
      Callers;
  for (const FunctionDecl *Caller : Finder.Found)
    forEachNode(Caller->getBody(), [&](const Stmt *S) {
      const auto *Call = dyn_cast<CallExpr>(S);
      if (Call && Call->getDirectCallee() && !isa<CUDAKernelCallExpr>(Call))
        Callers[Call->getDirectCallee()->getDefinition()].insert(Caller);
      else if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
        Callers[Lambda->getCallOperator()].insert(Caller);
    });

  std::vector<DeviceFunction> Ordered;
  llvm::DenseMap<const FunctionDecl *, llvm::SetVector<const FunctionDecl *>>
      Kernels;
  auto Place = [&](auto &Self, const FunctionDecl *F) -> void {
    if (!Kernels.try_emplace(F).second)
      return;
    llvm::SetVector<const FunctionDecl *> Reaching;
    if (F->hasAttr<CUDAGlobalAttr>())
      Reaching.insert(F);
    for (const FunctionDecl *Caller : Callers.lookup(F)) {
      Self(Self, Caller);
      Reaching.insert_range(Kernels[Caller]);
    }
    Ordered.push_back({F, {Reaching.begin(), Reaching.end()}});
    Kernels[F] = std::move(Reaching);
  };
  for (const FunctionDecl *F : Finder.Found)
    Place(Place, F);
  return Ordered;
}

} // namespace cuda_vectorize
