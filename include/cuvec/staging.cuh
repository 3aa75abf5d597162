// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Staging: a body on register copies of its operands ----------------===//

namespace cuvec {
namespace detail {

template <int Int, class Op> struct Slot {
  Op operand;
};
template <int Int, class Op> CUVEC_FN const Op &get(const Slot<Int, Op> &slot) {
  return slot.operand;
}
template <class... Slots> struct SlotList {};

/// The base of Stage: its operands, their guard, and one run of a body. Each
/// kind of loop is a layer over this, and finds the operands in `Slots`.
template <Options Opts, int Others, class Indices, class... Ops> struct Staging;
template <Options Opts, int Others, int... Is, class... Ops>
struct Staging<Opts, Others, Sequence<Is...>, Ops...>
    : private OnePolicy<Opts>, protected Slot<Is, Ops>... {
  using Slots = SlotList<Slot<Is, Ops>...>;
  CUVEC_FN explicit Staging(Ops... operands)
      : Slot<Is, Ops>{operands}..., others() {}

  /// Calls `body(pointers...)` once.
  CUVEC_CALLS_USER_CODE
  template <class Body> CUVEC_FN void run(Body body) const {
    if (!run_wide(body, CanHold()))
      body(detail::get<Is>(*this).p...);
  }

protected:
  using CanHold = Flag<all_of(!has(Opts, in_memory), Ops::movable...)>;
  static constexpr bool has_others = Others > 0;
  Range others[Others > 0 ? Others : 1];

  /// Whether the elements from `first` on can be held, in chunks from `from`
  /// on.
  template <int Lane, class Int>
  CUVEC_FN bool can_stage(Int first, Int from, Size count) const {
    return all_of(detail::get<Is>(*this).template fits<Lane>(first, from,
                                                             count)...) &&
           are_apart(first, count);
  }

private:
  template <class Int> CUVEC_FN bool are_apart(Int first, Size count) const {
    const Range ranges[] = {detail::get<Is>(*this).range(first, count)...};
    const bool written[] = {Ops::written...}, row[] = {Ops::row...},
               used[] = {detail::get<Is>(*this).is_used()...};
    const size_t sizes[] = {Ops::item_bytes...};
    bool all_are = true;
    CUVEC_PRAGMA(unroll)
    for (size_t a = 0; a != sizeof...(Ops); ++a) {
      CUVEC_PRAGMA(unroll)
      for (size_t b = 0; b != sizeof...(Ops); ++b)
        if (b < a && (written[a] || written[b]) && used[a] && used[b])
          all_are &=
              ranges[a].is_apart(ranges[b]) ||
              (has(Opts, in_place) && row[a] && row[b] &&
               sizes[a] == sizes[b] && ranges[a].begin == ranges[b].begin);
      CUVEC_PRAGMA(unroll)
      for (int b = 0; b != Others; ++b)
        all_are &= ranges[a].is_apart(others[b]);
    }
    return has(Opts, apart) || detail::guard<Opts>(all_are, disjoint);
  }
  template <class Body> CUVEC_FN bool run_wide(Body &, Flag<false>) const {
    return false;
  }
  template <class Body> CUVEC_FN bool run_wide(Body &body, Flag<true>) const {
    if (can_stage<1>(0, 0, 1))
      run_held(true, body, detail::get<Is>(*this).template hold<1>()...);
    // Narrow loads still gain by going out before the stores.
    else if (all_of(detail::get<Is>(*this).is_unbroken()...) && are_apart(0, 1))
      run_held(false, body, detail::get<Is>(*this).template hold<1>()...);
    else
      return false;
    return true;
  }
  CUVEC_CALLS_USER_CODE
  template <class Body, class... Held>
  static CUVEC_FN void run_held(bool is_wide, Body &body, Held &&...held) {
    if (is_wide)
      CUVEC_ON_WIDE_ACCESS();
    CUVEC_EACH(held.load_fixed(is_wide));
    body(held.view()...);
    CUVEC_EACH(held.store_fixed(is_wide));
  }
};

/// How many of `first`, `first + 1`, ... are below `last`.
template <class Int, class End> CUVEC_FN Size count_below(Int first, End last) {
  using Common = decltype(first + last);
  // Another instantiation may give `last` a fraction.
  return Common(first) < Common(last)
             ? Size(Common(last)) +
                   (Common(Size(Common(last))) < Common(last)) -
                   Size(Common(first))
             : 0;
}

/// Runs `body` on the Lane elements from `index` on, in order.
CUVEC_CALLS_USER_CODE
template <int Lane, class Int, class Body, class... Held>
CUVEC_FN void run_chunk(Int index, Body &body, Held &&...held) {
  CUVEC_ON_WIDE_ACCESS();
  CUVEC_EACH(held.template load<true, Lane>(index));
  CUVEC_PRAGMA(unroll)
  for (int k = 0; k != Lane; ++k)
    body(Int(index + Int(k)), held.lane(k)...);
  CUVEC_EACH(held.template store<true, Lane>(index));
}

} // namespace detail
} // namespace cuvec
