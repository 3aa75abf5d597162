// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the threads that may take each other's indices of a shared loop. An
/// iteration must do the same in whichever of them runs it, and in any order.
/// A warp tests most of that as it runs; a block or a grid needs a proof.

#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Legality/Legality.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_vectorize {

namespace {

class TeamFinder {
public:
  TeamFinder(const FunctionFacts &F, const Iteration &It)
      : F(F), T(F.T), It(It), Same(F.uniformity()) {}

  void checkOrder(ArrayRef<Group> Rows);
  void checkValues();
  std::optional<Team> findProved(bool MayRepeat) const;
  Sharing finishInWarp();
  bool stridesOverAnyGrid();

private:
  void compare(const Stmt *S, bool IsRead = false);
  void compareAxes(const Moment &When);
  bool hasBlockAtomic() const;
  bool isCarried(const VarDecl *Variable) const;
  bool followsFromInitializer(const VarDecl &Variable) const;
  std::optional<Team> teamByFirstIndex() const;
  bool reliesOnOwnAccesses(Team Among, bool Repeats) const;

  const FunctionFacts &F;
  const Trace &T;
  const Iteration &It;
  const Uniformity &Same;
  Sharing Result;
  /// Of all that the body uses.
  uint8_t Causes = 0;
};

} // namespace

/// "atomicAdd" and "atomicSub" commute, at any scope.
static StringRef kindOfAtomic(const Event &Update) {
  StringRef Name = Update.Callee->getName().split('_').first;
  return Name == "atomicSub" ? "atomicAdd" : Name;
}

void TeamFinder::checkOrder(ArrayRef<Group> Rows) {
  for (const Carried &Each : It.findCarried(F)) {
    std::string Name = Each.Variable->getNameAsString();
    if (!Each.Reduction)
      Result.WhyAlone.push_back({Reason::CarriesVariable, Each.At, Name});
    else if (Each.Reduction == Fold::Sum && !F.Opts.Reassociate &&
             !Each.Variable->getType()->isIntegerType())
      Result.WhyAlone.push_back({Reason::RoundsDifferently, Each.At, Name});
    Result.Reductions.push_back(Each);
  }
  std::set<EventId> InRows;
  for (const Group &Row : Rows)
    for (EventId Id : Row.events(T))
      InRows.insert(Id);
  ArrayRef<Event> All = T.eventsIn(It.Events);
  for (EventId Id : llvm::seq(It.Events.Begin, It.Events.End)) {
    const Event &Store = T.Events[Id];
    // What the function's own variables keep is carried, or the body's.
    if (!Store.isWrite() || InRows.contains(Id) ||
        llvm::is_contained({Space::Private, Space::Local},
                           T.spaceOf(Store.Address)))
      continue;
    auto SeesOrder = [&](const Event &Other) {
      return Other.isAccess() && !InRows.contains(&Other - T.Events.data()) &&
             !(Other.Atomic && Other.Bytes == Store.Bytes &&
               Other.Callee->getReturnType() == Store.Callee->getReturnType() &&
               kindOfAtomic(Other) == kindOfAtomic(Store)) &&
             (Other.Address.Root == Store.Address.Root ||
              overlapOf(T, Store, Other, It.Within) >= Overlap::Maybe);
    };
    if (!Store.Atomic)
      Result.WhyAlone.push_back({Reason::ScattersStores, Store.Loc});
    else if (!F.isDiscarded(Store.Atomic) || !Store.Type->isIntegerType() ||
             Store.HasGenericType || llvm::any_of(All, SeesOrder))
      Result.WhyAlone.push_back({Reason::AtomicHasOrder, Store.Loc});
  }
}

bool TeamFinder::hasBlockAtomic() const {
  return llvm::any_of(T.eventsIn(It.Events), [](const Event &E) {
    return E.Atomic && E.Callee->getName().ends_with("_block");
  });
}

bool TeamFinder::isCarried(const VarDecl *Variable) const {
  return llvm::any_of(Result.Reductions, [&](const Carried &Each) {
    return Each.Variable == Variable;
  });
}

