// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Does it pay? These are guesses, and never decide what is legal.

#ifndef CUDA_VECTORIZE_COST_COSTMODEL_H
#define CUDA_VECTORIZE_COST_COSTMODEL_H

#include "cuda-vectorize/Analysis/Iteration.h"
#include "cuda-vectorize/Cost/Thresholds.h"
#include "cuda-vectorize/Legality/Group.h"
#include "cuda-vectorize/Legality/Probes.h"
#include "clang/AST/ExprCXX.h"

namespace cuda_vectorize {

// Accesses.cpp

/// How many accesses of which width there are, before and after.
struct Traffic {
  unsigned NarrowCount = 0, NarrowBytes = 0;
  unsigned WideCount = 0, WideBytes = 0;

  double ratio() const {
    return WideCount ? double(NarrowCount) / WideCount : 1;
  }
  bool operator==(const Traffic &) const = default;
};
Traffic trafficOf(const FunctionFacts &F, const Group &G, Event::Kind What);

struct OperandProfile {
  Traffic Loads, Stores;
  bool IsRow = false;
  /// Its accesses were coalesced already.
  bool IsWidened = false;
  /// A compiler could not even have reordered its accesses.
  bool MayOverlap = false;
  bool IsGathered = false;
};
/// The expected speed-up of the operand's accesses.
double gainOf(const OperandProfile &Operand);

/// The widest access that is likely to be aligned there.
int64_t likelyWordAt(const Trace &T, const Value &Address);
/// Why no wider access suits `Elements` neighbours of the site.
Obstacle whyNotMerged(const FunctionFacts &F, const Site &S, int64_t Elements);
/// Why the accesses to a record's fields are as good as wide ones, if they are.
std::optional<Obstacle> weighRecord(const FunctionFacts &F, const Group &G);
/// Whether a compiler makes whole words of the accesses to an aligned record,
/// whatever lies between them.
bool isMergedUnaided(const FunctionFacts &F, const Group &G);
/// Why a run that has a wider access is better left as it is.
std::optional<Obstacle> weighRun(const FunctionFacts &F, const Group &G);
/// The arrays that all threads walk in a long loop, as for all pairs of bodies.
/// Merging a thread's accesses to its own element of one gains nothing.
std::set<SymbolId> findWalkedByAll(const Trace &T);
bool repaysOverlapGuard(const FunctionFacts &F, llvm::ArrayRef<Group> Operands);
/// Whether it is all of a thread's short stretch, and has no wider access.
bool isWorthHoisting(const FunctionFacts &F, const Group &G);
/// Whether statements hold a long loop, which a guard's two arms would repeat.
std::optional<Obstacle> weighStagedSteps(const Trace &T,
                                         llvm::ArrayRef<Step> Steps);
/// Whether a compiler needs telling to unroll the loop.
bool mayStayRolled(const Trace &T, const CountedLoop &Loop);
/// Whether a loop around the access has its loads batched, which an asm
/// statement in it prevents. A store in each iteration does that already.
bool isInBatchedLoop(const Trace &T, const Event &Access);

// Unpacking.cpp

/// Whether the site has bytes or halves, in a kernel that computes so much that
/// taking them out of a word costs more than their own accesses.
std::optional<Obstacle> weighUnpacking(const FunctionFacts &F, const Site &S);

// Iterations.cpp

using Refuse = llvm::function_ref<void(const Group &, const Obstacle &)>;

/// Chooses by how many accesses each way makes wide.
bool prefersRows(size_t WideByRows, size_t WideByRuns);
bool isLongEnough(const Trace &T, const Iteration &It);
/// Whether the parameter is a step that is 1 more often than not.
bool isLikelyUnitStep(const Trace &T, const Iteration &It,
                      const clang::VarDecl &Parameter);
/// Keeps the operands that are worth holding; the one to align by comes first.
void chooseOperands(const FunctionFacts &F, const Iteration &It,
                    std::vector<Group> &Operands, Refuse Dropped);
/// Whether the body is too long to repeat for each element.
std::optional<Obstacle> weighBody(const Trace &T, const Iteration &It);
/// Why fewer threads would gain nothing on these rows, if so.
std::optional<Obstacle> weighWidening(const FunctionFacts &F,
                                      const Iteration &It,
                                      llvm::ArrayRef<Group> Rows);
/// The accesses besides the rows' that fewer threads would scatter.
std::vector<EventId> findScattered(const Trace &T, const Iteration &It,
                                   llvm::ArrayRef<Group> Rows);
/// As `cuvec::per_thread` has it, for elements of that size.
unsigned elementsPerThread(int64_t Bytes);
/// Chooses how many elements a thread takes, and each row's `Word` to suit.
int64_t chooseElementsPerThread(const FunctionFacts &F,
                                llvm::MutableArrayRef<Group> Rows);
/// Of one run of the body as it stands.
int64_t instructionsOf(const Iteration &It);
/// The blocks from which on a kernel is faster with that many to a thread.
unsigned breakEvenOfRows(const Iteration &It, int64_t Elements);
/// The same, if a thread's chunk takes `Delay` more instructions than one
/// element did, and may lie at a border.
unsigned breakEvenOf(int64_t Delay, bool HasBorders);
enum class GridSize : uint8_t {
  /// It is capped, constant or counts multiprocessors, and has no number of
  /// `ManyBlocks` or more: it seems to be sized for the GPU.
  Persistent,
  Unknown,
  /// As below, but capped, and with a number of `ManyBlocks` or more.
  Large,
  /// It is a quotient of something that the kernel is also given, as in
  /// `(n + 255) / 256`, and has no cap.
  PerElement,
};
GridSize guessGridSize(const clang::CallExpr &Call, const clang::Expr *Grid);

// Probes.cpp

class LaneGuesses;

/// How many lanes `cuvec.cuh` gives a thread.
int64_t chooseLanes(const FunctionFacts &F, llvm::ArrayRef<Cursor> Cursors);
Traffic trafficOf(const FunctionFacts &F, const Cursor &C, int64_t Lanes);
/// Marks those that have conditions of their own, beyond the ones under which
/// the body stores anything.
void markOptional(const FunctionFacts &F, const Iteration &It,
                  llvm::MutableArrayRef<Cursor> Cursors);
/// Whether a test stands before a site of a cursor that is not optional.
bool hasConditions(const FunctionFacts &F, const Iteration &It,
                   llvm::ArrayRef<Cursor> Cursors);
/// The accesses without a cursor, if they are enough to undo the gain.
std::vector<EventId> findNarrowAccesses(const FunctionFacts &F,
                                        const Iteration &It,
                                        LaneGuesses &Guesses,
                                        llvm::ArrayRef<Cursor> Cursors);
std::optional<Obstacle> weighProbes(const FunctionFacts &F, const Iteration &It,
                                    LaneGuesses &Guesses,
                                    llvm::ArrayRef<Cursor> Cursors,
                                    llvm::ArrayRef<SharedDivision> Divisions);
/// A store that shares its array with another line of accesses, if any.
const Site *findLineAmongOthers(const Trace &T, llvm::ArrayRef<Cursor> Cursors);
/// Whether each trip of a shared loop has several whole words in flight as it
/// is.
bool loadsEnoughAtOnce(const FunctionFacts &F, llvm::ArrayRef<Cursor> Cursors);
/// For a kernel: whether a chunk with its tests takes fewer instructions than
/// its elements' threads had time for.
std::optional<Obstacle> weighChunk(const FunctionFacts &F, const Iteration &It,
                                   LaneGuesses &Guesses,
                                   llvm::ArrayRef<Cursor> Cursors,
                                   llvm::ArrayRef<SharedDivision> Divisions);
/// The blocks from which on such a kernel is faster with chunks.
unsigned breakEvenOfProbes(const FunctionFacts &F, const Iteration &It,
                           LaneGuesses &Guesses, llvm::ArrayRef<Cursor> Cursors,
                           llvm::ArrayRef<SharedDivision> Divisions);
/// Whether it is a thread's own short loop, with conditions that keep runs off.
bool isWorthProbing(const Trace &T, const Iteration &It);
/// Whether such a loop's threads each seem to start at a wide word.
bool areLikelyAligned(const FunctionFacts &F, const Iteration &It,
                      llvm::ArrayRef<Cursor> Cursors, int64_t Lanes);

// Chunks.cpp

/// The row whose elements set the length of a chunk. Adds why none would gain.
std::optional<SiteId> chooseLeader(const FunctionFacts &F, const Iteration &It,
                                   const LaneBody &Lanes, Obstacles &Against);

// OneThread.cpp

/// The statements that a condition leaves to one thread of a warp or fewer.
std::vector<Span> findOneThreadCode(const FunctionFacts &F);

// SharedLoops.cpp

/// Whether neighbouring threads seem to start at neighbouring indices.
bool isCoalesced(const Trace &T, const Iteration &It);
/// Whether the first index is made of nothing but the thread's position.
bool startsAtPosition(const Trace &T, const Iteration &It);
/// Whether narrow, coalesced accesses move on by a warp or a block each trip.
bool seemsShared(const Trace &T, ScopeId Loop);
bool hasFewTrips(const Trace &T, const Iteration &It);
/// Keeps the rows of a shared loop; the one to align by comes first.
void chooseRows(const FunctionFacts &F, std::vector<Group> &Operands);
/// Why neither chunks nor batches would gain, if so.
std::optional<Obstacle> weighSharedLoop(const FunctionFacts &F,
                                        const Iteration &It,
                                        llvm::ArrayRef<Group> Rows);
/// Leaves the threads alone where trading indices would lose, or a warp would
/// never agree.
void weighTeam(const FunctionFacts &F, llvm::ArrayRef<Group> Rows,
               Sharing &Found);
/// The coalesced loads beside the rows, if they move as many bytes as those.
/// Chunks would scatter them.
std::vector<EventId> findOutweighing(const FunctionFacts &F,
                                     const Iteration &It,
                                     llvm::ArrayRef<Group> Rows);
/// Why the loop would have no more bytes in flight than it has, if so.
std::optional<Obstacle> weighBatches(const FunctionFacts &F,
                                     const Iteration &It,
                                     llvm::ArrayRef<Group> Rows, Team Among);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_COST_COSTMODEL_H
