// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows the configuration into each kind of node that names something.

#include "BuildWalker.h"
#include "LoadMacros.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Analysis/Templates.h"
#include "clang/AST/ExprConcepts.h"

using namespace clang;

namespace cuda_vectorize {

using enum Variation;

bool isPatchedTogether(SourceRange Text, QualType Type, const Source &Src) {
  if (!Src.isInProject(Text.getBegin()) || Text.getEnd().isInvalid() ||
      Src.findDirective(Text).isInvalid())
    return false;
  const TagDecl *Tag = Type->getPointeeOrArrayElementType()->getAsTagDecl();
  return !Tag || Tag->getLocation().isInvalid() ||
         !Src.manager().isPointWithin(Tag->getLocation(), Text.getBegin(),
                                      Text.getEnd());
}

SmallVector<QualType> typesAmong(ArrayRef<TemplateArgument> Arguments) {
  SmallVector<QualType> Types;
  for (const TemplateArgument &Each : Arguments)
    if (Each.getKind() == TemplateArgument::Type)
      Types.push_back(Each.getAsType());
    else if (Each.getKind() == TemplateArgument::Pack)
      llvm::append_range(Types, typesAmong(Each.getPackAsArray()));
  return Types;
}

bool Builds::Walker::VisitStmt(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  add(B.ofToken(E ? E->getExprLoc() : S->getBeginLoc()));
  if (const ValueDecl *Named = namedBy(S)) {
    add(B.ofValueOf(*Named));
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    add(B.ofValueOf(*Construct->getConstructor()));
  } else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S)) {
    add(std::min(Values, B.ofLayout(Size->getTypeOfArgument())));
  } else if (const auto *Offset = dyn_cast<OffsetOfExpr>(S)) {
    add(std::min(Values, B.ofLayout(Offset->getTypeSourceInfo()->getType())));
  } else if (const auto *Trait = dyn_cast<TypeTraitExpr>(S)) {
    for (const TypeSourceInfo *Each : Trait->getArgs())
      add(B.ofTraits(Each->getType()));
  } else if (const auto *Concept = dyn_cast<ConceptSpecializationExpr>(S)) {
    addTraits(Concept->getTemplateArguments());
    addDefinition(*Concept->getNamedConcept());
  } else if (isLoadMacro(*S, B.Src)) {
    add(Anything); // Its `decltype` is a reference in some builds.
  } else if (isa<CXXNoexceptExpr, RequiresExpr>(S)) {
    add(Values); // They ask about declarations that they need not name.
  } else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S)) {
    for (const FunctionDecl *Each :
         cast<FunctionDecl>(Default->getParam()->getDeclContext())->redecls())
      if (FunctionTypeLoc Written = Each->getFunctionTypeLoc())
        addDirectivesIn(Written.getParensRange());
  }
  return true;
}

bool Builds::Walker::VisitTypeLoc(TypeLoc Written) {
  if (!Written.getNextTypeLoc())
    add(std::max(B.ofToken(Written.getBeginLoc()),
                 B.ofToken(Written.getEndLoc())));
  // Without its `&`, it is a copy.
  if (const auto Reference = Written.getAs<ReferenceTypeLoc>();
      Reference && B.ofToken(Reference.getSigilLoc()) != None)
    add(Anything);
  return true;
}

bool Builds::Walker::VisitType(const Type *Named) {
  if (const auto *Alias = dyn_cast<TypedefType>(Named))
    addAlias(*Alias->getDecl());
  else if (const auto *Tag = dyn_cast<TagType>(Named))
    add(B.ofName(*Tag->getDecl()));
  else if (const auto *Used = dyn_cast<UsingType>(Named))
    add(std::max(B.Src.isInProject(Used->getDecl()->getLocation())
                     ? B.ofName(*Used->getDecl())
                     : None,
                 B.ofType(Used->desugar())));
  else if (const auto *Generic = dyn_cast<TemplateSpecializationType>(Named))
    addTemplate(*Generic);
  return true;
}

