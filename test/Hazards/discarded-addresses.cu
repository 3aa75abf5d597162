// An address from a discarded branch may mean something else in the instantiation that
// discards it, and a macro may send a variable's launch to another kernel.
// RUN: %fix-copy -checks='*-block-loop,*-widen' -- -I%harness -std=c++17
// RUN: %fixed-code | FileCheck %s --implicit-check-not=only_if --implicit-check-not=apart_from
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DTRACED --maybe-narrow

#include "harness.h"
#include <type_traits>

// CHECK: void ownLeader(
template <bool First> static __global__ void ownLeader(short *first, short *second, int n) {
  if constexpr (First) second += threadIdx.x;
  else first += threadIdx.x;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    if constexpr (First) first[j] = j;
    else second[j] = j;
  }
}

template <bool Adds>
static __global__ void ownOther(short *out, const short *in, const short *bias, int n) {
  if constexpr (!Adds) bias = out + threadIdx.x * n;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    short x = in[j];
    if constexpr (Adds) x += *bias;
    out[j] = x;
  }
}

template <int Groups>
static __global__ void divided(float *out, const float *in, const float *bias, int given, int n) {
  const int groups = Groups > 0 ? Groups : given;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = in[j];
    if constexpr (Groups > 0) x += bias[blockIdx.x / groups * n + j];
    out[j] = x + groups;
  }
}

template <int Group> static __global__ void byParameter(float *out, const float *scales, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Group > 0) x *= scales[blockIdx.x / Group * n + j];
    out[j] = x;
  }
}

template <bool PerColumn>
static __global__ void chosenType(float *out, std::conditional_t<PerColumn, float *, float> bias,
                                  int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (PerColumn) x += bias[j];
    else x += bias;
    out[j] = x;
  }
}

template <bool Adds> static __global__ void unset(float *out, const float *bias, int n) {
  const float *row;
  if constexpr (Adds) row = bias + blockIdx.x * n;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Adds) x += row[j];
    out[j] = x;
  }
}

template <int Kind> struct Traits {};
template <> struct Traits<1> {
  static constexpr int offset = 4;
  static constexpr bool adds = true;
};
template <int Kind> static __global__ void byTraits(float *out, const float *bias, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Kind > 0) x += bias[j + Traits<Kind>::offset];
    out[j] = x;
  }
  __syncthreads();
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Kind > 0) {
      if constexpr (Traits<Kind>::adds) x += bias[j];
    }
    out[j] = x;
  }
}

template <int Count> static __global__ void beyondArray(float *out, const float *in, int n) {
  const float *rows[Count] = {in};
  if constexpr (Count > 2) rows[2] = in;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Count > 2) x += rows[2][j];
    out[j] = x;
  }
}
template <bool Adds>
static __global__ void toVoid(float *out, const std::conditional_t<Adds, float, void> *bias, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Adds) x += bias[j];
    out[j] = x;
  }
}

template <bool Adds> struct Layer { struct Parameters { int unused; }; };
template <> struct Layer<true> { struct Parameters { const float *bias; }; };
template <bool Adds>
static __global__ void byNestedClass(typename Layer<Adds>::Parameters given, float *out, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Adds) x += given.bias[j];
    out[j] = x + 1;
  }
}

template <int Kind> struct Stored {};
template <> struct Stored<1> { using Type = short; };
template <int Kind> static __global__ void byCast(float *out, const void *bias, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Kind == 1) x += static_cast<const typename Stored<Kind>::Type *>(bias)[j];
    out[j] = x + 1;
  }
}

template <bool Adds> static __global__ void unsetField(float *out, const float *bias, int n) {
  struct { const float *row; } rows;
  if constexpr (Adds) rows.row = bias;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Adds) x += rows.row[j];
    out[j] = x;
  }
}

template <class Skip, bool Skips>
static __global__ void byPointers(float *out, const float *in, const Skip *skip, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = out[j];
    if constexpr (Skips) {
      if (skip != in) x += in[j];
    }
    out[j] = x;
  }
}

