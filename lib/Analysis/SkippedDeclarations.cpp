// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Tells declarations from uses by their tokens alone.

#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"

using namespace clang;

namespace cuda_vectorize {

SmallVector<const MacroInfo *> definitionsOfMacro(StringRef Name,
                                                  const Source &Src) {
  SmallVector<const MacroInfo *> Found;
  for (const MacroDirective *Each =
           Src.log().Macros->getLocalMacroDirectiveHistory(
               Src.log().Macros->getIdentifierInfo(Name));
       Each; Each = Each->getPrevious())
    if (const MacroInfo *Macro = Each->getMacroInfo();
        Macro && !Src.manager().isInSystemHeader(Macro->getDefinitionLoc()))
      Found.push_back(Macro);
  return Found;
}

SkippedDeclarations::SkippedDeclarations(const Source &Src) : Src(Src) {
  const SourceManager &SM = Src.manager();
  for (SourceRange Range : Src.log().Skipped) {
    const SourceLocation Where = Current = Range.getBegin();
    if (!Src.isInProject(Where))
      continue;
    Unread &Region = Regions[Where] = {RawText(Src.wordsBefore(Range))};
    addText(Region, *SM.getFileEntryRefForID(SM.getFileID(Where)));
    for (const Directive &Each : Region.Text.Directives)
      if (Each.is("define"))
        Names[Each.Rest[0].Text].Definitions.emplace_back(Each.Rest);
  }
  for (StringRef Name : MacroTexts.keys())
    MacroNames.insert(Name);
  for (const auto &[Name, State] : Src.log().Macros->macros())
    if (!definitionsOfMacro(Name->getName(), Src).empty())
      MacroNames.insert(Name->getName());
  countInMacros();
  addFunctionNames(*Src.context().getTranslationUnitDecl());
  findChosenDirectives(*Src.context().getTranslationUnitDecl());
  if (!Nominated.empty())
    addNominated(*Src.context().getTranslationUnitDecl(), false);
}

static bool isMadeOf(StringRef Name, const llvm::StringSet<> &Words) {
  return Name.empty() ||
         (llvm::isDigit(Name.front()) &&
          isMadeOf(Name.drop_while(llvm::isDigit), Words)) ||
         llvm::any_of(llvm::seq_inclusive<size_t>(1, Name.size()),
                      [&](size_t Length) {
                        return Words.contains(Name.take_front(Length)) &&
                               isMadeOf(Name.drop_front(Length), Words);
                      });
}

static SmallVector<StringRef> pastedFrom(const llvm::StringSet<> &Words,
                                         const std::set<StringRef> &Names) {
  SmallVector<StringRef> Found;
  if (Words.contains("##"))
    for (StringRef First : Words.keys())
      for (auto Each = Names.upper_bound(First);
           Each != Names.end() && Each->starts_with(First); ++Each)
        if (isMadeOf(Each->drop_front(First.size()), Words))
          Found.push_back(*Each);
  return Found;
}

SmallVector<StringRef>
SkippedDeclarations::macrosPastedFrom(const llvm::StringSet<> &Words) const {
  return pastedFrom(Words, MacroNames);
}

SmallVector<StringRef>
SkippedDeclarations::functionsPastedFrom(const llvm::StringSet<> &Words) const {
  return pastedFrom(Words, FunctionNames);
}

void SkippedDeclarations::addFunctionNames(const DeclContext &Scope) {
  for (const Decl *Each : Scope.decls()) {
    if (!Src.isInProject(Each->getLocation()))
      continue;
    if (const auto *Generic = dyn_cast<RedeclarableTemplateDecl>(Each))
      Each = Generic->getTemplatedDecl();
    if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(Each))
      addFunctionNames(*cast<DeclContext>(Each));
    else if (const auto *Function = dyn_cast<FunctionDecl>(Each);
             Function && Function->getIdentifier())
      FunctionNames.insert(Function->getName());
  }
}

/// Whether a macro, or an alias that other builds may change, is in the name.
static bool isChosen(const NamedDecl &Space, SourceLocation Named,
                     const SkippedDeclarations &Skipped) {
  const auto *Alias = dyn_cast<NamespaceAliasDecl>(&Space);
  return Named.isMacroID() ||
         (Alias &&
          (Skipped[Alias->getName()].AsDeclaration != Variation::None ||
           isChosen(*Alias->getAliasedNamespace(), Alias->getTargetNameLoc(),
                    Skipped)));
}

