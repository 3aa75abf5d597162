// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What may be rewritten and how, as plain data. A plan is legal for any
/// pointer; proofs, which come later, can only take guards away.

#ifndef CUDA_VECTORIZE_PLAN_PLAN_H
#define CUDA_VECTORIZE_PLAN_PLAN_H

#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/Origins.h"
#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Plan/CacheUse.h"
#include "cuda-vectorize/Support/Finding.h"
#include <map>
#include <optional>
#include <set>

namespace cuda_vectorize {

/// A spelling may make further names by adding these to an operand's.
inline constexpr const char *NameSuffixes[] = {"",      "_at", "_body",
                                               "_fits", "_k",  "_t"};

/// An address as a sum of products of values that other functions supply.
struct AddressFormula {
  struct Term {
    Congruence Factor;
    std::vector<DeclId> Values;
  };
  std::vector<Term> Terms;
  /// The alignment that a wide access there needs.
  unsigned Bytes = 1;
  /// For a row that a loop walks: the value that bounds the loop, if one does.
  DeclId Bound;
};

/// Facts that change neither what a plan does nor how it is spelled.
struct Evidence {
  /// One for each instantiation.
  std::vector<AddressFormula> Addresses;
  DeclId Root;
  /// The element's type, if giving it an alignment could do the plan's work.
  TypeId Record;
  /// Bytes between neighbouring threads of a warp, if constant.
  std::optional<int64_t> Stride;
  bool IsUniform = false;
  unsigned BytesPerThread = 0;

  bool operator==(const Evidence &) const { return true; }
};

/// How many accesses of which width there are, before and after.
struct Traffic {
  unsigned NarrowCount = 0, NarrowBytes = 0;
  unsigned WideCount = 0, WideBytes = 0;

  bool operator==(const Traffic &) const { return true; }
};

/// An expression that will name registers instead of memory.
struct Use {
  Span Handle;
  /// The `.` or `->` that follows it.
  std::optional<Span> MemberOperator;
  bool IsPointer = false;
  /// Which element of the operand it is.
  std::string Lane;

  bool operator==(const Use &) const = default;
};

/// Neighbouring elements, or one record, that move together.
struct Operand {
  enum class Shape : uint8_t {
    Run,    ///< `Count` elements.
    Record, ///< One element, used by its fields.
    Row,    ///< The element at the index of a loop or thread.
    Fixed,  ///< One element that such a loop keeps in a register.
  };

  Shape Kind = Shape::Run;
  bool IsRead = false, IsWritten = false;
  std::string Name;
  /// For a row, set if each index has several elements.
  std::string Count;
  std::string Pointer;
  /// For a row, the run-time distance between its elements, if it has one.
  std::string Step;
  /// Set, with its type, if it is 32 bits wide and may wrap within the operand.
  std::string Index, IndexType;
  /// `Pointer` may mean something else by the end of the region.
  bool IsUnstable = false;
  /// Without `const`. Empty if it has no name here.
  std::string ElementType;
  bool IsConst = false;
  /// Other instantiations or builds may have another element type or count.
  bool IsGeneric = false;
  bool IsBitwise = false;
  bool CanDeclareElement = false;
  /// The widest access that the stride allows, if that is less than 16.
  unsigned WordLimit = 0;
  /// The built-in vector type of one wide access, if the elements are its own.
  std::string VectorType;
  std::vector<Use> Uses;
  /// For a record of which only some fields are written: each run of them.
  std::vector<std::vector<std::string>> FieldRuns;
  /// What the uses did besides naming elements, as in "p += 4".
  std::string Bump;

  Traffic Loads, Stores;
  Evidence Facts;
  /// Set once the program is known.
  bool IsAligned = false;
  /// The name of a `cuvec::` cache policy, or empty.
  std::string Policy;

