// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells a template's arguments in the words of its launch.

#include "LaunchTypes.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;

namespace cuda_vectorize {

/// The text, if it is one whole item of a list in the call in every build.
static std::optional<std::string>
spellItem(SourceRange Item, const CallExpr &Call, const Source &Src) {
  const std::optional<StringRef> Text = Src.textOf(Item);
  const SourceManager &SM = Src.manager();
  const auto [File, End] = SM.getDecomposedLoc(
      Src.isInDefinition() ? Src.placeOfEnd(Call.getRParenLoc())
                           : SM.getFileLoc(Call.getRParenLoc()));
  const StringRef Buffer = SM.getBufferData(File);
  if (!Text || Text->empty() || Text->begin() < Buffer.begin() ||
      Text->end() > Buffer.begin() + End ||
      SM.getFileOffset(Src.isInDefinition()
                           ? Src.place(Call.getBeginLoc())
                           : SM.getFileLoc(Call.getBeginLoc())) >
          Text->begin() - Buffer.begin() ||
      Text->find_first_of("\n{/#") != StringRef::npos ||
      Src.buildsAt(Item.getBegin()).ofToken(Item.getEnd()) ==
          Variation::Anything)
    return std::nullopt;
  const StringRef Before = Buffer.take_front(Text->begin() - Buffer.begin()),
                  After = Buffer.drop_front(Text->end() - Buffer.begin());
  return StringRef("<(,").contains(Before.rtrim(" \t\r\n\\").back()) &&
                 StringRef(">),").contains(After.ltrim(" \t\r\n\\").front())
             ? std::optional(Text->str())
             : std::nullopt;
}

/// A macro, or a parameter of one, may be a lambda elsewhere, which no
/// `decltype` takes.
static bool hasMacro(const std::string &Text, SourceLocation At,
                     const Source &Src) {
  return Src.isInDefinition() ||
         llvm::any_of(lexWords(Text), [&](const Word &Each) {
           return Each.Kind == tok::raw_identifier &&
                  (Src.macroNamed(Each.Text, At) ||
                   Src.buildsAt(At).mayBeMacro(Each.Text));
         });
}

/// The type of a pointer from which the parameter is deduced.
static std::optional<std::string>
spellDeduced(const TemplateTypeParmDecl &Parameter, const FunctionDecl &Pattern,
             const CallExpr &Call, const Source &Src) {
  for (auto [Own, Given] : llvm::zip(Pattern.parameters(), Call.arguments())) {
    const QualType Pointee = Own->getType()->getPointeeType();
    const auto *Named = Own->getType()->isPointerType()
                            ? dyn_cast<TemplateTypeParmType>(Pointee)
                            : nullptr;
    const Expr *Written = Given->IgnoreImpCasts();
    if (!Named || Named->getIndex() != Parameter.getIndex() ||
        anyNode(Written, [](const Stmt *S) {
          const auto *Part = dyn_cast<Expr>(S);
          return (Part && Part->getType()->isVariablyModifiedType()) ||
                 assigns(S) || isa<LambdaExpr, StmtExpr, CXXNewExpr>(S);
        }))
      continue;
    if (const std::optional<std::string> Text =
            spellItem(Written->getSourceRange(), Call, Src);
        Text && !hasMacro(*Text, Call.getBeginLoc(), Src))
      return "decltype(" + *Text + ")";
  }
  return std::nullopt;
}

/// Whether each parameter of the macro that makes the launch stands for one
/// item of a list, in all its uses and builds.
static bool takesSingleItems(SourceLocation Launch, const Source &Src) {
  const MacroInfo *Macro =
      Src.macroNamed(Lexer::getImmediateMacroName(Launch, Src.manager(),
                                                  Src.context().getLangOpts()),
                     Launch);
  return Macro && !Macro->isVariadic() &&
         Src.buildsAt(Launch).ofMacrosIn(Launch) == Variation::None;
}

LaunchTypes findLaunchTypes(const CallExpr &Call, const DeclRefExpr &Name,
                            const Source &Src) {
  const auto &Kernel = *cast<FunctionDecl>(Name.getDecl());
  const FunctionTemplateDecl *Template = Kernel.getPrimaryTemplate();
  const SourceManager &SM = Src.manager();
  if (!Template || (SM.isMacroBodyExpansion(Call.getBeginLoc()) &&
                    !takesSingleItems(Call.getBeginLoc(), Src)))
    return {};
  auto View = Src.lookInto(SM.isMacroBodyExpansion(Call.getBeginLoc())
                               ? SM.getFileID(Call.getBeginLoc())
                               : FileID());
  LaunchTypes Found;
  for (auto [Index, Parameter, Argument] :
       llvm::enumerate(*Template->getTemplateParameters(),
                       Kernel.getTemplateSpecializationArgs()->asArray())) {
    if (Parameter->isParameterPack())
      break;
    if (Argument.getKind() != TemplateArgument::Type ||
        !Argument.getAsType()->isObjectType() ||
        Argument.getAsType()->isPointerType() ||
        Argument.getAsType()->isIncompleteType())
      continue;
    std::optional<std::string> Text;
    if (Index < Name.getNumTemplateArgs())
      Text = spellItem(Name.template_arguments()[Index].getSourceRange(), Call,
                       Src);
    else if (Call.getCallee()->IgnoreParenImpCasts() == &Name)
      Text = spellDeduced(*cast<TemplateTypeParmDecl>(Parameter),
                          *Template->getTemplatedDecl(), Call, Src);
    // The `>>` that ends two lists is one token.
    if (Text && StringRef(*Text).count('<') + StringRef(*Text).count("->") ==
                    StringRef(*Text).count('>'))
      Found[*Text] =
          Src.context().getTypeSizeInChars(Argument.getAsType()).getQuantity();
  }
  return Found;
}

} // namespace cuda_vectorize
