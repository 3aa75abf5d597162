#include "harness.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void reverse(int *total, int *out) {
  __shared__ int tile[6];
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  tile[t] = 10 * blockIdx.x + t;
  __syncthreads();
  int value = tile[5 - t];
  __syncthreads();
  tile[t] = -1;
  out[6 * blockIdx.x + t] = value;
  atomicAdd(total, int(__half2float(__float2half(1.5f)) +
                       __bfloat162float(__float2bfloat16(0.5f))));
}

int main() {
  int *data = buffer<int>(13), host[13];
  cudaMemset(data, 0, sizeof(int));
  reverse<<<2, dim3(3, 2)>>>(data, data + 1);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
  for (int value : host)
    printf("%d ", value);
  printf("\n");
  return finish();
}
