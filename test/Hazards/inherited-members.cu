// Other template arguments may lead a name to a member that is inherited,
// nested or of another type, and a call to a result that is a class.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOTHER \
// RUN:   --wide=one-base --wide=one-type

#include "harness.h"
#include <type_traits>

#ifdef OTHER
constexpr bool On = true;
#else
constexpr bool On = false;
#endif

struct Forward {
  static __device__ int at(int k) { return k; }
};
struct Backward {
  static __device__ int at(int k) { return 3 - k; }
};

template <bool> struct Inherits {
  static __device__ int at(int k) { return k; }
};
template <> struct Inherits<true> : Backward {};

template <bool> struct Hides : Forward {};
template <> struct Hides<true> : Forward {
  static __device__ int at(int k) { return 3 - k; }
};

template <bool B> struct Selects : std::conditional_t<B, Backward, Forward> {};

template <bool> struct Nests {
  struct Order {
    static __device__ int at(int k) { return k; }
  };
};
template <> struct Nests<true> {
  using Order = Backward;
};

template <bool> struct Keeps : Forward {};
template <> struct Keeps<true> : Forward {};

__global__ void inherited(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Inherits<On>::at(k)];
  out[threadIdx.x] = sum;
}
__global__ void hidden(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Hides<On>::at(k)];
  out[threadIdx.x] = sum;
}
__global__ void selected(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Selects<On>::at(k)];
  out[threadIdx.x] = sum;
}
__global__ void nested(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Nests<On>::Order::at(k)];
  out[threadIdx.x] = sum;
}
__global__ void kept(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Keeps<On>::at(k)];
  out[threadIdx.x] = sum;
}

template <bool B, class Base = std::conditional_t<B, Backward, Forward>>
struct Defaults : Base {};
__global__ void defaulted(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Defaults<On>::at(k)];
  out[threadIdx.x] = sum;
}

template <class> struct Outer {
  template <bool, class = void> struct Inner : Forward {};
  template <class Unused> struct Inner<true, Unused> : Backward {};
};
__global__ void partlySpecialized(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Outer<int>::Inner<On>::at(k)];
  out[threadIdx.x] = sum;
}

template <bool> struct Generic {
  template <int> static __device__ int at(int k) { return k; }
};
template <> template <int N> __device__ int Generic<true>::at(int k) { return N - k; }
__global__ void memberSpecialized(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Generic<On>::at<3>(k)];
  out[threadIdx.x] = sum;
}

template <bool B> struct Uses : Forward, Backward {
  using Chosen = std::conditional_t<B, Backward, Forward>;
  using Chosen::at;
};
__global__ void byUsing(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Uses<On>::at(k)];
  out[threadIdx.x] = sum;
}

struct Ascending {
  struct Order : Forward {};
};
struct Descending {
  using Order = Backward;
};
template <bool B> struct Sorts : std::conditional_t<B, Descending, Ascending> {};
__global__ void byScope(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Sorts<On>::Order::at(k)];
  out[threadIdx.x] = sum;
}

struct Same {
  __device__ int operator()(int k) const { return k; }
};
struct Flipped {
  __device__ int operator()(int k) const { return 3 - k; }
};
template <bool> struct Holds {
  static __device__ int at(int k) { return k; }
  static __device__ Same order() { return {}; }
};
template <> struct Holds<true> {
  struct at {
    int k;
    __device__ at(int k) : k(k) {}
    __device__ operator int() const { return 3 - k; }
  };
  static __device__ Flipped order() { return {}; }
};
__global__ void byClass(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Holds<On>::at(k)];
  out[threadIdx.x] = sum;
}
__global__ void byResult(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum = 2 * sum + in[4 * threadIdx.x + Holds<On>::order()(k)];
  out[threadIdx.x] = sum;
}

template <bool> struct Ring {
  static constexpr int first = 0, start = 0;
};
template <> struct Ring<true> {
  static constexpr unsigned char first = 0;
  static constexpr int start = 8;
};
__global__ void retyped(float *out, const float *in) {
  auto j = Ring<On>::first;
  j = 4 * threadIdx.x + 130;
  const float *row = in + 2;
  float sum = 0;
  for (int k = 0; k < 4; ++k, ++j)
    sum = 2 * sum + row[j];
  out[threadIdx.x] = sum;
}
__global__ void sameType(float *out, const float *in) {
  auto j = Ring<On>::start;
  j = 4 * threadIdx.x + 130;
  const float *row = in + 2;
  float sum = 0;
  for (int k = 0; k < 4; ++k, ++j)
    sum = 2 * sum + row[j];
  out[threadIdx.x] = sum;
}

struct InMemory {
  float *p;
  __device__ operator float() const { return *p; }
};
template <bool Lazy> __host__ __device__ auto scalar(float *p) {
  if constexpr (Lazy)
    return InMemory{p};
  else
    return *p;
}
using Scalar = decltype(scalar<On>(nullptr));
__device__ void fill(float *row, Scalar alpha) {
  for (int k = 0; k < 4; ++k)
    row[k] = alpha + 1;
}
__global__ void aliased(float *out, const float *) {
  fill(out + 4 * threadIdx.x, scalar<On>(out + 4 * threadIdx.x));
}
template <bool Lazy> __global__ void aliasedInTemplate(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  using Own = decltype(scalar<Lazy>(row));
  Own alpha = scalar<Lazy>(row);
  for (int k = 0; k < 4; ++k)
    row[k] = alpha + 1;
}
template <bool Lazy> __global__ void captured(float *out, const float *) {
  auto alpha = scalar<Lazy>(out + 4 * threadIdx.x);
  [=](float *row) {
    for (int k = 0; k < 4; ++k)
      row[k] = alpha + 1;
  }(out + 4 * threadIdx.x);
}

#define RUN(name, ...)                                                         \
  __VA_ARGS__<<<1, 32>>>(buffer<float>(512), buffer<float>(512));              \
  checkpoint(name)

int main() {
  RUN("by-base", inherited);
  RUN("by-hiding", hidden);
  RUN("by-selection", selected);
  RUN("by-nesting", nested);
  RUN("by-default", defaulted);
  RUN("by-partial", partlySpecialized);
  RUN("by-member", memberSpecialized);
  RUN("by-class", byClass);
  RUN("by-result", byResult);
  RUN("by-using", byUsing);
  RUN("by-scope", byScope);
  RUN("one-base", kept);
  RUN("other-type", retyped);
  RUN("one-type", sameType);
  RUN("result-alias", aliased);
  RUN("local-alias", aliasedInTemplate<On>);
  RUN("by-capture", captured<On>);
  return finish();
}
