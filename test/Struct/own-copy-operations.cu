// A class that spells out a memberwise copy moves as bytes. One whose copy does
// more keeps it.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %ptx-widths %clang-cuda -S -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=aligned --narrow=misaligned

#include "harness.h"

class Complex {
public:
  __device__ Complex(float r, float i) : re(r), im(i) {}
  __device__ Complex(const Complex &other) : re(other.re), im(other.im) {}
  __device__ Complex &operator=(const Complex &other) {
    re = other.re;
    im = other.im;
    return *this;
  }
  __device__ float real() const { return re; }
  __device__ float imag() const { return im; }

private:
  float re, im;
};

struct Counted {
  int value, copies;
  __device__ Counted(const Counted &other)
      : value(other.value), copies(other.copies + 1) {}
  __device__ Counted &operator=(const Counted &other) {
    value = other.value;
    copies = other.copies + 1;
    return *this;
  }
};

// DIAG: warning: 2 x 32-bit loads -> 1 x 64-bit
// TEXT:      cuvec::load<{{.*}}cuvec::bitwise>
// PTX-DAG: conjugate: loads 32 -> 64, stores 32 -> 64
__global__ void conjugate(Complex *out, const Complex *in) {
  int i = threadIdx.x;
  Complex z = in[i];
  out[i] = Complex(z.real(), -z.imag());
}

// TEXT:      Counted c = in[i];
// TEXT-NEXT: out[i] = c;
// PTX-DAG: count: loads 32 -> 32, stores 32 -> 32
__global__ void count(Counted *out, const Counted *in) {
  int i = threadIdx.x;
  Counted c = in[i];
  out[i] = c;
}

int main() {
  conjugate<<<1, 3>>>(buffer<Complex>(3), buffer<Complex>(3));
  checkpoint("aligned");
  conjugate<<<1, 3>>>((Complex *)allocate(24, 4), (Complex *)allocate(24, 4));
  checkpoint("misaligned");
  count<<<1, 3>>>(buffer<Counted>(3), buffer<Counted>(3));
  return finish();
}