/// The variable or `this` that `E` is, or is a field of.
static const Expr *ownerOf(const Expr *E) {
  const auto *Member = dyn_cast<MemberExpr>(E);
  if (!Member)
    return isa<DeclRefExpr, CXXThisExpr>(E) ? E : nullptr;
  const Expr *Base = Member->getBase()->IgnoreParenNoopCasts(
      Member->getMemberDecl()->getASTContext());
  return isa<FieldDecl>(Member->getMemberDecl()) &&
                 (!Member->isArrow() || isa<CXXThisExpr>(Base))
             ? ownerOf(Base)
             : nullptr;
}

/// Whether equal bits make two objects of the type do the same. An address in a
/// record may be that of each thread's own local.
static bool canCompare(QualType Type, bool IsPart, const ASTContext &Context) {
  constexpr int64_t MostBytes = 32;
  if (Type.isVolatileQualified() || Type->isIncompleteType() ||
      Context.getTypeSizeInChars(Type).getQuantity() > MostBytes)
    return false;
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return IsPart && canCompare(Array->getElementType(), true, Context);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return Type->isArithmeticType() || Type->isEnumeralType() ||
           (Type->isObjectPointerType() && !IsPart);
  return Class->getNumBases() == 0 && !Class->isDynamicClass() &&
         llvm::all_of(Class->fields(), [&](const FieldDecl *Field) {
           return canCompare(Field->getType(), true, Context);
         });
}

/// Whether threads have equal records wherever the names in its initializer are
/// equal at the loop, as for the view of one row.
bool TeamFinder::followsFromInitializer(const VarDecl &Variable) const {
  const Expr *Init = Variable.getInit();
  if (!Variable.isLocalVarDecl() || !Variable.hasLocalStorage() ||
      !Variable.getType()->isRecordType() || T.Disturbed.contains(&Variable) ||
      !T.onlyReadsConstants(Init) || anyNode(Init, assigns) ||
      F.otherBuilds().ofTokensIn(Init) != Variation::None)
    return false;
  const Evaluation &Made = *T.evaluationOf(Init);
  const ArrayRef<Event> Since = ArrayRef(T.Events).drop_front(Made.Events.End);
  if (Since.empty() || T.variableWrittenBy(Since.front()) != &Variable ||
      llvm::any_of(Since.drop_front(), [&](const Event &E) {
        return mayClobber(T, E, Since.front());
      }))
    return false;
  const auto Home = llvm::find_if(T.Blocks, [&](const Block &Each) {
    return llvm::any_of(Each.Steps, [&](const Step &S) {
      const auto *Declaration = dyn_cast<DeclStmt>(S.Statement);
      return Declaration && llvm::is_contained(Declaration->decls(), &Variable);
    });
  });
  if (Home == T.Blocks.end())
    return false;
  const ArrayRef<Assignment> Later =
      T.assignmentsIn({.FirstAssignment = Made.EndAssignment,
                       .EndAssignment = Home->Steps.back().EndAssignment});
  return !anyNode(Init, [&](const Stmt *S) {
    if (!isa<DeclRefExpr>(S))
      return isa<CXXThisExpr, LambdaExpr>(S);
    const VarDecl *Named = variableOf(cast<Expr>(S));
    if (!Named)
      return isa<BindingDecl>(namedBy(S));
    return Same.of(*Named) != 0 &&
           (Named == &Variable || !Named->getType()->isScalarType() ||
            T.Escaped.contains(Named) || T.Disturbed.contains(Named) ||
            F.declarationsOf(Named->getName()) !=
                (Named->isLocalVarDecl() &&
                 Named->getDeclContext() == T.Function &&
                 !Named->isInitCapture()) ||
            llvm::any_of(Later, [&](const Assignment &A) {
              return A.Variable == Named;
            }));
  });
}

