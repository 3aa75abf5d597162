// Whole records and runs of fields.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %ptx-widths %clang-cuda -S -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=copy --wide=loadAndStore --wide=fields \
// RUN:   --wide=someFields --wide=packed --wide=pixels --wide=gather \
// RUN:   --wide=reference --wide=pointer --wide=memberFunctions \
// RUN:   --wide=operators --wide=arrayMembers --wide=structOfPointers \
// RUN:   --narrow=misaligned

#include "harness.h"

struct Body {
  float x, y, z, mass;
  __device__ float height() const { return x + y + z; }
  __device__ void push(float by) { x += by, y += by, z += by, mass -= by; }
  __device__ Body operator+(const Body &o) const {
    return {x + o.x, y + o.y, z + o.z, mass + o.mass};
  }
};
struct Mixed {
  float weight;
  int id;
  short a, b;
  unsigned flags;
};
struct __attribute__((packed)) Packed {
  char tag;
  int key;
  short small;
  char last;
  double value;
};
struct Pixel {
  unsigned char r, g, b, a;
};
struct Large {
  float m[12];
};
struct Ray {
  float origin[2];
  float t, u;
  int hits[4];
};
struct Scene {
  Body *next;
  const Body *now;
};

// DIAG: warning: 4 x 32-bit {{.*}} -> 1 x 128-bit{{.*}}guarded{{.*}} [cuda-vectorize-struct]
// TEXT:      cuvec::store(&out[i], cuvec::load(&in[i]));
// PTX-DAG: copy: loads 32 -> 128, stores 32 -> 128
__global__ void copy(Body *out, const Body *in) {
  int i = threadIdx.x;
  out[i] = in[i];
}

// TEXT:      Mixed m = cuvec::load(&in[i]);
// TEXT-NEXT: m.id += m.a;
// TEXT-NEXT: cuvec::store(&out[i], m);
// PTX-DAG: loadAndStore: loads 32 -> 128, stores 32 -> 128
__global__ void loadAndStore(Mixed *out, const Mixed *in) {
  int i = threadIdx.x;
  Mixed m = in[i];
  m.id += m.a;
  out[i] = m;
}

// DIAG: warning: {{.*}}non-overlap
// TEXT:      cuvec::stage(cuvec::reads<1>(in + i), cuvec::writes<1>(out + i))
// TEXT-NEXT:     .run([&](const Mixed *in_i, Mixed *out_i) {
// TEXT-NEXT:   out_i->weight = 2 * in_i->weight;
// PTX-DAG: fields: loads 32 -> 128, stores 32 -> 128
__global__ void fields(Mixed *out, const Mixed *in) {
  int i = threadIdx.x;
  out[i].weight = 2 * in[i].weight;
  out[i].id = in[i].id + 1;
  out[i].a = in[i].b;
  out[i].b = in[i].a;
  out[i].flags = ~in[i].flags;
}

// DIAG: warning: 2 x 32-bit stores -> 1 x 64-bit
// TEXT:      const auto in_i = cuvec::load(in + i);
// TEXT-NEXT: float sum = in_i.x + in_i.y + in_i.mass;
// TEXT-NEXT: Body out_i;
// TEXT-NEXT: out_i.z = sum;
// TEXT-NEXT: out_i.mass = -sum;
// TEXT-NEXT: cuvec::store_fields(out + i, out_i, out_i.z, out_i.mass);
// PTX-DAG: someFields: loads 32 -> 128, stores 32 -> 64
__global__ void someFields(Body *out, const Body *in) {
  int i = threadIdx.x;
  float sum = in[i].x + in[i].y + in[i].mass;
  out[i].z = sum;
  out[i].mass = -sum;
}

// DIAG: warning: 16 x 8-bit loads -> 1 x 128-bit
__global__ void packed(Packed *out, const Packed *in) {
  int i = threadIdx.x;
  Packed p = in[i];
  p.key += p.tag;
  out[i] = p;
}

// DIAG: warning: {{.*}}4 x 8-bit stores -> 1 x 32-bit
// PTX-DAG: pixels: loads 8 -> 32, stores 8 -> 32
__global__ void pixels(Pixel *out, const Pixel *in) {
  int i = threadIdx.x;
  out[i].r = in[i].b;
  out[i].g = in[i].g;
  out[i].b = in[i].r;
  out[i].a = 255;
}

