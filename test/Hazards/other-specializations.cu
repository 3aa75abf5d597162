// A specialization or an overload that this build does not choose may make a
// constant read the thread's position, a number a class, or a copy a reference.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOTHER --wide=plain

#include "harness.h"
#include <type_traits>

#ifdef OTHER
constexpr bool On = true;
#else
constexpr bool On = false;
#endif

#define INDEX blockIdx.x * blockDim.x + threadIdx.x
static __global__ void plain(float *out, const float *in) {
  const int i = INDEX;
  out[i] = in[i] + (On ? 1 : 2);
}

template <bool PerBlock> struct Salt {
  static __device__ constexpr int get() { return 0; }
};
template <> struct Salt<true> {
  static __device__ int get() { return blockIdx.x; }
};
static __global__ void bySpecialization(float *out, const float *in) {
  const int i = INDEX;
  out[i] = in[i] + Salt<On>::get();
}

__device__ constexpr int saltOf(std::false_type) { return 0; }
__device__ int saltOf(std::true_type) { return blockIdx.x; }
static __global__ void byTag(float *out, const float *in) {
  const int i = INDEX;
  out[i] = in[i] + saltOf(std::bool_constant<On>{});
}

__device__ constexpr int zero() { return 0; }
__device__ int block() { return blockIdx.x; }
static __global__ void byPointer(float *out, const float *in) {
  const int i = INDEX;
  out[i] = in[i] + (On ? block : zero)();
}

__device__ constexpr int orBlock(int salt = On ? blockIdx.x : 0) { return salt; }
static __global__ void byDefaultArgument(float *out, const float *in) {
  const int i = INDEX;
  out[i] = in[i] + orBlock();
}

struct InMemory {
  float *p;
  __device__ InMemory(float *p) : p(p) {}
  __device__ void operator+=(float x) { *p += x; }
  __device__ operator float() const { return *p; }
};
template <bool IsInMemory> struct Policy {
  static __device__ float start(float *) { return 0; }
};
template <> struct Policy<true> {
  static __device__ InMemory start(float *p) { return p; }
};
template <bool IsInMemory> __global__ void sumsByPolicy(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  auto sum = Policy<IsInMemory>::start(row + 3);
  for (int k = 0; k < 4; ++k) {
    sum += row[k];
    row[k] = sum;
  }
}

__device__ float start(std::false_type, float *) { return 0; }
__device__ InMemory start(std::true_type, float *p) { return p; }
__global__ void sumsByOverload(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  auto sum = start(std::bool_constant<On>{}, row + 3);
  for (int k = 0; k < 4; ++k) {
    sum += row[k];
    row[k] = sum;
  }
}

template <bool Refers> struct Choice { using type = float; };
template <> struct Choice<true> { using type = float &; };
template <bool Refers> struct Inherited : Choice<Refers> {};
template <bool Refers> struct Outer {
  struct Nested { using type = typename Choice<Refers>::type; };
};
template <bool Refers> __global__ void bindsInherited(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  typename Inherited<Refers>::type first = row[0];
  for (int k = 0; k < 4; ++k)
    row[k] = first + 1;
}
template <bool Refers> __global__ void bindsNested(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  typename Outer<Refers>::Nested::type first = row[0];
  for (int k = 0; k < 4; ++k)
    row[k] = first + 1;
}

#define RUN(name, kernel, blocks)                                              \
  kernel<<<blocks, 32>>>(buffer<float>(256), buffer<float>(256));              \
  checkpoint(name)

int main() {
  plain<<<8, 32>>>(buffer<float>(256), buffer<float>(256));
  checkpoint("plain");
  bySpecialization<<<8, 32>>>(buffer<float>(256), buffer<float>(256));
  byTag<<<8, 32>>>(buffer<float>(256), buffer<float>(256));
  byPointer<<<8, 32>>>(buffer<float>(256), buffer<float>(256));
  byDefaultArgument<<<8, 32>>>(buffer<float>(256), buffer<float>(256));
  checkpoint("positions");
  RUN("policy", sumsByPolicy<false>, 1);
  RUN("overload", sumsByOverload, 1);
  RUN("inherited", bindsInherited<false>, 1);
  RUN("nested", bindsNested<false>, 1);
#ifdef OTHER
  RUN("other-policy", sumsByPolicy<true>, 1);
  RUN("other-inherited", bindsInherited<true>, 1);
  RUN("other-nested", bindsNested<true>, 1);
#endif
  return finish();
}
