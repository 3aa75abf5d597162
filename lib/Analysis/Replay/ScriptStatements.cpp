// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The statements and initializers of a Script.

#include "ScriptWriter.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cuda_vectorize::replay {

/// A longer list is data, and no table of sizes or pointers.
static constexpr size_t MostElements = 64;

Op ScriptWriter::fieldOf(Op Record, const FieldDecl &Field) const {
  if (Field.isBitField() || Field.getParent()->isInvalidDecl())
    return make(Op::Unknown, 0, std::move(Record));
  return arithmetic(BO_Add, std::move(Record),
                    constant(Context.getFieldOffset(&Field) / CHAR_BIT));
}

Op ScriptWriter::initializeParts(const Op &Address, QualType Type,
                                 ArrayRef<const Expr *> Inits) {
  Op Steps{Op::Sequence};
  auto Add = [&](int64_t Offset, const Expr *Init) {
    if (Init)
      Steps.Operands.push_back(
          initialize(arithmetic(BO_Add, Address, constant(Offset)),
                     Init->getType(), *Init));
  };
  if (const ArrayType *Array = Context.getAsArrayType(Type))
    for (auto [Index, Init] : llvm::enumerate(Inits.take_front(MostElements)))
      Add(Index * sizeOf(Array->getElementType()), Init);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || Class->isUnion() || Class->isInvalidDecl())
    return Steps;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (!Inits.empty())
      Add(Context.getASTRecordLayout(Class)
              .getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
              .getQuantity(),
          Inits.consume_front());
  for (const FieldDecl *Field : Class->fields())
    if (!Field->isUnnamedBitField() && !Inits.empty())
      if (const Expr *Init = Inits.consume_front())
        Steps.Operands.push_back(
            initialize(fieldOf(Address, *Field), Field->getType(), *Init));
  return Steps;
}

Op ScriptWriter::initialize(const Op &Address, QualType Type,
                            const Expr &Init) {
  const Expr *E = Init.IgnoreParens();
  if (!Type->isRecordType() && !Type->isArrayType())
    return access(make(Op::Store, 0, Address, noted(Init, "")), Type);
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return initialize(Address, Type, *Full->getSubExpr());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return initialize(Address, Type, *Bound->getSubExpr());
  if (const auto *Conversion = dyn_cast<CastExpr>(E);
      Conversion && llvm::is_contained({CK_NoOp, CK_ConstructorConversion},
                                       Conversion->getCastKind()))
    return initialize(Address, Type, *Conversion->getSubExpr());
  if (const auto *Call = dyn_cast<CXXConstructExpr>(E))
    return construct(Address, *Call);
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return List->isTransparent()
               ? initialize(Address, Type, *List->getInit(0))
               : initializeParts(Address, Type, List->inits());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return initializeParts(
        Address, Type,
        {Lambda->capture_init_begin(), Lambda->capture_init_end()});
  return access(make(Op::Copy, 0, Address, value(*E)), Type);
}

Op ScriptWriter::declare(const VarDecl &Variable) {
  if (Variable.hasGlobalStorage() || Variable.isInvalidDecl())
    return {};
  const int64_t Slot = Slots[&Variable] = Current->Slots++;
  const Expr *Init = Variable.getInit();
  if (Variable.getType()->isReferenceType())
    return make(Op::Bind, Slot, Init ? value(*Init) : Op());
  Op Steps =
      make(Op::Sequence, 0,
           make(Op::Bind, Slot,
                Op{.What = Op::Declare, .About = &storageFor(Variable)}));
  if (Init)
    Steps.Operands.push_back(
        initialize({Op::Slot, Slot}, Variable.getType(), *Init));
  return Steps;
}

static bool endsInJump(const Stmt *S) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return endsInJump(Block->body_back());
  return isa_and_nonnull<ReturnStmt, BreakStmt, ContinueStmt>(S);
}

