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

bool FormulaReader::admitsMember(ArrayRef<Word> Member, StringRef Class,
                                 Own &Names) {
  if (Member.size() > 2 && Member[0].Text == "public")
    Member = Member.drop_front(2);
  if (Member.size() < 4)
    return Member.size() == 1 && Member[0].Kind == tok::semi;
  if (Member[0].Text == "using" || Member[0].Text == "typedef") {
    const bool IsUsing = Member[0].Text == "using";
    const Word &Alias = IsUsing ? Member[1] : Member.end()[-2];
    // A vector of three parts has another kind of layout.
    return llvm::all_of(
               Member.slice(IsUsing ? 3 : 1, Member.size() - (IsUsing ? 4 : 3)),
               [&](const Word &Each) {
                 return Names.namesType(Each) &&
                        (!Each.Text.ends_with("3") ||
                         Each.Text.starts_with("__")) &&
                        admitsWords(Each, Names);
               }) &&
           !isMacro(Alias.Text, Src) && Names.Types.insert(Alias.Text).second;
  }
  if (Member.back().Kind == tok::semi)
    return Member[0].Text == "static" && has(Member, "=") &&
           Member[1].Text.starts_with("const") && !has(Member, "*") &&
           admitsWords(Member, Names);

  // A function. Its name is not one that a namespace has.
  const size_t Open = Member
                          .take_until([](const Word &Each) {
                            return Each.Kind == tok::l_paren;
                          })
                          .size();
  if (Open == 0 || Open + 2 >= Member.size())
    return false;
  const Word &Name = Member[Open - 1];
  std::vector<Word> Nameless = Member.take_front(Open - 1).vec();
  llvm::append_range(
      Nameless, Member.drop_front(Name.Text == "operator" ? Open + 2 : Open));
  return Name.Kind == tok::raw_identifier && Name.Text != Class &&
         !isMacro(Name.Text, Src) && admitsWords(Nameless, Names);
}

/// How many definitions of the class the text has, if it admits them all.
std::optional<size_t> FormulaReader::countClasses(const RawText &Text,
                                                  StringRef Name) {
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
    ArrayRef<Word> Body = takeMember(Rest);
    const bool HasOtherDirective =
        llvm::any_of(Text.Directives, [&](const Directive &Each) {
          return Each.Text.data() > Head[0].Text.data() &&
                 Each.Text.data() < Body.back().Text.data();
        });
    // By a pattern, a parameter may become any class.
    const ArrayRef<Word> Pattern(Key, Head.end());
    const bool TakesApart = has(Pattern, "*") || has(Pattern, "&") ||
                            has(Pattern, "[") || has(Pattern, "(") ||
                            llvm::count_if(Pattern, [](const Word &Each) {
                              return Each.Kind == tok::less;
                            }) > 1;
    if (HasOtherDirective || TakesApart || has(Head, ":") ||
        Body.back().Kind != tok::r_brace ||
        (Head.back().Text != Name && !Head.back().Text.ends_with(">")))
      return std::nullopt;
    Own Names;
    for (const auto &[Before, Each] :
         llvm::zip(ArrayRef(Head.begin(), Key), Head.drop_front()))
      if (&Each != Key && Each.Kind == tok::raw_identifier) {
        if (Before.Text == "typename" || Before.Text == "class")
          Names.Types.insert(Each.Text);
        else if (Names.namesType(Before) && !Names.namesType(Each))
          Names.Values.insert(Each.Text);
      }
    for (Body = Body.drop_front().drop_back(); !Body.empty();)
      if (!admitsMember(takeMember(Body), Name, Names))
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
          countClasses(RawText(Src.wordsOf(Text)), Name) != 1)))
      return false;
  }
  const SkippedDeclarations::Alternatives &Others = Src.skipped()[Name];
  size_t Read = 0;
  for (const SkippedDeclarations::Unread *Part :
       llvm::SetVector<const SkippedDeclarations::Unread *>(llvm::from_range,
                                                            Others.Parts)) {
    const std::optional<size_t> Count = countClasses(Part->Text, Name);
    if (!Count)
      return false;
    Read += *Count;
  }
  return Read == Others.Texts.size();
}

bool isFormulaClassInAllBuilds(const CXXRecordDecl &Class, const Source &Src) {
  return Class.getIdentifier() && !isFromToolchain(Class) &&
         FormulaReader(Src).admitsClass(Class);
}

} // namespace cuda_vectorize
