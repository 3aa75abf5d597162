// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Skipped text has no AST, so this goes by words. It admits none that can name
/// or point to anything but locals, constants and formulas.

#include "Formulas.h"
#include "FormulaReader.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/PtxStatement.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;

namespace cuda_vectorize {

bool isMacro(StringRef Name, const Source &Src) {
  return !definitionsOfMacro(Name, Src).empty() ||
         Src.skipped()[Name].AsMacro != Variation::None;
}

void FormulaReader::addScopes(const DeclContext &Scope) {
  if (Scope.isFileContext())
    Scopes.insert(Scope.getPrimaryContext());
  for (const Decl *Each : Scope.decls())
    if (isa<NamespaceDecl, LinkageSpecDecl>(Each) &&
        Src.isInProject(Each->getLocation()))
      addScopes(*cast<DeclContext>(Each));
}

SmallVector<const NamedDecl *> FormulaReader::lookUp(StringRef Name) const {
  SmallVector<const NamedDecl *> Found;
  for (const DeclContext *Scope : Scopes)
    for (const NamedDecl *Each : Scope->lookup(&Src.context().Idents.get(Name)))
      Found.push_back(Each->getUnderlyingDecl());
  return Found;
}

/// As a project's `half` does, whose constructor may do anything.
bool FormulaReader::mayNameOwnClass(StringRef Name) const {
  return llvm::any_of(lookUp(Name),
                      [&](const NamedDecl *Each) {
                        const auto *Alias = dyn_cast<TypedefNameDecl>(Each);
                        return Src.isInProject(Each->getLocation()) &&
                               !(Alias &&
                                 isLibraryValue(Alias->getUnderlyingType()));
                      }) ||
         llvm::any_of(Src.skipped()[Name].Texts, [](ArrayRef<Word> Text) {
           return has(Text, "struct") || has(Text, "class");
         });
}

/// As `M_PI` is.
static bool isLibraryConstant(StringRef Name, const Source &Src) {
  const MacroInfo *Macro = Src.macroNamed(Name);
  return Macro && !isMacro(Name, Src) && Macro->getNumTokens() == 1 &&
         Macro->getReplacementToken(0).is(tok::numeric_constant);
}

/// Whether that `*` or `&` multiplies, masks, or ends `const T &parameter`.
static bool isHarmlessSign(ArrayRef<Word> Words, size_t At,
                           llvm::function_ref<bool(const Word &)> NamesValue) {
  // A macro's parameter may be a type.
  if (At == 0 || At + 1 == Words.size() ||
      llvm::is_contained({")", ">", "*", "&", "const"}, Words[At + 1].Text))
    return false;
  const Word &Before = Words[At - 1];
  if (Words[At].Kind == tok::amp && At >= 2 && At + 2 < Words.size() &&
      Words[At - 2].Text == "const" &&
      llvm::is_contained({tok::comma, tok::r_paren}, Words[At + 2].Kind))
    return true;
  // After a cast it would be unary, so the parentheses must hold a value.
  if (Before.Kind == tok::r_paren)
    return At >= 2 &&
           (Words[At - 2].Kind == tok::r_paren || NamesValue(Words[At - 2]));
  return NamesValue(Before);
}

/// Whether that `*` or `&` leads to nothing but a formula's own variables. All
/// pointers do, as long as none is made of a number or of a borrowed value.
bool FormulaReader::staysWithOwn(ArrayRef<Word> Words, size_t At,
                                 const Own &Names) const {
  ArrayRef<Word> Rest = Words.drop_front(At + 1);
  auto Takes = [&](StringRef Text) {
    const bool IsNext = !Rest.empty() && Rest.front().Text == Text;
    Rest = Rest.drop_front(IsNext);
    return IsNext;
  };
  const bool IsStar = Words[At].Kind == tok::star, IsNamedCast = Takes(">"),
             IsCast = IsNamedCast || Takes(")"),
             IsEnclosed = IsCast && Takes("("),
             CastsPointer = IsCast && IsStar && !Takes("&");
  if (Rest.empty() || isMacro(Rest.front().Text, Src))
    return false;
  const Word &Operand = Rest.consume_front();
  // It follows a pointer or declares one, which a union could make of a number.
  if (IsStar && !IsCast)
    return !has(Words, "union") && Operand.Text != "const" &&
           (Operand.Kind == tok::l_paren ||
            Operand.Kind == tok::raw_identifier);
  if (CastsPointer ? !Names.Pointers.contains(Operand.Text)
                   : !Names.isCopy(Operand))
    return false;
  while (Takes(".") && !Rest.empty())
    Rest = Rest.drop_front();
  if (IsCast)
    return (!IsEnclosed || Takes(")")) && (IsNamedCast || !Takes("["));
  // After a type, the `&` would declare a reference.
  return At != 0 &&
         llvm::is_contained({"(", ",", ")", "="}, Words[At - 1].Text);
}

/// Whether it is the class or the member in `std::numeric_limits<T>::max()`.
static bool isPartOfLimit(ArrayRef<Word> Words, size_t At) {
  auto StartsLimit = [&](size_t Back) {
    const ArrayRef<Word> From = Words.drop_front(At - std::min(At, Back));
    return At >= Back && From.size() > 7 && From[0].Text == "std" &&
           From[1].Text == "::" && From[2].Text == "numeric_limits" &&
           From[3].Text == "<" && From[5].Text == ">" && From[6].Text == "::";
  };
  return StartsLimit(2) || StartsLimit(7);
}

bool FormulaReader::admitsIdentifier(ArrayRef<Word> Words, size_t At,
                                     Own &Names) {
  const StringRef Name = Words[At].Text;
  const Word Before = At ? Words[At - 1] : Word{tok::unknown};
  const Word After =
      At + 1 != Words.size() ? Words[At + 1] : Word{tok::unknown};
  const bool IsApplied = After.Kind == tok::l_paren;
  if (isMacro(Name, Src))
    return admitsName(Name);
  if (Before.Kind == tok::period)
    return !IsApplied;
  if (llvm::is_contained({"return",
                          "if",
                          "else",
                          "const",
                          "constexpr",
                          "auto",
                          "sizeof",
                          "static_cast",
                          "reinterpret_cast",
                          "true",
                          "false",
                          "inline",
                          "template",
                          "typename",
                          "class",
                          "noexcept",
                          "std",
                          "__device__",
                          "__host__",
                          "__forceinline__",
                          "__inline__"},
                         Name))
    return true;
  if (Before.Kind == tok::coloncolon && At >= 2 &&
      (Words[At - 2].Text == "std" ? Name.starts_with("is_") && !IsApplied
                                   : Words[At - 2].Kind == tok::greater &&
                                         Name == "value" && !IsApplied))
    return true; // A trait. The class of a `value` is judged by its own name.
  if (isPartOfLimit(Words, At))
    return !mayNameOwnClass("numeric_limits");
  if (Name == "union")
    return After.Kind == tok::l_brace;
  if (Name == "static")
    return !has(Words.take_front(At), "(") || After.Text == "constexpr";
  if (Before.Text == "typename" || Before.Text == "class") {
    Names.Types.insert(Name);
    return true;
  }
  if (Names.namesType(Words[At]))
    return !mayNameOwnClass(Name);
  const bool IsDeclared =
      Names.namesType(Before) ||
      ((Before.Kind == tok::amp || Before.Kind == tok::star) && At >= 2 &&
       Names.namesType(Words[At - 2])) ||
      (Before.Kind == tok::comma && Names.LastDeclared == At - 2) ||
      (Before.Kind == tok::r_brace && After.Kind == tok::semi &&
       has(Words.take_front(At), "union"));
  if (IsDeclared && !IsApplied && After.Kind != tok::less) {
    // Scopes are not followed, so it must hide no variable.
    if (Src.skipped()[Name].IsDeviceVariable ||
        llvm::any_of(lookUp(Name), [&](const NamedDecl *Each) {
          return isa<VarDecl>(Each) && !admitsDeclaration(*Each);
        }))
      return false;
    Names.Values.insert(Name);
    Names.LastDeclared = At;
    if (Before.Kind == tok::amp || Before.Kind == tok::star ||
        Before.Text == "auto")
      Names.Borrowed.insert(Name);
    if (Before.Kind == tok::star || After.Kind == tok::l_square)
      Names.Pointers.insert(Name);
  }
  return (Names.Values.contains(Name) && Before.Kind != tok::coloncolon)
             ? !IsApplied
             : admitsName(Name);
}

/// The length of `asm volatile("..."` at the start, if that only computes.
static size_t lengthOfArithmeticAsm(ArrayRef<Word> Words) {
  const size_t Open = Words.size() > 1 && Words[1].Text == "volatile" ? 2 : 1;
  if (Words.front().Text != "asm" || Words.size() <= Open ||
      Words[Open].Kind != tok::l_paren)
    return 0;
  std::string Text;
  size_t End = Open + 1;
  for (; End != Words.size() && Words[End].Kind == tok::string_literal; ++End)
    Text += Words[End].Text.drop_front().drop_back();
  for (size_t At = 0; At + 1 < Text.size(); ++At)
    if (Text[At] == '\\' && StringRef("nt").contains(Text[At + 1]))
      Text[At] = Text[At + 1] = ' ';
  return End != Words.size() && Words[End].Kind == tok::colon &&
                 isArithmeticPtx(Text)
             ? End
             : 0;
}

bool FormulaReader::admitsWords(ArrayRef<Word> Words, Own Names) {
  size_t EndOfAsm = 0;
  return llvm::all_of(llvm::seq(Words.size()), [&](size_t At) {
    const Word &Each = Words[At];
    EndOfAsm =
        std::max(EndOfAsm, At + lengthOfArithmeticAsm(Words.drop_front(At)));
    if (At < EndOfAsm)
      return true;
    if (Each.Kind == tok::string_literal)
      return At + 1 != Words.size() && Words[At + 1].Kind == tok::l_paren &&
             isNumberConstraint(Each.Text.drop_front().drop_back());
    if (Each.Kind == tok::raw_identifier)
      return admitsIdentifier(Words, At, Names);
    if (Each.Kind == tok::star || Each.Kind == tok::amp)
      return staysWithOwn(Words, At, Names) ||
             isHarmlessSign(Words, At, [&](const Word &Operand) {
               return Operand.Kind == tok::numeric_constant ||
                      Names.Values.contains(Operand.Text) ||
                      (&Operand != Words.begin() &&
                       (&Operand)[-1].Kind == tok::period) ||
                      isLibraryConstant(Operand.Text, Src);
             });
    if (Each.Kind == tok::ampamp)
      return At != 0 && !Names.namesType(Words[At - 1]) &&
             Words[At - 1].Text != "const";
    return Each.Kind == tok::numeric_constant ||
           llvm::is_contained({"(",  ")",  "{",  "}",  ",",  ";",  ".",  "+",
                               "-",  "/",  "%",  "<<", ">>", "|",  "^",  "~",
                               "!",  "<",  ">",  "<=", ">=", "==", "!=", "||",
                               "?",  ":",  "::", "=",  "+=", "-=", "*=", "/=",
                               "|=", "&=", "[",  "]"},
                              Each.Text);
  });
}

/// One whole definition of a function, whose `#if`s all lie within it.
bool FormulaReader::admitsDefinition(ArrayRef<Word> Words) {
  const RawText Text(Words);
  int Open = 0;
  for (const Directive &Each : Text.Directives) {
    const bool Opens = Each.Name.starts_with("if");
    if (!Opens &&
        (Open == 0 || !(Each.Name.starts_with("el") || Each.Name == "endif")))
      return false;
    Open += Opens - (Each.Name == "endif");
  }
  return Open == 0 && has(Text.Code, "(") &&
         Text.Code.back().Kind == tok::r_brace && admitsWords(Text.Code, {});
}

bool FormulaReader::admitsMacro(const MacroText &Macro) {
  Own Names;
  for (const Word &Each : Macro.Parameters)
    if (Each.Kind == tok::raw_identifier)
      Names.Values.insert(Each.Text);
  Names.Borrowed = Names.Values;
  // It could bring a type ahead of a sign, or a statement after a brace.
  return !has(Macro.Body, "static") && !has(Macro.Body, "}") &&
         admitsWords(Macro.Body, std::move(Names));
}

/// Whether it runs code that its words do not name: an operator of the project,
/// or a default argument from another declaration.
static bool hasUnspelledCode(const FunctionDecl &Definition) {
  return llvm::any_of(
             Definition.getMostRecentDecl()->parameters(),
             [&](const ParmVarDecl *Each) {
               const ParmVarDecl *Own =
                   Definition.getParamDecl(Each->getFunctionScopeIndex());
               return Each->hasDefaultArg() &&
                      (!Own->hasDefaultArg() || Own->hasInheritedDefaultArg());
             }) ||
         anyNode(Definition.getBody(), [](const Stmt *S) {
           const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
           return Call && Call->getDirectCallee() &&
                  !Call->getDirectCallee()->isTrivial() &&
                  !isFromToolchain(*Call->getDirectCallee());
         });
}

bool isConstantNumber(const VarDecl &Variable) {
  const QualType Type = Variable.getType();
  return isNumber(Type) && Type.isConstQualified() &&
         !Type.isVolatileQualified() && Variable.hasInit() &&
         Variable.hasConstantInitialization();
}

bool FormulaReader::admitsDeclaration(const NamedDecl &Named) {
  const FunctionDecl *Function = Named.getAsFunction();
  if (!Src.isInProject(Named.getLocation()) && namesArithmetic(Named.getName()))
    return true;
  if (!Function) {
    const auto *Variable = dyn_cast<VarDecl>(&Named);
    return isa<EnumConstantDecl>(Named) ||
           (Variable && isConstantNumber(*Variable) &&
            Src.skipped()[Named.getName()].Texts.empty());
  }
  if (!Src.isInProject(Named.getLocation()))
    return false;
  auto Admits = [&](const FunctionDecl *Each) {
    const FunctionDecl *Definition = Each->getDefinition();
    if (!Definition || !Definition->getBody() || hasUnspelledCode(*Definition))
      return false;
    const FunctionTemplateDecl *Template =
        Definition->getDescribedFunctionTemplate();
    return Definition->getLocation().isFileID() &&
           admitsDefinition(Src.wordsOf(Template
                                            ? Template->getSourceRange()
                                            : Definition->getSourceRange()));
  };
  const auto *Template = dyn_cast<FunctionTemplateDecl>(&Named);
  return Admits(Function) &&
         (!Template ||
          llvm::all_of(Template->specializations(),
                       [&](const FunctionDecl *Each) {
                         return Each->isTemplateInstantiation() ||
                                Each->getTemplateSpecializationKind() ==
                                    TSK_Undeclared ||
                                Admits(Each);
                       }));
}

bool FormulaReader::admitsName(StringRef Name) {
  constexpr unsigned MostNames = 128;
  if (!Visited.insert(Name).second)
    return true;
  const SkippedDeclarations::Alternatives &Others = Src.skipped()[Name];
  if (Visited.size() > MostNames ||
      (!isMacro(Name, Src) && !Src.skipped().hasAllTextsOf(Name)) ||
      (Others.AsMacro != Variation::None && Others.Definitions.empty()) ||
      (Others.AsDeclaration != Variation::None && Others.Texts.empty()) ||
      !llvm::all_of(Others.Definitions,
                    [&](const MacroText &Each) { return admitsMacro(Each); }) ||
      !llvm::all_of(Others.Texts, [&](ArrayRef<Word> Each) {
        return admitsDefinition(Each);
      }))
    return false;
  bool IsKnown = namesArithmetic(Name) || isLibraryConstant(Name, Src) ||
                 !Others.Definitions.empty() || !Others.Texts.empty();
  for (const MacroInfo *Macro : definitionsOfMacro(Name, Src)) {
    const std::vector<Word> Line =
        Src.wordsOf({Macro->getDefinitionLoc(), Macro->getDefinitionEndLoc()});
    if (Line.empty() || !admitsMacro(MacroText(Line)))
      return false;
    IsKnown = true;
  }
  for (const NamedDecl *Each : lookUp(Name)) {
    if (!admitsDeclaration(*Each))
      return false;
    IsKnown = true;
  }
  return IsKnown;
}

/// Whether each of its template's types is that of a parameter or the result.
static bool showsAllTypes(const FunctionDecl &Function) {
  const FunctionTemplateDecl *Template =
      Function.getPrimaryTemplate() ? Function.getPrimaryTemplate()
                                    : Function.getDescribedFunctionTemplate();
  if (!Template)
    return true;
  const FunctionDecl *Pattern = Template->getTemplatedDecl();
  llvm::DenseSet<unsigned> Shown;
  auto Note = [&](QualType Type) {
    if (const auto *Parameter =
            Type.getNonReferenceType()->getAs<TemplateTypeParmType>())
      Shown.insert(Parameter->getIndex());
  };
  Note(Pattern->getReturnType());
  for (const ParmVarDecl *Each : Pattern->parameters())
    Note(Each->getType());
  return llvm::all_of(llvm::enumerate(*Template->getTemplateParameters()),
                      [&](const auto &Entry) {
                        const auto *Constant =
                            dyn_cast<NonTypeTemplateParmDecl>(Entry.value());
                        return Constant ? Constant->getType()->isIntegerType()
                                        : Shown.contains(Entry.index());
                      });
}

bool Builds::namesFormula(StringRef Name) {
  if (auto Known = Formulas.find(Name); Known != Formulas.end())
    return Known->second;
  return Formulas[Name] =
             !isMacro(Name, Src) && FormulaReader(Src).admitsName(Name);
}

bool isFormulaInAllBuilds(const FunctionDecl &Function, const Source &Src) {
  auto IsValue = [](QualType Type) {
    Type = Type.getNonReferenceType();
    return isLibraryValue(Type) || Type->isTemplateTypeParmType();
  };
  if (isFromToolchain(Function) || !showsAllTypes(Function) ||
      !IsValue(Function.getReturnType()) ||
      !llvm::all_of(Function.parameters(), [&](const ParmVarDecl *Each) {
        return IsValue(Each->getType());
      }))
    return false;
  if (const auto *Owner =
          dyn_cast<ClassTemplateSpecializationDecl>(Function.getDeclContext()))
    return isFormulaClassInAllBuilds(*Owner, Src);
  return Function.getIdentifier() &&
         Function.getDeclContext()->getRedeclContext()->isFileContext() &&
         Src.buildsAt(Function.getLocation()).namesFormula(Function.getName());
}

} // namespace cuda_vectorize
