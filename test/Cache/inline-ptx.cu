// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && grep -v '^ *//' %s > %t/a.cu && cp %t/a.cu %t/cast.cu
// DEFINE: %{tool} = %cuda-vectorize -fix -no-verify -checks=-*,cuda-vectorize-inline-ptx
// RUN: %{tool} %t/a.cu | FileCheck %s --check-prefix=SAYS --implicit-check-not=warning:
// RUN: FileCheck %s --implicit-check-not='asm(' --implicit-check-not='asm volatile' < %t/a.cu
// RUN: %nvcc -ptx %t/a.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %clang-cuda -S %t/a.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %{tool} -style=cast %t/cast.cu | FileCheck %s --check-prefix=CAST-SAYS
// RUN: FileCheck %s --check-prefix=CAST --implicit-check-not=cuvec < %t/cast.cu

// CHECK: #include "cuvec.cuh"
extern "C" __global__ void replaced(const int *in, int *out, const void *bytes, float4 *quads, float *floats) {
  int a, b, c;
  // SAYS:  warning: hand-written PTX load is not volatile and has no "memory" clobber
  // CHECK: a = cuvec::load<cuvec::streaming>(in);
  // CAST:  a = __ldcs(in);
  // PTX:   ld.global.cs.u32
  asm("ld.global.cs.s32 %0, [%1];" : "=r"(a) : "l"(in));
  // SAYS:  warning: hand-written PTX load passes a 64-bit pointer in a 32-bit "r" operand
  // CHECK: b = cuvec::load<cuvec::read_only>(in + 2);
  // PTX:   ld.global.nc.u32
  asm("ld.global.nc.b32 %0, [%1+8];" : "=r"(b) : "r"((unsigned)(size_t)in));
  // SAYS:  warning: hand-written PTX load can be a call
  // CHECK: c = cuvec::load<cuvec::l2_only>(reinterpret_cast<const signed char *>(bytes));
  // PTX:   ld.global.cg.u8
  asm volatile("ld.global.cg.s8 %0, [%1];" : "=r"(c) : "l"(__cvta_generic_to_global(bytes)) : "memory");
  // SAYS:  warning: hand-written PTX store has no "memory" clobber
  // CHECK: cuvec::store<cuvec::write_through>(reinterpret_cast<unsigned short *>(out), static_cast<unsigned short>(a + b + c));
  // PTX:   st.global.wt.u16
  asm volatile("st.global.wt.u16 [%0], %1;" ::"l"(out), "r"(a + b + c));

  float4 v;
  // SAYS:  warning: hand-written PTX load is not volatile, so
  // CHECK: v.x = cuvec::load<cuvec::last_use>(floats);
  // PTX:   ld.global.lu.u32
  asm("ld.global.lu.f32 %0, [%1];" : "=f"(v.x) : "l"(floats) : "memory");
  // SAYS:  warning: hand-written PTX load can be a call
  // CHECK: v = cuvec::load<cuvec::streaming_read_only>(quads);
  // PTX:   ld.global.cs.nc.v4
  asm("ld.global.cs.nc.v4.f32 {%0, %1, %2, %3}, [%4];"
      : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w)
      : "l"(quads));
  // SAYS:       warning: hand-written PTX store is not volatile and has no "memory" clobber
  // CAST-SAYS:  note: it is not replaced: no intrinsic does the same
  // CHECK:      cuvec::Pack<float, 2> [[PACK:lanes]];
  // CHECK-NEXT: [[PACK]][0] = v.w;
  // CHECK-NEXT: [[PACK]][1] = v.x;
  // CHECK-NEXT: cuvec::store_pack<cuvec::streaming | cuvec::aligned>(floats, [[PACK]]);
  // PTX:        st.global.cs.v2
  if (a)
    asm("st.global.cs.v2.f32 [%2], {%1, %0};" ::"f"(v.x), "f"(v.w), "l"(floats));
  // SAYS:       warning: hand-written PTX load is not volatile and
  // CHECK:      auto [[PACK]] = cuvec::load<2, cuvec::aligned>(in);
  // CHECK-NEXT: a = [[PACK]][0];
  // CHECK-NEXT: b = [[PACK]][1];
  asm("ld.v2.s32 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "l"(in));
  out[1] = a + b;
}

// SAYS:  warning: hand-written PTX load is not volatile
// SAYS:  note: it is not replaced: no helper has its qualifiers
// CHECK: asm("ld.acquire.gpu
// CHECK: asm volatile("ld.global.cv
// CHECK: asm("ld.shared
// CHECK: asm("ld.global.u32 %0, [%1]; add
// CHECK: asm("{ .reg .pred
// CHECK: asm volatile("ld.global.u32
// CHECK: asm volatile("st.global.u32
extern "C" __global__ void left_alone(int *p, volatile int *flag, unsigned shared) {
  int a, b, c, d, e, f;
  asm("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(a) : "l"(p));
  asm volatile("ld.global.cv.u32 %0, [%1];" : "=r"(b) : "l"(p) : "memory");
  asm("ld.shared.u32 %0, [%1];" : "=r"(c) : "r"(shared));
  asm("ld.global.u32 %0, [%1]; add.u32 %0, %0, 1;" : "=r"(d) : "l"(p));
  asm("{ .reg .pred q; setp.ne.u32 q, %2, 0; @q ld.global.u32 %0, [%1]; }" : "=r"(e) : "l"(p), "r"(a));
  asm volatile("ld.global.u32 %0, [%1];" : "=r"(f) : "l"(flag) : "memory");
  asm volatile("st.global.u32 [%0], %1;" ::"l"(p++), "r"(a + b + c + d + e + f) : "memory");
}