void SkippedDeclarations::findChosenDirectives(const DeclContext &Scope) {
  for (const Decl *Each : Scope.decls()) {
    if (!Src.isInProject(Each->getLocation()))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(Each))
      findChosenDirectives(*cast<DeclContext>(Each));
    else if (const auto *Using = dyn_cast<UsingDirectiveDecl>(Each);
             Using && !Using->isImplicit() &&
             (Src.findDirective(Using->getSourceRange()).isValid() ||
              isChosen(*Using->getNominatedNamespaceAsWritten(),
                       Using->getIdentLocation(), *this)))
      Nominated.insert(Using->getNominatedNamespace()->getName());
  }
}

/// A declaration that has no text which could be judged.
void SkippedDeclarations::addUnreadable(StringRef Name) {
  Alternatives &Entry = Names[Name];
  Entry.AsDeclaration = Variation::Anything;
  Entry.Texts.emplace_back();
}

/// What such a namespace holds may take the place of a namesake.
void SkippedDeclarations::addNominated(const DeclContext &Scope,
                                       bool IsNominated) {
  for (const Decl *Each : Scope.decls()) {
    const auto *Named = dyn_cast<NamedDecl>(Each);
    if (!Src.isInProject(Each->getLocation()))
      continue;
    if (IsNominated && Named)
      addUnreadable(Named->getNameAsString());
    if (const auto *Inner = dyn_cast<NamespaceDecl>(Each))
      addNominated(*Inner, IsNominated || Nominated.contains(Inner->getName()));
    else if (IsNominated && isa<EnumDecl>(Each))
      addNominated(*cast<EnumDecl>(Each), true);
  }
}

const SkippedDeclarations::Alternatives &
SkippedDeclarations::operator[](StringRef Name) const {
  static const Alternatives None;
  auto Found = Names.find(Name);
  return Found == Names.end() ? None : Found->second;
}

void SkippedDeclarations::addText(Unread &Part, FileEntryRef File) {
  for (const Directive &Each : Part.Text.Directives)
    if (Each.is("define")) {
      addMacro(MacroText(Each.Rest));
      MacroTexts[Each.Rest[0].Text].emplace_back(Each.Rest);
    } else if (const Unread *Header = addIncluded(Each.included(), File))
      Part.Includes.push_back(Header);
  std::vector<Word> Expanded;
  expand(Part.Text.Code, Expanded);
  addDeclarations(Expanded);
}

std::vector<Word> SkippedDeclarations::paste(ArrayRef<Word> Body) {
  std::vector<Word> Joined;
  while (!Body.empty()) {
    const Word &Each = Body.consume_front();
    if (Each.Kind == tok::hashhash && !Body.empty() && !Joined.empty() &&
        Joined.back().Kind == tok::raw_identifier &&
        llvm::is_contained({tok::raw_identifier, tok::numeric_constant},
                           Body.front().Kind))
      Joined.back().Text =
          Pasted.insert((Joined.back().Text + Body.consume_front().Text).str())
              .first->first();
    else
      Joined.push_back(Each);
  }
  return Joined;
}

/// Takes a call's arguments from `Code`, and puts them into the macro's body.
static std::vector<Word> substitute(const MacroText &Macro,
                                    ArrayRef<Word> &Code) {
  SmallVector<StringRef> Parameters;
  for (const Word &Each : Macro.Parameters)
    if (Each.Kind == tok::raw_identifier || Each.Kind == tok::ellipsis)
      Parameters.push_back(Each.Kind == tok::ellipsis ? "__VA_ARGS__"
                                                      : Each.Text);
  std::vector<std::vector<Word>> Arguments(1);
  Code.consume_front();
  for (int Open = 1; !Code.empty();) {
    const Word &Each = Code.consume_front();
    Open += (Each.Kind == tok::l_paren) - (Each.Kind == tok::r_paren);
    if (Open == 0)
      break;
    if (Open == 1 && Each.Kind == tok::comma &&
        Arguments.size() < Parameters.size())
      Arguments.emplace_back();
    else
      Arguments.back().push_back(Each);
  }
  Arguments.resize(Parameters.size());
  std::vector<Word> Body;
  for (const Word &Each : Macro.Body) {
    const auto *Parameter = llvm::find(Parameters, Each.Text);
    llvm::append_range(
        Body, Parameter == Parameters.end()
                  ? ArrayRef(Each)
                  : ArrayRef(Arguments[Parameter - Parameters.begin()]));
  }
  return Body;
}

