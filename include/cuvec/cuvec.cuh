// cuvec.cuh: wide global-memory accesses that are right for any pointer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   auto in4 = cuvec::load<4>(in + 4 * i);   // one 128-bit load
//   cuvec::store_pack(out + 4 * i, in4);     // one 128-bit store
//   Texel t = cuvec::load(texels + i);       // a whole record
//
// Each call checks alignment at run time and otherwise accesses memory as
// plain code would. Volatile, very large and not trivially copyable data is
// used in place. Needs C++11; works with nvcc, Clang and host compilers.
#ifndef CUVEC_CUH
#define CUVEC_CUH
#define CUVEC_VERSION 1

#include <assert.h>
#include <stddef.h>
#include <string.h>

#ifdef __CUDACC__
#define CUVEC_FN __host__ __device__ __forceinline__
#define CUVEC_DEVICE_FN __device__ __forceinline__
#else
#define CUVEC_FN inline
#define CUVEC_DEVICE_FN inline
#endif
#ifdef __CUDA_ARCH__
#define CUVEC_PRAGMA(text) _Pragma(#text)
#else
#define CUVEC_PRAGMA(text)
#endif
// Lets a host-device helper call a lambda or operator that only one side has.
#ifdef __NVCC__
#define CUVEC_CALLS_USER_CODE _Pragma("nv_exec_check_disable")
#else
#define CUVEC_CALLS_USER_CODE
#endif
#ifndef CUVEC_ON_WIDE_ACCESS // A hook for tests.
#define CUVEC_ON_WIDE_ACCESS() (void)0
#endif

