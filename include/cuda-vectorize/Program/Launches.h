// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The text of each kernel's declarations and launches, for changing them
/// together.

#ifndef CUDA_VECTORIZE_PROGRAM_LAUNCHES_H
#define CUDA_VECTORIZE_PROGRAM_LAUNCHES_H

#include "cuda-vectorize/Analysis/Origins.h"
#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Cost/CostModel.h"
#include "cuda-vectorize/Legality/Obstacle.h"

namespace cuda_vectorize {

/// A parameter or argument list that can take one more item.
struct ListEnd {
  Location Where; ///< Just after the last item.
  bool IsEmpty = false;
  std::optional<unsigned> IncludeAt;
  /// A prototype that may have the name that the definition leaves free.
  bool MustBeUnnamed = false;

  auto operator<=>(const ListEnd &) const = default;
};

struct Launch {
  ListEnd Arguments;
  Span Grid;
  /// The array that holds the arguments, if the list does not.
  std::optional<Span> Slots;
  /// Set if the grid must be computed once, before the launch: a free name, and
  /// the launch's statement.
  std::string GridName, GridType;
  Span Statement;
  bool NeedsBraces = false;
  GridSize Size = GridSize::Unknown;

  auto operator<=>(const Launch &) const = default;
};

/// A launch's grid, which can change by itself, also in a macro's argument.
struct GridText {
  Location Where;
  unsigned End = 0;
  std::optional<unsigned> IncludeAt;

  auto operator<=>(const GridText &) const = default;
};

/// The bytes of types, by words that name them in a launch.
using LaunchTypes = std::map<std::string, int64_t>;

/// By how much a launch's grid shrinks.
struct Shrinking {
  unsigned Elements = 1;
  /// If there are any, the largest of these types may allow fewer.
  std::vector<std::string> Types;
  /// `Elements` is less than the types alone would allow.
  bool IsCapped = false;
};

struct KernelText {
  std::set<GridText> Grids;
  std::set<ListEnd> Declarations;
  std::set<Launch> Launches;
  /// For each of those, by the end of its arguments.
  std::set<std::pair<Location, LaunchTypes>> Types;
  /// Where some of those take its address, to hand it to a wrapper.
  std::set<Location> Wrapped;
  /// Declarations and launches that cannot be changed.
  std::set<std::pair<Location, Reason>> Obstacles;
};

struct LaunchSummary {
  std::map<DeclId, KernelText> Kernels;

  void merge(const LaunchSummary &Other);
  /// As the proofs have it, but a launch through a wrapper is in sight.
  std::optional<Note> findUnseenUse(const DeclId &Function,
                                    const ProgramFacts &Facts) const;
};

LaunchSummary summarizeLaunches(const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PROGRAM_LAUNCHES_H
