// Templates that the tool sees with numbers only. With a class whose operators
// do more than compute, cuvec::if_numbers leaves every access in memory.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DLATER --wide=float \
// RUN:   --narrow=conditional --narrow=atomic

// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s --check-prefix=FORM
// RUN: %ptx-widths %nvcc -I%harness -DLATER -ptx | FileCheck %s
// RUN: %ptx-widths %clang-cuda -I%harness -DLATER -S | FileCheck %s

#include "harness.h"
#include <cuda_fp16.h>

template <class T> struct Quad {
  T a, b, c, d;
};

// FORM-LABEL: void setPlain(
// FORM: cuvec::pack_for<4, cuvec::if_numbers<T>()>(
template <class T> __global__ void setPlain(T *out, float x) {
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] = x + k;
}

// FORM-LABEL: void addPlain(
// FORM: cuvec::load<4, cuvec::if_numbers<T>()>(
template <class T> __global__ void addPlain(T *out, float x) {
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] += x + k;
}

// FORM-LABEL: void setRecord(
// FORM: cuvec::if_numbers<T>()
template <class T> __global__ void setRecord(Quad<T> *out, float x) {
  int i = threadIdx.x;
  out[i].a = x;
  out[i].b = x + 1;
  out[i].c = x + 2;
  out[i].d = x + 3;
}

// FORM-LABEL: void addRecord(
// FORM: cuvec::load<cuvec::if_numbers<T>()>(
template <class T> __global__ void addRecord(Quad<T> *out, float x) {
  int i = threadIdx.x;
  out[i].a += x;
  out[i].b += x + 1;
  out[i].c += x + 2;
  out[i].d += x + 3;
}

// FORM-LABEL: void setStaged(
// FORM: cuvec::stage<cuvec::if_numbers<T>()>(
// FORM: .run(
template <class T> __global__ void setStaged(T *out, const float *in) {
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] = in[4 * threadIdx.x + k];
}

// FORM-LABEL: void addStaged(
// FORM: cuvec::stage<cuvec::if_numbers<T>()>(
// FORM: .run(
template <class T> __global__ void addStaged(T *out, const float *in) {
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] += in[4 * threadIdx.x + k];
}

// FORM-LABEL: void setRow(
// FORM: cuvec::if_numbers<T>()>(
// FORM: .for_each(
template <class T> __global__ void setRow(T *out, float x, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < n; ++j)
    out[i * n + j] = x + j;
}

// FORM-LABEL: void addRow(
// FORM: cuvec::if_numbers<T>()>(
// FORM: .for_each(
template <class T> __global__ void addRow(T *out, float x, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < n; ++j)
    out[i * n + j] += x + j;
}

// Both are trivially copyable, so only the guard keeps them out of registers.
struct Least {
  float value;
  __device__ void operator=(float x) {
    if (x < value)
      value = x;
  }
};
struct Tally {
  int value;
  __device__ void operator+=(float x) { atomicAdd(&value, int(8 * x)); }
};

template <class T> void set() {
  setPlain<<<1, 8>>>(buffer<T>(32), 0.5f);
  setRecord<<<1, 8>>>(buffer<Quad<T>>(8), 0.5f);
  setStaged<<<1, 8>>>(buffer<T>(32), buffer<float>(32));
  setRow<<<1, 8>>>(buffer<T>(8 * 16), 0.5f, opaque(16));
}

// All blocks add to the same elements.
template <class T> void add(int blocks) {
  addPlain<<<blocks, 8>>>(buffer<T>(32), 0.5f);
  addRecord<<<blocks, 8>>>(buffer<Quad<T>>(8), 0.5f);
  addStaged<<<blocks, 8>>>(buffer<T>(32), buffer<float>(32));
  addRow<<<blocks, 8>>>(buffer<T>(8 * 16), 0.5f, opaque(16));
}

// For each kernel: float, __half where it is assigned, and the class.
// CHECK-DAG: setPlain: loads 0 -> 0, stores 32 -> 128
// CHECK-DAG: setPlain: loads 0 -> 0, stores 16 -> 64
// CHECK-DAG: setPlain: loads 32 -> 32, stores 32 -> 32
// CHECK-DAG: setRecord: loads 0 -> 0, stores 32 -> 128
// CHECK-DAG: setRecord: loads 0 -> 0, stores 16 -> 64
// CHECK-DAG: setRecord: loads 32 -> 32, stores 32 -> 32
// CHECK-DAG: setStaged: loads 32 -> 128, stores 32 -> 128
// CHECK-DAG: setStaged: loads 32 -> 128, stores 16 -> 64
// CHECK-DAG: setStaged: loads 32 -> 32, stores 32 -> 32
// CHECK-DAG: setRow: loads 0 -> 0, stores 32 -> 128
// CHECK-DAG: setRow: loads 0 -> 0, stores 16 -> 128
// CHECK-DAG: setRow: loads 32 -> 32, stores 32 -> 32
// CHECK-DAG: addPlain: loads 32 -> 128, stores 32 -> 128
// CHECK-DAG: addPlain: loads 0 -> 0, stores 0 -> 0
// CHECK-DAG: addRecord: loads 32 -> 128, stores 32 -> 128
// CHECK-DAG: addRecord: loads 0 -> 0, stores 0 -> 0
// CHECK-DAG: addStaged: loads 32 -> 128, stores 32 -> 128
// CHECK-DAG: addStaged: loads 32 -> 32, stores 0 -> 0
// CHECK-DAG: addRow: loads 32 -> 128, stores 32 -> 128
// CHECK-DAG: addRow: loads 0 -> 0, stores 0 -> 0
int main() {
  set<float>();
  add<float>(1);
  checkpoint("float");
#ifdef LATER
  set<__half>();
  checkpoint("half");
  set<Least>();
  checkpoint("conditional");
  add<Tally>(16);
  checkpoint("atomic");
#endif
  return finish();
}
