// An alias for a number, which another build leaves out. The name then finds a
// class that asks which thread it runs in.
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow
// RUN: %cuda-vectorize %s -- -I%harness 2>&1 | FileCheck %s --implicit-check-not=warning:

#include "harness.h"

struct Noisy {
  short value;
  __device__ Noisy(short x) : value(x + threadIdx.x) {}
  __device__ operator short() const { return value; }
};

template <class T> struct Trait { using Wide = T; };
template <class T> struct Sum { using Total = T; };
struct Base { using Inherited = Noisy; };
struct Heir : Base {
#ifndef OTHER
  using Inherited = short;
#endif
};
using Outer = Noisy;
namespace inner {
#ifndef OTHER
using Outer = short;
#endif
__global__ void byNamespace(short *out, const short *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = Outer(in[j]);
}
} // namespace inner
#ifndef OTHER
template <> struct Trait<Noisy> { using Wide = short; };
template <> struct Sum<short> { using Total = int; };
#endif

__global__ void byTemplate(short *out, const short *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = Trait<Noisy>::Wide(in[j]);
}
__global__ void byBase(short *out, const short *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = Heir::Inherited(in[j]);
}
__global__ void staysNumber(short *out, const short *in, int n) {
  // CHECK: [[@LINE+2]]:{{.*}}warning:
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = Sum<short>::Total(in[j]);
}

int main() {
  const int n = opaque(1024);
  inner::byNamespace<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  byTemplate<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  byBase<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  staysNumber<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  return finish();
}
