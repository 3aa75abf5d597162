// A record with padding that is loaded, changed and put back, as the state of a
// random number generator is. The store leaves the padding alone.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=aligned

#include "harness.h"

struct State {
  unsigned counter, words[5];
  int flags[2];
  float spare;
  double extra;
};
static __device__ unsigned next(State *state) {
  state->words[0] ^= state->words[4] >> 2;
  return state->counter += state->words[0];
}

// CHECK-LABEL: void draw(
// CHECK-NEXT: State state = cuvec::load(&states[threadIdx.x]);
// CHECK: cuvec::store_around<36, 40>(&states[threadIdx.x], state);
// PTX-DAG: draw: loads 64 -> 128, stores 64 -> 128
__global__ void draw(unsigned *out, State *states) {
  State state = states[threadIdx.x];
  out[threadIdx.x] = next(&state);
  states[threadIdx.x] = state;
}

// The original may carry the padding to the other place.
// CHECK-LABEL: void moved(
// CHECK-NOT: cuvec
__global__ void moved(State *to, const State *from) {
  State state = from[threadIdx.x];
  next(&state);
  to[threadIdx.x] = state;
}

__global__ void replaced(State *states, const State *others) {
  State state = states[threadIdx.x];
  if (state.counter & 1)
    state = others[threadIdx.x];
  states[threadIdx.x] = state;
}

// CHECK-LABEL: void scribbled(
// CHECK-NOT: cuvec::store
__global__ void scribbled(State *states) {
  State state = states[threadIdx.x];
  reinterpret_cast<char *>(states + threadIdx.x)[36] = 7;
  next(&state);
  states[threadIdx.x] = state;
}

// CHECK-LABEL: void large(
// CHECK-NOT: cuvec::store
// CHECK-LABEL: int main(
struct Table { char tag; short entries[255]; };
__global__ void large(Table *tables) {
  Table table = tables[threadIdx.x];
  ++table.entries[table.tag & 127];
  tables[threadIdx.x] = table;
}

int main() {
  draw<<<1, 8>>>(buffer<unsigned>(8), buffer<State>(8));
  checkpoint("aligned");
  draw<<<1, 8>>>(buffer<unsigned>(8), reinterpret_cast<State *>(buffer<double>(8 * 6, 1)));
  checkpoint("offset");
  return finish();
}
