// cuvec.cuh: wide global-memory accesses that are right for any pointer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   auto in4 = cuvec::load<4>(in + 4 * i);   // one 128-bit load
//   cuvec::store_pack(out + 4 * i, in4);     // one 128-bit store
//   Texel t = cuvec::load(texels + i);       // a whole record
//
// Each call checks alignment at run time and otherwise accesses memory as
// plain code would. Volatile, very large and not trivially copyable data is
// used in place. Needs C++11 and no other header; works with nvcc, NVRTC,
// Clang for CUDA or HIP, and host compilers.
#ifndef CUVEC_CUH
#define CUVEC_CUH
#define CUVEC_VERSION 2

// Projects that also build with HIP may define CUDA's macros there.
#if defined(__HIP__)
#define CUVEC_DEVICE_FN inline __attribute__((device, always_inline))
#define CUVEC_FN inline __attribute__((host, device, always_inline))
#elif defined(__CUDACC__) || defined(__MUSACC__)
#define CUVEC_FN __host__ __device__ __forceinline__
#define CUVEC_DEVICE_FN __device__ __forceinline__
#else
#define CUVEC_FN inline
#define CUVEC_DEVICE_FN inline
#endif
#if !defined(CUVEC_HAS_THREADS) &&                                             \
    (defined(__CUDACC__) || defined(__HIP__) || defined(__MUSACC__))
#define CUVEC_HAS_THREADS
#endif
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#define CUVEC_NVCC
#endif
// Only under CUVEC_PTX is there PTX, and a warp of 32 lanes.
#if defined(__CUDA_ARCH__) && !defined(__HIP__) && !defined(__MUSACC__)
#define CUVEC_PTX
#endif
#if defined(CUVEC_PTX) || defined(__HIP_DEVICE_COMPILE__) ||                   \
    defined(__MUSA_ARCH__)
#define CUVEC_ON_DEVICE
#define CUVEC_PRAGMA(text) _Pragma(#text)
#else
#define CUVEC_PRAGMA(text)
#endif
// Lets a host-device helper call a lambda or operator that only one side has.
#ifdef CUVEC_NVCC
#define CUVEC_CALLS_USER_CODE _Pragma("nv_exec_check_disable")
#else
#define CUVEC_CALLS_USER_CODE
#endif
#ifndef CUVEC_SMALL_GRID // shrink() leaves a grid of fewer blocks as it is.
#define CUVEC_SMALL_GRID 2048
#endif
#ifndef CUVEC_ON_WIDE_ACCESS // A hook for tests.
#define CUVEC_ON_WIDE_ACCESS() (void)0
#endif

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // The program's globals came first.
#endif

// No name below is one capital letter: programs define those as macros.
extern "C++" {
#ifdef __HIP__
struct dim3; // HIP's own header may come later.
#endif
#if defined(__CUDACC__) || defined(__HIP__)
struct __half;
struct __nv_bfloat16;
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
} // namespace detail

/// Template arguments of the calls below; combine them with `|`.
enum class Options : unsigned {};
CUVEC_FN constexpr Options operator|(Options a, Options b) {
  return Options(unsigned(a) | unsigned(b));
}
constexpr Options none = Options(0);
/// Cache policies, at most one. They are ignored outside global memory, and by
/// the kind of access that PTX does not define them for.
constexpr Options read_only = Options(1);     ///< ld.nc; nothing may write it
constexpr Options streaming = Options(2);     ///< ld.cs, st.cs
constexpr Options l2_only = Options(4);       ///< ld.cg, st.cg
constexpr Options last_use = Options(6);      ///< ld.lu
constexpr Options write_through = Options(7); ///< st.wt
constexpr Options streaming_read_only = streaming | read_only; ///< ld.cs.nc
constexpr Options l2_only_read_only = l2_only | read_only;     ///< ld.cg.nc
/// The address is known to be aligned: only an assert checks it.
constexpr Options aligned = Options(8);
/// Access at most 8 or 4 bytes at once, for strides that allow no more.
constexpr Options word8 = Options(16);
constexpr Options word4 = Options(32);
/// Copy bytes although the type defines its own copy operations.
constexpr Options bitwise = Options(64);
/// For stage(): the operands are known not to overlap; an assert checks it.
constexpr Options disjoint = Options(128);
/// For stage(): operands may be the very same elements, as the body reads each
/// before it writes any.
constexpr Options in_place = Options(256);
/// Make no copies in registers: every access stays where the code has it.
constexpr Options in_memory = Options(512);

/// `base[first + k]` where the sum is 32 bits wide, and so may wrap around.
template <class Item, class Int = unsigned> struct Indexed {
  static_assert(sizeof(Int) == 4, "add wider indices to the pointer");
  Item *base;
  Int first;
  template <class Lane> CUVEC_FN Item &operator[](Lane k) const {
    return base[Int(unsigned(first) + unsigned(k))];
  }
  template <class Other> CUVEC_FN operator Indexed<const Other, Int>() const {
    return {base, first};
  }
};

/// `base[k * step]`: a row that is contiguous only if the step is 1.
template <class Item, class Int> struct Strided {
  Item *base;
  Int step;
  template <class Lane> CUVEC_FN Item &operator[](Lane k) const {
    return base[k * step];
  }
};
template <class Item, class Int>
CUVEC_FN Strided<Item, Int> strided(Item *base, Int step) {
  return {base, step};
}

/// Len elements in registers.
template <class Item, int Len> struct Pack {
  union {
    Item items[Len > 0 ? Len : 1];
  };
  CUVEC_FN Pack() {} // NOLINT: Item need not have a default constructor.
  CUVEC_FN Pack(const Pack &other) { *this = other; }
  CUVEC_FN Pack &operator=(const Pack &other) { // NOLINT: bytes of locals.
    detail::copy_bytes(static_cast<void *>(items), other.items, sizeof items);
    return *this;
  }
  template <class Lane> CUVEC_FN Item &operator[](Lane k) { return items[k]; }
  template <class Lane> CUVEC_FN const Item &operator[](Lane k) const {
    return items[k];
  }
};

