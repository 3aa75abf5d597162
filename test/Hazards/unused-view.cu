// One store for both records would leave the view unused, so each gets its own,
// and not only from a second fix.
// RUN: %compare-on-cpu %s -checks=-cuda-vectorize-align-type
// RUN: %fix-copy -checks=-cuda-vectorize-align-type -- -I%harness && %fixed-code | FileCheck %s

#include "harness.h"

struct Pair { int first, second; };
// CHECK: cuvec::store(&view(2 * i + 1), a);
struct View {
  Pair *items;
  __device__ Pair &operator()(int i) const { return items[i]; }
};
__global__ void besideView(Pair *__restrict__ out, const Pair *__restrict__ in) {
  const int i = threadIdx.x;
  View view{out};
  const Pair a = in[2 * i], b = in[2 * i + 1];
  out[2 * i] = b;
  view(2 * i + 1) = a;
}

int main() {
  besideView<<<1, 8>>>(buffer<Pair>(16), buffer<Pair>(16));
  return finish();
}
