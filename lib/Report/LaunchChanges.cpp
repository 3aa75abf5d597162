// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gathers the launches that must or may change with a kernel.

#include "LaunchChanges.h"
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
    const auto &[Grids, Declarations, Launches, Wrapped, Obstacles] =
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

bool hasThreadPerElement(const Plan &P, llvm::ArrayRef<DeclId> Ids,
                         const LaunchSummary &Launches) {
  bool IsLaunched = false;
  for (const DeclId &Id : Ids)
    if (auto Own = Launches.Kernels.find(Id); Own != Launches.Kernels.end())
      for (const Launch &Each : Own->second.Launches) {
        if (!Each.GrowsWithProblem)
          return false;
        IsLaunched = true;
      }
  return IsLaunched && llvm::all_of(P.Regions, [](const Region &R) {
           return R.Loop && R.Loop->SpansGrid;
         });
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
