// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Collects kernels' declarations and launches.

#include "cuda-vectorize/Program/Launches.h"
#include "ExplicitInstantiations.h"
#include "Grids.h"
#include "LaunchReader.h"
#include "LaunchTypes.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LaunchWrappers.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Match/Shapes.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

class LaunchFinder : public ProjectVisitor {
public:
  explicit LaunchFinder(const Source &Src)
      : ProjectVisitor(Src), SM(Src.manager()) {}

  bool VisitFunctionDecl(const FunctionDecl *F) override;
  bool VisitDeclRefExpr(const DeclRefExpr *Ref) override {
    noteMention(*Ref->getDecl(), Ref->getLocation());
    return true;
  }
  bool VisitOverloadExpr(const OverloadExpr *Set) override {
    for (const NamedDecl *Each : Set->decls())
      noteMention(*Each->getUnderlyingDecl(), Set->getNameLoc());
    return true;
  }
  LaunchSummary finish();

private:
  void addDeclarations(const FunctionDecl &Kernel);
  void addInstantiations(const FunctionDecl &Kernel);
  void addLaunch(const CallExpr &Call, const FunctionDecl &Kernel,
                 const Expr *Name, const Expr *Grid, const LaunchReader &Caller,
                 const Expr *Slots = nullptr);
  void noteMention(const NamedDecl &Named, SourceLocation At);

  const SourceManager &SM;
  LaunchSummary Summary;
  /// Each kernel and instantiation, by the declaration that code names.
  std::map<const Decl *, std::set<DeclId>> Kernels;
  /// The same by their names, with templates that are never instantiated.
  llvm::DenseMap<DeclarationName, std::vector<const FunctionDecl *>> Written;
  std::set<std::pair<const Decl *, SourceLocation>> Mentions;
  llvm::SetVector<const FunctionDecl *> Instantiated;
  /// The places of the kernels' names in the launches that were seen.
  llvm::DenseSet<SourceLocation> Launched;
  /// What each launch starts, by where it is spelled. An empty id is unknown.
  std::map<SourceLocation, std::set<DeclId>> Started;
  /// A launch whose arguments no compiler counts, and whose kernel the command
  /// line may choose.
  SourceLocation OpenLaunch;
};

} // namespace

static const Decl *asNamed(const FunctionDecl &Kernel) {
  const FunctionTemplateDecl *Template = Kernel.getPrimaryTemplate();
  return (Template ? Template->getTemplatedDecl() : &Kernel)
      ->getCanonicalDecl();
}

static bool isKernel(const NamedDecl &Named) {
  return Named.getAsFunction() &&
         Named.getAsFunction()->hasAttr<CUDAGlobalAttr>();
}

void LaunchFinder::noteMention(const NamedDecl &Named, SourceLocation At) {
  if (isKernel(Named))
    Mentions.emplace(asNamed(*Named.getAsFunction()), At);
}

