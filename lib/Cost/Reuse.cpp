// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Classifies arrays by how their addresses move across threads and time.

#include "cuda-vectorize/Cost/Reuse.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Cost/Thresholds.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cuda_vectorize {

llvm::StringRef describe(Reuse Kind) {
  switch (Kind) {
  case Reuse::Once:
    return "touched once and coalesced";
  case Reuse::Strided:
    return "touched once, but not coalesced";
  case Reuse::Repeated:
    return "reused within a thread or block, one element at a time";
  case Reuse::Irregular:
    return "indexed in a way that is not understood";
  case Reuse::Uniform:
    return "the same for all threads";
  case Reuse::InThread:
    return "reused within a thread";
  case Reuse::InBlock:
    return "reused within a block";
  case Reuse::InGrid:
    return "reused by several blocks";
  case Reuse::Gathered:
    return "gathered";
  }
  llvm_unreachable("every kind has a description");
}

/// The offset as if no integer in it ever wrapped around.
static Polynomial unwrap(const Trace &T, const Polynomial &Offset) {
  Polynomial Sum;
  for (const auto &[Factors, Coefficient] : Offset.terms()) {
    Polynomial Term = Coefficient;
    for (SymbolId Id : Factors) {
      const Symbol &S = T.Symbols[Id];
      bool Expands = S.Truncated && !Term.isUnwieldy();
      Term = Term * (Expands          ? unwrap(T, *S.Truncated)
                     : S.Likely.Value ? Polynomial(*S.Likely.Value)
                                      : Polynomial::of(Id));
    }
    Sum = Sum + Term;
  }
  return Sum;
}

namespace {

/// Bytes `[Begin, End)` from `Base` are what one access covers in short loops.
struct Window {
  Polynomial Base;
  int64_t Begin = 0, End = 0;
  /// Between neighbouring threads; 0 if that is no constant.
  int64_t Stride = 0;
  const Event *Access = nullptr;
};

class Classifier {
public:
  explicit Classifier(const Trace &T) : T(T) {
    for (const auto &[Id, At, IsInText] : T.GeometryUses)
      if (T.Symbols[Id].Likely.Varies)
        Axes.insert(Id);
  }

  Reuse classify(llvm::ArrayRef<const Event *> Accesses) const;
  bool sweeps(const Event &Access) const;

private:
  Polynomial addressOf(const Event &Access) const {
    return unwrap(T, Trace::flatten(Access.Address));
  }
  Reuse classifyAlone(const Event &Access) const;
  Reuse classifyIndirect(const Polynomial &Address) const;
  uint8_t ignoredAxes(const Polynomial &Address) const;
  bool standsStillInLoop(const Event &Access) const;
  bool slidesOverNeighbours(const Polynomial &Address, int64_t Stride) const;
  Window windowOf(const Event &Access) const;
  Reuse classifyTogether(std::vector<Window> Windows) const;

  const Trace &T;
  /// The `threadIdx.x` and its like that the kernel uses.
  std::set<SymbolId> Axes;
};

} // namespace

/// The kinds of axis along which threads share the address.
uint8_t Classifier::ignoredAxes(const Polynomial &Address) const {
  uint8_t Ignored = 0;
  for (SymbolId Axis : Axes) {
    uint8_t Kind = T.Symbols[Axis].Likely.Varies;
    auto Follows = [&](SymbolId Id) {
      return Id == Axis ||
             (!Axes.contains(Id) && (T.Symbols[Id].Likely.Varies & Kind));
    };
    if (!Address.mentions(Follows))
      Ignored |= Kind;
  }
  return Ignored;
}

bool Classifier::standsStillInLoop(const Event &Access) const {
  Polynomial Address = addressOf(Access);
  for (ScopeId Id = Access.Scope; Id != 0; Id = T.Scopes[Id].Parent)
    if (T.Scopes[Id].What == Scope::Kind::Loop &&
        !Address.mentions([&](SymbolId Part) { return variesIn(T, Part, Id); }))
      return true;
  return false;
}

