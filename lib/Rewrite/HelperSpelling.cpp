// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells plans as calls into `cuvec.cuh`.

#include "HelperSpelling.h"
#include "cuda-vectorize/Cost/Thresholds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace cuda_vectorize {

Lines guardOnTypes(const Region &R) {
  if (R.Numbers != Safety::Guarded)
    return {};
  return {
      formatv("cuvec::if_numbers<{0}>()", llvm::join(R.Text.Numbers, ", "))};
}

/// `<4, cuvec::aligned>` and its like.
static std::string templateArguments(const Operand &Op, StringRef Count,
                                     Lines Options = {}) {
  if (Op.isSurelyAligned())
    Options.emplace_back("cuvec::aligned");
  if (Op.WordLimit)
    Options.push_back(formatv("cuvec::word{0}", Op.WordLimit));
  if (Op.Text.IsBitwise)
    Options.emplace_back("cuvec::bitwise");
  if (Op.Kind == Shape::Record && Op.Facts.BytesPerThread > LargestWholeRecord)
    Options.emplace_back("cuvec::sparse");
  if (!Op.Policy->Name.empty())
    Options.push_back("cuvec::" + Op.Policy->Name.str());
  std::string All = llvm::join(Options, " | ");
  if (!Count.empty())
    All = All.empty() ? Count.str() : (Count + ", " + All).str();
  return All.empty() ? "" : "<" + All + ">";
}

static std::string addressOf(const Operand &Op) {
  return Op.Text.Index.empty() ? Op.Text.Pointer
                               : Op.Text.Pointer + ", " + Op.Text.Index;
}

static void spellCopy(Editor &E, const Region &R) {
  const Operand &Op = R.Operands.front();
  if (Op.Kind == Shape::Run)
    return E.surround(
        R.Extent, "cuvec::load" + templateArguments(Op, Op.Text.Count) + "(",
        ").items");
  if (const auto &Gap = Op.Text.Skipped)
    return replaceWithCall(
        E, R,
        "cuvec::store_around" +
            templateArguments(
                Op, formatv("{0}, {1}", Gap->first, Gap->second).str()));
  replaceWithCall(E, R,
                  (R.Text.Stored ? "cuvec::store" : "cuvec::load") +
                      templateArguments(Op, ""));
}

/// One load before the statements, or room for what they store; and the store.
static void spellPlain(Editor &E, const Region &R) {
  const Operand &Op = R.Operands.front();
  Lines Before, After, Guard = guardOnTypes(R);
  bool IsGeneric = Op.Text.IsGeneric || !Guard.empty();
  bool IsObject = Op.Kind == Shape::Record && !Op.Text.IsBitwise &&
                  (Op.IsRead || (Op.Text.CanDeclareElement && !IsGeneric));
  // A pack that stayed in memory tells its store so by its type.
  bool IsPack = !IsObject && Op.Text.FieldRuns.empty();
  std::string Address = addressOf(Op),
              Options = templateArguments(Op, "", IsPack ? Lines() : Guard);
  if (Op.IsWritten && Op.Text.IsUnstable) {
    Before.push_back(
        formatv("auto *const {0}_at = {1};", Op.Text.Name, Address));
    Address = Op.Text.Name + "_at";
  }
  if (Op.IsRead) {
    // A type that must stay in memory comes back as a reference to it.
    StringRef Type = IsObject && IsGeneric
                         ? (Op.Text.IsConst ? "const auto &" : "auto &&")
                     : Op.Text.IsConst ? "const auto "
                                       : "auto ";
    Before.push_back(formatv(
        "{0}{1} = cuvec::load{2}({3});", Type, Op.Text.Name,
        templateArguments(Op, IsObject ? "" : Op.Text.Count, Guard), Address));
  } else if (IsObject) {
    Before.push_back(formatv("{0} {1};", Op.Text.ElementType, Op.Text.Name));
  } else if (!IsGeneric && !Op.Text.ElementType.empty()) {
    Before.push_back(formatv("cuvec::Pack<{0}, {1}> {2};", Op.Text.ElementType,
                             Op.Text.Count, Op.Text.Name));
  } else {
    Before.push_back(
        formatv("auto {0} = cuvec::pack_for{1}({2});", Op.Text.Name,
                templateArguments(Op, Op.Text.Count, Guard), Address));
  }
  for (const Use &U : Op.Text.Uses)
    IsObject ? replaceWithObject(E, U, Op.Text.Name)
             : replaceWithElement(E, U, Op.Text.Name);

  std::string Object = IsObject ? Op.Text.Name : Op.Text.Name + "[0]";
  for (const std::vector<std::string> &Run : Op.Text.FieldRuns)
    After.push_back(formatv("cuvec::store_fields{0}({1}, {2}, {2}{3});",
                            Options, Address, Object,
                            llvm::join(Run, ", " + Object)));
  if (Op.IsWritten && Op.Text.FieldRuns.empty())
    After.push_back(formatv("cuvec::{0}{1}({2}, {3});",
                            IsObject ? "store" : "store_pack", Options, Address,
                            Op.Text.Name));
  if (!Op.Text.Bump.empty())
    (Op.IsWritten ? After : Before).push_back(Op.Text.Bump + ";");
  E.bracket(R.Extent, Before, After);
}

