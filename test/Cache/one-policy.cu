// Two cache policies do not compile, but for the pairs that PTX has.
// REQUIRES: nvcc
// DEFINE: %{host} = %clangxx -xc++ -std=c++11 -fsyntax-only -I%cuvec-dir %s
// RUN: %{host}
// RUN: %nvcc -I%cuvec-dir -ptx %s -o - | FileCheck %s --check-prefix=PAIRS

// RUN: not %{host} -DMIXED -ferror-limit=0 2> %t.host
// RUN: grep 'error:.*at most one cache policy' %t.host | count 14
// RUN: not %nvcc -I%cuvec-dir -ptx -DMIXED %s -o %t.ptx 2>&1 \
// RUN:   | grep 'error:.*at most one cache policy' | count 14

#include "cuvec.cuh"

#ifndef __CUDACC__
#define __global__
#endif
using namespace cuvec;

// PAIRS: ld.global.cs.nc.v4
// PAIRS: ld.global.cg.nc.v4
__global__ void pairs(float *out, const float *in) {
  store_pack(out, load<4, streaming | read_only | aligned>(in));
  store_pack(out + 4, load<4, read_only | l2_only | aligned>(in + 4));
  store<streaming | streaming>(out + 8, 0);
}

#ifdef MIXED
struct Pair {
  float x, y;
};

// A compiler reports each set of options once, so every line has another.
__global__ void mixed(float *p, volatile float *in_use, Pair *record) {
  Pack<float, 4> pack;
  Pair copy = {};
  load<4, streaming | l2_only>(p);
  load<4, streaming | last_use>(in_use);
  load<4, streaming | write_through>(p, 1u);
  load<l2_only | last_use>(record);
  pack_for<4, l2_only | write_through>(p);
  store<last_use | write_through>(p, 0);
  store<read_only | last_use>(record, copy);
  store_fields<read_only | write_through>(record, copy, copy.x);
  store_pack<streaming_read_only | l2_only>(p, pack);
  store_pack<streaming_read_only | last_use>(in_use, in_use);
  store_pack<l2_only_read_only | last_use>(in_use, 1u, load<4>(in_use, 1u));
  stage(reads<4, streaming | l2_only | aligned>(p));
  stage(writes<streaming | l2_only | in_memory>(p));
  stage<streaming | l2_only | disjoint>(updates(p));
}
#endif
