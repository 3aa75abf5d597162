// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows the configuration through declarations, types and expressions.

#include "cuda-vectorize/Analysis/Builds.h"
#include "Formulas.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Analysis/Templates.h"

using namespace clang;

namespace cuda_vectorize {

using enum Variation;

/// Whether an `#if` chooses a part of the text that declares something as a
/// `Type`. One in the body of a class that it defines is for ofLayout().
static bool isPatchedTogether(SourceRange Text, QualType Type,
                              const Source &Src) {
  if (!Src.isInProject(Text.getBegin()) || Text.getEnd().isInvalid() ||
      Src.findDirective(Text).isInvalid())
    return false;
  const TagDecl *Tag = Type->getPointeeOrArrayElementType()->getAsTagDecl();
  return !Tag || Tag->getLocation().isInvalid() ||
         !Src.manager().isPointWithin(Tag->getLocation(), Text.getBegin(),
                                      Text.getEnd());
}

/// Joins the variations of all that a piece of the AST names.
class Builds::Walker : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Walker(Builds &B) : B(B) { ShouldVisitImplicitCode = true; }

  bool VisitStmt(const Stmt *S) override {
    const auto *E = dyn_cast<Expr>(S);
    add(B.ofToken(E ? E->getExprLoc() : S->getBeginLoc()));
    if (const ValueDecl *Named = namedBy(S))
      add(B.ofValueOf(*Named));
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      add(B.ofValueOf(*Construct->getConstructor()));
    else if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
      add(std::min(Values, B.ofLayout(Trait->getTypeOfArgument())));
    else if (const auto *Offset = dyn_cast<OffsetOfExpr>(S))
      add(std::min(Values, B.ofLayout(Offset->getTypeSourceInfo()->getType())));
    else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
      for (const FunctionDecl *Each :
           cast<FunctionDecl>(Default->getParam()->getDeclContext())->redecls())
        if (FunctionTypeLoc Written = Each->getFunctionTypeLoc())
          addDirectivesIn(Written.getParensRange());
    return true;
  }
  bool VisitTypeLoc(TypeLoc Written) override {
    if (!Written.getNextTypeLoc())
      add(std::max(B.ofToken(Written.getBeginLoc()),
                   B.ofToken(Written.getEndLoc())));
    return true;
  }
  bool VisitType(const Type *Named) override {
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
  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc Name) override {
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
    return ConstDynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(
        Name);
  }

  /// The arguments that a use of the template need not spell.
  void addDefaults(const TemplateDecl &Template) {
    if (isFromToolchain(Template))
      return;
    addDirectivesIn(Template.getTemplateParameters()->getSourceRange());
    for (const NamedDecl *Parameter : *Template.getTemplateParameters())
      TraverseDecl(Parameter);
  }
  void addDirectivesIn(SourceRange Text) {
    if (isPatchedTogether(Text, B.Src.context().VoidTy, B.Src))
      add(Anything);
  }
  void add(Variation More) { Result = std::max(Result, More); }
  Variation resultFor(QualType Type) const {
    return Result == Values && mayBeAnotherClass(Type, Type) ? Anything
                                                             : Result;
  }

  Variation Result = None;

private:
  void addNamespace(const NamespaceBaseDecl &Space) {
    const auto *Alias = dyn_cast<NamespaceAliasDecl>(&Space);
    if (!Alias || !B.Src.isInProject(Alias->getLocation()))
      return;
    SourceRange Text = B.throughNextToken(Alias->getSourceRange());
    add(B.ofMacrosIn(Text) == None ? B.ofName(*Alias) : Anything);
    addDirectivesIn(Text);
    addNamespace(*Alias->getAliasedNamespace());
  }
  void addAlias(const TypedefNameDecl &Alias) {
    if (isFromToolchain(Alias))
      return;
    Variation Own = B.ofName(Alias);
    bool StaysNumber = isLibraryValue(Alias.getUnderlyingType()) &&
                       !B.Src.skipped()[Alias.getName()].IsNoNumber;
    add(Own != None && !StaysNumber ? Anything : Own);
    add(B.remember(Question::TypeOf, &Alias, [&] {
      return isPatchedTogether(B.throughNextToken(Alias.getSourceRange()),
                               Alias.getUnderlyingType(), B.Src)
                 ? Anything
                 : B.ofWrittenType(Alias.getTypeSourceInfo()->getTypeLoc());
    }));
  }
  void addTemplate(const TemplateSpecializationType &Generic) {
    const TemplateDecl *Template =
        Generic.getTemplateName().getAsTemplateDecl();
    if (!Template || isFromToolchain(*Template))
      return;
    add(B.ofName(*Template));
    add(B.remember(Question::TypeOf, Template, [&] {
      Walker Inner(B);
      Inner.addDefaults(*Template);
      if (isa<TypeAliasTemplateDecl>(Template)) {
        Inner.addDirectivesIn(B.throughNextToken(Template->getSourceRange()));
        Inner.TraverseDecl(Template->getTemplatedDecl());
      }
      return Inner.Result;
    }));
  }

