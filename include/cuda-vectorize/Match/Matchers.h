// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The shapes of code that the tool looks for. A matcher says what is written,
/// and the tracer what it means. These headers are slow to compile, so the
/// other stages call Shapes.h.

#ifndef CUDA_VECTORIZE_MATCH_MATCHERS_H
#define CUDA_VECTORIZE_MATCH_MATCHERS_H

#include "clang/ASTMatchers/ASTMatchers.h"

namespace cuda_vectorize {

namespace matchers {

using namespace clang;
using namespace clang::ast_matchers;

/// A name of a variable: `i`, `(i)`.
inline StatementMatcher variable(const DeclarationMatcher &Which) {
  return expr(ignoringParenImpCasts(declRefExpr(to(Which))));
}

/// An expression that names one element, or points to it ahead of a `->`:
/// `a[i]`, `*p++`, `bodies + i`, a reference, and `matrix(i, k)`.
/// An implicit conversion and a class's other operators do not survive an `&`
/// before their text, or the loss of a `*`.
inline StatementMatcher elementAccess() {
  StatementMatcher Conversion = cxxMemberCallExpr(callee(cxxConversionDecl()));
  StatementMatcher Unspellable = expr(anyOf(
      Conversion, unaryOperator(hasUnaryOperand(ignoringImplicit(Conversion))),
      cxxOperatorCallExpr(unless(hasAnyOverloadedOperatorName("()", "[]")))));
  return expr(
      unless(ignoringImplicit(Unspellable)),
      anyOf(ignoringParens(expr(anyOf(arraySubscriptExpr(), callExpr(),
                                      unaryOperator(hasOperatorName("*")),
                                      declRefExpr(to(varDecl()))))),
            hasType(hasCanonicalType(pointerType()))));
}

/// The class of a 16-bit or smaller number, which CUDA wraps around its bits.
class IsSmallNumber
    : public ast_matchers::internal::SingleNodeMatcherInterface<RecordDecl> {
  bool matchesNode(const RecordDecl &Node) const override {
    const ASTContext &Context = Node.getASTContext();
    return Node.getName().starts_with("__") &&
           Context.getSourceManager().isInSystemHeader(Node.getLocation()) &&
           Context.getTypeSize(Context.getCanonicalTagType(&Node)) <= 16;
  }
};

/// What `a[4 * i + k]` has several of: `float`, `char *`, `__half`.
inline TypeMatcher stridedElement() {
  return qualType(hasCanonicalType(anyOf(
      unless(recordType()),
      hasDeclaration(recordDecl(
          ast_matchers::internal::Matcher<RecordDecl>(new IsSmallNumber))))));
}

/// A library's complex number: `std::complex<float>`, `thrust::complex<T>`.
inline TypeMatcher complexElement() {
  return qualType(
      hasCanonicalType(hasDeclaration(classTemplateSpecializationDecl(
          hasName("complex"), isExpansionInSystemHeader()))));
}

/// What `bodies[i].x` is a field of: `Body`, `float3`.
inline TypeMatcher structElement() {
  return qualType(hasCanonicalType(recordType()), unless(stridedElement()),
                  unless(complexElement()));
}

/// A loop that sets "index" to "first", and whose "test" compares it with
/// "bound": `for (int j = 0; j < n; ++j)`, `for (j = n; j > 0; j -= 2)`.
inline StatementMatcher countedLoop() {
  DeclarationMatcher Index = varDecl(equalsBoundNode("index"));
  return forStmt(
      hasCondition(ignoringParens(
          binaryOperator(
              isComparisonOperator(),
              hasLHS(variable(varDecl(hasType(isInteger())).bind("index"))),
              hasRHS(expr(hasType(isInteger())).bind("bound")))
              .bind("test"))),
      hasLoopInit(anyOf(
          declStmt(has(varDecl(Index, hasInitializer(expr().bind("first"))))),
          binaryOperator(hasOperatorName("="), hasLHS(variable(Index)),
                         hasRHS(expr().bind("first"))))));
}

/// A "bump" that adds "step" to the bound "index": `j += 32`, `j = j + 32`.
inline StatementMatcher indexBump() {
  StatementMatcher Index = variable(varDecl(equalsBoundNode("index"))),
                   Step = expr(hasType(isInteger())).bind("step");
  return binaryOperator(hasLHS(Index),
                        anyOf(allOf(hasOperatorName("+="), hasRHS(Step)),
                              allOf(hasOperatorName("="),
                                    hasRHS(ignoringParenImpCasts(binaryOperator(
                                        hasOperatorName("+"), hasLHS(Index),
                                        hasRHS(Step)))))))
      .bind("bump");
}

/// A loop that bumps "index" while its "test" finds it below "bound":
/// `for (int j = first; j < n; j += blockDim.x)`, `for (; j <= n; j += 32)`,
/// `while (j < n) { ...; j += step; }`, `do { ...; j += step; } while (j < n)`.
inline StatementMatcher stridingLoop() {
  StatementMatcher Index =
                       variable(varDecl(hasType(isInteger())).bind("index")),
                   Bound = expr(hasType(isInteger())).bind("bound");
  StatementMatcher Test = expr(ignoringParens(
      binaryOperator(
          anyOf(allOf(hasAnyOperatorName("<", "<="), hasLHS(Index),
                      hasRHS(Bound)),
                allOf(hasOperatorName(">"), hasLHS(Bound), hasRHS(Index))))
          .bind("test")));
  StatementMatcher Bumps = compoundStmt(has(indexBump()));
  return stmt(anyOf(forStmt(hasCondition(Test),
                            hasIncrement(expr(ignoringParens(indexBump())))),
                    whileStmt(hasCondition(Test), hasBody(Bumps)),
                    doStmt(hasCondition(Test), hasBody(Bumps))));
}

/// A loop that counts a "twin", perhaps wider, and has "index" follow it:
/// `for (int i = wide; wide < n; wide += step, i = wide)`.
inline StatementMatcher twinLoop() {
  StatementMatcher Twin = variable(varDecl(equalsBoundNode("twin")));
  return forStmt(
      hasLoopInit(declStmt(hasSingleDecl(
          varDecl(hasType(isInteger()),
                  hasInitializer(
                      variable(varDecl(hasType(isInteger())).bind("twin"))))
              .bind("index")))),
      hasCondition(
          binaryOperator(hasOperatorName("<"), hasLHS(Twin),
                         hasRHS(expr(hasType(isInteger())).bind("bound")))),
      hasIncrement(binaryOperator(
          hasOperatorName(","),
          hasLHS(
              binaryOperator(hasOperatorName("+="), hasLHS(Twin),
                             hasRHS(expr(hasType(isInteger())).bind("step")))),
          hasRHS(binaryOperator(
                     hasOperatorName("="),
                     hasLHS(variable(varDecl(equalsBoundNode("index")))),
                     hasRHS(Twin))
                     .bind("bump")))));
}

/// Whether "index" is below "bound": `i < n`, `n > i`. If `IsNegated`, whether
/// it is not: `i >= n`, `n <= i`.
inline StatementMatcher boundTest(const VarDecl &Index, bool IsNegated) {
  StatementMatcher Own = expr(variable(varDecl(equalsNode(&Index))),
                              hasType(isInteger())),
                   Bound = expr().bind("bound");
  return expr(ignoringParenImpCasts(
      anyOf(binaryOperator(hasOperatorName(IsNegated ? ">=" : "<"), hasLHS(Own),
                           hasRHS(Bound)),
            binaryOperator(hasOperatorName(IsNegated ? "<=" : ">"),
                           hasLHS(Bound), hasRHS(Own)))));
}

/// An `if` with a condition and a body, and nothing else: `if (i < n) f();`.
inline StatementMatcher plainIf() {
  return ifStmt(unless(hasElse(stmt())), unless(hasInitStatement(stmt())),
                unless(hasConditionVariableStatement(declStmt())));
}

/// `return;` and `{ return; }`.
inline StatementMatcher bareReturn() {
  StatementMatcher Return = returnStmt(unless(hasReturnValue(expr())));
  return stmt(anyOf(Return, compoundStmt(statementCountIs(1), has(Return))));
}

/// A "jump" that ends a run of a loop's body: `break;`, `{ continue; }`.
inline StatementMatcher bareJump() {
  StatementMatcher Jump =
      stmt(anyOf(breakStmt(), continueStmt(),
                 returnStmt(unless(hasReturnValue(expr())))))
          .bind("jump");
  return stmt(anyOf(Jump, compoundStmt(statementCountIs(1), has(Jump))));
}

/// A "step" that folds a value into "total": `sum += a[j]`, `all = all & a[j]`,
/// `++count`, `top = fmaxf(top, a[j])`.
inline StatementMatcher reductionStep() {
  StatementMatcher Target = variable(varDecl().bind("total")),
                   Total = variable(varDecl(equalsBoundNode("total")));
  StatementMatcher Combines = expr(
      anyOf(binaryOperator(hasAnyOperatorName("+", "&", "|", "^"),
                           hasEitherOperand(Total)),
            callExpr(callee(functionDecl(hasAnyName("max", "fmax", "fmaxf",
                                                    "min", "fmin", "fminf"))),
                     argumentCountIs(2),
                     anyOf(hasArgument(0, Total), hasArgument(1, Total)))));
  return expr(anyOf(
      unaryOperator(hasOperatorName("++"), hasUnaryOperand(Target))
          .bind("step"),
      binaryOperator(hasAnyOperatorName("+=", "&=", "|=", "^="), hasLHS(Target))
          .bind("step"),
      binaryOperator(
          hasOperatorName("="), hasLHS(Target),
          hasRHS(ignoringParenImpCasts(expr(Combines).bind("step"))))));
}

/// An index times a run-time "step": the `i * incx` of `x[i * incx]`.
inline StatementMatcher scaledIndex(const VarDecl &Index) {
  return binaryOperator(hasOperatorName("*"),
                        hasOperands(variable(varDecl(equalsNode(&Index))),
                                    variable(parmVarDecl().bind("step"))));
}

/// Code that looks at the alignment of "address", or has it looked at:
/// `(size_t)p % 16`, `cuvec::load<4>(p)`.
inline StatementMatcher addressTest() {
  StatementMatcher Address =
      expr(hasType(
               hasCanonicalType(pointerType(unless(pointee(functionType()))))))
          .bind("address");
  DeclarationMatcher Helpers = namespaceDecl(hasName("::cuvec"));
  return expr(anyOf(
      castExpr(hasCastKind(CK_PointerToIntegral), hasSourceExpression(Address)),
      callExpr(callee(functionDecl(hasDeclContext(
                   anyOf(Helpers, decl(hasDeclContext(Helpers)))))),
               forEach(Address))));
}

/// A type that is accessed in pieces wider than its elements.
class IsVectorLike
    : public ast_matchers::internal::SingleNodeMatcherInterface<QualType> {
  bool matchesNode(const QualType &Node) const override {
    const RecordDecl *Record = Node->getAsRecordDecl();
    return Record ? Record->hasAttr<AlignedAttr>() : Node->isVectorType();
  }
};

/// A written cast that views memory as vectors, or as records that state their
/// alignment: `(float4 *)p`, `reinterpret_cast<float4 &>(p[i])`.
inline StatementMatcher vectorCast() {
  TypeMatcher Vector(new IsVectorLike);
  return explicitCastExpr(
      anyOf(allOf(hasCastKind(CK_LValueBitCast), hasType(Vector)),
            allOf(hasCastKind(CK_BitCast),
                  hasType(hasCanonicalType(pointerType(pointee(Vector)))))));
}

/// A written cast that views memory as objects of another type, whichever:
/// `(uint32_t *)text`, `static_cast<double *>(workspace)`, `(half2 &)word`.
inline StatementMatcher viewCast() {
  TypeMatcher Object = qualType(unless(voidType()), unless(functionType()));
  return explicitCastExpr(anyOf(
      hasCastKind(CK_LValueBitCast),
      allOf(anyOf(hasCastKind(CK_BitCast), hasCastKind(CK_IntegralToPointer)),
            hasType(hasCanonicalType(pointerType(pointee(Object)))))));
}

/// An `asm` whose text opens with `ld` or `st`, perhaps in a scope of its own.
class OpensWithAccess
    : public ast_matchers::internal::SingleNodeMatcherInterface<AsmStmt> {
  bool matchesNode(const AsmStmt &Node) const override {
    const auto *Asm = dyn_cast<GCCAsmStmt>(&Node);
    std::string Text = Asm ? Asm->getAsmString() : "";
    StringRef Opcode = StringRef(Text).ltrim("{ \t\n\v\f\r");
    return Opcode.starts_with("ld") || Opcode.starts_with("st");
  }
};

/// A hand-written load or store:
/// `asm("ld.global.f32 %0, [%1];" : "=f"(x) : "l"(p));`.
inline StatementMatcher asmAccess() {
  return asmStmt(ast_matchers::internal::Matcher<AsmStmt>(new OpensWithAccess));
}

/// An `asm` that claims to have no effect but its outputs.
class OnlyComputes
    : public ast_matchers::internal::SingleNodeMatcherInterface<AsmStmt> {
  bool matchesNode(const AsmStmt &Node) const override {
    return !Node.isVolatile() && Node.getNumOutputs() != 0 &&
           llvm::none_of(llvm::seq(Node.getNumClobbers()), [&](unsigned K) {
             return Node.getClobber(K) == "memory";
           });
  }
};

/// An `asm` that the compiler deletes if nothing reads its outputs:
/// `asm("st.global.s32 [%0], %1;" : "+l"(p) : "r"(v));`.
inline StatementMatcher deletableAsm() {
  return asmStmt(ast_matchers::internal::Matcher<AsmStmt>(new OnlyComputes));
}

/// A launch of the "kernel" that it names: `scale<<<grid, 256>>>(a)`.
inline StatementMatcher kernelLaunch() {
  return cudaKernelCallExpr(callee(functionDecl().bind("kernel")));
}

} // namespace matchers

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_MATCH_MATCHERS_H
