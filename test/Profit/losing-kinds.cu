// Kinds of code that lost time when they were rewritten, each beside a like one
// that gains.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain -checks='*-widen' %s -- | FileCheck %s
// RUN: %cuda-vectorize -explain -checks='*-block-loop' %s -- | FileCheck %s --check-prefix=LOOP

#define INDEX blockIdx.x * blockDim.x + threadIdx.x

// CHECK-DAG: 'in[j]' is left alone: each thread's row has a length of its own
__global__ void segments(float *out, const float *in, const int *starts) {
  const int i = INDEX;
  float sum = 0;
  for (int j = starts[i]; j < starts[i + 1]; ++j)
    sum += in[j];
  out[i] = sum;
}

// CHECK-DAG: kernel 'ownRows' is rewritten
__global__ void ownRows(float *out, const float *in, int n) {
  const int i = INDEX;
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += in[i * n + j];
  out[i] = sum;
}

// CHECK-DAG: 'in[i / group * n + j]' is left alone: the threads of a warp share this row
__global__ void commonRows(float *out, const float *in, int n, int group) {
  const int i = INDEX;
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += in[i / group * n + j];
  out[i] = sum;
}

// CHECK-DAG: 'box[0]' is left alone: it seems to be in a record of 7 elements
__global__ void boxes(float *out, const float *in, int pitch) {
  const float *box = in + (INDEX) * pitch;
  out[INDEX] = box[0] + box[1] * box[2] + box[3] * box[4] + box[5] * box[6];
}

// CHECK-DAG: 'bias[2 * threadIdx.x]' is left alone: it is a pair from a table
// CHECK-DAG: :[[@LINE+3]]:{{.*}} warning: 2 x 32-bit loads
__global__ void biased(float *__restrict__ out, const float *in, const float *bias) {
  const float shift = bias[2 * threadIdx.x] + bias[2 * threadIdx.x + 1];
  const float sum = in[2 * (INDEX)] + in[2 * (INDEX) + 1];
  out[2 * (INDEX)] = sum + shift;
}

// CHECK-DAG: :[[@LINE+4]]:{{.*}} a test for overlap would cost more
__global__ void parted(float *even, float *odd, const float *in, int size) {
  for (int plane = 0; plane < 3; ++plane) {
    const int i = INDEX + plane * size;
    even[3 * i] = in[2 * i];
    odd[3 * i] = in[2 * i + 1];
  }
}

struct Body { float x, y, z, mass; };
// CHECK-DAG: a long loop takes the time, and might get slower by the edit
__global__ void allPairs(float *out, const Body *bodies, int n) {
  const Body own = bodies[INDEX];
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += bodies[j].mass * (own.x + own.y * own.z + own.mass);
  out[INDEX] = sum;
}

// CHECK-DAG: it updates a local array at a computed index
__global__ void digits(unsigned *out, const unsigned *in, int n) {
  unsigned counts[16] = {};
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    ++counts[in[j] & 15];
  out[threadIdx.x] = counts[n & 15];
}

// CHECK-DAG: kernel 'cube' has nothing to gain: with the tests of its addresses
static __global__ void cube(float *out, const float *in, int nx, int ny, int nz) {
  const int x = INDEX, y = blockIdx.y, z = blockIdx.z, i = (z * ny + y) * nx + x;
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1 && z > 0 && z < nz - 1)
    out[i] = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - nx * ny] +
             in[i + nx * ny] - 6 * in[i];
}

// CHECK-DAG: kernel 'ring' has nothing to gain: a neighbour's index wraps around
static __global__ void ring(float *out, const float *in, int width) {
  const int i = INDEX, x = i % width, row = i / width * width;
  out[row + x] = in[row + x] + in[row + (x + 1) % width];
}

// CHECK-DAG: kernel 'folded' has nothing to gain
static __global__ void folded(unsigned *out, const unsigned *table) {
  const int i = INDEX;
  float result = i;
  for (int k = 0; k < 32; ++k)
    result = (result * 0.5f + table[0]) * result - result * 3 + 1;
  out[i] = result;
}

void run(float *out, const float *in, unsigned *bits, dim3 grid, int n) {
  cube<<<grid, 128>>>(out, in, n, n, n);
  ring<<<grid, 128>>>(out, in, n);
  folded<<<grid, 128>>>(bits, bits + n);
}

// The row is in the cache by the second loop, which nvcc unrolls.
__global__ void secondPass(float *out, const float *in, const float *gain, int period, int n) {
  float top = 0;
  for (int j = threadIdx.x; j < n; j += 256) top += in[j];
  // LOOP: :[[#@LINE+1]]:{{.*}} issues the loads of several iterations together already
  for (int j = threadIdx.x; j < n; j += 256) out[j] = in[j] * gain[j % period];
  if (top < 0) out[n] = top;
}