bool Builds::Walker::TraverseNestedNameSpecifierLoc(
    NestedNameSpecifierLoc Name) {
  if (Name) {
    add(B.ofToken(Name.getLocalBeginLoc()));
    NestedNameSpecifier Scope = Name.getNestedNameSpecifier();
    if (Scope.getKind() == NestedNameSpecifier::Kind::Namespace)
      addNamespace(*Scope.getAsNamespaceAndPrefix().Namespace);
    // An alias may stand for an unrelated class.
    if (TypeLoc Class = Name.getAsTypeLoc();
        Class && Class.getType()->isTypedefNameType())
      add(B.ofWrittenType(Class));
    add(B.ofBases(Name.getNestedNameSpecifier().getAsRecordDecl()));
  }
  return ConstDynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(Name);
}

void Builds::Walker::addDefaults(const TemplateDecl &Template) {
  if (isFromToolchain(Template))
    return;
  addDirectivesIn(Template.getTemplateParameters()->getSourceRange());
  for (const NamedDecl *Parameter : *Template.getTemplateParameters())
    TraverseDecl(Parameter);
  TraverseStmt(Template.getTemplateParameters()->getRequiresClause());
}

void Builds::Walker::addTraits(ArrayRef<TemplateArgument> Arguments) {
  for (QualType Each : typesAmong(Arguments))
    add(B.ofTraits(Each));
}

void Builds::Walker::addChoiceOf(const ValueDecl &Named) {
  if (const auto *Instance = dyn_cast<VarTemplateSpecializationDecl>(&Named)) {
    addTraits(Instance->getTemplateArgs().asArray());
    addDefinition(*Instance->getSpecializedTemplate());
  }
}

void Builds::Walker::addDirectivesIn(SourceRange Text) {
  if (isPatchedTogether(Text, B.Src.context().VoidTy, B.Src))
    add(Anything);
}

Variation Builds::Walker::resultFor(QualType Type) const {
  return Result == Values && mayBeAnotherClass(Type, Type) ? Anything : Result;
}

void Builds::Walker::addNamespace(const NamespaceBaseDecl &Space) {
  const auto *Alias = dyn_cast<NamespaceAliasDecl>(&Space);
  if (!Alias || !B.Src.isInProject(Alias->getLocation()))
    return;
  SourceRange Text = B.throughNextToken(Alias->getSourceRange());
  add(B.ofMacrosIn(Text) == None ? B.ofName(*Alias) : Anything);
  addDirectivesIn(Text);
  addNamespace(*Alias->getAliasedNamespace());
}

/// Whether a build that leaves the alias out finds a number by its name, if
/// anything: further out, in a base, or in another text of its class template.
static bool hidesOnlyNumbers(const TypedefNameDecl &Alias) {
  const auto *Instance =
      dyn_cast<ClassTemplateSpecializationDecl>(Alias.getDeclContext());
  const bool TakesNumbers =
      Instance &&
      llvm::all_of(typesAmong(Instance->getTemplateArgs().asArray()),
                   isLibraryValue);
  auto IsNumber = [&](const NamedDecl *Each) {
    const auto *Other = dyn_cast<TypedefNameDecl>(Each->getUnderlyingDecl());
    return Other && (isLibraryValue(Other->getUnderlyingType()) ||
                     (TakesNumbers &&
                      Other->getUnderlyingType()->isTemplateTypeParmType()));
  };
  auto HasNumbers = [&](const DeclContext *Scope) {
    return llvm::all_of(Scope->lookup(Alias.getDeclName()), IsNumber);
  };
  SmallVector<const DeclContext *> Scopes;
  if (Instance)
    llvm::append_range(Scopes,
                       definitionsOf(*Instance->getSpecializedTemplate()));
  for (const DeclContext *Scope = Alias.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (Scope->isFileContext() || Scope->isRecord())
      Scopes.push_back(Scope);
  return llvm::all_of(Scopes, [&](const DeclContext *Scope) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
    return HasNumbers(Scope) && (!Class || !Class->hasDefinition() ||
                                 Class->forallBases(HasNumbers));
  });
}

