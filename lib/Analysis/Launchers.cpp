// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Accounts for each use that a launcher and its kernel make of the count and
/// of the lambda or functor. The call will pass others, so any other use
/// refuses.

#include "cuda-vectorize/Analysis/Launchers.h"
#include "Functors.h"
#include "LauncherGrids.h"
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

namespace {

/// Reads the declarations and the one statement of a launcher's kernel.
class KernelReader {
public:
  KernelReader(const FunctionDecl &Kernel, const VarDecl *Count,
               const VarDecl *Body)
      : Kernel(Kernel), Context(Kernel.getASTContext()), Count(Count),
        Body(Body) {}

  /// Who runs the indices below the count, if nothing else is run.
  std::optional<Runner> read() const;

private:
  /// A sum of products of `threadIdx.x` and its like, each sorted.
  using Terms = std::multiset<std::multiset<std::string>>;
  std::optional<Terms> termsOf(const Expr *E) const;
  bool isFirst(const VarDecl *Index) const {
    return Index && Index->hasInit() &&
           isIndexType(Index->getType(), Context) &&
           termsOf(Index->getInit()) ==
               Terms{{"blockDim.x", "blockIdx.x"}, {"threadIdx.x"}};
  }
  bool callsBody(const Stmt *S, const VarDecl *Index) const;

  const FunctionDecl &Kernel;
  ASTContext &Context;
  const VarDecl *Count, *Body;
};

} // namespace

std::optional<KernelReader::Terms> KernelReader::termsOf(const Expr *E) const {
  E = E->IgnoreParens();
  if (!isIndexType(E->getType(), Context))
    return std::nullopt;
  if (std::string Axis = geometryNameOf(E); !Axis.empty())
    return Terms{{Axis}};
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return termsOf(Cast->getSubExpr());
  if (const VarDecl *Named = variableOf(E))
    return Named->isLocalVarDecl() && Named->hasInit() &&
                   !mentions(Named->getInit(), Named)
               ? termsOf(Named->getInit())
               : std::nullopt;
  const auto *Op = dyn_cast<BinaryOperator>(E);
  std::optional<Terms> Left = Op ? termsOf(Op->getLHS()) : std::nullopt,
                       Right = Left ? termsOf(Op->getRHS()) : std::nullopt;
  if (Right && Op->getOpcode() == BO_Add) {
    Left->merge(*Right);
    return Left;
  }
  if (!Right || Op->getOpcode() != BO_Mul || Left->size() + Right->size() != 2)
    return std::nullopt;
  std::multiset<std::string> Product = *Left->begin();
  Product.insert(Right->begin()->begin(), Right->begin()->end());
  return Terms{Product};
}

bool KernelReader::callsBody(const Stmt *S, const VarDecl *Index) const {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return Block->size() == 1 && callsBody(Block->body_front(), Index);
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(
      isa<Expr>(S) ? cast<Expr>(S)->IgnoreImplicit() : nullptr);
  return Call && Call->getOperator() == OO_Call && Call->getNumArgs() == 2 &&
         variableOf(Call->getArg(0)) == Body &&
         variableOf(Call->getArg(1)) == Index;
}

