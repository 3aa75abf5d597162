// NVRTC has no headers at all.
// REQUIRES: nvrtc
// RUN: %nvrtc %s -I%cuvec-dir -std=c++11 | FileCheck %s --check-prefixes=CHECK,DEBUG
// RUN: %nvrtc %s -I%cuvec-dir -std=c++20 -DNDEBUG \
// RUN:   | FileCheck %s --implicit-check-not=assertfail

#include "cuvec.cuh"

#include "Inputs/kernels.cuh"

// CHECK-LABEL: .entry promised(
// DEBUG: __assertfail
// CHECK: ld.global.cs.v4
// CHECK-LABEL: .entry row(
// CHECK: ld.global{{.*}}v4
// CHECK-LABEL: .entry widened(
// CHECK: st.global.v4
