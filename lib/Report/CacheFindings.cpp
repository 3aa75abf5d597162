// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Fits hints in with the other fixes, and words them.

#include "cuda-vectorize/Report/CacheFindings.h"
#include "cuda-vectorize/Rewrite/Spelling.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cuda_vectorize {

static Span extentOf(const LoneAccess &Access) {
  return {Access.Object.Begin, Access.Stored.value_or(Access.Object).End};
}

static Region regionOf(const LoneAccess &Access, const CachePolicy &Policy) {
  Operand Element{.Kind = Shape::Record,
                  .Policy = &Policy,
                  .Text = {.Uses = {{.Handle = Access.Object}}}};
  return {.Kind = Region::Form::Copy,
          .Extent = extentOf(Access),
          .Operands = {std::move(Element)},
          .Text = {.Stored = Access.Stored}};
}

/// Whether the plan replaces, moves or deletes the access.
static bool rewrites(const Plan &P, Span Object) {
  auto Covers = [&](Span Text) { return Text.contains(Object); };
  auto Names = [&](const Operand &Op) {
    return llvm::any_of(Op.Text.Uses, [&](const Use &U) {
      return Covers(U.Handle) || U.Handle.Begin == Object.Begin;
    });
  };
  return llvm::any_of(
             P.Cleanups,
             [&](const Cleanup &Each) { return Covers(Each.Where); }) ||
         llvm::any_of(P.Regions, [&](const Region &R) {
           return llvm::any_of(R.Operands, Names) ||
                  (R.Loop && (Covers(R.Text.Loop.Header) ||
                              llvm::any_of(R.Text.Loop.Moved,
                                           [&](const MovedDeclaration &Each) {
                                             return Covers(Each.Text);
                                           })));
         });
}

/// Two fixes must not both insert at one offset.
static bool interlock(Span A, Span B) {
  return A.contains(B) || A.End == B.End;
}

KernelHints::KernelHints(const FunctionPlans &Kernel,
                         const WholeProgram &Program)
    : Kernel(Kernel), Program(Program) {
  if (!Kernel.IsOffLimits)
    Hints = chooseHints(Kernel.CacheUses, Program.Facts, Program.Features,
                        Program.Opts);
  for (const Hint &Owner : Hints)
    for (const LoneAccess &Access : Owner.Array.Accesses)
      if (Owner.Policy && canSpell(Owner, Access))
        Remaining.push_back({&Owner, Access});
}

bool KernelHints::canSpell(const Hint &Owner, const LoneAccess &Access) const {
  // A line that goes early is fetched again for the rest of its bytes.
  if (Owner.Id == Check::Streaming && !Access.FillsLines)
    return false;
  return Program.Opts.Spelling == Style::Helper ||
         (Access.Stored ? Access.HasStoreIntrinsic : Access.HasLoadIntrinsic);
}

Note KernelHints::describe(const Hint &Owner) const {
  const CachedArray &Array = Owner.Array;
  return {{Kernel.Where.File, Array.Offset},
          formatv("'{0}' is {1}", Array.Name,
                  cuda_vectorize::describe(Array.Kind))};
}

void KernelHints::credit(const Hint &Owner, Finding &Fix) {
  Note Why = describe(Owner);
  Why.Message += "; " + Owner.Reason.Message;
  Applied.insert(&Owner);
  if (Fix.Message.empty()) {
    Fix.Where = Why.Where;
    Fix.Message = Why.Message;
  } else if (Fix.Message != Why.Message &&
             !llvm::is_contained(Fix.Notes, Why)) {
    Fix.Notes.push_back(Why);
  }
}

void KernelHints::mergeInto(Plan &P, Finding &Fix) {
  // A hint in a shared loop would move its access where the guard fails, too.
  bool UsesHelpers = Program.Opts.Spelling == Style::Helper &&
                     P.Id != Check::BlockLoop &&
                     P.Regions.front().Kind != Region::Form::Probed;
  std::set<llvm::StringRef> Operators;
  for (Region &R : P.Regions)
    for (Operand &Op : R.Operands) {
      auto Owner = llvm::find_if(Hints, [&](const Hint &Each) {
        return Each.Policy &&
               Each.Array.Sites.contains(Op.Text.Uses.front().Handle.Begin);
      });
      bool IsHinted = UsesHelpers && Owner != Hints.end();
      Operators.insert(IsHinted ? Owner->Policy->Operator : "");
      if (!IsHinted)
        continue;
      Op.Policy = Owner->Policy;
      credit(*Owner, Fix);
    }
  if (Operators.size() == 1)
    Fix.Promised.CacheOperator = *Operators.begin();

  llvm::erase_if(Remaining, [&](const Pending &Each) {
    return rewrites(P, Each.Access.Object);
  });
  Span Extent = P.extent();
  std::vector<Pending> Outside;
  for (const Pending &Each : Remaining) {
    if (!interlock(Extent, extentOf(Each.Access))) {
      Outside.push_back(Each);
    } else if (UsesHelpers) {
      P.Regions.push_back(regionOf(Each.Access, *Each.Owner->Policy));
      credit(*Each.Owner, Fix);
    }
  }
  Remaining = std::move(Outside);
}

