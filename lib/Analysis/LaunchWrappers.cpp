// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads a wrapper's template, since the call will get another instantiation.

#include "cuda-vectorize/Analysis/LaunchWrappers.h"
#include "Overloads.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether the function's text names the local only where it is declared, and
/// once more.
static bool isUsedOnce(const VarDecl &Variable, const Source &Src) {
  const auto *Owner = dyn_cast<FunctionDecl>(Variable.getDeclContext());
  size_t Uses = 0;
  if (!Owner || !Owner->getBody())
    return false;
  forEachReference(Owner->getBody(), [&](const DeclRefExpr *Ref) {
    Uses += Ref->getDecl() == &Variable;
  });
  const SourceRange Body = Owner->getBody()->getSourceRange();
  // An assert, or a macro's other definition, may name it in another build.
  Builds &Others = Src.buildsAt(Body.getBegin());
  const auto Spellings =
      llvm::count_if(Src.wordsOf(Body), [&](const Word &Each) {
        return Others.wordsBehind(Each, Body.getBegin())
            .contains(Variable.getName());
      });
  return Uses == 1 && Spellings <= 1 + Variable.isLocalVarDecl() &&
         Others.findUnseenCode(Body).isInvalid();
}

static const ParmVarDecl *parameterOf(const Expr *E, const Source &Src) {
  E = E->IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
  const auto *Named = dyn_cast_or_null<ParmVarDecl>(variableOf(E));
  return Named && isUsedOnce(*Named, Src) ? Named : nullptr;
}

/// Whether the function is the library's of that name, whatever its arguments.
static bool calls(const CallExpr &Call, StringRef Name) {
  const Expr *Callee = Call.getCallee()->IgnoreParenImpCasts();
  auto IsIt = [&](const NamedDecl *Each) {
    return Each && Each->getNameAsString() == Name && isFromToolchain(*Each);
  };
  const auto *Set = dyn_cast<UnresolvedLookupExpr>(Callee);
  return Set ? Set->getNumDecls() != 0 && llvm::all_of(Set->decls(), IsIt)
             : IsIt(namedBy(Callee));
}

/// The pack, if the list is just `pack...`, forwarded; or, with `ByAddress`,
/// `&pack...`.
static const ParmVarDecl *packOf(ArrayRef<const Expr *> List, bool ByAddress,
                                 const Source &Src) {
  const auto *Expansion =
      List.size() == 1 ? dyn_cast<PackExpansionExpr>(List.front()) : nullptr;
  if (!Expansion)
    return nullptr;
  const Expr *Each = Expansion->getPattern();
  if (ByAddress) {
    const auto *Op = dyn_cast<UnaryOperator>(Each->IgnoreParenCasts());
    return Op && Op->getOpcode() == UO_AddrOf &&
                   isa<DeclRefExpr>(Op->getSubExpr())
               ? parameterOf(Op->getSubExpr(), Src)
               : nullptr;
  }
  if (const auto *Call = dyn_cast<CallExpr>(Each);
      Call && Call->getNumArgs() == 1 && calls(*Call, "forward"))
    Each = Call->getArg(0);
  return isa<DeclRefExpr>(Each) ? parameterOf(Each, Src) : nullptr;
}

/// The parameters that are the kernel, its grid and its arguments.
static std::array<const ParmVarDecl *, 3> rolesIn(const CallExpr &Call,
                                                  const Source &Src) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call))
    return {isa<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts())
                ? parameterOf(Call.getCallee(), Src)
                : nullptr,
            parameterOf(Launch->getConfig()->getArg(0), Src),
            packOf({Call.getArgs(), Call.getNumArgs()}, false, Src)};
  const VarDecl *Slots =
      calls(Call, "cudaLaunchKernel") && Call.getNumArgs() > 3
          ? variableOf(Call.getArg(3))
          : nullptr;
  const auto *List = dyn_cast_or_null<InitListExpr>(
      Slots && Slots->hasLocalStorage() && isUsedOnce(*Slots, Src) &&
              Slots->getTypeSourceInfo()->getType()->isIncompleteArrayType()
          ? Slots->getInit()
          : nullptr);
  if (!List)
    return {};
  return {parameterOf(Call.getArg(0), Src), parameterOf(Call.getArg(1), Src),
          packOf(List->inits(), true, Src)};
}

