#include <shared.cuh>

void launchB(float *out, const float *in) { sum4<<<1, 32>>>(out, in); }
