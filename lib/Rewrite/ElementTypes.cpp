// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Names the type of an element, as the user does.

#include "Capture.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Records.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether a class, namespace or template around the function has a namesake.
static bool isHidden(const NamedDecl &Type, const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  DeclarationName Name = Type.getDeclName();
  auto Hides = [&](const TemplateParameterList *List) {
    return List && llvm::any_of(*List, [&](const NamedDecl *Each) {
             return Each->getDeclName() == Name;
           });
  };
  for (const DeclContext *In = Pattern ? Pattern : &Function;
       !In->Encloses(Type.getDeclContext()); In = In->getParent()) {
    const auto *Declarator = dyn_cast<DeclaratorDecl>(In);
    for (unsigned K :
         llvm::seq(Declarator ? Declarator->getNumTemplateParameterLists() : 0))
      if (Hides(Declarator->getTemplateParameterList(K)))
        return true;
    const auto *Class = dyn_cast<CXXRecordDecl>(In);
    if (Hides(cast<Decl>(In)->getDescribedTemplateParams()) ||
        (In->isLookupContext() && !In->isTransparentContext() &&
         (!In->lookup(Name).empty() || (Class && Class->hasMemberName(Name)))))
      return true;
  }
  return false;
}

/// Whether the type's spelling means the same anywhere in the function.
static bool canName(QualType Type, const FunctionFacts &F) {
  if (isa<BuiltinType>(Type))
    return !Type->isDependentType();
  const NamedDecl *Named = nullptr;
  if (const auto *Alias = dyn_cast<TypedefType>(Type))
    Named = Alias->getDecl();
  else if (const auto *Tag = dyn_cast<TagType>(Type))
    Named = Tag->getDecl();
  else if (const auto *Parameter = dyn_cast<TemplateTypeParmType>(Type))
    Named = Parameter->getDecl();
  if (!Named || !Named->getIdentifier() || Named->isImplicit() ||
      isa<ClassTemplateSpecializationDecl>(Named) ||
      (!isa<TemplateTypeParmDecl>(Named) && isHidden(*Named, *F.T.Function)))
    return false;
  // A variable may hide a type of the same name.
  return !F.isLocalName(Named->getName()) &&
         (isa<TemplateTypeParmDecl>(Named) ||
          Named->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
          (Named->getDeclContext()->isFileContext() &&
           Named->getDeclContext()->Encloses(F.T.Function->getDeclContext())));
}

/// Whether the name alone may find something else than the toolkit's type.
static bool hasNamesake(StringRef Name, const FunctionFacts &F) {
  DeclarationName Wanted(&F.Context.Idents.get(Name));
  for (const DeclContext *In = F.T.Function->getDeclContext(); In;
       In = In->getParent())
    if (In->isFileContext())
      for (const UsingDirectiveDecl *Using : In->using_directives())
        if (!Using->getNominatedNamespace()->lookup(Wanted).empty())
          return true;
  return llvm::any_of(F.Context.getTranslationUnitDecl()->lookup(Wanted),
                      [&](const NamedDecl *Found) {
                        const auto *Declared = dyn_cast<TypeDecl>(Found);
                        return Declared &&
                               !canName(F.Context.getTypeDeclType(Declared), F);
                      });
}

std::string vectorTypeOf(const FunctionFacts &F, QualType Element,
                         int64_t Lanes) {
  static const std::map<BuiltinType::Kind, StringRef> Names = {
      {BuiltinType::Float, "float"},
      {BuiltinType::Double, "double"},
      {BuiltinType::Int, "int"},
      {BuiltinType::UInt, "uint"},
      {BuiltinType::Short, "short"},
      {BuiltinType::UShort, "ushort"},
      {BuiltinType::SChar, "char"},
      {BuiltinType::UChar, "uchar"},
      {BuiltinType::Long, "long"},
      {BuiltinType::ULong, "ulong"},
      {BuiltinType::LongLong, "longlong"},
      {BuiltinType::ULongLong, "ulonglong"}};
  const auto *Builtin = Element->getAs<BuiltinType>();
  auto Name = Builtin ? Names.find(Builtin->getKind()) : Names.end();
  if (Name == Names.end() || (Lanes != 2 && Lanes != 4))
    return "";
  std::string Vector = Name->second.str() + std::to_string(Lanes);
  return hasNamesake(Vector, F) ? "::" + Vector : Vector;
}

