// A warp's test for overlap would fail in every round, so sharing would lose.
// RUN: %cuda-vectorize -no-verify -explain %s -- 2>&1 | FileCheck %s

// CHECK: kernel 'halves' has nothing to gain: {{.*}} lines that interleave
__global__ void halves(short *rows, int count, int half) {
  for (int i = threadIdx.x; i < count * half; i += blockDim.x) {
    short *row = rows + i / half * 2 * half;
    const short low = row[i % half], high = row[i % half + half];
    row[i % half] = low + high;
    row[i % half + half] = low - high;
  }
}

// CHECK: kernel 'joins' is rewritten by -fix
__global__ void joins(short *out, const short *rows, int count, int half) {
  for (int i = threadIdx.x; i < count * half; i += blockDim.x) {
    const short *row = rows + i / half * 2 * half;
    out[i] = row[i % half] + row[i % half + half];
  }
}
