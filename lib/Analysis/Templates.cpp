// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads an instantiation's arguments, and what they can select.

#include "cuda-vectorize/Analysis/Templates.h"
#include "Overloads.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cuda_vectorize {

static void addArguments(const TemplateParameterList *Parameters,
                         ArrayRef<TemplateArgument> Arguments,
                         TemplateArguments &Found) {
  for (const auto &[Index, Argument] : llvm::enumerate(Arguments)) {
    const NamedDecl *Parameter = Parameters && Index < Parameters->size()
                                     ? Parameters->getParam(Index)
                                     : nullptr;
    Found.HasPack |= Argument.getKind() == TemplateArgument::Pack;
    bool IsType = Argument.getKind() == TemplateArgument::Type;
    // The body cannot use a parameter without a name, as `enable_if` leaves.
    if (Parameter && !Parameter->getIdentifier())
      continue;
    if (IsType && isNumber(Argument.getAsType()) && Parameter &&
        !Parameter->isImplicit())
      Found.Numbers.push_back(Parameter->getNameAsString());
    else if (Argument.getKind() != TemplateArgument::Integral || !Parameter ||
             cast<ValueDecl>(Parameter)->getType()->isUndeducedType())
      Found.Kind = Variation::Anything;
  }
}

TemplateArguments argumentsOf(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  if (!Pattern)
    return {};
  // A lambda that is no template itself varies as the function around it does.
  if (const auto *Outer =
          dyn_cast_or_null<FunctionDecl>(Function.getParentFunctionOrMethod());
      Outer && isLambdaCallOperator(&Function) &&
      !Function.getPrimaryTemplate() &&
      Outer->getTemplateInstantiationPattern())
    return argumentsOf(*Outer);
  TemplateArguments Found{.Kind = Variation::Values};
  if (const FunctionTemplateDecl *Own = Pattern->getDescribedFunctionTemplate())
    addArguments(Own->getTemplateParameters(),
                 Function.getTemplateSpecializationArgs()->asArray(), Found);
  // A definition outside its class names the class's parameters anew.
  unsigned Lists = Pattern->getNumTemplateParameterLists();
  for (const DeclContext *In = Function.getDeclContext(); !In->isFileContext();
       In = In->getParent()) {
    if (In->isFunctionOrMethod())
      Found.Kind = Variation::Anything;
    const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(In);
    if (!Class || Class->isExplicitSpecialization())
      continue;
    addArguments(
        Pattern->isOutOfLine()
            ? (Lists ? Pattern->getTemplateParameterList(--Lists) : nullptr)
            : Class->getTemplateInstantiationPattern()
                  ->getDescribedTemplateParams(),
        Class->getTemplateInstantiationArgs().asArray(), Found);
  }
  // A friend takes the arguments of the class that defines it.
  if (Pattern->getFriendObjectKind() != Decl::FOK_None &&
      Pattern->getLexicalDeclContext()->isDependentContext())
    Found.Kind = Variation::Anything;
  return Found;
}

SmallVector<const CXXRecordDecl *>
definitionsOf(const ClassTemplateDecl &Template) {
  SmallVector<ClassTemplatePartialSpecializationDecl *> Partial;
  Template.getPartialSpecializations(Partial);
  SmallVector<const CXXRecordDecl *> Classes;
  // Those of a member template have their text in the outer one.
  for (const ClassTemplatePartialSpecializationDecl *Each : Partial) {
    while (!Each->hasDefinition() && Each->getInstantiatedFromMember())
      Each = Each->getInstantiatedFromMember();
    Classes.push_back(Each);
  }
  Classes.push_back(Template.getTemplatedDecl());
  llvm::append_range(Classes, Template.specializations());
  for (const CXXRecordDecl *&Each : Classes)
    Each = Each->getDefinition();
  llvm::erase(Classes, nullptr);
  return Classes;
}

bool isSpecialized(const ClassTemplateDecl &Template) {
  SmallVector<ClassTemplatePartialSpecializationDecl *> Partial;
  Template.getPartialSpecializations(Partial);
  return !Partial.empty() ||
         llvm::any_of(Template.specializations(),
                      [](const ClassTemplateSpecializationDecl *Each) {
                        return Each->isExplicitSpecialization();
                      });
}

bool isSoleDefinition(const RecordDecl &Record) {
  const auto *Outer = dyn_cast<RecordDecl>(Record.getDeclContext());
  if (Outer && !isSoleDefinition(*Outer))
    return false;
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&Record);
  return !Class || !isSpecialized(*Class->getSpecializedTemplate());
}

