// Types, names and values that agree only in the instantiation or scope that is
// in sight.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=invariant
// RUN: %compare-on-cpu %s --rebuild=-DOTHER -checks=cuda-vectorize-widen \
// RUN:   --wide=invariant
// RUN: %compare-on-cpu %s --rebuild=-DOTHER -style=cast --wide=invariant

#include "harness.h"
#include <type_traits>

#ifdef OTHER
#define IS_OTHER true
#define ROW_LENGTH 20.5f
typedef short Unit;
typedef int Sample;
#else
#define IS_OTHER false
#define ROW_LENGTH 20
typedef int Unit;
typedef float Sample;
#endif

// A default argument depends on the template.
template <bool Spread> struct Spacing {
  static constexpr int value = 1;
};
template <> struct Spacing<true> {
  static constexpr int value = 2;
};
template <bool Spread>
__device__ const float &channel(const float *pixel, int c,
                                int step = Spacing<Spread>::value) {
  return pixel[c * step];
}
template <bool Spread> __global__ void byDefault(float *out, const float *in) {
  int i = threadIdx.x;
  const float *pixel = in + 16 * i;
  float total = 0;
  for (int c = 0; c < 4; ++c)
    total += channel<Spread>(pixel, c);
  out[i] = total;
}

// Two arguments are equal in this instantiation only.
template <int Skip>
__device__ const float &shifted(const float *in, int i, int c) {
  return in[4 * i + 4 * Skip + c];
}
template <int Low, int High>
__global__ void byEqualArguments(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = shifted<Low>(in, i, 0) + shifted<Low>(in, i, 1) +
           shifted<High>(in, i, 2) + shifted<High>(in, i, 3);
}

// The bound is an integer in this instantiation only.
template <class T>
__global__ void byBoundType(float *out, const float *in, T length, int pitch) {
  int i = threadIdx.x;
  float total = 0;
  for (int j = 0; j < length; ++j)
    total += in[i * pitch + j];
  out[i] = total;
}

// A store of another `T` may change the index.
template <class T>
__global__ void byStoredType(T *out, const int *rows, const T *in) {
  int i = threadIdx.x;
  T total = in[4 * rows[i]] + in[4 * rows[i] + 1];
  out[i] = 0;
  total += in[4 * rows[i] + 2] + in[4 * rows[i] + 3];
  out[i] = total;
}
template <class T> __global__ void countUp(T *out) {
  out[threadIdx.x] = threadIdx.x;
}

// The words are neighbouring elements only while the type is as wide as a word.
template <class T> __global__ void castToParameter(int *words) {
  for (int k = 0; k < 4; ++k)
    *(T *)(words + 4 * threadIdx.x + k) = k;
}
__global__ void castToTypedef(int *words) {
  for (int k = 0; k < 4; ++k)
    *(Unit *)(words + 4 * threadIdx.x + k) = k;
}

// The two halves make one run only while their types agree.
__global__ void halvesByTypedef(int *words) {
  int i = threadIdx.x;
  Unit *units = (Unit *)words;
  words[4 * i] = 1;
  words[4 * i + 1] = 2;
  units[4 * i + 2] = 3;
  units[4 * i + 3] = 4;
}
template <class T, class U> __global__ void halvesByParameter(T *words) {
  int i = threadIdx.x;
  U *units = (U *)words;
  words[4 * i] = 1;
  words[4 * i + 1] = 2;
  units[4 * i + 2] = 3;
  units[4 * i + 3] = 4;
}
union Overlay {
  Unit units[4];
  int words[4];
};
__global__ void halvesByUnion(Overlay *both) {
  int i = threadIdx.x;
  both[i].words[0] = 1;
  both[i].words[1] = 2;
  both[i].units[2] = 3;
  both[i].units[3] = 4;
}

// A static member is specialized.
template <bool Planar> struct Texture {
  static __device__ int offset(int i, int c) { return 4 * i + c; }
  static __device__ float sum(const float *in, int i) {
    return in[offset(i, 0)] + in[offset(i, 1)] + in[offset(i, 2)] +
           in[offset(i, 3)];
  }
};
template <> __device__ inline int Texture<true>::offset(int i, int c) {
  return i + 8 * c;
}
__global__ void bySpecializedMember(float *out, const float *in) {
  out[threadIdx.x] = Texture<IS_OTHER>::sum(in, threadIdx.x);
}

// A static member calls into a class that is specialized.
template <bool Planar> struct Order {
  static __device__ int at(int i, int c) { return 4 * i + c; }
};
template <> struct Order<true> {
  static __device__ int at(int i, int c) { return i + 8 * c; }
};
template <bool Planar> struct Picture {
  static __device__ int index(int i, int c) { return Order<Planar>::at(i, c); }
  static __device__ float sum(const float *in, int i) {
    return in[index(i, 0)] + in[index(i, 1)] + in[index(i, 2)] +
           in[index(i, 3)];
  }
};
__global__ void byForwardingMember(float *out, const float *in) {
  out[threadIdx.x] = Picture<IS_OTHER>::sum(in, threadIdx.x);
}