static std::string spellOperand(const Operand &Op) {
  StringRef Verb = !Op.IsWritten ? "reads" : Op.IsRead ? "updates" : "writes";
  bool IsRow = Op.Kind == Shape::Row;
  std::string Address =
      IsRow && !Op.Text.Count.empty()
          ? formatv("cuvec::tuples<{0}>({1})", Op.Text.Count, Op.Text.Pointer)
                .str()
          : addressOf(Op);
  if (!Op.Text.Step.empty())
    Address =
        formatv("cuvec::strided({0}, {1})", Op.Text.Pointer, Op.Text.Step);
  std::string Plain =
      formatv("cuvec::{0}{1}({2})", Verb,
              templateArguments(Op, IsRow ? "" : Op.Text.Count), Address);
  switch (Op.Accessed) {
  case Presence::Always:
    return Plain;
  case Presence::OnlyIf:
    return formatv("cuvec::only_if({0}, {1})", Op.Text.Condition, Plain);
  case Presence::LoadsIf:
    return formatv("cuvec::loads_if({0}, {1})", Op.Text.Condition, Plain);
  case Presence::Unstaged:
    return formatv("cuvec::unstaged({0})", Plain);
  }
  llvm_unreachable("a presence without a helper");
}

/// A reference would let the compiler take the element for granted.
static bool isPassedByPointer(const Operand &Op) {
  return Op.Accessed == Presence::OnlyIf || Op.Accessed == Presence::Unstaged;
}

static std::string spellParameter(const Operand &Op, bool IsInLoop) {
  std::string Const = Op.Text.IsConst ? "const " : "",
              Element = Const + Op.Text.ElementType;
  const bool IsTuple =
      IsInLoop && Op.Kind == Shape::Row && !Op.Text.Count.empty();
  if (Op.Text.ElementType.empty())
    Element = formatv("{0}cuvec::Element<decltype({1})>",
                      Op.Text.IsWrittenConst ? "const " : "",
                      IsTuple ? formatv("cuvec::tuples<{0}>({1})",
                                        Op.Text.Count, Op.Text.Pointer)
                                    .str()
                              : Op.Text.Pointer);
  else if (IsTuple)
    Element = formatv("{0}cuvec::Tuple<{1}, {2}>", Const, Op.Text.ElementType,
                      Op.Text.Count);
  if (IsTuple)
    return Element + " &" + Op.Text.Name;
  if (IsInLoop || Op.Text.Index.empty())
    return formatv("{0} {1}{2}", Element,
                   IsInLoop && !isPassedByPointer(Op) ? "&" : "*",
                   Op.Text.Name);
  return formatv("cuvec::Indexed<{0}{1}> {2}", Element,
                 Op.Text.IndexType == "int" ? ", int" : "", Op.Text.Name);
}

void appendList(Lines &Out, const std::string &Opening, const Lines &Items,
                StringRef Closing, size_t Room, const std::string &Hanging) {
  Out.push_back(Opening);
  for (const auto &[Index, Item] : llvm::enumerate(Items)) {
    std::string Text = Item + (Index + 1 == Items.size() ? Closing.str() : ",");
    if (Index != 0 && Out.back().size() + 1 + Text.size() > Room)
      Out.push_back(Hanging + Text);
    else
      Out.back() += (Index == 0 ? "" : " ") + Text;
  }
}

std::string spellTeam(const Region &R) {
  static constexpr StringRef Folds[] = {"sum", "min", "max",
                                        "and", "or",  "xor"};
  if (R.Loop->Among != Team::Warp)
    return R.Loop->Among == Team::Block ? "cuvec::in_block()"
                                        : "cuvec::in_grid()";
  Lines Items = R.Text.Loop.Compared;
  for (const auto &[Total, How] : R.Loop->Reductions)
    Items.push_back(formatv("cuvec::{0}_into({1})",
                            Folds[llvm::to_underlying(How)], Total));
  return formatv("cuvec::in_warp({0})", llvm::join(Items, ", "));
}

