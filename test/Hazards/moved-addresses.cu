// A wide access computes its address earlier or later than the narrow ones did.
// These addresses would mean something else there, or not compile.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --wide=movable
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=movable
// RUN: %compare-on-cpu %s -style=cast --wide=movable

#include "harness.h"

// These macros have no parentheses, so only the local holds their terms
// together.
#define THREAD blockIdx.x * blockDim.x + threadIdx.x
#define FIRST_OF_FOUR i << 2
#define NEXT_PLANE plane + 1
__global__ void macroAsFactor(float *out, const float *in) {
  float total = 0;
  for (int c = 0; c < 4; ++c) {
    unsigned thread = THREAD;
    total += in[4 * thread + c];
  }
  out[THREAD] = total;
}
__global__ void macroUnderCast(float *out, const float *in, int n) {
  float total = 0;
  for (int j = 0; j < n; ++j) {
    unsigned row = THREAD;
    total += in[(size_t)row * n + j];
  }
  out[THREAD] = total;
}
__global__ void macroWithShift(int *out, const int *in) {
  int i = threadIdx.x, parity = 0;
  for (int c = 0; c < 4; ++c) {
    int first = FIRST_OF_FOUR;
    parity ^= in[first + c];
  }
  out[i] = parity;
}
static __global__ void macroWhenWidened(float *out, const float *in, int n,
                                        int plane) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int next = NEXT_PLANE;
    out[i] = in[i + 1024 * next];
  }
}

// The division is reached only if its divisor is not zero.
__global__ void dividesUnderCondition(float *out, const float *in,
                                      const float *scales, int group) {
  int i = threadIdx.x;
  for (int c = 0; c < 4; ++c)
    out[4 * i + c] = in[4 * i + c] * (group ? scales[i / group] : 1.f);
}
__global__ void dividesInLoop(float *out, const float *in, int n) {
  int i = threadIdx.x;
  float total = 0;
  for (int j = 0; j < n; ++j)
    total += in[(i / n) * 64 + j];
  out[i] = total;
}
static __global__ void dividesWhenWidened(float *out, const float *in, int n,
                                          int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i + 4 * (size / n)];
}

// A class stands in for a pointer or a reference.
struct Item {
  float x, y, z, w;
};
struct ItemHandle {
  Item *item;
  __device__ Item *operator->() const { return item; }
};
__global__ void throughArrow(float *out, Item *items) {
  int i = threadIdx.x;
  ItemHandle handle{items + i};
  out[i] = handle->x + handle->y + handle->z + handle->w;
}
struct ItemReference {
  Item *item;
  __device__ operator Item &() const { return *item; }
};
__device__ void fill(Item &item) {
  item.x = 1;
  item.y = 2;
  item.z = 3;
  item.w = 4;
}
__global__ void convertsToReference(Item *items) {
  ItemReference reference{items + threadIdx.x};
  fill(reference);
}
struct Pointer {
  const float *values;
  __device__ operator const float *() const { return values; }
};
__global__ void convertsToPointer(float *out, const float *in) {
  int i = threadIdx.x;
  Pointer row{in + 4 * i};
  out[i] = row[0] + row[1] + row[2] + row[3];
}

// With a class's own `+`, `&a[k]` is not `a + k`, nor `&(a + k)` `&a + k`.
struct Rows {
  const float *values;
  __device__ operator const float *() const { return values; }
  __device__ const float *operator+(int row) const { return values + 8 * row; }
};
__global__ void plusSkipsRows(float *out, Rows in) {
  int i = threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}
struct Table {
  const float *values;
  __device__ const float &operator+(int k) const { return values[k]; }
};
__global__ void plusGivesElement(float *out, Table in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c)
    total += in + (4 * i + c);
  out[i] = total;
}

// A local differs from its initializer in its type, or in being an lvalue.
struct Tracked {
  float *values;
  int *dirty;
  __device__ const float &at(int k) const { return values[k]; }
  __device__ float &at(int k) {
    dirty[threadIdx.x] = 1;
    return values[k];
  }
};
__global__ void localAddsConst(float *out, Tracked in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c) {
    const Tracked &view = in;
    total += view.at(4 * i + c);
  }
  out[i] = total;
}
__global__ void localDropsType(float *out, const char *in, size_t pitch) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c) {
    const void *row = in + i * pitch;
    total += static_cast<const float *>(row)[c];
  }
  out[i] = total;
}
template <class P> __device__ float &element(P &row, int c) { return row[c]; }
__global__ void localBindsToReference(float *out, float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c) {
    float *const row = in + 4 * i;
    total += element(row, c);
  }
  out[i] = total;
}

