// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Relates the trace to the text.

#include "cuda-vectorize/Analysis/FunctionFacts.h"
#include "cuda-vectorize/Analysis/Records.h"

using namespace clang;

namespace cuda_vectorize {

static llvm::DenseSet<const Expr *> findDiscarded(const Trace &T) {
  llvm::DenseSet<const Expr *> Discarded;
  for (const Block &B : T.Blocks)
    for (const Step &Each : B.Steps) {
      const auto *E = dyn_cast<Expr>(Each.Statement);
      for (; E; E = cast<BinaryOperator>(E)->getLHS()) {
        E = E->IgnoreImplicit();
        const auto *Comma = dyn_cast<BinaryOperator>(E);
        if (!Comma || !Comma->isCommaOp())
          break;
        Discarded.insert(Comma->getRHS()->IgnoreImplicit());
      }
      Discarded.insert(E);
    }
  return Discarded;
}

FunctionFacts::FunctionFacts(const Trace &T, const Source &Src,
                             const Options &Opts)
    : T(T), Src(Src), Opts(Opts), Context(Src.context()),
      Discarded(findDiscarded(T)) {
  const SourceManager &SM = Src.manager();
  const Stmt *Body = T.Function->getBody();
  File = SM.getFileID(SM.getExpansionLoc(Body->getBeginLoc()));
  FileText = SM.getBufferData(File);
  Span Whole{offsetOf(Body->getBeginLoc()), offsetOf(Body->getEndLoc())};
  for (const Site &S : T.Sites) {
    std::optional<Span> Text = Src.spanOf(S.Handle->getSourceRange());
    if (Text && (!Whole.contains(*Text) ||
                 SM.getFileID(SM.getFileLoc(S.Handle->getBeginLoc())) != File))
      Text.reset();
    Handles.push_back(Text);
    if (Text)
      ++SitesWithText[*Text];
  }
  for (auto [S, Text] : llvm::zip(T.Sites, Handles))
    if (Text && !isOnlyEvaluated(S, *Text))
      Text.reset();

  findUnseenNames(Whole);
  if (!T.VectorizedRoots.empty())
    forEachNode(Body, [&](const Stmt *S) {
      for (const Expr *Address : matchAddressTest(*S, Context))
        forEachReference(Address, [&](const DeclRefExpr *Ref) {
          if (Ref->getType()->isPointerType())
            Guarded.insert(variableOf(Ref));
        });
    });
  StoresPadding = llvm::any_of(T.Events, [&](const Event &E) {
    return E.isWrite() && T.mayBeGlobal(E.Address) && E.Type->isRecordType() &&
           hasPadding(E.Type, Context);
  });
}

bool FunctionFacts::isVectorized(const Site &S) const {
  return T.VectorizedRoots.contains(*S.Address.Root) ||
         llvm::any_of(Guarded, [&](const VarDecl *Pointer) {
           return T.Escaped.contains(Pointer) && mentions(S.Handle, Pointer);
         });
}

/// Whether a macro that has the site in an argument makes nothing else of that
/// text: no string, no pasted name, and no expression that is not a site.
bool FunctionFacts::isOnlyEvaluated(const Site &S, Span Text) const {
  const SourceManager &SM = Src.manager();
  SourceLocation Begin = S.Handle->getBeginLoc();
  if (offsetOf(Begin) == Text.Begin)
    return true;
  llvm::StringSet<> Names = otherBuilds().wordsBehind(Begin);
  for (StringRef Name : Names.keys())
    if (const MacroInfo *Macro = Src.macroNamed(Name, Begin);
        Macro && llvm::any_of(Macro->tokens(), [](const Token &Each) {
          return Each.isOneOf(tok::hash, tok::hashhash, tok::hashat);
        }))
      return false;
  auto CountCopies = [&](const Stmt *Root) {
    unsigned Count = 0;
    forEachNode(Root, [&](const Stmt *Part) {
      unsigned At = SM.getFileOffset(SM.getFileLoc(Part->getBeginLoc()));
      Count += isa<DeclRefExpr, MemberExpr>(Part) &&
               Text.contains({At, At + 1}) &&
               offsetOf(Part->getBeginLoc()) == offsetOf(Begin);
    });
    return Count;
  };
  // The innermost statement that holds all of the macro's expansion.
  const Stmt *Whole = T.Function->getBody();
  for (const Block &B : T.Blocks)
    for (const Step &Each : B.Steps)
      if (offsetOf(Each.Statement->getBeginLoc()) <= offsetOf(Begin) &&
          offsetOf(Each.Statement->getEndLoc()) > offsetOf(Begin))
        Whole = Each.Statement;
  return CountCopies(Whole) == CountCopies(S.Handle) * SitesWithText.at(Text);
}

std::vector<std::string> FunctionFacts::numbersFor(Span Text) const {
  const SourceManager &SM = Src.manager();
  bool IsGeneric = T.Arguments.Kind == Variation::Values &&
                   llvm::any_of(T.Patterns.values(), [&](const Expr *Pattern) {
                     auto [In, At] =
                         SM.getDecomposedExpansionLoc(Pattern->getBeginLoc());
                     return Pattern->isTypeDependent() && In == File &&
                            Text.contains({At, At + 1});
                   });
  return IsGeneric ? T.Arguments.Numbers : std::vector<std::string>();
}

void FunctionFacts::findUnseenNames(Span Body) {
  llvm::DenseSet<unsigned> Seen;
  const SourceManager &SM = Src.manager();
  forEachReference(T.Function->getBody(), [&](const DeclRefExpr *Ref) {
    Seen.insert(SM.getFileOffset(SM.getFileLoc(Ref->getLocation())));
  });
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls()) {
        Seen.insert(SM.getFileOffset(SM.getFileLoc(D->getLocation())));
        if (const auto *Named = dyn_cast<NamedDecl>(D))
          ++Declared[Named->getNameAsString()];
      }
  });
  bool IsMember = false;
  for (auto [Kind, Name, StartsLine] :
       lexWords(FileText.slice(Body.Begin, Body.End), FileText.end(),
                Context.getLangOpts())) {
    SourceLocation At = SM.getComposedLoc(File, Name.data() - FileText.data());
    if (std::exchange(IsMember, Kind == tok::period || Kind == tok::arrow) ||
        Kind != tok::raw_identifier || Seen.contains(offsetOf(At)))
      continue;
    Unseen[Name].push_back(offsetOf(At));
    if (!otherBuilds().mayBeMacro(Name))
      continue;
    // A macro's body may name a local, unless that is the macro's parameter.
    llvm::StringSet<> Behind = otherBuilds().wordsBehind(At);
    Behind.erase(Name);
    if (const MacroInfo *Macro = Src.macroNamed(Name, At))
      for (const IdentifierInfo *Parameter : Macro->params())
        Behind.erase(Parameter->getName());
    for (StringRef Each : Behind.keys())
      Unseen[Each].push_back(offsetOf(At));
  }
}

