// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Captures the header of an iteration, which a helper call will replace.

#include "AddressText.h"
#include "Capture.h"
#include "TileText.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_vectorize {

/// Its text, if that names the type alone, as `unsigned const int` does not.
static std::optional<std::string> writtenTypeOf(const FunctionFacts &F,
                                                const VarDecl &Index) {
  const std::optional<StringRef> Text =
      F.Src.textOf(Index.getTypeSourceInfo()->getTypeLoc().getSourceRange());
  if (!Text || Index.getType()->getContainedAutoType())
    return std::nullopt;
  std::string Written = Text->str();
  const std::vector<Word> Words = lexWords(Written);
  if (has(Words, "const") || has(Words, "register"))
    return std::nullopt;
  return Written;
}

std::string typeOfIndex(const FunctionFacts &F, const VarDecl &Index) {
  if (std::optional<std::string> Written = writtenTypeOf(F, Index))
    return *Written;
  return Index.getType().getCanonicalType().getUnqualifiedType().getAsString(
      F.Context.getPrintingPolicy());
}

/// Where the header and the body of a `for` or an `if` lie, and both together.
static std::optional<LoopText> describeBody(const FunctionFacts &F,
                                            const Stmt *Opening,
                                            const Stmt *Header,
                                            const Stmt *Body, Span &Extent) {
  std::optional<Span> Whole = F.spanOfStatements(Opening, Header),
                      Inner = F.spanOfStatements(Body, Body);
  if (!Whole || !Inner ||
      (isa<CompoundStmt>(Body) && !hasPlainBraces(F, *Inner)))
    return std::nullopt;
  // A comment in the header would go with it.
  StringRef Head = F.text().slice(Whole->Begin, Inner->Begin);
  if (!isa<DoStmt>(withoutAttributes(Header)))
    Head = Head.take_front(Head.rfind(')'));
  if (Head.contains("//") || Head.contains("/*"))
    return std::nullopt;
  Extent = *Whole;
  if (isa<CompoundStmt>(Body))
    return LoopText{.Header = {Whole->Begin, Inner->Begin + 1},
                    .Body = {Inner->Begin + 1, Inner->End - 1}};
  // A comment between the parenthesis and the body belongs to the body.
  std::optional<Token> Last =
      F.Src.tokenBefore(F.Src.place(withoutAttributes(Body)->getBeginLoc()));
  unsigned End = Last && Last->is(tok::r_paren) && !isa<AttributedStmt>(Body)
                     ? F.offsetOf(Last->getLocation()) + 1
                     : F.text().take_front(Inner->Begin).rtrim().size();
  return LoopText{.Header = {Whole->Begin, End}, .Body = {End, Inner->End}};
}

/// Without parentheses, unless a comma needs them.
static const Expr *asArgument(const Expr *E) {
  const auto *Op = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  return Op && Op->isCommaOp() ? E : E->IgnoreParenImpCasts();
}

/// An operator promotes a bit-field by its width, but a template would deduce
/// its declared type.
static std::string promoted(const Expr *E, StringRef Text) {
  const Expr *Written = E->IgnoreParenImpCasts();
  if (Text.empty() || !Written->refersToBitField())
    return Text.str();
  return (isa<MemberExpr>(Written) ? "+" + Text : "+(" + Text + ")").str();
}

/// The declarations that a macro makes ahead of the loop's header.
static ArrayRef<Step> findPrelude(const FunctionFacts &F, const Iteration &It) {
  const SourceManager &SM = F.Src.manager();
  if (It.RunBy != Runner::Shared || F.Src.isInDefinition() ||
      It.Header->getBeginLoc().isFileID())
    return {};
  for (const Block &Around : F.T.Blocks) {
    const ArrayRef<Step> Before =
        ArrayRef(Around.Steps).take_until([&](const Step &S) {
          return S.Statement == It.Header;
        });
    if (Before.size() != Around.Steps.size())
      return Before.drop_until([&](const Step &S) {
        return SM.getFileID(S.Statement->getBeginLoc()) ==
               SM.getFileID(It.Header->getBeginLoc());
      });
  }
  return {};
}

