// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Parses and traces a marked kernel.

#include "SmallKernel.h"
#include "SmallProgram.h"
#include "gtest/gtest.h"

using namespace clang;

namespace cuda_vectorize {

static constexpr char Prelude[] = R"(
struct Body { float x, y, z, w; };
struct Padded { float x; char tag; };
extern const __device__ decltype(threadIdx) blockIdx, blockDim, gridDim;
__device__ void unseen();
namespace cuvec { __device__ void load(float *); }
__global__ void kernel(float *a, float *b, float *__restrict__ only, Body *s,
                       Padded *p, int i, int n, int step) {
)";

const Stmt &SmallKernel::marked() const {
  const Stmt *Found = nullptr;
  anyNode(T.Function->getBody(), [&](const Stmt *S) {
    Found = S;
    return offsetOf(S->getBeginLoc()) == Marks.front();
  });
  return *Found;
}

Group SmallKernel::group() const {
  Group G{.Word = WidestWord};
  for (const auto &[Id, S] : llvm::enumerate(T.Sites))
    if (llvm::is_contained(Marks, offsetOf(S.Handle->getBeginLoc())))
      G.Sites.push_back(Id);
  EXPECT_EQ(G.Sites.size(), Marks.size());
  for (EventId Id : G.events(T))
    (T.Events[Id].isWrite() ? G.IsWritten : G.IsRead) = true;
  return G;
}

Iteration SmallKernel::iteration() const {
  for (const Block &B : T.Blocks)
    if (std::optional<Iteration> It = findLoopIteration(T, B))
      return *It;
  std::optional<Iteration> It = findKernelIteration(T, Src);
  if (!It)
    llvm::reportFatalUsageError("the test's kernel has no iteration");
  return *It;
}

void withKernel(const std::string &Body,
                llvm::function_ref<void(const SmallKernel &)> Use) {
  std::string Text = Prelude + Body + "\n}";
  std::vector<size_t> Marks;
  while (Text.find('^') != std::string::npos)
    Text.erase(Marks.emplace_back(Text.find('^')), 1);
  withSource(Text, [&](const Source &Src) {
    CallerGuesses Callers;
    Options Opts;
    std::optional<Trace> T = traceFunction(
        *findDeviceFunctions(Src).front().Definition, Src, Callers, {});
    if (!T)
      FAIL() << "not traced: " << Body;
    SmallKernel Kernel(*T, Src, Opts);
    Kernel.Marks = Marks;
    Use(Kernel);
  });
}

} // namespace cuda_vectorize