// DIAG: warning: {{.*}}12 x 32-bit loads -> 3 x 128-bit
// PTX-DAG: gather: loads 32 -> 128, stores 32 -> 128
__global__ void gather(Large *out, const Large *in) {
  int i = threadIdx.x;
  out[i] = in[(3 * i) % blockDim.x];
}

// PTX-DAG: reference: loads 32 -> 128, stores 32 -> 128
__global__ void reference(Body *out, const Body *in) {
  int i = threadIdx.x;
  const Body &from = in[i];
  float x = from.x, y = from.y, z = from.z, mass = from.mass;
  Body &to = out[i];
  to.x = y;
  to.y = z;
  to.z = x;
  to.mass = mass;
}

// PTX-DAG: pointer: loads 32 -> 128, stores 32 -> 128
__global__ void pointer(Body *out, const Body *in) {
  const Body *from = in + threadIdx.x;
  Body *to = &out[threadIdx.x];
  to->x = from->x * from->mass;
  to->y = from->y * from->mass;
  to->z = from->z * from->mass;
  to->mass = 1;
}

// TEXT:      auto out_i = cuvec::load(out + i);
// TEXT-NEXT: out_i.push(height);
// TEXT-NEXT: cuvec::store(out + i, out_i);
// PTX-DAG: memberFunctions: loads 32 -> 128, stores 32 -> 128
__global__ void memberFunctions(Body *out, const Body *in) {
  int i = threadIdx.x;
  float height = in[i].height();
  out[i].push(height);
}

// PTX-DAG: operators: loads 32 -> 128, stores 32 -> 128
__global__ void operators(Body *out, const Body *in) {
  int i = threadIdx.x;
  out[i] = out[i] + in[i];
}

// PTX-DAG: arrayMembers: loads 32 -> 128, stores 32 -> 128
__global__ void arrayMembers(Ray *out, const Ray *in) {
  int i = threadIdx.x;
  float t = in[i].origin[0] + in[i].origin[1] + in[i].t + in[i].u;
  for (int k = 0; k < 4; ++k)
    out[i].hits[k] = t > k;
}

// TEXT:      cuvec::reads<1>(scene.now + i), cuvec::writes<1>(scene.next + i)
// PTX-DAG: structOfPointers: loads 32 -> 128, stores 32 -> 128
__global__ void structOfPointers(Scene scene) {
  int i = threadIdx.x;
  scene.next[i].x = scene.now[i].y;
  scene.next[i].y = scene.now[i].z;
  scene.next[i].z = scene.now[i].x;
  scene.next[i].mass = scene.now[i].mass;
}

constexpr int Threads = 5;

template <class T> T *records(int count, int bytesPast) {
  return static_cast<T *>(allocate(count * sizeof(T), bytesPast));
}

template <class T>
void sweep(const char *label, void (*kernel)(T *, const T *)) {
  kernel<<<1, Threads>>>(buffer<T>(Threads), buffer<T>(Threads));
  checkpoint(label);
  for (int to = 0; to < 16; to += alignof(T))
    for (int from = 0; from < 16; from += alignof(T))
      kernel<<<1, Threads>>>(records<T>(Threads, to),
                             records<T>(Threads, from));
  checkpoint("offsets");
  T *both = buffer<T>(1);
  kernel<<<1, 1>>>(both, both);
  checkpoint("in-place");
}

#define SWEEP(kernel) sweep(#kernel, kernel)

int main() {
  SWEEP(copy);
  SWEEP(loadAndStore);
  SWEEP(fields);
  SWEEP(someFields);
  SWEEP(packed);
  SWEEP(pixels);
  SWEEP(gather);
  SWEEP(reference);
  SWEEP(pointer);
  SWEEP(memberFunctions);
  SWEEP(operators);
  SWEEP(arrayMembers);

  structOfPointers<<<1, Threads>>>(
      Scene{buffer<Body>(Threads), buffer<Body>(Threads)});
  checkpoint("structOfPointers");
  for (int bytes = 0; bytes <= 32; bytes += 4) {
    char *shared = buffer<char>(48);
    pointer<<<1, 1>>>((Body *)(shared + bytes), (Body *)(shared + 16));
    structOfPointers<<<1, 1>>>(
        Scene{(Body *)(shared + bytes), (Body *)(shared + 16)});
  }
  checkpoint("overlaps");
  copy<<<1, Threads>>>(records<Body>(Threads, 4), records<Body>(Threads, 8));
  checkpoint("misaligned");
  return finish();
}
