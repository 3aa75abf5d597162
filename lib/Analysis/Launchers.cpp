// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Accounts for each use that a launcher and its kernel make of the count and
/// of the lambda or functor. The call will pass others, so any other use
/// refuses.

#include "cuda-vectorize/Analysis/Launchers.h"
#include "Functors.h"
#include "LauncherGrids.h"
#include "LauncherKernels.h"
#include "Overloads.h"
#include "cuda-vectorize/Analysis/Iteration.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ParentMap.h"

using namespace clang;

namespace cuda_vectorize {

static size_t countMentions(const Stmt *Root, const VarDecl *Variable) {
  size_t Count = 0;
  forEachReference(Root, [&](const DeclRefExpr *Ref) {
    Count += Ref->getDecl() == Variable;
  });
  return Count;
}

/// Not an adapter to which it converts.
static bool holds(const VarDecl *Variable, const CXXRecordDecl *Class) {
  return declaresSameEntity(
      Variable->getType().getNonReferenceType()->getAsCXXRecordDecl(), Class);
}

/// The variable of which `E` is a copy, or to which it refers.
static const VarDecl *copiedBy(const Expr *E) {
  return variableOf(E->IgnoreUnlessSpelledInSource());
}

/// Whether each build and instantiation has this text, and no other.
static bool isOnlyText(const FunctionDecl &Function, const Source &Src) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  if (!Pattern || !Function.getBody() || !Function.getPrimaryTemplate() ||
      !Src.isInProject(Pattern->getLocation()))
    return false;
  Builds &Others = Src.buildsAt(Pattern->getLocation());
  return Others.ofName(Function) == Variation::None &&
         Others.findUnseenCode(Pattern->getSourceRange()).isInvalid() &&
         Others.ofTokensIn(Function.getBody()) == Variation::None &&
         findRivals(Function).empty() &&
         !anyNode(Pattern->getBody(), [](const Stmt *S) {
           const auto *If = dyn_cast<IfStmt>(S);
           return (If && If->isConstexpr()) ||
                  isa<LambdaExpr, UnaryExprOrTypeTraitExpr, GotoStmt>(S);
         });
}

/// Whether it is `if (count <= 0) return;` or its like.
static bool returnsIfEmpty(const Stmt *S, const VarDecl *Count,
                           ASTContext &Context) {
  const IfStmt *If = matchPlainIf(*S, Context);
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      If ? If->getCond()->IgnoreParenImpCasts() : nullptr);
  const auto *Zero = dyn_cast_or_null<IntegerLiteral>(
      Test ? Test->getRHS()->IgnoreParenImpCasts() : nullptr);
  return Zero && Zero->getValue() == 0 && variableOf(Test->getLHS()) == Count &&
         llvm::is_contained({BO_EQ, BO_LE}, Test->getOpcode()) &&
         isBareReturn(*If->getThen(), Context);
}

/// Whether no other build may cut the count down on its way to the kernel.
static bool holdsAnyCount(const ParmVarDecl &Bound, const Source &Src) {
  return isIndexType(Bound.getType(), Src.context()) &&
         Src.buildsAt(Bound.getLocation()).ofTypeOf(Bound) == Variation::None;
}

