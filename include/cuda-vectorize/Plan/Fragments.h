// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The user's own text that travels beside a plan. Rewrite captures it while
/// the AST lives and spells with it later; no other stage reads it.

#ifndef CUDA_VECTORIZE_PLAN_FRAGMENTS_H
#define CUDA_VECTORIZE_PLAN_FRAGMENTS_H

#include "cuda-vectorize/Analysis/Source.h"
#include <set>

namespace cuda_vectorize {

/// An expression that will name registers instead of memory.
struct Use {
  Span Handle;
  /// The `.` or `->` that follows it.
  std::optional<Span> MemberOperator;
  bool IsPointer = false;
  /// Which element of the operand it is.
  std::string Lane;
  /// For a cursor: which line, and whether this use leaves the element alone.
  std::string Line;
  bool OnlyReads = false;
  /// A `*` before its new name would need parentheses.
  bool IsExposed = false;
  /// For a store with a cache hint, whose handle ends at the value: the `)`.
  std::optional<Span> Closing;

  bool operator==(const Use &) const = default;
};

struct OperandText {
  std::string Name;
  /// For a row, set if each index has several elements; a cursor's layout.
  std::string Count;
  /// The bytes of padding that a record's store skips.
  std::optional<std::pair<int64_t, int64_t>> Skipped;
  std::string Pointer;
  /// For a row that is accessed under a condition; in a chunk, as `.when(c)`.
  std::string Condition;
  /// For a row, the run-time distance between its elements, if it has one.
  std::string Step;
  /// Set, with its type, if it is 32 bits wide and may wrap within the operand.
  std::string Index, IndexType;
  /// `Pointer` may mean something else by the end of the region.
  bool IsUnstable = false;
  /// Without `const`. Empty if it has no name here.
  std::string ElementType;
  bool IsConst = false;
  /// The code says `const`, whatever the instantiation. `Pointer` need not.
  bool IsWrittenConst = false;
  /// The instantiations in sight could not tell if it were `const`.
  bool TakesConst = false;
  /// It is `const`, and that may choose an overload.
  bool ShowsConst = false;
  /// Other instantiations or builds may have another element type or count.
  bool IsGeneric = false;
  bool IsBitwise = false;
  /// Of a cursor that a wide chunk need not use.
  bool IsOptional = false;
  bool CanDeclareElement = false;
  /// The built-in vector type of one wide access, if the elements are its own.
  std::string VectorType;
  std::vector<Use> Uses;
  /// For a record of which only some fields are written: each run of them.
  std::vector<std::vector<std::string>> FieldRuns;
  /// What the uses did besides naming elements, as in "p += 4".
  std::string Bump;

  bool operator==(const OperandText &) const = default;
};

/// A divisor that the lanes of a probed body share.
struct DivisorText {
  std::string Name;
  int64_t Items = 1;
  bool IsInLoop = false;
  std::vector<Span> Uses;

  bool operator==(const DivisorText &) const = default;
};

struct MovedDeclaration {
  /// A statement; or one declarator of several, if `Type` has their specifiers.
  Span Text;
  std::string Type;

  /// As a statement, given what `Text` is to become.
  std::string spell(const std::string &Edited) const {
    return Type.empty() ? Edited : Type + " " + Edited + ";";
  }
  bool operator==(const MovedDeclaration &) const = default;
};

struct LoopText {
  /// What the helper call replaces: up to the body, and its opening brace.
  Span Header;
  /// Without braces.
  Span Body;
  /// What an `if` of the header enclosed, which moves out by one level.
  Span Unnested;
  /// Empty where the threads give the first value, or nothing bounds the index.
  std::string First, Bound;
  /// Of a shared loop: its step, and what the lanes of a warp must agree on.
  std::string Step;
  std::vector<std::string> Compared;
  /// What a range-based loop walks.
  std::string Range;
  /// What its header declares besides its index, with that; or nothing.
  std::string Declarations;
  /// The body's first parameter, as in "int j"; just "int" if it goes unused.
  std::string Index;
  /// For a kernel whose launches change: the new parameter.
  std::string Grid;
  /// Whether the loop runs at all, as in "first < last".
  std::string EntryTest;
  /// What stays of the `if` around a kernel's body.
  std::string Condition;
  /// Declarations that depend on the index, and so move into the body.
  std::vector<MovedDeclaration> Moved;
  std::vector<DivisorText> Divisors;
  /// The parameters of which the body gets copies.
  std::vector<std::string> Copied;

  bool operator==(const LoopText &) const = default;
};

/// A statement that runs for each lane of a chunk.
struct LaneText {
  Span Whole;
  bool NeedsBraces = false;
  /// How many of the region's operands are its own.
  size_t Rows = 0;
  /// The variables that it names, but for those in its rows' addresses.
  std::vector<Span> Varying, Consecutive;
  /// For a declaration: from its start to the name, with that.
  Span Declarator;
  std::string Type, Declared;
  bool OnlyDeclares = false;
  /// Its initializer follows the name with no `=`.
  bool IsDirect = false;

  bool operator==(const LaneText &) const = default;
};

struct ChunkText {
  /// Of the body's parameter, and of a lane's number.
  std::string Name, Lane;
  /// How many there are.
  std::string Lanes;
  std::vector<LaneText> Statements;

  bool operator==(const ChunkText &) const = default;
};

/// A call that hands a lambda or a functor to a launcher.
struct LauncherCallText {
  Span Statement, Count, Body;
  /// Of a launch that is to shrink.
  std::optional<Span> Grid;
  bool NeedsBraces = false;
  /// Of the variable that holds the chunks.
  std::string Name;

  bool operator==(const LauncherCallText &) const = default;
};

struct FunctorText {
  /// The call operator up to its body; and from `operator` to the `)`.
  Span Head, Declarator;
  std::string Index, ChunkType;

  bool operator==(const FunctorText &) const = default;
};

struct LauncherText {
  /// A lambda has one.
  std::vector<LauncherCallText> Calls;
  /// The body's parameter, and its new name.
  Span Index;
  std::string Which;
  std::optional<FunctorText> Functor;

  bool operator==(const LauncherText &) const = default;
};

struct RegionText {
  bool NeedsBraces = false;
  /// Addresses that stay in memory and must not lie within an operand.
  std::vector<std::string> Others;
  /// For a copy that stores: the value.
  std::optional<Span> Stored;
  LoopText Loop;
  ChunkText Chunk;
  std::optional<LauncherText> Launcher;
  /// Loops that index registers, and so must unroll.
  std::vector<unsigned> UnrollAt;
  /// The template parameters that `Region::Numbers` is about.
  std::vector<std::string> Numbers;
  /// The values of constants that only the replaced text named, as "N == 4".
  std::set<std::string> Assumptions;

  bool operator==(const RegionText &) const = default;
};

/// Text to replace for a plan's sake, such as a variable that it leaves unused.
struct Cleanup {
  Span Where;
  std::string Text;

  auto operator<=>(const Cleanup &) const = default;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_FRAGMENTS_H
