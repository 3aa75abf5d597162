// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Collects kernels' declarations and launches.

#include "cuda-vectorize/Program/Launches.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/IncludePlace.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Cost/CostModel.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

/// What each launch needs to know of the function that holds it.
struct CallerFacts {
  CallerFacts(const FunctionDecl &Function, const SourceManager &SM);

  const FunctionDecl &Function;
  ParentMap Parents;
  bool HasLabels;
  /// The launches whose grids may get names, in order. Those of a template,
  /// since each instantiation may lack some.
  std::vector<SourceLocation> NamedGrids;
};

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
  std::optional<ListEnd> endOfList(SourceLocation Close, bool IsEmpty,
                                   const Decl &User) const;
  void addDeclarations(const FunctionDecl &Kernel);
  std::optional<Launch> describe(const CUDAKernelCallExpr &Call,
                                 const CallerFacts &Caller) const;

  std::optional<GridText> findGrid(const CUDAKernelCallExpr &Call,
                                   const FunctionDecl &Caller) const;
  void noteMention(const NamedDecl &Named, SourceLocation At);

  const SourceManager &SM;
  LaunchSummary Summary;
  /// Each kernel and instantiation, by the declaration that code names.
  std::map<const Decl *, std::set<DeclId>> Kernels;
  std::set<std::pair<const Decl *, SourceLocation>> Mentions;
  /// The places of the kernels' names in the launches that were seen.
  llvm::DenseSet<SourceLocation> Launched;
};

} // namespace

std::optional<ListEnd> LaunchFinder::endOfList(SourceLocation Close,
                                               bool IsEmpty,
                                               const Decl &User) const {
  IncludePlace Include = findIncludePlace(User, Src);
  if (Close.isInvalid() || Close.isMacroID() || !Src.isInProject(Close) ||
      Include.IsNested || !Include.ClashingMacro.empty())
    return std::nullopt;
  std::optional<Token> Last = Src.tokenBefore(Close);
  if (!Last ||
      Src.findDirective({Last->getLocation().getLocWithOffset(-1), Close})
          .isValid() ||
      (IsEmpty && Last->isNot(tok::l_paren)))
    return std::nullopt;
  return ListEnd{Src.locate(Last->getEndLoc()), IsEmpty, Include.Offset};
}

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

/// Whether it has an attribute that ties its grid to clusters. Clang drops
/// some, and another build's macro may stand for one.
static bool hasClusters(const FunctionDecl &Kernel, const Source &Src) {
  FunctionTypeLoc Type = Kernel.getFunctionTypeLoc();
  Builds &Others = Src.buildsAt(Kernel.getLocation());
  SourceLocation Begin = Src.manager().getExpansionLoc(Kernel.getBeginLoc());
  // A dropped attribute, or an empty macro, lies outside the declaration.
  for (std::optional<Token> Before;
       (Before = Src.tokenBefore(Begin)) &&
       !Before->isOneOf(tok::semi, tok::l_brace, tok::r_brace) &&
       Src.findDirective({Before->getLocation(), Begin}).isInvalid();)
    Begin = Before->getLocation();
  llvm::StringSet<> Names = Others.wordsBehind({Begin, Kernel.getLocation()});
  if (Type && Kernel.doesThisDeclarationHaveABody())
    Names.insert_range(
        Others
            .wordsBehind({Type.getRParenLoc(), Kernel.getBody()->getBeginLoc()})
            .keys());
  return Kernel.hasAttr<CUDAClusterDimsAttr>() ||
         Names.contains("__block_size__") ||
         Names.contains("__cluster_dims__") ||
         (Names.contains("__attribute__") &&
          (Names.contains("block_size") || Names.contains("cluster_dims")));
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
  if ((Kind != TSK_Undeclared && Kind != TSK_ImplicitInstantiation) ||
      (Template && llvm::any_of(Template->specializations(), IsExplicit)))
    Refuse(Kernel.getLocation(), Reason::ExplicitlyInstantiated);

  for (const FunctionDecl *Each :
       (Template ? Template->getTemplatedDecl() : &Kernel)->redecls()) {
    FunctionTypeLoc Type = Each->getFunctionTypeLoc();
    std::optional<ListEnd> End =
        Type ? endOfList(Type.getRParenLoc(), Each->param_empty(), *Each)
             : std::nullopt;
    if (End && !Each->isThisDeclarationADefinition())
      End->MustBeUnnamed =
          llvm::any_of(Each->parameters(), [](const ParmVarDecl *P) {
            return P->getName().starts_with("grid");
          });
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

/// Whether a function that is not given the variable by name may change it.
static bool isShared(const VarDecl &Variable) {
  if (!Variable.hasLocalStorage() || Variable.getType()->isReferenceType())
    return !Variable.getType().isConstQualified();
  return anyNode(
      cast<Decl>(Variable.getDeclContext())->getBody(), [&](const Stmt *S) {
        const auto *Op = dyn_cast<UnaryOperator>(S);
        return (isa<LambdaExpr>(S) || (Op && Op->getOpcode() == UO_AddrOf)) &&
               mentions(S, &Variable);
      });
}

/// Whether the grid's text can be written twice and mean the same.
static bool canRepeatGrid(const CUDAKernelCallExpr &Call) {
  const Expr *Grid = Call.getConfig()->getArg(0)->IgnoreUnlessSpelledInSource();
  const VarDecl *Variable = variableOf(Grid);
  auto MayChangeIt = [&](const Stmt *S) {
    return assignedBy(S) ||
           (isa<CallExpr>(S) && S != &Call && S != Call.getConfig() &&
            !Variable->getType().isConstQualified() &&
            (mentions(S, Variable) || isShared(*Variable)));
  };
  return isa<IntegerLiteral>(Grid) ||
         (Variable && !Variable->getType().isVolatileQualified() &&
          !anyNode(&Call, MayChangeIt));
}

CallerFacts::CallerFacts(const FunctionDecl &Function, const SourceManager &SM)
    : Function(Function), Parents(Function.getBody()),
      HasLabels(anyNode(Function.getBody(), llvm::IsaPred<LabelStmt>)) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  forEachNode((Pattern ? Pattern : &Function)->getBody(), [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CUDAKernelCallExpr>(S);
        Call && (Pattern || !canRepeatGrid(*Call)))
      NamedGrids.push_back(Call->getBeginLoc());
  });
  llvm::sort(NamedGrids, [&](SourceLocation A, SourceLocation B) {
    return SM.isBeforeInTranslationUnit(A, B);
  });
}