  Builds &B;
};

// What names itself, as a recursive function does, adds nothing the second
// time.
Variation Builds::remember(Question Asked, const void *Of,
                           llvm::function_ref<Variation()> Compute) {
  std::pair Key(Of, static_cast<unsigned>(Asked));
  if (auto [Known, IsNew] = Answers.try_emplace(Key, None); !IsNew)
    return Known->second;
  Variation Found = Compute();
  return Answers[Key] = Found;
}

/// The name under which SkippedDeclarations knows it.
static std::string spellingOf(const NamedDecl &Decl) {
  const auto *Function = dyn_cast<FunctionDecl>(&Decl);
  if (Function && Function->isOverloadedOperator())
    return "operator" +
           StringRef(getOperatorSpelling(Function->getOverloadedOperator()))
               .rtrim(")]")
               .str();
  if (isa<CXXConstructorDecl, CXXConversionDecl>(Decl))
    return spellingOf(*cast<NamedDecl>(Decl.getDeclContext()));
  return Decl.getIdentifier() ? Decl.getName().str() : "";
}

/// Whether another build may make another namespace inline in place of one that
/// holds the declaration.
bool Builds::isInChosenNamespace(const NamedDecl &Decl) {
  for (const DeclContext *In = Decl.getLexicalDeclContext(); In;
       In = In->getLexicalParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In);
        Space && Space->isInline() &&
        (isConditional(Space->getFirstDecl()->getBeginLoc()) ||
         ofToken(Space->getFirstDecl()->getBeginLoc()) != None) &&
        llvm::none_of(Space->redecls(), [&](const NamespaceDecl *Part) {
          return Src.manager().isPointWithin(User, Part->getBeginLoc(),
                                             Part->getEndLoc());
        }))
      return true;
  return false;
}

/// Of the bases through which any class inherits it. A name does not show
/// through which class it was found.
Variation Builds::ofInheriting(const NamedDecl &Member) {
  const auto *Owner =
      dyn_cast<CXXRecordDecl>(Member.getDeclContext()->getRedeclContext());
  if (!Owner || isa<FieldDecl, CXXConstructorDecl>(Member))
    return None;
  struct Finder : ProjectVisitor {
    using ProjectVisitor::ProjectVisitor;
    bool TraverseStmt(const Stmt *) override { return true; }
    bool VisitCXXRecordDecl(const CXXRecordDecl *Class) override {
      if (Class->isCompleteDefinition() && !Class->isDependentContext() &&
          Class->getNumBases() != 0)
        Found.push_back(Class);
      return true;
    }
    std::vector<const CXXRecordDecl *> Found;
  };
  if (!Heirs) {
    Finder Classes(Src);
    Classes.TraverseAST(Src.context());
    Heirs = std::move(Classes.Found);
  }
  Variation Found = None;
  for (const CXXRecordDecl *Heir : *Heirs)
    if (Heir->isDerivedFrom(Owner))
      Found = std::max(Found, ofBases(Heir));
  // With other numbers, a function keeps its text; the tracer follows that.
  return Found == Values && Member.getAsFunction() ? None : Found;
}