/// Whether it declares an integer whose initializer can stand for it, since
/// only the same use of the macro names it.
static bool canDissolve(const FunctionFacts &F, const Step &S) {
  const auto *Declaration = dyn_cast<DeclStmt>(S.Statement);
  const auto *Variable = Declaration && Declaration->isSingleDecl()
                             ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                             : nullptr;
  if (!Variable || !Variable->hasInit() || !Variable->hasLocalStorage() ||
      !Variable->getType()->isIntegerType() || S.Events.Begin != S.Events.End ||
      anyNode(Declaration, assigns) || !F.hasFixedType(*Variable) ||
      !F.unseenUsesOf(Variable).empty())
    return false;
  const SourceManager &SM = F.Src.manager();
  bool IsConfined = true;
  forEachReference(F.T.Function->getBody(), [&](const DeclRefExpr *Ref) {
    IsConfined &= Ref->getDecl() != Variable ||
                  SM.getFileID(Ref->getLocation()) ==
                      SM.getFileID(Declaration->getBeginLoc());
  });
  return IsConfined;
}

/// The variable, if the use of a macro that has `E` also declares it.
static const VarDecl *dissolvedBy(const FunctionFacts &F, const Expr *E) {
  const SourceManager &SM = F.Src.manager();
  const VarDecl *Named = variableOf(E);
  return Named && Named->hasInit() && Named->getLocation().isMacroID() &&
                 SM.getFileID(Named->getLocation()) ==
                     SM.getFileID(E->IgnoreParenImpCasts()->getExprLoc())
             ? Named
             : nullptr;
}

/// The text of a part of a header. Of a macro that makes the header, only
/// arithmetic on its arguments and the thread's position can be spelled.
static std::optional<std::string>
spellPart(const FunctionFacts &F, const Expr *E, bool IsOperand = false) {
  if (std::optional<StringRef> Text = F.Src.textOf(E->getSourceRange()))
    return promoted(E, *Text);
  E = E->IgnoreImpCasts();
  if (std::string Axis = geometryNameOf(E); !Axis.empty())
    return Axis;
  if (const VarDecl *Named =
          isa<DeclRefExpr>(E) ? dissolvedBy(F, E) : nullptr) {
    const Expr *Initial = Named->getInit()->IgnoreImpCasts();
    const std::optional<std::string> Text = spellPart(F, Initial);
    if (!Text || (!IsOperand && F.hasFixedType(Initial) &&
                  F.Context.hasSameUnqualifiedType(Initial->getType(),
                                                   Named->getType())))
      return Text;
    // The name of a deduced type may belong to another scope.
    if (const auto *Alias = Named->getType()->getAs<TypedefType>();
        Alias && Named->getType()->getContainedAutoType() &&
        Alias->getDecl()->getDeclContext()->getRedeclContext() !=
            F.Context.getTranslationUnitDecl())
      return std::nullopt;
    return llvm::formatv("static_cast<{0}>({1})",
                         Named->getType().getUnqualifiedType().getAsString(
                             F.Context.getPrintingPolicy()),
                         *Text);
  }
  if (const auto *Op = dyn_cast<BinaryOperator>(E)) {
    std::optional<std::string> Left = spellPart(F, Op->getLHS(),
                                                /*IsOperand=*/true),
                               Right = spellPart(F, Op->getRHS(),
                                                 /*IsOperand=*/true);
    if (Left && Right)
      return llvm::formatv("{0} {1} {2}", *Left, Op->getOpcodeStr(), *Right);
  }
  const auto *Cast = dyn_cast<ExplicitCastExpr>(E);
  const auto *Parens = dyn_cast<ParenExpr>(E);
  std::optional<std::string> Inner =
      Parens ? spellPart(F, Parens->getSubExpr())
      : Cast && E->getType()->isIntegerType() && F.hasFixedType(E)
          ? spellPart(F, Cast->getSubExprAsWritten()->IgnoreParens())
          : std::nullopt;
  if (!Inner)
    return std::nullopt;
  return Parens ? "(" + *Inner + ")"
                : llvm::formatv("static_cast<{0}>({1})",
                                Cast->getTypeAsWritten().getAsString(
                                    F.Context.getPrintingPolicy()),
                                *Inner)
                      .str();
}

