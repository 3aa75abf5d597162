// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Views: elements in memory and in registers ------------------------===//

namespace cuvec {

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

template <class Ptr> struct Pointee {
  using Type =
      typename Pointee<decltype(+*static_cast<BareOf<Ptr> *>(nullptr))>::Type;
};
template <class Item> struct Pointee<Item *> {
  using Type = Item;
};

} // namespace detail

/// What the pointer or array type Ptr points to.
template <class Ptr> using Element = typename detail::Pointee<Ptr>::Type;

} // namespace cuvec