const Decl *templateOf(QualType Type) {
  if (const auto *Generic =
          Type.getCanonicalType()->getAs<TemplateSpecializationType>())
    return Generic->getTemplateName().getAsTemplateDecl();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (const auto *Instance =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class))
    return Instance->getSpecializedTemplate();
  return Class ? Class->getDescribedClassTemplate() : nullptr;
}

std::optional<SmallVector<QualType>> findWayToBase(QualType Written,
                                                   const CXXRecordDecl &Base) {
  constexpr unsigned MostBases = 32;
  const Decl *Wanted =
      templateOf(Base.getASTContext().getCanonicalTagType(&Base));
  std::vector<SmallVector<QualType>> Ways{{Written}};
  std::optional<SmallVector<QualType>> Found;
  for (size_t Next = 0; Next != Ways.size(); ++Next) {
    if (Next == MostBases)
      return std::nullopt;
    const QualType Last = Ways[Next].back();
    const Decl *Own = templateOf(Last);
    if (Last->isDependentType()
            ? declaresSameEntity(Own, Wanted)
            : declaresSameEntity(Last->getAsCXXRecordDecl(), &Base)) {
      if (std::exchange(Found, Ways[Next]))
        return std::nullopt;
      continue;
    }
    const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(Own);
    const CXXRecordDecl *Text =
        Template ? Template->getTemplatedDecl()->getDefinition() : nullptr;
    if (Text && Last->isDependentType() && !isSpecialized(*Template))
      for (const CXXBaseSpecifier &Each : Text->bases())
        Ways.emplace_back(SmallVector<QualType>(Ways[Next]))
            .push_back(Each.getType());
  }
  return Found;
}

QualType typeForParameter(QualType Written, const CXXRecordDecl &Base,
                          QualType Parameter) {
  const std::optional<SmallVector<QualType>> Way = findWayToBase(Written, Base);
  if (!Way)
    return {};
  for (QualType Class : llvm::reverse(*Way)) {
    const auto *Own =
        dyn_cast<TemplateTypeParmType>(Parameter.getCanonicalType());
    const TemplateSpecializationType *Generic =
        Class->getAsNonAliasTemplateSpecializationType();
    if (!Own || Own->getDepth() != 0 || !Generic ||
        Own->getIndex() >= Generic->template_arguments().size())
      return {};
    const TemplateArgument &Given =
        Generic->template_arguments()[Own->getIndex()];
    if (Given.getKind() != TemplateArgument::Type)
      return {};
    Parameter = Given.getAsType();
  }
  return Parameter;
}

/// Whether it is in a class that an instantiated template declares.
static bool isInNestedClass(const Decl &Member) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Member.getDeclContext());
  return Class && Class->getInstantiatedFromMemberClass();
}

/// Adds what each text of the class calls so. Fails if one may inherit it.
static bool addMemberTypes(const ClassTemplateDecl &Template,
                           const IdentifierInfo *Name,
                           SmallVectorImpl<QualType> &Types) {
  for (const CXXRecordDecl *Class : definitionsOf(Template)) {
    if (isTemplateInstantiation(Class->getTemplateSpecializationKind()))
      continue;
    if (const auto *Own = Class->lookup(Name).find_first<TypedefNameDecl>())
      Types.push_back(Own->getUnderlyingType());
    else if (Class->getNumBases() != 0 && !isFromToolchain(Template))
      return false;
  }
  return true;
}

bool hasChosenCall(const Stmt *Code) {
  auto IsOwn = [](const NamedDecl *Each) { return !isFromToolchain(*Each); };
  return anyNode(Code, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Call || isa<CXXOperatorCallExpr>(Call))
      return false;
    if (!Callee) {
      const auto *Set = dyn_cast<OverloadExpr>(Call->getCallee());
      return !Set || Set->getNumDecls() == 0 ||
             llvm::any_of(Set->decls(), IsOwn);
    }
    const FunctionDecl *Text = Callee->getTemplateInstantiationPattern();
    return IsOwn(Callee) &&
           ((Text && Text->getDeclaredReturnType()->getContainedAutoType()) ||
            !findRivals(*Callee, {.Written = Call}).empty());
  });
}