/// Replaces the calls of the project's macros, which may declare things, by
/// each of their definitions.
void SkippedDeclarations::expand(ArrayRef<Word> Code,
                                 std::vector<Word> &Expanded, unsigned Depth) {
  constexpr unsigned DeepestMacro = 4, MostDefinitions = 4;
  while (!Code.empty()) {
    const Word &Name = Code.consume_front();
    std::vector<std::vector<Word>> Lines;
    std::vector<MacroText> Macros;
    if (Name.Kind == tok::raw_identifier && !Code.empty() &&
        Code.front().Kind == tok::l_paren && Depth != DeepestMacro) {
      Macros = MacroTexts.lookup(Name.Text);
      for (const MacroInfo *Macro : definitionsOfMacro(Name.Text, Src))
        if (Src.isInProject(Macro->getDefinitionLoc()))
          Macros.emplace_back(Lines.emplace_back(Src.wordsOf(
              {Macro->getDefinitionLoc(), Macro->getDefinitionEndLoc()})));
      llvm::erase_if(Macros, [](const MacroText &Each) {
        return Each.Parameters.empty() || Each.Body.empty();
      });
    }
    if (Macros.size() > MostDefinitions) {
      Macros.erase(Macros.begin() + MostDefinitions, Macros.end());
      Outer.insert(Name.Text);
    }
    if (Macros.empty())
      Expanded.push_back(Name);
    const ArrayRef<Word> Call = Code;
    for (const MacroText &Macro : Macros) {
      Code = Call;
      expand(paste(substitute(Macro, Code)), Expanded, Depth + 1);
    }
  }
}

static bool suggestsNoInteger(const Word &Each) {
  return llvm::is_contained({"float", "double"}, Each.Text) ||
         (Each.Kind == tok::numeric_constant && Each.Text.contains('.')) ||
         namesArithmetic(Each.Text);
}

/// Whether an operator outside all parentheses binds more loosely than `*`, and
/// so takes in what stands around the macro.
static bool isLoose(ArrayRef<Word> Body) {
  int Depth = 0;
  return llvm::any_of(llvm::enumerate(Body), [&](const auto &Entry) {
    tok::TokenKind Kind = Entry.value().Kind;
    Depth += (Kind == tok::l_paren) - (Kind == tok::r_paren);
    return Depth == 0 && Entry.index() != 0 && !tok::isLiteral(Kind) &&
           !llvm::is_contained(
               {tok::raw_identifier, tok::r_paren, tok::star, tok::coloncolon},
               Kind);
  });
}

bool SkippedDeclarations::isPlain(StringRef Identifier) const {
  const MacroInfo *Macro = Src.macroNamed(Identifier);
  auto IsConstant = [&](const NamedDecl *Named) {
    const auto *Variable = dyn_cast<VarDecl>(Named);
    return Variable ? isPlainConstant(*Variable) : isa<EnumConstantDecl>(Named);
  };
  return llvm::any_of(Src.context().getTranslationUnitDecl()->lookup(
                          &Src.context().Idents.get(Identifier)),
                      IsConstant) ||
         namesLibraryValue(Identifier) || namesArithmetic(Identifier) ||
         llvm::is_contained({"const", "constexpr", "static", "inline", "enum",
                             "typedef", "using", "sizeof", "static_cast", "std",
                             "true", "false", "__restrict", "__restrict__",
                             "restrict"},
                            Identifier) ||
         (Macro && Macro->isObjectLike() && !Identifier.starts_with("__") &&
          (!Src.isInProject(Macro->getDefinitionLoc()) ||
           llvm::none_of(Macro->tokens(), [](const Token &Each) {
             return Each.is(tok::identifier);
           })));
}

/// What gives a formula a type other than `int`: suffixes, and names of types.
static std::set<std::string> typeMarksOf(ArrayRef<Word> Formula) {
  std::set<std::string> Marks;
  for (const Word &Each : Formula) {
    StringRef Digits =
        Each.Text.rtrim(Each.Text.contains('.') ? "fFlL" : "uUlL");
    uint64_t Number = 0;
    if (Each.Kind == tok::numeric_constant)
      Marks.insert(Each.Text.drop_front(Digits.size()).lower() +
                   (Digits.getAsInteger(0, Number) || Number > INT32_MAX
                        ? " wide"
                        : ""));
    else if (Each.Text == "sizeof" || namesLibraryValue(Each.Text))
      Marks.insert(Each.Text.str());
  }
  Marks.erase("");
  return Marks;
}

