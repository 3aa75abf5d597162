// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells plans as calls into `cuvec.cuh`.

#include "Editor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace cuda_vectorize {

/// `cuvec::if_numbers<T>()`, if the region needs it.
static Lines guardOnTypes(const Region &R) {
  if (R.Numbers.empty())
    return {};
  return {formatv("cuvec::if_numbers<{0}>()", llvm::join(R.Numbers, ", "))};
}

/// `<4, cuvec::aligned>` and its like.
static std::string templateArguments(const Operand &Op, StringRef Count,
                                     Lines Options = {}) {
  if (Op.IsAligned)
    Options.emplace_back("cuvec::aligned");
  if (Op.WordLimit)
    Options.push_back(formatv("cuvec::word{0}", Op.WordLimit));
  if (Op.IsBitwise)
    Options.emplace_back("cuvec::bitwise");
  if (!Op.Policy.empty())
    Options.push_back("cuvec::" + Op.Policy);
  std::string All = llvm::join(Options, " | ");
  if (!Count.empty())
    All = All.empty() ? Count.str() : (Count + ", " + All).str();
  return All.empty() ? "" : "<" + All + ">";
}

static std::string addressOf(const Operand &Op) {
  return Op.Index.empty() ? Op.Pointer : Op.Pointer + ", " + Op.Index;
}

static void spellCopy(Editor &E, const Region &R) {
  replaceWithCall(E, R,
                  (R.Stored ? "cuvec::store" : "cuvec::load") +
                      templateArguments(R.Operands.front(), ""));
}

/// One load before the statements, or room for what they store; and the store.
static void spellPlain(Editor &E, const Region &R) {
  const Operand &Op = R.Operands.front();
  Lines Before, After, Guard = guardOnTypes(R);
  bool IsGeneric = Op.IsGeneric || !Guard.empty();
  bool IsObject = Op.Kind == Operand::Shape::Record && !Op.IsBitwise &&
                  (Op.IsRead || (Op.CanDeclareElement && !IsGeneric));
  // A pack that stayed in memory tells its store so by its type.
  bool IsPack = !IsObject && Op.FieldRuns.empty();
  std::string Address = addressOf(Op),
              Options = templateArguments(Op, "", IsPack ? Lines() : Guard);
  if (Op.IsWritten && Op.IsUnstable) {
    Before.push_back(formatv("auto *const {0}_at = {1};", Op.Name, Address));
    Address = Op.Name + "_at";
  }
  if (Op.IsRead) {
    // A type that must stay in memory comes back as a reference to it.
    StringRef Type = IsObject && IsGeneric
                         ? (Op.IsConst ? "const auto &" : "auto &&")
                     : Op.IsConst ? "const auto "
                                  : "auto ";
    Before.push_back(formatv(
        "{0}{1} = cuvec::load{2}({3});", Type, Op.Name,
        templateArguments(Op, IsObject ? "" : Op.Count, Guard), Address));
  } else if (IsObject) {
    Before.push_back(formatv("{0} {1};", Op.ElementType, Op.Name));
  } else if (!IsGeneric && !Op.ElementType.empty()) {
    Before.push_back(formatv("cuvec::Pack<{0}, {1}> {2};", Op.ElementType,
                             Op.Count, Op.Name));
  } else {
    Before.push_back(formatv("auto {0} = cuvec::pack_for{1}({2});", Op.Name,
                             templateArguments(Op, Op.Count, Guard), Address));
  }
  for (const Use &U : Op.Uses)
    IsObject ? replaceWithObject(E, U, Op.Name)
             : replaceWithElement(E, U, Op.Name);

  std::string Object = IsObject ? Op.Name : Op.Name + "[0]";
  for (const std::vector<std::string> &Run : Op.FieldRuns)
    After.push_back(formatv("cuvec::store_fields{0}({1}, {2}, {2}{3});",
                            Options, Address, Object,
                            llvm::join(Run, ", " + Object)));
  if (Op.IsWritten && Op.FieldRuns.empty())
    After.push_back(formatv("cuvec::{0}{1}({2}, {3});",
                            IsObject ? "store" : "store_pack", Options, Address,
                            Op.Name));
  if (!Op.Bump.empty())
    (Op.IsWritten ? After : Before).push_back(Op.Bump + ";");
  E.bracket(R.Extent, Before, After);
}

