// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// One rule for each operation of a term.

#include "cuda-vectorize/Analysis/FlowValue.h"
#include "llvm/ADT/SetOperations.h"

namespace cuda_vectorize::flow {

// These bound the height of the lattice.
static constexpr size_t MaxSites = 32;
static constexpr size_t MaxPathLength = 5;
static constexpr int64_t ExactBits = 31;

Value Value::constant(int64_t Number) {
  Value Result{Congruence::exactly(Number)};
  if (llvm::isUInt<ExactBits>(Number))
    Result.Exact = Number;
  return Result;
}

Value Value::join(const Value &Other) const {
  Value Result{Bits.join(Other.Bits)};
  Result.IsDeclared = IsDeclared || Other.IsDeclared;
  if (Exact == Other.Exact)
    Result.Exact = Exact;
  if (Sites && Other.Sites) {
    Result.Sites = Sites;
    llvm::set_union(*Result.Sites, *Other.Sites);
    if (Result.Sites->size() > MaxSites)
      Result.Sites.reset();
  }
  return Result;
}

static Value changeSites(Value Pointer,
                         llvm::function_ref<void(Site &)> Change) {
  if (!Pointer.Sites)
    return Pointer;
  std::set<Site> Changed;
  for (Site Each : *Pointer.Sites) {
    Change(Each);
    Changed.insert(std::move(Each));
  }
  Pointer.Sites = std::move(Changed);
  return Pointer;
}

Value Value::stored() const {
  return changeSites(*this, [](Site &Each) { Each.IsFresh = false; });
}

bool Value::isApartFrom(const Value &Other) const {
  if (!Sites || !Other.Sites)
    return false;
  // A path stands for all the longer ones that begin with it.
  for (const Site &A : *Sites)
    for (const Site &B : *Other.Sites)
      if (llvm::all_of(llvm::zip(A.Path, B.Path), [](auto Pair) {
            return std::get<0>(Pair) == std::get<1>(Pair);
          }))
        return false;
  return true;
}

// (m x + r) / d = (m / d) x + r / d, if d divides both m and r.
static Value divide(const Value &Left, std::optional<int64_t> Divisor) {
  if (!Divisor || *Divisor == 0)
    return {};
  if (Left.Exact)
    return Value::constant(*Left.Exact / *Divisor);
  if (Left.Bits.alignment() % *Divisor != 0)
    return {};
  auto Part = [&](uint64_t Whole) {
    return static_cast<int64_t>(Whole) / *Divisor;
  };
  return {Congruence::multipleOf(Part(Left.Bits.modulus())) +
          Congruence::exactly(Part(Left.Bits.remainder()))};
}

static Value multiply(const Value &Left, const Value &Right) {
  if (Left.Exact && Right.Exact)
    return Value::constant(*Left.Exact * *Right.Exact);
  if (Left.Exact == 0 || Right.Exact == 0)
    return Value::constant(0);
  return {Left.Bits * Right.Bits};
}

static Value powerOfTwo(const Value &Exponent) {
  if (Exponent.Exact && *Exponent.Exact < ExactBits)
    return Value::constant(int64_t{1} << *Exponent.Exact);
  return {};
}

static Value calculate(Term::Kind Op, const Value &Left, const Value &Right) {
  bool AreExact = Left.Exact && Right.Exact;
  switch (Op) {
  case Term::Offset:
    return {.Bits = Left.Bits + Right.Bits, .Sites = Left.Sites};
  case Term::Add:
    return AreExact ? Value::constant(*Left.Exact + *Right.Exact)
                    : Value{Left.Bits + Right.Bits};
  case Term::Subtract:
    return AreExact ? Value::constant(*Left.Exact - *Right.Exact)
                    : Value{Left.Bits - Right.Bits};
  case Term::Multiply:
    return multiply(Left, Right);
  case Term::ShiftLeft:
    return multiply(Left, powerOfTwo(Right));
  case Term::Divide:
    return divide(Left, Right.Exact);
  case Term::ShiftRight:
    return divide(Left, powerOfTwo(Right).Exact);
  case Term::Remainder: // a % b = a - b q
    return AreExact && Right.Exact != 0
               ? Value::constant(*Left.Exact % *Right.Exact)
               : Value{Left.Bits - Right.Bits * Congruence()};
  case Term::And: // Low zero bits of either side stay zero.
    return AreExact ? Value::constant(*Left.Exact & *Right.Exact)
                    : Value{Congruence::multipleOf(std::max(
                          Left.Bits.alignment(), Right.Bits.alignment()))};
  default:
    llvm_unreachable("not arithmetic");
  }
}

static Value applyToNone(const Term &Leaf) {
  auto Number = static_cast<int64_t>(Leaf.Number);
  switch (Leaf.Op) {
  case Term::Null:
    return {Congruence::exactly(0), 0, std::set<Site>()};
  case Term::Constant:
    return Value::constant(Number);
  case Term::Allocation:
    return {.Sites = std::set<Site>{Site{{Leaf.Number}}}};
  case Term::Declared:
    return {.Bits = Congruence::multipleOf(Number), .IsDeclared = true};
  default:
    return {};
  }
}

static Value applyToOne(const Term &Operation, Value Operand) {
  if (Operation.Op == Term::Returned)
    return changeSites(std::move(Operand), [&](Site &Each) {
      if (Each.IsFresh && Each.Path.size() < MaxPathLength)
        Each.Path.push_back(Operation.Number);
    });
  if (Operation.Op == Term::Aligned)
    Operand.Bits = Congruence::multipleOf(Operation.Number);
  Operand.Exact.reset();
  return Operand;
}

MaybeValue apply(const Term &Operation,
                 llvm::function_ref<MaybeValue(const Term &)> Evaluate) {
  if (Operation.Operands.empty())
    return applyToNone(Operation);
  MaybeValue Left = Evaluate(Operation.Operands.front());
  if (Operation.Operands.size() == 1)
    return Left ? applyToOne(Operation, std::move(*Left)) : Left;
  MaybeValue Right = Evaluate(Operation.Operands.back());
  if (Operation.Op == Term::Either)
    return Left && Right ? Left->join(*Right) : Left ? Left : Right;
  if (Operation.Op == Term::Owned)
    return !Left || Right ? Left : changeSites(*Left, [&](Site &Each) {
      if (Each.Path.size() == 1)
        Each.Path.push_back(Operation.Number);
    });
  if (!Left || !Right)
    return std::nullopt;
  Value Result = calculate(Operation.Op, *Left, *Right);
  Result.IsDeclared = Left->IsDeclared || Right->IsDeclared;
  return Result;
}

} // namespace cuda_vectorize::flow
