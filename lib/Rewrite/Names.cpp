// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Chooses names that hide nothing, in any build.

#include "Capture.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Stamps.h"
#include "cuda-vectorize/Rewrite/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_vectorize {

std::unique_ptr<Scribe> makeScribe(const FunctionFacts &Function) {
  return std::make_unique<Capture>(Function);
}

static llvm::StringSet<> findIdentifiers(const FunctionFacts &F) {
  const Trace &T = F.T;
  const Stmt *Body = T.Function->getBody();
  // The text has the names of other builds' code; the AST has pasted ones.
  llvm::StringSet<> Identifiers = F.otherBuilds().wordsBehind(
      {T.Function->getBeginLoc(), Body->getEndLoc()});
  forEachNode(Body, [&](const Stmt *S) {
    const auto *Member = dyn_cast<MemberExpr>(S);
    if (namedBy(S) && (!Member || Member->isImplicitAccess()) &&
        cast<Expr>(S)->getExprLoc().isMacroID())
      Identifiers.insert(namedBy(S)->getNameAsString());
  });
  Identifiers.insert_range(parametersOfStamp(*T.Function, F.Src).keys());
  for (const ParmVarDecl *Parameter : T.Function->parameters())
    Identifiers.insert(Parameter->getName());
  // Nothing may hide a template's parameter.
  if (const FunctionDecl *Pattern =
          T.Function->getTemplateInstantiationPattern())
    for (const DeclContext *In = Pattern; In; In = In->getParent())
      if (const TemplateParameterList *List =
              cast<Decl>(In)->getDescribedTemplateParams())
        for (const NamedDecl *Parameter : *List)
          Identifiers.insert(Parameter->getNameAsString());
  return Identifiers;
}

/// In any standard, since the project may move on to a later one.
static bool isKeyword(StringRef Name) {
  static const IdentifierTable Keywords = [] {
    LangOptions Language;
    std::vector<std::string> Includes;
    LangOptions::setLangDefaults(Language, clang::Language::CXX, llvm::Triple(),
                                 Includes, LangStandard::lang_gnucxx26);
    Language.CXXOperatorNames = Language.WChar = Language.Char8 = true;
    Language.Coroutines = true;
    return IdentifierTable(Language);
  }();
  return Keywords.find(Name) != Keywords.end();
}

std::string Capture::freshName(StringRef Wanted) {
  // A spelling may make further names by adding these to an operand's.
  static constexpr const char *NameSuffixes[] = {"",      "_at", "_body",
                                                 "_fits", "_k",  "_t"};
  if (!Identifiers)
    Identifiers = findIdentifiers(F);
  auto IsTaken = [&](const std::string &Stem) {
    return llvm::any_of(NameSuffixes, [&](const char *Suffix) {
      std::string Name = Stem + Suffix;
      // The new text names `size_t`, `float4` and their like.
      return Identifiers->contains(Name) || isKeyword(Name) ||
             namesLibraryValue(Name) || F.otherBuilds().mayBeMacro(Name);
    });
  };
  std::string Name = Wanted.str();
  while (IsTaken(Name))
    Name = (Wanted + "_" + Twine(++NextSuffix[Wanted] + 1)).str();
  Identifiers->insert(Name);
  return Name;
}

/// The array's name as the code has it: `bodies` of `world.bodies[i]`.
static std::string arrayNameOf(const Expr *Handle) {
  std::string Name;
  anyNode(Handle, [&](const Stmt *S) {
    const ValueDecl *Named = namedBy(S);
    if (isa<MemberExpr>(S) ? isa<FieldDecl>(Named)
                           : isa_and_nonnull<VarDecl>(Named) &&
                                 !cast<Expr>(S)->getType()->isIntegerType())
      Name = Named->getNameAsString();
    return !Name.empty();
  });
  Name = StringRef(Name).trim('_');
  return Name.empty() || isDigit(Name.front()) ? "items" : Name;
}

/// `momentum_x` of `MomentumX` or `kMomentumX`.
static std::string toSnakeCase(StringRef Name) {
  if (Name.size() > 1 && Name.front() == 'k' && isUppercase(Name[1]))
    Name = Name.drop_front();
  return Name.upper() == Name ? Name.lower()
                              : llvm::convertToSnakeFromCamelCase(Name);
}

/// `src` of `src.data[i]`.
static std::string ownerNameOf(const Expr *Handle) {
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Handle);
  const auto *Member = dyn_cast_or_null<MemberExpr>(
      Subscript ? Subscript->getBase()->IgnoreParenImpCasts() : nullptr);
  return Member && variableOf(Member->getBase())
             ? arrayNameOf(Member->getBase())
             : "";
}

