// What the kernels that sweep.py writes have in common.

#include <algorithm>
#include <cstdio>
#include <initializer_list>

static __device__ unsigned mix(unsigned X) {
  return (X ^ (X >> 7)) * 2654435761u;
}

static void *allocate() {
  void *Memory = nullptr;
  cudaMalloc(&Memory, 256 << 20);
  cudaMemset(Memory, 1, 256 << 20);
  return Memory;
}

/// Keeps the GPU busy until a whole batch is queued.
static __global__ void spin() {
  for (const long long Start = clock64(); clock64() - Start < 200000;)
    ;
}

/// The median of seven batches of ten launches.
template <class Launch>
static void printTime(const char *Name, int Elements, int Length, Launch Run) {
  cudaEvent_t Start, Stop;
  cudaEventCreate(&Start);
  cudaEventCreate(&Stop);
  float Times[7];
  for (float &Taken : Times) {
    spin<<<1, 1>>>();
    cudaEventRecord(Start);
    for (int K = 0; K != 10; ++K)
      Run();
    cudaEventRecord(Stop);
    cudaEventSynchronize(Stop);
    cudaEventElapsedTime(&Taken, Start, Stop);
  }
  std::sort(Times, Times + 7);
  std::printf("%s %d %d %.3f\n", Name, Elements, Length, 100 * Times[3]);
}
