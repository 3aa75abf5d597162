// What is a number here is a pointer in another build, which a helper follows.
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow

#include "harness.h"

__device__ float valueOf(float given) { return given; }
__device__ float valueOf(const float *given) { return *given; }
__device__ float chosenValue(float given) { return given; }
#ifdef OTHER
#define SCALAR const float *
__device__ float orZero(const float *given) { return given ? given[0] : 0; }
__device__ float chosenValue(const float *given) { return *given; }
#else
#define SCALAR float
__device__ float orZero(bool isGiven) { return isGiven; }
#endif

__global__ void byConversion(float *out, const float *amount) {
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] += orZero(amount);
}
__global__ void byMacro(float *out, SCALAR amount) {
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] += valueOf(amount);
}
__global__ void byParameter(float *out,
#ifdef OTHER
                            const float *amount
#else
                            float amount
#endif
) {
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] += chosenValue(amount);
}

int main() {
  float *first = buffer<float>(8), *second = buffer<float>(8), *third = buffer<float>(8);
  byConversion<<<1, 1>>>(first, first + 1);
#ifdef OTHER
  byMacro<<<1, 1>>>(second, second + 1);
  byParameter<<<1, 1>>>(third, third + 1);
#else
  byMacro<<<1, 1>>>(second, 2);
  byParameter<<<1, 1>>>(third, 2);
#endif
  return finish();
}
