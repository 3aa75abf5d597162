// Every call of cuvec.cuh, written by hand, against the plain code that it
// stands for. Without CUDA it is a host program that checks its own results.
// REQUIRES: nvcc
// DEFINE: %{flags} = %s -I%cuvec-dir
// DEFINE: %{host} = -x c++ %{flags} -Wall -Wextra -Werror -pedantic
// DEFINE: %{checked} = -fsanitize=address,undefined -fno-sanitize-recover=all
// RUN: %clangxx %{host} -std=c++11 %{checked} -o %t.clang && %t.clang
// RUN: %clangxx %{host} -std=c++14 -fsyntax-only
// RUN: %clangxx %{host} -std=c++17 -fsyntax-only
// RUN: %clangxx %{host} -std=c++20 -fsyntax-only
// RUN: g++ %{host} -std=c++11 -fsyntax-only
// RUN: g++ %{host} -std=c++20 -O2 -fstrict-aliasing -o %t.gcc && %t.gcc
// RUN: %nvcc %{flags} -std=c++11 -ptx -o - | FileCheck %s
// RUN: %nvcc %{flags} -std=c++20 -G -c -Xcompiler=-Wall,-Wextra,-Werror -o %t.o
// RUN: %clang-cuda %{flags} -Wall -Wextra -Werror -S -o - | FileCheck %s

static int wideAccesses;
#ifndef __CUDACC__
#define CUVEC_ON_WIDE_ACCESS() ++wideAccesses
#endif
#include "cuvec.cuh"

struct Texel {
  float u, v;
  int hits, flags;
};

struct Counted {
  int value, copies;
  CUVEC_FN Counted() : value(0), copies(0) {}
  CUVEC_FN Counted(const Counted &o) : value(o.value), copies(o.copies + 1) {}
  CUVEC_FN Counted &operator=(const Counted &o) {
    value = o.value;
    copies = o.copies + 1;
    return *this;
  }
};

template <class T> CUVEC_FN void swapPair(T *p) {
  auto pair = cuvec::load<2>(p);
  const T first = pair[0];
  pair[0] = pair[1];
  pair[1] = first;
  cuvec::store_pack(p, pair);
}

CUVEC_FN void reverse(int *out, const int *in, unsigned first) {
  const auto from = cuvec::load<4>(in, first);
  auto to = cuvec::pack_for<4>(out);
  for (int k = 0; k < 4; ++k)
    to[k] = from[3 - k];
  cuvec::store_pack(out, to);
}

CUVEC_FN void hit(Texel *out, const Texel *in) {
  Texel texel = cuvec::load(in);
  ++texel.hits;
  cuvec::store(out, texel);
}

CUVEC_FN void reset(Texel *p) {
  Texel copy;
  copy.hits = copy.flags = 0;
  cuvec::store_fields(p, copy, copy.hits, copy.flags);
}

CUVEC_FN void increment(int *out, const int *in) {
  cuvec::stage(cuvec::reads<4>(in), cuvec::writes<4>(out))
      .run([](const int *in4, int *out4) {
        for (int k = 0; k < 4; ++k)
          out4[k] = in4[k] + 1;
      });
}

CUVEC_FN void weigh(int *sum, const int *row, int n) {
  cuvec::stage(cuvec::reads(row), cuvec::updates<1>(sum))
      .for_each(0, n, [](int j, const int &x, int &total) { total += j * x; });
}

/// Trivially copyable, but an assignment may leave it as it was.
struct Least {
  int value;
  CUVEC_FN void operator=(int x) { value = x < value ? x : value; }
};

template <class T> struct Couple {
  T first, second;
};

static_assert(cuvec::if_numbers<char, const float, double>() == cuvec::none, "");
static_assert(cuvec::if_numbers<int, Least>() == cuvec::in_memory, "");
static_assert(cuvec::if_numbers<int *>() == cuvec::in_memory, "");
static_assert(cuvec::if_numbers<volatile int>() == cuvec::in_memory, "");
static_assert(cuvec::if_numbers<cuvec::Options>() == cuvec::in_memory, "");

// Four ways to assign x to four elements of any type.

template <class T> CUVEC_FN void setPack(T *p, int x) {
  auto to = cuvec::pack_for<4, cuvec::if_numbers<T>()>(p);
  for (int k = 0; k < 4; ++k)
    to[k] = x;
  cuvec::store_pack(p, to);
}

template <class T> CUVEC_FN void setRecords(T *p, int x) {
  for (int k = 0; k < 2; ++k) {
    Couple<T> *at = reinterpret_cast<Couple<T> *>(p) + k;
    auto &&couple = cuvec::load<cuvec::if_numbers<T>()>(at);
    couple.first = x;
    couple.second = x;
    cuvec::store<cuvec::if_numbers<T>()>(at, couple);
  }
}

template <class T> CUVEC_FN void setStaged(T *p, int x) {
  cuvec::stage<cuvec::if_numbers<T>()>(cuvec::writes<4>(p)).run([&](T *to) {
    for (int k = 0; k < 4; ++k)
      to[k] = x;
  });
}

template <class T> CUVEC_FN void setRow(T *p, int x) {
  cuvec::stage<cuvec::if_numbers<T>()>(cuvec::writes(p))
      .for_each(0, 4, [&](int, T &to) { to = x; });
}

#ifdef __CUDACC__

// CHECK-LABEL: .entry packs(
// CHECK: ld.global{{.*}}{{v4..32|v2..64}}
// CHECK: st.global{{.*}}{{v4..32|v2..64}}
extern "C" __global__ void packs(int *out, const int *in, unsigned first) {
  reverse(out, in, first);
}

