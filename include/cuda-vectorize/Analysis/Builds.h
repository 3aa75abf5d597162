// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What may be different when the same source is built in another way: with
/// other `-D` flags, for another architecture, for the host, or from another
/// file that includes it. This is the one place that decides it.

#ifndef CUDA_VECTORIZE_ANALYSIS_BUILDS_H
#define CUDA_VECTORIZE_ANALYSIS_BUILDS_H

#include "cuda-vectorize/Analysis/Source.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_vectorize {

/// In order of severity, so that `std::max` joins two.
enum class Variation : uint8_t {
  None,
  Values,   ///< Another constant, formula, layout or type of number.
  Anything, ///< Other code, with any effect.
};

/// The answers for code at one place, since an `#if` around both a declaration
/// and its user changes nothing for that user. See Source::buildsAt().
class Builds {
public:
  Builds(const Source &Src, clang::SourceLocation User)
      : Src(Src), User(User) {}

  /// Of the macros that yield the token, or have it as an argument.
  Variation ofToken(clang::SourceLocation Loc);
  /// Of the macros that any part of the code begins with, but for a library's.
  Variation ofTokensIn(const clang::Stmt *Code);
  /// Of all the macros that the text names, also empty ones.
  Variation ofMacrosIn(clang::SourceRange Range) const;
  /// Of what the declaration's name stands for, but not of its contents.
  Variation ofName(const clang::NamedDecl &Decl);
  /// Of a variable's or field's type, by its declarations in skipped text.
  Variation ofRedeclaration(const clang::ValueDecl &Decl);
  /// Of which type this is, by its aliases, bounds and template arguments.
  Variation ofType(clang::QualType Type);
  /// The same with the macros that spell it.
  Variation ofWrittenType(clang::TypeLoc Type);
  /// The same with the macros in a declaration's type, or in its result type.
  Variation ofTypeOf(const clang::ValueDecl &Decl);
  Variation ofTypeOf(const clang::Expr &E);
  /// Of an object's size, fields, constructors and destructor.
  Variation ofLayout(clang::QualType Type);
  /// Of the classes that a class inherits its members from.
  Variation ofBases(const clang::CXXRecordDecl *Class);
  /// Of the qualifier and template arguments that go with a name, or a member.
  Variation ofLookup(const clang::Expr &Name);
  /// Of whether a rival takes the callee's place, by their declarations.
  Variation ofContest(const clang::FunctionDecl &Callee,
                      llvm::ArrayRef<const clang::FunctionDecl *> Rivals);
  /// Whether another build may make a free operator take the member's object.
  bool mayGainFreeForm(const clang::FunctionDecl &Member) const;
  /// Whether a function of its name, in any build or scope, may be chosen for a
  /// variable and not for a copy of it.
  bool mayPreferVariable(const clang::FunctionDecl &Callee) const;
  /// Of a constant, through every variable, type and function that it names.
  Variation ofValue(const clang::Stmt &Constant);
  /// Of whatever the words from `At` to the next `;` may name in that scope. It
  /// is for text that has no AST, as an explicit instantiation.
  Variation ofStatementFrom(clang::SourceLocation At,
                            const clang::DeclContext &Scope);

  /// Where another build may have code that this one has no trace of: the first
  /// directive, or macro that is empty here, within `Range`.
  clang::SourceLocation findUnseenCode(clang::SourceRange Range);
  /// Whether there may be such code in the text, or added to its end.
  bool mayHaveMoreText(clang::SourceRange Text);
  /// The identifiers of a text, and of all definitions of its project's macros.
  /// It has `##` and the macros that may be pasted if one of those pastes, and
  /// `&` if a skipped one may take an address.
  llvm::StringSet<> wordsBehind(clang::SourceRange Range) const;
  llvm::StringSet<> wordsBehind(llvm::ArrayRef<Word> Words,
                                clang::SourceLocation At) const;
  /// The use that `Words` begin with, if it pastes the name of a macro which
  /// other builds may choose otherwise, as `CAT(IF_, FLAG)(text)` does.
  llvm::ArrayRef<Word> leadingChoice(llvm::ArrayRef<Word> Words,
                                     clang::SourceLocation At) const;
  /// Whether this build or another declares the function `constexpr`.
  bool mayBeConstexpr(const clang::FunctionDecl &Function) const;
  /// Whether another build may give the body another declarator, or make it no
  /// kernel or no template.
  bool hasChosenHead(const clang::FunctionDecl &Function);
  /// Whether its name is a macro in another build, and more than a formula.
  bool mayBecomeCode(const clang::ValueDecl &Named) const;
  /// Of a constant, or a variable that threads share: whether its name in that
  /// function may be each thread's own variable in another build.
  bool mayBecomePrivate(const clang::ValueDecl &Named,
                        const clang::FunctionDecl &Function);
  /// Whether it is a local whose fields another build may start from the
  /// thread's position.
  bool mayStartOtherwise(const clang::ValueDecl &Named);
  /// Whether it is or holds a closure whose body reads a name without capturing
  /// it, which another build may make each thread's own.
  bool mayCaptureMore(const clang::CXXRecordDecl *Class) const;
  /// Whether the name is a macro that has another definition in some build.
  bool mayDefineOtherwise(llvm::StringRef Name, clang::SourceLocation At) const;
  /// Whether some build may jump past a new declaration in the function.
  bool mayJumpIntoBlocks(const clang::FunctionDecl &Function) const;
  bool mayBeMacro(llvm::StringRef Name) const;
  /// Whether each text of each function of that name can only compute.
  bool namesFormula(llvm::StringRef Name);
  /// Whether its text, or a `#pragma` under an `#if`, may pack it in some
  /// build.
  bool mayBePacked(const clang::RecordDecl &Record) const;
  /// Whether a macro or skipped text may make a part of the type `volatile`.
  bool mayGainVolatileField(clang::QualType Type);
  /// Whether another build may put a type there whose size is no power of two.
  bool mayBecomeOddSized(clang::TypeLoc Written);

private:
  class Walker;

