// RUN: rm -rf %t && mkdir %t && grep -v '^ *//' %s > %t/a.cu
// DEFINE: %{tool} = %cuda-vectorize -checks=-*,cuda-vectorize-texture %t/a.cu --
// RUN: %{tool} | FileCheck %s --implicit-check-not=warning:
// A filter changes what `tex2D` gives, and not what `tex1Dfetch` does.
// RUN: echo 'void f(cudaTextureDesc d) { d.filterMode = cudaFilterModeLinear; }' >> %t/a.cu
// RUN: %{tool} | FileCheck %s --check-prefix=FILTERED --implicit-check-not=warning:

__global__ void byWarp(cudaTextureObject_t linear, cudaTextureObject_t image, float *out, int passes, int width) {
  int lane = threadIdx.x & 31, warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  float sum = 0;
  for (int p = 0; p < passes; ++p)
    for (int k = 0; k < 4; ++k) {
      // CHECK:    warning: texture 'linear' is read once and coalesced
      // FILTERED: warning: texture 'linear'
      sum += tex1Dfetch<float>(linear, (warp * passes + p) * width + k * 32 + lane);
      // CHECK: warning: texture 'image' is read once and coalesced
      sum += tex2D<float>(image, k * 32 + lane + 0.5f, warp * passes + p + 0.5f);
    }
  out[warp * 32 + lane] = sum;
}

__global__ void nearMisses(cudaTextureObject_t everyWarp, cudaTextureObject_t columns, cudaTextureObject_t stencil,
                           cudaTextureObject_t window, cudaTextureObject_t sampled, float *out, float u) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = tex1Dfetch<float>(everyWarp, (y * gridDim.x + blockIdx.x) * 32 + threadIdx.x % 32) +
              tex2D<float>(columns, y, x) + tex2D<float>(stencil, x, y) + tex2D<float>(stencil, x, y + 1) +
              tex2D<float>(sampled, x, y) + tex2D<float>(sampled, u * x, y);
  for (int k = 0; k < 3; ++k)
    sum += tex2D<float>(window, x, y + k);
  out[y * 4096 + x] = sum;
}
