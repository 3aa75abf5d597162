// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The flows of declarations, statements and operators.

#include "FlowCollector.h"

using namespace clang;

namespace cuda_vectorize::flow {

void collectFlows(Slots &Unit) { FlowCollector(Unit).run(); }

bool copiesObject(const FunctionDecl *Function) {
  if (const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(Function))
    return Constructor->isCopyOrMoveConstructor();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  return Method && (Method->isCopyAssignmentOperator() ||
                    Method->isMoveAssignmentOperator());
}

// A field that only ever gets new allocations differs from object to object.
// What a record's own copy or move does only counts once it is called.
void FlowCollector::noteSharing(Key Target, const Term &Value) {
  const FieldDecl *Field = Unit.pointerFieldOf(Target);
  if (!Field || Value.Op == Term::Null ||
      (Value.Op == Term::Node && Allocations.contains(Value.Number)) ||
      (copiesObject(Unit.Current) &&
       Unit.Current->getParent() == Field->getParent()))
    return;
  Unit.Flows.add(facetOf(Target, Facet::Copied), {});
}

void FlowCollector::add(Key Target, Flow Source) {
  noteSharing(Target, Source.Value);
  if (Unit.Current)
    if (const SkippedCode &Skipped = Unit.Hidden.skippedIn(*Unit.Current);
        Skipped.SplitsStatement) {
      Source.Value = {};
      Source.Why = {Skipped.Where,
                    "another build changes part of this statement"};
    }
  if (Unit.Current && Unit.Current->isTemplateInstantiation() &&
      !Unit.Templates.areAllSeen(*Unit.Current)) {
    Source.Value = {};
    Source.Why = Unit.remark(
        *Unit.Current, "another build gives '{0}' other template arguments");
  }
  Unit.Flows.Nodes[Target].Flows.insert(std::move(Source));
}

void FlowCollector::store(const std::optional<Cell> &Target, Term Value,
                          Remark Why) {
  account(Target);
  if (Target)
    add(Target->Written, {std::move(Value), std::move(Why)});
}

void FlowCollector::account(const std::optional<Cell> &Used) {
  if (Used)
    Accounted.insert({Used->Root, Used->IsTarget});
}

void FlowCollector::accountRead(const Expr &LValue) {
  const Expr &E = Build.strip(LValue);
  if (!E.isGLValue())
    return;
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
    accountRead(*Choice->getTrueExpr());
    accountRead(*Choice->getFalseExpr());
  } else if (const auto *Comma = dyn_cast<BinaryOperator>(&E);
             Comma && Comma->isCommaOp()) {
    accountRead(*Comma->getRHS());
  } else {
    account(Build.cellOf(E));
  }
}

/// What `E` adds to a pointer, if that is all it does.
static const Expr *offsetIn(const Expr &E) {
  const Expr *Inner = E.IgnoreParenCasts();
  if (const auto *Sum = dyn_cast<BinaryOperator>(Inner))
    return Sum->getLHS()->getType()->isPointerType() &&
                   (Sum->getOpcode() == BO_Add ||
                    Sum->getOpcode() == BO_AddAssign)
               ? Sum->getRHS()
               : nullptr;
  const auto *Address = dyn_cast<UnaryOperator>(Inner);
  if (!Address || Address->getOpcode() != UO_AddrOf)
    return nullptr;
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Address->getSubExpr());
  return Element ? Element->getIdx() : nullptr;
}

Remark FlowCollector::describe(const Expr &Value, std::string_view Passes,
                               std::string_view Adds) {
  const Expr *Offset = offsetIn(Value);
  return Unit.remark(Value.getExprLoc(), Offset ? Adds : Passes,
                     quote(Offset ? *Offset : Value, Unit.Src));
}

static constexpr std::string_view Assigns = "'{0}' is assigned here";
static constexpr std::string_view Reinitialized =
    "another build may initialize '{0}' otherwise";
static constexpr std::string_view Adds = "'{0}' is added here";

