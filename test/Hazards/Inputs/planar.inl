static __device__ int mixedIn(int i, int c) { return 64 * c + i; }
