// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The symbolic interpreter that makes a Trace. dispatch(), evaluateCast() and
/// runStatement() list the constructs that it models. Any other is a barrier,
/// gives a fresh symbol, and pins the sites that it touches.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_TRACER_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_TRACER_H

#include "Escapes.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Trace.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace cuda_vectorize {

/// Whether code that only another build has may hide a name from a lambda.
bool followsUnseenCode(const clang::FunctionDecl &Function, const Source &Src);

class Tracer {
public:
  /// With `IsHopeful`, a loop is taken not to change the local records that
  /// it reads, and no code the scalars that a lambda has by reference.
  Tracer(const Source &Src, CallerGuesses &Callers, TraceOptions Opts,
         bool IsHopeful, bool MayLeakPointers = false)
      : Src(Src), Context(Src.context()), Callers(Callers), Opts(Opts),
        IsHopeful(IsHopeful), Bodies(Src), MayLeakPointers(MayLeakPointers) {}

  std::optional<Trace> trace(const clang::FunctionDecl &Function);
  /// Whether a loop or a loaded pointer may not have deserved the trust, so the
  /// trace is void.
  bool wasMisled() const { return WasMisled; }
  bool mayLeakPointers() const { return MayLeakPointers; }

private:
  /// A function of at most this many AST nodes works on its caller's sites.
  static constexpr unsigned SmallFunction = 300;
  static constexpr llvm::StringRef AddressTaken = "its address is taken";
  static constexpr llvm::StringRef UsedByMacro =
      "a macro that other builds define differently uses it";
  static constexpr llvm::StringRef OtherBuilds =
      "code that other builds compile differently";
  static constexpr llvm::StringRef OtherTypes =
      "an operation on a type that other builds or instantiations replace";

  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    const BodyFacts *Facts = nullptr;
    Value This;
    std::vector<Value> Returned;
    /// Null in the toolchain's functions, which no build changes.
    Builds *Others = nullptr;
    /// Of its template arguments, among the variants that the trace stands for.
    Variation Arguments = Variation::None;
    /// The code that gives it those. Other code may give others elsewhere.
    unsigned ChosenBy = 0;
  };

  // Tracer.cpp: variables, symbols, events and scopes.
  const BodyFacts &factsOf(const clang::FunctionDecl &Function) {
    return Bodies.factsOf(Function);
  }
  void bindParameter(const clang::ParmVarDecl &Parameter);
  bool isInOwnBody() const { return Frames.size() == 1 && !IsQuiet; }
  bool isTracked(const clang::VarDecl *Variable) const;
  bool hasEscaped(const clang::VarDecl *Variable) const;
  void assign(const clang::VarDecl *Variable, Value New,
              const clang::Expr *From = nullptr);
  void forget(const clang::VarDecl *Variable, const Change &How);
  /// The variables that code which is not followed may assign.
  enum class Reach : uint8_t { All, Lent };
  void forgetAll(Reach Changed = Reach::All);
  Value addressOf(const clang::VarDecl *Variable);
  Value temporary();
  Value valueFor(clang::QualType Type, Symbol Facts);
  Value unknown(clang::QualType Type);
  Value unknownFor(const clang::Expr *E);
  Value oneOf(Value Chosen, llvm::ArrayRef<Value> Choices);
  Value unknownLike(const Value &Old, clang::QualType Type);
  SymbolId intern(std::string Tag, std::vector<Polynomial> Operands,
                  llvm::function_ref<void(Symbol &)> Describe);
  bool isInParameter(const Value &Address) const;
  int64_t sizeOf(clang::QualType Type) const;
  EventId access(Event::Kind What, const Value &Address, clang::QualType Type);
  void barrier(llvm::StringRef Description);
  void pin(const Value &Address, llvm::StringRef Why);
  bool mayHaveSites(const Value &Address) const;
  Value makeSite(const clang::Expr *Handle, Value Address,
                 clang::QualType Type);
  ScopeId enter(Scope::Kind What);
  void leaveTo(ScopeId Outer);

  // TraceStatements.cpp
  void run(const clang::Stmt *S);
  void runStatement(const clang::Stmt *S);
  void runBlock(const clang::Stmt *Body, std::optional<ScopeId> BodyOf = {},
                unsigned FirstStatement = 0);
  Step runStep(const clang::Stmt *S, bool IsOpaque);
  void runOpaque(llvm::StringRef Description, Reach Changed = Reach::All);
  void runLaunchHook();
  bool hasUnseenPart(const clang::Stmt *S) const;
  bool mayRunCode(const clang::VarDecl *Variable) const;
  void destroy(llvm::ArrayRef<const clang::Stmt *> Statements);
  void bind(const clang::VarDecl *Variable, Value Initial,
            const clang::Expr *From = nullptr);
  void declare(const clang::VarDecl *Variable);
  void runBranches(Condition Taken, const clang::Stmt *Then,
                   const clang::Stmt *Else,
                   llvm::function_ref<void(const clang::Stmt *)> RunOne);
  void runIf(const clang::IfStmt &If);
  void runArithmeticAsm(const clang::AsmStmt &Asm);
  void runSwitch(const clang::SwitchStmt *Switch);
  void runJump(const clang::Stmt *S);

  // TraceLoopHeaders.cpp and TraceLoops.cpp
  static bool holds(clang::BinaryOperatorKind Comparison, int64_t Left,
                    int64_t Right);
  /// The first value and the step of each variable that has a steady one.
  llvm::MapVector<const clang::VarDecl *, std::pair<Value, Polynomial>>
  inductionsOf(const Changes &InLoop);
  /// Which variables another variant of the loop may change, if any.
  std::optional<Reach> noteUnseenChanges(const clang::Stmt *Loop,
                                         const Changes &InLoop);
  void runLoop(const clang::Stmt *Loop, const clang::Expr *Condition,
               const clang::Expr *Increment, const clang::Stmt *Body);
  std::optional<Polynomial> stableValueOf(const clang::Expr *E,
                                          const Changes &InLoop);
  std::optional<Polynomial> stepOf(const clang::VarDecl *Variable,
                                   const Changes &InLoop);
  std::optional<CountedLoop> matchCounted(const clang::ForStmt *For,
                                          const Changes &InLoop);
  std::optional<Polynomial> countTrips(const CountedLoop &Loop,
                                       const Changes &InLoop);
  std::optional<StridingLoop> matchStriding(const clang::Stmt &Loop,
                                            const Changes &InLoop);
  void runInHeader(const clang::Stmt *S);
  void startCounter(CountedLoop &Loop);
  Value afterSteps(const clang::VarDecl *Variable, const Value &Start,
                   const Polynomial &Step, std::optional<Polynomial> Times);
  struct Gate {
    const clang::Stmt *Branch = nullptr;
    const clang::VarDecl *Stepped = nullptr;
    Value Start;
    Polynomial Step, Bound;
  };
  std::optional<Gate> gateOf(const CountedLoop &Loop, const Changes &InLoop);
  void passGate(const Gate &Gated, const Polynomial &Done);
  /// The values of the integers that a loop changes.
  using Snapshot = llvm::MapVector<const clang::VarDecl *, Polynomial>;
  Snapshot valuesOf(const Changes &InLoop);
  void guessByFirstTrip(Scope &Loop, const Snapshot &Before,
                        const Snapshot &Inside, const Snapshot &AtEnd,
                        const Snapshot &After);
  bool runUnrolled(const clang::ForStmt &For);

  // TraceTiles.cpp
  std::optional<StridingLoop> matchTiled(const clang::Stmt &Loop,
                                         const Stride &Header,
                                         const Changes &InLoop);
  bool isSteadyArithmetic(const clang::Expr *E, const Changes &InLoop) const;
  void runTile(const clang::Stmt *Body, const Tiling &Tile, ScopeId Loop);

  // TraceRanges.cpp
  bool isPlainRange(const clang::CXXForRangeStmt &Loop) const;
  std::optional<Value> runRangeHeader(const clang::CXXForRangeStmt &Loop);
  void runRange(const clang::CXXForRangeStmt &Loop);

  // TraceExpressions.cpp. A glvalue evaluates to its address.
  Value evaluate(const clang::Expr *E);
  Value dispatch(const clang::Expr *E);
  Value evaluateDefault(const clang::CXXDefaultArgExpr *Default);
  Value evaluateChoice(const clang::ConditionalOperator &Choice, bool Loads);
  Value evaluateAggregate(const clang::Expr *E);
  void barrierIfPublic(EventId Since);
  Value evaluateCast(const clang::CastExpr *Cast);
  std::optional<Value> evaluatePun(const clang::UnaryOperator *Op);
  Value evaluateUnary(const clang::UnaryOperator *Op);
  Value evaluateBinary(const clang::BinaryOperator *Op);
  Value evaluateAssignment(const clang::BinaryOperator *Op);

  // TraceMemory.cpp
  Value evaluateName(const clang::DeclRefExpr *Ref);
  Value evaluateObject(const clang::MemberExpr *Member);
  Value evaluateMember(const clang::MemberExpr *Member);
  Value evaluateSubscript(const clang::ArraySubscriptExpr *Subscript);
  bool pointsToGenericRows(const clang::Expr *Pointer) const;
  /// `Pointer`, the value of `Written`, moved by `Sign * Index` elements.
  Value stepPointer(const Value &Pointer, const clang::Expr *Written,
                    const Value &Index, clang::QualType IndexType,
                    int64_t Sign = 1);
  Value evaluateLoad(const clang::Expr *LValue);
  Value load(const Value &Address, const clang::Expr *LValue);
  Value valueOfLoad(EventId Id, clang::QualType Type,
                    const Guesses &IfLocal = {},
                    const clang::ValueDecl *Field = nullptr);
  void noteStored(const Value &Address, const Value &New, clang::QualType Type);
  void store(const Value &Address, const Value &New, const clang::Expr *LValue,
             const clang::Expr *From = nullptr);
  void accessBitField(Event::Kind What, const Value &Address);
  Value reinterpret(Value Pointer, const clang::CastExpr *Cast);

  // TraceConstants.cpp
  std::optional<Value> evaluateConstant(const clang::Expr *E);
  Value folded(const clang::Expr *Init, Value Traced);
  bool dependsOnTemplate(const clang::Expr *E, unsigned Depth = 0) const;
  bool mayNeedRunTime(const clang::Stmt *S, unsigned Depth = 0) const;
  Variation variationOfValue(const clang::Expr *E) const;
  bool hasGenericBound(const clang::Expr *Array) const;

  // TraceIntegers.cpp
  Value evaluateGeometry(const std::string &Name, bool IsInText = false);
  Value evaluatePosition(const clang::Expr *E, const std::string &Name);
  void noteEachAxis();
  void noteOperator(const clang::BinaryOperator *Op, size_t Divisions);
  Value convert(Value V, clang::QualType From, clang::QualType To);
  Value settle(const Polynomial &Modular, clang::QualType Type);
  Polynomial truncated(const Polynomial &P, clang::QualType Type);
  Polynomial exactly(const Value &V, clang::QualType Type);
  Value add(Value Left, Value Right, int64_t Scale = 1);
  Value advance(Value Pointer, const Value &Index, clang::QualType IndexType,
                int64_t Scale);
  void guessAcrossWarp(clang::BinaryOperatorKind Op, const Polynomial &Left,
                       const Polynomial &Right, Guesses &Likely) const;
  Value combine(clang::BinaryOperatorKind Op, Value Left, Value Right,
                clang::QualType Type);

  // TraceCalls.cpp
  struct Argument {
    const clang::Expr *Written = nullptr;
    Value Passed;
    /// It is a pointer that the callee uses as it would a reference.
    bool IsLent = false;
  };
  struct Call {
    const clang::Expr *Written = nullptr;
    const clang::FunctionDecl *Callee = nullptr;
    std::optional<Argument> Object;
    llvm::SmallVector<Argument, 4> Arguments;
  };
  Value evaluateArgument(const clang::Expr *Argument, const clang::Expr *Whole,
                         const clang::FunctionDecl *Callee);
  Value evaluateCall(const clang::CallExpr *E);
  Value evaluateConstruct(const clang::CXXConstructExpr *E);
  void copyRecord(Event::Kind What, const Argument &Record,
                  clang::QualType Type,
                  const clang::CXXOperatorCallExpr *Assignment = nullptr);
  Value perform(Call &C);
  void noteGuess(const clang::VarDecl &Variable, const Value &Given);
  std::optional<Value> performInline(Call &C, Variation Arguments);

  // TraceLibrary.cpp
  std::optional<Value> performLibrary(const Call &C, LibraryRole Role);
  Value performHinted(const Call &C, Event::Kind What);
  std::optional<Value> performPun(const Call &C);
  std::vector<Polynomial> readView(const Call &C);
  Value performShapeQuery(const Call &C);
  std::optional<Value> performView(const Call &C, size_t Fastest);
  Value performComponent(const Call &C);
  Value performGather(const Call &C);
  Value performGroupQuery(const Call &C, LibraryRole Role);
  Value resultOnIntegers(const Call &C, llvm::ArrayRef<Argument> All);
  Value performPure(const Call &C);

  // TraceRecords.cpp
  /// By their offsets.
  using Fields = std::map<int64_t, std::pair<clang::QualType, Value>>;
  struct Content {
    unsigned Record = 0;
    EventId Since = 0;
    ScopeId Scope = 0;
    bool IsConst = false;
    const clang::CXXRecordDecl *Class = nullptr;
  };
  void setPart(Fields &Made, int64_t Offset, const Value &Part) const;
  void setField(Fields &Made, const clang::FieldDecl &Field, Value Initial);
  Value makeRecord(Fields Made);
  Value makeAggregate(const clang::InitListExpr &List,
                      llvm::ArrayRef<Value> Parts);
  Fields runInitializers(const clang::CXXConstructorDecl &Constructor);
  bool mayHaveChanged(SymbolId Object, EventId Since,
                      std::optional<EventId> Until = {}) const;
  bool haveLoopsKeptRecords() const;
  /// Notes what an object of that type holds from now on.
  void remember(const Value &Object, const Value &Initial,
                clang::QualType Type);
  std::optional<unsigned> recall(const Value &Object);
  /// The same for a copy, which gets nothing from an object that it slices.
  std::optional<unsigned> recallWhole(const Value &Object,
                                      clang::QualType Type);
  /// What the field was given at first. It is a fact only if recall() says so.
  std::optional<Value> fieldAsMade(const Value &Address,
                                   clang::QualType Type) const;

  // TraceTextures.cpp
  void noteFetch(const Call &C);
  std::optional<Polynomial> texelOf(const Call &C) const;
  bool isSameInEveryWarp(const Polynomial &Texel) const;

  // TraceCallees.cpp
  /// What a call reaches in other builds and other instantiations.
  enum class Resolution : uint8_t {
    Exact,       ///< The same function.
    SameText,    ///< The same, or another instantiation of its template.
    Computation, ///< Some function that only computes its result.
    Unknown,
  };
  Resolution resolve(const Call &C) const;
  Variation variationOfCallee(const Call &C) const;
  /// Whether another variant may call what is not even an overload of it.
  bool mayNameAnother(const Call &C) const;
  unsigned choiceOfCallee(const Call &C);
  Variation variationOfInherited(const clang::Decl &Member) const;

  // TraceReferences.cpp
  bool mayTakeReferences(const Call &C) const;
  bool mayBeReference(const clang::VarDecl *Variable) const;
  bool mayBindAnArm(const clang::Expr *E) const;
  bool mayBindTemporary(const clang::VarDecl *Reference) const;
  /// The lvalues that `S` copies here, and may refer to in another variant.
  llvm::SmallVector<const clang::Expr *> findLent(const clang::Stmt *S) const;
  static bool isChangeable(const clang::Expr *LValue);
  /// Adds them to `Lent`. Returns whether one is changeable.
  bool noteLent(llvm::ArrayRef<const clang::Expr *> LValues);

  // TraceHiddenCode.cpp
  void runLibraryMacro(const clang::Stmt *S);
  bool namesPlainValue(llvm::StringRef Name) const;
  bool isPlainAssertion(const clang::Stmt *S) const;
  /// Whether each variant takes the same branch of the `if constexpr`.
  bool isSettled(const clang::IfStmt &If) const;
  bool leavesVariablesAlone(const clang::Stmt *S) const;
  /// The variables that another variant may assign where this one does not.
  std::optional<Reach> hiddenChangesIn(const clang::Stmt *Root) const;
  std::optional<Value> evaluateConfigurableMacro(const clang::Expr *E);
  void pinVariablesIn(const clang::Stmt *Root);

  // TraceCaptures.cpp
  void noteCaptures(const clang::LambdaExpr &Lambda);
  void bindCaptures();
  void noteCopied(const clang::VarDecl &Variable);
  bool mayHaveChangedCaptures() const;
  Value addressOfCapture(const clang::VarDecl *Variable);
  bool canFollowLambda(const clang::FunctionDecl &Body) const;

  // TraceVariants.cpp
  void noteDeduction(const clang::VarDecl &Variable, EventId Since);
  void indexPattern(const clang::FunctionDecl &Pattern);
  void enterFunction(const clang::FunctionDecl &Function, const Value &This,
                     Variation Arguments);
  const clang::Expr *dependentPatternOf(const clang::Expr *E) const;
  /// A number that two expressions share only if they do in every variant.
  unsigned meaningOf(const clang::Expr *E);
  /// The same for any text, given what its names find.
  unsigned meaningOf(clang::SourceRange Text, llvm::FoldingSetNodeID Named);
  Variation variationOfType(const clang::Expr *E) const;
  Variation variationOfType(const clang::VarDecl *Variable) const;
  Variation variationOfLayout(clang::QualType Type) const;
  Variation variationOfToken(clang::SourceLocation Loc) const;
  clang::SourceLocation findUnseenCode(clang::SourceRange Range) const;
  Value generalize(const clang::Expr *E, Value V);
  Value convertToAnyWidth(const Value &V, clang::QualType Type);
  Value wrapAtAnyWidth(const Value &V, clang::QualType Type);
  Value leaveLayout(Value Address);

  const Source &Src;
  clang::ASTContext &Context;
  CallerGuesses &Callers;
  TraceOptions Opts;
  bool IsHopeful, WasMisled = false;
  bool TrustsCaptures = false, HasForgotten = false;
  /// Variables whose type is deduced from code that is not followed.
  llvm::DenseSet<const clang::ValueDecl *> OfAnyType;
  BodyScanner Bodies;

  Trace T;
  std::vector<Frame> Frames;
  ScopeId Current = 0;
  /// The scopes that `break` and `continue` leave.
  ScopeId BreakScope = 0, ContinueScope = 0;
  clang::SourceLocation Here;
  /// Set while evaluating something out of its place.
  bool IsQuiet = false;
  /// The function may have put the address of a local where it can be loaded.
  bool MayLeakPointers;
  /// A value was kept across a store through a pointer that was loaded.
  bool TrustedLoadedPointer = false;
  unsigned InlinedNodes = 0;
  llvm::MapVector<const clang::VarDecl *, Value> Variables;
  llvm::DenseMap<const clang::VarDecl *, SymbolId> Objects;
  /// See `TraceOptions::OwnsThis`.
  llvm::DenseMap<const clang::ValueDecl *, Value> OwnFields;
  /// Records that callers rewrite the accesses to: `this`, and references.
  std::set<SymbolId> CallersRoots;
  /// The roots that one pointer has had, before and after it was forgotten.
  llvm::EquivalenceClasses<SymbolId> LikelySameRoots;
  /// See findLent().
  llvm::DenseSet<const clang::Expr *> Lent;
  /// All so far, since a callee may have kept their addresses.
  llvm::DenseSet<const clang::VarDecl *> LentVariables;
  llvm::DenseSet<const clang::FunctionDecl *> IndexedPatterns;
  /// The types that depend on a template's arguments, by their variables'
  /// places.
  llvm::DenseMap<clang::SourceLocation, clang::QualType> DependentVariables;
  std::map<std::pair<std::string, std::vector<Polynomial>>, SymbolId> Interned;
  std::map<llvm::FoldingSetNodeID, unsigned> Meanings;
  /// The last load of each integer or pointer in memory, and what it gave.
  std::map<Polynomial, std::pair<EventId, Value>> Loaded;
  /// The integer that each local in memory is likely to hold, as where a callee
  /// gives its results by reference.
  std::map<Polynomial, Polynomial> LastStored;
  /// The read from which each local record got its first value.
  llvm::DenseMap<SymbolId, EventId> CopiedBy;
  /// See gateOf(): what variables are on entering a branch.
  llvm::DenseMap<const clang::Stmt *,
                 llvm::SmallVector<std::pair<const clang::VarDecl *, Value>, 1>>
      OnEntry;
  std::vector<Fields> Records;
  std::map<SymbolId, Content> Contents;
  /// Each record that was recalled in a loop: since when, and in which.
  std::set<std::tuple<SymbolId, EventId, ScopeId>> Trusted;
  llvm::DenseMap<SymbolId, clang::QualType> SymbolTypes;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_TRACER_H