bool FlowCollector::VisitFunctionDecl(const FunctionDecl *Function) {
  if (!Function->doesThisDeclarationHaveABody() || !Function->getBody())
    return true;
  Unit.Flows.Marks.insert(Unit.of(*Function, Facet::Defined));
  // Other members are defined once if their record is.
  if (!Function->isCXXClassMember() || Function->isOutOfLine())
    Unit.noteDefinition(*Function, Function->getBody()->getBeginLoc());
  if (!Unit.isOwn(*Function) && Function->getIdentifier() &&
      !Function->isTemplateInstantiation())
    Unit.Flows.add(mentionOf(Function->getName(), Facet::Replaced).Number, {},
                   Unit.remark(*Function, "the project has its own '{0}'"));
  // A library may instantiate a generic call operator in ways of its own.
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
      Pattern && !(Function->getOverloadedOperator() == OO_Call &&
                   Function->getPrimaryTemplate()))
    Unit.Hidden.noteInstantiation(
        *Pattern, /*MayRevealMore=*/!Unit.Templates.areAllSeen(*Function) &&
                      anyNode(Pattern->getBody(), [](const Stmt *S) {
                        return isa<IfStmt>(S) && cast<IfStmt>(S)->isConstexpr();
                      }));

  const SkippedCode &Skipped = Unit.Hidden.skippedIn(*Function);
  Remark Why{Skipped.Where, "code that this #if or macro leaves out has '{0}'"};
  if (Why.Subject = "return"; Skipped.Identifiers.contains(Why.Subject)) {
    if (!Unit.returnsDeclared(*Function))
      Unit.Flows.add(Unit.of(*Function), {}, Why);
    Unit.escape(Function->getReturnType(), {}, Why);
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
    if (Why.Subject = "this"; Skipped.Identifiers.contains(Why.Subject))
      Unit.Flows.add(Unit.of(*Method->getParent(), Facet::Escaped), {}, Why);

  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (const FieldDecl *Field = Each->getAnyMember())
        initialize(*Field, *Each->getInit());
  return true;
}

bool FlowCollector::VisitVarDecl(const VarDecl *Variable) {
  if (isa<ParmVarDecl>(Variable)) {
    // The nodes must know of a skipped region that is alone in naming it.
    if (Unit.Current && Unit.Current->doesThisDeclarationHaveABody())
      Unit.of(*Variable);
    return true;
  }
  Key Id = Unit.of(*Variable);
  if (Variable->hasGlobalStorage() &&
      (Variable->hasInit() || Variable->isThisDeclarationADefinition()))
    Unit.Flows.Marks.insert(facetOf(Id, Facet::Defined));
  if (Variable->isExceptionVariable()) {
    Unit.Flows.add(Unit.contentsOf(*Variable), {});
    Unit.Flows.add(facetOf(Id, Facet::Read), {});
    Unit.escape(Variable->getType(), {});
  } else if (const Expr *Init = Variable->getInit()) {
    initialize(*Variable, *Init);
    if (isIndirect(*Variable))
      bind(*Variable, *Init, /*Call=*/0);
  }
  return true;
}

bool FlowCollector::VisitTypedefNameDecl(const TypedefNameDecl *Alias) {
  Unit.escape(Alias->getUnderlyingType(),
              mentionOf(Alias->getName(), Facet::Named));
  Unit.escape(Alias->getUnderlyingType(), Unit.foreignUseOf(*Alias));
  return true;
}

void FlowCollector::initialize(const ValueDecl &Target, const Expr &Init) {
  QualType Type = Target.getType();
  if (isDeviceVector(Type) || (!hasContents(Type) && !Type->isReferenceType()))
    return;
  Key Contents = Unit.contentsOf(Target);
  if (!Unit.Current && isa<VarDecl>(Target) && Build.mayReadOtherwise(Target))
    add(Contents, {{}, Unit.remark(Target, Reinitialized)});
  const auto *List = dyn_cast<InitListExpr>(&Build.strip(Init));
  if (List && List->getType()->isArrayType() && !Type->isReferenceType()) {
    add(Contents, {{Term::Null}});
    for (const Expr *Element : List->inits())
      initialize(Target, *Element);
    return;
  }
  add(Contents,
      {Type->isReferenceType() ? Build.addressOf(Init) : Build.valueOf(Init),
       describe(Init, Assigns, Adds)});
}

/// Connects a local pointer or reference with the cell that `Init` gives it.
void FlowCollector::bind(const VarDecl &Indirect, const Expr &Init, Key Call,
                         std::optional<Term> Stored) {
  bool IsReference = Indirect.getType()->isReferenceType();
  std::optional<Cell> Target =
      IsReference ? Build.cellOf(Init) : Build.cellAt(Init);
  Term Found = Target ? Term::node(Target->Read) : Term();
  add(Unit.of(Indirect, Facet::Read),
      {IsReference ? Build.valueOf(Init) : Found});
  if (!Stored)
    Stored = Term::node(Unit.of(Indirect, Facet::Written));
  store(Target, Call ? Term::unary(Term::Returned, Call, *Stored) : *Stored,
        Unit.remark(Init.getExprLoc()));
}

