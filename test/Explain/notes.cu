// -explain gives each group's stride, use of a sector and alignment.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain %s -- | FileCheck %s
// RUN: %cuda-vectorize %s -- | FileCheck %s --check-prefix=QUIET \
// RUN:   --implicit-check-not='left alone' --implicit-check-not='per sector'
// QUIET: warning:

struct Point {
  float x, y, z;
};

// CHECK: note: stride 8 bytes{{.*}} 32 of 32 bytes{{.*}} 0 modulo 4 (proved)
// CHECK: note: the launch {{.*}}adds 'n'
static __global__ void shifted(float *out) {
  int i = threadIdx.x;
  out[2 * i] = 1;
  out[2 * i + 1] = 2;
}

// CHECK: note: stride 32 bytes{{.*}} 4 of 32 bytes{{.*}} 4 modulo 32 (proved)
// CHECK: note: {{.*}}cudaMalloc
static __global__ void allocated(float *out) {
  int i = threadIdx.x;
  out[8 * i + 1] = 1;
}

// CHECK: note: stride 4 bytes{{.*}} 32 of 32 bytes{{.*}} alignment unknown
// CHECK: note: other files may use 'coalesced'
__global__ void coalesced(float *out) {
  out[threadIdx.x] = 1;
}

// CHECK: note: stride 0 {{.*}} 4 of 32 bytes
__global__ void uniform(float *out) {
  out[blockIdx.x] = 1;
}

// CHECK: note: run-time stride{{.*}} 8 of 32 bytes
__global__ void pitched(double *out, int pitch) {
  out[threadIdx.x * pitch] = 1;
}

// CHECK: note: stride 12 bytes
// CHECK: note: 'Point' {{.*}}padded to 16
__global__ void points(Point *out, Point p) {
  out[threadIdx.x] = p;
}

void launch(int n) {
  float *data;
  cudaMalloc(&data, 4096);
  shifted<<<1, 32>>>(data + n);
  allocated<<<1, 32>>>(data);
}
