// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What all threads share in this build, and may be each one's own in another:
/// constants, shared variables, and the parameters of kernels and templates.

#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_vectorize {

using enum Variation;

bool Builds::hasChosenHead(const FunctionDecl &Function) {
  const SourceManager &SM = Src.manager();
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const FunctionDecl &Written = Pattern ? *Pattern : *Function.getDefinition();
  auto IsInOtherBranch = [&](SourceLocation Part, const Decl &Whole) {
    return Src.branchAround(Part) != Src.branchAround(Whole.getEndLoc());
  };
  if (IsInOtherBranch(Written.getLocation(), Written))
    return true;
  if (const auto *Kernel = Written.getAttr<CUDAGlobalAttr>();
      Kernel && !Kernel->isInherited()) {
    const SourceLocation At = SM.getExpansionLoc(Kernel->getLocation());
    if (IsInOtherBranch(At, Written) ||
        (ofToken(Kernel->getLocation()) != None &&
         wordsBehind({At, SM.getExpansionLoc(Written.getLocation())})
             .contains("__device__")))
      return true;
  }
  for (const DeclContext *In = &Written; !In->isFileContext();
       In = In->getParent()) {
    const Decl &Whole = *cast<Decl>(In);
    const TemplateParameterList *List = Whole.getDescribedTemplateParams();
    auto IsChosen = [&](SourceLocation At) {
      return At.isValid() && (IsInOtherBranch(At, Whole) ||
                              ofToken(At) > ofToken(Whole.getEndLoc()));
    };
    if (List && (IsChosen(List->getTemplateLoc()) ||
                 llvm::any_of(*List, [&](const NamedDecl *Parameter) {
                   return IsChosen(Parameter->getLocation());
                 })))
      return true;
  }
  return false;
}

/// The words behind a macro of which some part has another definition.
llvm::StringSet<> Builds::wordsBehindChoice(const Word &Macro,
                                            SourceLocation At) const {
  if (Macro.Kind != tok::raw_identifier || !mayBeMacro(Macro.Text))
    return {};
  llvm::StringSet<> Behind = wordsBehind(Macro, At);
  if (llvm::none_of(Behind.keys(), [&](StringRef Each) {
        return mayDefineOtherwise(Each, At);
      }))
    Behind.clear();
  return Behind;
}

/// Whether an `#if` or a macro makes it `constexpr`, `static` or shared.
bool Builds::hasChosenSpecifier(const VarDecl &Variable) {
  const SourceLocation Begin =
      Src.manager().getExpansionLoc(Variable.getBeginLoc());
  const SourceRange Head = throughNextToken({Begin, Variable.getLocation()});
  return llvm::any_of(Src.wordsOf(Head), [&](const Word &Each) {
    const llvm::StringSet<> Behind = wordsBehindChoice(Each, Begin);
    return Each.Kind == tok::hash || Behind.contains("constexpr") ||
           Behind.contains("static") || Behind.contains("__shared__");
  });
}

/// Whether code that this build lacks may declare the name in the function.
bool Builds::mayRedeclare(StringRef Name, const FunctionDecl &Function) {
  const SourceRange Text =
      Src.manager().getExpansionRange(Function.getSourceRange()).getAsRange();
  const bool IsInMacro = Src.skipped()[Name].IsInMacro;
  const std::vector<Word> Words = Src.wordsOf(Text);
  for (ArrayRef<Word> From = Words; !From.empty(); From = From.drop_front())
    if (const llvm::StringSet<> Behind =
            wordsBehindChoice(From.front(), Text.getBegin());
        !Behind.empty() && (has(leadingGroup(From.drop_front()), Name) ||
                            (IsInMacro && Behind.contains(Name))))
      return true;
  return wordsBehind(Src.skippedWithin(Text), Text.getBegin()).contains(Name);
}