/// Whether the order of the fields decides which gets which initializer.
static bool isPositional(const Expr &List) {
  const auto *Braces = dyn_cast<InitListExpr>(&List);
  if (Braces && Braces->getSyntacticForm())
    Braces = Braces->getSyntacticForm();
  return !Braces ||
         !llvm::all_of(Braces->inits(), llvm::IsaPred<DesignatedInitExpr>);
}

void FlowCollector::initializeFields(const Expr &List, Arguments Inits) {
  const auto *Class = List.getType()->getAsCXXRecordDecl();
  if (!Class || Class->isUnion() || !Unit.isOwn(*Class))
    return;
  Builds &Others = Src.buildsAt(List.getBeginLoc());
  bool IsPositional = isPositional(List);
  bool MayShift = (!Unit.Current || IsPositional) &&
                  Others.findUnseenCode(List.getSourceRange()).isValid();
  for (const CXXBaseSpecifier &Base : Class->bases())
    MayShift |=
        IsPositional && Others.ofLayout(Base.getType()) != Variation::None;
  Inits =
      Inits.drop_front(std::min<size_t>(Class->getNumBases(), Inits.size()));
  for (const FieldDecl *Field : Class->fields()) {
    const Expr *Init = Field->isUnnamedBitField() || Inits.empty()
                           ? nullptr
                           : Inits.consume_front();
    if (!Init)
      continue;
    initialize(*Field, *Init);
    MayShift |=
        IsPositional &&
        (Others.ofName(*Field) != Variation::None ||
         Others.findUnseenCode({Class->getLocation(), Field->getLocation()})
             .isValid());
    if (MayShift) {
      Remark Why = Unit.remark(List.getBeginLoc(), Reinitialized,
                               Field->getNameAsString());
      Unit.Flows.add(Unit.contentsOf(*Field), {}, Why);
      Unit.escape(Field->getType(), {}, Why);
    }
    // Without braces of its own, it takes as many initializers as it has parts.
    const auto *Inner = dyn_cast<InitListExpr>(Init);
    MayShift |= IsPositional && Inner && !Inner->getSyntacticForm() &&
                std::max(Others.ofTypeOf(*Field),
                         Others.ofLayout(Field->getType())) != Variation::None;
  }
}

bool FlowCollector::VisitExpr(const Expr *E) {
  if (assignedBy(E))
    visitUpdate(*E);
  // These can write to a record, or make one, without naming a field.
  else if (isa<VAArgExpr, AtomicExpr, DesignatedInitUpdateExpr>(E))
    Unit.escape(E->getType(), {});
  else if (const auto *List = dyn_cast<InitListExpr>(E);
           List && !List->isTransparent())
    initializeFields(*E, List->inits());
  else if (const auto *List = dyn_cast<CXXParenListInitExpr>(E))
    initializeFields(*E, List->getInitExprs());
  else if (const auto *Call = dyn_cast<CXXConstructExpr>(E))
    call(*E, Call->getConstructor(), {Call->getArgs(), Call->getNumArgs()});
  else if (const auto *Call = dyn_cast<CXXInheritedCtorInitExpr>(E))
    checkCalled(*E, *Call->getConstructor());
  else if (const auto *New = dyn_cast<CXXNewExpr>(E);
           New && New->getOperatorNew())
    checkCalled(*E, *New->getOperatorNew());
  else if (isa<MemberExpr>(E) && isa<FunctionDecl>(namedBy(E)))
    checkCalled(*E, *namedBy(E));
  else if (isa<MemberExpr>(E))
    checkAccounted(*E);
  return true;
}

bool FlowCollector::VisitStmt(const Stmt *Statement) {
  if (isa<Expr, ReturnStmt, DeclStmt>(Statement))
    return true;
  for (const Stmt *Child : Statement->children()) {
    const auto *E = dyn_cast_or_null<Expr>(Child);
    if (E && isa<AsmStmt>(Statement))
      Unit.escape(E->getType(), {});
    else if (E)
      accountRead(*E); // Its result is dropped.
  }
  return true;
}

