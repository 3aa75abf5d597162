// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Launchers: a lambda or a functor that is run for each chunk -------===//

namespace cuvec {
namespace detail {

/// The layer of Stage for a launcher such as `for_each(n, lambda)`.
template <class Base, class = typename Base::Slots> struct Launchers;
template <class Base, int... Is, class... Ops>
struct Launchers<Base, SlotList<Slot<Is, Ops>...>> : Base {
  CUVEC_FN explicit Launchers(Ops... operands) : Base(operands...) {}

  /// What the launcher's lambda captures.
  template <class Int, class Rows = Launchers> struct Chunks {
    Rows rows;
    /// The indices, and what to give the launcher in their place.
    Int all, count;

#ifdef CUVEC_HAS_THREADS
    /// The grid for the chunks, given that for the indices.
    template <class Dim3Type = dim3>
    CUVEC_FN Dim3Type shrink(BareOf<Dim3Type> grid) const {
      return cuvec::shrink_from<0, Dim3Type>(grid, count == all ? 1 : chunk);
    }
#endif
    /// Calls `body(i, elements...)` for each `i` of that chunk.
    template <class Index, class Body>
    CUVEC_FN void run(Index which, Body body) const {
      if (count == all)
        rows.run_one(which, body);
      else
        rows.run_many(which, unsigned(all), body);
    }
  };

  /// For the host. Each index is a chunk of its own, unless the rows are
  /// aligned and apart, and enough chunks remain to fill a GPU.
  template <class Int> CUVEC_FN Chunks<Int> chunks_of(Int all) const {
    constexpr double usual_block = 256, fewest = usual_block * CUVEC_SMALL_GRID;
    const bool is_wide = Same<typename Base::CanHold, Flag<true>>::value &&
                         all > Int(1) && double(all) >= fewest &&
                         Size(all) < ~0u / 4 &&
                         this->template can_stage<chunk>(0, 0, Size(all));
    return {*this, all, is_wide ? Int((Size(all) + chunk - 1) / chunk) : all};
  }

  CUVEC_CALLS_USER_CODE
  template <class Index, class Body>
  CUVEC_FN void run_one(Index index, Body &body) const {
    body(index, detail::get<Is>(*this).element(index)...);
  }
  template <class Index, class Body>
  CUVEC_FN void run_many(Index which, unsigned all, Body &body) const {
    run_many(unsigned(which), all, which, body, typename Base::CanHold());
  }

private:
  static constexpr int chunk = int(least(Ops::per_word...));

  template <class Index, class Body>
  CUVEC_FN void run_many(unsigned, unsigned, Index, Body &, Flag<false>) const {
  }
  template <class Index, class Body>
  CUVEC_FN void run_many(unsigned which, unsigned all, Index, Body &body,
                         Flag<true>) const {
    if (which < all / chunk)
      return detail::run_chunk<chunk>(
          Index(which * chunk), body,
          detail::get<Is>(*this).template hold<chunk>()...);
    CUVEC_PRAGMA(unroll 1)
    for (unsigned index = which * chunk; index < all; ++index)
      run_one(Index(index), body);
  }
};

} // namespace detail

/// It has no functions, which a launcher's name might otherwise find.
namespace functors {

/// What a functor's `cuvec_run` is given: one index, or one chunk of `all`.
template <class Index> struct OneIndex {
  Index index;
  template <class Rows, class Body>
  CUVEC_FN void run(const Rows &rows, Body body) const {
    rows.run_one(index, body);
  }
};
struct OneChunk {
  int which;
  unsigned all;
  template <class Rows, class Body>
  CUVEC_FN void run(const Rows &rows, Body body) const {
    rows.run_many(which, all, body);
  }
};

/// Takes a functor's place under a launcher.
template <class Functor> struct Chunked {
  Functor functor;
  /// How many indices the chunks hold; 0 if each is a chunk of its own.
  unsigned all;

  template <class Index> CUVEC_FN void operator()(Index which) const {
    run(functor, which);
  }
  template <class Index> CUVEC_FN void operator()(Index which) {
    run(functor, which);
  }

  CUVEC_CALLS_USER_CODE
  template <class Own, class Index>
  CUVEC_FN void run(Own &own, Index which) const {
    if (all == 0)
      own(which);
    else
      own.cuvec_run(OneChunk{int(which), all});
  }
};

template <class Int, class Functor> struct Chunks {
  Int count;
  Chunked<Functor> functor;
};

} // namespace functors

template <class Index>
CUVEC_FN functors::OneIndex<Index> one_index(Index index) {
  return {index};
}

/// What to give a launcher in the place of `all` and the functor, which has the
/// members `cuvec_rows()` and `cuvec_run(chunk)`.
CUVEC_CALLS_USER_CODE
template <class Int, class Functor>
CUVEC_FN functors::Chunks<Int, Functor> chunks_of(Int all,
                                                  const Functor &functor) {
  const Int count = functor.cuvec_rows().chunks_of(all).count;
  return {count, {functor, count == all ? 0 : unsigned(all)}};
}

} // namespace cuvec
