// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Grid loops: the threads of a grid share the elements --------------===//

namespace cuvec {

namespace detail {
/// Another `CUVEC_SMALL_GRID` scales the limit of shrink_from() with it.
constexpr unsigned usual_grid = 2048;

/// Chunks of larger elements would only spread a warp's accesses.
CUVEC_FN constexpr size_t per_thread(size_t bytes) {
  return bytes > 8 ? 1 : bytes == low_bit(bytes) ? 16 / bytes : 4;
}
/// 1 for a type that has no size.
template <class Item, size_t Bytes = sizeof(Item)>
CUVEC_FN constexpr size_t bytes_of(Item *, int) {
  return Bytes;
}
template <class Item> CUVEC_FN constexpr size_t bytes_of(Item *, long) {
  return 1;
}
template <class Item> CUVEC_FN Item *decayed(Item *);
template <class Given>
CUVEC_FN auto pointer_for(Given *given, int)
    -> decltype(detail::decayed(*given));
template <class Given> CUVEC_FN Given *pointer_for(Given *, long);
/// A pointer as it is, and a pointer to any other type.
template <class Given>
using PointerFor =
    decltype(detail::pointer_for(static_cast<BareOf<Given> *>(nullptr), 0));
} // namespace detail
#ifndef CUVEC_SMALL_GRID // shrink() leaves a grid of fewer blocks as it is.
#define CUVEC_SMALL_GRID 2048
#endif

// It has a namespace without functions, so that a launch which passes it finds
// no helper that has the kernel's name. Plain C++ sees kernels' declarations.
namespace launches {
struct Grid;
} // namespace launches
using launches::Grid;

#ifdef CUVEC_HAS_THREADS
namespace launches {
struct GridExtent {
  unsigned x, y, z;
};

/// The grid that a kernel would need with one element to each thread.
struct Grid {
  GridExtent all_blocks;
  template <
      class Dim3Type = dim3> // A template, as dim3 may still be incomplete.
  CUVEC_FN explicit Grid(detail::BareOf<Dim3Type> grid)
      : all_blocks{grid.x, grid.y, grid.z} {}
  /// Of a `cudaLaunchConfig_t`.
  template <class Config>
  CUVEC_FN explicit Grid(const Config *how) : Grid(how->gridDim) {}
};

/// A changed copy of a `cudaLaunchConfig_t`, which lives as long as the call.
template <class Config> struct Changed {
  Config how;
  CUVEC_FN operator const Config *() const { return &how; }
};

/// The arguments for `cudaLaunchKernel`, which live as long as the call.
template <size_t Count> struct Slots {
  Grid grid;
  void *all[Count + 1];
  CUVEC_FN operator void **() {
    all[Count] = &grid;
    return all;
  }
};
} // namespace launches

/// The bound for a kernel that has none but its grid.
constexpr unsigned long long unbounded = ~0ull;

/// How many elements of each of these types a thread takes, up to `most`. A
/// pointer stands for what it points to.
template <class... Items>
CUVEC_FN constexpr unsigned per_thread(unsigned most = 16) {
  return unsigned(detail::least(most, detail::per_thread(detail::bytes_of(
                                          detail::PointerFor<Items>(), 0))...));
}

/// The grid to launch in its place when each thread takes `elements` of them.
/// One of fewer than Blocks is done sooner with all its threads, and stays. In
/// one that would still fill a GPU, each thread takes that many `chunks`.
template <unsigned Blocks, class Dim3Type = dim3>
CUVEC_FN Dim3Type shrink_from(detail::BareOf<Dim3Type> grid, unsigned elements,
                              unsigned chunks = 1) {
  const unsigned fewest = grid.x / elements / chunks;
  if (elements > 1 && fewest != 0 &&
      double(fewest) * grid.y * grid.z >= CUVEC_SMALL_GRID)
    elements *= chunks;
  if (double(grid.x) * grid.y * grid.z >=
      double(Blocks) * CUVEC_SMALL_GRID / detail::usual_grid)
    grid.x = grid.x / elements + (grid.x % elements != 0);
  return grid;
}
/// The same for `cudaLaunchKernelEx`. An attribute may tie the grid to
/// clusters, so only that of a dependent launch lets it shrink.
template <unsigned Blocks, class Config>
CUVEC_FN launches::Changed<Config>
shrink_from(const Config *how, unsigned elements, unsigned chunks = 1) {
  constexpr int programmatic_stream_serialization = 6;
  launches::Changed<Config> changed = {*how};
  for (unsigned k = 0; k != how->numAttrs; ++k)
    if (int(how->attrs[k].id) != programmatic_stream_serialization)
      return changed;
  changed.how.gridDim = cuvec::shrink_from<Blocks, decltype(how->gridDim)>(
      how->gridDim, elements, chunks);
  return changed;
}

/// The same two from `CUVEC_SMALL_GRID` blocks on.
template <class Dim3Type = dim3>
CUVEC_FN Dim3Type shrink(detail::BareOf<Dim3Type> grid, unsigned elements,
                         unsigned chunks = 1) {
  return cuvec::shrink_from<detail::usual_grid, Dim3Type>(grid, elements,
                                                          chunks);
}
template <class Config>
CUVEC_FN launches::Changed<Config> shrink(const Config *how, unsigned elements,
                                          unsigned chunks = 1) {
  return cuvec::shrink_from<detail::usual_grid>(how, elements, chunks);
}

/// The addresses of a kernel's arguments, and then that of `grid`.
template <size_t Count>
CUVEC_FN launches::Slots<Count> with_grid(void *const (&slots)[Count],
                                          Grid grid) {
  launches::Slots<Count> longer = {grid, {}};
  for (size_t k = 0; k != Count; ++k)
    longer.all[k] = slots[k];
  return longer;
}

/// A grid with up to `elements` times fewer blocks along x, for a kernel whose
/// loops stride over any grid. The number divides the old one, so the indices
/// that one thread had stay together and in order.
template <class Dim3Type = dim3>
CUVEC_FN Dim3Type thin(detail::BareOf<Dim3Type> grid, unsigned elements) {
  while (elements > 1 &&
         (grid.x % elements != 0 ||
          double(grid.x / elements) * grid.y * grid.z < CUVEC_SMALL_GRID))
    --elements;
  grid.x /= elements > 1 ? elements : 1;
  return grid;
}

namespace detail {

/// The layer of Stage for loops over a whole grid.
template <class Base, class = typename Base::Slots> struct GridLoops;
template <class Base, int... Is, class... Ops>
struct GridLoops<Base, SlotList<Slot<Is, Ops>...>> : Base {
  CUVEC_FN explicit GridLoops(Ops... operands) : Base(operands...) {}

