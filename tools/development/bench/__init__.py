"""Benchmarks of the rewritten kernels, and of the tool itself."""
