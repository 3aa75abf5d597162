// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Access: loads and stores of elements and records ------------------===//

namespace cuvec {

#ifndef CUVEC_ON_WIDE_ACCESS // A hook for tests.
#define CUVEC_ON_WIDE_ACCESS() (void)0
#endif

namespace detail {

template <class Item> struct Scalar {
  static constexpr bool value =
      !__is_class(Item) && !__is_union(Item) && Movable<Item, 1, none>::value;
};

/// Moves `Bytes` bytes in words of Width.
template <size_t Bytes, size_t Width, Options Opts> struct Words {
  static CUVEC_FN void load(const void *from, void *to) {
    CUVEC_PRAGMA(unroll)
    for (size_t at = 0; at != Bytes; at += Width)
      Load<Width, OnePolicy<Opts>::policy>::run(
          static_cast<const char *>(from) + at, static_cast<char *>(to) + at);
  }
  static CUVEC_FN void store(void *to, const void *from) {
    CUVEC_PRAGMA(unroll)
    for (size_t at = 0; at != Bytes; at += Width)
      Store<Width, OnePolicy<Opts>::policy>::run(
          static_cast<char *>(to) + at, static_cast<const char *>(from) + at);
  }
};

/// Moves `Bytes` bytes at an address that is only a multiple of Align. Shifting
/// loses on fewer than 12 bytes or 8 halves.
template <size_t Bytes, size_t Align, Options Opts,
          bool = (Align < 4 && Bytes >= 8 + 4 * Align && Bytes % 4 == 0)>
struct Misaligned : Words<Bytes, word_for(Align, none), Opts> {
  static constexpr bool shifts = false;
};
template <size_t Bytes, size_t Align, Options Opts>
struct Misaligned<Bytes, Align, Opts, true>
    : Shifted<Bytes, Align, OnePolicy<Opts>::policy> {
  static constexpr bool shifts = true;
};

/// Moves Len elements, in wide words if the address allows.
template <class Item, int Len, Options Opts> struct Run {
  static constexpr size_t word = word_for(sizeof(Item) * Len, Opts);
  using Wide = Words<sizeof(Item) * Len, word, Opts>;
  using Narrow = Words<sizeof(Item), word_for(alignof(Item), none), Opts>;
  template <int Count>
  using Part = Misaligned<sizeof(Item) * Count, alignof(Item), Opts>;
  /// The misaligned elements that move at once, unless an index may wrap
  /// between them.
  static constexpr int together = Part<Len>::shifts ? Len : 1;

  template <class Ptr> static CUVEC_FN bool is_wide(Ptr p) {
    const bool fits =
        detail::guard<Opts>(word <= alignof(Item) ||
                                detail::address(detail::start(p)) % word == 0,
                            aligned) &&
        detail::is_contiguous(p, Len);
    if (fits)
      CUVEC_ON_WIDE_ACCESS();
    return fits;
  }
  template <class Ptr> static CUVEC_FN void load(Ptr from, BareOf<Item> *to) {
    if (is_wide(from))
      return Wide::load(detail::start(from), to);
    constexpr int step = Same<Ptr, Item *>::value ? together : 1;
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Len; k += step)
      Part<step>::load(&reinterpret_cast<const char &>(from[k]), to + k);
  }
  template <class Ptr> static CUVEC_FN void store(Ptr to, const Item *from) {
    if (is_wide(to))
      return Wide::store(detail::start(to), from);
    constexpr int step = Same<Ptr, Item *>::value ? together : 1;
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Len; k += step)
      Part<step>::store(&reinterpret_cast<char &>(to[k]), from + k);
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

} // namespace detail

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
  return cuvec::load<1, Opts>(p)[0];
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
CUVEC_FN void store_pack(Item *, Item *) {
  (void)detail::OnePolicy<Opts>();
}
template <Options Opts = none, class Item, class Int>
CUVEC_FN void store_pack(Item *, Int, Indexed<Item, Int>) {
  (void)detail::OnePolicy<Opts>();
}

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
  cuvec::store_pack<Opts>(p, copy);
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
  return detail::bytes_of(field) == at &&
         detail::follow(at + sizeof(Field), rest...);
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

namespace detail {
/// Stores bytes [At, End) of a record in the widest words of up to Most.
template <size_t At, size_t End, size_t Most, Options Opts> struct Pieces {
  static constexpr size_t fitting = End - At >= 16  ? 16
                                    : End - At >= 8 ? 8
                                    : End - At >= 4 ? 4
                                    : End - At >= 2 ? 2
                                                    : 1,
                          width = low_bit(At | Most | fitting);
  static CUVEC_FN void store(void *to, const void *from) {
    Words<width, width, Opts>::store(static_cast<char *>(to) + At,
                                     static_cast<const char *>(from) + At);
    Pieces<At + width, End, Most, Opts>::store(to, from);
  }
};
template <size_t End, size_t Most, Options Opts>
struct Pieces<End, End, Most, Opts> {
  static CUVEC_FN void store(void *, const void *) {}
};
template <size_t Begin, size_t End, size_t Most, Options Opts, class Item>
CUVEC_FN void store_sides(Item *p, const Item *from) {
  Pieces<0, Begin, Most, Opts>::store(p, from);
  Pieces<End, sizeof(Item), Most, Opts>::store(p, from);
}
} // namespace detail

/// Does `*p = value` for a record whose bytes [Begin, End) are padding, and
/// leaves those alone.
template <int Begin, int End, Options Opts = none, class Item>
CUVEC_FN void store_around(Item *p, const Item &value) {
#ifdef __HIP__ // The same name may stand for another layout there.
  *p = value;
#else
  using Whole = detail::Run<Item, 1, Opts>;
  Pack<Item, 1> copy;
  copy[0] = value;
  if (Whole::is_wide(p))
    detail::store_sides<Begin, End, Whole::word, Opts>(p, copy.items);
  else
    detail::store_sides<Begin, End, alignof(Item), Opts>(p, copy.items);
#endif
}

/// Stores the named fields of `copy`, a copy of `*p`, and no other byte. They
/// go out together if they follow one another.
template <Options Opts = none, class Item, class Field, class... Rest>
CUVEC_FN void store_fields(Item *p, const Item &copy, const Field &first,
                           const Rest &...rest) {
  using namespace detail;
  if (!Movable<Item, 1, Opts>::value &&
      detail::bytes_of(copy) == detail::bytes_of(*p))
    return; // They were written in place.
  constexpr size_t bytes = Total<Field, Rest...>::value,
                   word = word_for(bytes, Opts);
  char *const record = reinterpret_cast<char *>(p),
              *const to =
                  record + (detail::bytes_of(first) - detail::bytes_of(copy));
  if (detail::follow(detail::bytes_of(first), first, rest...) &&
      detail::guard<Opts>(detail::address(to) % word == 0, aligned)) {
    CUVEC_ON_WIDE_ACCESS();
    return Words<bytes, word, Opts>::store(to, detail::bytes_of(first));
  }
  const int each[] = {
      (Run<Field, 1, Opts>::Narrow::store(to, detail::bytes_of(first)), 0),
      (Run<Rest, 1, Opts>::Narrow::store(
           record + (detail::bytes_of(rest) - detail::bytes_of(copy)),
           detail::bytes_of(rest)),
       0)...};
  (void)each;
}

} // namespace cuvec
