// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Works a grid out as a polynomial of the count, of what the launcher does not
/// change, and of quotients.

#include "LauncherGrids.h"
#include "Overloads.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Polynomial.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/ParentMap.h"

using namespace clang;

namespace cuda_vectorize {

bool isIndexType(QualType Type, const ASTContext &Context) {
  return Type->isIntegerType() && Context.getIntWidth(Type) >= 32;
}

bool mayHaveUnseenUses(const VarDecl &Variable, const FunctionDecl &Function,
                       const Source &Src) {
  const SourceRange Body = Function.getBody()->getSourceRange();
  Builds &Others = Src.buildsAt(Body.getBegin());
  llvm::DenseSet<const char *> Seen;
  auto See = [&](SourceLocation At) {
    Seen.insert(Src.manager().getCharacterData(At));
  };
  See(Variable.getLocation());
  forEachReference(Function.getBody(),
                   [&](const DeclRefExpr *Ref) { See(Ref->getLocation()); });
  return llvm::any_of(Src.wordsOf(Body), [&](const Word &Each) {
    return Each.Text == Variable.getName()
               ? !Seen.contains(Each.Text.data())
               : Others.mayDefineOtherwise(Each.Text, Body.getBegin()) &&
                     Others.wordsBehind(Each, Body.getBegin())
                         .contains(Variable.getName());
  });
}

namespace {

class GridReader {
public:
  GridReader(const FunctionDecl &Launcher, const VarDecl &Count,
             const Source &Src)
      : Launcher(Launcher), Count(Count), Src(Src), Context(Src.context()),
        Others(Src.buildsAt(Launcher.getBody()->getBeginLoc())) {}

  using Arguments = std::map<const VarDecl *, Polynomial>;
  std::optional<Polynomial> valueOf(const Expr *E, const Arguments &Given = {});
  /// The sizes of its grid and of its blocks.
  auto sizesOf(const CUDAKernelCallExpr &Launch) {
    return std::pair{valueOf(Launch.getConfig()->getArg(0)),
                     valueOf(Launch.getConfig()->getArg(1))};
  }

  /// Whether so many blocks have a thread for each index.
  bool covers(const Polynomial &Grid, const Polynomial &Block) const;
  /// Whether it is one block or more for all counts, or for none.
  bool isNeverEmpty(const Polynomial &Grid, const Polynomial &Block) const;
  bool followsCount(const Polynomial &P) const;
  void account(const Stmt *S);
  /// Whether nothing else names the count, or a variable that is made of it.
  bool hasAccountedForAll() const;

private:
  /// A variable, or an operation that is no sum.
  struct Part {
    enum class Kind : uint8_t { Variable, Quotient, Least } What;
    const VarDecl *Variable = nullptr;
    Polynomial Left, Right;

    bool operator==(const Part &) const = default;
  };
  Polynomial symbolFor(const Part &Made);
  std::optional<Polynomial> valueOfVariable(const VarDecl &Variable);
  std::optional<Polynomial> valueOfCall(const CallExpr &Call,
                                        const Arguments &Given);
  bool isOnlyRead(const VarDecl &Variable) const;

