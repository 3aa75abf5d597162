// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Matches the types and registers of PTX with those of the operands, and
/// spells the call.

#include "cuda-vectorize/Rewrite/AsmOperands.h"
#include "Editor.h"
#include "clang/AST/QualTypeNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::createStringError;
using llvm::formatv;

namespace cuda_vectorize {

std::vector<AsmOperand> operandsOf(const GCCAsmStmt &Asm) {
  std::vector<AsmOperand> All;
  for (unsigned K : llvm::seq(Asm.getNumOutputs()))
    All.push_back({Asm.getOutputExpr(K),
                   StringRef(Asm.getOutputConstraint(K)).ltrim("=+&").str()});
  for (unsigned K : llvm::seq(Asm.getNumInputs()))
    All.push_back({Asm.getInputExpr(K), Asm.getInputConstraint(K)});
  return All;
}

/// The pointer behind any casts that make an integer of it, or null.
static const Expr *pointerBehind(const Expr *Address) {
  while (true) {
    Address = Address->IgnoreParens();
    const auto *Call = dyn_cast<CallExpr>(Address);
    const auto *Cast = dyn_cast<CastExpr>(Address);
    if (Call && Call->getDirectCallee() &&
        Call->getDirectCallee()->getNameAsString() ==
            "__cvta_generic_to_global")
      Address = Call->getArg(0)->IgnoreImpCasts();
    else if (Address->getType()->isPointerType())
      return Address;
    else if (Cast && llvm::is_contained(
                         {CK_NoOp, CK_IntegralCast, CK_PointerToIntegral},
                         Cast->getCastKind()))
      Address = Cast->getSubExpr();
    else
      return nullptr;
  }
}

namespace {

class Translator {
public:
  Translator(const GCCAsmStmt &Asm, const PtxStatement &Ptx, const Source &Src)
      : Asm(Asm), Ptx(Ptx), Src(Src), Context(Src.context()),
        Operands(operandsOf(Asm)),
        Pointer(pointerBehind(Operands[Ptx.Address].Value)) {}

  llvm::Expected<std::vector<Edit>> translate(Style Spelling) const;

private:
  std::optional<Span> spanOfStatement() const;
  StringRef findObstacle() const;
  QualType memoryTypeOf(const AsmOperand &Value) const;
  const Expr *wholeRecord() const;
  std::string spellPointer(QualType Element) const;
  std::string freeName() const;
  Lines spellPack(QualType Element, const Lines &Values,
                  StringRef Options) const;
  std::string textOf(const Expr *E) const {
    return Src.textOf(E->getSourceRange()).value_or("").str();
  }
  std::string nameOf(QualType Type) const {
    return TypeName::getFullyQualifiedName(Type, Context,
                                           Context.getPrintingPolicy());
  }

