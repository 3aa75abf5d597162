// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Decides whether a record may be given a wider alignment.

#include "cuda-vectorize/Program/AlignType.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuda_vectorize {

using namespace flow;

/// The widest access, and the most that `new` honours before C++17.
static constexpr uint64_t MaxAlignment = 16;
static constexpr uint64_t MinAlignment = 8;

namespace {

/// Finds the first obstacle to realigning a record.
struct Inspector {
  void inspect(Key Record, uint64_t Bytes);
  void inspect(const Demand &Asked, uint64_t Bytes);
  void refuse(const Note &Why) { First = First ? std::min(*First, Why) : Why; }

  const Solution &Solved;
  const std::map<Key, RecordUses> &Records;
  /// Leaves out what files that were not analysed might do, to tell whether
  /// `-whole-program` is worth suggesting.
  bool OnlyCertain;
  std::optional<Note> First;
  bool RestsOnDeclaration = false;
};

/// The alignment to write: one number, or each instantiation's size.
struct Target {
  std::optional<uint64_t> Fixed;

  uint64_t of(const Layout &Record) const {
    return Fixed.value_or(Record.Size);
  }
};

} // namespace

void Inspector::inspect(const Demand &Asked, uint64_t Bytes) {
  MaybeValue Known = Solved.evaluate(Asked.Value);
  if (!Known || (OnlyCertain && Asked.IsAboutOtherFiles))
    return;
  if (Known->Bits.alignment() >= Bytes) {
    RestsOnDeclaration |= Known->IsDeclared;
    return;
  }
  std::vector<Note> Trail = Solved.trace(Asked.Value);
  if (!Asked.Why.Format.empty() || Trail.empty())
    Trail.push_back(Solved.graph().describe(Asked.Why));
  if (Trail.back().Where.File.empty())
    Trail.back().Where = Solved.graph().locate(Asked.Why.Where);
  refuse(Trail.back());
}

void Inspector::inspect(Key Record, uint64_t Bytes) {
  for (const Demand &Each : Records.at(Record).Demands)
    inspect(Each, Bytes);
  // An outer record keeps its layout but may gain alignment itself.
  for (const Embedding &Member : Records.at(Record).Embeddings) {
    const std::set<Layout> &Layouts = Records.at(Member.Outer).Layouts;
    if (Member.IsPacked || Member.Offset % Bytes || Layouts.size() != 1 ||
        Layouts.begin()->Size % Bytes)
      refuse(Solved.graph().describe(Member.Why));
    else
      inspect(Member.Outer, Bytes);
  }
}

/// The most that keeps the size of every instantiation, and lowers no
/// alignment, which would be an error.
static std::optional<Target> chooseTarget(const RecordText &Text,
                                          llvm::ArrayRef<Layout> Layouts) {
  uint64_t Common = MaxAlignment;
  for (const Layout &Each : Layouts)
    Common = llvm::MinAlign(Common, Each.Size);
  auto FitsOneAccess = [](const Layout &Each) {
    return llvm::isPowerOf2_64(Each.Size) && Each.Size <= MaxAlignment;
  };
  if (!Text.LaneType.empty() && llvm::all_of(Layouts, FitsOneAccess))
    return Target{};
  if (Common < MinAlignment ||
      llvm::any_of(
          Layouts, [&](const Layout &Each) { return Each.Alignment > Common; }))
    return std::nullopt;
  return Target{Common};
}

static AlignDecision refuseSize(const RecordText &Text, Location Where,
                                llvm::ArrayRef<Layout> Layouts) {
  auto [Size, Alignment] = Layouts.front();
  if (llvm::any_of(Layouts, [&](Layout Each) { return Each.Size != Size; }))
    return {.WhyNot = {Where, llvm::formatv("no one alignment suits every "
                                            "instantiation of '{0}'",
                                            Text.Name)}};
  if (Size < MinAlignment || Alignment >= MaxAlignment)
    return {};
  if (Size > MinAlignment && Size < MaxAlignment)
    return {.WhyNot = {Where, llvm::formatv(
                                  "'{0}' is {1} bytes; padded to 16 and "
                                  "aligned, it would move in one access, but "
                                  "take more memory",
                                  Text.Name, Size)},
            .IsAdvice = true};
  return {.WhyNot = {Where, llvm::formatv("'{0}' is {1} bytes, which aligning "
                                          "it would change",
                                          Text.Name, Size)}};
}

