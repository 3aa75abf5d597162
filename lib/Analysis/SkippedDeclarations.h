// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The names that other builds declare, in the text that an `#if` left out.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_SKIPPEDDECLARATIONS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_SKIPPEDDECLARATIONS_H

#include "cuda-vectorize/Analysis/Builds.h"
#include <list>

namespace cuda_vectorize {

/// That text cannot be parsed, so this errs towards finding too much.
class SkippedDeclarations {
public:
  explicit SkippedDeclarations(const Source &Src);

  /// A region, or a file that such regions include.
  struct Unread {
    RawText Text;
    std::vector<Unread *> Includes;
    /// Where each region begins that is or includes it.
    std::set<clang::SourceLocation> Places;
    /// Set if it was judged for this region alone, as this build reads it, or a
    /// file that it includes, further down.
    clang::SourceLocation OnlyFor;
    /// Code stands ahead of an `#include` that leads to it, and so may enclose
    /// it.
    bool MayBeEnclosed = false;
  };
  std::map<clang::SourceLocation, Unread> Regions;

  struct Alternatives {
    Variation AsMacro = Variation::None;
    Variation AsDeclaration = Variation::None;
    /// Some declaration of it is not that of one number.
    bool IsNoNumber = false;
    /// Some declaration of it may be that of a variable which threads share.
    bool IsDeviceVariable = false;
    /// Some definition of it has a fraction, or is computed at run time.
    bool MayBeNoInteger = false;
    /// Some definition of the macro has another type, as `4u` has for `4`.
    bool MayChangeType = false;
    /// What Builds::wordsBehind() finds in the macro's bodies.
    std::vector<llvm::StringRef> MacroWords;
    /// Its definitions in the files that the unit reads.
    std::vector<MacroText> Definitions;
    /// All the words of each statement that declares it.
    std::vector<std::vector<Word>> Texts;
    /// Those that declare it outside the classes which they define.
    std::vector<const Unread *> Parts;
    /// A skipped definition of some macro has the word.
    bool IsInMacro = false;
    /// Some declaration of it may specialize a member of any class.
    bool MaySpecializeMember = false;
    /// The places where it may be declared, whether or not that was understood.
    size_t Spellings = 0;
  };
  /// An operator goes by "operator" and its first token, as in "operator+=".
  const Alternatives &operator[](llvm::StringRef Name) const;
  /// Whether the word can only be part of a number's type or of its formula.
  bool isPlain(llvm::StringRef Identifier) const;
  /// Whether `Texts` has every declaration of the name that skipped text makes.
  bool hasAllTextsOf(llvm::StringRef Name) const {
    return !MayPasteNames &&
           (*this)[Name].Spellings <= (*this)[Name].Texts.size();
  }
  /// The macros, of any build, whose names several of the words and numbers
  /// make.
  llvm::SmallVector<llvm::StringRef>
  macrosPastedFrom(const llvm::StringSet<> &Words) const;
  /// The same for the project's functions.
  llvm::SmallVector<llvm::StringRef>
  functionsPastedFrom(const llvm::StringSet<> &Words) const;
  /// The project's, in all scopes but functions.
  llvm::ArrayRef<const clang::FunctionDecl *>
  namesakesOf(const clang::FunctionDecl &Function) const;
  bool namesFunction(llvm::StringRef Name) const {
    return FunctionNames.contains(Name);
  }
  /// Whether the macro loads by `__ldg` here, plainly in some other build, and
  /// does one of the two in all.
  bool wrapsLoad(llvm::StringRef Macro) const;
  bool mayRetypeMacros() const { return MayRetypeMacros; }

private:
  void addText(Unread &Part, clang::FileEntryRef File);
  void addMacro(const MacroText &Macro);
  bool addRivalledNames(clang::FileID Header);
  bool usesLaterMacro(llvm::StringRef Text, clang::SourceLocation Entry) const;
  /// Whether it may be undefined between the last region and that place.
  bool isReset(llvm::StringRef Macro, clang::SourceLocation Other) const;
  bool readsOtherwise(clang::FileID Header, bool IsSwapped,
                      bool MayBeEnclosed) const;
  void findResets();
  /// As `Directive::included`, also through a macro that is a string.
  llvm::StringRef headerOf(const Directive &Each) const;
  Unread *addIncluded(llvm::StringRef Header, clang::FileEntryRef From,
                      bool MayBeEnclosed);
  void addDeclarations(llvm::ArrayRef<Word> Code);
  enum class Braces : uint8_t { OfNamedClass, OfEnum, Other };
  static Braces opens(llvm::ArrayRef<Word> Head);
  void addStatement(llvm::ArrayRef<Word> Words, llvm::ArrayRef<Word> Whole,
                    llvm::ArrayRef<Braces> Around);
  void addBodiesOf(llvm::StringRef Macro, const Word *Next);
  bool maySpecialize(llvm::ArrayRef<Word> Statement) const;
  void countSpellings(llvm::ArrayRef<Word> Statement);
  void countInMacros();
  void addUnreadable(llvm::StringRef Name);
  void addFunctionNames(const clang::DeclContext &Scope);
  void findChosenDirectives(const clang::DeclContext &Scope);
  void followNominations(const clang::DeclContext &Scope, bool IsNominated);
  void addNominated(const clang::DeclContext &Scope, bool IsNominated);
  void expand(llvm::ArrayRef<Word> Code, std::vector<Word> &Expanded,
              unsigned Depth = 0);
  std::vector<Word> paste(llvm::ArrayRef<Word> Body);
  /// Those of any build. `Lines` keeps their words.
  std::vector<MacroText>
  textsOfMacro(llvm::StringRef Name, std::list<std::vector<Word>> &Lines) const;
  static bool suggestsNoInteger(const Word &Each);

  const Source &Src;
  /// The one that is being read.
  const Unread *Current = nullptr;
  /// Where the last region begins.
  clang::SourceLocation Reached;
  /// Where the project's files have an `#undef` of each name.
  llvm::StringMap<std::vector<clang::SourceLocation>> Resets;
  bool PopsMacros = false;
  /// The files whose guard a region may have undefined.
  llvm::DenseSet<const clang::FileEntry *> Unguarded;
  std::set<std::pair<const Unread *, llvm::StringRef>> BodiesAdded;
  llvm::StringMap<Alternatives> Names;
  bool MayRetypeMacros = false, MayPasteNames = false;
  /// Those that the project defines in any build.
  std::set<llvm::StringRef> MacroNames;
  std::set<llvm::StringRef> FunctionNames;
  llvm::StringMap<std::vector<const clang::FunctionDecl *>> Functions;
  /// The words outside expressions and the bodies of functions.
  llvm::StringSet<> Outer;
  /// The skipped definitions, also those in files that are not read.
  llvm::StringMap<std::vector<MacroText>> MacroTexts;
  /// The namespaces that a `using namespace` names in some builds only.
  llvm::StringSet<> Nominated;
  std::map<const clang::FileEntry *, std::list<Unread>> Included;
  llvm::StringSet<> Pasted;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
};

/// Each that the project has had under that name, in the text that was read.
llvm::SmallVector<const clang::MacroInfo *>
definitionsOfMacro(llvm::StringRef Name, const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_SKIPPEDDECLARATIONS_H
