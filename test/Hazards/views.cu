// The fields of a local record are followed only while they surely hold what
// the record was made with. In each kernel the step is 2, and looks like 1.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --wide=plain
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=plain

#include "harness.h"

#define INDEX blockIdx.x * blockDim.x + threadIdx.x

struct Stepped {
  int step;
};
__global__ void plain(float *out, const float *in) {
  int i = INDEX;
  const Stepped view{1};
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += in[4 * i + k * view.step];
  out[i] = sum * view.step;
}

struct Pointer {
  const float *data;
};
struct View {
  Pointer base;
  int step;
};
__global__ void sliced(float *out, const float *in) {
  int i = INDEX;
  const View whole{{in}, 1};
  const View view{whole.base, 2};
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += in[4 * i + k * view.step];
  out[i] = sum * view.step;
}

struct Resetting {
  int step;
  __device__ Resetting(int step) : step(step) {}
  __device__ Resetting(const Resetting &) : step(1) {}
};
__device__ Resetting makeResetting() {
  Resetting made(2);
  return made;
}
__global__ void elided(float *out, const float *in) {
  int i = INDEX;
  const Resetting view = makeResetting();
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += in[4 * i + k * view.step];
  out[i] = sum * view.step;
}

struct Reflexive {
  int step;
  __device__ Reflexive(Reflexive *self) : step(1) { self->step = 2; }
};
__global__ void selfWritten(float *out, const float *in) {
  int i = INDEX;
  Reflexive view(&view);
  out[i] = in[4 * i] + in[4 * i + view.step] + in[4 * i + 2] + in[4 * i + 3];
}

// These have that step only in the other build.

template <class T> __device__ constexpr int wordsOf() { return sizeof(T) / 4; }
template <class T> struct Sized {
  int step;
  __device__ Sized() : step(wordsOf<T>()) {}
};
template <class T> __global__ void initialized(float *out, const float *in) {
  int i = INDEX;
  const Sized<T> view;
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += in[4 * i + k * view.step];
  out[i] = sum * view.step;
}

#ifdef OTHER
#define FROZEN
#else
#define FROZEN const
#endif
__global__ void thawed(float *out, const float *in) {
  FROZEN Stepped view{1};
#ifdef OTHER
  view.step = 2;
#endif
  int i = INDEX;
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += in[4 * i + k * view.step];
  out[i] = sum * view.step;
}

__global__ void shadowed(float *out, const float *in) {
  const Stepped view{1};
  out[512 + INDEX] = view.step;
  {
#ifdef OTHER
    const Stepped view{2};
#endif
    int i = INDEX;
    float sum = 0;
    for (int k = 0; k < 4; ++k)
      sum += in[4 * i + k * view.step];
    out[i] = sum * view.step;
  }
}

template <class Body> __global__ void forEach(Body body) { body(INDEX); }
void shadowedOnHost(float *out, const float *in) {
  const int step = 1;
  (void)step;
  {
#ifdef OTHER
    const int step = 2;
#endif
    auto body = [=] __device__(int i) {
      float sum = 0;
      for (int k = 0; k < 4; ++k)
        sum += in[4 * i + k * step];
      out[i] = sum * step;
    };
    forEach<<<2, 32>>>(body);
  }
}

static float *floats() { return buffer<float>(1024); }

int main() {
  plain<<<2, 32>>>(floats(), floats());
  checkpoint("plain");
  sliced<<<2, 32>>>(floats(), floats());
  checkpoint("sliced");
  elided<<<2, 32>>>(floats(), floats());
  checkpoint("elided");
  selfWritten<<<2, 32>>>(floats(), floats());
  checkpoint("self-written");
  initialized<float><<<2, 32>>>(floats(), floats());
#ifdef OTHER
  initialized<double><<<2, 32>>>(floats(), floats());
#endif
  checkpoint("initialized");
  thawed<<<2, 32>>>(floats(), floats());
  checkpoint("thawed");
  shadowed<<<2, 32>>>(floats(), floats());
  checkpoint("shadowed");
  shadowedOnHost(floats(), floats());
  checkpoint("shadowed-on-host");
  return finish();
}
