// A compiler tells the fields of one aligned type apart, and merges their
// accesses past each other. It cannot for two types, or for a member array.
// REQUIRES: nvcc
// RUN: %fix-copy -- | FileCheck %s --implicit-check-not=warning:
// RUN: %ptx-widths %nvcc -ptx | FileCheck %s --check-prefix=PTX

struct __align__(16) Record {
  float s, t;
  int tag;
  float w;
};
struct __align__(16) Lanes {
  float v[4];
};

// PTX-DAG: fields: loads 128 -> 128, stores 128 -> 128
__global__ void fields(Record *out, const Record *in) {
  int i = threadIdx.x;
  out[i].s = in[i].s * 2;
  out[i].t = in[i].t * 2;
  out[i].tag = in[i].tag + 1;
  out[i].w = in[i].w - 1;
}

__device__ double2 operator*(const double2 &a, double b) {
  return {a.x * b, a.y * b};
}

// PTX-DAG: readAgain: loads 128 -> 128, stores 128 -> 128
__global__ void readAgain(double2 *z, int mask, double p) {
  int i = threadIdx.x, j = i ^ mask;
  z[i] = z[j] * p;
  z[j] = z[j] * 2;
}

// PTX-DAG: twoTypes: loads 32 -> 128, stores 32 -> 128
__global__ void twoTypes(float4 *out, const Record *in) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 4 x 32-bit loads
  out[i].x = in[i].s * 2;
  out[i].y = in[i].t * 2;
  out[i].z = in[i].tag;
  out[i].w = in[i].w - 1;
}

// PTX-DAG: array: loads 32 -> 128, stores 32 -> 128
__global__ void array(Lanes *out, const Lanes *in) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 4 x 32-bit loads
  for (int k = 0; k < 4; ++k)
    out[i].v[k] = in[i].v[k] * 2;
}