void LaunchFinder::addDeclarations(const FunctionDecl &Kernel) {
  Kernels[asNamed(Kernel)].insert(idOf(Kernel, Src));
  KernelText &Text = Summary.Kernels[idOf(Kernel, Src)];
  auto Refuse = [&](SourceLocation At, Reason Why) {
    Text.Obstacles.insert({Src.locate(At), Why});
  };
  TemplateSpecializationKind Kind = Kernel.getTemplateSpecializationKind();
  const FunctionTemplateDecl *Template = Kernel.getPrimaryTemplate();
  auto IsExplicit = [](const FunctionDecl *Other) {
    return Other->getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
  };
  if (Kind == TSK_ExplicitSpecialization ||
      (Template && Kernel.getFriendObjectKind() &&
       !Template->getFriendObjectKind()) ||
      (Template && llvm::any_of(Template->specializations(), IsExplicit)))
    Refuse(Kernel.getLocation(), Reason::ExplicitlyInstantiated);
  else if (Kind != TSK_Undeclared && Kind != TSK_ImplicitInstantiation)
    Instantiated.insert(&Kernel);

  for (const FunctionDecl *Each :
       (Template ? Template->getTemplatedDecl() : &Kernel)->redecls()) {
    FunctionTypeLoc Type = Each->getFunctionTypeLoc();
    std::optional<ListEnd> End =
        Type ? endOfList(Type.getRParenLoc(), Each->param_empty(), *Each, Src)
             : std::nullopt;
    auto MayClash = [](const NamedDecl *P) {
      return P->getName().starts_with("grid");
    };
    const TemplateParameterList *Generics = Each->getDescribedTemplateParams();
    if (End && !Each->isThisDeclarationADefinition())
      End->MustBeUnnamed = llvm::any_of(Each->parameters(), MayClash) ||
                           (Generics && llvm::any_of(*Generics, MayClash));
    if (hasClusters(*Each, Src))
      Refuse(Each->getLocation(), Reason::TiedToClusters);
    else if (llvm::any_of(Each->parameters(), [](const ParmVarDecl *P) {
               return P->hasDefaultArg() || P->isParameterPack();
             }))
      Refuse(Each->getLocation(), Reason::HasDefaultParameters);
    else if (!End || Src.findDirective(Type.getParensRange()).isValid())
      Refuse(Each->getLocation(), Reason::DeclarationInMacro);
    else
      Text.Declarations.insert(*End);
  }
}

void LaunchFinder::addInstantiations(const FunctionDecl &Kernel) {
  KernelText &Text = Summary.Kernels[idOf(Kernel, Src)];
  std::set<Location> Named;
  for (const auto &[Mentioned, At] : Mentions)
    if (Mentioned == asNamed(Kernel))
      Named.insert(Src.locate(SM.getSpellingLoc(At)));
  for (const Decl *Each : asNamed(Kernel)->redecls())
    Named.insert(Src.locate(SM.getSpellingLoc(Each->getLocation())));
  const std::optional<std::vector<Location>> Ends =
      findInstantiationEnds(Kernel.getName(), Named, Src);
  if (!Ends || Ends->empty())
    Text.Obstacles.insert(
        {Src.locate(Kernel.getLocation()), Reason::ExplicitlyInstantiated});
  else
    // The template's own declaration has brought the header by then.
    for (const Location &End : *Ends)
      Text.Declarations.insert({.Where = End, .MustBeUnnamed = true});
}

/// Whether every build means the same kernel, or template, by the name.
static bool isFixedName(const Expr &Name, const Source &Src) {
  const auto *Ref = dyn_cast<DeclRefExpr>(&Name);
  Builds &Others = Src.buildsAt(Name.getExprLoc());
  return Ref && (Ref->hasExplicitTemplateArgs()
                     ? std::max(Others.ofToken(Ref->getBeginLoc()),
                                Others.ofToken(Ref->getLocation()))
                     : Others.ofLookup(Name)) == Variation::None;
}

/// Whether another build may give the kernel another number of parameters.
static bool mayCountOtherwise(const FunctionDecl &Kernel, const Source &Src) {
  Builds &Others = Src.buildsAt(Kernel.getLocation());
  const FunctionTypeLoc Type = Kernel.getFunctionTypeLoc();
  return !Type || Others.findUnseenCode(Type.getParensRange()).isValid() ||
         llvm::any_of(Kernel.parameters(), [&](const ParmVarDecl *Each) {
           return Others.ofToken(Each->getIdentifier()
                                     ? Each->getLocation()
                                     : Each->getBeginLoc()) != Variation::None;
         });
}

/// Whether a launch of the kernel might choose it, once that passes a grid too.
static bool mayTakeGrid(const FunctionDecl &Namesake,
                        const FunctionDecl &Kernel) {
  const unsigned Added = Kernel.getNumParams();
  return llvm::any_of(Namesake.parameters(),
                      std::mem_fn(&ParmVarDecl::isParameterPack)) ||
         (Namesake.getNumParams() > Added &&
          Namesake.getMinRequiredArguments() <= Added + 1 &&
          !Namesake.getParamDecl(Added)->getType()->isScalarType());
}

