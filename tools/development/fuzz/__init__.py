"""A differential fuzzer: random kernels must keep their bytes through `-fix`."""
