// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells the changes to a kernel's declarations and launches.

#include "Editor.h"
#include "cuda-vectorize/Cost/Thresholds.h"
#include "cuda-vectorize/Rewrite/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace cuda_vectorize {

/// What stands before and after a grid to shrink it.
static std::pair<std::string, std::string> spellShrink(const Shrinking &By,
                                                       unsigned FromBlocks) {
  if (By.Elements == 1)
    return {};
  std::string Factors = std::to_string(By.Elements);
  if (!By.Types.empty())
    Factors = formatv("cuvec::per_thread<{0}>({1})", llvm::join(By.Types, ", "),
                      By.IsCapped ? Factors : "");
  if (By.Elements >= LongChunk)
    Factors += formatv(", {0}", LongChunksPerThread);
  return {FromBlocks == SmallGrid
              ? "cuvec::shrink("
              : formatv("cuvec::shrink_from<{0}>(", FromBlocks).str(),
          formatv(", {0})", Factors)};
}

std::vector<Edit>
spellLaunches(const KernelText &Kernel, StringRef Parameter,
              const std::map<Location, Shrinking> &By, unsigned FromBlocks,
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
    const auto [Before, After] =
        spellShrink(By.at(L.Arguments.Where), FromBlocks);
    if (Parameter.empty()) {
      if (!Before.empty())
        E.surround(L.Grid, Before, After);
      continue;
    }
    std::string Grid = E.textOf(L.Grid).str();
    std::string Name = L.GridName.empty() ? Grid : L.GridName;
    if (L.Slots)
      E.surround(*L.Slots, "cuvec::with_grid(",
                 formatv(", cuvec::Grid({0}))", Name));
    else
      Append(L.Arguments, formatv("cuvec::Grid({0})", Name));
    E.replace(L.Grid, llvm::join_items("", Before, Name, After));
    if (L.NeedsBraces)
      E.brace(L.Statement);
    if (!L.GridName.empty())
      E.bracket(L.Statement,
                {formatv("const {0} {1} = {2};", L.GridType, Name, Grid)}, {});
  }
  std::vector<Edit> Edits;
  for (Editor &E : llvm::make_second_range(Editors))
    llvm::append_range(Edits, E.finish());
  return Edits;
}

std::vector<Edit> spellThinning(const GridText &Grid, unsigned Elements) {
  if (Elements >= LongChunk)
    Elements *= LongChunksPerThread;
  return {{Grid.Where, 0, "cuvec::thin("},
          {{Grid.Where.File, Grid.End}, 0, formatv(", {0})", Elements)}};
}

} // namespace cuda_vectorize
