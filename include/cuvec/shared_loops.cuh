// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Shared loops: each thread takes every so many indices -------------===//

namespace cuvec {
namespace detail {

template <class Item> struct Integer {
  static constexpr bool value = Item(1) / Item(2) == Item(0);
};

template <class End> struct AfterFirst {
  End last;
};
template <class End> struct Reread {
  const End *last;
  CUVEC_FN operator End() const { return *last; } // NOLINT: it is a number.
};

template <class End> struct IsReread : Flag<false> {};
template <class End> struct IsReread<Reread<End>> : Flag<true> {};

/// The layer of Stage for `for (j = first; j < last; j += step)`.
template <class Base, class = typename Base::Slots> struct SharedLoops;
template <class Base, int... Is, class... Ops>
struct SharedLoops<Base, SlotList<Slot<Is, Ops>...>> : Base {
  CUVEC_FN explicit SharedLoops(Ops... operands) : Base(operands...) {}

  /// Calls `body(j, elements...)` for each `j` of the loop, in order. The loads
  /// of several iterations are issued together.
  template <class Int, class End, class Step, class Body>
  CUVEC_FN void for_every(Int first, End last, Step step, Body body) const {
    run_all(Alone(), first, last, step, body, IsFast<Int, End, Step>());
  }
  /// The same, but the threads of `team` may trade indices, so that each has
  /// neighbouring ones. Rows may then start and end anywhere.
  template <class Team, class Int, class End, class Step, class Body>
  CUVEC_FN void share(Team team, Int first, End last, Step step,
                      Body body) const {
    run_all(team, first, last, step, body, IsFast<Int, End, Step>());
  }
  template <class Int, class End, class Step, class Body>
  CUVEC_FN void for_every(Int first, AfterFirst<End> bound, Step step,
                          Body body) const {
    for_every(run_stray(first, bound.last, step, body), bound.last, step, body);
  }
  template <class Team, class Int, class End, class Step, class Body>
  CUVEC_FN void share(Team team, Int first, AfterFirst<End> bound, Step step,
                      Body body) const {
    if (detail::is_below(first, bound.last))
      share(team, first, bound.last, step, body);
    else
      run_plain(run_stray(first, bound.last, step, body), bound.last, step,
                body);
  }

private:
  /// Runs the first index of a `do` if it is beyond the bound. A team with such
  /// a thread has too few indices to trade.
  template <class Int, class End, class Step, class Body>
  CUVEC_FN Int run_stray(Int first, End last, Step step, Body &body) const {
    using Sum = decltype(first + step);
    if (detail::is_below(first, last))
      return first;
    run_one(first, body);
    return Int(Sum(first) + Sum(step));
  }
  template <class Int, class End, class Step>
  using IsFast = Flag<Same<typename Base::CanHold, Flag<true>>::value &&
                      sizeof(Int) >= 4 &&
                      Integer<decltype(Int() + End() + Step())>::value>;
  static constexpr int loaded = int(sum_of((Ops::staged && Ops::read)...));
  static constexpr bool stores = !all_of(!Ops::written...);
  /// Whether a few iterations' loads can go out together, whatever the
  /// pointers.
  static constexpr bool is_unguarded =
      !stores && !Base::has_others && loaded <= 4;
  /// A loop that stores and needs no value from other threads is likely to be
  /// all of its kernel. Any other is one pass of several, often over cached
  /// rows, where a register more than 32 costs more than a load in flight
  /// gains.
  /// The tool's findings repeat the rule for `chunk`.
  template <class Team> struct Tuning {
    static constexpr bool is_map =
        stores && Team::regroups && Team::is_proved && !Base::has_others;
    static constexpr int word =
        int(least((Ops::staged ? Ops::per_word : 16)...));
    static constexpr int chunk =
        !is_map && sum_of(Ops::staged...) >= 4 && word > 2 ? word / 2 : word;
    static constexpr unsigned bytes =
        unsigned(sum_of((Ops::staged ? Ops::item_bytes : 0)...));
    /// The most and the fewest iterations whose loads are issued together.
    static constexpr int batch = !stores && bytes <= 8                   ? 8
                                 : loaded <= (is_map || !stores ? 4 : 2) ? 4
                                                                         : 2;
    static constexpr int least_batch =
        !stores && loaded <= 1 && batch == 8 ? 4 : 2;
    static constexpr bool has_batches =
        is_map || !stores || !Team::regroups || loaded <= 2;
    /// A loop with no more iterations has no instruction to spare for a guard.
    static constexpr unsigned few = is_map ? 1 : 3;
  };

