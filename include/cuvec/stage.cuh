// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- stage(): staging and its loops as one object ----------------------===//

namespace cuvec {
namespace detail {
/// One layer for each kind of loop.
template <class Base>
using WithLoops = Launchers<SharedLoops<GridLoops<RowLoop<Base>>>>;
} // namespace detail

/// What stage() returns. Its members run a body on register copies of the
/// operands if those are aligned and do not overlap, else on memory itself.
template <Options Opts, int Others, class Indices, class... Ops> struct Stage;
template <Options Opts, int Others, int... Is, class... Ops>
struct Stage<Opts, Others, detail::Sequence<Is...>, Ops...>
    : detail::WithLoops<
          detail::Staging<Opts, Others, detail::Sequence<Is...>, Ops...>> {
  CUVEC_FN explicit Stage(Ops... operands)
      : detail::WithLoops<
            detail::Staging<Opts, Others, detail::Sequence<Is...>, Ops...>>(
            operands...) {}

  /// Names single elements that the body also accesses, directly.
  template <class... Item>
  CUVEC_FN Stage<Opts, sizeof...(Item), detail::Sequence<Is...>, Ops...>
  apart_from(Item *...elements) const {
    Stage<Opts, sizeof...(Item), detail::Sequence<Is...>, Ops...> next(
        detail::get<Is>(*this)...);
    int k = 0;
    CUVEC_EACH(next.others[k++] =
                   detail::Range{detail::address(elements), sizeof(Item)});
    return next;
  }

private:
  template <Options, int, class, class...> friend struct Stage;
};

/// Begins `cuvec::stage(operands...).run(body)` or one of its loops.
template <Options Opts = none, class... Ops>
CUVEC_FN Stage<Opts, 0, typename detail::Count<sizeof...(Ops)>::Type, Ops...>
stage(Ops... operands) {
  return Stage<Opts, 0, typename detail::Count<sizeof...(Ops)>::Type, Ops...>(
      operands...);
}

} // namespace cuvec
