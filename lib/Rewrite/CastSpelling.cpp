// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells plans with casts and intrinsics, for projects that take no header.
///
/// Numbers move as CUDA's vector types. Anything else moves as an aligned
/// struct that holds it, which strict aliasing allows where a `uint4` would
/// not.

#include "Editor.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace cuda_vectorize {

static bool needsLambda(const Region &R) {
  return R.Kind == Region::Form::Staged && R.Disjoint.Basis == Safety::Guarded;
}

std::string whyNotWithCasts(const Plan &P) {
  for (const Region &R : P.Regions) {
    if (R.Loop)
      return "a loop in chunks needs the helpers of cuvec.cuh";
    for (const Operand &Op : R.Operands) {
      if (Op.Text.IsGeneric || Op.Text.ElementType.empty() ||
          R.Numbers == Safety::Guarded)
        return "no one vector type fits every instantiation or build";
      if (Op.Text.IsBitwise || !Op.Text.CanDeclareElement ||
          !Op.Text.FieldRuns.empty() || R.Kind == Region::Form::Copy)
        return "no cast of this record is both well defined and wide";
      if (Op.Text.ShowsConst && !needsLambda(R))
        return "a copy would not be const, which may choose another overload";
      if (!Op.Text.Index.empty())
        return "its 32-bit index may wrap around between the elements";
    }
  }
  return "";
}

namespace {

/// The registers of one operand, and the statements that fill and empty them.
struct CastOperand {
  CastOperand(const Operand &Op, bool NeedsPointer)
      : Op(Op), Word(std::max(Op.Loads.WideBytes, Op.Stores.WideBytes)),
        Bytes(Op.Facts.BytesPerThread),
        Pointer(NeedsPointer ? Op.Text.Name + "_at" : Op.Text.Pointer) {
    bool HasNamedLanes = llvm::all_of(Op.Text.Uses, [](const Use &U) {
      return U.Lane.size() == 1 && llvm::isDigit(U.Lane.front());
    });
    IsVector = !Op.Text.VectorType.empty() && Bytes == Word && HasNamedLanes;
    WordType =
        Op.Text.VectorType.empty() ? Op.Text.Name + "_t" : Op.Text.VectorType;
  }

  std::string array() const {
    return Op.Text.Count == "1"         ? "&" + record()
           : Op.Text.VectorType.empty() ? Op.Text.Name + ".items"
                                        : Op.Text.Name;
  }
  std::string record() const { return Op.Text.Name + ".value"; }
  std::string isAligned() const {
    return formatv("reinterpret_cast<size_t>({0}) % {1} == 0", Pointer, Word);
  }
  std::string declarePointer() const {
    return formatv("{0}{1} *const {2} = {3};", Op.Text.IsConst ? "const " : "",
                   Op.Text.ElementType, Pointer, Op.Text.Pointer);
  }

  Lines declare() const {
    if (Op.Text.VectorType.empty())
      return {formatv("struct alignas({0}) {1} {{ {2} {3}; } {4};", Word,
                      WordType, Op.Text.ElementType,
                      Op.Text.Count == "1" ? "value"
                                           : "items[" + Op.Text.Count + "]",
                      Op.Text.Name)};
    return {IsVector ? formatv("{0} {1};", WordType, Op.Text.Name).str()
                     : formatv("alignas({0}) {1} {2}[{3}];", Word,
                               Op.Text.ElementType, Op.Text.Name, Op.Text.Count)
                           .str()};
  }

  Lines moveWide(bool Stores) const {
    Lines Moves;
    bool IsWhole = IsVector || Op.Text.VectorType.empty();
    for (unsigned K = 0; K != (IsWhole ? 1 : Bytes / Word); ++K) {
      auto View = [&](StringRef Const, StringRef Of) {
        return (IsWhole || Bytes == Word
                    ? formatv("*reinterpret_cast<{0}{1} *>({2})", Const,
                              WordType, Of)
                          .str()
                    : formatv("reinterpret_cast<{0}{1} *>({2})[{3}]", Const,
                              WordType, Of, K)
                          .str());
      };
      std::string Memory = View(Stores ? "" : "const ", Pointer),
                  Registers = IsWhole ? Op.Text.Name : View("", Op.Text.Name);
      Moves.push_back(Stores ? Memory + " = " + Registers + ";"
                             : Registers + " = " + Memory + ";");
    }
    return Moves;
  }

  Lines moveNarrow(bool Stores) const {
    auto Move = [&](const std::string &Lane, const std::string &Register) {
      std::string Memory = formatv("{0}[{1}]", Pointer, Lane);
      return Stores ? Memory + " = " + Register : Register + " = " + Memory;
    };
    if (Op.Text.Count == "1")
      return {Move("0", record()) + ";"};
    std::string Lane = Op.Text.Name + "_k";
    if (!IsVector)
      return {formatv("for (int {0} = 0; {0} < {1}; ++{0}) {2};", Lane,
                      Op.Text.Count, Move(Lane, array() + "[" + Lane + "]"))};
    Lines Moves;
    for (int K = 0; K != Op.Text.VectorType.back() - '0'; ++K)
      Moves.push_back(Move(std::to_string(K), Op.Text.Name + "." + "xyzw"[K]) +
                      ";");
    return Stores ? Moves : Lines{llvm::join(Moves, " ")};
  }

  void replaceUses(Editor &E) const {
    for (const Use &U : Op.Text.Uses)
      IsVector               ? replaceWithObject(
                                   E, U, Op.Text.Name + "." + "xyzw"[U.Lane.front() - '0'])
      : Op.Text.Count == "1" ? replaceWithObject(E, U, record())
                             : replaceWithElement(E, U, array());
  }

