// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds a kernel's index by its value, and the bound by its place.

#include "cuda-vectorize/Analysis/Iteration.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"

using namespace clang;

namespace cuda_vectorize {

/// Nothing if `E` does more than compute, and so cannot be dropped.
static std::optional<Polynomial> valueOf(const Trace &T, const Expr *E) {
  if (!T.staysIn(E, Space::Private) || anyNode(E, assigns))
    return std::nullopt;
  return T.Symbols.uncut(T.evaluationOf(E)->Result.Sum);
}

/// Whether `S` may be undefined for threads that the bound used to stop.
static bool mayBeUndefined(const Stmt *S) {
  return anyNode(S, [](const Stmt *Part) {
    const auto *Op = dyn_cast<BinaryOperator>(Part);
    const auto *Made = dyn_cast<CXXConstructExpr>(Part);
    return isa<CallExpr>(Part) ||
           (Made && !Made->getConstructor()->isTrivial() &&
            !isFromToolchain(*Made->getConstructor())) ||
           (Op && Op->getType()->isIntegerType() &&
            (Op->getOpcode() == BO_Div || Op->getOpcode() == BO_Rem) &&
            !isa<IntegerLiteral>(Op->getRHS()->IgnoreParenImpCasts()));
  });
}

/// Whether `S` may change what a name in the text stands for.
static bool hidesNameIn(const Stmt *S, SourceRange Text, const Source &Src) {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  if (!Declaration)
    return false;
  llvm::StringSet<> Names = Src.buildsAt(Text.getBegin()).wordsBehind(Text);
  return llvm::any_of(Declaration->decls(), [&](const Decl *D) {
    return !isa<VarDecl, TypedefNameDecl, StaticAssertDecl>(D) ||
           (isa<NamedDecl>(D) &&
            Names.contains(cast<NamedDecl>(D)->getNameAsString()));
  });
}

/// Whether a declarator hides a name that an earlier one uses, and which would
/// change its meaning if that one moved down.
static bool hidesOwnName(const DeclStmt &S, const Source &Src) {
  llvm::StringSet<> Used;
  return llvm::any_of(S.decls(), [&](const Decl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    const bool Hides = Variable && Used.contains(Variable->getName());
    if (Variable && !S.isSingleDecl())
      Used.insert_range(Src.buildsAt(D->getLocation())
                            .wordsBehind({D->getLocation(), D->getEndLoc()})
                            .keys());
    return Hides;
  });
}

/// Whether the declaration makes one object and no more: no binding, and no
/// temporary that a reference keeps.
static bool isPlainDeclaration(const Decl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable)
    return isa<TypedefNameDecl, StaticAssertDecl, UsingDecl, UsingShadowDecl,
               UsingDirectiveDecl, NamespaceAliasDecl>(D);
  return !isa<DecompositionDecl>(D) &&
         !anyNode(Variable->getInit(), [](const Stmt *S) {
           const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(S);
           return Temporary && Temporary->getExtendingDecl();
         });
}

static std::optional<Runner> classifyIndex(const Trace &T,
                                           const VarDecl *Variable) {
  if (!Variable || !Variable->hasInit() ||
      T.GenericVariables.contains(Variable) ||
      !Variable->getType()->isIntegerType() ||
      Variable->getASTContext().getIntWidth(Variable->getType()) < 32)
    return std::nullopt;
  std::optional<Polynomial> Start = valueOf(T, Variable->getInit());
  Polynomial Width = T.Symbols.geometry("blockDim.x"),
             AlongX = T.Symbols.geometry("blockIdx.x") * Width +
                      T.Symbols.geometry("threadIdx.x");
  if (Start == AlongX)
    return Runner::Launch;
  if (Start == AlongX + T.Symbols.geometry("blockIdx.y") *
                            T.Symbols.geometry("gridDim.x") * Width)
    return Runner::FlatLaunch;
  if (T.GridRank && Start == Polynomial::of(*T.GridRank))
    return Runner::Ranked;
  return std::nullopt;
}

static void split(const Expr *Condition, BinaryOperatorKind At,
                  std::vector<const Expr *> &Parts) {
  const auto *Op = dyn_cast<BinaryOperator>(Condition->IgnoreParenImpCasts());
  if (!Op || Op->getOpcode() != At)
    return Parts.push_back(Condition);
  split(Op->getLHS(), At, Parts);
  split(Op->getRHS(), At, Parts);
}

