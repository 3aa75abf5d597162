// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Lexes the code that the AST does not show.

#include "HiddenText.h"
#include "Library.h"
#include "MacroUses.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_vectorize::flow {
namespace {

/// A line after splicing, without comments.
struct Line {
  SmallVector<Word, 0> Words;

  bool isDirective() const { return Words.front().Kind == tok::hash; }
  /// Whether this is `#Name` with something after it.
  bool isDirective(StringRef Name) const {
    return isDirective() && Words.size() > 2 && Words[1].Text == Name;
  }
};

} // namespace

/// `Text` is part of a buffer that ends in a null character at `BufferEnd`.
static std::vector<Line> lex(StringRef Text, const char *BufferEnd,
                             const LangOptions &Lang) {
  std::vector<Line> Lines;
  std::vector<Word> All = lexWords(Text, BufferEnd, Lang);
  for (ArrayRef<Word> Words = All; !Words.empty();)
    Lines.push_back({SmallVector<Word, 0>(takeLine(Words))});
  return Lines;
}

static std::vector<Line> lex(SourceRange Range, const Source &Src) {
  const SourceManager &SM = Src.manager();
  CharSourceRange Written = SM.getExpansionRange(Range);
  auto [File, Begin] = SM.getDecomposedLoc(Written.getBegin());
  auto [EndFile, End] = SM.getDecomposedLoc(Written.getEnd());
  StringRef Buffer = SM.getBufferData(File);
  return lex(Buffer.slice(Begin, File == EndFile ? End : Buffer.size()),
             Buffer.end(), Src.context().getLangOpts());
}

static void addWords(ArrayRef<Word> Words, Passage &Into) {
  for (auto [I, Each] : llvm::enumerate(Words)) {
    if (Each.Kind != tok::raw_identifier)
      continue;
    Into.Identifiers.emplace(Each.Text);
    if ((I > 0 && Words[I - 1].Kind == tok::hashhash) ||
        (I + 1 < Words.size() && Words[I + 1].Kind == tok::hashhash))
      Into.Fragments.emplace(Each.Text);
  }
}

/// Adds the body of a `#define`, less the macro's parameters.
static void addMacroBody(const Line &Define, Passage &Into) {
  ArrayRef<Word> Body = ArrayRef(Define.Words).drop_front(3), Parameters;
  if (Define.Words[2].Text.end()[0] == '(')
    Parameters = Body.take_until(
        [](const Word &Each) { return Each.Kind == tok::r_paren; });
  Passage Own;
  addWords(Body, Own);
  for (const Word &Parameter : Parameters) {
    Own.Identifiers.erase(Parameter.Text.str());
    Own.Fragments.erase(Parameter.Text.str());
  }
  Into.Identifiers.merge(Own.Identifiers);
  Into.Fragments.merge(Own.Fragments);
}

/// Adds `Lines` of the file `Path`, and the files beside it that they include.
static void addLines(ArrayRef<Line> Lines, StringRef Path, const Source &Src,
                     llvm::DenseSet<const FileEntry *> &Seen, Passage &Into) {
  FileManager &Files = Src.manager().getFileManager();
  for (const Line &Each : Lines) {
    if (!Each.isDirective())
      addWords(Each.Words, Into);
    else if (Each.isDirective("define"))
      addMacroBody(Each, Into);
    if (!Each.isDirective("include") ||
        Each.Words[2].Kind != tok::string_literal)
      continue;
    SmallString<128> Included = llvm::sys::path::parent_path(Path);
    llvm::sys::path::append(Included, Each.Words[2].Text.trim('"'));
    OptionalFileEntryRef File = Files.getOptionalFileRef(Included);
    if (!File || Src.manager().hasFileInfo(*File) || !Seen.insert(*File).second)
      continue;
    if (auto Buffer = Files.getBufferForFile(*File))
      addLines(lex((*Buffer)->getBuffer(), (*Buffer)->getBufferEnd(),
                   Src.context().getLangOpts()),
               Included, Src, Seen, Into);
  }
}

HiddenText::HiddenText(const Source &Src, Graph &Flows)
    : Src(Src), Flows(Flows) {
  for (SourceRange Range : Src.log().Skipped)
    if (Src.isInProject(Range.getBegin()))
      addSkipped(Range);
  addMacros();
  for (const MacroUse &Use : findHidingMacroUses(Src)) {
    Place Where = placeOf(Use.Where);
    Flows.Passages[Where].IsSkipped = true;
    addWords(Use.Unseen, Flows.Passages[Where]);
    SplitsStatement[Where] |= Use.SplitsStatement;
  }
}