/// Notes each value in `S` that comes from outside the body.
void TeamFinder::compare(const Stmt *S, bool IsRead) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  const Expr *Owner = E ? ownerOf(E) : nullptr;
  if (!Owner) {
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(S);
    IsRead = Cast ? Cast->getCastKind() == CK_LValueToRValue
                  : IsRead && isa_and_nonnull<ParenExpr>(S);
    if (S && !isa<UnaryExprOrTypeTraitExpr>(S) && geometryNameOf(S).empty())
      for (const Stmt *Child : S->children())
        compare(Child, IsRead);
    return;
  }
  const VarDecl *Variable = variableOf(Owner);
  const auto *Named = dyn_cast_or_null<ValueDecl>(namedBy(Owner));
  const bool MayBeOwn = Same.mayBeOwn(Named);
  const CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
  // The host's constants have no address that a vote could be given.
  if ((MayBeOwn && !(Variable && Variable->isLocalVarDecl())) ||
      F.otherBuilds().mayCaptureMore(Class)) {
    Causes |= Uniformity::Unknown;
    return Result.WhyAlone.push_back(
        {Reason::OwnValue, E->getBeginLoc(),
         Named ? Named->getNameAsString() : "this"});
  }
  if (!isa<CXXThisExpr>(Owner) && (!Variable || Variable == It.Index ||
                                   It.owns(*Variable) || isCarried(Variable)))
    return;
  uint8_t Own = Variable ? Same.of(*Variable) : uint8_t{Uniformity::Unknown};
  if ((Variable && Variable->isConstexpr() && !MayBeOwn) ||
      (Class && Class->isEmpty() && F.hasFixedType(E) &&
       F.otherBuilds().ofLayout(E->getType()) == Variation::None))
    Own = 0;
  Causes |= Own;
  if (!(Own & ~(Uniformity::BlockX | Uniformity::GridX)))
    return;
  // The address of a member also leads to its neighbours, and a reference may
  // name memory that must not be read.
  if (!IsRead)
    E = Owner;
  bool IsAlias = isa<CXXThisExpr>(E) ||
                 (Variable && Variable->getType()->isReferenceType() &&
                  (E == Owner || !isa<ParmVarDecl>(Variable)));
  bool IsPacked = anyNode(E, isIrregularMember);
  std::optional<StringRef> Text = F.Src.textOf(E->getSourceRange());
  if (Text && !IsAlias && !IsPacked &&
      (F.isTotal(E) || !F.isUnderConstant(E)) &&
      canCompare(E->getType(), false, F.Context))
    return Result.Compared.push_back(E);
  if (Variable && followsFromInitializer(*Variable)) {
    compareAxes(*T.evaluationOf(Variable->getInit()));
    return compare(Variable->getInit());
  }
  Result.WhyAlone.push_back({Reason::OwnValue, E->getBeginLoc(),
                             Text       ? Text->str()
                             : Variable ? Variable->getNameAsString()
                                        : "this"});
}

void TeamFinder::checkValues() {
  for (const Step &Each : It.Body)
    compare(Each.Statement);
  compareAxes(momentOf(It.Body));
}

void TeamFinder::compareAxes(const Moment &When) {
  for (unsigned Use : llvm::seq(When.FirstGeometry, When.EndGeometry)) {
    auto [Id, At, IsInText] = T.GeometryUses[Use];
    const std::string &Axis = T.Symbols[Id].Text;
    uint8_t Own = Uniformity::ofGeometry(Axis);
    Causes |= Own;
    if (Own == Uniformity::ThreadX)
      Result.WhyAlone.push_back({Reason::UsesGeometry, At, Axis});
    else if (Own == Uniformity::ThreadYZ)
      Result.ComparedAxes.insert(Axis);
  }
}

/// The team whose threads surely start at neighbouring indices.
std::optional<Team> TeamFinder::teamByFirstIndex() const {
  const SymbolTable &Symbols = T.Symbols;
  Polynomial InBlock =
                 Symbols.uncut(It.FirstValue) - Symbols.geometry("threadIdx.x"),
             InGrid = InBlock - Symbols.geometry("blockIdx.x") *
                                    Symbols.geometry("blockDim.x");
  auto IsShared = [&](const Polynomial &Start, uint8_t Within) {
    // A sum that wraps at 32 bits would part the threads of a wider index.
    bool MayWrap = Start != 0 &&
                   Symbols.uncut(It.FirstValue) != It.FirstValue &&
                   F.sizeOf(It.Index->getType()) > 4;
    return !MayWrap && !Start.mentions([&](SymbolId Id) {
      if (Id == ~0U)
        return true;
      const Symbol &S = Symbols[Id];
      if (S.What == Symbol::Kind::Geometry)
        return (Uniformity::ofGeometry(S.Text) & Within) != 0;
      return S.What != Symbol::Kind::Generic &&
             !(isa_and_nonnull<ParmVarDecl>(S.Origin) && S.Loads.empty());
    });
  };
  if (It.stepsByGrid(T))
    return IsShared(InGrid, Uniformity::ThreadX | Uniformity::BlockX)
               ? std::optional(Team::Grid)
               : std::nullopt;
  return IsShared(InBlock, Uniformity::ThreadX) ? std::optional(Team::Block)
                                                : std::nullopt;
}

