// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Works on names and not on the AST's references, since those are what an
/// error leaves wrong.

#include "SpoiledNames.h"
#include "cuda-vectorize/Support/RawText.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_vectorize {

SpoiledNames::SpoiledNames(Preprocessor &PP)
    : SM(PP.getSourceManager()),
      Mentions(std::make_shared<std::vector<Mention>>()) {
  PP.setTokenWatcher([All = Mentions](const Token &Next) {
    if (Next.isOneOf(tok::identifier, tok::kw_operator))
      All->push_back({Next.getLocation(), Next.getIdentifierInfo()});
  });
}

ArrayRef<SpoiledNames::Mention>
SpoiledNames::mentionsIn(SourceRange Range) const {
  if (Range.isInvalid())
    return {};
  const auto Begin = llvm::partition_point(*Mentions, [&](const Mention &M) {
    return SM.isBeforeInTranslationUnit(M.Where, Range.getBegin());
  });
  const auto End = std::find_if(Begin, Mentions->end(), [&](const Mention &M) {
    return SM.isBeforeInTranslationUnit(Range.getEnd(), M.Where);
  });
  return ArrayRef(*Mentions).slice(Begin - Mentions->begin(), End - Begin);
}

bool SpoiledNames::isSpoiled(ArrayRef<Mention> Words) const {
  return llvm::any_of(Words,
                      [&](const Mention &M) { return Names.contains(M.Name); });
}

static void collectDeclarations(const DeclContext &Scope,
                                std::vector<const Decl *> &All) {
  for (const Decl *Each : Scope.decls())
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(Each))
      collectDeclarations(*cast<DeclContext>(Each), All);
    else if (!Each->isImplicit() && Each->getSourceRange().isValid())
      All.push_back(Each);
}

/// The text on which the meaning of a declaration rests, for its users.
static SourceRange interfaceOf(const Decl &Declaration) {
  const FunctionDecl *Function = Declaration.getAsFunction();
  if (!Function || !Function->doesThisDeclarationHaveABody() ||
      !Function->getBody() || Function->isConstexpr() ||
      Function->getDeclaredReturnType()->getContainedAutoType())
    return Declaration.getSourceRange();
  return {Declaration.getBeginLoc(), Function->getBody()->getBeginLoc()};
}

static const IdentifierInfo *classNameOf(QualType Type) {
  Type = Type.getNonReferenceType();
  if (const TagDecl *Class = Type->getAsTagDecl())
    return Class->getIdentifier() || !Class->getTypedefNameForAnonDecl()
               ? Class->getIdentifier()
               : Class->getTypedefNameForAnonDecl()->getIdentifier();
  const auto *Instance = Type->getAs<TemplateSpecializationType>();
  const TemplateDecl *Template =
      Instance ? Instance->getTemplateName().getAsTemplateDecl() : nullptr;
  return Template ? Template->getIdentifier() : nullptr;
}

/// Whether it only declares a host-device function again, with other
/// attributes. Calls then resolve as they would have, but find no body.
static bool repeatsSignature(const NamedDecl &Rejected) {
  const FunctionDecl *Own = Rejected.getAsFunction();
  if (!Own || !Own->isInvalidDecl() || Own->isCXXClassMember() ||
      Own->isConstexpr() || Own->isFunctionTemplateSpecialization() ||
      !Own->getLexicalDeclContext()->isFileContext() || Own->isOutOfLine())
    return false;
  const ASTContext &Context = Own->getASTContext();
  return llvm::any_of(
      Own->getDeclContext()->getRedeclContext()->lookup(Own->getDeclName()),
      [&](const NamedDecl *Each) {
        const FunctionDecl *Twin = Each->getAsFunction();
        return Twin && !Twin->isInvalidDecl() && !Twin->isDefined() &&
               Twin->hasAttr<CUDAHostAttr>() &&
               Twin->hasAttr<CUDADeviceAttr>() &&
               Context.hasSameType(Twin->getType(), Own->getType()) &&
               Twin->isTemplated() == Own->isTemplated() &&
               (!Own->isTemplated() || Context.isSameTemplateParameterList(
                                           Twin->getDescribedTemplateParams(),
                                           Own->getDescribedTemplateParams()));
      });
}

