// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What an executed test calls, on the CPU and on a GPU alike. The definitions
/// are out of sight, so the tool can prove nothing about what they return.

#ifndef TEST_HARNESS_HARNESS_H
#define TEST_HARNESS_HARNESS_H

#include <stddef.h>

// The tests' grids and loops are small, but must take the wide path.
#define CUVEC_SMALL_GRID 0
#define CUVEC_FEW_TRIPS 3

/// Fills device memory with fixed pseudo-random bytes and adds it to the next
/// checkpoint. Read as any floating-point type, the values are near 1.
void track(void *Device, size_t Bytes);

/// Tracked memory that starts `Offset` bytes past a 256-byte boundary and ends
/// where its allocation does. The next checkpoint frees it.
void *allocate(size_t Bytes, size_t Offset = 0);

/// `Count` elements that start `Offset` elements past a 256-byte boundary. For
/// an overlap, pass a kernel two pointers into one buffer.
template <class T> T *buffer(size_t Count, size_t Offset = 0) {
  return static_cast<T *>(allocate(Count * sizeof(T), Offset * sizeof(T)));
}

/// Returns its argument, as a value that is known only at run time.
int opaque(int Value);

/// Prints a digest of all tracked memory, then forgets that memory. Ends the
/// program after a CUDA error.
void checkpoint(const char *Label);

/// A last checkpoint, for `return finish();`.
int finish();

#endif // TEST_HARNESS_HARNESS_H
