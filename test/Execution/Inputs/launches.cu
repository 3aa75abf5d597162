#include "harness.h"
#include <stdio.h>
#include <stdlib.h>

extern __shared__ __align__(16) unsigned char bytes[];

// All declarations of dynamic shared memory name the same bytes.
template <class T, int Step> __global__ void reverse(int *out, int first) {
  extern __shared__ T tile[];
  tile[threadIdx.x] = first + Step * threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = bytes[sizeof(T) * (2 - threadIdx.x)];
}

__global__ void touch_fifth() { bytes[4] = 1; }

#define LAUNCH(kernel, ...)                                                    \
  kernel                                                                       \
      <<<1, 3, 12>>>(__VA_ARGS__)
#define CHECKED(...)                                                           \
  do {                                                                         \
    __VA_ARGS__;                                                               \
  } while (cudaGetLastError() != cudaSuccess)

int main(int argc, char **argv) {
  touch_fifth<<<1, 1, argc > 1 ? atoi(argv[1]) : 5>>>();
  checkpoint("touched");

  int *out = buffer<int>(12), host[12];
  [&](int first) { reverse<int, 1><<<1, 3, 12>>>(out, first); }(10);
  struct Local {
    int *out;
    void go() const { reverse<int, 2><<<1, 3, 12>>>(out, 20); }
  };
  Local{out + 3}.go();
  LAUNCH((reverse<int, 3>), out + 6, 30);
  CHECKED((reverse<int, 4>)<<<1, 3, 12>>>(out + 9, 40));

  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (int value : host)
    printf("%d ", value);
  printf("\n");
  return finish();
}
