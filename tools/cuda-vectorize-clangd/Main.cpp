// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// clangd, with the cuda-vectorize checks linked in.

#include "cuda-vectorize/Driver/Translator.h"
#include "llvm/Support/WithColor.h"
#include <memory>

// LLVM installs clangd's libraries without their headers.
namespace clang::clangd {

int clangdMain(int Argc, char **Argv);

namespace remote {

struct Index {};

/// Stands in for the remote index's client, as in a clangd that is built
/// without gRPC.
std::unique_ptr<Index> getClient(llvm::StringRef, llvm::StringRef) {
  llvm::WithColor::error() << "this clangd has no remote index support\n";
  return nullptr;
}

} // namespace remote
} // namespace clang::clangd

int main(int Argc, char **Argv) {
  // It comes first, so that the user's own flag overrides it.
  std::string ResourceDir =
      "--resource-dir=" + cuda_vectorize::supportDirOf(Argv[0]) + "/clang";
  std::vector<char *> Arguments(Argv, Argv + Argc + 1);
  Arguments.insert(Arguments.begin() + 1, ResourceDir.data());
  return clang::clangd::clangdMain(Argc + 1, Arguments.data());
}
