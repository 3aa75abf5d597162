// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads what the compilers say of a kernel: its PTX, and `ptxas -v`.

#ifndef CUDA_VECTORIZE_DRIVER_PTX_H
#define CUDA_VECTORIZE_DRIVER_PTX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <compare>
#include <map>

namespace cuda_vectorize {

enum class Transfer : uint8_t { Load, Store };

/// A load or store that may reach global memory.
struct PtxAccess {
  Transfer Direction = Transfer::Load;
  unsigned Bits = 0;
  /// Such as "cs" and "nc", which one load can combine.
  std::vector<std::string> CacheOperators;

  auto operator<=>(const PtxAccess &) const = default;
};

struct ResourceUsage {
  unsigned Registers = 0;
  /// Of spill stores, and of stack frames; both with the kernel's callees.
  unsigned SpillBytes = 0;
  unsigned LocalBytes = 0;

  bool operator==(const ResourceUsage &) const = default;
};

/// The accesses on ways through a kernel's own code, with each loop run once.
struct PathCounts {
  /// On the way that takes the wide arm of each guard, and on the busiest.
  unsigned Wide = 0, Most = 0;
  /// Of the whole kernel. Counts compare only if these are as many.
  unsigned Loops = 0;
};

struct KernelCode {
  std::string Symbol;
  /// 90 for `sm_90`.
  unsigned Architecture = 0;
  /// How many instructions of each kind the kernel and its callees hold.
  std::map<PtxAccess, unsigned> Accesses;
  /// Absent if the build makes no machine code for this architecture.
  std::optional<ResourceUsage> Usage;
  /// The symbols of the functions that it calls, directly or not.
  std::vector<std::string> Callees;
  PathCounts Paths;
};

/// The kernels of one module. Passes over whatever it does not understand.
std::vector<KernelCode> readPtx(llvm::StringRef Input);

/// Gives each kernel the figures that `Log` has for the oldest GPU that runs
/// it.
void readPtxasLog(llvm::StringRef Log, llvm::MutableArrayRef<KernelCode>);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_PTX_H