/// Whether one thread reaches several elements, or a warp does.
bool Classifier::sweeps(const Event &Access) const {
  return T.Symbols.varianceOf(addressOf(Access)) & (PerThread | OverTime);
}

/// As `in[i + k]` does in a long loop over `k`.
bool Classifier::slidesOverNeighbours(const Polynomial &Address,
                                      int64_t Stride) const {
  return llvm::any_of(Address.terms(), [&](const auto &Term) {
    const auto &[Factors, Step] = Term;
    if (Factors.size() != 1)
      return false;
    const Symbol &S = T.Symbols[Factors.front()];
    return S.Likely.Varies == OverTime && !S.Range &&
           std::abs(Step) < WarpSize * Stride;
  });
}

Reuse Classifier::classifyIndirect(const Polynomial &Address) const {
  std::set<SymbolId> Unknowns;
  for (const auto &Term : Address.terms())
    for (SymbolId Id : Term.first)
      if ((T.Symbols[Id].Likely.Varies & AlongWarp) &&
          !T.Symbols[Id].Likely.Stride)
        Unknowns.insert(Id);
  auto IsLoaded = [&](SymbolId Id) {
    return llvm::any_of(T.Symbols[Id].Loads,
                        [&](EventId Load) { return sweeps(T.Events[Load]); });
  };
  // A quotient and a remainder may well add up to the thread's own index.
  return Unknowns.size() == 1 || llvm::any_of(Unknowns, IsLoaded)
             ? Reuse::Gathered
             : Reuse::Irregular;
}

Reuse Classifier::classifyAlone(const Event &Access) const {
  Polynomial Address = addressOf(Access);
  if (!(T.Symbols.varianceOf(Address) & (PerThread | AcrossBlocks)))
    return Reuse::Uniform;
  std::optional<Polynomial> Stride = T.Symbols.strideOf(Address);
  if (!Stride)
    return classifyIndirect(Address);
  if (!sweeps(Access))
    return Reuse::Repeated;
  if (uint8_t Ignored = ignoredAxes(Address))
    return Ignored & PerThread ? Reuse::InBlock : Reuse::InGrid;
  if (standsStillInLoop(Access))
    return T.Symbols.varianceOf(Address) & OverTime ? Reuse::InThread
                                                    : Reuse::Repeated;
  int64_t Bytes = std::abs(T.Symbols.valueOf(*Stride).value_or(0));
  if (Bytes == 0 || Bytes > WidestStride)
    return Reuse::Strided;
  return slidesOverNeighbours(Address, Bytes) ? Reuse::InBlock : Reuse::Once;
}

Window Classifier::windowOf(const Event &Access) const {
  Polynomial Address = addressOf(Access);
  Window Result{.Access = &Access};
  if (std::optional<Polynomial> Stride = T.Symbols.strideOf(Address))
    Result.Stride = std::abs(T.Symbols.valueOf(*Stride).value_or(0));
  Result.Begin = Address.constantTerm();
  Result.End = Result.Begin + Access.Bytes;
  Result.Base =
      unwrap(T, Access.Address.Sum)
          .select([&](const Polynomial::Product &Factors) {
            if (Factors.size() != 1)
              return !Factors.empty();
            const Symbol &S = T.Symbols[Factors.front()];
            int64_t Step = llvm::find_if(Address.terms(),
                                         [&](const Polynomial::Term &Each) {
                                           return Each.first == Factors;
                                         })
                               ->second;
            if (S.What != Symbol::Kind::Counter || !S.Range ||
                std::abs(Step) >= WarpSize * Result.Stride)
              return true;
            Result.Begin += std::min(Step * S.Range->Min, Step * S.Range->Max);
            Result.End += std::max(Step * S.Range->Min, Step * S.Range->Max);
            return false;
          });
  return Result;
}