Op ScriptWriter::assume(const Expr &Variable, const Expr &Equal) {
  const Expr &Place = *Variable.IgnoreParenImpCasts();
  if (!isa<DeclRefExpr, MemberExpr>(Place) || !Place.isGLValue() ||
      !Place.getType()->isIntegralOrEnumerationType() ||
      Place.HasSideEffects(Context))
    return {};
  Op Number = fold(Equal);
  if (Number.What != Op::Constant)
    return {};
  return make(Op::Assume, 0,
              access(make(Op::Load, 0, value(Place)), Place.getType()),
              std::move(Number));
}

// A dispatch on `type == 2` often passes `type` on, beside a template argument
// that only suits that value.
Op ScriptWriter::arm(const Expr &Condition, bool Holds, Op S) {
  const auto *Test = dyn_cast<BinaryOperator>(Condition.IgnoreParenImpCasts());
  if (Test && Test->getOpcode() == (Holds ? BO_LAnd : BO_LOr))
    return arm(*Test->getLHS(), Holds,
               arm(*Test->getRHS(), Holds, std::move(S)));
  if (!Test || Test->getOpcode() != (Holds ? BO_EQ : BO_NE))
    return S;
  return make(Op::Sequence, 0, assume(*Test->getLHS(), *Test->getRHS()),
              std::move(S));
}

Op ScriptWriter::branch(const IfStmt &If) {
  if (If.isConsteval())
    return statement(If.isNegatedConsteval() ? If.getThen() : If.getElse());
  // A variable gets its slot before its uses are written.
  Op Steps = make(Op::Sequence, 0, statement(If.getInit()));
  Steps.Operands.push_back(statement(If.getConditionVariableDeclStmt()));
  Steps.Operands.push_back(make(
      Op::If, endsInJump(If.getThen()) || endsInJump(If.getElse()),
      value(*If.getCond()), arm(*If.getCond(), true, statement(If.getThen())),
      arm(*If.getCond(), false, statement(If.getElse()))));
  return Steps;
}

Op ScriptWriter::choice(const SwitchStmt &Switch) {
  Op Steps = make(Op::Sequence, 0, statement(Switch.getInit()));
  Steps.Operands.push_back(statement(Switch.getConditionVariableDeclStmt()));
  Op Result = make(Op::Switch, 0, value(*Switch.getCond()));
  const Stmt *Body = Switch.getBody();
  SmallVector<const Stmt *> Statements{Body};
  if (isa<CompoundStmt>(Body))
    Statements.assign(Body->child_begin(), Body->child_end());
  for (const Stmt *Each : Statements) {
    while (const auto *Label = dyn_cast<SwitchCase>(Each)) {
      const auto *Case = dyn_cast<CaseStmt>(Label);
      Result.Operands.push_back(
          Case ? Op{Op::Case, fold(*Case->getLHS()).Number} : Op{Op::Default});
      if (Case)
        Result.Operands.push_back(assume(*Switch.getCond(), *Case->getLHS()));
      Each = Label->getSubStmt();
    }
    Result.Operands.push_back(statement(Each));
  }
  Steps.Operands.push_back(std::move(Result));
  return Steps;
}

/// Whether the only assignment to `Variable` in a loop is one `i = i + step`,
/// which every iteration runs.
static bool isSteppedBySum(const VarDecl &Variable, const Stmt *Body,
                           const Expr *Increment) {
  SmallVector<const Stmt *> Assignments;
  for (const Stmt *Part : {Body, static_cast<const Stmt *>(Increment)})
    forEachNode(Part, [&](const Stmt *S) {
      if (assignedBy(S) && variableOf(assignedBy(S)) == &Variable)
        Assignments.push_back(S);
    });
  if (Assignments.size() != 1 || !isa<BinaryOperator>(Assignments.front()))
    return false;
  const auto *Only = cast<BinaryOperator>(Assignments.front());
  const auto *Sum =
      dyn_cast<BinaryOperator>(Only->getRHS()->IgnoreParenImpCasts());
  return Only->getOpcode() == BO_Assign && Sum && Sum->isAdditiveOp() &&
         variableOf(Sum->getLHS()) == &Variable &&
         (Only == Increment || (isa<CompoundStmt>(Body) &&
                                llvm::is_contained(Body->children(), Only)));
}

