// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Warps: votes, and partial results that change threads -------------===//

namespace cuvec {
namespace detail {

enum class Fold { Sum, Minimum, Maximum, And, Or, Xor };

/// A variable that a loop only folds values into.
template <Fold How, class Item> struct Reduction {
  Item &total;
};

#ifdef CUVEC_HAS_WARPS
#ifdef CUVEC_PTX
// With the intrinsics for these, nvcc takes the kernel's later loads off the
// read-only path. The clobber keeps each statement in its place.
CUVEC_DEVICE_FN unsigned own_lane() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
CUVEC_DEVICE_FN bool all_lanes_are_here() {
  unsigned mask;
  asm("activemask.b32 %0;" : "=r"(mask) : : "memory");
  return mask == ~0u;
}
CUVEC_DEVICE_FN bool in_all_lanes(bool holds) {
  unsigned result;
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.all.pred p, p, -1;"
      "  selp.u32 %0, 1, 0, p; }"
      : "=r"(result)
      : "r"(unsigned(holds))
      : "memory");
  return result != 0;
}
CUVEC_DEVICE_FN unsigned lanes_where(bool holds, unsigned among) {
  unsigned result;
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
      : "=r"(result)
      : "r"(unsigned(holds)), "r"(among)
      : "memory");
  return result;
}
/// Each thread has its own memory behind the same local address.
CUVEC_DEVICE_FN bool is_private(const volatile void *p) {
  return __isLocal(const_cast<const void *>(p));
}
#else
CUVEC_DEVICE_FN unsigned own_lane() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) %
         32;
}
CUVEC_DEVICE_FN bool all_lanes_are_here() { return __activemask() == ~0u; }
CUVEC_DEVICE_FN bool in_all_lanes(bool holds) { return __all_sync(~0u, holds); }
CUVEC_DEVICE_FN unsigned lanes_where(bool holds, unsigned among) {
  return __ballot_sync(among, holds);
}
#endif
template <class Item> CUVEC_DEVICE_FN bool is_private(const Item &) {
  return false;
}

/// What to compare of a value: of a pointer, no `__restrict__`.
template <class Item> CUVEC_DEVICE_FN const Item &plain(const Item &value) {
  return value;
}
template <class Item> CUVEC_DEVICE_FN const volatile void *plain(Item *p) {
  return p;
}

template <class Item> struct Bits {
  static constexpr int words = (sizeof(Item) + 3) / 4;
  unsigned word[words];
  CUVEC_DEVICE_FN explicit Bits(const Item &value) : word() {
    detail::copy_bytes(word, const_cast<const BareOf<Item> *>(&value),
                       sizeof(Item));
  }
};
template <class Item>
CUVEC_DEVICE_FN Item value_in_lane(Item value, unsigned lane) {
  Bits<Item> bits(value);
  CUVEC_PRAGMA(unroll)
  for (int k = 0; k != bits.words; ++k)
    bits.word[k] = __shfl_sync(~0u, bits.word[k], int(lane));
  detail::copy_bytes(&value, bits.word, sizeof(Item));
  return value;
}
/// Whether that lane has the same bits. All lanes must call it.
template <class Item>
CUVEC_DEVICE_FN bool is_same_in_lane(const Item &value, unsigned lane) {
  const Bits<Item> bits(value);
  bool same = !detail::is_private(value);
  CUVEC_PRAGMA(unroll)
  for (int k = 0; k != bits.words; ++k)
    same &= bits.word[k] == __shfl_sync(~0u, bits.word[k], int(lane));
  return same;
}

