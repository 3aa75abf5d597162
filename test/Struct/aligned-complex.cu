// The toolkit's complex numbers are aligned, so only neighbours can merge.
// REQUIRES: nvcc
// RUN: %fix-copy -- | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx | FileCheck %s --check-prefix=PTX

#include <cuComplex.h>
#include <cuda/std/complex>
#include <thrust/complex.h>

// TEXT:      out[i] = in[i] * in[i];
// PTX-DAG: oneThrust: loads 64 -> 64, stores 64 -> 64
__global__ void oneThrust(thrust::complex<float> *out,
                          const thrust::complex<float> *in) {
  int i = threadIdx.x;
  out[i] = in[i] * in[i];
}

// TEXT:      out[i] = cuConj(in[i]);
// PTX-DAG: oneCuComplex: loads 128 -> 128, stores 128 -> 128
__global__ void oneCuComplex(cuDoubleComplex *out, const cuDoubleComplex *in) {
  int i = threadIdx.x;
  out[i] = cuConj(in[i]);
}

// DIAG: warning: 2 x 64-bit loads -> 1 x 128-bit
// TEXT:      cuvec::load<2>(in + 2 * i);
// PTX-DAG: twoThrust: loads 64 -> 128, stores 64 -> 128
__global__ void twoThrust(thrust::complex<float> *out,
                          const thrust::complex<float> *in) {
  int i = threadIdx.x;
  thrust::complex<float> even = in[2 * i], odd = in[2 * i + 1];
  out[2 * i] = even + odd;
  out[2 * i + 1] = even - odd;
}

// PTX-DAG: twoStandard: loads 64 -> 128, stores 32 -> 32
__global__ void twoStandard(float *out, const cuda::std::complex<float> *in) {
  int i = threadIdx.x;
  out[i] = in[2 * i].real() * in[2 * i + 1].imag() +
           in[2 * i].imag() * in[2 * i + 1].real();
}

// PTX-DAG: twoCuComplex: loads 64 -> 128, stores 64 -> 128
__global__ void twoCuComplex(cuComplex *out, const cuComplex *in) {
  int i = threadIdx.x;
  out[2 * i] = cuConjf(in[2 * i]);
  out[2 * i + 1] = cuConjf(in[2 * i + 1]);
}