void LaunchFinder::addLaunch(const CallExpr &Call, const FunctionDecl &Kernel,
                             const Expr *Name, const Expr *Grid,
                             const LaunchReader &Caller, const Expr *Slots) {
  KernelText &Text = Summary.Kernels[idOf(Kernel, Src)];
  Launched.insert(Name->getExprLoc());
  std::optional<Launch> Found = Caller.describe(Call, Grid);
  if (Found && Slots &&
      (SM.isMacroBodyExpansion(Call.getBeginLoc()) ||
       !(Found->Slots = Src.spanOf(Slots->getSourceRange()))))
    Found.reset();
  const bool IsOverloaded =
      llvm::count_if(Kernel.getDeclContext()->getRedeclContext()->lookup(
                         Kernel.getDeclName()),
                     [](const NamedDecl *Each) { return isKernel(*Each); }) > 1;
  const auto *Direct = Call.getCallee()->IgnoreParenImpCasts() == Name
                           ? dyn_cast<CUDAKernelCallExpr>(&Call)
                           : nullptr;
  if (!Direct)
    Text.Wrapped.insert(Src.locate(Name->getExprLoc()));
  else if (std::optional<GridText> Own = Caller.findGrid(*Direct);
           Own && !IsOverloaded && isa<DeclRefExpr>(Name))
    Text.Grids.insert(*Own);
  const SourceLocation At = Call.getBeginLoc();
  const bool HasFixedName = isFixedName(*Name, Src);
  if (Slots && !HasFixedName)
    OpenLaunch = At;
  // A definition's kernel must be the same in all its expansions.
  if (!Found || !HasFixedName ||
      (SM.isMacroBodyExpansion(At) &&
       (IsOverloaded || SM.getFileID(Name->getExprLoc()) != SM.getFileID(At))))
    Text.Obstacles.insert({Src.locate(At), Reason::LaunchInMacro});
  else if (IsOverloaded &&
           (!Direct || Src.buildsAt(At).ofLookup(Call) != Variation::None))
    Text.Obstacles.insert({Src.locate(At), Reason::LaunchMayBeOverload});
  else if (!Direct && mayCountOtherwise(Kernel, Src))
    Text.Obstacles.insert(
        {Src.locate(Kernel.getLocation()), Reason::DeclarationInMacro});
  else {
    Text.Launches.insert(*Found);
    Text.Types.emplace(Found->Arguments.Where,
                       findLaunchTypes(Call, *cast<DeclRefExpr>(Name), Src));
  }
}

bool LaunchFinder::VisitFunctionDecl(const FunctionDecl *F) {
  if (F->hasAttr<CUDAGlobalAttr>() && !F->isTemplateInstantiation())
    Written[F->getDeclName()].push_back(F);
  if (F->isDependentContext() || F->isInvalidDecl())
    return true;
  if (F->hasAttr<CUDAGlobalAttr>())
    addDeclarations(*F);
  if (!F->doesThisDeclarationHaveABody())
    return true;
  std::optional<LaunchReader> Caller;
  // A lambda's launches are found with its own function.
  llvm::DenseSet<const Stmt *> InLambdas;
  forEachNode(F->getBody(), [&](const Stmt *S) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      forEachNode(Lambda->getBody(),
                  [&](const Stmt *Inner) { InLambdas.insert(Inner); });
    const auto *Call = dyn_cast<CallExpr>(S);
    if (!Call || InLambdas.contains(S))
      return;
    const auto *Direct = dyn_cast<CUDAKernelCallExpr>(S);
    const FunctionDecl *Kernel =
        Direct ? matchLaunch(*S, Src.context()) : nullptr;
    const std::optional<WrappedLaunch> Wrapped = matchWrappedLaunch(*S, Src);
    if (SM.isMacroBodyExpansion(S->getBeginLoc()))
      Started[SM.getSpellingLoc(S->getBeginLoc())].insert(
          Wrapped  ? idOf(Wrapped->kernel(), Src)
          : Kernel ? idOf(*Kernel, Src)
                   : DeclId());
    if ((Kernel || Wrapped) && !Caller)
      Caller.emplace(*F, Src);
    if (Wrapped)
      addLaunch(*Call, Wrapped->kernel(), Wrapped->Name, Wrapped->Grid, *Caller,
                Wrapped->Slots);
    else if (Kernel)
      addLaunch(*Call, *Kernel, Call->getCallee()->IgnoreParenImpCasts(),
                Direct->getConfig()->getArg(0), *Caller);
  });
  return true;
}

