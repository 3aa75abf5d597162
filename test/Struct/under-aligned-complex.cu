// A library's complex numbers that lack an alignment get one access each.
// REQUIRES: nvcc
// DEFINE: %{flags} = -I%S/Inputs --expt-relaxed-constexpr
// RUN: %fix-copy -- %{flags} | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx %{flags} | FileCheck %s --check-prefix=PTX
// RUN: %ptx-widths %clang-cuda -S -I%S/Inputs | FileCheck %s --check-prefix=PTX
// RUN: cp %t/fixed.cu %t/once.txt
// RUN: %cuda-vectorize -fix -no-verify %t/fixed.cu -- %{flags}
// RUN: diff %t/once.txt %t/fixed.cu

#include <complex>
#include <thrust/complex.h>

using Complex = thrust::complex<float>;

// DIAG: warning: {{.*}}2 x 32-bit stores -> 1 x 64-bit
// PTX-DAG: whole: loads 32 -> 64, stores 32 -> 64
__global__ void whole(Complex *out, const Complex *a, const Complex *b) {
  int i = threadIdx.x;
  out[i] = a[i] * b[i];
}

// TEXT:      const auto in_i = cuvec::load(in + i);
// TEXT-NEXT: out[i] = in_i.real() * in_i.real() + in_i.imag() * in_i.imag();
// PTX-DAG: parts: loads 32 -> 64, stores 32 -> 32
__global__ void parts(float *out, const Complex *in) {
  int i = threadIdx.x;
  out[i] = in[i].real() * in[i].real() + in[i].imag() * in[i].imag();
}

// DIAG: warning: 2 x 64-bit stores -> 1 x 128-bit
// PTX-DAG: setters: loads 0 -> 0, stores 64 -> 128
__global__ void setters(thrust::complex<double> *out, double x) {
  int i = threadIdx.x;
  out[i].real(x);
  out[i].imag(-x);
}

// DIAG: warning: 4 x 32-bit loads -> 1 x 128-bit
// TEXT:      const auto in2 = cuvec::load<2>(in + 2 * i);
// TEXT-NEXT: Complex even = in2[0], odd = in2[1];
// PTX-DAG: neighbours: loads 32 -> 128, stores 32 -> 128
__global__ void neighbours(Complex *out, const Complex *in) {
  int i = threadIdx.x;
  Complex even = in[2 * i], odd = in[2 * i + 1];
  out[2 * i] = even * odd;
  out[2 * i + 1] = odd * odd;
}

// TEXT:      cuvec::store(&out[i], cuvec::load(&in[i]));
// PTX-DAG: standardWhole: loads 32 -> 64, stores 32 -> 64
__global__ void standardWhole(std::complex<float> *out,
                              const std::complex<float> *in) {
  int i = threadIdx.x;
  out[i] = in[i];
}

// PTX-DAG: standardParts: loads 64 -> 128, stores 64 -> 64
__global__ void standardParts(double *out, const std::complex<double> *in) {
  int i = threadIdx.x;
  out[i] = in[i].real() - in[i].imag();
}