/// The pointer, array or field whose declaration gives the access its type.
static const ValueDecl *findTypingDeclaration(const Expr *Access) {
  Access = Access->IgnoreParenImpCasts();
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Access))
    return findTypingDeclaration(Subscript->getBase());
  if (const auto *Op = dyn_cast<UnaryOperator>(Access))
    return findTypingDeclaration(Op->getSubExpr());
  if (const auto *Op = dyn_cast<BinaryOperator>(Access);
      Op && Op->isAdditiveOp())
    return findTypingDeclaration(
        Op->getLHS()->getType()->isPointerType() ? Op->getLHS() : Op->getRHS());
  return namedBy(Access);
}

/// Keeps the name of a macro that stands for the type, as in `REAL *a`.
static void spellAsDeclared(const FunctionFacts &F, const Site &S,
                            OperandText &Text) {
  const auto *Declared =
      dyn_cast_or_null<DeclaratorDecl>(findTypingDeclaration(S.Handle));
  if (!Declared || !Declared->getTypeSourceInfo() ||
      Declared->getType()->isIntegerType())
    return;
  TypeLoc Element = Declared->getTypeSourceInfo()->getTypeLoc();
  while (Element.getNextTypeLoc())
    Element = Element.getNextTypeLoc();
  if (!Element.getBeginLoc().isMacroID() ||
      !F.Context.hasSameUnqualifiedType(Element.getType(), S.Type))
    return;
  const StringRef Name = F.Src.textOf(Element.getSourceRange()).value_or("");
  if (Name.empty()) {
    Text.ElementType.clear();
    Text.IsGeneric = true;
    return;
  }
  // It must mean the same at the access, where other names may be in sight.
  const SourceManager &SM = F.Src.manager();
  const MacroInfo *Macro =
      F.Src.macroNamed(Name, SM.getExpansionLoc(Element.getBeginLoc()));
  auto IsInSight = [&](StringRef Word) {
    return Declared->getParentFunctionOrMethod() && !F.isLocalName(Word);
  };
  auto IsKept = [&](const Token &Each) {
    return Each.isNot(tok::identifier) ||
           IsInSight(Each.getIdentifierInfo()->getName());
  };
  if (Macro ==
          F.Src.macroNamed(Name, SM.getExpansionLoc(S.Handle->getBeginLoc())) &&
      (Macro ? llvm::all_of(Macro->tokens(), IsKept) : IsInSight(Name)))
    Text.ElementType = Name;
}

/// Whether `Type name;` compiles anywhere, and does nothing.
static bool canDeclare(QualType Type) {
  const auto *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  auto IsHidden = [](const CXXConstructorDecl *Constructor) {
    return Constructor->isDefaultConstructor() &&
           (Constructor->isDeleted() || Constructor->getAccess() != AS_public);
  };
  return !Class || (Class->hasTrivialDefaultConstructor() &&
                    llvm::none_of(Class->ctors(), IsHidden) &&
                    llvm::all_of(Class->fields(), [](const FieldDecl *Field) {
                      QualType Part = Field->getType();
                      return !Part.isConstQualified() &&
                             !Part->isReferenceType() && canDeclare(Part);
                    }));
}

OperandText Capture::captureElement(const Site &S) {
  OperandText Text;
  QualType Dependent = dependentTypeOf(F.T, S);
  QualType Written =
      (Dependent.isNull() ? S.Type : Dependent).getLocalUnqualifiedType();
  PrintingPolicy Policy = F.Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  if (canName(Written, F) && !Written.isConstQualified())
    Text.ElementType = Written.getAsString(Policy);
  Text.IsConst = Dependent.isNull() || Text.ElementType.empty()
                     ? S.Type.isConstQualified()
                     : Dependent.isConstQualified();
  Text.IsWrittenConst =
      (Dependent.isNull() ? S.Type : Dependent).isConstQualified();
  Builds &Others = F.otherBuilds();
  Text.IsGeneric = !Dependent.isNull() ||
                   std::max(Others.ofLayout(S.Type),
                            Others.ofTypeOf(*S.Handle)) != Variation::None;
  // The name that this build's type has may be that of just one of them.
  if (Dependent.isNull() && Others.ofTypeOf(*S.Handle) != Variation::None &&
      Others.ofType(Written) == Variation::None)
    Text.ElementType.clear();
  // Only a parameter names the type of each expansion.
  if (F.Src.isInDefinition()) {
    Text.ElementType.clear();
    Text.IsGeneric = true;
  }
  spellAsDeclared(F, S, Text);
  Text.IsBitwise = needsBitwise(S.Type, F.Context);
  Text.CanDeclareElement =
      !Text.IsGeneric && !Text.ElementType.empty() && !Text.IsBitwise &&
      F.Context.getTypeAlignInChars(S.Type).getQuantity() <= WidestWord &&
      canDeclare(S.Type);
  return Text;
}