/// Any use of a kernel's name that is not a launch would miss the change.
LaunchSummary LaunchFinder::finish() {
  for (const FunctionDecl *Kernel : Instantiated)
    addInstantiations(*Kernel);
  // In a template, a launch may also find a namesake by its arguments.
  llvm::DenseMap<DeclarationName, unsigned> Namesakes;
  for (const Decl *Kernel : llvm::make_first_range(Kernels))
    ++Namesakes[cast<NamedDecl>(Kernel)->getDeclName()];
  for (const auto &[Kernel, Ids] : Kernels)
    if (Namesakes[cast<NamedDecl>(Kernel)->getDeclName()] > 1)
      for (const DeclId &Id : Ids)
        Summary.Kernels[Id].Grids.clear();
  for (const auto &[Named, Ids] : Kernels) {
    const auto &Kernel = *cast<FunctionDecl>(Named);
    for (const FunctionDecl *Other : Written.lookup(Kernel.getDeclName()))
      if (asNamed(*Other) != Named && mayTakeGrid(*Other, Kernel))
        for (const DeclId &Id : Ids)
          Summary.Kernels[Id].Obstacles.insert(
              {Src.locate(Other->getLocation()), Reason::LaunchMayBeOverload});
  }
  for (const auto &[At, Ids] : Started)
    for (const DeclId &Id : Ids)
      if (!Id.empty() && Ids.contains({}))
        Summary.Kernels[Id].Obstacles.insert(
            {Src.locate(At), Reason::LaunchIsShared});
  for (const auto &[Kernel, At] : Mentions)
    if (!Launched.contains(At))
      for (const DeclId &Id : Kernels[Kernel])
        Summary.Kernels[Id].Obstacles.insert(
            {Src.locate(At), Reason::UseIsNoLaunch});
  if (OpenLaunch.isValid())
    for (KernelText &Each : llvm::make_second_range(Summary.Kernels))
      Each.Obstacles.insert({Src.locate(OpenLaunch), Reason::LaunchInMacro});
  return std::move(Summary);
}

void LaunchSummary::merge(const LaunchSummary &Other) {
  for (const auto &[Id, Theirs] : Other.Kernels) {
    KernelText &Mine = Kernels[Id];
    llvm::set_union(Mine.Declarations, Theirs.Declarations);
    llvm::set_union(Mine.Grids, Theirs.Grids);
    llvm::set_union(Mine.Launches, Theirs.Launches);
    llvm::set_union(Mine.Types, Theirs.Types);
    llvm::set_union(Mine.Wrapped, Theirs.Wrapped);
    llvm::set_union(Mine.Obstacles, Theirs.Obstacles);
  }
}

std::optional<Note>
LaunchSummary::findUnseenUse(const DeclId &Function,
                             const ProgramFacts &Facts) const {
  std::optional<Note> First = Facts.findUnseenUse(Function);
  auto Own = Kernels.find(Function);
  if (!First || Own == Kernels.end() || Own->second.Wrapped.empty())
    return First;
  const ProgramFacts::UnseenUses All = Facts.listUnseenUses(Function);
  for (const Note &Each : All.Others)
    if (!Own->second.Wrapped.contains(Each.Where))
      return Each;
  return All.IsOpen || All.Others.empty() ? First : std::nullopt;
}

LaunchSummary summarizeLaunches(const Source &Src) {
  LaunchFinder Finder(Src);
  Finder.TraverseAST(Src.context());
  return Finder.finish();
}

} // namespace cuda_vectorize