Place HiddenText::placeOf(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  const SourceManager &SM = Src.manager();
  auto [File, Offset] = SM.getDecomposedLoc(SM.getFileLoc(Loc));
  auto [It, IsNew] = FileKeys.try_emplace(File);
  if (IsNew) {
    std::string Path = Src.locate(Loc).File;
    It->second = keyOf(Path);
    Flows.Files.emplace(It->second, std::move(Path));
  }
  return {It->second, Offset};
}

void HiddenText::addSkipped(SourceRange Range) {
  std::vector<Line> Lines = lex(Range, Src);
  Place Where = placeOf(Range.getBegin());
  Passage &Text = Flows.Passages[Where];
  Text.IsSkipped = true;
  llvm::DenseSet<const FileEntry *> Seen;
  addLines(Lines, Flows.Files[Where.File], Src, Seen, Text);

  llvm::erase_if(Lines, [](const Line &Each) { return Each.isDirective(); });
  SplitsStatement[Where] =
      !Lines.empty() &&
      !llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace},
                          Lines.back().Words.back().Kind);
}

void HiddenText::addMacros() {
  llvm::StringSet<> Used;
  std::map<std::string, std::string> Files = Src.projectFiles();
  for (const auto &[Path, Text] : Files) {
    Key File = keyOf(Path);
    Flows.Files.emplace(File, Path);
    for (const Line &Each :
         lex(Text, Text.data() + Text.size(), Src.context().getLangOpts())) {
      if (Each.isDirective("define")) {
        StringRef Name = Each.Words[2].Text;
        auto Offset = static_cast<unsigned>(Name.data() - Text.data());
        Passage &Macro = Flows.Passages[{File, Offset}];
        Macro.Triggers.emplace(Name);
        addMacroBody(Each, Macro);
        Macros[Name].push_back(&Macro);
      } else if (!Each.isDirective()) {
        for (const Word &Use : Each.Words)
          if (Use.Kind == tok::raw_identifier)
            Used.insert(Use.Text);
      }
    }
  }
  llvm::StringSet<> Expanded;
  for (StringRef Name : Macros.keys())
    if (Used.contains(Name))
      addWithMacros(Name, Expanded);
  for (StringRef Name : Expanded.keys())
    for (Passage *Macro : Macros.lookup(Name))
      Macro->IsUsed = true;
}

void HiddenText::addWithMacros(StringRef Name, llvm::StringSet<> &Names) const {
  if (!Names.insert(Name).second)
    return;
  for (const Passage *Macro : Macros.lookup(Name))
    for (const std::string &Inner : Macro->Identifiers)
      addWithMacros(Inner, Names);
}

void HiddenText::addTemplate(const FunctionDecl &Pattern) {
  Passage &Text = Flows.Passages[placeOf(Pattern.getLocation())];
  for (const DeclContext *Scope = &Pattern; !Scope->isFileContext();
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope);
        Named && Named->getIdentifier())
      Text.Triggers.emplace(Named->getName());
  for (const Line &Each : lex(Pattern.getBody()->getSourceRange(), Src))
    if (!Each.isDirective())
      addWords(Each.Words, Text);
  // A template that a macro defines has the macro's name as its only text.
  if (Pattern.getLocation().isMacroID())
    for (const Line &Each : lex(Pattern.getSourceRange(), Src))
      addWords(Each.Words, Text);
}

void HiddenText::noteInstantiation(const FunctionDecl &Pattern,
                                   bool MayRevealMore) {
  Passage &Text = Flows.Passages[placeOf(Pattern.getLocation())];
  Text.IsUsed = true;
  Text.IsSkipped |= MayRevealMore;
}

const SkippedCode &HiddenText::skippedIn(const Decl &Function) {
  auto [It, IsNew] = ByFunction.try_emplace(&Function);
  SkippedCode &Code = It->second;
  if (!IsNew)
    return Code;
  CharSourceRange Range =
      Src.manager().getExpansionRange(Function.getSourceRange());
  Place Begin = placeOf(Range.getBegin()), End = placeOf(Range.getEnd());
  for (auto Region = SplitsStatement.lower_bound(Begin);
       Region != SplitsStatement.end() && Region->first.File == Begin.File &&
       (Region->first < End || Begin.File != End.File);
       ++Region) {
    const Passage &Text = Flows.Passages[Region->first];
    if (Code.Identifiers.empty())
      Code.Where = Region->first;
    Code.SplitsStatement |= Region->second;
    for (const std::string &Name : Text.Identifiers)
      addWithMacros(Name, Code.Identifiers);
  }
  return Code;
}