/// Len elements that a loop takes as one, such as the channels of a pixel.
template <class Item, int Len> struct Tuple {
  Item items[Len];
  template <class Lane> CUVEC_FN Item &operator[](Lane k) { return items[k]; }
  template <class Lane> CUVEC_FN const Item &operator[](Lane k) const {
    return items[k];
  }
};
template <int Len, class Item> CUVEC_FN Tuple<Item, Len> *tuples(Item *p) {
  return reinterpret_cast<Tuple<Item, Len> *>(p);
}
template <int Len, class Item>
CUVEC_FN const Tuple<Item, Len> *tuples(const Item *p) {
  return reinterpret_cast<const Tuple<Item, Len> *>(p);
}

namespace detail {

using Size = unsigned long long;
template <bool Holds> struct Flag {};
template <bool Holds, class Item = void> struct If {};
template <class Item> struct If<true, Item> {
  using Type = Item;
};
template <class Item> struct Bare {
  using Type = Item;
};
template <class Item> struct Bare<const Item> : Bare<Item> {};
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

CUVEC_FN constexpr bool has(Options set, Options option) {
  return (unsigned(set) & unsigned(option)) != 0;
}
CUVEC_FN constexpr size_t least(size_t a) { return a; }
template <class... Sizes>
CUVEC_FN constexpr size_t least(size_t a, size_t b, Sizes... s) {
  return least(a < b ? a : b, s...);
}
CUVEC_FN constexpr bool all_of() { return true; }
template <class... Right>
CUVEC_FN constexpr bool all_of(bool b, Right... rest) {
  return b && all_of(rest...);
}
CUVEC_FN constexpr size_t low_bit(size_t limit) { return limit & (~limit + 1); }
/// The widest access that tiles `bytes`.
CUVEC_FN constexpr size_t word_for(size_t bytes, Options o) {
  return low_bit(bytes | (has(o, word4) ? 4 : has(o, word8) ? 8 : 16));
}

/// Whether Len of Item can move between memory and registers as bytes.
template <class Item, int Len, Options Opts> struct Movable {
  static constexpr bool value =
      Len > 0 && !has(Opts, in_memory) && sizeof(Item) * size_t(Len) <= 512 &&
      !Same<Item, volatile Item>::value &&
      (has(Opts, bitwise) ||
       (__is_trivially_copyable(Item) &&
        __is_trivially_constructible(BareOf<Item>, const Item &)));
};

template <class Item> struct Number {
  static constexpr bool value =
      !__is_class(Item) && !__is_union(Item) && !__is_enum(Item);
};
template <class Item> struct Number<const Item> : Number<Item> {};
template <class Item> struct Number<Item *> : Number<Flag<false>> {};
template <class Item> struct Number<Item &> : Number<Flag<false>> {};
template <class Item> struct Number<volatile Item> : Number<Flag<false>> {};
template <class Item>
struct Number<const volatile Item> : Number<Flag<false>> {};
#if defined(__CUDACC__) || defined(__HIP__)
template <> struct Number<__half> : Number<float> {};
template <> struct Number<__nv_bfloat16> : Number<float> {};
#endif

template <class Item> struct Scalar {
  static constexpr bool value =
      !__is_class(Item) && !__is_union(Item) && Movable<Item, 1, none>::value;
};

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

/// Moves Width bytes between `memory` and the local `value` with that cache
/// policy.
template <size_t Width, unsigned Policy> struct Load {
  static CUVEC_FN void run(const void *memory, void *value) {
    typename Word<Width>::Type word =
        *static_cast<const typename Word<Width>::Type *>(memory);
#if defined(CUVEC_PTX) && !defined(CUVEC_NVCC)
    // Clang would split the load again if it saw small elements being used.
    unsigned r[4] = {};
    copy_bytes(r, &word, Width);
    if (Width >= 8)
      asm("" : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3]));
    copy_bytes(&word, r, Width);
#endif
    copy_bytes(value, &word, Width);
  }
};
template <size_t Width, unsigned Policy> struct Store {
  static CUVEC_FN void run(void *memory, const void *value) {
    typename Word<Width>::Type word;
    copy_bytes(&word, value, Width);
    *static_cast<typename Word<Width>::Type *>(memory) = word;
  }
};

#ifdef CUVEC_PTX
#define CUVEC_LOAD(Policy, Width, Item, Len, text, clobber, ...)               \
  template <> struct Load<Width, unsigned(Policy)> {                           \
    static CUVEC_FN void run(const void *memory, void *value) {                \
      if (!__isGlobal(memory))                                                 \
        return Load<Width, 0>::run(memory, value);                             \
      Item r[Len];                                                             \
      asm volatile(text                                                        \
                   : __VA_ARGS__                                               \
                   : "l"(__cvta_generic_to_global(memory))clobber);            \
      copy_bytes(value, r, Width);                                             \
    }                                                                          \
  };