static std::string spellOperand(const Operand &Op) {
  StringRef Verb = !Op.IsWritten ? "reads" : Op.IsRead ? "updates" : "writes";
  bool IsRow = Op.Kind == Operand::Shape::Row;
  std::string Address =
      IsRow && !Op.Count.empty()
          ? formatv("cuvec::tuples<{0}>({1})", Op.Count, Op.Pointer).str()
          : addressOf(Op);
  if (!Op.Step.empty())
    Address = formatv("cuvec::strided({0}, {1})", Op.Pointer, Op.Step);
  return formatv("cuvec::{0}{1}({2})", Verb,
                 templateArguments(Op, IsRow ? "" : Op.Count), Address);
}

static std::string spellParameter(const Operand &Op, bool IsInLoop) {
  std::string Const = Op.IsConst ? "const " : "",
              Element = Const + Op.ElementType;
  if (IsInLoop && Op.Kind == Operand::Shape::Row && !Op.Count.empty())
    return Op.ElementType.empty()
               ? formatv("decltype(*cuvec::tuples<{0}>({1})) {2}", Op.Count,
                         Op.Pointer, Op.Name)
                     .str()
               : formatv("{0}cuvec::Tuple<{1}, {2}> &{3}", Const,
                         Op.ElementType, Op.Count, Op.Name)
                     .str();
  if (Op.ElementType.empty())
    Element = formatv("cuvec::Element<decltype({0})>", Op.Pointer);
  if (IsInLoop || Op.Index.empty())
    return formatv("{0} {1}{2}", Element, IsInLoop ? "&" : "*", Op.Name);
  return formatv("cuvec::Indexed<{0}{1}> {2}", Element,
                 Op.IndexType == "int" ? ", int" : "", Op.Name);
}

/// Appends `Opening Items Closing`, broken between items where it is too long.
static void appendList(Lines &Out, const std::string &Opening,
                       const Lines &Items, StringRef Closing, size_t Room,
                       const std::string &Hanging) {
  Out.push_back(Opening);
  for (const auto &[Index, Item] : llvm::enumerate(Items)) {
    std::string Text = Item + (Index + 1 == Items.size() ? Closing.str() : ",");
    if (Index != 0 && Out.back().size() + 1 + Text.size() > Room)
      Out.push_back(Hanging + Text);
    else
      Out.back() += (Index == 0 ? "" : " ") + Text;
  }
}

/// The lines from `cuvec::stage(` to the lambda's opening brace.
static Lines spellStage(const Editor &E, const Region &R) {
  Lines Operands, Parameters, Head;
  if (R.Loop)
    Parameters.push_back(R.Loop->Index);
  for (const Operand &Op : R.Operands) {
    Operands.push_back(spellOperand(Op));
    Parameters.push_back(spellParameter(Op, R.Loop.has_value()));
  }
  Lines Chosen = guardOnTypes(R);
  if (R.Loop && R.Loop->AllowsInPlace)
    Chosen.insert(Chosen.begin(), "cuvec::in_place");
  std::string Options =
      Chosen.empty() ? "" : "<" + llvm::join(Chosen, " | ") + ">";
  std::string Deep = (E.step() + E.step()).str(), Deeper = Deep + Deep;
  size_t Room = E.roomAt(R.Extent.Begin);
  appendList(Head, formatv("cuvec::stage{0}(", Options), Operands, ")", Room,
             Deeper);
  if (!R.Others.empty())
    appendList(Head, Deep + ".apart_from(", R.Others, ")", Room, Deeper);
  std::string Method =
      R.Loop
          ? formatv(".{0}({1}, [&](", R.Loop->Method, R.Loop->Arguments).str()
          : ".run([&](";
  if (std::string Whole =
          Head.back() + Method + llvm::join(Parameters, ", ") + ") {";
      Whole.size() <= Room)
    Head.back() = Whole;
  else
    appendList(Head, Deep + Method, Parameters, ") {", Room, Deeper);
  return Head;
}

