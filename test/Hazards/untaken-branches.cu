// In another build or instantiation, an untaken branch may make a constant a
// run-time value, a number a class, or a copy a reference.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOTHER --wide=stays-constant

#include "harness.h"
#include <type_traits>

#ifdef OTHER
constexpr bool On = true;
#else
constexpr bool On = false;
#endif

__host__ __device__ constexpr int roundUp(int n) { return (n + 3) / 4 * 4; }

template <int N> __global__ void staysConstant(float *out, const float *in) {
  const int width = roundUp(N ? N : 4), base = threadIdx.x * width;
  for (int k = 0; k < width; ++k)
    out[base + k] = 2 * in[base + k];
}

template <int N> __global__ void takesArgument(float *out, const float *in, int n) {
  const int width = roundUp(N ? N : n), base = threadIdx.x * width;
  for (int k = 0; k < width; ++k)
    out[base + k] = 2 * in[base + k];
}

struct Batch {
  int number;
  __device__ constexpr int offset() const { return On ? 32 * number : 0; }
};
__device__ constexpr int offsetOf(const Batch &batch) {
#ifdef OTHER
  return 32 * batch.number;
#else
  return 0;
#endif
}
__global__ void readsField(float *out, const float *in) {
  const float *p = in + 4 * threadIdx.x;
  Batch batch{0};
  float sum = p[batch.offset()] + p[batch.offset() + 1];
  batch.number += 1;
  out[threadIdx.x] = sum + p[batch.offset() + 2] + p[batch.offset() + 3];
}
__global__ void readsFieldInSkippedText(float *out, const float *in) {
  const float *p = in + 4 * threadIdx.x;
  Batch batch{0};
  float sum = 0;
  for (int k = 0; k < 4; ++k) {
    batch.number = k;
    sum += p[offsetOf(batch) + k];
  }
  out[threadIdx.x] = sum;
}

template <bool PerBlock> __device__ constexpr int block() {
  if constexpr (PerBlock)
    return blockIdx.x;
  else
    return 0;
}
struct Seed { unsigned salt = On ? blockIdx.x : 0; };
#define INDEX blockIdx.x * blockDim.x + threadIdx.x
static __global__ void positionInArgument(float *out, const float *in) {
  const int i = INDEX;
  out[i] = in[i] + roundUp(On ? blockIdx.x : 0);
}
static __global__ void positionInCallee(float *out, const float *in) {
  const int i = INDEX;
  out[i] = in[i] + block<On>();
}
static __global__ void positionInMember(float *out, const float *in) {
  const int i = INDEX;
  Seed seed;
  out[i] = in[i] + seed.salt;
}

template <bool Refers> struct Access {
  using Result = std::conditional_t<Refers, float &, float>;
  static __device__ Result at(float *p) { return *p; }
};
template <bool Refers> __device__ decltype(auto) fetch(float *p) {
  if constexpr (Refers)
    return (*p);
  else
    return float(*p);
}
template <bool Refers> __global__ void bindsSelected(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  const auto &first = Access<Refers>::at(row);
  for (int k = 0; k < 4; ++k)
    row[k] = first + 1;
}
template <bool Refers> __global__ void bindsDeduced(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  decltype(auto) first = fetch<Refers>(row);
  for (int k = 0; k < 4; ++k)
    row[k] = first + 1;
}
__global__ void bindsByBuild(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  auto &&first = fetch<On>(row);
  for (int k = 0; k < 4; ++k)
    row[k] = first + 1;
}

struct InMemory {
  float *p;
  __device__ void operator+=(float x) { *p += x; }
  __device__ operator float() const { return *p; }
};
template <bool IsInMemory> __device__ auto accumulator(float *p) {
  if constexpr (IsInMemory)
    return InMemory{p};
  else
    return 0.0f;
}
template <bool IsInMemory> __global__ void sumsInResult(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  auto sum = accumulator<IsInMemory>(row + 3);
  for (int k = 0; k < 4; ++k) {
    sum += row[k];
    row[k] = sum;
  }
}
__device__ auto chosenAccumulator(float *p) { return accumulator<On>(p); }
__global__ void sumsByBuild(float *out, const float *) {
  float *row = out + 4 * threadIdx.x;
  auto sum = chosenAccumulator(row + 3);
  for (int k = 0; k < 4; ++k) {
    sum += row[k];
    row[k] = sum;
  }
}

#define RUN(name, kernel, blocks, ...)                                         \
  kernel<<<blocks, 32>>>(buffer<float>(512), buffer<float>(512), ##__VA_ARGS__); \
  checkpoint(name)

int main() {
  RUN("stays-constant", staysConstant<4>, 1);
  RUN("argument", takesArgument<4>, 1, 4);
  RUN("field", readsField, 1);
  RUN("skipped-field", readsFieldInSkippedText, 1);
  positionInArgument<<<8, 32>>>(buffer<float>(256), buffer<float>(256));
  positionInCallee<<<8, 32>>>(buffer<float>(256), buffer<float>(256));
  positionInMember<<<8, 32>>>(buffer<float>(256), buffer<float>(256));
  checkpoint("positions");
  RUN("selected", bindsSelected<false>, 1);
  RUN("deduced", bindsDeduced<false>, 1);
  RUN("by-build", bindsByBuild, 1);
  RUN("result", sumsInResult<false>, 1);
  RUN("result-by-build", sumsByBuild, 1);
#ifdef OTHER
  RUN("other-argument", takesArgument<0>, 1, 7);
  RUN("other-selected", bindsSelected<true>, 1);
  RUN("other-deduced", bindsDeduced<true>, 1);
  RUN("other-result", sumsInResult<true>, 1);
#endif
  return finish();
}
