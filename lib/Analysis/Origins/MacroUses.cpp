// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges by tokens alone what the other definitions of a macro may do.

#include "../SkippedDeclarations.h"
#include "HiddenText.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"

using namespace clang;

namespace cuda_vectorize::flow {
namespace {

using Words = ArrayRef<Word>;

class UseFinder {
public:
  explicit UseFinder(const Source &Src);
  void addFile(FileID File, std::vector<MacroUse> &Found);

private:
  const MacroInfo *macroAt(StringRef Name) const;
  std::vector<Word> lineOf(const MacroInfo &Macro) const {
    return Src.wordsOf({Macro.getDefinitionLoc(), Macro.getDefinitionEndLoc()});
  }
  void addUse(Words Text, size_t Index, Words Outer, bool IsInStatement);
  void addDefinitions(StringRef Name, Words Arguments, bool WithOwn);
  void addChosenFunctions(Words Text);
  bool onlyReads(Words Text) const;

  const Source &Src;
  /// The tokens that follow `operator` in the project.
  llvm::StringSet<> Overloaded;

  /// The use that is being read, and the macros that are behind it.
  MacroUse Use;
  bool MayDrop = false;
  unsigned Expansions = 0;
  SmallVector<StringRef> Open;
  llvm::StringSet<> Added;
};

} // namespace

static constexpr Word Parameter{tok::numeric_constant, "<parameter>"};
static constexpr Word Separator{tok::semi, ";"};
/// Stands for a definition that is not in sight.
static constexpr Word AnyCode{tok::unknown, "<code>"};

/// With `Parameter` for each parameter, and without decorations.
static std::vector<Word> bodyOf(const MacroText &Macro) {
  std::vector<Word> Body;
  for (Words Line = Macro.Body; !Line.empty();) {
    Word Each = Line.consume_front();
    if (Each.Kind == tok::hash && !Line.empty())
      Body.push_back({tok::string_literal, Line.consume_front().Text});
    else if (llvm::is_contained({"_Pragma", "__pragma", "__attribute__",
                                 "__declspec", "__launch_bounds__", "__align__",
                                 "alignas"},
                                Each.Text))
      Line = Line.drop_front(leadingGroup(Line).size());
    else if (Each.Kind == tok::raw_identifier &&
             (Each.Text == "__VA_ARGS__" || has(Macro.Parameters, Each.Text)))
      Body.push_back(Parameter);
    else if (!llvm::is_contained({"const", "constexpr", "inline", "noexcept",
                                  "restrict", "__restrict", "__restrict__",
                                  "__host__", "__device__", "__forceinline__",
                                  "__noinline__", "__grid_constant__"},
                                 Each.Text))
      Body.push_back(Each);
  }
  return Body;
}

UseFinder::UseFinder(const Source &Src) : Src(Src) {
  for (const auto &[Path, File] : Src.projectFiles()) {
    StringRef Text = Src.manager().getBufferData(File);
    while (!(Text = Text.split("operator").second.ltrim()).empty())
      Overloaded.insert(Text.take_front());
  }
}

const MacroInfo *UseFinder::macroAt(StringRef Name) const {
  const MacroInfo *Macro = Src.userMacro(Name, Use.Where);
  return Macro && Macro->getDefinitionLoc().isValid() ? Macro : nullptr;
}

/// Whether what follows `Before` may continue a statement that has begun.
static bool isUnfinished(Words Before, bool IsInStatement) {
  if (Before.empty())
    return IsInStatement;
  if (Before.back().Kind != tok::r_paren)
    return !llvm::is_contained({";", "{", "}", "else", "do"},
                               Before.back().Text) &&
           !(Before.size() > 2 && Before.back().Kind == tok::colon &&
             (Before.end()[-3].Text == "case" ||
              Before.end()[-2].Text == "default"));
  int Depth = 0;
  do {
    tok::TokenKind Kind = Before.consume_back().Kind;
    Depth += (Kind == tok::r_paren) - (Kind == tok::l_paren);
  } while (Depth != 0 && !Before.empty());
  return Before.empty() ||
         !llvm::is_contained({"if", "for", "while"}, Before.back().Text);
}

void UseFinder::addDefinitions(StringRef Name, Words Arguments, bool WithOwn) {
  std::vector<MacroText> All = Src.skipped()[Name].Definitions;
  std::vector<Word> Own =
      WithOwn ? lineOf(*macroAt(Name)) : std::vector<Word>();
  if (!Own.empty())
    All.emplace_back(Own);
  for (const MacroText &Each : All) {
    std::vector<Word> Body = bodyOf(Each);
    llvm::append_range(Use.Unseen, Body);
    if (!Each.Parameters.empty() && !Body.empty())
      Use.Unseen.push_back(Separator);
    if (Each.Parameters.empty() || has(Body, Parameter.Text))
      llvm::append_range(Use.Unseen, Arguments);
    if (!Use.Unseen.empty())
      Use.Unseen.push_back(Separator);
  }
}

/// `Outer` holds the arguments of the macro of which `Text` is the body.
void UseFinder::addUse(Words Text, size_t Index, Words Outer,
                       bool IsInStatement) {
  StringRef Name = Text[Index].Text;
  const MacroInfo *Own = macroAt(Name);
  bool IsAssert = Name == "assert" && Src.macroNamed("NDEBUG", Use.Where);
  if ((!Own && !IsAssert) || llvm::is_contained(Open, Name))
    return;
  Words After = Text.drop_front(Index + 1);
  std::vector<Word> Arguments = leadingGroup(After);
  if (has(Arguments, Parameter.Text)) {
    Arguments.push_back(Separator);
    llvm::append_range(Arguments, Outer);
  }
  // Libraries of macros can branch without end.
  constexpr unsigned MaxExpansions = 512;
  if (Own && ++Expansions > MaxExpansions) {
    Use.Unseen.insert(Use.Unseen.end(), {Text[Index], AnyCode});
    Use.SplitsStatement |= MayDrop;
    Own = nullptr;
  }
  if (!Own) {
    llvm::append_range(Use.Unseen, Arguments);
    Use.Unseen.push_back(Separator);
    return;
  }
  IsInStatement = isUnfinished(Text.take_front(Index), IsInStatement);
  const SkippedDeclarations::Alternatives &Skipped = Src.skipped()[Name];
  bool Drops = MayDrop && dropsText(*Own);
  size_t Before = Use.Unseen.size();
  if (Drops && Skipped.Definitions.empty()) {
    for (StringRef Each : Skipped.MacroWords)
      Use.Unseen.push_back({tok::raw_identifier, Each});
    // Ahead of a name, it is taken for a qualifier or a pragma.
    if (After.empty() || After.front().Kind != tok::raw_identifier)
      Use.Unseen.push_back(AnyCode);
    llvm::append_range(Use.Unseen, Arguments);
  } else if (Drops || Skipped.AsMacro == Variation::Anything) {
    // An error check is taken to do no more to a call than to evaluate it.
    bool HasCall =
        !Arguments.empty() && has(Words(Arguments).drop_front(), "(");
    addDefinitions(Name, !Drops && HasCall ? Words() : Words(Arguments), false);
  }
  // Terms already know the tokens that a macro leaves in this build.
  Use.SplitsStatement |=
      Drops && IsInStatement &&
      llvm::any_of(Words(Use.Unseen).drop_front(Before),
                   [](Word Each) { return Each.Kind != tok::semi; });
  Open.push_back(Name);
  std::vector<Word> Body = bodyOf(MacroText(lineOf(*Own)));
  for (auto [Inner, Each] : llvm::enumerate(Body))
    if (Each.Kind == tok::raw_identifier)
      addUse(Body, Inner, Arguments, IsInStatement);
  Open.pop_back();
}

/// The functions whose names the use that `Text` begins with may paste from a
/// word that other builds choose, as `CAT(scale_, MODE)` does.
void UseFinder::addChosenFunctions(Words Text) {
  Builds &Others = Src.buildsAt(Use.Where);
  const llvm::StringSet<> Behind = Others.wordsBehind(
      Text.take_front(1 + leadingGroup(Text.drop_front()).size()), Use.Where);
  const SmallVector<StringRef> Pasted =
      Src.skipped().functionsPastedFrom(Behind);
  for (StringRef Name : Behind.keys()) {
    if (Pasted.empty() || !Others.mayDefineOtherwise(Name, Use.Where))
      continue;
    const llvm::StringSet<> Pieces =
        Others.wordsBehind(Word{tok::raw_identifier, Name}, Use.Where);
    for (StringRef Function : Pasted)
      if (llvm::any_of(Function, llvm::isDigit) ||
          llvm::any_of(Pieces.keys(), [&](StringRef Piece) {
            return Function.contains(Piece);
          }))
        Use.Unseen.insert(Use.Unseen.end(),
                          {{tok::raw_identifier, Function}, Separator});
  }
}

/// Whether the code assigns nothing, and names no function of the project's:
/// what follows the use may call that.
bool UseFinder::onlyReads(Words Text) const {
  auto IsType = [](StringRef Name) {
    return Name == "void" || namesLibraryValue(Name);
  };
  auto IsHarmless = [&](StringRef Name) {
    const MacroInfo *Macro = Src.macroNamed(Name, Use.Where);
    return IsType(Name) || namesArithmetic(Name) ||
           (Added.contains(Name) && Macro && Macro->isFunctionLike()) ||
           llvm::is_contained({"if", "else", "do", "while", "sizeof", "assert",
                               "printf", "fprintf", "puts", "fflush", "abort",
                               "exit", "cudaDeviceSynchronize",
                               "cudaGetLastError", "cudaGetErrorString"},
                              Name);
  };
  for (auto [Index, Each] : llvm::enumerate(Text)) {
    Word Last = Index ? Text[Index - 1] : Separator;
    bool FollowsName = Last.Kind == tok::raw_identifier;
    if (Each.Kind == tok::l_paren || Each.Kind == tok::l_brace ||
        Each.Kind == tok::raw_identifier) {
      bool IsCall =
          Each.Kind == tok::l_paren &&
          (Last.Text == Parameter.Text || Last.Text == "]" ||
           Last.Text == ">" ||
           (Last.Text == ")" && !(Index > 1 && IsType(Text[Index - 2].Text))));
      if (IsCall || (FollowsName && !IsHarmless(Last.Text)) ||
          Src.skipped().namesFunction(Each.Text) ||
          llvm::is_contained({"return", "throw", "new"}, Each.Text))
        return false;
    } else if (!tok::isLiteral(Each.Kind) &&
               (Overloaded.contains(Each.Text.take_front()) ||
                !llvm::is_contained(
                    {";", ",",  ")",  "}",  "[",  "]",  ".",  "->", "::", "+",
                     "-", "*",  "/",  "%",  "&",  "|",  "^",  "~",  "!",  "<",
                     ">", "<=", ">=", "==", "!=", "&&", "||", "?",  ":",  "<<"},
                    Each.Text))) {
      // This only drops the comma ahead of an empty list.
      if (Each.Kind != tok::hashhash || Last.Kind != tok::comma)
        return false;
    }
  }
  return true;
}

void UseFinder::addFile(FileID File, std::vector<MacroUse> &Found) {
  const SourceManager &SM = Src.manager();
  const char *Start = SM.getBufferData(File).data();
  std::vector<Word> Code = RawText(Src.wordsOf(File)).Code;
  for (auto [Index, Each] : llvm::enumerate(Code)) {
    if (Each.Kind != tok::raw_identifier)
      continue;
    Use = {SM.getComposedLoc(File, Each.Text.data() - Start)};
    if (!Src.macroNamed(Each.Text, Use.Where))
      continue;
    MayDrop = Src.buildsAt(Use.Where).findUnseenCode(Use.Where).isValid();
    Expansions = 0;
    addUse(Code, Index, {}, false);
    const Builds &Others = Src.buildsAt(Use.Where);
    if (const Words Choice =
            Others.leadingChoice(Words(Code).drop_front(Index), Use.Where);
        !Choice.empty()) {
      llvm::append_range(Use.Unseen, Choice);
      for (StringRef Name : Src.skipped().macrosPastedFrom(
               Others.wordsBehind(Choice, Use.Where)))
        Use.Unseen.push_back({tok::raw_identifier, Name});
    }
    addChosenFunctions(Words(Code).drop_front(Index));
    Added.clear();
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
    for (size_t Next = 0; Next != Use.Unseen.size(); ++Next)
      if (Word Inner = Use.Unseen[Next]; Inner.Kind == tok::raw_identifier &&
                                         macroAt(Inner.Text) &&
                                         Added.insert(Inner.Text).second)
        addDefinitions(Inner.Text, {}, /*WithOwn=*/true);
    if (Use.SplitsStatement || !onlyReads(Use.Unseen))
      Found.push_back(std::move(Use));
  }
}

std::vector<MacroUse> findHidingMacroUses(const Source &Src) {
  UseFinder Finder(Src);
  std::vector<MacroUse> Found;
  for (const auto &[Path, File] : Src.projectFiles())
    Finder.addFile(File, Found);
  return Found;
}

} // namespace cuda_vectorize::flow