/// From the `.` up to the lambda's parameters.
static std::string spellMethod(const Region &R) {
  if (!R.Loop)
    return ".run([&](";
  const LoopText &Text = R.Text.Loop;
  StringRef Bound =
      Text.Bound.empty() ? "cuvec::unbounded" : StringRef(Text.Bound);
  switch (R.Loop->RunBy) {
  case Runner::Thread:
    return formatv(".for_each({0}, {1}, [&](", Text.First, Bound);
  case Runner::Shared:
    return formatv(
        ".{0}{1}, {2}, {3}, [&](",
        R.Loop->Among == Team::Alone ? "for_every("
                                     : "share(" + spellTeam(R) + ", ",
        Text.First,
        R.Loop->RereadsBound ? "cuvec::reread(" + Text.Bound + ")" : Text.Bound,
        Text.Step);
  case Runner::Grid:
    return formatv(".grid_stride({0}, [&](", Bound);
  case Runner::Launch:
    return formatv(".for_each_thread({0}, {1}, [&](", Text.Grid, Bound);
  case Runner::FlatLaunch:
    return formatv(".for_each_flat_thread({0}, {1}, [&](", Text.Grid, Bound);
  case Runner::Ranked:
  case Runner::AnyThread:
    break;
  }
  llvm_unreachable("a runner without a helper");
}

/// Declares the chunks ahead of the call, and has the launcher count them.
static void countChunks(Editor &E, const LauncherCallText &Call, Lines Chunks) {
  Chunks.front().insert(0, "const auto " + Call.Name + " = ");
  if (Call.NeedsBraces)
    E.brace(Call.Statement);
  E.bracket(Call.Statement, Chunks, {});
  E.replace(Call.Count, Call.Name + ".count");
  if (Call.Grid)
    E.surround(*Call.Grid, Call.Name + ".shrink(", ")");
}

/// Puts the rows ahead of the launcher's call. Returns how to run a chunk.
static std::string editLambda(Editor &E, const LauncherText &Text, Lines Rows) {
  const LauncherCallText &Call = Text.Calls.front();
  Rows.push_back(
      formatv("{0}{0}.chunks_of({1});", E.step(), E.textOf(Call.Count)));
  countChunks(E, Call, Rows);
  E.replace(Text.Index, Text.Which);
  return formatv("{0}.run({1}", Call.Name, Text.Which);
}

/// Puts the rows into a member, and keeps a call operator for other callers.
static std::string editFunctor(Editor &E, const LauncherText &Text,
                               Lines Rows) {
  const FunctorText &Functor = *Text.Functor;
  Rows.front().insert(0, "return ");
  Rows.back() += ";";
  Lines Members{formatv("{0} {{ cuvec_run(cuvec::one_index({1})); }",
                        E.textOf(Functor.Head).rtrim(), Functor.Index),
                "CUVEC_FN auto cuvec_rows() const {"};
  for (const std::string &Line : Rows)
    Members.push_back(E.step().str() + Line);
  Members.emplace_back("}");
  Members.push_back(formatv("template <class {0}>", Functor.ChunkType));
  E.bracket(Functor.Head, Members, {});
  E.replace(Functor.Declarator,
            formatv("cuvec_run({0} {1})", Functor.ChunkType, Text.Which));
  for (const LauncherCallText &Call : Text.Calls) {
    countChunks(E, Call,
                {formatv("cuvec::chunks_of({0}, {1});", E.textOf(Call.Count),
                         E.textOf(Call.Body))});
    E.replace(Call.Body, Call.Name + ".functor");
  }
  return Text.Which + ".run(cuvec_rows()";
}

/// The lines from `cuvec::stage(` to the lambda's opening brace. Under a
/// launcher, it puts the first of them where the host can run them.
static Lines spellStage(Editor &E, const Region &R) {
  Lines Operands, Parameters, Head;
  if (R.Loop)
    Parameters.push_back(R.Text.Loop.Index);
  for (const Operand &Op : R.Operands) {
    Operands.push_back(spellOperand(Op));
    Parameters.push_back(spellParameter(Op, R.Loop.has_value()));
  }
  Lines Chosen = guardOnTypes(R);
  if (R.Disjoint.Basis != Safety::Guarded)
    Chosen.insert(Chosen.begin(), "cuvec::apart");
  else if (R.Loop && R.Loop->AllowsInPlace)
    Chosen.insert(Chosen.begin(), "cuvec::in_place");
  std::string Options =
      Chosen.empty() ? "" : "<" + llvm::join(Chosen, " | ") + ">";
  std::string Deep = (E.step() + E.step()).str(), Deeper = Deep + Deep;
  size_t Room = E.roomAt(R.Extent.Begin);
  appendList(Head, formatv("cuvec::stage{0}(", Options), Operands, ")", Room,
             Deeper);
  if (!R.Text.Others.empty())
    appendList(Head, Deep + ".apart_from(", R.Text.Others, ")", Room, Deeper);
  if (const std::optional<LauncherText> &Launcher = R.Text.Launcher) {
    const std::string Run = Launcher->Functor
                                ? editFunctor(E, *Launcher, std::move(Head))
                                : editLambda(E, *Launcher, std::move(Head));
    Head = {};
    appendList(Head, Run + ", [&](", Parameters, ") {", Room, Deeper);
    return Head;
  }
  std::string Method = spellMethod(R);
  if (std::string Whole =
          Head.back() + Method + llvm::join(Parameters, ", ") + ") {";
      Whole.size() <= Room)
    Head.back() = Whole;
  else if (R.Loop && R.Loop->RunBy == Runner::Shared &&
           Whole.size() - Head.back().size() + Deep.size() > Room) {
    Head.push_back(Deep + StringRef(Method).drop_back(5).str());
    appendList(Head, Deeper + "[&](", Parameters, ") {", Room, Deeper + Deep);
  } else
    appendList(Head, Deep + Method, Parameters, ") {", Room, Deeper);
  return Head;
}

