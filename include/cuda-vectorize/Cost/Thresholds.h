// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Every number that says what pays, with what it rests on. The measurements
/// are from an H100, and docs/measurements.md has their methods.

#ifndef CUDA_VECTORIZE_COST_THRESHOLDS_H
#define CUDA_VECTORIZE_COST_THRESHOLDS_H

#include <cstddef>
#include <cstdint>

namespace cuda_vectorize {

/// Of a record beyond this size, registers hold only a few fields.
constexpr int64_t LargestWholeRecord = 512, MostBytesOfLargeRecord = 64;
/// One that is put back around its padding takes a template for each word.
constexpr int64_t LargestRoundTrip = 128;

// Registers.

/// With more for each thread, a multiprocessor holds fewer warps.
constexpr unsigned RegistersOfFullOccupancy = 32;
/// The most bytes of one run. More would cost occupancy.
constexpr int64_t LongestRun = 128;
/// The most words of a run that stays narrow, but is loaded at once.
constexpr int64_t MostHoistedWords = 9;
/// The most operands of one guard, and the most other addresses that it tests.
/// Its comparisons grow with their product.
constexpr size_t MostOperands = 8, MostOthers = 8;
/// The AST nodes that nvcc surely unrolls. A body that is to be repeated for
/// each element must stay within them, or its registers become local memory.
constexpr int64_t MostUnrolledNodes = 600;
/// What a call counts for among those.
constexpr int64_t NodesPerCall = 20;
/// The trips that nvcc unrolls whatever a loop's body holds.
constexpr int64_t AlwaysUnrolledTrips = 16;

// Memory.

constexpr int64_t WarpSize = 32;
/// The bytes that memory delivers at least.
constexpr int64_t SectorBytes = 32;
/// A line of the first-level cache, and the bytes that memory delivers to one
/// multiprocessor while that looks one up.
constexpr int64_t LineBytes = 128, BytesPerLookup = 16;
/// Threads this many bytes apart still share cache lines within one warp.
constexpr int64_t WidestStride = 64;
/// A merged access of fewer bytes saves nothing.
constexpr int64_t NarrowestWord = 4;
/// The elements of a row that repay its lead-in and its remainder.
constexpr int64_t ShortestRow = 16;
/// The threads of a block, if the code does not say.
constexpr int64_t UsualBlock = 256;
/// A warp's accesses to larger elements fill the bus as they are.
constexpr int64_t LargestWidenedElement = 4;
/// Chunks of this many elements take so many instructions that a thread's start
/// shows. With two chunks to a thread, such kernels run up to 12% faster.
constexpr unsigned LongChunk = 8, LongChunksPerThread = 2;
/// Beside smaller ones, two of these still make a wide access.
constexpr int64_t LargestProbedElement = 8;
/// As `cuvec.cuh` has them: the elements of 3 bytes that a thread takes, and
/// the most lines of a cursor that get 16 bytes each.
constexpr int64_t OddLanes = 8, LinesOfWholeWords = 3;
/// The lines of all a body's cursors, and the elements on each side of one.
constexpr int64_t MostLines = 12, WidestWindow = 4;

/// The iterations of a loop with a constant step whose loads nvcc issues
/// together: more if it computes little and its index is signed. Against those,
/// chunks of a long row of floats ran at 0.49, and of halves at 0.79.
constexpr int64_t Unrolled = 4, UnrolledIfLight = 16;

// Arithmetic. Where it sets the pace, fewer threads only hide less latency.

/// The instructions that run while one byte moves, and while a thread starts.
constexpr int64_t InstructionsPerByte = 10, InstructionsPerThreadStart = 128;
/// Those of a thread, and for each byte of its narrow accesses, beyond which
/// merged bytes or halves lose up to 18%.
constexpr int64_t UnpackedWork = 8, UnpackedWorkPerByte = 5;
/// The narrow stores of a thread that are as fast as a wide one, unless a load
/// waits for them.
constexpr int64_t FreeNarrowStores = 4;
/// Of a 32-bit integer, by a number that the compiler does not know.
constexpr int64_t InstructionsPerDivision = 20;
/// The trips of a loop whose bound is unknown.
constexpr unsigned UsualTrips = 4;

// Probed kernels, in instructions: time for 21 trillion of them a second.

/// What a thread of the original takes at least; more for each load, and for
/// each round of loads that must wait for a store; and for a byte of memory.
constexpr int64_t ThreadPrice = 65, LoadPrice = 5, RoundPrice = 35,
                  BytePrice = 8;
/// What a chunk takes for itself, for each line, and for each edge of a window.
constexpr int64_t ChunkPrice = 100, LinePrice = 20, EdgePrice = 15;
/// More for a line under a condition, and for one whose index a branch chooses;
/// and for each lane of a line that is optional or follows a quick division.
constexpr int64_t ConditionPrice = 16, ChoicePrice = 10, LanePrice = 10;
/// The estimated gain below which the losses measured outnumber the gains.
constexpr double LeastProbedGain = 1.1;

// Small grids, in blocks. Their time is that of one thread's chunk.

/// Those below which `cuvec::shrink` leaves a grid as it is.
constexpr unsigned SmallGrid = 2048;
/// The same if the threads loop over the data, so that a smaller grid leaves
/// the GPU part idle throughout: 1056 blocks lost up to 41%.
constexpr unsigned ManyBlocks = 4096;
/// Those that a GPU runs at once, which fewer threads cannot beat.
constexpr int64_t OneWave = 1024;
/// Those that it starts while a chunk runs one more instruction, and while a
/// warp at a border runs its narrow lanes after the wide ones.
constexpr int64_t BlocksPerInstruction = 16, BlocksPerBorder = 2048;
/// Those beyond which even the longest chunk is soon repaid.
constexpr unsigned LargestBreakEven = 16384;
/// About what L2 holds.
constexpr int64_t CacheBytes = 48 << 20;

// Typical speed-ups, which rank findings and alternatives.

constexpr double WidenedBytesGain = 2.7, WidenedHalvesGain = 1.5,
                 WidenedWordsGain = 1.1, RowGain = 2.0, MergedGain = 1.4;
/// Beside a table that just fits L2.
constexpr double StreamingGain = 1.1;

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_COST_THRESHOLDS_H