/// An operation that gives the same bits in any order, and its neutral value.
template <Fold How, class Item, bool IsInteger = Item(1) / Item(2) == Item(0)>
struct Folding {
  static constexpr bool is_usable = true;
  static CUVEC_DEVICE_FN Item neutral() {
    const Item least =
        Item(-1) < Item(1) ? Item(Size(1) << (8 * sizeof(Item) - 1)) : Item(0);
    return How == Fold::Maximum   ? least
           : How == Fold::Minimum ? Item(~least)
           : How == Fold::And     ? Item(~Item(0))
                                  : Item(0);
  }
  static CUVEC_DEVICE_FN Item apply(Item a, Item b) {
    return How == Fold::Maximum   ? (a < b ? b : a)
           : How == Fold::Minimum ? (b < a ? b : a)
           : How == Fold::And     ? Item(a & b)
           : How == Fold::Or      ? Item(a | b)
           : How == Fold::Xor     ? Item(a ^ b)
                                  : Item(Size(a) + Size(b));
  }
};
/// A sum of these rounds differently.
template <Fold How, class Item> struct Folding<How, Item, false> {
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
  static constexpr bool is_usable = How == Fold::Sum;
#else
  static constexpr bool is_usable = true;
#endif
  static CUVEC_DEVICE_FN Item neutral() {
    const unsigned bits = How == Fold::Sum ? 0x80000000 : 0x7fffffff;
    float value; // Minus zero, or a NaN.
    detail::copy_bytes(&value, &bits, sizeof value);
    return value;
  }
  static CUVEC_DEVICE_FN float apply(float a, float b) {
    return How == Fold::Sum       ? a + b
           : How == Fold::Maximum ? (fmaxf)(a, b)
                                  : (fminf)(a, b);
  }
  static CUVEC_DEVICE_FN double apply(double a, double b) {
    return How == Fold::Sum       ? a + b
           : How == Fold::Maximum ? (fmax)(a, b)
                                  : (fmin)(a, b);
  }
};
#endif

/// What the lanes of a warp must have in common to take each other's indices.
template <class Item> struct Common {
  const Item &value;
#ifdef CUVEC_HAS_WARPS
  CUVEC_DEVICE_FN bool agrees_with(unsigned lane) const {
    return detail::is_same_in_lane(detail::plain(value), lane);
  }
  template <int Lane> CUVEC_DEVICE_FN void open() {}
  CUVEC_DEVICE_FN void swap(int) {}
  template <int Lane> CUVEC_DEVICE_FN void close(unsigned, unsigned) {}
#endif
  CUVEC_FN explicit Common(const Item &shared) : value(shared) {}
};

/// Keeps a part for each former thread, and hands it back at the end. So every
/// thread has the very result that it had, whatever it goes on to do with it.
template <Fold How, class Total> struct Common<Reduction<How, Total>> {
  Total &total;
#ifdef CUVEC_HAS_WARPS
  using Item = BareOf<Total>;
  using Operation = Folding<How, Item>;
  Pack<Item, 16> parts;

  CUVEC_DEVICE_FN bool agrees_with(unsigned) const {
    return Operation::is_usable;
  }
  template <int Lane> CUVEC_DEVICE_FN void open() {
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Lane; ++k)
      parts[k] = Operation::neutral();
  }
  CUVEC_DEVICE_FN void swap(int k) {
    const Item part = parts[k];
    parts[k] = total;
    total = part;
  }
  /// Lanes that are `gap` apart have parts of the same threads. Each round
  /// halves them, and `source` ends up with all of this thread's.
  template <int Lane>
  CUVEC_DEVICE_FN void close(unsigned gap, unsigned source) {
    CUVEC_PRAGMA(unroll)
    for (int kept = Lane / 2; kept != 0; kept /= 2) {
      const unsigned bit = unsigned(kept) * gap;
      const bool is_upper = (own_lane() & bit) != 0;
      CUVEC_PRAGMA(unroll)
      for (int k = 0; k != Lane / 2; ++k)
        if (k < kept) {
          const Item lower = parts[k], upper = parts[k + kept];
          parts[k] =
              Operation::apply(is_upper ? upper : lower,
                               detail::value_in_lane(is_upper ? lower : upper,
                                                     own_lane() ^ bit));
        }
    }
    const Item part = detail::value_in_lane(parts[0], source);
    // An extreme that is NaN has no value, and must not flush a denormal.
    if (How == Fold::Sum || part == part) // NOLINT(misc-redundant-expression)
      total = Operation::apply(total, part);
  }
#endif
  CUVEC_FN explicit Common(Reduction<How, Total> of) : total(of.total) {}
};

} // namespace detail

// For in_warp(): a number that the body only adds to, takes the maximum with,
// and so on. The sum of floating-point numbers may round differently.
#define CUVEC_REDUCTION(name, How)                                             \
  template <class Item>                                                        \
  CUVEC_FN detail::Reduction<detail::Fold::How, Item> name(Item &total) {      \
    return {total};                                                            \
  }
CUVEC_REDUCTION(sum_into, Sum)
CUVEC_REDUCTION(min_into, Minimum)
CUVEC_REDUCTION(max_into, Maximum)
CUVEC_REDUCTION(and_into, And)
CUVEC_REDUCTION(or_into, Or)
CUVEC_REDUCTION(xor_into, Xor)
#undef CUVEC_REDUCTION

} // namespace cuvec