  const FunctionDecl &Launcher;
  const VarDecl &Count;
  const Source &Src;
  const ASTContext &Context;
  Builds &Others;
  /// The count comes first.
  std::vector<Part> Parts{{Part::Kind::Variable, &Count}};
  llvm::DenseSet<const VarDecl *> FromCount{&Count};
  llvm::DenseSet<const DeclRefExpr *> Accounted;
  unsigned StepsLeft = 256;
};

} // namespace

Polynomial GridReader::symbolFor(const Part &Made) {
  if (!llvm::is_contained(Parts, Made))
    Parts.push_back(Made);
  return Polynomial::of(llvm::find(Parts, Made) - Parts.begin());
}

static bool isLeast(const FunctionDecl *Callee) {
  return Callee && isFromToolchain(*Callee) && Callee->getNumParams() == 2 &&
         Callee->getNameAsString() == "min";
}

bool GridReader::isOnlyRead(const VarDecl &Variable) const {
  const ParentMap Parents(Launcher.getBody());
  bool IsRead = !Variable.getType().isVolatileQualified() &&
                !Variable.getType()->isReferenceType() &&
                !mayHaveUnseenUses(Variable, Launcher, Src);
  forEachReference(Launcher.getBody(), [&](const DeclRefExpr *Ref) {
    const auto *Cast =
        dyn_cast_or_null<ImplicitCastExpr>(Parents.getParentIgnoreParens(Ref));
    const Stmt *User = Cast ? Parents.getParent(Cast) : nullptr;
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    IsRead &= Ref->getDecl() != &Variable ||
              Variable.getType().isConstQualified() ||
              (Cast &&
               (Cast->getCastKind() == CK_LValueToRValue ||
                (Call && isLeast(Call->getDirectCallee())) ||
                (isa_and_nonnull<CXXConstructExpr>(User) &&
                 cast<CXXConstructExpr>(User)->getConstructor()->isTrivial())));
  });
  return IsRead;
}

std::optional<Polynomial> GridReader::valueOfVariable(const VarDecl &Variable) {
  const bool IsOwn =
      Variable.hasLocalStorage() && Variable.getDeclContext() == &Launcher;
  if (!(IsOwn ? isOnlyRead(Variable) : isPlainConstant(Variable)) ||
      Others.ofTypeOf(Variable) != Variation::None ||
      Others.ofName(Variable) == Variation::Anything)
    return std::nullopt;
  if (!IsOwn || isa<ParmVarDecl>(Variable) || &Variable == &Count)
    return symbolFor({Part::Kind::Variable, &Variable});
  const std::optional<Polynomial> Initial =
      Variable.hasInit() ? valueOf(Variable.getInit()) : std::nullopt;
  // If it has the count in it, that use will stay unaccounted for.
  if (!Initial && isIndexType(Variable.getType(), Context))
    return symbolFor({Part::Kind::Variable, &Variable});
  if (Initial && followsCount(*Initial))
    FromCount.insert(&Variable);
  return Initial;
}

std::optional<Polynomial> GridReader::valueOfCall(const CallExpr &Call,
                                                  const Arguments &Given) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  SmallVector<Polynomial, 2> Values;
  for (const Expr *Each : Call.arguments())
    if (std::optional<Polynomial> Own = valueOf(Each, Given))
      Values.push_back(*Own);
  if (!Callee || Call.getStmtClass() != Stmt::CallExprClass ||
      Values.size() != Call.getNumArgs() ||
      std::max(Others.ofName(*Callee),
               Others.ofLookup(*Call.getCallee()->IgnoreParenImpCasts())) !=
          Variation::None)
    return std::nullopt;
  if (isLeast(Callee))
    return symbolFor({Part::Kind::Least, nullptr, Values[0], Values[1]});
  Callee = Callee->getDefinition();
  const auto *Body =
      dyn_cast_or_null<CompoundStmt>(Callee ? Callee->getBody() : nullptr);
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  if (!Return || Callee->getNumParams() != Values.size() ||
      Callee->hasAttr<WeakAttr>() || !findRivals(*Callee).empty() ||
      Others.findUnseenCode(Callee->getSourceRange()).isValid() ||
      Others.ofTokensIn(Body) != Variation::None ||
      Others.ofTypeOf(*Callee) != Variation::None)
    return std::nullopt;
  Arguments Passed;
  for (auto [Parameter, Value] :
       llvm::zip_equal(Callee->parameters(), Values)) {
    if (Others.ofTypeOf(*Parameter) != Variation::None)
      return std::nullopt;
    Passed[Parameter] = Value;
  }
  return valueOf(Return->getRetValue(), Passed);
}

