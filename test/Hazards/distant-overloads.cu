// Another type of number chooses a function that reads the run, from a scope
// other than the callee's.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --maybe-narrow --rebuild=-DOTHER

#include "harness.h"

#ifdef OTHER
typedef double Real;
#else
typedef float Real;
#endif

struct Split {
  const float *parts;
  __device__ operator float() const { return 1; }
  __device__ operator double() const { return parts[1]; }
};
__global__ void converted(float *a, Real) {
  const int i = threadIdx.x;
  Split split{a + 4 * i};
  a[4 * i] = 1;
  a[4 * i + 1] = 7;
  Real whole = split;
  a[4 * i + 2] = whole;
  a[4 * i + 3] = 1;
}

__device__ float peek(float *run, double) { return run[1]; }
namespace nominated {
__device__ float peek(float *, float) { return 1; }
} // namespace nominated
using namespace nominated;
__global__ void byDirective(float *a, Real r) {
  const int i = threadIdx.x;
  a[4 * i] = 1;
  a[4 * i + 1] = 7;
  a[4 * i + 2] = peek(a + 4 * i, r);
  a[4 * i + 3] = 1;
}

namespace associated {
struct View { float *run; };
__device__ float look(View view, double) { return view.run[1]; }
} // namespace associated
__device__ float look(associated::View, float) { return 1; }
template <class T> __global__ void byArgument(float *a, T r) {
  const int i = threadIdx.x;
  associated::View view{a + 4 * i};
  a[4 * i] = 1;
  a[4 * i + 1] = 7;
  a[4 * i + 2] = look(view, r);
  a[4 * i + 3] = 1;
}

struct Row {
  float *run;
  __device__ float operator*(float by) const { return by; }
};
__device__ float operator*(const Row &row, double) { return row.run[1]; }
__global__ void byOperator(float *a, Real r) {
  const int i = threadIdx.x;
  Row row{a + 4 * i};
  a[4 * i] = 1;
  a[4 * i + 1] = 7;
  a[4 * i + 2] = row * r;
  a[4 * i + 3] = 1;
}

int main() {
  converted<<<1, 32>>>(buffer<float>(128), 1);
  byDirective<<<1, 32>>>(buffer<float>(128), 1);
  byArgument<<<1, 32>>>(buffer<float>(128), Real(1));
  byOperator<<<1, 32>>>(buffer<float>(128), 1);
  checkpoint("all");
  return finish();
}
