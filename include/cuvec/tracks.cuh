// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Tracks: what the probes of a chunk saw, and its registers ---------===//

namespace cuvec {
namespace detail {

constexpr int most_lanes = 16;
/// The option that `Optional` gives a cursor.
constexpr Options skippable = Options(32768);

/// Which elements of a line the lanes use: Items more for each Every lanes,
/// and Before and After those.
template <int Items, int Every, int Before, int After, int Lines>
struct Layout {
  /// Another build may give a step or a count that no registers suit.
  static constexpr bool is_usable =
      Items >= 0 && Items <= 64 && Lines >= 1 && Lines <= most_lanes;
  static constexpr int items = is_usable ? Items : 1, every = Every,
                       before = Before, after = After,
                       lines = is_usable ? Lines : 1;
  template <int Many> using Times = Layout<Items, Every, Before, After, Many>;

  static CUVEC_FN constexpr int length(int lanes) {
    return items == 0 || lanes < Every ? 1 : lanes / Every * items;
  }
  static CUVEC_FN constexpr int span(int lanes) {
    return Before + length(lanes) + After;
  }
  static CUVEC_FN int slot(int lane, int tap) {
    return Before + lane / Every * items + tap;
  }
};

// nvcc splits a wide store whose pointer is chosen by a branch, unless it has
// been through global memory's own addresses, and the origins of that and of
// the values are hidden.
#ifdef CUVEC_PTX
CUVEC_FN bool is_global(const void *p) { return __isGlobal(p) != 0; }
CUVEC_FN void *as_global(void *p) {
  size_t in_global = __cvta_generic_to_global(p);
  asm("" : "+l"(in_global));
  return __cvta_global_to_generic(in_global);
}
template <size_t Bytes> CUVEC_FN void hide_origin(void *local) {
  CUVEC_PRAGMA(unroll)
  for (size_t at = 0; at + 4 <= Bytes; at += 4) {
    unsigned word;
    detail::copy_bytes(&word, static_cast<char *>(local) + at, 4);
    asm("" : "+r"(word));
    detail::copy_bytes(static_cast<char *>(local) + at, &word, 4);
  }
}
#else
template <size_t> CUVEC_FN void hide_origin(void *) {}
CUVEC_FN bool is_global(const void *) { return true; }
CUVEC_FN void *as_global(void *p) { return p; }
#endif

/// The memory of one line, for the guard against overlaps.
struct Claim {
  Range range;
  bool is_used, is_written, may_be_written;
  /// Each lane has an equal part of it to itself.
  bool is_parted;

  CUVEC_FN bool coincides_with(const Claim &written) const {
    return !may_be_written && is_parted && written.is_parted &&
           range.begin == written.range.begin &&
           range.bytes == written.range.bytes;
  }
};

/// One line of at most Room elements. Each has flags of its own, since those
/// are then just the conditions under which the body gets to it.
template <class Item, class Shape, int Room, Options Opts, bool Written>
struct Line {
  Pack<Item, Room> pack, scrap;
  /// Set where `is_placed`. A first value would hide from the compiler which
  /// memory they point to.
  const Item *places[Room];
  bool is_placed[Room], is_touched[Room], is_written[Room], is_steady;

  CUVEC_FN Line() : is_placed(), is_touched(), is_written(), is_steady(true) {}

  static CUVEC_FN bool has_room(int lane, int tap) {
    return unsigned(Shape::slot(lane, tap)) < unsigned(Room);
  }
  static CUVEC_FN int slot(int lane, int tap) {
    return has_room(lane, tap) ? Shape::slot(lane, tap) : 0;
  }
  CUVEC_FN void note(const Item *element, int lane, int tap, bool writes,
                     bool compares) {
    const int k = slot(lane, tap);
    is_steady &= has_room(lane, tap);
    is_touched[k] = true;
    is_written[k] |= writes;
    if (!compares)
      return;
    if (is_placed[k])
      is_steady &= places[k] == element;
    places[k] = element;
    is_placed[k] = true;
  }

  /// A register for the lane's one element, whose store will wait.
  CUVEC_FN Item &defer(const Item *element, int lane, bool reads, bool writes) {
    if (reads && !is_placed[lane])
      Run<Item, 1, none>::Narrow::load(element, pack.items + lane);
    places[lane] = element;
    is_placed[lane] = true;
    is_written[lane] |= writes;
    return pack[lane];
  }
  template <int Lane> CUVEC_FN void flush() {
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != int(least(Lane, Room)); ++k)
      if (is_written[k])
        Run<Item, 1, none>::Narrow::store(const_cast<Item *>(places[k]),
                                          pack.items + k);
  }

  template <int Lane> using Access = Run<Item, Shape::length(Lane), Opts>;

  // A line that must be used needs no flag in a wide chunk, which spares much.
  static constexpr bool may_skip = has(Opts, skippable);
  CUVEC_FN bool is_used() const { return !may_skip || is_placed[0]; }
  CUVEC_FN bool is_stored() const { return may_skip ? is_written[0] : Written; }