Op ScriptWriter::loop(const Expr *Condition, Op Prologue, const Stmt *Body,
                      const Expr *Increment) {
  Changes Found;
  collectChanges(Condition, Found);
  const bool CanSkip = Condition && Found.empty() && !mayLeaveEarly(Body);
  collectChanges(Body, Found);
  collectChanges(Increment, Found);
  // The body's own variables have no slots yet, and so no addresses.
  Op Changed{Op::Sequence}, Counters{Op::Sequence};
  for (const auto &[Variable, How] : Found) {
    if (!isFollowed(Variable->getType()))
      continue;
    Op Held =
        access(make(Op::Load, 0, addressOf(*Variable)), Variable->getType());
    Changed.Operands.push_back(typed(std::move(Held), Variable->getType()));
    if (CanSkip && (How.IsReplaced ? isSteppedBySum(*Variable, Body, Increment)
                                   : !How.HasOtherBumps))
      Counters.Operands.push_back(Changed.Operands.back());
  }
  return make(Op::Loop, 0, Condition ? value(*Condition) : constant(1),
              make(Op::Block, 0, std::move(Prologue), statement(Body)),
              statement(Increment), std::move(Changed), std::move(Counters));
}

/// Whether `E` is what is left of an `assert` about low bits under `NDEBUG`.
static bool isOmittedTest(const Expr &E, const Source &Src) {
  const auto *Void = dyn_cast<ExplicitCastExpr>(E.IgnoreParens());
  if (!E.getBeginLoc().isMacroID() || !Void ||
      Void->getCastKind() != CK_ToVoid ||
      !isa<IntegerLiteral>(Void->getSubExpr()->IgnoreParens()))
    return false;
  return llvm::any_of(Src.wordsOf(E.getSourceRange()), [](const Word &Each) {
    return Each.Kind == tok::percent || Each.Kind == tok::amp;
  });
}

Op ScriptWriter::statement(const Stmt *S) {
  if (!S)
    return {};
  if (const auto *E = dyn_cast<Expr>(S))
    return isOmittedTest(*E, Src) ? Op{Op::Omitted} : value(*E);
  if (const auto *If = dyn_cast<IfStmt>(S))
    return branch(*If);
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return choice(*Switch);
  if (const auto *Return = dyn_cast<ReturnStmt>(S))
    return make(Op::Return, 0, statement(Return->getRetValue()));
  if (isa<GotoStmt, IndirectGotoStmt>(S))
    return make(Op::Return, 0, Op());
  if (isa<BreakStmt, ContinueStmt>(S))
    return {isa<BreakStmt>(S) ? Op::Break : Op::Continue};
  if (const auto *Try = dyn_cast<CXXTryStmt>(S))
    return statement(Try->getTryBlock());
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return loop(While->getCond(), {}, While->getBody(), nullptr);
  if (const auto *Do = dyn_cast<DoStmt>(S)) {
    Op Result = loop(Do->getCond(), {}, Do->getBody(), nullptr);
    Result.Number = 1;
    return Result;
  }

  Op Steps{isa<CompoundStmt>(S) ? Op::Block : Op::Sequence};
  auto Add = [&](Op Next) { Steps.Operands.push_back(std::move(Next)); };
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    Add(statement(For->getInit()));
    Add(loop(For->getCond(), {}, For->getBody(), For->getInc()));
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    Add(statement(Range->getInit()));
    Add(statement(Range->getRangeStmt()));
    Add(statement(Range->getBeginStmt()));
    Add(statement(Range->getEndStmt()));
    Add(loop(Range->getCond(), statement(Range->getLoopVarStmt()),
             Range->getBody(), Range->getInc()));
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        Add(declare(*Variable));
  } else if (const auto *Asm = dyn_cast<AsmStmt>(S)) {
    for (const Expr *Input : Asm->inputs())
      Add(value(*Input));
    for (const Expr *Output : Asm->outputs())
      Add(access(make(Op::Store, 0, value(*Output), Op()), Output->getType()));
  } else {
    for (const Stmt *Child : S->children())
      Add(statement(Child));
  }
  return Steps;
}

} // namespace cuda_vectorize::replay
