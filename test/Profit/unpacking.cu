// Bytes and halves must be unpacked from a wide word. Where arithmetic sets the
// pace, that costs more than the narrow accesses did.
// RUN: %cuda-vectorize -no-verify -explain %s -- | FileCheck %s

static __device__ unsigned mix(unsigned x) { return (x ^ (x >> 7)) * 2654435761u; }
static __device__ unsigned hash(unsigned x) {
  for (int round = 0; round < 12; ++round)
    x = mix(x);
  return x;
}

// CHECK-DAG: kernel 'light' is rewritten
__global__ void light(unsigned char *out, const unsigned char *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = mix(in[4 * i + k]);
}

// CHECK-DAG: kernel 'heavy' has nothing to gain: {{.*}}it computes too much
__global__ void heavy(unsigned char *out, const unsigned char *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = hash(in[4 * i + k]);
}

// Sixteen narrow stores a thread still cost more than the arithmetic.
// CHECK-DAG: kernel 'longRun' is rewritten
__global__ void longRun(unsigned char *out, const unsigned char *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 16; ++k)
    out[16 * i + k] = hash(in[16 * i + k]);
}

struct Pixel {
  unsigned char r, g, b, a;
};
// CHECK-DAG: kernel 'lightRecord' is rewritten
__global__ void lightRecord(Pixel *out, const Pixel *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  Pixel p = in[i];
  p.r = mix(p.r), p.g = mix(p.g), p.b = mix(p.b);
  out[i] = p;
}

// CHECK-DAG: kernel 'heavyRecord' has nothing to gain: {{.*}}it computes too much
__global__ void heavyRecord(Pixel *out, const Pixel *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  Pixel p = in[i];
  p.r = hash(p.r), p.g = hash(p.g), p.b = hash(p.b);
  out[i] = p;
}

// CHECK-DAG: kernel 'words' is rewritten
__global__ void words(unsigned *out, const unsigned *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = hash(in[4 * i + k]);
}
