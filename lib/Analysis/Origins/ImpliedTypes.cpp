// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Code that was not compiled can use a type without naming it, by way of an
/// alias or a template. That may make instantiations which no unit has.

#include "Collectors.h"
#include "cuda-vectorize/Analysis/Builds.h"

using namespace clang;

namespace cuda_vectorize::flow {
namespace {

class NameFinder : public ProjectVisitor {
public:
  explicit NameFinder(const Source &Src) : ProjectVisitor(Src) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = false;
  }

  bool VisitNamedDecl(const NamedDecl *Named) override {
    const bool IsOutOfLineMember = Named->isTemplated() &&
                                   Named->isOutOfLine() &&
                                   isa<CXXRecordDecl>(Named->getDeclContext());
    if (Named->getIdentifier() && isa<TagDecl>(Named))
      Names.insert(Named->getName());
    if (IsOutOfLineMember)
      add(*cast<NamedDecl>(Named->getDeclContext()), *Named);
    else if (isa<TypedefNameDecl, RedeclarableTemplateDecl,
                 ClassTemplatePartialSpecializationDecl>(Named))
      add(*Named, *Named);
    return true;
  }

  /// Of the project's types and templates.
  llvm::StringSet<> Names;
  /// What a name brings to life, and the declaration of that name.
  std::vector<std::pair<const Decl *, const NamedDecl *>> Texts;

private:
  void add(const NamedDecl &Trigger, const Decl &Text) {
    if (!Trigger.getIdentifier())
      return;
    Names.insert(Trigger.getName());
    Texts.emplace_back(&Text, &Trigger);
  }
};

} // namespace

void collectImpliedTypes(Slots &Unit) {
  NameFinder Found(Unit.Src);
  Found.TraverseAST(Unit.Src.context());
  for (const auto &[Text, Trigger] : Found.Texts) {
    const Term Implied = mentionOf(Trigger->getName(), Facet::Implied);
    Unit.Flows.add(Implied.Number, mentionOf(Trigger->getName(), Facet::Named));
    Unit.Flows.add(Implied.Number, Unit.foreignUseOf(*Trigger));
    const llvm::StringSet<> Words = Unit.Src.buildsAt(Text->getLocation())
                                        .wordsBehind(Text->getSourceRange());
    for (StringRef Each : Words.keys())
      if (Found.Names.contains(Each))
        Unit.Flows.add(mentionOf(Each, Facet::Implied).Number, Implied);
  }
}

} // namespace cuda_vectorize::flow
