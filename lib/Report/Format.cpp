// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs clang-format over the lines that fixes edit.

#include "Format.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/RawText.h"
#include "clang/Format/Format.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using clang::format::FormatStyle;
namespace tooling = clang::tooling;

namespace cuda_vectorize {

/// Some options rewrite code, without knowing what its macros mean.
static void keepTokens(FormatStyle &Style) {
  Style.BreakStringLiterals = Style.FixNamespaceComments = Style.InsertBraces =
      Style.RemoveBracesLLVM = Style.RemoveSemicolon = false;
  Style.RemoveParentheses = FormatStyle::RPS_Leave;
  Style.QualifierAlignment = FormatStyle::QAS_Leave;
  Style.SortUsingDeclarations = FormatStyle::SUD_Never;
  Style.LineEnding = FormatStyle::LE_DeriveLF;
}

/// The project's macros with parameters, any of which may make a string of one.
static std::vector<std::string> findMacros(const AnalysedProject &Project) {
  std::set<std::string> Files, Names = {"assert"};
  for (const BuildUnit &Unit : Project.Units) {
    Files.insert(Unit.MainFile);
    Files.insert(Unit.Files.begin(), Unit.Files.end());
  }
  for (const std::string &File : Files) {
    const std::string Text = readFile(File);
    const RawText Raw(lexWords(Text));
    for (const Directive &Each : Raw.Directives)
      if (Each.is("define") && !MacroText(Each.Rest).Parameters.empty())
        Names.insert(Each.Rest.front().Text.str());
  }
  return {Names.begin(), Names.end()};
}

Formatter::Formatter(const AnalysedProject &Project, StringRef Style,
                     raw_ostream &Err)
    : Sources(Project.Sources) {
  std::set<std::string> Files, Failures;
  for (const Finding &Fix : Project.Found.Findings)
    for (const Edit &Change : Fix.Edits)
      Files.insert(Change.Where.File);
  for (const std::string &File : Files) {
    // The project's clang-format may be newer than ours.
    Expected<FormatStyle> Found = clang::format::getStyle(
        Style, File, /*FallbackStyle=*/"none", Sources.at(File),
        /*FS=*/nullptr, /*AllowUnknownOptions=*/true,
        [](const SMDiagnostic &, void *) {});
    if (!Found) {
      Failures.insert(toString(Found.takeError()));
    } else if (!Found->DisableFormat) {
      keepTokens(*Found);
      Styles[File] = std::make_shared<FormatStyle>(std::move(*Found));
    }
  }
  if (!Styles.empty()) {
    const std::vector<std::string> Macros = findMacros(Project);
    for (const auto &Each : make_second_range(Styles))
      append_range(Each->WhitespaceSensitiveMacros, Macros);
  }
  for (const std::string &Failure : Failures)
    WithColor::warning(Err) << "edits are not formatted: " << Failure << '\n';
}

/// Joins the edits that touch, since Clang takes some of those for a conflict.
static tooling::Replacements toReplacements(ArrayRef<Edit> Edits) {
  tooling::Replacements All;
  while (!Edits.empty()) {
    Edit Joined = Edits.consume_front();
    while (!Edits.empty() &&
           Edits.front().Where.Offset == Joined.Where.Offset + Joined.Length) {
      Joined.Length += Edits.front().Length;
      Joined.Text += Edits.consume_front().Text;
    }
    cantFail(All.add(
        {Joined.Where.File, Joined.Where.Offset, Joined.Length, Joined.Text}));
  }
  return All;
}

std::vector<Edit> Formatter::format(std::vector<Edit> Edits) const {
  const auto Known = Styles.find(Edits.front().Where.File);
  if (Known == Styles.end())
    return Edits;
  const auto &[File, Style] = *Known;
  const tooling::Replacements Plain = toReplacements(Edits);
  const std::string Edited =
      cantFail(tooling::applyAllReplacements(Sources.at(File), Plain));
  const tooling::Replacements Layout =
      clang::format::reformat(*Style, Edited, Plain.getAffectedRanges(), File);
  const std::string Formatted =
      cantFail(tooling::applyAllReplacements(Edited, Layout));
  // A style for C++03 splits the `>>>` of a launch.
  if (!llvm::equal(
          lexWords(Edited), lexWords(Formatted),
          [](const Word &A, const Word &B) { return A.Text == B.Text; }))
    return Edits;
  Edits.clear();
  for (const tooling::Replacement &Each : Plain.merge(Layout))
    Edits.push_back({{File, Each.getOffset()},
                     Each.getLength(),
                     Each.getReplacementText().str()});
  return Edits;
}

} // namespace cuda_vectorize
