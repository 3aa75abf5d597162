// A value differs between threads in a way that the loop's own text hides.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow

#include "harness.h"

struct PerThread {
  float value;
  __device__ PerThread(float base) : value(base + threadIdx.x) {}
  __device__ operator float() const { return value; }
};
#ifdef OTHER
using Number = PerThread;
using Copy = float &;
#else
using Number = float;
using Copy = float;
#endif

template <class T> __global__ void byClass(float *out, const float *in, int n) {
  T one = 1.f;
  const float addend = one;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + addend;
}

template <class T> __global__ void byReference(float *out, const float *in, int n) {
  float addend = 0;
  T alias = addend;
  alias = threadIdx.x;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + addend;
}

struct Header { int kind; };
struct Message { Header header; float weight; };
__device__ float weightOf(const Header &header) {
  return reinterpret_cast<const Message &>(header).weight;
}
__global__ void byFirstMember(float *out, const float *in, int n) {
  Message message{{1}, 1.f * threadIdx.x};
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + weightOf(message.header);
}

int main() {
  byClass<Number><<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  checkpoint("class");
  byReference<Copy><<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  checkpoint("reference");
  byFirstMember<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  checkpoint("member");
  return finish();
}
