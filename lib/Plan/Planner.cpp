// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which sites are free, which names are free, and where statements lie.

#include "Planner.h"
#include "Records.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuda_vectorize {

static llvm::DenseSet<const VarDecl *> findGuardedPointers(const Stmt *Body) {
  llvm::DenseSet<const VarDecl *> Pointers;
  auto Add = [&](const Expr *Address) {
    if (Address->getType()->isPointerType())
      forEachReference(Address, [&](const DeclRefExpr *Ref) {
        if (Ref->getType()->isPointerType())
          Pointers.insert(variableOf(Ref));
      });
  };
  forEachNode(Body, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Cast = dyn_cast<CastExpr>(S);
    if (Cast && Cast->getCastKind() == CK_PointerToIntegral)
      Add(Cast->getSubExpr());
    else if (Call && Call->getDirectCallee() &&
             isInNamespace(Call->getDirectCallee(), "cuvec"))
      llvm::for_each(Call->arguments(), Add);
  });
  return Pointers;
}

Planner::Planner(const Trace &T, const Source &Src, const Options &Opts)
    : T(T), Src(Src), Opts(Opts), Context(Src.context()),
      Claimed(T.Sites.size()) {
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

  // The text has the names of other builds' code; the AST has pasted ones.
  Identifiers =
      otherBuilds().wordsBehind({T.Function->getBeginLoc(), Body->getEndLoc()});
  auto AddFromMacro = [&](const NamedDecl *Named, SourceLocation Use) {
    if (Use.isMacroID())
      Identifiers.insert(Named->getNameAsString());
  };
  forEachNode(Body, [&](const Stmt *S) {
    if (const auto *Ref = dyn_cast<DeclRefExpr>(S))
      AddFromMacro(Ref->getDecl(), Ref->getLocation());
    else if (const auto *Member = dyn_cast<MemberExpr>(S);
             Member && Member->isImplicitAccess())
      AddFromMacro(Member->getMemberDecl(), Member->getMemberLoc());
  });
  for (const ParmVarDecl *Parameter : T.Function->parameters())
    Identifiers.insert(Parameter->getName());
  // Nothing may hide a template's parameter.
  if (const FunctionDecl *Pattern =
          T.Function->getTemplateInstantiationPattern())
    for (const DeclContext *In = Pattern; In; In = In->getParent())
      if (const TemplateParameterList *List =
              cast<Decl>(In)->getDescribedTemplateParams())
        for (const NamedDecl *Parameter : *List)
          Identifiers.insert(Parameter->getNameAsString());
  findUnseenNames(Whole);
  if (!T.VectorizedRoots.empty())
    Vectorized = findGuardedPointers(Body);
  StoresPadding = llvm::any_of(T.Events, [&](const Event &E) {
    return E.isWrite() && T.mayBeGlobal(E.Address) && E.Type->isRecordType() &&
           hasPadding(E.Type, Context);
  });
}

/// Whether a macro that has the site in an argument makes nothing else of that
/// text: no string, no pasted name, and no expression that is not a site.
bool Planner::isOnlyEvaluated(const Site &S, Span Text) const {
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

std::vector<std::string> Planner::numbersFor(Span Text) const {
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

void Planner::findUnseenNames(Span Body) {
  llvm::DenseSet<unsigned> Seen;
  forEachReference(T.Function->getBody(), [&](const DeclRefExpr *Ref) {
    Seen.insert(Src.manager().getFileOffset(
        Src.manager().getFileLoc(Ref->getLocation())));
  });
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls()) {
        Seen.insert(Src.manager().getFileOffset(
            Src.manager().getFileLoc(D->getLocation())));
        if (const auto *Named = dyn_cast<NamedDecl>(D))
          ++Declared[Named->getNameAsString()];
      }
  });
  Lexer Raw(Src.manager().getLocForStartOfFile(File), Context.getLangOpts(),
            FileText.begin(), FileText.begin() + Body.Begin, FileText.end());
  Token Tok;
  for (bool IsMember = false;
       !Raw.LexFromRawLexer(Tok) && offsetOf(Tok.getLocation()) < Body.End;
       IsMember = Tok.isOneOf(tok::period, tok::arrow))
    if (Tok.is(tok::raw_identifier) && !IsMember &&
        !Seen.contains(offsetOf(Tok.getLocation())))
      Unseen[Tok.getRawIdentifier()].push_back(offsetOf(Tok.getLocation()));
}

