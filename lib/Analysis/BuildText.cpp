// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which macros and `#if`s another build may read otherwise.

#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace cuda_vectorize {

using enum Variation;

/// Each file that includes a header may prepare for it in its own way.
bool Builds::isFromIncluder(SourceLocation Declared) const {
  const SourceManager &SM = Src.manager();
  Declared = SM.getExpansionLoc(Declared);
  return Declared.isValid() && SM.isWrittenInMainFile(Declared) &&
         !SM.isWrittenInMainFile(User) &&
         SM.isBeforeInTranslationUnit(Declared, User);
}

bool Builds::isConditional(SourceLocation Declared) const {
  const SourceManager &SM = Src.manager();
  Declared = SM.getExpansionLoc(Declared);
  if (Declared.isInvalid())
    return false;
  if (!SM.getFileEntryRefForID(SM.getFileID(Declared)))
    return true; // The command line, or the compiler itself.
  SourceRange Branch = Src.branchAround(Declared);
  return Branch.isValid() &&
         !SM.isPointWithin(User, Branch.getBegin(), Branch.getEnd());
}

/// Whether the macro is a formula of integers, as a bound or a count is.
static bool isInteger(const MacroInfo &Macro) {
  auto IsInteger = [](const Token &Each) {
    return Each.is(tok::numeric_constant) && Each.getLiteralData() &&
           !StringRef(Each.getLiteralData(), Each.getLength()).contains('.');
  };
  return Macro.isObjectLike() && llvm::any_of(Macro.tokens(), IsInteger) &&
         llvm::all_of(Macro.tokens(), [&](const Token &Each) {
           return !Each.isLiteral() || IsInteger(Each);
         });
}

Variation Builds::ofMacro(StringRef Name, SourceLocation Defined) const {
  const SkippedDeclarations::Alternatives &Others = Src.skipped()[Name];
  const MacroInfo *Macro = Src.macroNamed(Name);
  if (Macro && Macro->getNumParams() == 1 && Src.skipped().wrapsLoad(Name))
    return Src.skipped()["__ldg"].AsMacro;
  // No command line gives a loop's header, so those in sight are all there are.
  const bool IsLoopHeader = Macro && Src.isInProject(Defined) &&
                            Macro->getDefinitionLoc() <= Defined &&
                            Defined <= Macro->getDefinitionEndLoc() &&
                            !Macro->tokens_empty() &&
                            Macro->getReplacementToken(0).is(tok::kw_for) &&
                            definitionsOfMacro(Name, Src).size() == 1;
  const bool IsChosen = !IsLoopHeader && isConditional(Defined);
  Variation Found =
      std::max({Others.AsMacro, Others.AsDeclaration,
                IsChosen || isFromIncluder(Defined) ? Values : None});
  // What a library's `assert` does in another build is not in sight.
  if (Macro && Others.MayBeNoInteger && isInteger(*Macro))
    return Anything;
  return Found != None && Src.manager().isInSystemHeader(Defined) && Macro &&
                 Macro->isFunctionLike() && Name != "offsetof" &&
                 !namesArithmetic(Name)
             ? Anything
             : Found;
}

/// Of the project's macros that a text uses, however indirectly.
Variation Builds::ofMacrosIn(SourceRange Range) const {
  Variation Found = None;
  llvm::StringSet<> Names = wordsBehind(Range);
  for (StringRef Name : Names.keys())
    if (const MacroInfo *Macro = Src.userMacro(Name, Range.getBegin()))
      Found = std::max(Found, ofMacro(Name, Macro->getDefinitionLoc()));
  return Found;
}

Variation Builds::ofTokensIn(const Stmt *Code) {
  Variation Found = None;
  forEachNode(Code, [&](const Stmt *S) {
    if (!Src.manager().isInSystemMacro(S->getBeginLoc()))
      Found = std::max(Found, ofToken(S->getBeginLoc()));
  });
  return Found;
}

Variation Builds::ofToken(SourceLocation Loc) {
  const SourceManager &SM = Src.manager();
  Variation Found = None;
  for (; Loc.isMacroID(); Loc = SM.getImmediateMacroCallerLoc(Loc)) {
    // For an argument, this is the parameter in the macro's body.
    SourceLocation InBody = SM.isMacroArgExpansion(Loc)
                                ? SM.getImmediateExpansionRange(Loc).getBegin()
                                : Loc;
    SourceLocation Defined = SM.getSpellingLoc(InBody);
    if (SM.isWrittenInScratchSpace(Defined)) { // Pasted from any of the words.
      // Another number is a number, but another name may stand for anything.
      const Variation Words = ofMacrosIn(Loc);
      Found = std::max(Found,
                       Words == None || isDigit(*SM.getCharacterData(Defined))
                           ? Words
                           : Anything);
      continue;
    }
    Found =
        std::max(Found, ofMacro(Lexer::getImmediateMacroName(
                                    InBody, SM, Src.context().getLangOpts()),
                                Defined));
  }
  return Found;
}

