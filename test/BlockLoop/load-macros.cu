// A macro that is `__ldg` in this build and a plain load in another is a load.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=gated --maybe-narrow
// RUN: %compare-on-cpu %s --rebuild=-DPORTABLE --maybe-narrow

#include "harness.h"

#ifndef PORTABLE
#define LOAD(p) __ldg(p)
#define LOAD_OR_NEXT(p) __ldg(p)
#define LOAD_OR_FIRST(p) __ldg(p)
#else
#define LOAD(address) *(address)
#define LOAD_OR_NEXT(p) *((p) + 1)
#define LOAD_OR_FIRST(p) *p
#endif

// TEXT-LABEL: void gated(
// TEXT:      cuvec::read_only
// TEXT-NOT:  LOAD
// PTX-DAG: gated: loads 16 -> 128, stores 16 -> 128
__global__ void gated(short *__restrict__ out, const short *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    const short x = LOAD(&in[j]);
    out[j] = x + LOAD(in + n + j);
  }
}

// TEXT-LABEL: void shifted(
// TEXT:      LOAD_OR_NEXT(&in[j])
// TEXT:      LOAD_OR_FIRST(in + j)
// DIAG: :[[@LINE+2]]:{{.*}} remark: this loop is left alone
__global__ void shifted(short *__restrict__ out, const short *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = LOAD_OR_NEXT(&in[j]);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[n + j] = LOAD_OR_FIRST(in + j);
}

// The plain load is an lvalue.
__device__ short pick(const short &x) { return x; }
__device__ short pick(short &&x) { return x + 1; }
// TEXT-LABEL: void picked(
// TEXT:      pick(LOAD(
__global__ void picked(short *__restrict__ out, const short *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = pick(LOAD(&in[j]));
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[n + j] = pick(n > 9 ? __ldg(&in[j]) : short(0)) + pick(((void)0, __ldg(&in[j])));
  for (int j = threadIdx.x; j < n / 2; j += blockDim.x)
    out[2 * n + j] = pick(__ldg((const short2 *)in + j).x);
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    auto &&element = LOAD(&in[j]);
    out[3 * n + j] = &element == in + 7;
  }
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[4 * n + j] = &static_cast<const short &>(LOAD(&in[j])) == in + 7;
}

__device__ void touch(short &&, short *) {}
__device__ void touch(const short &x, short *element) { *element += x; }
__global__ void touched(short *__restrict__ out, const short *__restrict__ in) {
  const int i = 4 * threadIdx.x;
  out[i] = 1;
  out[i + 1] = 2;
  touch(LOAD(&in[i]), &out[i + 1]);
  out[i + 2] = 3;
  out[i + 3] = 4;
}

// A copy converts to `int`, where the element itself would bind.
__device__ short convert(int x) { return x; }
__device__ short convert(short &x) { return x + threadIdx.x; }
__global__ void converted(short *__restrict__ out, short *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = convert(__ldg(&in[j]));
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[n + j] = convert(LOAD(&in[j]));
}

__global__ void typed(short *__restrict__ out, short *__restrict__ in) {
  using Loaded = decltype(LOAD(in));
  short lane = 1;
  Loaded alias = lane;
  alias = 0;
  const int i = 4 * threadIdx.x;
  out[i] = 1;
  out[i + lane] = 2;
  out[i + 2] = 3;
  out[i + 3] = alias;
}

int main() {
  const int n = opaque(1024);
  gated<<<1, 32>>>(buffer<short>(n), buffer<short>(2 * n), n);
  checkpoint("gated");
  shifted<<<1, 32>>>(buffer<short>(2 * n), buffer<short>(n + 1), n);
  picked<<<1, 32>>>(buffer<short>(5 * n), buffer<short>(n), n);
  converted<<<1, 32>>>(buffer<short>(2 * n), buffer<short>(n), n);
  typed<<<1, 32>>>(buffer<short>(128), buffer<short>(1));
  touched<<<1, 32>>>(buffer<short>(128), buffer<short>(128));
  checkpoint("others");
  return finish();
}