/// Whether it specializes a template, whose own text other builds may use in
/// its place, and no other.
bool Builds::mayOnlyBeLeftOut(const FunctionDecl &Function) {
  const FunctionTemplateDecl *Primary = Function.getPrimaryTemplate();
  const SkippedDeclarations::Alternatives &Others =
      Src.skipped()[spellingOf(Function)];
  return Primary && !Function.isCXXClassMember() && Function.getBody() &&
         Function.getTemplateSpecializationKind() ==
             TSK_ExplicitSpecialization &&
         Function.getBody()->getBeginLoc().isFileID() &&
         std::max({Others.AsMacro, Others.AsDeclaration,
                   ofName(*Primary->getTemplatedDecl())}) == None;
}

Variation Builds::ofName(const NamedDecl &Decl) {
  return remember(Question::Name, &Decl, [&] {
    const SkippedDeclarations::Alternatives &Others =
        Src.skipped()[spellingOf(Decl)];
    // What repeats a library's typedef cannot give it another meaning.
    if (Decl.isImplicit() ||
        isFromToolchain(*cast<NamedDecl>(
            isa<TypedefDecl>(Decl) ? Decl.getCanonicalDecl() : &Decl)))
      return Others.AsMacro;
    if (!isa<FieldDecl>(Decl) && !Decl.getParentFunctionOrMethod() &&
        isInChosenNamespace(Decl))
      return Anything;
    const auto *Variable = dyn_cast<VarDecl>(&Decl);
    const auto *Function = dyn_cast<FunctionDecl>(&Decl);
    if (const FunctionDecl *Pattern =
            Function ? Function->getTemplateInstantiationPattern() : nullptr)
      Function = Pattern;
    // A declaration elsewhere cannot hide a field or a local.
    bool IsNested = isa<FieldDecl>(Decl) || Decl.getParentFunctionOrMethod();
    Variation Found =
        std::max({Others.AsMacro, IsNested ? None : Others.AsDeclaration,
                  ofInheriting(Decl)});
    for (const clang::Decl *Each : (Function ? Function : &Decl)->redecls()) {
      const auto *Tag = dyn_cast<TagDecl>(Each);
      if (Tag && !Tag->isThisDeclarationADefinition())
        continue;
      // It may be written by a macro, but is not replaced with its name alone.
      SourceLocation Body = Function && Function->getBody()
                                ? Function->getBody()->getBeginLoc()
                                : Each->getLocation();
      if (isConditional(Each->getLocation()) ||
          (!Src.hasAllIncluders() && isFromIncluder(Each->getLocation())) ||
          ofToken(Body) != None)
        Found = std::max({Found, Values, Others.AsDeclaration});
    }
    if (Function && Found != None &&
        (Src.hasAllIncluders() || !isFromIncluder(Function->getLocation())) &&
        (mayOnlyBeLeftOut(*cast<FunctionDecl>(&Decl)) ||
         isFormulaInAllBuilds(*cast<FunctionDecl>(&Decl), Src)))
      return Values;
    bool HoldsValue =
        isa<TypedefNameDecl, EnumDecl, EnumConstantDecl, FieldDecl>(Decl) ||
        Variable;
    bool MayStopBeingInteger = Others.MayBeNoInteger && Variable &&
                               Variable->getType()->isIntegerType();
    return Found != None && (!HoldsValue || MayStopBeingInteger) ? Anything
                                                                 : Found;
  });
}

Variation Builds::ofType(QualType Type) {
  if (Type.isNull() || isa<BuiltinType>(Type))
    return None;
  return remember(Question::Type, Type.getTypePtr(), [&] {
    Walker Parts(*this);
    Parts.TraverseType(Type);
    return Parts.resultFor(Type);
  });
}

Variation Builds::ofWrittenType(TypeLoc Type) {
  if (isPatchedTogether(Type.getSourceRange(), Type.getType(), Src))
    return Anything;
  Walker Parts(*this);
  Parts.TraverseTypeLoc(Type);
  return Parts.resultFor(Type.getType());
}

Variation Builds::ofRedeclaration(const ValueDecl &Decl) {
  if (ofName(Decl) == None)
    return None;
  const SkippedDeclarations::Alternatives &Others =
      Src.skipped()[spellingOf(Decl)];
  bool IsAlwaysNumber = isLibraryValue(Decl.getType()) && !Others.IsNoNumber;
  return Others.AsDeclaration == None || IsAlwaysNumber ? Values : Anything;
}

