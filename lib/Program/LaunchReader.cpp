// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds where a launch can take another grid and one more argument.

#include "LaunchReader.h"
#include "Grids.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/GlobalNames.h"
#include "cuda-vectorize/Analysis/IncludePlace.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Cost/CostModel.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;

namespace cuda_vectorize {

std::optional<ListEnd> endOfList(SourceLocation Close, bool IsEmpty,
                                 const Decl &User, const Source &Src) {
  IncludePlace Include = findIncludePlace(User, Src);
  if (Close.isInvalid() || Close.isMacroID() || !Src.isInProject(Close) ||
      Include.IsNested || !Include.ClashingMacro.empty())
    return std::nullopt;
  std::optional<Token> Last = Src.tokenBefore(Close);
  if (!Last ||
      Src.findDirective({Last->getLocation().getLocWithOffset(-1), Close})
          .isValid() ||
      (IsEmpty && Last->isNot(tok::l_paren)))
    return std::nullopt;
  return ListEnd{Src.locate(Last->getEndLoc()), IsEmpty, Include.Offset};
}

LaunchReader::LaunchReader(const FunctionDecl &Function, const Source &Src)
    : Function(Function), Src(Src), SM(Src.manager()),
      Parents(Function.getBody()),
      MayJumpIntoBlocks(
          Src.buildsAt(Function.getLocation()).mayJumpIntoBlocks(Function)) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  forEachNode((Pattern ? Pattern : &Function)->getBody(), [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CUDAKernelCallExpr>(S);
        Call &&
        (Pattern || !canRepeatGrid(*Call, Call->getConfig()->getArg(0), Src)))
      NamedGrids.push_back(Src.manager().getFileLoc(Call->getBeginLoc()));
  });
  llvm::sort(NamedGrids, [&](SourceLocation A, SourceLocation B) {
    return Src.manager().isBeforeInTranslationUnit(A, B);
  });
  NamedGrids.erase(llvm::unique(NamedGrids), NamedGrids.end());
  forEachNode(outermostFunctionOf(Function).getBody(), [&](const Stmt *S) {
    if (const auto *Text = dyn_cast<StringLiteral>(S);
        Text && Text->getCharByteWidth() == 1)
      for (SourceLocation Part :
           ArrayRef(Text->tokloc_begin(), Text->tokloc_end()))
        if (Src.manager().isWrittenInScratchSpace(
                Src.manager().getSpellingLoc(Part)))
          Quoted.push_back(Text->getString());
  });
}

/// Whether no directive or empty macro lets another build's argument differ in
/// extent. `Call` is the text of the call.
static bool isWholeArgument(Span Argument, Span Call, StringRef File) {
  const std::string Ahead = File.slice(Call.Begin, Argument.Begin).str(),
                    Behind = File.slice(Argument.End, Call.End).str();
  const std::vector<Word> Before = lexWords(Ahead), After = lexWords(Behind);
  return !File.slice(Argument.Begin, Argument.End).contains('#') &&
         !Before.empty() && Before.back().Kind != tok::raw_identifier &&
         !After.empty() && After.front().Kind == tok::comma;
}

/// Whether a block could take the statement's place.
static bool standsAlone(const Stmt *S, const Stmt *Parent) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return If->getInit() != S;
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return For->getBody() == S;
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Parent))
    return For->getBody() == S;
  return isa<CompoundStmt, WhileStmt, DoStmt, SwitchCase, LabelStmt>(Parent);
}

/// Whether the launch is written in one piece: plainly, in a macro's argument,
/// or in the definition that `Src` looks into.
bool LaunchReader::isEditable(const CallExpr &Call) const {
  const SourceLocation Begin = Call.getBeginLoc(), End = Call.getRParenLoc();
  if (Begin.isFileID())
    return End.isFileID();
  const FileID Own = SM.getFileID(SM.getExpansionLoc(Function.getLocation()));
  SmallString<32> Buffer;
  const StringRef Name = Lexer::getSpelling(SM.getSpellingLoc(Begin), Buffer,
                                            SM, Src.context().getLangOpts());
  return llvm::all_of(ArrayRef{Begin, End},
                      [&](SourceLocation Loc) {
                        return SM.getSpellingLoc(Loc) == placeOf(Loc) &&
                               SM.getFileID(placeOf(Loc)) == Own &&
                               (!Src.isInDefinition() || !Src.isInMacro(Loc));
                      }) &&
         (Src.isInDefinition() || Src.spanOf({Begin, End})) &&
         Src.buildsAt(Begin).ofToken(Begin) == Variation::None &&
         llvm::none_of(Quoted,
                       [&](StringRef Text) { return Text.contains(Name); });
}