// CHECK-LABEL: .entry records(
// CHECK: ld.global{{.*}}{{v4..32|v2..64}}
// CHECK: st.global{{.*}}{{v4..32|v2..64}}
extern "C" __global__ void records(Texel *out, const Texel *in) {
  hit(out, in);
  reset(out + 1);
}

// CHECK-LABEL: .entry staged(
// CHECK: ld.global{{.*}}{{v4..32|v2..64}}
// CHECK: st.global{{.*}}{{v4..32|v2..64}}
extern "C" __global__ void staged(int *out, const int *in, int n) {
  increment(out, in);
  weigh(out + 4, in, n);
}

// CHECK-LABEL: .entry widened(
// CHECK: st.global{{.*}}{{v4..32|v2..64}}
extern "C" __global__ void widened(int *out, int n, cuvec::Grid grid) {
  cuvec::stage(cuvec::writes(out))
      .for_each_thread(grid, n, [](int i, int &x) { x = i; });
}

// CHECK-LABEL: .entry volatiles(
// CHECK-NOT: {{v2|v4}}
// CHECK-COUNT-2: ld.volatile
// CHECK-NOT: {{v2|v4}}
// CHECK: ret;
extern "C" __global__ void volatiles(volatile int *p) { swapPair(p); }

// CHECK-LABEL: .entry numbers(
// CHECK: st.global{{.*}}{{v4..32|v2..64}}
extern "C" __global__ void numbers(int *p, int x) { setPack(p, x); }

// CHECK-LABEL: .entry classes(
// CHECK-NOT: {{\.v2|\.v4}}
// CHECK: ret;
extern "C" __global__ void classes(Least *p, int x) {
  setPack(p, x);
  setStaged(p + 4, x);
  setRow(p + 8, x);
}

extern "C" __global__ void counted(Counted *p) { swapPair(p); }

int launch(int *out, int n) {
  const dim3 grid((n + 63) / 64);
  widened<<<cuvec::shrink(grid, 4), 64>>>(out, n, cuvec::Grid(grid));
  return wideAccesses;
}

#else

#include <assert.h>
#include <string.h>

/// Whether a wide access has run since the last call.
static bool wentWide() {
  const bool any = wideAccesses != 0;
  wideAccesses = 0;
  return any;
}

struct Numbers {
  alignas(16) int at[32];
  Numbers() {
    for (int k = 0; k < 32; ++k)
      at[k] = 7 * k + 1;
  }
  bool operator==(const Numbers &o) const {
    return memcmp(at, o.at, sizeof at) == 0;
  }
};

static void testPacks(int from, int to) {
  const Numbers in;
  Numbers out, plain;
  reverse(out.at + to, in.at, from);
  for (int k = 0; k < 4; ++k)
    plain.at[to + k] = in.at[from + 3 - k];
  assert(out == plain);
  assert(wentWide() == (from % 4 == 0 || to % 4 == 0));
}

static void testStage(int from, int to) {
  Numbers staged, plain;
  increment(staged.at + to, staged.at + from);
  for (int k = 0; k < 4; ++k)
    plain.at[to + k] = plain.at[from + k] + 1;
  assert(staged == plain);
  assert(wentWide() == (from % 4 == 0 && to % 4 == 0 && from != to));
}

static void testRow(int from, int to, int n) {
  Numbers staged, plain;
  weigh(staged.at + to, staged.at + from, n);
  for (int j = 0; j < n; ++j)
    plain.at[to] += j * plain.at[from + j];
  assert(staged == plain);
  const bool overlaps = from <= to && to < from + n;
  // A short row does not repay a lead-in.
  assert(wentWide() == (!overlaps && n >= (from % 4 == 0 ? 4 : 16)));
}

static void testRecords() {
  alignas(16) Texel texels[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  hit(texels + 1, texels);
  assert(wentWide() && texels[1].v == 2 && texels[1].hits == 4);
  reset(texels);
  assert(wentWide() && texels[0].v == 2 && texels[0].flags == 0);
}

static void testWhatStaysInMemory() {
  alignas(16) volatile int flags[2] = {1, 2};
  swapPair(flags);
  assert(!wentWide() && flags[0] == 2 && flags[1] == 1);

  alignas(16) Counted pair[2];
  swapPair(pair);
  assert(!wentWide() && pair[0].copies == 1 && pair[1].copies == 2);
  cuvec::store(pair, cuvec::load(pair + 1));
  assert(!wentWide() && pair[0].copies == 3);
}

static void testGuardOnNumbers(void (*setInts)(int *, int),
                               void (*setLeast)(Least *, int)) {
  alignas(16) int ints[4] = {1, 9, 2, 8};
  setInts(ints, 5);
  assert(wentWide() && ints[0] == 5 && ints[3] == 5);

  alignas(16) Least least[4] = {{1}, {9}, {2}, {8}};
  setLeast(least, 5);
  assert(!wentWide() && least[0].value == 1 && least[1].value == 5 &&
         least[2].value == 2 && least[3].value == 5);
}

int main() {
  for (int from = 0; from <= 8; ++from)
    for (int to = 0; to <= 8; ++to) {
      testPacks(from, to);
      testStage(from, to);
      for (int n = 0; n <= 20; ++n)
        testRow(from, to, n);
    }
  testRecords();
  testWhatStaysInMemory();
  testGuardOnNumbers(setPack, setPack);
  testGuardOnNumbers(setRecords, setRecords);
  testGuardOnNumbers(setStaged, setStaged);
  testGuardOnNumbers(setRow, setRow);
}

#endif