static void spellStaged(Editor &E, const Region &R) {
  Lines After{"});"};
  for (const Operand &Op : R.Operands) {
    for (const Use &U : Op.Uses)
      if (Op.Kind == Operand::Shape::Record && U.MemberOperator)
        E.replace({U.Handle.Begin, U.MemberOperator->End}, Op.Name + "->");
      else
        replaceWithElement(E, U, Op.Name);
    if (!Op.Bump.empty())
      After.push_back(Op.Bump + ";");
  }
  E.nest(R.Extent, spellStage(E, R), After);
}

static void spellLoop(Editor &E, const Region &R) {
  const LoopText &Loop = *R.Loop;
  for (const Operand &Op : R.Operands)
    for (const Use &U : Op.Uses)
      Op.Kind == Operand::Shape::Row && !Op.Count.empty()
          ? replaceWithElement(E, U, Op.Name)
          : replaceWithObject(E, U, Op.Name);
  Lines Head = spellStage(E, R), Moved;
  for (Span Declaration : Loop.Moved) {
    Moved.push_back(E.textOf(Declaration).str());
    E.remove(Declaration);
  }
  if (!Loop.Condition.empty())
    for (std::string &Line : Head)
      Line.insert(0, E.step());
  if (!Loop.Condition.empty())
    Head.insert(Head.begin(), formatv("if ({0})", Loop.Condition));
  if (Loop.Header.Begin != Loop.Header.End)
    return E.rehead(R.Extent, Loop.Header, Loop.Body, Head, Moved, "});",
                    Loop.Condition.empty() ? "" : E.step());
  for (const std::string &Line : Moved)
    Head.push_back(E.step().str() + Line);
  E.nest(R.Extent, Head, {"});"});
}

std::vector<Edit> spellWithHelpers(const Plan &P, SourceFile File) {
  Editor E(File);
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
    }
  }
  return E.finish();
}

std::vector<Edit>
spellLaunches(const KernelText &Kernel, StringRef Parameter, unsigned Elements,
              const std::map<std::string, std::string> &Sources) {
  std::map<std::string, Editor> Editors;
  auto EditorOf = [&](const ListEnd &End) -> Editor & {
    const auto &[Path, Text] = *Sources.find(End.Where.File);
    return Editors.try_emplace(Path, SourceFile{Path, Text}).first->second;
  };
  auto Append = [&](const ListEnd &End, const std::string &Item) {
    EditorOf(End).replace({End.Where.Offset, End.Where.Offset},
                          (End.IsEmpty ? "" : ", ") + Item);
  };
  for (const ListEnd &End : Kernel.Declarations)
    Append(End, End.MustBeUnnamed ? "cuvec::Grid"
                                  : ("cuvec::Grid " + Parameter).str());
  for (const Launch &L : Kernel.Launches) {
    Editor &E = EditorOf(L.Arguments);
    if (Parameter.empty()) {
      E.surround(L.Grid, "cuvec::shrink(", formatv(", {0})", Elements));
      continue;
    }
    std::string Grid = E.textOf(L.Grid).str();
    std::string Name = L.GridName.empty() ? Grid : L.GridName;
    Append(L.Arguments, formatv("cuvec::Grid({0})", Name));
    E.replace(L.Grid, formatv("cuvec::shrink({0}, {1})", Name, Elements));
    if (L.NeedsBraces)
      E.brace(L.Statement);
    if (!L.GridName.empty())
      E.bracket(L.Statement, {formatv("const dim3 {0} = {1};", Name, Grid)},
                {});
  }
  std::vector<Edit> Edits;
  for (Editor &E : llvm::make_second_range(Editors))
    llvm::append_range(Edits, E.finish());
  return Edits;
}

} // namespace cuda_vectorize
