// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Shifted: misaligned bytes, in the 32-bit words among them ---------===//

namespace cuvec {
namespace detail {

/// Moves `Bytes` bytes, a multiple of 4, at an address that is a multiple of
/// Align. Only those around the first and the last word boundary are narrow.
template <size_t Bytes, size_t Align, unsigned Policy> struct Shifted {
  static CUVEC_FN void load(const void *from, void *to) {
    const char *const begin = static_cast<const char *>(from);
    const unsigned head = bytes_to_word(from);
    unsigned parts[words + 1];
    parts[0] = unsigned(Size(load_head(begin, head)) << 32 >> 8 * head);
    CUVEC_PRAGMA(unroll)
    for (size_t k = 1; k != words; ++k)
      parts[k] = get<4>(begin + head + 4 * (k - 1));
    parts[words] = load_tail(begin + head + (Bytes - 4), 4 - head);
    CUVEC_PRAGMA(unroll)
    for (size_t k = 0; k != words; ++k) {
      const auto word =
          unsigned(pair(parts[k], parts[k + 1]) << 8 * head >> 32);
      detail::copy_bytes(static_cast<char *>(to) + 4 * k, &word, 4);
    }
  }

  static CUVEC_FN void store(void *to, const void *from) {
    char *const begin = static_cast<char *>(to);
    const unsigned head = bytes_to_word(to);
    unsigned whole[words];
    // One copy of all would keep a record with odd fields out of registers.
    CUVEC_PRAGMA(unroll)
    for (size_t k = 0; k != words; ++k)
      detail::copy_bytes(whole + k, static_cast<const char *>(from) + 4 * k, 4);
    store_head(begin, head, whole[0]);
    CUVEC_PRAGMA(unroll)
    for (size_t k = 1; k != words; ++k)
      put<4>(begin + head + 4 * (k - 1),
             unsigned(pair(whole[k - 1], whole[k]) >> 8 * head));
    store_tail(begin + head + (Bytes - 4), 4 - head,
               whole[words - 1] >> 8 * head);
  }

private:
  static constexpr size_t words = Bytes / 4;

  static CUVEC_FN unsigned bytes_to_word(const void *p) {
    return unsigned(0 - detail::address(p)) & unsigned(4 - Align);
  }
  static CUVEC_FN Size pair(unsigned low, unsigned high) {
    return Size(high) << 32 | low;
  }
  template <size_t Width> static CUVEC_FN unsigned get(const char *at) {
    typename Word<Width>::Type bits;
    Load<Width, Policy>::run(at, &bits);
    return bits;
  }
  template <size_t Width> static CUVEC_FN void put(char *at, unsigned bits) {
    const auto low = static_cast<typename Word<Width>::Type>(bits);
    Store<Width, Policy>::run(at, &low);
  }

  // A head of up to three bytes ends at a word boundary, and a tail of up to
  // four starts at one.
  static CUVEC_FN unsigned load_head(const char *at, unsigned count) {
    const unsigned odd = count & 1;
    return (odd ? get<1>(at) : 0) | (count & 2 ? get<2>(at + odd) : 0)
                                        << 8 * odd;
  }
  static CUVEC_FN unsigned load_tail(const char *at, unsigned count) {
    const unsigned even = count & 2;
    return (count & 4 ? get<4>(at) : 0) | (even ? get<2>(at) : 0) |
           (count & 1 ? get<1>(at + even) : 0) << 8 * even;
  }
  static CUVEC_FN void store_head(char *at, unsigned count, unsigned bits) {
    const unsigned odd = count & 1;
    if (odd)
      put<1>(at, bits);
    if (count & 2)
      put<2>(at + odd, bits >> 8 * odd);
  }
  static CUVEC_FN void store_tail(char *at, unsigned count, unsigned bits) {
    const unsigned even = count & 2;
    if (count & 4)
      put<4>(at, bits);
    if (even)
      put<2>(at, bits);
    if (count & 1)
      put<1>(at + even, bits >> 8 * even);
  }
};

} // namespace detail
} // namespace cuvec
