// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a device function does to memory, in program order.
///
/// A struct field, `a[4 * i + k]`, `*p++` and a lane of a short loop all become
/// one thing here: an Event on a byte range at `root + polynomial`. Small
/// callees are traced in line. A Site is the expression in the function itself
/// through which events reach memory, and so what a rewrite would replace.

#ifndef CUDA_VECTORIZE_ANALYSIS_TRACE_H
#define CUDA_VECTORIZE_ANALYSIS_TRACE_H

#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Analysis/Symbols.h"
#include "cuda-vectorize/Analysis/Templates.h"
#include "cuda-vectorize/Match/Shapes.h"
#include "clang/AST/Expr.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

namespace cuda_vectorize {

using SiteId = unsigned;

/// A 32-bit `x + Addend` was widened, and is modelled as `Base + Addend` with
/// `Base` the widened `x`. That is off by 2^32 where the sum wraps.
struct Wrap {
  SymbolId Base = 0;
  Polynomial Addend;
  bool CanHappen = false;

  bool operator==(const Wrap &) const = default;
};

/// An integer, a pointer, or the address of an lvalue.
struct Value {
  /// The integer, or the offset in bytes from `Root`.
  Polynomial Sum;
  std::optional<SymbolId> Root;
  std::optional<Wrap> Wrapped;
  /// The site whose object this points into.
  std::optional<SiteId> Through;
  /// An lvalue that is a variable kept out of memory.
  const clang::VarDecl *Variable = nullptr;
  /// `Sum` has the offset of a field that another layout may put elsewhere.
  bool HasGenericOffset = false;
  /// A record that was just made: the tracer's number for its fields.
  std::optional<unsigned> Record;
};

struct Event {
  enum class Kind : uint8_t {
    Read,
    Write,
    Barrier, ///< No access may cross it.
    Exit,    ///< `return`, `break` or `continue`.
  };

  Kind What = Kind::Barrier;
  Value Address; ///< Without a root, it may be anywhere.
  int64_t Bytes = 0;
  clang::QualType Type;
  ScopeId Scope = 0;
  /// The scope that an exit leaves.
  ScopeId Leaves = 0;
  /// In the traced function, even for an event of a callee.
  clang::SourceLocation Loc;
  /// What a barrier or exit is, as in "a barrier lies between".
  llvm::StringRef Description;
  /// The function behind a barrier, or behind an access with a cache hint.
  const clang::FunctionDecl *Callee = nullptr;
  /// Of a barrier's call.
  Value FirstArgument;
  /// The call, if the write is an atomic operation.
  const clang::CallExpr *Atomic = nullptr;
  /// Another instantiation or build may access another type.
  bool HasGenericType = false;
  /// The barrier is an `assert` that only reads, or a `__trap()`.
  bool IsAssertion = false;
  /// The barrier only waits for the kernel before, or lets the next one start.
  bool IsLaunchHook = false;
  /// The exit leaves only this run of a loop's body.
  bool IsContinue = false;
  /// How many symbols there were before it.
  SymbolId Symbols = 0;

  bool isAccess() const { return What == Kind::Read || What == Kind::Write; }
  bool isWrite() const { return What == Kind::Write; }
  bool continues(ScopeId Loop) const { return IsContinue && Leaves == Loop; }
};

/// Events `[Begin, End)`.
struct EventRange {
  EventId Begin = 0;
  EventId End = 0;

  bool contains(EventId Id) const { return Begin <= Id && Id < End; }
};

struct Site {
  /// The element; or the pointer to it, where `->` follows.
  const clang::Expr *Handle = nullptr;
  bool IsPointer = false;
  AccessKind Kind = AccessKind::Strided;
  /// The member access that is applied to the handle directly.
  const clang::MemberExpr *Member = nullptr;
  clang::QualType Type;
  Value Address;
  ScopeId Scope = 0;
  /// The record whose array member this is an element of.
  std::optional<SiteId> Parent;
  std::vector<EventId> Events;
  /// Why the handle must go on naming memory itself, if it must.
  llvm::StringRef PinnedBy;
  /// It is the argument of a call, which its `const` may help to choose.
  bool IsPassed = false;
  /// The call, such as `__ldg(&a[i])`, that accesses it with a cache hint.
  const clang::CallExpr *Hint = nullptr;
};

/// A copy of a whole record from or to memory.
struct RecordCopy {
  const clang::Expr *Object = nullptr;
  /// The assignment, if the object is the one written.
  const clang::CXXOperatorCallExpr *Assignment = nullptr;
  EventId Access = 0;
};

/// The argument of a library's function that reads a few numbers there.
struct Gather {
  const clang::Expr *Pointer = nullptr;
  EventId Access = 0;
};

/// `for (i = First; i < Bound; i += Step)`, where only the last part changes
/// `i`, and either the step is 1 or the loop is short.
struct CountedLoop : LoopHeader {
  const clang::ForStmt *Statement = nullptr;
  /// The variable; less `First` if the loop is short and that is no constant.
  SymbolId Counter = 0;
  /// Of the counter.
  Polynomial FirstValue, Step;
  /// Set for a short loop: one whose few iterations all run. Another build or
  /// instantiation may make `N - 1` negative, and then none does.
  std::optional<Polynomial> Trips;

