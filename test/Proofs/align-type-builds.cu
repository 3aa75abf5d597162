// A stricter alignment must not change a layout in any build.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='-*,*-align-type' -whole-program
// RUN: %fixed-code | FileCheck %s

#ifndef REAL
#define REAL double
#endif

// CHECK: {{^}}template <class T> struct Hit {
template <class T> struct Hit { T u; int id, face; };
// CHECK: {{^}}struct Texel {
struct Texel { float u, v; int hits; float weight; };
struct Vertex { float4 place; REAL weights[2]; Texel texel; };
// CHECK: struct alignas(16) Alone {
struct Alone { float u, v; int hits; float weight; };

template <class T> static __global__ void copy(T *out, const T *in) {
  out[threadIdx.x] = in[threadIdx.x];
}
static __global__ void mark(Vertex *vertices) { vertices[threadIdx.x].texel.hits = 7; }

template <class T> static void copyOnce() {
  T *out, *in;
  cudaMalloc(&out, 1024);
  cudaMalloc(&in, 1024);
  copy<<<1, 64>>>(out, in);
}

int main() {
  copyOnce<Hit<REAL>>();
  copyOnce<Texel>();
  copyOnce<Alone>();
  Vertex *vertices;
  cudaMalloc(&vertices, 64 * sizeof(Vertex));
  mark<<<1, 64>>>(vertices);
}