void SkippedDeclarations::addMacro(const MacroText &Macro) {
  ArrayRef<Word> Body = Macro.Body;
  Alternatives &Entry = Names[Macro.Name];
  Entry.AsMacro = std::max(Entry.AsMacro, isLoose(Body) ? Variation::Anything
                                                        : Variation::Values);
  Entry.MayBeNoInteger |= llvm::any_of(Body, suggestsNoInteger);
  const MacroInfo *Own = Src.macroNamed(Macro.Name);
  // One that was undefined again is taken to have been a plain `int`.
  std::vector<Word> OwnBody;
  if (Own && !Own->tokens_empty())
    OwnBody = Src.wordsOf(
        {Own->tokens().front().getLocation(), Own->getDefinitionEndLoc()});
  Entry.MayChangeType |= typeMarksOf(Body) != typeMarksOf(OwnBody);
  MayRetypeMacros |= Entry.MayChangeType;
  for (const auto &[Index, Each] : llvm::enumerate(Body)) {
    bool IsApplied =
        Index + 1 != Body.size() && Body[Index + 1].Kind == tok::l_paren;
    bool FollowsOperand =
        Index != 0 && llvm::is_contained({tok::raw_identifier,
                                          tok::numeric_constant, tok::r_paren},
                                         Body[Index - 1].Kind);
    if ((Each.Kind == tok::raw_identifier &&
         !has(Macro.Parameters, Each.Text)) ||
        Each.Kind == tok::hashhash)
      Entry.MacroWords.push_back(Each.Text);
    if (Each.Kind == tok::raw_identifier)
      Names[Each.Text].IsInMacro = true;
    bool Computes =
        Each.Kind == tok::raw_identifier
            ? (has(Macro.Parameters, Each.Text) ? !IsApplied
                                                : isPlain(Each.Text))
        : Each.Kind == tok::star || Each.Kind == tok::amp
            ? FollowsOperand
            : tok::isLiteral(Each.Kind) ||
                  llvm::is_contained({"(",  ")",  ",",  "+",  "-",  "/",
                                      "%",  "<<", ">>", "|",  "^",  "~",
                                      "!",  "<",  ">",  "<=", ">=", "==",
                                      "!=", "&&", "||", "?",  ":",  "::"},
                                     Each.Text);
    if (!Computes)
      Entry.AsMacro = Variation::Anything;
    // After an operand, it may yet declare a reference.
    if (Each.Kind == tok::amp && Entry.AsMacro == Variation::Anything)
      Entry.MacroWords.push_back(Each.Text);
  }
}

const SkippedDeclarations::Unread *
SkippedDeclarations::addIncluded(StringRef Header, FileEntryRef From) {
  if (Header.empty())
    return nullptr;
  HeaderSearch &Search = Src.log().Macros->getHeaderSearchInfo();
  ConstSearchDirIterator Folder = nullptr;
  OptionalFileEntryRef File =
      Search.LookupFile(Header.drop_front(), SourceLocation(), Header[0] == '<',
                        nullptr, &Folder, {{From, From.getDir()}}, nullptr,
                        nullptr, nullptr, nullptr, nullptr, nullptr);
  if (!File || SrcMgr::isSystem(Search.getFileDirFlavor(*File)) ||
      Src.manager().hasFileInfo(*File))
    return nullptr;
  auto [Known, IsNew] = Included.try_emplace(*File);
  if (!IsNew)
    return &Known->second;
  if (auto Buffer = Src.manager().getFileManager().getBufferForFile(*File)) {
    StringRef Text = Buffers.emplace_back(std::move(*Buffer))->getBuffer();
    Known->second.Text =
        RawText(lexWords(Text, nullptr, Src.context().getLangOpts()));
    addText(Known->second, *File);
  }
  return &Known->second;
}

