// Widening gives an element to another thread, moves declarations into a lambda,
// and must change every launch.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=plain-prologue \
// RUN:   --wide=functors-alike

#include "harness.h"

typedef unsigned char Byte;

// The thread's position, held by something other than a plain variable.

struct Seat {
  int row, column;
};
__device__ Seat seat() { return {int(threadIdx.x / 8), int(threadIdx.x % 8)}; }
static __global__ void binding(Byte *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto [row, column] = seat();
  const int mark = column;
  if (i < n)
    out[i] = mark;
}

static __global__ void assignedRecord(Byte *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int2 inner;
  int2 outer = (inner = make_int2(threadIdx.x, 0));
  if (i < n)
    out[i] = inner.x;
}

struct Seven {
  __device__ int operator()() const { return 7; }
};
struct OwnThread {
  __device__ int operator()() const { return threadIdx.x; }
};
template <class Source> static __global__ void generate(Byte *out, int n, Source source) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = source();
}

// Declarations that cannot move, or be shared between elements.

constexpr int bias = 3;
static __global__ void shadowed(Byte *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int biased = i + bias;
  const int bias = 50;
  if (i < n)
    out[i] = biased + bias;
}

static __global__ void temporary(Byte *out, int n, int seed) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto &&state = 2 * seed;
  if (i < n) {
    state += 5;
    out[i] = state;
  }
}

// Launches outside ordinary functions.

static __global__ void fromLambda(Byte *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] += 1;
}
auto launcher = [](Byte *a, int n) { fromLambda<<<32, 32>>>(a, n); };

static __global__ void fromLocalClass(Byte *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] += 2;
}
void launchLocally(Byte *a, int n) {
  struct Job {
    static void start(Byte *a, int n) { fromLocalClass<<<32, 32>>>(a, n); }
  };
  Job::start(a, n);
}

// These are still widened.

static __global__ void plainPrologue(Byte *out, int n, int seed) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int biased = i + bias;
  const int state = 2 * seed;
  if (i < n)
    out[i] = biased + state;
}

struct Nine {
  __device__ int operator()() const { return 9; }
};
template <class Source> static __global__ void fill(Byte *out, int n, Source source) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = source();
}

int main() {
  const int n = opaque(1000);
  binding<<<32, 32>>>(buffer<Byte>(n), n);
  checkpoint("binding");
  assignedRecord<<<32, 32>>>(buffer<Byte>(n), n);
  checkpoint("assigned-record");
  generate<<<32, 32>>>(buffer<Byte>(n), n, Seven());
  generate<<<32, 32>>>(buffer<Byte>(n), n, OwnThread());
  checkpoint("functor-with-thread");
  shadowed<<<32, 32>>>(buffer<Byte>(n), n);
  checkpoint("shadowed");
  temporary<<<32, 32>>>(buffer<Byte>(n), n, 1);
  checkpoint("temporary");
  fromLambda<<<32, 32>>>(buffer<Byte>(n), n);
  launcher(buffer<Byte>(n), n);
  checkpoint("lambda");
  fromLocalClass<<<32, 32>>>(buffer<Byte>(n), n);
  launchLocally(buffer<Byte>(n), n);
  checkpoint("local-class");

  plainPrologue<<<32, 32>>>(buffer<Byte>(n), n, 1);
  checkpoint("plain-prologue");
  fill<<<32, 32>>>(buffer<Byte>(n), n, Seven());
  fill<<<32, 32>>>(buffer<Byte>(n), n, Nine());
  checkpoint("functors-alike");
  return finish();
}
