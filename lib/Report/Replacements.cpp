// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Exports fixes for `clang-apply-replacements`.

#include "Outcome.h"
#include "clang/Tooling/DiagnosticsYaml.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace cuda_vectorize {

/// Joins insertions at one offset into the first, since Clang takes them for a
/// conflict. Leaves the others empty.
static void joinInsertions(std::vector<std::vector<Edit>> &EditsByFix) {
  std::map<Location, Edit *> First;
  for (std::vector<Edit> &Edits : EditsByFix)
    for (Edit &Next : Edits)
      if (Next.Length == 0 && !First.emplace(Next.Where, &Next).second)
        First[Next.Where]->Text += std::exchange(Next.Text, "");
}

static tooling::DiagnosticMessage message(const Location &Where,
                                          StringRef Text) {
  tooling::DiagnosticMessage Message(toUtf8(Text));
  Message.FilePath = Where.File;
  Message.FileOffset = Where.Offset;
  return Message;
}

std::string replacementsOf(const Outcome &Run) {
  std::vector<std::vector<Edit>> EditsByFix = Run.Patches.editsOf(Run.fixes());
  // The fixes that UTF-8 cannot spell have been dropped.
  for (std::vector<Edit> &Edits : EditsByFix)
    Edits = *splitIntoUtf8(Edits, Run.Project.Sources);
  joinInsertions(EditsByFix);

  tooling::TranslationUnitDiagnostics Document;
  if (!Run.Project.Units.empty())
    Document.MainSourceFile = Run.Project.Units.front().MainFile;
  auto NextEdits = EditsByFix.begin();
  for (const ReportedFinding &Entry : Run.Findings) {
    const Finding &Found = *Entry.Found;
    if (Found.Level == Finding::Kind::Remark)
      continue;
    tooling::Diagnostic &Exported = Document.Diagnostics.emplace_back(
        infoOf(Found.Id).Name,
        Entry.IsError ? tooling::Diagnostic::Error
                      : tooling::Diagnostic::Warning,
        Run.WorkingDirectory);
    Exported.Message = message(Found.Where, Found.Message);
    for (const Note &Aside : Found.Notes)
      Exported.Notes.push_back(message(Aside.Where, Aside.Message));
    if (Entry.hasFix())
      for (const Edit &Change : *NextEdits++)
        if (Change.Length || !Change.Text.empty())
          cantFail(Exported.Message.Fix[Change.Where.File].add(
              {Change.Where.File, Change.Where.Offset, Change.Length,
               Change.Text}));
  }
  std::string Text;
  raw_string_ostream OS(Text);
  yaml::Output Yaml(OS);
  Yaml << Document;
  return Text;
}

} // namespace cuda_vectorize
