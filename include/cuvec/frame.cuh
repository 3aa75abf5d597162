// cuvec.cuh: wide global-memory accesses that are right for any pointer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   auto in4 = cuvec::load<4>(in + 4 * i);   // one 128-bit load
//   cuvec::store_pack(out + 4 * i, in4);     // one 128-bit store
//   Texel t = cuvec::load(texels + i);       // a whole record
//
// Each call checks alignment at run time and otherwise accesses memory as
// plain code would. Volatile, very large and not trivially copyable data is
// used in place. Needs C++11 and no other header; works with nvcc, NVRTC,
// Clang for CUDA or HIP, and host compilers.
#ifndef CUVEC_CUH
#define CUVEC_CUH
#define CUVEC_VERSION 2

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // The program's globals came first.
#endif

// No name below is one capital letter: programs define those as macros.
extern "C++" {

#include "base.cuh"

#include "options.cuh"

#include "views.cuh"

#include "words.cuh"

#include "policies.cuh"

#include "shifted.cuh"

#include "access.cuh"

#include "operands.cuh"

#include "staging.cuh"

#include "row_loop.cuh"

#include "threads.cuh"

#include "lanes.cuh"

#include "grid_loops.cuh"

#include "warps.cuh"

#include "teams.cuh"

#include "shared_loops.cuh"

#include "launchers.cuh"

#include "stage.cuh"

#include "tracks.cuh"

#include "cursors.cuh"

#include "probes.cuh"

#include "widen.cuh"

#include "rounds.cuh"

#include "chunks.cuh"

} // extern "C++"

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif

#endif // CUVEC_CUH
