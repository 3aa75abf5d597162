// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Turns an AST into a Script. What it does not understand is unknown.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_REPLAY_SCRIPTWRITER_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_REPLAY_SCRIPTWRITER_H

#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Script.h"
#include "cuda-vectorize/Analysis/Syntax.h"

namespace cuda_vectorize::replay {

/// Moves its operands, which a braced list would copy.
template <class... Ops> Op make(Op::Kind What, int64_t Number, Ops... Parts) {
  Op Result{What, Number};
  Result.Operands.reserve(sizeof...(Parts));
  (Result.Operands.push_back(std::move(Parts)), ...);
  return Result;
}
inline Op constant(int64_t Number) { return {Op::Constant, Number}; }
/// On operands of 64 bits.
Op arithmetic(clang::BinaryOperatorKind Operator, Op Left, Op Right);
/// Whether a replay follows values of `Type`.
inline bool isFollowed(clang::QualType Type) {
  return Type->isIntegralOrEnumerationType() || Type->isPointerType();
}

class ScriptWriter {
public:
  ScriptWriter(const Source &Src, const Options &Opts, Script &Out)
      : Src(Src), Context(Src.context()), Opts(Opts), Out(Out) {}

  /// Writes `Root`, and whatever it uses that is not written yet.
  void write(const clang::FunctionDecl &Root);

private:
  // ScriptWriter.cpp: declarations.
  Place placeOf(clang::SourceLocation Loc);
  const Remark *remark(clang::SourceLocation Loc, std::string Text);
  std::string quote(const clang::Expr &E) const;
  int64_t sizeOf(clang::QualType Type) const;
  unsigned alignmentOf(clang::QualType Type) const;
  Parameter describe(clang::QualType Type) const;
  const Function *functionFor(const clang::FunctionDecl &Declaration);
  Storage &storageFor(const clang::VarDecl &Variable);
  Op global(const clang::VarDecl &Variable);
  Op temporary(clang::QualType Type, clang::SourceLocation Loc);
  /// Appends to `Steps` what puts `Value` in a new slot, and gives that slot.
  Op keep(Op Value, Op &Steps);
  void writeFunction(const clang::FunctionDecl &Definition);
  Op initializeMembers(const clang::CXXConstructorDecl &Constructor);

  // ScriptStatements.cpp
  Op statement(const clang::Stmt *S);
  Op declare(const clang::VarDecl &Variable);
  Op assume(const clang::Expr &Variable, const clang::Expr &Equal);
  /// `S`, with what follows from the condition that it stands under.
  Op arm(const clang::Expr &Condition, bool Holds, Op S);
  Op branch(const clang::IfStmt &If);
  Op choice(const clang::SwitchStmt &Switch);
  Op loop(const clang::Expr *Condition, Op Prologue, const clang::Stmt *Body,
          const clang::Expr *Increment);
  /// `Address` can be evaluated many times.
  Op initialize(const Op &Address, clang::QualType Type,
                const clang::Expr &Init);
  Op initializeParts(const Op &Address, clang::QualType Type,
                     llvm::ArrayRef<const clang::Expr *> Inits);
  Op fieldOf(Op Record, const clang::FieldDecl &Field) const;

  // ScriptExpressions.cpp
  Op value(const clang::Expr &Outer);
  Op operandsOf(const clang::Stmt &S);
  Op fold(const clang::Expr &E) const;
  Op typed(Op Operation, clang::QualType Type) const;
  Op access(Op Operation, clang::QualType Type) const;
  /// `E`, with a remark that `Subject` passes it or adds to it.
  Op noted(const clang::Expr &E, llvm::StringRef Subject);
  Op addressOf(const clang::ValueDecl &Named);
  Op member(const clang::MemberExpr &Member);
  Op convert(const clang::CastExpr &Conversion);
  Op view(const clang::CastExpr &Conversion);
  Op unary(const clang::UnaryOperator &Unary);
  Op binary(const clang::BinaryOperator &Binary);
  Op calculate(clang::BinaryOperatorKind Operator, Op Left, Op Right,
               clang::QualType Type) const;

  // ScriptCalls.cpp
  Op call(const clang::CallExpr &Call);
  Op construct(const Op &Address, const clang::CXXConstructExpr &Call);
  std::optional<Op> callLibrary(const clang::CallExpr &Call,
                                const clang::FunctionDecl &Callee);
  std::optional<Op> callAllocator(const clang::CallExpr &Call,
                                  const clang::FunctionDecl &Callee);
  std::optional<Op> thrustAddress(const clang::Expr &Outer);
  std::optional<Op> launchByArray(const clang::CallExpr &Call);
  Op allocate(Op Bytes, unsigned Alignment, const clang::Expr &Call,
              llvm::StringRef Allocator);
  Op create(const clang::CXXNewExpr &New);
  Op select(const clang::CallExpr &Call, bool TakesLess);

  const Source &Src;
  clang::ASTContext &Context;
  const Options &Opts;
  Script &Out;

  llvm::DenseMap<clang::FileID, const std::string *> Files;
  llvm::DenseMap<const clang::FunctionDecl *, Function *> Functions;
  llvm::DenseMap<const clang::VarDecl *, Storage *> Globals;
  /// Functions, and the initializers of globals, that are still to be written.
  std::vector<std::pair<const clang::DeclaratorDecl *, Function *>> Pending;

  Function *Current = nullptr;
  std::string CurrentName;
  llvm::DenseMap<const clang::ValueDecl *, unsigned> Slots;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
};

} // namespace cuda_vectorize::replay

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_REPLAY_SCRIPTWRITER_H
