// A grid that does not fill a GPU keeps its threads, and they one element each.
// RUN: %clangxx -std=c++17 -fsanitize=address -pthread -I%cuvec-dir -I%harness/cpu %s %harness/harness.cpp -o %t && %t

#include <cuda_runtime.h>

#include "cuvec.cuh"

static bool goesWide(unsigned blocks) {
  alignas(16) static int data[4 * 2048];
  const dim3 grid(blocks);
  const unsigned long before = cpu::WideAccesses;
  cpu::launch(cpu::Shape(cuvec::shrink(grid, 4), 4), [&] {
    cuvec::stage(cuvec::writes(data))
        .for_each_thread(cuvec::Grid(grid), cuvec::unbounded,
                         [&](int i, int &x) { x = i + blocks; });
  });
  for (unsigned i = 0; i < 4 * blocks; ++i)
    assert(data[i] == int(i + blocks));
  return cpu::WideAccesses != before;
}

static bool mapsWide(unsigned blocks, int trips) {
  alignas(16) static int data[4 * 32];
  const unsigned long before = cpu::WideAccesses;
  cpu::launch(cpu::Shape(blocks, 32), [&] {
    if (blockIdx.x == 0)
      cuvec::stage(cuvec::writes(data))
          .share(cuvec::in_block(), int(threadIdx.x), 32 * trips, blockDim.x,
                 [&](int j, int &x) { x = j + trips; });
  });
  for (int j = 0; j < 32 * trips; ++j)
    assert(data[j] == j + trips);
  return cpu::WideAccesses != before;
}

struct Unknown;
static_assert(cuvec::per_thread<char>() == 16 && cuvec::per_thread<char>(4) == 4);
static_assert(cuvec::per_thread<short, const float &>() == 4);
static_assert(cuvec::per_thread<uchar3>() == 4 && cuvec::per_thread<float3>() == 1);
static_assert(cuvec::per_thread<const short *__restrict__, void *, char (&)[64]>() == 8);
static_assert(cuvec::per_thread<Unknown, void, double>() == 2);

int main() {
  // A short map is plain while its data would fit L2.
  assert(!mapsWide(1, 3) && mapsWide(1, 4) && mapsWide(163841, 2));
  assert(cuvec::shrink(32768, 1, 2).x == 32768);
  assert(cuvec::shrink(2047, 4).x == 2047 && !goesWide(2047));
  assert(cuvec::shrink(2048, 4).x == 512 && goesWide(2048));
  assert(cuvec::shrink(dim3(9, 256), 4).x == 3);
  assert(cuvec::shrink_from<8192>(8191, 4).x == 8191);
  assert(cuvec::shrink_from<8192>(8192, 4).x == 2048);
  assert(cuvec::shrink_from<1024>(dim3(32, 32), 4).x == 8);
  assert(cuvec::shrink(32767, 8, 2).x == 4096);
  assert(cuvec::shrink(32768, 8, 2).x == 2048);
}
