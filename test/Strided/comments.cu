// A comment within an access stays beside what takes its place.
// RUN: %fix-copy -no-verify --
// RUN: %fixed-code | FileCheck %s

// CHECK: out[i] = in4[0] /* red */ + in4[1] /* green */ + in4[2] /* blue */ + in4[3] /* alpha */;
__global__ void channels(float *out, const float *in) {
  const int i = threadIdx.x;
  out[i] = in[4 * i /* red */] + in[4 * i + 1 /* green */] + in[4 * i + 2 // blue
  ] + in[/* alpha */ 4 * i + 3];
}

// CHECK: sum += in_j /* row */ /* column */;
__global__ void rows(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += in[threadIdx.x * n /* row */ + j /* column */];
  out[threadIdx.x] = sum;
}
