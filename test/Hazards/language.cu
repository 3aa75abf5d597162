// Effects that are not in a kernel's own statements: in callees, constructors
// and destructors, and through a second name for a variable.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --wide=plain-reference \
// RUN:   --wide=plain-callee --wide=plain-object

#include "harness.h"

// Callees.

struct Rotor {
  float x, y, z, angle;
};
__device__ void reduce(float &angle, float turn) {
  if (angle < 0)
    return;
  while (angle >= turn)
    angle -= turn;
}
__global__ void storedInLoop(float *out, Rotor *rotors) {
  int i = threadIdx.x;
  float total = rotors[i].x + rotors[i].y + rotors[i].z;
  reduce(rotors[i].angle, 0.125f);
  out[i] = total;
}

__device__ void report(float *to, float value, bool wanted) {
  float unused, *target = to;
  if (!wanted)
    target = &unused;
  *target = value;
}
__global__ void localOnOneBranch(float *out, float *a, bool wanted) {
  int i = threadIdx.x;
  float front = a[4 * i] + a[4 * i + 1];
  report(a + 4 * i + 3, front, wanted);
  out[i] = a[4 * i + 2] + a[4 * i + 3];
}

struct Watch {
  const int *row;
};
__device__ void attach(Watch &watch, const int &row) { watch.row = &row; }
__global__ void keptAddress(float *out, const float *a) {
  int row = threadIdx.x;
  Watch watch;
  attach(watch, row);
  float total = a[4 * *watch.row] + a[4 * *watch.row + 1];
  row += 1;
  total += a[4 * *watch.row + 2] + a[4 * *watch.row + 3];
  out[threadIdx.x] = total;
}

__device__ int advance(int at, int by) {
  for (int pass = 0; pass < 1; ++pass) {
    int hop = by;
    at += hop;
  }
  return at;
}
__global__ void localOfEarlierCall(float *out, const float *a) {
  int i = threadIdx.x;
  float total = a[advance(8 * i, 0)];
  total += a[advance(8 * i, 1)];
  total += a[advance(8 * i, 2)];
  total += a[advance(8 * i, 3)];
  total += a[advance(8 * i, 6)];
  out[i] = total;
}

// Constructors and destructors that no statement names.

__device__ int census[32];
struct Citizen {
  int age;
  __device__ Citizen() : age(0) { census[4 * threadIdx.x + 2] += 1; }
};
__global__ void arrayFiller(int *out) {
  int i = threadIdx.x;
  int total = census[4 * i] + census[4 * i + 1];
  Citizen family[3] = {};
  total += census[4 * i + 2] + census[4 * i + 3];
  out[i] = total + family[0].age;
}

struct CopyOnExit {
  int *to, *from;
  __device__ ~CopyOnExit() { *to = *from; }
};
__global__ void endOfIf(int *out, int *a, int choice) {
  int i = threadIdx.x;
  if (CopyOnExit copy{out + i, a + 4 * i + 1}; choice) {
    a[4 * i] = 10;
    a[4 * i + 1] = 11;
  } else {
    a[4 * i] = 20;
    a[4 * i + 1] = 21;
  }
  a[4 * i + 2] = 2;
  a[4 * i + 3] = 3;
}

// These are still rewritten.

__device__ void twice(float &x) { x *= 2; }
__global__ void plainReference(float *a) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k)
    twice(a[4 * i + k]);
}

__device__ int offsetOf(const int &row, int column) {
  int start = 4 * row;
  return start + column;
}
__global__ void plainCallee(float *out, const float *a) {
  int i = threadIdx.x;
  out[i] = a[offsetOf(i, 0)] + a[offsetOf(i, 1)] + a[offsetOf(i, 2)] + a[offsetOf(i, 3)];
}

struct Gain {
  float factor;
  __device__ Gain(float half) : factor(2 * half) {}
};
__global__ void plainObject(float *out, const float *a) {
  int i = threadIdx.x;
  float front = a[4 * i] + a[4 * i + 1];
  Gain gain(front);
  out[i] = gain.factor * (a[4 * i + 2] + a[4 * i + 3]);
}

int main() {
  storedInLoop<<<1, 8>>>(buffer<float>(8), buffer<Rotor>(8));
  checkpoint("store-in-loop");
  localOnOneBranch<<<1, 8>>>(buffer<float>(8), buffer<float>(32), opaque(1));
  checkpoint("merged-pointer");
  keptAddress<<<1, 8>>>(buffer<float>(8), buffer<float>(36));
  checkpoint("const-reference");
  localOfEarlierCall<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  checkpoint("stale-local");
  arrayFiller<<<1, 8>>>(buffer<int>(8));
  checkpoint("array-filler");
  endOfIf<<<1, 8>>>(buffer<int>(8), buffer<int>(32), opaque(1));
  checkpoint("if-init");

  plainReference<<<1, 8>>>(buffer<float>(32));
  checkpoint("plain-reference");
  plainCallee<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("plain-callee");
  plainObject<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("plain-object");
  return finish();
}