  template <class Int, class End, class Step, class Body>
  CUVEC_FN void run_plain(Int first, End last, Step step, Body &body) const {
    using Sum = decltype(first + step);
    CUVEC_PRAGMA(unroll 1)
    for (Int j = first; detail::is_below(j, last); j = Int(Sum(j) + Sum(step)))
      run_one(j, body);
  }
  template <class Int, class Body>
  CUVEC_FN void run_one(Int j, Body &body) const {
    detail::run_single(j, body, OneLane<Ops>(detail::get<Is>(*this))...);
  }

  template <class Team, class Int, class End, class Step, class Body>
  CUVEC_FN void run_all(const Team &, Int first, End last, Step step,
                        Body &body, Flag<false>) const {
    run_plain(first, last, step, body);
  }
  template <class Team, class Int, class End, class Step, class Body>
  CUVEC_FN void run_all(const Team &team, Int first, End last, Step step,
                        Body &body, Flag<true>) const {
    // A warp sees that a thread has left, and trades no indices then.
    if (!IsReread<End>::value && !Team::is_proved) {
      if (!detail::is_below(first, last))
        return;
      // A single index feels each instruction ahead of its load.
      const Int second = detail::after(first, step, 1);
      if (!detail::is_below(second, last))
        return run_one(first, body);
      const Int third = detail::after(first, step, 2),
                fourth = detail::after(first, step, 3);
      if (is_unguarded && !detail::is_below(third, last))
        return detail::run_short<2>(first, step, true, body,
                                    Lanes<Ops, 2>(detail::get<Is>(*this))...);
      if (is_unguarded &&
          !detail::is_below(detail::after(first, step, 4), last))
        return detail::run_short<4>(first, step, detail::is_below(fourth, last),
                                    body,
                                    Lanes<Ops, 4>(detail::get<Is>(*this))...);
    }
    run_plain(run_staged(team, first, last, step, body), last, step, body);
  }
  /// Returns the first index that is left to this thread. Each test gives the
  /// same in all threads of a team that runs the loop alike.
  CUVEC_CALLS_USER_CODE
  template <class Team, class Int, class End, class Step, class Body>
  CUVEC_FN Int run_staged(Team team, Int first, End last, Step step,
                          Body &body) const {
    using Wide = typename Unsigned<sizeof(Int() + End() + Step()) == 4>::Type;
    constexpr Wide widest = 1u << 25, most = (1u << 31) - widest,
                   highest = sizeof(Int) == 4 ? most : ~Wide(0) / 4;
    using Tuned = Tuning<Team>;
    constexpr int batch = Tuned::batch;
    const unsigned stride = unsigned(step);
    const Int from =
        Int(Wide(first) - (Team::is_proved ? team.own_rank(stride) : 0));
    // A map of two or three trips gains only while it waits for DRAM.
    const unsigned few = Tuned::is_map && team.fits_cache(stride, Tuned::bytes)
                             ? 3
                         : Tuned::has_batches || Team::is_proved
                             ? Tuned::few
                             : team.template too_few<Tuned::chunk>(stores);
    if (Wide(last) - Wide(from) <= few * Wide(step))
      return first;
    const Int base = Int(Wide(first) - team.own_rank(stride));
    const Wide all = Wide(last) - Wide(base);
    if (Wide(step) - 1 >= widest || Wide(last) > highest ||
        Wide(base) >= Wide(last) || all > most ||
        !this->template can_stage<1>(base, base, all))
      return first;
    // From here on, offsets from the team's first index have 32 bits.
    unsigned at = team.own_rank(stride);
    const unsigned count = unsigned(all);
    const Flag<Team::regroups && (Tuned::chunk > 1)> has_chunks{};
    if (open_chunks(team, base, count, stride, has_chunks)) {
      run_chunks(team, base, at, count, stride, body, has_chunks);
    } else if (Tuned::has_batches) {
      CUVEC_PRAGMA(unroll 1)
      while (at + (batch - 1) * stride < count)
        run_batch<batch>(base, at, stride, body);
      if (batch > 4 && at + 3 * stride < count)
        run_batch<4>(base, at, stride, body);
      if (batch > 2 && Tuned::least_batch == 2 && at + stride < count)
        run_batch<2>(base, at, stride, body);
    }
    return Int(base + Int(at));
  }

