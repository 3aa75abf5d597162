// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the project's files that are not parsed have to do with those that are.
/// Paths are real ones.

#ifndef CUDA_VECTORIZE_DRIVER_OTHERSOURCES_H
#define CUDA_VECTORIZE_DRIVER_OTHERSOURCES_H

#include "cuda-vectorize/Driver/Inputs.h"

namespace cuda_vectorize {

/// The text of `Others` and of the headers that they seem to include, less the
/// files that were `Parsed`.
FileTexts readOtherSources(llvm::ArrayRef<OtherSource> Others,
                           const FileTexts &Parsed);

/// For each header that a file of C or OpenCL always includes, one such file.
/// Those among `Others` count, and those that lie beside what was `Parsed`.
std::map<std::string, std::string>
findReadersInC(llvm::ArrayRef<OtherSource> Others, const FileTexts &Parsed);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_OTHERSOURCES_H
