// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Measures the cache hints, and checks that each moves the right bytes.
///
///     cd tools/development/bench
///     nvcc -O3 -arch=native -I../../../build/include/cuvec cache.cu -o cache
///     ./cache          # the check, then Markdown tables
///     ./cache once     # one launch of four kernels, for a profiler

#include "cuvec.cuh"
#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr unsigned threads = 256;
constexpr size_t mebibyte = 1 << 20, capacity = 256 * mebibyte;

void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

__managed__ unsigned wrong_bytes;

/// Copies N bytes within `memory`, and looks at them and at their neighbours.
template <int N, cuvec::Options Policy>
__device__ __noinline__ void copy_and_compare(unsigned char *memory, int from) {
  constexpr int to = 32;
  cuvec::store_pack<Policy>(memory + to, cuvec::load<N, Policy>(memory + from));
  for (int k = to - 1; k <= to + N; ++k)
    wrong_bytes += memory[k] != (k >= to && k < to + N ? k - to + from : k);
}

__global__ void number(unsigned char *global) {
  global[threadIdx.x] = threadIdx.x;
}

template <int N, unsigned Policy>
__global__ void try_spaces(unsigned char *global, int from) {
  alignas(16) __shared__ unsigned char shared[64];
  alignas(16) unsigned char local[64];
  for (int k = 0; k < 64; ++k)
    shared[k] = local[k] = k;
  unsigned char *const spaces[] = {global, shared, local};
  for (unsigned char *memory : spaces)
    copy_and_compare<N, cuvec::Options(Policy)>(memory, from);
}

template <cuvec::Options Policy> void try_widths(unsigned char *global) {
  constexpr unsigned P = unsigned(Policy);
  for (auto kernel : {&try_spaces<1, P>, &try_spaces<2, P>, &try_spaces<4, P>,
                      &try_spaces<8, P>, &try_spaces<16, P>})
    for (int from : {0, 1}) {
      number<<<1, 64>>>(global);
      kernel<<<1, 1>>>(global, from);
    }
}

bool moves_right_bytes(unsigned char *global) {
  try_widths<cuvec::none>(global);
  try_widths<cuvec::read_only>(global);
  try_widths<cuvec::streaming>(global);
  try_widths<cuvec::l2_only>(global);
  try_widths<cuvec::last_use>(global);
  try_widths<cuvec::streaming_read_only>(global);
  try_widths<cuvec::l2_only_read_only>(global);
  try_widths<cuvec::write_through>(global);
  check(cudaDeviceSynchronize());
  std::printf(
      "8 policies, 5 widths, 3 spaces, aligned or not: %u wrong bytes\n",
      wrong_bytes);
  return wrong_bytes == 0;
}

enum class Path { Plain, ReadOnly, Streaming, Texture };

/// One array, as a pointer and as a texture.
template <class T> struct Input {
  const T *items;
  cudaTextureObject_t texture = 0;

  Input(void *memory, size_t bytes) : items(static_cast<T *>(memory)) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory, cudaCreateChannelDesc<T>(), bytes};
    cudaTextureDesc sampling{};
    check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  }

  template <Path P> __device__ T at(unsigned i) const {
    if (P == Path::Texture)
      return tex1Dfetch<T>(texture, i);
    if (P == Path::ReadOnly)
      return cuvec::load<cuvec::read_only>(items + i);
    return P == Path::Streaming ? cuvec::load<cuvec::streaming>(items + i)
                                : items[i];
  }
};

template <Path P, class T> __device__ void put(T *to, T value) {
  if (P == Path::Streaming)
    cuvec::store<cuvec::streaming>(to, value);
  else
    *to = value;
}

__device__ unsigned thread_index() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ unsigned scatter(unsigned i, unsigned entries) {
  const unsigned hash = i * 2654435761u;
  return (hash ^ hash >> 15) % entries;
}

template <Path P, class T> __global__ void stream(Input<T> in, T *out) {
  put<P>(out + thread_index(), in.template at<P>(thread_index()));
}

template <Path P>
__global__ void gather(Input<float> table, unsigned entries, float *out) {
  out[thread_index()] = table.at<P>(scatter(thread_index(), entries));
}

/// Each load follows a store that, for all the compiler knows, may change it.
template <Path P>
__global__ void gather_four(Input<float> table, unsigned entries, float *out) {
  for (unsigned k = 0; k < 4; ++k) {
    const unsigned i = (4 * blockIdx.x + k) * blockDim.x + threadIdx.x;
    out[i] = table.at<P>(scatter(i, entries));
  }
}

template <Path P>
__global__ void beside_table(Input<float4> in, const float *table,
                             unsigned entries, float4 *out) {
  float4 value = in.at<P>(thread_index());
  value.x += table[scatter(thread_index(), entries)];
  put<P>(out + thread_index(), value);
}

