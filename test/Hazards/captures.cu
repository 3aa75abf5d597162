// A lambda's body is rewritten by itself. So the function around it must give
// its captures no second name, and never run it in a constant expression.
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=one-name

#include "harness.h"

#ifdef OTHER
#define WHICH base
#define MAYBE_CONSTEXPR constexpr
typedef int &Index;
#else
#define WHICH other
#define MAYBE_CONSTEXPR
typedef int Index;
#endif

template <bool InPlace> __global__ void byBranch(float *out, const float *) {
  alignas(16) float held[4] = {1, 2, 3, 4};
  auto sums = [&](float *to) {
    for (int k = 0; k < 4; ++k)
      to[k] = held[0] + held[1];
  };
  if constexpr (InPlace)
    sums(held);
  else
    sums(out + 4 * threadIdx.x);
  out[128 + threadIdx.x] = held[3];
}

__global__ void byMacro(float *out, const float *in) {
  int base = 4 * threadIdx.x, other = 0;
  auto sum = [&](int &same) {
    const int first = base;
    same += 8;
    return in[first] + in[base + 1] + in[base + 2] + in[base + 3];
  };
  out[threadIdx.x] = sum(WHICH) + other;
}

__global__ void byAlias(float *out, const float *in) {
  int base = 4 * threadIdx.x;
  Index copy = base;
  auto sum = [&](int &same) {
    const int first = base;
    same += 8;
    return in[first] + in[base + 1] + in[base + 2] + in[base + 3];
  };
  out[threadIdx.x] = sum(copy);
}

__global__ void bySkippedCall(float *out, const float *in) {
  int base = 4 * threadIdx.x, other = 0;
  auto sum = [&](int &same) {
    const int first = base;
    same += 8;
    return in[first] + in[base + 1] + in[base + 2] + in[base + 3];
  };
#ifdef OTHER
  out[threadIdx.x] = sum(base += 4) + other;
#else
  out[threadIdx.x] = sum(other);
#endif
}

__global__ void byNothing(float *out, const float *in) {
  int base = 4 * threadIdx.x, other = 0;
  auto sum = [&](int &same) {
    const int first = base;
    same += 8;
    return in[first] + in[base + 1] + in[base + 2] + in[base + 3];
  };
  out[threadIdx.x] = sum(other);
}

struct Small {
  alignas(16) float items[4];
  float *data;
  __device__ Small() : items{1, 2, 3, 4}, data(items) {}
  __device__ Small(const Small &) : Small() {}
};
__device__ float sumsOf(Small small, float *out) {
  auto sums = [&](float *to) {
    for (int k = 0; k < 4; ++k)
      to[k] = small.items[0] + small.items[1];
  };
  sums(out);
  sums(small.data);
  return small.items[3];
}
__global__ void byItself(float *out, const float *) {
  out[128 + threadIdx.x] = sumsOf(Small(), out + 4 * threadIdx.x);
}

__device__ float sumsInCopy(Small small, int i) {
  for (int k = 0; k < 4; ++k)
    small.data[4 * i + k] = small.items[0] + small.items[1];
  return small.items[3];
}
__global__ void byCopy(float *out, const float *) {
  Small small;
  out[threadIdx.x] = sumsInCopy(small, threadIdx.x / 64) + [=](int i) {
    for (int k = 0; k < 4; ++k)
      small.data[4 * i + k] = small.items[0] + small.items[1];
    return small.items[3];
  }(threadIdx.x / 64);
}

struct NoBias {
  static constexpr __device__ int get() { return 0; }
};
struct LaneBias {
  static __device__ int get() { return threadIdx.x; }
};
template <class Bias> __global__ void outerConstant(short *out, const short *in, int n) {
  const int lane = threadIdx.x % 32, bias = Bias::get();
  [=] {
    for (int j = lane; j < n; j += 32)
      out[j] = in[j] + bias;
  }();
}

