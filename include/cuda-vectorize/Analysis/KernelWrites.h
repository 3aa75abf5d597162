// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Everything in global memory that may change while a kernel runs.

#ifndef CUDA_VECTORIZE_ANALYSIS_KERNELWRITES_H
#define CUDA_VECTORIZE_ANALYSIS_KERNELWRITES_H

#include "cuda-vectorize/Analysis/Trace.h"

namespace cuda_vectorize {

struct KernelWrites {
  struct Target {
    /// A pointer that is written through, or an array or record that is
    /// written.
    const clang::ValueDecl *Origin = nullptr;
    clang::SourceLocation Loc;
  };
  std::vector<Target> Targets;
  /// Why the targets may not be all, if so.
  std::string Unknown;
  clang::SourceLocation UnknownAt;
  /// nvcc takes one of its calls to write wherever an address may have got to.
  bool BlindsCompiler = false;
};

/// Includes callees and atomics. Fences and volatile accesses count as unknown,
/// since they let the host or another kernel write meanwhile.
/// So do reductions and scans, whose functors are not followed, unless it is
/// to skip them.
KernelWrites findWrites(const Trace &Kernel, const Source &Src,
                        bool SkipsCollectives = false);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_KERNELWRITES_H
