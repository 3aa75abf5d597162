// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Knows launch hooks by their words, since this build may not compile them.

#include "LaunchHooks.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_vectorize {

/// The words are joined without spaces.
static bool spellsHooks(StringRef Code) {
  static const llvm::Regex Hooks(
      "^;?((cudaGridDependencySynchronize|cudaTriggerProgrammaticLaunchComplet"
      "ion)[(][)];|(asm|__asm__)(volatile|__volatile__)?[(]\"griddepcontrol[.]"
      "(wait|launch_dependents);\"(:::(\"memory\")?)?[)];)+$");
  return Hooks.match(Code);
}

static bool append(const Word &Each, SourceLocation At, const Source &Src,
                   std::string &Code) {
  Code += Each.Text;
  return Each.Kind != tok::raw_identifier ||
         !(Src.userMacro(Each.Text, At) ||
           Src.buildsAt(At).mayBeMacro(Each.Text));
}

bool isLaunchHook(const Stmt &S, const Source &Src) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (S.getBeginLoc().isMacroID() ||
      !(Callee
            ? Call->getNumArgs() == 0 && !Src.isInProject(Callee->getLocation())
            : isa<AsmStmt>(S)))
    return false;
  std::string Code;
  return llvm::all_of(Src.wordsOf(S.getSourceRange()),
                      [&](const Word &Each) {
                        return append(Each, S.getBeginLoc(), Src, Code);
                      }) &&
         spellsHooks(Code + ";");
}

bool holdsOnlyLaunchHooks(SourceLocation From, SourceLocation To,
                          const Source &Src) {
  const SourceManager &SM = Src.manager();
  const std::vector<Word> All = Src.wordsOf(
      {SM.getExpansionRange(From).getEnd(), SM.getExpansionLoc(To)});
  if (All.size() < 2)
    return false;
  std::string Code;
  int Depth = 0;
  for (ArrayRef<Word> Words = ArrayRef(All).drop_front().drop_back();
       !Words.empty();) {
    const ArrayRef<Word> Line = takeLine(Words);
    if (Line.front().Kind != tok::hash) {
      if (!llvm::all_of(Line, [&](const Word &Each) {
            return append(Each, To, Src, Code);
          }))
        return false;
      continue;
    }
    const StringRef Name = Line.size() > 1 ? Line[1].Text : "";
    if (Name.starts_with("if"))
      ++Depth;
    else if (Depth == 0 || !(Name.starts_with("el") || Name == "endif"))
      return false;
    Depth -= Name == "endif";
  }
  return Depth == 0 && spellsHooks(Code);
}

} // namespace cuda_vectorize