static bool findGridStride(const Trace &T, const Stmt *S, Iteration &It) {
  const auto *For = dyn_cast<ForStmt>(withoutAttributes(S));
  std::optional<Stride> Loop =
      For ? matchStridingLoop(*For, T.Function->getASTContext()) : std::nullopt;
  if (!Loop || Loop->Comparison != BO_LT ||
      (For->getInit() && !(isa<DeclStmt>(For->getInit()) &&
                           cast<DeclStmt>(For->getInit())->isSingleDecl())) ||
      classifyIndex(T, Loop->Index) != Runner::Launch ||
      valueOf(T, Loop->Step) !=
          T.Symbols.geometry("blockDim.x") * T.Symbols.geometry("gridDim.x"))
    return false;
  It.Bound = Loop->Bound;
  It.RunBy = Runner::Grid;
  It.Index = Loop->Index;
  It.Header = S;
  It.HeaderEncloses = true;
  return true;
}

static bool findIndex(const Trace &T, ArrayRef<Step> Steps, Iteration &It) {
  for (const Step &S : Steps)
    if (const auto *Declaration = dyn_cast<DeclStmt>(S.Statement))
      for (const Decl *D : Declaration->decls())
        if (std::optional<Runner> Who =
                classifyIndex(T, dyn_cast<VarDecl>(D))) {
          It.RunBy = *Who;
          It.Index = cast<VarDecl>(D);
          return true;
        }
  return false;
}

/// Whether it calls a function that has nothing but launch hooks.
static bool callsHooks(const Trace &T, const Step &S) {
  const auto *Call = dyn_cast<CallExpr>(S.Statement);
  return Call && Call->getNumArgs() == 0 && S.FirstGeometry == S.EndGeometry &&
         S.Events.Begin != S.Events.End &&
         llvm::all_of(T.eventsIn(S.Events), std::mem_fn(&Event::IsLaunchHook));
}

/// Whether it is memory that the kernel found, and none of a thread's own.
static bool isGiven(const Trace &T, const Value &Address) {
  return llvm::is_contained({Space::Global, Space::Constant},
                            T.spaceOf(Address)) ||
         (Address.Root && T.Symbols[*Address.Root].IsIncoming &&
          T.spaceOf(Address) == Space::Unknown);
}

/// Whether it gives a first value to a variable that later steps change.
static bool startsRunningValue(const Trace &T, const Step &S,
                               const VarDecl &Index) {
  const auto *Declaration = dyn_cast<DeclStmt>(S.Statement);
  if (!Declaration || llvm::is_contained(Declaration->decls(), &Index))
    return false;
  auto IsDeclared = [&](const VarDecl *Variable) {
    return Variable && Variable->hasInit() &&
           llvm::is_contained(Declaration->decls(), Variable);
  };
  return llvm::any_of(
             ArrayRef(T.Assignments).drop_front(S.EndAssignment),
             [&](const Assignment &A) { return IsDeclared(A.Variable); }) ||
         llvm::any_of(ArrayRef(T.Events).drop_front(S.Events.End),
                      [&](const Event &E) {
                        return IsDeclared(T.variableWrittenBy(E));
                      });
}

/// Whether it is the grid's extent along y or z, in blocks or in threads.
static bool spansOtherAxis(const Trace &T, const Expr *Step) {
  const std::optional<Polynomial> Amount = valueOf(T, Step);
  return llvm::any_of(ArrayRef<StringRef>{".y", ".z"}, [&](StringRef Axis) {
    const Polynomial Blocks = T.Symbols.geometry(("gridDim" + Axis).str());
    return Amount == Blocks ||
           Amount == Blocks * T.Symbols.geometry(("blockDim" + Axis).str());
  });
}

namespace {

/// Follows the thread's position through the declarations that open a kernel.
class PrologueReader {
public:
  PrologueReader(const Trace &T, const Source &Src, Iteration &It)
      : T(T), Src(Src), It(It) {}

  bool dependsOnIndex(const Stmt *S) const {
    return mentions(S, It.Index) ||
           llvm::any_of(It.FromIndex,
                        [&](const VarDecl *V) { return mentions(S, V); });
  }
  bool dependsOnGeometry(const Stmt *S) const {
    if (llvm::any_of(It.FromGeometry,
                     [&](const VarDecl *V) { return mentions(S, V); }))
      return true;
    // Its place tells nothing within the macro that makes a loop's header.
    if (const Evaluation *When = T.evaluationOf(dyn_cast<Expr>(S));
        When && S == It.Bound)
      return llvm::any_of(
          llvm::seq(When->FirstGeometry, When->EndGeometry), [&](unsigned Use) {
            return It.changes(T.Symbols[T.GeometryUses[Use].Id].Text);
          });
    // A use in a callee is recorded where the call begins.
    const SourceManager &SM = Src.manager();
    CharSourceRange Text = SM.getExpansionRange(S->getSourceRange());
    return llvm::any_of(T.GeometryUses, [&](const auto &Use) {
      return It.changes(T.Symbols[Use.Id].Text) &&
             SM.isPointWithin(SM.getExpansionLoc(Use.At), Text.getBegin(),
                              Text.getEnd());
    });
  }
  bool isUniform(const Stmt *S) const {
    return !dependsOnIndex(S) && !dependsOnGeometry(S);
  }

