// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Widen: one thread for several, by probes --------------------------===//

#ifdef CUVEC_HAS_THREADS
namespace cuvec {
namespace detail {

/// Neighbouring threads along x. They share out the chunks that cannot be wide,
/// so that those accesses are coalesced.
struct Crew {
  unsigned size;
  bool may_vote;

  CUVEC_DEVICE_FN explicit Crew(bool is_wanted) {
#ifdef CUVEC_HAS_WARPS
    may_vote = is_wanted && count_threads_x() % 8 == 0;
#else
    may_vote = false;
    (void)is_wanted;
#endif
    size = may_vote ? unsigned(low_bit(count_threads_x() | 32))
                    : count_threads_x();
  }
  /// The same crew, of which the compiler works out nothing before it has
  /// `cause`. That would take registers from the wide path, for a rare one.
  CUVEC_DEVICE_FN Crew after(unsigned cause) const {
    Crew same = *this;
#ifdef CUVEC_PTX
    asm("" : "+r"(same.size) : "r"(cause));
#endif
    (void)cause;
    return same;
  }
  CUVEC_DEVICE_FN unsigned own_rank() const {
    return own_thread_x() & (may_vote ? size - 1 : ~0u);
  }
#ifdef CUVEC_HAS_WARPS
  CUVEC_DEVICE_FN unsigned mask() const {
    return ~0u >> (32 - size) << (own_lane() - own_rank());
  }
  /// A bit for each member, by its rank.
  CUVEC_DEVICE_FN unsigned poll(bool holds) const {
    return (lanes_where(holds, mask()) & mask()) >> (own_lane() - own_rank());
  }
  CUVEC_DEVICE_FN void order_accesses() const {
    if (may_vote)
      __syncwarp(mask());
  }
#else
  CUVEC_DEVICE_FN unsigned poll(bool) const { return ~0u; }
  CUVEC_DEVICE_FN void order_accesses() const {}
#endif
};

/// The place of a body whose first parameters stand for `threadIdx`, `blockIdx`
/// and `gridDim`.
template <class Index3, class Extent3> struct AtThread {
  unsigned thread, block, all_blocks;

  CUVEC_DEVICE_FN AtThread from(unsigned first) const {
    return {first % count_threads_x(), first / count_threads_x(), all_blocks};
  }
  CUVEC_DEVICE_FN void advance(unsigned by) {
    thread += by;
    if (thread >= count_threads_x()) {
      thread -= count_threads_x();
      ++block;
    }
  }
  template <class Body, class... Cursors>
  CUVEC_DEVICE_FN void operator()(Body body, int lane,
                                  Cursors... cursors) const {
    body(Index3{thread | unsigned(lane), own_thread_y(), own_thread_z()},
         Index3{block, own_block_y(), own_block_z()},
         Extent3{all_blocks, count_blocks_y(), count_blocks_z()}, cursors...);
  }
};

template <Options Opts, class... Cursors> struct Widen {
  using Run = Probes<Opts, Cursors...>;
  static constexpr int lanes = Run::most;
  static constexpr bool can_hold =
      Same<typename Run::template CanHold<lanes>, Flag<true>>::value;

  /// Runs `count` places, from that of chunk `skipped` on. Each goes to the
  /// same crew, whatever `skipped` is.
  template <class Step, class Place, class Body>
  static CUVEC_DEVICE_FN void walk(const Crew &crew, Step skipped, Step count,
                                   const Place &any, Body &body) {
    const Step all_threads = Step(count_blocks_x()) * count_threads_x();
    CUVEC_PRAGMA(unroll 1)
    for (Step lead = Step(own_block_x()) * count_threads_x() + own_thread_x() -
                     crew.own_rank();
         lead < (count + lanes - 1) / lanes; lead += all_threads) {
      const Step own = lead + crew.own_rank();
      unsigned left = ~0u;
      if (can_hold && crew.may_vote)
        left = crew.poll(own < count / lanes
                             ? !Run::template try_wide<lanes>(
                                   chunk_of(any, skipped + own), body)
                             : own * lanes < count);
      if (left != 0)
        run_left(crew.after(left), left, count - lead * lanes, any,
                 (skipped + lead) * lanes, body);
    }
  }

  /// Runs the indices below `below` as a grid-stride loop of `old_threads`
  /// would. Unless it `Strides`, there are no more indices than those threads.
  template <bool Strides, class Int, class Body>
  static CUVEC_DEVICE_FN void share(Size old_threads, Size below, Body &body) {
    using Step = typename Unsigned<sizeof(Int) <= 4>::Type;
    const Size all_threads = Size(count_blocks_x()) * count_threads_x(),
               busy = least(old_threads, below);
    if (all_threads >= busy || below > Step(-1) / 2 ||
        (Strides && old_threads % lanes != 0)) {
      CUVEC_PRAGMA(unroll 1)
      for (Size first =
               Size(own_block_x()) * count_threads_x() + own_thread_x();
           first < busy; first += all_threads) {
        Size index = first;
        CUVEC_PRAGMA(unroll 1)
        do
          Run::run_plain(AtIndex<Int>{Int(index)}, body);
        while (Strides && (index += old_threads) < below);
      }
      return;
    }
    const Crew crew(can_hold);
    CUVEC_PRAGMA(unroll 1)
    for (Step done = 0;; done += Step(busy)) {
      const Step left = Step(below) - done;
      walk(crew, done / lanes, left < Step(busy) ? left : Step(busy),
           AtIndex<Int>(), body);
      const bool is_done = !Strides || left <= Step(busy);
      if (!is_done || has(Opts, repeated))
        crew.order_accesses();
      if (is_done)
        return;
    }
  }

  template <class Place, class Body>
  static CUVEC_DEVICE_FN void stand_in(unsigned old_blocks, Body &body) {
    if (old_blocks == count_blocks_x())
      return Run::run_plain(Place{own_thread_x(), own_block_x(), old_blocks},
                            body);
    const Size old_threads = Size(old_blocks) * count_threads_x();
    if (old_blocks > count_blocks_x() && old_threads <= ~0u / 2)
      return walk(Crew(can_hold && count_threads_x() % lanes == 0), 0u,
                  unsigned(old_threads), Place{0, 0, old_blocks}, body);
    CUVEC_PRAGMA(unroll 1)
    for (unsigned block = own_block_x(); block < old_blocks;
         block += count_blocks_x())
      Run::run_plain(Place{own_thread_x(), block, old_blocks}, body);
  }

private:
  /// Runs those of the crew's chunks that `left` has the bits of, as far as
  /// they are among the `count` places from `first` on.
  template <class Step, class Place, class Body>
  static CUVEC_DEVICE_FN void run_left(const Crew &crew, unsigned left,
                                       Step count, const Place &any, Step first,
                                       Body &body) {
    const unsigned places = unsigned(least(count, crew.size * lanes));
    const bool has_all = !crew.may_vote || left == ~0u >> (32 - crew.size);
    if (!has_all && crew.size >= lanes)
      run_rest(crew, left, places, any, first, body);
    else
      run_narrow(crew, has_all ? ~0u : left, places,
                 any.from(first + crew.own_rank()), body);
  }

  /// For a few chunks, which run side by side.
  template <class Step, class Place, class Body>
  static CUVEC_DEVICE_FN void run_rest(const Crew &crew, unsigned left,
                                       unsigned count, const Place &any,
                                       Step first, Body &body) {
    CUVEC_PRAGMA(unroll 1)
    for (unsigned passed = crew.own_rank() / lanes;;
         passed = crew.size / lanes) {
      CUVEC_PRAGMA(unroll 1)
      for (; passed != 0; --passed)
        left &= left - 1;
      const unsigned next =
          lowest_bit_of(left) * lanes + crew.own_rank() % lanes;
      if (left == 0 || next >= count)
        return;
      Run::run_plain(any.from(first + next), body);
    }
  }
  static CUVEC_DEVICE_FN unsigned lowest_bit_of(unsigned bits) {
#ifdef CUVEC_PTX
    return unsigned(__ffs(int(bits)) - 1);
#else
    unsigned place = 0;
    for (; place != 31 && (bits >> place & 1) == 0;)
      ++place;
    return place;
#endif
  }

  /// For many, which take turns.
  template <class Place, class Body>
  static CUVEC_DEVICE_FN void run_narrow(const Crew &crew, unsigned left,
                                         unsigned count, Place at, Body &body) {
    constexpr int batch = int(least(lanes, 4));
    constexpr unsigned step = can_hold && Run::can_batch ? batch : 1;
    CUVEC_PRAGMA(unroll 1)
    for (unsigned next = crew.own_rank(); next < count;) {
      const unsigned last = next + (step - 1) * crew.size;
      if (step > 1 && last < count && left == ~0u) {
        Run::template run_batch<batch>(at, crew.size, body);
        next = last + crew.size;
        continue;
      }
      if ((left >> next / lanes % 32 & 1) != 0)
        Run::run_plain(at, body);
      next += crew.size;
      at.advance(crew.size);
    }
  }

  template <class Int, class Step>
  static CUVEC_DEVICE_FN AtIndex<Int> chunk_of(AtIndex<Int>, Step chunk) {
    return {Int(chunk * lanes & Step(-1) / 2)};
  }
  template <class Index3, class Extent3>
  static CUVEC_DEVICE_FN AtThread<Index3, Extent3>
  chunk_of(AtThread<Index3, Extent3> any, unsigned chunk) {
    const unsigned threads = count_threads_x(), chunks = threads / lanes;
    CUVEC_ASSUME(threads % lanes == 0);
    return {chunk % chunks * lanes, chunk / chunks, any.all_blocks};
  }
};

template <Options Opts, bool Strides, class End, class Body, class Int,
          class... Cursors>
CUVEC_DEVICE_FN void widen_indices(Size old_threads, End limit, Body &body,
                                   void (Body::*)(Int, Cursors...) const) {
  const Size below = detail::count_below(Int(0), limit);
  Widen<Opts, Cursors...>::template share<Strides, Int>(
      old_threads, Strides ? below : least(below, old_threads), body);
}

/// A grid that has not shrunk is small, and has no instruction to spare.
template <Options Opts, class End, class Body, class Int, class... Cursors>
CUVEC_DEVICE_FN void widen_grid(unsigned old_blocks, End limit, Body &body,
                                void (Body::*call)(Int, Cursors...) const) {
  if (old_blocks != count_blocks_x())
    return detail::widen_indices<Opts, false>(
        Size(old_blocks) * count_threads_x(), limit, body, call);
  const Size index = Size(own_block_x()) * count_threads_x() + own_thread_x();
  if (index < detail::count_below(Int(0), limit))
    Probes<Opts, Cursors...>::run_plain(AtIndex<Int>{Int(index)}, body);
}

template <Options Opts, class End, class Body, class Int, class... Cursors>
CUVEC_DEVICE_FN void widen_by_rank(unsigned old_blocks, End limit, Body &body,
                                   void (Body::*call)(Int, Cursors...) const) {
  const unsigned rows = count_threads_y() * count_threads_z();
  if (rows == 1 && count_blocks_y() == 1 && count_blocks_z() == 1)
    return detail::widen_grid<Opts>(old_blocks, limit, body, call);
  const Size plane = Size(own_block_z()) * count_blocks_y() + own_block_y(),
             row = own_thread_z() * count_threads_y() + own_thread_y();
  CUVEC_PRAGMA(unroll 1)
  for (unsigned block = own_block_x(); block < old_blocks;
       block += count_blocks_x()) {
    const Size rank =
        ((plane * old_blocks + block) * rows + row) * count_threads_x() +
        own_thread_x();
    if (rank < detail::count_below(Int(0), limit))
      Probes<Opts, Cursors...>::run_plain(AtIndex<Int>{Int(rank)}, body);
  }
}

// The second is for a body that changes its own copies of what it captures.
#define CUVEC_WIDEN_THREADS(qualifier)                                         \
  template <Options Opts, class Body, class Index3, class Extent3,             \
            class... Cursors>                                                  \
  CUVEC_DEVICE_FN void widen_threads(                                          \
      Grid grid, Body &body,                                                   \
      void (Body::*)(Index3, Index3, Extent3, Cursors...) qualifier) {         \
    Widen<Opts, Cursors...>::template stand_in<AtThread<Index3, Extent3>>(     \
        grid.all_blocks.x, body);                                              \
  }
CUVEC_WIDEN_THREADS(const)
CUVEC_WIDEN_THREADS()
#undef CUVEC_WIDEN_THREADS

} // namespace detail

// A body may run more than once for an index, so all that it stores must go
// through its cursors. `in_place` says that it reads all that it gives to
// `Reads` before its first store.

/// Calls `body(i, cursors...)` for each thread `i` that `grid` has along x, if
/// that is below `limit`.
template <Options Opts = none, class End, class Body>
CUVEC_DEVICE_FN void widen(Grid grid, End limit, Body body) {
  detail::widen_grid<Opts>(grid.all_blocks.x, limit, body, &Body::operator());
}

/// The same for the `thread_rank()` of each thread in all of `grid`.
template <Options Opts = none, class End, class Body>
CUVEC_DEVICE_FN void widen_ranks(Grid grid, End limit, Body body) {
  detail::widen_by_rank<Opts>(grid.all_blocks.x, limit, body,
                              &Body::operator());
}

/// Calls `body(threadIdx, blockIdx, gridDim, cursors...)` for each thread of
/// `grid`.
template <Options Opts = none, class Body>
CUVEC_DEVICE_FN void widen(Grid grid, Body body) {
  detail::widen_threads<Opts>(grid, body, &Body::operator());
}

/// Calls `body(i, cursors...)` for each `i` below `limit`, in any order.
template <Options Opts = none, class End, class Body>
CUVEC_DEVICE_FN void widen_loop(End limit, Body body) {
  detail::widen_indices<Opts, false>(unbounded, limit, body, &Body::operator());
}

/// The same, but the indices that a grid-stride loop over `grid` gives to one
/// thread keep their order.
template <Options Opts = none, class End, class Body>
CUVEC_DEVICE_FN void widen_loop(Grid grid, End limit, Body body) {
  detail::widen_indices<Opts, true>(detail::Size(grid.all_blocks.x) *
                                        detail::count_threads_x(),
                                    limit, body, &Body::operator());
}

} // namespace cuvec
#endif
