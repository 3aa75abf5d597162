// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a plan does to memory traffic, for the user and for verification.

#ifndef CUDA_VECTORIZE_LIB_REPORT_TRAFFIC_H
#define CUDA_VECTORIZE_LIB_REPORT_TRAFFIC_H

#include "cuda-vectorize/Analysis/Origins.h"
#include "cuda-vectorize/Plan/Plan.h"

namespace cuda_vectorize {

/// "4 x 32-bit loads -> 1 x 128-bit", for each direction of each operand.
std::string describeTraffic(const Plan &P);
/// The same for each instantiation, where their elements differ.
std::string describeTraffic(const FunctionPlans &F, const Plan &P);
/// Words what a shared loop becomes, given the traffic of its chunks.
void describeSharing(const Plan &P, Finding &Result);
/// Its stride across a warp, the bytes used of each sector, and its alignment.
std::string describeAccess(const Evidence &Access, const ProgramFacts &Facts);

/// Whether loads move ahead of stores, but none gets wider.
bool onlyHoists(const Region &R);
/// Adds what verification must find in the function's kernels.
void promise(const FunctionPlans &F, const Plan &P, Promise &Promised);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_TRAFFIC_H