extern "C++" {
namespace cuvec {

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

/// `base[first + k]` where the sum is 32 bits wide, and so may wrap around.
template <class T, class I = unsigned> struct Indexed {
  static_assert(sizeof(I) == 4, "add wider indices to the pointer");
  T *base;
  I first;
  template <class K> CUVEC_FN T &operator[](K k) const {
    return base[I(unsigned(first) + unsigned(k))];
  }
};

/// N elements in registers.
template <class T, int N> struct Pack {
  union {
    T items[N > 0 ? N : 1];
  };
  CUVEC_FN Pack() {} // NOLINT: T need not have a default constructor.
  CUVEC_FN Pack(const Pack &other) { *this = other; }
  CUVEC_FN Pack &operator=(const Pack &other) { // NOLINT: bytes of locals.
    memcpy(static_cast<void *>(items), other.items, sizeof items);
    return *this;
  }
  template <class K> CUVEC_FN T &operator[](K k) { return items[k]; }
  template <class K> CUVEC_FN const T &operator[](K k) const {
    return items[k];
  }
};

/// N elements that a loop takes as one, such as the channels of a pixel.
template <class T, int N> struct Tuple {
  T items[N];
  template <class K> CUVEC_FN T &operator[](K k) { return items[k]; }
  template <class K> CUVEC_FN const T &operator[](K k) const {
    return items[k];
  }
};
template <int N, class T> CUVEC_FN Tuple<T, N> *tuples(T *p) {
  return reinterpret_cast<Tuple<T, N> *>(p);
}
template <int N, class T> CUVEC_FN const Tuple<T, N> *tuples(const T *p) {
  return reinterpret_cast<const Tuple<T, N> *>(p);
}

namespace detail {

using Size = unsigned long long;
template <bool B> struct Bool {};
template <bool B, class T = void> struct If {};
template <class T> struct If<true, T> {
  using Type = T;
};
template <class T> struct Bare {
  using Type = T;
};
template <class T> struct Bare<const T> : Bare<T> {};
template <class T> struct Bare<T &> : Bare<T> {};
template <class T> using BareOf = typename Bare<T>::Type;
template <class A, class B> struct Same {
  static constexpr bool value = false;
};
template <class A> struct Same<A, A> {
  static constexpr bool value = true;
};
template <int... Is> struct Sequence {};
template <int N, int... Is> struct Count : Count<N - 1, N - 1, Is...> {};
template <int... Is> struct Count<0, Is...> {
  using Type = Sequence<Is...>;
};

CUVEC_FN constexpr bool has(Options set, Options option) {
  return (unsigned(set) & unsigned(option)) != 0;
}
CUVEC_FN constexpr size_t least(size_t a) { return a; }
template <class... S>
CUVEC_FN constexpr size_t least(size_t a, size_t b, S... s) {
  return least(a < b ? a : b, s...);
}
CUVEC_FN constexpr bool all() { return true; }
template <class... B> CUVEC_FN constexpr bool all(bool b, B... rest) {
  return b && all(rest...);
}
CUVEC_FN constexpr size_t low_bit(size_t n) { return n & (~n + 1); }
/// The widest access that tiles `bytes`.
CUVEC_FN constexpr size_t word_for(size_t bytes, Options o) {
  return low_bit(bytes | (has(o, word4) ? 4 : has(o, word8) ? 8 : 16));
}

/// Whether N of T can move between memory and registers as bytes.
template <class T, int N, Options O> struct Movable {
  static constexpr bool value =
      N > 0 && sizeof(T) * size_t(N) <= 512 && !Same<T, volatile T>::value &&
      (has(O, bitwise) || (__is_trivially_copyable(T) &&
                           __is_trivially_constructible(BareOf<T>, const T &)));
};

template <class T> struct Scalar {
  static constexpr bool value =
      !__is_class(T) && !__is_union(T) && Movable<T, 1, none>::value;
};

// Clang merges the wide path into the narrow one unless the word is a vector,
// and nvcc has no such vectors in device code.
#if defined(__GNUC__) || defined(__clang__)
#define CUVEC_MAY_ALIAS __attribute__((may_alias))
#define CUVEC_WORD(bytes) __attribute__((aligned(bytes), may_alias))
#else
#define CUVEC_MAY_ALIAS
#define CUVEC_WORD(bytes) alignas(bytes)
#endif
template <size_t W> struct Word;
template <> struct Word<1> {
  typedef unsigned char Type;
};
template <> struct Word<2> {
  typedef unsigned short CUVEC_MAY_ALIAS Type;
};
template <> struct Word<4> {
  typedef unsigned CUVEC_MAY_ALIAS Type;
};
#if defined(__NVCC__) || !(defined(__GNUC__) || defined(__clang__))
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

/// Moves W bytes between `memory` and the local `value` with cache policy P.
template <size_t W, unsigned P> struct Load {
  static CUVEC_FN void run(const void *memory, void *value) {
    typename Word<W>::Type word =
        *static_cast<const typename Word<W>::Type *>(memory);
#if defined(__CUDA_ARCH__) && !defined(__NVCC__)
    // Clang would split the load again if it saw small elements being used.
    unsigned r[4] = {};
    memcpy(r, &word, W);
    if (W >= 8)
      asm("" : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3]));
    memcpy(&word, r, W);
#endif
    memcpy(value, &word, W);
  }
};
template <size_t W, unsigned P> struct Store {
  static CUVEC_FN void run(void *memory, const void *value) {
    typename Word<W>::Type word;
    memcpy(&word, value, W);
    *static_cast<typename Word<W>::Type *>(memory) = word;
  }
};

#ifdef __CUDA_ARCH__
#define CUVEC_LOAD(P, W, T, N, text, clobber, ...)                             \
  template <> struct Load<W, unsigned(P)> {                                    \
    static CUVEC_FN void run(const void *memory, void *value) {                \
      if (!__isGlobal(memory))                                                 \
        return Load<W, 0>::run(memory, value);                                 \
      T r[N];                                                                  \
      asm volatile(text                                                        \
                   : __VA_ARGS__                                               \
                   : "l"(__cvta_generic_to_global(memory))clobber);            \
      memcpy(value, r, W);                                                     \
    }                                                                          \
  };
#define CUVEC_LOADS(P, op, clobber)                                            \
  CUVEC_LOAD(P, 1, unsigned short, 1, op ".u8 %0, [%1];", clobber, "=h"(r[0])) \
  CUVEC_LOAD(P, 2, unsigned short, 1, op ".u16 %0, [%1];", clobber,            \
             "=h"(r[0]))                                                       \
  CUVEC_LOAD(P, 4, unsigned, 1, op ".u32 %0, [%1];", clobber, "=r"(r[0]))      \
  CUVEC_LOAD(P, 8, unsigned, 2, op ".v2.u32 {%0, %1}, [%2];", clobber,         \
             "=r"(r[0]), "=r"(r[1]))                                           \
  CUVEC_LOAD(P, 16, unsigned, 4, op ".v4.u32 {%0, %1, %2, %3}, [%4];",         \
             clobber, "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]))
#define CUVEC_STORE(P, W, T, N, text, ...)                                     \
  template <> struct Store<W, unsigned(P)> {                                   \
    static CUVEC_FN void run(void *memory, const void *value) {                \
      if (!__isGlobal(memory))                                                 \
        return Store<W, 0>::run(memory, value);                                \
      T r[N] = {};                                                             \
      memcpy(r, value, W);                                                     \
      asm volatile(text ::"l"(__cvta_generic_to_global(memory)), __VA_ARGS__   \
                   : "memory");                                                \
    }                                                                          \
  };
#define CUVEC_STORES(P, op)                                                    \
  CUVEC_STORE(P, 1, unsigned short, 1, op ".u8 [%0], %1;", "h"(r[0]))          \
  CUVEC_STORE(P, 2, unsigned short, 1, op ".u16 [%0], %1;", "h"(r[0]))         \
  CUVEC_STORE(P, 4, unsigned, 1, op ".u32 [%0], %1;", "r"(r[0]))               \
  CUVEC_STORE(P, 8, unsigned, 2, op ".v2.u32 [%0], {%1, %2};", "r"(r[0]),      \
              "r"(r[1]))                                                       \
  CUVEC_STORE(P, 16, unsigned, 4, op ".v4.u32 [%0], {%1, %2, %3, %4};",        \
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

template <class T> CUVEC_FN T *start(T *p) { return p; }
template <class T, class I> CUVEC_FN T *start(Indexed<T, I> p) {
  return p.base + p.first;
}
template <class T> CUVEC_FN bool is_contiguous(T *, Size) { return true; }
template <class T, class I>
CUVEC_FN bool is_contiguous(Indexed<T, I> p, Size count) {
  return count - 1 <= (I(-1) > 0 ? ~0u : ~0u >> 1) - unsigned(p.first);
}
/// A view like `p` of the registers at `items`.
template <class T, class U> CUVEC_FN T *view_like(T *, U *items) {
  return items;
}
template <class T, class I, class U>
CUVEC_FN Indexed<T, I> view_like(Indexed<T, I>, U *items) {
  return {items, 0};
}
template <class T> CUVEC_FN size_t address(T *p) {
  return reinterpret_cast<size_t>(p);
}

template <Options O> CUVEC_FN bool guard(bool holds, Options known) {
  assert((holds || !has(O, known)) &&
         "cuvec: a promise about a pointer is false");
  return holds || has(O, known);
}

/// Moves `Bytes` bytes in words of W.
template <size_t Bytes, size_t W, Options O> struct Words {
  static CUVEC_FN void load(const void *from, void *to) {
    CUVEC_PRAGMA(unroll)
    for (size_t at = 0; at != Bytes; at += W)
      Load<W, unsigned(O) % 8>::run(static_cast<const char *>(from) + at,
                                    static_cast<char *>(to) + at);
  }
  static CUVEC_FN void store(void *to, const void *from) {
    CUVEC_PRAGMA(unroll)
    for (size_t at = 0; at != Bytes; at += W)
      Store<W, unsigned(O) % 8>::run(static_cast<char *>(to) + at,
                                     static_cast<const char *>(from) + at);
  }
};

/// Moves N elements: in wide words if the address allows, else one by one.
template <class T, int N, Options O> struct Run {
  static constexpr size_t word = word_for(sizeof(T) * N, O);
  using Wide = Words<sizeof(T) * N, word, O>;
  using Narrow = Words<sizeof(T), word_for(alignof(T), none), O>;

  template <class P> static CUVEC_FN bool is_wide(P p) {
    const bool fits =
        guard<O>(word <= alignof(T) || address(start(p)) % word == 0,
                 aligned) &&
        is_contiguous(p, N);
    if (fits)
      CUVEC_ON_WIDE_ACCESS();
    return fits;
  }
  template <class P> static CUVEC_FN void load(P from, BareOf<T> *to) {
    if (is_wide(from))
      return Wide::load(start(from), to);
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != N; ++k)
      Narrow::load(&reinterpret_cast<const char &>(from[k]), to + k);
  }
  template <class P> static CUVEC_FN void store(P to, const T *from) {
    if (is_wide(to))
      return Wide::store(start(to), from);
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != N; ++k)
      Narrow::store(&reinterpret_cast<char &>(to[k]), from + k);
  }
};

/// Registers for N elements at P, or P itself if they must stay in memory.
template <class T, int N, Options O, class P, bool = Movable<T, N, O>::value>
struct Holder {
  using Type = Pack<BareOf<T>, N>;
  static CUVEC_FN Type make(P) { return Type(); }
  static CUVEC_FN Type load(P from) {
    Type pack;
    Run<T, N, O>::load(from, pack.items);
    return pack;
  }
};
template <class T, int N, Options O, class P> struct Holder<T, N, O, P, false> {
  using Type = P;
  static CUVEC_FN P make(P p) { return p; }
  static CUVEC_FN P load(P p) { return p; }
};

template <class P> struct Pointee {
  using Type =
      typename Pointee<decltype(+*static_cast<BareOf<P> *>(nullptr))>::Type;
};
template <class T> struct Pointee<T *> {
  using Type = T;
};

} // namespace detail