  const GCCAsmStmt &Asm;
  const PtxStatement &Ptx;
  const Source &Src;
  const ASTContext &Context;
  const std::vector<AsmOperand> Operands;
  const Expr *const Pointer;
};

} // namespace

std::optional<Span> Translator::spanOfStatement() const {
  if (Asm.getBeginLoc().isMacroID() || Asm.getEndLoc().isMacroID() ||
      Src.findDirective(Asm.getSourceRange()).isValid())
    return std::nullopt;
  std::optional<Token> Next = Lexer::findNextToken(
      Asm.getEndLoc(), Src.manager(), Context.getLangOpts());
  if (!Next || Next->isNot(tok::semi))
    return std::nullopt;
  return Src.spanOf({Asm.getBeginLoc(), Next->getLocation()});
}

StringRef Translator::findObstacle() const {
  // A macro in the instruction may name another operator in another build.
  const auto *Literal = dyn_cast<StringLiteral>(Asm.getAsmStringExpr());
  auto IsInMacro = [](SourceLocation Loc) { return Loc.isMacroID(); };
  if (!spanOfStatement() || !Literal ||
      std::any_of(Literal->tokloc_begin(), Literal->tokloc_end(), IsInMacro))
    return "a macro or a directive makes part of it";
  StringRef Text = Src.textOf(Asm.getSourceRange()).value_or("");
  if (Text.contains("//") || Text.contains("/*"))
    return "a comment within it would be lost";
  for (const AsmOperand &Operand : Operands) {
    if (Operand.Value->isInstantiationDependent())
      return "its operands depend on a template parameter";
    if (Operand.Value->HasSideEffects(Context,
                                      /*IncludePossibleEffects=*/false) ||
        (Operand.Value != Operands[Ptx.Address].Value &&
         Operand.Value->HasSideEffects(Context)))
      return "an operand has side effects";
  }
  // A `+` on an operand that the instruction only reads changes nothing.
  auto HasItsRole = [&](unsigned K) {
    const bool IsOutput = K < Asm.getNumOutputs();
    if (Ptx.IsLoad && llvm::is_contained(Ptx.Values, K))
      return IsOutput && K != Ptx.Address;
    return !IsOutput || Asm.isOutputPlusConstraint(K);
  };
  if (Operands.size() != Ptx.Values.size() + 1 ||
      !llvm::all_of(llvm::seq<unsigned>(Operands.size()), HasItsRole))
    return "its operands are not just the address and the values";
  if (!Pointer || textOf(Pointer).empty())
    return "its address is not a pointer";
  if (Pointer->getType()->getPointeeType().isVolatileQualified())
    return "its pointer is volatile";
  // All the addresses of outputs are taken before any is assigned.
  auto IsIndirect = [&](unsigned K) {
    return anyNode(Operands[K].Value, [&](const Stmt *S) {
      const auto *Cast = dyn_cast<CastExpr>(S);
      const VarDecl *Read = Cast && Cast->getCastKind() == CK_LValueToRValue
                                ? variableOf(Cast)
                                : nullptr;
      return Read && llvm::any_of(Ptx.Values, [&](unsigned Output) {
               return variableOf(Operands[Output].Value) == Read;
             });
    });
  };
  return Ptx.IsLoad && llvm::any_of(Ptx.Values, IsIndirect)
             ? "one output is part of another's address"
             : "";
}

/// The type in memory whose conversion to or from the operand is what the
/// instruction does; null if there is none.
QualType Translator::memoryTypeOf(const AsmOperand &Value) const {
  QualType Type = Value.Value->getType().getUnqualifiedType();
  bool IsInteger =
      Type->isBuiltinType() && Type->isIntegerType() && !Type->isBooleanType();
  if (!(IsInteger || Type->isPointerType() || Type->isRealFloatingType()) ||
      textOf(Value.Value).empty())
    return {};
  uint64_t Bits = Context.getTypeSize(Type);
  StringRef Class = Type->isRealFloatingType() ? (Bits == 32   ? "f"
                                                  : Bits == 64 ? "d"
                                                               : "")
                                               : (Bits == 16   ? "h"
                                                  : Bits == 32 ? "r"
                                                  : Bits == 64 ? "l"
                                                               : "");
  if (Class != Value.Class || Bits < Ptx.Bits)
    return {};
  if (Bits == Ptx.Bits)
    return Type;
  return IsInteger ? Context.getIntTypeForBitwidth(Ptx.Bits, Ptx.IsSigned)
                   : QualType();
}

/// The `v` of `v.x, v.y, v.z, v.w`, if those are all of it, in order.
const Expr *Translator::wholeRecord() const {
  const Expr *Record = nullptr;
  for (const auto &[Lane, Number] : llvm::enumerate(Ptx.Values)) {
    const auto *Member =
        dyn_cast<MemberExpr>(Operands[Number].Value->IgnoreParenImpCasts());
    const auto *Field =
        Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    if (!Field || Member->isArrow() || Field->isBitField() ||
        Context.getTypeSize(Field->getType()) != Ptx.Bits ||
        !Field->getType()->isArithmeticType() ||
        Context.getFieldOffset(Field) != Lane * Ptx.Bits ||
        (Record && textOf(Record) != textOf(Member->getBase())))
      return nullptr;
    Record = Member->getBase();
  }
  const auto *Class = Record->getType()->getAsCXXRecordDecl();
  bool IsPlain =
      Class && Class->isPOD() && !Class->isUnion() &&
      Class->hasNameForLinkage() && Class->isDefinedOutsideFunctionOrMethod() &&
      Record == Record->IgnoreImpCasts() && Class->hasSimpleCopyAssignment() &&
      !Record->getType().isVolatileQualified();
  return IsPlain && Context.getTypeSize(Record->getType()) ==
                        Ptx.Values.size() * Ptx.Bits
             ? Record
             : nullptr;
}

std::string Translator::spellPointer(QualType Element) const {
  QualType Pointee = Pointer->getType()->getPointeeType();
  std::string Text = textOf(Pointer);
  if (!Ptx.IsLoad && Pointee.isConstQualified()) {
    Pointee = Pointee.getUnqualifiedType();
    Text = formatv("const_cast<{0}>({1})",
                   nameOf(Context.getPointerType(Pointee)), Text);
  }
  if (!Context.hasSameUnqualifiedType(Pointee, Element))
    Text = formatv("reinterpret_cast<{0}>({1})",
                   nameOf(Context.getPointerType(
                       Ptx.IsLoad ? Element.withConst() : Element)),
                   Text);
  else if (Ptx.Offset != 0 &&
           !isa<DeclRefExpr, MemberExpr>(Pointer->IgnoreImpCasts()))
    Text = "(" + Text + ")";
  if (Ptx.Offset != 0)
    Text += " + " +
            std::to_string(Ptx.Offset /
                           Context.getTypeSizeInChars(Element).getQuantity());
  return Text;
}

std::string Translator::freeName() const {
  auto IsTaken = [&](StringRef Name) {
    auto Known = Context.Idents.find(Name);
    return (Known != Context.Idents.end() &&
            Known->second->hadMacroDefinition()) ||
           anyNode(&Asm, [&](const Stmt *S) {
             return namedBy(S) && namedBy(S)->getNameAsString() == Name;
           });
  };
  std::string Name = "lanes";
  for (unsigned Suffix = 2; IsTaken(Name); ++Suffix)
    Name = "lanes_" + std::to_string(Suffix);
  return Name;
}

Lines Translator::spellPack(QualType Element, const Lines &Values,
                            StringRef Options) const {
  const std::string Pack = freeName(), Address = spellPointer(Element);
  Lines Statements{Ptx.IsLoad
                       ? formatv("auto {0} = cuvec::load<{1}, {2}>({3});", Pack,
                                 Values.size(), Options, Address)
                             .str()
                       : formatv("cuvec::Pack<{0}, {1}> {2};", nameOf(Element),
                                 Values.size(), Pack)
                             .str()};
  for (const auto &[Lane, Value] : llvm::enumerate(Values))
    Statements.push_back(formatv(
        Ptx.IsLoad ? "{2} = {0}[{1}];" : "{0}[{1}] = {2};", Pack, Lane, Value));
  if (!Ptx.IsLoad)
    Statements.push_back(
        formatv("cuvec::store_pack<{0}>({1}, {2});", Options, Address, Pack));
  return Statements;
}

llvm::Expected<std::vector<Edit>> Translator::translate(Style Spelling) const {
  const CachePolicy *Policy = findPolicy(Ptx.CacheOperator, Ptx.IsNonCoherent);
  uint64_t Bits = Ptx.Values.size() * Ptx.Bits;
  if (!Policy || Ptx.HasOtherQualifier || Bits > 128)
    return createStringError("no helper has its qualifiers");
  if (StringRef Why = findObstacle(); !Why.empty())
    return createStringError(Why);

  Lines Values;
  QualType Element = memoryTypeOf(Operands[Ptx.Values.front()]);
  for (unsigned Number : Ptx.Values) {
    const AsmOperand &Value = Operands[Number];
    QualType Type = memoryTypeOf(Value);
    if (Type.isNull() || Element.isNull() ||
        !Context.hasSameType(Type, Element))
      return createStringError(
          "the types of its operands do not match the instruction's");
    bool Narrows = !Ptx.IsLoad && !Context.hasSameUnqualifiedType(
                                      Value.Value->getType(), Type);
    Values.push_back(Narrows ? formatv("static_cast<{0}>({1})", nameOf(Type),
                                       textOf(Value.Value))
                                   .str()
                             : textOf(Value.Value));
  }
  if (const Expr *Record = Ptx.Values.size() > 1 ? wholeRecord() : nullptr) {
    Element = Record->getType().getUnqualifiedType();
    Values = {textOf(Record)};
  }
  if (Ptx.Offset % Context.getTypeSizeInChars(Element).getQuantity() != 0)
    return createStringError("its offset is not a whole number of elements");

  std::string Function =
      (Ptx.IsLoad ? Policy->LoadIntrinsic : Policy->StoreIntrinsic).str();
  bool HasIntrinsic = Ptx.IsGlobal && Values.size() == 1 &&
                      hasIntrinsics(Element) && isDeclared(Function, Context);
  if (Spelling == Style::Cast && !HasIntrinsic)
    return createStringError(
        "no intrinsic does the same; -style=helper can replace it");
  std::string Options =
      Policy->Name.empty() ? "" : "cuvec::" + Policy->Name.str();
  if (Context.getTypeAlign(Element) < Bits)
    Options += Options.empty() ? "cuvec::aligned" : " | cuvec::aligned";
  if (Spelling == Style::Helper)
    Function = (Ptx.IsLoad ? "cuvec::load" : "cuvec::store") +
               (Options.empty() ? "" : "<" + Options + ">");

  const std::string Path = Src.locate(Asm.getBeginLoc()).File;
  const SourceManager &SM = Src.manager();
  Editor E({Path, SM.getBufferData(SM.getFileID(Asm.getBeginLoc()))});
  if (Values.size() == 1)
    E.replace(*spanOfStatement(),
              formatv(Ptx.IsLoad ? "{2} = {0}({1});" : "{0}({1}, {2});",
                      Function, spellPointer(Element), Values.front()));
  else
    E.replaceWithBlock(*spanOfStatement(), spellPack(Element, Values, Options));
  return E.finish();
}

llvm::Expected<std::vector<Edit>> translateAsm(const GCCAsmStmt &Asm,
                                               const PtxStatement &Ptx,
                                               const Source &Src,
                                               Style Spelling) {
  return Translator(Asm, Ptx, Src).translate(Spelling);
}

} // namespace cuda_vectorize
