// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Base: what differs between compilers, and type traits -------------===//

// Projects that also build with HIP may define CUDA's macros there.
#if defined(__HIP__)
#define CUVEC_DEVICE_FN inline __attribute__((device, always_inline))
#define CUVEC_FN inline __attribute__((host, device, always_inline))
#elif defined(__CUDACC__) || defined(__MUSACC__)
#define CUVEC_FN __host__ __device__ __forceinline__
#define CUVEC_DEVICE_FN __device__ __forceinline__
#elif defined(__GNUC__)
#define CUVEC_FN inline
// As on a GPU, an emulated warp must not meet in a function that two loops
// call.
#define CUVEC_DEVICE_FN inline __attribute__((always_inline))
#else
#define CUVEC_FN inline
#define CUVEC_DEVICE_FN inline
#endif
#if !defined(CUVEC_HAS_THREADS) &&                                             \
    (defined(__CUDACC__) || defined(__HIP__) || defined(__MUSACC__))
#define CUVEC_HAS_THREADS
#endif
// nvcc also defines its name in the C++ files that it hands on.
#if (defined(__NVCC__) && defined(__CUDACC__)) || defined(__CUDACC_RTC__)
#define CUVEC_NVCC
#endif
// Only under CUVEC_PTX is there PTX, and a warp of 32 lanes.
#if defined(__CUDA_ARCH__) && !defined(__HIP__) && !defined(__MUSACC__)
#define CUVEC_PTX
#define CUVEC_HAS_WARPS
#endif
#if defined(CUVEC_PTX) || defined(__HIP_DEVICE_COMPILE__) ||                   \
    defined(__MUSA_ARCH__)
#define CUVEC_ON_DEVICE
#define CUVEC_PRAGMA(text) _Pragma(#text)
#else
#define CUVEC_PRAGMA(text)
#endif
#ifdef CUVEC_PTX
#define CUVEC_ASSUME(fact) __builtin_assume(fact)
#else
#define CUVEC_ASSUME(fact) (void)0
#endif

// Lets a host-device helper call a lambda or operator that only one side has.
#ifdef CUVEC_NVCC
#define CUVEC_CALLS_USER_CODE _Pragma("nv_exec_check_disable")
#else
#define CUVEC_CALLS_USER_CODE
#endif

#ifdef __HIP__
struct dim3; // HIP's own header may come later.
#endif
#if defined(__CUDACC__) || defined(__HIP__)
struct __half;
struct __half2;
#endif
// Under HIP, projects make these names aliases.
#if defined(__CUDACC__) && !defined(__HIP__)
#define CUVEC_HAS_BFLOAT16
struct __nv_bfloat16;
struct __nv_bfloat162;
#endif

namespace cuvec {

using size_t = decltype(sizeof(0)); // NOLINT: the standard name.

namespace detail {

/// `memcpy`, for when at least one side is a local.
CUVEC_FN void copy_bytes(void *to, const void *from, size_t bytes) {
#if defined(CUVEC_NVCC) // It declares this itself.
  (memcpy)(to, from, bytes);
#elif defined(__GNUC__) || defined(__clang__)
  __builtin_memcpy(to, from, bytes);
#else
  for (size_t at = 0; at != bytes; ++at)
    static_cast<char *>(to)[at] = static_cast<const char *>(from)[at];
#endif
}

using Size = unsigned long long;
template <bool Holds> struct Flag {
  static constexpr bool value = Holds;
};
template <bool Holds, class Item = void> struct If {};
template <class Item> struct If<true, Item> {
  using Type = Item;
};
template <class Item> struct Bare {
  using Type = Item;
};
template <class Item> struct Bare<const Item> : Bare<Item> {};
template <class Item> struct Bare<volatile Item> : Bare<Item> {};
template <class Item> struct Bare<const volatile Item> : Bare<Item> {};
template <class Item> struct Bare<Item &> : Bare<Item> {};
template <class Item> using BareOf = typename Bare<Item>::Type;
template <class Left, class Right> struct Same {
  static constexpr bool value = false;
};
template <class Left> struct Same<Left, Left> {
  static constexpr bool value = true;
};
template <bool Narrow> struct Unsigned : Bare<Size> {};
template <> struct Unsigned<true> : Bare<unsigned> {};
template <int... Is> struct Sequence {};
template <int Len, int... Is> struct Count : Count<Len - 1, Len - 1, Is...> {};
template <int... Is> struct Count<0, Is...> {
  using Type = Sequence<Is...>;
};

CUVEC_FN constexpr size_t least(size_t a) { return a; }
template <class... Sizes>
CUVEC_FN constexpr size_t least(size_t a, size_t b, Sizes... s) {
  return least(a < b ? a : b, s...);
}
CUVEC_FN constexpr size_t sum_of() { return 0; }
template <class... Sizes>
CUVEC_FN constexpr size_t sum_of(size_t a, Sizes... s) {
  return a + sum_of(s...);
}
CUVEC_FN constexpr bool all_of() { return true; }
template <class... Right>
CUVEC_FN constexpr bool all_of(bool b, Right... rest) {
  return b && all_of(rest...);
}
CUVEC_FN constexpr size_t low_bit(size_t limit) { return limit & (~limit + 1); }

#define CUVEC_EACH(...)                                                        \
  do {                                                                         \
    const int each[] = {0, (__VA_ARGS__, 0)...};                               \
    (void)each;                                                                \
  } while (false)

} // namespace detail
} // namespace cuvec