/// Whether an access around the loop may touch what one in it does, with no
/// barrier of the whole team between. Until now the same thread did both.
bool TeamFinder::reliesOnOwnAccesses(Team Among, bool Repeats) const {
  auto Parts = [&](const Event &E) {
    const Scope &Own = T.Scopes[E.Scope];
    // A `case` may jump past it.
    return (Own.What != Scope::Kind::Branch || Own.Taken.Test) && !Repeats &&
           Among == Team::Block && E.Callee && isBlockBarrier(*E.Callee) &&
           T.isWithin(It.Within, E.Scope);
  };
  uint8_t Parting =
      Uniformity::ThreadX | (Among == Team::Grid ? Uniformity::BlockX : 0);
  auto Conflicts = [&](const Event &E) {
    // No thread runs both arms of a branch; and had the loop written what they
    // all read, that would have been a race.
    for (ScopeId In = It.Within; In != 0 && !Repeats; In = T.Scopes[In].Parent)
      if (T.Scopes[In].Alternative &&
          T.isWithin(E.Scope, *T.Scopes[In].Alternative))
        return false;
    if (E.What == Event::Kind::Read &&
        !(Same.ofEvent(&E - T.Events.data()) & Parting))
      return false;
    if (E.What == Event::Kind::Exit)
      return E.Leaves != 0 && T.isWithin(It.Within, E.Leaves);
    if (E.IsLaunchHook)
      return false;
    if (!E.isAccess())
      return !E.Callee || (roleOf(*E.Callee) != LibraryRole::Warp &&
                           !isBlockBarrier(*E.Callee));
    // Each has its own copy of such a local, and all copies are equal.
    if (const VarDecl *Local = T.variableAt(E.Address);
        T.spaceOf(E.Address) == Space::Local && Local &&
        !(Same.of(*Local) & Parting))
      return false;
    return T.spaceOf(E.Address) != Space::Private &&
           llvm::any_of(T.eventsIn(It.Events), [&](const Event &Inner) {
             return Inner.isAccess() && (Inner.isWrite() || E.isWrite()) &&
                    (Inner.Address.Root == E.Address.Root ||
                     overlapOf(T, Inner, E, 0) >= Overlap::Maybe);
           });
  };
  ArrayRef<Event> Before = T.eventsIn({0, It.Events.Begin}),
                  After = ArrayRef(T.Events).drop_front(It.Events.End);
  // Code that is not followed may have ended some of the threads.
  bool MayHaveLeft = llvm::any_of(Before, [](const Event &E) {
    return E.What == Event::Kind::Barrier && !E.IsLaunchHook &&
           !(E.Callee && isFromToolchain(*E.Callee));
  });
  return MayHaveLeft ||
         std::any_of(Before.rbegin(),
                     llvm::find_if(llvm::reverse(Before), Parts), Conflicts) ||
         llvm::any_of(After.take_until(Parts), Conflicts);
}