bool Builds::mayGainInitializer(const CXXRecordDecl &Record) {
  llvm::DenseSet<const char *> InMethods;
  for (const Decl *Member : Record.decls()) {
    const auto *Shared = dyn_cast<VarDecl>(Member);
    const auto *Field = dyn_cast<FieldDecl>(Member);
    if ((Shared && hasChosenSpecifier(*Shared)) ||
        (Field && Field->hasInClassInitializer() &&
         findUnseenCode(throughNextToken(Field->getSourceRange())).isValid()))
      return true;
    if (Member->getAsFunction())
      for (const Word &Each : Src.skippedWithin(Member->getSourceRange()))
        InMethods.insert(Each.Text.data());
  }
  bool MayBeField = true, IsInInitializer = false;
  for (const Word &Each :
       RawText(Src.skippedWithin(Record.getSourceRange())).Code) {
    if (InMethods.contains(Each.Text.data()))
      continue;
    if (IsInInitializer && Each.Kind == tok::raw_identifier &&
        !Src.skipped().isPlain(Each.Text))
      return true;
    MayBeField =
        Each.Kind == tok::semi ||
        (MayBeField &&
         !llvm::is_contained({"static", "using", "enum", "("}, Each.Text));
    IsInInitializer =
        Each.Kind != tok::semi &&
        (IsInInitializer ||
         (MayBeField &&
          llvm::is_contained({tok::equal, tok::l_brace}, Each.Kind)));
  }
  return false;
}

bool Builds::mayBecomeCode(const ValueDecl &Named) const {
  return Named.getIdentifier() && !isFromToolchain(Named) &&
         Src.skipped()[Named.getName()].AsMacro == Anything;
}

bool Builds::mayBecomePrivate(const ValueDecl &Named,
                              const FunctionDecl &Function) {
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  if (!Named.getIdentifier() || isFromToolchain(Named) ||
      (Variable ? Variable->hasLocalStorage() && !Variable->isConstexpr()
                : !isa<EnumConstantDecl>(Named)))
    return false;
  const bool IsChosen =
      ofName(Named) != None || (Variable && hasChosenSpecifier(*Variable));
  if (IsChosen && Named.getParentFunctionOrMethod())
    return true;
  const auto *Owner =
      dyn_cast<CXXRecordDecl>(Named.getDeclContext()->getRedeclContext());
  auto MayBeFieldOf = [&](const CXXRecordDecl &Class) {
    // Another specialization of a base may hold it.
    return Owner ? IsChosen || (isa<ClassTemplateSpecializationDecl>(Owner) &&
                                Class.isDerivedFrom(Owner))
                 : ofLayout(Src.context().getCanonicalTagType(&Class)) != None;
  };
  // A field, a parameter or a local may take its place.
  for (const DeclContext *Scope = &Function; !Scope->isFileContext();
       Scope = Scope->getParent()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
    const auto *Around = dyn_cast<FunctionDecl>(Scope);
    if (Class && !Class->isLambda() && MayBeFieldOf(*Class))
      return true;
    if (Around && mayRedeclare(Named.getName(), *Around))
      return true;
  }
  return false;
}

bool Builds::mayStartOtherwise(const ValueDecl &Named) {
  const auto *Local = dyn_cast<VarDecl>(&Named);
  return Local && Local->isLocalVarDecl() && Local->hasLocalStorage() &&
         Local->getType()->isRecordType() &&
         ofLayout(Local->getType()) == Anything;
}

bool Builds::mayCaptureMore(const CXXRecordDecl *Class) const {
  if (!Class || !Class->hasDefinition())
    return false;
  const CXXMethodDecl *Call = Class->getLambdaCallOperator();
  auto MayBeCaptured = [&](const Stmt *S) {
    const auto *Ref = dyn_cast<DeclRefExpr>(S);
    const ValueDecl *Read = Ref ? Ref->getDecl() : nullptr;
    if (!Read || Call->Encloses(Read->getDeclContext()))
      return false;
    const auto *Local = dyn_cast<VarDecl>(Read);
    Builds &There = Src.buildsAt(Ref->getLocation());
    return There.mayBecomePrivate(*Read, *Call) ||
           (Local && Local->hasLocalStorage() && !Local->isConstexpr() &&
            Local->isUsableInConstantExpressions(Src.context()) &&
            There.ofValue(*Ref) != None);
  };
  auto OfPart = [&](const auto &Part) {
    return mayCaptureMore(
        Part->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  };
  return (Call && anyNode(Call->getBody(), MayBeCaptured)) ||
         llvm::any_of(Class->fields(), OfPart) ||
         llvm::any_of(llvm::make_pointer_range(Class->bases()), OfPart);
}

} // namespace cuda_vectorize