ArrayRef<unsigned>
FunctionFacts::unseenUsesOf(const NamedDecl *Variable) const {
  auto Found = Variable->getIdentifier() ? Unseen.find(Variable->getName())
                                         : Unseen.end();
  if (Found == Unseen.end())
    return {};
  return ArrayRef(Found->second).drop_while([&](unsigned Offset) {
    return Offset <= offsetOf(Variable->getLocation());
  });
}

bool FunctionFacts::mayBeMisplaced(const Expr *Object) const {
  QualType Type = Object->isPRValue() ? Object->getType()->getPointeeType()
                                      : Object->getType();
  auto IsMisplacedField = [&](const Stmt *S) {
    const auto *Field =
        isa<MemberExpr>(S) ? dyn_cast<FieldDecl>(namedBy(S)) : nullptr;
    return Field && !Field->getType()->isScalarType() &&
           !Field->getType()->isIncompleteType() &&
           Context.getDeclAlign(Field) <
               Context.getTypeAlignInChars(Field->getType());
  };
  return Context.getTypeAlign(Type) <
             Context.getTypeAlign(Type.getCanonicalType()) ||
         anyNode(Object, IsMisplacedField);
}

bool FunctionFacts::hasEffects(const Expr *E) const {
  const Evaluation *When = T.evaluationOf(E);
  if (!When)
    return true;
  // A callee may write its own parameters and temporaries.
  return llvm::any_of(T.eventsIn(When->Events), [&](const Event &Each) {
    return Each.What != Event::Kind::Read &&
           (!Each.isWrite() || T.spaceOf(Each.Address) != Space::Private);
  });
}

