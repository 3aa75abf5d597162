// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Whether another build may give a call to another overload.

#include "BuildWalker.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Templates.h"

using namespace clang;

namespace cuda_vectorize {

using enum Variation;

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
    return !isa<CXXMethodDecl>(Free) && !Free->param_empty() &&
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

static bool namesOneOf(const Word &Name,
                       ArrayRef<const CXXRecordDecl *> Classes) {
  return llvm::any_of(Classes, [&](const CXXRecordDecl *Class) {
    return Class->getName() == Name.Text;
  });
}

/// Whether the skipped operator may be a free one that takes an object of one
/// of the classes first. One that must convert the object cannot beat a member.
bool Builds::mayTakeObjectOf(ArrayRef<Word> Operator,
                             ArrayRef<const CXXRecordDecl *> Classes) {
  auto Is = [](StringRef Wanted) {
    return [=](const Word &Each) { return Each.Text == Wanted; };
  };
  const ArrayRef<Word> Head = Operator.take_until(Is("operator")),
                       Rest = Operator.drop_front(Head.size());
  // C++20 also tries a comparison the other way round.
  if (Rest.size() < 3 || Rest[1].Text == "==" || Rest[1].Text == "<=" ||
      Rest[1].Text == "<=>" || has(Head, "template") ||
      has(Rest.drop_front(), "operator"))
    return true;
  const ArrayRef<Word> List = leadingGroup(Rest.drop_front(2));
  if (List.empty())
    return true;
  auto MayName = [&](const Word &Each) {
    if (Each.Kind != tok::raw_identifier)
      return Each.Kind != tok::amp && Each.Kind != tok::ampamp;
    return Each.Text == "auto" || mayBeMacro(Each.Text) ||
           projectTypes().Aliases.contains(Each.Text) ||
           namesOneOf(Each, Classes) ||
           llvm::any_of(Src.skipped()[Each.Text].Texts,
                        [](ArrayRef<Word> Text) {
                          return Text.empty() || has(Text, "using") ||
                                 has(Text, "typedef");
                        });
  };
  // A name that is not known for a class may be a template's parameter.
  auto NamesOtherType = [&](const Word &Each) {
    return namesLibraryValue(Each.Text) ||
           namesOneOf(Each, projectTypes().Classes) ||
           llvm::any_of(
               Src.skipped()[Each.Text].Texts, [&](ArrayRef<Word> Text) {
                 return Text.size() > 1 && Text[1].Text == Each.Text &&
                        llvm::is_contained({"struct", "class"}, Text[0].Text);
               });
  };
  const ArrayRef<Word> First =
      List.drop_front().drop_back().take_until(Is(",")).drop_while(Is("const"));
  return !First.empty() &&
         (!NamesOtherType(First.front()) || llvm::any_of(First, MayName));
}

} // namespace cuda_vectorize