  bool isFromIncluder(clang::SourceLocation Declared) const;
  bool isConditional(clang::SourceLocation Declared) const;
  bool isInChosenNamespace(const clang::NamedDecl &Decl);
  bool mayOnlyBeLeftOut(const clang::FunctionDecl &Function);
  bool onlyChangesFormulas(const clang::NamedDecl &Decl);
  struct ProjectTypes {
    std::vector<const clang::CXXRecordDecl *> Classes;
    /// The names of aliases and of templates' parameters.
    llvm::StringSet<> Aliases;
  };
  const ProjectTypes &projectTypes();
  bool mayTakeObjectOf(llvm::ArrayRef<Word> Operator,
                       llvm::ArrayRef<const clang::CXXRecordDecl *> Classes);
  bool mayGetFromMacro(const clang::CXXRecordDecl &Class,
                       llvm::StringRef Member) const;
  /// Of the skipped declarations that could take its place.
  Variation ofNamesakes(const clang::NamedDecl &Decl);
  Variation ofInheriting(const clang::NamedDecl &Member);
  bool hasChosenSpecifier(const clang::VarDecl &Variable);
  /// Whether a field that this build lacks may start at a run-time value.
  bool mayGainInitializer(const clang::CXXRecordDecl &Record);
  bool mayRedeclare(llvm::StringRef Name, const clang::FunctionDecl &Function);
  llvm::StringSet<> wordsBehindChoice(const Word &Macro,
                                      clang::SourceLocation At) const;
  bool isConstByMacro(const clang::VarDecl &Variable) const;
  Variation ofMacro(llvm::StringRef Name, clang::SourceLocation Defined) const;
  clang::SourceRange throughNextToken(clang::SourceRange Text) const;
  Variation ofSkippedMembers(const clang::CXXRecordDecl &Record,
                             clang::SourceRange Text) const;
  bool followsChosenPack(clang::SourceLocation At) const;
  bool staysPointer(clang::QualType Type);
  Variation ofAttributes(const clang::Decl &Owner);
  Variation ofField(const clang::FieldDecl &Field);
  Variation ofDefinition(const clang::CXXRecordDecl &Record);
  /// Of all that a template can find out about a class: its layout, its bases,
  /// and the constants and types within it.
  Variation ofTraits(clang::QualType Type);
  Variation ofSignature(const clang::FunctionDecl &Function);
  Variation ofDeducedResult(const clang::FunctionDecl &Function);
  Variation ofValueOf(const clang::ValueDecl &Decl);
  Variation ofEmptyMacro(llvm::StringRef Name, clang::SourceLocation At,
                         unsigned Depth = 0) const;
  enum class Question : uint8_t {
    Name,
    Type,
    TypeOf,
    Layout,
    Traits,
    Signature,
    Volatility,
    Value
  };
  Variation remember(Question Asked, const void *Of,
                     llvm::function_ref<Variation()> Compute);

  const Source &Src;
  clang::SourceLocation User;
  struct Answer {
    Variation Found = Variation::None;
    bool WasAsked = false;
  };
  llvm::MapVector<std::pair<const void *, unsigned>, Answer> Answers;
  std::map<clang::FileID, std::vector<unsigned>> EmptyMacros;
  llvm::StringMap<bool> Formulas;
  std::optional<ProjectTypes> Types;
};

/// Whether the macro is empty, or leaves out one of its arguments.
bool dropsText(const clang::MacroInfo &Macro);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_BUILDS_H
