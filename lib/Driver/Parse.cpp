// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs Clang's front end on one unit.

#include "cuda-vectorize/Driver/Parse.h"
#include "BigStack.h"
#include "ErrorLog.h"
#include "cuda-vectorize/Driver/Chevrons.h"
#include "cuda-vectorize/Driver/Compile.h"
#include "cuda-vectorize/Support/Paths.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace clang;
using llvm::Error;

namespace cuda_vectorize {

static constexpr const char *MergeTargetsFlag =
    "-DCUDA_VECTORIZE_MERGE_TARGETS";

/// Whether the engine may look into the system header's function `D`: it
/// follows small functions on values that live in memory.
static bool isBodyNeeded(const Decl &D, const SourceManager &SM) {
  if (const auto *Named = dyn_cast<NamedDecl>(&D);
      Named && Named->getIdentifier() &&
      llvm::is_contained({"min", "max", "move", "forward", "swap", "addressof"},
                         Named->getName()))
    return true;
  StringRef Path = SM.getFilename(SM.getExpansionLoc(D.getLocation()));
  StringRef Stem = llvm::sys::path::stem(Path);
  return Stem.contains_insensitive("complex") || Path.contains("/__complex/") ||
         Path.ends_with("/complex/arithmetic.h") ||
         llvm::is_contained({"array", "pair", "stl_pair", "vector_functions",
                             "vector_types", "cuvec",
                             "__clang_cuda_builtin_vars"},
                            Stem);
}

namespace {

/// Finds code that nests too deeply for the engine's recursion.
class DepthChecker : public DynamicRecursiveASTVisitor {
public:
  explicit DepthChecker(const SourceManager &SM) : SM(SM) {}

  bool TraverseDecl(Decl *D) override {
    return (D && D->getLocation().isValid() &&
            SM.isInSystemHeader(D->getLocation())) ||
           DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseStmt(Stmt *Root) override {
    SmallVector<std::pair<const Stmt *, unsigned>> Pending = {{Root, 0}};
    while (!Pending.empty()) {
      auto [Node, Depth] = Pending.pop_back_val();
      if (!Node)
        continue;
      if (Depth > MaxTreeDepth) {
        TooDeep = Node->getEndLoc();
        return false;
      }
      for (const Stmt *Child : Node->children())
        Pending.emplace_back(Child, Depth + 1);
    }
    return true;
  }

  SourceLocation TooDeep;

private:
  const SourceManager &SM;
};

/// Makes the functions with errors, and their instantiations, opaque.
class BodyRemover : public DynamicRecursiveASTVisitor {
public:
  explicit BodyRemover(const ErrorLog &Errors) {
    ShouldVisitTemplateInstantiations = true;
    for (const ErrorLog::FunctionError &Error : Errors.InFunctions)
      Spoiled.insert(Error.Function);
  }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() &&
        (Spoiled.contains(Function) ||
         Spoiled.contains(Function->getTemplateInstantiationPattern()))) {
      Function->setBody(nullptr);
      Function->setHasSkippedBody();
    }
    return true;
  }

private:
  llvm::DenseSet<const FunctionDecl *> Spoiled;
};

class Consumer : public SemaConsumer {
public:
  Consumer(Preprocessor &PP, ErrorLog &Errors, AstCallback Use)
      : SM(PP.getSourceManager()), Errors(Errors), Use(Use),
        Log(watchPreprocessor(PP)), RestoreText(acceptSpacedChevrons(PP)) {}

  void InitializeSema(Sema &Semantics) override {
    Errors.Semantics = &Semantics;
  }
  void ForgetSema() override { Errors.Semantics = nullptr; }

  bool shouldSkipFunctionBody(Decl *D) override {
    return SM.isInSystemHeader(D->getLocation()) && !isBodyNeeded(*D, SM);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    RestoreText();
    if (DepthChecker Checker(SM);
        !Errors.Fatal && !Checker.TraverseAST(Context))
      Errors.Fatal = llvm::formatv(
          "{0}: code nests more than {1} levels deep",
          SM.getFileLoc(Checker.TooDeep).printToString(SM), MaxTreeDepth);
    if (Errors.Fatal)
      return;
    if (!Errors.InFunctions.empty())
      BodyRemover(Errors).TraverseAST(Context);
    Use(Context, *Log);
  }

private:
  const SourceManager &SM;
  ErrorLog &Errors;
  AstCallback Use;
  const PreprocessorLog *Log = nullptr;
  std::function<void()> RestoreText;
};

class Action : public ASTFrontendAction {
public:
  Action(ErrorLog &Errors, AstCallback Use) : Errors(Errors), Use(Use) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Clang.getPreprocessor(), Errors, Use);
  }

private:
  ErrorLog &Errors;
  AstCallback Use;
};

struct ParseRequest {
  const Unit &Input;
  AstCallback Use;
  FileTexts Replaced;
  /// Makes every `__device__` function `__host__` too; see dialect/nvcc.h.
  bool MergeTargets = false;
};

} // namespace

