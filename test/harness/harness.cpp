// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Buffers and digests over the CUDA runtime, real or emulated.

#include "harness.h"
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

namespace {

struct Region {
  void *Device;
  size_t Bytes;
  bool Owned;
};

std::vector<Region> Regions;
uint32_t RandomState = 1;

void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(Status));
  exit(1);
}

/// Odd bytes hold the exponents. Keeping those small keeps out infinities and
/// NaNs, which would swallow a wrong operand.
void fill(void *Device, size_t Bytes) {
  std::vector<uint8_t> Host(Bytes);
  for (size_t I = 0; I < Bytes; ++I) {
    RandomState = RandomState * 1664525 + 1013904223;
    uint8_t Random = RandomState >> 24;
    Host[I] = I % 2 == 0 ? Random : (Random & 0x81) + 0x3f;
  }
  check(cudaMemcpy(Device, Host.data(), Bytes, cudaMemcpyHostToDevice));
}

/// Continues an FNV-1a hash.
uint64_t hashRegion(uint64_t Hash, const Region &Memory) {
  std::vector<uint8_t> Host(Memory.Bytes);
  check(cudaMemcpy(Host.data(), Memory.Device, Memory.Bytes,
                   cudaMemcpyDeviceToHost));
  for (uint8_t Byte : Host)
    Hash = (Hash ^ Byte) * 0x100000001b3;
  return Hash;
}

} // namespace

void track(void *Device, size_t Bytes) {
  fill(Device, Bytes);
  Regions.push_back({Device, Bytes, /*Owned=*/false});
}

void *allocate(size_t Bytes, size_t Offset) {
  char *Device = nullptr;
  check(cudaMalloc(&Device, Offset + Bytes));
  fill(Device, Offset + Bytes);
  Regions.push_back({Device, Offset + Bytes, /*Owned=*/true});
  return Device + Offset;
}

int opaque(int Value) { return Value; }

void checkpoint(const char *Label) {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  uint64_t Hash = 0xcbf29ce484222325;
  for (const Region &Memory : Regions) {
    Hash = hashRegion(Hash, Memory);
    if (Memory.Owned)
      check(cudaFree(Memory.Device));
  }
  Regions.clear();
  RandomState = 1;
  printf("digest %016llx %s\n", static_cast<unsigned long long>(Hash), Label);
#ifdef CUVEC_HAS_THREADS
  printf("wide %lu %s\n", cpu::WideAccesses, Label);
  cpu::WideAccesses = 0;
#endif
  fflush(stdout);
}

int finish() {
  checkpoint("end");
  return 0;
}

#ifdef CUVEC_HAS_THREADS
// Where a kernel could see this size, constant indices would go unchecked.
alignas(16) char cpu::DynamicShared[cpu::MaxDynamicShared];
#endif

/// Tests need not free what they allocate with cudaMalloc.
extern "C" const char *__asan_default_options() { return "detect_leaks=0"; }
