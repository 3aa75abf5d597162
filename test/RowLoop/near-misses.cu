// Loops that must stay as they are, each with its reason.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- | FileCheck %s --implicit-check-not=warning:
// RUN: diff %s %t/fixed.cu

__global__ void earlyExit(int *out, const float *a, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < n; ++j) {
    // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}break
    if (a[i * n + j] < 0)
      break;
    out[i] = j;
  }
}

__global__ void carried(float *a, int n) {
  int i = threadIdx.x;
  for (int j = 1; j < n; ++j)
    // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}depend on another
    a[i * n + j] += a[i * n + j - 1];
}

__global__ void column(float *y, const float *a, int n) {
  int i = threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j)
    // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}coalesced
    sum += a[j * n + i];
  y[i] = sum;
}

__global__ void sharedRow(float *y, const float *x, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j)
    // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}share this row
    sum += x[j];
  y[threadIdx.x] = sum;
}

__global__ void conditionalStore(float *a, int n, int skip) {
  int i = threadIdx.x;
  for (int j = 0; j < n; ++j)
    if (j != skip)
      // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}condition
      a[i * n + j] = 0;
}

__global__ void everyOther(float *a, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < n; j += 2)
    // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}no neighbouring element
    a[i * n + j] = 0;
}

__global__ void movingBound(int *a, const int *length, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < length[i]; ++j)
    // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}bound may change
    a[i * n + j] = 0;
}

__global__ void barrier(float *a, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < n; ++j) {
    // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}a barrier
    a[i * n + j] = 0;
    __syncthreads();
  }
}

__global__ void wideElements(float4 *a, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < n; ++j)
    // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}128-bit
    a[i * n + j] = make_float4(0, 0, 0, 0);
}

__global__ void pooling(float *out, const float *image, int width, int step,
                        int size) {
  int x = threadIdx.x;
  float most = 0;
  for (int r = 0; r < size; ++r)
    for (int c = 0; c < size; ++c)
      // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}line of a window
      most = fmaxf(most, image[r * width + x * step + c]);
  out[x] = most;
}

// `last + 1` is not computed in the type of `j`.
__global__ void inclusiveOfAnotherType(float *a, long pitch, unsigned last) {
  for (int j = 0; j <= last; ++j)
    // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}does more than count
    a[threadIdx.x * pitch + j] = 0;
}

__global__ void counterOfOuterLoop(float *a, int n) {
  int j;
  for (j = 0; j < 2 * n; j += 2)
    for (j = 0; j < n; ++j)
      // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}may be used after the loop
      a[threadIdx.x * n + j] = 0;
}

// A call may change the view, but is unlikely to give each thread another row.
struct Picks {
  const int *at;
  __device__ const int &operator()(int i) const { return at[i]; }
};
__global__ void sharedView(int *out, const int *given, int count, int n) {
  Picks picks{given};
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    int total = j;
    for (int p = 0; p < count; ++p)
      // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}share this row
      total ^= picks(p) + p;
    out[j] = total;
    __syncwarp();
  }
}