/// Whether the type takes a kernel with any parameters.
static bool takesAnyKernel(QualType Type, const FunctionDecl &Pattern) {
  auto IsDeduced = [&](QualType Part) {
    const auto *Named = Part->getAs<TemplateTypeParmType>();
    const TemplateParameterList *Own = Pattern.getDescribedTemplateParams();
    return Named && Own && Named->getDepth() == Own->getDepth() &&
           !cast<TemplateTypeParmDecl>(Own->getParam(Named->getIndex()))
                ->hasTypeConstraint();
  };
  Type = Type.getNonReferenceType();
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  const auto *Function = Type->getAs<FunctionProtoType>();
  return Function
             ? Function->getNumParams() == 1 &&
                   isa<PackExpansionType>(Function->getParamType(0)) &&
                   IsDeduced(cast<PackExpansionType>(Function->getParamType(0))
                                 ->getPattern())
             : IsDeduced(Type);
}

/// Whether the template asks nothing of the number or the types of the kernel's
/// arguments, but to forward them.
static bool takesAnyArguments(const FunctionDecl &Pattern,
                              const ParmVarDecl &Kernel, const Source &Src) {
  const FunctionTemplateDecl *Template = Pattern.getDescribedFunctionTemplate();
  if (!Template || anyNode(Pattern.getBody(), llvm::IsaPred<SizeOfPackExpr>))
    return false;
  const std::vector<Word> All = Src.wordsOf(Template->getSourceRange()),
                          OfKernel = Src.wordsOf(Kernel.getSourceRange()),
                          OfPack = Src.wordsOf(
                              Pattern.parameters().back()->getSourceRange());
  return llvm::all_of(
      *Template->getTemplateParameters(), [&](const NamedDecl *Parameter) {
        auto Count = [&](ArrayRef<Word> Words) {
          int64_t Total = 0;
          for (const auto &[K, Each] : llvm::enumerate(Words))
            Total += Each.Text == Parameter->getName() &&
                     (K < 2 || Words[K - 2].Text != "forward");
          return Total;
        };
        const int64_t InParameters = Count(OfKernel) + Count(OfPack);
        return InParameters == 0 || Count(All) == InParameters + 1;
      });
}

/// Whether one more temporary of any type may join the pack.
static bool takesTemporaries(const ParmVarDecl &Pack) {
  const QualType Written = Pack.getType().getNonPackExpansionType();
  const auto *Deduced =
      Written.getNonReferenceType()->getAs<TemplateTypeParmType>();
  const FunctionTemplateDecl *Template =
      cast<FunctionDecl>(Pack.getDeclContext())->getDescribedFunctionTemplate();
  return Deduced && Deduced->getDecl() && Template &&
         Deduced->getDepth() == Template->getTemplateParameters()->getDepth() &&
         !Deduced->getDecl()->hasTypeConstraint() &&
         !Written.getNonReferenceType().isVolatileQualified() &&
         (!Written->isLValueReferenceType() ||
          Written->getPointeeType().isConstQualified());
}

/// Whether it holds only what is known to do the same in another instantiation
/// and build: no state of its own, and nothing that could launch later.
static bool isPlainWrapper(const Stmt *Body, const Source &Src) {
  auto IsPlainDeclaration = [](const Decl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    return Variable ? Variable->hasLocalStorage() || Variable->isConstexpr()
                    : isa<TypedefNameDecl, StaticAssertDecl>(D);
  };
  return Src.buildsAt(Body->getBeginLoc()).ofTokensIn(Body) ==
             Variation::None &&
         !anyNode(Body, [&](const Stmt *S) {
           if (const auto *Declaration = dyn_cast<DeclStmt>(S))
             return !llvm::all_of(Declaration->decls(), IsPlainDeclaration);
           return isa<LambdaExpr, CoroutineSuspendExpr>(S) ||
                  !isa<Expr, CompoundStmt, IfStmt, ForStmt, DoStmt, ReturnStmt,
                       NullStmt>(S);
         });
}