ArrayRef<unsigned> Planner::unseenUsesOf(const NamedDecl *Variable) const {
  auto Found = Variable->getIdentifier() ? Unseen.find(Variable->getName())
                                         : Unseen.end();
  if (Found == Unseen.end())
    return {};
  return ArrayRef(Found->second).drop_while([&](unsigned Offset) {
    return Offset <= offsetOf(Variable->getLocation());
  });
}

bool Planner::mayBeMisplaced(const Expr *Object) const {
  QualType Type = Object->isPRValue() ? Object->getType()->getPointeeType()
                                      : Object->getType();
  return Context.getTypeAlign(Type) <
             Context.getTypeAlign(Type.getCanonicalType()) ||
         anyNode(
             Object,
             [&](const Stmt *S) {
               const auto *Member = dyn_cast<MemberExpr>(S);
               const auto *Field =
                   Member ? dyn_cast<FieldDecl>(Member->getMemberDecl())
                          : nullptr;
               return Field && !Field->getType()->isScalarType() &&
                      !Field->getType()->isIncompleteType() &&
                      Context.getDeclAlign(Field) <
                          Context.getTypeAlignInChars(Field->getType());
             });
}

bool Planner::hasEffects(const Expr *E) const {
  const Evaluation *When = T.evaluationOf(E);
  if (!When)
    return true;
  // A callee may write its own parameters and temporaries.
  return llvm::any_of(T.eventsIn(When->Events), [&](const Event &Each) {
    return Each.What != Event::Kind::Read &&
           (!Each.isWrite() || T.spaceOf(Each.Address) != Space::Private);
  });
}

std::string Planner::whyNotReplaceable(SiteId Id) const {
  const Site &S = T.Sites[Id];
  if (!Handles[Id])
    return "it is spelled inside a macro";
  if (hasEffects(S.Handle))
    return "computing its address has an effect";
  if (mayBeMisplaced(S.Handle))
    return "it is packed, or a member of a packed record";
  if (hasPadding(S.Type, Context) && StoresPadding)
    return "a copy through registers could lose its padding";
  if (!S.PinnedBy.empty())
    return S.PinnedBy.str();
  const RecordDecl *Record = S.Type->getAsRecordDecl();
  bool MayBeAnother =
      Record &&
      (std::max(otherBuilds().ofLayout(S.Type),
                otherBuilds().ofTypeOf(*S.Handle)) == Variation::Anything ||
       (T.Arguments.Kind != Variation::None &&
        (isBareParameter(T, S) ||
         (!isFromToolchain(*Record) && !isSoleDefinition(*Record)))));
  return whyNotMovable(S.Type, MayBeAnother, Context);
}

bool Planner::isAvailable(SiteId Id) {
  const Site &S = T.Sites[Id];
  if (Claimed[Id] || S.Events.empty())
    return false;
  bool IsVectorized =
      T.VectorizedRoots.contains(*S.Address.Root) ||
      llvm::any_of(Vectorized, [&](const VarDecl *Pointer) {
        return T.Escaped.contains(Pointer) && mentions(S.Handle, Pointer);
      });
  std::string Why = IsVectorized ? "the function vectorizes this array already"
                                 : whyNotReplaceable(Id);
  if (!Why.empty())
    refuse(Id, Why, S.Handle->getBeginLoc());
  return Why.empty();
}