llvm::StringSet<> identifiersIn(FileID File, const Source &Src) {
  llvm::StringSet<> Names;
  StringRef Text = Src.manager().getBufferData(File);
  for (const Word &Name :
       lexWords(Text, Text.end(), Src.context().getLangOpts()))
    if (Name.Kind == tok::raw_identifier)
      Names.insert(Name.Text);
  return Names;
}

SmallVector<StringRef> namesInString(StringRef Text) {
  SmallVector<StringRef> Names;
  if (isValidAsciiIdentifier(Text))
    Names.push_back(Text);
  if (!Text.consume_front("_Z"))
    return Names;
  Text = Text.drop_until(llvm::isDigit);
  for (size_t Length = 0; !Text.consumeInteger(10, Length);
       Text = Text.substr(Length))
    Names.push_back(Text.take_front(Length));
  return Names;
}

void addForeignFiles(const std::map<std::string, std::string> &Texts,
                     Graph &Flows) {
  LangOptions Lang;
  Lang.CPlusPlus = Lang.CPlusPlus11 = Lang.CPlusPlus14 = true;
  Lang.LineComment = Lang.RawStringLiterals = true;
  // One file is enough to say that a name is used.
  llvm::StringSet<> Known;
  for (const auto &[Path, Text] : Texts) {
    Flows.Files.emplace(keyOf(Path), Path);
    Passage &File = Flows.Passages[{keyOf(Path), 0}];
    File.IsForeign = true;
    // Any file can use an operator without naming it.
    File.Identifiers.emplace("operator");
    for (const Line &Each : lex(Text, Text.data() + Text.size(), Lang)) {
      if (Each.isDirective("define"))
        addMacroBody(Each, File);
      if (Each.isDirective())
        continue;
      addWords(Each.Words, File);
      for (const Word &String : Each.Words)
        if (String.Kind == tok::string_literal)
          for (StringRef Name : namesInString(String.Text.trim('"')))
            File.Identifiers.emplace(Name);
    }
    std::erase_if(File.Identifiers, [&](const std::string &Name) {
      return !Known.insert(Name).second;
    });
  }
}

Term mentionOf(StringRef Name, Facet How) {
  return Term::node(facetOf(keyOf(Name), How));
}

static std::set<std::string> namesIn(const Passage &Text, const Graph &Flows) {
  std::set<std::string> Names = Text.Identifiers;
  for (StringRef Fragment : Text.Fragments)
    for (StringRef Function : Flows.FunctionNames)
      if (Function.starts_with(Fragment) || Function.ends_with(Fragment))
        Names.emplace(Function);
  return Names;
}

void addHiddenUses(Graph &Flows) {
  for (const auto &[Where, Text] : Flows.Passages)
    for (const std::string &Name : namesIn(Text, Flows)) {
      Key Named = mentionOf(Name, Facet::Named).Number;
      Key Dormant = mentionOf(Name, Facet::Dormant).Number;
      Key Foreign = mentionOf(Name, Facet::Foreign).Number;
      if (editsLaunches(Name))
        Flows.add(EditedLaunch, {}, {Where, EditsLaunches, Name});
      if (Text.IsForeign)
        Flows.add(
            Foreign, {},
            {Where, "this file, which is not analysed, names '{0}'", Name});
      else if (Text.IsSkipped)
        Flows.add(Named, {},
                  {Where, "code that this #if or macro leaves out names '{0}'",
                   Name});
      else if (!Text.IsUsed)
        Flows.add(Dormant, {},
                  {Where, "this unused template or macro names '{0}'", Name});
      for (const std::string &Trigger : Text.Triggers) {
        Flows.add(Named, mentionOf(Trigger, Facet::Named));
        Flows.add(Dormant, mentionOf(Trigger, Facet::Dormant));
        Flows.add(Foreign, mentionOf(Trigger, Facet::Foreign));
      }
    }
  Flows.Passages.clear();
}

} // namespace cuda_vectorize::flow