/// The array's name, or its owner's where another owner has a namesake.
static std::string distinctNameOf(const FunctionFacts &F, const Site &S) {
  const std::string Array = arrayNameOf(S.Handle),
                    Owner = ownerNameOf(S.Handle);
  return !Owner.empty() &&
                 llvm::any_of(F.T.Sites,
                              [&](const Site &Other) {
                                return arrayNameOf(Other.Handle) == Array &&
                                       ownerNameOf(Other.Handle) != Owner;
                              })
             ? Owner
             : Array;
}

/// Without its casts, also those that call a class's conversion.
static const Expr *withoutConversions(const Expr *E) {
  const Expr *Inner = E->IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
  return Inner == E ? E : withoutConversions(Inner);
}

/// `src` of `cache[src_offset]`, beside `cache[dst_offset]`.
static std::string distinctWordOf(const Expr *Handle, const Expr *Namesake) {
  std::string Word;
  forEachReference(Handle, [&](const DeclRefExpr *Ref) {
    const VarDecl *Named = variableOf(Ref);
    if (Word.empty() && Named && Named->hasLocalStorage() &&
        !mentions(Namesake, Named))
      Word =
          StringRef(toSnakeCase(Named->getName())).ltrim('_').split('_').first;
  });
  return Word;
}

std::string nameOfElements(const FunctionFacts &F, const Site &S) {
  const std::string Array = arrayNameOf(S.Handle);
  if (std::string Distinct = distinctNameOf(F, S); Distinct != Array)
    return Distinct;
  const auto Namesake = llvm::find_if(F.T.Sites, [&](const Site &Other) {
    return Other.Address.Sum - Other.Address.Sum.constantTerm() !=
               S.Address.Sum - S.Address.Sum.constantTerm() &&
           arrayNameOf(Other.Handle) == Array &&
           outermostLoop(F.T, Other.Scope, 0) == outermostLoop(F.T, S.Scope, 0);
  });
  if (Namesake == F.T.Sites.end())
    return Array;
  std::string Own;
  forEachNode(S.Handle, [&](const Stmt *Part) {
    if (isa_and_nonnull<EnumConstantDecl>(namedBy(Part)) && Own.empty())
      Own = toSnakeCase(namedBy(Part)->getName());
  });
  forEachNode(F.T.Function->getBody(), [&](const Stmt *Part) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(Part))
      for (const Decl *D : Declaration->decls())
        if (const auto *Copy = dyn_cast<VarDecl>(D);
            Own.empty() && Copy && Copy->hasInit() &&
            withoutConversions(Copy->getInit()) == (S.Hint ? S.Hint : S.Handle))
          Own = Copy->getName();
  });
  Own = StringRef(Own).trim('_');
  if (!Own.empty() && !isDigit(Own.front()))
    return Own;
  const std::string Word = distinctWordOf(S.Handle, Namesake->Handle);
  return Word.empty() ? Array : Array + "_" + Word;
}

std::string Capture::chooseName(const Group &G, const Vantage &From,
                                const Draft &D) {
  const Site &First = F.T.Sites[G.Sites.front()];
  std::string Array = G.Kind == Shape::Row ? nameOfElements(F, First)
                                           : distinctNameOf(F, First);
  if (G.Kind == Shape::Run) {
    std::optional<int64_t> Count = G.Count.asConstant();
    return freshName(Array + (!Count ? "_pack"
                                     : (isDigit(Array.back()) ? "_x" : "") +
                                           std::to_string(*Count)));
  }
  const auto *Subscript =
      dyn_cast<ArraySubscriptExpr>(First.Handle->IgnoreParens());
  const VarDecl *Index = Subscript ? variableOf(Subscript->getIdx()) : nullptr;
  if (G.Kind == Shape::Row)
    Index = From.Numbers.begin()->first;
  const std::string Wanted = Array + "_" +
                             (Index ? Index->getName().trim('_').str()
                              : G.Kind == Shape::Fixed ? "value"
                                                       : "copy");
  if (G.Kind != Shape::Row)
    return freshName(Wanted);
  // A row is a lambda's parameter, whose name another loop may have too.
  if (RowNames.contains(Wanted) &&
      llvm::none_of(D.Planned.Operands,
                    [&](const Operand &Op) { return Op.Text.Name == Wanted; }))
    return Wanted;
  return RowNames.insert(freshName(Wanted)).first->getKey().str();
}

} // namespace cuda_vectorize
