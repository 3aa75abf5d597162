// glm's vectors and matrices, installed and as a copy in the project.
// REQUIRES: nvcc, glm
// RUN: %fix-copy
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -w -I %harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=quaternions --narrow=misaligned --wide=components --wide=records
// RUN: %compare-on-cpu %s --rebuild=-DGLM_FORCE_INTRINSICS --rebuild=-DGLM_FORCE_DEFAULT_ALIGNED_GENTYPES \
// RUN:   --rebuild=-DDIMENSIONS=4 --wide=quaternions --wide=records
// RUN: rm -rf %t && mkdir -p %t/third && cp -r /usr/include/glm %t/third && cp %s %t/fixed.cu
// RUN: %cuda-vectorize -fix -no-verify %t/fixed.cu -- -I %t/third -I %harness
// RUN: %fixed-code | FileCheck %s
// RUN: diff -r /usr/include/glm %t/third/glm

#include "harness.h"
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

// CHECK-LABEL: void squares(
// CHECK: glm::normalize(glm::make_vec4(cuvec::load<4>(quats).items));
// CHECK: out4[2 * r + c] = m[c][r];
// PTX-DAG: squares{{.*}}: loads {{8|32}} -> 128, stores 32 -> 128
template <class T> __global__ void squares(T *out, const T *quats) {
  int i = threadIdx.x;
  quats += 4 * i;
  out += 4 * i;
  glm::vec<4, T> q = glm::normalize(glm::make_vec4(quats));
  glm::mat<2, 2, T> m(q[0], q[1], q[2], q[3]);
  m = m * glm::transpose(m);
  for (int r = 0; r < 2; ++r)
    for (int c = 0; c < 2; ++c)
      out[r * 2 + c] = m[c][r];
}

// CHECK-LABEL: void weigh(
// CHECK: out[i] = v_i.x + v_i[1] + v_i.z * v_i[3];
// CHECK: cuvec::store_pack(uv + i, uv_i);
// PTX-DAG: weigh: loads 32 -> 128, stores 32 -> 64
__global__ void weigh(float *out, const glm::vec4 *v, glm::vec2 *uv) {
  int i = threadIdx.x;
  out[i] = v[i].x + v[i][1] + v[i].z * v[i][3];
  uv[i].x = i;
  uv[i][1] = 2 * i;
}

// CHECK-LABEL: void advance(
// CHECK: p_i += m_i * v_i;
// PTX-DAG: advance: loads 32 -> 128, stores 32 -> 128
__global__ void advance(glm::vec4 *__restrict__ p, const glm::vec4 *v, const glm::mat4 *m) {
  int i = threadIdx.x;
  p[i] += m[i] * v[i];
}

// What the project adds to the namespace is not glm's.
__device__ float *ledger;
namespace glm {
__device__ float record(vec2 v) {
  __threadfence();
  return ledger[4 * threadIdx.x + 1] += v.x;
}
} // namespace glm

// Another build has more components, which must stay.
#ifndef DIMENSIONS
#define DIMENSIONS 2
#endif
// CHECK-LABEL: void place(
// CHECK-NOT: store_pack
__global__ void place(glm::vec<DIMENSIONS, float> *p) {
  p[threadIdx.x].x = 1;
  p[threadIdx.x][1] = 2;
}

// CHECK-LABEL: void nearMisses(
// CHECK-NOT: cuvec
// CHECK: int main(
__global__ void nearMisses(float *a, const float *triples, glm::vec4 *v, int k) {
  int i = threadIdx.x;
  ledger = a;
  a[4 * i + 1] = 2;
  float seen = glm::record(glm::vec2(3, 4));
  a[4 * i] = 1;
  v[i][k] = seen + glm::make_vec3(triples + 4 * i).z;
}

int main() {
  squares<<<1, 8>>>(buffer<float>(32), buffer<float>(32));
  squares<<<1, 8>>>(buffer<double>(32), buffer<double>(32));
  checkpoint("quaternions");
  squares<<<1, 8>>>(buffer<float>(32, 1), buffer<float>(32, 1));
  checkpoint("misaligned");
  weigh<<<1, 8>>>(buffer<float>(8), buffer<glm::vec4>(8), buffer<glm::vec2>(8));
  checkpoint("components");
  advance<<<1, 8>>>(buffer<glm::vec4>(8), buffer<glm::vec4>(8), buffer<glm::mat4>(8));
  checkpoint("records");
  place<<<1, 8>>>(buffer<glm::vec<DIMENSIONS, float>>(8));
  nearMisses<<<1, 1>>>(buffer<float>(4), buffer<float>(4), buffer<glm::vec4>(1), opaque(2));
  return finish();
}