struct Shift {
  const short *table;
  int by;
  __device__ short operator()(short x) const { return x + by; }
};
__global__ void shadowed(short *out, const short *in, int n) {
  const int lane = threadIdx.x % 32, k = threadIdx.x / 8;
  [=] {
    const Shift shift{in, k};
    for (int k = 0; k < n / 512; ++k)
      for (int j = lane; j < n; j += 32)
        out[k * n + j] = shift(in[j]);
  }();
}

template <bool B> __global__ void leavesFlag(short *out, const short *in, const short *more, int n) {
  const int lane = threadIdx.x;
  constexpr bool adds = B;
  [out, in, more, n, lane] {
    for (int j = lane; j < n; j += 32) {
      short sum = in[j];
      if (adds)
        sum += more[j];
      out[j] = sum;
    }
  }();
}

__device__ constexpr float Weights[4] = {1, 2, 3, 4};
MAYBE_CONSTEXPR __host__ __device__ float total(const float *p, int i) {
  return [=] { return p[4 * i] + p[4 * i + 1] + p[4 * i + 2] + p[4 * i + 3]; }();
}
#ifdef OTHER
static_assert(total(Weights, 0) == 10);
#endif
__global__ void atCompileTime(float *out, const float *in) {
  constexpr auto scaled = [by = 2.f](const float *p, int i) {
    return by * (p[4 * i] + p[4 * i + 1] + p[4 * i + 2] + p[4 * i + 3]);
  };
  constexpr float norm = scaled(Weights, 0);
  out[threadIdx.x] = (scaled(in, threadIdx.x) + total(in, threadIdx.x)) / norm;
}

__global__ void byResult(float *out, float *in) {
  int at = 8 * threadIdx.x;
  float sum = 0;
  auto take = [&](const int &from) -> float & {
    const float a = in[from], b = in[from + 1];
    at += 2;
    sum = a + b + in[from + 2] + in[from + 3];
    return in[from];
  };
  const float last = take(at);
  out[threadIdx.x] = sum + last;
}

// The names that the edit writes must mean there what they did outside.

typedef float Value;
__global__ void hidesType(Value *out, const Value *in) {
  using Value = int;
  const Value n = 512, lane = threadIdx.x;
  [=] {
    for (int j = lane; j < n; j += 32)
      out[j] = in[j] / 3;
  }();
}

constexpr __host__ __device__ int log2Of(int n) {
  int bits = 0;
  for (; n > 1; n /= 2)
    ++bits;
  return bits;
}
template <int N> __global__ void leavesConstant(short *out, const short *in, int n) {
  const int lane = threadIdx.x % 32, bits = log2Of(N);
  [out, in, n, lane] {
    for (int j = lane; j < n; j += 32)
      out[j] = in[j] >> bits;
  }();
}

#define RUN(name, ...)                                                         \
  __VA_ARGS__<<<1, 32>>>(buffer<float>(512), buffer<float>(512));              \
  checkpoint(name)

int main() {
  RUN("elsewhere", byBranch<false>);
  RUN("in-place", byBranch<true>);
  RUN("macro", byMacro);
  RUN("alias", byAlias);
  RUN("skipped", bySkippedCall);
  RUN("one-name", byNothing);
  RUN("itself", byItself);
  RUN("constant", atCompileTime);
  RUN("result", byResult);
  RUN("hidden-type", hidesType);
  leavesConstant<8><<<1, 32>>>(buffer<short>(512), buffer<short>(512), opaque(512));
  checkpoint("uncaptured");
  RUN("copy", byCopy);
#ifdef OTHER
  using Bias = LaneBias;
#else
  using Bias = NoBias;
#endif
  outerConstant<Bias><<<1, 32>>>(buffer<short>(512), buffer<short>(512), opaque(512));
  checkpoint("outer-constant");
  shadowed<<<1, 32>>>(buffer<short>(512), buffer<short>(512), opaque(512));
  checkpoint("shadowed-capture");
  leavesFlag<true><<<1, 32>>>(buffer<short>(512), buffer<short>(512), buffer<short>(512), opaque(512));
  checkpoint("uncaptured-flag");
  return finish();
}
