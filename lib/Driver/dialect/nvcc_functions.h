// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Functions that nvcc declares in every file and Clang's headers lack.

#pragma clang system_header

// The host's `min` and `max`. As templates they yield to a project's own.
#define CUDA_VECTORIZE_MIN_MAX(Min, Max, Result, Left, Right)                  \
  template <int = 0> inline Result Min(Left __a, Right __b) {                  \
    return (Result)__b < (Result)__a ? (Result)__b : (Result)__a;              \
  }                                                                            \
  template <int = 0> inline Result Max(Left __a, Right __b) {                  \
    return (Result)__a < (Result)__b ? (Result)__b : (Result)__a;              \
  }
#define CUDA_VECTORIZE_MIXED_MIN_MAX(Narrow, Wide)                             \
  CUDA_VECTORIZE_MIN_MAX(min, max, Narrow, Narrow, Narrow)                     \
  CUDA_VECTORIZE_MIN_MAX(min, max, Wide, Wide, Wide)                           \
  CUDA_VECTORIZE_MIN_MAX(min, max, Wide, Narrow, Wide)                         \
  CUDA_VECTORIZE_MIN_MAX(min, max, Wide, Wide, Narrow)
CUDA_VECTORIZE_MIXED_MIN_MAX(int, unsigned)
CUDA_VECTORIZE_MIXED_MIN_MAX(long, unsigned long)
CUDA_VECTORIZE_MIXED_MIN_MAX(long long, unsigned long long)
CUDA_VECTORIZE_MIXED_MIN_MAX(float, double)
CUDA_VECTORIZE_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
CUDA_VECTORIZE_MIN_MAX(llmin, llmax, long long, long long, long long)
CUDA_VECTORIZE_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long,
                       unsigned long long)
#undef CUDA_VECTORIZE_MIXED_MIN_MAX
#undef CUDA_VECTORIZE_MIN_MAX

// CUDA's additions to the host's mathematics.
#define CUDA_VECTORIZE_HOST_MATH(Name)                                         \
  template <int = 0> double Name(double);                                      \
  template <int = 0> float Name##f(float);
CUDA_VECTORIZE_HOST_MATH(rsqrt)
CUDA_VECTORIZE_HOST_MATH(rcbrt)
CUDA_VECTORIZE_HOST_MATH(sinpi)
CUDA_VECTORIZE_HOST_MATH(cospi)
CUDA_VECTORIZE_HOST_MATH(erfinv)
CUDA_VECTORIZE_HOST_MATH(erfcinv)
CUDA_VECTORIZE_HOST_MATH(erfcx)
CUDA_VECTORIZE_HOST_MATH(normcdf)
CUDA_VECTORIZE_HOST_MATH(normcdfinv)
#undef CUDA_VECTORIZE_HOST_MATH
template <int = 0> void sincos(float, float *, float *);
template <int = 0> void sincospi(double, double *, double *);
template <int = 0> void sincospif(float, float *, float *);

// Keeps an argument out of deduction, so that it converts.
template <class _Tp> struct __cuda_vectorize_identity {
  typedef _Tp __type;
};

// Loads and stores with a cache operator.
#define CUDA_VECTORIZE_STORE(Name)                                             \
  template <class _Tp>                                                         \
  __device__ void Name(_Tp *,                                                  \
                       typename __cuda_vectorize_identity<_Tp>::__type);
CUDA_VECTORIZE_STORE(__stcg)
CUDA_VECTORIZE_STORE(__stcs)
CUDA_VECTORIZE_STORE(__stwb)
#undef CUDA_VECTORIZE_STORE
template <class _Tp> __device__ _Tp __ldca(const _Tp *);
template <class _Tp> __device__ _Tp __ldlu(const _Tp *);

template <class _Tp> __device__ unsigned __match_any_sync(unsigned, _Tp);
template <class _Tp> __device__ unsigned __match_all_sync(unsigned, _Tp, int *);
__device__ void __nanosleep(unsigned);
__device__ float __tanhf(float);
__device__ void *__nv_aligned_device_malloc(size_t, size_t);

// The atomic built-ins.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
template <class _Tp> __device__ _Tp __nv_atomic_load_n(_Tp *, int, int = 0);
__device__ void __nv_atomic_thread_fence(int, int = 0);
#define CUDA_VECTORIZE_ATOMIC(Result, Name)                                    \
  template <class _Tp>                                                         \
  __device__ Result __nv_atomic_##Name(                                        \
      _Tp *, typename __cuda_vectorize_identity<_Tp>::__type, int, int = 0);
#define CUDA_VECTORIZE_ATOMIC_UPDATE(Name)                                     \
  CUDA_VECTORIZE_ATOMIC(void, Name)                                            \
  CUDA_VECTORIZE_ATOMIC(_Tp, fetch_##Name)
CUDA_VECTORIZE_ATOMIC(void, store_n)
CUDA_VECTORIZE_ATOMIC(_Tp, exchange_n)
CUDA_VECTORIZE_ATOMIC_UPDATE(add)
CUDA_VECTORIZE_ATOMIC_UPDATE(sub)
CUDA_VECTORIZE_ATOMIC_UPDATE(min)
CUDA_VECTORIZE_ATOMIC_UPDATE(max)
#undef CUDA_VECTORIZE_ATOMIC_UPDATE
#undef CUDA_VECTORIZE_ATOMIC