static bool maySelectNonNumber(QualType Written, bool OrClass,
                               unsigned Depth = 0) {
  constexpr unsigned DeepestAlias = 8;
  const auto *Alias = dyn_cast<TypedefType>(Written);
  const auto *Member = dyn_cast<DependentNameType>(Written);
  const auto *Generic = dyn_cast<TemplateSpecializationType>(Written);
  if (Depth == DeepestAlias)
    return true;
  if (const auto *Result = dyn_cast<DecltypeType>(Written))
    return hasChosenCall(Result->getUnderlyingExpr());
  if (Generic)
    return Generic->isTypeAlias() &&
           maySelectNonNumber(Generic->getAliasedType(), OrClass, Depth + 1);
  if (!Alias && !Member)
    return false;
  NestedNameSpecifier Scope =
      Alias ? Alias->getQualifier() : Member->getQualifier();
  const auto *Selector =
      Scope && Scope.getKind() == NestedNameSpecifier::Kind::Type
          ? Scope.getAsType()->getAsNonAliasTemplateSpecializationType()
          : nullptr;
  // A member of a member may be anything.
  if (!Selector)
    return Alias ? isInNestedClass(*Alias->getDecl()) ||
                       maySelectNonNumber(Alias->desugar(), OrClass, Depth + 1)
                 : Scope.getKind() == NestedNameSpecifier::Kind::Type &&
                       !isa<TemplateTypeParmType>(
                           Scope.getAsType()->getCanonicalTypeInternal());

  SmallVector<QualType> Choices;
  for (const TemplateArgument &Each : Selector->template_arguments())
    if (Each.getKind() == TemplateArgument::Type)
      Choices.push_back(Each.getAsType());
  const bool CountsClasses =
      OrClass && Choices.size() != Selector->template_arguments().size();
  if (!CountsClasses && Alias &&
      maySelectNonNumber(Alias->desugar(), OrClass, Depth + 1))
    return true;
  if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
          Selector->getTemplateName().getAsTemplateDecl());
      Template && !addMemberTypes(*Template,
                                  Alias ? Alias->getDecl()->getIdentifier()
                                        : Member->getIdentifier(),
                                  Choices))
    return true;
  if (!CountsClasses)
    return llvm::any_of(Choices, [&](QualType Choice) {
      return Choice->isReferenceType() ||
             maySelectNonNumber(Choice, /*OrClass=*/false, Depth + 1);
    });
  return llvm::any_of(Choices, [&](QualType Choice) {
    if (!Choice->isDependentType())
      return !isLibraryValue(Choice) && !Choice->isVoidType();
    return !isa<TemplateTypeParmType, DependentNameType>(
               Choice.getCanonicalType()) ||
           maySelectNonNumber(Choice, OrClass, Depth + 1);
  });
}

bool maySelectReference(QualType Written) {
  return maySelectNonNumber(Written, /*OrClass=*/false);
}

bool maySelectNonNumber(QualType Written) {
  return maySelectNonNumber(Written, /*OrClass=*/true);
}

bool mayBeAnotherClass(QualType Written, QualType Actual) {
  auto Inner = [](QualType Type) {
    return Type->isArrayType() ? Type->castAsArrayTypeUnsafe()->getElementType()
                               : Type->getPointeeType();
  };
  Written = Written.getNonReferenceType().IgnoreParens();
  Actual = Actual.getNonReferenceType();
  const auto *Alias = dyn_cast<TypedefType>(Written);
  if (Alias && !Alias->getDecl()->isCXXClassMember())
    return mayBeAnotherClass(Alias->desugar(), Actual);
  if (isa<PointerType, ArrayType, DecayedType>(Written) &&
      !Inner(Actual).isNull())
    return mayBeAnotherClass(Inner(Written), Inner(Actual));
  if (isLibraryValue(Actual) || Actual->isEnumeralType())
    return maySelectNonNumber(Written);
  if (isa<BuiltinType, DeducedType, TemplateTypeParmType>(Written))
    return false;
  const auto *Generic = dyn_cast<TemplateSpecializationType>(Written);
  const CXXRecordDecl *Class = Actual->getAsCXXRecordDecl();
  if (!Class || !isSoleDefinition(*Class) ||
      !(Generic ? !Generic->isTypeAlias()
                : isa<InjectedClassNameType>(Written)))
    return true;
  const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
  if (!Pattern || !Class->hasDefinition())
    return false;
  auto Differs = [](QualType InPattern, QualType InClass) {
    return InPattern->isDependentType() && !InPattern->isPointerType() &&
           !InPattern->isReferenceType() &&
           mayBeAnotherClass(InPattern, InClass);
  };
  for (auto [Own, Base] : llvm::zip(Pattern->bases(), Class->bases()))
    if (Differs(Own.getType(), Base.getType()))
      return true;
  for (auto [Own, Field] : llvm::zip(Pattern->fields(), Class->fields()))
    if (Differs(Own->getType(), Field->getType()))
      return true;
  return false;
}

} // namespace cuda_vectorize
