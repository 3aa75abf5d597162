// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces a few lines as the body of a kernel, with `^` before what is meant.

#ifndef TEST_UNIT_SMALLKERNEL_H
#define TEST_UNIT_SMALLKERNEL_H

#include "cuda-vectorize/Analysis/Iteration.h"
#include "cuda-vectorize/Legality/Group.h"

namespace cuda_vectorize {

struct SmallKernel : FunctionFacts {
  using FunctionFacts::FunctionFacts;

  /// The offsets of the marks.
  std::vector<size_t> Marks;

  /// The outermost statement or expression at the first mark.
  const clang::Stmt &marked() const;
  /// The sites at the marks.
  Group group() const;
  /// That of the first loop, or else that of the kernel.
  Iteration iteration() const;
};

/// The kernel has `float *a, *b, *__restrict__ only`, `Body *s`,
/// `Padded *p` and `int i, n, step`.
void withKernel(const std::string &Body,
                llvm::function_ref<void(const SmallKernel &)> Use);

} // namespace cuda_vectorize

#endif // TEST_UNIT_SMALLKERNEL_H