std::optional<Polynomial> GridReader::valueOf(const Expr *E,
                                              const Arguments &Given) {
  E = E->IgnoreParens();
  const auto *Made = dyn_cast<CXXConstructExpr>(E);
  const RecordDecl *Record = E->getType()->getAsRecordDecl();
  if (StepsLeft == 0 ||
      !(Record ? isFromToolchain(*Record) && Record->getName() == "dim3"
               : isIndexType(E->getType(), Context)))
    return std::nullopt;
  --StepsLeft;
  if (const std::optional<llvm::APSInt> Number =
          E->getIntegerConstantExpr(Context);
      Number && Number->isRepresentableByInt64() &&
      Others.ofValue(*E) == Variation::None)
    return Polynomial(Number->getExtValue());
  if (isa<FullExpr, MaterializeTemporaryExpr>(E) ||
      (isa<CastExpr>(E) &&
       (isa<ImplicitCastExpr>(E) || Others.ofTypeOf(*E) == Variation::None)))
    return valueOf(cast<Expr>(*E->child_begin()), Given);
  if (Made && Made->getNumArgs() != 0 &&
      llvm::all_of(llvm::drop_begin(Made->arguments()), [](const Expr *Each) {
        const auto *One = dyn_cast<IntegerLiteral>(Each->IgnoreImpCasts());
        return isa<CXXDefaultArgExpr>(Each) || (One && One->getValue() == 1);
      }))
    return valueOf(Made->getArg(0), Given);
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E); Ref && variableOf(Ref))
    return Given.contains(variableOf(Ref)) ? Given.at(variableOf(Ref))
                                           : valueOfVariable(*variableOf(Ref));
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return valueOfCall(*Call, Given);
  const auto *Op = dyn_cast<BinaryOperator>(E);
  const std::optional<Polynomial> Left = Op ? valueOf(Op->getLHS(), Given)
                                            : std::nullopt,
                                  Right = Left ? valueOf(Op->getRHS(), Given)
                                               : std::nullopt;
  if (!Right)
    return std::nullopt;
  switch (Op->getOpcode()) {
  case BO_Add:
    return *Left + *Right;
  case BO_Sub:
    return *Left - *Right;
  case BO_Mul:
    return *Left * *Right;
  case BO_Div:
    return symbolFor({Part::Kind::Quotient, nullptr, *Left, *Right});
  default:
    return std::nullopt;
  }
}

bool GridReader::followsCount(const Polynomial &P) const {
  return P.mentions([&](SymbolId Id) {
    return Id == 0 || followsCount(Parts[Id].Left) ||
           followsCount(Parts[Id].Right);
  });
}

// `(n + b - 1) / b`, `(n - 1) / b + 1` and `n / b + 1`.
bool GridReader::covers(const Polynomial &Grid, const Polynomial &Block) const {
  const int64_t More = Grid.constantTerm();
  const std::optional<SymbolId> Id = (Grid - More).asSymbol();
  return Id && (More == 0 || More == 1) &&
         Parts[*Id].What == Part::Kind::Quotient && Parts[*Id].Right == Block &&
         llvm::is_contained({Block - 1, Block},
                            Parts[*Id].Left + Block * More - Polynomial::of(0));
}

bool GridReader::isNeverEmpty(const Polynomial &Grid,
                              const Polynomial &Block) const {
  const std::optional<SymbolId> Id = Grid.asSymbol();
  return !followsCount(Grid) || covers(Grid, Block) ||
         (Id && Parts[*Id].What == Part::Kind::Least &&
          isNeverEmpty(Parts[*Id].Left, Block) &&
          isNeverEmpty(Parts[*Id].Right, Block));
}

/// Also the uses in the variables that it names, if those were worked out.
void GridReader::account(const Stmt *S) {
  forEachReference(S, [&](const DeclRefExpr *Ref) {
    const VarDecl *Named = variableOf(Ref);
    if (Accounted.insert(Ref).second && Named != &Count &&
        FromCount.contains(Named))
      account(Named->getInit());
  });
}

bool GridReader::hasAccountedForAll() const {
  bool HasAll = isOnlyRead(Count);
  forEachReference(Launcher.getBody(), [&](const DeclRefExpr *Ref) {
    HasAll &= !FromCount.contains(variableOf(Ref)) || Accounted.contains(Ref);
  });
  return HasAll;
}

bool gridSuitsAnyCount(const CUDAKernelCallExpr &Launch,
                       const FunctionDecl &Launcher, const VarDecl &Count,
                       bool KernelStrides, ArrayRef<const Stmt *> Accounted,
                       const Source &Src) {
  GridReader Reader(Launcher, Count, Src);
  const auto [Grid, Block] = Reader.sizesOf(Launch);
  if (!Grid || !Block || Reader.followsCount(*Block) ||
      !(KernelStrides ? Reader.isNeverEmpty(*Grid, *Block)
                      : Reader.covers(*Grid, *Block)))
    return false;
  Reader.account(Launch.getConfig()->getArg(0));
  for (const Stmt *Each : Accounted)
    Reader.account(Each);
  return Reader.hasAccountedForAll();
}

std::optional<bool> gridCoversCount(const CUDAKernelCallExpr &Launch,
                                    const FunctionDecl &Host,
                                    const VarDecl &Count, const Source &Src) {
  GridReader Reader(Host, Count, Src);
  const auto [Grid, Block] = Reader.sizesOf(Launch);
  if (!Grid || !Block)
    return std::nullopt;
  return Reader.covers(*Grid, *Block);
}

} // namespace cuda_vectorize
