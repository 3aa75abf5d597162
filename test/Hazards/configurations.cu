// The tool sees one configuration, and its edits are built in another.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --rebuild=-DTAPS=8 --rebuild=-DBORDER=1 \
// RUN:   --both=-DSAMPLE=float --rebuild=-USAMPLE --rebuild=-DSAMPLE=short \
// RUN:   --wide=same-branch --wide=real --wide=constexpr-width --wide=proved
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --rebuild=-DTAPS=8 --rebuild=-DBORDER=1 \
// RUN:   --both=-DSAMPLE=float --rebuild=-USAMPLE --rebuild=-DSAMPLE=short \
// RUN:   -style=cast --wide=same-branch --wide=proved

#include "harness.h"

#ifndef TAPS
#define TAPS 4
#endif
#ifndef BORDER
#define BORDER 4
#endif

// Functions, types and constants that the configuration chooses.

struct Packed {
  static __device__ int place(int i, int c, int) { return 4 * i + c; }
};
struct Planes {
  static __device__ int place(int i, int c, int n) { return c * n + i; }
};
#ifdef OTHER
__device__ int slot(int i, int c, int n) { return c * n + i; }
__device__ void meet() { __syncthreads(); }
using Storage = Planes;
constexpr int Partner = 1;
#else
__device__ int slot(int i, int c, int) { return 4 * i + c; }
__device__ void meet() {}
using Storage = Packed;
constexpr int Partner = 0;
#endif

__global__ void byFunction(float *out, const float *in, int n) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c)
    total += in[slot(i, c, n)];
  out[i] = total;
}

__global__ void byAlias(float *out, const float *in, int n) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c)
    total += in[Storage::place(i, c, n)];
  out[i] = total;
}

__global__ void acrossBarrier(float *out, float *mail, int partner) {
  int i = threadIdx.x;
  mail[4 * (i ^ partner) + 3] = i;
  float early = mail[4 * i] + mail[4 * i + 1];
  meet();
  out[i] = early + mail[4 * i + 2] + mail[4 * i + 3];
}

__host__ __device__ constexpr int taps() { return TAPS; }
__global__ void byConstexprFunction(int *out) {
  int i = threadIdx.x;
  for (int k = 0; k < taps(); ++k)
    out[taps() * i + k] = k;
}

enum Channel {
  Red,
  Green,
  Blue,
#ifdef OTHER
  Infrared,
#endif
  Alpha,
  Channels
};
__global__ void byEnumerator(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = in[Channels * i + Alpha] *
           (in[Channels * i + Red] + in[Channels * i + Green] + in[Channels * i + Blue]);
}

// Each of these kernels gets an aligned pointer in the tool's configuration only.

static __global__ void afterField(int *a) {
  for (int k = 0; k < 4; ++k)
    a[4 * threadIdx.x + k] += 1;
}
static __global__ void afterSamples(int *a) {
  for (int k = 0; k < 4; ++k)
    a[4 * threadIdx.x + k] += 2;
}
static __global__ void afterChannels(int *a) {
  for (int k = 0; k < 4; ++k)
    a[4 * threadIdx.x + k] += 3;
}
static __global__ void afterBranch(int *a) {
  for (int k = 0; k < 4; ++k)
    a[4 * threadIdx.x + k] += 4;
}

struct Bordered {
  int border[BORDER];
  int inner[32];
};
template <int Border> static void launchInside(int *a) {
  if constexpr (Border == 4)
    afterBranch<<<1, 8>>>(a + 4);
  else
    afterBranch<<<1, 8>>>(a + 1);
}

// These are still rewritten.

#ifndef WITHOUT_TOTALS
__device__ int lane(int i, int c) { return 4 * i + c; }
__global__ void besideItsHelper(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = in[lane(i, 0)] + in[lane(i, 1)] + in[lane(i, 2)] + in[lane(i, 3)];
}
#endif

#ifdef OTHER
typedef double REAL;
#else
typedef float REAL;
#endif
__global__ void halve(REAL *a) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k)
    a[4 * i + k] /= 2;
}

constexpr int Width = TAPS;
__global__ void byConstant(int *out) {
  int i = threadIdx.x;
  for (int k = 0; k < Width; ++k)
    out[Width * i + k] = k;
}

static __global__ void afterConstant(int *a) {
  for (int k = 0; k < 4; ++k)
    a[4 * threadIdx.x + k] += 5;
}

#define ALLOCATE(name, bytes)                                                  \
  cudaMalloc(&name, bytes);                                                    \
  track(name, bytes)

int main() {
  byFunction<<<1, 8>>>(buffer<float>(8), buffer<float>(32), opaque(8));
  checkpoint("function");
  byAlias<<<1, 8>>>(buffer<float>(8), buffer<float>(32), opaque(8));
  checkpoint("alias");
  acrossBarrier<<<1, 8>>>(buffer<float>(8), buffer<float>(32), Partner);
  checkpoint("barrier");
  byConstexprFunction<<<1, 8>>>(buffer<int>(8 * TAPS));
  checkpoint("constexpr-function");
  byEnumerator<<<1, 8>>>(buffer<float>(8), buffer<float>(8 * Channels));
  checkpoint("enumerator");

  Bordered *bordered;
  ALLOCATE(bordered, sizeof(Bordered));
  afterField<<<1, 8>>>(bordered->inner);
  checkpoint("proof-by-layout");
  SAMPLE *samples;
  ALLOCATE(samples, 256);
  afterSamples<<<1, 8>>>((int *)(samples + 4));
  checkpoint("proof-by-type");
  int *channels;
  ALLOCATE(channels, 256);
  afterChannels<<<1, 8>>>(channels + Channels);
  checkpoint("proof-by-enumerator");
  int *branched;
  ALLOCATE(branched, 256);
  launchInside<BORDER>(branched);
  checkpoint("proof-by-branch");

  besideItsHelper<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("same-branch");
  halve<<<1, 8>>>(buffer<REAL>(32));
  checkpoint("real");
  byConstant<<<1, 8>>>(buffer<int>(8 * Width));
  checkpoint("constexpr-width");
  int *fixed;
  ALLOCATE(fixed, 256);
  afterConstant<<<1, 8>>>(fixed + 4);
  checkpoint("proved");
  return finish();
}
