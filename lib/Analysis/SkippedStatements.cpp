// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Tells declarations from uses by their tokens alone.

#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"

using namespace clang;

namespace cuda_vectorize {

bool SkippedDeclarations::suggestsNoInteger(const Word &Each) {
  return llvm::is_contained({"float", "double"}, Each.Text) ||
         (Each.Kind == tok::numeric_constant && Each.Text.contains('.')) ||
         namesArithmetic(Each.Text);
}

bool SkippedDeclarations::isPlain(StringRef Identifier) const {
  const MacroInfo *Macro = Src.macroNamed(Identifier);
  auto IsConstant = [&](const NamedDecl *Named) {
    const auto *Variable = dyn_cast<VarDecl>(Named);
    return Variable ? isPlainConstant(*Variable) : isa<EnumConstantDecl>(Named);
  };
  return llvm::any_of(Src.context().getTranslationUnitDecl()->lookup(
                          &Src.context().Idents.get(Identifier)),
                      IsConstant) ||
         namesLibraryValue(Identifier) || namesArithmetic(Identifier) ||
         llvm::is_contained({"const", "constexpr", "static", "inline", "enum",
                             "typedef", "using", "sizeof", "static_cast", "std",
                             "true", "false", "__restrict", "__restrict__",
                             "restrict"},
                            Identifier) ||
         (Macro && Macro->isObjectLike() && !Identifier.starts_with("__") &&
          (!Src.isInProject(Macro->getDefinitionLoc()) ||
           llvm::none_of(Macro->tokens(), [](const Token &Each) {
             return Each.is(tok::identifier);
           })));
}

void SkippedDeclarations::countSpellings(ArrayRef<Word> Statement) {
  const bool HasBody =
      !Statement.empty() && Statement.back().Kind == tok::r_brace;
  bool IsExpression = false;
  int Depth = 0;
  for (const Word &Each : Statement) {
    Depth += (Each.Kind == tok::l_paren) - (Each.Kind == tok::r_paren);
    if (HasBody && Depth == 0 && Each.Kind == tok::l_brace)
      break;
    IsExpression |= Each.Text == "return" || Each.Text == "if" ||
                    (!HasBody && Depth == 0 && Each.Text.ends_with("=") &&
                     !has(Statement, "template"));
    if (Each.Kind == tok::raw_identifier && !IsExpression) {
      ++Names[Each.Text].Spellings;
      Outer.insert(Each.Text);
    }
  }
}

SkippedDeclarations::Braces SkippedDeclarations::opens(ArrayRef<Word> Head) {
  if (has(Head, "enum"))
    return Braces::OfEnum;
  auto IsKey = [](const Word &Each) {
    return llvm::is_contained({"struct", "class", "union"}, Each.Text);
  };
  return llvm::any_of(Head, IsKey) && !IsKey(Head.drop_back().back())
             ? Braces::OfNamedClass
             : Braces::Other;
}

/// Makes `int (max)(` into `int max(`, and the same for an operator.
static std::vector<Word> withBareDeclarators(ArrayRef<Word> Code) {
  std::vector<Word> Bare;
  while (!Code.empty()) {
    const size_t Length = Code.size() > 1 && Code[1].Text == "operator" ? 4 : 3;
    if (Code.size() > Length && Code[0].Kind == tok::l_paren &&
        Code[1].Kind == tok::raw_identifier &&
        Code[Length - 1].Kind == tok::r_paren &&
        Code[Length].Kind == tok::l_paren && !Bare.empty() &&
        Bare.back().Text != "operator" && !namesLibraryValue(Code[1].Text) &&
        llvm::is_contained(
            {tok::raw_identifier, tok::amp, tok::star, tok::greater},
            Bare.back().Kind)) {
      llvm::append_range(Bare, Code.slice(1, Length - 2));
      Code = Code.drop_front(Length);
    }
    Bare.push_back(Code.consume_front());
  }
  return Bare;
}

/// Cuts the code into statements, without what is in brackets or in the bodies
/// of functions.
void SkippedDeclarations::addDeclarations(ArrayRef<Word> Written) {
  const std::vector<Word> Bare = withBareDeclarators(Written);
  const ArrayRef<Word> Code = Bare;
  std::vector<Word> Statement;
  unsigned Depth = 0;
  const Word *Start = Code.begin();
  SmallVector<Braces> Open;
  auto Finish = [&](const Word *End) {
    addStatement(Statement, {std::exchange(Start, End), End}, Open);
  };
  for (const Word &Each : Code) {
    bool IsBody = Each.Kind == tok::l_brace && has(Statement, "(") &&
                  llvm::none_of(Statement, [](const Word &Part) {
                    return llvm::is_contained(
                        {"struct", "class", "union", "enum"}, Part.Text);
                  });
    const bool IsOutermost = Depth == 0;
    if (IsOutermost)
      Statement.push_back(Each);
    if (Each.Kind == tok::l_paren || Each.Kind == tok::l_square || IsBody ||
        (Depth != 0 && Each.Kind == tok::l_brace))
      ++Depth;
    else if (Depth != 0 &&
             llvm::is_contained({tok::r_paren, tok::r_square, tok::r_brace},
                                Each.Kind))
      --Depth;
    if (Depth != 0 ||
        !llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, Each.Kind))
      continue;
    Finish(&Each + 1);
    if (Each.Kind == tok::l_brace)
      Open.push_back(opens(Statement));
    else if (Each.Kind == tok::r_brace && IsOutermost && !Open.empty())
      Open.pop_back();
    Statement.clear();
  }
  Finish(Code.end());
}