/// Such as `alignas(16)`. Without `Bytes`, the alignment is the size of all the
/// lanes of a template: `alignas(2 * sizeof(T))`.
static std::string spellAlignment(const RecordText &Record,
                                  std::optional<uint64_t> Bytes) {
  std::string Amount =
      Bytes ? std::to_string(*Bytes)
            : llvm::formatv("{0} * sizeof({1})", Record.Lanes, Record.LaneType)
                  .str();
  switch (Record.Language) {
  case RecordText::Dialect::Cxx:
    return "alignas(" + Amount + ")";
  case RecordText::Dialect::Cuda:
    return "__align__(" + Amount + ")";
  case RecordText::Dialect::C: // C has no `alignas` for a type.
    return "__attribute__((aligned(" + Amount + ")))";
  }
  llvm_unreachable("unknown dialect");
}

static Finding makeFix(const RecordText &Text, const std::string &Specifier,
                       bool IsDeclared, const Graph &Flows) {
  Finding Fix{.Id = Check::AlignType, .Where = Flows.locate(Text.Where)};
  Fix.Message = llvm::formatv(
      "{0} on '{1}' gives it wide accesses and keeps its size; {2}", Specifier,
      Text.Name,
      IsDeclared ? "its storage is declared aligned"
                 : "its storage is proved aligned");
  Fix.Basis = IsDeclared ? Safety::Declared : Safety::Proved;
  Fix.FixTitle = llvm::formatv("Add {0} to '{1}'", Specifier, Text.Name);
  Fix.Edits.push_back({Flows.locate(Text.AfterKeyword), 0, " " + Specifier});
  return Fix;
}

AlignDecision decideAlignment(const TypeId &Type, const ProgramFacts &Facts) {
  auto Found = Facts.uses().Definitions.find(keyOf(Type));
  if (Found == Facts.uses().Definitions.end())
    return {};
  const RecordText &Text = Found->second;
  const Graph &Flows = Facts.solution().graph();
  Location Where = Flows.locate(Text.Where);

  std::vector<Layout> Layouts;
  for (Key Record : Text.Records)
    llvm::append_range(Layouts, Facts.uses().Records.at(Record).Layouts);
  std::optional<Target> Wanted = chooseTarget(Text, Layouts);
  if (!Wanted)
    return refuseSize(Text, Where, Layouts);
  if (llvm::none_of(Layouts, [&](const Layout &Each) {
        return Wanted->of(Each) >= MinAlignment &&
               Wanted->of(Each) > Each.Alignment;
      }))
    return {};

  std::string Specifier = spellAlignment(Text, Wanted->Fixed);
  auto Inspect = [&](bool OnlyCertain) {
    Inspector Checks{Facts.solution(), Facts.uses().Records, OnlyCertain};
    for (Key Record : Text.Records)
      for (const Layout &Each : Checks.Records.at(Record).Layouts)
        Checks.inspect(Record, Wanted->of(Each));
    return Checks;
  };
  if (std::optional<Note> Obstacle = Inspect(!Facts.isWholeProgram()).First)
    return {.WhyNot = {Obstacle->Where.File.empty() ? Where : Obstacle->Where,
                       llvm::formatv("'{0}' cannot be realigned: {1}",
                                     Text.Name, Obstacle->Message)}};
  Inspector Strict = Inspect(/*OnlyCertain=*/false);
  if ((Text.IsInHeader && !Facts.isWholeProgram()) || Strict.First)
    return {
        .WhyNot = {Where, llvm::formatv("one {0} on '{1}' would do, if "
                                        "-whole-program finds every use safe",
                                        Specifier, Text.Name)},
        .IsAdvice = true};

  uint64_t Least = MaxAlignment;
  for (const Layout &Each : Layouts)
    Least = std::min(Least, Wanted->of(Each));
  return {makeFix(Text, Specifier, Strict.RestsOnDeclaration, Flows),
          static_cast<unsigned>(Least)};
}

} // namespace cuda_vectorize