void Planner::claim(ArrayRef<SiteId> Sites) {
  for (SiteId Id : Sites) {
    Claimed[Id] = true;
    // Sites that nest are numbered next to each other, give or take an index.
    constexpr SiteId Reach = 16;
    for (SiteId Other :
         llvm::seq<SiteId>(Id - std::min(Id, Reach),
                           std::min<size_t>(Id + Reach, Claimed.size())))
      if (T.Sites[Other].Parent == Id || T.Sites[Id].Parent == Other ||
          (Handles[Other] && Handles[Id] &&
           Handles[Other]->overlaps(*Handles[Id])))
        Claimed[Other] = true;
  }
}

void Planner::claimAll(SiteId First, SiteId End) {
  std::fill(Claimed.begin() + First, Claimed.begin() + End, true);
}

bool Planner::ownsItsText(ArrayRef<SiteId> Sites) const {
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

void Planner::refuse(ArrayRef<SiteId> Sites, const Twine &Why,
                     SourceLocation At) {
  if (!Opts.Explain)
    return;
  Note Reason{At.isValid() ? Src.locate(At) : Location(), Why.str()};
  for (SiteId Id : Sites) {
    Note &Kept = Reasons[Id];
    if (Kept.Message.empty() || (Kept.Where.File.empty() && At.isValid()))
      Kept = Reason;
  }
}

/// In any standard, since the project may move on to a later one.
static bool isKeyword(StringRef Name) {
  static const IdentifierTable Keywords = [] {
    LangOptions Language;
    std::vector<std::string> Includes;
    LangOptions::setLangDefaults(Language, clang::Language::CXX, llvm::Triple(),
                                 Includes, LangStandard::lang_gnucxx26);
    Language.CXXOperatorNames = Language.WChar = Language.Char8 = true;
    Language.Coroutines = true;
    return IdentifierTable(Language);
  }();
  return Keywords.find(Name) != Keywords.end();
}

std::string Planner::freshName(StringRef Wanted) {
  auto IsTaken = [&](const std::string &Stem) {
    return llvm::any_of(NameSuffixes, [&](const char *Suffix) {
      std::string Name = Stem + Suffix;
      // The new text names `size_t`, `float4` and their like.
      return Identifiers.contains(Name) || isKeyword(Name) ||
             namesLibraryValue(Name) || otherBuilds().mayBeMacro(Name);
    });
  };
  std::string Name = Wanted.str();
  while (IsTaken(Name))
    Name = (Wanted + "_" + Twine(++NextSuffix[Wanted] + 1)).str();
  Identifiers.insert(Name);
  return Name;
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

std::optional<Span> Planner::spanOfStatements(const Stmt *First,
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
  if (!endsBeforeSemicolon(Last))
    return Text;
  std::optional<Token> Next = Lexer::findNextToken(
      SM.getExpansionRange(End).getEnd(), SM, Context.getLangOpts());
  if (!Next || Next->isNot(tok::semi))
    return std::nullopt;
  return Span{Text->Begin, offsetOf(Next->getLocation()) + 1};
}

unsigned Planner::offsetOf(SourceLocation Loc) const {
  return Src.manager().getFileOffset(Src.manager().getExpansionLoc(Loc));
}

int64_t Planner::sizeOf(QualType Type) const {
  return Context.getTypeSizeInChars(Type).getQuantity();
}

int64_t Planner::naturalWidthOf(const Site &S) const {
  int64_t Known = Context.getTypeAlignInChars(S.Type).getQuantity();
  if (S.Parent)
    Known = std::max(Known, naturalWidthOf(T.Sites[*S.Parent]));
  Known = std::max<int64_t>(
      Known, static_cast<int64_t>(T.Symbols[*S.Address.Root].Bits.alignment()));
  return std::min(Known, WidestWord);
}

Check Planner::checkFor(const Site &S) const {
  const RecordDecl *Record = S.Type->getAsRecordDecl();
  // `__half` and its like are numbers to their users.
  bool IsNumber =
      !Record || (sizeOf(S.Type) <= 2 && Record->getName().starts_with("__"));
  return IsNumber ? Check::Strided : Check::Struct;
}

} // namespace cuda_vectorize
