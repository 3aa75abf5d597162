// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Lexes the code that the AST does not show.

#include "HiddenText.h"
#include "../SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Origins.h"

using namespace clang;

namespace cuda_vectorize {
namespace flow {

static void addWords(ArrayRef<Word> Words, Passage &Into) {
  for (auto [I, Each] : llvm::enumerate(Words)) {
    Into.Pastes |= Each.Kind == tok::hashhash;
    if (Each.Kind != tok::raw_identifier)
      continue;
    Into.Identifiers.emplace(Each.Text);
    if ((I > 0 && Words[I - 1].Kind == tok::hashhash) ||
        (I + 1 < Words.size() && Words[I + 1].Kind == tok::hashhash))
      Into.Fragments.emplace(Each.Text);
  }
}

/// Adds the body of a `#define`, less the macro's parameters.
static void addMacroBody(const Directive &Define, Passage &Into) {
  MacroText Macro(Define.Rest);
  // A layer for HIP renames all of the API, of which only the uses count.
  if (editsLaunches(Macro.Name))
    return;
  Passage Own;
  addWords(Macro.Body, Own);
  for (const Word &Parameter : Macro.Parameters) {
    Own.Identifiers.erase(Parameter.Text.str());
    Own.Fragments.erase(Parameter.Text.str());
  }
  Into.Identifiers.merge(Own.Identifiers);
  Into.Fragments.merge(Own.Fragments);
  Into.Pastes |= Own.Pastes;
}

static void addText(const RawText &Text, Passage &Into) {
  addWords(Text.Code, Into);
  for (const Directive &Each : Text.Directives)
    if (Each.is("define"))
      addMacroBody(Each, Into);
}

HiddenText::HiddenText(const Source &Src, Graph &Flows)
    : Src(Src), Flows(Flows) {
  for (const auto &[Loc, Region] : Src.skipped().Regions) {
    Place Where = placeOf(Loc);
    Flows.Passages[Where].IsSkipped = true;
    llvm::SetVector<const SkippedDeclarations::Unread *> Read;
    Read.insert(&Region);
    for (size_t Next = 0; Next != Read.size(); ++Next) {
      addText(Read[Next]->Text, Flows.Passages[Where]);
      Read.insert_range(Read[Next]->Includes);
    }
    SplitsStatement[Where] =
        !Region.Text.Code.empty() &&
        !llvm::is_contained({";", "{", "}"}, Region.Text.Code.back().Text);
  }
  addMacros();
  for (const MacroUse &Use : findHidingMacroUses(Src)) {
    Place Where = placeOf(Use.Where);
    Flows.Passages[Where].IsSkipped = true;
    addWords(Use.Unseen, Flows.Passages[Where]);
    SplitsStatement[Where] |= Use.SplitsStatement;
  }
  for (const Place &Where : llvm::make_first_range(SplitsStatement))
    addPastedFunctions(Flows.Passages[Where]);
}

/// The pieces may be arguments here, which a macro elsewhere pastes.
void HiddenText::addPastedFunctions(Passage &Text) const {
  llvm::StringSet<> Behind;
  for (const std::string &Name : Text.Identifiers)
    addWithMacros(Name, Behind);
  if (Text.Pastes || llvm::any_of(Behind.keys(), [&](StringRef Name) {
        return llvm::any_of(Macros.lookup(Name), std::mem_fn(&Passage::Pastes));
      }))
    Behind.insert("##");
  for (StringRef Function : Src.skipped().functionsPastedFrom(Behind))
    Text.Identifiers.emplace(Function);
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

void HiddenText::addMacros() {
  llvm::StringSet<> Used;
  for (const auto &[FilePath, File] : Src.projectFiles()) {
    const SourceManager &SM = Src.manager();
    Key Path = placeOf(SM.getLocForStartOfFile(File)).File;
    RawText Text(Src.wordsOf(File));
    for (const Word &Each : Text.Code)
      if (Each.Kind == tok::raw_identifier)
        Used.insert(Each.Text);
    for (const Directive &Each : Text.Directives) {
      if (!Each.is("define"))
        continue;
      StringRef Name = Each.Rest[0].Text;
      unsigned Offset = Name.data() - SM.getBufferData(File).data();
      Passage &Macro = Flows.Passages[{Path, Offset}];
      Macro.Triggers.emplace(Name);
      addMacroBody(Each, Macro);
      Macros[Name].push_back(&Macro);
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

/// The code that a use of it instantiates.
static SmallVector<SourceRange> codeOf(const NamedDecl &Pattern) {
  SmallVector<SourceRange> Parts;
  if (const auto *Alias = dyn_cast<TypeAliasDecl>(&Pattern);
      Alias && Alias->getDescribedAliasTemplate())
    return {Alias->getSourceRange()};
  if (const auto *Field = dyn_cast<FieldDecl>(&Pattern);
      Field && Field->getInClassInitializer())
    return {Field->getInClassInitializer()->getSourceRange()};
  const auto *Function = dyn_cast<FunctionDecl>(&Pattern);
  if (!Function || !Function->doesThisDeclarationHaveABody() ||
      !Function->getBody())
    return Parts;
  for (const ParmVarDecl *Each : Function->parameters())
    if (Each->hasDefaultArg())
      Parts.push_back(Each->getDefaultArgRange());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (Each->isWritten())
        Parts.push_back(Each->getSourceRange());
  Parts.push_back(Function->getBody()->getSourceRange());
  return Parts;
}

void HiddenText::addTemplate(const NamedDecl &Pattern,
                             const LibraryUses &Library) {
  const SmallVector<SourceRange> Code = codeOf(Pattern);
  if (Code.empty())
    return;
  Passage &Text = Flows.Passages[placeOf(Pattern.getLocation())];
  // Only a function's instantiations are noted.
  Text.IsUsed |= !isa<FunctionDecl>(Pattern);
  Text.IsLent |=
      !isa<TypeAliasDecl>(Pattern) && Library.mayInstantiateAnew(Pattern);
  for (const Decl *Scope = &Pattern;
       !isa<NamespaceDecl, TranslationUnitDecl>(Scope);
       Scope = cast<Decl>(Scope->getDeclContext()))
    if (const auto *Named = dyn_cast<NamedDecl>(Scope);
        Named && Named->getIdentifier())
      Text.Triggers.emplace(Named->getName());
  for (const SourceRange Part : Code)
    addWords(RawText(Src.wordsOf(Part)).Code, Text);
  // A template that a macro defines has the macro's name as its only text.
  if (Pattern.getLocation().isMacroID())
    addWords(Src.wordsBefore(Pattern.getSourceRange()), Text);
}

void HiddenText::noteInstantiation(const FunctionDecl &Pattern,
                                   bool MayRevealMore) {
  Passage &Text = Flows.Passages[placeOf(Pattern.getLocation())];
  Text.IsUsed = true;
  Text.IsSkipped |= MayRevealMore;
}

bool HiddenText::discardsCode(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const auto Text = Pattern
                        ? Flows.Passages.find(placeOf(Pattern->getLocation()))
                        : Flows.Passages.end();
  return Text != Flows.Passages.end() && Text->second.IsSkipped;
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
      else if (Text.IsLent)
        Flows.add(
            Named, {},
            {Where,
             "this template, which a library may instantiate, names '{0}'",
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

} // namespace flow

void OriginSummary::addUnreadFiles(
    const std::map<std::string, std::string> &Texts) {
  using namespace flow;
  // One file is enough to say that a name is used.
  llvm::StringSet<> Known;
  for (const auto &[Path, Text] : Texts) {
    Flows.Files.emplace(keyOf(Path), Path);
    Passage &File = Flows.Passages[{keyOf(Path), 0}];
    File.IsForeign = true;
    // Any file can use an operator without naming it.
    File.Identifiers.emplace("operator");
    RawText Lexed(lexWords(Text));
    addText(Lexed, File);
    for (const Word &String : Lexed.Code)
      if (String.Kind == tok::string_literal)
        for (StringRef Name : namesInString(String.Text.trim('"')))
          File.Identifiers.emplace(Name);
    std::erase_if(File.Identifiers, [&](const std::string &Name) {
      return !Known.insert(Name).second;
    });
  }
}

} // namespace cuda_vectorize