static const VarDecl *firstVariableIn(const Expr *E) {
  const VarDecl *First = nullptr;
  anyNode(E, [&](const Stmt *Part) {
    First = dyn_cast_or_null<VarDecl>(namedBy(Part));
    return First != nullptr;
  });
  return First;
}

/// The function's own type parameter that has the type, and that the
/// declaration of the site's array names.
static std::string findParameterFor(const FunctionFacts &F, const Site &S,
                                    const VarDecl &Array) {
  const FunctionTemplateDecl *Template = F.T.Function->getPrimaryTemplate();
  if (!Template)
    return "";
  const FunctionDecl *Pattern = F.T.Function->getTemplateInstantiationPattern();
  const std::vector<Word> Declared = F.Src.wordsOf(Array.getSourceRange());
  std::string Found;
  for (auto [Parameter, Argument] :
       llvm::zip(*Pattern->getDescribedTemplateParams(),
                 F.T.Function->getTemplateSpecializationArgs()->asArray()))
    if (Argument.getKind() == TemplateArgument::Type &&
        F.Context.hasSameUnqualifiedType(Argument.getAsType(), S.Type) &&
        F.declarationsOf(Parameter->getName()) == 0 &&
        llvm::any_of(Declared,
                     [&](const Word &Each) {
                       return Each.Text == Parameter->getName();
                     }) &&
        Found.empty())
      Found = Parameter->getName();
  // A row of a view, as in `auto row = view[y]`, has that view's elements.
  const VarDecl *Whole = Found.empty() && Array.isLocalVarDecl()
                             ? firstVariableIn(Array.getInit())
                             : nullptr;
  return Whole && Whole != &Array ? findParameterFor(F, S, *Whole) : Found;
}

/// The `T` of a `View<T>` whose own text gives the site's elements that type.
static QualType elementOfView(const Trace &T, const Site &S) {
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S.Handle);
  const Expr *Part =
      (Subscript ? Subscript->getBase() : S.Handle)->IgnoreParenImpCasts();
  const auto *Call = dyn_cast<CallExpr>(Part);
  const auto *Access =
      dyn_cast<MemberExpr>(Call ? Call->getCallee()->IgnoreParens() : Part);
  const ValueDecl *Member = Call ? Call->getDirectCallee() : namedBy(Part);
  const Expr *Object = Access                           ? Access->getBase()
                       : isa<CXXOperatorCallExpr>(Part) ? Call->getArg(0)
                                                        : nullptr;
  const Expr *Written =
      Object ? T.patternOf(Object->IgnoreParenImpCasts()) : nullptr;
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Member ? Member->getDeclContext() : nullptr);
  if (!Written || !Class || !isSoleDefinition(*Class) ||
      !Class->getTemplateInstantiationPattern())
    return {};
  for (const NamedDecl *Each :
       Class->getTemplateInstantiationPattern()->lookup(Member->getDeclName()))
    if (const auto *Declared = dyn_cast<ValueDecl>(Each);
        Declared && Declared->getLocation() == Member->getLocation()) {
      QualType Type = Call ? cast<FunctionDecl>(Declared)->getReturnType()
                           : Declared->getType();
      Type = Subscript || S.IsPointer
                 ? Type.getNonReferenceType()->getPointeeType()
                 : Type.getNonReferenceType();
      return Type.isNull() ? Type
                           : typeForParameter(Written->getType(), *Class, Type);
    }
  return {};
}

