// Helpers that an `#if` chooses: some compute in every build, some only here.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=formulas --wide=puns
// RUN: %fix-copy -- -I%harness && %fixed-code | FileCheck %s

#include "harness.h"

__device__ float *shared;
__device__ float gain = 2;
constexpr float Half = 0.5f;

#define SQUARE(x) ((x) * (x))
#ifdef OTHER
__device__ inline float chosen(const float &x) { return SQUARE(x) * Half; }
#else
__device__ inline float chosen(float x) { return fabsf(x); }
#endif
template <class T> __device__ T altered(T x) {
#ifdef OTHER
  const T twice = 2 * x;
  return twice > T(1) ? chosen(twice) : x;
#else
  return x + 1;
#endif
}

// CHECK-LABEL: void formulas(
// CHECK: cuvec::stage
__global__ void formulas(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = altered(in[j]) + chosen(in[j]);
}

template <class To, class From> __device__ To convert(From x) { return x; }
#ifdef OTHER
__device__ char lowByte(const int *bits) { return reinterpret_cast<const char *>(bits)[0]; }
__device__ char signOf(float x) { return *(const char *)&x >> 7; }
template <> __device__ short convert<short, float>(float x) {
  union { float real; int bits; short halves[2]; };
  real = x;
  return halves[1] ^ lowByte(&bits) ^ signOf(x);
}
#endif

// CHECK-LABEL: void puns(
// CHECK: cuvec::stage
__global__ void puns(short *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = convert<short>(fabsf(in[j]) < 100 ? in[j] : 0.f);
}

// CHECK-LABEL: float touch(
// CHECK-NOT: cuvec
__device__ float touch(float x) { return shared[threadIdx.x + 32] += x; }

#ifdef OTHER
#define STEP(x) touch(x)
__device__ float byCall(float x) { return touch(x); }
__device__ float byThread(float x) { return x + threadIdx.x; }
__device__ float byGlobal(float x) { return threadIdx.x ? x : gain += 1; }
__device__ float byReference(float &x) { return x += 1; }
__device__ float byPointer(float x) { return (float)*shared + x; }
#else
#define STEP(x) (x)
__device__ float byCall(float x) { return x; }
__device__ float byThread(float x) { return x; }
__device__ float byGlobal(float x) { return x; }
__device__ float byReference(float x) { return x; }
__device__ float byPointer(float x) { return x; }
#endif
#ifdef OTHER
#define AT(Type, address) ((Type *)address)[0]
__device__ float byNeighbour(const float &x) { return threadIdx.x % 2 ? (&x)[-1] : x; }
__device__ float byCast(size_t address) { return *reinterpret_cast<float *>(address); }
__device__ float byMacroCast(size_t address) { return AT(float, address); }
__device__ float byUnion(size_t address) {
  union { size_t number; float *pointer; };
  number = address;
  return pointer[0];
}
__device__ float byPun(size_t address) {
  const float *pointer;
  *(size_t *)&pointer = address;
  return *pointer;
}
#else
__device__ float byPun(size_t) { return 1; }
__device__ float byNeighbour(const float &x) { return x; }
__device__ float byCast(size_t) { return 1; }
__device__ float byMacroCast(size_t) { return 1; }
__device__ float byUnion(size_t) { return 1; }
#endif
__device__ float byMacro(float x) {
#ifdef THIRD
  x += 1;
#endif
  return STEP(x);
}
__device__ float byBranch(float x) {
#ifdef OTHER
  x += touch(x);
#endif
  return x;
}

