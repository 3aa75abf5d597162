// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Words: plain accesses of 1 to 16 bytes ----------------------------===//

namespace cuvec {
namespace detail {

/// The widest access that tiles `bytes`.
CUVEC_FN constexpr size_t word_for(size_t bytes, Options o) {
  return low_bit(bytes | (has(o, word4) ? 4 : has(o, word8) ? 8 : 16));
}

// Clang merges the wide path into the narrow one unless the word is a vector,
// and nvcc has no such vectors in device code.
#if defined(__GNUC__) || defined(__clang__) || defined(__CUDACC_RTC__)
#define CUVEC_MAY_ALIAS __attribute__((may_alias))
#define CUVEC_WORD(bytes) __attribute__((aligned(bytes), may_alias))
#else
#define CUVEC_MAY_ALIAS
#define CUVEC_WORD(bytes) alignas(bytes)
#endif
template <size_t Width> struct Word;
template <> struct Word<1> {
  typedef unsigned char Type;
};
template <> struct Word<2> {
  typedef unsigned short CUVEC_MAY_ALIAS Type;
};
template <> struct Word<4> {
  typedef unsigned CUVEC_MAY_ALIAS Type;
};
#if defined(CUVEC_NVCC) || !(defined(__GNUC__) || defined(__clang__))
template <> struct Word<8> {
  struct CUVEC_WORD(8) Type {
    unsigned x, y;
  };
};
template <> struct Word<16> {
  struct CUVEC_WORD(16) Type {
    unsigned x, y, z, w;
  };
};
#else
template <> struct Word<8> {
  typedef unsigned Type __attribute__((vector_size(8), may_alias));
};
template <> struct Word<16> {
  typedef unsigned Type __attribute__((vector_size(16), may_alias));
};
#endif

/// nvcc splits a wide store whose address it sees to end in a 64-bit sum.
template <class Int> CUVEC_FN Int as_one_term(Int index) {
#if defined(CUVEC_PTX) && defined(CUVEC_NVCC)
  if (sizeof(Int) == sizeof(Size)) {
    Size bits = Size(index);
    asm("" : "+l"(bits));
    return Int(bits);
  }
#endif
  return index;
}

/// Moves Width bytes between `memory` and the local `value` with that cache
/// policy.
template <size_t Width, unsigned Policy> struct Load {
  static CUVEC_FN void run(const void *memory, void *value) {
    typename Word<Width>::Type word =
        *static_cast<const typename Word<Width>::Type *>(memory);
#if defined(CUVEC_PTX) && !defined(CUVEC_NVCC)
    // Clang would split the load again if it saw small elements being used.
    unsigned r[4] = {};
    detail::copy_bytes(r, &word, Width);
    if (Width >= 8)
      asm("" : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3]));
    detail::copy_bytes(&word, r, Width);
#endif
    detail::copy_bytes(value, &word, Width);
  }
};
template <size_t Width, unsigned Policy> struct Store {
  static CUVEC_FN void run(void *memory, const void *value) {
    typename Word<Width>::Type word;
    detail::copy_bytes(&word, value, Width);
    *static_cast<typename Word<Width>::Type *>(memory) = word;
  }
};

} // namespace detail
} // namespace cuvec
