// Code that a careless rewrite would get wrong. Each kernel must compute the
// same bytes. Its check says whether it is rewritten, so that none drops out of
// the comparison unnoticed.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen -whole-program \
// RUN:   '--wide=mayNotRun<2>' --wide=changedInOtherBranch \
// RUN:   --wide=shadowedCounter --wide=shadowedIndex \
// RUN:   --wide=localOutlivesStatements '--wide=some lanes' \
// RUN:   '--wide=partial assignment' '--narrow=empty row' \
// RUN:   '--wide=first index kept' '--wide=sum through pointer'
// RUN: %cuda-vectorize -explain -no-verify -checks=cuda-vectorize-widen \
// RUN:   -whole-program %s -- -I%harness | FileCheck %s

#include "harness.h"

struct Pair {
  float x, y;
};
struct Quad {
  float x, y, z, w;
};
template <int N> struct Vector {
  float v[N];
};

// Stores that seem to cover all of their elements.

__global__ void triangle(float *out, float *, int) {
  int i = threadIdx.x;
  for (int r = 0; r < 4; ++r)
    for (int c = 0; c < 4; ++c)
      if (r < c)
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}only under a condition
        out[16 * i + 4 * r + c] = 1;
      else
        out[16 * i + 4 * c + r] = 2;
}

template <int Trips> __global__ void mayNotRun(float *out, float *, int) {
  int i = threadIdx.x;
  for (int k = 0; k < Trips; ++k) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}stores -> 1 x 64-bit
    out[2 * i] = k;
    out[2 * i + 1] = k;
  }
}

template <class T> __global__ void otherFields(T *out) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}may have other fields
  out[threadIdx.x].x = 1;
  out[threadIdx.x].y = 2;
}

template <int N, int Used> __global__ void someLanes(Vector<N> *out) {
  for (int k = 0; k < Used; ++k)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}stores -> 1 x 128-bit
    out[threadIdx.x].v[k] = k;
}

struct Tagged {
  float value, tag;
  __device__ void operator=(float x) { value = x; }
};

template <class T> __global__ void partialAssignment(T *out) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}stores -> 1 x 64-bit
  out[2 * threadIdx.x] = 1.0f;
  out[2 * threadIdx.x + 1] = 2.0f;
}

struct Base {
  __device__ Base() {}
  double wide;
  int narrow;
};
struct InTailPadding : Base {
  int extra;
};

__device__ void assign(Base &to, const Base &from) { to = from; }

__global__ void tailPadding(InTailPadding *out, const Base *in) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}do not fill a wide access
  assign(out[threadIdx.x], *in);
}

// Addresses that mean something else further up.

__global__ void changedInOtherBranch(float *out, float *in, int n) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k) {
    int at = 1;
    float x = 0;
    if (n > 4)
      at = 0;
    else
      // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}no part of the rewrite
      x = in[at];
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}stores -> 1 x 128-bit
    out[4 * i + k] = x + at;
  }
}

__global__ void accessInStep(float *out, float *in, int) {
  int i = threadIdx.x;
  float sum = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}in a loop's header
  for (int k = 0; k < 4; ++k, sum += in[4 * i + k - 1])
    sum *= 2;
  out[i] = sum;
}

__device__ int counted(int &calls, int value) {
  ++calls;
  return value;
}

__global__ void effectInIndex(float *out, float *in, int) {
  int i = threadIdx.x, calls = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}its address has an effect
  float sum = in[2 * i];
  sum += in[2 * i + counted(calls, 1)];
  out[i] = sum + calls;
}

__global__ void shadowedCounter(float *out, float *, int) {
  int i = threadIdx.x;
  for (int k = 0; k < 2; ++k) {
    int first = 2 * k;
    for (int k = 0; k < 2; ++k)
      // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}stores -> 1 x 64-bit
      out[4 * i + first + k] = first + k;
  }
}

__global__ void shadowedIndex(float *out, float *in, int) {
  int i = threadIdx.x;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}loads -> 1 x 128-bit
  float sum = in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
  int first = 4 * i;
  {
    int i = 7;
    sum += in[first] * i;
  }
  out[i] = sum;
}

__global__ void castInRow(float *out, float *in, int n) {
  int i = threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) {
    const float *row = (const float *)((char *)in + i * n * 4);
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}each chunk of the row
    sum += row[4 + j];
  }
  out[i] = sum;
}

