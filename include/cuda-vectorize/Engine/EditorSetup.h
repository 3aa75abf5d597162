// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Prepares a project for `cuda-vectorize-clangd`.

#ifndef CUDA_VECTORIZE_ENGINE_EDITORSETUP_H
#define CUDA_VECTORIZE_ENGINE_EDITORSETUP_H

#include "cuda-vectorize/Driver/Configuration.h"
#include "cuda-vectorize/Driver/Inputs.h"

namespace cuda_vectorize {

/// Writes translated compile commands, a section of `.clangd` and `cuvec.cuh`,
/// and names each on `Out`. Every unit is parsed, `Jobs` at a time, to learn
/// its headers; the error names those that fail, which are set up even so.
llvm::Error setUpEditor(const Inputs &Sources, const Configuration &Config,
                        unsigned Jobs, llvm::raw_ostream &Out);

/// `Existing` with `Section` in place of the one from an earlier set-up, or
/// else at its end.
llvm::Expected<std::string> mergeClangdSection(llvm::StringRef Existing,
                                               llvm::StringRef Section);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ENGINE_EDITORSETUP_H