/// The text of an expression that lies within the definition of a macro that
/// the function uses, with the arguments in place of the parameters.
static std::optional<std::string> spellExpansion(const FunctionFacts &F,
                                                 const Expr *E) {
  const SourceManager &SM = F.Src.manager();
  const SourceLocation Begin = E->getBeginLoc(), End = E->getEndLoc();
  if (!SM.isMacroBodyExpansion(Begin) ||
      SM.getFileID(Begin) != SM.getFileID(End) ||
      SM.getImmediateExpansionRange(Begin).getBegin().isMacroID())
    return std::nullopt;
  const std::vector<Word> Use = F.Src.wordsOf(Begin);
  const MacroInfo *Macro = F.Src.macroNamed(Use.front().Text, Begin);
  if (!Macro || Macro->isVariadic())
    return std::nullopt;
  SmallVector<StringRef> Arguments;
  int Depth = 0;
  const char *From = nullptr;
  for (const Word &Each : llvm::drop_begin(Use)) {
    Depth -= Each.Kind == tok::r_paren;
    if (From && (Depth == 0 || (Depth == 1 && Each.Kind == tok::comma)))
      Arguments.push_back(StringRef(From, Each.Text.data() - From).trim());
    if (Depth == 0 || (Depth == 1 && Each.Kind == tok::comma))
      From = Each.Text.end();
    Depth += Each.Kind == tok::l_paren;
  }
  std::string Text;
  for (const Token &Each : Macro->tokens()) {
    if (Each.getLocation() < SM.getSpellingLoc(Begin) ||
        Each.getLocation() > SM.getSpellingLoc(End))
      continue;
    const int Parameter = Macro->getParameterNum(Each.getIdentifierInfo());
    if (Each.isOneOf(tok::hash, tok::hashhash) ||
        Parameter >= std::ssize(Arguments))
      return std::nullopt;
    const std::string Next =
        Parameter >= 0 ? Arguments[Parameter].str()
                       : Lexer::getSpelling(Each, SM, F.Context.getLangOpts());
    constexpr StringRef Joining = "+-&|<>=/*:";
    if (!Text.empty() && !Next.empty() &&
        (Each.hasLeadingSpace() ||
         (Joining.contains(Text.back()) && Joining.contains(Next.front()))))
      Text += ' ';
    Text += Next;
  }
  return Text;
}

static bool captureRange(const FunctionFacts &F, const Iteration &It,
                         LoopText &Text) {
  if (It.Range) {
    const std::optional<StringRef> Plain =
        F.Src.textOf(It.Range->getSourceRange());
    Text.Range =
        Plain ? Plain->str() : spellExpansion(F, It.Range).value_or("");
    return !Text.Range.empty() && !isa<BinaryOperator>(It.Range);
  }
  std::optional<std::string> First = It.Tile    ? spellFirstOfTiles(F, It)
                                     : It.First ? spellPart(F, It.First)
                                                : It.Index->getNameAsString(),
                             Bound = spellPart(F, It.Bound, /*IsOperand=*/true),
                             Step = It.Increment
                                        ? spellPart(F, asArgument(It.Increment))
                                        : "";
  if (!First || !Bound || !Step)
    return false;
  Text.Step = *Step;
  QualType Type = It.Index->getType();
  const Expr *Start = It.Tile ? soleOffsetOf(F, *It.Tile) : It.First;
  bool HasItsType = !It.First || It.Twin ||
                    (Start &&
                     F.Context.hasSameUnqualifiedType(
                         Start->IgnoreImpCasts()->getType(), Type) &&
                     Type.getCanonicalType() == Type && F.hasFixedType(Start) &&
                     F.hasFixedType(*It.Index) &&
                     !Start->IgnoreParenImpCasts()->refersToBitField());
  Text.First =
      HasItsType
          ? *First
          : llvm::formatv(StringRef(Text.Index).contains(' ') ||
                                  It.Index->getTypeSpecStartLoc().isMacroID()
                              ? "static_cast<{0}>({1})"
                              : "{0}({1})",
                          Text.Index, *First)
                .str();
  Text.Bound = *Bound;
  if (It.Comparison == BO_LE) {
    // Only a shift binds between `+` and `<=`, and a macro may hide one.
    bool IsLoose =
        StringRef(*Bound).contains("<<") || StringRef(*Bound).contains(">>") ||
        anyNode(It.Bound, [](const Stmt *S) {
          return isa<Expr>(S) && cast<Expr>(S)->getExprLoc().isMacroID();
        });
    if (F.sizeOf(It.Bound->IgnoreImpCasts()->getType()) < F.sizeOf(Type))
      Text.Bound =
          llvm::formatv("static_cast<{0}>({1}) + 1", Text.Index, *Bound);
    else
      Text.Bound = (IsLoose ? "(" + Text.Bound + ")" : Text.Bound) + " + 1";
  }
  if (It.testsLast())
    Text.Bound = "cuvec::after_first(" + Text.Bound + ")";
  // A variable of a macro's own has given way to its initializer.
  const VarDecl *Named = It.First ? variableOf(It.First) : nullptr;
  bool IsLoose =
      It.First && HasItsType &&
      (isa<BinaryOperator, ConditionalOperator>(Start->IgnoreImpCasts()) ||
       (Named && Named->getLocation().isMacroID()));
  Text.EntryTest =
      (IsLoose ? "(" + Text.First + ")" : Text.First) + " < " + Text.Bound;
  return true;
}