  bool operator==(const Operand &) const = default;
};

struct LoopText {
  /// What the helper call replaces: up to the body, and its opening brace.
  Span Header;
  /// Without braces.
  Span Body;
  /// `for_each` and its like, and its arguments before the body.
  std::string Method, Arguments;
  /// The body's first parameter, as in "int j"; just "int" if it goes unused.
  std::string Index;
  /// What the call depends on, such as what stays of a bounds check.
  std::string Condition;
  /// Declarations that depend on the index, and so move into the body.
  std::vector<Span> Moved;
  bool AllowsInPlace = false;

  bool operator==(const LoopText &) const = default;
};

struct Region {
  enum class Form : uint8_t {
    Copy,   ///< One load or store of a whole element, in its place.
    Plain,  ///< Loads before the statements, stores after them.
    Staged, ///< The statements in a lambda, since the operands may overlap.
    Loop,   ///< A loop's or a kernel's body in a lambda.
  };

  Form Kind = Form::Plain;
  /// The statements, or the copied object or its assignment.
  Span Extent;
  bool NeedsBraces = false;
  std::vector<Operand> Operands;
  /// Addresses that stay in memory and must not lie within an operand.
  std::vector<std::string> Others;
  /// For a copy that stores: the value.
  std::optional<Span> Stored;
  std::optional<LoopText> Loop;
  /// Loops that index registers, and so must unroll.
  std::vector<unsigned> UnrollAt;
  bool TrustsRestrict = false;
  /// Template parameters: the accesses move only where all are numbers.
  std::vector<std::string> Numbers;
  /// The values of constants that only the replaced text named, as "N == 4".
  std::set<std::string> Assumptions;

  /// Pairs of roots that the guard keeps apart.
  struct Aliases : std::set<std::pair<DeclId, DeclId>> {
    bool operator==(const Aliases &) const { return true; }
  } MayAlias;
  /// Set once the program is known.
  bool IsDisjoint = false;

  bool operator==(const Region &) const = default;
};

/// Text to replace for a plan's sake, such as a variable that it leaves unused.
struct Cleanup {
  Span Where;
  std::string Text;

  auto operator<=>(const Cleanup &) const = default;
};

/// One finding's worth: regions that overlap or depend on each other.
struct Plan {
  Check Id = Check::Strided;
  unsigned Offset = 0;
  std::vector<Region> Regions;
  std::vector<Cleanup> Cleanups;
  /// For a widened kernel whose launches change: the new parameter.
  std::string GridParameter;
  /// For a widened kernel: what it writes may overlap something else.
  bool HasAliases = false;

  Span extent() const;
  bool operator==(const Plan &) const = default;
};

/// Accesses that stay as they are.
struct Refusal {
  Check Id = Check::Strided;
  unsigned Offset = 0;
  std::string Subject;
  Note Why;
  std::optional<Evidence> Facts;
};

/// The plans for one instantiation of a function in one unit.
struct FunctionPlans {
  Location Where;
  std::string Name;
  DeclId Id;
  std::set<std::string> Kernels;
  /// It is defined in a file that is compiled, and not only included.
  bool IsInMainFile = false;
  /// Nothing if the file has the include already.
  std::optional<unsigned> IncludeAt;
  /// It could not be analysed, so no other instantiation may edit it either.
  bool IsOffLimits = false;
  /// How far the plans reach beyond this instantiation. With `Values` they hold
  /// for each that passes `Region::Numbers`, and with `Anything` for all.
  Variation Covers = Variation::None;
  /// The AST shows no way to other instantiations than those that it has.
  bool HasAllInstantiations = false;
  /// The assert that replaces a guard would be compiled, and any assert makes
  /// nvcc take a kernel's `__restrict__` loads off the read-only path.
  bool MustNotAssert = false;
  std::vector<Plan> Plans;
  /// Replaces all of `Plans`, if the kernel's launches allow it.
  std::optional<Plan> Widened;
  /// How many elements a thread of the widened kernel would take; 0 if that
  /// gains nothing.
  unsigned WidenedBy = 0;
  std::vector<Refusal> Refusals;
  /// Of a kernel: one for each variant that these plans stand for.
  std::set<CacheUse> CacheUses;
  /// The offsets of the barriers.
  std::set<unsigned> Barriers;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_PLAN_H