static int anglesOf(const Word &Each) {
  return llvm::StringSwitch<int>(Each.Text)
      .Case("<", 1)
      .Case(">", -1)
      .Case(">>", -2)
      .Default(0);
}

/// Whether the words are template arguments and then a declarator,
/// so that the name before them is only used.
static bool isTypeOfAnother(ArrayRef<Word> Rest) {
  int Angles = 0;
  do
    Angles += anglesOf(Rest.consume_front());
  while (Angles > 0 && !Rest.empty());
  return Angles == 0 && Rest.size() > 1 &&
         Rest.begin()[-1].Text.ends_with(">") &&
         !Rest.front().Text.starts_with("__") &&
         !llvm::is_contained({tok::l_brace, tok::colon}, Rest[1].Kind) &&
         llvm::is_contained(
             {tok::raw_identifier, tok::star, tok::amp, tok::ampamp},
             Rest.front().Kind);
}

/// Whether the statement begins with `template <>`, or a macro for it.
bool SkippedDeclarations::maySpecialize(ArrayRef<Word> Statement) const {
  if (Statement.front().Text == "template")
    return Statement.size() > 2 && Statement[2].Kind == tok::greater;
  return MacroTexts.contains(Statement.front().Text) ||
         llvm::any_of(definitionsOfMacro(Statement.front().Text, Src),
                      [](const MacroInfo *Macro) {
                        return !Macro->tokens_empty() &&
                               Macro->tokens().front().isOneOf(tok::kw_template,
                                                               tok::identifier);
                      });
}

/// A declarator follows its type, as in `int n;`, or ends a typedef.
static bool standsAsDeclarator(ArrayRef<Word> Words, size_t At) {
  if (At + 1 == Words.size())
    return false;
  const tok::TokenKind After = Words[At + 1].Kind;
  const bool FollowsType =
      At == 0 ? After == tok::semi
              : llvm::is_contained({tok::raw_identifier, tok::star, tok::amp,
                                    tok::ampamp, tok::greater, tok::comma,
                                    tok::greatergreater, tok::coloncolon,
                                    tok::l_paren},
                                   Words[At - 1].Kind) &&
                    !llvm::is_contained({"return", "else", "case"},
                                        Words[At - 1].Text);
  return FollowsType &&
         llvm::is_contained({tok::l_paren, tok::l_square, tok::l_brace,
                             tok::less, tok::equal, tok::semi, tok::comma,
                             tok::colon},
                            After) &&
         !isTypeOfAnother(Words.drop_front(At + 1));
}

