// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && grep -v '^ *//' %s > %t/a.cu && cp %t/a.cu %t/calls.cu
// RUN: %nvcc -w -ptx %t/a.cu -o - | FileCheck %s --check-prefix=LOST
// RUN: %cuda-vectorize -fix %t/a.cu -- -w | FileCheck %s --check-prefix=SAYS --implicit-check-not=warning:
// RUN: %nvcc -w -ptx %t/a.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %cuda-vectorize %t/a.cu | count 0
// RUN: %cuda-vectorize -fix -checks=cuda-vectorize-inline-ptx %t/calls.cu -- -w > /dev/null
// RUN: FileCheck %s --check-prefix=CALLS < %t/calls.cu
// RUN: %nvcc -w -ptx %t/calls.cu -o - | FileCheck %s --check-prefix=PTX

// LOST-NOT: {{st\..*cs|atom\.}}
// LOST: .entry nearMisses
extern "C" __global__ void lost(int *p, int v) {
  // SAYS: warning: this asm writes to memory but is not volatile, so it will be deleted: nothing reads its output [cuda-vectorize-deleted-asm]
  // CALLS: cuvec::store<cuvec::streaming>(p, v);
  // PTX: {{st\.cs\.global|st\.global\.cs}}
  asm("st.cs.global.s32 [%0], %1;" : "+l"(p) : "r"(v));
}

__device__ inline int bump(int *p) {
  int old;
  // SAYS: warning: {{.*}} deleted wherever its output goes unused
  // CALLS: asm volatile("atom
  // PTX: atom.global.add
  asm("atom.global.add.s32 %0, [%1], 1;" : "=r"(old) : "l"(p));
  return old;
}
extern "C" __global__ void ignored(int *p) { bump(p); }

extern "C" __global__ void nearMisses(int *p, int v) {
  asm("st.global.s32 [%0], %1;" ::"l"(p), "r"(v));
  asm volatile("st.global.s32 [%0+4], %1;" : "+l"(p) : "r"(v));
  asm("st.global.s32 [%0+8], %1;" : "+l"(p) : "r"(v) : "memory");
  asm("ld.global.s32 %0, [%1];" : "=r"(v) : "l"(p));
}
