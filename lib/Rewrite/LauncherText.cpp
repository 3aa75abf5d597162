// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Captures the calls of launchers, and the heads of their lambdas and
/// functors.

#include "Capture.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether the operands name only what is captured, or a functor's fields. A
/// macro or a constant may differ in the host's pass, and a function may be
/// missing there.
static bool meansSameOnHost(const FunctionFacts &F, const Draft &D) {
  Builds &Others = F.otherBuilds();
  llvm::StringSet<> Known = {"int",    "long",        "unsigned", "this",
                             "size_t", "static_cast", "nullptr"};
  for (const VarDecl *Each : D.Named) {
    if (!Each)
      continue;
    if (Each->getDeclContext() == F.T.Function || !Each->hasLocalStorage() ||
        !Each->getType().getNonReferenceType()->isScalarType() ||
        (Each->hasInit() &&
         Each->mightBeUsableInConstantExpressions(F.Context) &&
         Others.ofValue(*Each->getInit()) != Variation::None))
      return false;
    Known.insert(Each->getName());
  }
  for (const FieldDecl *Field :
       cast<CXXMethodDecl>(F.T.Function)->getParent()->fields())
    if (Field->getType()->isScalarType())
      Known.insert(Field->getName());
  return llvm::all_of(D.Planned.Operands, [&](const Operand &Op) {
    const std::string Text = llvm::join_items(
        " ", Op.Text.Pointer, Op.Text.Index, Op.Text.Count, Op.Text.Condition);
    return llvm::all_of(lexWords(Text), [&](const Word &Each) {
      return Each.Kind != tok::raw_identifier ||
             (Known.contains(Each.Text) && !Others.mayBeMacro(Each.Text));
    });
  });
}

/// Each call of the host function has a name of its own.
static std::string nameChunks(const FunctionFacts &F, const LauncherCall &Found,
                              Span Statement) {
  size_t Earlier = 0;
  forEachNode(Found.Host->getBody(), [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    Earlier +=
        Call && F.offsetOf(S->getBeginLoc()) < Statement.Begin &&
        llvm::any_of(
            Call->arguments(),
            [&](const Expr *Each) {
              const CXXRecordDecl *Class =
                  Each->getType()->getAsCXXRecordDecl();
              return Class && !Class
                                   ->lookup(F.Context.DeclarationNames
                                                .getCXXOperatorName(OO_Call))
                                   .empty();
            });
  });
  const llvm::StringSet<> Taken =
      F.otherBuilds().wordsBehind(Found.Host->getSourceRange());
  std::string Name = "chunks" + (Earlier ? std::to_string(Earlier + 1) : "");
  while (Taken.contains(Name) || F.otherBuilds().mayBeMacro(Name))
    Name += "_";
  return Name;
}

static std::optional<LauncherCallText> captureCall(const FunctionFacts &F,
                                                   const LauncherCall &Found) {
  const Stmt *First = Found.Declaration;
  if (!First)
    First = Found.Call;
  const std::optional<Span> Grid =
                                Found.Grid
                                    ? F.Src.spanOf(Found.Grid->getSourceRange())
                                    : std::nullopt,
                            Statement = F.spanOfStatements(First, Found.Call),
                            Count = F.Src.spanOf(Found.Count->getSourceRange()),
                            Body = F.Src.spanOf(Found.Body->getSourceRange());
  if (!Statement || !Count || !Body || (Found.Grid && !Grid) ||
      First->getBeginLoc().isMacroID() ||
      Found.Call->getBeginLoc().isMacroID() ||
      Found.Call->getRParenLoc().isMacroID() ||
      F.otherBuilds()
          .findUnseenCode({First->getBeginLoc(), Found.Call->getEndLoc()})
          .isValid())
    return std::nullopt;
  return LauncherCallText{
      *Statement, *Count,           *Body,
      Grid,       !Found.IsInBlock, nameChunks(F, Found, *Statement)};
}