/// What the pointer or array type P points to.
template <class P> using Element = typename detail::Pointee<P>::Type;

/// Loads `p[0]` to `p[N - 1]`.
template <int N, Options O = none, class T>
CUVEC_FN typename detail::Holder<T, N, O, T *>::Type load(T *p) {
  return detail::Holder<T, N, O, T *>::load(p);
}
/// Loads `base[first]` to `base[first + N - 1]`, for a 32-bit index.
template <int N, Options O = none, class T, class I>
CUVEC_FN typename detail::Holder<T, N, O, Indexed<T, I>>::Type load(T *base,
                                                                    I first) {
  return detail::Holder<T, N, O, Indexed<T, I>>::load({base, first});
}
/// Loads the record or scalar `*p`.
template <Options O = none, class T>
CUVEC_FN typename detail::If<detail::Movable<T, 1, O>::value,
                             detail::BareOf<T>>::Type
load(T *p) {
  return load<1, O>(p)[0];
}
template <Options O = none, class T>
CUVEC_FN typename detail::If<!detail::Movable<T, 1, O>::value, T &>::Type
load(T *p) {
  return *p;
}

/// Room for N elements that will be stored at `p`, in generic code.
template <int N, Options O = none, class T>
CUVEC_FN typename detail::Holder<T, N, O, T *>::Type pack_for(T *p) {
  return detail::Holder<T, N, O, T *>::make(p);
}
template <int N, Options O = none, class T, class I>
CUVEC_FN typename detail::Holder<T, N, O, Indexed<T, I>>::Type
pack_for(T *base, I first) {
  return detail::Holder<T, N, O, Indexed<T, I>>::make({base, first});
}