/// The kernel, if its one launch runs the body once for each index below the
/// count.
static const FunctionDecl *
findRunner(const CallExpr &Call, const FunctionDecl &Launcher,
           const VarDecl *Count, const ParmVarDecl *Body,
           const CXXRecordDecl *Class, const Source &Src) {
  if (!isOnlyText(Launcher, Src) || !holds(Body, Class) ||
      !isIndexType(Count->getType(), Src.context()) ||
      countMentions(Launcher.getBody(), Body) != 1 ||
      mayHaveUnseenUses(*Body, Launcher, Src))
    return nullptr;
  const CUDAKernelCallExpr *Launch = nullptr;
  SmallVector<const Stmt *> Accounted;
  for (const Stmt *S : cast<CompoundStmt>(Launcher.getBody())->body()) {
    const auto *E = dyn_cast<Expr>(S);
    if (returnsIfEmpty(S, Count, Src.context()))
      Accounted.push_back(S);
    else if (E && mentions(E, Body))
      Launch = dyn_cast<CUDAKernelCallExpr>(E->IgnoreImplicit());
  }
  const FunctionDecl *Kernel =
      Launch ? matchLaunch(*Launch, Src.context()) : nullptr;
  Kernel = Kernel ? Kernel->getDefinition() : nullptr;
  if (!Kernel || Launch->getNumArgs() != 2 || !isOnlyText(*Kernel, Src))
    return nullptr;
  const bool IsCountFirst = copiedBy(Launch->getArg(0)) == Count;
  const ParmVarDecl *Bound = Kernel->getParamDecl(!IsCountFirst);
  Accounted.push_back(Launch->getArg(!IsCountFirst));
  if (copiedBy(Launch->getArg(!IsCountFirst)) != Count ||
      copiedBy(Launch->getArg(IsCountFirst)) != Body ||
      !holdsAnyCount(*Bound, Src) ||
      !holds(Kernel->getParamDecl(IsCountFirst), Class) ||
      (!Class->isLambda() && !passesAnyType(Call, Body->getFunctionScopeIndex(),
                                            *Launch, IsCountFirst, Src)))
    return nullptr;
  const std::optional<Runner> Who =
      readLauncherKernel(*Kernel, Bound, Kernel->getParamDecl(IsCountFirst));
  return Who && gridSuitsAnyCount(*Launch, Launcher, *Count,
                                  /*KernelStrides=*/Who == Runner::Grid,
                                  Accounted, Src)
             ? Kernel
             : nullptr;
}

/// Fills in `Found` if the launch runs the lambda once for each index below the
/// count, which is a variable.
static bool readLaunch(const CUDAKernelCallExpr &Launch, bool IsCountFirst,
                       const CXXRecordDecl *Class, const Source &Src,
                       LauncherCall &Found) {
  const FunctionDecl *Kernel = matchLaunch(Launch, Src.context());
  Kernel = Kernel ? Kernel->getDefinition() : nullptr;
  // Another instantiation of the host might have another grid.
  const FunctionDecl *Outer = outermostFunctionOf(*Found.Host).getAsFunction();
  if (Outer != Found.Host || Outer->isTemplateInstantiation() || !Kernel ||
      Launch.getNumArgs() != 2 || !Class->isLambda() ||
      !isOnlyText(*Kernel, Src))
    return false;
  const ParmVarDecl *Bound = Kernel->getParamDecl(!IsCountFirst),
                    *Body = Kernel->getParamDecl(IsCountFirst);
  Found.Kernel = Kernel;
  Found.Count = Launch.getArg(!IsCountFirst);
  const VarDecl *Count = variableOf(Found.Count);
  const ASTContext &Context = Src.context();
  Builds &Others = Src.buildsAt(Launch.getBeginLoc());
  const Stmt *Around = Found.Host->getBody();
  if (!Count || !holds(Body, Class) ||
      !isIndexType(Count->getType(), Context) || !holdsAnyCount(*Bound, Src) ||
      Context.getIntWidth(Bound->getType()) <
          Context.getIntWidth(Count->getType()) ||
      Bound->getType()->isSignedIntegerType() !=
          Count->getType()->isSignedIntegerType() ||
      Others.findUnseenCode(Around->getSourceRange()).isValid() ||
      Others.ofTokensIn(Launch.getConfig()) == Variation::Anything)
    return false;
  const std::optional<Runner> Who = readLauncherKernel(*Kernel, Bound, Body);
  const std::optional<bool> Covers =
      gridCoversCount(Launch, *Found.Host, *Count, Src);
  Found.Grid = Covers.value_or(false) ? Launch.getConfig()->getArg(0) : nullptr;
  return Who && Covers && (*Covers || Who == Runner::Grid);
}

/// The declaration of `auto body = [=] ...;`, if only `Given` names it.
static const DeclStmt *findNamedLambda(const Expr *Given,
                                       const FunctionDecl &Host,
                                       const Source &Src) {
  const VarDecl *Named = variableOf(Given);
  if (!Named || !Named->isLocalVarDecl() || !Named->hasLocalStorage() ||
      !Named->hasInit() || Named->getType()->isReferenceType() ||
      !isa<LambdaExpr>(Named->getInit()->IgnoreUnlessSpelledInSource()) ||
      countMentions(Host.getBody(), Named) != 1 ||
      mayHaveUnseenUses(*Named, Host, Src))
    return nullptr;
  const DeclStmt *Found = nullptr;
  forEachNode(Host.getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S);
        Declaration && Declaration->isSingleDecl() &&
        Declaration->getSingleDecl() == Named)
      Found = Declaration;
  });
  return Found;
}

