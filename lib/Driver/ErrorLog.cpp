// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The errors that Clang raises on code that nvcc accepts.

#include "ErrorLog.h"
#include "cuda-vectorize/Driver/Parse.h"
#include "clang/Basic/DiagnosticAST.h"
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

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const Diagnostic &Info) {
  HasTargetMismatch |= isTargetMismatch(Info.getID());
  if (Level < DiagnosticsEngine::Error || Fatal ||
      llvm::is_contained(llvm::make_first_range(HarmlessErrors), Info.getID()))
    return;
  FunctionDecl *Function =
      Semantics ? Semantics->getCurFunctionDecl() : nullptr;
  if (Function && Level != DiagnosticsEngine::Fatal)
    InFunctions.push_back({describe(Info), Function});
  else
    Fatal = describe(Info);
}

} // namespace cuda_vectorize
