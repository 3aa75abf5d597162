// A chunk of 64-bit inputs gives 8 bytes of output, and only those are tested
// for alignment. Two chunks together must not be stored as one word.
// RUN: %compare-on-cpu %s --wide=rows

#include "harness.h"

__global__ void narrow(unsigned char *out, const long long *in, int length) {
  for (int j = 0; j < length; ++j)
    out[threadIdx.x * length + j] = in[threadIdx.x * length + j];
}

int main() {
  narrow<<<1, 4>>>(buffer<unsigned char>(4 * 40), buffer<long long>(4 * 40), opaque(40));
  checkpoint("rows");
  return finish();
}
