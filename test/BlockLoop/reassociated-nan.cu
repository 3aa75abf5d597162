// A regrouped sum may round otherwise, but is not a number where it was none.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -reassociate --wide=spoiled

#include "harness.h"
#include <initializer_list>
#include <math.h>

__global__ void spoiled(int *bad, const float *in, int n) {
  float sum = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    sum += in[j];
  bad[threadIdx.x] = sum != sum;
}

// One thread adds both.
__global__ void plant(float *in, float first, float second) {
  in[100] = first;
  in[164] = second;
}

int main() {
  for (float first : {NAN, INFINITY}) {
    float *in = buffer<float>(1024);
    plant<<<1, 1>>>(in, first, -first);
    spoiled<<<1, 32>>>(buffer<int>(32), in, 1024);
  }
  checkpoint("spoiled");
  return finish();
}
