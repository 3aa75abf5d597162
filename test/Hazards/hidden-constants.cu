// In another build, a name finds something that lays the pairs out in planes.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow --wide=numbers --both=-I%S/Inputs

#include "harness.h"

struct Layout {
  template <class T, int K = 0> struct Of {
    static __device__ int at(int i, int c) { return 2 * i + c; }
  };
  template <class T, int K = 0> static constexpr int distance = 1;
};
#ifdef OTHER
template <int K> struct Layout::Of<float, K> {
  static __device__ int at(int i, int c) { return 64 * c + i; }
};
template <int K> constexpr int Layout::distance<float, K> = 64;
#endif
__global__ void partialClass(float *out, const float *in) {
  const int t = threadIdx.x;
  out[t] = in[Layout::Of<float>::at(t, 0)] - in[Layout::Of<float>::at(t, 1)];
}
__global__ void partialVariable(float *out, const float *in) {
  const int t = threadIdx.x;
  out[t] = in[2 * t] - in[2 * t + Layout::distance<float>];
}

struct Pairs {
  enum { gap = 1 };
  static __device__ int local(int i, int c) { return 2 * i + c; }
  static __device__ int stamped(int i, int c) { return 2 * i + c; }
  static __device__ int mixedIn(int i, int c) { return 2 * i + c; }
  static __device__ int repeated(int i, int c) { return 2 * i + c; }
};
__global__ void localClass(float *out, const float *in) {
  const int t = threadIdx.x;
  struct Own : Pairs {
#ifdef OTHER
    static __device__ int local(int i, int c) { return 64 * c + i; }
#endif
  };
  out[t] = in[Own::local(t, 0)] - in[Own::local(t, 1)];
}

#define PLANAR static __device__ int stamped(int i, int c) { return 64 * c + i; }
struct Unrelated {
#include "repeated.inl"
#ifdef OTHER
#include "planar.inl"
#endif
};
struct Planes : Pairs {
#ifdef OTHER
  enum { gap = 64 };
  PLANAR
#include "planar.inl"
#include "repeated.inl"
#endif
};
__global__ void enumerator(float *out, const float *in) {
  const int t = threadIdx.x;
  out[t] = in[2 * t] - in[2 * t + Planes::gap];
}
__global__ void byMacro(float *out, const float *in) {
  const int t = threadIdx.x;
  out[t] = in[Planes::stamped(t, 0)] - in[Planes::stamped(t, 1)];
}
__global__ void byInclude(float *out, const float *in) {
  const int t = threadIdx.x;
  out[t] = in[Planes::mixedIn(t, 0)] - in[Planes::mixedIn(t, 1)];
}
__global__ void byFileThatWasRead(float *out, const float *in) {
  const int t = threadIdx.x;
  out[t] = in[Planes::repeated(t, 0)] - in[Planes::repeated(t, 1)];
}

enum { step = 1 };
namespace app {
#ifdef OTHER
enum { none, one, two, step };
#endif
__global__ void inNamespace(float *out, const float *in) {
  const int t = threadIdx.x;
  out[t] = in[2 * t] - in[2 * t + step];
}
} // namespace app

// That only a number differs is no obstacle.
#ifdef WIDTH_VALUE
enum { width = WIDTH_VALUE };
#else
enum { width = 64 };
#endif
__global__ void rowSum(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += in[threadIdx.x * width + j];
  out[threadIdx.x] = sum;
}

// Where the arms have one type, the reference is the element itself.
#ifdef OTHER
typedef float Spare;
#else
typedef double Spare;
#endif
__global__ void chosenArm(float *out, float *in, Spare spare) {
  const int t = threadIdx.x;
  const float difference = in[2 * t] - in[2 * t + 1];
  auto &&chosen = t & 1 ? in[2 * t] : spare;
  chosen += 1;
  out[t] = difference + chosen;
}

int main() {
  partialClass<<<1, 64>>>(buffer<float>(64), buffer<float>(256));
  partialVariable<<<1, 64>>>(buffer<float>(64), buffer<float>(256));
  checkpoint("specializations");
  localClass<<<1, 64>>>(buffer<float>(64), buffer<float>(256));
  enumerator<<<1, 64>>>(buffer<float>(64), buffer<float>(256));
  byMacro<<<1, 64>>>(buffer<float>(64), buffer<float>(256));
  byInclude<<<1, 64>>>(buffer<float>(64), buffer<float>(256));
  byFileThatWasRead<<<1, 64>>>(buffer<float>(64), buffer<float>(256));
  checkpoint("heirs");
  app::inNamespace<<<1, 64>>>(buffer<float>(64), buffer<float>(256));
  checkpoint("namespaces");
  rowSum<<<1, 32>>>(buffer<float>(32), buffer<float>(2048), 64);
  checkpoint("numbers");
  chosenArm<<<1, 64>>>(buffer<float>(64), buffer<float>(256), 1);
  checkpoint("references");
  return finish();
}