#define CUVEC_LOADS(Policy, op, clobber)                                       \
  CUVEC_LOAD(Policy, 1, unsigned short, 1, op ".u8 %0, [%1];", clobber,        \
             "=h"(r[0]))                                                       \
  CUVEC_LOAD(Policy, 2, unsigned short, 1, op ".u16 %0, [%1];", clobber,       \
             "=h"(r[0]))                                                       \
  CUVEC_LOAD(Policy, 4, unsigned, 1, op ".u32 %0, [%1];", clobber, "=r"(r[0])) \
  CUVEC_LOAD(Policy, 8, unsigned, 2, op ".v2.u32 {%0, %1}, [%2];", clobber,    \
             "=r"(r[0]), "=r"(r[1]))                                           \
  CUVEC_LOAD(Policy, 16, unsigned, 4, op ".v4.u32 {%0, %1, %2, %3}, [%4];",    \
             clobber, "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]))
#define CUVEC_STORE(Policy, Width, Item, Len, text, ...)                       \
  template <> struct Store<Width, unsigned(Policy)> {                          \
    static CUVEC_FN void run(void *memory, const void *value) {                \
      if (!__isGlobal(memory))                                                 \
        return Store<Width, 0>::run(memory, value);                            \
      Item r[Len] = {};                                                        \
      copy_bytes(r, value, Width);                                             \
      asm volatile(text ::"l"(__cvta_generic_to_global(memory)), __VA_ARGS__   \
                   : "memory");                                                \
    }                                                                          \
  };
#define CUVEC_STORES(Policy, op)                                               \
  CUVEC_STORE(Policy, 1, unsigned short, 1, op ".u8 [%0], %1;", "h"(r[0]))     \
  CUVEC_STORE(Policy, 2, unsigned short, 1, op ".u16 [%0], %1;", "h"(r[0]))    \
  CUVEC_STORE(Policy, 4, unsigned, 1, op ".u32 [%0], %1;", "r"(r[0]))          \
  CUVEC_STORE(Policy, 8, unsigned, 2, op ".v2.u32 [%0], {%1, %2};", "r"(r[0]), \
              "r"(r[1]))                                                       \
  CUVEC_STORE(Policy, 16, unsigned, 4, op ".v4.u32 [%0], {%1, %2, %3, %4};",   \
              "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]))
CUVEC_LOADS(read_only, "ld.global.nc", )
CUVEC_LOADS(streaming_read_only, "ld.global.cs.nc", )
CUVEC_LOADS(l2_only_read_only, "ld.global.cg.nc", )
CUVEC_LOADS(streaming, "ld.global.cs", : "memory")
CUVEC_LOADS(l2_only, "ld.global.cg", : "memory")
CUVEC_LOADS(last_use, "ld.global.lu", : "memory")
CUVEC_STORES(streaming, "st.global.cs")
CUVEC_STORES(l2_only, "st.global.cg")
CUVEC_STORES(streaming_read_only, "st.global.cs")
CUVEC_STORES(l2_only_read_only, "st.global.cg")
CUVEC_STORES(write_through, "st.global.wt")
#undef CUVEC_LOAD
#undef CUVEC_LOADS
#undef CUVEC_STORE
#undef CUVEC_STORES
#endif

template <class Item> CUVEC_FN Item *start(Item *p) { return p; }
template <class Item, class Int> CUVEC_FN Item *start(Indexed<Item, Int> p) {
  return p.base + p.first;
}
template <class Item> CUVEC_FN bool is_contiguous(Item *, Size) { return true; }
template <class Item, class Int>
CUVEC_FN bool is_contiguous(Indexed<Item, Int> p, Size count) {
  return count - 1 <= (Int(-1) > 0 ? ~0u : ~0u >> 1) - unsigned(p.first);
}
template <class Item, class Int> CUVEC_FN Item *start(Strided<Item, Int> p) {
  return p.base;
}
template <class Item, class Int>
CUVEC_FN bool is_contiguous(Strided<Item, Int> p, Size) {
  return p.step == 1;
}
/// A view like `p` of the registers at `items`.
template <class Item, class Other>
CUVEC_FN Item *view_like(Item *, Other *items) {
  return items;
}
template <class Item, class Int, class Other>
CUVEC_FN Indexed<Item, Int> view_like(Indexed<Item, Int>, Other *items) {
  return {items, 0};
}
template <class Item> CUVEC_FN size_t address(Item *p) {
  return reinterpret_cast<size_t>(p);
}

// What a failed `assert` does. That macro is the project's, and may be missing,
// redefined or unfit for the device.
#if !defined(CUVEC_ON_DEVICE) && defined(__linux__) && !defined(__ANDROID__)
#define CUVEC_LIBC_ASSERT
void assert_fail(const char *, const char *, unsigned,
                 const char *) __asm__("__assert_fail");
#endif
CUVEC_FN void broken_promise(const char *complaint) {
#if defined(CUVEC_PTX) && defined(__CUDACC_RTC__)
  __assertfail(complaint, __FILE__, __LINE__, "cuvec", 1);
#elif defined(CUVEC_PTX) && defined(__linux__)
  __assert_fail(complaint, __FILE__, __LINE__, "cuvec");
#elif defined(CUVEC_PTX)
  __trap();
#elif defined(CUVEC_LIBC_ASSERT)
  assert_fail(complaint, __FILE__, __LINE__, "cuvec");
#elif defined(_MSC_VER) && !defined(__clang__)
  __debugbreak();
#else
  __builtin_trap();
#endif
  (void)complaint;
}

template <Options Opts> CUVEC_FN bool guard(bool holds, Options known) {
#ifndef NDEBUG
  if (!holds && has(Opts, known))
    broken_promise("cuvec: a promise about a pointer is false");
#endif
  return holds || has(Opts, known);
}

/// Moves `Bytes` bytes in words of Width.
template <size_t Bytes, size_t Width, Options Opts> struct Words {
  static CUVEC_FN void load(const void *from, void *to) {
    CUVEC_PRAGMA(unroll)
    for (size_t at = 0; at != Bytes; at += Width)
      Load<Width, unsigned(Opts) % 8>::run(static_cast<const char *>(from) + at,
                                           static_cast<char *>(to) + at);
  }
  static CUVEC_FN void store(void *to, const void *from) {
    CUVEC_PRAGMA(unroll)
    for (size_t at = 0; at != Bytes; at += Width)
      Store<Width, unsigned(Opts) % 8>::run(
          static_cast<char *>(to) + at, static_cast<const char *>(from) + at);
  }
};

/// Moves Len elements: in wide words if the address allows, else one by one.
template <class Item, int Len, Options Opts> struct Run {
  static constexpr size_t word = word_for(sizeof(Item) * Len, Opts);
  using Wide = Words<sizeof(Item) * Len, word, Opts>;
  using Narrow = Words<sizeof(Item), word_for(alignof(Item), none), Opts>;

  template <class Ptr> static CUVEC_FN bool is_wide(Ptr p) {
    const bool fits =
        guard<Opts>(word <= alignof(Item) || address(start(p)) % word == 0,
                    aligned) &&
        is_contiguous(p, Len);
    if (fits)
      CUVEC_ON_WIDE_ACCESS();
    return fits;
  }
  template <class Ptr> static CUVEC_FN void load(Ptr from, BareOf<Item> *to) {
    if (is_wide(from))
      return Wide::load(start(from), to);
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Len; ++k)
      Narrow::load(&reinterpret_cast<const char &>(from[k]), to + k);
  }
  template <class Ptr> static CUVEC_FN void store(Ptr to, const Item *from) {
    if (is_wide(to))
      return Wide::store(start(to), from);
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Len; ++k)
      Narrow::store(&reinterpret_cast<char &>(to[k]), from + k);
  }
};