/// Takes the bound out of a kernel's test, and leaves the rest of it.
static bool captureBoundTest(const FunctionFacts &F, const Iteration &It,
                             Draft &D) {
  LoopText &Text = D.Planned.Text.Loop;
  Text.Bound = promoted(
      It.Bound,
      F.Src.textOf(asArgument(It.Bound)->getSourceRange()).value_or(""));
  std::vector<StringRef> Conditions;
  for (const Expr *Other : It.OtherConditions)
    Conditions.push_back(F.Src.textOf(Other->getSourceRange()).value_or(""));
  if (Text.Bound.empty() || llvm::is_contained(Conditions, ""))
    return false;
  if (It.HeaderEncloses) {
    Text.Condition = llvm::join(Conditions, " && ");
    return true;
  }
  const auto *If = cast<IfStmt>(It.Header);
  std::optional<Span> Test =
      Conditions.empty() ? F.spanOfStatements(If, If)
                         : F.Src.spanOf(If->getCond()->getSourceRange());
  if (!Test)
    return false;
  D.Removed.push_back(*Test);
  D.Cleanups.push_back({*Test, llvm::join(Conditions, " || ")});
  return true;
}

/// Whether the text means the same as an argument, ahead of the loop.
static bool canPass(const Expr *E, const VarDecl &Index) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(E->IgnoreParenImpCasts());
  bool NamesIndex = false;
  forEachReference(E, [&](const DeclRefExpr *Ref) {
    NamesIndex |= Ref->getDecl() == &Index;
  });
  return !NamesIndex &&
         !(Call && isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()));
}

/// Whether some use does more than read its value, and so may see a `const`.
static bool showsItsType(const FunctionFacts &F, const VarDecl &Variable) {
  size_t Uses = 0, Reads = 0;
  forEachReference(F.T.Function->getBody(), [&](const DeclRefExpr *Ref) {
    Uses += Ref->getDecl() == &Variable;
  });
  forEachNode(F.T.Function->getBody(), [&](const Stmt *S) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    Reads += Cast && Cast->getCastKind() == CK_LValueToRValue &&
             variableOf(Cast) == &Variable;
  });
  return Uses != Reads;
}

/// Whether a type that is declared after the index has a name that the call
/// takes from the index's declaration or from the step.
static bool hidesType(const FunctionFacts &F, const Iteration &It) {
  llvm::StringSet<> Names = F.otherBuilds().wordsBehind(
      It.Index->getTypeSourceInfo()->getTypeLoc().getSourceRange());
  if (It.Increment)
    Names.insert_range(
        F.otherBuilds().wordsBehind(It.Increment->getSourceRange()).keys());
  const Span Between{
      F.offsetOf(It.Index->getLocation()),
      F.offsetOf((It.Header && It.HeaderEncloses ? It.Header
                                                 : It.Body.back().Statement)
                     ->getEndLoc())};
  return anyNode(F.T.Function->getBody(), [&](const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    return Declaration &&
           llvm::any_of(Declaration->decls(), [&](const Decl *Each) {
             const unsigned At = F.offsetOf(Each->getLocation());
             return isa<TypeDecl, UsingDecl>(Each) &&
                    Between.contains({At, At}) &&
                    Names.contains(cast<NamedDecl>(Each)->getNameAsString());
           });
  });
}

/// A body may not declare the name of its parameter.
static bool redeclaresIndex(const Iteration &It) {
  for (const Step &Each : It.Body)
    if (const auto *Declaration = dyn_cast<DeclStmt>(Each.Statement))
      for (const Decl *Part : Declaration->decls())
        if (isa<NamedDecl>(Part) &&
            cast<NamedDecl>(Part)->getDeclName() == It.Index->getDeclName())
          return true;
  return false;
}

