// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads what matters to a parse out of an nvcc or Clang command line.

#ifndef CUDA_VECTORIZE_DRIVER_COMPILEFLAGS_H
#define CUDA_VECTORIZE_DRIVER_COMPILEFLAGS_H

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace cuda_vectorize {

enum class Compiler : uint8_t { Nvcc, Clang, Other };

/// Tells compilers apart by the name of their executable. A database may list
/// any program, so only what is known by name is ever run.
Compiler compilerNamed(llvm::StringRef Path);
/// Whether `Path` is named like a compiler that nvcc's `-ccbin` takes.
bool isHostCompiler(llvm::StringRef Path);

/// The compiler and its arguments, without launchers such as ccache and
/// without other commands of the same shell line.
llvm::ArrayRef<std::string> compilerCall(llvm::ArrayRef<std::string> Command);

/// What a shell line sets up before it calls the compiler.
struct CallContext {
  std::string Directory;
  std::map<std::string, std::string> Variables;
};
/// Follows the `cd dir &&` and `VAR=x` of a line that starts in `Directory`.
CallContext contextOfCall(llvm::ArrayRef<std::string> Command,
                          llvm::StringRef Directory);

/// Whether `Flags` hold one that only Clang's CUDA mode takes.
bool hasClangCudaFlag(llvm::ArrayRef<std::string> Flags);

struct CompileFlags {
  /// `-x cu` or `-x cuda`: the input is CUDA whatever its extension.
  bool ForcesCuda = false;
  bool RelocatableDeviceCode = false;
  /// The newest architecture that is named, as in "90a"; empty if none is.
  std::string Architecture;
  std::string Standard;     ///< As in "c++17"; empty if none is named.
  std::string HostCompiler; ///< nvcc's `-ccbin`.
  std::string ToolkitRoot;  ///< Clang's `--cuda-path`.
  std::vector<std::string> IncludeDirs; ///< `-I`, in order.
  /// `-iquote`; and `-isystem` and `-idirafter`. `ClangFlags` has them too.
  std::vector<std::string> QuoteDirs, SystemDirs;
  /// Macros, other search paths and language options, as Clang spells them.
  std::vector<std::string> ClangFlags;
  /// Those for the host's processor, such as `-mavx2`.
  std::vector<std::string> MachineFlags;
};

/// Splits as a shell does.
std::vector<std::string> splitWords(llvm::StringRef Text);

/// The arguments that a tool gets from the value of `-Xcompiler` or its kin.
std::vector<std::string> forwardedWords(llvm::StringRef List);
/// Makes one `-Xcompiler` of all, since a flag's value may be in the next.
std::vector<std::string> joinHostFlags(llvm::ArrayRef<std::string> Arguments);

/// Replaces `@file` and nvcc's `--options-file` by the arguments in the files.
llvm::Expected<std::vector<std::string>>
expandResponseFiles(llvm::ArrayRef<std::string> Arguments,
                    llvm::vfs::FileSystem &Files, unsigned Depth = 0);

/// Reads the arguments that follow the compiler's name, for a command that runs
/// in `Directory`. Flags that cannot change a parse are dropped.
llvm::Expected<CompileFlags> readFlags(Compiler Dialect,
                                       llvm::ArrayRef<std::string> Arguments,
                                       llvm::StringRef Directory);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_COMPILEFLAGS_H