/// Of a type that something which varies chooses: a number stays a number, but
/// a class may give way to any other.
static Variation ofChoice(Variation Chooser, QualType Chosen) {
  const QualType Element(
      Chosen.getNonReferenceType()->getPointeeOrArrayElementType(), 0);
  return Chooser == None                                       ? None
         : Element->isRecordType() && !isLibraryValue(Element) ? Anything
                                                               : Values;
}

/// Whether other template arguments may give it a result of another class.
static bool choosesResult(const FunctionDecl &Callee) {
  const FunctionDecl *Pattern = Callee.getTemplateInstantiationPattern();
  const QualType Written =
      Pattern ? Pattern->getDeclaredReturnType() : QualType();
  return Pattern && (Written->getContainedAutoType() ||
                     (Written->isDependentType() &&
                      mayBeAnotherClass(Written, Callee.getReturnType())));
}

Variation Builds::ofTypeOf(const ValueDecl &Decl) {
  return remember(Question::TypeOf, &Decl, [&] {
    const auto *Declarator = dyn_cast<DeclaratorDecl>(&Decl);
    if (const auto *Binding = dyn_cast<BindingDecl>(&Decl))
      return Binding->getBinding() ? ofTypeOf(*Binding->getBinding()) : None;
    if (!Declarator || !Declarator->getTypeSourceInfo() ||
        isFromToolchain(Decl))
      return None;
    if (const auto *Function = dyn_cast<FunctionDecl>(&Decl)) {
      FunctionTypeLoc Written = Function->getFunctionTypeLoc();
      if (Function->getDeclaredReturnType()->getContainedAutoType() &&
          Function->getBody())
        return ofChoice(ofValue(*Function->getBody()),
                        Function->getReturnType());
      return Written ? ofWrittenType(Written.getReturnLoc()) : None;
    }
    Variation Found =
        std::max(ofWrittenType(Declarator->getTypeSourceInfo()->getTypeLoc()),
                 ofRedeclaration(Decl));
    if (const auto *Variable = dyn_cast<VarDecl>(&Decl);
        Variable && Variable->hasInit() &&
        Variable->getType()->getContainedDeducedType())
      Found = std::max(
          {Found, ofTypeOf(*Variable->getInit()),
           ofToken(Variable->getInit()->IgnoreImplicit()->getBeginLoc())});
    if (!Src.isInProject(Decl.getLocation()))
      return Found;
    SourceRange Text(Declarator->getTypeSpecStartLoc(), Decl.getLocation());
    // What stands there unseen may be a `&`.
    if (!Decl.getType()->isPointerType())
      return isPatchedTogether(Text, Decl.getType(), Src) ? Anything
             : Decl.getParentFunctionOrMethod() &&
                     findUnseenCode(Text).isValid()
                 ? std::max(Found, ofMacrosIn(Text))
                 : Found;
    // A qualifier leaves no place in the AST, and a macro may stand for one.
    const SourceManager &SM = Src.manager();
    SourceLocation Begin = SM.getExpansionLoc(Decl.getBeginLoc());
    for (std::optional<Token> Before;
         (Before = Src.tokenBefore(Begin)) && Before->is(tok::raw_identifier) &&
         Src.findDirective({Before->getLocation(), Begin}).isInvalid() &&
         SM.getExpansionLineNumber(Before->getLocation()) ==
             SM.getExpansionLineNumber(Begin);)
      Begin = Before->getLocation();
    return std::max(Found, ofMacrosIn({Begin, Decl.getLocation()}));
  });
}

