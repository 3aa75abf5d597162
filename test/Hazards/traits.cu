// Another build selects another specialization or overload, or gets another
// answer about a class, although no word of the use changes.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=steady

#include "harness.h"
#include <array>
#include <type_traits>

#ifdef OTHER
#define BIG 1
typedef double real;
#else
#define BIG 0
typedef float real;
#endif

struct Part {
  float x, y;
#ifdef OTHER
  double extra;
#endif
};
struct Settings {
  static constexpr bool big = BIG;
};

// Each of these is 3 here, and more in the other build.

template <class T, bool = (sizeof(T) > 8)> struct BySize { enum { value = 3 }; };
template <class T> struct BySize<T, true> { enum { value = 5 }; };
template <class T, bool = T::big> struct ByMember { enum { value = 3 }; };
template <class T> struct ByMember<T, true> { enum { value = 5 }; };
template <class T> struct ByAlias { enum { value = 3 }; };
template <> struct ByAlias<real> { enum { value = 5 }; };
template <class T, class = void> struct Enabled { enum { value = 3 }; };
template <class T>
struct Enabled<T, std::enable_if_t<BIG && sizeof(T) == 4>> { enum { value = 5 }; };
template <class T, class = void> struct Detects { enum { value = 3 }; };
template <class T> struct Detects<T, decltype(void(T::extra))> { enum { value = 5 }; };
template <class T> constexpr int lastOf = 3;
template <> constexpr int lastOf<real> = 5;

enum class Code : std::conditional_t<BIG, long, int> { none };
struct Handle { std::conditional_t<BIG, long double, char *> value; };
struct Pair { std::pair<Part, float> both; };
struct AlignedField { alignas(BIG ? 16 : 4) float value; };
constexpr int alignment = BIG ? 16 : 4;
struct alignas(alignment) Aligned { float value; };
struct First {};
struct Second {};
struct Heir : std::conditional_t<BIG, First, Second> {};
__device__ void mayThrow() noexcept(BIG);

enum {
  bySize = BySize<Part>::value,
  byMember = ByMember<Settings>::value,
  byAlias = ByAlias<double>::value,
  enabled = Enabled<float>::value,
  detects = Detects<Part>::value,
  byVariable = lastOf<double>,
  byEnum = sizeof(Code) - 1,
  byHandle = sizeof(Handle) - 5,
  byPair = sizeof(Pair) - 9,
  byArray = sizeof(std::array<Part, 1>) - 5,
  byAlignedField = sizeof(AlignedField) - 1,
  byAligned = sizeof(Aligned) - 1,
  byTrait = std::alignment_of<Part>::value - 1,
  byBase = 3 + 2 * std::is_base_of<First, Heir>::value,
  byNoexcept = 3 + 2 * noexcept(mayThrow())
};

__global__ void constants(float *__restrict__ out, const float *__restrict__ in) {
  const int i = 4 * threadIdx.x;
  out += threadIdx.x;
  out[0] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + bySize];
  __syncthreads();
  out[8] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byMember];
  __syncthreads();
  out[16] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byAlias];
  __syncthreads();
  out[24] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + enabled];
  __syncthreads();
  out[32] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + detects];
  __syncthreads();
  out[40] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byVariable];
  __syncthreads();
  out[48] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byEnum];
  __syncthreads();
  out[56] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byHandle];
  __syncthreads();
  out[64] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byPair];
  __syncthreads();
  out[72] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byArray];
  __syncthreads();
  out[80] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byAlignedField];
  __syncthreads();
  out[88] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byAligned];
  __syncthreads();
  out[96] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byTrait];
  __syncthreads();
  out[104] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byBase];
  __syncthreads();
  out[112] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + byNoexcept];
}

// Each call does nothing here, and adds to an element in the other build.

template <class T> __device__ std::enable_if_t<!BIG && sizeof(T) == 4> byResult(T *) {}
template <class T> __device__ std::enable_if_t<BIG && sizeof(T) == 4> byResult(T *p) { *p += 10; }
template <class T, std::enable_if_t<(sizeof(T) <= 8), int> = 0> __device__ void bySizeOf(float *) {}
template <class T, std::enable_if_t<(sizeof(T) > 8), int> = 0> __device__ void bySizeOf(float *p) { *p += 10; }
template <int> struct Tag {};
template <class Any> __device__ void byTag(float *, Any) {}
__device__ void byTag(float *p, Tag<BIG>) { *p += 10; }
__device__ void byPointer(float *, const void *) {}
__device__ void byPointer(float *p, real *) { *p += 10; }
template <int> __device__ void byNumber(float *) {}
template <> __device__ void byNumber<BIG>(float *p) { *p += 10; }

__global__ void callees(float *a) {
  const int i = 4 * threadIdx.x;
  a[i] = 1; a[i + 1] = 2; byResult(a + i); a[i + 2] = 3; a[i + 3] = 4;
  __syncthreads();
  a[i + 32] = 1; a[i + 33] = 2; bySizeOf<Part>(a + i + 32); a[i + 34] = 3; a[i + 35] = 4;
  __syncthreads();
  a[i + 64] = 1; a[i + 65] = 2; byTag(a + i + 64, Tag<1>()); a[i + 66] = 3; a[i + 67] = 4;
  __syncthreads();
  a[i + 96] = 1; a[i + 97] = 2; byPointer(a + i + 96, (double *)nullptr); a[i + 98] = 3; a[i + 99] = 4;
  __syncthreads();
  a[i + 128] = 1; a[i + 129] = 2; byNumber<1>(a + i + 128); a[i + 130] = 3; a[i + 131] = 4;
}

// A reference may be a constant, but what it refers to is not.
__device__ float table[4];
__device__ float &head = table[0];
__global__ void reference(float *out) {
  const int i = 4 * threadIdx.x;
  table[i] = 7; table[i + 1] = 8; table[i + 2] = head; table[i + 3] = 9;
  __syncthreads();
  *out = table[2];
}

// A specialization that only some builds have, for a class of their own.
template <class T> struct Last { enum { value = 3 }; };
#ifndef OTHER
struct Own {};
template <> struct Last<Own> { enum { value = 5 }; };
#endif
__global__ void steady(float *__restrict__ out, const float *__restrict__ in) {
  const int i = 4 * threadIdx.x;
  out[threadIdx.x] = in[i] + 2 * in[i + 1] + 3 * in[i + 2] + 5 * in[i + Last<float>::value];
}

int main() {
  constants<<<1, 8>>>(buffer<float>(128), buffer<float>(64));
  checkpoint("values");
  callees<<<1, 8>>>(buffer<float>(160));
  checkpoint("calls");
  reference<<<1, 1>>>(buffer<float>(1));
  checkpoint("referred");
  steady<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("steady");
  return finish();
}
