// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The checks as clang-tidy and clangd see them.

#include "UnitFindings.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "cuda-vectorize/Driver/BrokenFunctions.h"
#include "cuda-vectorize/Driver/Chevrons.h"

using namespace clang;
using namespace clang::tidy;

namespace cuda_vectorize {
namespace {

/// Runs the engine once, and reports under the name of every enabled check.
class EngineCheck : public ClangTidyCheck {
public:
  EngineCheck(StringRef Name, ClangTidyContext *Tidy)
      : ClangTidyCheck(Name, Tidy), Tidy(*Tidy) {}

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CUDA && !Language.HIP;
  }
  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    Log = watchPreprocessor(*PP);
    Errors = watchErrors(PP->getDiagnostics());
    RestoreText = acceptSpacedChevrons(*PP);
  }
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void check(const ast_matchers::MatchFinder::MatchResult &Result) override;

private:
  void report(const UnitFinding &Result, SourceManager &SM);
  std::vector<FixItHint> hintsFor(const UnitFinding &Result, SourceManager &SM);

  ClangTidyContext &Tidy;
  const PreprocessorLog *Log = nullptr;
  ErrorPlaces Errors;
  std::function<void()> RestoreText;
  /// Where the fixes so far have included the header.
  std::vector<unsigned> Included;
};

class Module : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override;
};

} // namespace

static std::set<Check> enabledChecks(const ClangTidyContext &Tidy) {
  std::set<Check> Enabled;
  for (const CheckInfo &Info : allChecks())
    if (Tidy.isCheckEnabled(Info.Name))
      Enabled.insert(Info.Id);
  return Enabled;
}

static SourceLocation toSourceLocation(const Location &Where,
                                       SourceManager &SM) {
  OptionalFileEntryRef File =
      SM.getFileManager().getOptionalFileRef(Where.File);
  FileID Main = SM.getMainFileID();
  // An editor's buffer need not be on disk, nor under its real name.
  if (OptionalFileEntryRef MainFile = SM.getFileEntryRefForID(Main);
      MainFile && SM.getFileManager().getCanonicalName(*MainFile) == Where.File)
    return SM.getComposedLoc(Main, Where.Offset);
  FileID ID = File ? SM.translateFile(*File) : FileID();
  return ID.isValid() ? SM.getComposedLoc(ID, Where.Offset) : SourceLocation();
}

void EngineCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  RestoreText();
  SourceManager &SM = *Result.SourceManager;
  SmallString<256> File = Tidy.getCurrentFile();
  SM.getFileManager().makeAbsolutePath(File);
  Expected<Configuration> Config = readCheckOptions(Tidy.getOptions(), File);
  if (!Config) {
    diag(SM.getLocForStartOfFile(SM.getMainFileID()), "%0")
        << toString(Config.takeError());
    return;
  }
  Config->Engine.Checks = enabledChecks(Tidy);
  for (const UnitFinding &Found :
       findInUnit(*Result.Context, *Log, *Errors, *Config))
    report(Found, SM);
}

/// Editors and clang-tidy do not keep the order of edits that start together.
static std::vector<Edit> joinTouching(std::vector<Edit> Edits) {
  llvm::stable_sort(Edits, appliesBefore);
  std::vector<Edit> Joined;
  for (const Edit &Change : Edits) {
    if (Joined.empty() || Joined.back().Where.Offset + Joined.back().Length !=
                              Change.Where.Offset) {
      Joined.push_back(Change);
      continue;
    }
    Joined.back().Length += Change.Length;
    Joined.back().Text += Change.Text;
  }
  return Joined;
}

std::vector<FixItHint> EngineCheck::hintsFor(const UnitFinding &Result,
                                             SourceManager &SM) {
  std::vector<Edit> Edits;
  // An editor applies one fix at a time, clang-tidy all of them together.
  if (Tidy.areDiagsSelfContained())
    Included.clear();
  for (const Edit &Include : Result.Includes) {
    const unsigned Offset = Include.Where.Offset;
    if (llvm::any_of(Included, [&](unsigned Other) {
          return Conditionals(SM.getBufferData(SM.getMainFileID()))
              .alwaysPrecedes(Other, Offset);
        }))
      continue;
    Included.push_back(Offset);
    Edits.push_back(Include);
  }
  llvm::append_range(Edits, Result.Found.Edits);
  std::vector<FixItHint> Hints;
  for (const Edit &Change : joinTouching(Edits)) {
    SourceLocation Begin = toSourceLocation(Change.Where, SM);
    Hints.push_back(FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(
            Begin, Begin.getLocWithOffset(static_cast<int>(Change.Length))),
        Change.Text));
  }
  return Hints;
}

void EngineCheck::report(const UnitFinding &Result, SourceManager &SM) {
  const Finding &Found = Result.Found;
  const CheckInfo &Info = infoOf(Found.Id);
  SourceLocation Where = toSourceLocation(Found.Where, SM);
  if (Where.isInvalid())
    return;
  auto AddNote = [&](SourceLocation At, StringRef Message) {
    return Tidy.diag(Info.Name, At, "%0", DiagnosticIDs::Note) << Message;
  };
  // clangd titles an action after the note that carries the fix.
  std::vector<FixItHint> Hints = hintsFor(Result, SM);
  if (Tidy.areDiagsSelfContained() && !Hints.empty()) {
    Tidy.diag(Info.Name, Where, "%0") << Found.Message;
    AddNote(Where, Found.FixTitle) << Hints;
  } else {
    Tidy.diag(Info.Name, Where, "%0") << Found.Message << Hints;
  }
  for (const Note &Detail : Found.Notes)
    if (SourceLocation At = toSourceLocation(Detail.Where, SM); At.isValid())
      AddNote(At, Detail.Message);
  if (Result.NeedsCommand)
    AddNote(Where, llvm::formatv("to apply the fix, run: cuda-vectorize -fix "
                                 "-checks='-*,{0}' '{1}'",
                                 Info.Name, Tidy.getCurrentFile())
                       .str());
}

void Module::addCheckFactories(ClangTidyCheckFactories &Factories) {
  for (const CheckInfo &Info : allChecks())
    Factories.registerCheckFactory(
        Info.Name,
        [Id = Info.Id](StringRef Name, ClangTidyContext *Tidy)
            -> std::unique_ptr<ClangTidyCheck> {
          // The first enabled check does the work of all.
          std::set<Check> Enabled = enabledChecks(*Tidy);
          if (!Enabled.empty() && *Enabled.begin() == Id)
            return std::make_unique<EngineCheck>(Name, Tidy);
          return std::make_unique<ClangTidyCheck>(Name, Tidy);
        });
}

static ClangTidyModuleRegistry::Add<Module>
    Registration("cuda-vectorize-module", "Wide memory accesses for CUDA.");

} // namespace cuda_vectorize