/// Registers for Len elements at Ptr, or Ptr itself if they must stay in
/// memory.
template <class Item, int Len, Options Opts, class Ptr,
          bool = Movable<Item, Len, Opts>::value>
struct Holder {
  using Type = Pack<BareOf<Item>, Len>;
  static CUVEC_FN Type make(Ptr) { return Type(); }
  static CUVEC_FN Type load(Ptr from) {
    Type pack;
    Run<Item, Len, Opts>::load(from, pack.items);
    return pack;
  }
};
template <class Item, int Len, Options Opts, class Ptr>
struct Holder<Item, Len, Opts, Ptr, false> {
  using Type = Ptr;
  static CUVEC_FN Ptr make(Ptr p) { return p; }
  static CUVEC_FN Ptr load(Ptr p) { return p; }
};

template <class Ptr> struct Pointee {
  using Type =
      typename Pointee<decltype(+*static_cast<BareOf<Ptr> *>(nullptr))>::Type;
};
template <class Item> struct Pointee<Item *> {
  using Type = Item;
};

} // namespace detail

/// For a template: `in_memory`, unless each of the types is a number. The
/// operators of another type may do more than compute.
template <class... Types> CUVEC_FN constexpr Options if_numbers() {
  return detail::all_of(detail::Number<Types>::value...) ? none : in_memory;
}

/// What the pointer or array type Ptr points to.
template <class Ptr> using Element = typename detail::Pointee<Ptr>::Type;

/// Loads `p[0]` to `p[Len - 1]`.
template <int Len, Options Opts = none, class Item>
CUVEC_FN typename detail::Holder<Item, Len, Opts, Item *>::Type load(Item *p) {
  return detail::Holder<Item, Len, Opts, Item *>::load(p);
}
/// Loads `base[first]` to `base[first + Len - 1]`, for a 32-bit index.
template <int Len, Options Opts = none, class Item, class Int>
CUVEC_FN typename detail::Holder<Item, Len, Opts, Indexed<Item, Int>>::Type
load(Item *base, Int first) {
  return detail::Holder<Item, Len, Opts, Indexed<Item, Int>>::load(
      {base, first});
}
/// Loads the record or scalar `*p`.
template <Options Opts = none, class Item>
CUVEC_FN typename detail::If<detail::Movable<Item, 1, Opts>::value,
                             detail::BareOf<Item>>::Type
load(Item *p) {
  return load<1, Opts>(p)[0];
}
template <Options Opts = none, class Item>
CUVEC_FN
    typename detail::If<!detail::Movable<Item, 1, Opts>::value, Item &>::Type
    load(Item *p) {
  return *p;
}

/// Room for Len elements that will be stored at `p`, in generic code.
template <int Len, Options Opts = none, class Item>
CUVEC_FN typename detail::Holder<Item, Len, Opts, Item *>::Type
pack_for(Item *p) {
  return detail::Holder<Item, Len, Opts, Item *>::make(p);
}
template <int Len, Options Opts = none, class Item, class Int>
CUVEC_FN typename detail::Holder<Item, Len, Opts, Indexed<Item, Int>>::Type
pack_for(Item *base, Int first) {
  return detail::Holder<Item, Len, Opts, Indexed<Item, Int>>::make(
      {base, first});
}

/// Stores what load<Len>() or pack_for<Len>() gave, or any other Pack.
template <Options Opts = none, class Item, int Len>
CUVEC_FN void store_pack(Item *p, const Pack<Item, Len> &pack) {
  detail::Run<Item, Len, Opts>::store(p, pack.items);
}
template <Options Opts = none, class Item, class Int, int Len>
CUVEC_FN void store_pack(Item *base, Int first, const Pack<Item, Len> &pack) {
  detail::Run<Item, Len, Opts>::store(Indexed<Item, Int>{base, first},
                                      pack.items);
}
// Elements that stayed in memory were written there already.
template <Options Opts = none, class Item>
CUVEC_FN void store_pack(Item *, Item *) {}
template <Options Opts = none, class Item, class Int>
CUVEC_FN void store_pack(Item *, Int, Indexed<Item, Int>) {}

namespace detail {
CUVEC_CALLS_USER_CODE
template <Options Opts, class Item, class Val>
CUVEC_FN void assign(Item *p, Val &&value, Flag<false>) {
  *p = static_cast<Val &&>(value);
}
template <Options Opts, class Item>
CUVEC_FN void assign(Item *p, const Item &value, Flag<true>) {
  Pack<Item, 1> copy; // `value` may be in global memory, or be `*p`.
  copy[0] = value;
  store_pack<Opts>(p, copy);
}

/// The bytes that the fields Field take together.
template <class... Field> struct Total {
  static constexpr size_t value = 0;
};
template <class Field, class... Rest> struct Total<Field, Rest...> {
  static constexpr size_t value = sizeof(Field) + Total<Rest...>::value;
};
template <class Field> CUVEC_FN const char *bytes_of(const Field &field) {
  return &reinterpret_cast<const char &>(field);
}
CUVEC_FN bool follow(const char *) { return true; }
template <class Field, class... Rest>
CUVEC_FN bool follow(const char *at, const Field &field, const Rest &...rest) {
  return bytes_of(field) == at && follow(at + sizeof(Field), rest...);
}
} // namespace detail

