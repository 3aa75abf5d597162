// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Row loop: one thread walks its own elements -----------------------===//

namespace cuvec {
namespace detail {

CUVEC_FN bool whole_warp(bool holds) {
#ifdef CUVEC_PTX
  // With __all_sync, nvcc takes all the kernel's loads off the read-only path.
  unsigned all_of;
  asm("{ .reg .pred p; .reg .b32 m; activemask.b32 m; setp.ne.u32 p, %1, 0;"
      "  vote.sync.all.pred p, p, m; selp.u32 %0, 1, 0, p; }"
      : "=r"(all_of)
      : "r"(unsigned(holds)));
  return all_of != 0;
#else
  return holds;
#endif
}

/// The layer of Stage for a loop within one thread.
template <class Base, class = typename Base::Slots> struct RowLoop;
template <class Base, int... Is, class... Ops>
struct RowLoop<Base, SlotList<Slot<Is, Ops>...>> : Base {
  CUVEC_FN explicit RowLoop(Ops... operands) : Base(operands...) {}

  /// Calls `body(j, elements...)` for each `j` in `[first, last)`, in order.
  CUVEC_CALLS_USER_CODE
  template <class Int, class End, class Body>
  CUVEC_FN void for_each(Int first, End last, Body body) const {
    using Common = decltype(first + last);
    if (Common(1) / Common(2) != Common(0) ||
        !walk_wide(first, detail::count_below(first, last), body,
                   typename Base::CanHold()))
      for (Int j = first; Common(j) < Common(last); ++j)
        body(j, detail::get<Is>(*this).element(j)...);
  }

private:
  template <class Int, class Body>
  CUVEC_FN bool walk_wide(Int, Size, Body &, Flag<false>) const {
    return false;
  }
  template <class Int, class Body>
  CUVEC_FN bool walk_wide(Int first, Size count, Body &body, Flag<true>) const {
    // The smallest element sets the chunk, unless the largest would not fit.
    constexpr int chunk =
        int(least(16 / least((Ops::row ? 16 / Ops::per_word : 16)...),
                  Ops::per_chunk...));
    // A row that is written gains up to a whole cache line a step, as far as
    // 128 bytes of registers go for each direction.
    constexpr size_t loaded = sum_of(
                         (Ops::row && Ops::read ? Ops::item_bytes : 0)...),
                     stored = sum_of(
                         (Ops::row && Ops::written ? Ops::item_bytes : 0)...),
                     fitting = least(32, 128 / (loaded > stored ? loaded
                                                : stored        ? stored
                                                                : 1));
    constexpr int longest = stored == 0 || fitting < 2 * chunk
                                ? chunk
                                : int(fitting / chunk * chunk);
    // Only a chunk's words are known to be aligned.
    constexpr int line = all_of((Ops::template Access<longest>::word <=
                                 Ops::template Access<chunk>::word)...)
                             ? longest
                             : chunk;
    if (count < Size(chunk))
      return false;
    // Single steps lead up to the first operand's first aligned element.
    const size_t starts[] = {
        detail::address(detail::get<Is>(*this).at(first))...};
    const size_t sizes[] = {Ops::item_bytes...},
                 words[] = {Ops::template Access<chunk>::word...};
    const unsigned lead =
        unsigned(least((0 - starts[0]) % words[0] / sizes[0], count));
    const Int from = Int(first + Int((0 - starts[0]) % words[0] / sizes[0]));
    // A warp that split here would run both loops, one after the other. It also
    // waits for its longest lead-in and remainder, which a short row feels.
    if (!detail::whole_warp(
            count <= ~0u && (lead == 0 || count >= Size(4 * chunk)) &&
            this->template can_stage<chunk>(first, from, count)))
      return false;
    walk_held<chunk, line>(first, lead, unsigned(count), body,
                           detail::get<Is>(*this).template hold<line>()...);
    return true;
  }
  CUVEC_CALLS_USER_CODE
  template <int Lane, int Line, class Int, class Body, class... Held>
  static CUVEC_FN void walk_held(Int j, unsigned lead, unsigned count,
                                 Body &body, Held &&...held) {
    CUVEC_EACH(held.template load<false>(j));
    CUVEC_PRAGMA(unroll 1)
    for (unsigned left = lead; left != 0; --left, ++j)
      body(j, held.single(j)...);
    count -= lead;
    CUVEC_PRAGMA(unroll 1)
    for (; Line != Lane && count >= unsigned(Line);
         count -= Line, j += Int(Line))
      detail::run_chunk<Line>(j, body, held...);
#ifdef CUVEC_NVCC // Clang warns where it cannot comply.
    CUVEC_PRAGMA(unroll(Line == Lane ? 4 : 1))
#endif
    for (unsigned left = count / Lane; left != 0; --left, j += Int(Lane))
      detail::run_chunk<Lane>(j, body, held...);
    CUVEC_PRAGMA(unroll 1)
    for (unsigned left = count % Lane; left != 0; --left, ++j)
      body(j, held.single(j)...);
    CUVEC_EACH(held.template store<false>(j));
  }
};

} // namespace detail
} // namespace cuvec
