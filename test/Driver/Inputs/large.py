"""large.py KIND SIZE: prints a source that is large in one respect."""

import sys


def doubling(size):
    steps = "".join(f"int j{n + 1} = j{n} ^ (j{n} >> 3);\n" for n in range(size))
    return f"""__global__ void k(float *a) {{
for (int k = 0; k < 4; k++) {{
int j0 = threadIdx.x;
{steps}a[4 * j{size} + k] = 1;
}}
}}"""


def launches(size):
    calls = "  twice<<<(n + 255) / 256, 256>>>(a, n);\n" * size
    return f"""static __global__ void twice(float *a, int n) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] *= 2;
}}
void run(float *a, int n) {{
{calls}}}"""


def deep(size):
    return f"__global__ void deep(int *a, int x) {{ *a = x{' + x' * size}; }}"


print(globals()[sys.argv[1]](int(sys.argv[2])))
