// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Chunks: a body that runs each statement for several indices -------===//

namespace cuvec {

/// A variable of which each lane of a chunk has its own.
template <class Item>
using PerLane = Pack<detail::BareOf<Item>, detail::most_lanes>;

namespace detail {

/// `base[first + k]`, with the sum in the type of `first`.
template <class Item, class Int> struct From {
  Item *base;
  Int first;

  CUVEC_FN Item &operator[](int k) const {
    return base[Int(Size(first) + Size(k))];
  }
};

/// A chunk's elements of one row: in registers, or else where they are.
template <class Item, int Len, Options Opts,
          bool = Movable<Item, Len, Opts>::value>
struct Stretch {
  using Type = Pack<BareOf<Item>, Len>;
  using Access = Run<Item, Len, Opts>;

  template <class Int>
  static CUVEC_FN Type load(From<Item, Int> row, int count) {
    Type pack;
    if (is_wide(row, count)) {
      Access::Wide::load(&row[0], pack.items);
      return pack;
    }
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Len; ++k)
      if (k < count)
        Access::Narrow::load(&row[k], pack.items + k);
    return pack;
  }
  template <class Int>
  static CUVEC_FN void store(From<Item, Int> row, int count, const Type &pack) {
    if (is_wide(row, count))
      return Access::Wide::store(row.base + detail::as_one_term(row.first),
                                 pack.items);
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Len; ++k)
      if (k < count)
        Access::Narrow::store(&row[k], pack.items + k);
  }
  template <class Int> static CUVEC_FN Type make(From<Item, Int>) {
    return Type();
  }

private:
  template <class Int>
  static CUVEC_FN bool is_wide(From<Item, Int> row, int count) {
    const bool fits = Len > 1 && count == Len &&
                      detail::address(&row[0]) % Access::word == 0 &&
                      (sizeof(Int) > 4 || Int(-1) < Int(1) ||
                       unsigned(row.first) <= 0u - unsigned(Len));
    if (fits)
      CUVEC_ON_WIDE_ACCESS();
    return fits;
  }
};
template <class Item, int Len, Options Opts>
struct Stretch<Item, Len, Opts, false> {
  template <class Row> static CUVEC_FN Row load(Row row, int) { return row; }
  template <class Row> static CUVEC_FN Row make(Row row) { return row; }
  template <class Row> static CUVEC_FN void store(Row, int, Row) {}
};

} // namespace detail

/// Up to Len neighbouring indices of a loop, or else just one.
template <size_t Len, Options Opts = none> class Chunk {
public:
  static constexpr int most =
      Len == 0 || detail::has(Opts, in_memory)
          ? 1
          : int(detail::low_bit(Len | detail::most_lanes));
  CUVEC_FN explicit Chunk(int lanes) : count(lanes) {}

private:
  template <class Item, Options Policy = none>
  using Row = detail::Stretch<Item, most, Opts | Policy>;
  const int count;

public:
  /// Calls `body(k)` for each lane, in order.
  CUVEC_CALLS_USER_CODE
  template <class Body> CUVEC_FN void each(Body body) const {
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != most; ++k)
      if (k < count)
        body(int(k));
  }
  /// The chunk, or one with no lanes: for rows under a condition.
  template <class Test> CUVEC_FN Chunk when(Test holds) const {
    return Chunk(holds ? count : 0);
  }
  template <class Test> CUVEC_FN Chunk unless(Test holds) const {
    return Chunk(holds ? 0 : count);
  }
  /// `base[first + k]` for each lane.
  template <class Item, class Int>
  CUVEC_FN auto load(Item *base, Int first) const
      -> decltype(Row<Item>::load(detail::From<Item, Int>{base, first}, 0)) {
    return Row<Item>::load(detail::From<Item, Int>{base, first}, count);
  }
  /// The same for `__ldg(&base[first + k])`.
  template <class Item, class Int>
  CUVEC_FN auto ldg(Item *base, Int first) const
      -> decltype(Row<Item>::load(detail::From<Item, Int>{base, first}, 0)) {
    return Row<Item, read_only>::load(detail::From<Item, Int>{base, first},
                                      count);
  }
  /// Room for elements that will be stored there.
  template <class Item, class Int>
  CUVEC_FN auto pack_for(Item *base, Int first) const
      -> decltype(Row<Item>::make(detail::From<Item, Int>{base, first})) {
    return Row<Item>::make(detail::From<Item, Int>{base, first});
  }
  template <class Item, class Int, class Held>
  CUVEC_FN void store(Item *base, Int first, const Held &pack) const {
    Row<Item>::store(detail::From<Item, Int>{base, first}, count, pack);
  }
};

