// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && grep -v '^ *//' %s > %t/a.cu && cp %t/a.cu %t/original
// DEFINE: %{tool} = %cuda-vectorize -checks=-*,cuda-vectorize-texture
// RUN: %{tool} -fix %t/a.cu | FileCheck %s --implicit-check-not=warning:
// RUN: diff %t/a.cu %t/original
// DEFINE: %{add} = > %t/more && cat %t/original %t/more > %t/a.cu && %{tool} %t/a.cu
// RUN: echo 'auto d = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat), e = cudaCreateChannelDesc<float4>();' %{add} | count 8
// RUN: echo 'void f(cudaChannelFormatDesc d) { d.f = cudaChannelFormatKindFloat; d.x = 32; }' %{add} | count 8

// These formats convert.
// RUN: echo 'cudaTextureReadMode mode = cudaReadModeNormalizedFloat;' %{add} | count 0
// RUN: echo 'auto d = cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);' %{add} | count 0
// RUN: echo 'auto d = cudaCreateChannelDesc<short>();' %{add} | count 0
// RUN: echo 'void f(cudaChannelFormatDesc d) { d.f = cudaChannelFormatKindFloat; d.x = 16; }' %{add} | count 0
// RUN: echo 'cudaChannelFormatDesc d = {16, 0, 0, 0, cudaChannelFormatKindFloat};' %{add} | count 0

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// CHECK: warning: texture 'once' is read once and coalesced, so a plain wide load will do
__global__ void stream(cudaTextureObject_t once, float *out) {
  out[INDEX] = tex1Dfetch<float>(once, INDEX);
}

__device__ float4 fetch(cudaTextureObject_t texture, int i) {
  return tex1Dfetch<float4>(texture, i);
}

// CHECK: warning: texture 'quads' is read once
__global__ void in_callee(cudaTextureObject_t quads, float4 *out, int n) {
  for (int i = INDEX; i < n; i += blockDim.x * gridDim.x)
    out[i] = fetch(quads, i);
}

__global__ void near_misses(cudaTextureObject_t gathered, cudaTextureObject_t stencil, cudaTextureObject_t shared,
                            cudaTextureObject_t image, const int *keys, float *out) {
  int i = INDEX;
  out[i] = tex1Dfetch<float>(gathered, keys[i]) + tex1Dfetch<float>(stencil, i) + tex1Dfetch<float>(stencil, i + 1) +
           tex1Dfetch<float>(shared, threadIdx.x) + tex2D<float>(image, i, 0.5f);
}
