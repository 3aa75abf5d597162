// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the macro behind a function, and the uses that this parse skips.

#include "cuda-vectorize/Analysis/Stamps.h"
#include "cuda-vectorize/Analysis/Builds.h"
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
      Function.getTemplateInstantiationPattern() ||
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

std::set<Location> findSkippedStamps(const Source &Src) {
  llvm::StringSet<> Names;
  for (SourceRange Skipped : Src.log().Skipped)
    if (Src.isInProject(Skipped.getBegin()))
      Names.insert_range(
          Src.buildsAt(Skipped.getBegin()).wordsBehind(Skipped).keys());
  std::set<Location> Found;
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