// A plain class inherits a barrier from the other specialization.
template <bool Waits> struct Meeting {
  static __device__ void meet() {}
};
template <> struct Meeting<true> {
  static __device__ void meet() { __syncthreads(); }
};
struct Crew : Meeting<IS_OTHER> {};
__global__ void byInheritedMember(float *out, float *data) {
  int i = threadIdx.x;
  data[4 * (i ^ IS_OTHER) + 3] = i;
  float early = data[4 * i] + data[4 * i + 1];
  Crew::meet();
  out[i] = early + data[4 * i + 2] + data[4 * i + 3];
}

// A using-declaration brings in a member of whichever base is selected.
struct Keeper {
  __device__ void visit(float *) const {}
};
struct Eraser {
  __device__ void visit(float *p) const { *p = 0; }
};
template <bool Erases>
struct Walker : std::conditional_t<Erases, Eraser, Keeper> {
  using Base = std::conditional_t<Erases, Eraser, Keeper>;
  using Base::visit;
  __device__ float sum(float *data, int i) const {
    float *third = data + 4 * i + 2;
    float early = data[4 * i] + data[4 * i + 1];
    visit(third);
    return early + data[4 * i + 2] + data[4 * i + 3];
  }
};
__global__ void byUsingDeclaration(float *out, float *data) {
  out[threadIdx.x] = Walker<IS_OTHER>().sum(data, threadIdx.x);
}

// Where these elements are accessed, the name of their type means another.
typedef float real;
struct Item {
  float x, y, z, w;
};
struct Tables {
  real *values;
  Item *items;
};
struct Filler {
  typedef double real;
  struct Item {
    int x, y, z, w;
  };
  static __device__ void fillValues(Tables tables, int i) {
    for (int c = 0; c < 4; ++c)
      tables.values[4 * i + c] = c;
  }
  static __device__ void fillItem(Tables tables, int i) {
    tables.items[i].x = 1;
    tables.items[i].y = 2;
    tables.items[i].z = 3;
    tables.items[i].w = 4;
  }
};
__global__ void hiddenByMember(Tables tables) {
  Filler::fillValues(tables, threadIdx.x);
  Filler::fillItem(tables, threadIdx.x);
}
__global__ void hiddenByAlias(int *out, const real *in, int n) {
  using real = int;
  int i = threadIdx.x;
  float total = 0;
  for (int j = 0; j < n; ++j)
    total += in[i * n + j];
  out[i] = real(total);
}
template <class real>
__global__ void hiddenByParameter(real *out, Tables tables, int n) {
  int i = threadIdx.x;
  float total = 0;
  for (int j = 0; j < n; ++j)
    total += tables.values[i * n + j] * 10;
  out[i] = total;
}
template <class real>
static __global__ void hiddenWhenWidened(real *out, Tables tables, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = tables.values[i] * 100;
}

// This one is the same everywhere, and is still rewritten.
__global__ void invariant(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

int main() {
  int pitch = opaque(32);
  byDefault<IS_OTHER><<<1, 8>>>(buffer<float>(8), buffer<float>(128));
  checkpoint("default");
  byEqualArguments<0, IS_OTHER><<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  checkpoint("equal-arguments");
  byBoundType<<<1, 8>>>(buffer<float>(8), buffer<float>(256), ROW_LENGTH,
                        pitch);
  checkpoint("bound-type");
  int *rows = buffer<int>(8);
  Sample *samples = buffer<Sample>(32);
  countUp<<<1, 8>>>(rows);
  countUp<<<1, 32>>>(samples);
  byStoredType<<<1, 8>>>(IS_OTHER ? (Sample *)rows : buffer<Sample>(8), rows,
                         samples);
  checkpoint("stored-type");

  castToParameter<Unit><<<1, 4>>>(buffer<int>(16));
  castToTypedef<<<1, 4>>>(buffer<int>(16));
  checkpoint("casts");
  halvesByTypedef<<<1, 1>>>(buffer<int>(4));
  halvesByParameter<int, Unit><<<1, 1>>>(buffer<int>(4));
  halvesByUnion<<<1, 1>>>(buffer<Overlay>(1));
  checkpoint("halves");

  bySpecializedMember<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("specialized-member");
  byForwardingMember<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("forwarding-member");
  byInheritedMember<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("inherited-member");
  byUsingDeclaration<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("using-declaration");

  hiddenByMember<<<1, 8>>>(Tables{buffer<real>(32), buffer<Item>(8)});
  hiddenByAlias<<<1, 8>>>(buffer<int>(8), buffer<real>(256), pitch);
  hiddenByParameter<<<1, 8>>>(buffer<int>(8),
                              Tables{buffer<real>(256), nullptr}, pitch);
  int n = opaque(1024);
  hiddenWhenWidened<<<(n + 63) / 64, 64>>>(buffer<int>(n),
                                           Tables{buffer<real>(n), nullptr}, n);
  checkpoint("hidden-types");

  invariant<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("invariant");
  return finish();
}
