// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// How pointers and integers move through a program, as plain data.
///
/// A node stands for everything that a variable, parameter, field or result
/// ever holds, and each of its flows gives one source of that as a term over
/// other nodes. A yes-or-no fact, such as "has unseen callers", is a node too:
/// it is empty for no and unknown for yes, so it spoils whatever it flows into.

#ifndef CUDA_VECTORIZE_ANALYSIS_FLOWGRAPH_H
#define CUDA_VECTORIZE_ANALYSIS_FLOWGRAPH_H

#include "cuda-vectorize/Support/Finding.h"
#include <map>
#include <set>

namespace cuda_vectorize::flow {

/// A hashed name. A collision only joins the facts of two things.
using Key = uint64_t;
Key keyOf(llvm::StringRef Name);

/// The nodes and marks that go with a declaration.
enum class Facet : uint8_t {
  Current,  ///< A parameter as a variable, which the body may change.
  Address,  ///< Where a variable is.
  Read,     ///< What a pointer or reference finds at its target.
  Written,  ///< What is stored through it.
  Promise,  ///< The memory that a function is declared to return.
  Open,     ///< Files that were not analysed may use the declaration.
  Unread,   ///< Text that was not analysed may use a function.
  Unseen,   ///< A function has callers that were not seen.
  Opaque,   ///< What a function does was not seen.
  Escaped,  ///< A record's fields may be set by code that was not seen.
  Copied,   ///< Two objects of a record, or their field, may hold one pointer.
  Named,    ///< Code that was not compiled, but may be, has this identifier.
  Dormant,  ///< An unused template or macro has this identifier.
  Quoted,   ///< A string spells this identifier.
  Foreign,  ///< A file of the program that was not parsed has this identifier.
  Implied,  ///< Such code names a template or alias that leads to this name.
  Replaced, ///< The project defines the library function of this name.
  Twice,    ///< The declaration has definitions in several places.
  Defined,  ///< A mark: the definition was seen.
  Called,   ///< A mark: a call or launch was seen.
  Pointed,  ///< A mark: a function's address is taken.
  Numbered  ///< The first of a function's locals and calls.
};
Key facetOf(Key Owner, Facet Which, unsigned Number = 0);

/// The yes-or-no node that nothing sets.
inline constexpr Key Never = 0;
/// For "some file did not parse".
inline constexpr Key UnparsedUnit = 1;
/// For "some launch may be repeated with other arguments", as graphs allow.
inline constexpr Key EditedLaunch = 2;
/// For "something is defined twice, so the units are not one program".
inline constexpr Key SeveralPrograms = 3;

/// A Location without a copy of its path.
struct Place {
  Key File = 0;
  unsigned Offset = 0;

  auto operator<=>(const Place &) const = default;
};

struct Term {
  enum Kind : uint8_t {
    Unknown,
    Null,       ///< Zero, in no allocation.
    Constant,   ///< `Number`.
    Node,       ///< The node `Number`.
    Missing,    ///< Unknown if no unit set the mark `Number`, else empty.
    Allocation, ///< The start of what the site `Number` allocates.
    Aligned,    ///< The operand, which is a multiple of `Number`.
    Declared,   ///< Some multiple of `Number`, on the user's word.
    Returned,   ///< The operand, as it comes back from the call `Number`.
    Narrowed,   ///< The operand in fewer than 32 bits.
    /// A field of the object `Number`. Unless the second operand says yes, no
    /// other object points into the same allocation.
    Owned,
    Either,
    Offset, ///< A pointer plus bytes.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
  };

  Kind Op = Unknown;
  uint64_t Number = 0;
  std::vector<Term> Operands;

  static Term constant(uint64_t Value) { return {Constant, Value}; }
  static Term node(Key Id) { return {Node, Id}; }
  static Term unary(Kind Op, uint64_t Number, Term Operand);
  static Term binary(Kind Op, Term Left, Term Right);

  void forEachNode(llvm::function_ref<void(Key)> Visit) const;
  std::strong_ordering operator<=>(const Term &Other) const;
  bool operator==(const Term &Other) const { return (*this <=> Other) == 0; }
};

/// A note that is put into words only if someone asks.
struct Remark {
  Place Where;
  /// A string literal in which `{0}` is the subject. Empty for no note.
  std::string_view Format;
  std::string Subject;

  auto operator<=>(const Remark &) const = default;
};

struct Flow {
  Term Value;
  Remark Why;
  /// For an argument, its call.
  Key Call = 0;

  auto operator<=>(const Flow &) const = default;
};

struct Node {
  std::set<Flow> Flows;
  /// For a parameter or result, its function.
  Key Function = 0;
  /// Only its own function names it.
  bool IsLocal = false;
  /// It may hold a value from before the running call began.
  bool Outlives = false;
};

/// Source text of which the AST may not show every use.
struct Passage {
  /// Identifiers that make it run, if hidden code has one of them.
  std::set<std::string> Triggers;
  std::set<std::string> Identifiers;
  /// Identifiers beside a `##`, which begin or end a longer one.
  std::set<std::string> Fragments;
  bool Pastes = false;
  /// An `#if` left it out. Otherwise it is a template or a macro.
  bool IsSkipped = false;
  bool IsUsed = false;
  /// A library may give this template arguments that are out of sight.
  bool IsLent = false;
  /// It is a whole file that was not parsed.
  bool IsForeign = false;
};

struct Graph {
  std::map<Key, Node> Nodes;
  std::set<Key> Marks;
  std::map<Place, Passage> Passages;
  /// The functions' names, which `##` may put together.
  std::set<std::string> FunctionNames;
  /// Where the functions and records are defined.
  std::map<Key, std::set<Place>> Definitions;
  std::map<Key, std::string> Files;

  void add(Key Target, Term Value, Remark Why = {});
  void addUnparsedUnit() {
    add(UnparsedUnit, {}, {{}, "a file did not parse"});
  }
  void merge(const Graph &Other);
  /// Drops the locals that no other node, and none of `Roots`, depends on.
  void prune(std::vector<Key> Roots);

  const Node *find(Key Id) const;
  std::string_view pathOf(Place Where) const;
  Location locate(Place Where) const;
  Note describe(const Remark &Why) const;
};

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_ANALYSIS_FLOWGRAPH_H
