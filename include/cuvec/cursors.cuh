// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Cursors: how the body of a widened kernel names memory ------------===//

namespace cuvec {

/// A cursor moves on by Items elements after Every lanes.
template <int Items, int Every = 1>
using Step = detail::Layout<Items, Every, 0, 0, 1>;
/// It also reads that many elements on either side, as a stencil does.
template <int Before, int After, int Items = 1>
using Window = detail::Layout<Items, 1, Before, After, 1>;
/// It follows several such lines, which `cursor[line]` tells apart.
template <int Many, class Shape = Step<1>>
using Lines = typename Shape::template Times<Many>;

namespace detail {

enum class Pass {
  Plain,
  Batch, ///< As plain, but stores wait until several elements have run.
  Probe,
  Wide
};

/// One run of a body.
struct Turn {
  Pass pass;
  int lane, lanes;
  /// A promise vouches for this lane's addresses.
  bool is_between;
};

template <class Item, class Shape, Options Opts, bool Read, bool Written>
class Cursor {
public:
  using State = Track<Item, Shape, Opts, Read, Written>;
  using Skippable = Cursor<Item, Shape, Opts | skippable, Read, Written>;
  CUVEC_FN Cursor(State &state, Turn turn, int line = 0)
      : state(state), turn(turn), line(line) {}

  template <class Int> CUVEC_FN Cursor operator[](Int which) const {
    return Cursor(state, turn, int(which));
  }
  /// Stands for `element`, the `tap`th of this lane's.
  template <class Given, class Int = int>
  CUVEC_FN Given &operator()(Given &element, Int tap = 0) const {
    return use(element, int(tap), Written);
  }
  /// The same, where the body only reads it.
  template <class Given, class Int = int>
  CUVEC_FN Given &peek(Given &element, Int tap = 0) const {
    return use(element, int(tap), false);
  }
  /// Stands for `__ldg(element)` or its like, with the cursor's policy.
  template <class Given, class Int = int>
  CUVEC_FN BareOf<Given> load(Given *element, Int tap = 0) const {
    return turn.pass <= Pass::Batch ? cuvec::load<Opts>(element)
                                    : use(*element, int(tap), false);
  }

private:
  using Held = typename State::Held;
  State &state;
  const Turn turn;
  const int line;

