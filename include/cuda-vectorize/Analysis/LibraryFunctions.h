// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the functions and types of the toolkit and the C++ library do. What is
/// not listed here is unknown.

#ifndef CUDA_VECTORIZE_ANALYSIS_LIBRARYFUNCTIONS_H
#define CUDA_VECTORIZE_ANALYSIS_LIBRARYFUNCTIONS_H

#include "clang/AST/Decl.h"

namespace cuda_vectorize {

enum class LibraryRole : uint8_t {
  Unknown,
  Arithmetic, ///< Computes on its operands, and touches nothing else.
  Identity,   ///< Returns its first argument, as `std::move` does.
  /// An `mdspan`'s element, where the first or the last index steps by one.
  ElementOfColumns,
  ElementOfRows,
  ShapeOfView, ///< Its `extent`, `size` or `stride`.
  Component,   ///< `v[k]`, of one of glm's vectors or matrices.
  Gather,      ///< `glm::make_vec4(p)`, which reads its result's bytes at `p`.
  CopyBytes,   ///< `memcpy`
  AssumeAligned,
  CachedLoad,
  CachedStore,
  TextureFetch,
  RankInGroup, ///< A cooperative group's `thread_rank()`.
  RankOfGroup, ///< Its `meta_group_rank()`.
  SizeOfGroup,
  Barrier,
  Accumulation, ///< An atomic operation that folds a value into memory.
  Atomic,
  Warp,
};

LibraryRole roleOf(const clang::FunctionDecl &Function);

/// `__ldg` and its like, if all that the function does is to return what that
/// loads through its one parameter. Else null.
const clang::FunctionDecl *wrappedLoadOf(const clang::FunctionDecl &Function);
/// `cg::reduce(tile, value, cg::plus<float>())` or a scan, which only reads the
/// value that it takes by reference.
bool isGroupReduction(const clang::CallExpr &Call);
/// Whether all threads of a block wait for each other in it.
bool isBlockBarrier(const clang::FunctionDecl &Function);
/// It makes or uses a cooperative group, or is of a reduction or scan of CUB.
bool isCollective(const clang::FunctionDecl &Function);
/// `__trap()`, which ends the kernel as a failed `assert` does.
bool isTrap(const clang::FunctionDecl &Function);

/// Whether the toolkit, the compiler, the C++ library or glm declares it, so
/// that it does the same in every build. Other system headers do not count.
bool isFromToolchain(const clang::NamedDecl &Decl);
/// Whether one of glm's own headers declares it, installed or in the project.
/// Other builds may align and pad its types otherwise.
bool isFromGlm(const clang::NamedDecl &Decl);

/// An arithmetic type, `__half` or `__nv_bfloat16`, as in `cuvec::if_numbers`.
bool isNumber(clang::QualType Type);
/// `__half2` or `__nv_bfloat162`, which `cuvec.cuh` knows to be plain data.
bool isShortPair(clang::QualType Type);
/// A number, or one of the libraries' vectors or complex numbers.
bool isLibraryValue(clang::QualType Type);

/// For text that is not parsed: whether the word names a library's value type,
/// or one of its arithmetic functions.
bool namesLibraryValue(llvm::StringRef Word);
bool namesArithmetic(llvm::StringRef Word);

/// What a call does to pointers, for their origins.
enum class PointerEffect : uint8_t {
  Unknown,
  Allocates,        ///< Stores new device-visible memory through argument 0.
  AllocatesPitched, ///< Also stores a pitch through argument 1.
  ReturnsNew,       ///< Like `malloc`.
  MapsHostPointer,  ///< Stores argument 1, as the device sees it, through 0.
  Copies,           ///< Copies bytes to argument 0 from a later pointer.
  Fills,            ///< Sets the bytes at argument 0 to argument 1.
  Inspects,         ///< Changes nothing that its arguments point to.
  Swaps,
  Forwards, ///< Returns its argument as a reference.
  Selects,  ///< Returns one of its two arguments.
  AssumesAligned,
  ReadsInput, ///< Returns a number that the program's user chooses.
};

/// `Function` is not one of the project's.
PointerEffect effectOf(const clang::FunctionDecl &Function);

/// Whether the function of that name can give a recorded launch other arguments
/// or another grid, or hands out a kernel that the program does not name.
bool editsLaunches(llvm::StringRef Name);
inline constexpr std::string_view EditsLaunches =
    "'{0}' can repeat any launch with other arguments";

/// What the CUDA programming guide promises of every allocation routine.
inline constexpr unsigned DeviceAlignment = 256;
/// A pitch suits a texture, which needs this much on every device.
inline constexpr unsigned PitchAlignment = 32;
/// Of `malloc` on 64-bit hosts and on the device.
inline constexpr unsigned HeapAlignment = 16;

/// These libraries keep to `const`, and to the types of pointers.
bool isInStdOrThrust(const clang::Decl *Declaration);
/// Whether `Type` is a `thrust::device_vector` with the default allocator.
bool isDeviceVector(clang::QualType Type);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_LIBRARYFUNCTIONS_H
