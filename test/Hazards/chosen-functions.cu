// Only another build's macro picks or pastes the name of a template, and gives
// it a functor that reads what the element before has stored.
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=steady

#include "harness.h"

#ifdef OTHER
#define PICK(a, b) b
#define MODE pasted
#else
#define PICK(a, b) a
#define MODE idle
#endif
#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)

struct Twice {
  __device__ float operator()(const float *, int, float x) const { return 2 * x; }
};
struct AddsPrevious {
  __device__ float operator()(const float *data, int j, float x) const { return data[j - 1] + x; }
};

template <class Op> static __global__ void run_idle(float *, Op) {}
template <class Op> static __global__ void run_picked(float *data, Op op) {
  const int i = 8 * threadIdx.x + 4;
  for (int k = 0; k < 4; ++k)
    data[i + k] = op(data, i + k, data[i + k]);
}
template <class Op> static __global__ void run_pasted(float *data, Op op) {
  const int i = 8 * threadIdx.x + 4;
  for (int k = 0; k < 4; ++k)
    data[i + k] = op(data, i + k, data[i + k]);
}
template <class Op> static __global__ void run_skipped(float *data, Op op) {
  const int i = 8 * threadIdx.x + 4;
  for (int k = 0; k < 4; ++k)
    data[i + k] = op(data, i + k, data[i + k]);
}
template <class Op> static __global__ void run_alone(float *data, Op op) {
  const int i = 8 * threadIdx.x + 4;
  for (int k = 0; k < 4; ++k)
    data[i + k] = op(data, i + k, data[i + k]);
}

int main() {
  run_alone<<<1, 32>>>(buffer<float>(256), Twice());
  checkpoint("steady");
  run_picked<<<1, 32>>>(buffer<float>(256), Twice());
  run_pasted<<<1, 32>>>(buffer<float>(256), Twice());
  run_skipped<<<1, 32>>>(buffer<float>(256), Twice());
  PICK(run_idle, run_picked)<<<1, 32>>>(buffer<float>(256), AddsPrevious());
  CAT(run_, MODE)<<<1, 32>>>(buffer<float>(256), AddsPrevious());
#ifdef OTHER
  PASTE(run_, skipped)<<<1, 32>>>(buffer<float>(256), AddsPrevious());
#endif
  return finish();
}
