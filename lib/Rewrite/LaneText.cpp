// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Captures the statements that run for each lane of a chunk.

#include "Capture.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_vectorize {

/// As a call's argument, where a comma would part it.
static std::optional<std::string> spellArgument(const FunctionFacts &F,
                                                const Expr *E) {
  const std::optional<StringRef> Text = F.Src.textOf(E->getSourceRange());
  return Text && !Text->contains('\n') && !Text->contains("//")
             ? std::optional(Text->str())
             : std::nullopt;
}

/// The lanes of a chunk, in a way that suits each instantiation if there is
/// one.
static std::string spellLanes(const FunctionFacts &F, const Iteration &It,
                              const Site &Leader) {
  const Expr *Base = cast<ArraySubscriptExpr>(Leader.Handle)->getBase();
  const std::optional<std::string> Text = spellArgument(F, Base);
  const bool IsVisible = !anyNode(Base, [&](const Stmt *S) {
    const auto *Named = dyn_cast_or_null<VarDecl>(namedBy(S));
    return (Named && It.owns(*Named)) || isa<ExplicitCastExpr, CallExpr>(S);
  });
  if (!F.hasFixedType(Leader.Handle) && Text && IsVisible)
    return llvm::formatv("{0} / sizeof({1}[0])", WidestWord, *Text);
  return std::to_string(WidestWord / F.sizeOf(Leader.Type));
}

/// Whether it has only a type ahead of its name, and no macro adds to that or
/// follows the name.
static bool isSpelledOut(const FunctionFacts &F, const DeclStmt &S) {
  const SourceLocation Name = S.getSingleDecl()->getLocation();
  const std::optional<Token> Before =
      F.Src.tokenBefore(F.Src.place(S.getBeginLoc()));
  const std::optional<Token> After =
      Lexer::findNextToken(Name, F.Src.manager(), F.Context.getLangOpts());
  const llvm::StringSet<> Words =
      F.otherBuilds().wordsBehind({S.getBeginLoc(), Name});
  return llvm::none_of(
             ArrayRef<StringRef>{"static", "register", "typedef", "volatile"},
             [&](StringRef Each) { return Words.contains(Each); }) &&
         Name.isFileID() && Before && Before->isNot(tok::raw_identifier) &&
         After &&
         After->isOneOf(tok::equal, tok::semi, tok::l_brace, tok::l_paren);
}

/// Parts `float sum = 0;` into the lanes' array and an assignment.
static bool captureDeclaration(const FunctionFacts &F, const DeclStmt &S,
                               LaneText &Text) {
  const auto *Variable = cast<VarDecl>(S.getSingleDecl());
  const std::optional<Span> Head =
      F.Src.spanOf({S.getBeginLoc(), Variable->getLocation()});
  std::optional<StringRef> Type = F.Src.textOf(
      Variable->getTypeSourceInfo()->getTypeLoc().getSourceRange());
  const std::string Printed =
      Variable->getType().getCanonicalType().getUnqualifiedType().getAsString(
          F.Context.getPrintingPolicy());
  if (Variable->getType()->getContainedAutoType())
    Type = Variable->getType()->isBuiltinType() && F.hasFixedType(*Variable)
               ? std::optional<StringRef>(Printed)
               : std::nullopt;
  if (!Head || !Type || !isSpelledOut(F, S) ||
      isa<ParenType>(Variable->getType().getLocalUnqualifiedType()))
    return false;
  Text.Declarator = *Head;
  Text.Type = *Type;
  Text.Declared = Variable->getName();
  const auto *Default = dyn_cast_or_null<CXXConstructExpr>(Variable->getInit());
  // To assign `{}` to a class is not to initialize it so.
  if (Default && Default->isListInitialization() &&
      !isa<CXXTemporaryObjectExpr>(Default) && !Variable->isDirectInit())
    return false;
  Text.OnlyDeclares =
      !Variable->hasInit() || (Default && Default->getNumArgs() == 0 &&
                               !isa<CXXTemporaryObjectExpr>(Default));
  // `float sum{0};` is assigned `float{0}`, which takes a type of one word.
  Text.OnlyDeclares &= Variable->getInitStyle() != VarDecl::ListInit;
  Text.IsDirect = Variable->isDirectInit() && !Text.OnlyDeclares;
  return !Text.IsDirect ||
         (isValidAsciiIdentifier(*Type) && *Type != Text.Declared &&
          !F.otherBuilds().mayBeMacro(*Type) && !F.Src.macroNamed(*Type));
}

