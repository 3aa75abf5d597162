// Each kernel gets one verdict, and the run ends with a table of them.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain %s -- > %t
// RUN: FileCheck %s --check-prefixes=CHECK,TABLE --implicit-check-not="remark: kernel" < %t \
// RUN:   --implicit-check-not=streaming --implicit-check-not="widen]"
// RUN: grep note: %t | sort | uniq -d | count 0
// RUN: %cuda-vectorize -format=json %s -- | %python %S/Inputs/verdicts.py \
// RUN:   | FileCheck %s --check-prefix=JSON
// RUN: %cuda-vectorize -explain -checks=-*-strided %s -- | FileCheck %s --check-prefix=OFF \
// RUN:   --implicit-check-not="strided]"
// RUN: %cuda-vectorize %s -- 2>&1 | FileCheck %s --check-prefix=QUIET \
// RUN:   --implicit-check-not=remark --implicit-check-not=Verdict

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)

__device__ void copyBytes(char *to, const char *from) {
  for (int k = 0; k < 16; ++k)
    to[k] = from[k];
}

namespace outer {
// CHECK: :[[@LINE+2]]:{{.*}} remark: kernel 'outer::viaHelper' is rewritten by -fix
// OFF: kernel 'outer::viaHelper' would gain with -checks=cuda-vectorize-strided
__global__ void viaHelper(char *out, const char *in) {
  copyBytes(out + 16 * INDEX, in + 16 * INDEX);
}
} // namespace outer

// CHECK: :[[@LINE+1]]:{{.*}} remark: kernel 'wide' is already wide
__global__ void wide(float4 *out, const float4 *in) {
  int i = INDEX;
  out[i] = in[i];
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: kernel 'doubles' has nothing to gain: its elements are 8 bytes
__global__ void doubles(double *out, const double *in) {
  int i = INDEX;
  __syncthreads();
  out[i] = in[i];
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: kernel 'empty' has nothing to gain
__global__ void empty() {}

// CHECK: :[[@LINE+1]]:{{.*}} remark: kernel 'bytes' would gain with -checks=cuda-vectorize-widen:
static __global__ void bytes(char *out) {
  int i = INDEX;
  out[i] = 1;
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: kernel 'visible' would gain with -checks=cuda-vectorize-widen -whole-program:
__global__ void visible(short *out) {
  int i = INDEX;
  out[i] = 1;
}

// CHECK: :[[@LINE+2]]:{{.*}} remark: kernel 'suppressed' is blocked: its finding is suppressed
// OFF: kernel 'suppressed' would gain with -checks=cuda-vectorize-strided
__global__ void suppressed(float *out) {
  for (int k = 0; k < 4; ++k)
    out[4 * INDEX + k] = 0; // NOLINT
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: kernel 'unused' is blocked: no analysed file instantiates it
template <class T> __global__ void unused(T *out) { out[INDEX] = 0; }

#define DEFINE_FILL(name)                                                      \
  __global__ void name(char *out) { out[INDEX] = 0; }
// CHECK: :[[@LINE+1]]:{{.*}} remark: kernel 'made' is blocked: its body is spelled by a macro
DEFINE_FILL(made)

void launch(char *c, short *s) {
  bytes<<<4096, 256>>>(c);
  visible<<<4096, 256>>>(s);
}

// TABLE:      Kernel  Place  Gain  Verdict
// TABLE-NEXT: outer::viaHelper {{.*}}verdicts.cu:{{[0-9]+}} {{[0-9.]+}}x rewritten
// TABLE-NEXT: bytes {{.*}}x needs -checks=cuda-vectorize-widen
// TABLE-NEXT: visible {{.*}}x needs -checks=cuda-vectorize-widen -whole-program
// TABLE-NEXT: suppressed {{.*}} - blocked
// TABLE:      wide {{.*}} - already wide
// TABLE:      empty {{.*}} - nothing to gain

// JSON:      outer::viaHelper rewritten {{[0-9.]+}} cuda-vectorize-strided
// JSON:      bytes needs-flag
// JSON-NEXT:   needs-flag {{[0-9]+}} each thread can take 16 elements / -checks=cuda-vectorize-widen
// JSON:      made blocked 1
// JSON:      wide already-wide 1
// JSON:      doubles nothing-to-gain 1

// QUIET: note: these accesses may run about
// QUIET: 2 more kernels would gain from -checks=cuda-vectorize-widen