/// Stores what load<N>() or pack_for<N>() gave, or any other Pack.
template <Options O = none, class T, int N>
CUVEC_FN void store_pack(T *p, const Pack<T, N> &pack) {
  detail::Run<T, N, O>::store(p, pack.items);
}
template <Options O = none, class T, class I, int N>
CUVEC_FN void store_pack(T *base, I first, const Pack<T, N> &pack) {
  detail::Run<T, N, O>::store(Indexed<T, I>{base, first}, pack.items);
}
// Elements that stayed in memory were written there already.
template <Options O = none, class T> CUVEC_FN void store_pack(T *, T *) {}
template <Options O = none, class T, class I>
CUVEC_FN void store_pack(T *, I, Indexed<T, I>) {}

namespace detail {
CUVEC_CALLS_USER_CODE
template <Options O, class T, class V>
CUVEC_FN void assign(T *p, V &&value, Bool<false>) {
  *p = static_cast<V &&>(value);
}
template <Options O, class T>
CUVEC_FN void assign(T *p, const T &value, Bool<true>) {
  Pack<T, 1> copy; // `value` may be in global memory, or be `*p`.
  copy[0] = value;
  store_pack<O>(p, copy);
}

/// The bytes that the fields F take together.
template <class... F> struct Total {
  static constexpr size_t value = 0;
};
template <class F, class... Rest> struct Total<F, Rest...> {
  static constexpr size_t value = sizeof(F) + Total<Rest...>::value;
};
template <class F> CUVEC_FN const char *bytes_of(const F &field) {
  return &reinterpret_cast<const char &>(field);
}
CUVEC_FN bool follow(const char *) { return true; }
template <class F, class... Rest>
CUVEC_FN bool follow(const char *at, const F &field, const Rest &...rest) {
  return bytes_of(field) == at && follow(at + sizeof(F), rest...);
}
} // namespace detail

