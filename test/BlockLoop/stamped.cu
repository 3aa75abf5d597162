// Kernels that a macro stamps out are edited in its definition.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -checks=cuda-vectorize-widen -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=unary --narrow=others

#include "harness.h"

// TEXT:      #define UNARY(
// TEXT:      cuvec::only_if(in, cuvec::reads(in)){{.*}}\
// TEXT:      .share(cuvec::in_grid(),{{.*}}\
// TEXT:      TYPE x = in ? *in_i : out_i;{{ *}}\
// TEXT-NEXT: out_i = VALUE;{{ *}}\
// TEXT-NEXT: });{{ *}}\
// PTX-DAG: negate: loads 32 -> 128, stores 32 -> 128
// PTX-DAG: number: loads 16 -> 128, stores 16 -> 128
#define UNARY(TYPE, NAME, VALUE)                                               \
  __global__ void NAME(TYPE *out, const TYPE *in, int n) {                     \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;                 \
         i += blockDim.x * gridDim.x) {                                        \
      TYPE x = in ? in[i] : out[i];                                            \
      out[i] = VALUE;                                                          \
    }                                                                          \
  }
UNARY(float, negate, -x)
UNARY(short, number, x ^ i)
UNARY(double, twice, 2 * x)

// TEXT:     #define ONE_DIFFERS(
// TEXT-NOT: cuvec::
// DIAG-DAG: :[[@LINE+3]]:{{.*}} remark: {{.*}}a warp intrinsic
#define ONE_DIFFERS(NAME, VALUE)                                               \
  __global__ void NAME(float *out, const float *in, int n) {                   \
    for (int i = threadIdx.x; i < n; i += blockDim.x)                          \
      out[i] = in[i] + VALUE;                                                  \
  }
ONE_DIFFERS(plain, 1)
ONE_DIFFERS(shuffles, __shfl_sync(~0u, i, 0))

// DIAG-DAG: :[[@LINE+4]]:{{.*}} remark: {{.*}}also expanded where
#define ONE_IS_SKIPPED(NAME, VALUE)                                            \
  __global__ void NAME(float *out, const float *in, int n) {                   \
    for (int i = threadIdx.x; i < n; i += blockDim.x)                          \
      out[i] = in[i] + VALUE;                                                  \
  }
ONE_IS_SKIPPED(seen, 1)
#ifdef OTHER
ONE_IS_SKIPPED(unseen, threadIdx.x)
#endif

// TEXT-LABEL: int main(
// TEXT: negate<<<cuvec::thin(12, 16), 32>>>
// TEXT: number<<<cuvec::thin(7, 16), 32>>>
// TEXT: plain<<<1, 32>>>
int main() {
  negate<<<12, 32>>>(buffer<float>(380), buffer<float>(380), 380);
  negate<<<12, 32>>>(buffer<float>(380), nullptr, 380);
  // The same thread reads what it wrote, before and after.
  float *both = buffer<float>(3 * 384);
  negate<<<12, 32>>>(both + 384, both, 2 * 384);
  number<<<7, 32>>>(buffer<short>(1001, 3), buffer<short>(1001, 3), 1001);
  twice<<<2, 32>>>(buffer<double>(301), buffer<double>(301), 301);
  checkpoint("unary");
  plain<<<1, 32>>>(buffer<float>(256), buffer<float>(256), 256);
  checkpoint("others");
  return finish();
}
