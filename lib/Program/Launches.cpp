// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Collects kernels' declarations and launches.

#include "cuda-vectorize/Program/Launches.h"
#include "ExplicitInstantiations.h"
#include "Grids.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/IncludePlace.h"
#include "cuda-vectorize/Analysis/LaunchWrappers.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Cost/CostModel.h"
#include "clang/AST/ParentMap.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

/// What each launch needs to know of the function that holds it.
struct CallerFacts {
  CallerFacts(const FunctionDecl &Function, const Source &Src);

  const FunctionDecl &Function;
  ParentMap Parents;
  bool HasLabels;
  /// The strings that macros make of their arguments.
  std::vector<StringRef> Quoted;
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
  void addInstantiations(const FunctionDecl &Kernel);
  std::optional<Launch> describe(const CallExpr &Call, const Expr *Grid,
                                 const CallerFacts &Caller) const;
  bool nameGrid(const CallExpr &Call, const CallerFacts &Caller,
                Launch &Result) const;
  SourceLocation placeOf(SourceLocation Loc) const {
    return Src.isInDefinition() && !Src.isInMacro(Loc) ? Src.place(Loc)
                                                       : SM.getFileLoc(Loc);
  }
  bool isEditable(const CallExpr &Call, const CallerFacts &Caller) const;
  void addLaunch(const CallExpr &Call, const FunctionDecl &Kernel,
                 const Expr *Name, const Expr *Grid, const CallerFacts &Caller,
                 const Expr *Slots = nullptr);

  std::optional<GridText> findGrid(const CUDAKernelCallExpr &Call,
                                   const FunctionDecl &Caller) const;
  void noteMention(const NamedDecl &Named, SourceLocation At);

  const SourceManager &SM;
  LaunchSummary Summary;
  /// Each kernel and instantiation, by the declaration that code names.
  std::map<const Decl *, std::set<DeclId>> Kernels;
  std::set<std::pair<const Decl *, SourceLocation>> Mentions;
  llvm::SetVector<const FunctionDecl *> Instantiated;
  /// The places of the kernels' names in the launches that were seen.
  llvm::DenseSet<SourceLocation> Launched;
  /// What each launch starts, by where it is spelled. An empty id is unknown.
  std::map<SourceLocation, std::set<DeclId>> Started;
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
      (Template && llvm::any_of(Template->specializations(), IsExplicit)))
    Refuse(Kernel.getLocation(), Reason::ExplicitlyInstantiated);
  else if (Kind != TSK_Undeclared && Kind != TSK_ImplicitInstantiation)
    Instantiated.insert(&Kernel);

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