  /// Nothing if that may happen.
  std::optional<Polynomial> exactTrips() const {
    return Trips && !Trips->subtracts() ? Trips : std::nullopt;
  }
};

/// `for (j = first; j < bound; j += step)` and its like, with any step.
struct StridingLoop : Stride {
  const clang::Stmt *Statement = nullptr;
  SymbolId Counter = 0;
  Polynomial FirstValue;
};

/// A branch runs if `Test` gives `Outcome`.
struct Condition {
  const clang::Expr *Test = nullptr;
  bool Outcome = true;

  auto operator<=>(const Condition &) const = default;
};

struct Scope {
  enum class Kind : uint8_t { Function, Branch, Loop };

  Kind What = Kind::Function;
  ScopeId Parent = 0;
  /// The branch that runs whenever this one does not.
  std::optional<ScopeId> Alternative;
  /// Has a test if the branch is one of the function itself.
  Condition Taken;
  std::optional<CountedLoop> Counted;
  /// Only with `TraceOptions::FollowsLanes`.
  std::optional<StridingLoop> Striding;
  /// What a loop of a few trips replaces by its quotient in each, as it does to
  /// take an index apart. For guesses only.
  std::optional<SymbolId> DividedDown;
  EventRange Events;

  bool isShortLoop() const { return Counted && Counted->Trips; }
};

/// When an expression or statement of the function itself ran.
struct Moment {
  EventRange Events;
  /// Indices into `Trace::Assignments`.
  unsigned FirstAssignment = 0, EndAssignment = 0;
  /// Indices into `Trace::GeometryUses`.
  unsigned FirstGeometry = 0, EndGeometry = 0;
};

struct Evaluation : Moment {
  Value Result;
};

struct Step : Moment {
  const clang::Stmt *Statement = nullptr;
  /// Sites `[FirstSite, EndSite)` are within it.
  SiteId FirstSite = 0, EndSite = 0;
};

inline Moment momentOf(llvm::ArrayRef<Step> Steps) {
  return {{Steps.front().Events.Begin, Steps.back().Events.End},
          Steps.front().FirstAssignment,
          Steps.back().EndAssignment,
          Steps.front().FirstGeometry,
          Steps.back().EndGeometry};
}

/// Statements between which a declaration could go.
struct Block {
  ScopeId Scope = 0;
  std::vector<Step> Steps;
  /// False for the single statement under an `if` or a loop.
  bool HasBraces = true;
  /// The loop whose body it is.
  std::optional<ScopeId> BodyOf;
};

/// What callers were seen to pass for each parameter, and lambdas to capture.
using CallerGuesses = llvm::DenseMap<const clang::VarDecl *, Guesses>;

struct Assignment {
  const clang::VarDecl *Variable = nullptr;
  /// What it was initialised with or set to, if the source says just that.
  const clang::Expr *From = nullptr;
};

struct GeometryUse {
  SymbolId Id = 0;
  clang::SourceLocation At;
  /// The function's own text names it, in every build.
  bool IsInText = false;
};

/// A `/` or `%` of integers that are not both constant.
struct Division {
  Polynomial Dividend, Divisor;
  clang::QualType Type;
  SymbolId Result = 0;
  ScopeId Scope = 0;
  /// Null in a callee.
  const clang::BinaryOperator *Operator = nullptr;
};

struct Trace {
  const clang::FunctionDecl *Function = nullptr;
  /// How the instantiations that the trace stands for may differ.
  TemplateArguments Arguments;
  SymbolTable Symbols;
  std::vector<Event> Events;
  std::vector<Site> Sites;
  std::vector<RecordCopy> Copies;
  std::vector<Gather> Gathers;
  /// Reads of linear textures, whose root is the texture object.
  std::vector<Event> Fetches;
  /// Parents come before their children, in both.
  std::vector<Scope> Scopes;
  std::vector<Block> Blocks;
  std::vector<Evaluation> Evaluations;
  llvm::DenseMap<const clang::Expr *, unsigned> EvaluationIndex;
  /// The expressions that are whole statements of callees.
  llvm::DenseSet<const clang::Expr *> DiscardedByCallees;
  /// Each time that a variable of the function gets a value, in order.
  std::vector<Assignment> Assignments;
  /// Locals that other code may hold the address of.
  llvm::DenseSet<const clang::VarDecl *> Escaped;
  /// Locals that code which is not followed may assign.
  llvm::DenseSet<const clang::VarDecl *> Disturbed;
  /// Locals whose type another instantiation or build may change.
  llvm::DenseSet<const clang::VarDecl *> GenericVariables;
  /// Each use of `threadIdx.x` and its like, also in callees.
  std::vector<GeometryUse> GeometryUses;
  std::vector<Division> Divisions;
  /// What stands for `TraceOptions::ThreadIndex`.
  SymbolId ThreadIndex = 0;
  /// What `this` points to.
  SymbolId This = 0;
  /// The `thread_rank()` of the whole grid, if the code asks for it.
  std::optional<SymbolId> GridRank;
  /// Pointers that the code hands to `cuvec::` or casts to a wider type.
  std::set<SymbolId> VectorizedRoots;
  /// The template's expression for each one of an instantiation.
  llvm::DenseMap<std::pair<clang::SourceLocation, clang::SourceLocation>,
                 const clang::Expr *>
      Patterns;

