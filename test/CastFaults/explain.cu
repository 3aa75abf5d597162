// RUN: %cuda-vectorize -checks=-*,cuda-vectorize-misaligned-cast -explain %s -- 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='remark: {{.*}}misaligned-cast'
// RUN: %cuda-vectorize -checks=-*,cuda-vectorize-misaligned-cast %s -- | count 0

__global__ void open(float *to, const float *from, int i) {
  // CHECK: :[[@LINE+2]]:14: remark: 'float4' needs 16-byte alignment, which is neither proved nor refuted here [cuda-vectorize-misaligned-cast]
  // CHECK: note: 'cuvec::load<4>(from + 4 * (i + 1))' is as wide, and is safe for any pointer
  float4 v = reinterpret_cast<const float4 *>(from)[i + 1];
  // CHECK: :[[@LINE+2]]:4: remark: {{.*}} [cuda-vectorize-misaligned-cast]
  // CHECK: note: 'cuvec::store_pack(to + i, pack)' is as wide
  *(float4 *)(to + i) = v;
}

static __global__ void proved(float *to) { ((float4 *)to)[threadIdx.x] = {}; }

__global__ void guarded(float *to) {
  if ((size_t)to % 16 == 0)
    *(float4 *)to = {};
}

void launch() {
  float *to;
  cudaMalloc(&to, 512);
  proved<<<1, 32>>>(to);
}
