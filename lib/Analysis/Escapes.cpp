// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Lists the uses of a variable that let nothing escape. Any other does.

#include "Escapes.h"
#include "Overloads.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Driver/Parse.h"

using namespace clang;

namespace cuda_vectorize {

const BodyFacts &BodyScanner::factsOf(const FunctionDecl &Function) {
  // A function that calls itself finds nothing known of it yet.
  auto [It, IsNew] =
      Known.try_emplace(&Function, BodyFacts{.IsUntraceable = true});
  if (IsNew)
    It->second = scan(Function);
  return It->second;
}

/// Whether the callee neither changes the argument nor keeps its address.
bool BodyScanner::onlyReads(const CallExpr &Call, const Expr *Argument,
                            const FunctionDecl &Caller) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (Callee && Argument->getType()->isScalarType() && isGroupReduction(Call))
    return true;
  if (!Callee || !Argument->getType().isConstQualified() ||
      !Argument->getType()->isScalarType())
    return false;
  Builds &Others = Src.buildsAt(Caller.getLocation());
  if (Others.ofName(*Callee) == Variation::Anything ||
      Others.ofLookup(Call) == Variation::Anything)
    return false;
  if (roleOf(*Callee) == LibraryRole::Arithmetic ||
      isInNamespace(Callee, "cuvec"))
    return true;
  const FunctionDecl *Definition = Callee->getDefinition();
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  size_t Index = llvm::find(Call.arguments(), Argument) - Call.arg_begin() -
                 (Method && isa<CXXOperatorCallExpr>(Call));
  if (!Definition || !Definition->getBody() ||
      Index >= Definition->getNumParams() ||
      (Method && (Method->isVirtual() || Caller.isTemplateInstantiation())) ||
      !findRivals(*Callee).empty())
    return false;
  const BodyFacts &Inside = factsOf(*Definition);
  return !Inside.IsUntraceable &&
         !Inside.Escaped.contains(Definition->getParamDecl(Index));
}

/// As `std::move(x)` and `std::forward<T>(x)` of a scalar do.
static bool isForwarding(const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  return Call && Call->isGLValue() && Call->getType()->isScalarType() &&
         Call->getDirectCallee() && Call->getBeginLoc().isFileID() &&
         roleOf(*Call->getDirectCallee()) == LibraryRole::Identity;
}

// Follows an lvalue up to what finally uses it.
bool BodyScanner::escapes(const Expr *Use, const FunctionDecl &Function,
                          const ParentMap &Parents) {
  for (bool IsHidden = false;;) {
    const Stmt *Parent = Parents.getParent(Use);
    const auto *Outer = dyn_cast_or_null<Expr>(Parent);
    if (!Outer)
      return !Parent || isa<DeclStmt, AsmStmt, ReturnStmt>(Parent);
    const auto *Cast = dyn_cast<CastExpr>(Outer);
    const auto *Binary = dyn_cast<BinaryOperator>(Outer);
    if (isa<UnaryExprOrTypeTraitExpr>(Outer) ||
        (Cast && llvm::is_contained({CK_LValueToRValue, CK_ToVoid},
                                    Cast->getCastKind())) ||
        (Binary && Binary->isCommaOp() && Binary->getLHS() == Use))
      return false;
    if (assignedBy(Outer) == Use && Outer->isPRValue())
      return IsHidden;
    if (const auto *Member = dyn_cast<MemberExpr>(Outer);
        Member && isa<CXXMethodDecl>(Member->getMemberDecl()))
      return true;
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Outer);
        Call && Call->getDirectCallee() &&
        Call->getDirectCallee()->isTrivial()) {
      if (Call->getArg(0) != Use || IsHidden)
        return Call->getArg(0) == Use;
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Outer)) {
      return !Construct->getConstructor()->isTrivial();
    } else if (isForwarding(*Outer)) {
      IsHidden = true;
    } else if (const auto *Other = dyn_cast<CallExpr>(Outer)) {
      if (!onlyReads(*Other, Use, Function))
        return true;
      if (Other->isPRValue()) // Else it may be the argument, as with `min`.
        return false;
    } else if (Cast && Cast->getCastKind() == CK_ArrayToPointerDecay) {
      Outer = dyn_cast_or_null<ArraySubscriptExpr>(Parents.getParent(Cast));
      if (!Outer)
        return true;
    } else if (isa<ConditionalOperator>(Outer) ||
               (Binary && Binary->isCommaOp())) {
      // Only the reads among these are followed: a write would be out of sight.
      IsHidden = true;
    } else if (IsHidden && assignedBy(Outer) == Use) {
      return true;
    } else if (assignedBy(Outer) != Use &&
               !isa<ParenExpr, MemberExpr, FullExpr>(Outer) &&
               !(isa<ImplicitCastExpr>(Outer) &&
                 Cast->getCastKind() == CK_NoOp)) {
      return true;
    }
    Use = Outer;
  }
}