  /// Runs the thread's next Len offsets from `at`.
  template <int Len, class Int, class Body>
  CUVEC_FN void run_batch(Int base, unsigned &at, unsigned stride,
                          Body &body) const {
    CUVEC_ON_WIDE_ACCESS();
    detail::run_batch<Len>(Int(base + Int(at)), Int(stride), body,
                           Lanes<Ops, Len>(detail::get<Is>(*this))...);
    at += Len * stride;
  }

  template <class Team, class Int>
  CUVEC_FN bool open_chunks(Team &, Int, unsigned, unsigned,
                            Flag<false>) const {
    return false;
  }
  template <class Team, class Int, class Body>
  CUVEC_FN void run_chunks(Team &, Int, unsigned &, unsigned, unsigned, Body &,
                           Flag<false>) const {}
  CUVEC_CALLS_USER_CODE
  template <class Team, class Int>
  CUVEC_FN bool open_chunks(Team &team, Int base, unsigned count,
                            unsigned stride, Flag<true>) const {
    constexpr int chunk = Tuning<Team>::chunk;
    if (count <= team.template too_few<chunk>(stores) * stride)
      return false;
    // Single steps lead up to the first row's first aligned element. They shift
    // the team's stretches, which only a team that has all indices can allow.
    const unsigned lead =
        detail::get<0>(*this).template steps_to_word<chunk>(base);
    const unsigned members = team.members(stride);
    return team.template open<chunk>(
        members >= unsigned(chunk) && (lead == 0 || members == stride) &&
            all_of(detail::get<Is>(*this).template fits<chunk>(
                base, Int(base + Int(lead)), count)...),
        base, count, stride);
  }
  /// Moves `own` from the thread's first offset to the first that is left.
  CUVEC_CALLS_USER_CODE
  template <class Team, class Int, class Body>
  CUVEC_FN void run_chunks(Team &team, Int base, unsigned &own, unsigned count,
                           unsigned stride, Body &body, Flag<true>) const {
    constexpr int chunk = Tuning<Team>::chunk;
    const unsigned lead =
        detail::get<0>(*this).template steps_to_word<chunk>(base);
    // What is settled ahead of the chunks takes no register beside them. As a
    // loop it is jumped over, where an `if` would be issued under a predicate.
    CUVEC_PRAGMA(unroll 1)
    for (unsigned at = own; at < lead; at += stride)
      run_one(Int(base + Int(at)), body);
    const unsigned end = count - (count - lead) % chunk;
    own = end == count ? count : team.own_from(end, stride);
    CUVEC_PRAGMA(unroll 1)
    for (unsigned at = lead + team.template own_chunk<chunk>(stride); at < end;
         at += chunk * stride)
      run_chunk(team, Int(base + Int(at)), body,
                Lanes<Ops, chunk>(detail::get<Is>(*this))...);
    team.template close<chunk>(lead, stride);
  }
  CUVEC_CALLS_USER_CODE
  template <class Team, class Int, class Body, class... Held>
  static CUVEC_FN void run_chunk(Team &team, Int index, Body &body,
                                 Held &&...lanes) {
    CUVEC_ON_WIDE_ACCESS();
    CUVEC_EACH(lanes.load_all(index));
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Tuning<Team>::chunk; ++k) {
      team.swap(k);
      detail::run_lane(k, Int(index + Int(k)), body, lanes...);
      team.swap(k);
    }
    CUVEC_EACH(lanes.store_all(index));
  }
};

} // namespace detail

/// The bound of a `do` loop, which runs its first index in any case.
template <class End> CUVEC_FN detail::AfterFirst<End> after_first(End last) {
  return {last};
}
/// A bound in memory, which is read again for each index that runs by itself.
/// Name it in `apart_from` too.
template <class End> CUVEC_FN detail::Reread<End> reread(const End &last) {
  return {&last};
}

} // namespace cuvec