void SkippedDeclarations::countSpellings(ArrayRef<Word> Statement) {
  const bool HasBody =
      !Statement.empty() && Statement.back().Kind == tok::r_brace;
  bool IsExpression = false;
  int Depth = 0;
  for (const Word &Each : Statement) {
    Depth += (Each.Kind == tok::l_paren) - (Each.Kind == tok::r_paren);
    if (HasBody && Depth == 0 && Each.Kind == tok::l_brace)
      break;
    IsExpression |= Each.Text == "return" || Each.Text == "if" ||
                    (!HasBody && Depth == 0 && Each.Text.ends_with("=") &&
                     !has(Statement, "template"));
    if (Each.Kind == tok::raw_identifier && !IsExpression) {
      ++Names[Each.Text].Spellings;
      Outer.insert(Each.Text);
    }
  }
}

/// A macro that was not expanded, or not by each of its definitions, may
/// declare any name that it holds.
void SkippedDeclarations::countInMacros() {
  SmallVector<StringRef> Pending(Outer.keys());
  auto Count = [&](const MacroText &Macro) {
    MayPasteNames |= has(Macro.Body, "##");
    for (const Word &Each : Macro.Body)
      if (Each.Kind == tok::raw_identifier &&
          !has(Macro.Parameters, Each.Text)) {
        ++Names[Each.Text].Spellings;
        if (Outer.insert(Each.Text).second)
          Pending.push_back(Each.Text);
      }
  };
  while (!Pending.empty()) {
    const StringRef Name = Pending.pop_back_val();
    llvm::for_each(MacroTexts[Name], Count);
    for (const MacroInfo *Macro : definitionsOfMacro(Name, Src))
      if (const std::vector<Word> Line = Src.wordsOf(
              {Macro->getDefinitionLoc(), Macro->getDefinitionEndLoc()});
          !Line.empty())
        Count(MacroText(Line));
  }
}

static bool opensNamedClass(ArrayRef<Word> Head) {
  auto IsKey = [](const Word &Each) {
    return llvm::is_contained({"struct", "class", "union"}, Each.Text);
  };
  return llvm::any_of(Head, IsKey) && !has(Head, "enum") &&
         !IsKey(Head.drop_back().back());
}

/// Cuts the code into statements, without what is in brackets or in the bodies
/// of functions.
void SkippedDeclarations::addDeclarations(ArrayRef<Word> Code) {
  std::vector<Word> Statement;
  unsigned Depth = 0;
  const Word *Start = Code.begin();
  // For each open brace, whether it is that of a class with a name.
  SmallVector<bool> AreClasses;
  auto Finish = [&](const Word *End) {
    addStatement(Statement, {std::exchange(Start, End), End},
                 llvm::is_contained(AreClasses, true));
  };
  for (const Word &Each : Code) {
    bool IsBody = Each.Kind == tok::l_brace && has(Statement, "(") &&
                  llvm::none_of(Statement, [](const Word &Part) {
                    return llvm::is_contained(
                        {"struct", "class", "union", "enum"}, Part.Text);
                  });
    const bool IsOutermost = Depth == 0;
    if (IsOutermost)
      Statement.push_back(Each);
    if (Each.Kind == tok::l_paren || Each.Kind == tok::l_square || IsBody ||
        (Depth != 0 && Each.Kind == tok::l_brace))
      ++Depth;
    else if (Depth != 0 &&
             llvm::is_contained({tok::r_paren, tok::r_square, tok::r_brace},
                                Each.Kind))
      --Depth;
    if (Depth != 0 ||
        !llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, Each.Kind))
      continue;
    Finish(&Each + 1);
    if (Each.Kind == tok::l_brace)
      AreClasses.push_back(opensNamedClass(Statement));
    else if (Each.Kind == tok::r_brace && IsOutermost && !AreClasses.empty())
      AreClasses.pop_back();
    Statement.clear();
  }
  Finish(Code.end());
}

static int anglesOf(const Word &Each) {
  return llvm::StringSwitch<int>(Each.Text)
      .Case("<", 1)
      .Case(">", -1)
      .Case(">>", -2)
      .Default(0);
}

/// Whether the words are template arguments and then a declarator,
/// so that the name before them is only used.
static bool isTypeOfAnother(ArrayRef<Word> Rest) {
  int Angles = 0;
  do
    Angles += anglesOf(Rest.consume_front());
  while (Angles > 0 && !Rest.empty());
  return Angles == 0 && Rest.size() > 1 &&
         Rest.begin()[-1].Text.ends_with(">") &&
         !Rest.front().Text.starts_with("__") &&
         !llvm::is_contained({tok::l_brace, tok::colon}, Rest[1].Kind) &&
         llvm::is_contained(
             {tok::raw_identifier, tok::star, tok::amp, tok::ampamp},
             Rest.front().Kind);
}

