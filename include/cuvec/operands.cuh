// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Operands: the memory that a staged body uses ----------------------===//

namespace cuvec {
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
  static constexpr bool row = Row, read = Read, written = Written,
                        movable = Movable<Item, Len, Opts>::value,
                        has_policy = OnePolicy<Opts>::policy != 0,
                        staged = true, by_pointer = false;
  using Type = Item;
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

  CUVEC_FN bool is_used() const { return true; }
  CUVEC_FN bool is_loaded() const { return Read; }
  template <class Int> CUVEC_FN Item *at(Int index) const {
    return detail::start(p) + (Row ? index : 0);
  }
  /// The same, for a wide store.
  template <class Int> CUVEC_FN BareOf<Item> *target(Int index) const {
    return const_cast<BareOf<Item> *>(at(detail::as_one_term(index)));
  }
  template <class Int> CUVEC_FN Item &element(Int index) const {
    return p[Row ? index : 0];
  }
  template <class Int> CUVEC_FN Range range(Int first, Size count) const {
    return {detail::address(at(first)), item_bytes * (Row ? count : Size(Len))};
  }
  template <int Lane, class Int>
  CUVEC_FN bool fits(Int first, Int from, Size count) const {
    return detail::guard<Opts>(
               Access<Lane>::word <= alignof(Item) ||
                   detail::address(at(from)) % Access<Lane>::word == 0,
               aligned) &&
           (!Row || first >= Int(1) || first == Int(0) ||
            Same<Ptr, Item *>::value) &&
           detail::is_contiguous(p, Row ? Size(first) + count : Size(Len));
  }

  /// The elements from `first` on that come before one at a word's boundary.
  template <int Lane, class Int>
  CUVEC_FN unsigned steps_to_word(Int first) const {
    const size_t before = 0 - detail::address(at(first));
    // Three bytes on are one back, modulo 4.
    return unsigned(item_bytes == 3 ? 0 - before : before / item_bytes) % Lane;
  }
  CUVEC_FN bool is_unbroken() const { return detail::is_contiguous(p, Len); }

  /// The operand's registers. Those of a row hold one chunk at a time.
  template <int Lane, class Enclosing = Operand> struct Held {
    Enclosing operand; // NVRTC takes Operand itself for incomplete here.
    Pack<BareOf<Item>, Row ? Lane : Len> pack;

    template <bool OfRow, int Part = Lane, class Int>
    CUVEC_FN void load(Int index) {
      if (Read && Row == OfRow)
        Access<Part>::Wide::load(operand.at(index), pack.items);
    }
    template <bool OfRow, int Part = Lane, class Int>
    CUVEC_FN void store(Int index) {
      if (Written && Row == OfRow)
        Access<Part>::Wide::store(when_full<Part>(operand.target(index)),
                                  pack.items);
    }
    /// `to`, made to depend on the last bytes of a row's cache line. The line's
    /// stores then go out together, and not each as its values are ready.
    template <int Part> CUVEC_FN void *when_full(void *to) const {
#ifdef CUVEC_PTX
      constexpr size_t bytes = Part * sizeof(Item);
      if (Row && bytes >= 128 && Access<Part>::word == 16) {
        unsigned last;
        detail::copy_bytes(
            &last, reinterpret_cast<const char *>(pack.items + Part) - 4, 4);
        return static_cast<char *>(to) + (last & detail::address(to) % 16);
      }
#endif
      return to;
    }
    static constexpr int step = Access<1>::together;
    using Misaligned = typename Access<1>::template Part<step>;
    /// The same for a fixed operand, which is aligned if `is_wide`.
    CUVEC_FN void load_fixed(bool is_wide) {
      if (is_wide)
        return load<false>(0);
      CUVEC_PRAGMA(unroll)
      for (int k = 0; k != (Read ? Len : 0); k += step)
        Misaligned::load(operand.at(0) + k, pack.items + k);
    }
    CUVEC_FN void store_fixed(bool is_wide) {
      if (is_wide)
        return store<false>(0);
      CUVEC_PRAGMA(unroll)
      for (int k = 0; k != (Written ? Len : 0); k += step)
        Misaligned::store(const_cast<BareOf<Item> *>(operand.at(0) + k),
                          pack.items + k);
    }
    CUVEC_FN Ptr view() { return detail::view_like(operand.p, pack.items); }
    CUVEC_FN Item &lane(int k) { return pack[Row ? k : 0]; }
    template <class Int> CUVEC_FN Item &single(Int index) {
      return Row ? operand.p[index] : pack[0];
    }
  };
  template <int Lane> CUVEC_FN Held<Lane> hold() const { return {*this, {}}; }
};

} // namespace detail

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