/// Whether every build and instantiation calls that launcher, with an integer.
static bool isFixedCall(const LauncherCall &Found, const CXXRecordDecl &Class,
                        const Source &Src) {
  const CallExpr &Call = *Found.Call;
  const FunctionDecl &Host = *Found.Host;
  Builds &Others = Src.buildsAt(Call.getBeginLoc());
  if (std::max({Others.ofLookup(*Call.getCallee()->IgnoreParenImpCasts()),
                Others.ofName(*Call.getDirectCallee()),
                Others.ofTokensIn(Call.getCallee())}) != Variation::None ||
      Others.ofTypeOf(*Found.Count->IgnoreUnlessSpelledInSource()) ==
          Variation::Anything ||
      (!Class.isLambda() &&
       std::max(Others.ofTypeOf(*Found.Body), Others.ofTokensIn(Found.Body)) !=
           Variation::None))
    return false;
  const FunctionDecl *Outer = outermostFunctionOf(Host).getAsFunction(),
                     *Pattern = Outer ? Outer->getTemplateInstantiationPattern()
                                      : nullptr;
  return !anyNode(
      Pattern ? Pattern->getBody()
      : Outer ? Outer->getBody()
              : Host.getBody(),
      [&](const Stmt *S) {
        const auto *Written = dyn_cast<CallExpr>(S);
        if (!Written || Written->getRParenLoc() != Call.getRParenLoc())
          return false;
        const Expr *Callee = Written->getCallee()->IgnoreParenImpCasts();
        const auto *Set = dyn_cast<UnresolvedLookupExpr>(Callee);
        return !(isa<DeclRefExpr>(Callee) ||
                 (Set && !Set->getQualifier().isDependent() &&
                  llvm::none_of(Set->template_arguments(),
                                [](const TemplateArgumentLoc &Each) {
                                  return Each.getArgument().isDependent();
                                }))) ||
               llvm::any_of(Written->arguments(), [&](const Expr *Each) {
                 const VarDecl *Named = variableOf(Each);
                 const bool IsItsName =
                     Named && Found.Declaration &&
                     Named->getLocation() ==
                         Found.Declaration->getSingleDecl()->getLocation();
                 return Each->isTypeDependent() && !IsItsName &&
                        !isa<LambdaExpr>(Each->IgnoreUnlessSpelledInSource()) &&
                        !isAlwaysMadeLike(Each->getType(), Class, Call);
               });
      });
}

/// Whether a declaration can go ahead of the call.
static bool findPlace(LauncherCall &Found, const Source &Src) {
  const ParentMap Parents(Found.Host->getBody());
  const Stmt *Whole = Found.Call, *Around = Parents.getParent(Whole);
  for (; isa<FullExpr>(Around); Around = Parents.getParent(Whole))
    Whole = Around;
  // A temporary that moves there would end before the launch.
  if (const auto *Ending = dyn_cast<ExprWithCleanups>(Whole);
      Ending && Ending->cleanupsHaveSideEffects())
    return false;
  for (const Stmt *Outer = Around; Outer; Outer = Parents.getParent(Outer))
    if (isa<LambdaExpr>(Outer))
      return false;
  const auto *If = dyn_cast<IfStmt>(Around);
  // The chunks go ahead of a named lambda, so nothing may come between.
  const auto *Block = dyn_cast<CompoundStmt>(Around);
  if (Found.Declaration &&
      (!Block || Block->body_front() == Whole ||
       *std::prev(llvm::find(Block->body(), Whole)) != Found.Declaration))
    return false;
  // A pragma must go on to govern all of it.
  const std::optional<Token> Before =
      Src.tokenBefore(Src.manager().getExpansionLoc(
          (Found.Declaration ? Found.Declaration : Whole)->getBeginLoc()));
  Found.IsInBlock = isa<CompoundStmt>(Around) && Before &&
                    Before->isOneOf(tok::semi, tok::l_brace, tok::r_brace) &&
                    !isa_and_nonnull<SwitchStmt>(Parents.getParent(Around));
  return (isa<CompoundStmt>(Around) || (If && If->getInit() != Whole) ||
          (isa<ForStmt, WhileStmt, DoStmt>(Around) &&
           bodyOf(*Around) == Whole)) &&
         Found.Call->getType()->isVoidType() &&
         !Src.buildsAt(Found.Host->getLocation())
              .mayJumpIntoBlocks(*Found.Host);
}

