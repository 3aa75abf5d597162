// Assignments that are no built-in operator on a variable's name, or that only
// another build has.
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow -checks=cuda-vectorize-widen -whole-program

#include "harness.h"

__global__ void throughChoice(float *out, const float *in, int2 low, int2 high, int which) {
  int t = threadIdx.x;
  int first = low.x;
  (which ? low : high) = make_int2(8, 8);
  out[t] = in[2 * t + first] + in[2 * t + low.x + 1];
}

struct Place { int at; };
__global__ void inSubscript(float *out, const float *in, Place given) {
  int t = threadIdx.x;
  Place own = {0};
  float a = in[2 * t];
  float b = in[(own = given, 2 * t + 1)];
  out[t] = a + b + own.at + given.at;
}
__global__ void inWidenedSubscript(float *out, const float *in, int n, Place given) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    Place own = {0};
    float v = in[(own = given, i)];
    out[i] = v + own.at + given.at;
  }
}
__global__ void inPrologue(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Place own = {0}, copy = (own = Place{own.at + i});
  if (i < n)
    out[i] = in[i] + own.at + copy.at;
}

__global__ void skippedRecord(float *out, const float *in, Place own, Place given) {
  const int2 before = {own.at, 0};
#ifdef OTHER
  own = given;
#endif
  out[threadIdx.x] = in[2 * threadIdx.x + before.x] + in[2 * threadIdx.x + own.at + 1];
}

__device__ float first[64], second[64];
__global__ void replacedInOneArm(int which) {
  float *p = first + 4 * threadIdx.x;
  if (which) {
#ifdef OTHER
    p = second + 4 * threadIdx.x;
#endif
  } else {
    p += 2;
  }
  int t = threadIdx.x;
  second[4 * t] = 1;
  second[4 * t + 1] = *p;
  second[4 * t + 2] = 3;
  second[4 * t + 3] = 4;
}
__global__ void copyOut(float *out) { out[threadIdx.x] = second[threadIdx.x]; }

int main() {
  const int n = 4096 * 32;
  const float *in = buffer<float>(n);
  throughChoice<<<1, 4>>>(buffer<float>(4), in, make_int2(0, 0), make_int2(0, 0), 1);
  inSubscript<<<1, 4>>>(buffer<float>(4), in, Place{5});
  inWidenedSubscript<<<2, 32>>>(buffer<float>(64), in, 64, Place{5});
  inPrologue<<<4096, 32>>>(buffer<float>(n), in, n);
  skippedRecord<<<1, 4>>>(buffer<float>(4), in, Place{0}, Place{6});
  replacedInOneArm<<<1, 4>>>(1);
  copyOut<<<1, 16>>>(buffer<float>(16));
  return finish();
}
