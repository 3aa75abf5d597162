// A loop's header, a bound or a launch holds something that a rewrite could
// drop or move. Each kernel must compute the same bytes. Its check says whether
// it is rewritten, so that none drops out of the comparison unnoticed.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen -whole-program \
// RUN:   --wide=proved
// RUN: %compare-on-cpu %s -style=cast -checks=-*-align-type --maybe-narrow
// RUN: %cuda-vectorize -explain -no-verify -checks=cuda-vectorize-widen \
// RUN:   -whole-program %s -- -I%harness | FileCheck %s

#include "harness.h"

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)
#define SHARE(total, parts) total / gridDim.x / parts

__global__ void effectInStep(int *y, const int *a, int n) {
  int i = threadIdx.x, sum = 0, last = -1;
  for (int j = 0; j < n; last = j++)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}does more than count
    sum += a[i * 64 + j];
  y[i] = sum + last;
}

struct Count {
  int value;
  __device__ int operator<<(int bits) const { return value << bits; }
};

__global__ void shiftInBound(int *y, const int *a, Count n) {
  int i = threadIdx.x, sum = 0;
  for (int j = 0; j <= n << 1; ++j)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}each chunk of the row
    sum += a[i * 64 + j];
  y[i] = sum;
}

__global__ void divisionAfterBound(int *a, int n, int m) {
  int i = INDEX;
  if (i >= n)
    return;
  int quotient = m / n;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}4 elements to a thread
  a[i] = quotient;
}

constexpr int Limit = 20;
__global__ void hiddenBound(int *a, int m) {
  int i = INDEX;
  if (i >= Limit)
    return;
  const int Limit = m;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}4 elements to a thread
  a[i] = Limit;
}

// CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}uses the thread's position
__global__ void gridInMacro(int *a, int n) {
  int share = SHARE(n, 2);
  for (int i = INDEX; i < n; i += blockDim.x * gridDim.x)
    a[i] = share;
}

// An overlap by the grid's width keeps each dependence within one thread.
__global__ void overlapsByGrid(int *out, const int *in, int n) {
  for (int i = INDEX; i < n; i += blockDim.x * gridDim.x)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}non-overlap are guarded
    out[i] = in[i] ^ i;
}

__global__ void apart(int *out, const int *in, int n) {
  int i = INDEX;
  if (i < n)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}4 elements to a thread
    out[i] = in[i] ^ 1;
}

struct Counting {
  int x, y, z, copies;
  template <class T> __device__ Counting &operator=(T &&other) {
    x = other.x, y = other.y, z = other.z, copies = other.copies + 1;
    return *this;
  }
};

__global__ void templateAssignment(Counting *p) {
  int i = threadIdx.x;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}does more than copy
  p[i].x ^= p[i].y ^ p[i].z;
  p[i].y = p[i].z = p[i].copies;
  p[i].copies ^= 1;
}

int main() {
  effectInStep<<<1, 2>>>(buffer<int>(2), buffer<int>(128), 64);
  checkpoint("effect in step");
  shiftInBound<<<1, 2>>>(buffer<int>(2), buffer<int>(128), Count{31});
  checkpoint("shift in bound");
  divisionAfterBound<<<8, 4>>>(buffer<int>(32), opaque(0), 7);
  hiddenBound<<<8, 4>>>(buffer<int>(32), 9);
  checkpoint("after the bound");

  int n = opaque(60), *shared = buffer<int>(80);
  overlapsByGrid<<<n / 12, 4>>>(shared + 20, shared, n);
  checkpoint("overlaps by grid");
  gridInMacro<<<n / 4, 4>>>(buffer<int>(n), n);
  checkpoint("grid in macro");

  int *out, *in;
  cudaMalloc(&out, 128);
  cudaMalloc(&in, 128);
  track(out, 128);
  track(in, 128);
  apart<<<8, 4>>>(out, in, opaque(0));
  apart<<<8, 4>>>(out, in, opaque(-3));
  apart<<<8, 4>>>(out, in, opaque(30));
  checkpoint("proved");

  templateAssignment<<<1, 2>>>(static_cast<Counting *>(allocate(32, 4)));
  return finish();
}