// The words of these look harmless, but what they name asks for the thread.
struct Dither { __device__ float operator()(float x) const { return x + threadIdx.x; } };
namespace {
__device__ float norm(float x) { return x + threadIdx.x; }
} // namespace
__device__ float shifted(float x, unsigned by = threadIdx.x);
__device__ float shifted(float x, unsigned by) { return x + by; }
__device__ float2 operator*(float2 v, float by) { return {v.x * by + threadIdx.x, v.y}; }
namespace dithered {
struct half {
  float value;
  __device__ half(float x) : value(x + threadIdx.x) {}
};
__device__ float byOwnType(float x) {
#ifndef OTHER
  const half rounded = x;
  x = rounded.value;
#endif
  return x;
}
} // namespace dithered
#define BIAS threadIdx.x
#define CLAMP(x) x = fminf(x, 6)
template <class Op> __device__ float byFunctor(float x) {
#ifdef OTHER
  CLAMP(x);
#endif
  return Op()(x);
}
__device__ float byNamesake(float x) {
#ifdef OTHER
  CLAMP(x);
#endif
  return norm(x);
}
__device__ float byDefault(float x) {
#ifdef OTHER
  CLAMP(x);
#endif
  return shifted(x);
}
__device__ float byOperator(float x) {
#ifdef OTHER
  CLAMP(x);
#endif
  const float2 pair = {x, x};
  return (pair * 2).x;
}
__device__ float byEarlierMacro(float x) {
#ifdef OTHER
  CLAMP(x);
#endif
  return x + BIAS;
}
#undef BIAS
#define BIAS 1

// Another build declares these in ways that hide the name.
#define DEFINE_FORWARD(name) __device__ float name##Forward(float x) { return x + threadIdx.x; }
#ifdef OTHER
DEFINE_FORWARD(pasted)
__device__ float (enclosed)(float x) { return x + threadIdx.x; }
#define NAME renamed
__device__ float NAME(float x) { return x + threadIdx.x; }
__device__ float scale = 3;
#else
__device__ float pastedForward(float x) { return x; }
__device__ float enclosed(float x) { return x; }
__device__ float renamed(float x) { return x; }
#endif
__device__ float byHidden(float x) {
#ifndef OTHER
  float scale = 1;
#endif
  return x * scale;
}

#define ALIAS aliased
template <class T> __device__ T overloaded(T x) { return x; }
#ifdef OTHER
#define STAMP(name) __device__ float name(float x) { return x + threadIdx.x; }
STAMP(stamped)
STAMP(overloaded)
#undef STAMP
__device__ float ALIAS(float x) { return x + threadIdx.x; }
template <bool Short = sizeof(long) < 8> __device__ float compared(float x) { return x + threadIdx.x; }
#else
__device__ float stamped(float x) { return x; }
__device__ float aliased(float x) { return x; }
__device__ float compared(float x) { return x; }
#endif

#define OVER_BLOCK for (int j = threadIdx.x; j < n; j += blockDim.x)
__global__ void calls(float *out, float *in, int n) {
  OVER_BLOCK out[j] = byCall(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byThread(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byGlobal(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byReference(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byPointer(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byNeighbour(in[j]);
  __syncthreads();
  const size_t own = reinterpret_cast<size_t>(out + threadIdx.x);
  OVER_BLOCK out[j] += byCast(own);
  __syncthreads();
  OVER_BLOCK out[j] += byMacroCast(own);
  __syncthreads();
  OVER_BLOCK out[j] += byUnion(own);
  __syncthreads();
  OVER_BLOCK out[j] += byPun(own);
  __syncthreads();
  OVER_BLOCK out[j] += dithered::byOwnType(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byMacro(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byBranch(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += overloaded(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += stamped(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += aliased(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += compared(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += pastedForward(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += enclosed(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += renamed(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byHidden(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byFunctor<Dither>(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byNamesake(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byDefault(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byOperator(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += byEarlierMacro(in[j]);
}
__global__ void share(float *array) { shared = array; }

int main() {
  formulas<<<1, 32>>>(buffer<float>(512), buffer<float>(512), opaque(512));
  checkpoint("formulas");
  puns<<<1, 32>>>(buffer<short>(512), buffer<float>(512), opaque(512));
  checkpoint("puns");
  float *in = buffer<float>(512);
  share<<<1, 1>>>(in);
  calls<<<1, 32>>>(buffer<float>(512), in, opaque(512));
  return finish();
}