/// Does `*p = value` for a scalar.
template <Options Opts = none, class Item>
CUVEC_FN void
store(Item *p,
      typename detail::If<detail::Scalar<Item>::value, Item>::Type value) {
  detail::assign<Opts>(p, value, detail::Flag<true>());
}
/// The same for a record.
template <Options Opts = none, class Item, class Val = Item>
CUVEC_FN typename detail::If<!detail::Scalar<Item>::value>::Type
store(Item *p, Val &&value) {
  if (detail::has(Opts, in_memory) &&
      detail::bytes_of(value) == detail::bytes_of(*p))
    return; // It is what load() gave, and was written in place.
  detail::assign<Opts>(
      p, static_cast<Val &&>(value),
      detail::Flag<(detail::Movable<Item, 1, Opts>::value &&
                    detail::Same<detail::BareOf<Val>, Item>::value &&
                    __is_trivially_assignable(Item &, Val &&))>());
}

/// Stores the named fields of `copy`, a copy of `*p`, and no other byte. They
/// go out together if they follow one another.
template <Options Opts = none, class Item, class Field, class... Rest>
CUVEC_FN void store_fields(Item *p, const Item &copy, const Field &first,
                           const Rest &...rest) {
  using namespace detail;
  if (!Movable<Item, 1, Opts>::value && bytes_of(copy) == bytes_of(*p))
    return; // They were written in place.
  constexpr size_t bytes = Total<Field, Rest...>::value,
                   word = word_for(bytes, Opts);
  char *const record = reinterpret_cast<char *>(p), *const to =
                                                        record +
                                                        (bytes_of(first) -
                                                         bytes_of(copy));
  if (follow(bytes_of(first), first, rest...) &&
      guard<Opts>(address(to) % word == 0, aligned)) {
    CUVEC_ON_WIDE_ACCESS();
    return Words<bytes, word, Opts>::store(to, bytes_of(first));
  }
  const int each[] = {
      (Run<Field, 1, Opts>::Narrow::store(to, bytes_of(first)), 0),
      (Run<Rest, 1, Opts>::Narrow::store(
           record + (bytes_of(rest) - bytes_of(copy)), bytes_of(rest)),
       0)...};
  (void)each;
}

namespace detail {

struct Range {
  size_t begin;
  Size bytes;
  /// Neither may be empty.
  CUVEC_FN bool is_apart(Range other) const {
    return other.begin + other.bytes - 1 - begin >= bytes + other.bytes - 1;
  }
};

/// Memory that a staged body uses: Len fixed elements, or, if `Row`, the
/// element at the loop's index.
template <bool Read, bool Written, bool Row, int Len, Options Opts, class Item,
          class Ptr>
struct Operand {
  static constexpr bool row = Row, written = Written,
                        movable = Movable<Item, Len, Opts>::value;
  static constexpr size_t item_bytes = sizeof(Item);
  /// How many elements of a row fill 16 bytes, or whole words if 3 bytes each.
  static constexpr size_t per_word = !Row ? 16
                                     : item_bytes == low_bit(item_bytes)
                                         ? 16 / least(item_bytes, 16)
                                         : 4;
  /// How many make a chunk of a thread's own row that registers can hold.
  static constexpr size_t per_chunk = !Row               ? 16
                                      : item_bytes <= 4  ? 16
                                      : item_bytes <= 8  ? 8
                                      : item_bytes <= 16 ? 4
                                                         : 2;
  template <int Lane> using Access = Run<Item, Row ? Lane : Len, Opts>;
  Ptr p;

  template <class Int> CUVEC_FN Item *at(Int index) const {
    return start(p) + (Row ? index : 0);
  }
  template <class Int> CUVEC_FN Item &element(Int index) const {
    return p[Row ? index : 0];
  }
  template <class Int> CUVEC_FN Range range(Int first, Size count) const {
    return {address(at(first)), item_bytes * (Row ? count : Size(Len))};
  }
  template <int Lane, class Int>
  CUVEC_FN bool fits(Int first, Int from, Size count) const {
    return guard<Opts>(Access<Lane>::word <= alignof(Item) ||
                           address(at(from)) % Access<Lane>::word == 0,
                       aligned) &&
           (!Row || first >= Int(1) || first == Int(0) ||
            Same<Ptr, Item *>::value) &&
           is_contiguous(p, Row ? Size(first) + count : Size(Len));
  }

