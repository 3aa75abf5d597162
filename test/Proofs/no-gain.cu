// Where every launch is in sight, its constants can show that a fix would not
// gain. One other launch is enough to keep the fix.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain %s -- | FileCheck %s --implicit-check-not=warning:
// RUN: mkdir -p %t && sed 's/a, [37]); .. Again/a, 128);/' %s > %t/other.cu
// RUN: %cuda-vectorize %t/other.cu -- | FileCheck %s --check-prefix=OTHER

static __global__ void shortRows(float *y, const float *a, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j)
    // CHECK: :[[@LINE+2]]:{{.*}} remark: {{.*}}too short to gain
    // OTHER: :[[@LINE+1]]:{{.*}} warning:
    sum += a[int(threadIdx.x) * n + j];
  y[threadIdx.x] = sum;
}

static __global__ void oddPitch(float *a, int pitch) {
  for (int k = 0; k < 4; ++k)
    // CHECK: :[[@LINE+2]]:{{.*}} remark: {{.*}}some threads misaligned
    // OTHER: :[[@LINE+1]]:{{.*}} warning:
    a[int(threadIdx.x) * pitch + k] = 0;
}

void launch(float *y, float *a) {
  shortRows<<<1, 64>>>(y, a, 3);
  oddPitch<<<1, 64>>>(a, 7);
}

void launchAgain(float *y, float *a) {
  shortRows<<<1, 64>>>(y, a, 3); // Again
  oddPitch<<<1, 64>>>(a, 7); // Again
}
