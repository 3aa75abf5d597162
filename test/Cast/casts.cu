// -style=cast: built-in vector types and in-line checks, with no header.
// REQUIRES: nvcc
// RUN: %fix-copy -style=cast -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT --implicit-check-not=cuvec
// RUN: not ls %t/cuvec.cuh
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %ptx-widths %clang-cuda -S -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -style=cast --wide=guarded --wide=alternating \
// RUN:   --wide=loop --wide=shorts --wide=proved --narrow=misaligned

#include "harness.h"

struct Mixed {
  float weight;
  int id;
  short a, b;
  unsigned flags;
};

// DIAG: warning: 4 x 32-bit loads -> 1 x 128-bit{{.*}}proved
// PTX-DAG: proved: loads 32 -> 128, stores 32 -> 128
// TEXT:      const float4 in4 = *reinterpret_cast<const float4 *>(in + 4 * i);
// TEXT-NEXT: float4 out4;
// TEXT-NEXT: out4.x = in4.w;
// TEXT-NEXT: out4.y = in4.z;
// TEXT-NEXT: out4.z = in4.y;
// TEXT-NEXT: out4.w = in4.x;
// TEXT-NEXT: *reinterpret_cast<float4 *>(out + 4 * i) = out4;
static __global__ void proved(float *out, const float *in) {
  int i = threadIdx.x;
  out[4 * i] = in[4 * i + 3];
  out[4 * i + 1] = in[4 * i + 2];
  out[4 * i + 2] = in[4 * i + 1];
  out[4 * i + 3] = in[4 * i];
}

// DIAG: warning: 2 x 64-bit loads -> 1 x 128-bit{{.*}}guarded
// TEXT:      if (reinterpret_cast<size_t>([[AT:.*]]) % 16 == 0)
// TEXT-NEXT:   in2 = *reinterpret_cast<const double2 *>([[AT]]);
// TEXT:      double low = in2.x, high = in2.y;
__global__ void guarded(double *out, const double *in) {
  int i = threadIdx.x;
  double low = in[2 * i], high = in[2 * i + 1];
  out[2 * i] = high;
  out[2 * i + 1] = low;
}

// The statements are written once, for both paths.
// TEXT:     out4[3] = in4[3] + 4;
// TEXT-NOT: [3] + 4;
// TEXT:     reinterpret_cast<const int4 *>
__global__ void alternating(int *out, const int *in) {
  int i = threadIdx.x;
  out[4 * i] = in[4 * i] + 1;
  out[4 * i + 1] = in[4 * i + 1] + 2;
  out[4 * i + 2] = in[4 * i + 2] + 3;
  out[4 * i + 3] = in[4 * i + 3] + 4;
}

// PTX-DAG: loop: loads 32 -> 128, stores 32 -> 128
__global__ void loop(float *out, const float *in) {
  int i = threadIdx.x;
  for (int k = 0; k < 8; ++k)
    out[8 * i + k] = in[8 * i + k] * k;
}

// TEXT: reinterpret_cast<const short4 *>
__global__ void shorts(short *out, const short *in) {
  int i = threadIdx.x;
  out[i] = in[4 * i] ^ in[4 * i + 1] ^ in[4 * i + 2] ^ in[4 * i + 3];
}

// A vector type would break strict aliasing here.
// TEXT: struct alignas(16) {{.*}} { Mixed value; }
__global__ void record(Mixed *out, const Mixed *in) {
  int i = threadIdx.x;
  Mixed m = in[i];
  m.id += m.a;
  out[i] = m;
}

// DIAG: warning: {{.*}}not with -style=cast{{.*}}[cuda-vectorize-row-loop]
// PTX-DAG: row: loads 32 -> 32, stores 32 -> 32
// TEXT: sum += a[threadIdx.x * size_t(n) + j];
__global__ void row(float *y, const float *a, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += a[threadIdx.x * size_t(n) + j];
  y[threadIdx.x] = sum;
}

// DIAG: warning: {{.*}}not with -style=cast{{.*}}wrap
// PTX-DAG: wrapping: loads 32 -> 32, stores 32 -> 32
// TEXT: in[u] + in[u + 1] + in[u + 2] + in[u + 3];
__global__ void wrapping(float *out, const float *in, unsigned start) {
  unsigned u = start + 4 * threadIdx.x;
  out[threadIdx.x] = in[u] + in[u + 1] + in[u + 2] + in[u + 3];
}

constexpr int Threads = 3;

template <class T>
void sweep(const char *label, void (*kernel)(T *, const T *), int count) {
  const size_t bytes = Threads * count * sizeof(T);
  for (int to = 0; to < 16; to += alignof(T))
    for (int from = 0; from < 16; from += alignof(T))
      kernel<<<1, Threads>>>((T *)allocate(bytes, to),
                             (T *)allocate(bytes, from));
  checkpoint(label);
  for (int to = 0; to <= 2 * count; ++to) {
    T *shared = buffer<T>(3 * count);
    kernel<<<1, 1>>>(shared + to, shared + count);
  }
  checkpoint("overlaps");
}

int main() {
  sweep("guarded", guarded, 2);
  sweep("alternating", alternating, 4);
  sweep("loop", loop, 8);
  sweep("shorts", shorts, 4);
  sweep("record", record, 1);
  alternating<<<1, 2>>>(buffer<int>(8, 1), buffer<int>(8));
  checkpoint("misaligned");

  float *out, *in;
  cudaMalloc(&out, 64);
  cudaMalloc(&in, 64);
  track(out, 64);
  track(in, 64);
  proved<<<1, 4>>>(out, in);
  checkpoint("proved");
  return finish();
}
