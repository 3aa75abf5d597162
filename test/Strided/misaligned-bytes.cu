// Misaligned bytes and halves move in the 32-bit words that lie among them. The
// buffers are of exact size, so a byte beyond either end is caught.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --wide=aligned --narrow=offset
// RUN: %fix-copy -- -I%harness
// RUN: %nvcc -ptx -I%harness %t/fixed.cu -o - | FileCheck %s
// RUN: %nvcc -cubin -Xptxas=-v -I%harness %t/fixed.cu -o %t/fixed.cubin 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STACK

#include "harness.h"

// CHECK-LABEL: .entry {{.*}}invert
// CHECK-DAG: ld.global.v4.{{[bu]}}32
// CHECK-DAG: ld.global.{{[bu]}}32
// CHECK-DAG: st.global.{{[bu]}}32
// CHECK-LABEL: .entry {{.*}}weigh
__global__ void invert(unsigned char *out, const unsigned char *in) {
  for (int k = 0; k < 16; ++k)
    out[16 * size_t(threadIdx.x) + k] = 255 - in[16 * size_t(threadIdx.x) + k];
}

__global__ void weigh(int *out, const unsigned char *in) {
  const int i = threadIdx.x;
  int sum = 0;
  for (int k = 0; k < 12; ++k)
    sum = 3 * sum + in[12 * i + k];
  out[i] = sum;
}

__global__ void mirror(short *out, const short *in) {
  const int i = threadIdx.x;
  for (int k = 0; k < 8; ++k)
    out[8 * i + k] = in[8 * i + 7 - k];
}

struct __attribute__((packed)) Vertex {
  float x, y, z;
  unsigned char r, g, b, a;
};
__global__ void place(Vertex *out) {
  Vertex v;
  v.x = threadIdx.x, v.y = 2, v.z = 3;
  v.r = 4, v.g = 5, v.b = 6, v.a = 7;
  out[threadIdx.x] = v;
}

// STACK: Function properties for {{.*}}copyOdd
// STACK-NEXT: {{^ *}}0 bytes stack frame
struct __attribute__((packed)) Odd {
  char tag;
  double value;
  short count;
  float weight;
  char flags;
};
__global__ void copyOdd(Odd *out, const Odd *in) {
  const Odd each = in[threadIdx.x];
  out[threadIdx.x] = each;
}

using Byte = unsigned char;
static void runAll(int to, int from) {
  invert<<<1, 4>>>(buffer<Byte>(64, to), buffer<Byte>(64, from));
  weigh<<<1, 4>>>(buffer<int>(4), buffer<Byte>(48, from));
  mirror<<<1, 4>>>(buffer<short>(32, to), buffer<short>(32, from));
  place<<<1, 4>>>(reinterpret_cast<Vertex *>(buffer<Byte>(64, to)));
  copyOdd<<<1, 4>>>(reinterpret_cast<Odd *>(buffer<Byte>(64, to)),
                    reinterpret_cast<Odd *>(buffer<Byte>(64, from)));
}

int main() {
  runAll(0, 0);
  checkpoint("aligned");
  for (int to = 1; to != 5; ++to)
    for (int from = 1; from != 4; ++from)
      runAll(to, from);
  checkpoint("offset");
  runAll(3, 4);
  checkpoint("at-a-word");
  return finish();
}
