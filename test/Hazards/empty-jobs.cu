// A job with no elements has no slot either, so nothing may read a table ahead
// of the bound.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=full

#include "harness.h"

struct Table {
  const short *rows[4];
  int isOn[4], steps[4];
};
#define INDEX blockIdx.x * blockDim.x + threadIdx.x

static __global__ void inRow(short *out, Table table, unsigned slot, int n) {
  int i = INDEX;
  if (i < n)
    out[i] = table.rows[slot][i];
}

static __global__ void inTest(short *out, const short *in, Table table, unsigned slot, int n) {
  int i = INDEX;
  if (i < n && table.isOn[slot])
    out[i] = in[i];
}

static __global__ void afterBound(short *out, Table table, unsigned slot, int n) {
  int i = INDEX;
  if (i >= n)
    return;
  const short *row = table.rows[slot];
  out[i] = row[i];
}

__global__ void inCondition(short *out, const short *in, const short *bias, Table table,
                            unsigned slot, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    short v = in[j];
    if (table.isOn[slot])
      v += bias[j];
    out[j] = v;
  }
}

__global__ void inStep(short *out, const short *in, Table table, unsigned slot, int n) {
  for (int j = threadIdx.x; j < n; j += table.steps[slot])
    out[j] = in[j];
}

static void runAll(unsigned slot, int n) {
  const Table table = {{buffer<short>(2048)}, {1}, {64}};
  inRow<<<32, 64>>>(buffer<short>(2048), table, slot, n);
  inTest<<<32, 64>>>(buffer<short>(2048), buffer<short>(2048), table, slot, n);
  afterBound<<<32, 64>>>(buffer<short>(2048), table, slot, n);
  inCondition<<<1, 64>>>(buffer<short>(2048), buffer<short>(2048), buffer<short>(2048), table, slot, n);
  inStep<<<1, 64>>>(buffer<short>(2048), buffer<short>(2048), table, slot, n);
}

int main() {
  runAll(opaque(0), opaque(2048));
  checkpoint("full");
  runAll(opaque(-1), opaque(0));
  return finish();
}
