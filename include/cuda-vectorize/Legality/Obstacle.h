// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Why code stays as it is, as a code and a place. Report/Reasons.cpp has the
/// words.

#ifndef CUDA_VECTORIZE_LEGALITY_OBSTACLE_H
#define CUDA_VECTORIZE_LEGALITY_OBSTACLE_H

#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace cuda_vectorize {

enum class Reason : uint8_t {
  // Text.
  InMacro,
  StatementInMacro,
  TextInMacro,
  ExtentUnspellable,
  IndexUnspellable,
  AddressUnspellable,
  RowUnspellable,
  AddressChanges,
  TypeUnspellable,
  LeavesFunctionUnused,
  LeavesVariableUnused,
  HelpersHidden,
  IncludedInScope,
  MacroClashes,
  // Sites and their types.
  AddressHasEffect,
  Packed,
  Pinned,
  Volatile,
  HasDestructor,
  NoFixedExtent,
  CopyComputes,
  CopyMayCompute,
  OverloadsAddressOf,
  CopyLosesPadding,
  WritesPadding,
  MayHaveOtherFields,
  MutableInConst,
  ConstAndNot,
  AssignmentDoesMore,
  StoresOtherType,
  StoresConstant,
  // Moving accesses.
  Conditional,
  ConditionalOrIndexed,
  ConditionalOrPartial,
  IndexMayWrap,
  Fence,
  Overlap,
  MayOverlap,
  StaticDeclaration,
  DiffersInLambda,
  // Iterations.
  IrregularHeader,
  IrregularCall,
  NoSharedIndex,
  BoundMayChange,
  BoundInMemory,
  CarriesVariable,
  CarriesMemory,
  Synchronizes,
  NotFollowed,
  UsesShared,
  UsesGeometry,
  UsesPosition,
  NoIndex,
  NotAtIndex,
  StaysNarrow,
  HasHint,
  DividesIndex,
  BodyTooLong,
  HasInnerLoop,
  IndexOutlivesLoop,
  HintWouldMove,
  SteersByStore,
  StoreDependsOnData,
  NotWhole,
  TooManyLines,
  // Trading indices.
  RoundsDifferently,
  ScattersStores,
  AtomicHasOrder,
  OwnValue,
  TeamUnproved,
  LanesPart,
  LaneByReference,
  NoPlainNumber,
  // Whole functions.
  Untraceable,
  ExpandsPack,
  BodyInMacro,
  IsConstexpr,
  NotInstantiated,
  VariantsDiffer,
  OtherExpansions,
  SkippedExpansions,
  UnseenUse,
  // Launches. Of several at one place, the first is told.
  LaunchMayBeOverload,
  HasDefaultParameters,
  ExplicitlyInstantiated,
  TiedToClusters,
  DeclarationInMacro,
  LaunchInMacro,
  UseIsNoLaunch,
  NoLaunch,
  LaunchesDiffer,
  LaunchIsShared,
  // Nothing to gain. These come last.
  AlreadyWide,
  Vectorized,
  UsesHelpers,
  OneThread,
  RecordSize,
  ElementFillsWord,
  RunTooLong,
  Stencil,
  OddStride,
  UnknownStride,
  NotDense,
  FieldsApart,
  FieldsTooFew,
  Uniform,
  Coalesced,
  NoNeighbour,
  SharedRow,
  LineOfWindow,
  RaggedRow,
  BesideLongLoop,
  ComputeBound,
  NoRow,
  LargeElements,
  SkewedRows,
  ShortRows,
  OddPitch,
  OddRecord,
  PairFromTable,
  GuardOutweighs,
  ProbesOutweigh,
  WrapsAround,
  LinesInterleave,
  CountsInMemory,
  FewTrips,
  ThreadPerElement,
  CompilerBatches,
};

/// Whether it stands in the way of a gain, rather than saying there is none.
inline bool isBlocker(Reason Code) { return Code < Reason::AlreadyWide; }

struct Obstacle {
  Reason Code;
  /// Invalid if it is the candidate itself.
  clang::SourceLocation At;
  /// The name, number or thing that the words leave a gap for.
  std::string Detail;
};
/// All that stands in the way of one candidate, the weightiest first.
using Obstacles = std::vector<Obstacle>;

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LEGALITY_OBSTACLE_H
