// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Times each variant of each benchmark, and prints a line of JSON for each.

#include "bench.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr int columns = 128;
constexpr size_t capacity = size_t(512) << 20;

struct Benchmark {
  const char *name;
  int bytes_per_item; // Read plus written.
  int element_alignment;
};

constexpr Benchmark benchmarks[] = {
    {"strided float", 32, 4},
    {"strided half", 48, 2},
    {"strided byte", 32, 1},
    {"struct copy", 32, 4},
    {"struct fields", 32, 4},
    {"struct packed", 20, 4},
    {"struct gather", 56, 4},
    {"row loop", 4 * columns + 4, 4},
    {"row accumulator", 4 * columns + 8, 4},
    {"widen float", 8, 4},
    {"widen half", 6, 2},
    {"widen byte", 2, 1},
    {"widen grid-stride", 6, 2},
    {"widen pixel", 6, 1},
};

struct Size {
  const char *name;
  size_t bytes;
};

constexpr Size sizes[] = {{"DRAM", capacity}, {"L2", size_t(16) << 20}};

void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

__device__ unsigned long long scramble(unsigned long long x) {
  x = (x ^ x >> 32) * 0x9e3779b97f4a7c15;
  return (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
}

/// Exponents stay small, so that halves and floats are finite.
__global__ void fill(unsigned *words, size_t count, unsigned seed) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += blockDim.x * gridDim.x)
    words[i] = (scramble(4 * i + seed) >> 32 & 0x83ff83ff) | 0x3c003c00;
}

__managed__ unsigned long long checksum;

__global__ void add_to_checksum(const unsigned *words, size_t count) {
  unsigned long long sum = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += blockDim.x * gridDim.x)
    sum += scramble(i << 32 | words[i]);
  atomicAdd(&checksum, sum);
}

/// Room for the largest problem at any offset.
struct Array {
  static constexpr size_t count = capacity / 4 + 64;
  unsigned *words = nullptr;
  unsigned seed;

  explicit Array(unsigned seed) : seed(seed) {
    check(cudaMalloc(&words, 4 * count));
    reset();
  }
  void reset() { fill<<<fixed_grid, threads>>>(words, count, seed); }
  char *at(int offset) { return reinterpret_cast<char *>(words) + offset; }

  unsigned long long digest() {
    check(cudaDeviceSynchronize());
    checksum = 0;
    add_to_checksum<<<fixed_grid, threads>>>(words, count);
    check(cudaDeviceSynchronize());
    return checksum;
  }
};

__global__ void hold_back() {
  for (long long start = clock64(); clock64() - start < 4'000'000;)
    ;
}

/// The median over batches of back-to-back launches, after one to warm up.
template <class Launch> double microseconds(Launch launch) {
  constexpr int batches = 15, per_batch = 10;
  cudaEvent_t marks[batches + 1];
  for (cudaEvent_t &mark : marks)
    check(cudaEventCreate(&mark));
  // All launches are queued before the first starts, or the host is timed.
  hold_back<<<1, 1>>>();
  for (cudaEvent_t mark : marks) {
    for (int k = 0; k < per_batch; ++k)
      launch();
    check(cudaEventRecord(mark));
  }
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  float times[batches];
  for (int k = 0; k < batches; ++k)
    check(cudaEventElapsedTime(&times[k], marks[k], marks[k + 1]));
  for (cudaEvent_t mark : marks)
    check(cudaEventDestroy(mark));
  std::sort(times, times + batches);
  return 1000.0 * times[batches / 2] / per_batch;
}

class Runner {
public:
  void run(const Benchmark &benchmark, Size size, bool aligned) {
    int n = size.bytes / benchmark.bytes_per_item / 1024 * 1024;
    size_t bytes = size_t(n) * benchmark.bytes_per_item;
    int offset = aligned ? 0 : benchmark.element_alignment;
    Problem problem{out.at(offset), a.at(offset), b.at(offset), n, columns};
    double copy = microseconds([&] {
      check(cudaMemcpyAsync(out.words, a.words, bytes / 2,
                            cudaMemcpyDeviceToDevice));
    });
    std::printf(R"({"kernel": "%s", "size": "%s", "aligned": %s, )"
                R"("bytes": %zu, "copy_us": %.2f, "variants": {)",
                benchmark.name, size.name, aligned ? "true" : "false", bytes,
                copy);
    measure("", "original", original()[benchmark.name], problem);
    measure(", ", "rewritten", rewritten()[benchmark.name], problem);
    if (aligned)
      measure(", ", "hand", hand_tuned()[benchmark.name], problem);
    if (auto launch = cub_transform()[benchmark.name])
      measure(", ", "cub", launch, problem);
    std::printf("}}\n");
  }

private:
  void measure(const char *separator, const char *variant,
               void (*launch)(Problem), Problem problem) {
    out.reset();
    launch(problem);
    unsigned long long digest = out.digest();
    std::printf(R"(%s"%s": {"us": %.2f, "digest": "%016llx"})", separator,
                variant, microseconds([&] { launch(problem); }), digest);
  }

  Array out{1}, a{2}, b{3};
};

} // namespace

int main() {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("%s, nvcc %d.%d\n", device.name, __CUDACC_VER_MAJOR__,
              __CUDACC_VER_MINOR__);
  Runner runner;
  for (bool aligned : {true, false})
    for (Size size : sizes)
      for (const Benchmark &benchmark : benchmarks)
        runner.run(benchmark, size, aligned);
}