Variation Builds::ofTypeOf(const Expr &E) {
  if (isa<IntegerLiteral, FloatingLiteral, DeclRefExpr>(E) &&
      Src.manager().isMacroBodyExpansion(
          Src.manager().getTopMacroCallerLoc(E.getExprLoc())) &&
      Src.skipped().mayRetypeMacros() &&
      llvm::any_of(wordsBehind(E.getExprLoc()).keys(), [&](StringRef Name) {
        return Src.skipped()[Name].MayChangeType;
      }))
    return isa<DeclRefExpr>(E)
               ? std::max(Values, ofTypeOf(*cast<DeclRefExpr>(E).getDecl()))
               : Values;
  if (isa<IntegerLiteral, FloatingLiteral, UnaryExprOrTypeTraitExpr,
          PseudoObjectExpr, LambdaExpr>(E) ||
      E.getType()->isBooleanType() || E.getType()->isVoidType())
    return None;
  if (const auto *Ref = dyn_cast<DeclRefExpr>(&E)) {
    const auto *Instance =
        dyn_cast<VarTemplateSpecializationDecl>(Ref->getDecl());
    return std::max(ofTypeOf(*Ref->getDecl()),
                    Instance && !isa<BuiltinType>(Instance->getType())
                        ? ofChoice(ofLookup(E), E.getType())
                        : None);
  }
  return remember(Question::TypeOf, &E, [&] {
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&E))
      return ofWrittenType(Cast->getTypeInfoAsWritten()->getTypeLoc());
    if (const auto *Temporary = dyn_cast<CXXTemporaryObjectExpr>(&E))
      return ofWrittenType(Temporary->getTypeSourceInfo()->getTypeLoc());
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E))
      return ofTypeOf(*Subscript->getBase());
    if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
      QualType Type = Member->getMemberDecl()->getType();
      Variation Object = ofTypeOf(*Member->getBase());
      // With other numbers in its template, a field of type `int` keeps that.
      bool Follows = Object == Anything || !isa<BuiltinType>(Type);
      return std::max(ofTypeOf(*Member->getMemberDecl()),
                      Object == Anything &&
                              isa<FieldDecl>(Member->getMemberDecl())
                          ? ofChoice(Object, Type)
                      : Follows ? std::min(Values, Object)
                                : None);
    }
    const auto *Call = dyn_cast<CallExpr>(&E);
    if (const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr) {
      Variation Chosen = std::max(ofName(*Callee), ofLookup(*Call));
      return std::max(ofTypeOf(*Callee),
                      Chosen != None && choosesResult(*Callee)
                          ? ofChoice(Chosen, E.getType())
                          : std::min(Values, Chosen));
    }
    const auto *Choice = dyn_cast<ConditionalOperator>(&E);
    const auto *Op = dyn_cast<BinaryOperator>(&E);
    Variation Found = ofType(E.getType());
    if (const auto *Cast = dyn_cast<CastExpr>(&E); Cast && !Cast->path_empty())
      Found = std::max(Found,
                       ofBases(Cast->getSubExpr()->getBestDynamicClassType()));
    for (const Stmt *Child : E.children()) {
      const auto *Operand = dyn_cast_or_null<Expr>(Child);
      bool IsMereAmount = (Choice && Operand == Choice->getCond()) ||
                          (Op && (Op->isShiftOp() || Op->isAssignmentOp()) &&
                           Operand == Op->getRHS()) ||
                          (Op && Op->getType()->isPointerType() &&
                           !Operand->getType()->isPointerType());
      if (Operand && !IsMereAmount)
        Found = std::max(Found, ofTypeOf(*Operand));
    }
    return Found;
  });
}

Variation Builds::ofLookup(const Expr &Name) {
  Walker Parts(*this);
  const ValueDecl *Named = nullptr;
  auto AddWritten = [&](const auto &Use) {
    Parts.TraverseNestedNameSpecifierLoc(Use.getQualifierLoc());
    Parts.addDirectivesIn({Use.getLAngleLoc(), Use.getRAngleLoc()});
    for (const TemplateArgumentLoc &Argument : Use.template_arguments())
      Parts.TraverseTemplateArgumentLoc(Argument);
    const NamedDecl *Found = Use.getFoundDecl();
    if (isa<UsingShadowDecl>(Found) && Src.isInProject(Found->getLocation()))
      Parts.add(ofName(*Found));
  };
  if (const auto *Call = dyn_cast<CallExpr>(&Name)) {
    Parts.add(ofLookup(*Call->getCallee()->IgnoreParenImpCasts()));
    // Another definition of a macro may have another type, as `0L` has.
    const FunctionDecl *Callee = Call->getDirectCallee();
    bool IsChosenByTypes = Callee && !isFromToolchain(*Callee) &&
                           !Callee->getDeclContext()
                                ->getRedeclContext()
                                ->lookup(Callee->getDeclName())
                                .isSingleResult();
    for (const Expr *Argument : Call->arguments()) {
      Parts.add(ofTypeOf(*Argument));
      if (IsChosenByTypes && Argument->IgnoreImpCasts()->isPRValue())
        forEachNode(Argument, [&](const Stmt *Part) {
          Parts.add(std::min(Values, ofToken(Part->getBeginLoc())));
        });
      else if (IsChosenByTypes)
        Parts.add(std::min(Values, ofToken(Argument->getExprLoc())));
    }
  } else if (isa<CXXConstructExpr>(Name)) {
    Parts.add(ofTypeOf(Name));
  } else if (const auto *Ref = dyn_cast<DeclRefExpr>(&Name)) {
    AddWritten(*Ref);
    Parts.add(ofToken(Ref->getLocation()));
    Named = Ref->getDecl();
  } else if (const auto *Member = dyn_cast<MemberExpr>(&Name)) {
    AddWritten(*Member);
    Parts.add(std::max(ofTypeOf(*Member->getBase()),
                       ofToken(Member->getMemberLoc())));
    Named = Member->getMemberDecl();
  }
  if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
      Function && Function->getPrimaryTemplate())
    Parts.addDefaults(*Function->getPrimaryTemplate());
  return Parts.Result;
}