/// Whether making the object lets nothing see where it lies.
static bool keepsAddressToItself(const Stmt *Init) {
  return !anyNode(Init, [](const Stmt *S) {
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
      return !keepsAddressToItself(Default->getExpr()) ||
             anyNode(Default->getExpr(), llvm::IsaPred<CXXThisExpr>);
    // A function may make its result in place.
    if (const auto *Call = dyn_cast<CallExpr>(S);
        Call && Call->isPRValue() && Call->getType()->getAsCXXRecordDecl())
      return !Call->getType()->getAsCXXRecordDecl()->canPassInRegisters() &&
             !isLibraryValue(Call->getType());
    const auto *Construct = dyn_cast<CXXConstructExpr>(S);
    if (!Construct || Construct->getConstructor()->isTrivial() ||
        roleOf(*Construct->getConstructor()) == LibraryRole::Arithmetic)
      return false;
    const auto *Definition = cast_or_null<CXXConstructorDecl>(
        Construct->getConstructor()->getDefinition());
    return !Definition || !Definition->getBody() ||
           anyNode(Definition->getBody(), llvm::IsaPred<CXXThisExpr>) ||
           llvm::any_of(
               Definition->inits(), [&](const CXXCtorInitializer *Part) {
                 return anyNode(Part->getInit(), llvm::IsaPred<CXXThisExpr>) ||
                        Part->isDelegatingInitializer() ||
                        !keepsAddressToItself(Part->getInit());
               });
  });
}

/// The names to which text that was not parsed may bind a pointer or reference.
static llvm::StringSet<> findBoundNames(ArrayRef<Word> Words) {
  llvm::StringSet<> Names;
  for (size_t K = 1; K + 1 < Words.size(); ++K)
    if (Words[K].Kind == tok::raw_identifier &&
        (Words[K - 1].Kind == tok::amp ||
         llvm::is_contained({")", ",", ";", "}", ":", ".", "]"},
                            Words[K + 1].Text)) &&
        llvm::is_contained({"&", "(", ",", "=", "{", "}", ";", "?", ":"},
                           Words[K - 1].Text))
      Names.insert(Words[K].Text);
  return Names;
}

/// The names whose address a macro may take where it expands unseen.
static llvm::StringSet<>
findBoundByMacros(const Stmt &Body, ArrayRef<Word> Skipped, const Source &Src) {
  Builds &Others = Src.buildsAt(Body.getBeginLoc());
  llvm::StringSet<> Names;
  for (const Word &Each : Skipped)
    if (Each.Kind == tok::raw_identifier && Others.mayBeMacro(Each.Text))
      Names.insert_range(Others.wordsBehind(Each, Body.getEndLoc()).keys());
  std::vector<Word> All = Src.wordsOf(Body.getSourceRange());
  for (ArrayRef<Word> Words = All; !Words.empty();) {
    ArrayRef<Word> Statement = Words.take_until([](const Word &Each) {
      return llvm::is_contained({";", "{", "}"}, Each.Text);
    });
    llvm::StringSet<> Behind = Others.wordsBehind(Statement, Body.getEndLoc());
    if (Behind.contains("&"))
      Names.insert_range(Behind.keys());
    Words = Words.drop_front(std::min(Statement.size() + 1, Words.size()));
  }
  return Names;
}