// `sizeof` asks for a local's type, not for its value.
struct Filter {
  float taps[8];
};
__global__ void sizeOfDecayedArray(float *out, const float *in, Filter filter) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c) {
    const float *taps = filter.taps;
    total += taps[c] * in[i * sizeof(taps) + c];
  }
  out[i] = total;
}
__global__ void sizeOfItself(int *out, const char *in) {
  int i = threadIdx.x, total = 0;
  for (int c = 0; c < 4; ++c) {
    int value = in[i * sizeof(value) + c];
    total += value;
  }
  out[i] = total;
}

// A type or a template argument names a local of the loop.
template <int Width> struct Layout {
  static constexpr int pitch = Width;
};
__global__ void localInQualifier(float *out, const float *in, int n) {
  int i = threadIdx.x;
  float total = 0;
  for (int j = 0; j < n; ++j) {
    constexpr int width = 64;
    total += in[i * Layout<width>::pitch + j];
  }
  out[i] = total;
}
template <int Width> __device__ int offset(int i, int c) {
  return Width * i + c;
}
__global__ void localInArgument(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c) {
    constexpr int width = 4;
    total += in[offset<width>(i, c)];
  }
  out[i] = total;
}
__global__ void localInDecltype(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c) {
    int k = c;
    total += in[decltype(k)(4) * i + k];
  }
  out[i] = total;
}

// A name means one thing at the first access, and another outside the loop or
// at the last access.
constexpr int channels = 8;
__global__ void localHidesConstant(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c) {
    constexpr int channels = 4;
    total += channels * in[offset<channels>(i, c)];
  }
  out[i] = total;
}
struct Writer {
  enum { row = 1 };
  int *values;
  __device__ void put(int i, int value) const {
    int *out = values;
    out[4 * (row + i)] = value;
    out[4 * (row + i) + 1] = value;
    int row = value / 2;
    out[4 * (Writer::row + i) + 2] = row;
    out[4 * (Writer::row + i) + 3] = row;
  }
};
__global__ void localHidesEnumerator(Writer writer, int value) {
  writer.put(threadIdx.x, value);
}

// This address means the same ahead of the loop, and is still rewritten.
__global__ void movable(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c) {
    int first = i << 2;
    total += in[first + c];
  }
  out[i] = total;
}

int main() {
  int pitch = opaque(32), n = opaque(1024), zero = opaque(0);
  macroAsFactor<<<2, 8>>>(buffer<float>(16), buffer<float>(64));
  macroUnderCast<<<2, 8>>>(buffer<float>(16), buffer<float>(512), pitch);
  macroWithShift<<<1, 8>>>(buffer<int>(8), buffer<int>(64));
  macroWhenWidened<<<(n + 63) / 64, 64>>>(buffer<float>(n), buffer<float>(4096),
                                          n, 2);
  checkpoint("macros");

  dividesUnderCondition<<<1, 8>>>(buffer<float>(32), buffer<float>(32),
                                  buffer<float>(8), zero);
  dividesInLoop<<<1, 8>>>(buffer<float>(8), buffer<float>(256), zero);
  dividesWhenWidened<<<zero / 64 + 1, 64>>>(buffer<float>(64),
                                            buffer<float>(64), zero, 8);
  checkpoint("divisions");

  throughArrow<<<1, 8>>>(buffer<float>(8), buffer<Item>(8));
  convertsToReference<<<1, 8>>>(buffer<Item>(8));
  convertsToPointer<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  plusSkipsRows<<<1, 8>>>(buffer<float>(8), Rows{buffer<float>(256)});
  plusGivesElement<<<1, 8>>>(buffer<float>(8), Table{buffer<float>(32)});
  checkpoint("classes");

  localAddsConst<<<1, 8>>>(buffer<float>(8),
                           Tracked{buffer<float>(32), buffer<int>(8)});
  localDropsType<<<1, 8>>>(buffer<float>(8), (char *)buffer<float>(64), 32);
  localBindsToReference<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  sizeOfDecayedArray<<<1, 8>>>(buffer<float>(8), buffer<float>(256),
                               Filter{{1, 2, 3, 4}});
  sizeOfItself<<<1, 8>>>(buffer<int>(8), buffer<char>(32));
  checkpoint("locals");

  localInQualifier<<<1, 8>>>(buffer<float>(8), buffer<float>(512), pitch);
  localInArgument<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  localInDecltype<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  localHidesConstant<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  localHidesEnumerator<<<1, 8>>>(Writer{buffer<int>(64)}, 4);
  checkpoint("names");

  movable<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("movable");
  return finish();
}
