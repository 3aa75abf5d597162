// A type in a header gets a note, and with -whole-program the only edit.
// REQUIRES: nvcc
// RUN: rm -rf %t && split-file %s %t
// RUN: %cuda-vectorize %t/main.cu 2>&1 | FileCheck %s --check-prefix=ADVICE
// ADVICE: texel.cuh:{{.*}} one alignas(16) on 'Texel' would do

// RUN: cp %t/main.cu %t/main.before
// RUN: %cuda-vectorize -whole-program -fix %t/main.cu
// RUN: diff %t/main.cu %t/main.before
// RUN: FileCheck %s --input-file=%t/texel.cuh
// CHECK: struct alignas(16) Texel {
// CHECK: typedef struct alignas(8) {
// CHECK: template <class T> struct alignas(2 * sizeof(T)) Pair {

// RUN: %nvcc -ptx %t/main.cu -o - | FileCheck %s --check-prefix=PTX
// PTX-DAG: ld.global.v4.
// PTX-DAG: st.global.v4.
// PTX-DAG: st.global.v2.{{[fbu]}}32
// PTX-DAG: st.global.v2.{{[fbu]}}64

//--- texel.cuh
#pragma once
struct Texel {
  float u, v;
  int hits;
  float weight;
};
typedef struct {
  float low, high;
} Range;
template <class T> struct Pair {
  T first, second;
};

//--- main.cu
#include "texel.cuh"

__global__ void age(Texel *texels) {
  Texel t = texels[threadIdx.x];
  t.hits++, t.u++, t.v++, t.weight++;
  texels[threadIdx.x] = t;
}

__global__ void flip(Range *ranges) {
  Range r = ranges[threadIdx.x];
  ranges[threadIdx.x] = {r.high, r.low};
}

__global__ void turn(Pair<double> *pairs) {
  Pair<double> p = pairs[threadIdx.x];
  pairs[threadIdx.x] = {p.second, p.first};
}

template <class T> T *make() {
  void *memory;
  cudaMalloc(&memory, 32 * sizeof(T));
  return static_cast<T *>(memory);
}

int main() {
  age<<<1, 32>>>(make<Texel>());
  flip<<<1, 32>>>(make<Range>());
  turn<<<1, 32>>>(make<Pair<double>>());
}