/// Whether a block could take the statement's place.
static bool standsAlone(const Stmt *S, const Stmt *Parent) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return If->getInit() != S;
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return For->getBody() == S;
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Parent))
    return For->getBody() == S;
  return isa<CompoundStmt, WhileStmt, DoStmt, SwitchCase, LabelStmt>(Parent);
}

std::optional<Launch> LaunchFinder::describe(const CUDAKernelCallExpr &Call,
                                             const CallerFacts &Caller) const {
  const ParentMap &Parents = Caller.Parents;
  std::optional<ListEnd> Arguments =
      endOfList(Call.getRParenLoc(), Call.getNumArgs() == 0, Caller.Function);
  std::optional<Span> GridText =
      Src.spanOf(Call.getConfig()->getArg(0)->getSourceRange());
  if (!Arguments || !GridText || Call.getBeginLoc().isMacroID() ||
      Src.findDirective(Call.getSourceRange()).isValid())
    return std::nullopt;
  Launch Result{.Arguments = *Arguments,
                .Grid = *GridText,
                .GrowsWithProblem = growsWithProblem(Call)};
  if (canRepeatGrid(Call))
    return Result;

  const Stmt *Whole = &Call, *Parent = Parents.getParent(Whole);
  for (; isa_and_nonnull<FullExpr>(Parent); Parent = Parents.getParent(Whole))
    Whole = Parent;
  std::optional<Token> End = Lexer::findNextToken(Call.getRParenLoc(), SM,
                                                  Src.context().getLangOpts());
  if (!Parent || !standsAlone(Whole, Parent) || !End || End->isNot(tok::semi))
    return std::nullopt;
  Result.Statement = {SM.getFileOffset(Call.getBeginLoc()),
                      SM.getFileOffset(End->getEndLoc())};
  StringRef File = SM.getBufferData(SM.getFileID(Call.getBeginLoc()));
  std::optional<Token> Before = Src.tokenBefore(Call.getBeginLoc());
  // No jump may pass the new declaration, and no pragma take it for the launch.
  Result.NeedsBraces =
      !Before || !Before->isOneOf(tok::semi, tok::l_brace, tok::r_brace) ||
      !isa<CompoundStmt>(Parent) ||
      isa_and_nonnull<SwitchStmt>(Parents.getParent(Parent)) ||
      Caller.HasLabels;
  const size_t Ordinal =
      llvm::partition_point(Caller.NamedGrids,
                            [&](SourceLocation Other) {
                              return SM.isBeforeInTranslationUnit(
                                  Other, Call.getBeginLoc());
                            }) -
      Caller.NamedGrids.begin();
  Result.GridName = "full_grid" + (Ordinal ? std::to_string(Ordinal + 1) : "");
  while (File.contains(Result.GridName))
    Result.GridName += "_";
  return Result;
}

