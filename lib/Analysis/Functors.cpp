// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The wrapper has another type than the functor, and none of its members.

#include "Functors.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/Templates.h"

using namespace clang;

namespace cuda_vectorize {

bool isPlainFunctor(const FunctionDecl &Operator, const Source &Src) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Operator);
  if (!Method || Method->getOverloadedOperator() != OO_Call ||
      !Method->isImplicitObjectMemberFunction() || Method->isVirtual() ||
      Method->getAccess() != AS_public || Method->getPrimaryTemplate() ||
      !Method->getReturnType()->isVoidType() ||
      Method->getDeclaredReturnType()->getContainedAutoType() ||
      // A header's other includers may be C++11, or specialize the class.
      !Src.context().getLangOpts().CPlusPlus14 ||
      !Src.manager().isWrittenInMainFile(Method->getLocation()))
    return false;
  const CXXRecordDecl *Class = Method->getParent(),
                      *Pattern = Class->getTemplateInstantiationPattern();
  const SourceRange Text = (Pattern ? Pattern : Class)->getSourceRange();
  Builds &Others = Src.buildsAt(Method->getBody()->getBeginLoc());
  return Class->isTriviallyCopyable() && Class->hasSimpleCopyConstructor() &&
         !Class->isUnion() && !Class->isLocalClass() &&
         !Class->isExternCContext() && Class->getNumBases() == 0 &&
         !Class->hasMutableFields() &&
         Class->lookup(Method->getDeclName()).isSingleResult() &&
         Src.manager().isPointWithin(Method->getBody()->getBeginLoc(),
                                     Text.getBegin(), Text.getEnd()) &&
         Others.findUnseenCode(Text).isInvalid() &&
         llvm::none_of(Class->fields(), [](const FieldDecl *Field) {
           return Field->getType()->isReferenceType();
         });
}

/// How often the template names the type parameter that it deduces from that
/// argument, besides the two declarations. Nothing if it deduces none.
static std::optional<size_t> countOtherUses(const FunctionDecl &Function,
                                            unsigned Argument,
                                            const Source &Src) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const FunctionTemplateDecl *Template =
      Pattern->getDescribedFunctionTemplate();
  if (!Template || Pattern->getPreviousDecl() ||
      Pattern->getNumParams() != Function.getNumParams())
    return std::nullopt;
  const ParmVarDecl *Taker = Pattern->getParamDecl(Argument);
  const auto *Type = dyn_cast<TemplateTypeParmType>(
      Taker->getType().getNonReferenceType().getTypePtr());
  const std::vector<Word> Words = Src.wordsOf(Template->getSourceRange());
  auto Count = [&](const NamedDecl *Named) {
    return size_t(llvm::count_if(Words, [&](const Word &Each) {
      return Each.Text == Named->getName();
    }));
  };
  if (!Type ||
      !llvm::is_contained(*Template->getTemplateParameters(),
                          Type->getDecl()) ||
      Type->getDecl()->hasTypeConstraint() || Type->isParameterPack() ||
      Count(Taker) != 2 || Count(Type->getDecl()) < 2)
    return std::nullopt;
  std::vector<Word> Rest = Words;
  llvm::erase_if(Rest, [&](const Word &Each) {
    return Each.Text == Taker->getName() ||
           Each.Text == Type->getDecl()->getName();
  });
  const SourceLocation At = Pattern->getLocation();
  const llvm::StringSet<> InMacros = Src.buildsAt(At).wordsBehind(Rest, At);
  if (InMacros.contains(Taker->getName()) ||
      InMacros.contains(Type->getDecl()->getName()))
    return std::nullopt;
  return Count(Type->getDecl()) - 2;
}

/// The template argument that the call spells for the type of that argument.
static const TemplateArgumentLoc *findSpelledType(const CallExpr &Call,
                                                  unsigned Argument) {
  const auto *Name = cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
  const unsigned Index =
      cast<TemplateTypeParmType>(Call.getDirectCallee()
                                     ->getTemplateInstantiationPattern()
                                     ->getParamDecl(Argument)
                                     ->getType()
                                     .getNonReferenceType())
          ->getIndex();
  return Index < Name->getNumTemplateArgs() ? Name->getTemplateArgs() + Index
                                            : nullptr;
}

