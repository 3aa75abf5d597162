// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Writes the address and each guard as a sum of terms, and compares those.

#include "Bounds.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_vectorize {

using namespace replay;

static constexpr unsigned MostSteps = 400;
/// Beyond this a number is no index, and products of it could overflow.
static constexpr int64_t Largest = int64_t{1} << 40, LargestScale = 1 << 22;

namespace {

/// A sum of steps, each with a coefficient.
class Sum {
public:
  explicit Sum(const State &Now) : Now(Now) {}

  void add(StepId Id, int64_t Scale);

  llvm::SmallMapVector<StepId, int64_t, 8> Terms;
  bool IsExact = true;

private:
  const State &Now;
  unsigned Steps = 0;
};

/// `Dividend / Divisor`, times `Factor`.
struct Quotient {
  StepId Dividend = 0;
  int64_t Divisor = 1, Factor = 1;
};

} // namespace

static bool varies(const Step &Made) { return Made.Traits & Step::Varies; }

/// The number that a `*`, `/`, `<<` or `>>` scales by, or 0.
static int64_t scaleOf(BinaryOperatorKind Operator, const Step &Operand) {
  int64_t Number = varies(Operand) ? 0 : Operand.Number.value_or(0);
  if (BinaryOperator::isShiftOp(Operator))
    Number = Number > 0 && Number < 32 ? int64_t{1} << Number : 0;
  return Number > 0 && Number <= Largest ? Number : 0;
}

static std::optional<Quotient> asQuotient(const State &Now, StepId Id) {
  const Step &Made = Now.Steps[Now.strip(Id)];
  const Step &Right = Now.Steps[Made.Right];
  if (Made.Operator == BO_Div || Made.Operator == BO_Shr) {
    if (int64_t Divisor = scaleOf(Made.Operator, Right); Divisor > 1)
      return Quotient{Made.Left, Divisor};
  } else if (Made.Operator == BO_And && Right.Number) { // n & ~3
    if (uint32_t Divisor = 0 - static_cast<uint32_t>(*Right.Number);
        llvm::isPowerOf2_32(Divisor))
      return Quotient{Made.Left, Divisor, Divisor};
  }
  return std::nullopt;
}

void Sum::add(StepId Id, int64_t Scale) {
  Id = Now.strip(Id);
  const Step &Made = Now.Steps[Id];
  if (!Made.Number || *Made.Number > Largest || *Made.Number < -Largest ||
      std::abs(Scale) > LargestScale || ++Steps > MostSteps) {
    IsExact = false;
    return;
  }
  if (BinaryOperator::isAdditiveOp(Made.Operator)) {
    add(Made.Left, Scale);
    add(Made.Right, Made.Operator == BO_Add ? Scale : -Scale);
    return;
  }
  if (Made.Operator == BO_Mul || Made.Operator == BO_Shl)
    for (auto [Scaled, By] :
         {std::pair(Made.Left, Made.Right), {Made.Right, Made.Left}}) {
      const int64_t Factor = scaleOf(Made.Operator, Now.Steps[By]);
      if (Factor && std::abs(Scale) * Factor <= LargestScale &&
          (varies(Now.Steps[Scaled]) || asQuotient(Now, Scaled)) &&
          (Made.Operator == BO_Mul || By == Made.Right))
        return add(Scaled, Scale * Factor);
    }
  // `p4[i / 4]` moves with `i`.
  if (std::optional<Quotient> Part = asQuotient(Now, Id);
      Part && varies(Made) && Part->Factor == 1 && Scale % Part->Divisor == 0 &&
      Now.Steps[Part->Dividend].Number == *Made.Number * Part->Divisor)
    return add(Part->Dividend, Scale / Part->Divisor);
  Terms[Id] += Scale;
}