void KernelHints::addFix(Check Id, llvm::ArrayRef<Pending> Accesses,
                         std::vector<Finding> &Findings) {
  if (Accesses.empty())
    return;
  bool IsStreaming = Id == Check::Streaming;
  Finding Fix{
      .Id = Id,
      .Function = Kernel.Name,
      .Basis = IsStreaming ? Safety::NotApplicable : Safety::Proved,
      .Gain = IsStreaming ? StreamingGain : 1,
      .FixTitle = IsStreaming ? "Stream what is touched once"
                              : "Load through the read-only path",
      .UsesHeader = Program.Opts.Spelling == Style::Helper,
      .Promised = {.Kernels = {Kernel.Kernels.begin(), Kernel.Kernels.end()},
                   .CacheOperator =
                       (IsStreaming ? Streaming : ReadOnly).Operator.str()}};
  Plan Calls;
  for (const Pending &Each : Accesses) {
    Calls.Regions.push_back(regionOf(Each.Access, *Each.Owner->Policy));
    credit(*Each.Owner, Fix);
  }
  SourceFile File{Kernel.Where.File, Program.Sources.at(Kernel.Where.File)};
  Fix.Edits = Fix.UsesHeader ? spellWithHelpers(Calls, File)
                             : spellWithIntrinsics(Calls, File);
  if (Fix.UsesHeader && Kernel.IncludeAt)
    Fix.IncludeAt.push_back({Kernel.Where.File, *Kernel.IncludeAt});
  Findings.push_back(std::move(Fix));
}

Finding KernelHints::explain(const Hint &Owner) const {
  auto [Where, Message] = describe(Owner);
  Finding Remark{.Id = Owner.Id,
                 .Level = Finding::Kind::Remark,
                 .Where = Where,
                 .Function = Kernel.Name,
                 .Message = Message};
  Note Why = Owner.Reason;
  if (Owner.Policy)
    Why.Message = Program.Opts.Spelling == Style::Cast
                      ? "-style=cast hints only single elements of built-in "
                        "types, outside other fixes"
                      : "no access to it is a whole load or store in the "
                        "kernel's own text";
  if (Why.Where.File.empty())
    Why.Where = Where;
  if (!Why.Message.empty())
    Remark.Notes.push_back(std::move(Why));
  return Remark;
}

void KernelHints::adviseOnTextures(std::vector<Finding> &Findings) const {
  if (Kernel.CacheUses.empty() || Program.Features.HasConvertingTexture)
    return;
  for (const auto &Texture : Kernel.CacheUses.begin()->StreamedTextures)
    if (!(Texture.CanFilter && Program.Features.HasFilteringTexture) &&
        llvm::all_of(Kernel.CacheUses, [&](const CacheUse &Variant) {
          return llvm::is_contained(Variant.StreamedTextures, Texture);
        }))
      Findings.push_back(
          {.Id = Check::Texture,
           .Where = {Kernel.Where.File, Texture.Offset},
           .Function = Kernel.Name,
           .Message = formatv("texture '{0}' is read once and coalesced, so a "
                              "plain wide load will do",
                              Texture.Name)});
}

void KernelHints::finish(std::vector<Finding> &Findings) {
  auto IsStreamed = [](const Pending &Each) {
    return Each.Owner->Id == Check::Streaming;
  };
  auto Middle =
      std::stable_partition(Remaining.begin(), Remaining.end(), IsStreamed);
  std::set<unsigned> Ends;
  for (const Pending &Each : llvm::make_range(Remaining.begin(), Middle))
    Ends.insert(extentOf(Each.Access).End);
  // A read-only load that ends where a streaming store does goes with that.
  Middle =
      std::stable_partition(Middle, Remaining.end(), [&](const Pending &Each) {
        return Ends.contains(Each.Access.Object.End);
      });
  llvm::ArrayRef<Pending> All = Remaining;
  addFix(Check::Streaming, All.take_front(Middle - Remaining.begin()),
         Findings);
  addFix(Check::ReadOnly, All.drop_front(Middle - Remaining.begin()), Findings);

  if (Program.Opts.enables(Check::Texture))
    adviseOnTextures(Findings);
  // Either check needs the class of every array.
  for (const Hint &Owner : Hints)
    for (Check Id : {Owner.Id, Check::Streaming, Check::ReadOnly})
      if (Program.Opts.Explain && !Applied.contains(&Owner) &&
          Program.Opts.enables(Id)) {
        Findings.emplace_back(explain(Owner)).Id = Id;
        break;
      }
}

} // namespace cuda_vectorize