/// Adds a stand-in for each argument and subscript along a chain of accessors.
/// Returns whether that leaves no name but a parameter of the function.
static bool findStandIns(const FunctionFacts &F, const Expr *E,
                         std::map<Span, std::string> &Found) {
  auto Replace = [&](const Expr *Argument) {
    const Expr *Given = Argument->IgnoreUnlessSpelledInSource();
    const QualType Type =
        Given->getType().getCanonicalType().getUnqualifiedType();
    const std::optional<Span> Text = F.Src.spanOf(Argument->getSourceRange());
    if (!Text || !F.hasFixedType(Given) || !canName(Type, F) ||
        Argument->isLValue() || Argument->getType()->isPointerType())
      return false;
    PrintingPolicy Policy = F.Context.getPrintingPolicy();
    Policy.SuppressTagKeyword = true;
    const std::string Name = Type.getAsString(Policy);
    // A zero might choose an overload for pointers.
    Found[*Text] = Name == "int"           ? "1"
                   : Type->isIntegerType() ? "(" + Name + ")1"
                                           : Name + "()";
    return Type->isIntegerType() ||
           (Type->isRecordType() && isLibraryValue(Type));
  };
  E = E->IgnoreImplicit()->IgnoreParens();
  if (E->getExprLoc().isMacroID())
    return false;
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return Replace(Subscript->getRHS()) &&
           findStandIns(F, Subscript->getLHS(), Found);
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    return llvm::all_of(llvm::drop_begin(Call->arguments()), Replace) &&
           findStandIns(F, Call->getArg(0), Found);
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E))
    return llvm::all_of(Call->arguments(), Replace) &&
           findStandIns(F, Call->getCallee(), Found);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return !Member->hasExplicitTemplateArgs() && !Member->hasQualifier() &&
           findStandIns(F, Member->getBase(), Found);
  const VarDecl *Root = variableOf(E);
  return Root && llvm::is_contained(F.T.Function->parameters(), Root) &&
         F.declarationsOf(Root->getName()) == 0;
}

/// As in `cuvec::Element<decltype(&view(1, 1))>`, which suits any view.
static std::string nameByAccessor(const FunctionFacts &F, const Site &S) {
  const auto *Deref = dyn_cast<UnaryOperator>(S.Handle->IgnoreParens());
  const Expr *Access = Deref && !S.IsPointer ? Deref->getSubExpr() : S.Handle;
  const std::optional<Span> Whole = F.Src.spanOf(Access->getSourceRange());
  std::map<Span, std::string> StandIns;
  if (!Whole || F.Src.isInDefinition() || !findStandIns(F, Access, StandIns))
    return "";
  std::string Text = Deref || S.IsPointer ? "" : "&";
  unsigned At = Whole->Begin;
  for (const auto &[Argument, StandIn] : StandIns) {
    Text += F.text().slice(At, Argument.Begin).str() + StandIn;
    At = Argument.End;
  }
  Text += F.text().slice(At, Whole->End);
  return StringRef(Text).find_first_of("\n/") == StringRef::npos
             ? "cuvec::Element<decltype(" + Text + ")>"
             : "";
}

std::string nameElementFreely(const FunctionFacts &F, const Site &S) {
  const VarDecl *Array = firstVariableIn(S.Handle);
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S.Handle);
  if (isa_and_nonnull<ParmVarDecl>(Array) && Subscript &&
      variableOf(Subscript->getBase()) == Array &&
      F.declarationsOf(Array->getName()) == 0)
    return "cuvec::Element<decltype(" + Array->getNameAsString() + ")>";
  PrintingPolicy Policy = F.Context.getPrintingPolicy();
  Policy.SuppressTagKeyword = true;
  if (const QualType Given = elementOfView(F.T, S);
      !Given.isNull() && isa<TemplateTypeParmType>(Given) && canName(Given, F))
    return Given.getLocalUnqualifiedType().getAsString(Policy);
  const bool IsDependent = !dependentTypeOf(F.T, S).isNull();
  // The other names are right only for this instantiation and build.
  if (F.otherBuilds().ofTypeOf(*S.Handle) != Variation::None ||
      (F.T.Arguments.Kind != Variation::None && IsDependent))
    return nameByAccessor(F, S);
  if (std::string Name = Array ? findParameterFor(F, S, *Array) : "";
      !Name.empty())
    return Name;
  const QualType Plain = S.Type.getCanonicalType().getUnqualifiedType();
  if (!canName(Plain, F))
    return nameByAccessor(F, S);
  const std::string Derived = IsDependent ? nameByAccessor(F, S) : "";
  return Derived.empty() ? Plain.getAsString(Policy) : Derived;
}

} // namespace cuda_vectorize
