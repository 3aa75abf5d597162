// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gathers the launches that must or may change with a kernel.

#include "LaunchChanges.h"
#include "cuda-vectorize/Cost/CostModel.h"
#include "cuda-vectorize/Rewrite/Spelling.h"
#include "llvm/ADT/SetOperations.h"

namespace cuda_vectorize {

std::optional<Cause> findObstacleToLaunches(const WholeProgram &Program,
                                            llvm::ArrayRef<DeclId> Ids,
                                            KernelText &Text) {
  for (const DeclId &Id : Ids) {
    auto Own = Program.Launches.Kernels.find(Id);
    if (std::optional<Note> Unseen =
            Program.Launches.findUnseenUse(Id, Program.Facts))
      return Cause{Reason::UnseenUse, Unseen->Where, Unseen->Message};
    if (Own == Program.Launches.Kernels.end())
      return Cause{Reason::NoLaunch};
    const auto &[Grids, Declarations, Launches, Types, Wrapped, Obstacles] =
        Own->second;
    if (!Obstacles.empty())
      return Cause{Obstacles.begin()->second, Obstacles.begin()->first};
    if (Launches.empty())
      return Cause{Reason::NoLaunch};
    llvm::set_union(Text.Declarations, Declarations);
    llvm::set_union(Text.Launches, Launches);
  }
  std::set<ListEnd> Edited = Text.Declarations;
  for (const Launch &L : Text.Launches)
    Edited.insert(L.Arguments);
  for (const ListEnd &End : Edited)
    if (!Program.Chosen.mayEdit(Check::Widen, End.Where.File))
      return Cause{Reason::UnseenUse, End.Where,
                   "it would change a file that is not to be edited"};
  if (auto Twice = llvm::adjacent_find(Text.Launches,
                                       [](const Launch &A, const Launch &B) {
                                         return A.Arguments.Where ==
                                                B.Arguments.Where;
                                       });
      Twice != Text.Launches.end())
    return Cause{Reason::LaunchesDiffer, Twice->Arguments.Where};
  std::set<Location> Own;
  for (const Launch &L : Text.Launches)
    Own.insert(L.Arguments.Where);
  for (const auto &[Id, Other] : Program.Launches.Kernels) {
    if (llvm::is_contained(Ids, Id))
      continue;
    for (const Launch &L : Other.Launches)
      if (Own.contains(L.Arguments.Where))
        return Cause{Reason::LaunchIsShared, L.Arguments.Where};
    if (llvm::set_intersects(Other.Declarations, Text.Declarations))
      return Cause{
          Reason::UnseenUse,
          Other.Launches.empty() ? Other.Declarations.begin()->Where
                                 : Other.Launches.begin()->Arguments.Where,
          "this names an instantiation that no analysed file compiles"};
  }
  return std::nullopt;
}

namespace {
/// An instantiation that a launch starts.
struct Started {
  DeclId Id;
  unsigned Elements;
  const LaunchTypes *Types;
};
} // namespace

static unsigned elementsFor(const Started &Kernel,
                            llvm::ArrayRef<std::string> Types) {
  unsigned Elements = WidestWord;
  for (const std::string &Each : Types)
    Elements = std::min(Elements, elementsPerThread(Kernel.Types->at(Each)));
  return Elements;
}

/// Names the types that explain why some instantiations take fewer elements.
static Shrinking chooseShrinking(llvm::ArrayRef<Started> All) {
  Shrinking By;
  for (const Started &Each : All)
    By.Elements = std::max(By.Elements, Each.Elements);
  for (const std::string &Type : llvm::make_first_range(*All.front().Types)) {
    // Under cursors, a thread takes more elements of an odd size.
    auto Suits = [&](const Started &Each) {
      return Each.Types->contains(Type) &&
             (elementsFor(Each, Type) >= Each.Elements ||
              !llvm::isPowerOf2_64(Each.Types->at(Type)));
    };
    auto Tells = [&](const Started &Each) {
      const unsigned Own = elementsFor(Each, Type);
      return Each.Elements < By.Elements && Own < By.Elements &&
             Own < elementsFor(Each, By.Types);
    };
    if (llvm::all_of(All, Suits) && llvm::any_of(All, Tells))
      By.Types.push_back(Type);
  }
  By.IsCapped = llvm::any_of(All, [&](const Started &Each) {
    return elementsFor(Each, By.Types) > By.Elements;
  });
  return By;
}

std::map<Location, Shrinking> chooseShrinkings(const FunctionPlans &F,
                                               const KernelText &Changed,
                                               const LaunchSummary &Launches,
                                               Promise &Promised) {
  std::map<Location, std::vector<Started>> ByLaunch;
  for (const auto &[Id, Variant] : F.WidenedVariants)
    if (auto Own = Launches.Kernels.find(Id); Own != Launches.Kernels.end())
      for (const auto &[Where, Types] : Own->second.Types)
        ByLaunch[Where].push_back({Id, Variant.first, &Types});
  std::map<Location, Shrinking> Found;
  std::set<DeclId> Shrunk;
  for (const Launch &L : Changed.Launches) {
    const std::vector<Started> &All = ByLaunch[L.Arguments.Where];
    const Shrinking &By = Found[L.Arguments.Where] =
        All.empty() ? Shrinking{F.WidenedBy} : chooseShrinking(All);
    for (const Started &Each : All)
      if (std::min(By.Elements, elementsFor(Each, By.Types)) > 1)
        Shrunk.insert(Each.Id);
  }
  for (const auto &[Id, Variant] : F.WidenedVariants)
    if (!Variant.first && !Shrunk.contains(Id))
      llvm::append_range(Promised.Unshrunk, Variant.second);
  return Found;
}

bool hasThreadPerElement(const Plan &P, llvm::ArrayRef<DeclId> Ids,
                         const LaunchSummary &Launches) {
  bool IsLaunched = false;
  for (const DeclId &Id : Ids)
    if (auto Own = Launches.Kernels.find(Id); Own != Launches.Kernels.end())
      for (const Launch &Each : Own->second.Launches) {
        if (Each.Size != GridSize::PerElement)
          return false;
        IsLaunched = true;
      }
  return IsLaunched && spansGrid(P);
}

bool spansGrid(const Plan &P) {
  return llvm::all_of(
      P.Regions, [](const Region &R) { return R.Loop && R.Loop->SpansGrid; });
}

std::set<GridText> findGrids(const WholeProgram &Program,
                             const FunctionPlans &F,
                             llvm::ArrayRef<DeclId> Ids) {
  std::set<GridText> Own, Others;
  for (const auto &[Id, Text] : Program.Launches.Kernels) {
    bool IsFree = llvm::is_contained(Ids, Id) &&
                  !llvm::is_contained(llvm::make_second_range(Text.Obstacles),
                                      Reason::TiedToClusters);
    llvm::set_union(IsFree ? Own : Others, Text.Grids);
  }
  // Another file may be of a program with another kernel of this name.
  std::erase_if(Own, [&](const GridText &Grid) {
    return Grid.Where.File != F.Where.File || Others.contains(Grid);
  });
  return Own;
}

void addThinning(const Plan &P, const std::set<GridText> &Grids, Finding &Fix) {
  const Operand &Leader = P.Regions.front().Operands.front();
  unsigned Elements =
      std::max(Leader.Loads.NarrowCount, Leader.Stores.NarrowCount);
  for (const GridText &Grid : Grids) {
    Fix.Id = Check::Widen;
    llvm::append_range(Fix.Edits, spellThinning(Grid, Elements));
    Fix.Notes.push_back({Grid.Where, "this launch's grid shrinks with it"});
    if (Grid.IncludeAt)
      Fix.IncludeAt.push_back({Grid.Where.File, *Grid.IncludeAt});
  }
}

} // namespace cuda_vectorize