static std::optional<LauncherCall> readCall(const FunctionDecl &Host,
                                            const CallExpr &Call,
                                            const FunctionDecl &Launcher,
                                            const CXXRecordDecl *Class,
                                            const Source &Src) {
  for (const auto &[At, Given] : llvm::enumerate(Call.arguments())) {
    const Expr *Written = Given->IgnoreUnlessSpelledInSource();
    const ParmVarDecl *Taker = Launcher.getParamDecl(At);
    if (!declaresSameEntity(Written->getType()->getAsCXXRecordDecl(), Class))
      continue;
    LauncherCall Found{.Host = &Host,
                       .Call = &Call,
                       .Body = Class->isLambda() ? Written : Given};
    if (Class->isLambda() &&
        (Found.Declaration = findNamedLambda(Written, Host, Src)))
      Found.Body =
          variableOf(Written)->getInit()->IgnoreUnlessSpelledInSource();
    if (Class->isLambda() ? !isa<LambdaExpr>(Found.Body)
                          : !canCopyAhead(*Given, *Taker))
      continue;
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call))
      return readLaunch(*Launch, At != 0, Class, Src, Found)
                 ? std::optional(Found)
                 : std::nullopt;
    for (const auto &[Other, Count] : llvm::enumerate(Call.arguments())) {
      Found.Count = Count;
      Found.Kernel = findRunner(Call, Launcher, Launcher.getParamDecl(Other),
                                Taker, Class, Src);
      if (Found.Kernel)
        return Found;
    }
  }
  return std::nullopt;
}

static void findCallsIn(const FunctionDecl &Host, const CXXRecordDecl *Class,
                        const Source &Src, std::vector<LauncherCall> &All) {
  if (!Host.doesThisDeclarationHaveABody() || Host.isDependentContext() ||
      Host.hasAttr<CUDADeviceAttr>() || Host.hasAttr<CUDAGlobalAttr>())
    return;
  forEachNode(Host.getBody(), [&](const Stmt *S) {
    const auto *Call =
        isa<CUDAKernelCallExpr>(S) || S->getStmtClass() == Stmt::CallExprClass
            ? cast<CallExpr>(S)
            : nullptr;
    const FunctionDecl *Launcher = Call ? Call->getDirectCallee() : nullptr;
    Launcher = Launcher ? Launcher->getDefinition() : nullptr;
    // Instantiations of the host function share its text.
    if (!Launcher || Launcher->getNumParams() != Call->getNumArgs() ||
        llvm::any_of(All, [&](const LauncherCall &Known) {
          return Known.Call->getRParenLoc() == Call->getRParenLoc();
        }))
      return;
    std::optional<LauncherCall> Found =
        readCall(Host, *Call, *Launcher, Class, Src);
    if (Found && isFixedCall(*Found, *Class, Src) && findPlace(*Found, Src))
      All.push_back(*Found);
  });
}

namespace {

/// Finds the functions that follow a place in its file.
class LaterFunctions : public ProjectVisitor {
public:
  LaterFunctions(const Source &Src, SourceLocation Place)
      : ProjectVisitor(Src), Place(Place) {}

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    if (const Stmt *Body = Function->getBody();
        Body && Place < Body->getBeginLoc() &&
        Src.manager().isWrittenInSameFile(Place, Body->getBeginLoc()))
      Found.push_back(Function);
    return true;
  }

  std::vector<const FunctionDecl *> Found;

private:
  SourceLocation Place;
};

} // namespace

std::vector<LauncherCall> findLauncherCalls(const FunctionDecl &Body,
                                            const Source &Src) {
  std::vector<LauncherCall> All;
  if (!isa<CXXMethodDecl>(Body) || Body.getNumParams() != 1 ||
      !isIndexType(Body.getParamDecl(0)->getType(), Src.context()))
    return All;
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(Body).getParent();
  if (isLambdaCallOperator(&Body)) {
    if (const auto *Host =
            dyn_cast_or_null<FunctionDecl>(Body.getParentFunctionOrMethod()))
      findCallsIn(*Host, Class, Src, All);
  } else if (isPlainFunctor(Body, Src)) {
    LaterFunctions Hosts(Src, Body.getBody()->getEndLoc());
    Hosts.TraverseDecl(Src.context().getTranslationUnitDecl());
    for (const FunctionDecl *Host : Hosts.Found)
      findCallsIn(*Host, Class, Src, All);
  }
  return All;
}

} // namespace cuda_vectorize