/// Does `*p = value` for a scalar.
template <Options O = none, class T>
CUVEC_FN void
store(T *p, typename detail::If<detail::Scalar<T>::value, T>::Type value) {
  detail::assign<O>(p, value, detail::Bool<true>());
}
/// The same for a record.
template <Options O = none, class T, class V = T>
CUVEC_FN typename detail::If<!detail::Scalar<T>::value>::Type store(T *p,
                                                                    V &&value) {
  detail::assign<O>(p, static_cast<V &&>(value),
                    detail::Bool<(detail::Movable<T, 1, O>::value &&
                                  detail::Same<detail::BareOf<V>, T>::value &&
                                  __is_trivially_assignable(T &, V &&))>());
}

/// Stores the named fields of `copy`, a copy of `*p`, and no other byte. They
/// go out together if they follow one another.
template <Options O = none, class T, class F, class... Rest>
CUVEC_FN void store_fields(T *p, const T &copy, const F &first,
                           const Rest &...rest) {
  using namespace detail;
  constexpr size_t bytes = Total<F, Rest...>::value, word = word_for(bytes, O);
  char *const record = reinterpret_cast<char *>(p), *const to =
                                                        record +
                                                        (bytes_of(first) -
                                                         bytes_of(copy));
  if (follow(bytes_of(first), first, rest...) &&
      guard<O>(address(to) % word == 0, aligned)) {
    CUVEC_ON_WIDE_ACCESS();
    return Words<bytes, word, O>::store(to, bytes_of(first));
  }
  const int each[] = {
      (Run<F, 1, O>::Narrow::store(to, bytes_of(first)), 0),
      (Run<Rest, 1, O>::Narrow::store(
           record + (bytes_of(rest) - bytes_of(copy)), bytes_of(rest)),
       0)...};
  (void)each;
}

namespace detail {

struct Range {
  size_t begin;
  Size bytes;
  CUVEC_FN bool is_apart(Range other) const {
    return other.begin - begin >= bytes && begin - other.begin >= other.bytes;
  }
};

/// Memory that a staged body uses: N fixed elements, or, if `Row`, the element
/// at the loop's index.
template <bool Read, bool Written, bool Row, int N, Options O, class T, class P>
struct Operand {
  static constexpr bool row = Row, written = Written,
                        movable = Movable<T, N, O>::value;
  static constexpr size_t size = sizeof(T);
  /// How many elements of a row fill 16 bytes, or whole words if 3 bytes each.
  static constexpr size_t per_word = !Row ? 16
                                     : size == low_bit(size)
                                         ? 16 / least(size, 16)
                                         : 4;
  /// How many make a chunk of a thread's own row that registers can hold.
  static constexpr size_t per_chunk = !Row         ? 16
                                      : size <= 4  ? 16
                                      : size <= 8  ? 8
                                      : size <= 16 ? 4
                                                   : 2;
  template <int K> using Access = Run<T, Row ? K : N, O>;
  P p;

  template <class I> CUVEC_FN T *at(I index) const {
    return start(p) + (Row ? index : 0);
  }
  template <class I> CUVEC_FN T &in_memory(I index) const {
    return p[Row ? index : 0];
  }
  template <class I> CUVEC_FN Range range(I first, Size count) const {
    return {address(at(first)), size * (Row ? count : Size(N))};
  }
  template <int K, class I>
  CUVEC_FN bool fits(I first, I from, Size count) const {
    return guard<O>(Access<K>::word <= alignof(T) ||
                        address(at(from)) % Access<K>::word == 0,
                    aligned) &&
           (!Row || first >= I(1) || first == I(0) || Same<P, T *>::value) &&
           is_contiguous(p, Row ? Size(first) + count : Size(N));
  }

