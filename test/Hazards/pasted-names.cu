// Another build pastes another name, or gives one on the command line: of a
// macro that is empty here, of a function, or of a constant.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DMODE=2 --rebuild=-DSTEP=placed2 \
// RUN:   --wide=steady

#include "harness.h"

#ifndef MODE
#define MODE 1
#endif
#ifndef STEP
#define STEP placed1
#endif
#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)
#define INDEX blockIdx.x * blockDim.x + threadIdx.x

#define HOOK_1(i)
#define HOOK_2(i) out[i] += 1
__global__ void hooked(float *out, const float *in) {
  const int t = threadIdx.x * 4;
  const float a = in[t], b = in[t + 1];
  out[t] = a;
  out[t + 1] = b;
  CAT(HOOK_, MODE)(t);
  out[t + 2] = a;
  out[t + 3] = b;
}

static __device__ float taken1(float x) { return x; }
static __device__ float taken2(float &x) { return x++; }
__global__ void lent(float *out, float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += CAT(taken, MODE)(in[threadIdx.x * 4 + k]);
  out[threadIdx.x] = sum;
}

static __device__ float placed1(float x) { return x; }
static __device__ float placed2(float x) { return x + threadIdx.x; }
static __global__ void pasted(float *out, const float *in, int n) {
  const int i = INDEX;
  if (i < n)
    out[i] = CAT(placed, MODE)(in[i]);
}
static __global__ void named(float *out, const float *in, int n) {
  const int i = INDEX;
  if (i < n)
    out[i] = STEP(in[i]);
}

#define STRIDE_1 1
#define STRIDE_2 stride
__global__ void counted(float *out, const float *in, int stride) {
  float sum = 0;
  for (int k = 0; k < 4 * CAT(STRIDE_, MODE); ++k)
    sum += in[threadIdx.x * 8 + k];
  out[threadIdx.x] = sum;
}

static __global__ void fixedName(float *out, const float *in, int n) {
  const int i = INDEX;
  if (i < n)
    out[i] = CAT(placed, 1)(in[i]);
}

int main() {
  fixedName<<<16, 64>>>(buffer<float>(1024), buffer<float>(1024), 1024);
  checkpoint("steady");
  hooked<<<1, 64>>>(buffer<float>(256), buffer<float>(256));
  lent<<<1, 64>>>(buffer<float>(64), buffer<float>(256));
  pasted<<<16, 64>>>(buffer<float>(1024), buffer<float>(1024), 1024);
  named<<<16, 64>>>(buffer<float>(1024), buffer<float>(1024), 1024);
  counted<<<1, 64>>>(buffer<float>(64), buffer<float>(512), 2);
  return finish();
}
