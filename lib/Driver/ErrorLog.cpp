// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The errors that Clang raises on code that nvcc accepts.

#include "ErrorLog.h"
#include "Torch.h"
#include "cuda-vectorize/Driver/BrokenFunctions.h"
#include "cuda-vectorize/Driver/Parse.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuda_vectorize {

/// Errors after which the AST is complete all the same, with their names.
static constexpr std::pair<unsigned, StringRef> HarmlessErrors[] = {
    {diag::err_ref_bad_target, "ref_bad_target"},
    {diag::err_asm_invalid_escape, "asm_invalid_escape"},
    {diag::err_asm_invalid_input_constraint, "asm_invalid_input_constraint"},
    {diag::err_pragma_loop_precedes_nonloop, "pragma_loop_precedes_nonloop"},
    {diag::err_cuda_device_exceptions, "cuda_device_exceptions"},
};

std::vector<std::string> harmlessErrorNames() {
  auto Names = llvm::make_second_range(HarmlessErrors);
  return {Names.begin(), Names.end()};
}

static bool isTargetMismatch(unsigned ID) {
  return ID == diag::err_cuda_ovl_target ||
         ID == diag::note_ovl_candidate_bad_target ||
         ID == diag::note_cuda_ovl_candidate_target_mismatch;
}

static std::string describe(const Diagnostic &Info) {
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  if (!Info.hasSourceManager() || Info.getLocation().isInvalid())
    return std::string(Message);
  const SourceManager &SM = Info.getSourceManager();
  return SM.getFileLoc(Info.getLocation()).printToString(SM) + ": " +
         Message.c_str();
}

static bool spoilsCode(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
  return Level >= DiagnosticsEngine::Error &&
         !llvm::is_contained(llvm::make_first_range(HarmlessErrors),
                             Info.getID());
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  HasTargetMismatch |= isTargetMismatch(Info.getID());
  if (Fatal || !spoilsCode(Level, Info))
    return;
  if (Semantics && Level != DiagnosticsEngine::Fatal &&
      Info.getLocation().isValid() && Info.getID() != diag::err_pp_hash_error) {
    Local.push_back(
        {describe(Info), Info.getLocation(), Semantics->getCurFunctionDecl()});
    return;
  }
  Fatal = describe(Info);
  if (Info.getID() == diag::err_pp_file_not_found)
    *Fatal += adviceOnMissing(Info.getArgStdStr(0));
}

std::vector<SourceLocation> ErrorLog::inDeclarations() const {
  std::vector<SourceLocation> Places;
  for (const Entry &Error : Local)
    if (!Error.Function)
      Places.push_back(Error.Where);
  return Places;
}

namespace {

/// Notes where errors are, and passes them on.
class ErrorWatcher : public DiagnosticConsumer {
public:
  explicit ErrorWatcher(DiagnosticsEngine &Engine)
      : Next(*Engine.getClient()), Owned(Engine.takeClient()) {}

  void BeginSourceFile(const LangOptions &Language,
                       const Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void finish() override { Next.finish(); }
  bool IncludeInDiagnosticCounts() const override {
    return Next.IncludeInDiagnosticCounts();
  }
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (spoilsCode(Level, Info) &&
        !Info.getDiags()->getDiagnosticIDs()->isWarningOrExtension(
            Info.getID()))
      Places->push_back(Level == DiagnosticsEngine::Fatal ? SourceLocation()
                                                          : Info.getLocation());
    Next.HandleDiagnostic(Level, Info);
    NumErrors = Next.getNumErrors();
    NumWarnings = Next.getNumWarnings();
  }

  ErrorPlaces Places = std::make_shared<std::vector<SourceLocation>>();

private:
  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> Owned;
};

} // namespace

ErrorPlaces watchErrors(DiagnosticsEngine &Engine) {
  auto Watcher = std::make_unique<ErrorWatcher>(Engine);
  ErrorPlaces Places = Watcher->Places;
  Engine.setClient(Watcher.release(), /*ShouldOwnClient=*/true);
  return Places;
}

} // namespace cuda_vectorize