bool FunctionFacts::ownsItsText(ArrayRef<SiteId> Sites) const {
  std::map<Span, std::vector<SiteId>> ByText;
  for (SiteId Id : Sites)
    ByText[Handles[Id].value_or(Span())].push_back(Id);
  return llvm::all_of(ByText, [&](const auto &Entry) {
    auto Known = SitesWithText.find(Entry.first);
    return Known != SitesWithText.end() &&
           Known->second == Entry.second.size() &&
           llvm::all_of(Entry.second, [&](SiteId Id) {
             return T.Sites[Id].Address.Sum ==
                    T.Sites[Entry.second.front()].Address.Sum;
           });
  });
}

static bool endsBeforeSemicolon(const Stmt *S) {
  while (isa<IfStmt, ForStmt, WhileStmt, SwitchStmt, AttributedStmt,
             CXXForRangeStmt, SwitchCase>(S)) {
    const Stmt *Last = nullptr;
    for (const Stmt *Child : S->children())
      Last = Child ? Child : Last;
    S = Last;
  }
  return !isa<CompoundStmt, DeclStmt, NullStmt>(S);
}

std::optional<Span> FunctionFacts::spanOfStatements(const Stmt *First,
                                                    const Stmt *Last) const {
  const SourceManager &SM = Src.manager();
  SourceLocation Begin = withoutAttributes(First)->getBeginLoc(),
                 End = Last->getEndLoc();
  std::optional<Span> Text = Src.spanOf({Begin, End});
  // Statements in a macro's argument have a span, but no room around them.
  if (!Text || Text->Begin != offsetOf(Begin) ||
      SM.getFileID(SM.getExpansionLoc(Begin)) != File ||
      Text->End <= offsetOf(SM.getExpansionRange(End).getEnd()))
    return std::nullopt;
  if (isa<AttributedStmt>(First)) {
    Text->Begin = offsetOf(First->getBeginLoc());
    for (const Attr *A : cast<AttributedStmt>(First)->getAttrs()) {
      StringRef Before = FileText.take_front(offsetOf(A->getLocation()) + 1);
      StringRef Line = Before.substr(Before.rfind('\n') + 1).ltrim();
      if (!isa<LoopHintAttr>(A))
        return std::nullopt;
      if (Line.starts_with("#"))
        Text->Begin =
            std::min<unsigned>(Text->Begin, Line.data() - FileText.data());
    }
  }
  // A pragma that this parse ignores must stay just ahead of its loop.
  StringRef Above = FileText.take_front(Text->Begin).rtrim();
  if (isa<ForStmt>(withoutAttributes(First)) &&
      Above.substr(Above.rfind('\n') + 1).ltrim().starts_with("#pragma"))
    return std::nullopt;
  if (!endsBeforeSemicolon(Last))
    return Text;
  std::optional<Token> Next = Lexer::findNextToken(
      SM.getExpansionRange(End).getEnd(), SM, Context.getLangOpts());
  if (!Next || Next->isNot(tok::semi))
    return std::nullopt;
  return Span{Text->Begin, offsetOf(Next->getLocation()) + 1};
}

unsigned FunctionFacts::offsetOf(SourceLocation Loc) const {
  return Src.manager().getFileOffset(Src.manager().getExpansionLoc(Loc));
}

int64_t FunctionFacts::sizeOf(QualType Type) const {
  return Context.getTypeSizeInChars(Type).getQuantity();
}

int64_t FunctionFacts::naturalWidthOf(const Site &S) const {
  int64_t Known = Context.getTypeAlignInChars(S.Type).getQuantity();
  if (S.Parent)
    Known = std::max(Known, naturalWidthOf(T.Sites[*S.Parent]));
  Known = std::max<int64_t>(
      Known, static_cast<int64_t>(T.Symbols[*S.Address.Root].Bits.alignment()));
  return std::min(Known, WidestWord);
}

} // namespace cuda_vectorize
