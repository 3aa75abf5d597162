// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads such a kernel by its text, which must be the same for any body.

#include "LauncherKernels.h"
#include "LauncherGrids.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

/// Reads the declarations and the one statement of a launcher's kernel.
class KernelReader {
public:
  KernelReader(const FunctionDecl &Kernel, const VarDecl *Count,
               const VarDecl *Body)
      : Kernel(Kernel), Context(Kernel.getASTContext()), Count(Count),
        Body(Body) {}

  std::optional<Runner> read() const;

private:
  /// A sum of products of `threadIdx.x` and its like, each sorted.
  using Terms = std::multiset<std::multiset<std::string>>;
  std::optional<Terms> termsOf(const Expr *E) const;
  bool isFirst(const VarDecl *Index) const {
    return Index && Index->hasInit() &&
           isIndexType(Index->getType(), Context) &&
           termsOf(Index->getInit()) ==
               Terms{{"blockDim.x", "blockIdx.x"}, {"threadIdx.x"}};
  }
  bool callsBody(const Stmt *S, const VarDecl *Index) const;

  const FunctionDecl &Kernel;
  ASTContext &Context;
  const VarDecl *Count, *Body;
};

} // namespace

std::optional<KernelReader::Terms> KernelReader::termsOf(const Expr *E) const {
  E = E->IgnoreParens();
  if (!isIndexType(E->getType(), Context))
    return std::nullopt;
  if (std::string Axis = geometryNameOf(E); !Axis.empty())
    return Terms{{Axis}};
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return termsOf(Cast->getSubExpr());
  if (const VarDecl *Named = variableOf(E))
    return Named->isLocalVarDecl() && Named->hasInit() &&
                   !mentions(Named->getInit(), Named)
               ? termsOf(Named->getInit())
               : std::nullopt;
  const auto *Op = dyn_cast<BinaryOperator>(E);
  std::optional<Terms> Left = Op ? termsOf(Op->getLHS()) : std::nullopt,
                       Right = Left ? termsOf(Op->getRHS()) : std::nullopt;
  if (Right && Op->getOpcode() == BO_Add) {
    Left->merge(*Right);
    return Left;
  }
  if (!Right || Op->getOpcode() != BO_Mul || Left->size() + Right->size() != 2)
    return std::nullopt;
  std::multiset<std::string> Product = *Left->begin();
  Product.insert(Right->begin()->begin(), Right->begin()->end());
  return Terms{Product};
}

bool KernelReader::callsBody(const Stmt *S, const VarDecl *Index) const {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return Block->size() == 1 && callsBody(Block->body_front(), Index);
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(
      isa<Expr>(S) ? cast<Expr>(S)->IgnoreImplicit() : nullptr);
  return Call && Call->getOperator() == OO_Call && Call->getNumArgs() == 2 &&
         variableOf(Call->getArg(0)) == Body &&
         variableOf(Call->getArg(1)) == Index;
}

std::optional<Runner> KernelReader::read() const {
  const auto *Block = cast<CompoundStmt>(Kernel.getBody());
  auto IsPosition = [&](const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    return Declaration &&
           llvm::all_of(Declaration->decls(), [&](const Decl *D) {
             const auto *Made = dyn_cast<VarDecl>(D);
             return Made && Made->hasLocalStorage() && Made->hasInit() &&
                    isIndexType(Made->getType(), Context) &&
                    termsOf(Made->getInit());
           });
  };
  ArrayRef<const Stmt *> Rest =
      ArrayRef<const Stmt *>(Block->body_begin(), Block->size())
          .drop_while(IsPosition);
  if (Rest.empty() || Rest.size() > 2)
    return std::nullopt;
  const Stmt *First = withoutAttributes(Rest.front());
  if (const std::optional<Stride> Loop = matchStridingLoop(*First, Context)) {
    const auto *For = dyn_cast<ForStmt>(First);
    return For && Rest.size() == 1 &&
                   (!For->getInit() || IsPosition(For->getInit())) &&
                   Loop->Comparison == BO_LT && isFirst(Loop->Index) &&
                   variableOf(Loop->Bound) == Count &&
                   !mentions(Loop->Step, Loop->Index) &&
                   termsOf(Loop->Step) == Terms{{"blockDim.x", "gridDim.x"}} &&
                   callsBody(For->getBody(), Loop->Index)
               ? std::optional(Runner::Grid)
               : std::nullopt;
  }
  const IfStmt *If = matchPlainIf(*First, Context);
  const bool Returns = Rest.size() == 2;
  if (!If || (Returns && !isBareReturn(*If->getThen(), Context)))
    return std::nullopt;
  const bool IsBounded = anyNode(If->getCond(), [&](const Stmt *S) {
    const auto *Index = dyn_cast_or_null<VarDecl>(namedBy(S));
    const Expr *Bound = isFirst(Index)
                            ? matchBoundTest(If->getCond(), *Index, Returns)
                            : nullptr;
    return Bound && variableOf(Bound) == Count &&
           callsBody(Returns ? Rest.back() : If->getThen(), Index);
  });
  return IsBounded ? std::optional(Runner::Launch) : std::nullopt;
}

std::optional<Runner> readLauncherKernel(const FunctionDecl &Kernel,
                                         const VarDecl *Count,
                                         const VarDecl *Body) {
  return KernelReader(Kernel, Count, Body).read();
}

} // namespace cuda_vectorize
