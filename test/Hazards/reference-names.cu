// A reference stands for its object in every variant, and its name is not always
// an expression.
// RUN: %compare-on-cpu %s --wide=gathered --wide=counted

#include "harness.h"

template <class Id> __global__ void gather(float *out, const float *table, const Id *ids) {
  const int i = threadIdx.x;
  float sum = 0;
  for (int k = 0; k < 4; ++k) {
    const Id &id = ids[i];
    sum += table[4 * id + k];
  }
  out[i] = sum;
}
template <class Id> __global__ void number(Id *ids) { ids[threadIdx.x] = Id(250 + 3 * threadIdx.x); }
template <class Id> void lookUp() {
  Id *ids = buffer<Id>(8);
  number<<<1, 8>>>(ids);
  gather<<<1, 8>>>(buffer<float>(8), buffer<float>(4 * 300), ids);
}

template <class T> __global__ void countDown(T *counts) {
  for (int k = 0; k < 4; ++k) {
    T &count = counts[4 * threadIdx.x + k];
    count -= 1;
  }
}

__global__ void inCondition(unsigned *cells, int n) {
  for (int j = 0; j < n; ++j) {
    if (unsigned &cell = cells[threadIdx.x * n + j])
      cell *= 2;
    cells[threadIdx.x * n + j] += 1;
  }
}

struct Point { float x, y; };
#define SET(point, field) point.field = field
__global__ void asMember(Point *out, const float *in) {
  const float &x = in[2 * threadIdx.x], &y = in[2 * threadIdx.x + 1];
  Point point;
  SET(point, x);
  SET(point, y);
  out[threadIdx.x].x = point.x * point.y;
}

int main() {
  lookUp<unsigned char>();
  lookUp<unsigned short>();
  checkpoint("gathered");
  countDown<<<1, 8>>>(buffer<unsigned>(32));
  checkpoint("counted");
  inCondition<<<1, 8>>>(buffer<unsigned>(8 * 64), opaque(64));
  asMember<<<1, 8>>>(buffer<Point>(8), buffer<float>(16));
  return finish();
}
