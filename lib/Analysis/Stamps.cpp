// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the macro behind a function, and its uses that are not analysed.

#include "cuda-vectorize/Analysis/Stamps.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cuda_vectorize {

FileID stampOf(const FunctionDecl &Function, const Source &Src) {
  const SourceManager &SM = Src.manager();
  SourceRange Body = Function.getBody()->getSourceRange();
  FileID Stamp = SM.getFileID(Body.getBegin());
  if (!SM.isMacroBodyExpansion(Body.getBegin()) ||
      SM.getFileID(Body.getEnd()) != Stamp || Function.isConstexpr() ||
      !Src.isInProject(SM.getSpellingLoc(Body.getBegin())))
    return {};
  // An expansion without the attribute would be out of the analysis's sight.
  auto IsInDefinition = [&](const Attr *Marks) {
    SourceLocation At = Marks ? Marks->getLocation() : SourceLocation();
    while (At.isMacroID() && SM.getFileID(At) != Stamp) {
      SourceLocation Use = SM.getImmediateExpansionRange(At).getBegin();
      if (SM.isMacroArgExpansion(At) && SM.getFileID(Use) == Stamp)
        return false;
      At = Use;
    }
    return At.isMacroID();
  };
  return IsInDefinition(Function.getAttr<CUDAGlobalAttr>()) ||
                 IsInDefinition(Function.getAttr<CUDADeviceAttr>())
             ? Stamp
             : FileID();
}

llvm::StringSet<> parametersOfStamp(const Decl &Function, const Source &Src) {
  llvm::StringSet<> Names;
  SourceLocation End = Function.getEndLoc();
  if (const MacroInfo *Macro =
          Src.isInDefinition()
              ? Src.macroNamed(
                    Lexer::getImmediateMacroName(End, Src.manager(),
                                                 Src.context().getLangOpts()),
                    End)
              : nullptr)
    for (const IdentifierInfo *Parameter : Macro->params())
      Names.insert(Parameter->getName());
  return Names;
}

/// The names in the arguments of macros that may drop them or that other builds
/// define otherwise, and in those that an `#if` divides.
static void addUnsteadyArguments(FileID File, const Source &Src,
                                 llvm::StringSet<> &Names) {
  const SourceLocation End = Src.manager().getLocForEndOfFile(File);
  llvm::StringMap<bool> IsUnsteady;
  auto MayHide = [&](StringRef Name) {
    const MacroInfo *Macro = Src.macroNamed(Name);
    return Macro && Macro->isFunctionLike() &&
           (dropsText(*Macro) ||
            Src.skipped()[Name].AsMacro != Variation::None);
  };
  const std::vector<Word> All = Src.wordsOf(File);
  for (ArrayRef<Word> Rest = All; Rest.size() > 1; Rest = Rest.drop_front()) {
    if (Rest[0].Kind != tok::raw_identifier || !Src.macroNamed(Rest[0].Text))
      continue;
    const Builds &Others = Src.buildsAt(End);
    Names.insert_range(
        Others.wordsBehind(Others.leadingChoice(Rest, End), End).keys());
    if (Rest[1].Kind != tok::l_paren)
      continue;
    auto [Known, IsNew] = IsUnsteady.try_emplace(Rest[0].Text);
    if (IsNew)
      Known->second = llvm::any_of(
          Others.wordsBehind(Rest.take_front(), End).keys(), MayHide);
    const ArrayRef<Word> Arguments = leadingGroup(Rest.drop_front());
    if (llvm::any_of(Arguments, [](const Word &Each) {
          return Each.Kind == tok::hash && Each.StartsLine;
        }))
      Names.insert_range(
          Others.wordsBehind(Rest.take_front(Arguments.size() + 1), End)
              .keys());
    else if (Known->second)
      Names.insert_range(Others.wordsBehind(Arguments, End).keys());
  }
}

namespace {

/// Finds the expansions that stampOf() does not take, or that have no trace.
class OtherExpansions : public ProjectVisitor {
public:
  OtherExpansions(const Source &Src, const FunctionSet &Instantiated,
                  std::set<Location> &Found)
      : ProjectVisitor(Src), Instantiated(Instantiated), Found(Found) {}

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    const Stmt *Body = Function->doesThisDeclarationHaveABody()
                           ? Function->getBody()
                           : nullptr;
    if (Body && Src.manager().isMacroBodyExpansion(Body->getBeginLoc()) &&
        ((Function->isDependentContext() && !Instantiated.contains(Function)) ||
         stampOf(*Function, Src).isInvalid() ||
         Src.buildsAt(Body->getBeginLoc()).mayBeConstexpr(*Function)))
      Found.insert(
          Src.locate(Src.manager().getSpellingLoc(Body->getBeginLoc())));
    return true;
  }

private:
  const FunctionSet &Instantiated;
  std::set<Location> &Found;
};

} // namespace

std::set<Location> findUnseenStamps(const Source &Src,
                                    const FunctionSet &Instantiated) {
  llvm::StringSet<> Names;
  for (SourceRange Skipped : Src.log().Skipped)
    if (Src.isInProject(Skipped.getBegin()))
      Names.insert_range(
          Src.buildsAt(Skipped.getBegin()).wordsBehind(Skipped).keys());
  for (const auto &[Path, File] : Src.projectFiles())
    addUnsteadyArguments(File, Src, Names);
  std::set<Location> Found;
  OtherExpansions(Src, Instantiated, Found).TraverseAST(Src.context());
  for (StringRef Name : Names.keys())
    for (const MacroDirective *Each =
             Src.log().Macros->getLocalMacroDirectiveHistory(
                 Src.log().Macros->getIdentifierInfo(Name));
         Each; Each = Each->getPrevious()) {
      const MacroInfo *Macro = Each->getMacroInfo();
      if (Macro && llvm::any_of(Macro->tokens(), [](const Token &Part) {
            return Part.isOneOf(tok::kw_for, tok::kw_while);
          }))
        for (const Token &Part : Macro->tokens())
          if (Part.is(tok::l_brace))
            Found.insert(Src.locate(Part.getLocation()));
    }
  return Found;
}

} // namespace cuda_vectorize