template <bool Adds> struct Bias {};
template <> struct Bias<true> { const float *bias; };
namespace {
template <bool Adds> struct Epilogue : Bias<Adds> {
  __device__ void run(float *__restrict__ out, int n) const {
    for (int j = threadIdx.x; j < n; j += blockDim.x) {
      float x = out[j];
      if constexpr (Adds) x += this->bias[j];
      out[j] = x + 1;
    }
  }
};
template <int Groups> struct Grouped {
  static constexpr int pitch = 1024 / Groups;
  static __device__ void run(float *out, const float *bias, int n) {
    for (int j = threadIdx.x; j < n; j += blockDim.x) {
      float x = out[j];
      if constexpr (Groups > 0) x += bias[blockIdx.x * pitch + j];
      out[j] = x + 1;
    }
  }
};
} // namespace
template <int Groups> static __global__ void byMember(float *out, const float *bias, int n) {
  Grouped<Groups>::run(out, bias, n);
}
template <bool Adds> static __global__ void byBase(Epilogue<Adds> last, float *out, int n) {
  last.run(out, n);
}

static __global__ void fast(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * 3;
}
static __global__ void traced(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] + threadIdx.x;
}
#ifdef TRACED
#define TUNE() kernel = traced
#else
#define TUNE() ((void)0)
#endif
static void launch(float *out, const float *in, int n) {
  auto kernel = fast;
  TUNE();
  kernel<<<(n + 31) / 32, 32>>>(out, in, n);
}

static __global__ void typed(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * 5;
}
#ifdef TRACED
#define KERNEL_TYPE std::add_pointer_t<void(float *, const float *, int)>
#else
#define KERNEL_TYPE auto
#endif
static void launchByType(float *out, const float *in, int n) {
  KERNEL_TYPE kernel = typed;
  kernel<<<(n + 31) / 32, 32>>>(out, in, n);
}

int main() {
  const int n = opaque(2048);
  auto shorts = [&] { return buffer<short>(n); };
  auto floats = [&] { return buffer<float>(n); };
  ownLeader<true><<<1, 32>>>(shorts(), shorts(), n);
  ownLeader<false><<<1, 32>>>(shorts(), shorts(), n);
  ownOther<true><<<1, 32>>>(shorts(), shorts(), shorts(), n);
  ownOther<false><<<1, 32>>>(buffer<short>(32 * n), shorts(), nullptr, n);
  divided<2><<<1, 32>>>(floats(), floats(), floats(), 2, n);
  divided<0><<<1, 32>>>(floats(), floats(), floats(), opaque(0), n);
  byParameter<4><<<1, 32>>>(floats(), floats(), n);
  byParameter<0><<<1, 32>>>(floats(), nullptr, n);
  chosenType<true><<<1, 32>>>(floats(), floats(), n);
  chosenType<false><<<1, 32>>>(floats(), 1, n);
  unset<true><<<1, 32>>>(floats(), floats(), n);
  unset<false><<<1, 32>>>(floats(), nullptr, n);
  byTraits<1><<<1, 32>>>(floats(), buffer<float>(n + 4), n);
  byTraits<0><<<1, 32>>>(floats(), nullptr, n);
  beyondArray<1><<<1, 32>>>(floats(), floats(), n);
  beyondArray<3><<<1, 32>>>(floats(), floats(), n);
  toVoid<true><<<1, 32>>>(floats(), floats(), n);
  toVoid<false><<<1, 32>>>(floats(), nullptr, n);
  byNestedClass<true><<<1, 32>>>(Layer<true>::Parameters{floats()}, floats(), n);
  byNestedClass<false><<<1, 32>>>(Layer<false>::Parameters{}, floats(), n);
  byCast<1><<<1, 32>>>(floats(), shorts(), n);
  byCast<0><<<1, 32>>>(floats(), nullptr, n);
  unsetField<true><<<1, 32>>>(floats(), floats(), n);
  unsetField<false><<<1, 32>>>(floats(), nullptr, n);
  byBase<true><<<1, 32>>>(Epilogue<true>{{floats()}}, floats(), n);
  byBase<false><<<1, 32>>>(Epilogue<false>{}, floats(), n);
  byMember<2><<<1, 32>>>(floats(), floats(), n);
  byMember<0><<<1, 32>>>(floats(), nullptr, n);
  byPointers<float, true><<<1, 32>>>(floats(), floats(), floats(), n);
  byPointers<short, false><<<1, 32>>>(floats(), floats(), shorts(), n);
  launchByType(floats(), floats(), n);
  launch(floats(), floats(), n);
  return finish();
}