// The address of a row may only be read if the loop runs.
__global__ void emptyRow(float *out, float **rows, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}each chunk of the row
    sum += rows[threadIdx.x][j];
  out[threadIdx.x] = sum;
}

// Second names for the same memory.

__global__ void keptReference(float *out, float *in, int) {
  int i = threadIdx.x;
  const float &first = in[2 * i];
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}a store that may touch
  float second = in[2 * i + 1];
  in[2 * i] = 3;
  out[i] = first + second;
}

struct Arguments {
  float *data;
};

__global__ void reassignedMember(Arguments arguments, float *__restrict__ out) {
  int i = threadIdx.x;
  arguments.data = out;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}non-overlap are guarded
  float first = arguments.data[2 * i];
  out[2 * i + 1] = 1;
  out[2 * i] = first + arguments.data[2 * i + 1];
}

__global__ void localOutlivesStatements(float *out, float *in, int) {
  int i = threadIdx.x;
  float *kept;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}non-overlap are guarded
  out[2 * i] = in[2 * i];
  float local[2] = {1, 2};
  kept = local;
  out[2 * i + 1] = in[2 * i + 1];
  out[32 + i] = kept[i % 2];
}

// State that a widened thread would carry from one element to the next.

__global__ void firstIndexKept(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int seed = i;
  for (; i < n; i += blockDim.x * gridDim.x)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: the loads of several iterations
    out[i] = in[i] + seed;
}

__global__ void sumThroughPointer(float *out, const float *in, int n) {
  float sums[2] = {0, 0}, *sum = sums;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: the loads of several iterations
    *sum += in[i];
    out[i] = *sum;
  }
}

// CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}is blocked
__global__ void chosenVariable(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float a = 0, b = 0;
  if (i < n) {
    (n > 1 ? a : b) += 1;
    out[i] = a;
  }
}

__global__ void shadowedInBody(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int shifted = i + n;
  if (i < n) {
    int n = 2;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}4 elements to a thread
    out[i] = in[i] + shifted * n;
  }
}

void run(const char *label, void (*kernel)(float *, float *, int)) {
  for (int n = 4; n <= 12; n += 8)
    kernel<<<1, 3>>>(buffer<float>(48), buffer<float>(48), n);
  checkpoint(label);
}

#define TRY(kernel) run(#kernel, kernel)

int main() {
  TRY(triangle);
  TRY(mayNotRun<2>);
  TRY(mayNotRun<0>);
  TRY(changedInOtherBranch);
  TRY(accessInStep);
  TRY(effectInIndex);
  TRY(shadowedCounter);
  TRY(shadowedIndex);
  TRY(castInRow);
  TRY(keptReference);
  TRY(localOutlivesStatements);

  otherFields<<<1, 3>>>(buffer<Pair>(3));
  otherFields<<<1, 3>>>(buffer<Quad>(3));
  checkpoint("other fields");
  someLanes<4, 4><<<1, 3>>>(buffer<Vector<4>>(3));
  someLanes<4, 2><<<1, 3>>>(buffer<Vector<4>>(3));
  checkpoint("some lanes");
  partialAssignment<<<1, 3>>>(buffer<float>(6));
  partialAssignment<<<1, 3>>>(buffer<Tagged>(6));
  checkpoint("partial assignment");
  tailPadding<<<1, 3>>>(buffer<InTailPadding>(3), buffer<Base>(1));
  checkpoint("tail padding");
  emptyRow<<<1, 3>>>(buffer<float>(3), nullptr, opaque(0));
  checkpoint("empty row");
  reassignedMember<<<1, 3>>>(Arguments{buffer<float>(6)}, buffer<float>(6));
  checkpoint("reassigned member");

  firstIndexKept<<<1, 3>>>(buffer<float>(21), buffer<float>(21), 21);
  checkpoint("first index kept");
  sumThroughPointer<<<1, 3>>>(buffer<float>(21), buffer<float>(21), 21);
  checkpoint("sum through pointer");
  chosenVariable<<<7, 3>>>(buffer<float>(21), 21);
  checkpoint("chosen variable");
  shadowedInBody<<<7, 3>>>(buffer<float>(21), buffer<float>(21), 21);
  return finish();
}