/// What another build adds to the end of a text lies outside its range here.
SourceRange Builds::throughNextToken(SourceRange Text) const {
  std::optional<Token> Next = Lexer::findNextToken(
      Src.manager().getExpansionRange(Text.getEnd()).getEnd(), Src.manager(),
      Src.context().getLangOpts());
  // One past the `#` of a directive, so that the range holds it.
  return {Text.getBegin(), !Next                 ? Text.getEnd()
                           : Next->is(tok::hash) ? Next->getEndLoc()
                                                 : Next->getLocation()};
}

bool Builds::mayHaveMoreText(SourceRange Text) {
  return findUnseenCode(throughNextToken(Text)).isValid();
}

bool dropsText(const MacroInfo &Macro) {
  return Macro.tokens_empty() ||
         llvm::any_of(Macro.params(), [&](const IdentifierInfo *Each) {
           return llvm::none_of(Macro.tokens(), [&](const Token &Part) {
             return Part.getIdentifierInfo() == Each;
           });
         });
}

/// Whether the words begin with a call such as `CHOOSE(SIZE, n)`, of a macro
/// that is a formula in every build, and that leaves out only constants here.
static bool dropsOnlyConstants(ArrayRef<Word> Call, const MacroInfo *Caller,
                               SourceLocation At, const Source &Src) {
  const StringRef Name = Call.consume_front().Text;
  const MacroInfo *Macro = Src.userMacro(Name, At);
  if (!Macro || Macro->getNumTokens() != 1 || Macro->isVariadic() ||
      Src.skipped()[Name].AsMacro != Variation::Values)
    return false;
  const int Kept =
      Macro->getParameterNum(Macro->getReplacementToken(0).getIdentifierInfo());
  const ArrayRef<Word> List = leadingGroup(Call);
  auto IsConstant = [&](const Word &Each) {
    const MacroInfo *Own = Src.userMacro(Each.Text, At);
    return Each.Kind == tok::numeric_constant ||
           (Own && !dropsText(*Own) && Src.skipped().isPlain(Each.Text) &&
            Src.skipped()[Each.Text].AsMacro != Variation::Anything &&
            !(Caller &&
              Caller->getParameterNum(
                  Src.log().Macros->getIdentifierInfo(Each.Text)) >= 0));
  };
  return Kept >= 0 && List.size() == 2 * Macro->getNumParams() + 1 &&
         llvm::all_of(llvm::seq<int>(Macro->getNumParams()), [&](int K) {
           return (K == 0 || List[2 * K].Kind == tok::comma) &&
                  (K == Kept || IsConstant(List[2 * K + 1]));
         });
}

/// Of a macro that leaves no token here of itself or of an argument, or that
/// holds such a macro.
Variation Builds::ofEmptyMacro(StringRef Name, SourceLocation At,
                               unsigned Depth) const {
  constexpr unsigned DeepestMacro = 16;
  const MacroInfo *Macro = Src.userMacro(Name, At);
  if (!Macro)
    return None;
  Variation Found =
      dropsText(*Macro) ? ofMacro(Name, Macro->getDefinitionLoc()) : None;
  for (const Token &Each : Macro->tokens())
    if (const IdentifierInfo *Inner = Each.getIdentifierInfo();
        Inner && Inner->getName() != Name && Depth != DeepestMacro)
      if (const Variation Own = ofEmptyMacro(Inner->getName(), At, Depth + 1);
          Own > Found &&
          !dropsOnlyConstants(
              Src.wordsOf({Each.getLocation(), Macro->getDefinitionEndLoc()}),
              Macro, At, Src))
        Found = Own;
  return Found;
}

SourceLocation Builds::findUnseenCode(SourceRange Range) {
  const SourceManager &SM = Src.manager();
  if (SourceLocation Directive = Src.findDirective(Range); Directive.isValid())
    return Directive;
  auto [File, Begin] = SM.getDecomposedExpansionLoc(Range.getBegin());
  if (File.isInvalid() || !Src.isInProject(Range.getBegin()))
    return {};
  auto [It, IsNew] = EmptyMacros.try_emplace(File);
  std::vector<unsigned> &Uses = It->second;
  if (IsNew) {
    const char *Start = SM.getBufferData(File).data();
    const std::vector<Word> All = Src.wordsOf(File);
    bool IsTested = false;
    for (const Word &Each : All) {
      const ArrayRef<Word> Rest = ArrayRef(All).drop_front(&Each - All.data());
      if (Each.StartsLine)
        IsTested = dividesBranches(Rest);
      unsigned Offset = Each.Text.data() - Start;
      const SourceLocation At = SM.getComposedLoc(File, Offset);
      if (Each.Kind == tok::raw_identifier && !IsTested &&
          ((ofEmptyMacro(Each.Text, At) != None &&
            !dropsOnlyConstants(Rest, nullptr, At, Src)) ||
           !leadingChoice(Rest, At).empty()))
        Uses.push_back(Offset);
    }
  }
  auto Next = llvm::lower_bound(Uses, Begin);
  return Next != Uses.end() &&
                 *Next <= SM.getFileOffset(
                              SM.getExpansionRange(Range.getEnd()).getEnd())
             ? SM.getComposedLoc(File, *Next)
             : SourceLocation();
}