void FlowCollector::visitUpdate(const Expr &Update) {
  std::optional<Cell> Target = Build.cellOf(*assignedBy(&Update));
  if (!Target)
    return;
  account(Target);
  const auto *Binary = dyn_cast<BinaryOperator>(&Update);
  Remark Why = Binary && !Binary->isCompoundAssignmentOp()
                   ? describe(*Binary->getRHS(), Assigns, Adds)
                   : describe(Update, "'{0}' changes it here", Adds);
  add(Target->Written, {Build.storedBy(Update), std::move(Why)});
  if (Update.isGLValue())
    checkAccounted(Update);
}

bool FlowCollector::VisitReturnStmt(const ReturnStmt *Return) {
  const Expr *Result = Return->getRetValue();
  if (!Result || !Unit.Current || Unit.returnsDeclared(*Unit.Current))
    return true;
  bool IsReference = Unit.Current->getReturnType()->isReferenceType();
  if (IsReference || isScalar(Result->getType()))
    add(Unit.of(*Unit.Current),
        {IsReference ? Build.addressOf(*Result) : Build.valueOf(*Result),
         describe(*Result, "'{0}' is returned here", Adds)});
  return true;
}

bool FlowCollector::VisitCastExpr(const CastExpr *Cast) {
  const Expr &Operand = *Cast->getSubExpr();
  CastKind Kind = Cast->getCastKind();
  if (Kind == CK_LValueToRValue || Kind == CK_ToVoid)
    accountRead(Operand);
  if (Kind == CK_LValueToRValue)
    OnlyRead.insert(Operand.IgnoreParens());
  if (Kind == CK_PointerToBoolean)
    account(Build.cellAt(Operand));
  if (!reinterprets(*Cast) || Harmless.contains(Cast))
    return true;
  const auto *Call = dyn_cast<CallExpr>(Operand.IgnoreParenCasts());
  if (Call &&
      Unit.effectOf(Call->getDirectCallee()) == PointerEffect::ReturnsNew)
    return true;
  for (QualType Type : {Operand.getType(), Cast->getType()})
    Unit.escape(Type, {},
                Unit.remark(Cast->getExprLoc(),
                            "this cast lets a record be set as raw bytes"));
  return true;
}

bool FlowCollector::VisitBinaryOperator(const BinaryOperator *Binary) {
  if (Binary->isCommaOp())
    accountRead(*Binary->getLHS());
  if (Binary->isComparisonOp() &&
      Binary->getLHS()->getType()->isPointerType()) {
    account(Build.cellAt(*Binary->getLHS()));
    account(Build.cellAt(*Binary->getRHS()));
  }
  return true;
}

void FlowCollector::checkAccounted(const Expr &Root) {
  if (Accounted.contains({&Root, false}))
    return;
  if (std::optional<Cell> Lost = Build.cellOf(Root))
    Unit.Flows.add(Lost->Written, {},
                   Unit.remark(Root.getExprLoc(),
                               "'{0}' may be changed through this reference",
                               quote(Root, Unit.Src)));
}

/// Where a macro supplies the name, another build may change any other variable
/// of that type instead.
void FlowCollector::checkChosen(const DeclRefExpr &Name, const VarDecl &Named) {
  const QualType Type = Named.getType().getNonReferenceType();
  if (Named.getLocation().isMacroID() ||
      (Type->isScalarType() && Type.isConstQualified()) ||
      !Build.isChosenByMacro(Name.getLocation()))
    return;
  const Remark Why = Unit.remark(
      Name.getLocation(), "another build may name another variable here");
  Unit.escape(Type, {}, Why);
  auto Forget = [&](const Decl *Each) {
    const auto *Other = dyn_cast<VarDecl>(Each);
    if (!Other || !hasContents(Type) ||
        !Src.context().hasSameUnqualifiedType(
            Other->getType().getNonReferenceType(), Type))
      return;
    if (!Other->getType()->isReferenceType())
      Unit.Flows.add(Unit.contentsOf(*Other), {}, Why);
    if (isIndirect(*Other))
      Unit.Flows.add(Unit.of(*Other, Facet::Written), {}, Why);
  };
  const DeclContext *In = Unit.Current ? Unit.Current : Named.getDeclContext();
  for (; In; In = In->getParent())
    llvm::for_each(In->decls(), Forget);
}

