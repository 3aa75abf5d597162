// Another build has uses of a pointer or a kernel that leave no trace in this one.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER -style=cast --wide=only-read --wide=field-ahead
// RUN: %cuda-vectorize -style=cast %s -- -I%harness -DNDEBUG | FileCheck %s \
// RUN:   --implicit-check-not="alignment is proved"
// RUN: %compare-on-cpu %s --rebuild=-DOTHER -checks=cuda-vectorize-widen --wide=widened

#include "harness.h"
#include <cassert>
#include <cstdio>

#ifdef OTHER
#define SKIP_TAG(p) p += 1
#define SKIP_PAD(p) ++p
#define IF_OTHER(...) __VA_ARGS__
#define LOG(format, ...) fprintf(stderr, format, ##__VA_ARGS__)
#define RESTRICT __restrict__
#else
#define SKIP_TAG(p)
#define SKIP_PAD(p) (void)p
#define IF_OTHER(...)
#define LOG(...)
#define RESTRICT
#endif
#define PREPARE(p) do { SKIP_TAG(p); } while (0)
#define CHECK(call) do { if (call) LOG("%s\n", #call); } while (0)

struct Options {
  int lead;
#ifdef OTHER
  int verbose;
#endif
  int border, repeat;
};
static const int header = 4
#ifdef OTHER
                          + 1
#endif
    ;

static __global__ void moved(int *a) {
  for (int c = 0; c < 4; ++c)
    a[4 * threadIdx.x + c] += 1;
}
static __global__ void padded(int *a) {
  for (int c = 0; c < 4; ++c)
    a[4 * threadIdx.x + c] += 2;
}
static __global__ void wrapped(int *a) {
  for (int c = 0; c < 4; ++c)
    a[4 * threadIdx.x + c] += 3;
}
static __global__ void relaunched(int *a) {
  for (int c = 0; c < 4; ++c)
    a[4 * threadIdx.x + c] += 4;
}
static __global__ void extended(int *a) {
  for (int c = 0; c < 4; ++c)
    a[4 * threadIdx.x + c] += 5;
}
static __global__ void byField(int *a) {
  for (int c = 0; c < 4; ++c)
    a[4 * threadIdx.x + c] += 6;
}
static __global__ void byGlobal(int *a) {
  for (int c = 0; c < 4; ++c)
    a[4 * threadIdx.x + c] += 7;
}
// CHECK-COUNT-2: alignment is proved
static __global__ void byLead(int *a) {
  for (int c = 0; c < 4; ++c)
    a[4 * threadIdx.x + c] += 8;
}
static __global__ void logged(int *a) {
  for (int c = 0; c < 4; ++c)
    a[4 * threadIdx.x + c] += 9;
}

static __global__ void twice(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}
static __global__ void thrice(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
}

static int *allocate() {
  int *made;
  CHECK(cudaMalloc(&made, 256));
  track(made, 256);
  return made;
}

static void launchExtended() { extended<<<1, 8>>>(allocate() + 4 IF_OTHER(+1)); }

int main() {
  int *a = allocate(), *b = allocate(), *c = allocate(), *d = allocate();
  SKIP_TAG(a);
  moved<<<1, 8>>>(a);
  SKIP_PAD(b);
  padded<<<1, 8>>>(b);
  PREPARE(c);
  wrapped<<<1, 8>>>(c);
  relaunched<<<1, 8>>>(d);
  IF_OTHER(relaunched<<<1, 8>>>(d + 1));
  launchExtended();
  Options options = {4, 4, 1};
  byField<<<1, 8>>>(allocate() + options.border);
  byGlobal<<<1, 8>>>(allocate() + header);
  checkpoint("unseen");

  byLead<<<1, 8>>>(allocate() + options.lead);
  checkpoint("field-ahead");
  int *RESTRICT fresh = allocate();
  int *kept = fresh;
  int skip = 4;
  assert(kept && skip > 0);
  if (!kept)
    LOG("%p %d\n", (void *)kept, skip);
  logged<<<1, 8>>>(kept + skip);
  checkpoint("only-read");

  int n = opaque(1024);
  float *x = buffer<float>(n), *y = buffer<float>(n);
  twice<<<(n + 63) / 64, 64>>>(x, y, n);
  IF_OTHER(twice<<<(n + 63) / 64, 64>>>(y, x, n));
  checkpoint("launched-again");
  thrice<<<(n + 63) / 64, 64>>>(buffer<float>(n), buffer<float>(n), n);
  checkpoint("widened");
  return finish();
}
