// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows the configuration through constants, and into the choice of callees.

#include "BuildWalker.h"
#include "Overloads.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Analysis/Templates.h"

using namespace clang;

namespace cuda_vectorize {

using enum Variation;

// What names itself, as a recursive function does, adds nothing the second
// time. The answers that rest on that hold only if it is so.
Variation Builds::remember(Question Asked, const void *Of,
                           llvm::function_ref<Variation()> Compute) {
  const std::pair Key(Of, static_cast<unsigned>(Asked));
  const size_t Own = Answers.size();
  if (auto [Known, IsNew] = Answers.try_emplace(Key); !IsNew) {
    Known->second.WasAsked = true;
    return Known->second.Found;
  }
  const Variation Found = Compute();
  if (Found != None && Answers[Key].WasAsked)
    while (Answers.size() != Own + 1)
      Answers.pop_back();
  return Answers[Key].Found = Found;
}

Variation Builds::ofLookup(const Expr &Name) {
  Walker Parts(*this);
  const ValueDecl *Named = nullptr;
  auto AddWritten = [&](const auto &Use) {
    Parts.TraverseNestedNameSpecifierLoc(Use.getQualifierLoc());
    Parts.addDirectivesIn({Use.getLAngleLoc(), Use.getRAngleLoc()});
    for (const TemplateArgumentLoc &Argument : Use.template_arguments())
      Parts.TraverseTemplateArgumentLoc(Argument);
    const NamedDecl *Found = Use.getFoundDecl();
    if (isa<UsingShadowDecl>(Found) && Src.isInProject(Found->getLocation()))
      Parts.add(ofName(*Found));
  };
  if (const auto *Call = dyn_cast<CallExpr>(&Name)) {
    Parts.add(ofLookup(*Call->getCallee()->IgnoreParenImpCasts()));
    // Another definition of a macro may have another type, as `0L` has.
    const FunctionDecl *Callee = Call->getDirectCallee();
    bool IsChosenByTypes = Callee && !isFromToolchain(*Callee) &&
                           !Callee->getDeclContext()
                                ->getRedeclContext()
                                ->lookup(Callee->getDeclName())
                                .isSingleResult();
    for (const Expr *Argument : Call->arguments()) {
      Parts.add(ofTypeOf(*Argument));
      if (IsChosenByTypes && Argument->IgnoreImpCasts()->isPRValue())
        forEachNode(Argument, [&](const Stmt *Part) {
          Parts.add(std::min(Values, ofToken(Part->getBeginLoc())));
        });
      else if (IsChosenByTypes)
        Parts.add(std::min(Values, ofToken(Argument->getExprLoc())));
    }
  } else if (isa<CXXConstructExpr>(Name)) {
    Parts.add(ofTypeOf(Name));
  } else if (const auto *Ref = dyn_cast<DeclRefExpr>(&Name)) {
    AddWritten(*Ref);
    Parts.add(ofToken(Ref->getLocation()));
    Named = Ref->getDecl();
  } else if (const auto *Member = dyn_cast<MemberExpr>(&Name)) {
    AddWritten(*Member);
    Parts.add(std::max(ofTypeOf(*Member->getBase()),
                       ofToken(Member->getMemberLoc())));
    Named = Member->getMemberDecl();
  }
  if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
      Function && Function->getPrimaryTemplate())
    Parts.addDefaults(*Function->getPrimaryTemplate());
  if (Named)
    Parts.addChoiceOf(*Named);
  return Parts.Result;
}

Variation Builds::ofValue(const Stmt &Constant) {
  Walker Parts(*this);
  Parts.TraverseStmt(&Constant);
  return Parts.Result;
}

Variation Builds::ofStatementFrom(SourceLocation At, const DeclContext &Scope) {
  const SourceRange Text(At, Src.endOfStatement(At));
  Variation Found =
      findUnseenCode(Text).isValid() ? Anything : ofMacrosIn(Text);
  ASTContext &Context = Src.context();
  const llvm::StringSet<> Names = wordsBehind(Text);
  for (StringRef Name : Names.keys())
    for (const DeclContext *In = &Scope; In; In = In->getParent())
      if (In->isFileContext())
        for (const NamedDecl *Each : In->lookup(&Context.Idents.get(Name))) {
          if (const auto *Alias = dyn_cast<TypedefNameDecl>(Each))
            Found = std::max(
                Found, ofType(Context.getTypeDeclType(cast<TypeDecl>(Alias))));
          else if (isa<VarDecl, EnumConstantDecl>(Each))
            Found = std::max(Found, ofValueOf(*cast<ValueDecl>(Each)));
        }
  return Found;
}

/// Whether it is a constant only by a macro that other builds define otherwise.
bool Builds::isConstByMacro(const VarDecl &Variable) const {
  SourceRange Text(Variable.getBeginLoc(), Variable.getLocation());
  return Variable.getType().isConstQualified() &&
         llvm::none_of(Src.wordsOf(Text),
                       [](const Word &Each) {
                         return Each.Text == "const" ||
                                Each.Text == "constexpr";
                       }) &&
         ofMacrosIn(Text) != None;
}

Variation Builds::ofValueOf(const ValueDecl &Decl) {
  return remember(Question::Value, &Decl, [&] {
    Walker Parts(*this);
    Parts.add(ofName(Decl));
    Parts.addChoiceOf(Decl);
    const auto *Function = dyn_cast<FunctionDecl>(&Decl);
    if (isFromToolchain(Decl)) {
      if (Function && Function->getTemplateSpecializationArgs())
        Parts.addTraits(Function->getTemplateSpecializationArgs()->asArray());
      return Parts.Result;
    }
    Parts.add(ofTypeOf(Decl));
    auto AddText = [&](const clang::Decl &Whole) {
      Parts.TraverseDecl(&Whole);
      SourceRange Text = Whole.getSourceRange();
      if (isa<FunctionDecl>(Whole) ? findUnseenCode(Text).isValid()
                                   : mayHaveMoreText(Text))
        Parts.add(Values);
    };
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Decl)) {
      // It counts on from the last one that has a value of its own.
      const auto *Enum = cast<EnumDecl>(Decl.getDeclContext());
      const EnumConstantDecl *Start = nullptr;
      for (const EnumConstantDecl *Each : Enum->enumerators()) {
        Start = Each->getInitExpr() ? Each : Start;
        if (Each == Enumerator)
          break;
      }
      SourceRange Text(Start ? Start->getBeginLoc() : Enum->getBeginLoc(),
                       Decl.getEndLoc());
      Parts.TraverseStmt(Start ? Start->getInitExpr() : nullptr);
      Parts.add(mayHaveMoreText(Text) ? Values : None);
      for (const EnumConstantDecl *Each : Enum->enumerators())
        Parts.add(std::min(Values, ofToken(Each->getLocation())));
    } else if (Function) {
      Parts.add(ofContest(*Function, findRivals(*Function)));
      if (const FunctionTemplateDecl *Primary = Function->getPrimaryTemplate())
        Parts.addDefaults(*Primary);
      if (Function->isConstexpr() && Function->getDefinition())
        AddText(*Function->getDefinition());
    } else if (const auto *Variable = dyn_cast<VarDecl>(&Decl)) {
      if (isConstByMacro(*Variable))
        return Anything;
      if (Variable->getInitializingDeclaration())
        AddText(*Variable->getInitializingDeclaration());
    } else if (isa<FieldDecl>(Decl)) {
      AddText(Decl);
    }
    return Parts.Result;
  });
}

} // namespace cuda_vectorize
