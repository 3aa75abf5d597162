// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Captures the fragments of one function's plans, in the user's own words.

#ifndef CUDA_VECTORIZE_LIB_REWRITE_CAPTURE_H
#define CUDA_VECTORIZE_LIB_REWRITE_CAPTURE_H

#include "cuda-vectorize/Plan/Scribe.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_vectorize {

class Capture : public Scribe {
public:
  explicit Capture(const FunctionFacts &F) : F(F) {}

  std::unique_ptr<Scribe> clone() const override {
    return std::make_unique<Capture>(*this);
  }
  // In ElementTypes.cpp, OperandText.cpp, LoopText.cpp, CursorText.cpp,
  // LaneText.cpp, LauncherText.cpp and Assemble.cpp.
  OperandText captureElement(const Site &S) override;
  std::optional<Obstacle> captureOperand(const Group &G,
                                         const Surroundings &Around, bool Wraps,
                                         OperandText &Text, Draft &D) override;
  bool captureOther(const Site &S, const Vantage &From, ScopeId Within,
                    Draft &D) override;
  void captureHolder(const clang::VarDecl &Holder, Draft &D) override;
  bool captureLoop(const Iteration &It, Draft &D) override;
  bool captureProbedBody(const Iteration &It, const Probing &Legal,
                         llvm::ArrayRef<SharedDivision> Divisions,
                         Draft &D) override;
  std::optional<Reason> captureCursor(const Iteration &It, const Cursor &C,
                                      OperandText &Text, Draft &D) override;
  bool captureLanes(const Iteration &It, const LaneBody &Lanes, SiteId Leader,
                    Draft &D) override;
  bool captureLauncher(const Iteration &It, llvm::ArrayRef<LauncherCall> Calls,
                       Draft &D) override;
  void captureTeam(const Sharing &Found, Draft &D) override;
  std::vector<Plan> assemble(std::vector<Draft> Drafts) override;

private:
  /// An identifier like `Wanted` that means nothing in the function yet.
  std::string freshName(llvm::StringRef Wanted);
  std::string chooseName(const Group &G, const Vantage &From, const Draft &D);
  bool captureRow(const Iteration &It, SiteId Id, OperandText &Text);

  const FunctionFacts &F;
  std::optional<llvm::StringSet<>> Identifiers;
  llvm::StringSet<> RowNames;
  llvm::StringMap<unsigned> NextSuffix;
};

/// Whether no macro and no digraph spells the ends of the block.
inline bool hasPlainBraces(const FunctionFacts &F, Span Block) {
  return F.text()[Block.Begin] == '{' && F.text()[Block.End - 1] == '}';
}
/// As it is written, where that names the type alone.
std::string typeOfIndex(const FunctionFacts &F, const clang::VarDecl &Index);
/// Of a site whose cache hint goes with it.
std::optional<Use> useOfHint(const FunctionFacts &F, const Site &S);
/// The array's name, or what the code calls these elements if the array has
/// others.
std::string nameOfElements(const FunctionFacts &F, const Site &S);
/// A name for the site's type, where captureElement() has none and there is no
/// pointer to ask. Empty if there is none either.
std::string nameElementFreely(const FunctionFacts &F, const Site &S);
/// CUDA's type for that many elements, if it has one.
std::string vectorTypeOf(const FunctionFacts &F, clang::QualType Element,
                         int64_t Lanes);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REWRITE_CAPTURE_H