static void runClang(const ParseRequest &Request, ErrorLog &Errors) {
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::createPhysicalFileSystem());
  auto NewFiles = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Files->pushOverlay(NewFiles);
  if (std::error_code Code =
          Files->setCurrentWorkingDirectory(Request.Input.Build.Directory)) {
    Errors.Fatal = Code.message();
    return;
  }
  std::vector<const char *> Arguments;
  for (const std::string &Argument : Request.Input.ClangCommand)
    Arguments.push_back(Argument.c_str());
  if (Request.MergeTargets)
    Arguments.push_back(MergeTargetsFlag);

  DiagnosticOptions DriverOptions;
  CreateInvocationOptions How;
  How.VFS = Files;
  How.Diags =
      CompilerInstance::createDiagnostics(*Files, DriverOptions, &Errors,
                                          /*ShouldOwnClient=*/false);
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Arguments, How);
  if (!Invocation && !Errors.Fatal)
    Errors.Fatal = "Clang cannot run the translated command";
  if (Errors.Fatal)
    return;
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDiagnosticOpts().ErrorLimit = 0;
  Invocation->getDiagnosticOpts().ShowCarets = false; // No count of errors.
  Invocation->getLangOpts().SpellChecking = false;
  for (const auto &[Path, Text] : Request.Replaced) {
    auto Buffer = llvm::MemoryBuffer::getMemBufferCopy(Text, Path);
    // Remapping holds for every path that leads to a file, but needs the file.
    if (Files->exists(Path))
      Invocation->getPreprocessorOpts().addRemappedFile(Path, Buffer.release());
    else
      NewFiles->addFile(Path, /*ModificationTime=*/0, std::move(Buffer));
  }

  CompilerInstance Clang(std::move(Invocation));
  Clang.setVirtualFileSystem(Files);
  Clang.createDiagnostics(&Errors, /*ShouldOwnClient=*/false);
  Action Parse(Errors, Request.Use);
  Clang.ExecuteAction(Parse);
}

static ErrorLog parseOnce(const ParseRequest &Request) {
  ErrorLog Errors;
  if (!runOnBigStack([&] { runClang(Request, Errors); }))
    Errors.Fatal =
        "the analysis crashed, or the code nests too deeply to parse";
  return Errors;
}

/// Returns the first error of each function that has one.
static Expected<std::vector<std::string>> parse(ParseRequest &Request) {
  ErrorLog Errors = parseOnce(Request);
  if (Errors.HasTargetMismatch &&
      Request.Input.Build.Kind == CompilerKind::Nvcc &&
      (Errors.Fatal || !Errors.InFunctions.empty())) {
    Request.MergeTargets = true;
    if (ErrorLog Merged = parseOnce(Request); !Merged.Fatal)
      Errors = std::move(Merged);
    else
      Request.MergeTargets = false;
  }
  std::vector<std::string> Messages;
  llvm::DenseSet<const FunctionDecl *> Seen;
  for (const ErrorLog::FunctionError &Error : Errors.InFunctions)
    if (Seen.insert(Error.Function).second &&
        !llvm::is_contained(Messages, Error.Message))
      Messages.push_back(Error.Message);
  if (Errors.Fatal)
    return llvm::createStringError(Messages.empty() ? *Errors.Fatal
                                                    : Messages.front());
  return Messages;
}

/// No list of the differences between Clang and nvcc is complete, so nvcc
/// itself tells whether a file with errors in its functions is broken.
static Error confirmWithNvcc(BuildUnit Build, std::vector<std::string> Files,
                             ArrayRef<std::string> Errors) {
  Build.Files = std::move(Files);
  Build.Command.emplace_back("--fdevice-syntax-only");
  if (Errors.empty() || (Build.Kind == CompilerKind::Nvcc &&
                         !compileInScratch(Build, {}, Passes::Device).Failure))
    return Error::success();
  return llvm::createStringError(Errors.front());
}

static std::vector<std::string> projectFiles(const SourceManager &SM,
                                             StringRef Directory) {
  std::set<std::string> Paths;
  for (unsigned I = 0, End = SM.local_sloc_entry_size(); I != End; ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (Entry.isFile() && Entry.getFile().getContentCache().OrigEntry &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      Paths.insert(resolve(Directory, Entry.getFile().getName()));
  }
  return {Paths.begin(), Paths.end()};
}

Expected<ParsedUnit> parseUnit(const Unit &Input, AstCallback Use) {
  ParsedUnit Parsed;
  auto Analyze = [&](ASTContext &Context, const PreprocessorLog &Log) {
    Use(Context, Log);
    Parsed.ProjectFiles =
        projectFiles(Context.getSourceManager(), Input.Build.Directory);
  };
  ParseRequest Request = {Input, Analyze};
  if (Error Failure = parse(Request).moveInto(Parsed.ToleratedErrors))
    return Failure;
  if (Error Failure = confirmWithNvcc(Input.Build, Parsed.ProjectFiles,
                                      Parsed.ToleratedErrors))
    return Failure;
  return Parsed;
}

Error survey(Unit &Input) {
  auto ListFiles = [&](ASTContext &Context, const PreprocessorLog &) {
    Input.Build.Files =
        projectFiles(Context.getSourceManager(), Input.Build.Directory);
  };
  ParseRequest Request = {Input, ListFiles};
  Expected<std::vector<std::string>> Errors = parse(Request);
  if (!Errors)
    return Errors.takeError();
  if (Request.MergeTargets)
    Input.ClangCommand.insert(Input.ClangCommand.end() - 1, MergeTargetsFlag);
  return confirmWithNvcc(Input.Build, Input.Build.Files, *Errors);
}

Error checkSyntax(const Unit &Input, const FileTexts &Replaced) {
  auto Ignore = [](ASTContext &, const PreprocessorLog &) {};
  ParseRequest Request = {Input, Ignore, Replaced};
  Expected<std::vector<std::string>> Errors = parse(Request);
  if (!Errors)
    return Errors.takeError();
  return Errors->empty() ? Error::success()
                         : llvm::createStringError(Errors->front());
}

} // namespace cuda_vectorize
