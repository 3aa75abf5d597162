// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Relates the trace to the text.

#include "cuda-vectorize/Analysis/FunctionFacts.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/Records.h"

using namespace clang;

namespace cuda_vectorize {

static llvm::DenseSet<const Expr *> findDiscarded(const Trace &T) {
  llvm::DenseSet<const Expr *> Discarded = T.DiscardedByCallees;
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
  File = SM.getFileID(Src.place(Body->getBeginLoc()));
  FileText = SM.getBufferData(File);
  Span Whole{offsetOf(Body->getBeginLoc()), offsetOf(Body->getEndLoc())};
  for (const Site &S : T.Sites) {
    std::optional<Span> Text = Src.spanOf(S.Handle->getSourceRange());
    if (Text && (!Whole.contains(*Text) ||
                 SM.getFileID(Src.place(S.Handle->getBeginLoc())) != File))
      Text.reset();
    Handles.push_back(Text);
    if (Text)
      ++SitesWithText[*Text];
  }
  // A macro may repeat its argument hundreds of times.
  std::map<Span, bool> IsEditable;
  for (auto [S, Text] : llvm::zip(T.Sites, Handles)) {
    if (Text && !IsEditable.contains(*Text))
      IsEditable[*Text] = isOnlyEvaluated(S, *Text);
    if (Text && !IsEditable[*Text])
      Text.reset();
  }

  findUnseenNames(Whole);
  DiscardedBranches = findDiscardedBranches();
  if (!T.VectorizedRoots.empty())
    forEachNode(Body, [&](const Stmt *S) {
      auto NotePointer = [&](const DeclRefExpr *Ref) {
        if (Ref->getType()->isPointerType())
          Guarded.insert(variableOf(Ref));
      };
      for (const Expr *Address : matchAddressTest(*S, Context))
        forEachReference(Address, NotePointer);
      // The lambda of an earlier fix hides what was known of its captures.
      if (isa<LambdaExpr>(S))
        forEachReference(S, NotePointer);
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
      if (!isa<DeclRefExpr, MemberExpr>(Part))
        return;
      const unsigned At =
          SM.getFileOffset(SM.getFileLoc(cast<Expr>(Part)->getExprLoc()));
      Count += Text.contains({At, At + 1}) &&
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

std::vector<std::string> FunctionFacts::assumedNumbers() const {
  const bool IsGeneric =
      T.Arguments.Kind == Variation::Values &&
      llvm::any_of(T.Patterns.values(), std::mem_fn(&Expr::isTypeDependent));
  return IsGeneric ? T.Arguments.Numbers : std::vector<std::string>();
}

/// Whether the macro at `At` has an expansion that this build lacks.
static bool mayExpandUnseen(SourceLocation At, const llvm::StringSet<> &Behind,
                            const Source &Src) {
  return llvm::any_of(Behind.keys(),
                      [&](StringRef Name) {
                        return Src.skipped()[Name].AsMacro != Variation::None;
                      }) ||
         llvm::any_of(Src.log().Skipped, [&](SourceRange Text) {
           return Text.getBegin() < At && At < Text.getEnd();
         });
}

/// Counts each name that the declaration brings into its block.
static void countNames(const Decl &Made, llvm::StringMap<unsigned> &Counts) {
  if (const auto *Named = dyn_cast<NamedDecl>(&Made))
    ++Counts[Named->getNameAsString()];
  SmallVector<const Decl *> Parts;
  const auto *Enum = dyn_cast<EnumDecl>(&Made);
  const auto *Record = dyn_cast<RecordDecl>(&Made);
  if (const auto *Whole = dyn_cast<DecompositionDecl>(&Made))
    llvm::append_range(Parts, Whole->bindings());
  else if (const auto *Using = dyn_cast<UsingEnumDecl>(&Made))
    llvm::append_range(Parts, Using->shadows());
  else if (Enum && !Enum->isScoped())
    llvm::append_range(Parts, Enum->enumerators());
  else if (Record && Record->isAnonymousStructOrUnion())
    llvm::append_range(Parts, Record->decls());
  for (const Decl *Each : Parts)
    countNames(*Each, Counts);
}

void FunctionFacts::findUnseenNames(Span Body) {
  llvm::DenseSet<unsigned> Seen;
  const SourceManager &SM = Src.manager();
  forEachReference(T.Function->getBody(), [&](const DeclRefExpr *Ref) {
    Seen.insert(Src.locate(Ref->getLocation()).Offset);
  });
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls()) {
        Seen.insert(Src.locate(D->getLocation()).Offset);
        countNames(*D, Declared);
      }
  });
  LocalNames = Declared;
  for (const DeclContext *In = T.Function; In; In = In->getParent())
    if (const auto *Around = dyn_cast<FunctionDecl>(In)) {
      auto Count = [&](const Decl *Each) { countNames(*Each, LocalNames); };
      llvm::for_each(Around->parameters(), Count);
      llvm::for_each(Around->decls(), Count);
    } else if (const auto *Class = dyn_cast<CXXRecordDecl>(In);
               Class && Class->isLambda()) {
      for (const LambdaCapture &Each : Class->captures())
        if (Each.capturesVariable())
          countNames(*Each.getCapturedVar(), LocalNames);
    }
  bool IsMember = false;
  for (auto [Kind, Name, StartsLine] :
       lexWords(FileText.slice(Body.Begin, Body.End), FileText.end(),
                Context.getLangOpts())) {
    SourceLocation At = SM.getComposedLoc(File, Name.data() - FileText.data());
    if (std::exchange(IsMember, Kind == tok::period || Kind == tok::arrow) ||
        Kind != tok::raw_identifier)
      continue;
    bool IsSeen = Seen.contains(offsetOf(At));
    if (!IsSeen)
      Unseen[Name].push_back(offsetOf(At));
    if (!otherBuilds().mayBeMacro(Name))
      continue;
    // A macro's body may name a local, or paste the name of any.
    llvm::StringSet<> Behind = otherBuilds().wordsBehind(At);
    bool ExpandsUnseen = mayExpandUnseen(At, Behind, Src);
    if (IsSeen && !ExpandsUnseen)
      continue;
    if (ExpandsUnseen && Behind.contains("##")) {
      Behind.insert_range(Declared.keys());
      for (const ParmVarDecl *Parameter : T.Function->parameters())
        Behind.insert(Parameter->getName());
    }
    Behind.erase(Name);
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
    const VarDecl *Written = T.variableWrittenBy(Each);
    return Each.What != Event::Kind::Read &&
           (!Each.isWrite() || T.spaceOf(Each.Address) != Space::Private ||
            Each.Address.Root == T.This ||
            (Written && Written->getDeclContext()->Encloses(T.Function)));
  });
}