  /// The operand's registers. Those of a row hold one chunk at a time.
  template <int K> struct Held {
    Operand operand;
    Pack<BareOf<T>, Row ? K : N> pack;

    template <bool OfRow, class I> CUVEC_FN void load(I index) {
      if (Read && Row == OfRow)
        Access<K>::Wide::load(operand.at(index), pack.items);
    }
    template <bool OfRow, class I> CUVEC_FN void store(I index) {
      if (Written && Row == OfRow)
        Access<K>::Wide::store(const_cast<BareOf<T> *>(operand.at(index)),
                               pack.items);
    }
    CUVEC_FN P view() { return view_like(operand.p, pack.items); }
    CUVEC_FN T &lane(int k) { return pack[Row ? k : 0]; }
    template <class I> CUVEC_FN T &single(I index) {
      return Row ? operand.p[index] : pack[0];
    }
  };
  template <int K> CUVEC_FN Held<K> hold() const { return {*this, {}}; }
};

#define CUVEC_EACH(...)                                                        \
  do {                                                                         \
    const int each[] = {(__VA_ARGS__, 0)...};                                  \
    (void)each;                                                                \
  } while (false)

/// Runs `body` on the K elements from `index` on, in order.
CUVEC_CALLS_USER_CODE
template <int K, class I, class Body, class... Held>
CUVEC_FN void run_chunk(I index, Body &body, Held &&...held) {
  CUVEC_ON_WIDE_ACCESS();
  CUVEC_EACH(held.template load<true>(index));
  CUVEC_PRAGMA(unroll)
  for (int k = 0; k != K; ++k)
    body(I(index + I(k)), held.lane(k)...);
  CUVEC_EACH(held.template store<true>(index));
}

CUVEC_FN bool whole_warp(bool holds) {
#ifdef __CUDA_ARCH__
  // With __all_sync, nvcc takes all the kernel's loads off the read-only path.
  unsigned all;
  asm("{ .reg .pred p; .reg .b32 m; activemask.b32 m; setp.ne.u32 p, %1, 0;"
      "  vote.sync.all.pred p, p, m; selp.u32 %0, 1, 0, p; }"
      : "=r"(all)
      : "r"(unsigned(holds)));
  return all != 0;
#else
  return holds;
#endif
}

/// How many of `first`, `first + 1`, ... are below `last`.
template <class I, class E> CUVEC_FN Size count_below(I first, E last) {
  using Common = decltype(first + last);
  return Common(first) < Common(last) ? Size(Common(last)) - Size(Common(first))
                                      : 0;
}

template <int I, class Op> struct Slot {
  Op operand;
};

} // namespace detail

#if defined(__CUDACC__) || defined(CUVEC_HAS_THREADS)
/// The grid that a kernel would need with one element to each thread.
struct Grid {
  dim3 blocks;
  CUVEC_FN explicit Grid(dim3 grid) : blocks(grid) {}
};
/// The bound for a kernel that has none but its grid.
constexpr unsigned long long unbounded = ~0ull;
/// The grid to launch in its place when each thread takes `elements` of them.
CUVEC_FN dim3 shrink(dim3 grid, unsigned elements) {
  return dim3(grid.x / elements + (grid.x % elements != 0), grid.y, grid.z);
}
#endif