bool Capture::captureLoop(const Iteration &It, Draft &D) {
  if (hidesType(F, It) || redeclaresIndex(It))
    return false;
  for (const Expr *End : {It.First, It.Bound, It.Increment})
    if (End && !canPass(End, *It.Index))
      return false;
  std::optional<LoopText> Placed;
  const ArrayRef<Step> Prelude = findPrelude(F, It);
  if (!llvm::all_of(Prelude, [&](const Step &S) { return canDissolve(F, S); }))
    return false;
  if (It.HeaderEncloses) {
    Placed =
        describeBody(F, Prelude.empty() ? It.Header : Prelude.front().Statement,
                     It.Header, It.enclosed(), D.Planned.Extent);
  } else if (std::optional<Span> Body = F.spanOfStatements(
                 It.Body.front().Statement, It.Body.back().Statement)) {
    Placed = {.Header = {Body->Begin, Body->Begin}, .Body = *Body};
    D.Planned.Extent = *Body;
  }
  if (!Placed)
    return false;
  LoopText &Text = D.Planned.Text.Loop = *Placed;
  Text.Index = typeOfIndex(F, *It.Index);
  if (It.Index->getType().isConstQualified() && showsItsType(F, *It.Index))
    Text.Index.insert(0, "const ");
  if (!isLoop(It.RunBy))
    Text.Grid = freshName("grid");
  if (It.HeaderEncloses)
    D.Removed.push_back(Text.Header);
  for (const Event &E : F.T.eventsIn(It.Events))
    if (It.canReturnAt(E))
      D.Cleanups.push_back({*F.Src.spanOf(E.Loc), "return"});
  std::vector<const Stmt *> Kept{It.First, It.Bound, It.Increment, It.Range};
  llvm::append_range(Kept, It.OtherConditions);
  if (It.Tile)
    Kept.push_back(It.Tile->Base->getInit());
  for (const Step &Each : Prelude)
    Kept.push_back(Each.Statement);
  for (const Stmt *Each : Kept)
    forEachNode(Each, [&](const Stmt *S) {
      D.Named.insert(isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr);
    });
  if (isWholeKernel(It.RunBy))
    return !It.Bound || captureBoundTest(F, It, D);
  if (!It.First && !Prelude.empty())
    return false;
  if (!It.First && !It.Range)
    D.Named.insert(It.Index);
  D.MayFault |= It.Increment && F.mayFault(It.Increment);
  if (It.Declarations) {
    std::optional<Span> Own = F.Src.spanOf(It.Declarations->getSourceRange());
    if (!Own || F.text().slice(Own->Begin, Own->End).contains('\n'))
      return false;
    Text.Declarations = F.text().slice(Own->Begin, Own->End);
    forEachReference(It.Declarations, [&](const DeclRefExpr *Ref) {
      D.Named.insert(variableOf(Ref));
    });
  }
  if (It.testsLast()) {
    Span Tail{Text.Body.End, D.Planned.Extent.End};
    StringRef Words = F.text().slice(Tail.Begin, Tail.End);
    // The bound is computed ahead of a body that might have made it valid.
    if (Words.contains("//") || Words.contains("/*") || F.mayFault(It.Bound) ||
        F.Src.isInMacro(withoutAttributes(It.Header)->getBeginLoc()) ||
        F.Src.isInMacro(It.enclosed()->getEndLoc()))
      return false;
    D.Removed.push_back(Tail);
  }
  if (isa<WhileStmt, DoStmt>(withoutAttributes(It.Header))) {
    std::optional<Span> Bump = F.spanOfStatements(It.Bump, It.Bump);
    if (!Bump)
      return false;
    D.Removed.push_back(*Bump);
    D.Cleanups.push_back({*Bump, ""});
  }
  return captureRange(F, It, Text) &&
         (!It.Tile || removeTile(F, *It.Tile, D)) &&
         (!F.T.GenericVariables.contains(It.Index) ||
          writtenTypeOf(F, *It.Index));
}

void Capture::captureTeam(const Sharing &Found, Draft &D) {
  std::vector<std::string> &Compared = D.Planned.Text.Loop.Compared;
  for (const Expr *Each : Found.Compared) {
    std::string Text = F.Src.textOf(Each->getSourceRange())->str();
    if (!llvm::is_contained(Compared, Text))
      Compared.push_back(Text);
  }
  llvm::append_range(Compared, Found.ComparedAxes);
}

} // namespace cuda_vectorize
