// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Rounds: a warp trades the indices of a shared loop, by probes -----===//

namespace cuvec {
namespace detail {

/// The indices of `for (j = first; j < last; j += step)`, and their iterator.
template <class Int, class End, class Step> struct Indices {
  Int index;
  End last;
  Step step;

  CUVEC_FN Indices begin() const { return *this; }
  CUVEC_FN Indices end() const { return *this; }
  CUVEC_FN Int operator*() const { return index; }
  CUVEC_FN void operator++() {
    using Sum = decltype(index + step);
    index = Int(Sum(index) + Sum(step));
  }
  CUVEC_FN bool operator!=(const Indices &) const {
    using Both = decltype(index + last);
    return Both(index) < Both(last);
  }
};

#ifdef CUVEC_HAS_WARPS
/// Lets the lanes of a warp run their chunks only if all of them can. Their
/// indices were several threads' successive ones, whose order must not matter.
template <Options Opts> struct WholeWarp {
  static CUVEC_DEVICE_FN bool agrees(bool holds) {
    return detail::in_all_lanes(holds);
  }

  template <int Many>
  static CUVEC_DEVICE_FN bool are_apart(const Claim (&claims)[Many]) {
    bool all_are = true;
    CUVEC_PRAGMA(unroll)
    for (int a = 0; a != Many - 1; ++a)
      if (claims[a].may_be_written)
        all_are &= is_alone(claims, a);
    return all_are;
  }

private:
  /// Whether the lanes' stretches of that line go up, and nothing else lies
  /// between the first and the last.
  template <int Many>
  static CUVEC_DEVICE_FN bool is_alone(const Claim (&claims)[Many], int line) {
    const Claim &own = claims[line];
    if (detail::in_all_lanes(!own.is_written))
      return true;
    const Size begin = own.range.begin, lowest = value_in_lane(begin, 0),
               before = value_in_lane(begin, (own_lane() + 31) % 32);
    const Range all = {size_t(lowest),
                       value_in_lane(begin, 31) - lowest + own.range.bytes};
    bool holds = own.is_written &
                 ((own_lane() == 0) | (before + own.range.bytes <= begin));
    CUVEC_PRAGMA(unroll)
    for (int b = 0; b != Many - 1; ++b)
      if (b != line && claims[b].is_used)
        holds &= claims[b].range.is_apart(all) ||
                 (has(Opts, in_place) && claims[b].coincides_with(own));
    return holds;
  }
};

/// A round is `lanes` successive iterations of each thread of a warp.
template <Options Opts, class Int, class... Cursors> struct Rounds {
  using Run = Probes<Opts, Cursors...>;
  using Bits = typename Unsigned<sizeof(Int) <= 4>::Type;
  static constexpr int lanes = Run::most;

  /// Leaves `at` before the first round that cannot be wide. Later ones would
  /// be likely to waste their probes too.
  template <class Team, class At, class End, class Body>
  static CUVEC_DEVICE_FN void run(Team &team, At &at, End &end, Body &body,
                                  Flag<true>) {
    Bits first = 0, step = 0;
    if (!may_last(at) || !look_ahead(at, end, first, step) ||
        !all_lanes_are_here() || !detail::in_all_lanes(team.agrees_with(0)))
      return;
    CUVEC_PRAGMA(unroll 1)
    for (bool is_whole = true; try_round(is_whole, first, step, body);) {
      CUVEC_PRAGMA(unroll)
      for (int k = 0; k != lanes; ++k)
        ++at;
      // Else nvcc keeps a counter for each index that lies ahead.
      detail::hide_origin<(__is_trivially_copyable(At) ? sizeof(At) : 0)>(
          const_cast<char *>(detail::bytes_of(at)));
      is_whole = look_ahead(at, end, first, step);
    }
    __syncwarp();
  }
  template <class Team, class At, class End, class Body>
  static CUVEC_DEVICE_FN void run(Team &, At &, End &, Body &, Flag<false>) {}

private:
  /// A quick answer for short loops, which feel each instruction.
  template <class End, class Step>
  static CUVEC_DEVICE_FN bool may_last(const Indices<Int, End, Step> &at) {
    return detail::is_below(detail::after(at.index, at.step, lanes - 1),
                            at.last);
  }
  template <class At> static CUVEC_DEVICE_FN bool may_last(const At &) {
    return true;
  }
  /// Whether this thread has a round of indices left, at equal distances.
  template <class At, class End>
  static CUVEC_DEVICE_FN bool look_ahead(At at, End &end, Bits &first,
                                         Bits &step) {
    if (!(at != end))
      return false;
    first = Bits(Int(*at));
    ++at;
    if (!(at != end))
      return false;
    step = Bits(Int(*at)) - first;
    return goes_on(at, end, first + 2 * step, step, Left<lanes - 2>());
  }
  // nvcc does not always unroll a loop with these exits.
  template <int> struct Left {};
  template <class At, class End, int Many>
  static CUVEC_DEVICE_FN bool goes_on(At &at, End &end, Bits next, Bits step,
                                      Left<Many>) {
    ++at;
    return at != end && Bits(Int(*at)) == next &&
           goes_on(at, end, next + step, step, Left<Many - 1>());
  }
  template <class At, class End>
  static CUVEC_DEVICE_FN bool goes_on(At &, End &, Bits, Bits, Left<0>) {
    return true;
  }

  template <class Body>
  static CUVEC_DEVICE_FN bool try_round(bool is_whole, Bits first, Bits step,
                                        Body &body) {
    const Bits base = first - own_lane();
    const unsigned place = own_lane() * lanes;
    const Bits chunk = base + place / 32 * step + place % 32;
    is_whole &= detail::is_same_in_lane(base, 0);
    is_whole &= detail::is_same_in_lane(step, 0);
    is_whole &= step + 31 > 62; // Else two lanes' chunks would meet.
    // The mask tells the compiler that no lane's index wraps.
    const Bits index = chunk & (Bits(-1) / 2 - (lanes - 1));
    if (!detail::in_all_lanes(is_whole & (index == chunk)))
      return false;
    __syncwarp(); // Another lane may read what this one wrote.
    return Run::template try_wide<lanes, WholeWarp<Opts>>(
        AtIndex<Int>{Int(index)}, body);
  }
};
#endif

CUVEC_CALLS_USER_CODE
template <Options Opts, class Team, class Span, class Body, class Int,
          class... Cursors>
CUVEC_FN void share_range(Team &team, Span &range, Body &body,
                          void (Body::*)(Int, Cursors...) const) {
  using Run = Probes<Opts, Cursors...>;
  auto at = range.begin();
  auto end = range.end();
#ifdef CUVEC_HAS_WARPS
  Rounds<Opts, Int, Cursors...>::run(
      team, at, end, body,
      Flag<sizeof(Int) >= 4 && Same<typename Run::template CanHold<Run::most>,
                                    Flag<true>>::value>());
#endif
  (void)team;
  for (; at != end; ++at)
    Run::run_plain(AtIndex<Int>{Int(*at)}, body);
}

} // namespace detail

/// Calls `body(j, cursors...)` as `for (j : range)` would, but the lanes of an
/// `in_warp` team may trade indices. The iterator must only compute on itself.
template <Options Opts = none, class Team, class Span, class Body>
CUVEC_FN void share(Team team, Span &&range, Body body) {
  detail::share_range<Opts>(team, range, body, &Body::operator());
}

/// The same for `for (j = first; j < last; j += step)`.
template <Options Opts = none, class Team, class Int, class End, class Step,
          class Body>
CUVEC_FN void share(Team team, Int first, End last, Step step, Body body) {
  cuvec::share<Opts>(team, detail::Indices<Int, End, Step>{first, last, step},
                     body);
}

} // namespace cuvec
