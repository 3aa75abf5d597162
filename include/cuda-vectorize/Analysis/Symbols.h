// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The unknowns of the address model, and what is known about each.

#ifndef CUDA_VECTORIZE_ANALYSIS_SYMBOLS_H
#define CUDA_VECTORIZE_ANALYSIS_SYMBOLS_H

#include "cuda-vectorize/Analysis/Congruence.h"
#include "cuda-vectorize/Analysis/Polynomial.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class ValueDecl;
} // namespace clang

namespace cuda_vectorize {

using ScopeId = unsigned;
using EventId = unsigned;

/// What a value differs between.
enum Variance : uint8_t {
  AlongWarp = 1,  ///< threadIdx.x
  AcrossRows = 2, ///< threadIdx.y or z
  AcrossBlocks = 4,
  OverTime = 8, ///< Iterations of a loop.
  PerThread = AlongWarp | AcrossRows,
  Anything = 15,
};

enum class Space : uint8_t {
  Unknown,
  Global,
  Shared,
  Constant,
  Local,
  Private, ///< A local whose address nothing else can hold.
};

struct Interval {
  int64_t Min = 0;
  int64_t Max = 0;
};

/// What a value is likely to be. Profit may depend on it, and legality may not.
struct Guesses {
  /// The low bits, if pitches and base pointers are well aligned.
  Congruence Bits;
  uint8_t Varies = Anything;
  /// How much it grows from one thread of a warp to the next.
  std::optional<Polynomial> Stride;
  /// What it is in this instantiation and build.
  std::optional<int64_t> Value;
  Space PointsTo = Space::Unknown;
  /// Of a symbol that stands for a choice: the value that it mostly has.
  std::optional<Polynomial> Like;

  /// For what every thread is given, such as a kernel's parameter.
  static Guesses uniform() { return {Congruence::exactly(0), 0}; }
  static Guesses constant(int64_t Value) {
    return {.Bits = Congruence::exactly(Value), .Varies = 0, .Value = Value};
  }
  /// For a parameter that gets both this and `Other`.
  Guesses join(const Guesses &Other) const;
};

/// An integer that cannot be broken down, or the base of a pointer.
struct Symbol {
  enum class Kind : uint8_t {
    Opaque,
    Geometry, ///< `threadIdx.x` and its like, by `Text`.
    Counter,  ///< Of a loop.
    /// A constant that may be another in a different instantiation or build.
    Generic,
    Object, ///< The address of a variable.
  };

  /// How it follows from its `Operands`, if it is a function of those alone.
  enum class Operation : uint8_t {
    Unknown,
    Function,
    Load, ///< Also of memory.
    Cut,  ///< To the width of a type.
    Quotient,
    Remainder,
    Shift, ///< To the right.
    Mask,
    Clamp,        ///< `min` or `max`.
    UpperProduct, ///< The high half, by which code divides quickly.
  };

  Kind What = Kind::Opaque;
  Operation MadeBy = Operation::Unknown;
  std::vector<Polynomial> Operands;
  /// How to spell it, if it can be spelled anywhere in the function.
  std::string Text;
  std::optional<Interval> Range;
  Congruence Bits;
  /// It is this value cut to the width of a type.
  std::optional<Polynomial> Truncated;
  /// That is an offset in this variant's layout, on which no proof may rest.
  bool IsOfThisLayout = false;
  /// That type may have fewer than 32 bits.
  bool IsNarrow = false;
  /// The parameter, field, variable or function whose value it is.
  const clang::ValueDecl *Origin = nullptr;

  /// The innermost scope whose every run may give it a new value.
  ScopeId Home = 0;
  /// The loads that it is computed from.
  llvm::SmallVector<EventId, 1> Loads;

  Space PointsTo = Space::Unknown;
  /// A pointer that the function was given, so it cannot point to a local.
  bool IsIncoming = false;
  bool IsRestrict = false;

  Guesses Likely;
};

class SymbolTable {
public:
  SymbolId add(Symbol New);
  const Symbol &operator[](SymbolId Id) const { return Symbols[Id]; }
  Symbol &operator[](SymbolId Id) { return Symbols[Id]; }
  bool any(llvm::function_ref<bool(const Symbol &)> Holds) const {
    return llvm::any_of(Symbols, Holds);
  }
  std::optional<SymbolId> findGeometry(llvm::StringRef Name) const;
  /// "threadIdx.x" or its like; if the code has none, what equals nothing else.
  Polynomial geometry(llvm::StringRef Name) const {
    return Polynomial::of(findGeometry(Name).value_or(~0U));
  }
  /// The value, had no conversion to 32 bits lost any.
  Polynomial uncut(Polynomial P) const;

  Congruence bitsOf(const Polynomial &P) const;
  std::optional<Interval> rangeOf(const Polynomial &P) const;

  // The Guesses of a polynomial, one by one.
  Congruence likelyBitsOf(const Polynomial &P) const;
  uint8_t varianceOf(const Polynomial &P) const;
  std::optional<Polynomial> strideOf(const Polynomial &P) const;
  std::optional<int64_t> valueOf(const Polynomial &P) const;

  SymbolId size() const { return Symbols.size(); }

  /// A symbol that is some function of the operands.
  Symbol derivedFrom(llvm::ArrayRef<Polynomial> Operands) const;
  /// Makes `S` an opaque name for the low bits of `P`.
  void standFor(Symbol &S, const Polynomial &P) const;
  void standForOffset(Symbol &S, const Polynomial &InThisLayout) const;
  /// Source text for `P`, if all its symbols have one.
  std::optional<std::string> spell(const Polynomial &P) const;

private:
  std::vector<Symbol> Symbols;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_SYMBOLS_H