/// What stage() returns. Its members run a body on register copies of the
/// operands if those are aligned and do not overlap, else on memory itself.
template <Options O, int Others, class Indices, class... Ops> struct Stage;
template <Options O, int Others, int... Is, class... Ops>
struct Stage<O, Others, detail::Sequence<Is...>, Ops...>
    : private detail::Slot<Is, Ops>... {
  CUVEC_FN explicit Stage(Ops... operands)
      : detail::Slot<Is, Ops>{operands}..., others() {}

  /// Names single elements that the body also accesses, directly.
  template <class... T>
  CUVEC_FN Stage<O, sizeof...(T), detail::Sequence<Is...>, Ops...>
  apart_from(T *...elements) const {
    Stage<O, sizeof...(T), detail::Sequence<Is...>, Ops...> next(
        get<Is, Ops>()...);
    int k = 0;
    CUVEC_EACH(next.others[k++] =
                   detail::Range{detail::address(elements), sizeof(T)});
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
  template <class I, class E, class Body>
  CUVEC_FN void for_each(I first, E last, Body body) const {
    using Common = decltype(first + last);
    if (!walk_wide(first, detail::count_below(first, last), body, Movable()))
      for (I j = first; Common(j) < Common(last); ++j)
        body(j, get<Is, Ops>().in_memory(j)...);
  }

#if defined(__CUDACC__) || defined(CUVEC_HAS_THREADS)
  /// Calls `body(i, elements...)` for each `i` below `n`, shared out among the
  /// threads along x, as a grid-stride loop does.
  template <class E, class Body>
  CUVEC_DEVICE_FN void grid_stride(E n, Body body) const {
    share(blockIdx.x, gridDim.x, ~Size(0), n, body, &Body::operator());
  }
  /// The same, but only for the threads `i` that `grid` has along x.
  template <class E, class Body>
  CUVEC_DEVICE_FN void for_each_thread(Grid grid, E n, Body body) const {
    share(blockIdx.x, gridDim.x, Size(grid.blocks.x) * blockDim.x, n, body,
          &Body::operator());
  }
  /// The same for a grid whose rows of blocks are numbered one after another.
  template <class E, class Body>
  CUVEC_DEVICE_FN void for_each_flat_thread(Grid grid, E n, Body body) const {
    share(Size(blockIdx.y) * gridDim.x + blockIdx.x,
          Size(gridDim.y) * gridDim.x,
          Size(grid.blocks.y) * grid.blocks.x * blockDim.x, n, body,
          &Body::operator());
  }
#endif

private:
  template <Options, int, class, class...> friend struct Stage;
  using Size = detail::Size;
  using Movable = detail::Bool<detail::all(Ops::movable...)>;
  detail::Range others[Others > 0 ? Others : 1];

  template <int I, class Op> CUVEC_FN const Op &get() const {
    return static_cast<const detail::Slot<I, Op> &>(*this).operand;
  }

  /// Whether the elements from `first` on can be held, in chunks from `from`
  /// on.
  template <int K, class I>
  CUVEC_FN bool can_stage(I first, I from, Size count) const {
    const detail::Range ranges[] = {get<Is, Ops>().range(first, count)...};
    const bool written[] = {Ops::written...}, row[] = {Ops::row...};
    bool apart = true;
    CUVEC_PRAGMA(unroll)
    for (size_t a = 0; a != sizeof...(Ops); ++a) {
      CUVEC_PRAGMA(unroll)
      for (size_t b = 0; b != sizeof...(Ops); ++b)
        if (b < a && (written[a] || written[b]))
          apart &= ranges[a].is_apart(ranges[b]) ||
                   (detail::has(O, in_place) && row[a] && row[b] &&
                    ranges[a].begin == ranges[b].begin &&
                    ranges[a].bytes == ranges[b].bytes);
      CUVEC_PRAGMA(unroll)
      for (int b = 0; b != Others; ++b)
        apart &= ranges[a].is_apart(others[b]);
    }
    return detail::all(
               get<Is, Ops>().template fits<K>(first, from, count)...) &&
           detail::guard<O>(apart, disjoint);
  }

  template <class Body>
  CUVEC_FN bool run_wide(Body &, detail::Bool<false>) const {
    return false;
  }
  template <class Body>
  CUVEC_FN bool run_wide(Body &body, detail::Bool<true>) const {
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

  template <class I, class Body>
  CUVEC_FN bool walk_wide(I, Size, Body &, detail::Bool<false>) const {
    return false;
  }
  template <class I, class Body>
  CUVEC_FN bool walk_wide(I first, Size count, Body &body,
                          detail::Bool<true>) const {
    if (count == 0)
      return true;
    // The smallest element sets the chunk, unless the largest would not fit.
    constexpr int chunk = int(detail::least(
        16 / detail::least((Ops::row ? 16 / Ops::per_word : 16)...),
        Ops::per_chunk...));
    // Single steps lead up to the first operand's first aligned element.
    const size_t starts[] = {detail::address(get<Is, Ops>().at(first))...};
    const size_t sizes[] = {Ops::size...},
                 words[] = {Ops::template Access<chunk>::word...};
    const unsigned lead =
        unsigned(detail::least((0 - starts[0]) % words[0] / sizes[0], count));
    const I from = I(first + I((0 - starts[0]) % words[0] / sizes[0]));
    // A warp that split here would run both loops, one after the other.
    if (!detail::whole_warp(count <= ~0u &&
                            can_stage<chunk>(first, from, count)))
      return false;
    walk_held<chunk>(first, lead, unsigned(count), body,
                     get<Is, Ops>().template hold<chunk>()...);
    return true;
  }
  CUVEC_CALLS_USER_CODE
  template <int K, class I, class Body, class... Held>
  static CUVEC_FN void walk_held(I j, unsigned lead, unsigned count, Body &body,
                                 Held &&...held) {
    CUVEC_EACH(held.template load<false>(j));
    CUVEC_PRAGMA(unroll 1)
    for (unsigned left = lead; left != 0; --left, ++j)
      body(j, held.single(j)...);
#ifdef __NVCC__ // Clang warns where it cannot comply.
    CUVEC_PRAGMA(unroll 4)
#endif
    for (unsigned left = (count - lead) / K; left != 0; --left, j += I(K))
      detail::run_chunk<K>(j, body, held...);
    CUVEC_PRAGMA(unroll 1)
    for (unsigned left = (count - lead) % K; left != 0; --left, ++j)
      body(j, held.single(j)...);
    CUVEC_EACH(held.template store<false>(j));
  }

#if defined(__CUDACC__) || defined(CUVEC_HAS_THREADS)
  // The index has the type of the body's first parameter.
  template <class E, class Body, class I, class... Elements>
  CUVEC_DEVICE_FN void share(Size block, Size blocks, Size most, E n,
                             Body &body,
                             void (Body::*)(I, Elements...) const) const {
    const Size count = detail::least(most, detail::count_below(I(0), n));
    const Size thread = block * blockDim.x + threadIdx.x,
               threads = blocks * blockDim.x;
    CUVEC_PRAGMA(unroll 1)
    for (Size i =
             share_wide<I>(thread, threads, count, body, Movable()) + thread;
         i < count; i += threads)
      body(I(i), get<Is, Ops>().in_memory(I(i))...);
  }
  /// Returns how many elements it took. All threads agree on that.
  template <class I, class Body>
  CUVEC_DEVICE_FN Size share_wide(Size, Size, Size, Body &,
                                  detail::Bool<false>) const {
    return 0;
  }
  template <class I, class Body>
  CUVEC_DEVICE_FN Size share_wide(Size thread, Size threads, Size count,
                                  Body &body, detail::Bool<true>) const {
    constexpr int chunk = int(detail::least(Ops::per_word...));
    if (!can_stage<chunk>(0, 0, count))
      return 0;
    CUVEC_PRAGMA(unroll 1)
    for (Size k = thread; k < count / chunk; k += threads)
      detail::run_chunk<chunk>(I(k * chunk), body,
                               get<Is, Ops>().template hold<chunk>()...);
    return count - count % chunk;
  }
#endif
};

/// Begins `cuvec::stage(operands...).run(body)` or one of its loops.
template <Options O = none, class... Ops>
CUVEC_FN Stage<O, 0, typename detail::Count<sizeof...(Ops)>::Type, Ops...>
stage(Ops... operands) {
  return Stage<O, 0, typename detail::Count<sizeof...(Ops)>::Type, Ops...>(
      operands...);
}

// The operands of stage(). `reads<N>(p)` is N fixed elements, and `reads(p)` is
// the row `p[j]` that a loop walks. The body must assign all of what it
// `writes`; `updates` is for what it both reads and writes.
#define CUVEC_OPERAND(name, Read, Written)                                     \
  template <int N, Options O = none, class T>                                  \
  CUVEC_FN detail::Operand<Read, Written, false, N, O, T, T *> name(T *p) {    \
    return {p};                                                                \
  }                                                                            \
  template <int N, Options O = none, class T, class I>                         \
  CUVEC_FN detail::Operand<Read, Written, false, N, O, T, Indexed<T, I>> name( \
      T *base, I first) {                                                      \
    return {{base, first}};                                                    \
  }                                                                            \
  template <Options O = none, class T>                                         \
  CUVEC_FN detail::Operand<Read, Written, true, 1, O, T, T *> name(T *p) {     \
    return {p};                                                                \
  }                                                                            \
  template <Options O = none, class T, class I>                                \
  CUVEC_FN detail::Operand<Read, Written, true, 1, O, T, Indexed<T, I>> name(  \
      T *base, I first) {                                                      \
    return {{base, first}};                                                    \
  }
CUVEC_OPERAND(reads, true, false)
CUVEC_OPERAND(writes, false, true)
CUVEC_OPERAND(updates, true, true)
#undef CUVEC_OPERAND

/// Asserts that `a[0..N)` and `b[0..M)` do not overlap.
template <int N, int M, class T, class U>
CUVEC_FN void assert_disjoint(T *a, U *b) {
  detail::guard<disjoint>(
      detail::Range{detail::address(a), N * sizeof(T)}.is_apart(
          {detail::address(b), M * sizeof(U)}),
      disjoint);
}

} // namespace cuvec
} // extern "C++"

#endif // CUVEC_CUH
