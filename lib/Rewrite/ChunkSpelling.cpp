// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells a loop as a call of `cuvec::share_chunks`.

#include "HelperSpelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cuda_vectorize {

static void spellStatement(Editor &E, const ChunkText &Chunk,
                           const LaneText &Text, llvm::ArrayRef<Operand> Rows) {
  const std::string Lane = "[" + Chunk.Lane + "]",
                    Array = formatv("cuvec::PerLane<{0}> {1}", Text.Type,
                                    Text.Declared);
  if (Text.OnlyDeclares)
    return E.replace(Text.Declarator, Array);
  Lines Before, After{"});"};
  if (!Text.Declared.empty()) {
    Before.push_back(Array + ";");
    E.replace(Text.Declarator,
              Text.Declared + Lane + (Text.IsDirect ? " = " + Text.Type : ""));
  }
  for (const Operand &Op : Rows) {
    const OperandText &Row = Op.Text;
    Before.push_back(formatv("{0}auto {1} = {2}.{3}({4}, {5});",
                             Row.IsConst ? "const " : "", Row.Name,
                             Chunk.Name + Row.Condition,
                             Op.Policy == &ReadOnly ? "ldg"
                             : Op.IsRead            ? "load"
                                                    : "pack_for",
                             Row.Pointer, Row.Index));
    E.rename(Row.Uses.front().Handle, Row.Name + Lane);
    if (Op.IsWritten)
      After.push_back(formatv("{0}.store({1}, {2}, {3});", Chunk.Name,
                              Row.Pointer, Row.Index, Row.Name));
  }
  for (Span Name : Text.Varying)
    E.replace(Name, E.textOf(Name).str() + Lane);
  for (Span Name : Text.Consecutive)
    E.replace(Name, formatv("({0} + {1})", E.textOf(Name), Chunk.Lane));
  Before.push_back(formatv("{0}.each([&](int {1}) {{", Chunk.Name, Chunk.Lane));
  if (Text.NeedsBraces)
    E.brace(Text.Whole);
  E.nest(Text.Whole, Before, After);
}

void spellChunked(Editor &E, const Region &R) {
  const LoopText &Loop = R.Text.Loop;
  const ChunkText &Chunk = R.Text.Chunk;
  llvm::ArrayRef<Operand> Rows = R.Operands;
  for (const LaneText &Each : Chunk.Statements) {
    spellStatement(E, Chunk, Each, Rows.take_front(Each.Rows));
    Rows = Rows.drop_front(Each.Rows);
  }
  Lines Arguments = guardOnTypes(R);
  Arguments.insert(Arguments.begin(), Chunk.Lanes);
  placeBody(E, R,
            {formatv("cuvec::share_chunks{0}({1}, {2}, {3}, {4},",
                     R.Loop->AllowsAnyOrder ? "<cuvec::apart>" : "",
                     spellTeam(R), Loop.First, Loop.Bound, Loop.Step),
             formatv("{0}{0}[&]({1}, cuvec::Chunk<{2}> {3}) {{", E.step(),
                     Loop.Index, llvm::join(Arguments, ", "), Chunk.Name)},
            {});
}

} // namespace cuda_vectorize
