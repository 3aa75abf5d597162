// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Teams: the threads that may take each other's indices -------------===//

#ifndef CUVEC_FEW_TRIPS
#define CUVEC_FEW_TRIPS 47
#endif

namespace cuvec {
namespace detail {

/// Of 1, 2, 4, 8, 16 or 32.
CUVEC_FN unsigned log_of(unsigned power) {
  return power == 32 ? 5 : power == 16 ? 4 : power / 2 - power / 8;
}

/// The team of a thread that keeps its indices.
struct Alone {
  static constexpr bool regroups = false, is_proved = false;
  template <int Lane> static CUVEC_FN unsigned too_few(bool) { return 0; }
  static CUVEC_FN bool fits_cache(unsigned, unsigned) { return false; }
  CUVEC_FN unsigned own_rank(unsigned) const { return 0; }
};

#ifdef CUVEC_HAS_THREADS
/// Threads of which the caller knows that they all run the loop alike.
template <bool IsGrid> struct AllAlike {
  static constexpr bool regroups = true, is_proved = true;

  /// The iterations of a thread with which chunks do not pay.
  template <int Lane> static CUVEC_DEVICE_FN unsigned too_few(bool) {
    return 1;
  }
  /// Whether L2 may hold two trips of all teams, at so many bytes an index.
  /// Short loops feel each instruction, so this is only roughly so.
  static CUVEC_DEVICE_FN bool fits_cache(unsigned stride, unsigned bytes) {
    const unsigned teams = (IsGrid ? 1 : count_blocks_x()) * count_blocks_y();
    return teams * stride <= unsigned(CUVEC_SMALL_GRID) * 10240 / bytes;
  }
  CUVEC_DEVICE_FN unsigned own_rank(unsigned) const {
    return (IsGrid ? own_block_x() * count_threads_x() : 0) + own_thread_x();
  }
  CUVEC_DEVICE_FN unsigned members(unsigned stride) const { return stride; }
  template <int Lane, class Int>
  CUVEC_DEVICE_FN bool open(bool is_ready, Int, unsigned, unsigned stride) {
    return is_ready &&
           Size(IsGrid ? count_blocks_x() : 1) * count_threads_x() == stride;
  }
  /// Where this thread's first chunk starts.
  template <int Lane> CUVEC_DEVICE_FN unsigned own_chunk(unsigned) const {
    return own_rank(0) * Lane;
  }
  /// The first offset from `end` on that this thread runs by itself.
  CUVEC_DEVICE_FN unsigned own_from(unsigned end, unsigned) const {
    return end + own_rank(0);
  }
  CUVEC_DEVICE_FN void swap(int) {}
  template <int Lane> CUVEC_DEVICE_FN void close(unsigned, unsigned) {}
};
#else
template <bool IsGrid> using AllAlike = Alone;
#endif

template <int Int, class Item> struct Member : Common<Item> {
  CUVEC_FN explicit Member(const Item &item) : Common<Item>(item) {}
};

/// Neighbouring lanes of a warp, if a vote shows that they run the loop alike.
/// Of Lane iterations, each takes one stretch in the place of one column.
template <class Indices, class... Items> struct InWarp;
template <int... Is, class... Items>
struct InWarp<Sequence<Is...>, Items...> : Alone, Member<Is, Items>... {
  CUVEC_FN explicit InWarp(const Items &...items)
      : Member<Is, Items>(items)... {}
#ifdef CUVEC_HAS_WARPS
  static constexpr bool regroups = true;

  CUVEC_DEVICE_FN unsigned members(unsigned stride) const {
    return (stride | 32) & (0 - (stride | 32));
  }
  /// With fewer, lanes would have no stretch, or the vote and the shuffles
  /// would cost more than a batch.
  template <int Lane> static CUVEC_DEVICE_FN unsigned too_few(bool stores) {
    return !stores ? CUVEC_FEW_TRIPS : Lane <= 4 ? 2 * Lane - 1 : Lane - 1;
  }
  CUVEC_DEVICE_FN unsigned own_rank(unsigned stride) const {
    return own_lane() & (members(stride) - 1);
  }
  /// Whether that lane has the same values. All lanes must call it.
  CUVEC_DEVICE_FN bool agrees_with(unsigned lane) const {
    bool all_do = true;
    (void)lane;
    CUVEC_EACH(all_do &= Member<Is, Items>::agrees_with(lane));
    return all_do;
  }
  template <int Lane, class Int>
  CUVEC_DEVICE_FN bool open(bool is_ready, Int base, unsigned count,
                            unsigned stride) {
    if (!is_ready || !all_lanes_are_here())
      return false;
    const unsigned leader = own_lane() - own_rank(stride);
    is_ready &= detail::is_same_in_lane(stride, 0);
    is_ready &= detail::is_same_in_lane(base, leader);
    is_ready &= detail::is_same_in_lane(count, leader);
    is_ready &= agrees_with(leader);
    if (!detail::in_all_lanes(is_ready))
      return false;
    __syncwarp(); // Another lane may read what this one wrote.
    CUVEC_EACH(Member<Is, Items>::template open<Lane>());
    return true;
  }
  template <int Lane>
  CUVEC_DEVICE_FN unsigned own_chunk(unsigned stride) const {
    const unsigned place = own_rank(stride) * Lane;
    return (place >> detail::log_of(members(stride))) * stride +
           (place & (members(stride) - 1));
  }
  CUVEC_DEVICE_FN unsigned own_from(unsigned end, unsigned stride) const {
    return (end + stride - 1 - own_rank(stride)) / stride * stride +
           own_rank(stride);
  }
  CUVEC_DEVICE_FN void swap(int k) {
    (void)k;
    CUVEC_EACH(Member<Is, Items>::swap(k));
  }
  template <int Lane>
  CUVEC_DEVICE_FN void close(unsigned lead, unsigned stride) {
    __syncwarp();
    const unsigned gap = members(stride) / Lane,
                   column = (own_rank(stride) - lead) & (members(stride) - 1),
                   source = own_lane() - own_rank(stride) +
                            column % Lane * gap + column / Lane;
    (void)source;
    CUVEC_EACH(Member<Is, Items>::template close<Lane>(gap, source));
  }
#endif
};

} // namespace detail

// The teams of share(). With the first two, the caller promises that all their
// threads along x reach the loop, that these differ only in their first index,
// and that no access of a thread around the loop relies on its own within it.

/// For a loop from `threadIdx.x`, plus any number that the block shares.
CUVEC_FN detail::AllAlike<false> in_block() { return {}; }
/// For a loop from `blockIdx.x * blockDim.x + threadIdx.x`, plus such a number.
CUVEC_FN detail::AllAlike<true> in_grid() { return {}; }
/// For any loop. Takes each value that the body or a row uses and that may
/// differ between threads, and each reduction, such as `max_into(top)`.
template <class... Items>
CUVEC_FN
    detail::InWarp<typename detail::Count<sizeof...(Items)>::Type, Items...>
    in_warp(const Items &...items) {
  return detail::InWarp<typename detail::Count<sizeof...(Items)>::Type,
                        Items...>(items...);
}

} // namespace cuvec