/// With `MayRepeat`, also for a loop within another, if its indices stay.
std::optional<Team> TeamFinder::findProved(bool MayRepeat) const {
  const std::optional<Team> Proved =
      T.Function->hasAttr<CUDAGlobalAttr>() && Result.Reductions.empty()
          ? teamByFirstIndex()
          : std::nullopt;
  const uint8_t Header = Same.of(It.Bound) | Same.of(It.Increment),
                All = Causes | Header |
                      Same.ofReaching(withoutAttributes(It.Header));
  // Each block has its own memory behind the same address, and an atomic of a
  // narrower scope is none against other blocks.
  const bool IsTiedToBlock = (All & Uniformity::BlockX) ||
                             T.Symbols.any([](const Symbol &S) {
                               return S.PointsTo == Space::Shared;
                             }) ||
                             hasBlockAtomic();
  const bool Repeats =
      outermostLoop(T, T.Scopes[It.Within].Parent, 0).has_value();
  return Proved && !(All & Uniformity::ThreadX) &&
                 (!Repeats || (MayRepeat && !(Header & Uniformity::Round))) &&
                 (Proved == Team::Block || !IsTiedToBlock) &&
                 llvm::all_of(Result.WhyAlone,
                              [](const Obstacle &Each) {
                                return Each.Code == Reason::OwnValue;
                              }) &&
                 !reliesOnOwnAccesses(*Proved, Repeats)
             ? Proved
             : std::nullopt;
}

Sharing TeamFinder::finishInWarp() {
  if (!Result.WhyAlone.empty())
    return {.WhyAlone = std::move(Result.WhyAlone)};
  Result.Among = Team::Warp;
  return std::move(Result);
}

bool TeamFinder::stridesOverAnyGrid() {
  const SymbolTable &Symbols = T.Symbols;
  Polynomial Width = Symbols.geometry("blockDim.x");
  checkValues();
  return !It.testsLast() && !It.Range && !hasBlockAtomic() &&
         Symbols.uncut(It.FirstValue) ==
             Symbols.geometry("blockIdx.x") * Width +
                 Symbols.geometry("threadIdx.x") &&
         Symbols.uncut(T.evaluationOf(It.Increment)->Result.Sum) ==
             Width * Symbols.geometry("gridDim.x") &&
         It.findCarried(F).empty() && checkIteration(F, It).empty() &&
         !((Causes | Same.of(It.Bound) |
            Same.ofReaching(withoutAttributes(It.Header))) &
           (Uniformity::ThreadX | Uniformity::BlockX | Uniformity::GridX));
}

bool suitsAnyGrid(const FunctionFacts &F) {
  const Trace &T = F.T;
  std::vector<EventRange> Loops;
  for (const Block &Body : T.Blocks)
    if (std::optional<Iteration> It = findLoopIteration(T, Body);
        It && It->RunBy == Runner::Shared &&
        TeamFinder(F, *It).stridesOverAnyGrid())
      Loops.push_back(It->Events);
  return T.Function->hasAttr<CUDAGlobalAttr>() &&
         llvm::all_of(
             llvm::seq<EventId>(T.Events.size()),
             [&](EventId Id) {
               const Event &E = T.Events[Id];
               return (E.What != Event::Kind::Barrier || E.IsLaunchHook) &&
                      (!E.isWrite() || T.spaceOf(E.Address) == Space::Private ||
                       llvm::any_of(Loops, [&](EventRange Loop) {
                         return Loop.contains(Id);
                       }));
             }) &&
         !T.Symbols.any(
             [](const Symbol &S) { return S.PointsTo == Space::Shared; });
}

Sharing findTeam(const FunctionFacts &F, const Iteration &It,
                 ArrayRef<Group> Rows, bool NeedsEntryTest) {
  assert(It.RunBy == Runner::Shared);
  TeamFinder Finder(F, It);
  Finder.checkOrder(Rows);
  Finder.checkValues();
  const std::optional<Team> Proved =
      NeedsEntryTest ? std::nullopt : Finder.findProved(/*MayRepeat=*/false);
  return Proved ? Sharing{.Among = *Proved} : Finder.finishInWarp();
}

Sharing findProbingTeam(const FunctionFacts &F, const Iteration &It) {
  TeamFinder Finder(F, It);
  Finder.checkValues();
  return Finder.finishInWarp();
}

std::optional<Team> findStandIns(const FunctionFacts &F, const Iteration &It) {
  TeamFinder Finder(F, It);
  Finder.checkValues();
  return Finder.findProved(/*MayRepeat=*/true);
}

} // namespace cuda_vectorize