/// Windows a warp's width or more apart are taken for tiles of their own.
Reuse Classifier::classifyTogether(std::vector<Window> Windows) const {
  llvm::sort(Windows, [](const Window &A, const Window &B) {
    return std::tie(A.Base, A.Begin) < std::tie(B.Base, B.Begin);
  });
  Reuse Kind = Reuse::Once;
  for (llvm::ArrayRef<Window> Rest = Windows; !Rest.empty();) {
    const Window &First = Rest.front();
    llvm::ArrayRef<Window> Near = Rest.take_while([&](const Window &W) {
      return W.Base == First.Base &&
             W.Begin - First.Begin <
                 WarpSize * std::max<int64_t>(First.Stride, 1);
    });
    Rest = Rest.drop_front(Near.size());
    int64_t End = First.Begin, ReadEnd = First.Begin, Covered = 0;
    const Event *LastRead = nullptr;
    for (const Window &W : Near) {
      Covered += std::max<int64_t>(W.End - std::max(W.Begin, End), 0);
      End = std::max(End, W.End);
      if (W.Access->isWrite())
        continue;
      if (W.Begin < ReadEnd &&
          T.Scopes[W.Access->Scope].Alternative != LastRead->Scope)
        Kind = std::max(Kind, Reuse::Repeated);
      ReadEnd = std::max(ReadEnd, W.End);
      LastRead = W.Access;
    }
    if (First.Stride != 0 && End - First.Begin > First.Stride)
      return Reuse::InBlock;
    if (2 * Covered <= First.Stride)
      Kind = std::max(Kind, Reuse::Strided);
  }
  return Kind;
}

Reuse Classifier::classify(llvm::ArrayRef<const Event *> Accesses) const {
  Reuse Kind = Reuse::Once;
  std::vector<Window> Windows;
  std::set<ScopeId> Passes;
  for (const Event *Access : Accesses) {
    Reuse Alone = classifyAlone(*Access);
    Kind = std::max(Kind, Alone);
    if (Alone > Reuse::Strided)
      continue;
    Windows.push_back(windowOf(*Access));
    std::optional<ScopeId> Loop = outermostLoop(T, Access->Scope, 0);
    if (Loop && !Access->isWrite() && !T.Scopes[*Loop].isShortLoop())
      Passes.insert(*Loop);
  }
  if (Passes.size() > 1)
    Kind = std::max(Kind, Reuse::InThread);
  return std::max(Kind, classifyTogether(std::move(Windows)));
}

Reuse classifyAccesses(const Trace &Kernel,
                       llvm::ArrayRef<const Event *> Accesses) {
  return Classifier(Kernel).classify(Accesses);
}

std::vector<ArrayUse> classifyArrays(const Trace &Kernel) {
  // A pointer in a field gets a new symbol whenever it is loaded again.
  llvm::MapVector<std::pair<const clang::ValueDecl *, SymbolId>, ArrayUse>
      ByRoot;
  for (const auto &[Id, Access] : llvm::enumerate(Kernel.Events)) {
    if (!Access.isAccess() || !Kernel.seemsGlobal(Access.Address))
      continue;
    const clang::ValueDecl *Origin =
        Kernel.Symbols[*Access.Address.Root].Origin;
    ArrayUse &Array = ByRoot[{Origin, Origin ? 0 : *Access.Address.Root}];
    Array.Origin = Origin;
    Array.Events.push_back(Id);
    (Access.isWrite() ? Array.IsWritten : Array.IsRead) = true;
  }

  Classifier Model(Kernel);
  std::vector<ArrayUse> Arrays;
  for (ArrayUse &Array : llvm::make_second_range(ByRoot)) {
    auto Accesses = llvm::map_to_vector(
        Array.Events, [&](EventId Id) { return &Kernel.Events[Id]; });
    Array.Kind = Model.classify(Accesses);
    Array.GainsFromCache = Array.Kind >= Reuse::Uniform &&
                           llvm::any_of(Accesses, [&](const Event *Access) {
                             return !Access->isWrite() && Model.sweeps(*Access);
                           });
    Arrays.push_back(std::move(Array));
  }
  return Arrays;
}

} // namespace cuda_vectorize
