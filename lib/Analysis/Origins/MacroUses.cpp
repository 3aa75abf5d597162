// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges by tokens alone what the other definitions of a macro may do.

#include "MacroUses.h"
#include "../SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;

namespace cuda_vectorize::flow {
namespace {

using Words = ArrayRef<Word>;

struct Definition {
  /// `Line` starts at the macro's name.
  explicit Definition(Words Line);

  bool IsFunctionLike = false;
  /// Empty, or without one of its parameters.
  bool Drops = false;
  /// With `Parameter` for each parameter, and without decorations.
  std::vector<Word> Body;
};

class UseFinder {
public:
  explicit UseFinder(const Source &Src);
  void addFile(FileID File, std::vector<MacroUse> &Found);

private:
  std::optional<Definition> definitionOf(StringRef Name) const;
  void addUse(Words Text, size_t Index, Words Outer, bool IsInStatement);
  void addDefinitions(StringRef Name, Words Arguments, bool WithOwn);
  bool onlyReads(Words Text) const;

  const Source &Src;
  llvm::StringMap<std::vector<Definition>> Others;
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

/// The parentheses that `Text` starts with, if any, and what is in them.
static Words leadingGroup(Words Text) {
  int Depth = 0;
  for (auto [Index, Each] : llvm::enumerate(Text)) {
    Depth += (Each.Kind == tok::l_paren) - (Each.Kind == tok::r_paren);
    if (Depth <= 0)
      return Text.take_front(Index ? Index + 1 : 0);
  }
  return Text;
}

static bool has(Words Text, StringRef Wanted) {
  return llvm::any_of(Text, [&](Word Each) { return Each.Text == Wanted; });
}

Definition::Definition(Words Line) {
  const char *AfterName = Line.consume_front().Text.end();
  Words Parameters = *AfterName == '(' ? leadingGroup(Line) : Words();
  Line = Line.drop_front(Parameters.size());
  IsFunctionLike = !Parameters.empty();
  Drops =
      Line.empty() || llvm::any_of(Parameters, [&](Word Each) {
        return Each.Kind == tok::ellipsis
                   ? !has(Line, "__VA_ARGS__")
                   : Each.Kind == tok::raw_identifier && !has(Line, Each.Text);
      });
  while (!Line.empty()) {
    Word Each = Line.consume_front();
    if (Each.Kind == tok::hash && !Line.empty())
      Body.push_back({tok::string_literal, Line.consume_front().Text});
    else if (llvm::is_contained({"_Pragma", "__pragma", "__attribute__",
                                 "__declspec", "__launch_bounds__", "__align__",
                                 "alignas"},
                                Each.Text))
      Line = Line.drop_front(leadingGroup(Line).size());
    else if (Each.Kind == tok::raw_identifier &&
             (Each.Text == "__VA_ARGS__" || has(Parameters, Each.Text)))
      Body.push_back(Parameter);
    else if (!llvm::is_contained({"const", "constexpr", "inline", "noexcept",
                                  "restrict", "__restrict", "__restrict__",
                                  "__host__", "__device__", "__forceinline__",
                                  "__noinline__", "__grid_constant__"},
                                 Each.Text))
      Body.push_back(Each);
  }
}

UseFinder::UseFinder(const Source &Src) : Src(Src) {
  for (SourceRange Range : Src.log().Skipped) {
    if (!Src.isInProject(Range.getBegin()))
      continue;
    std::vector<Word> All = Src.wordsOf(Range);
    for (Words Text = All; !Text.empty();)
      if (Words Line = takeLine(Text); Line.size() > 2 &&
                                       Line[0].Kind == tok::hash &&
                                       Line[1].Text == "define")
        Others[Line[2].Text].emplace_back(Line.drop_front(2));
  }
  for (const auto &[Path, Contents] : Src.projectFiles()) {
    StringRef Text = Contents;
    while (!(Text = Text.split("operator").second.ltrim()).empty())
      Overloaded.insert(Text.take_front());
  }
}

std::optional<Definition> UseFinder::definitionOf(StringRef Name) const {
  const MacroInfo *Macro = Src.macroNamed(Name, Use.Where);
  if (!Macro || Macro->isBuiltinMacro() ||
      Src.manager().isInSystemHeader(Macro->getDefinitionLoc()))
    return std::nullopt;
  std::vector<Word> Line =
      Src.wordsOf({Macro->getDefinitionLoc(), Macro->getDefinitionEndLoc()});
  return Line.empty() ? std::nullopt : std::optional(Definition(Line));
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
  std::vector<Definition> All = Others.lookup(Name);
  if (std::optional<Definition> Own =
          WithOwn ? definitionOf(Name) : std::nullopt)
    All.push_back(*Own);
  for (const Definition &Each : All) {
    llvm::append_range(Use.Unseen, Each.Body);
    if (Each.IsFunctionLike && !Each.Body.empty())
      Use.Unseen.push_back(Separator);
    if (!Each.IsFunctionLike || has(Each.Body, Parameter.Text))
      llvm::append_range(Use.Unseen, Arguments);
    if (!Use.Unseen.empty())
      Use.Unseen.push_back(Separator);
  }
}

/// `Outer` holds the arguments of the macro of which `Text` is the body.
void UseFinder::addUse(Words Text, size_t Index, Words Outer,
                       bool IsInStatement) {
  StringRef Name = Text[Index].Text;
  std::optional<Definition> Own = definitionOf(Name);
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
    Own.reset();
  }
  if (!Own) {
    llvm::append_range(Use.Unseen, Arguments);
    Use.Unseen.push_back(Separator);
    return;
  }
  IsInStatement = isUnfinished(Text.take_front(Index), IsInStatement);
  const SkippedDeclarations::Alternatives &Skipped = Src.skipped()[Name];
  bool Drops = MayDrop && Own->Drops;
  size_t Before = Use.Unseen.size();
  if (Drops && !Others.contains(Name)) {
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
  for (auto [Inner, Each] : llvm::enumerate(Own->Body))
    if (Each.Kind == tok::raw_identifier)
      addUse(Own->Body, Inner, Arguments, IsInStatement);
  Open.pop_back();
}

/// Whether the code assigns nothing, and calls nothing of the project's.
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
  std::vector<Word> Code, All = Src.wordsOf({SM.getLocForStartOfFile(File),
                                             SM.getLocForEndOfFile(File)});
  for (Words Text = All; !Text.empty();)
    if (Words Line = takeLine(Text); Line.front().Kind != tok::hash)
      llvm::append_range(Code, Line);
  for (auto [Index, Each] : llvm::enumerate(Code)) {
    if (Each.Kind != tok::raw_identifier)
      continue;
    Use = {SM.getComposedLoc(File, Each.Text.data() - Start)};
    if (!Src.macroNamed(Each.Text, Use.Where))
      continue;
    MayDrop = Src.buildsAt(Use.Where).findUnseenCode(Use.Where).isValid();
    Expansions = 0;
    addUse(Code, Index, {}, false);
    Added.clear();
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
    for (size_t Next = 0; Next != Use.Unseen.size(); ++Next)
      if (Word Inner = Use.Unseen[Next]; Inner.Kind == tok::raw_identifier &&
                                         definitionOf(Inner.Text) &&
                                         Added.insert(Inner.Text).second)
        addDefinitions(Inner.Text, {}, /*WithOwn=*/true);
    if (Use.SplitsStatement || !onlyReads(Use.Unseen))
      Found.push_back(std::move(Use));
  }
}

std::vector<MacroUse> findHidingMacroUses(const Source &Src) {
  const SourceManager &SM = Src.manager();
  UseFinder Finder(Src);
  std::vector<MacroUse> Found;
  for (const auto &[Path, Text] : Src.projectFiles())
    if (OptionalFileEntryRef File =
            SM.getFileManager().getOptionalFileRef(Path))
      if (FileID Id = SM.translateFile(*File); Id.isValid())
        Finder.addFile(Id, Found);
  return Found;
}

} // namespace cuda_vectorize::flow