static StringRef asPunctuation(StringRef Operator) {
  return llvm::StringSwitch<StringRef>(Operator)
      .Case("and", "&&")
      .Case("and_eq", "&=")
      .Case("bitand", "&")
      .Case("bitor", "|")
      .Case("compl", "~")
      .Case("not", "!")
      .Case("not_eq", "!=")
      .Case("or", "||")
      .Case("or_eq", "|=")
      .Case("xor", "^")
      .Case("xor_eq", "^=")
      .Default(Operator);
}

void SkippedDeclarations::addStatement(ArrayRef<Word> Words,
                                       ArrayRef<Word> Whole,
                                       ArrayRef<Braces> Around) {
  if (Words.size() > 3 && Words[0].Text == "using" &&
      Words[1].Text == "namespace") {
    Nominated.insert(Words.drop_back().back().Text);
    return;
  }
  countSpellings(Whole);
  SmallVector<std::string, 2> Declared;
  const bool IsInEnum = !Around.empty() && Around.back() == Braces::OfEnum;
  const bool IsAlias = has(Words, "using");
  bool IsNumber = true, IsSpecialization = false;
  bool IsPlain = true, IsConstant = false, InInitializer = false;
  int Angles = 0;
  for (const auto &[Index, Each] : llvm::enumerate(Words)) {
    const Word *Before = Index ? &Words[Index - 1] : nullptr,
               *After = Index + 1 != Words.size() ? &Words[Index + 1] : nullptr;
    if (!InInitializer)
      Angles += anglesOf(Each);
    if (Angles <= 0 && (Each.Kind == tok::equal || Each.Kind == tok::comma))
      InInitializer = Each.Kind == tok::equal;
    IsPlain &= Each.Kind != tok::l_paren || InInitializer;
    IsNumber &= (InInitializer && !IsAlias) ||
                !llvm::is_contained({"*", "&", "&&", "[", "("}, Each.Text);
    if (Each.Kind != tok::raw_identifier)
      continue;
    if (Each.Text == "operator" && After) {
      Declared.push_back((Each.Text + asPunctuation(After->Text)).str());
      IsPlain = false;
      break;
    }
    IsConstant |= llvm::is_contained({"const", "constexpr", "typedef", "using"},
                                     Each.Text);
    if (!InInitializer)
      addBodiesOf(Each.Text, After);
    const bool IsDeclarator =
        !InInitializer && Angles <= 0 && standsAsDeclarator(Words, Index);
    if (IsInEnum && (!Before || Before->Kind == tok::comma)) {
      Declared.push_back(Each.Text.str());
    } else if (IsDeclarator) {
      Declared.push_back(Each.Text.str());
      IsNumber &= After->Kind != tok::colon; // A bit-field.
      IsSpecialization |= After->Kind == tok::less &&
                          Words.front().Text == "template" && Before &&
                          Before->Kind == tok::coloncolon;
    } else if (!isPlain(Each.Text)) {
      IsPlain = false;
      IsNumber &= InInitializer;
    }
  }
  for (const std::string &Name : Declared) {
    Names[Name].IsDeviceVariable |= llvm::any_of(Words, [&](const Word &Each) {
      return llvm::is_contained(
                 {"__device__", "__shared__", "__constant__", "__managed__"},
                 Each.Text) ||
             (&Each == Words.begin() && !isPlain(Each.Text) &&
              Src.macroNamed(Each.Text));
    });
    Names[Name].Texts.push_back(Whole.vec());
    if (!llvm::is_contained(Around, Braces::OfNamedClass))
      Names[Name].Parts.push_back(Current);
    Names[Name].MaySpecializeMember |=
        IsSpecialization || (has(Words, "::") && maySpecialize(Words));
    Names[Name].IsNoNumber |= !IsNumber;
    Names[Name].MayBeNoInteger |=
        IsConstant && llvm::any_of(Words, suggestsNoInteger);
    Variation &Known = Names[Name].AsDeclaration;
    Known = std::max(Known, IsInEnum || (IsPlain && IsConstant)
                                ? Variation::Values
                                : Variation::Anything);
  }
}

} // namespace cuda_vectorize