bool Builds::mayBeMacro(StringRef Name) const {
  return Src.log().Macros->getIdentifierInfo(Name)->hadMacroDefinition() ||
         Src.skipped()[Name].AsMacro != None;
}

llvm::StringSet<> Builds::wordsBehind(SourceRange Range) const {
  return wordsBehind(Src.wordsOf(Range), Range.getBegin());
}

llvm::StringSet<> Builds::wordsBehind(ArrayRef<Word> Words,
                                      SourceLocation At) const {
  SmallVector<StringRef> Pending;
  for (const Word &Each : Words)
    if (Each.Kind == tok::raw_identifier)
      Pending.push_back(Each.Text);
  llvm::StringSet<> Found;
  auto AddPasted = [&] {
    llvm::copy_if(Src.skipped().macrosPastedFrom(Found),
                  std::back_inserter(Pending),
                  [&](StringRef Name) { return !Found.contains(Name); });
    return !Pending.empty();
  };
  while (!Pending.empty() || AddPasted()) {
    StringRef Name = Pending.pop_back_val();
    if (!Found.insert(Name).second)
      continue;
    llvm::append_range(Pending, Src.skipped()[Name].MacroWords);
    const MacroInfo *Macro = Src.userMacro(Name, At);
    if (!Macro)
      continue;
    for (const Token &Each : Macro->tokens())
      if (const IdentifierInfo *Inner = Each.getIdentifierInfo();
          Inner && Macro->getParameterNum(Inner) < 0)
        Pending.push_back(Inner->getName());
      else if (Each.is(tok::hashhash))
        Found.insert("##");
  }
  return Found;
}

bool Builds::mayDefineOtherwise(StringRef Name, SourceLocation At) const {
  const MacroInfo *Macro = Src.userMacro(Name, At);
  return Macro ? ofMacro(Name, Macro->getDefinitionLoc()) != None
               : Src.skipped()[Name].AsMacro != None;
}

bool Builds::mayJumpIntoBlocks(const FunctionDecl &Function) const {
  const Stmt *Body = Function.getBody();
  llvm::DenseSet<const Stmt *> OfSwitches;
  return wordsBehind(Body->getSourceRange()).contains("goto") ||
         anyNode(Body, [&](const Stmt *S) {
           if (const auto *Switch = dyn_cast<SwitchStmt>(S))
             OfSwitches.insert(Switch->getBody());
           return isa<LabelStmt>(S) ||
                  (isa<CompoundStmt>(S) && !OfSwitches.contains(S) &&
                   llvm::any_of(S->children(), llvm::IsaPred<SwitchCase>));
         });
}

ArrayRef<Word> Builds::leadingChoice(ArrayRef<Word> Words,
                                     SourceLocation At) const {
  if (!Src.userMacro(Words.front().Text, At) ||
      !wordsBehind(Words.take_front(), At).contains("##"))
    return {};
  size_t Length = 1;
  while (Length != Words.size() && Words[Length].Kind == tok::l_paren &&
         !leadingGroup(Words.drop_front(Length)).empty())
    Length += leadingGroup(Words.drop_front(Length)).size();
  const llvm::StringSet<> Behind = wordsBehind(Words.take_front(Length), At);
  auto Varies = [&](StringRef Name) { return mayDefineOtherwise(Name, At); };
  return !Src.skipped().macrosPastedFrom(Behind).empty() &&
                 llvm::any_of(Behind.keys(), Varies)
             ? Words.take_front(Length)
             : ArrayRef<Word>();
}

bool Builds::mayBeConstexpr(const FunctionDecl &Function) const {
  // A lambda is so by itself, as long as its body allows.
  if (isLambdaCallOperator(&Function)) {
    const llvm::StringSet<> Head = wordsBehind(
        {Function.getLocation(), Function.getBody()->getBeginLoc()});
    return Head.contains("constexpr") || Head.contains("consteval");
  }
  if (Function.isConstexpr() || Function.hasAttr<CUDAGlobalAttr>())
    return Function.isConstexpr();
  // An empty macro, or skipped text, lies outside the declaration.
  SourceLocation Begin = Src.manager().getExpansionLoc(Function.getBeginLoc());
  for (std::optional<Token> Before;
       (Before = Src.tokenBefore(Begin)) &&
       !Before->isOneOf(tok::semi, tok::l_brace, tok::r_brace);)
    Begin = Before->getLocation();
  return wordsBehind({Begin, Function.getLocation()}).contains("constexpr");
}

} // namespace cuda_vectorize
