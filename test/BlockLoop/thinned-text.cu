// A grid whose text ends elsewhere in another build is not wrapped.
// REQUIRES: nvcc
// RUN: %fix-copy -checks=cuda-vectorize-widen --
// RUN: %fixed-code | FileCheck %s --implicit-check-not=cuvec::thin --implicit-check-not=cuvec::shrink
// RUN: %nvcc -DOTHER -c %t/fixed.cu -o %t/other.o

#ifdef OTHER
#define TWICE *2
#else
#define TWICE
#endif
#define EACH(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)

__global__ void count(int *out, int n) { EACH(i, n) out[i] = i; }

static __global__ void bump(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}

// CHECK: count<<<cuvec::thin(units, 4) /* blocks */, 32>>>
void run(int *out, float *sums, int n, int units) {
  count<<<units /* blocks */, 32>>>(out, n);
  count<<<units TWICE, 32>>>(out, n);
  count<<<units *
#ifdef OTHER
              8
#else
              32
#endif
          , 32>>>(out, n);
  bump<<<units TWICE, 32>>>(sums, n);
}