  /// The operand's registers. Those of a row hold one chunk at a time.
  template <int Lane, class Enclosing = Operand> struct Held {
    Enclosing operand; // NVRTC takes Operand itself for incomplete here.
    Pack<BareOf<Item>, Row ? Lane : Len> pack;

    template <bool OfRow, class Int> CUVEC_FN void load(Int index) {
      if (Read && Row == OfRow)
        Access<Lane>::Wide::load(operand.at(index), pack.items);
    }
    template <bool OfRow, class Int> CUVEC_FN void store(Int index) {
      if (Written && Row == OfRow)
        Access<Lane>::Wide::store(const_cast<BareOf<Item> *>(operand.at(index)),
                                  pack.items);
    }
    CUVEC_FN Ptr view() { return view_like(operand.p, pack.items); }
    CUVEC_FN Item &lane(int k) { return pack[Row ? k : 0]; }
    template <class Int> CUVEC_FN Item &single(Int index) {
      return Row ? operand.p[index] : pack[0];
    }
  };
  template <int Lane> CUVEC_FN Held<Lane> hold() const { return {*this, {}}; }
};

#define CUVEC_EACH(...)                                                        \
  do {                                                                         \
    const int each[] = {(__VA_ARGS__, 0)...};                                  \
    (void)each;                                                                \
  } while (false)

/// Runs `body` on the Lane elements from `index` on, in order.
CUVEC_CALLS_USER_CODE
template <int Lane, class Int, class Body, class... Held>
CUVEC_FN void run_chunk(Int index, Body &body, Held &&...held) {
  CUVEC_ON_WIDE_ACCESS();
  CUVEC_EACH(held.template load<true>(index));
  CUVEC_PRAGMA(unroll)
  for (int k = 0; k != Lane; ++k)
    body(Int(index + Int(k)), held.lane(k)...);
  CUVEC_EACH(held.template store<true>(index));
}

CUVEC_FN bool whole_warp(bool holds) {
#ifdef CUVEC_PTX
  // With __all_sync, nvcc takes all the kernel's loads off the read-only path.
  unsigned all_of;
  asm("{ .reg .pred p; .reg .b32 m; activemask.b32 m; setp.ne.u32 p, %1, 0;"
      "  vote.sync.all.pred p, p, m; selp.u32 %0, 1, 0, p; }"
      : "=r"(all_of)
      : "r"(unsigned(holds)));
  return all_of != 0;
#else
  return holds;
#endif
}

/// How many of `first`, `first + 1`, ... are below `last`.
template <class Int, class End> CUVEC_FN Size count_below(Int first, End last) {
  using Common = decltype(first + last);
  return Common(first) < Common(last) ? Size(Common(last)) - Size(Common(first))
                                      : 0;
}

struct GridExtent {
  unsigned x, y, z;
};
// Under HIP, `threadIdx` and its kin come from a header.
#if defined(__HIP__) && defined(__AMDGCN__)
CUVEC_DEVICE_FN unsigned own_thread_x() {
  return __builtin_amdgcn_workitem_id_x();
}
CUVEC_DEVICE_FN unsigned own_block_x() {
  return __builtin_amdgcn_workgroup_id_x();
}
CUVEC_DEVICE_FN unsigned own_block_y() {
  return __builtin_amdgcn_workgroup_id_y();
}
CUVEC_DEVICE_FN unsigned count_threads_x() {
  return __builtin_amdgcn_workgroup_size_x();
}
CUVEC_DEVICE_FN unsigned count_blocks_x() {
  return __builtin_amdgcn_grid_size_x() / count_threads_x();
}
CUVEC_DEVICE_FN unsigned count_blocks_y() {
  return __builtin_amdgcn_grid_size_y() / __builtin_amdgcn_workgroup_size_y();
}
#elif defined(CUVEC_HAS_THREADS)
CUVEC_DEVICE_FN unsigned own_thread_x() { return threadIdx.x; }
CUVEC_DEVICE_FN unsigned own_block_x() { return blockIdx.x; }
CUVEC_DEVICE_FN unsigned own_block_y() { return blockIdx.y; }
CUVEC_DEVICE_FN unsigned count_threads_x() { return blockDim.x; }
CUVEC_DEVICE_FN unsigned count_blocks_x() { return gridDim.x; }
CUVEC_DEVICE_FN unsigned count_blocks_y() { return gridDim.y; }
#endif

template <int Int, class Op> struct Slot {
  Op operand;
};

} // namespace detail

#ifdef CUVEC_HAS_THREADS
/// The grid that a kernel would need with one element to each thread.
struct Grid {
  detail::GridExtent all_blocks;
  template <
      class Dim3Type = dim3> // A template, as dim3 may still be incomplete.
  CUVEC_FN explicit Grid(detail::BareOf<Dim3Type> grid)
      : all_blocks{grid.x, grid.y, grid.z} {}
};
/// The bound for a kernel that has none but its grid.
constexpr unsigned long long unbounded = ~0ull;
/// The grid to launch in its place when each thread takes `elements` of them.
/// A grid that does not fill a GPU needs all its threads, and stays.
template <class Dim3Type = dim3>
CUVEC_FN Dim3Type shrink(detail::BareOf<Dim3Type> grid, unsigned elements) {
  if (double(grid.x) * grid.y * grid.z >= CUVEC_SMALL_GRID)
    grid.x = grid.x / elements + (grid.x % elements != 0);
  return grid;
}
#endif