  const Operand &Op;
  unsigned Word, Bytes;
  std::string Pointer, WordType;
  bool IsVector = false;
};

} // namespace

static void appendChoice(Lines &Out, const Editor &E,
                         const std::string &Condition, const Lines &Then,
                         const Lines &Else) {
  Out.push_back("if (" + Condition + ") {");
  for (const std::string &Line : Then)
    Out.push_back(E.step().str() + Line);
  Out.emplace_back("} else {");
  for (const std::string &Line : Else)
    Out.push_back(E.step().str() + Line);
  Out.emplace_back("}");
}

static void spellPlain(Editor &E, const Operand &Op, Lines &Before,
                       Lines &After) {
  bool NeedsPointer =
      !Op.isSurelyAligned() || (Op.IsWritten && Op.Text.IsUnstable);
  CastOperand Cast(Op, NeedsPointer);
  if (NeedsPointer)
    Before.push_back(Cast.declarePointer());
  auto Move = [&](Lines &Out, bool Stores) {
    Op.isSurelyAligned()
        ? llvm::append_range(Out, Cast.moveWide(Stores))
        : appendChoice(Out, E, Cast.isAligned(), Cast.moveWide(Stores),
                       Cast.moveNarrow(Stores));
  };
  if (Op.IsRead && Op.isSurelyAligned() && Cast.IsVector) {
    Before.push_back((Op.Text.IsConst ? "const " : "") + Op.Text.VectorType +
                     " " + Cast.moveWide(false).front());
  } else {
    llvm::append_range(Before, Cast.declare());
    if (Op.IsRead)
      Move(Before, false);
  }
  Cast.replaceUses(E);
  if (Op.IsWritten)
    Move(After, true);
  if (!Op.Text.Bump.empty())
    (Op.IsWritten ? After : Before).push_back(Op.Text.Bump + ";");
}

/// The statements become a lambda, called on registers or on memory itself.
static void spellStaged(Editor &E, const Region &R) {
  Lines Before, After{"};"}, Parameters, Conditions, Loads, Stores, Registers,
      Pointers, Bumps;
  for (const auto &[Index, Op] : llvm::enumerate(R.Operands)) {
    CastOperand Cast(Op, /*NeedsPointer=*/true);
    Cast.IsVector = false;
    Before.push_back(Cast.declarePointer());
    Parameters.push_back(formatv("{0}{1} *{2}", Op.Text.IsConst ? "const " : "",
                                 Op.Text.ElementType, Op.Text.Name));
    if (!Op.isSurelyAligned())
      Conditions.push_back(Cast.isAligned());
    auto KeepApart = [&](const std::string &Other, StringRef Count) {
      Conditions.push_back(formatv("(reinterpret_cast<size_t>({0} + {1}) <= "
                                   "reinterpret_cast<size_t>({2}) || "
                                   "reinterpret_cast<size_t>({2} + {3}) <= "
                                   "reinterpret_cast<size_t>({0}))",
                                   Cast.Pointer, Op.Text.Count, Other, Count));
    };
    for (const Operand &Earlier : llvm::ArrayRef(R.Operands).take_front(Index))
      if (Op.IsWritten || Earlier.IsWritten)
        KeepApart(Earlier.Text.Name + "_at", Earlier.Text.Count);
    for (const std::string &Other : R.Text.Others)
      KeepApart("(" + Other + ")", "1");
    llvm::append_range(Loads, Cast.declare());
    if (Op.IsRead)
      llvm::append_range(Loads, Cast.moveWide(false));
    if (Op.IsWritten)
      llvm::append_range(Stores, Cast.moveWide(true));
    Registers.push_back(Cast.array());
    Pointers.push_back(Cast.Pointer);
    for (const Use &U : Op.Text.Uses)
      replaceWithElement(E, U, Op.Text.Name);
    if (!Op.Text.Bump.empty())
      Bumps.push_back(Op.Text.Bump + ";");
  }
  std::string Body = R.Operands.front().Text.Name + "_body",
              Fits = R.Operands.front().Text.Name + "_fits";
  Before.push_back(formatv("const bool {0} =", Fits));
  for (const auto &[Index, Condition] : llvm::enumerate(Conditions))
    Before.push_back(formatv("{0}{0}{1}{2}", E.step(), Condition,
                             Index + 1 == Conditions.size() ? ";" : " &&"));
  Before.push_back(formatv("const auto {0} = [&]({1}) {{", Body,
                           llvm::join(Parameters, ", ")));
  Loads.push_back(formatv("{0}({1});", Body, llvm::join(Registers, ", ")));
  llvm::append_range(Loads, Stores);
  appendChoice(After, E, Fits, Loads,
               {formatv("{0}({1});", Body, llvm::join(Pointers, ", "))});
  llvm::append_range(After, Bumps);
  E.nest(R.Extent, Before, After);
}

std::vector<Edit> spellWithIntrinsics(const Plan &P, SourceFile File) {
  Editor E(File);
  for (const Region &R : P.Regions) {
    const CachePolicy &Policy =
        R.Operands.front().Policy == &ReadOnly ? ReadOnly : Streaming;
    replaceWithCall(
        E, R, R.Text.Stored ? Policy.StoreIntrinsic : Policy.LoadIntrinsic);
  }
  return E.finish();
}

std::vector<Edit> spellWithCasts(const Plan &P, SourceFile File) {
  Editor E(File);
  tidyUp(E, P);
  for (const Region &R : P.Regions) {
    if (needsLambda(R)) {
      spellStaged(E, R);
      continue;
    }
    Lines Before, After;
    for (const Operand &Op : R.Operands)
      spellPlain(E, Op, Before, After);
    E.bracket(R.Extent, Before, After);
  }
  return E.finish();
}

} // namespace cuda_vectorize
