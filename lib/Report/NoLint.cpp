// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads the comments by which clang-tidy's findings are suppressed.

#include "cuda-vectorize/Report/NoLint.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace cuda_vectorize {
namespace {

struct Suppression {
  unsigned FirstLine;
  unsigned LastLine;
  /// Globs, separated by commas.
  std::string Checks;
};

} // namespace

static constexpr StringLiteral Marker = "NOLINT";

/// Reads the list that may follow a marker.
static std::string readChecks(StringRef Rest) {
  Rest = Rest.split('\n').first;
  if (!Rest.consume_front("(") || !Rest.contains(')'))
    return "*";
  std::string Checks = Rest.split(')').first.str();
  llvm::erase_if(Checks, isSpace);
  return Checks;
}

static bool names(StringRef Checks, StringRef Name) {
  return any_of(split(Checks, ','), [&](StringRef Glob) {
    std::optional<GlobPattern> Pattern =
        expectedToOptional(GlobPattern::create(Glob));
    return Pattern && Pattern->match(Name);
  });
}

static std::vector<Suppression>
readSuppressions(const std::string &File, SourceText &Sources,
                 std::vector<FileError> &Errors) {
  // Blocks for other tools' checks are those tools' business.
  auto Unmatched = [&](const Suppression &Block, StringRef Has,
                       StringRef Lacks) {
    if (any_of(allChecks(), [&](const CheckInfo &Info) {
          return names(Block.Checks, Info.Name);
        }))
      Errors.push_back(
          {File,
           formatv("the {0}{1} on line {2} has no {0}{3} for the same checks",
                   Marker, Has, Block.FirstLine, Lacks)});
  };

  std::vector<Suppression> Found, Open;
  const StringRef Text = Sources.textOf(File);
  for (size_t At = Text.find(Marker); At != StringRef::npos;
       At = Text.find(Marker, At + 1)) {
    const StringRef Rest = Text.substr(At + Marker.size());
    const StringRef Kind = Rest.take_while(isAlpha);
    const unsigned Line = Sources.positionOf({File, unsigned(At)}).Line;
    const Suppression Here{Line, Line, readChecks(Rest.substr(Kind.size()))};
    if (Kind.empty()) {
      Found.push_back(Here);
    } else if (Kind == "NEXTLINE") {
      Found.push_back({Line + 1, Line + 1, Here.Checks});
    } else if (Kind == "BEGIN") {
      Open.push_back(Here);
    } else if (Kind == "END") {
      if (Open.empty() || Open.back().Checks != Here.Checks) {
        Unmatched(Here, "END", "BEGIN");
        continue;
      }
      Found.push_back({Open.back().FirstLine, Line, Here.Checks});
      Open.pop_back();
    }
  }
  // The safe reading of a block with no end is that it does not end.
  for (const Suppression &Block : Open) {
    Unmatched(Block, "BEGIN", "END");
    Found.push_back({Block.FirstLine, ~0U, Block.Checks});
  }
  return Found;
}

unsigned removeSuppressed(std::vector<Finding> &Findings, SourceText &Sources,
                          std::vector<FileError> &Errors) {
  std::map<std::string, std::vector<Suppression>> ByFile;
  auto IsMarked = [&](Check Id, const Location &Start, unsigned Length) {
    auto [Entry, IsNew] = ByFile.try_emplace(Start.File);
    if (IsNew)
      Entry->second = readSuppressions(Start.File, Sources, Errors);
    const Location End{Start.File, Start.Offset + std::max(Length, 1U) - 1};
    const unsigned First = Sources.positionOf(Start).Line;
    const unsigned Last = Sources.positionOf(End).Line;
    return any_of(Entry->second, [&](const Suppression &Marked) {
      return Marked.FirstLine <= Last && First <= Marked.LastLine &&
             names(Marked.Checks, infoOf(Id).Name);
    });
  };
  return std::erase_if(Findings, [&](const Finding &Found) {
    return IsMarked(Found.Id, Found.Where, 0) ||
           any_of(Found.Edits, [&](const Edit &Change) {
             return IsMarked(Found.Id, Change.Where, Change.Length);
           });
  });
}

} // namespace cuda_vectorize
