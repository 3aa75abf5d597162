// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the variants of the kernel benchmark share.

#ifndef CUDA_VECTORIZE_BENCH_H
#define CUDA_VECTORIZE_BENCH_H

#include <cuda_fp16.h>
#include <map>
#include <stdint.h>
#include <string>

/// The arrays and sizes of one launch, which are known only at run time.
struct Problem {
  void *out;
  const void *a, *b;
  int n;
  int columns;
};

/// Launchers by the benchmark's name.
using Variant = std::map<std::string, void (*)(Problem)>;

Variant original();
Variant rewritten();
/// May assume aligned arrays that do not overlap, and round sizes.
Variant hand_tuned();
Variant cub_transform();

constexpr int threads = 256;
constexpr int fixed_grid = 2048;
constexpr unsigned table_records = 1 << 17;

inline int blocks_for(int n) { return (n + threads - 1) / threads; }

#endif // CUDA_VECTORIZE_BENCH_H