bool FlowCollector::VisitDeclRefExpr(const DeclRefExpr *Name) {
  const ValueDecl &Named = *Name->getDecl();
  if (Name->isNonOdrUse() == NOUR_Unevaluated && !isa<FunctionDecl>(Named))
    return true;
  if (Named.getIdentifier() && editsLaunches(Named.getName()))
    Unit.Flows.add(EditedLaunch, {},
                   Unit.remark(Name->getLocation(), EditsLaunches,
                               Named.getNameAsString()));
  if (isa<FunctionDecl>(Named))
    checkCalled(*Name, Named);
  else if (const auto *Path = dyn_cast<IndirectFieldDecl>(&Named))
    Unit.Flows.add(Unit.contentsOf(*Path->getAnonField()), {});
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  if (!Variable || !Named.getType().isConstQualified())
    checkAccounted(*Name);
  if (!Variable)
    return true;
  if (!OnlyRead.contains(Name))
    checkChosen(*Name, *Variable);

  if (Name->refersToEnclosingVariableOrCapture())
    for (Key Id : {Unit.contentsOf(Named), Unit.of(Named, Facet::Written)})
      Unit.Flows.Nodes[Id].Outlives = true;
  if (Named.getType()->isPointerType() && isIndirect(*Variable) &&
      !Accounted.contains({Name, true}))
    Unit.Flows.add(
        Unit.of(Named, Facet::Written), {},
        Unit.remark(Name->getLocation(),
                    "stores through '{0}' are not followed from here",
                    Named.getNameAsString()));
  return true;
}

void FlowCollector::checkCalled(const Expr &Name, const ValueDecl &Function) {
  if (Harmless.contains(&Name) || !Unit.isOwn(Function))
    return;
  Unit.Flows.Marks.insert(Unit.of(Function, Facet::Pointed));
  Unit.Flows.add(Unit.of(Function, Facet::Unseen), {},
                 Unit.remark(Name.getExprLoc(),
                             "the address of '{0}' is taken here",
                             Function.getNameAsString()));
}

// The body names the captured variables themselves, so a capture adds nothing,
// unless the body is a template that a library may instantiate.
bool FlowCollector::VisitLambdaExpr(const LambdaExpr *Lambda) {
  for (auto [Capture, Init] :
       llvm::zip(Lambda->captures(), Lambda->capture_inits())) {
    if (!Init || Lambda->isGenericLambda() || Lambda->isInitCapture(&Capture))
      continue;
    const Expr *Name = Init->IgnoreImpCasts();
    Accounted.insert({Name, false});
    Accounted.insert({Name, true});
  }
  return true;
}

/// Whether it is the label that one of PyTorch's dispatch macros takes for its
/// error message, also by way of a project's macro.
static bool isLabel(const StringLiteral &Text, const Source &Src) {
  const SourceManager &SM = Src.manager();
  const LangOptions &Lang = Src.context().getLangOpts();
  SmallString<16> Buffer;
  for (SourceLocation At = Text.getBeginLoc(); SM.isMacroArgExpansion(At);
       At = SM.getImmediateSpellingLoc(At)) {
    const SourceLocation Parameter =
        SM.getImmediateExpansionRange(At).getBegin();
    if (SM.isInSystemMacro(Parameter) &&
        Lexer::getImmediateMacroName(Parameter, SM, Lang)
            .starts_with("AT_DISPATCH_") &&
        Lexer::getSpelling(SM.getSpellingLoc(Parameter), Buffer, SM, Lang) !=
            "__VA_ARGS__")
      return true;
  }
  return false;
}

// The driver API finds a kernel by its plain or its mangled name.
bool FlowCollector::VisitStringLiteral(const StringLiteral *Text) {
  const SmallVector<StringRef> Names =
      namesInString(Text->isOrdinary() ? Text->getString() : "");
  if (Names.empty() || isLabel(*Text, Src))
    return true;
  for (StringRef Name : Names) {
    Remark Why =
        Unit.remark(Text->getBeginLoc(), "this string names '{0}'", Name.str());
    Unit.Flows.add(mentionOf(Name, Facet::Quoted).Number, {}, Why);
    if (editsLaunches(Name))
      Unit.Flows.add(EditedLaunch, {}, Why);
  }
  return true;
}

// An instantiation keeps only the number, which may stem from a macro.
bool FlowCollector::TraverseTemplateArgumentLoc(
    const TemplateArgumentLoc &Argument) {
  if (Argument.getArgument().getKind() == TemplateArgument::Expression) {
    const Expr &Written = *Argument.getSourceExpression();
    if (!Written.isValueDependent() && isScalar(Written.getType()))
      if (std::optional<int64_t> Value = evaluate(Written, Src.context()))
        Unit.Flows.add(Terms::templateArgument(*Value), Build.valueOf(Written));
  }
  return RunningCodeVisitor::TraverseTemplateArgumentLoc(Argument);
}

} // namespace cuda_vectorize::flow
