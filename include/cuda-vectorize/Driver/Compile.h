// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs the project's compiler on edited text, away from the project.

#ifndef CUDA_VECTORIZE_DRIVER_COMPILE_H
#define CUDA_VECTORIZE_DRIVER_COMPILE_H

#include "cuda-vectorize/Driver/BuildUnit.h"
#include "cuda-vectorize/Driver/Ptx.h"
#include <set>

namespace cuda_vectorize {

struct Compilation {
  /// The first error, if the unit did not compile.
  std::optional<std::string> Failure;
  /// Without their locations, which edits move.
  std::vector<std::string> Warnings;
  std::vector<KernelCode> Kernels;
  /// The failure is that the compiler ran into the time limit.
  bool TimedOut = false;
  /// It compiled, but to nothing from which `Kernels` could be read.
  bool LacksPtx = false;
};

enum class Passes : uint8_t { Device, DeviceAndHost };

/// Compiles a unit as if the `Edited` files had the given text.
Compilation compileInScratch(const BuildUnit &, const FileTexts &Edited,
                             Passes);

/// The unit, built for only these of its architectures: 90 for `sm_90`.
BuildUnit onlyFor(BuildUnit, const std::set<unsigned> &Architectures);

/// Makes each of the absolute `Paths` readable with `Root` before it, and gives
/// the `Edited` files their text there. An `#include` of one of `Paths` by its
/// absolute name leads there too.
llvm::Error createMirror(const std::string &Root,
                         llvm::ArrayRef<std::string> Paths, FileTexts Edited);

/// The unit's arguments, fit to run in another directory: without the compiler,
/// inputs, outputs, actions and device debugging. The absolute path of each
/// header and include directory is passed through `Redirect`.
std::vector<std::string>
portableArguments(const BuildUnit &,
                  llvm::function_ref<std::string(llvm::StringRef)> Redirect);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_COMPILE_H
