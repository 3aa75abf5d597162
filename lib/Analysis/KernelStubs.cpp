// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Knows stubs by their words, since this build does not compile them.

#include "KernelStubs.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_vectorize {

namespace {

/// The text of one `#if`.
struct Choice {
  /// The `#` of each of its own directives.
  SmallVector<const Word *> Directives;
  SmallVector<std::vector<Word>> Branches;
};

} // namespace

static StringRef directiveOf(ArrayRef<Word> Line) {
  return Line.size() > 1 && Line.front().Kind == tok::hash ? Line[1].Text : "";
}

/// Takes the `#if` that the words start with, unless it defines or includes
/// something, or closes a brace that it did not open.
static std::optional<Choice> takeChoice(ArrayRef<Word> &Words) {
  Choice Found;
  int Ifs = 0, Braces = 0;
  do {
    if (Words.empty())
      return std::nullopt;
    const ArrayRef<Word> Line = takeLine(Words);
    const StringRef Name = directiveOf(Line);
    const bool Divides = dividesBranches(Line);
    Ifs += Name.starts_with("if");
    if (Divides ? Ifs == 1 && Braces != 0
                : Ifs == 0 || (!Name.empty() && Name != "pragma"))
      return std::nullopt;
    if (Divides && Ifs == 1) {
      Found.Directives.push_back(Line.begin());
      Found.Branches.emplace_back();
    } else if (Ifs > 0) {
      for (const Word &Each : Line) {
        Braces += (Each.Kind == tok::l_brace) - (Each.Kind == tok::r_brace);
        if (Braces < 0)
          return std::nullopt;
        Found.Branches.back().push_back(Each);
      }
    }
    Ifs -= Name == "endif";
  } while (Ifs > 0);
  return Found;
}

static bool isStub(ArrayRef<Word> Branch, const Source &Src) {
  static const llvm::Regex Stub(
      "^(;|return;|__trap[(][)];|assert[(](false|0)(&&\"\")?[)];)*$");
  std::string Code;
  for (const Word &Each : Branch) {
    if (Each.Kind == tok::raw_identifier)
      if (const MacroInfo *Macro = Src.macroNamed(Each.Text);
          Macro && Src.isInProject(Macro->getDefinitionLoc()))
        return false;
    Code += Each.Kind == tok::string_literal ? "\"\"" : Each.Text;
  }
  return Stub.match(Code);
}

/// What a callee does in each build matters to its callers. A kernel has none.
static bool opensKernel(SourceLocation Brace, const Source &Src) {
  struct Finder : ProjectVisitor {
    using ProjectVisitor::ProjectVisitor;
    bool TraverseStmt(const Stmt *) override { return true; }
    bool VisitFunctionDecl(const FunctionDecl *Function) override {
      return !Function->hasAttr<CUDAGlobalAttr>() || !Function->getBody() ||
             Function->getBody()->getBeginLoc() != Wanted;
    }
    SourceLocation Wanted;
  } Kernels(Src);
  Kernels.Wanted = Brace;
  return !Kernels.TraverseAST(Src.context());
}

std::set<unsigned> findStubDirectives(FileID File, const Source &Src) {
  const SourceManager &SM = Src.manager();
  const StringRef Text = SM.getBufferData(File);
  if (!Src.isInProject(SM.getLocForStartOfFile(File)))
    return {};
  auto OffsetOf = [&](const Word &Each) -> unsigned {
    return Each.Text.data() - Text.data();
  };
  auto IsSkipped = [&](const Word &Each) {
    return llvm::any_of(Src.log().Skipped, [&](SourceRange Left) {
      return SM.isPointWithin(SM.getComposedLoc(File, OffsetOf(Each)),
                              Left.getBegin(), Left.getEnd());
    });
  };
  std::set<unsigned> Found;
  const std::vector<Word> All = Src.wordsOf(File);
  for (ArrayRef<Word> Rest = All; !Rest.empty();) {
    const Word &Each = Rest.consume_front();
    ArrayRef<Word> Body = Rest;
    const std::optional<Choice> If =
        Each.Kind == tok::l_brace && dividesBranches(Rest) ? takeChoice(Body)
                                                           : std::nullopt;
    if (If && !Body.empty() && Body.front().Kind == tok::r_brace &&
        llvm::all_of(If->Branches,
                     [&](ArrayRef<Word> Branch) {
                       return isStub(Branch, Src) || !IsSkipped(Branch.front());
                     }) &&
        opensKernel(SM.getComposedLoc(File, OffsetOf(Each)), Src))
      for (const Word *Hash : If->Directives)
        Found.insert(OffsetOf(*Hash));
  }
  return Found;
}

} // namespace cuda_vectorize
