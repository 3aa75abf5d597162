// A macro that makes a block keeps its semicolon, and operands their owners' names.
// REQUIRES: nvcc
// RUN: %fix-copy
// RUN: %fixed-code | FileCheck %s

struct Complex { float re, im; };
struct Field { Complex *at; };
#define ADD(a, b, c) { (c).re = (a).re + (b).re; (c).im = (a).im + (b).im; }

// CHECK: ADD(a_i[0], b_i[0], sum_i[0]);
// CHECK-NEXT: });{{$}}
__global__ void add(Field a, Field b, Field sum) {
  int i = threadIdx.x;
  ADD(a.at[i], b.at[i], sum.at[i]);
}
