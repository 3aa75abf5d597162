// A launch in a macro or a wrapper changes only if it can take another grid and
// one more argument, in every build.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=expanded-twice
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOTHER --wide=expanded-twice

#ifndef OTHER
#define NDEBUG
#endif
#include "harness.h"
#include <assert.h>

#define INDEX blockIdx.x * blockDim.x + threadIdx.x

static __global__ void shadowedInMacro(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
static __global__ void standIn(float *out, const float *) {
  if (INDEX == 0)
    atomicAdd(out, 1.f);
}
#define LAUNCH(to, from) shadowedInMacro<<<4, 32>>>(to, from)

static __global__ void besideParameter(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
#define LAUNCH_INTO(Grid, from) besideParameter<<<4, 32>>>(Grid, from)

static __global__ void expandedTwice(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
#define TWICE(...) do { __VA_ARGS__ __VA_ARGS__ } while (0)

static __global__ void onChangingGrid(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
int nextGrid() {
  static int blocks = 0;
  return blocks += 8;
}
#ifdef OTHER
#define GRID nextGrid()
#else
#define GRID 8
#endif

static __global__ void inCountedPack(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
template <class Kernel, class... Values>
void launchTwo(Kernel kernel, dim3 grid, dim3 block, Values... values) {
  static_assert(sizeof...(Values) == 2, "");
  kernel<<<grid, block>>>(values...);
}

static __global__ void inPackOfReferences(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
template <class Kernel, class... Values>
void launchNamed(Kernel kernel, dim3 grid, dim3 block, Values &...values) {
  kernel<<<grid, block>>>(values...);
}

static __device__ float source[128], target[128];
static __global__ void afterDefault() {
  int i = INDEX;
  target[i] = source[i];
}
template <class Kernel, class... Values>
void launchPlain(Kernel kernel, dim3 grid, dim3 block, size_t bytes = 0, Values... values) {
  kernel<<<grid, block, bytes>>>(values...);
}

static __global__ void onTunedGrid(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
static dim3 tuned(8);
static void tune() { tuned.x = 16; }
template <class Kernel, class... Values>
void launchTuned(Kernel kernel, const dim3 &grid, dim3 block, Values... values) {
  tune();
  kernel<<<grid, block>>>(values...);
}

static __global__ void throughMacro(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
#ifdef OTHER
#define START(kernel, grid, block, ...) kernel<<<grid, grid.x>>>(__VA_ARGS__); (void)block
#else
#define START(kernel, grid, block, ...) kernel<<<grid, block>>>(__VA_ARGS__)
#endif
template <class Kernel, class... Values>
void launchByMacro(Kernel kernel, dim3 grid, dim3 block, Values... values) {
  START(kernel, grid, block, values...);
}

static __global__ void underAssert(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
template <class Kernel, class... Values>
void launchChecked(Kernel kernel, dim3 grid, dim3 block, Values... values) {
  assert(grid.x == 16);
  kernel<<<grid, block>>>(values...);
}

static __global__ void ticketed(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
template <class Kernel, class... Values>
int launchCounted(Kernel kernel, dim3 grid, dim3 block, Values... values) {
  static int launches = 0;
  kernel<<<grid, block>>>(values...);
  return ++launches;
}

static __global__ void deferred(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
template <class Kernel, class... Values>
auto prepare(Kernel &kernel, const dim3 &grid, const dim3 &block, Values &&...values) {
  return [&] { kernel<<<grid, block>>>(values...); };
}

static __global__ void onAliasedGrid(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
template <class Kernel, class... Values>
void launchDoubled(Kernel kernel, const dim3 &grid, dim3 block, dim3 &alias, Values... values) {
  alias.x *= 2;
  kernel<<<grid, block>>>(values...);
}

static __global__ void inPackOfClass(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i];
}
template <class... Values> struct Launcher {
  template <class Kernel> static void launch(Kernel kernel, dim3 grid, dim3 block, Values... values) {
    kernel<<<grid, block>>>(values...);
  }
};

static float *floats() { return buffer<float>(1024); }

int main() {
  float *out = floats(), *in = floats();
  const int n = opaque(1024);
  TWICE(opaque(0); expandedTwice<<<n / 32, 32>>>(out, in););
  checkpoint("expanded-twice");

  LAUNCH(floats(), floats());
  {
    auto shadowedInMacro = standIn;
    LAUNCH(floats(), floats());
  }
  LAUNCH_INTO(floats(), floats());
  out = floats(), in = floats();
  for (int k = 0; k < 2; ++k)
    onChangingGrid<<<GRID, 32>>>(out, in);
  checkpoint("macros");

  const dim3 grid(16), small(4);
  out = floats(), in = floats();
  launchTwo(inCountedPack, grid, 32, floats(), floats());
  launchNamed(inPackOfReferences, small, 32, out, in);
  launchPlain(afterDefault, small, 32);
  launchByMacro(throughMacro, grid, 32, floats(), floats());
  launchTuned(onTunedGrid, tuned, 32, out, in);
  launchChecked(underAssert, grid, 32, out, in);
  launchCounted(ticketed, grid, 32, out, in);
  buffer<char>(launchCounted(standIn, grid, 32, out, in));
  const dim3 block(32);
  auto job = prepare(deferred, grid, block, out, in);
  job();
  dim3 doubled(opaque(4));
  launchDoubled(onAliasedGrid, doubled, 32, doubled, floats(), floats());
  Launcher<float *, const float *>::launch(inPackOfClass, grid, 32, out, in);
  checkpoint("wrappers");
  return finish();
}
