// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What else a class may hold in another build.

#include "BuildWalker.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"

using namespace clang;

namespace cuda_vectorize {

using enum Variation;

Variation Builds::ofBases(const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition() || isFromToolchain(*Class))
    return None;
  Class = Class->getDefinition();
  if (isPatchedTogether(
          {Class->getLocation(), Class->getBraceRange().getBegin()},
          Src.context().VoidTy, Src))
    return Anything;
  Variation Found = None;
  for (const CXXBaseSpecifier &Base : Class->bases())
    Found = std::max({Found, ofBases(Base.getType()->getAsCXXRecordDecl()),
                      ofWrittenType(Base.getTypeSourceInfo()->getTypeLoc())});
  return Found;
}

/// `Anything` if the text that an `#if` leaves out of the class may run code.
Variation Builds::ofSkippedMembers(const CXXRecordDecl &Record,
                                   SourceRange Text) const {
  std::vector<Word> Words = Src.skippedWithin(Text);
  int Depth = 0;
  for (const auto &[Index, Each] : llvm::enumerate(Words)) {
    Depth += llvm::is_contained({tok::l_paren, tok::l_brace}, Each.Kind) -
             llvm::is_contained({tok::r_paren, tok::r_brace}, Each.Kind);
    bool IsTypeOfField =
        Depth == 0 && Index + 2 < Words.size() &&
        llvm::is_contained({tok::raw_identifier, tok::greater}, Each.Kind) &&
        Words[Index + 1].Kind == tok::raw_identifier &&
        llvm::is_contained({";", "{", "=", "[", ","}, Words[Index + 2].Text);
    // Its constructors and its destructor bear its name.
    if (Each.Text == spellingOf(Record) || Each.Text == "operator" ||
        (IsTypeOfField && !Src.skipped().isPlain(Each.Text)))
      return Anything;
  }
  return followsChosenPack(Text.getBegin()) ? Values : None;
}

/// The last `#pragma pack` ahead of a class decides its padding.
bool Builds::followsChosenPack(SourceLocation At) const {
  const SourceManager &SM = Src.manager();
  auto [File, Begin] = SM.getDecomposedExpansionLoc(At);
  size_t Pack = SM.getBufferData(File).take_front(Begin).rfind("pragma pack");
  return Pack != StringRef::npos &&
         isConditional(SM.getComposedLoc(File, Pack));
}

bool Builds::mayBePacked(const RecordDecl &Record) const {
  if (isFromToolchain(Record))
    return false;
  const SourceRange Braces = Record.getBraceRange();
  llvm::StringSet<> Words =
      wordsBehind({Record.getBeginLoc(), Braces.getBegin()});
  Words.insert_range(
      wordsBehind({Braces.getEnd(), Src.endOfStatement(Braces.getEnd())})
          .keys());
  return Words.contains("packed") || Words.contains("__packed__") ||
         followsChosenPack(Record.getBeginLoc());
}

bool Builds::mayGainVolatileField(QualType Type) {
  const auto *Record = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || isFromToolchain(*Record))
    return false;
  Record = Record->getDefinition();
  const SourceRange Text = Record->getSourceRange();
  auto MayGain = [&] {
    return has(Src.skippedWithin(Text), "volatile") ||
           llvm::any_of(
               Src.wordsOf(Text),
               [&](const Word &Each) {
                 return Each.Kind == tok::raw_identifier &&
                        mayDefineOtherwise(Each.Text, Text.getEnd()) &&
                        wordsBehind(Each, Text.getEnd()).contains("volatile");
               }) ||
           llvm::any_of(Record->bases(),
                        [&](const CXXBaseSpecifier &Base) {
                          return mayGainVolatileField(Base.getType());
                        }) ||
           llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
             return mayGainVolatileField(Field->getType());
           });
  };
  return remember(Question::Volatility, Record,
                  [&] { return MayGain() ? Anything : None; }) != None;
}

// Of the library's values, only those with three parts are.
bool Builds::mayBecomeOddSized(TypeLoc Written) {
  const Variation Found = ofWrittenType(Written);
  QualType Type = Written.getType();
  if (Found != Values || !isLibraryValue(Type))
    return Found != None;
  llvm::StringSet<> Words = wordsBehind(Written.getSourceRange());
  for (; const auto *Alias = Type->getAs<TypedefType>();
       Type = Alias->desugar()) {
    const TypedefNameDecl &Named = *Alias->getDecl();
    Words.insert_range(wordsBehind(Named.getSourceRange()).keys());
    for (ArrayRef<Word> Other : Src.skipped()[Named.getName()].Texts)
      Words.insert_range(wordsBehind(Other, Named.getEndLoc()).keys());
  }
  return llvm::any_of(Words.keys(), [](StringRef Each) {
    return Each.ends_with("3") && namesLibraryValue(Each);
  });
}

/// Whether all builds make it a pointer or a reference, to whatever type.
bool Builds::staysPointer(QualType Type) {
  if (const auto *Argument = dyn_cast<SubstTemplateTypeParmType>(Type))
    return Argument->isPointerOrReferenceType();
  const auto *Alias = dyn_cast<TypedefType>(Type.IgnoreParens());
  return Alias ? !Alias->getQualifier() && ofName(*Alias->getDecl()) == None &&
                     staysPointer(Alias->desugar())
               : isa<PointerType, ReferenceType>(Type.IgnoreParens());
}

