// Stands in for the thrust::complex of old toolkits, which had no alignment.
#pragma once

namespace thrust {

template <class T> struct complex {
  __host__ __device__ complex(T re = T(), T im = T()) : data{re, im} {}
  __host__ __device__ T real() const { return data[0]; }
  __host__ __device__ T imag() const { return data[1]; }
  __host__ __device__ void real(T re) { data[0] = re; }
  __host__ __device__ void imag(T im) { data[1] = im; }

private:
  T data[2];
};

template <class T>
__host__ __device__ complex<T> operator*(const complex<T> &a,
                                         const complex<T> &b) {
  return {a.real() * b.real() - a.imag() * b.imag(),
          a.real() * b.imag() + a.imag() * b.real()};
}

} // namespace thrust