/// Returns false if code can use the declaration with no name at all.
bool SpoiledNames::spoil(const Decl &Declaration) {
  const auto *Named = dyn_cast<NamedDecl>(&Declaration);
  if (!Named || repeatsSignature(*Named))
    return true;
  if (const auto *Enum = dyn_cast<EnumDecl>(Named))
    for (const EnumConstantDecl *Each : Enum->enumerators())
      Names.insert(Each->getIdentifier());
  const IdentifierInfo *Name = Named->getIdentifier();
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Named->getDeclContext()))
    Name = Class->getIdentifier();
  if (const auto *Guide =
          dyn_cast_or_null<CXXDeductionGuideDecl>(Named->getAsFunction()))
    Name = Guide->getDeducedTemplate()->getIdentifier();
  if (!Name)
    Name = Named->getDeclName().getCXXLiteralIdentifier();
  if (Name)
    Names.insert(Name);

  // An operator, or a range's `begin`, is used wherever its operands are.
  const FunctionDecl *Function = Named->getAsFunction();
  if (!Function || (Name && !Name->isStr("begin") && !Name->isStr("end")))
    return !isa<UsingDirectiveDecl>(Named);
  bool HasName = Name != nullptr;
  for (const ParmVarDecl *Parameter : Function->parameters())
    if (const IdentifierInfo *Class = classNameOf(Parameter->getType())) {
      Names.insert(Class);
      HasName = true;
    }
  return HasName;
}

/// The parser dropped the declaration at `Error`. The uses of a new name are
/// errors themselves, but it may have overloaded or hidden any that it
/// mentions.
bool SpoiledNames::spoilGap(SourceLocation Error, ArrayRef<const Decl *> All) {
  SourceRange Gap(Mentions->front().Where, Mentions->back().Where);
  llvm::DenseSet<const IdentifierInfo *> Declared;
  for (const Decl *Each : All) {
    if (const auto *Named = dyn_cast<NamedDecl>(Each))
      Declared.insert(Named->getIdentifier());
    if (SM.isBeforeInTranslationUnit(Each->getEndLoc(), Error))
      Gap.setBegin(Each->getEndLoc());
    else if (SM.isBeforeInTranslationUnit(Each->getBeginLoc(), Gap.getEnd()))
      Gap.setEnd(Each->getBeginLoc());
  }
  for (const Mention &Each : mentionsIn(Gap)) {
    if (Each.Name->isStr("operator"))
      return false;
    if (Declared.contains(Each.Name) && Each.Where != Gap.getBegin() &&
        Each.Where != Gap.getEnd())
      Names.insert(Each.Name);
  }
  return true;
}

bool SpoiledNames::spread(ASTContext &Context,
                          ArrayRef<SourceLocation> Errors) {
  if (Errors.empty())
    return true;
  std::vector<const Decl *> All;
  collectDeclarations(*Context.getTranslationUnitDecl(), All);
  for (SourceLocation Error : Errors) {
    bool IsInDeclaration = false;
    for (const Decl *Each : All)
      if (SM.isPointWithin(Error, Each->getBeginLoc(), Each->getEndLoc())) {
        IsInDeclaration = true;
        if (!spoil(*Each))
          return false;
      }
    if (!IsInDeclaration && !spoilGap(Error, All))
      return false;
  }

  std::vector<std::pair<const Decl *, ArrayRef<Mention>>> Sound;
  for (const Decl *Each : All) {
    if (Each->isInvalidDecl() && !spoil(*Each))
      return false;
    Sound.emplace_back(Each, mentionsIn(interfaceOf(*Each)));
  }
  bool IsTold = true;
  auto SpoilIfReached = [&](const auto &Entry) {
    if (!isSpoiled(Entry.second))
      return false;
    // What a system header's operator may lose, it loses with a named type.
    IsTold &=
        spoil(*Entry.first) || SM.isInSystemHeader(Entry.first->getLocation());
    return true;
  };
  while (std::erase_if(Sound, SpoilIfReached) != 0)
    ;
  return IsTold;
}

bool SpoiledNames::reaches(const FunctionDecl &Function) const {
  if (Names.empty())
    return false;
  if (isSpoiled(mentionsIn(Function.getSourceRange())))
    return true;
  const ASTContext &Context = Function.getASTContext();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Function.getNameForDiagnostic(Out, Context.getPrintingPolicy(),
                                /*Qualified=*/true);
  return llvm::any_of(lexWords(Name), [&](const Word &Each) {
    const auto Known = Context.Idents.find(Each.Text);
    return Known != Context.Idents.end() && Names.contains(Known->second);
  });
}

} // namespace cuda_vectorize