static void spellStaged(Editor &E, const Region &R) {
  Lines After{"});"};
  for (const Operand &Op : R.Operands) {
    for (const Use &U : Op.Text.Uses)
      if (Op.Kind == Shape::Record && U.MemberOperator)
        E.rename({U.Handle.Begin, U.MemberOperator->End}, Op.Text.Name + "->");
      else
        replaceWithElement(E, U, Op.Text.Name);
    if (!Op.Text.Bump.empty())
      After.push_back(Op.Text.Bump + ";");
  }
  E.nest(R.Extent, spellStage(E, R), After);
}

static void replaceInLoop(Editor &E, const Operand &Op, const Use &U) {
  const std::string &Name = Op.Text.Name;
  if (U.Closing) {
    E.rename(U.Handle, (isPassedByPointer(Op) ? "*" : "") + Name + " = ");
    E.replace(*U.Closing, "");
  } else if (!isPassedByPointer(Op)) {
    Op.Kind == Shape::Row && !Op.Text.Count.empty()
        ? replaceWithElement(E, U, Name)
        : replaceWithObject(E, U, Name);
  } else if (U.MemberOperator) {
    E.rename({U.Handle.Begin, U.MemberOperator->End}, Name + "->");
  } else {
    E.rename(U.Handle, U.IsPointer   ? Name
                       : U.IsExposed ? "(*" + Name + ")"
                                     : "*" + Name);
  }
}

void placeBody(Editor &E, const Region &R, Lines Head, const Lines &Moved) {
  const LoopText &Loop = R.Text.Loop;
  StringRef Condition =
      R.Loop->NeedsEntryTest ? Loop.EntryTest : Loop.Condition;
  for (const MovedDeclaration &Each : Loop.Moved)
    if (Each.Type.empty())
      E.remove(Each.Text);
  E.outdent(Loop.Unnested);
  std::string Deeper;
  auto PutUnder = [&](const std::string &Opening) {
    for (std::string &Line : Head)
      Line.insert(0, E.step());
    Head.insert(Head.begin(), Opening);
    Deeper += E.step();
  };
  if (!Condition.empty())
    PutUnder(formatv("if ({0})", Condition));
  if (!Loop.Declarations.empty()) {
    Head.insert(Head.begin(), Loop.Declarations);
    PutUnder("{");
    E.bracket(R.Extent, {}, {"}"});
  }
  if (Loop.Header.Begin != Loop.Header.End)
    return E.rehead(R.Extent, Loop.Header, Loop.Body, Head, Moved, "});",
                    Deeper);
  for (const std::string &Line : Moved)
    Head.push_back(E.step().str() + Line);
  E.nest(R.Extent, Head, {"});"});
}

static void spellLoop(Editor &E, const Region &R) {
  for (const Operand &Op : R.Operands)
    for (const Use &U : Op.Text.Uses)
      replaceInLoop(E, Op, U);
  Lines Moved;
  for (const MovedDeclaration &Each : R.Text.Loop.Moved)
    Moved.push_back(Each.spell(E.textOf(Each.Text).str()));
  placeBody(E, R, spellStage(E, R), Moved);
}

std::vector<Edit> spellWithHelpers(const Plan &P, SourceFile File) {
  Editor E(File, P.IsInDefinition);
  tidyUp(E, P);
  for (const Region &R : P.Regions) {
    switch (R.Kind) {
    case Region::Form::Copy:
      spellCopy(E, R);
      break;
    case Region::Form::Plain:
      spellPlain(E, R);
      break;
    case Region::Form::Staged:
      spellStaged(E, R);
      break;
    case Region::Form::Loop:
      spellLoop(E, R);
      break;
    case Region::Form::Probed:
      spellProbed(E, R);
      break;
    case Region::Form::Chunked:
      spellChunked(E, R);
      break;
    }
  }
  return E.finish();
}

} // namespace cuda_vectorize
