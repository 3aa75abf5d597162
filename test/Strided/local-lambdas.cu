// The body of a lambda that device code makes is rewritten as a function is.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=copies --wide=references --wide=sum --wide=array --wide=member --wide=shared-loop --wide=in-template
// RUN: %compare-on-cpu %s -style=cast --wide=copies --wide=references

#include "harness.h"

// PTX-DAG: byReference: loads 32 -> 128, stores 32 -> 128
// PTX-DAG: intoSum: loads 32 -> 128
// PTX-DAG: sharedLoop: loads 16 -> 128, stores 16 -> 128

// CHECK-LABEL: {{^}}__global__ void byCopy
// CHECK: cuvec::store_pack(out + 2 * i,
__global__ void byCopy(float *out, const float *) {
  auto clear = [=](int i) {
    out[2 * i] = 0;
    out[2 * i + 1] = 1;
  };
  clear(threadIdx.x);
}

// CHECK-LABEL: {{^}}__global__ void byReference
// CHECK: cuvec::reads<4>(in + base)
__global__ void byReference(float *out, const float *in) {
  int base = 4 * threadIdx.x;
  auto scale = [&](float factor) {
    for (int k = 0; k < 4; ++k)
      out[base + k] = factor * in[base + k];
  };
  scale(2);
  base += 128;
  scale(3);
}

// CHECK-LABEL: {{^}}__global__ void intoSum
// CHECK: cuvec::load<4>(row + 4 * i)
__global__ void intoSum(float *out, const float *in) {
  const int i = threadIdx.x;
  float sum = 0;
  auto add = [&](const float *row) {
    for (int k = 0; k < 4; ++k)
      sum += row[4 * i + k];
  };
  add(in);
  add(in + 128);
  out[i] = sum;
}

// CHECK-LABEL: {{^}}__global__ void intoArray
// CHECK: cuvec::load<4>(in + 4 * i)
__global__ void intoArray(float *out, const float *in) {
  float held[4];
  auto fetch = [&](int i) {
    for (int k = 0; k < 4; ++k)
      held[k] = in[4 * i + k];
  };
  fetch(threadIdx.x);
  out[threadIdx.x] = held[0] * held[1] - held[2] * held[3];
}

struct Arrays {
  float *out;
  const float *in;
};
// CHECK-LABEL: {{^}}__device__ void addPairs
// CHECK: cuvec::load<4>(arrays.in + 4 * i)
__device__ void addPairs(const Arrays &arrays) {
  [&](int i) {
    const float a = arrays.in[4 * i], b = arrays.in[4 * i + 1],
                c = arrays.in[4 * i + 2], d = arrays.in[4 * i + 3];
    arrays.out[i] = a * b + c * d;
  }(threadIdx.x);
}
__global__ void ofMember(float *out, const float *in) { addPairs({out, in}); }

// The row is each warp's own, so a vote compares it.
// CHECK-LABEL: {{^}}__global__ void sharedLoop
// CHECK: .share(cuvec::in_warp({{.*}}row
__global__ void sharedLoop(short *out, const short *in, int n) {
  const int lane = threadIdx.x % 32, row = threadIdx.x / 32;
  auto copy = [&](short bias) {
    for (int j = lane; j < n; j += 32)
      out[row * n + j] = in[row * n + j] + bias;
  };
  copy(5);
}

// CHECK-LABEL: {{^}}template <class T, int N> __global__ void inTemplate
// CHECK: cuvec::pack_for<N, cuvec::if_numbers<T>()>
template <class T, int N> __global__ void inTemplate(T *out, const T *) {
  auto fill = [&](int i) {
    for (int k = 0; k < N; ++k)
      out[N * i + k] = T(k);
  };
  fill(threadIdx.x);
}

// The near misses: another name for a variable that the lambda has.

// CHECK-LABEL: {{^}}__global__ void changedBySibling
// CHECK-NOT: cuvec::
__global__ void changedBySibling(float *out, const float *in) {
  int base = 4 * threadIdx.x;
  auto advance = [&] { base += 8; };
  auto sum = [&] {
    const float first = in[base];
    advance();
    return first + in[base + 1];
  };
  out[threadIdx.x] = sum();
}

__global__ void changedByParameter(float *out, const float *in) {
  int base = 4 * threadIdx.x;
  auto sum = [&](int &same) {
    const float first = in[base];
    same += 8;
    return first + in[base + 1];
  };
  out[threadIdx.x] = sum(base);
}

__global__ void changedByPointer(float *out, const float *) {
  float held[4] = {1, 2, 3, 4}, *same = threadIdx.x < 64 ? held : out;
  auto sums = [&](int i) {
    for (int k = 0; k < 4; ++k)
      same[4 * i + k] = held[0] + held[1];
  };
  sums(threadIdx.x / 64);
  out[threadIdx.x] = held[3];
}

__global__ void leavesIndex(float *out, const float *in, int n) {
  int j;
  auto copy = [&] {
    for (j = threadIdx.x; j < n; j += blockDim.x)
      out[j] = in[j];
  };
  copy();
  out[n + threadIdx.x] = j;
}

// CHECK-LABEL: {{^}}#define RUN
#define RUN(name, kernel, ...)                                                 \
  kernel<<<1, 32>>>(buffer<float>(512), buffer<float>(512), ##__VA_ARGS__);    \
  checkpoint(name)

int main() {
  RUN("copies", byCopy);
  RUN("references", byReference);
  RUN("sum", intoSum);
  RUN("array", intoArray);
  RUN("member", ofMember);
  sharedLoop<<<1, 64>>>(buffer<short>(1024), buffer<short>(1024), opaque(512));
  checkpoint("shared-loop");
  RUN("in-template", (inTemplate<float, 4>));
  RUN("sibling", changedBySibling);
  RUN("parameter", changedByParameter);
  RUN("pointer", changedByPointer);
  RUN("index", leavesIndex, opaque(400));
  return finish();
}
