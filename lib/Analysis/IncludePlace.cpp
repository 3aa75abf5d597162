// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads the opening lines of a file, and the macros that are in force there.

#include "cuda-vectorize/Analysis/IncludePlace.h"
#include "cuda-vectorize/Analysis/Stamps.h"
#include "cuda-vectorize/Support/ShippedHeader.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_vectorize {

/// Each name in the header, and whether a parenthesis ever follows it.
static std::map<StringRef, bool> namesInHeader() {
  std::map<StringRef, bool> Found;
  bool InPragma = false;
  std::vector<Word> All = lexWords(shippedHeader());
  for (auto [Each, Next] : llvm::zip(All, llvm::drop_begin(All))) {
    // No macro is replaced in a diagnostic pragma.
    StringRef Name = Each.Text;
    InPragma = Name == "pragma" || (InPragma && !Each.StartsLine);
    // Those who define these as macros mean them for every header.
    if (Each.Kind == tok::raw_identifier && !InPragma &&
        !Name.starts_with("_") && !Name.starts_with("CUVEC_") &&
        Name != "memcpy" && Name != "NDEBUG")
      Found[Name] |= Next.Kind == tok::l_paren;
  }
  return Found;
}

/// The names that a fix writes.
// clang-format off
static constexpr StringRef Public[] = {
    "Chunk", "Divides", "DividesFirst", "Element", "Grid", "Lines", "Optional",
    "Pack", "PerLane", "Reads", "Step", "Updates", "Window", "Writes",
    "after_first", "aligned", "and_into", "apart", "apart_from", "bitwise",
    "chunks_of", "conditional", "cuvec", "disjoint", "each", "for_each",
    "for_each_flat_thread", "for_each_thread", "for_every", "for_lanes",
    "functor", "grid_stride", "if_numbers", "in_block", "in_grid", "in_place",
    "in_warp", "ldg", "linear", "load", "loads_if", "max_into", "min_into",
    "one_index", "only_if", "or_into", "pack_for", "peek", "per_thread",
    "read_only", "reads", "repeated", "reread", "run", "share", "share_chunks",
    "shrink", "shrink_from", "sparse", "stage", "store", "store_around",
    "store_fields", "store_pack", "streaming", "strided", "sum_into", "thin",
    "unbounded", "unless", "unstaged", "updates", "when", "widen", "widen_loop",
    "widen_ranks", "with_grid", "writes", "xor_into"};
// clang-format on

/// A macro that replaces a name in the header, or in a call of it before `End`.
static StringRef findClashingMacro(const Source &Src, SourceLocation Included,
                                   const Decl &User) {
  SourceLocation End = Src.manager().getExpansionLoc(User.getEndLoc());
  llvm::StringSet<> Parameters = parametersOfStamp(User, Src);
  for (StringRef Name : Public)
    if (Parameters.contains(Name))
      return Name;
  static const std::map<StringRef, bool> Names = namesInHeader();
  for (auto [Name, IsCalled] : Names) {
    if (const IdentifierInfo &Info = Src.context().Idents.get(Name);
        !Info.hadMacroDefinition() || Info.getTokenID() != tok::identifier)
      continue;
    auto IsReplacedAt = [&](SourceLocation Loc) {
      const MacroInfo *Macro = Src.macroNamed(Name, Loc);
      return Macro && (IsCalled || Macro->isObjectLike());
    };
    if (IsReplacedAt(Included) ||
        (llvm::is_contained(Public, Name) && IsReplacedAt(End)))
      return Name;
  }
  return "";
}

