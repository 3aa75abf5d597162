// Kernels that need nothing but cuvec.cuh and the CUDA keywords.

extern "C" __global__ void promised(float *out, const float *in) {
  auto pack = cuvec::load<4, cuvec::aligned | cuvec::streaming>(in);
  pack[0] += pack[3];
  cuvec::store_pack(out, pack);
}

extern "C" __global__ void row(float *sum, const float *in, int n) {
  cuvec::stage(cuvec::reads(in), cuvec::updates<1>(sum))
      .for_each(0, n, [](int, const float &x, float &total) { total += x; });
}

extern "C" __global__ void widened(float *data, int n, cuvec::Grid grid) {
  cuvec::stage(cuvec::updates(data))
      .for_each_flat_thread(grid, n, [](int, float &x) { x /= 2; });
}