/// Adds those that an `assert` which is off here hands to a function.
static void addBoundInAsserts(const Stmt &Body, const Source &Src,
                              llvm::StringSet<> &Names) {
  const SourceManager &SM = Src.manager();
  if (!Src.context().Idents.get("NDEBUG").hadMacroDefinition())
    return;
  forEachNode(&Body, [&](const Stmt *S) {
    if (!isa<ParenExpr>(S) || !SM.isInSystemMacro(S->getBeginLoc()))
      return;
    const std::vector<Word> Use = Src.wordsOf(S->getBeginLoc());
    if (Use.size() < 3 || Use.front().Text != "assert")
      return;
    const ArrayRef<Word> Test = ArrayRef(Use).drop_front(2);
    if (!has(Test, "("))
      return;
    Names.insert_range(findBoundNames(Test).keys());
    for (const auto &[Each, Next] : llvm::zip(Test, Test.drop_front()))
      if (Next.Kind == tok::period)
        Names.insert(Each.Text);
  });
}

/// Adds those whose address is taken in a branch that an instantiation may
/// lack.
static void addBoundInPattern(const Stmt *Body, llvm::StringSet<> &Names) {
  auto AddOperand = [&](const Stmt *S) {
    const auto *Op = dyn_cast<UnaryOperator>(S);
    if (Op && Op->getOpcode() == UO_AddrOf)
      forEachReference(Op, [&](const DeclRefExpr *Ref) {
        if (Ref == Op->getSubExpr()->IgnoreParens() ||
            Ref->getType()->isArrayType() || Ref->getType()->isRecordType())
          Names.insert(Ref->getDecl()->getNameAsString());
      });
  };
  forEachNode(Body, [&](const Stmt *S) {
    if (const auto *If = dyn_cast<IfStmt>(S); If && If->isConstexpr())
      forEachNode(If, AddOperand);
  });
}

static bool hasSequence(ArrayRef<Word> Words, StringRef First,
                        ArrayRef<StringRef> Seconds) {
  return std::ranges::adjacent_find(Words, [&](const Word &A, const Word &B) {
           return A.Text == First && llvm::is_contained(Seconds, B.Text);
         }) != Words.end();
}

/// `Terms` has heard of all that encloses `S`.
static void addIntegerTerms(const Stmt *S,
                            llvm::DenseSet<const Expr *> &Terms) {
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S))
    Terms.insert(Subscript->getIdx()->IgnoreParenImpCasts());
  const auto *Op = dyn_cast<BinaryOperator>(S);
  if (!Op)
    return;
  if (Op->isShiftOp() || Op->isBitwiseOp() || Op->getOpcode() == BO_Rem ||
      (Op->isAdditiveOp() && Op->getType()->isPointerType()))
    Terms.insert(Op);
  if (Terms.contains(Op) && !Op->isComparisonOp() && !Op->isLogicalOp() &&
      !Op->isAssignmentOp())
    Terms.insert_range(ArrayRef{Op->getLHS()->IgnoreParenImpCasts(),
                                Op->getRHS()->IgnoreParenImpCasts()});
}

/// Whether it is a lambda that knows each variable by that one's own name.
static bool isCaptureByName(const Stmt *Parent) {
  const auto *Lambda = dyn_cast_or_null<LambdaExpr>(Parent);
  return Lambda &&
         llvm::none_of(Lambda->captures(), [&](const LambdaCapture &Each) {
           return Lambda->isInitCapture(&Each);
         });
}

static bool isClosure(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  const CXXRecordDecl *Class = E && !E->getType().isNull()
                                   ? E->getType()->getAsCXXRecordDecl()
                                   : nullptr;
  return Class && Class->isLambda();
}

/// Whether another type at the receiving end would bind a lasting reference
/// where this use makes a copy.
static bool mayBindElsewhere(const Expr *Use, const ParentMap &Parents) {
  const Stmt *Receiver = Parents.getParent(Use);
  bool IsCopied = false;
  for (; isa_and_nonnull<Expr>(Receiver);
       Receiver = Parents.getParent(Receiver)) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Receiver);
    if (isa<CallExpr>(Receiver) && anyNode(Receiver, isClosure))
      return true;
    if (Receiver->getStmtClass() == Stmt::CXXConstructExprClass ||
        (Cast && Cast->getCastKind() == CK_LValueToRValue))
      IsCopied = true;
    else if (!Cast && !isa<FullExpr, ParenExpr>(Receiver) &&
             (IsCopied || !cast<Expr>(Receiver)->isGLValue()))
      break;
  }
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Receiver))
    return llvm::any_of(Declaration->decls(), [](const Decl *Each) {
      const auto *Made = dyn_cast<VarDecl>(Each);
      return Made && !isa<BuiltinType, PointerType, AutoType>(Made->getType());
    });
  return isa_and_nonnull<InitListExpr, CXXConstructExpr, ExplicitCastExpr>(
             Receiver) &&
         !cast<Expr>(Receiver)->getType()->isScalarType() &&
         !isLibraryValue(cast<Expr>(Receiver)->getType());
}

