// Every policy gives its instruction at every width, under both compilers.
// REQUIRES: nvcc
// RUN: %nvcc -I %cuvec-dir -ptx %s -o %t.nvcc.ptx
// RUN: %clang-cuda -I %cuvec-dir -S %s -o %t.clang.ptx
// DEFINE: %{policy} =
// DEFINE: %{check} = FileCheck %s %{policy} < %t.nvcc.ptx && FileCheck %s %{policy} < %t.clang.ptx
// REDEFINE: %{policy} = -DNAME=none -DLD= -DST=
// RUN: %{check}
// REDEFINE: %{policy} = -DNAME=read_only -DLD=.nc -DST=
// RUN: %{check}
// REDEFINE: %{policy} = -DNAME=streaming -DLD=.cs -DST=.cs
// RUN: %{check}
// REDEFINE: %{policy} = -DNAME=streaming_read_only -DLD=.cs.nc -DST=.cs
// RUN: %{check}
// REDEFINE: %{policy} = -DNAME=l2_only -DLD=.cg -DST=.cg
// RUN: %{check}
// REDEFINE: %{policy} = -DNAME=l2_only_read_only -DLD=.cg.nc -DST=.cg
// RUN: %{check}
// REDEFINE: %{policy} = -DNAME=last_use -DLD=.lu -DST=
// RUN: %{check}
// REDEFINE: %{policy} = -DNAME=write_through -DLD= -DST=.wt
// RUN: %{check}
// RUN: FileCheck %s --check-prefix=SPACES < %t.nvcc.ptx
// RUN: FileCheck %s --check-prefix=SPACES < %t.clang.ptx

#include "cuvec.cuh"

struct Texel {
  float r, g, b, a;
};

#define COPY(policy, kind, T)                                                  \
  extern "C" __global__ void policy##_##kind(T *in, T *out) {                  \
    cuvec::store<cuvec::policy>(out, cuvec::load<cuvec::policy>(in));          \
  }
#define COPIES(policy)                                                         \
  COPY(policy, 8, char)                                                        \
  COPY(policy, 16, short)                                                      \
  COPY(policy, 32, float)                                                      \
  COPY(policy, 64, double)                                                     \
  COPY(policy, record, Texel)                                                  \
  extern "C" __global__ void policy##_pack(float *in, float *out) {            \
    cuvec::store_pack<cuvec::policy>(out, cuvec::load<4, cuvec::policy>(in));  \
  }

// CHECK:     .entry [[NAME]]_8(
// CHECK:     ld.global[[LD]].{{[bu]}}8 {{.*}}[%rd
// CHECK:     st.global[[ST]].{{[bu]}}8 {{.*}}[%rd
// CHECK:     .entry [[NAME]]_16(
// CHECK:     ld.global[[LD]].{{[bu]}}16
// CHECK:     st.global[[ST]].{{[bu]}}16
// CHECK:     .entry [[NAME]]_32(
// CHECK:     ld.global[[LD]].{{[buf]}}32
// CHECK:     st.global[[ST]].{{[buf]}}32
// CHECK:     .entry [[NAME]]_64(
// CHECK:     ld.global[[LD]].{{v2.[bu]32|[buf]64}}
// CHECK:     st.global[[ST]].{{v2.[bu]32|[buf]64}}
// CHECK:     .entry [[NAME]]_record(
// CHECK-DAG: ld.global[[LD]].{{v4.[buf]32|v2.[bu]64}}
// CHECK-DAG: st.global[[ST]].{{v4.[buf]32|v2.[bu]64}}
// CHECK:     .entry [[NAME]]_pack(
// CHECK-DAG: ld.global[[LD]].{{v4.[buf]32|v2.[bu]64}}
// CHECK-DAG: st.global[[ST]].{{v4.[buf]32|v2.[bu]64}}
// CHECK:     .entry
COPIES(none)
COPIES(read_only)
COPIES(streaming)
COPIES(streaming_read_only)
COPIES(l2_only)
COPIES(l2_only_read_only)
COPIES(last_use)
COPIES(write_through)

// SPACES-LABEL: .entry converts(
// SPACES:       st.global.cs.u32
extern "C" __global__ void converts(float *out, int value) {
  cuvec::store<cuvec::streaming>(out, value);
}

// SPACES-LABEL: .entry unknown_space(
// SPACES:       isspacep.global
// SPACES:       ld.global.nc.u32
extern "C" __global__ void unknown_space(float *out, bool on_chip) {
  __shared__ float tile[32];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[1] = cuvec::load<cuvec::read_only>(on_chip ? tile : out);
}

// SPACES-LABEL: .entry shared_space(
// SPACES-NOT:   {{\.nc|\.cs}}
// SPACES:       ld.shared
// SPACES-NOT:   {{\.nc|\.cs}}
extern "C" __global__ void shared_space(float *out) {
  __shared__ float tile[32];
  cuvec::store<cuvec::streaming>(tile + threadIdx.x, *out);
  __syncthreads();
  *out = cuvec::load<cuvec::read_only>(tile + 3);
}