std::optional<Runner> KernelReader::read() const {
  const auto *Block = cast<CompoundStmt>(Kernel.getBody());
  auto IsPosition = [&](const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    return Declaration &&
           llvm::all_of(Declaration->decls(), [&](const Decl *D) {
             const auto *Made = dyn_cast<VarDecl>(D);
             return Made && Made->hasLocalStorage() && Made->hasInit() &&
                    isIndexType(Made->getType(), Context) &&
                    termsOf(Made->getInit());
           });
  };
  ArrayRef<const Stmt *> Rest =
      ArrayRef<const Stmt *>(Block->body_begin(), Block->size())
          .drop_while(IsPosition);
  if (Rest.empty() || Rest.size() > 2)
    return std::nullopt;
  const Stmt *First = withoutAttributes(Rest.front());
  if (const std::optional<Stride> Loop = matchStridingLoop(*First, Context)) {
    const auto *For = dyn_cast<ForStmt>(First);
    return For && Rest.size() == 1 &&
                   (!For->getInit() || IsPosition(For->getInit())) &&
                   Loop->Comparison == BO_LT && isFirst(Loop->Index) &&
                   variableOf(Loop->Bound) == Count &&
                   !mentions(Loop->Step, Loop->Index) &&
                   termsOf(Loop->Step) == Terms{{"blockDim.x", "gridDim.x"}} &&
                   callsBody(For->getBody(), Loop->Index)
               ? std::optional(Runner::Grid)
               : std::nullopt;
  }
  const IfStmt *If = matchPlainIf(*First, Context);
  const bool Returns = Rest.size() == 2;
  if (!If || (Returns && !isBareReturn(*If->getThen(), Context)))
    return std::nullopt;
  const bool IsBounded = anyNode(If->getCond(), [&](const Stmt *S) {
    const auto *Index = dyn_cast_or_null<VarDecl>(namedBy(S));
    const Expr *Bound = isFirst(Index)
                            ? matchBoundTest(If->getCond(), *Index, Returns)
                            : nullptr;
    return Bound && variableOf(Bound) == Count &&
           callsBody(Returns ? Rest.back() : If->getThen(), Index);
  });
  return IsBounded ? std::optional(Runner::Launch) : std::nullopt;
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

/// The kernel, if its one launch runs the body once for each index below the
/// count.
static const FunctionDecl *
findRunner(const CallExpr &Call, const FunctionDecl &Launcher,
           const VarDecl *Count, const ParmVarDecl *Body,
           const CXXRecordDecl *Class, const Source &Src) {
  if (!isOnlyText(Launcher, Src) || !holds(Body, Class) ||
      !isIndexType(Count->getType(), Src.context()) ||
      countMentions(Launcher.getBody(), Body) != 1)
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
      !isIndexType(Bound->getType(), Src.context()) ||
      !holds(Kernel->getParamDecl(IsCountFirst), Class) ||
      (!Class->isLambda() && !passesAnyType(Call, Body->getFunctionScopeIndex(),
                                            *Launch, IsCountFirst, Src)))
    return nullptr;
  const std::optional<Runner> Who =
      KernelReader(*Kernel, Bound, Kernel->getParamDecl(IsCountFirst)).read();
  return Who && gridSuitsAnyCount(*Launch, Launcher, *Count,
                                  /*KernelStrides=*/Who == Runner::Grid,
                                  Accounted, Src)
             ? Kernel
             : nullptr;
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
                 return Each->isTypeDependent() &&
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
  // A pragma must go on to govern all of it.
  const std::optional<Token> Before =
      Src.tokenBefore(Src.manager().getExpansionLoc(Whole->getBeginLoc()));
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

static void findCallsIn(const FunctionDecl &Host, const CXXRecordDecl *Class,
                        const Source &Src, std::vector<LauncherCall> &All) {
  if (!Host.doesThisDeclarationHaveABody() || Host.isDependentContext() ||
      Host.hasAttr<CUDADeviceAttr>() || Host.hasAttr<CUDAGlobalAttr>())
    return;
  forEachNode(Host.getBody(), [&](const Stmt *S) {
    const auto *Call =
        S->getStmtClass() == Stmt::CallExprClass ? cast<CallExpr>(S) : nullptr;
    const FunctionDecl *Launcher = Call ? Call->getDirectCallee() : nullptr;
    Launcher = Launcher ? Launcher->getDefinition() : nullptr;
    // Instantiations of the host function share its text.
    if (!Launcher || Launcher->getNumParams() != Call->getNumArgs() ||
        llvm::any_of(All, [&](const LauncherCall &Known) {
          return Known.Call->getRParenLoc() == Call->getRParenLoc();
        }))
      return;
    std::optional<LauncherCall> Found;
    for (const auto &[At, Given] : llvm::enumerate(Call->arguments())) {
      const Expr *Written = Given->IgnoreUnlessSpelledInSource();
      const ParmVarDecl *Taker = Launcher->getParamDecl(At);
      if (declaresSameEntity(Written->getType()->getAsCXXRecordDecl(), Class) &&
          (Class->isLambda() ? isa<LambdaExpr>(Written)
                             : canCopyAhead(*Given, *Taker)))
        for (const auto &[Other, Count] : llvm::enumerate(Call->arguments()))
          if (const FunctionDecl *Kernel =
                  findRunner(*Call, *Launcher, Launcher->getParamDecl(Other),
                             Taker, Class, Src))
            Found = {&Host, Kernel, Call, Count,
                     Class->isLambda() ? Written : Given};
    }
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
