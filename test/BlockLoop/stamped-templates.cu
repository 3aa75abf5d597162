// A macro that stamps out templates is edited if each has an instantiation.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=unary --narrow=others
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow -whole-program

#include "harness.h"

// TEXT:      #define UNARY(
// TEXT:      cuvec::if_numbers<T>()
// TEXT:      const T x = in_i;{{ *}}\
// PTX-DAG: negate{{.*}}: loads 16 -> 128, stores 16 -> 128
#define UNARY(NAME, VALUE)                                                     \
  template <class T> __global__ void NAME(T *out, const T *in, int n) {        \
    for (int i = threadIdx.x; i < n; i += blockDim.x) {                        \
      const T x = in[i];                                                       \
      out[i] = VALUE;                                                          \
    }                                                                          \
  }
UNARY(negate, -x)
UNARY(twice, x + x)

// TEXT:     #define ONE_IS_UNUSED(
// TEXT-NOT: cuvec::
// DIAG-DAG: :[[@LINE+4]]:{{.*}} remark: {{.*}}also expanded where
#define ONE_IS_UNUSED(NAME, VALUE)                                             \
  template <class T> __global__ void NAME(T *out, const T *in, int n) {        \
    for (int i = threadIdx.x; i < n; i += blockDim.x)                          \
      out[i] = in[i] + VALUE;                                                  \
  }
ONE_IS_UNUSED(used, 1)
ONE_IS_UNUSED(unused, threadIdx.x)

#define ONE_DIFFERS(NAME, INDEX)                                               \
  template <class T> __global__ void NAME(T *out, const T *in, int n) {        \
    for (int i = threadIdx.x; i < n; i += blockDim.x)                          \
      out[i] = in[i] + in[INDEX];                                              \
  }
ONE_DIFFERS(byFirst, 0)
ONE_DIFFERS(byLane, threadIdx.x)

// A guard on `T` would ask about the macro's argument.
#define HIDES_TYPE(HEAD, NAME, PARAMETERS, T)                                  \
  HEAD __global__ void NAME PARAMETERS {                                       \
    for (int i = threadIdx.x; i < T(n); i += blockDim.x)                       \
      out[i] = in[i];                                                          \
  }
HIDES_TYPE(template <class T>, copy, (T *out, const T *in, int n), int)

// TEXT-LABEL: struct Positive
struct Positive {
  short value;
  __device__ Positive operator-() const { return {short(-value)}; }
  __device__ void operator=(const Positive &other) {
    if (other.value > 0)
      value = other.value;
  }
};

int main() {
  const int n = opaque(1000);
  negate<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  twice<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  twice<<<1, 32>>>(buffer<double>(n), buffer<double>(n), n);
  checkpoint("unary");
  used<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  byFirst<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  byLane<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  copy<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
#ifdef OTHER
  unused<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  negate<<<1, 32>>>((Positive *)buffer<short>(n), (Positive *)buffer<short>(n), n);
#endif
  checkpoint("others");
  return finish();
}
