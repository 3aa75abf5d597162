// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs Clang's front end on one unit.

#include "cuda-vectorize/Driver/Parse.h"
#include "ErrorLog.h"
#include "SpoiledNames.h"
#include "cuda-vectorize/Driver/Chevrons.h"
#include "cuda-vectorize/Driver/Compile.h"
#include "cuda-vectorize/Support/Paths.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>

using namespace clang;
using llvm::Error;

namespace cuda_vectorize {

/// As an accessor of PyTorch's or OpenCV's is. The toolkit's own classes are
/// known from a list.
static bool isDeviceMethodOfThirdParty(const Decl &D) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(D.getAsFunction());
  const auto *Marks = Method ? Method->getAttr<CUDADeviceAttr>() : nullptr;
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *In = D.getDeclContext(); In; In = In->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In))
      Outermost = Space;
  return Marks && !Marks->isImplicit() && Outermost &&
         !Outermost->getName().starts_with("_") &&
         !llvm::is_contained({"std", "cuda", "nv", "nvcuda", "thrust", "cub",
                              "cooperative_groups", "glm"},
                             Outermost->getName());
}

/// Whether the engine may look into the system header's function `D`: it
/// follows small functions on values that live in memory.
static bool isBodyNeeded(const Decl &D, const SourceManager &SM) {
  if (const auto *Named = dyn_cast<NamedDecl>(&D);
      Named && Named->getIdentifier() &&
      llvm::is_contained({"min", "max", "move", "forward", "swap", "addressof"},
                         Named->getName()))
    return true;
  if (isDeviceMethodOfThirdParty(D))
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

const Stmt *findDeeperThan(const Stmt *Root, unsigned Limit) {
  SmallVector<std::pair<const Stmt *, unsigned>> Pending = {{Root, 0}};
  while (!Pending.empty()) {
    auto [Node, Depth] = Pending.pop_back_val();
    if (Node && Depth > Limit)
      return Node;
    if (Node)
      for (const Stmt *Child : Node->children())
        Pending.emplace_back(Child, Depth + 1);
  }
  return nullptr;
}

namespace {

/// Finds code that nests too deeply for the engine's recursion.
struct DepthChecker : DynamicRecursiveASTVisitor {
  bool TraverseDecl(Decl *D) override {
    return (D && D->getLocation().isValid() &&
            D->getASTContext().getSourceManager().isInSystemHeader(
                D->getLocation())) ||
           DynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool TraverseStmt(Stmt *Root) override {
    TooDeep = findDeeperThan(Root, MaxTreeDepth);
    return !TooDeep;
  }

  const Stmt *TooDeep = nullptr;
};

/// Makes the functions with errors, and their instantiations, opaque.
class BodyRemover : public DynamicRecursiveASTVisitor {
public:
  BodyRemover(ErrorLog &Errors, const SpoiledNames &Names)
      : Errors(Errors), Names(Names) {
    ShouldVisitTemplateInstantiations = true;
    for (const ErrorLog::Entry &Error : Errors.Local)
      if (Error.Function)
        Spoiled.insert(Error.Function);
  }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (!Function->doesThisDeclarationHaveABody())
      return true;
    if (!Spoiled.contains(Function) &&
        !Spoiled.contains(Function->getTemplateInstantiationPattern())) {
      if (!Names.reaches(*Function))
        return true;
      if (Function->hasAttr<CUDAGlobalAttr>())
        Errors.DependentKernels.insert(Function->getQualifiedNameAsString());
    }
    Function->setBody(nullptr);
    Function->setHasSkippedBody();
    return true;
  }

private:
  ErrorLog &Errors;
  const SpoiledNames &Names;
  llvm::DenseSet<const FunctionDecl *> Spoiled;
};

class Consumer : public SemaConsumer {
public:
  Consumer(Preprocessor &PP, ErrorLog &Errors, AstCallback Use)
      : SM(PP.getSourceManager()), Errors(Errors), Use(Use),
        Log(watchPreprocessor(PP)), RestoreText(acceptSpacedChevrons(PP)),
        Names(PP) {}

  void InitializeSema(Sema &Semantics) override {
    Errors.Semantics = &Semantics;
  }
  void ForgetSema() override { Errors.Semantics = nullptr; }

  bool shouldSkipFunctionBody(Decl *D) override {
    return SM.isInSystemHeader(D->getLocation()) && !isBodyNeeded(*D, SM);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    RestoreText();
    if (DepthChecker Checker; !Errors.Fatal && !Checker.TraverseAST(Context))
      Errors.Fatal = llvm::formatv(
          "{0}: code nests more than {1} levels deep",
          SM.getFileLoc(Checker.TooDeep->getEndLoc()).printToString(SM),
          MaxTreeDepth);
    if (const auto Places = Errors.inDeclarations();
        !Errors.Fatal && (Places.size() > Errors.MostInDeclarations ||
                          !Names.spread(Context, Places)))
      Errors.Fatal = Errors.Local.front().Message;
    if (Errors.Fatal)
      return;
    if (!Errors.Local.empty())
      BodyRemover(Errors, Names).TraverseAST(Context);
    Use(Context, *Log);
  }

private:
  const SourceManager &SM;
  ErrorLog &Errors;
  AstCallback Use;
  const PreprocessorLog *Log = nullptr;
  std::function<void()> RestoreText;
  SpoiledNames Names;
};

struct Action : ASTFrontendAction {
  Action(ErrorLog &Errors, AstCallback Use) : Errors(Errors), Use(Use) {}
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Clang.getPreprocessor(), Errors, Use);
  }

  ErrorLog &Errors;
  AstCallback Use;
};

} // namespace