/// Whether it is declared by itself, as `auto` or `auto *` in every build.
static bool takesAnyKernel(const VarDecl &Variable) {
  TypeLoc Written =
      Variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  if (const auto Pointer = Written.getAs<PointerTypeLoc>())
    Written = Pointer.getPointeeLoc();
  const SourceLocation Keyword = Written.getBeginLoc();
  const SourceManager &SM = Variable.getASTContext().getSourceManager();
  return Written.getAs<AutoTypeLoc>() && isWrittenInPlace(Keyword, SM) &&
         anyNode(cast<Decl>(Variable.getDeclContext())->getBody(),
                 [&](const Stmt *S) {
                   const auto *Own = dyn_cast<DeclStmt>(S);
                   return Own && Own->isSingleDecl() &&
                          Own->getSingleDecl() == &Variable;
                 });
}

static const DeclRefExpr *kernelNamedBy(const Expr *E, const Source &Src) {
  E = E->IgnoreParenImpCasts();
  if (const VarDecl *Variable = variableOf(E);
      Variable && Variable->isLocalVarDecl() && Variable->hasInit() &&
      takesAnyKernel(*Variable) && isUsedOnce(*Variable, Src))
    E = Variable->getInit()->IgnoreParenImpCasts();
  if (const auto *Op = dyn_cast<UnaryOperator>(E);
      Op && Op->getOpcode() == UO_AddrOf)
    E = Op->getSubExpr();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && Name->getDecl()->hasAttr<CUDAGlobalAttr>() ? Name : nullptr;
}

/// `cudaLaunchKernel` with an array that has a slot for each parameter.
static std::optional<WrappedLaunch> matchArrayLaunch(const CallExpr &Call,
                                                     const Source &Src) {
  if (Call.getNumArgs() < 4 || !calls(Call, "cudaLaunchKernel"))
    return std::nullopt;
  const Expr *Function = Call.getArg(0)->IgnoreParenImpCasts();
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Function);
      Cast && Cast->getType()->isVoidPointerType())
    Function = Cast->getSubExpr();
  const DeclRefExpr *Name = kernelNamedBy(Function, Src);
  const VarDecl *Slots = variableOf(Call.getArg(3));
  const ConstantArrayType *Array =
      Slots && Slots->isLocalVarDecl()
          ? Src.context().getAsConstantArrayType(Slots->getType())
          : nullptr;
  if (!Name || !Array)
    return std::nullopt;
  // Its length must not depend on a template's arguments.
  const auto *Owner = dyn_cast<FunctionDecl>(Slots->getDeclContext());
  if (!Owner)
    return std::nullopt;
  const FunctionDecl *Outer = outermostFunctionOf(*Owner).getAsFunction(),
                     *Pattern = Outer ? Outer->getTemplateInstantiationPattern()
                                      : nullptr;
  if (!Outer ||
      ((Pattern || Outer != Owner) &&
       (!Slots->getTypeSourceInfo()->getType()->isIncompleteArrayType() ||
        anyNode((Pattern ? Pattern : Outer)->getBody(),
                llvm::IsaPred<PackExpansionExpr>))))
    return std::nullopt;
  const WrappedLaunch Found{Name, Call.getArg(1), Call.getArg(3)};
  Builds &Others = Src.buildsAt(Call.getBeginLoc());
  return Array->getZExtSize() == Found.kernel().getNumParams() &&
                 !Others.mayHaveMoreText(Slots->getSourceRange()) &&
                 std::max({Others.ofName(*Slots), Others.ofTypeOf(*Slots),
                           Others.ofTokensIn(Call.getArg(3)),
                           Slots->hasInit()
                               ? Others.ofTokensIn(Slots->getInit())
                               : Variation::None}) == Variation::None
             ? std::optional(Found)
             : std::nullopt;
}

/// Not a class of the project's, which `cuvec::shrink` would copy.
static bool isPlainConfiguration(const Expr &Pointer, const Source &Src) {
  const Expr *Written = Pointer.IgnoreUnlessSpelledInSource();
  const CXXRecordDecl *Class =
      Written->getType()->isPointerType()
          ? Written->getType()->getPointeeCXXRecordDecl()
          : nullptr;
  return Class && isFromToolchain(*Class) &&
         Src.buildsAt(Written->getBeginLoc()).ofTypeOf(*Written) ==
             Variation::None;
}

