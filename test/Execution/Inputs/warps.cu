#include "harness.h"
#include <cuda_fp16.h>
#include <stdio.h>
#include <string.h>

constexpr unsigned full = 0xffffffff;

// Launches one block, and prints the results of its last eight threads.
#define SHOW(name, threads, format)                                            \
  do {                                                                         \
    unsigned *out = buffer<unsigned>(threads), host[8];                        \
    cudaMemset(out, 0, threads * sizeof(unsigned));                            \
    name##_kernel<<<1, threads>>>(out);                                        \
    cudaMemcpy(host, out + threads - 8, sizeof host, cudaMemcpyDeviceToHost);  \
    printf(#name ":");                                                         \
    for (unsigned value : host)                                                \
      printf(" " format, value);                                               \
    printf("\n");                                                              \
  } while (0)
#define KERNEL(name, ...)                                                      \
  __global__ void name##_kernel(unsigned *out) {                               \
    int t = threadIdx.x;                                                       \
    out[t] = __VA_ARGS__;                                                      \
  }

KERNEL(index, __shfl_sync(full, t, 35))
KERNEL(index4, __shfl_sync(full, t, -1, 4))
KERNEL(up, __shfl_up_sync(full, t, 26))
KERNEL(up4, __shfl_up_sync(full, t, 1, 4))
KERNEL(down, __shfl_down_sync(full, t + 0.5, 3) * 2)
KERNEL(down4, __half2float(__shfl_down_sync(full, __float2half(t), 1, 4)))
KERNEL(xor1, __shfl_xor_sync(full, t, 1))
KERNEL(xor4, __shfl_xor_sync(full, t, 4, 4))
KERNEL(masks, t % 2 ? __shfl_sync(0xaaaaaaaa, t, 1) : __shfl_sync(0x55555555, t, 2))
KERNEL(ballot, __ballot_sync(0xfu << (t & 28), t % 3 == 0) >> 24)
KERNEL(all, __all_sync(0xfu << (t & 28), t != 57))
KERNEL(any, __any_sync(0xfu << (t & 28), t == 57))
KERNEL(partial, __ballot_sync(full, t != 33))
KERNEL(count, __syncthreads_count(t % 3))
KERNEL(both, 2 * __syncthreads_and(t < 64) + __syncthreads_and(t != 5))
KERNEL(either, 2 * __syncthreads_or(t == 5) + __syncthreads_or(t == 64))

__global__ void active_kernel(unsigned *out) {
  int t = threadIdx.x;
  if (t < 2)
    return;
  if (t % 2)
    out[t] = __activemask() << 8;
  out[t] |= __activemask();
}

// The warps meet a different number of times before they share a barrier.
__global__ void sum_kernel(unsigned *out) {
  __shared__ unsigned sums[2], ring[32];
  unsigned t = threadIdx.x, sum = t;
  if (t >= 32) {
    ring[t - 32] = t;
    __syncwarp();
    sum = 2 * ring[(t + 1) % 32];
  }
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_down_sync(full, sum, step);
  if (t % 32 == 0)
    sums[t / 32] = sum;
  __syncthreads();
  out[t] = sums[t % 2];
}

__global__ void stuck_kernel(unsigned *) {
  if (threadIdx.x % 2)
    __syncwarp();
  __syncthreads();
}
KERNEL(outsider, __any_sync(1, t))
KERNEL(width, __shfl_sync(full, t, 0, 3))

int main(int argc, char **argv) {
  const char *fault = argc > 1 ? argv[1] : "";
  if (!strcmp(fault, "stuck"))
    SHOW(stuck, 8, "%u");
  if (!strcmp(fault, "outsider"))
    SHOW(outsider, 8, "%u");
  if (!strcmp(fault, "width"))
    SHOW(width, 8, "%u");

  SHOW(index, 64, "%u");
  SHOW(index4, 64, "%u");
  SHOW(up, 64, "%u");
  SHOW(up4, 64, "%u");
  SHOW(down, 64, "%u");
  SHOW(down4, 64, "%u");
  SHOW(xor1, 64, "%u");
  SHOW(xor4, 64, "%u");
  SHOW(masks, 64, "%u");
  SHOW(ballot, 64, "%x");
  SHOW(all, 64, "%u");
  SHOW(any, 64, "%u");
  SHOW(partial, 40, "%x");
  SHOW(count, 64, "%u");
  SHOW(both, 64, "%u");
  SHOW(either, 64, "%u");
  SHOW(active, 8, "%x");
  SHOW(sum, 64, "%u");
  return finish();
}
