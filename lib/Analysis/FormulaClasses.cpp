// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Functors and traits that an `#if` specializes. Where no text of the class
/// has state, another build changes only numbers, their types and formulas.

#include "FormulaReader.h"
#include "Formulas.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/Templates.h"

using namespace clang;

namespace cuda_vectorize {

/// Removes one member from the start of a class's body, and returns it.
static ArrayRef<Word> takeMember(ArrayRef<Word> &Body) {
  int Depth = 0;
  for (const auto &[At, Each] : llvm::enumerate(Body)) {
    Depth += (Each.Kind == tok::l_brace) - (Each.Kind == tok::r_brace);
    if (Depth == 0 && (Each.Kind == tok::semi || Each.Kind == tok::r_brace)) {
      const ArrayRef<Word> Member = Body.take_front(At + 1);
      Body = Body.drop_front(At + 1);
      return Member;
    }
  }
  return std::exchange(Body, {});
}

bool FormulaReader::admitsAlias(ArrayRef<Word> Member, bool IsSkipped,
                                Own &Names) {
  const bool IsUsing = Member[0].Text == "using";
  const StringRef Alias = (IsUsing ? Member[1] : Member.end()[-2]).Text;
  const ArrayRef<Word> Type = IsUsing ? Member.drop_front(3).drop_back()
                                      : Member.drop_front().drop_back(2);
  auto IsNumber = [&](const Word &Each) {
    // A vector of three parts has another kind of layout. Only an AST tells
    // whether a parameter may be a class.
    return (!Each.Text.ends_with("3") || Each.Text.starts_with("__")) &&
           (IsSkipped ? namesLibraryValue(Each.Text) : Names.namesType(Each)) &&
           admitsWords(Each, Names);
  };
  return llvm::all_of(Type, IsNumber) && !isMacro(Alias, Src) &&
         Names.Types.insert(Alias).second;
}

/// A member's name is none that a namespace has, so it is left out.
bool FormulaReader::admitsMethod(ArrayRef<Word> Member, StringRef Class,
                                 const Own &Names) {
  const ArrayRef<Word> Ahead = Member.take_until(
      [](const Word &Each) { return Each.Kind == tok::l_paren; });
  if (Ahead.empty() || Ahead.size() + 2 >= Member.size())
    return false;
  const Word &Name = Ahead.back();
  std::vector<Word> Nameless = Ahead.drop_back().vec();
  llvm::append_range(
      Nameless,
      Member.drop_front(Ahead.size() + (Name.Text == "operator" ? 2 : 0)));
  return Name.Kind == tok::raw_identifier && Name.Text != Class &&
         !isMacro(Name.Text, Src) && admitsWords(Nameless, Names);
}

/// `Head` is what stands ahead of `struct`, and `Body` what its braces hold.
bool FormulaReader::admitsMembers(ArrayRef<Word> Head, ArrayRef<Word> Body,
                                  StringRef Class, bool IsSkipped) {
  Own Names;
  for (const auto &[Before, Each] :
       llvm::zip(Head, Head.drop_front(!Head.empty())))
    if (Before.Text == "typename" || Before.Text == "class")
      Names.Types.insert(Each.Text);
    else if (Each.Kind == tok::raw_identifier && Names.namesType(Before) &&
             !Names.namesType(Each))
      Names.Values.insert(Each.Text);
  auto Admits = [&](ArrayRef<Word> Member) {
    if (Member.size() > 2 && Member[0].Text == "public")
      Member = Member.drop_front(2);
    if (Member.size() < 4)
      return Member.size() == 1 && Member[0].Kind == tok::semi;
    if (Member[0].Text == "using" || Member[0].Text == "typedef")
      return admitsAlias(Member, IsSkipped, Names);
    if (Member.back().Kind == tok::r_brace)
      return admitsMethod(Member, Class, Names);
    return Member[0].Text == "static" && Member[1].Text.starts_with("const") &&
           has(Member, "=") && !has(Member, "*") && admitsWords(Member, Names);
  };
  while (!Body.empty())
    if (!Admits(takeMember(Body)))
      return false;
  return true;
}

/// How many definitions of the class the text has, if it admits them all.
std::optional<size_t> FormulaReader::countClasses(const RawText &Text,
                                                  StringRef Name,
                                                  bool IsSkipped) {
  size_t Count = 0;
  for (ArrayRef<Word> Rest = Text.Code; !Rest.empty();) {
    const ArrayRef<Word> Head = Rest.take_until([](const Word &Each) {
      return llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace},
                                Each.Kind);
    });
    Rest = Rest.drop_front(Head.size());
    const Word *Key =
        std::ranges::adjacent_find(Head, [&](const Word &A, const Word &B) {
          return (A.Text == "struct" || A.Text == "class") && B.Text == Name;
        });
    if (Key == Head.end() || Rest.empty() || Rest[0].Kind != tok::l_brace) {
      Rest = Rest.drop_front(!Rest.empty());
      continue;
    }
    const ArrayRef<Word> Body = takeMember(Rest);
    auto IsWithin = [&](const Directive &Each) {
      return Each.Text.data() > Head[0].Text.data() &&
             Each.Text.data() < Body.back().Text.data();
    };
    if (llvm::any_of(Text.Directives, IsWithin) || has(Head, ":") ||
        Body.back().Kind != tok::r_brace ||
        (Head.back().Text != Name && !Head.back().Text.ends_with(">")) ||
        !admitsMembers({Head.begin(), Key}, Body.drop_front().drop_back(), Name,
                       IsSkipped))
      return std::nullopt;
    ++Count;
  }
  return Count;
}