  template <int Lane> CUVEC_FN bool is_covered() const {
    constexpr int span = may_skip ? 0 : Shape::span(Lane);
    bool all_are = true;
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != span; ++k)
      all_are &= is_touched[k];
    return all_are;
  }
  /// Whether the lanes use all of an aligned stretch, or may use none and do.
  template <int Lane> CUVEC_FN bool is_ready() const {
    bool is_whole = is_steady & (is_placed[0] == is_used());
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Room; ++k)
      is_whole &= k < Shape::span(Lane) ? (is_touched[k] == is_used()) &
                                              (is_written[k] == is_stored())
                                        : !is_touched[k];
    if (!is_used())
      return is_whole;
    CUVEC_PRAGMA(unroll)
    for (int k = 1; k != Room; ++k)
      if (is_placed[k] & is_placed[0])
        is_whole &= places[k] == places[0] + k;
    return is_whole && (!is_stored() | detail::is_global(places[0])) &
                           (detail::address(places[0] + Shape::before) %
                                Access<Lane>::word ==
                            0);
  }
  template <int Lane> CUVEC_FN Claim claim() const {
    return {{is_used() ? detail::address(places[0]) : 0,
             Shape::span(Lane) * sizeof(Item)},
            is_used(),
            is_stored(),
            Written,
            Shape::items != 0 && Shape::every == 1 &&
                Shape::before + Shape::after == 0};
  }
  template <int Lane> CUVEC_FN void load() {
    if (!is_used())
      return;
    Access<Lane>::Wide::load(places[0] + Shape::before,
                             pack.items + Shape::before);
    constexpr int length = Shape::length(Lane);
    CUVEC_PRAGMA(unroll)
    for (int edge = 0; edge != Shape::before + Shape::after; ++edge) {
      const int k = edge < Shape::before ? edge : edge + length;
      Access<Lane>::Narrow::load(places[0] + k, pack.items + k);
    }
  }
  template <int Lane> CUVEC_FN void store() {
    if (!is_stored())
      return;
    detail::hide_origin<sizeof(Item) * Shape::length(Lane)>(pack.items);
    Access<Lane>::Wide::store(detail::as_global(const_cast<Item *>(places[0])),
                              pack.items);
  }
};

template <class Item, bool Movable> struct Stored : Bare<Item> {};
template <class Item> struct Stored<Item, false> : Bare<char> {};

/// The lines of one cursor.
template <class Item, class Shape, Options Opts, bool Read, bool Written>
struct Track {
  static_assert(!Written || Shape::before + Shape::after == 0,
                "cuvec: a window can only be read");
  static constexpr size_t stride = sizeof(Item) * Shape::items;
  /// Many lines take shorter words, to spare registers.
  static constexpr size_t word = Shape::lines > 3 ? 8 : 16;
  /// The lanes that fill a word, or whole words if no number does.
  static constexpr int lanes =
      int(least(most_lanes, stride == 0 ? most_lanes
                            : stride == low_bit(stride)
                                ? word * Shape::every / least(stride, word)
                                : 8 / least(low_bit(stride), 4)));
  static constexpr int claims = Shape::lines, room = Shape::span(lanes);
  static constexpr bool movable =
      Shape::is_usable && room <= 64 && Movable<Item, room, Opts>::value;
  static CUVEC_FN constexpr bool suits(int chosen) {
    return movable && chosen % Shape::every == 0;
  }

  static constexpr bool stores = Written,
                        defers = Written && Shape::is_usable &&
                                 Shape::lines == 1 && Shape::items == 1 &&
                                 Shape::every == 1;

  using Held = typename Stored<Item, movable>::Type;
  Line<Held, Shape, room, Opts, Written> lines[Shape::lines];

  CUVEC_FN bool may_go_on() const { return true; }
  CUVEC_FN void go_on() {}
  template <int Lane> CUVEC_FN void flush() {
    if (defers)
      lines[0].template flush<Lane>();
  }
  template <int Lane> CUVEC_FN bool is_covered() const {
    bool all_are = true;
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Shape::lines; ++k)
      all_are &= lines[k].template is_covered<Lane>();
    return all_are;
  }
  template <int Lane> CUVEC_FN bool is_ready() const {
    bool all_are = true;
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Shape::lines; ++k)
      all_are &= lines[k].template is_ready<Lane>();
    return all_are;
  }
  template <int Lane> CUVEC_FN void claim(Claim *&next) const {
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Shape::lines; ++k)
      *next++ = lines[k].template claim<Lane>();
  }
  template <int Lane> CUVEC_FN void load() {
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Shape::lines; ++k)
      if (Read)
        lines[k].template load<Lane>();
  }
  template <int Lane> CUVEC_FN void store() {
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Shape::lines; ++k)
      if (Written)
        lines[k].template store<Lane>();
  }
};

/// The first lane's division. It also answers for the Reach dividends from its
/// own on, if they have the same quotient.
struct Division {
  static constexpr int lanes = most_lanes, claims = 0;
  static constexpr bool stores = false, defers = false;
  static CUVEC_FN constexpr bool suits(int) { return true; }

  Size dividend = 0, divisor = 0, quotient = 0, remainder = 0;
  int type = 0;
  bool is_short = false, holds = false, is_steady = true;

  CUVEC_FN bool may_go_on() const { return type == 0 || holds; }
  CUVEC_FN void go_on() { holds = true; } // Tells the compiler.
  template <int> CUVEC_FN void flush() {}
  template <int> CUVEC_FN bool is_covered() const { return true; }
  template <int> CUVEC_FN bool is_ready() const { return is_steady; }
  template <int> CUVEC_FN void claim(Claim *&) const {}
  template <int> CUVEC_FN void load() {}
  template <int> CUVEC_FN void store() {}
};

} // namespace detail
} // namespace cuvec
