// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Facts that can be read off the AST without tracing it.

#ifndef CUDA_VECTORIZE_ANALYSIS_SYNTAX_H
#define CUDA_VECTORIZE_ANALYSIS_SYNTAX_H

#include "cuda-vectorize/Analysis/Source.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

namespace cuda_vectorize {

/// Statements and expressions may nest this deeply in an analysed function.
constexpr unsigned MaxNesting = 512;

/// Visits `Root` and all below it, parents first, without recursion.
void forEachNode(const clang::Stmt *Root,
                 llvm::function_ref<void(const clang::Stmt *)> Visit);
bool anyNode(const clang::Stmt *Root,
             llvm::function_ref<bool(const clang::Stmt *)> Matches);

/// Visits each use of a name, also in types and template arguments.
void forEachReference(
    const clang::Stmt *Root,
    llvm::function_ref<void(const clang::DeclRefExpr *)> Visit);

/// The variable that `E` names, looking through parentheses and implicit casts.
const clang::VarDecl *variableOf(const clang::Expr *E);
/// What a name or a member access refers to, or null.
const clang::ValueDecl *namedBy(const clang::Stmt *S);
/// Whether it names a bit-field, a reference or a packed member, none of which
/// is an ordinary object of its type.
bool isIrregularMember(const clang::Stmt *S);
bool mentions(const clang::Stmt *Root, const clang::VarDecl *Variable);
/// Whether it is a compile-time constant that leads to no memory.
bool isPlainConstant(const clang::VarDecl &Variable);
/// The left side, if `S` is a built-in assignment, `++` or `--`.
const clang::Expr *assignedBy(const clang::Stmt *S);
/// Whether it is one of those, or a class's assignment operator.
bool assigns(const clang::Stmt *S);
/// "threadIdx.x" and its like, or nothing.
std::string geometryNameOf(const clang::Stmt *S);
/// Whether the token stands where it is written: in plain text, or in a macro's
/// argument.
inline bool isWrittenInPlace(clang::SourceLocation Loc,
                             const clang::SourceManager &SM) {
  return SM.getSpellingLoc(Loc) == SM.getFileLoc(Loc);
}
/// Whether `D` is declared in the top-level namespace `Name`.
bool isInNamespace(const clang::Decl *D, llvm::StringRef Name);
/// Whether it, or a function that it calls, divides by an integer that may be
/// 0.
bool mayDivideByZero(const clang::Stmt *Root, const clang::ASTContext &Context,
                     unsigned Depth = 0);
/// The statement under any `#pragma unroll`.
const clang::Stmt *withoutAttributes(const clang::Stmt *S);
bool isConstexprIf(const clang::Stmt *S);
/// The function that holds a lambda or a local class; else the function itself.
const clang::Decl &outermostFunctionOf(const clang::FunctionDecl &Function);

/// Visits the project's declarations, with their instantiations and lambdas.
class ProjectVisitor : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit ProjectVisitor(const Source &Src) : Src(Src) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }
  bool TraverseDecl(const clang::Decl *D) override;

protected:
  const Source &Src;
};

/// How a statement changes a variable.
struct Change {
  /// The `++`, `--`, `+=` and `-=` that run exactly once with the statement.
  llvm::SmallVector<const clang::Expr *, 1> SureBumps;
  bool HasOtherBumps = false;
  bool IsReplaced = false;
};
using Changes = llvm::MapVector<const clang::VarDecl *, Change>;
void collectChanges(const clang::Stmt *S, Changes &Found, bool IsSure = true);

/// Whether a jump in `Body` may end an iteration of the loop around it early.
bool mayLeaveEarly(const clang::Stmt *Body);

/// The definitions of the project's kernels and device functions, with one for
/// each instantiation. Callers come before their callees.
struct DeviceFunction {
  const clang::FunctionDecl *Definition = nullptr;
  /// The kernels that reach it.
  std::vector<const clang::FunctionDecl *> Kernels;
};
std::vector<DeviceFunction> findDeviceFunctions(const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_SYNTAX_H