/// Whether the member has a text outside its class.
static bool isSpecializedElsewhere(const Decl *Member) {
  auto IsOutside = [](const FunctionDecl *Each) {
    return Each->getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
  };
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
    return Template->getMostRecentDecl()->isOutOfLine() ||
           llvm::any_of(Template->specializations(), IsOutside);
  const auto *Function = dyn_cast<FunctionDecl>(Member);
  return Function && llvm::any_of(Function->redecls(), IsOutside);
}

bool FormulaReader::admitsClass(const CXXRecordDecl &Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  const ClassTemplateDecl *Template = Instance
                                          ? Instance->getSpecializedTemplate()
                                          : Class.getDescribedClassTemplate();
  const StringRef Name = Class.getName();
  if (!Template || isMacro(Name, Src) || !Src.skipped().hasAllTextsOf(Name) ||
      !Class.getDeclContext()->getRedeclContext()->isFileContext())
    return false;
  for (const CXXRecordDecl *Each : definitionsOf(*Template)) {
    const Decl *Whole = Each->getDescribedClassTemplate();
    const SourceRange Text = (Whole ? Whole : Each)->getSourceRange();
    if (llvm::any_of(Each->decls(), isSpecializedElsewhere) ||
        (!isTemplateInstantiation(Each->getTemplateSpecializationKind()) &&
         (Each->getLocation().isMacroID() ||
          countClasses(RawText(Src.wordsOf(Text)), Name, /*IsSkipped=*/false) !=
              1)))
      return false;
  }
  const SkippedDeclarations::Alternatives &Others = Src.skipped()[Name];
  size_t Read = 0;
  for (const SkippedDeclarations::Unread *Part :
       llvm::SetVector<const SkippedDeclarations::Unread *>(llvm::from_range,
                                                            Others.Parts)) {
    const std::optional<size_t> Count =
        countClasses(Part->Text, Name, /*IsSkipped=*/true);
    if (!Count)
      return false;
    Read += *Count;
  }
  return Read == Others.Texts.size();
}

bool isFormulaClassInAllBuilds(const CXXRecordDecl &Class, const Source &Src) {
  // A class among the arguments could be an alias's type, or a member's callee.
  auto IsValue = [](const TemplateArgument &Each) {
    return Each.getKind() == TemplateArgument::Integral ||
           (Each.getKind() == TemplateArgument::Type &&
            isLibraryValue(Each.getAsType()));
  };
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  return Class.getIdentifier() && !isFromToolchain(Class) &&
         (!Instance ||
          llvm::all_of(Instance->getTemplateArgs().asArray(), IsValue)) &&
         FormulaReader(Src).admitsClass(Class);
}

} // namespace cuda_vectorize