  bool isWithin(ScopeId Inner, ScopeId Outer) const;
  const clang::Expr *patternOf(const clang::Expr *E) const;
  /// Null if it was not traced in the function itself. A floating-point value
  /// has one only with `TraceOptions::FollowsLanes`.
  const Evaluation *evaluationOf(const clang::Expr *E) const;
  llvm::ArrayRef<Event> eventsIn(EventRange Range) const {
    return llvm::ArrayRef(Events).slice(Range.Begin, Range.End - Range.Begin);
  }
  llvm::ArrayRef<Assignment> assignmentsIn(const Moment &When) const {
    return llvm::ArrayRef(Assignments)
        .slice(When.FirstAssignment, When.EndAssignment - When.FirstAssignment);
  }
  /// Whether `E` was traced, and all its events are accesses in those spaces.
  bool staysIn(const clang::Expr *E, llvm::ArrayRef<Space> Spaces) const;
  /// Whether a `continue` of the loop comes before one of the site's accesses.
  bool mayBeSkipped(const Site &S, ScopeId Loop) const;
  /// Whether it reads what nothing changes: a constant, or a parameter.
  bool isNeverWritten(EventId Read) const;
  /// Whether all that `E` accesses is its own, or is never written.
  bool onlyReadsConstants(const clang::Expr *E) const;
  /// Whether it could be out of bounds where the original does not make it: it
  /// is at no fixed place in a variable or parameter.
  bool mayBeOutOfBounds(const Event &Access) const;
  bool mayBeOutOfBounds(const clang::Expr *E) const;
  Space spaceOf(const Value &Address) const;
  /// The variable that the address lies in, or null.
  const clang::VarDecl *variableAt(const Value &Address) const;
  /// The same for what the event writes; null for any other event.
  const clang::VarDecl *variableWrittenBy(const Event &E) const {
    return E.isWrite() ? variableAt(E.Address) : nullptr;
  }
  /// The statements of a loop's or a branch's body, or null if it has none.
  const Block *blockOf(const clang::Stmt *Body) const;
  /// Whether it has a root that is not known to be on the chip.
  bool mayBeGlobal(const Value &Address) const;
  /// Whether it is likely to be the memory that wide accesses are for.
  bool seemsGlobal(const Value &Address) const;
  Guesses guess(const Value &V) const;
  /// `Root + Sum`, for asking SymbolTable about the whole address.
  static Polynomial flatten(const Value &Address);
  void dump(llvm::raw_ostream &Out, const Source &Src) const;
};

struct TraceOptions {
  /// The trace need only hold for this instantiation. Otherwise it holds for
  /// each whose `TemplateArguments::Numbers` are numbers.
  bool IsForOneInstantiation = false;
  /// A variable to treat as the counter of a loop over the threads.
  const clang::VarDecl *ThreadIndex = nullptr;
  /// The object is a thread's own copy, whose scalar fields keep their values.
  /// The trace holds only if it has no write to `Trace::This`.
  bool OwnsThis = false;
  /// For loops that threads share: their indices are counters, shared memory
  /// and cache hints have sites, and a plain atomic operation is a write.
  bool FollowsLanes = false;
};

/// Adds what the function passes to its callees to `Callers`. Gives nothing for
/// a function that has errors or a `goto`, or is nested too deeply.
std::optional<Trace> traceFunction(const clang::FunctionDecl &Function,
                                   const Source &Src, CallerGuesses &Callers,
                                   TraceOptions Opts);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_TRACE_H
