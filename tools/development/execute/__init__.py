"""Runs CUDA programs before and after `cuda-vectorize -fix` and compares bytes."""
