// A debug build catches a caller that breaks what was proved or declared.
// RUN: %clangxx %s -I%cuvec-dir -o %t
// RUN: %t 0 4
// RUN: not --crash %t 1 4 2>&1 | FileCheck %s
// RUN: not --crash %t 0 0 2>&1 | FileCheck %s
// CHECK: Assertion {{.*}}cuvec

#include "cuvec.cuh"
#include <stdlib.h>

int main(int, char **argv) {
  alignas(16) float data[8] = {};
  float *in = data + atoi(argv[1]), *out = data + atoi(argv[2]);
  const auto in4 = cuvec::load<4, cuvec::aligned>(in);
  cuvec::assert_disjoint<4, 4>(in, out);
  cuvec::store_pack<cuvec::aligned>(out, in4);
}