  /// Takes the test of the bound out of the `if`, if it has it and no other
  /// that depends on the thread.
  bool takeBound(const IfStmt *If, bool IsNegated) {
    std::vector<const Expr *> Parts;
    split(If->getCond(), IsNegated ? BO_LOr : BO_LAnd, Parts);
    auto Test = llvm::find_if(Parts, [&](const Expr *Part) {
      return matchBoundTest(Part, *It.Index, IsNegated);
    });
    if (It.Bound || Test == Parts.end() || anyNode(If->getCond(), assigns))
      return false;
    const Expr *Bound = matchBoundTest(*Test, *It.Index, IsNegated);
    Parts.erase(Test);
    // Each index must go to the same threads in each trip of a loop around it.
    if (llvm::any_of(Counters,
                     [&](const VarDecl *V) { return mentions(Bound, V); }))
      return false;
    if (!isUniform(Bound) || !llvm::all_of(Parts, [&](const Expr *Part) {
          return isUniform(Part) && T.onlyReadsConstants(Part) &&
                 !T.mayBeOutOfBounds(Part) && !mayBeUndefined(Part);
        }))
      return false;
    It.Bound = Bound;
    It.Header = If;
    It.HeaderEncloses = !IsNegated;
    It.OtherConditions = Parts;
    return true;
  }

  /// The body of `for (y = blockIdx.y; y < rows; y += gridDim.y)` or its like,
  /// if threads beyond the bound may run that header too.
  const Block *enterOtherAxis(const Stmt *S) {
    const auto *For = dyn_cast<ForStmt>(withoutAttributes(S));
    const Block *Body = For ? T.blockOf(For->getBody()) : nullptr;
    if (!Body || !Body->BodyOf || Body->Steps.empty() ||
        It.RunBy != Runner::Launch || !T.Scopes[*Body->BodyOf].Striding)
      return nullptr;
    const StridingLoop &Loop = *T.Scopes[*Body->BodyOf].Striding;
    const auto *Start = dyn_cast_or_null<DeclStmt>(For->getInit());
    auto IsHarmless = [&](const Expr *E) {
      return E && isUniform(E) && T.onlyReadsConstants(E) &&
             !T.mayBeOutOfBounds(E) && !mayBeUndefined(E) &&
             !anyNode(E, assigns);
    };
    auto Hides = [&](const VarDecl *Moved) {
      return hidesNameIn(Start, Moved->getSourceRange(), Src);
    };
    if (!Start || !Start->isSingleDecl() || For->getForLoc().isMacroID() ||
        Start->getSingleDecl() != Loop.Index || Loop.Tile || Loop.Twin ||
        Loop.Comparison != BO_LT ||
        For->getInc()->IgnoreParens() != Loop.Bump ||
        !llvm::all_of(ArrayRef{Loop.First, Loop.Bound, Loop.Step},
                      IsHarmless) ||
        !spansOtherAxis(T, Loop.Step) || Hides(It.Index) ||
        llvm::any_of(It.FromIndex, Hides) ||
        (It.Bound && hidesNameIn(Start, It.Bound->getSourceRange(), Src)))
      return nullptr;
    Counters.push_back(Loop.Index);
    return Body;
  }

