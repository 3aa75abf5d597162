// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells a body that is probed, as a call of `cuvec::widen` or its like.

#include "HelperSpelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace cuda_vectorize {

static std::string spellCursor(const Operand &Op) {
  Lines Arguments{Op.Text.ElementType};
  if (!Op.Text.Count.empty() || !Op.Policy->Name.empty())
    Arguments.push_back(Op.Text.Count.empty() ? "cuvec::Step<1>"
                                              : Op.Text.Count);
  if (!Op.Policy->Name.empty())
    Arguments.push_back("cuvec::" + Op.Policy->Name.str());
  return formatv(Op.Text.IsOptional ? "cuvec::Optional<cuvec::{0}<{1}>> {2}"
                                    : "cuvec::{0}<{1}> {2}",
                 !Op.IsWritten ? "Reads"
                 : Op.IsRead   ? "Updates"
                               : "Writes",
                 llvm::join(Arguments, ", "), Op.Text.Name);
}

static void wrapUse(Editor &E, const Operand &Op, const Use &U) {
  const std::string Cursor = Op.Text.Name +
                             (U.Line.empty() ? "" : "[" + U.Line + "]"),
                    Tap = U.Lane.empty() ? "" : ", " + U.Lane;
  if (U.Closing) {
    E.replace(U.Handle, Cursor + ".load");
    return E.replace(*U.Closing, Tap + ")");
  }
  E.surround(U.Handle,
             Cursor + (U.OnlyReads ? ".peek(" : "(") + (U.IsPointer ? "*" : ""),
             Tap + ")");
  if (U.IsPointer)
    E.replace(*U.MemberOperator, ".");
}

/// From `cuvec::` up to the lambda.
static std::string spellCall(const Region &R) {
  const LoopText &Text = R.Text.Loop;
  const Runner Who = R.Loop->RunBy;
  const size_t Writers =
      llvm::count_if(R.Operands, std::mem_fn(&Operand::IsWritten));
  Lines Options, Arguments;
  if (R.Disjoint.Roots.empty() &&
      (Writers > 1 || !R.Loop->AllowsInPlace || Who == Runner::Shared))
    Options.emplace_back("cuvec::apart");
  else if (R.Loop->AllowsInPlace && Writers != R.Operands.size())
    Options.emplace_back("cuvec::in_place");
  if (R.Loop->IsLinear)
    Options.emplace_back("cuvec::linear");
  if (R.Loop->IsConditional)
    Options.emplace_back("cuvec::conditional");
  if (R.Loop->IsRepeated)
    Options.emplace_back("cuvec::repeated");
  llvm::append_range(Options, guardOnTypes(R));
  const std::string All = llvm::join(Options, " | ");
  if (Who == Runner::Thread)
    return formatv(StringRef(Text.Bound).contains('>')
                       ? "cuvec::for_lanes<({0}){1}>("
                       : "cuvec::for_lanes<{0}{1}>(",
                   Text.Bound, All.empty() ? "" : ", " + All);
  if (!Text.Grid.empty())
    Arguments.push_back(Text.Grid);
  if (Who == Runner::Shared)
    Arguments = Text.Range.empty()
                    ? Lines{spellTeam(R), Text.First, Text.Bound, Text.Step}
                    : Lines{spellTeam(R), Text.Range};
  else if (Who != Runner::AnyThread)
    Arguments.push_back(Text.Bound.empty() ? "cuvec::unbounded" : Text.Bound);
  return formatv("cuvec::{0}{1}({2}, ",
                 Who == Runner::Shared   ? "share"
                 : Who == Runner::Grid   ? "widen_loop"
                 : Who == Runner::Ranked ? "widen_ranks"
                                         : "widen",
                 All.empty() ? "" : "<" + All + ">",
                 llvm::join(Arguments, ", "));
}

static Lines spellHead(const Editor &E, const Region &R) {
  const LoopText &Text = R.Text.Loop;
  Lines Parameters{Text.Index}, Captures{"&"}, Head;
  for (const Operand &Op : R.Operands)
    Parameters.push_back(spellCursor(Op));
  for (const DivisorText &Each : Text.Divisors)
    Parameters.push_back(
        Each.IsInLoop
            ? formatv("cuvec::DividesFirst<{0}{1}> {2}", Each.Uses.size(),
                      Each.Items == 1 ? "" : ", " + std::to_string(Each.Items),
                      Each.Name)
                  .str()
            : formatv("cuvec::Divides<{0}> {1}",
                      Each.Items == 1 ? "" : std::to_string(Each.Items),
                      Each.Name)
                  .str());
  llvm::append_range(Captures, Text.Copied);
  const std::string Call = spellCall(R),
                    Lambda = "[" + llvm::join(Captures, ", ") + "](",
                    Closing = Text.Copied.empty() ? ") {" : ") mutable {",
                    Deep = (E.step() + E.step()).str();
  const size_t Room = E.roomAt(R.Extent.Begin);
  if (std::string Whole =
          Call + Lambda + llvm::join(Parameters, ", ") + Closing;
      Whole.size() <= Room)
    return {Whole};
  Head.push_back(StringRef(Call).rtrim().str());
  appendList(Head, Deep + Lambda, Parameters, Closing, Room,
             Deep + std::string(Lambda.size(), ' '));
  return Head;
}

void spellProbed(Editor &E, const Region &R) {
  const LoopText &Loop = R.Text.Loop;
  for (const Operand &Op : R.Operands)
    for (const Use &U : Op.Text.Uses)
      wrapUse(E, Op, U);
  // Those in a declaration that moves are edited in its copy.
  std::multimap<unsigned, std::string, std::greater<>> InMoved;
  for (const DivisorText &Each : Loop.Divisors)
    for (Span Divisor : Each.Uses) {
      const StringRef Text = E.textOf(Divisor);
      const bool IsEnclosed = Text.starts_with("(") && Text.ends_with(")") &&
                              Text.count('(') == 1 && !Text.contains(',');
      const std::string Before = Each.Name + (IsEnclosed ? "" : "("),
                        After = IsEnclosed ? "" : ")";
      if (R.Extent.contains(Divisor))
        E.surround(Divisor, Before, After);
      else
        InMoved.insert({{Divisor.Begin, Before}, {Divisor.End, After}});
    }
  Lines Moved;
  for (const MovedDeclaration &Each : Loop.Moved) {
    std::string Text = E.textOf(Each.Text).str();
    for (const auto &[At, Piece] : InMoved)
      if (Each.Text.contains({At, At}))
        Text.insert(At - Each.Text.Begin, Piece);
    Moved.push_back(Each.spell(Text));
  }
  placeBody(E, R, spellHead(E, R), Moved);
}

} // namespace cuda_vectorize