Variation Builds::ofBases(const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition() || isFromToolchain(*Class))
    return None;
  Class = Class->getDefinition();
  if (isPatchedTogether(
          {Class->getLocation(), Class->getBraceRange().getBegin()},
          Src.context().VoidTy, Src))
    return Anything;
  Variation Found = None;
  for (const CXXBaseSpecifier &Base : Class->bases())
    Found = std::max({Found, ofBases(Base.getType()->getAsCXXRecordDecl()),
                      ofWrittenType(Base.getTypeSourceInfo()->getTypeLoc())});
  return Found;
}

/// `Anything` if the text that an `#if` leaves out of the class may run code.
Variation Builds::ofSkippedMembers(const CXXRecordDecl &Record,
                                   SourceRange Text) const {
  std::vector<Word> Words = Src.skippedWithin(Text);
  int Depth = 0;
  for (const auto &[Index, Each] : llvm::enumerate(Words)) {
    Depth += llvm::is_contained({tok::l_paren, tok::l_brace}, Each.Kind) -
             llvm::is_contained({tok::r_paren, tok::r_brace}, Each.Kind);
    bool IsTypeOfField =
        Depth == 0 && Index + 2 < Words.size() &&
        llvm::is_contained({tok::raw_identifier, tok::greater}, Each.Kind) &&
        Words[Index + 1].Kind == tok::raw_identifier &&
        llvm::is_contained({";", "{", "=", "[", ","}, Words[Index + 2].Text);
    // Its constructors and its destructor bear its name.
    if (Each.Text == spellingOf(Record) || Each.Text == "operator" ||
        (IsTypeOfField && !Src.skipped().isPlain(Each.Text)))
      return Anything;
  }
  // The last `#pragma pack` ahead of it decides its padding.
  const SourceManager &SM = Src.manager();
  auto [File, Begin] = SM.getDecomposedExpansionLoc(Text.getBegin());
  size_t Pack = SM.getBufferData(File).take_front(Begin).rfind("pragma pack");
  return Pack != StringRef::npos && isConditional(SM.getComposedLoc(File, Pack))
             ? Values
             : None;
}

Variation Builds::ofLayout(QualType Type) {
  const auto *Record =
      Src.context().getBaseElementType(Type)->getAsCXXRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record || isFromToolchain(*Record))
    return std::max(ofType(Type), Record && isFromGlm(*Record) ? Values : None);
  Variation Contents = remember(Question::Layout, Record, [&] {
    const CXXRecordDecl *Pattern = Record->getTemplateInstantiationPattern();
    SourceRange Text = (Pattern ? Pattern : Record)->getSourceRange();
    Variation Found = ofName(*Record);
    // An attribute may follow the brace.
    SourceRange After = throughNextToken(Text.getEnd());
    if (findUnseenCode(Text).isValid() || findUnseenCode(After).isValid() ||
        ofMacrosIn(After) != None)
      Found = std::max(Found, Values);
    Found = std::max({Found, ofSkippedMembers(*Record, Text), ofBases(Record)});
    // As in `struct ALIGN(N) Name`.
    if (ofMacrosIn({Text.getBegin(), Record->getLocation()}) != None)
      Found = std::max(Found, Values);
    for (const CXXBaseSpecifier &Base : Record->bases())
      Found = std::max(Found, ofLayout(Base.getType()));
    for (const FieldDecl *Field : Record->fields()) {
      if (!Field->getType()->isPointerOrReferenceType())
        Found = std::max({Found, ofTypeOf(*Field), ofLayout(Field->getType())});
      if (Field->isBitField())
        Found = std::max(Found, ofValue(*Field->getBitWidth()));
    }
    return Found;
  });
  return std::max(Contents, ofType(Type));
}