  /// Whether the step belongs to the prologue.
  bool read(const Step &S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S.Statement);
    if (callsHooks(T, S) || isa<NullStmt>(S.Statement))
      return true;
    // Each element starts it anew.
    if (It.RunBy != Runner::Grid && startsRunningValue(T, S, *It.Index))
      return false;
    // Each thread would do once what each element's thread did for itself.
    // What they all read ahead of the bound, none of them may write.
    const bool AllRead =
        (!It.Bound || It.RunBy == Runner::Grid) && isUniform(S.Statement) &&
        !(Declaration && llvm::is_contained(Declaration->decls(), It.Index));
    for (EventId Id : llvm::seq(S.Events.Begin, S.Events.End)) {
      const Event &E = T.Events[Id];
      if (E.What == Event::Kind::Exit ||
          (AllRead && E.What == Event::Kind::Read && isGiven(T, E.Address)) ||
          (T.spaceOf(E.Address) == Space::Local && T.isNeverWritten(Id)))
        continue;
      if (T.spaceOf(E.Address) != Space::Private)
        return false;
      const ValueDecl *Object = T.Symbols[*E.Address.Root].Origin;
      if (E.isWrite() && Object && Object->getDeclContext() == T.Function &&
          !(Declaration && llvm::is_contained(Declaration->decls(), Object)))
        return false;
    }
    if (anyNode(S.Statement, assigns) ||
        (Declaration &&
         (!llvm::all_of(Declaration->decls(), isPlainDeclaration) ||
          hidesOwnName(*Declaration, Src))))
      return false;
    // The test of the bound will move down, past the rest of the prologue, and
    // so will what is computed from the index.
    if (It.Bound && It.RunBy != Runner::Grid &&
        (hidesNameIn(S.Statement, It.Bound->getSourceRange(), Src) ||
         mayBeUndefined(S.Statement) ||
         llvm::any_of(T.eventsIn(S.Events), [&](const Event &E) {
           return E.isAccess() && T.mayBeOutOfBounds(E);
         })))
      return false;
    if (llvm::any_of(It.FromIndex, [&](const VarDecl *Moved) {
          return hidesNameIn(S.Statement, Moved->getSourceRange(), Src);
        }))
      return false;
    if (const IfStmt *If = matchPlainIf(*S.Statement, Src.context());
        If && isBareReturn(*If->getThen(), Src.context()))
      return isUniform(If) || takeBound(If, /*IsNegated=*/true);
    if (!Declaration)
      return false;
    for (const Decl *D : Declaration->decls()) {
      const auto *Variable = dyn_cast<VarDecl>(D);
      if (!Variable || Variable == It.Index || !Variable->hasInit())
        continue;
      if (dependsOnGeometry(Variable->getInit()))
        It.FromGeometry.push_back(Variable);
      else if (dependsOnIndex(Variable->getInit()))
        It.FromIndex.push_back(Variable);
    }
    return true;
  }

private:
  const Trace &T;
  const Source &Src;
  Iteration &It;
  SmallVector<const VarDecl *, 2> Counters;
};

} // namespace

std::optional<Iteration> findKernelIteration(const Trace &T,
                                             const Source &Src) {
  ArrayRef<Step> Steps = T.Blocks.front().Steps;
  while (!Steps.empty() &&
         (isBareReturn(*Steps.back().Statement, Src.context()) ||
          isa<NullStmt>(Steps.back().Statement) || callsHooks(T, Steps.back())))
    Steps = Steps.drop_back();
  Iteration It;
  It.HeaderEncloses = false;
  if (Steps.empty() || !(findGridStride(T, Steps.back().Statement, It) ||
                         findIndex(T, Steps, It)))
    return std::nullopt;

  PrologueReader Prologue(T, Src, It);
  while (Steps.size() > 1 && Prologue.read(Steps.front()))
    Steps = Steps.drop_front();
  const Stmt *First = Steps.front().Statement;
  if (It.RunBy == Runner::Grid
          ? It.Header != First || !It.FromIndex.empty() ||
                !Prologue.isUniform(It.Bound)
          : !Src.manager().isBeforeInTranslationUnit(It.Index->getLocation(),
                                                     First->getBeginLoc()))
    return std::nullopt;
  while (const Block *Inner =
             Steps.size() == 1 ? Prologue.enterOtherAxis(First) : nullptr) {
    It.IsRepeated = true;
    It.Within = Inner->Scope;
    Steps = Inner->Steps;
    First = Steps.front().Statement;
  }
  if (const IfStmt *If = matchPlainIf(*First, Src.context());
      If && Steps.size() == 1)
    Prologue.takeBound(If, /*IsNegated=*/false);

  It.Body = Steps;
  if (It.HeaderEncloses) {
    const Block *Inner = T.blockOf(It.enclosed());
    if (!Inner)
      return std::nullopt;
    It.Body = Inner->Steps;
    It.Within = Inner->Scope;
  }
  It.Counter = T.ThreadIndex;
  It.Whole = momentOf(It.Body);
  It.Events = It.Whole.Events;
  // A hook is no step, but all the text of an inner block becomes the body.
  for (const auto &[Id, E] : llvm::enumerate(T.Events))
    if (It.HeaderEncloses && E.IsLaunchHook && T.isWithin(E.Scope, It.Within))
      It.Events = {std::min<EventId>(It.Events.Begin, Id),
                   std::max<EventId>(It.Events.End, Id + 1)};
  return It;
}

std::optional<Iteration> findThreadIteration(const Trace &T) {
  const std::optional<SymbolId> Thread = T.Symbols.findGeometry("threadIdx.x");
  auto IsHook = [&](const Step &S) { return callsHooks(T, S); };
  ArrayRef<Step> Steps = ArrayRef(T.Blocks.front().Steps).drop_while(IsHook);
  while (!Steps.empty() && IsHook(Steps.back()))
    Steps = Steps.drop_back();
  if (!Thread || Steps.empty())
    return std::nullopt;
  Iteration It;
  It.RunBy = Runner::AnyThread;
  It.Counter = *Thread;
  It.HeaderEncloses = false;
  It.Body = Steps;
  It.Whole = momentOf(It.Body);
  It.Events = It.Whole.Events;
  return It;
}

} // namespace cuda_vectorize
