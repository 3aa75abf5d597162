// The longer a thread's chunk takes, the larger a grid must be to shrink.
// RUN: rm -rf %t && mkdir %t && cp %S/../../tools/development/bench/small_grids.cu %t/k.cu
// RUN: %cuda-vectorize -fix -no-verify -checks=cuda-vectorize-widen %t/k.cu -- -std=c++17
// RUN: FileCheck %s < %t/k.cu

// CHECK: scale<<<cuvec::shrink(Blocks, 4),
// CHECK: silu<<<cuvec::shrink_from<4096>(Blocks, 8, 2),
// CHECK: brighten<<<cuvec::shrink_from<8192>(Blocks, 16, 2),
// CHECK: addBias<<<cuvec::shrink_from<1024>(Blocks, 4),
// CHECK: fourEach<<<cuvec::shrink(Blocks,
// CHECK: copyInside<<<cuvec::shrink_from<4096>(Tiles, 4),
// CHECK: smoothFloats<<<cuvec::shrink_from<16384>(Tiles, 4),
// CHECK: smoothBytes<<<cuvec::shrink_from<8192>(Tiles, 16, 2),