static void runClang(const BuildUnit &Input, AstCallback Use,
                     const FileTexts &Replaced, ErrorLog &Errors) {
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::createPhysicalFileSystem());
  auto NewFiles = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Files->pushOverlay(NewFiles);
  if (std::error_code Code =
          Files->setCurrentWorkingDirectory(Input.Directory)) {
    Errors.Fatal = Code.message();
    return;
  }
  std::vector<const char *> Arguments;
  for (const std::string &Argument : Input.ClangCommand)
    Arguments.push_back(Argument.c_str());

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
  for (const auto &[Path, Text] : Replaced) {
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
  Action Parse(Errors, Use);
  Clang.ExecuteAction(Parse);
}

/// Address space only: pages are taken as the recursion reaches them.
constexpr unsigned StackBytes = 512U << 20U;
constexpr unsigned SignalStackBytes = 128U << 10U;

/// LLVM's handler runs on the faulting stack, which an overflow has used up.
static void enableRecovery() {
  llvm::CrashRecoveryContext::Enable();
  struct sigaction Handler = {};
  sigaction(SIGSEGV, nullptr, &Handler);
  Handler.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &Handler, nullptr);
}

/// Returns false if `Work` crashed or ran out of stack.
static bool runOnBigStack(llvm::function_ref<void()> Work) {
  static std::once_flag Enabled;
  std::call_once(Enabled, enableRecovery);
  std::vector<char> SignalStack(SignalStackBytes);
  return llvm::CrashRecoveryContext().RunSafelyOnThread(
      [&] {
        stack_t Stack = {};
        Stack.ss_sp = SignalStack.data();
        Stack.ss_size = SignalStack.size();
        sigaltstack(&Stack, nullptr);
        Work();
      },
      StackBytes);
}

static ErrorLog parse(BuildUnit &Input, AstCallback Use,
                      const FileTexts &Replaced) {
  auto ParseOnce = [&](const BuildUnit &Unit, size_t MostInDeclarations) {
    ErrorLog Errors;
    Errors.MostInDeclarations = MostInDeclarations;
    if (!runOnBigStack([&] { runClang(Unit, Use, Replaced, Errors); }))
      Errors.Fatal =
          "the analysis crashed, or the code nests too deeply to parse";
    return Errors;
  };
  // With more, little of a file would be left.
  constexpr size_t MostInDeclarations = 200;
  ErrorLog Errors = ParseOnce(Input, MostInDeclarations);
  if (Errors.HasTargetMismatch && Input.Kind == CompilerKind::Nvcc &&
      (Errors.Fatal || !Errors.Local.empty())) {
    // Makes every `__device__` function `__host__` too; see dialect/nvcc.h.
    BuildUnit Merged = Input;
    Merged.ClangCommand.insert(Merged.ClangCommand.end() - 1,
                               "-DCUDA_VECTORIZE_MERGE_TARGETS");
    if (ErrorLog Fewer =
            ParseOnce(Merged, std::min(Errors.inDeclarations().size(),
                                       MostInDeclarations));
        !Fewer.Fatal) {
      Errors = std::move(Fewer);
      Input.ClangCommand = std::move(Merged.ClangCommand);
    }
  }
  return Errors;
}

static Error firstError(const ErrorLog &Errors) {
  if (!Errors.Local.empty())
    return llvm::createStringError(Errors.Local.front().Message);
  return Errors.Fatal ? llvm::createStringError(*Errors.Fatal)
                      : Error::success();
}

/// Names the first error of each function, and the first outside them.
static std::vector<std::string> describePassedOver(const ErrorLog &Errors) {
  std::vector<std::string> Notes;
  llvm::DenseSet<const FunctionDecl *> Seen;
  for (const ErrorLog::Entry &Error : Errors.Local) {
    std::string Note = llvm::formatv(
        "passed over a {0} that Clang rejects: {1}",
        Error.Function ? "function" : "declaration", Error.Message);
    if (Seen.insert(Error.Function).second && !llvm::is_contained(Notes, Note))
      Notes.push_back(std::move(Note));
  }
  for (const std::string &Kernel : Errors.DependentKernels)
    Notes.push_back("passed over '" + Kernel +
                    "', which may depend on a declaration that Clang rejects");
  return Notes;
}

/// No list of the differences between Clang and nvcc is complete, so nvcc
/// itself tells whether a file with errors is broken.
static bool nvccAccepts(const BuildUnit &Unit) {
  if (Unit.Kind != CompilerKind::Nvcc)
    return false;
  constexpr StringRef Option = "fdevice-syntax-only";
  BuildUnit Check = Unit;
  Check.Command.push_back("--" + Option.str());
  const std::optional<std::string> Failure =
      compileInScratch(Check, {}, Passes::Device).Failure;
  // Early releases of CUDA 12 lack the option.
  if (Failure && StringRef(*Failure).contains(Option))
    return !compileInScratch(Unit, {}, Passes::Device).Failure;
  return !Failure;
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

Expected<std::vector<std::string>> parseUnit(BuildUnit &Input,
                                             AstCallback Use) {
  auto Analyze = [&](ASTContext &Context, const PreprocessorLog &Log) {
    if (Use)
      Use(Context, Log);
    Input.Files = projectFiles(Context.getSourceManager(), Input.Directory);
  };
  const ErrorLog Errors = parse(Input, Analyze, {});
  if (Errors.Fatal || (!Errors.Local.empty() && !nvccAccepts(Input)))
    return firstError(Errors);
  return describePassedOver(Errors);
}

Error checkSyntax(BuildUnit Input, const FileTexts &Replaced) {
  auto Ignore = [](ASTContext &, const PreprocessorLog &) {};
  return firstError(parse(Input, Ignore, Replaced));
}

} // namespace cuda_vectorize
