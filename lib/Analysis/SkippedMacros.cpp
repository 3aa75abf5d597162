// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the macros of skipped text stand for, and what they may declare.

#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "llvm/Support/Regex.h"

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

std::vector<MacroText>
SkippedDeclarations::textsOfMacro(StringRef Name,
                                  std::list<std::vector<Word>> &Lines) const {
  std::vector<MacroText> Macros = MacroTexts.lookup(Name);
  for (const MacroInfo *Macro : definitionsOfMacro(Name, Src))
    if (Src.isInProject(Macro->getDefinitionLoc()))
      Macros.emplace_back(Lines.emplace_back(Src.wordsOf(
          {Macro->getDefinitionLoc(), Macro->getDefinitionEndLoc()})));
  return Macros;
}

static bool onlyLoads(const MacroText &Macro) {
  static const llvm::Regex Load("^[(]*(__ldg|[*])[(]+@[)]+$");
  if (Macro.Parameters.size() != 3)
    return false;
  std::string Code;
  for (const Word &Each : Macro.Body)
    Code += Each.Kind == tok::raw_identifier &&
                    Each.Text == Macro.Parameters[1].Text
                ? "@"
                : Each.Text;
  return Load.match(Code) && llvm::count(Code, '(') == llvm::count(Code, ')');
}

bool SkippedDeclarations::wrapsLoad(StringRef Macro) const {
  auto IsHinted = [](const MacroText &Each) { return has(Each.Body, "__ldg"); };
  if ((*this)[Macro].AsMacro == Variation::None ||
      (*this)[Macro].AsDeclaration != Variation::None || namesFunction(Macro))
    return false;
  std::list<std::vector<Word>> Lines;
  const std::vector<MacroText> All = textsOfMacro(Macro, Lines);
  return Lines.size() == 1 && IsHinted(All.back()) &&
         !llvm::all_of(All, IsHinted) && llvm::all_of(All, onlyLoads);
}

/// A macro without parameters stays in its statement, and may yet stand for
/// declarations.
void SkippedDeclarations::addBodiesOf(StringRef Macro, const Word *Next) {
  std::list<std::vector<Word>> Lines;
  const std::vector<MacroText> Texts = textsOfMacro(Macro, Lines);
  if (Texts.empty() || !BodiesAdded.emplace(Current, Macro).second)
    return;
  for (const MacroText &Each : Texts) {
    if (!Each.Parameters.empty())
      continue;
    std::vector<Word> Expanded;
    expand(Each.Body, Expanded);
    if (Next && Next->Kind == tok::semi)
      Expanded.push_back(*Next);
    addDeclarations(Expanded);
  }
}

/// Replaces the calls of the project's macros, which may declare things, by
/// each of their definitions.
void SkippedDeclarations::expand(ArrayRef<Word> Code,
                                 std::vector<Word> &Expanded, unsigned Depth) {
  constexpr unsigned DeepestMacro = 4, MostDefinitions = 4;
  while (!Code.empty()) {
    const Word &Name = Code.consume_front();
    std::list<std::vector<Word>> Lines;
    std::vector<MacroText> Macros;
    if (Name.Kind == tok::raw_identifier && !Code.empty() &&
        Code.front().Kind == tok::l_paren && Depth != DeepestMacro) {
      Macros = textsOfMacro(Name.Text, Lines);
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

/// Whether that `*` or `&` is an operator. At the end, it makes a type.
static bool standsBetweenOperands(ArrayRef<Word> Body, size_t At) {
  return At != 0 &&
         llvm::is_contained(
             {tok::raw_identifier, tok::numeric_constant, tok::r_paren},
             Body[At - 1].Kind) &&
         llvm::any_of(Body.drop_front(At + 1), [](const Word &Each) {
           return Each.Text != "const" && !Each.Text.contains("restrict");
         });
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
            ? standsBetweenOperands(Body, Index)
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

} // namespace cuda_vectorize
