// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Clang's CUDA wrapper includes this header for the sake of the host pass. The
/// device pass needs nothing of it, and cuRAND need not be installed.