CallerFacts::CallerFacts(const FunctionDecl &Function, const Source &Src)
    : Function(Function), Parents(Function.getBody()),
      HasLabels(anyNode(Function.getBody(), llvm::IsaPred<LabelStmt>)) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  forEachNode((Pattern ? Pattern : &Function)->getBody(), [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CUDAKernelCallExpr>(S);
        Call &&
        (Pattern || !canRepeatGrid(*Call, Call->getConfig()->getArg(0), Src)))
      NamedGrids.push_back(Src.manager().getFileLoc(Call->getBeginLoc()));
  });
  llvm::sort(NamedGrids, [&](SourceLocation A, SourceLocation B) {
    return Src.manager().isBeforeInTranslationUnit(A, B);
  });
  NamedGrids.erase(llvm::unique(NamedGrids), NamedGrids.end());
  forEachNode(outermostFunctionOf(Function).getBody(), [&](const Stmt *S) {
    if (const auto *Text = dyn_cast<StringLiteral>(S);
        Text && Text->getCharByteWidth() == 1)
      for (SourceLocation Part :
           ArrayRef(Text->tokloc_begin(), Text->tokloc_end()))
        if (Src.manager().isWrittenInScratchSpace(
                Src.manager().getSpellingLoc(Part)))
          Quoted.push_back(Text->getString());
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

/// Whether the launch is written in one piece: plainly, in a macro's argument,
/// or in the definition that `Src` looks into.
bool LaunchFinder::isEditable(const CallExpr &Call,
                              const CallerFacts &Caller) const {
  const SourceLocation Begin = Call.getBeginLoc(), End = Call.getRParenLoc();
  if (Begin.isFileID())
    return End.isFileID();
  const FileID Own =
      SM.getFileID(SM.getExpansionLoc(Caller.Function.getLocation()));
  SmallString<32> Buffer;
  const StringRef Name = Lexer::getSpelling(SM.getSpellingLoc(Begin), Buffer,
                                            SM, Src.context().getLangOpts());
  return llvm::all_of(ArrayRef{Begin, End},
                      [&](SourceLocation Loc) {
                        return SM.getSpellingLoc(Loc) == placeOf(Loc) &&
                               SM.getFileID(placeOf(Loc)) == Own &&
                               (!Src.isInDefinition() || !Src.isInMacro(Loc));
                      }) &&
         (Src.isInDefinition() || Src.spanOf({Begin, End})) &&
         Src.buildsAt(Begin).ofToken(Begin) == Variation::None &&
         llvm::none_of(Caller.Quoted,
                       [&](StringRef Text) { return Text.contains(Name); });
}

std::optional<Launch> LaunchFinder::describe(const CallExpr &Call,
                                             const Expr *Grid,
                                             const CallerFacts &Caller) const {
  const SourceLocation Begin = Call.getBeginLoc();
  auto View = Src.lookInto(SM.isMacroBodyExpansion(Begin) ? SM.getFileID(Begin)
                                                          : FileID());
  if (!isEditable(Call, Caller) || mayChangeBeforeLaunch(Call, Grid))
    return std::nullopt;
  const SourceRange Text{placeOf(Begin), placeOf(Call.getRParenLoc())};
  std::optional<ListEnd> Arguments =
      endOfList(Text.getEnd(), Call.getNumArgs() == 0, Caller.Function);
  std::optional<Span> GridText = Src.spanOf(Grid->getSourceRange());
  if (!Arguments || !GridText || Src.findDirective(Text).isValid() ||
      *SM.getCharacterData(Grid->getBeginLoc()) == '{' ||
      GridText->Begin <= SM.getFileOffset(Text.getBegin()) ||
      GridText->End > SM.getFileOffset(Text.getEnd()))
    return std::nullopt;
  Launch Result{.Arguments = *Arguments,
                .Grid = *GridText,
                .GrowsWithProblem = growsWithProblem(Call, Grid)};
  if (!Src.isInDefinition())
    return canRepeatGrid(Call, Grid, Src) ||
                   (!Grid->getType()->isPointerType() &&
                    nameGrid(Call, Caller, Result))
               ? std::optional(Result)
               : std::nullopt;
  if (const MacroInfo *Macro = Src.macroNamed(
          Lexer::getImmediateMacroName(Begin, SM, Src.context().getLangOpts()),
          Begin);
      !Macro || llvm::any_of(Macro->params(), [](const IdentifierInfo *Each) {
        return llvm::is_contained({"cuvec", "shrink", "Grid"}, Each->getName());
      }))
    return std::nullopt;
  // Other expansions have other arguments, of which one may be none at all.
  const StringRef File = SM.getBufferData(SM.getFileID(Text.getEnd()));
  return !anyNode(Grid,
                  [&](const Stmt *S) {
                    return SM.isMacroArgExpansion(S->getBeginLoc());
                  }) &&
                 !File.take_front(Arguments->Where.Offset)
                      .ends_with("__VA_ARGS__") &&
                 canRepeatGrid(Call, Grid, Src, /*InMacro=*/true)
             ? std::optional(Result)
             : std::nullopt;
}

/// Whether a statement ends just before `S`, also where a macro makes it.
static bool followsStatement(const Stmt *S, const CompoundStmt &Block,
                             const Token &Before, const Source &Src) {
  const auto *Own = llvm::find(Block.body(), S);
  return Before.isOneOf(tok::semi, tok::l_brace, tok::r_brace) ||
         (Own != Block.body_begin() &&
          Src.placeOfEnd(Own[-1]->getEndLoc()) == Before.getLocation() &&
          Src.buildsAt(S->getBeginLoc()).ofToken(Own[-1]->getEndLoc()) ==
              Variation::None);
}

/// Finds the room and a name for a variable that holds the grid.
bool LaunchFinder::nameGrid(const CallExpr &Call, const CallerFacts &Caller,
                            Launch &Result) const {
  const ParentMap &Parents = Caller.Parents;
  const SourceLocation Begin = placeOf(Call.getBeginLoc());
  const Stmt *Whole = &Call, *Parent = Parents.getParent(Whole);
  for (; isa_and_nonnull<FullExpr>(Parent); Parent = Parents.getParent(Whole))
    Whole = Parent;
  std::optional<Token> End = Lexer::findNextToken(
      placeOf(Call.getRParenLoc()), SM, Src.context().getLangOpts());
  if (!Parent || !standsAlone(Whole, Parent) || !End || End->isNot(tok::semi))
    return false;
  Result.Statement = {SM.getFileOffset(Begin),
                      SM.getFileOffset(End->getEndLoc())};
  StringRef File = SM.getBufferData(SM.getFileID(Begin));
  std::optional<Token> Before = Src.tokenBefore(Begin);
  // A macro may do anything with the tokens around its argument.
  const bool IsInMacro = Call.getBeginLoc().isMacroID();
  if (IsInMacro && (!Before || Before->isOneOf(tok::l_paren, tok::comma)))
    return false;
  // No jump may pass the new declaration, and no pragma take it for the launch.
  Result.NeedsBraces =
      !Before || !isa<CompoundStmt>(Parent) ||
      !followsStatement(Whole, *cast<CompoundStmt>(Parent), *Before, Src) ||
      isa_and_nonnull<SwitchStmt>(Parents.getParent(Parent)) || IsInMacro ||
      Caller.HasLabels || !isa<CUDAKernelCallExpr>(Call);
  const size_t Ordinal =
      llvm::partition_point(Caller.NamedGrids,
                            [&](SourceLocation Other) {
                              return SM.isBeforeInTranslationUnit(Other, Begin);
                            }) -
      Caller.NamedGrids.begin();
  Result.GridName = "full_grid" + (Ordinal ? std::to_string(Ordinal + 1) : "");
  while (File.contains(Result.GridName))
    Result.GridName += "_";
  return true;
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

void LaunchFinder::addLaunch(const CallExpr &Call, const FunctionDecl &Kernel,
                             const Expr *Name, const Expr *Grid,
                             const CallerFacts &Caller, const Expr *Slots) {
  KernelText &Text = Summary.Kernels[idOf(Kernel, Src)];
  Launched.insert(Name->getExprLoc());
  std::optional<Launch> Found = describe(Call, Grid, Caller);
  if (Found && Slots &&
      (SM.isMacroBodyExpansion(Call.getBeginLoc()) ||
       !(Found->Slots = Src.spanOf(Slots->getSourceRange()))))
    Found.reset();
  const bool IsOverloaded =
      llvm::count_if(Kernel.getDeclContext()->getRedeclContext()->lookup(
                         Kernel.getDeclName()),
                     [](const NamedDecl *Each) { return isKernel(*Each); }) > 1;
  const auto *Direct = dyn_cast<CUDAKernelCallExpr>(&Call);
  if (!Direct)
    Text.Wrapped.insert(Src.locate(Name->getExprLoc()));
  else if (std::optional<GridText> Own = findGrid(*Direct, Caller.Function);
           Own && !IsOverloaded && isa<DeclRefExpr>(Name))
    Text.Grids.insert(*Own);
  const SourceLocation At = Call.getBeginLoc();
  // A definition's kernel must be the same in all its expansions.
  if (!Found || !isa<DeclRefExpr>(Name) ||
      (SM.isMacroBodyExpansion(At) &&
       (IsOverloaded || SM.getFileID(Name->getExprLoc()) != SM.getFileID(At))))
    Text.Obstacles.insert({Src.locate(At), Reason::LaunchInMacro});
  else if (IsOverloaded &&
           (!Direct || Src.buildsAt(At).ofLookup(Call) != Variation::None))
    Text.Obstacles.insert({Src.locate(At), Reason::LaunchMayBeOverload});
  else
    Text.Launches.insert(*Found);
}

bool LaunchFinder::VisitFunctionDecl(const FunctionDecl *F) {
  if (F->isDependentContext() || F->isInvalidDecl())
    return true;
  if (F->hasAttr<CUDAGlobalAttr>())
    addDeclarations(*F);
  if (!F->doesThisDeclarationHaveABody())
    return true;
  std::optional<CallerFacts> Caller;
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
  return std::move(Summary);
}

void LaunchSummary::merge(const LaunchSummary &Other) {
  for (const auto &[Id, Theirs] : Other.Kernels) {
    KernelText &Mine = Kernels[Id];
    llvm::set_union(Mine.Declarations, Theirs.Declarations);
    llvm::set_union(Mine.Grids, Theirs.Grids);
    llvm::set_union(Mine.Launches, Theirs.Launches);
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
