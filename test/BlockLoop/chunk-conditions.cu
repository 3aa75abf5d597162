// A row under a test that all lanes share is loaded under that test.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=biased --wide=either

#include "harness.h"
#include <cuda_fp16.h>
#include <initializer_list>

// TEXT-LABEL: void biased(
// TEXT: total[k] = float{0.f};
// TEXT: auto bias_c = chunk.when(bias).load(bias, p * n + c);
// TEXT: added[k] = bias ? bias_c[k] : 0.f;
// PTX-DAG: biased: loads 32 -> 128, stores 32 -> 128
__global__ void biased(float *__restrict__ out, const float *in, const float *bias, int picks, int n) {
  for (int c = threadIdx.x; c < n; c += blockDim.x) {
    float total{0.f};
    for (int p = 0; p < picks; ++p) {
      const float added = bias ? bias[p * n + c] : 0.f;
      total += in[p * n + c] + added;
    }
    out[c] = total;
  }
}

// TEXT-LABEL: void either(
// TEXT: total[k] = float(1);
// TEXT: chunk.when(bias == nullptr).load(in, p * n + c);
// TEXT: chunk.unless(bias == nullptr).load(bias, p * n + c);
__global__ void either(float *__restrict__ out, const float *in, const float *bias, int picks, int n) {
  for (int c = threadIdx.x; c < n; c += blockDim.x) {
    float total(1);
    for (int p = 0; p < picks; ++p)
      total += bias == nullptr ? in[p * n + c] : bias[p * n + c];
    out[c] = total;
  }
}

// The test is neither bound to a reference nor given to an operator.
enum Mode { Off, On };
__device__ bool operator!(Mode) { return true; }
constexpr Mode Skips = On;
// TEXT-LABEL: void byMode(
// TEXT: cuvec::PerLane<__half> last;
// TEXT: first[k] = __half{};
// TEXT: chunk.unless(Skips).load(bias,
__global__ void byMode(float *__restrict__ out, const float *in, const float *bias, int picks, int n) {
  for (int c = threadIdx.x; c < n; c += blockDim.x) {
    __half last;
    __half first{};
    last = first = __half(in[c]);
    for (int p = 0; p < picks; ++p)
      last = in[p * n + c] + (Skips ? 0.f : bias[p * n + c]);
    out[c] = float(last) + float(first);
  }
}

// TEXT-LABEL: void ownTest(
// TEXT-NOT: cuvec
__global__ void ownTest(float *__restrict__ out, const float *in, const float *, int picks, int n) {
  for (int c = threadIdx.x; c < n; c += blockDim.x) {
    float total = 0;
    for (int p = 0; p < picks; ++p)
      total += c > 0 ? in[p * n + c - 1] : 0.f;
    out[c] = total;
  }
}

// The address has no value where the test fails.
__global__ void divided(float *__restrict__ out, const float *in, const float *, int picks, int n) {
  for (int c = threadIdx.x; c < n; c += blockDim.x) {
    float total = 0;
    for (int p = 0; p < picks; ++p)
      total += p != 0 ? in[(picks - 1) / p * n + c] : 0.f;
    out[c] = total;
  }
}

__global__ void shifted(float *__restrict__ out, const float *in, const float *, int picks, int n) {
  for (int c = threadIdx.x; c < n; c += blockDim.x) {
    float total = 0;
    for (int p = 0; p < picks; ++p)
      total += p > 0 ? in[(n >> (p - 1)) + c] : 0.f;
    out[c] = total;
  }
}

// TEXT-LABEL: void sweep(
static void sweep(const char *name, void (*kernel)(float *, const float *, const float *, int, int)) {
  for (int n : {0, 37, 256, 1024})
    for (int offset : {0, 1}) {
      kernel<<<1, 32>>>(buffer<float>(n), buffer<float>(9 * n, offset), nullptr, 9, n);
      kernel<<<1, 32>>>(buffer<float>(n), buffer<float>(9 * n), buffer<float>(9 * n, offset), 9, n);
    }
  checkpoint(name);
}

int main() {
  sweep("biased", biased);
  sweep("either", either);
  sweep("byMode", byMode);
  sweep("ownTest", ownTest);
  sweep("divided", divided);
  sweep("shifted", shifted);
  return finish();
}
