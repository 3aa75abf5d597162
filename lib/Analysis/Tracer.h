// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The symbolic interpreter that makes a Trace. Whatever it does not model
/// becomes a fresh symbol or a barrier, and pins the sites that it touches.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_TRACER_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_TRACER_H

#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Analysis/Trace.h"
#include "clang/AST/StmtCXX.h"

namespace cuda_vectorize {

class Tracer {
public:
  Tracer(const Source &Src, CallerFacts &Callers, TraceOptions Opts)
      : Src(Src), Context(Src.context()), Callers(Callers), Opts(Opts) {}

  std::optional<Trace> trace(const clang::FunctionDecl &Function);

private:
  /// A function of at most this many AST nodes works on its caller's sites.
  static constexpr unsigned SmallFunction = 300;
  static constexpr llvm::StringRef AddressTaken = "its address is taken";

  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    const BodyFacts *Facts = nullptr;
    Value This;
    std::vector<Value> Returned;
  };

  // Tracer.cpp: variables, symbols, events and scopes.
  const BodyFacts &factsOf(const clang::FunctionDecl &Function);
  void bindParameter(const clang::ParmVarDecl &Parameter);
  bool isInOwnBody() const { return Frames.size() == 1 && !IsQuiet; }
  bool isTracked(const clang::VarDecl *Variable) const;
  void assign(const clang::VarDecl *Variable, Value New,
              const clang::Expr *From = nullptr);
  void forget(const clang::VarDecl *Variable, const Change &How);
  void forgetAll();
  Value addressOf(const clang::VarDecl *Variable);
  Value temporary();
  Value valueFor(clang::QualType Type, Symbol Facts);
  Value unknown(clang::QualType Type);
  Value unknownLike(const Value &Old, clang::QualType Type);
  SymbolId intern(std::string Tag, std::vector<Polynomial> Operands,
                  llvm::function_ref<void(Symbol &)> Describe);
  bool isInParameter(const Value &Address) const;
  int64_t sizeOf(clang::QualType Type) const;
  EventId access(Event::Kind What, const Value &Address, clang::QualType Type);
  void barrier(llvm::StringRef Description);
  void pin(const Value &Address, llvm::StringRef Why);
  Value makeSite(const clang::Expr *Handle, Value Address,
                 clang::QualType Type);
  ScopeId enter(Scope::Kind What);
  void leaveTo(ScopeId Outer);

  // TraceStatements.cpp
  void run(const clang::Stmt *S);
  void runBlock(const clang::Stmt *Body, std::optional<ScopeId> BodyOf = {});
  Step runStep(const clang::Stmt *S);
  void runOpaque(const clang::Stmt *S, llvm::StringRef Description);
  bool hasDirectiveInside(const clang::Stmt *S) const;
  void declare(const clang::VarDecl *Variable);
  void runBranches(const clang::Stmt *Then, const clang::Stmt *Else,
                   llvm::function_ref<void(const clang::Stmt *)> RunOne);
  void runSwitch(const clang::SwitchStmt *Switch);
  void runJump(const clang::Stmt *S);

  // TraceLoops.cpp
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
  void runInHeader(const clang::Stmt *S);
  void startCounter(CountedLoop &Loop);
  void advanceUnknownTimes(const clang::VarDecl *Variable, const Value &Start,
                           const Polynomial &Step);

  // TraceExpressions.cpp. A glvalue evaluates to its address.
  Value evaluate(const clang::Expr *E);
  Value dispatch(const clang::Expr *E);
  Value evaluateUnknown(const clang::Expr *E);
  Value evaluateCast(const clang::CastExpr *Cast);
  Value evaluateUnary(const clang::UnaryOperator *Op);
  Value evaluateBinary(const clang::BinaryOperator *Op);
  Value evaluateAssignment(const clang::BinaryOperator *Op);

  // TraceMemory.cpp
  Value evaluateName(const clang::DeclRefExpr *Ref);
  Value evaluateObject(const clang::MemberExpr *Member);
  Value evaluateMember(const clang::MemberExpr *Member);
  Value evaluateSubscript(const clang::ArraySubscriptExpr *Subscript);
  Value evaluateLoad(const clang::Expr *LValue);
  Value load(const Value &Address, const clang::Expr *LValue);
  void store(const Value &Address, const Value &New, const clang::Expr *LValue,
             const clang::Expr *From = nullptr);
  void accessBitField(Event::Kind What, const Value &Address);
  Value reinterpret(Value Pointer, const clang::CastExpr *Cast);

  // TraceIntegers.cpp
  std::optional<Value> evaluateConstant(const clang::Expr *E);
  bool isGeneric(const clang::Expr *E, unsigned Depth = 0) const;
  bool comesFromConfigurableMacro(clang::SourceLocation Loc) const;
  bool hasGenericBound(const clang::Expr *Array) const;
  Value evaluateGeometry(const std::string &Name);
  Value convert(Value V, clang::QualType From, clang::QualType To);
  Value settle(const Polynomial &Modular, clang::QualType Type);
  Polynomial truncated(const Polynomial &P, clang::QualType Type);
  Polynomial exactly(const Value &V, clang::QualType Type);
  Value add(Value Left, Value Right, int64_t Scale = 1);
  Value advance(Value Pointer, const Value &Index, clang::QualType IndexType,
                int64_t Scale);
  Value combine(clang::BinaryOperatorKind Op, Value Left, Value Right,
                clang::QualType Type);

  // TraceCalls.cpp
  struct Argument {
    const clang::Expr *Written = nullptr;
    Value Passed;
  };
  struct Call {
    const clang::Expr *Written = nullptr;
    const clang::FunctionDecl *Callee = nullptr;
    std::optional<Argument> Object;
    llvm::SmallVector<Argument, 4> Arguments;
  };
  Value evaluateCall(const clang::CallExpr *E);
  Value evaluateConstruct(const clang::CXXConstructExpr *E);
  void copyRecord(Event::Kind What, const Argument &Record,
                  clang::QualType Type,
                  const clang::CXXOperatorCallExpr *Assignment = nullptr);
  Value perform(Call &C);
  bool mayCallSomethingElse(const Call &C) const;
  std::optional<Value> performBuiltin(const Call &C);
  std::optional<Value> performInline(Call &C);
  Value performPure(const Call &C);
  void noteArguments(const Call &C);

  const Source &Src;
  clang::ASTContext &Context;
  CallerFacts &Callers;
  TraceOptions Opts;

  Trace T;
  std::vector<Frame> Frames;
  ScopeId Current = 0;
  /// The scopes that `break` and `continue` leave.
  ScopeId BreakScope = 0, ContinueScope = 0;
  clang::SourceLocation Here;
  /// Set while evaluating something out of its place.
  bool IsQuiet = false;
  /// The function may have put the address of a local where it can be loaded.
  bool MayLeakPointers = false;
  unsigned InlinedNodes = 0;
  llvm::MapVector<const clang::VarDecl *, Value> Variables;
  llvm::DenseMap<const clang::VarDecl *, SymbolId> Objects;
  /// Records that callers rewrite the accesses to: `this`, and references.
  std::set<SymbolId> CallersRoots;
  std::map<const clang::FunctionDecl *, BodyFacts> Bodies;
  std::map<std::pair<std::string, std::vector<Polynomial>>, SymbolId> Interned;
  /// The last load of each integer or pointer in memory, and what it gave.
  std::map<Polynomial, std::pair<EventId, Value>> Loaded;
  llvm::DenseMap<SymbolId, clang::QualType> SymbolTypes;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_TRACER_H