/// Whether the macro has one launch, to which it gives one parameter as the
/// grid and `...` as the last arguments, and does nothing else with those.
static bool onlyPassesOn(const MacroInfo &Macro, SourceLocation Close) {
  const ArrayRef<Token> Text = Macro.tokens();
  auto IsChevrons = [](const Token &Each) {
    return Each.is(tok::lesslessless);
  };
  auto UsesOf = [&](const Token &Parameter) {
    return llvm::count_if(Text, [&](const Token &Each) {
      return Each.getIdentifierInfo() == Parameter.getIdentifierInfo();
    });
  };
  auto NumberOf = [&](const Token &Each) {
    return Macro.getParameterNum(Each.getIdentifierInfo());
  };
  const ArrayRef<Token> Launch =
      Text.drop_until(IsChevrons).take_until([&](const Token &Each) {
        return Each.getLocation() == Close;
      });
  // The shortest is `<<<g, b>>>(__VA_ARGS__`.
  if (!Macro.isVariadic() || llvm::count_if(Text, IsChevrons) != 1 ||
      Launch.size() < 7)
    return false;
  const bool IsEnclosed =
      Launch[1].is(tok::l_paren) && Launch[3].is(tok::r_paren);
  const Token &Grid = Launch[IsEnclosed ? 2 : 1];
  const int Rest = static_cast<int>(Macro.getNumParams()) - 1;
  return Launch[IsEnclosed ? 4 : 2].is(tok::comma) && NumberOf(Grid) >= 0 &&
         UsesOf(Grid) == 1 && NumberOf(Launch.back()) == Rest &&
         UsesOf(Launch.back()) == 1 &&
         Launch.end()[-2].isOneOf(tok::l_paren, tok::comma);
}

/// `LAUNCH(kernel, grid, block, a, b)` is edited where it is used.
std::optional<Launch> LaunchReader::describeUse(const CallExpr &Call,
                                                const Expr *Grid) const {
  const SourceLocation Close = Call.getRParenLoc();
  const CharSourceRange Use = SM.getImmediateExpansionRange(Close);
  if (Use.getBegin().isMacroID() || Call.getNumArgs() == 0 ||
      !SM.isMacroArgExpansion(
          Call.getArg(Call.getNumArgs() - 1)->getEndLoc()) ||
      SM.getFileID(Use.getBegin()) !=
          SM.getFileID(SM.getExpansionLoc(Function.getLocation())) ||
      Src.findDirective(Use.getAsRange()).isValid() ||
      Src.buildsAt(Close).ofToken(Close) != Variation::None)
    return std::nullopt;
  const MacroInfo *Macro =
      Src.macroNamed(Src.wordsOf(Close).front().Text, Close);
  const Expr *Given = Grid->IgnoreUnlessSpelledInSource()->IgnoreParens();
  const std::optional<ListEnd> Arguments =
      endOfList(Use.getEnd(), /*IsEmpty=*/false, Function, Src);
  const std::optional<Span> Text = Src.spanOf(Given->getSourceRange());
  if (!Macro || !onlyPassesOn(*Macro, SM.getSpellingLoc(Close)) || !Arguments ||
      !Text || !canRepeatGrid(Call, Given, Src))
    return std::nullopt;
  return Launch{.Arguments = *Arguments,
                .Grid = *Text,
                .Size = guessGridSize(Call, Grid)};
}

