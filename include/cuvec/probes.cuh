// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Probes: running a body with cursors for several lanes at once -----===//

namespace cuvec {
namespace detail {

/// Lets a thread decide by itself whether its chunk is wide.
template <Options Opts> struct OwnChunk {
  static CUVEC_FN bool agrees(bool holds) { return holds; }

  /// The last claim is none.
  template <int Many>
  static CUVEC_FN bool are_apart(const Claim (&claims)[Many]) {
    bool all_are = true;
    CUVEC_PRAGMA(unroll)
    for (int a = 0; a != Many - 1; ++a) {
      CUVEC_PRAGMA(unroll)
      for (int b = 0; b != Many - 1; ++b)
        if (b < a && (claims[a].is_written || claims[b].is_written) &&
            claims[a].is_used && claims[b].is_used &&
            (!has(Opts, in_place) ||
             (claims[a].may_be_written && claims[b].may_be_written)))
          all_are &= claims[a].range.is_apart(claims[b].range);
    }
    return all_are;
  }
};

/// Calls `at(body, lane, cursors...)` for the lanes of one chunk. First each
/// lane is a probe, which stores nothing. The compiler keeps of it only the
/// addresses, and those decide whether the lanes run on registers.
template <Options Opts, class... Cursors> struct Probes {
  static constexpr int most = int(least(most_lanes, Cursors::State::lanes...));
  template <int Lane>
  using CanHold = Flag<all_of(Lane > 1, !has(Opts, in_memory),
                              Cursors::State::suits(Lane)...)>;

  template <class Place, class Body>
  static CUVEC_FN void run_plain(const Place &at, Body &body) {
    run_lanes<1>(Pass::Plain, at, body, typename Cursors::State()...);
  }

  /// Returns whether it ran the lanes. If not, it has changed nothing.
  template <int Lane, class Judge = OwnChunk<Opts>, class Place, class Body>
  static CUVEC_FN bool try_wide(const Place &at, Body &body) {
    // Past this test the compiler knows how the body's conditions come out, so
    // the probes that follow have no choices left in them.
    const bool is_covered = covers<Lane>(Flag<has(Opts, conditional)>(), at,
                                         body, typename Cursors::State()...);
    return (!has(Opts, conditional) || Judge::agrees(is_covered)) &&
           is_covered &&
           try_with<Lane, Judge>(at, body, typename Cursors::State()...);
  }

  /// Whether stores may wait without a guard, as those of different threads.
  static constexpr bool can_batch =
      has(Opts, linear) && !all_of(!Cursors::State::defers...) &&
      (has(Opts, apart) || sizeof...(Cursors) == 1 ||
       (has(Opts, in_place) && sum_of(Cursors::State::stores...) == 1));

  /// Runs Len places that are `stride` apart, so that their loads go together.
  template <int Len, class Place, class Body>
  static CUVEC_FN void run_batch(Place &at, unsigned stride, Body &body) {
    batch_with<Len>(at, stride, body, typename Cursors::State()...);
  }

private:
  template <int Lane, class Place, class Body, class... States>
  static CUVEC_FN void run_lanes(Pass pass, const Place &at, Body &body,
                                 States &&...states) {
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Lane; ++k)
      at(body, k, Cursors(states, Turn{pass, k, Lane, false})...);
  }

  CUVEC_CALLS_USER_CODE
  template <int Lane, class Judge, class... States>
  static CUVEC_FN bool are_apart(const States &...states) {
    Claim claims[sum_of(States::claims...) + 1], *next = claims;
    CUVEC_EACH(states.template claim<Lane>(next));
    return Judge::are_apart(claims);
  }

  CUVEC_CALLS_USER_CODE
  template <int Lane, class Judge, class Place, class Body, class... States>
  static CUVEC_FN bool probe(const Place &at, Body &body, States &...states) {
    at(body, 0, Cursors(states, Turn{Pass::Probe, 0, Lane, false})...);
    if (!Judge::agrees(all_of(states.may_go_on()...)))
      return false;
    CUVEC_EACH(states.go_on());
    CUVEC_PRAGMA(unroll)
    for (int k = 1; k != Lane; ++k)
      at(body, k,
         Cursors(states, Turn{Pass::Probe, k, Lane,
                              has(Opts, linear) && k != Lane - 1})...);
    return true;
  }

  template <int Lane, class Place, class Body, class... States>
  static CUVEC_FN bool covers(Flag<true>, const Place &at, Body &body,
                              States &&...states) {
    // With no exit between the lanes, a division that no condition uses is
    // dead.
    run_lanes<Lane>(Pass::Probe, at, body, states...);
    return all_of(states.template is_covered<Lane>()...);
  }
  template <int, class Place, class Body, class... States>
  static CUVEC_FN bool covers(Flag<false>, const Place &, Body &,
                              States &&...) {
    return true;
  }

  template <int Lane, class Judge, class Place, class Body, class... States>
  static CUVEC_FN bool try_with(const Place &at, Body &body,
                                States &&...states) {
    if (!probe<Lane, Judge>(at, body, states...) ||
        !Judge::agrees(all_of(states.template is_ready<Lane>()...)) ||
        !(has(Opts, apart) || Judge::agrees(are_apart<Lane, Judge>(states...))))
      return false;
    CUVEC_ON_WIDE_ACCESS();
    CUVEC_EACH(states.template load<Lane>());
    run_lanes<Lane>(Pass::Wide, at, body, states...);
    CUVEC_EACH(states.template store<Lane>());
    return true;
  }

  template <int Len, class Place, class Body, class... States>
  static CUVEC_FN void batch_with(Place &at, unsigned stride, Body &body,
                                  States &&...states) {
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != Len; ++k, at.advance(stride))
      at(body, 0, Cursors(states, Turn{Pass::Batch, k, 1, false})...);
    CUVEC_EACH(states.template flush<Len>());
  }
};

/// The place of a body whose first parameter is an index.
template <class Int> struct AtIndex {
  Int index;

  template <class Step> CUVEC_FN AtIndex from(Step first) const {
    return {Int(first)};
  }
  CUVEC_FN void advance(unsigned by) { index = Int(Size(index) + by); }
  CUVEC_CALLS_USER_CODE
  template <class Body, class... Cursors>
  CUVEC_FN void operator()(Body body, int lane, Cursors... cursors) const {
    body(Int(index + Int(lane)), cursors...);
  }
};

template <Options Opts, int Lane, class Body, class Int, class... Cursors>
CUVEC_FN void run_short(Body &body, void (Body::*)(Int, Cursors...) const) {
  using Run = Probes<Opts, Cursors...>;
  constexpr int chunk = int(least(low_bit(Lane | most_lanes), Run::most));
  CUVEC_PRAGMA(unroll)
  for (int first = 0; first < Lane; first += chunk) {
    if (Same<typename Run::template CanHold<chunk>, Flag<true>>::value &&
        Run::template try_wide<chunk>(AtIndex<Int>{Int(first)}, body))
      continue;
    CUVEC_PRAGMA(unroll)
    for (int k = 0; k != chunk; ++k)
      Run::run_plain(AtIndex<Int>{Int(first + k)}, body);
  }
}

} // namespace detail

/// Calls `body(k, cursors...)` for each `k` below Lane, in order.
template <int Lane, Options Opts = none, class Body>
CUVEC_FN void for_lanes(Body body) {
  detail::run_short<Opts, Lane>(body, &Body::operator());
}

} // namespace cuvec
