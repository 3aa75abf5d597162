// A few fields of a record that is too large for registers.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %nvcc -ptx -I%harness %t/fixed.cu -o - | not grep local_depot
// RUN: %compare-on-cpu %s --wide=aligned --narrow=offset

#include "harness.h"

struct Feature { float x, y, scale, angle, descriptor[140]; };

// CHECK-LABEL: void rescale(
// CHECK: cuvec::load<cuvec::sparse>(
// CHECK: cuvec::store_fields
// PTX-DAG: rescale: loads 32 -> 128, stores 32 -> 64
__global__ void rescale(Feature *features) {
  features[threadIdx.x].x *= features[threadIdx.x].scale;
  features[threadIdx.x].y *= features[threadIdx.x].scale;
}

// CHECK-LABEL: void indexed(
// CHECK-NOT: cuvec
__global__ void indexed(Feature *features, int at) {
  features[threadIdx.x].x += features[threadIdx.x].descriptor[at];
}

int main() {
  rescale<<<1, 8>>>(buffer<Feature>(8));
  checkpoint("aligned");
  rescale<<<1, 8>>>(reinterpret_cast<Feature *>(buffer<float>(8 * 144, 1)));
  indexed<<<1, 8>>>(buffer<Feature>(8), 3);
  checkpoint("offset");
  return finish();
}
