__global__ void fill(float *a) {
  a[2 * threadIdx.x] = 0;
  a[2 * threadIdx.x + 1] = 1;
}
