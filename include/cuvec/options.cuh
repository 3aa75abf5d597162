// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Options, and the promises that they make --------------------------===//

namespace cuvec {

/// Template arguments of the calls below; combine them with `|`.
enum class Options : unsigned {};
CUVEC_FN constexpr Options operator|(Options a, Options b) {
  return Options(unsigned(a) | unsigned(b));
}
constexpr Options none = Options(0);
/// Cache policies: at most one, except in the two pairs named here. They are
/// ignored outside global memory, and by the kind of access that PTX does not
/// define them for.
constexpr Options read_only = Options(1);   ///< ld.nc; nothing may write it
constexpr Options streaming = Options(2);   ///< ld.cs, st.cs
constexpr Options l2_only = Options(4);     ///< ld.cg, st.cg
constexpr Options last_use = Options(1024); ///< ld.lu
constexpr Options write_through = Options(2048);               ///< st.wt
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
/// For stage(): `__restrict__` or their memory keeps the operands apart.
constexpr Options apart = Options(4096);
/// For widen(): where the first and the last lane are as far apart as a
/// cursor's step says, so are all between; and a lane gives each tap that is
/// written only one element.
constexpr Options linear = Options(8192);
/// For widen(): conditions decide on the body's accesses, so it pays to test
/// those ahead of the addresses.
constexpr Options conditional = Options(65536);
/// For widen(): it is called again with the same bound, and an index must see
/// what the earlier call stored for it.
constexpr Options repeated = Options(131072);
/// A record of up to 4,096 bytes is copied too, as few of its fields are used.
constexpr Options sparse = Options(16384);
/// Make no copies in registers: every access stays where the code has it.
constexpr Options in_memory = Options(512);

namespace detail {

CUVEC_FN constexpr bool has(Options set, Options option) {
  return (unsigned(set) & unsigned(option)) != 0;
}

/// The cache policy among Opts. Whatever takes options instantiates this.
template <Options Opts> struct OnePolicy {
  static constexpr unsigned policy =
      unsigned(Opts) &
      unsigned(read_only | streaming | l2_only | last_use | write_through);
  static_assert(policy == low_bit(policy) ||
                    policy == unsigned(streaming_read_only) ||
                    policy == unsigned(l2_only_read_only),
                "cuvec: an access takes at most one cache policy");
};

/// The toolkit gives these copy operations of their own, which only copy.
template <class Item> struct ShortPair : Flag<false> {};
#if defined(__CUDACC__) || defined(__HIP__)
template <> struct ShortPair<__half2> : Flag<true> {};
#endif
#ifdef CUVEC_HAS_BFLOAT16
template <> struct ShortPair<__nv_bfloat162> : Flag<true> {};
#endif

/// Whether Len of Item can move between memory and registers as bytes.
template <class Item, int Len, Options Opts> struct Movable : OnePolicy<Opts> {
  static constexpr bool value =
      Len > 0 && !has(Opts, in_memory) &&
      sizeof(Item) * size_t(Len) <= (has(Opts, sparse) ? 4096 : 512) &&
      !Same<Item, volatile Item>::value &&
      (has(Opts, bitwise) || ShortPair<BareOf<Item>>::value ||
       (__is_trivially_copyable(Item) &&
        __is_trivially_constructible(BareOf<Item>, const Item &) &&
        __is_trivially_constructible(BareOf<Item>, BareOf<Item> &&) &&
        __is_trivially_assignable(BareOf<Item> &, BareOf<Item> &&) >=
            __is_trivially_assignable(BareOf<Item> &, const Item &)));
};

/// PyTorch's Half and its like are known by a member, as this names no header.
template <class Item, class = char[1]> struct ShortFloat {
  static constexpr bool value = false;
};
template <class Item>
struct ShortFloat<Item, char[sizeof(typename Item::from_bits_t)]> {
  static constexpr bool value = sizeof(Item) <= 2;
};

template <class Item> struct Number {
  static constexpr bool value =
      (!__is_class(Item) && !__is_union(Item) && !__is_enum(Item)) ||
      ShortFloat<Item>::value;
};
template <class Item> struct Number<const Item> : Number<Item> {};
template <class Item> struct Number<Item *> : Number<Flag<false>> {};
template <class Item> struct Number<Item &> : Number<Flag<false>> {};
template <class Item> struct Number<volatile Item> : Number<Flag<false>> {};
template <class Item>
struct Number<const volatile Item> : Number<Flag<false>> {};
#if defined(__CUDACC__) || defined(__HIP__)
template <> struct Number<__half> : Number<float> {};
#endif
#ifdef CUVEC_HAS_BFLOAT16
template <> struct Number<__nv_bfloat16> : Number<float> {};
#endif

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

} // namespace detail

/// For a template: `in_memory`, unless each of the types is a number. The
/// operators of another type may do more than compute.
template <class... Types> CUVEC_FN constexpr Options if_numbers() {
  return detail::all_of(detail::Number<Types>::value...) ? none : in_memory;
}

} // namespace cuvec