bool BodyScanner::hasOneName(const VarDecl &Local,
                             const FunctionDecl &Function) {
  const QualType Type = Local.getType();
  // No name can change the one, and the other is memory like any.
  if ((Type.isConstQualified() && Type->isScalarType()) ||
      Type->isReferenceType())
    return true;
  Stmt *Body = Function.getBody();
  Builds &Others = Src.buildsAt(Body->getBeginLoc());
  if (factsOf(Function).Exposed.contains(&Local) ||
      !Type.isTriviallyCopyableType(Src.context()) ||
      anyNode(Body, isConstexprIf) ||
      Others.ofTokensIn(Body) != Variation::None ||
      Others.findUnseenCode(Body->getSourceRange()).isValid())
    return false;
  const ParentMap Parents(Body);
  return !anyNode(Body, [&](const Stmt *S) {
    return namedBy(S) == &Local && mayBindElsewhere(cast<Expr>(S), Parents);
  });
}

BodyFacts BodyScanner::scan(const FunctionDecl &Function) {
  Stmt *Body = Function.getBody();
  if (Function.isInvalidDecl() || !isa<CompoundStmt>(Body) ||
      findDeeperThan(Body, MaxNesting))
    return {.IsUntraceable = true};
  std::vector<Word> Skipped = Src.skippedWithin(Body->getSourceRange());
  BodyFacts Facts;
  llvm::StringSet<> Bound = findBoundNames(Skipped);
  if (Src.isInProject(Body->getBeginLoc())) {
    Builds &Others = Src.buildsAt(Body->getBeginLoc());
    Facts.IsUntraceable =
        Others.hasChosenHead(Function) ||
        hasSequence(Skipped, "#", {"include"}) ||
        Others.wordsBehind(Body->getSourceRange()).contains("goto");
    Bound.insert_range(findBoundByMacros(*Body, Skipped, Src).keys());
    addBoundInAsserts(*Body, Src, Bound);
    if (const FunctionDecl *Pattern =
            Function.getTemplateInstantiationPattern())
      addBoundInPattern(Pattern->getBody(), Bound);
  }
  bool MayCaptureAll = hasSequence(Skipped, "&", {"]", ",", "#"});
  ParentMap Parents(Body);
  auto Visit = [&](const Stmt *S) {
    ++Facts.Nodes;
    addIntegerTerms(S, Facts.IntegerTerms);
    const auto *E = dyn_cast<Expr>(S);
    Facts.IsUntraceable |= isa<GotoStmt, IndirectGotoStmt, LabelStmt>(S) ||
                           (E && E->containsErrors());
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Made = dyn_cast<VarDecl>(D);
            Made && (isa<DecompositionDecl>(D) || D->hasAttr<CleanupAttr>() ||
                     (!Made->getType()->isScalarType() &&
                      !keepsAddressToItself(Made->getInit()))))
          Facts.Exposed.insert(Made);
    const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableOf(E) : nullptr;
    if (!Variable || (Variable->getType().isConstQualified() &&
                      Variable->getType()->isScalarType()))
      return;
    // Unseen code makes the tracer forget scalars, but not what is in memory.
    const bool IsCapture = isCaptureByName(Parents.getParent(E));
    if (IsCapture)
      Facts.Escaped.insert(Variable);
    if (MayCaptureAll || (!IsCapture && escapes(E, Function, Parents)) ||
        (!Variable->getType()->isScalarType() &&
         has(Skipped, Variable->getName())) ||
        Bound.contains(Variable->getName()))
      Facts.Exposed.insert(Variable);
  };
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Each : Constructor->inits()) {
      Parents.addStmt(Each->getInit());
      forEachNode(Each->getInit(), Visit);
    }
  forEachNode(Body, Visit);
  Facts.Escaped.insert_range(Facts.Exposed);
  return Facts;
}

} // namespace cuda_vectorize