Variation Builds::ofValue(const Stmt &Constant) {
  Walker Parts(*this);
  Parts.TraverseStmt(&Constant);
  return Parts.Result;
}

Variation Builds::ofStatementFrom(SourceLocation At, const DeclContext &Scope) {
  const SourceRange Text(At, Src.endOfStatement(At));
  Variation Found =
      findUnseenCode(Text).isValid() ? Anything : ofMacrosIn(Text);
  ASTContext &Context = Src.context();
  const llvm::StringSet<> Names = wordsBehind(Text);
  for (StringRef Name : Names.keys())
    for (const DeclContext *In = &Scope; In; In = In->getParent())
      if (In->isFileContext())
        for (const NamedDecl *Each : In->lookup(&Context.Idents.get(Name))) {
          if (const auto *Alias = dyn_cast<TypedefNameDecl>(Each))
            Found = std::max(
                Found, ofType(Context.getTypeDeclType(cast<TypeDecl>(Alias))));
          else if (isa<VarDecl, EnumConstantDecl>(Each))
            Found = std::max(Found, ofValueOf(*cast<ValueDecl>(Each)));
        }
  return Found;
}

/// Whether it is a constant only by a macro that other builds define otherwise.
bool Builds::isConstByMacro(const VarDecl &Variable) const {
  SourceRange Text(Variable.getBeginLoc(), Variable.getLocation());
  return Variable.getType().isConstQualified() &&
         llvm::none_of(Src.wordsOf(Text),
                       [](const Word &Each) {
                         return Each.Text == "const" ||
                                Each.Text == "constexpr";
                       }) &&
         ofMacrosIn(Text) != None;
}

Variation Builds::ofValueOf(const ValueDecl &Decl) {
  return remember(Question::Value, &Decl, [&] {
    if (isFromToolchain(Decl))
      return ofName(Decl);
    Walker Parts(*this);
    Parts.add(std::max(ofName(Decl), ofTypeOf(Decl)));
    auto AddText = [&](const clang::Decl &Whole) {
      Parts.TraverseDecl(&Whole);
      SourceRange Text = Whole.getSourceRange();
      if (isa<FunctionDecl>(Whole) ? findUnseenCode(Text).isValid()
                                   : mayHaveMoreText(Text))
        Parts.add(Values);
    };
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Decl)) {
      // It counts on from the last one that has a value of its own.
      const auto *Enum = cast<EnumDecl>(Decl.getDeclContext());
      const EnumConstantDecl *Start = nullptr;
      for (const EnumConstantDecl *Each : Enum->enumerators()) {
        Start = Each->getInitExpr() ? Each : Start;
        if (Each == Enumerator)
          break;
      }
      SourceRange Text(Start ? Start->getBeginLoc() : Enum->getBeginLoc(),
                       Decl.getEndLoc());
      Parts.TraverseStmt(Start ? Start->getInitExpr() : nullptr);
      Parts.add(mayHaveMoreText(Text) ? Values : None);
      for (const EnumConstantDecl *Each : Enum->enumerators())
        Parts.add(std::min(Values, ofToken(Each->getLocation())));
    } else if (const auto *Function = dyn_cast<FunctionDecl>(&Decl)) {
      if (Function->isConstexpr() && Function->getDefinition())
        AddText(*Function->getDefinition());
    } else if (const auto *Variable = dyn_cast<VarDecl>(&Decl)) {
      if (isConstByMacro(*Variable))
        return Anything;
      if (Variable->getInitializingDeclaration())
        AddText(*Variable->getInitializingDeclaration());
    } else if (isa<FieldDecl>(Decl)) {
      AddText(Decl);
    }
    return Parts.Result;
  });
}

} // namespace cuda_vectorize