/// What stage() returns. Its members run a body on register copies of the
/// operands if those are aligned and do not overlap, else on memory itself.
template <Options Opts, int Others, class Indices, class... Ops> struct Stage;
template <Options Opts, int Others, int... Is, class... Ops>
struct Stage<Opts, Others, detail::Sequence<Is...>, Ops...>
    : private detail::Slot<Is, Ops>... {
  CUVEC_FN explicit Stage(Ops... operands)
      : detail::Slot<Is, Ops>{operands}..., others() {}

  /// Names single elements that the body also accesses, directly.
  template <class... Item>
  CUVEC_FN Stage<Opts, sizeof...(Item), detail::Sequence<Is...>, Ops...>
  apart_from(Item *...elements) const {
    Stage<Opts, sizeof...(Item), detail::Sequence<Is...>, Ops...> next(
        get<Is, Ops>()...);
    int k = 0;
    CUVEC_EACH(next.others[k++] =
                   detail::Range{detail::address(elements), sizeof(Item)});
    return next;
  }

  /// Calls `body(pointers...)` once.
  CUVEC_CALLS_USER_CODE
  template <class Body> CUVEC_FN void run(Body body) const {
    if (!run_wide(body, Movable()))
      body(get<Is, Ops>().p...);
  }

  /// Calls `body(j, elements...)` for each `j` in `[first, last)`, in order.
  CUVEC_CALLS_USER_CODE
  template <class Int, class End, class Body>
  CUVEC_FN void for_each(Int first, End last, Body body) const {
    using Common = decltype(first + last);
    if (!walk_wide(first, detail::count_below(first, last), body, Movable()))
      for (Int j = first; Common(j) < Common(last); ++j)
        body(j, get<Is, Ops>().element(j)...);
  }

#ifdef CUVEC_HAS_THREADS
  /// Calls `body(i, elements...)` for each `i` below `limit`, shared out among
  /// the threads along x, as a grid-stride loop does.
  template <class End, class Body>
  CUVEC_DEVICE_FN void grid_stride(End limit, Body body) const {
    share<false>(detail::own_block_x(), detail::count_blocks_x(),
                 detail::count_blocks_x(), limit, body, &Body::operator());
  }
  /// The same, but only for the threads `i` that `grid` has along x.
  template <class End, class Body>
  CUVEC_DEVICE_FN void for_each_thread(Grid grid, End limit, Body body) const {
    share<true>(detail::own_block_x(), detail::count_blocks_x(),
                grid.all_blocks.x, limit, body, &Body::operator());
  }
  /// The same for a grid whose rows of blocks are numbered one after another.
  template <class End, class Body>
  CUVEC_DEVICE_FN void for_each_flat_thread(Grid grid, End limit,
                                            Body body) const {
    share<true>(Size(detail::own_block_y()) * detail::count_blocks_x() +
                    detail::own_block_x(),
                Size(detail::count_blocks_y()) * detail::count_blocks_x(),
                Size(grid.all_blocks.y) * grid.all_blocks.x, limit, body,
                &Body::operator());
  }
#endif

private:
  template <Options, int, class, class...> friend struct Stage;
  using Size = detail::Size;
  using Movable = detail::Flag<detail::all_of(!detail::has(Opts, in_memory),
                                              Ops::movable...)>;
  detail::Range others[Others > 0 ? Others : 1];

  template <int Int, class Op> CUVEC_FN const Op &get() const {
    return static_cast<const detail::Slot<Int, Op> &>(*this).operand;
  }

  /// Whether the elements from `first` on can be held, in chunks from `from`
  /// on.
  template <int Lane, class Int>
  CUVEC_FN bool can_stage(Int first, Int from, Size count) const {
    const detail::Range ranges[] = {get<Is, Ops>().range(first, count)...};
    const bool written[] = {Ops::written...}, row[] = {Ops::row...};
    const size_t sizes[] = {Ops::item_bytes...};
    bool apart = true;
    CUVEC_PRAGMA(unroll)
    for (size_t a = 0; a != sizeof...(Ops); ++a) {
      CUVEC_PRAGMA(unroll)
      for (size_t b = 0; b != sizeof...(Ops); ++b)
        if (b < a && (written[a] || written[b]))
          apart &= ranges[a].is_apart(ranges[b]) ||
                   (detail::has(Opts, in_place) && row[a] && row[b] &&
                    sizes[a] == sizes[b] && ranges[a].begin == ranges[b].begin);
      CUVEC_PRAGMA(unroll)
      for (int b = 0; b != Others; ++b)
        apart &= ranges[a].is_apart(others[b]);
    }
    return detail::all_of(
               get<Is, Ops>().template fits<Lane>(first, from, count)...) &&
           detail::guard<Opts>(apart, disjoint);
  }

  template <class Body>
  CUVEC_FN bool run_wide(Body &, detail::Flag<false>) const {
    return false;
  }
  template <class Body>
  CUVEC_FN bool run_wide(Body &body, detail::Flag<true>) const {
    if (!can_stage<1>(0, 0, 1))
      return false;
    run_held(body, get<Is, Ops>().template hold<1>()...);
    return true;
  }
  CUVEC_CALLS_USER_CODE
  template <class Body, class... Held>
  static CUVEC_FN void run_held(Body &body, Held &&...held) {
    CUVEC_ON_WIDE_ACCESS();
    CUVEC_EACH(held.template load<false>(0));
    body(held.view()...);
    CUVEC_EACH(held.template store<false>(0));
  }

  template <class Int, class Body>
  CUVEC_FN bool walk_wide(Int, Size, Body &, detail::Flag<false>) const {
    return false;
  }
  template <class Int, class Body>
  CUVEC_FN bool walk_wide(Int first, Size count, Body &body,
                          detail::Flag<true>) const {

    // The smallest element sets the chunk, unless the largest would not fit.
    constexpr int chunk = int(detail::least(
        16 / detail::least((Ops::row ? 16 / Ops::per_word : 16)...),
        Ops::per_chunk...));
    if (count < Size(chunk))
      return false;
    // Single steps lead up to the first operand's first aligned element.
    const size_t starts[] = {detail::address(get<Is, Ops>().at(first))...};
    const size_t sizes[] = {Ops::item_bytes...},
                 words[] = {Ops::template Access<chunk>::word...};
    const unsigned lead =
        unsigned(detail::least((0 - starts[0]) % words[0] / sizes[0], count));
    const Int from = Int(first + Int((0 - starts[0]) % words[0] / sizes[0]));
    // A warp that split here would run both loops, one after the other.
    if (!detail::whole_warp(count <= ~0u &&
                            can_stage<chunk>(first, from, count)))
      return false;
    walk_held<chunk>(first, lead, unsigned(count), body,
                     get<Is, Ops>().template hold<chunk>()...);
    return true;
  }
  CUVEC_CALLS_USER_CODE
  template <int Lane, class Int, class Body, class... Held>
  static CUVEC_FN void walk_held(Int j, unsigned lead, unsigned count,
                                 Body &body, Held &&...held) {
    CUVEC_EACH(held.template load<false>(j));
    CUVEC_PRAGMA(unroll 1)
    for (unsigned left = lead; left != 0; --left, ++j)
      body(j, held.single(j)...);
#ifdef CUVEC_NVCC // Clang warns where it cannot comply.
    CUVEC_PRAGMA(unroll 4)
#endif
    for (unsigned left = (count - lead) / Lane; left != 0;
         --left, j += Int(Lane))
      detail::run_chunk<Lane>(j, body, held...);
    CUVEC_PRAGMA(unroll 1)
    for (unsigned left = (count - lead) % Lane; left != 0; --left, ++j)
      body(j, held.single(j)...);
    CUVEC_EACH(held.template store<false>(j));
  }

#ifdef CUVEC_HAS_THREADS
  /// If `Shrunk`, the threads of `old_blocks` blocks also limit the index. That
  /// has the type of the body's first parameter.
  template <bool Shrunk, class Blocks, class End, class Body, class Int,
            class... Elements>
  CUVEC_DEVICE_FN void share(Blocks block, Blocks all_blocks, Blocks old_blocks,
                             End limit, Body &body,
                             void (Body::*)(Int, Elements...) const) const {
    // Every instruction ahead of the first load counts, so chunks are numbered
    // in 32 bits if the index is.
    using Step = typename detail::Unsigned<sizeof(Int) <= 4>::Type;
    const Size below = detail::count_below(Int(0), limit),
               old_threads = Size(old_blocks) * detail::count_threads_x(),
               all_threads = Size(all_blocks) * detail::count_threads_x();
    // With a thread for each element, chunks would only leave threads idle.
    if (Shrunk ? all_blocks == old_blocks : all_threads >= below) {
      const Size i =
          Size(block) * detail::count_threads_x() + detail::own_thread_x();
      if (i < below)
        body(Int(i), get<Is, Ops>().element(Int(i))...);
      return;
    }
    Step done = 0;
    if (Shrunk ? all_blocks < old_blocks && old_threads <= Step(-1) / 2
               : below <= Step(-1) / 2) {
      const Step most = Step(old_blocks) * detail::count_threads_x(),
                 bound = below < Step(-1) ? Step(below) : Step(-1),
                 count = Shrunk && most < bound ? most : bound;
      done = share_wide<Int>(
          Step(block) * detail::count_threads_x() + detail::own_thread_x(),
          Step(all_blocks) * detail::count_threads_x(), count, body, Movable());
      if (done == count)
        return;
    }
    CUVEC_PRAGMA(unroll 1)
    for (Size i = Size(block) * detail::count_threads_x() +
                  detail::own_thread_x() + done;
         i < (Shrunk ? detail::least(old_threads, below) : below);
         i += all_threads)
      body(Int(i), get<Is, Ops>().element(Int(i))...);
  }
  /// Returns how many elements it took. All threads agree on that.
  template <class Int, class Step, class Body>
  CUVEC_DEVICE_FN Step share_wide(Step, Step, Step, Body &,
                                  detail::Flag<false>) const {
    return 0;
  }
  template <class Int, class Step, class Body>
  CUVEC_DEVICE_FN Step share_wide(Step thread, Step all_threads, Step count,
                                  Body &body, detail::Flag<true>) const {
    constexpr int chunk = int(detail::least(Ops::per_word...));
    if (count < Step(chunk) || !can_stage<chunk>(0, 0, count))
      return 0;
    CUVEC_PRAGMA(unroll 1)
    for (Step k = thread; k < count / chunk; k += all_threads)
      detail::run_chunk<chunk>(Int(k * chunk), body,
                               get<Is, Ops>().template hold<chunk>()...);
    return count - count % chunk;
  }
#endif
};