std::optional<Launch> LaunchReader::describe(const CallExpr &Call,
                                             const Expr *Grid) const {
  const SourceLocation Begin = Call.getBeginLoc();
  // There may be a comma in it, and then the block.
  if (Src.buildsAt(Begin).ofToken(Grid->getEndLoc()) == Variation::Anything)
    return std::nullopt;
  if (isa<CUDAKernelCallExpr>(Call) && SM.isMacroArgExpansion(Begin) &&
      SM.isMacroBodyExpansion(Call.getRParenLoc()))
    return describeUse(Call, Grid);
  auto View = Src.lookInto(SM.isMacroBodyExpansion(Begin) ? SM.getFileID(Begin)
                                                          : FileID());
  if (!isEditable(Call) || mayChangeBeforeLaunch(Call, Grid))
    return std::nullopt;
  const SourceRange Text{placeOf(Begin), placeOf(Call.getRParenLoc())};
  std::optional<ListEnd> Arguments =
      endOfList(Text.getEnd(), Call.getNumArgs() == 0, Function, Src);
  std::optional<Span> GridText = Src.spanOf(Grid->getSourceRange());
  if (!Arguments || !GridText || Src.findDirective(Text).isValid() ||
      *SM.getCharacterData(Grid->getBeginLoc()) == '{' ||
      GridText->Begin <= SM.getFileOffset(Text.getBegin()) ||
      GridText->End > SM.getFileOffset(Text.getEnd()))
    return std::nullopt;
  // A macro that has only a part of the launch may do more with the grid.
  const StringRef File = SM.getBufferData(SM.getFileID(Text.getEnd()));
  const StringRef Ahead =
      File.slice(SM.getFileOffset(Text.getBegin()), GridText->Begin);
  if (Ahead.count('(') != Ahead.count(')') + !isa<CUDAKernelCallExpr>(Call) ||
      !isWholeArgument(
          *GridText,
          {SM.getFileOffset(Text.getBegin()), SM.getFileOffset(Text.getEnd())},
          File))
    return std::nullopt;
  Launch Result{.Arguments = *Arguments,
                .Grid = *GridText,
                .Size = guessGridSize(Call, Grid)};
  if (!Src.isInDefinition())
    return canRepeatGrid(Call, Grid, Src) ||
                   (!Grid->getType()->isPointerType() && nameGrid(Call, Result))
               ? std::optional(Result)
               : std::nullopt;
  if (const MacroInfo *Macro = Src.macroNamed(
          Lexer::getImmediateMacroName(Begin, SM, Src.context().getLangOpts()),
          Begin);
      !Macro || llvm::any_of(Macro->params(), [](const IdentifierInfo *Each) {
        return llvm::is_contained(
            {"cuvec", "shrink", "shrink_from", "per_thread", "Grid"},
            Each->getName());
      }))
    return std::nullopt;
  // Other expansions have other arguments, of which one may be none at all.
  return !anyNode(Grid,
                  [&](const Stmt *S) {
                    return SM.isMacroArgExpansion(S->getBeginLoc());
                  }) &&
                 !File.take_front(Arguments->Where.Offset)
                      .ends_with("__VA_ARGS__") &&
                 canRepeatGrid(Call, Grid, Src, /*InMacro=*/true)
             ? std::optional(Result)
             : std::nullopt;
}

/// Whether a statement ends just before `S`, also where a macro makes it.
static bool followsStatement(const Stmt *S, const CompoundStmt &Block,
                             const Token &Before, const Source &Src) {
  const auto *Own = llvm::find(Block.body(), S);
  return Before.isOneOf(tok::semi, tok::l_brace, tok::r_brace) ||
         (Own != Block.body_begin() &&
          Src.placeOfEnd(Own[-1]->getEndLoc()) == Before.getLocation() &&
          Src.buildsAt(S->getBeginLoc()).ofToken(Own[-1]->getEndLoc()) ==
              Variation::None);
}

