// RUN: %cuda-vectorize %s -- 2>&1 | FileCheck %s --implicit-check-not=warning:

__global__ void clear(float *v) {
  // CHECK: :[[@LINE+1]]:3: warning: 'float4' needs 16-byte alignment, but this pointer is off by 8 bytes [cuda-vectorize-misaligned-cast]
  reinterpret_cast<float4 *>(v)[threadIdx.x] = {};
}

void launch(float *v) {
  // CHECK: :[[@LINE+1]]:{{.*}} note: the launch here passes 'v'
  clear<<<1, 32>>>(v);
}

void shifted() {
  float *v;
  cudaMalloc(&v, 1024);
  launch(v);
  // CHECK: :[[@LINE+2]]:{{.*}} note: the call here adds '130'
  // CHECK: :[[@LINE-3]]:{{.*}} note: allocated by cudaMalloc here
  launch(v + 130);
}

__global__ void clearRows(float *v, int pitch) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} can be off by 12 bytes
  *(float4 *)(v + blockIdx.x * pitch) = {};
}

__global__ void checked(float *v) {
  if (reinterpret_cast<size_t>(v) % 16 == 0)
    reinterpret_cast<float4 *>(v)[threadIdx.x] = {};
}

__global__ void neverLaunched(float *v) { *(float4 *)(v + 1) = {}; }

void others() {
  float *v;
  cudaMalloc(&v, 4096);
  // CHECK: :[[@LINE+1]]:{{.*}} note: the launch here passes '127'
  clearRows<<<8, 1>>>(v, 127);
  checked<<<1, 32>>>(v + 1);
}