bool FunctionFacts::hasFixedType(const Expr *E) const {
  const Expr *Pattern = T.patternOf(E);
  return !(Pattern && Pattern->isTypeDependent()) &&
         otherBuilds().ofTypeOf(*E) == Variation::None;
}

bool FunctionFacts::hasFixedType(const VarDecl &Variable) const {
  return !anyNode(T.Function->getBody(), [&](const Stmt *S) {
    const auto *Ref = dyn_cast<DeclRefExpr>(S);
    return Ref && Ref->getDecl() == &Variable && !hasFixedType(Ref);
  });
}

bool FunctionFacts::mayFault(const Expr *E) const {
  return !T.staysIn(E, {Space::Private, Space::Local}) ||
         T.mayBeOutOfBounds(E) || mayDivideByZero(E, Context);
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

/// The statement that `S` ends with, or null if it has none within it.
static const Stmt *tailOf(const Stmt *S) {
  const Stmt *Last = nullptr;
  if (isa<IfStmt, ForStmt, WhileStmt, SwitchStmt, AttributedStmt,
          CXXForRangeStmt, SwitchCase>(S))
    for (const Stmt *Child : S->children())
      Last = Child ? Child : Last;
  return Last;
}

static bool endsBeforeSemicolon(const Stmt *S) {
  return tailOf(S) ? endsBeforeSemicolon(tailOf(S))
                   : !isa<CompoundStmt, DeclStmt, NullStmt>(S);
}

/// `S` as the template has it, if it ends in a branch that was discarded. That
/// leaves a stand-in, which says neither where nor how the branch ends.
static const Stmt *withDiscardedTail(const Stmt *S, const FunctionDecl &Host) {
  const FunctionDecl *Pattern = Host.getTemplateInstantiationPattern();
  const Stmt *Tail = S;
  while (Tail && !(isa<IfStmt>(Tail) && cast<IfStmt>(Tail)->isConstexpr()))
    Tail = tailOf(Tail);
  const Stmt *Written = S;
  forEachNode(
      Tail && Pattern ? Pattern->getBody() : nullptr, [&](const Stmt *Each) {
        if (isa<IfStmt>(Each) && Each->getBeginLoc() == Tail->getBeginLoc())
          Written = Each;
      });
  return Written;
}

/// Whether another build may put an `else` after `S`, whose last token is
/// `End`.
static bool mayGoOnWithElse(const Stmt *S, SourceLocation End,
                            const FunctionFacts &F) {
  while (S && (!isa<IfStmt>(S) || cast<IfStmt>(S)->getElse()))
    S = tailOf(S);
  std::optional<Token> Next =
      S ? Lexer::findNextToken(End, F.Src.manager(), F.Context.getLangOpts())
        : std::nullopt;
  if (!Next || Next->isNot(tok::hash))
    return Next &&
           F.otherBuilds().findUnseenCode(Next->getLocation()).isValid() &&
           F.otherBuilds().wordsBehind(Next->getLocation()).contains("else");
  std::vector<Word> All = F.Src.wordsOf(
      {Next->getLocation(), F.T.Function->getBody()->getEndLoc()});
  ArrayRef<Word> Words = All;
  while (!Words.empty() && Words.front().Kind == tok::hash)
    std::ignore = takeLine(Words);
  return !Words.empty() && Words.front().Text == "else";
}

std::optional<Span> FunctionFacts::spanOfStatements(const Stmt *First,
                                                    const Stmt *Last) const {
  const SourceManager &SM = Src.manager();
  const Stmt *Tail = withDiscardedTail(Last, *T.Function);
  SourceLocation Begin = withoutAttributes(First)->getBeginLoc(),
                 End = Tail->getEndLoc();
  std::optional<Span> Text = Src.spanOf({Begin, End});
  // Statements in a macro's argument have a span, but no room around them.
  if (!Text || Text->Begin != offsetOf(Begin) ||
      SM.getFileID(Src.place(Begin)) != File ||
      Text->End <= offsetOf(Src.placeOfEnd(End)))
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
  if (isa<ForStmt, CXXForRangeStmt>(withoutAttributes(First)) &&
      Above.substr(Above.rfind('\n') + 1).ltrim().starts_with("#pragma"))
    return std::nullopt;
  End = Src.placeOfEnd(End);
  const std::optional<Token> Next =
      Lexer::findNextToken(End, SM, Context.getLangOpts());
  const bool HasSemicolon = Next && Next->is(tok::semi);
  if (endsBeforeSemicolon(Tail) && !HasSemicolon)
    return std::nullopt;
  // To its user, a macro that makes a block ends with a semicolon too.
  if (endsBeforeSemicolon(Tail) ||
      (HasSemicolon && Tail->getEndLoc().isMacroID())) {
    End = Next->getLocation();
    Text->End = offsetOf(End) + 1;
  }
  return mayGoOnWithElse(Last, End, *this) ? std::nullopt : Text;
}

unsigned FunctionFacts::offsetOf(SourceLocation Loc) const {
  return Src.manager().getFileOffset(Src.place(Loc));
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