std::optional<WrappedLaunch> matchWrappedLaunch(const Stmt &S,
                                                const Source &Src) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&S);
      Launch && variableOf(Launch->getCallee()) &&
      isWrittenInPlace(S.getBeginLoc(), Src.manager()))
    if (const DeclRefExpr *Name = kernelNamedBy(Launch->getCallee(), Src))
      return WrappedLaunch{Name, Launch->getConfig()->getArg(0)};
  const auto *Call =
      S.getStmtClass() == Stmt::CallExprClass ? cast<CallExpr>(&S) : nullptr;
  const auto *Callee = dyn_cast_or_null<DeclRefExpr>(
      Call ? Call->getCallee()->IgnoreParenImpCasts() : nullptr);
  const FunctionDecl *Wrapper = Callee ? Call->getDirectCallee() : nullptr;
  if (std::optional<WrappedLaunch> ByArray =
          Wrapper && !Callee->hasExplicitTemplateArgs()
              ? matchArrayLaunch(*Call, Src)
              : std::nullopt)
    return ByArray;
  // Its arguments must match the kernel's, so a launch that is missed is an
  // error.
  if (Wrapper && Call->getNumArgs() >= 2 &&
      calls(*Call, "cudaLaunchKernelEx") &&
      !Callee->hasExplicitTemplateArgs() &&
      isPlainConfiguration(*Call->getArg(0), Src))
    if (const DeclRefExpr *Name = kernelNamedBy(Call->getArg(1), Src))
      return WrappedLaunch{Name, Call->getArg(0)};
  const FunctionDecl *Pattern =
      Wrapper ? Wrapper->getTemplateInstantiationPattern() : nullptr;
  if (!Pattern || Pattern->param_empty() ||
      !Pattern->parameters().back()->isParameterPack() ||
      !takesTemporaries(*Pattern->parameters().back()) ||
      llvm::any_of(Call->arguments(), llvm::IsaPred<CXXDefaultArgExpr>) ||
      Callee->hasExplicitTemplateArgs() ||
      !Src.isInProject(Pattern->getLocation()) ||
      !Wrapper->getDeclContext()
           ->getRedeclContext()
           ->lookup(Wrapper->getDeclName())
           .isSingleResult() ||
      !findRivals(*Wrapper).empty() ||
      Src.buildsAt(S.getBeginLoc()).ofName(*Wrapper) != Variation::None)
    return std::nullopt;
  std::optional<WrappedLaunch> Found;
  forEachNode(Pattern->getBody(), [&](const Stmt *Part) {
    const auto *Inner = dyn_cast<CallExpr>(Part);
    const auto [Kernel, Grid, Pack] =
        Inner ? rolesIn(*Inner, Src) : std::array<const ParmVarDecl *, 3>();
    if (!Kernel || !Grid || Pack != Pattern->parameters().back() ||
        Kernel->getDeclContext() != Pattern ||
        Grid->getDeclContext() != Pattern ||
        !takesAnyKernel(Kernel->getType(), *Pattern) ||
        !takesAnyArguments(*Pattern, *Kernel, Src) ||
        Grid->getType().getNonReferenceType().getUnqualifiedType().getAsString(
            Src.context().getPrintingPolicy()) != "dim3" ||
        (Grid->getType()->isReferenceType() &&
         !Grid->getType()->getPointeeType().isConstQualified()))
      return;
    if (const DeclRefExpr *Name =
            kernelNamedBy(Call->getArg(Kernel->getFunctionScopeIndex()), Src))
      Found = {Name, Call->getArg(Grid->getFunctionScopeIndex())};
  });
  // Nobody counts the arguments that go through an array.
  return Found && isPlainWrapper(Pattern->getBody(), Src) &&
                 Call->getNumArgs() + 1 ==
                     Pattern->getNumParams() + Found->kernel().getNumParams()
             ? Found
             : std::nullopt;
}

} // namespace cuda_vectorize
