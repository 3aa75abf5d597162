// A type keeps its alignment if another build lays it out otherwise, or if
// anything follows from that alignment.
// REQUIRES: nvcc
// RUN: %fix-copy -whole-program -- -std=c++17
// RUN: %fixed-code | FileCheck %s --implicit-check-not="struct alignas"

#include <type_traits>

#ifdef OTHER
#define BITS 24
#define EXTRA int extra;
typedef float3 Lane;
typedef double Real;
#else
#define BITS 16
#define EXTRA
typedef float Lane;
typedef float Real;
#endif

struct Extended { float x, y, z, w; EXTRA };
struct Inner { float x, y, z, w; };
struct Outer { unsigned a : BITS, b : 16; int c, d, e; Inner inner; };
template <class T> struct OddPair { T a, b; };
struct Slot { float x, y, z, w; };
struct Message { int kind; alignas(Slot) char raw[sizeof(Slot)]; };
struct Asked { float x, y, z, w; };
static_assert(std::alignment_of<Asked>::value == 4, "");
struct AskedAgain { float x, y, z, w; };
static_assert(std::alignment_of_v<AskedAgain> == 4, "");
// CHECK: struct alignas(16) Plain
struct Plain { float x, y, z, w; };
// CHECK: struct alignas(2 * sizeof(T)) Pair
template <class T> struct Pair { T a, b; };

static __global__ void copyExtended(Extended *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void copyInner(Inner *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void copyOddPair(OddPair<Lane> *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void copySlot(Slot *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void copyAsked(Asked *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void copyAskedAgain(AskedAgain *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void copyPlain(Plain *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void copyPair(Pair<Real> *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }

template <class T> static T *make() {
  T *made;
  cudaMalloc(&made, 16 * sizeof(T));
  return made;
}

int main() {
  copyExtended<<<1, 8>>>(make<Extended>());
  copyInner<<<1, 8>>>(make<Inner>());
  copyOddPair<<<1, 8>>>(make<OddPair<Lane>>());
  copySlot<<<1, 8>>>(make<Slot>());
  copyAsked<<<1, 8>>>(make<Asked>());
  copyAskedAgain<<<1, 8>>>(make<AskedAgain>());
  copyPlain<<<1, 8>>>(make<Plain>());
  copyPair<<<1, 8>>>(make<Pair<Real>>());
}