static bool captureVariables(const FunctionFacts &F, const LaneBody &Lanes,
                             const LaneStatement &Each, LaneText &Text) {
  return !anyNode(Each.Own->Statement, [&](const Stmt *S) {
    const auto *Named = dyn_cast_or_null<VarDecl>(namedBy(S));
    const bool IsVarying = Lanes.Varying.contains(Named);
    if (!IsVarying && !Lanes.Consecutive.contains(Named))
      return false;
    const std::optional<Span> Name = F.Src.spanOf(S->getSourceRange());
    if (Name && llvm::any_of(Each.Rows, [&](SiteId Id) {
          return F.spanOf(Id)->contains(*Name) &&
                 (F.T.Sites[Id].Hint || S->getBeginLoc().isFileID());
        }))
      return false;
    if (!Name || S->getBeginLoc().isMacroID())
      return true;
    (IsVarying ? Text.Varying : Text.Consecutive).push_back(*Name);
    return false;
  });
}

static bool captureTest(const FunctionFacts &F, Condition Taken,
                        OperandText &Row) {
  const Expr *Test = Taken.Test->IgnoreParenImpCasts();
  const auto *Op = dyn_cast<BinaryOperator>(Test);
  const std::optional<std::string> Text = spellArgument(F, Test);
  if (!Text || (Op && Op->isCommaOp()) ||
      F.otherBuilds().ofTokensIn(Test) != Variation::None)
    return false;
  Row.Condition = (Taken.Outcome ? ".when(" : ".unless(") + *Text + ")";
  return true;
}

bool Capture::captureRow(const Iteration &It, SiteId Id, OperandText &Text) {
  const Site &S = F.T.Sites[Id];
  const auto *Subscript = cast<ArraySubscriptExpr>(S.Handle);
  const auto *Index =
      dyn_cast<BinaryOperator>(Subscript->getIdx()->IgnoreImpCasts());
  const std::optional<std::string> Base =
                                       spellArgument(F, Subscript->getBase()),
                                   First =
                                       spellArgument(F, Subscript->getIdx());
  const std::optional<Use> Own =
      S.Hint ? useOfHint(F, S) : Use{.Handle = *F.spanOf(Id)};
  // The subscript may be the argument of a macro that stands for the hint.
  const SourceLocation Close = Subscript->getRBracketLoc();
  if (!Base || !First || !Own || (Index && Index->isCommaOp()) ||
      (Close.isMacroID() &&
       !(S.Hint && isWrittenInPlace(Close, F.Src.manager()))) ||
      !F.ownsItsText(Id))
    return false;
  Text = {.Name = freshName(nameOfElements(F, S) + "_" +
                            It.Index->getName().trim('_').str()),
          .Pointer = *Base,
          .Index = *First,
          .IsConst = S.Type.isConstQualified() && F.hasFixedType(S.Handle),
          .Uses = {*Own}};
  return true;
}

bool Capture::captureLanes(const Iteration &It, const LaneBody &Lanes,
                           SiteId Leader, Draft &D) {
  if (!captureLoop(It, D))
    return false;
  ChunkText &Chunk =
      D.Planned.Text.Chunk = {.Name = freshName("chunk"),
                              .Lane = freshName("k"),
                              .Lanes = spellLanes(F, It, F.T.Sites[Leader])};
  auto Next = D.Planned.Operands.begin();
  for (const LaneStatement &Each : Lanes.Statements) {
    const Stmt *S = Each.Own->Statement;
    const std::optional<Span> Whole = F.spanOfStatements(S, S);
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    if (!Whole || isa<AttributedStmt>(S))
      return false;
    LaneText &Text = Chunk.Statements.emplace_back(
        LaneText{.Whole = *Whole,
                 .NeedsBraces =
                     !Each.In->HasBraces && (Declaration || !Each.Rows.empty()),
                 .Rows = Each.Rows.size()});
    if ((Declaration && !captureDeclaration(F, *Declaration, Text)) ||
        !captureVariables(F, Lanes, Each, Text))
      return false;
    for (SiteId Id : Each.Rows)
      if (OperandText &Row = Next++->Text;
          !captureRow(It, Id, Row) ||
          (F.T.Sites[Id].Scope != Each.In->Scope &&
           !captureTest(F, F.T.Scopes[F.T.Sites[Id].Scope].Taken, Row)))
        return false;
  }
  return true;
}

} // namespace cuda_vectorize
