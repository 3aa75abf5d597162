// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Lanes: a row's elements at several indices of a shared loop -------===//

namespace cuvec {
namespace detail {

enum class Limit { Accesses, Loads, Staging };

/// A row of a shared loop whose accesses, loads or staging a condition limits.
template <class Op, Limit What> struct Limited : Op {
  static constexpr bool staged = What != Limit::Staging,
                        by_pointer = What != Limit::Loads;
  bool holds;

  CUVEC_FN Limited(Op row, bool condition) : Op(row), holds(condition) {}
  CUVEC_FN bool is_used() const { return What != Limit::Accesses || holds; }
  CUVEC_FN bool is_loaded() const { return holds && Op::is_loaded(); }
  template <int Lane, class Int>
  CUVEC_FN bool fits(Int first, Int from, Size count) const {
    return !is_used() ||
           Op::template fits<(staged ? Lane : 1)>(first, from, count);
  }
};

/// Registers for Len elements of a row.
template <class Op, int Len, bool InRegisters = Op::staged> struct Lanes {
  using Item = typename Op::Type;
  using Access = typename Op::template Access<Len>;
  const Op &row;
  Pack<BareOf<Item>, Len> pack;

  CUVEC_FN explicit Lanes(const Op &operand) : row(operand) {}
  template <class Int> CUVEC_FN void load_all(Int index) {
    if (row.is_loaded())
      Access::Wide::load(row.at(index), pack.items);
  }
  template <class Int> CUVEC_FN void store_all(Int index) {
    if (Op::written && row.is_used())
      Access::Wide::store(row.target(index), pack.items);
  }
  template <class Int> CUVEC_FN void load(int k, Int index) {
    if (row.is_loaded())
      Access::Narrow::load(&row.element(index), pack.items + k);
  }
  template <class Int> CUVEC_FN void store(int k, Int index) {
    if (Op::written && row.is_used())
      Access::Narrow::store(const_cast<BareOf<Item> *>(&row.element(index)),
                            pack.items + k);
  }
  template <class Int> CUVEC_FN Item &get(int k, Int, Flag<false>) {
    return pack[k];
  }
  template <class Int> CUVEC_FN Item *get(int k, Int, Flag<true>) {
    return pack.items + k;
  }
};

/// The same interface, for a row that stays in memory.
template <class Op, int Len> struct Lanes<Op, Len, false> {
  using Item = typename Op::Type;
  const Op &row;

  CUVEC_FN explicit Lanes(const Op &operand) : row(operand) {}
  template <class Int> CUVEC_FN void load_all(Int) {}
  template <class Int> CUVEC_FN void store_all(Int) {}
  template <class Int> CUVEC_FN void load(int, Int) {}
  template <class Int> CUVEC_FN void store(int, Int) {}
  template <class Int> CUVEC_FN Item &get(int, Int index, Flag<false>) {
    return row.element(index);
  }
  template <class Int> CUVEC_FN Item *get(int, Int index, Flag<true>) {
    return row.is_used() ? &row.element(index) : nullptr;
  }
};

/// One element as plain code has it. Only a helper can give it a cache policy.
template <class Op> using OneLane = Lanes<Op, 1, Op::has_policy && Op::movable>;

CUVEC_CALLS_USER_CODE
template <class Int, class Body, class... Ops, int... Len, bool... InRegisters>
CUVEC_FN void run_lane(int k, Int index, Body &body,
                       Lanes<Ops, Len, InRegisters> &...lanes) {
  body(Int(index), lanes.get(k, index, Flag<Ops::by_pointer>())...);
}

template <class Int, class Body, class... Held>
CUVEC_FN void run_single(Int index, Body &body, Held &&...lanes) {
  CUVEC_EACH(lanes.load(0, index));
  detail::run_lane(0, index, body, lanes...);
  CUVEC_EACH(lanes.store(0, index));
}

/// Runs Len indices in order, after all their loads.
template <int Len, class Int, class Body, class... Held>
CUVEC_FN void run_batch(Int first, Int stride, Body &body, Held &&...lanes) {
  CUVEC_PRAGMA(unroll)
  for (int k = 0; k != Len; ++k)
    CUVEC_EACH(lanes.load(k, Int(first + Int(k) * stride)));
  CUVEC_PRAGMA(unroll)
  for (int k = 0; k != Len; ++k) {
    const Int j = Int(first + Int(k) * stride);
    detail::run_lane(k, j, body, lanes...);
    CUVEC_EACH(lanes.store(k, j));
  }
}

template <class Int, class End> CUVEC_FN bool is_below(Int index, End last) {
  using Both = decltype(index + last);
  return Both(index) < Both(last);
}
/// A later index. It may be one that the loop never gets to, so it wraps.
template <class Int, class Step>
CUVEC_FN Int after(Int index, Step step, int steps) {
  using Wide = typename Unsigned<sizeof(Int) == 4>::Type;
  return Int(Wide(index) + Wide(step) * Wide(steps));
}

/// A batch that stores nothing, of Len indices or all but the last of them.
template <int Len, class Int, class Step, class Body, class... Held>
CUVEC_FN void run_short(Int first, Step step, bool has_last, Body &body,
                        Held &&...lanes) {
  CUVEC_ON_WIDE_ACCESS();
  CUVEC_PRAGMA(unroll)
  for (int k = 0; k != Len; ++k)
    if (k + 1 != Len || has_last)
      CUVEC_EACH(lanes.load(k, detail::after(first, step, k)));
  CUVEC_PRAGMA(unroll)
  for (int k = 0; k != Len; ++k)
    if (k + 1 != Len || has_last)
      detail::run_lane(k, detail::after(first, step, k), body, lanes...);
}

} // namespace detail

// For the rows of a shared loop. The body gets a pointer to the element of the
// first two, since it must not be touched where the code did not.

/// A row that the body accesses in each iteration if `condition` holds, and
/// else in none.
template <class Condition, class Op>
CUVEC_FN detail::Limited<Op, detail::Limit::Accesses>
only_if(Condition condition, Op row) {
  return {row, static_cast<bool>(condition)};
}
/// A row that the body accesses as it pleases. Only the overlap guard uses it.
template <class Op>
CUVEC_FN detail::Limited<Op, detail::Limit::Staging> unstaged(Op row) {
  return {row, false};
}
/// A row that the body always assigns, but reads only if `condition` holds.
template <class Condition, class Op>
CUVEC_FN detail::Limited<Op, detail::Limit::Loads> loads_if(Condition condition,
                                                            Op row) {
  return {row, static_cast<bool>(condition)};
}

} // namespace cuvec