Variation Builds::ofAttributes(const Decl &Owner) {
  Walker Parts(*this);
  for (const AlignedAttr *Each : Owner.specific_attrs<AlignedAttr>())
    if (Each->isAlignmentExpr())
      Parts.TraverseStmt(Each->getAlignmentExpr());
    else
      Parts.add(ofLayout(Each->getAlignmentType()->getType()));
  return std::min(Values, Parts.Result);
}

Variation Builds::ofField(const FieldDecl &Field) {
  const QualType Type = Field.getType();
  Variation Found = ofAttributes(Field);
  if (!Type->isPointerOrReferenceType())
    Found = std::max({Found, ofTypeOf(Field), ofLayout(Type)});
  else if (!staysPointer(Type))
    Found = std::max(Found, std::min(Values, ofTypeOf(Field)));
  return Field.isBitField() ? std::max(Found, ofValue(*Field.getBitWidth()))
                            : Found;
}

/// The types among a specialization's arguments.
static SmallVector<QualType> typeArgumentsOf(const CXXRecordDecl &Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  return Instance ? typesAmong(Instance->getTemplateArgs().asArray())
                  : SmallVector<QualType>();
}

Variation Builds::ofLayout(QualType Type) {
  const QualType Element = Src.context().getBaseElementType(Type);
  Variation Found = ofType(Type);
  if (const EnumDecl *Enum = Element->getAsEnumDecl();
      Enum && Enum->getIntegerTypeSourceInfo() && !isFromToolchain(*Enum))
    return std::max(
        Found, ofWrittenType(Enum->getIntegerTypeSourceInfo()->getTypeLoc()));
  const auto *Record = Element->getAsCXXRecordDecl();
  if (!Record || !(Record = Record->getDefinition()))
    return Found;
  return std::max(Found, remember(Question::Layout, Record,
                                  [&] { return ofDefinition(*Record); }));
}

Variation Builds::ofDefinition(const CXXRecordDecl &Record) {
  if (isFromToolchain(Record)) {
    Variation Found = isFromGlm(Record) ? Values : None;
    for (QualType Each : typeArgumentsOf(Record))
      Found = std::max(Found, ofLayout(Each));
    return Found;
  }
  const CXXRecordDecl *Pattern = Record.getTemplateInstantiationPattern();
  SourceRange Text = (Pattern ? Pattern : &Record)->getSourceRange();
  if (mayGainInitializer(Pattern ? *Pattern : Record))
    return Anything;
  Variation Found = std::max({ofName(Record), ofSkippedMembers(Record, Text),
                              ofBases(&Record), ofAttributes(Record)});
  // An attribute may follow the brace, or stand as in `struct ALIGN(N) Name`.
  SourceRange After = throughNextToken(Text.getEnd());
  if (findUnseenCode(Text).isValid() || findUnseenCode(After).isValid() ||
      ofMacrosIn(After) != None ||
      ofMacrosIn({Text.getBegin(), Record.getLocation()}) != None)
    Found = std::max(Found, Values);
  for (const CXXBaseSpecifier &Base : Record.bases())
    Found = std::max(Found, ofLayout(Base.getType()));
  for (const FieldDecl *Field : Record.fields())
    Found = std::max(Found, ofField(*Field));
  return Found;
}

Variation Builds::ofTraits(QualType Type) {
  while (Type->isPointerOrReferenceType())
    Type = Type->getPointeeType();
  Type = Src.context().getBaseElementType(Type);
  const TagDecl *Tag = Type->getAsTagDecl();
  if (!Tag || !(Tag = Tag->getDefinition()) || Tag->isDependentContext())
    return None;
  return remember(Question::Traits, Tag, [&] {
    Walker Parts(*this);
    const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
    for (QualType Each :
         Class ? typeArgumentsOf(*Class) : SmallVector<QualType>())
      Parts.add(ofTraits(Each));
    if (isFromToolchain(*Tag))
      return Parts.Result;
    Parts.add(ofLayout(Src.context().getCanonicalTagType(Tag)));
    if (Class)
      for (const CXXBaseSpecifier &Base : Class->bases())
        Parts.add(ofTraits(Base.getType()));
    for (const Decl *Member : Tag->decls())
      if (const auto *Named = dyn_cast<TypeDecl>(Member);
          Named && !Named->isImplicit()) {
        const QualType Inner = Src.context().getTypeDeclType(Named);
        Parts.add(std::max(ofType(Inner), ofTraits(Inner)));
      } else if (isa<VarDecl, EnumConstantDecl>(Member) ||
                 (isa<FunctionDecl>(Member) && !Member->isImplicit() &&
                  cast<FunctionDecl>(Member)->isConstexpr())) {
        Parts.add(ofValueOf(*cast<ValueDecl>(Member)));
      }
    return std::min(Values, Parts.Result);
  });
}

} // namespace cuda_vectorize