/// For a guard on whole vectors: finds the count that was divided.
static bool countThroughQuotient(const State &Now, const Cast &Via, StepId Id,
                                 int64_t Bytes, Bound &Found) {
  std::optional<Quotient> Vectors = asQuotient(Now, Id);
  if (!Vectors || Bytes * Vectors->Factor != Via.Size ||
      (Vectors->Divisor != Via.Size &&
       Vectors->Divisor * Via.ElementSize != Via.Size))
    return false;
  Sum Dividend(Now);
  Dividend.add(Vectors->Dividend, 1);
  if (!Dividend.IsExact)
    return false;
  Found.Lanes = Vectors->Divisor;
  Found.CountMade = Vectors->Dividend;
  Found.Count = *Now.Steps[Vectors->Dividend].Number;
  // `(n + 3) / 4` and `(n + 4 - 1) / 4` round up.
  int64_t Small = 0;
  for (auto [Term, Scale] : llvm::drop_begin(Dividend.Terms))
    if (int64_t Number = Scale * *Now.Steps[Term].Number;
        std::abs(Number) <= Found.Lanes)
      Small += Number;
  Found.AdmitsPartial = Small == Found.Lanes - 1;
  Found.OmitsPartial = Small == 0;
  Found.Count -= Small;
  return true;
}

static std::optional<Bound> relate(const State &Now, const Cast &Via,
                                   const Sum &Address, const Guard &Test) {
  Sum Excess(Now);
  Excess.add(Test.Less, 1);
  Excess.add(Test.Greater, -1);
  if (!Excess.IsExact)
    return std::nullopt;
  // The bytes that the address moves by when the tested value grows by one.
  int64_t Unit = 0;
  for (auto [Id, Scale] : Excess.Terms) {
    if (Scale <= 0 || !varies(Now.Steps[Id]))
      continue;
    const int64_t Bytes = Address.Terms.lookup(Id);
    if (Bytes <= 0 || Bytes % Scale != 0 || (Unit && Unit != Bytes / Scale))
      return std::nullopt;
    Unit = Bytes / Scale;
  }
  if (Unit == 0 || Via.Size % Unit != 0)
    return std::nullopt;

  Bound Found{.Test = &Test, .Lanes = Via.Size / Unit};
  // What is neither index nor count is a margin, as in `i + 3 < n`.
  int64_t Margin = Test.IsStrict ? 0 : -1;
  SmallVector<std::pair<StepId, int64_t>> Counts;
  for (auto [Id, Scale] : Excess.Terms) {
    const int64_t Number = Scale * *Now.Steps[Id].Number;
    if (Address.Terms.lookup(Id) == Scale * Unit) {
      Found.Index += Number;
    } else if (Number >= 0) {
      Margin += Number;
    } else {
      Found.Count -= Number;
      Counts.emplace_back(Id, -Scale);
    }
  }
  Found.Room = Found.Count - Margin - Found.Index - 1;
  for (auto [Axis, Slope] : llvm::enumerate(Found.Slopes))
    Slope = Excess.Terms.lookup(Now.Geometry[Axis].Made);
  for (auto [Id, Bytes] : Address.Terms) {
    if (Bytes == 0 || Excess.Terms.lookup(Id) * Unit == Bytes)
      continue;
    // `p + i - 3` stays below the `n` of `i < n`.
    if (Bytes * *Now.Steps[Id].Number < 0)
      return std::nullopt;
    Found.HasRows |= varies(Now.Steps[Id]);
  }

  const int64_t Lanes = Found.Lanes;
  if (Counts.size() == 1 && Margin == 0 &&
      countThroughQuotient(Now, Via, Counts.front().first,
                           Counts.front().second * Unit, Found)) {
    Found.Index = Found.Index * Found.Lanes / Lanes;
    return Found;
  }
  if (!Test.Why)
    return std::nullopt;
  Found.CountMade = Now.Steps[Test.Greater].Number >= Found.Count - Margin
                        ? Test.Greater
                        : Test.Less;
  Found.AdmitsPartial = Margin >= 0 && Margin < Lanes - 1;
  Found.OmitsPartial = Margin == Lanes - 1;
  return Found;
}

std::vector<Bound> findBounds(const State &Now, const Access &Use) {
  Sum Address(Now);
  Address.add(Use.Address.Made, 1);
  std::vector<Bound> Bounds;
  if (Address.IsExact)
    for (const Guard &Test : Now.Guards)
      if (std::optional<Bound> Found =
              relate(Now, *Use.Address.Via, Address, Test))
        Bounds.push_back(*Found);
  return Bounds;
}

} // namespace cuda_vectorize