  /// Calls `body(i, elements...)` for each `i` below `limit`, shared out among
  /// the threads along x, as a grid-stride loop does.
  template <class End, class Body>
  CUVEC_DEVICE_FN void grid_stride(End limit, Body body) const {
    share<false>(own_block_x(), count_blocks_x(), count_blocks_x(), limit, body,
                 &Body::operator());
  }
  /// The same, but only for the threads `i` that `grid` has along x.
  template <class End, class Body>
  CUVEC_DEVICE_FN void for_each_thread(Grid grid, End limit, Body body) const {
    share<true>(own_block_x(), count_blocks_x(), grid.all_blocks.x, limit, body,
                &Body::operator());
  }
  /// The same for a grid whose rows of blocks are numbered one after another.
  template <class End, class Body>
  CUVEC_DEVICE_FN void for_each_flat_thread(Grid grid, End limit,
                                            Body body) const {
    share<true>(Size(own_block_y()) * count_blocks_x() + own_block_x(),
                Size(count_blocks_y()) * count_blocks_x(),
                Size(grid.all_blocks.y) * grid.all_blocks.x, limit, body,
                &Body::operator());
  }

private:
  /// If `Shrunk`, the threads of `old_blocks` blocks also limit the index. That
  /// has the type of the body's first parameter.
  template <bool Shrunk, class Blocks, class End, class Body, class Int,
            class... Elements>
  CUVEC_DEVICE_FN void share(Blocks block, Blocks all_blocks, Blocks old_blocks,
                             End limit, Body &body,
                             void (Body::*)(Int, Elements...) const) const {
    // Every instruction ahead of the first load counts, so chunks are numbered
    // in 32 bits if the index is.
    using Step = typename Unsigned<sizeof(Int) <= 4>::Type;
    const Size below = detail::count_below(Int(0), limit),
               old_threads = Size(old_blocks) * count_threads_x(),
               all_threads = Size(all_blocks) * count_threads_x();
    // With a thread for each element, chunks would only leave threads idle.
    if (Shrunk ? all_blocks == old_blocks : all_threads >= below) {
      const Size i = Size(block) * count_threads_x() + own_thread_x();
      if (i < below)
        body(Int(i), detail::get<Is>(*this).element(Int(i))...);
      return;
    }
    Step done = 0;
    if (Shrunk ? all_blocks < old_blocks && old_threads <= Step(-1) / 2
               : below <= Step(-1) / 2) {
      const Step most = Step(old_blocks) * count_threads_x(),
                 bound = below < Step(-1) ? Step(below) : Step(-1),
                 count = Shrunk && most < bound ? most : bound;
      done = share_wide<Int>(Step(block) * count_threads_x() + own_thread_x(),
                             Step(all_blocks) * count_threads_x(), count, body,
                             typename Base::CanHold());
      if (done == count)
        return;
    }
    CUVEC_PRAGMA(unroll 1)
    for (Size i = Size(block) * count_threads_x() + own_thread_x() + done;
         i < (Shrunk ? least(old_threads, below) : below); i += all_threads)
      body(Int(i), detail::get<Is>(*this).element(Int(i))...);
  }
  /// Returns how many elements it took. All threads agree on that.
  template <class Int, class Step, class Body>
  CUVEC_DEVICE_FN Step share_wide(Step, Step, Step, Body &, Flag<false>) const {
    return 0;
  }
  template <class Int, class Step, class Body>
  CUVEC_DEVICE_FN Step share_wide(Step thread, Step all_threads, Step count,
                                  Body &body, Flag<true>) const {
    constexpr int chunk =
        int(least((Ops::row ? detail::per_thread(Ops::item_bytes) : 16)...));
    if (count < Step(chunk))
      return 0;
    Step lead = 0;
    if (!this->template can_stage<chunk>(0, 0, count)) {
      if (!all_of(Ops::row...) || !this->template can_stage<1>(0, 0, count))
        return 0;
      // Rows that are misaligned alike get there by single steps.
      lead = detail::get<0>(*this).template steps_to_word<chunk>(0);
      if (count < 2 * Step(chunk) || all_threads < lead ||
          !all_of(detail::get<Is>(*this).template fits<chunk>(0, int(lead),
                                                              count)...))
        return share_narrow<Int>(thread, all_threads, count, body);
      if (thread < lead)
        body(Int(thread), detail::get<Is>(*this).element(Int(thread))...);
    }
    CUVEC_PRAGMA(unroll 1)
    for (Step k = thread; k < (count - lead) / chunk; k += all_threads)
      detail::run_chunk<chunk>(
          Int(lead + k * chunk), body,
          detail::get<Is>(*this).template hold<chunk>()...);
    return count - (count - lead) % chunk;
  }
  /// Issues the loads of several elements together.
  template <class Int, class Step, class Body>
  CUVEC_DEVICE_FN Step share_narrow(Step thread, Step all_threads, Step count,
                                    Body &body) const {
    constexpr int batch = int(least(Ops::per_word..., 8));
    const Step tile = Step(count_threads_x()) * batch;
    CUVEC_PRAGMA(unroll 1)
    for (Step k = (thread - own_thread_x()) / count_threads_x();
         k < count / tile; k += all_threads / count_threads_x())
      detail::run_batch<batch>(Int(k * tile + own_thread_x()),
                               Int(count_threads_x()), body,
                               Lanes<Ops, batch>(detail::get<Is>(*this))...);
    return count - count % tile;
  }
};

} // namespace detail
#else
namespace detail {
template <class Base> using GridLoops = Base;
} // namespace detail
#endif

} // namespace cuvec
