// Records that must stay as they are, each with its reason.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- | FileCheck %s --implicit-check-not=warning:
// RUN: diff %s %t/fixed.cu

struct Point {
  float x, y, z;
};
struct Quad {
  float a, b, c, d;
};
struct Padded {
  char tag;
  int value;
};
struct Bits {
  unsigned low : 4, high : 28;
  unsigned rest;
};
struct alignas(16) Aligned {
  float a, b, c, d;
};
struct Shape {
  __device__ virtual float area() const;
  float width, height;
};

__device__ void keep(Quad *q);

__global__ void twelveBytes(Point *out, const Point *in) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}12 bytes
  out[threadIdx.x] = in[threadIdx.x];
}

__global__ void alreadyAligned(Aligned *out, const Aligned *in) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}already 128-bit
  out[threadIdx.x] = in[threadIdx.x];
}

__global__ void gapBetweenFields(Quad *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}do not fill
  out[threadIdx.x].a = 1;
  out[threadIdx.x].c = 2;
}

__global__ void straddlingFields(Quad *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}do not fill
  out[threadIdx.x].b = 1;
  out[threadIdx.x].c = 2;
}

__global__ void padding(Padded *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}{{do not fill|padding}}
  out[threadIdx.x].tag = 1;
  out[threadIdx.x].value = 2;
}

__global__ void bitFields(Bits *out) {
  out[threadIdx.x].low = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}{{share a wide access|bit-field}}
  out[threadIdx.x].rest = 2;
}

__global__ void virtualMembers(Shape *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}virtual
  out[threadIdx.x].width = 1;
  out[threadIdx.x].height = 2;
}

__global__ void conditionalField(Quad *out, bool both) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}condition
  out[threadIdx.x].a = 1;
  if (both)
    out[threadIdx.x].b = 2;
}

__global__ void escapes(Quad *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}a call
  out[threadIdx.x].a = 1;
  keep(&out[threadIdx.x]);
  out[threadIdx.x].b = 2;
}

__global__ void volatileRecord(volatile Quad *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}volatile
  out[threadIdx.x].a = 1;
  out[threadIdx.x].b = 2;
}

#define MOVE(i) out[i] = in[i]
__global__ void macroBody(Quad *out, const Quad *in) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}macro
  MOVE(threadIdx.x);
}

__global__ void braced(Quad *out, Quad value) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}another type
  out[threadIdx.x] = {value};
}