namespace detail {

template <int Lane, bool, class Team, class Int, class End, class Step>
CUVEC_FN bool plan_chunks(Team &, Int &, End, Step, unsigned &, Flag<false>) {
  return false;
}
#ifdef CUVEC_HAS_THREADS
/// Whether the team takes chunks, which is the same in all its threads. If so,
/// `first` becomes the team's first index and `count` the number of them.
template <int Lane, bool InAnyOrder, class Team, class Int, class End,
          class Step>
CUVEC_DEVICE_FN bool plan_chunks(Team &team, Int &first, End last, Step step,
                                 unsigned &count, Flag<true>) {
  constexpr Size widest = 1u << 25, highest = (1u << 31) - 16 * widest;
  const unsigned stride = unsigned(step);
  const Size base = Size(first) - team.own_rank(stride);
  if (Size(step) - 1 >= widest || Size(last) > highest || base >= Size(last))
    return false;
  count = unsigned(Size(last) - base);
  // Threads fall idle, unless they have many indices or other blocks take
  // their place. A ragged count is a sign of misaligned rows.
  const bool has_spare_blocks =
      stride >= Lane / 2 * count_threads_x() &&
      double(count_blocks_x()) * count_blocks_y() * count_blocks_z() >=
          CUVEC_SMALL_GRID;
  if (!team.template open<Lane>(
          (has_spare_blocks || (InAnyOrder && count / (Lane / 2) >= stride)) &&
              (unsigned(base) | count | stride) % Lane == 0,
          first, count, stride))
    return false;
  first = Int(base);
  return true;
}
#endif

CUVEC_CALLS_USER_CODE
template <bool InAnyOrder, class Team, class Int, class End, class Step,
          class Body, class Index, class Piece>
CUVEC_FN void run_chunks(Team team, Int first, End last, Step step, Body &body,
                         void (Body::*)(Index, Piece) const) {
  constexpr unsigned lanes = Piece::most;
  constexpr bool is_fast = Team::is_proved && lanes > 1 && sizeof(Int) >= 4 &&
                           Integer<decltype(first + last + step)>::value;
  unsigned count = 0;
  if (!detail::plan_chunks<lanes, InAnyOrder>(team, first, last, step, count,
                                              Flag<is_fast>())) {
    for (Indices<Int, End, Step> at{first, last, step}; at != at.end(); ++at)
      body(*at, Piece(1));
    return;
  }
  const unsigned stride = unsigned(step), own = team.own_rank(stride) * lanes;
  CUVEC_PRAGMA(unroll 1)
  for (unsigned at = own; at < count && (InAnyOrder || own < stride);
       at += InAnyOrder ? lanes * stride : stride)
    body(Int(first + Int(at)), Piece(lanes));
}

} // namespace detail

/// Calls `body(j, chunk)` for the indices of `for (j = first; j < last; j +=
/// step)`, where `j` is the first of the Chunk. One thread of the `in_block` or
/// `in_grid` team stands in for its lanes' threads, in all their iterations;
/// with `apart`, the iterations may run in any order.
template <Options Opts = none, class Team, class Int, class End, class Step,
          class Body>
CUVEC_FN void share_chunks(Team team, Int first, End last, Step step,
                           Body body) {
  detail::run_chunks<detail::has(Opts, apart)>(team, first, last, step, body,
                                               &Body::operator());
}

} // namespace cuvec
