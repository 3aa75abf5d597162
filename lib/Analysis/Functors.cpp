// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The wrapper has another type than the functor, and none of its members.

#include "Functors.h"
#include "cuda-vectorize/Analysis/Builds.h"

using namespace clang;

namespace cuda_vectorize {

bool isPlainFunctor(const FunctionDecl &Operator, const Source &Src) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Operator);
  if (!Method || Method->getOverloadedOperator() != OO_Call ||
      !Method->isImplicitObjectMemberFunction() || Method->isVirtual() ||
      Method->getAccess() != AS_public || Method->getPrimaryTemplate() ||
      !Method->getReturnType()->isVoidType() ||
      Method->getDeclaredReturnType()->getContainedAutoType() ||
      !Src.context().getLangOpts().CPlusPlus14)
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
  if (!InLauncher || countOtherUses(Kernel, KernelArgument, Src) != 0 ||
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

bool canCopyAhead(const Expr &Functor, const ParmVarDecl &Taker,
                  const FunctionDecl &Host) {
  // A temporary may own what a field points to, until the end of the call.
  const Expr *Written = Functor.IgnoreUnlessSpelledInSource();
  if (anyNode(Written, llvm::IsaPred<CXXBindTemporaryExpr, LambdaExpr,
                                     MaterializeTemporaryExpr, StmtExpr,
                                     CompoundLiteralExpr>))
    return false;
  if (Written->isPRValue() || !Taker.getType()->isReferenceType())
    return true;
  // The launcher must have no other way to the object.
  const VarDecl *Variable = variableOf(Written);
  if (!Variable || !Variable->hasLocalStorage() ||
      Variable->getType()->isReferenceType() ||
      Variable->getDeclContext() != &Host)
    return false;
  size_t Uses = 0;
  forEachReference(Host.getBody(), [&](const DeclRefExpr *Ref) {
    Uses += Ref->getDecl() == Variable;
  });
  forEachNode(Host.getBody(), [&](const Stmt *S) {
    const auto *Set = dyn_cast<BinaryOperator>(S);
    const auto *Field = Set && Set->isAssignmentOp()
                            ? dyn_cast<MemberExpr>(Set->getLHS())
                            : nullptr;
    Uses -= Field && variableOf(Field->getBase()) == Variable;
  });
  return Variable->getType().isConstQualified() || Uses == 1;
}

bool isAlwaysMadeLike(QualType Type, const CXXRecordDecl &Class,
                      const CallExpr &Call) {
  // Another file may have specializations and overloads of its own.
  if (!Class.getASTContext().getSourceManager().isWrittenInMainFile(
          Call.getRParenLoc()) ||
      llvm::any_of(Class.getEnclosingNamespaceContext()->lookup(
                       Call.getDirectCallee()->getDeclName()),
                   [&](const NamedDecl *Found) {
                     return !declaresSameEntity(
                         Found->getUnderlyingDecl(),
                         Call.getDirectCallee()->getPrimaryTemplate());
                   }) ||
      Class.hasFriends())
    return false;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  const auto *Written =
      dyn_cast<TemplateSpecializationType>(Type.getCanonicalType());
  const TemplateDecl *Named =
      Written ? Written->getTemplateName().getAsTemplateDecl() : nullptr;
  if (!Instance || !Named ||
      !declaresSameEntity(Named, Instance->getSpecializedTemplate()))
    return false;
  SmallVector<ClassTemplatePartialSpecializationDecl *> Partial;
  Instance->getSpecializedTemplate()->getPartialSpecializations(Partial);
  return Partial.empty() &&
         llvm::none_of(
             Instance->getSpecializedTemplate()->specializations(),
             [&](const ClassTemplateSpecializationDecl *Each) {
               return Each->isExplicitSpecialization() ||
                      llvm::any_of(
                          Each->methods(), [](const CXXMethodDecl *Method) {
                            return Method->getMostRecentDecl()
                                       ->getTemplateSpecializationKind() ==
                                   TSK_ExplicitSpecialization;
                          });
             });
}

} // namespace cuda_vectorize
