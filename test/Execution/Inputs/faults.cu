#include "harness.h"

#ifndef TRIM
#define TRIM 0
#endif

template <class T, int N> __global__ void copy(T *out, const T *in, int n) {
  n -= TRIM;
  int i = N * (blockIdx.x * blockDim.x + threadIdx.x);
  // good: if (i + 2 <= n && ((size_t)out | (size_t)in) % 8 == 0) { *reinterpret_cast<float2 *>(out + i) = *reinterpret_cast<const float2 *>(in + i); return; }
  // misaligned: if (i + 2 <= n) { *reinterpret_cast<float2 *>(out + i) = *reinterpret_cast<const float2 *>(in + i); return; }
  // overread: if (i < n) { volatile T past = in[i + 1]; }
  // wrong: n -= 1;
  // frozen: if (TRIM != 0) n += TRIM;
  // restless: ;
  // restless: ;
  for (int k = i; k < i + N && k < n; ++k)
    out[k] = in[k];
}

int main() {
  copy<float, 2><<<2, 3>>>(buffer<float>(9), buffer<float>(9), 9);
  checkpoint("aligned");
  copy<float, 2><<<2, 3>>>(buffer<float>(9), buffer<float>(9, 1), 9);
  checkpoint("offset");
  return finish();
}
