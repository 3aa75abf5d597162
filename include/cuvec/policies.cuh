// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//===-- Cache policies: the words of each, in PTX -------------------------===//

namespace cuvec {
namespace detail {

#ifdef CUVEC_PTX
#define CUVEC_LOAD(Policy, Width, Item, Len, text, clobber, ...)               \
  template <> struct Load<Width, unsigned(Policy)> {                           \
    static CUVEC_FN void run(const void *memory, void *value) {                \
      if (!__isGlobal(memory))                                                 \
        return Load<Width, 0>::run(memory, value);                             \
      Item r[Len];                                                             \
      asm volatile(text                                                        \
                   : __VA_ARGS__                                               \
                   : "l"(__cvta_generic_to_global(memory))clobber);            \
      detail::copy_bytes(value, r, Width);                                     \
    }                                                                          \
  };
#define CUVEC_LOADS(Policy, op, clobber)                                       \
  CUVEC_LOAD(Policy, 1, unsigned short, 1, op ".u8 %0, [%1];", clobber,        \
             "=h"(r[0]))                                                       \
  CUVEC_LOAD(Policy, 2, unsigned short, 1, op ".u16 %0, [%1];", clobber,       \
             "=h"(r[0]))                                                       \
  CUVEC_LOAD(Policy, 4, unsigned, 1, op ".u32 %0, [%1];", clobber, "=r"(r[0])) \
  CUVEC_LOAD(Policy, 8, unsigned, 2, op ".v2.u32 {%0, %1}, [%2];", clobber,    \
             "=r"(r[0]), "=r"(r[1]))                                           \
  CUVEC_LOAD(Policy, 16, unsigned, 4, op ".v4.u32 {%0, %1, %2, %3}, [%4];",    \
             clobber, "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]))
#define CUVEC_STORE(Policy, Width, Item, Len, text, ...)                       \
  template <> struct Store<Width, unsigned(Policy)> {                          \
    static CUVEC_FN void run(void *memory, const void *value) {                \
      if (!__isGlobal(memory))                                                 \
        return Store<Width, 0>::run(memory, value);                            \
      Item r[Len] = {};                                                        \
      detail::copy_bytes(r, value, Width);                                     \
      asm volatile(text ::"l"(__cvta_generic_to_global(memory)), __VA_ARGS__   \
                   : "memory");                                                \
    }                                                                          \
  };
#define CUVEC_STORES(Policy, op)                                               \
  CUVEC_STORE(Policy, 1, unsigned short, 1, op ".u8 [%0], %1;", "h"(r[0]))     \
  CUVEC_STORE(Policy, 2, unsigned short, 1, op ".u16 [%0], %1;", "h"(r[0]))    \
  CUVEC_STORE(Policy, 4, unsigned, 1, op ".u32 [%0], %1;", "r"(r[0]))          \
  CUVEC_STORE(Policy, 8, unsigned, 2, op ".v2.u32 [%0], {%1, %2};", "r"(r[0]), \
              "r"(r[1]))                                                       \
  CUVEC_STORE(Policy, 16, unsigned, 4, op ".v4.u32 [%0], {%1, %2, %3, %4};",   \
              "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]))
CUVEC_LOADS(read_only, "ld.global.nc", )
CUVEC_LOADS(streaming_read_only, "ld.global.cs.nc", )
CUVEC_LOADS(l2_only_read_only, "ld.global.cg.nc", )
CUVEC_LOADS(streaming, "ld.global.cs", : "memory")
CUVEC_LOADS(l2_only, "ld.global.cg", : "memory")
CUVEC_LOADS(last_use, "ld.global.lu", : "memory")
CUVEC_STORES(streaming, "st.global.cs")
CUVEC_STORES(l2_only, "st.global.cg")
CUVEC_STORES(streaming_read_only, "st.global.cs")
CUVEC_STORES(l2_only_read_only, "st.global.cg")
CUVEC_STORES(write_through, "st.global.wt")
#undef CUVEC_LOAD
#undef CUVEC_LOADS
#undef CUVEC_STORE
#undef CUVEC_STORES
#endif

} // namespace detail
} // namespace cuvec