/// Begins `cuvec::stage(operands...).run(body)` or one of its loops.
template <Options Opts = none, class... Ops>
CUVEC_FN Stage<Opts, 0, typename detail::Count<sizeof...(Ops)>::Type, Ops...>
stage(Ops... operands) {
  return Stage<Opts, 0, typename detail::Count<sizeof...(Ops)>::Type, Ops...>(
      operands...);
}

// The operands of stage(). `reads<Len>(p)` is Len fixed elements, and
// `reads(p)` is the row `p[j]` that a loop walks. The body must assign all of
// what it `writes`; `updates` is for what it both reads and writes.
#define CUVEC_OPERAND(name, Read, Written)                                     \
  template <Options Opts = none, class Item, class Int>                        \
  CUVEC_FN                                                                     \
      detail::Operand<Read, Written, true, 1, Opts, Item, Strided<Item, Int>>  \
      name(Strided<Item, Int> p) {                                             \
    return {p};                                                                \
  }                                                                            \
  template <int Len, Options Opts = none, class Item>                          \
  CUVEC_FN detail::Operand<Read, Written, false, Len, Opts, Item, Item *>      \
  name(Item *p) {                                                              \
    return {p};                                                                \
  }                                                                            \
  template <int Len, Options Opts = none, class Item, class Int>               \
  CUVEC_FN detail::Operand<Read, Written, false, Len, Opts, Item,              \
                           Indexed<Item, Int>>                                 \
  name(Item *base, Int first) {                                                \
    return {{base, first}};                                                    \
  }                                                                            \
  template <Options Opts = none, class Item>                                   \
  CUVEC_FN detail::Operand<Read, Written, true, 1, Opts, Item, Item *> name(   \
      Item *p) {                                                               \
    return {p};                                                                \
  }                                                                            \
  template <Options Opts = none, class Item, class Int>                        \
  CUVEC_FN                                                                     \
      detail::Operand<Read, Written, true, 1, Opts, Item, Indexed<Item, Int>>  \
      name(Item *base, Int first) {                                            \
    return {{base, first}};                                                    \
  }
CUVEC_OPERAND(reads, true, false)
CUVEC_OPERAND(writes, false, true)
CUVEC_OPERAND(updates, true, true)
#undef CUVEC_OPERAND

/// Asserts that `a[0..Len)` and `b[0..Len2)` do not overlap.
template <int Len, int Len2, class Item, class Other>
CUVEC_FN void assert_disjoint(Item *a, Other *b) {
  detail::guard<disjoint>(
      Len <= 0 || Len2 <= 0 ||
          detail::Range{detail::address(a), Len * sizeof(Item)}.is_apart(
              {detail::address(b), Len2 * sizeof(Other)}),
      disjoint);
}

} // namespace cuvec
} // extern "C++"

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif

#endif // CUVEC_CUH