  template <class Given>
  CUVEC_FN Given &use(Given &element, int tap, bool writes) const {
    static_assert(Same<const volatile Given, const volatile Item>::value,
                  "cuvec: a cursor is for another type of element");
    const Held *const real =
        reinterpret_cast<const Held *>(&const_cast<const char &>(
            reinterpret_cast<const volatile char &>(element)));
    if (turn.pass == Pass::Batch && State::defers && tap == 0 && line == 0)
      return reinterpret_cast<Given &>(
          state.lines[0].defer(real, turn.lane, Read, writes));
    if (turn.pass <= Pass::Batch)
      return element;
    const bool has_line = unsigned(line) < unsigned(Shape::lines);
    auto &own = state.lines[has_line ? line : 0];
    Held &held =
        (turn.pass == Pass::Probe ? own.scrap
                                  : own.pack)[own.slot(turn.lane, tap)];
    if (turn.pass == Pass::Probe) {
      own.note(real, turn.lane, tap, writes,
               !turn.is_between || Shape::items == 0 || Shape::every != 1);
      own.is_steady &= has_line;
      if (!writes)
        return element;
      if (Read)
        Run<Held, 1, none>::Narrow::load(real, &held);
    }
    return reinterpret_cast<Given &>(held);
  }
};

template <class Int> struct Parts {
  Int quotient, remainder;
};

/// A divisor that the lanes are likely to share.
template <class Divisor> struct Shared {
  Divisor value;
  Division &first;
  Turn turn;
  /// 0 for a division that each lane makes by itself.
  unsigned reach;

  template <class Int, class Left> CUVEC_FN Parts<Int> divide(Left left) const {
    using Bits = typename Unsigned<sizeof(Int) <= 4>::Type;
    constexpr int type =
        Int(-1) > Int(0) ? int(sizeof(Int)) : -int(sizeof(Int));
    constexpr bool is_short = sizeof(Left) <= 4;
    const Int dividend = Int(left), divisor = Int(value);
    if (reach == 0)
      return {Int(dividend / divisor), Int(dividend % divisor)};
    // nvcc folds this difference only in the width that the dividends have.
    const Bits offset = is_short && first.is_short
                            ? unsigned(left) - unsigned(first.dividend)
                            : Bits(dividend) - Bits(first.dividend);
    if (turn.pass == Pass::Wide ||
        (first.type == type && first.holds &&
         Bits(divisor) == Bits(first.divisor) && offset < reach))
      return {Int(first.quotient), Int(Bits(first.remainder) + offset)};

    const Parts<Int> parts = {Int(dividend / divisor), Int(dividend % divisor)};
    if (turn.pass == Pass::Probe && turn.lane == 0 && first.type == 0) {
      first.type = type;
      first.dividend = Bits(dividend);
      first.divisor = Bits(divisor);
      first.quotient = Bits(parts.quotient);
      first.remainder = Bits(parts.remainder);
      first.is_short = is_short;
      first.holds = (Bits(dividend) | Bits(divisor)) < Bits(-1) / 2 - reach &&
                    (!is_short || Bits(dividend) < ~0u / 2 - reach) &&
                    Bits(parts.remainder) + reach <= Bits(divisor);
    } else {
      first.is_steady = false;
    }
    return parts;
  }
};

// These are for built-in integers; no other instantiation gets here.
template <class Int, class Divisor>
CUVEC_FN auto operator/(Int left, Shared<Divisor> right)
    -> decltype(left / right.value) {
  return right.template divide<decltype(left / right.value)>(left).quotient;
}
template <class Int, class Divisor>
CUVEC_FN auto operator%(Int left, Shared<Divisor> right)
    -> decltype(left % right.value) {
  return right.template divide<decltype(left % right.value)>(left).remainder;
}
// These win over a program's `template <class Vec> operator/(int, Vec)`.
#define CUVEC_DIVIDES(Int)                                                     \
  template <class Divisor>                                                     \
  CUVEC_FN auto operator/(Int left, Shared<Divisor> right)                     \
      ->decltype(left / right.value) {                                         \
    return detail::operator/ <Int, Divisor>(left, right);                      \
  }                                                                            \
  template <class Divisor>                                                     \
  CUVEC_FN auto operator%(Int left, Shared<Divisor> right)                     \
      ->decltype(left % right.value) {                                         \
    return detail::operator% <Int, Divisor>(left, right);                      \
  }
CUVEC_DIVIDES(int)
CUVEC_DIVIDES(unsigned)
CUVEC_DIVIDES(long)
CUVEC_DIVIDES(unsigned long)
CUVEC_DIVIDES(long long)
CUVEC_DIVIDES(unsigned long long)
#undef CUVEC_DIVIDES
template <class Int, class Divisor>
CUVEC_FN Int &operator/=(Int &left, Shared<Divisor> right) {
  return left = Int(left / right);
}
template <class Int, class Divisor>
CUVEC_FN Int &operator%=(Int &left, Shared<Divisor> right) {
  return left = Int(left % right);
}

} // namespace detail

// The parameters of a body. It must assign all of an element that it gives to
// `Writes` or `Updates`, and must not read one that it gives to `Writes`.
template <class Item, class Shape = Step<1>, Options Opts = none>
using Reads = detail::Cursor<Item, Shape, Opts, true, false>;
template <class Item, class Shape = Step<1>, Options Opts = none>
using Writes = detail::Cursor<Item, Shape, Opts, false, true>;
template <class Item, class Shape = Step<1>, Options Opts = none>
using Updates = detail::Cursor<Item, Shape, Opts, true, true>;
/// A chunk may be wide although it does not use this one.
template <class Cursor> using Optional = typename Cursor::Skippable;

/// `i / by(n)` and `i % by(n)` divide once for all lanes, if `i` goes up by at
/// most Items from one to the next.
template <int Items = 1> class Divides {
public:
  using State = detail::Division;
  CUVEC_FN Divides(State &state, detail::Turn turn)
      : state(state), turn(turn) {}

  template <class Int> CUVEC_FN detail::Shared<Int> operator()(Int by) const {
    return {by, state, turn, unsigned(turn.lanes * Items)};
  }

private:
  State &state;
  const detail::Turn turn;
};

/// The same for only the first Uses of it in a run of the body: those of the
/// first trip of a loop that goes on with the quotient.
template <int Uses, int Items = 1> class DividesFirst {
public:
  using State = detail::Division;
  CUVEC_FN DividesFirst(State &state, detail::Turn turn) : all(state, turn) {}

  template <class Int> CUVEC_FN detail::Shared<Int> operator()(Int by) {
    detail::Shared<Int> divisor = all(by);
    if (used == Uses)
      divisor.reach = 0;
    else
      ++used;
    return divisor;
  }

private:
  Divides<Items> all;
  int used = 0;
};

} // namespace cuvec