/// Whether the statement begins with `template <>`, or a macro for it.
bool SkippedDeclarations::maySpecialize(ArrayRef<Word> Statement) const {
  if (Statement.front().Text == "template")
    return Statement.size() > 2 && Statement[2].Kind == tok::greater;
  return MacroTexts.contains(Statement.front().Text) ||
         llvm::any_of(definitionsOfMacro(Statement.front().Text, Src),
                      [](const MacroInfo *Macro) {
                        return !Macro->tokens_empty() &&
                               Macro->tokens().front().isOneOf(tok::kw_template,
                                                               tok::identifier);
                      });
}

void SkippedDeclarations::addStatement(ArrayRef<Word> Words,
                                       ArrayRef<Word> Whole, bool IsInClass) {
  if (Words.size() > 3 && Words[0].Text == "using" &&
      Words[1].Text == "namespace") {
    Nominated.insert(Words.drop_back().back().Text);
    return;
  }
  countSpellings(Whole);
  SmallVector<std::string, 2> Declared;
  bool IsNumber = true;
  bool IsPlain = true, IsConstant = false, InInitializer = false;
  int Angles = 0;
  for (const auto &[Index, Each] : llvm::enumerate(Words)) {
    const Word *Before = Index ? &Words[Index - 1] : nullptr,
               *After = Index + 1 != Words.size() ? &Words[Index + 1] : nullptr;
    if (!InInitializer)
      Angles += anglesOf(Each);
    if (Angles <= 0 && (Each.Kind == tok::equal || Each.Kind == tok::comma))
      InInitializer = Each.Kind == tok::equal;
    IsPlain &= Each.Kind != tok::l_paren || InInitializer;
    IsNumber &= InInitializer ||
                !llvm::is_contained({"*", "&", "&&", "[", "("}, Each.Text);
    if (Each.Kind != tok::raw_identifier)
      continue;
    if (Each.Text == "operator" && After) {
      Declared.push_back((Each.Text + After->Text).str());
      IsPlain = false;
      break;
    }
    IsConstant |= llvm::is_contained({"const", "constexpr", "typedef", "using"},
                                     Each.Text);
    // A declarator follows its type, as in `int n;`, or ends a typedef.
    bool IsDeclarator =
        After && !InInitializer && Angles <= 0 &&
        (Before
             ? llvm::is_contained({tok::raw_identifier, tok::star, tok::amp,
                                   tok::ampamp, tok::greater, tok::comma,
                                   tok::greatergreater, tok::coloncolon,
                                   tok::l_paren},
                                  Before->Kind) &&
                   !llvm::is_contained({"return", "else", "case"}, Before->Text)
             : After->Kind == tok::semi) &&
        llvm::is_contained({tok::l_paren, tok::l_square, tok::l_brace,
                            tok::less, tok::equal, tok::semi, tok::comma,
                            tok::colon},
                           After->Kind) &&
        !isTypeOfAnother(Words.drop_front(Index + 1));
    if (IsDeclarator) {
      Declared.push_back(Each.Text.str());
      IsNumber &= After->Kind != tok::colon; // A bit-field.
    } else if (!isPlain(Each.Text)) {
      IsPlain = false;
      IsNumber &= InInitializer;
    }
  }
  for (const std::string &Name : Declared) {
    Names[Name].IsDeviceVariable |= llvm::any_of(Words, [&](const Word &Each) {
      return llvm::is_contained(
                 {"__device__", "__shared__", "__constant__", "__managed__"},
                 Each.Text) ||
             (&Each == Words.begin() && !isPlain(Each.Text) &&
              Src.macroNamed(Each.Text));
    });
    Names[Name].Texts.push_back(Whole.vec());
    if (!IsInClass)
      Names[Name].Regions.push_back(Current);
    Names[Name].MaySpecializeMember |= has(Words, "::") && maySpecialize(Words);
    Names[Name].IsNoNumber |= !IsNumber;
    Names[Name].MayBeNoInteger |=
        IsConstant && llvm::any_of(Words, suggestsNoInteger);
    Variation &Known = Names[Name].AsDeclaration;
    Known = std::max(Known, IsPlain && IsConstant ? Variation::Values
                                                  : Variation::Anything);
  }
}

} // namespace cuda_vectorize