/// Finds the room and a name for a variable that holds the grid.
bool LaunchReader::nameGrid(const CallExpr &Call, Launch &Result) const {
  const SourceLocation Begin = placeOf(Call.getBeginLoc());
  const Stmt *Whole = &Call, *Parent = Parents.getParent(Whole);
  for (; isa_and_nonnull<FullExpr>(Parent); Parent = Parents.getParent(Whole))
    Whole = Parent;
  std::optional<Token> End = Lexer::findNextToken(
      placeOf(Call.getRParenLoc()), SM, Src.context().getLangOpts());
  if (!Parent || !standsAlone(Whole, Parent) || !End || End->isNot(tok::semi))
    return false;
  Result.Statement = {SM.getFileOffset(Begin),
                      SM.getFileOffset(End->getEndLoc())};
  StringRef File = SM.getBufferData(SM.getFileID(Begin));
  std::optional<Token> Before = Src.tokenBefore(Begin);
  // A macro may do anything with the tokens around its argument.
  const bool IsInMacro = Call.getBeginLoc().isMacroID();
  if (IsInMacro && (!Before || Before->isOneOf(tok::l_paren, tok::comma)))
    return false;
  // No jump may pass the new declaration, and no pragma take it for the launch.
  Result.NeedsBraces =
      !Before || !isa<CompoundStmt>(Parent) ||
      !followsStatement(Whole, *cast<CompoundStmt>(Parent), *Before, Src) ||
      isa_and_nonnull<SwitchStmt>(Parents.getParent(Parent)) || IsInMacro ||
      MayJumpIntoBlocks || !isa<CUDAKernelCallExpr>(Call);
  const size_t Ordinal =
      llvm::partition_point(NamedGrids,
                            [&](SourceLocation Other) {
                              return SM.isBeforeInTranslationUnit(Other, Begin);
                            }) -
      NamedGrids.begin();
  Result.GridType = spellGlobal("dim3", Function);
  Result.GridName = "full_grid" + (Ordinal ? std::to_string(Ordinal + 1) : "");
  while (File.contains(Result.GridName))
    Result.GridName += "_";
  return true;
}

/// Nothing unless that text is the grid of this kernel in every build, and is
/// never made a string.
std::optional<GridText>
LaunchReader::findGrid(const CUDAKernelCallExpr &Call) const {
  const Expr *Grid = Call.getConfig()->getArg(0);
  std::optional<Span> Name = Src.spanOf(Call.getCallee()->getSourceRange()),
                      Text = Src.spanOf(Grid->getSourceRange());
  IncludePlace Include = findIncludePlace(Function, Src);
  SourceLocation At = Call.getBeginLoc();
  Builds &Others = Src.buildsAt(At);
  if (!Name || !Text ||
      anyNode(Call.getCallee(), llvm::IsaPred<SubstNonTypeTemplateParmExpr>) ||
      !isWrittenInPlace(At, SM) ||
      SM.getFileID(SM.getFileLoc(At)) !=
          SM.getFileID(SM.getExpansionLoc(Function.getLocation())) ||
      SM.getBufferData(SM.getFileID(SM.getFileLoc(At)))
              .slice(Name->End, Text->Begin)
              .trim() != "<<<" ||
      !isWholeArgument(
          *Text,
          {Name->Begin, SM.getFileOffset(SM.getFileLoc(Call.getRParenLoc()))},
          SM.getBufferData(SM.getFileID(SM.getFileLoc(At)))) ||
      *SM.getCharacterData(Grid->getBeginLoc()) == '{' || Include.IsNested ||
      !Include.ClashingMacro.empty() ||
      std::max({Others.ofName(*Call.getDirectCallee()), Others.ofToken(At),
                Others.ofLookup(*Call.getCallee()->IgnoreParenImpCasts())}) !=
          Variation::None)
    return std::nullopt;
  llvm::StringSet<> Macros =
      At.isMacroID() ? Others.wordsBehind(At) : llvm::StringSet<>();
  for (StringRef Each : Macros.keys())
    if (const MacroInfo *Macro = Src.macroNamed(Each, At);
        Macro && llvm::any_of(Macro->tokens(), [](const Token &Part) {
          return Part.is(tok::hash);
        }))
      return std::nullopt;
  return GridText{
      {Src.locate(At).File, Text->Begin}, Text->End, Include.Offset};
}

} // namespace cuda_vectorize