/// The head of a call operator, which is to be written twice.
static std::optional<FunctorText> captureOperator(const FunctionFacts &F) {
  const auto &Operator = cast<CXXMethodDecl>(*F.T.Function);
  const FunctionDecl *Pattern = Operator.getTemplateInstantiationPattern();
  const FunctionDecl &Written = Pattern ? *Pattern : Operator;
  const SourceLocation Begin = F.Src.manager().getExpansionLoc(
                           Written.getBeginLoc()),
                       Name = Written.getLocation(),
                       Closing = Written.getFunctionTypeLoc().getRParenLoc(),
                       Brace = Written.getBody()->getBeginLoc();
  const std::optional<Token> Before = F.Src.tokenBefore(Begin);
  if (Name.isMacroID() || Closing.isMacroID() || !Before ||
      !Before->isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::colon) ||
      F.otherBuilds()
          .wordsBehind(Written.getParent()
                           ->getOuterLexicalRecordContext()
                           ->getSourceRange())
          .contains("cuvec_rows"))
    return std::nullopt;
  const FunctorText Text{{F.offsetOf(Begin), F.offsetOf(Brace)},
                         {F.offsetOf(Name), F.offsetOf(Closing) + 1},
                         Operator.getParamDecl(0)->getNameAsString()};
  const StringRef Head = F.text().slice(Text.Head.Begin, Text.Head.End).rtrim();
  const bool IsPlain =
      !Head.contains('/') && !Head.contains('\n') && !Head.contains('=') &&
      !Operator.isVolatile() && !F.Src.tokenBefore(Name)->is(tok::l_paren) &&
      llvm::all_of(
          lexWords(F.text().slice(Text.Declarator.End, Text.Head.End).str()),
          [](const Word &Each) { return Each.Kind == tok::raw_identifier; });
  return IsPlain ? std::optional(Text) : std::nullopt;
}

/// The lambda will capture the chunks, and no longer the rows.
static bool captureByDefault(const FunctionFacts &F, const LambdaExpr &Lambda,
                             Draft &D) {
  const SourceRange List = Lambda.getIntroducerRange();
  // A macro's list cannot be edited, so in no build may it name a variable.
  if (List.getBegin().isMacroID() || List.getEnd().isMacroID()) {
    const llvm::StringSet<> Behind = F.otherBuilds().wordsBehind(List);
    bool IsBare = Lambda.getCaptureDefault() == LCD_ByCopy &&
                  Lambda.explicit_captures().empty();
    forEachReference(Lambda.getBody(), [&](const DeclRefExpr *Ref) {
      IsBare &= !Behind.contains(Ref->getDecl()->getNameAsString());
    });
    return IsBare;
  }
  if (llvm::any_of(F.Src.wordsOf(List), [&](const Word &Each) {
        return F.otherBuilds().mayBeMacro(Each.Text);
      }))
    return false;
  if (Lambda.getCaptureDefault() != LCD_None)
    return true;
  // With a default, nvcc also captures the constants that the list left out.
  bool ListsAll = true;
  forEachReference(Lambda.getBody(), [&](const DeclRefExpr *Ref) {
    const VarDecl *Named = variableOf(Ref);
    ListsAll &= !Named || !Named->hasLocalStorage() ||
                Named->getDeclContext() == F.T.Function ||
                Named->getType()->isArithmeticType() || !Ref->isNonOdrUse();
  });
  D.Cleanups.push_back({*F.Src.spanOf(List), "[=]"});
  return ListsAll;
}

bool Capture::captureLauncher(const Iteration &It, ArrayRef<LauncherCall> Calls,
                              Draft &D) {
  const std::optional<Span> Index = F.Src.spanOf(It.Index->getLocation());
  // The index gets another name, which a result type or `noexcept` would miss.
  if (!Index || !meansSameOnHost(F, D) || It.Index->getLocation().isMacroID() ||
      F.otherBuilds()
          .wordsBehind({F.T.Function->getFunctionTypeLoc().getRParenLoc(),
                        F.T.Function->getBody()->getBeginLoc()})
          .contains(It.Index->getName()))
    return false;
  LauncherText Text{.Index = *Index};
  if (!isLambdaCallOperator(F.T.Function)) {
    Text.Functor = captureOperator(F);
    if (!Text.Functor)
      return false;
  }
  for (const LauncherCall &Each : Calls)
    if (std::optional<LauncherCallText> Call = captureCall(F, Each))
      Text.Calls.push_back(*Call);
  if (Text.Calls.size() != Calls.size())
    return false;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Calls.front().Body);
      Lambda && !captureByDefault(F, *Lambda, D))
    return false;
  const llvm::StringSet<> Taken = F.otherBuilds().wordsBehind(
      Text.Functor ? F.T.Function->getParent()
                         ->getOuterLexicalRecordContext()
                         ->getSourceRange()
                   : Calls.front().Host->getSourceRange());
  do
    Text.Which = freshName("chunk");
  while (Taken.contains(Text.Which));
  if (Text.Functor)
    do
      Text.Functor->ChunkType = freshName("Chunk");
    while (Taken.contains(Text.Functor->ChunkType) ||
           F.Context.Idents.get(Text.Functor->ChunkType).hasMacroDefinition());
  else
    Text.Calls.front().Name = freshName(Text.Calls.front().Name);
  D.Planned.Text.Launcher = std::move(Text);
  D.Removed.push_back(*Index);
  return true;
}

} // namespace cuda_vectorize
