// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows the configuration through constants, and into the choice of callees.

#include "BuildWalker.h"
#include "Overloads.h"
#include "SkippedDeclarations.h"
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

/// Of all that may make the function a better or a worse match for a call.
Variation Builds::ofSignature(const FunctionDecl &Function) {
  return remember(Question::Signature, &Function, [&] {
    Walker Parts(*this);
    if (const FunctionTypeLoc Written = Function.getFunctionTypeLoc()) {
      Parts.addDirectivesIn(Written.getParensRange());
      if (Function.isTemplated())
        Parts.TraverseTypeLoc(Written.getReturnLoc());
    }
    for (const ParmVarDecl *Each : Function.parameters())
      if (const TypeSourceInfo *Written = Each->getTypeSourceInfo())
        Parts.TraverseTypeLoc(Written->getTypeLoc());
    if (const auto *Template = Function.getDescribedFunctionTemplate())
      Parts.addDefaults(*Template);
    if (const auto *Written = Function.getTemplateSpecializationArgsAsWritten())
      for (const TemplateArgumentLoc &Argument : Written->arguments())
        Parts.TraverseTemplateArgumentLoc(Argument);
    Parts.TraverseStmt(Function.getTrailingRequiresClause().ConstraintExpr);
    return std::min(Values, Parts.Result);
  });
}

Variation Builds::ofContest(const FunctionDecl &Callee,
                            ArrayRef<const FunctionDecl *> Rivals) {
  SmallVector<const FunctionDecl *> Candidates(Rivals);
  // Which class of a template it is a member of is for the object's type to
  // tell.
  auto TemplateOf = [](const FunctionDecl &Member) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Member.getDeclContext());
    return Class ? templateOf(Class->getASTContext().getCanonicalTagType(Class))
                 : nullptr;
  };
  llvm::erase_if(Candidates, [&](const FunctionDecl *Each) {
    return Each->getParent() != Callee.getParent() &&
           declaresSameEntity(TemplateOf(*Each), TemplateOf(Callee));
  });
  if (Candidates.empty())
    return None;
  if (const FunctionTemplateDecl *Primary = Callee.getPrimaryTemplate();
      !isFromToolchain(Callee))
    Candidates.push_back(Primary && Callee.isTemplateInstantiation()
                             ? Primary->getTemplatedDecl()
                             : &Callee);
  Walker Parts(*this);
  for (const FunctionDecl *Each : Candidates)
    Parts.add(Src.buildsAt(Each->getLocation()).ofSignature(*Each));
  if (llvm::any_of(Candidates, std::mem_fn(&FunctionDecl::isTemplated))) {
    if (const auto *Arguments = Callee.getTemplateSpecializationArgs())
      Parts.addTraits(Arguments->asArray());
    for (const ParmVarDecl *Each : Callee.parameters())
      Parts.add(ofTraits(Each->getType()));
  }
  return Parts.Result;
}

bool Builds::mayGainFreeForm(const FunctionDecl &Member) const {
  auto HasChosenObject = [&](const FunctionDecl *Free) {
    const FunctionTypeLoc Written = Free->getFunctionTypeLoc();
    return !isa<CXXMethodDecl>(Free) &&
           (!Written || Src.findDirective(Written.getParensRange()).isValid() ||
            Src.buildsAt(Free->getLocation())
                    .ofTypeOf(*Free->getParamDecl(0)) == Anything);
  };
  return isa<CXXMethodDecl>(Member) && Member.isOverloadedOperator() &&
         !isFromToolchain(Member) &&
         llvm::any_of(Src.skipped().namesakesOf(Member), HasChosenObject);
}

bool Builds::mayPreferVariable(const FunctionDecl &Callee) const {
  auto TakesVariable = [](const ParmVarDecl *Each) {
    const QualType Type = Each->getType();
    return Type->isReferenceType() &&
           !Type->getPointeeType().isConstQualified();
  };
  return llvm::any_of(Src.skipped().namesakesOf(Callee),
                      [&](const FunctionDecl *Each) {
                        return !Each->isImplicit() &&
                               llvm::any_of(Each->parameters(), TakesVariable);
                      }) ||
         llvm::any_of(
             Src.skipped()[spellingOf(Callee)].Texts, [](ArrayRef<Word> Text) {
               const ArrayRef<Word> Head = Text.take_until(
                   [](const Word &Each) { return Each.Kind == tok::l_brace; });
               return has(Head, "&") || has(Head, "&&");
             });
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