/// Lines that are directives, comments or blank open a file or a branch, at
/// `Place`. Ours follows the last include among them that `User` can rely on.
static unsigned skipOpeningLines(StringRef Text, unsigned Place, unsigned User,
                                 const Conditionals &Branches) {
  if (Place == 0 && Text.starts_with(ByteOrderMark))
    Place = ByteOrderMark.size();
  bool InComment = false, Continues = false, SawInclude = false;
  for (unsigned At = Place; At < User;) {
    StringRef Line = Text.substr(At).split('\n').first, Code = Line.trim();
    unsigned Next = At + Line.size() + 1;
    bool IsDirective = !InComment && (Continues || Code.starts_with("#"));
    if (!InComment && !IsDirective && !Code.empty() &&
        !Code.starts_with("//") && !Code.starts_with("/*"))
      break;
    if (size_t Close = Code.rfind("*/"), Open = Code.rfind("/*");
        Close != Open && !Code.starts_with("//")) {
      InComment =
          Close == StringRef::npos || (Open != StringRef::npos && Open > Close);
      if (!InComment && !IsDirective && !Code.ends_with("*/"))
        break;
    }
    Continues = Code.ends_with("\\");
    bool IsInclude =
        IsDirective && (Code.contains("include") || Code.contains("endif"));
    // A blank line sets a file's banner apart from a declaration's comment.
    if (!InComment && !Continues && Branches.alwaysPrecedes(Next, User) &&
        (IsInclude || (!SawInclude && (IsDirective || Code.empty())))) {
      Place = Next;
      SawInclude |= IsInclude;
    }
    At = Next;
  }
  return Place;
}

/// Where the declaration at file scope that holds `User` begins.
static SourceLocation beginOfOutermost(const Decl &User) {
  const Decl *Outermost = &User;
  for (const DeclContext *In = User.getLexicalDeclContext();
       !In->isTranslationUnit(); In = In->getLexicalParent())
    if (!isa<LinkageSpecDecl>(In))
      Outermost = cast<Decl>(In);
  if (const TemplateDecl *Template = Outermost->getDescribedTemplate())
    return Template->getBeginLoc();
  return Outermost->getBeginLoc();
}

IncludePlace findIncludePlace(const Decl &User, const Source &Src) {
  // An instance of a class stands where its template was first declared.
  if (const auto *Function = dyn_cast<FunctionDecl>(&User))
    if (const FunctionDecl *Text = Function->getTemplateInstantiationPattern();
        Text && Text != Function)
      return findIncludePlace(*Text, Src);
  const SourceManager &SM = Src.manager();
  auto [File, Offset] = SM.getDecomposedLoc(Src.place(User.getLocation()));
  StringRef Text = SM.getBufferData(File);
  for (const DeclContext *In = User.getLexicalDeclContext();
       !In->isTranslationUnit(); In = In->getLexicalParent())
    if (!isa<LinkageSpecDecl>(In) &&
        SM.getFileID(SM.getExpansionLoc(cast<Decl>(In)->getBeginLoc())) != File)
      return {.IsNested = true};

  // A file in another language may read all but the branch that holds `User`.
  const Conditionals &Branches = Src.conditionalsOf(File);
  auto [OuterFile, Outer] =
      SM.getDecomposedExpansionLoc(beginOfOutermost(User));
  const unsigned Branch = Branches.branchAround(
      Offset, OuterFile == File ? std::min(Outer, Offset) : 0);
  const unsigned Place = skipOpeningLines(Text, Branch, Offset, Branches);
  IncludePlace Result{.Offset = Place};
  SourceLocation Included = SM.getComposedLoc(File, Place);
  for (SourceLocation At = SM.getLocForStartOfFile(File);
       (At = Src.findDirective({At, SM.getComposedLoc(File, Offset)}))
           .isValid();
       At = At.getLocWithOffset(1))
    if (Text.substr(SM.getFileOffset(At))
            .split('\n')
            .first.contains("cuvec.cuh") &&
        Branches.alwaysPrecedes(SM.getFileOffset(At), Offset)) {
      Result.Offset.reset();
      Included = At;
      break;
    }
  Result.ClashingMacro = findClashingMacro(Src, Included, User);
  return Result;
}

} // namespace cuda_vectorize