/// Nothing unless that text is the grid of this kernel in every build, and is
/// never made a string.
std::optional<GridText>
LaunchFinder::findGrid(const CUDAKernelCallExpr &Call,
                       const FunctionDecl &Caller) const {
  const Expr *Grid = Call.getConfig()->getArg(0);
  std::optional<Span> Name = Src.spanOf(Call.getCallee()->getSourceRange()),
                      Text = Src.spanOf(Grid->getSourceRange());
  IncludePlace Include = findIncludePlace(Caller, Src);
  SourceLocation At = Call.getBeginLoc();
  Builds &Others = Src.buildsAt(At);
  if (!Name || !Text ||
      anyNode(Call.getCallee(), llvm::IsaPred<SubstNonTypeTemplateParmExpr>) ||
      SM.getSpellingLoc(At) != SM.getFileLoc(At) ||
      SM.getFileID(SM.getFileLoc(At)) !=
          SM.getFileID(SM.getExpansionLoc(Caller.getLocation())) ||
      SM.getBufferData(SM.getFileID(SM.getFileLoc(At)))
              .slice(Name->End, Text->Begin)
              .trim() != "<<<" ||
      *SM.getCharacterData(Grid->getBeginLoc()) == '{' || Include.IsNested ||
      !Include.ClashingMacro.empty() ||
      std::max({Others.ofName(*Call.getDirectCallee()), Others.ofToken(At),
                Others.ofLookup(*Call.getCallee()->IgnoreParenImpCasts())}) !=
          Variation::None)
    return std::nullopt;
  llvm::StringSet<> Macros =
      At.isMacroID() ? Others.wordsBehind(At) : llvm::StringSet<>();
  for (StringRef Each : Macros.keys())
    if (const MacroInfo *Macro = Src.macroNamed(Each, At);
        Macro && llvm::any_of(Macro->tokens(), [](const Token &Part) {
          return Part.is(tok::hash);
        }))
      return std::nullopt;
  return GridText{
      {Src.locate(At).File, Text->Begin}, Text->End, Include.Offset};
}

bool LaunchFinder::VisitFunctionDecl(const FunctionDecl *F) {
  if (F->isDependentContext() || F->isInvalidDecl())
    return true;
  if (F->hasAttr<CUDAGlobalAttr>())
    addDeclarations(*F);
  if (!F->doesThisDeclarationHaveABody() ||
      !anyNode(F->getBody(), llvm::IsaPred<CUDAKernelCallExpr>))
    return true;
  const CallerFacts Caller(*F, SM);
  // A lambda's launches are found with its own function.
  llvm::DenseSet<const Stmt *> InLambdas;
  forEachNode(F->getBody(), [&](const Stmt *S) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      forEachNode(Lambda->getBody(),
                  [&](const Stmt *Inner) { InLambdas.insert(Inner); });
    const FunctionDecl *Callee = matchLaunch(*S, Src.context());
    if (!Callee || InLambdas.contains(S))
      return;
    const auto *Call = cast<CUDAKernelCallExpr>(S);
    const FunctionDecl &Kernel = *Callee;
    KernelText &Text = Summary.Kernels[idOf(Kernel, Src)];
    const Expr *Name = Call->getCallee()->IgnoreParenImpCasts();
    Launched.insert(Name->getExprLoc());
    std::optional<Launch> Found = describe(*Call, Caller);
    bool IsOverloaded =
        llvm::count_if(Kernel.getDeclContext()->getRedeclContext()->lookup(
                           Kernel.getDeclName()),
                       [](const NamedDecl *Each) { return isKernel(*Each); }) >
        1;
    if (std::optional<GridText> Grid = findGrid(*Call, *F);
        Grid && !IsOverloaded && isa<DeclRefExpr>(Name))
      Text.Grids.insert(*Grid);
    if (!Found || !isa<DeclRefExpr>(Name))
      Text.Obstacles.insert(
          {Src.locate(Call->getBeginLoc()), Reason::LaunchInMacro});
    else if (IsOverloaded &&
             Src.buildsAt(Call->getBeginLoc()).ofLookup(*Call) !=
                 Variation::None)
      Text.Obstacles.insert(
          {Src.locate(Call->getBeginLoc()), Reason::LaunchMayBeOverload});
    else
      Text.Launches.insert(*Found);
  });
  return true;
}

/// Any use of a kernel's name that is not a launch would miss the change.
LaunchSummary LaunchFinder::finish() {
  // In a template, a launch may also find a namesake by its arguments.
  llvm::DenseMap<DeclarationName, unsigned> Namesakes;
  for (const Decl *Kernel : llvm::make_first_range(Kernels))
    ++Namesakes[cast<NamedDecl>(Kernel)->getDeclName()];
  for (const auto &[Kernel, Ids] : Kernels)
    if (Namesakes[cast<NamedDecl>(Kernel)->getDeclName()] > 1)
      for (const DeclId &Id : Ids)
        Summary.Kernels[Id].Grids.clear();
  for (const auto &[Kernel, At] : Mentions)
    if (!Launched.contains(At))
      for (const DeclId &Id : Kernels[Kernel])
        Summary.Kernels[Id].Obstacles.insert(
            {Src.locate(At), Reason::UseIsNoLaunch});
  return std::move(Summary);
}

void LaunchSummary::merge(const LaunchSummary &Other) {
  for (const auto &[Id, Theirs] : Other.Kernels) {
    KernelText &Mine = Kernels[Id];
    llvm::set_union(Mine.Declarations, Theirs.Declarations);
    llvm::set_union(Mine.Grids, Theirs.Grids);
    llvm::set_union(Mine.Launches, Theirs.Launches);
    llvm::set_union(Mine.Obstacles, Theirs.Obstacles);
  }
}

LaunchSummary summarizeLaunches(const Source &Src) {
  LaunchFinder Finder(Src);
  Finder.TraverseAST(Src.context());
  return Finder.finish();
}

} // namespace cuda_vectorize
