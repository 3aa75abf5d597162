static __device__ int repeated(int i, int c) { return 64 * c + i; }
