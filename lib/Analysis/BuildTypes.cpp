// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which other type a declaration or an expression may have in another build.

#include "BuildWalker.h"
#include "Namesakes.h"
#include "Overloads.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Analysis/Templates.h"

using namespace clang;

namespace cuda_vectorize {

using enum Variation;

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
  const Variation Found = Parts.resultFor(Type.getType());
  return Found == Values && maySelectReference(Type.getType()) ? Anything
                                                               : Found;
}

Variation Builds::ofRedeclaration(const ValueDecl &Decl) {
  const auto *Owner = dyn_cast<FunctionDecl>(Decl.getDeclContext());
  if (ofName(Decl) == None || (Owner && isFromToolchain(*Owner)))
    return None;
  const SkippedDeclarations::Alternatives &Others =
      Src.skipped()[spellingOf(Decl)];
  bool IsAlwaysNumber = isLibraryValue(Decl.getType()) && !Others.IsNoNumber;
  // A parameter's other text is no statement.
  if (const FunctionTypeLoc List = isa<ParmVarDecl>(Decl) && Owner
                                       ? Owner->getFunctionTypeLoc()
                                       : FunctionTypeLoc())
    if (const std::vector<Word> Skipped =
            Src.skippedWithin(List.getParensRange());
        has(Skipped, Decl.getName()) &&
        (!IsAlwaysNumber || has(Skipped, "*") || has(Skipped, "&") ||
         has(Skipped, "[")))
      return Anything;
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
static bool choosesResult(const FunctionDecl &Callee, const CallExpr &Call) {
  auto GivesOther = [&](const FunctionDecl *Rival) {
    return !Callee.getASTContext().hasSameUnqualifiedType(
        Rival->getReturnType(), Callee.getReturnType());
  };
  if (!isFromToolchain(Callee) &&
      (findNamesakes(Callee, &Call).IsOpen ||
       llvm::any_of(findRivals(Callee, {.Written = &Call}), GivesOther)))
    return true;
  const FunctionDecl *Pattern = Callee.getTemplateInstantiationPattern();
  const QualType Written =
      Pattern ? Pattern->getDeclaredReturnType() : QualType();
  return Pattern && (Written->getContainedAutoType() ||
                     (Written->isDependentType() &&
                      mayBeAnotherClass(Written, Callee.getReturnType())));
}

/// Whether it names a static member that has another type for other arguments
/// of its class.
static bool isRetypedElsewhere(const DeclRefExpr &Name) {
  const auto *Member = dyn_cast<VarDecl>(Name.getDecl());
  if (!Member || !Member->isStaticDataMember())
    return false;
  const VarDecl *Text = Member->getInstantiatedFromStaticDataMember();
  const Namesakes Others = findNamesakes(*Member, &Name);
  return (Text && Text->getType()->isDependentType()) || Others.IsOpen ||
         llvm::any_of(Others.All, [&](const NamedDecl *Each) {
           const auto *Other = dyn_cast<ValueDecl>(Each->getUnderlyingDecl());
           return Other && !Member->getASTContext().hasSameUnqualifiedType(
                               Other->getType(), Member->getType());
         });
}

/// That is the type of what it returns, in the branches that a build keeps.
Variation Builds::ofDeducedResult(const FunctionDecl &Function) {
  const Stmt *Body = Function.getBody();
  Variation Chooser =
      findUnseenCode(Body->getSourceRange()).isValid() ? Values : None;
  forEachNode(Body, [&](const Stmt *S) {
    const auto *Return = dyn_cast<ReturnStmt>(S);
    const auto *If = dyn_cast<IfStmt>(S);
    if (const Expr *Given = Return ? Return->getRetValue() : nullptr)
      Chooser = std::max({Chooser, ofTypeOf(*Given), ofTokensIn(Return)});
    else if (If && If->isConstexpr())
      Chooser =
          std::max({Chooser, ofValue(*If->getCond()), ofToken(If->getIfLoc())});
  });
  return ofChoice(Chooser, Function.getReturnType());
}

Variation Builds::ofTypeOf(const ValueDecl &Decl) {
  return remember(Question::TypeOf, &Decl, [&] {
    const auto *Declarator = dyn_cast<DeclaratorDecl>(&Decl);
    if (const auto *Binding = dyn_cast<BindingDecl>(&Decl))
      return std::max(Binding->getBinding() ? ofTypeOf(*Binding->getBinding())
                                            : None,
                      Binding->getHoldingVar()
                          ? ofChoice(ofTypeOf(*Binding->getDecomposedDecl()),
                                     Decl.getType())
                          : None);
    if (!Declarator || !Declarator->getTypeSourceInfo() ||
        isFromToolchain(Decl))
      return None;
    if (const auto *Function = dyn_cast<FunctionDecl>(&Decl)) {
      FunctionTypeLoc Written = Function->getFunctionTypeLoc();
      if (Function->getDeclaredReturnType()->getContainedAutoType() &&
          Function->getBody())
        return ofDeducedResult(*Function);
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
                    (Instance && !isa<BuiltinType>(Instance->getType())) ||
                            isRetypedElsewhere(*Ref)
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
                      Chosen != None && choosesResult(*Callee, *Call)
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

} // namespace cuda_vectorize