void Builds::Walker::addAlias(const TypedefNameDecl &Alias) {
  if (isFromToolchain(Alias))
    return;
  Variation Own = B.ofName(Alias);
  const bool StaysNumber =
      Own == None ||
      (isLibraryValue(Alias.getUnderlyingType()) &&
       !B.Src.skipped()[Alias.getName()].IsNoNumber && hidesOnlyNumbers(Alias));
  add(StaysNumber ? Own : Anything);
  add(B.remember(Question::TypeOf, &Alias, [&] {
    return isPatchedTogether(B.throughNextToken(Alias.getSourceRange()),
                             Alias.getUnderlyingType(), B.Src)
               ? Anything
               : B.ofWrittenType(Alias.getTypeSourceInfo()->getTypeLoc());
  }));
}

void Builds::Walker::addTemplate(const TemplateSpecializationType &Generic) {
  const TemplateDecl *Template = Generic.getTemplateName().getAsTemplateDecl();
  if (!Template)
    return;
  // The members of a project's class tell what it makes of its arguments.
  const CXXRecordDecl *Class =
      Generic.isTypeAlias() ? nullptr : Generic.getAsCXXRecordDecl();
  if (!Class || isFromToolchain(*Template) || !isSoleDefinition(*Class) ||
      Generic.template_arguments().size() <
          Template->getTemplateParameters()->size())
    addTraits(Generic.template_arguments());
  addDefinition(*Template);
}

/// One that this build passes over may be the choice of another. That it may
/// also be left out changes nothing, so each is judged where it stands.
template <class Partial, class Template>
void Builds::Walker::addSpecializations(const Template &Primary) {
  auto AddHead = [&](const auto &Each, const TemplateParameterList *Own) {
    Walker Head(B.Src.buildsAt(Each.getLocation()));
    if (const auto *Written = Each.getTemplateArgsAsWritten()) {
      Head.addDirectivesIn({Written->getLAngleLoc(), Written->getRAngleLoc()});
      for (const TemplateArgumentLoc &Argument : Written->arguments())
        Head.TraverseTemplateArgumentLoc(Argument);
    }
    if (Own) {
      for (const NamedDecl *Parameter : *Own)
        Head.TraverseDecl(Parameter);
      Head.TraverseStmt(Own->getRequiresClause());
    }
    add(std::min(Values, Head.Result));
  };
  SmallVector<Partial *> Partials;
  Primary.getPartialSpecializations(Partials);
  for (const Partial *Each : Partials)
    AddHead(*Each, Each->getTemplateParameters());
  for (const auto *Each : Primary.specializations())
    if (Each->isExplicitSpecialization())
      AddHead(*Each, nullptr);
}

void Builds::Walker::addDefinition(const TemplateDecl &Template) {
  if (isFromToolchain(Template))
    return;
  add(B.ofName(Template));
  add(B.remember(Question::TypeOf, &Template, [&] {
    Walker Inner(B);
    Inner.addDefaults(Template);
    if (const auto *Class = dyn_cast<ClassTemplateDecl>(&Template))
      Inner.addSpecializations<ClassTemplatePartialSpecializationDecl>(*Class);
    if (const auto *Variable = dyn_cast<VarTemplateDecl>(&Template))
      Inner.addSpecializations<VarTemplatePartialSpecializationDecl>(*Variable);
    if (isa<TypeAliasTemplateDecl, ConceptDecl>(Template)) {
      Inner.addDirectivesIn(B.throughNextToken(Template.getSourceRange()));
      Inner.TraverseDecl(
          isa<ConceptDecl>(Template) ? &Template : Template.getTemplatedDecl());
    }
    return Inner.Result;
  }));
}

} // namespace cuda_vectorize
