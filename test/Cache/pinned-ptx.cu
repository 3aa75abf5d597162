// A statement that may be polling, or whose operator no helper has, stays.
// DEFINE: %{tool} = %cuda-vectorize -diff -checks=-*,cuda-vectorize-inline-ptx %s
// RUN: %{tool} -- | count 0
// RUN: %{tool} -style=cast -- | count 0

__global__ void wait(unsigned *flag, unsigned *out) {
  unsigned v;
  do
    asm volatile("ld.global.u32 %0, [%1];" : "=r"(v) : "l"(flag) : "memory");
  while (!v);
  do
    asm volatile("ld.global.u32 %0, [%1];" : "=r"(v) : "l"(flag + 1));
  while (!v);
  // The address may be of shared memory, where a helper is a plain load.
  do
    asm volatile("ld.cg.u32 %0, [%1];" : "=r"(v) : "l"(flag + 2) : "memory");
  while (!v);
  asm("ld.global.ca.u32 %0, [%1];" : "=r"(v) : "l"(flag));
  asm("st.global.wb.u32 [%0], %1;" ::"l"(out), "r"(v));
  asm volatile("st.global.u32 [%0], %1;" ::"l"(out), "r"(v) : "memory");
}