bool passesAnyType(const CallExpr &Call, unsigned Argument,
                   const CUDAKernelCallExpr &Launch, unsigned KernelArgument,
                   const Source &Src) {
  const FunctionDecl &Launcher = *Call.getDirectCallee(),
                     &Kernel = *Launch.getDirectCallee();
  const std::optional<size_t> InLauncher =
      countOtherUses(Launcher, Argument, Src);
  // The wrapper's instantiation would have such variables of its own.
  const bool KeepsState = anyNode(Launcher.getBody(), [](const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    return Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
             return isa<TagDecl>(D) ||
                    (isa<VarDecl>(D) && cast<VarDecl>(D)->isStaticLocal() &&
                     !cast<VarDecl>(D)->isConstexpr());
           });
  });
  if (!InLauncher || KeepsState ||
      countOtherUses(Kernel, KernelArgument, Src) != 0 ||
      !isa<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts()) ||
      !isa<DeclRefExpr>(Launch.getCallee()->IgnoreParenImpCasts()) ||
      Kernel.getParamDecl(KernelArgument)->getType()->isReferenceType() ||
      findSpelledType(Call, Argument))
    return false;
  const QualType Taken = Launcher.getTemplateInstantiationPattern()
                             ->getParamDecl(Argument)
                             ->getType();
  const TemplateArgumentLoc *Spelled = findSpelledType(Launch, KernelArgument);
  if (!Spelled)
    return InLauncher == 0 && (!Taken->isRValueReferenceType() ||
                               !Taken.getNonReferenceType().isConstQualified());
  // From `F &&`, the wrapper would make `F` a reference.
  return InLauncher == 1 && !Taken->isRValueReferenceType() &&
         Src.textOf(Spelled->getSourceRange()) ==
             cast<TemplateTypeParmType>(Taken.getNonReferenceType())
                 ->getDecl()
                 ->getName();
}

/// Whether making the object gives nobody its address.
static bool isMadeInPrivate(const Expr &Made) {
  auto NamesThis = [](const Stmt *Code) {
    return anyNode(Code, llvm::IsaPred<CXXThisExpr>);
  };
  const CXXRecordDecl *Class = Made.getType()->getAsCXXRecordDecl();
  if (llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
        return Field->getType()->getBaseElementTypeUnsafe()->isRecordType() ||
               NamesThis(Field->getInClassInitializer());
      }))
    return false;
  const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(&Made);
  const Expr *Inner = Cast ? Cast->getSubExpr() : &Made;
  const auto *Construct = dyn_cast<CXXConstructExpr>(Inner);
  const auto *Constructor = cast_or_null<CXXConstructorDecl>(
      Construct ? Construct->getConstructor()->getDefinition() : nullptr);
  return isa<InitListExpr>(Inner) ||
         (Constructor && !Constructor->isDelegatingConstructor() &&
          !NamesThis(Constructor->getBody()) &&
          llvm::none_of(Constructor->inits(),
                        [&](const CXXCtorInitializer *Each) {
                          return NamesThis(Each->getInit());
                        }));
}

bool canCopyAhead(const Expr &Functor, const ParmVarDecl &Taker) {
  // A temporary may be what a field points to, until the end of the call.
  const Expr *Written = Functor.IgnoreUnlessSpelledInSource();
  if (anyNode(Written, llvm::IsaPred<LambdaExpr, MaterializeTemporaryExpr,
                                     StmtExpr, CompoundLiteralExpr>))
    return false;
  if (!Taker.getType()->isReferenceType())
    return true;
  // The launcher must have no other way to change the object.
  const VarDecl *Variable = variableOf(Written);
  return Variable ? Variable->getType().isConstQualified()
                  : Written->isPRValue() && isMadeInPrivate(*Written);
}

bool isAlwaysMadeLike(QualType Type, const CXXRecordDecl &Class,
                      const CallExpr &Call) {
  if (llvm::any_of(Class.getEnclosingNamespaceContext()->lookup(
                       Call.getDirectCallee()->getDeclName()),
                   [&](const NamedDecl *Found) {
                     return !declaresSameEntity(
                         Found->getUnderlyingDecl(),
                         Call.getDirectCallee()->getPrimaryTemplate());
                   }) ||
      Class.hasFriends())
    return false;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  if (!Instance ||
      !declaresSameEntity(templateOf(Type), Instance->getSpecializedTemplate()))
    return false;
  return !isSpecialized(*Instance->getSpecializedTemplate()) &&
         llvm::none_of(Instance->getSpecializedTemplate()->specializations(),
                       [&](const ClassTemplateSpecializationDecl *Each) {
                         return llvm::any_of(
                             Each->methods(), [](const CXXMethodDecl *Method) {
                               return Method->getMostRecentDecl()
                                          ->getTemplateSpecializationKind() ==
                                      TSK_ExplicitSpecialization;
                             });
                       });
}

} // namespace cuda_vectorize