/// The median over batches of back-to-back launches, after one to warm up.
template <class Kernel, class... Arguments>
double microseconds(Kernel kernel, size_t count, Arguments... arguments) {
  constexpr int batches = 7, per_batch = 10;
  cudaEvent_t marks[batches + 1];
  for (cudaEvent_t &mark : marks)
    check(cudaEventCreate(&mark));
  for (cudaEvent_t mark : marks) {
    for (int k = 0; k < per_batch; ++k)
      kernel<<<count / threads, threads>>>(arguments...);
    check(cudaEventRecord(mark));
  }
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  float times[batches];
  for (int k = 0; k < batches; ++k)
    check(cudaEventElapsedTime(&times[k], marks[k], marks[k + 1]));
  std::sort(times, times + batches);
  return 1000.0 * times[batches / 2] / per_batch;
}

template <class... Arguments> struct Kernels {
  using List = std::initializer_list<void (*)(Arguments...)>;
};

/// The first kernel's time, then the speed-up of each other one over it.
template <class... Arguments>
void print_row(const char *name, size_t bytes,
               typename Kernels<Arguments...>::List kernels, size_t count,
               Arguments... arguments) {
  const double plain = microseconds(*kernels.begin(), count, arguments...);
  std::printf("| %s, %g MiB | %.1f us |", name, 1.0 * bytes / mebibyte, plain);
  for (auto kernel = kernels.begin() + 1; kernel != kernels.end(); ++kernel)
    std::printf(" %.2f |", plain / microseconds(*kernel, count, arguments...));
  std::printf("\n");
}

struct Arrays {
  void *in, *out, *table;
};

template <class T> void time_stream(const char *name, const Arrays &arrays) {
  for (size_t bytes : {capacity, 8 * mebibyte})
    print_row(name, bytes,
              {stream<Path::Plain, T>, stream<Path::ReadOnly, T>,
               stream<Path::Streaming, T>, stream<Path::Texture, T>},
              bytes / sizeof(T), Input<T>(arrays.in, bytes),
              static_cast<T *>(arrays.out));
}

void time_gathers(const Arrays &arrays) {
  constexpr size_t count = 1 << 24;
  for (size_t bytes : {mebibyte / 16, 8 * mebibyte}) {
    const Input<float> table(arrays.table, bytes);
    const unsigned entries = bytes / sizeof(float);
    float *const out = static_cast<float *>(arrays.out);
    print_row(
        "one per thread", bytes,
        {gather<Path::Plain>, gather<Path::ReadOnly>, gather<Path::Texture>},
        count, table, entries, out);
    print_row("four, between stores", bytes,
              {gather_four<Path::Plain>, gather_four<Path::ReadOnly>,
               gather_four<Path::Texture>},
              count / 4, table, entries, out);
  }
}

void time_beside_table(const Arrays &arrays) {
  for (size_t bytes : {mebibyte / 16, 4 * mebibyte, 12 * mebibyte,
                       20 * mebibyte, 32 * mebibyte, 128 * mebibyte})
    print_row("table", bytes,
              {beside_table<Path::Plain>, beside_table<Path::Streaming>},
              capacity / sizeof(float4), Input<float4>(arrays.in, capacity),
              static_cast<const float *>(arrays.table), unsigned(bytes / 4),
              static_cast<float4 *>(arrays.out));
}

void launch_once(const Arrays &arrays) {
  constexpr unsigned blocks = capacity / sizeof(float4) / threads;
  const Input<float4> in(arrays.in, capacity);
  float4 *const out = static_cast<float4 *>(arrays.out);
  stream<Path::Plain>
      <<<4 * blocks, threads>>>(Input<float>(arrays.in, capacity), &out->x);
  stream<Path::Plain><<<blocks, threads>>>(in, out);
  for (auto kernel :
       {&beside_table<Path::Plain>, &beside_table<Path::Streaming>})
    kernel<<<blocks, threads>>>(in, static_cast<float *>(arrays.table),
                                5 * mebibyte, out);
  check(cudaDeviceSynchronize());
}

} // namespace

int main(int argc, char **) {
  Arrays arrays;
  for (void **array : {&arrays.in, &arrays.out, &arrays.table}) {
    check(cudaMalloc(array, capacity));
    check(cudaMemset(*array, 0x3c, capacity));
  }
  if (argc > 1) {
    launch_once(arrays);
    return 0;
  }
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("%s\n", device.name);
  if (!moves_right_bytes(static_cast<unsigned char *>(arrays.out)))
    return 1;

  std::printf("\n| Stream | Plain | .nc | .cs | Texture |\n|-|-|-|-|-|\n");
  time_stream<float>("float", arrays);
  time_stream<float4>("float4", arrays);
  std::printf("\n| Gather | Plain | .nc | Texture |\n|-|-|-|-|\n");
  time_gathers(arrays);
  std::printf("\n| 256 MiB stream beside a | Plain | .cs |\n|-|-|-|\n");
  time_beside_table(arrays);
}
