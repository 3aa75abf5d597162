// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells cache hints as intrinsics, and `asm` statements as calls.

#include "Editor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cuda_vectorize {

std::vector<Edit> spellWithIntrinsics(const Plan &P, SourceFile File) {
  Editor E(File);
  for (const Region &R : P.Regions) {
    const CachePolicy &Policy =
        R.Operands.front().Policy == &ReadOnly ? ReadOnly : Streaming;
    replaceWithCall(
        E, R, R.Text.Stored ? Policy.StoreIntrinsic : Policy.LoadIntrinsic);
  }
  return E.finish();
}

static std::string optionsOf(const AsmAccess &Access) {
  Lines Options;
  if (!Access.Policy->Name.empty())
    Options.push_back(("cuvec::" + Access.Policy->Name).str());
  if (Access.IsOverAligned)
    Options.emplace_back("cuvec::aligned");
  return llvm::join(Options, " | ");
}

static std::string spellSingle(const AsmAccess &Access, Style Spelling) {
  std::string Options = optionsOf(Access), Function;
  if (Spelling == Style::Cast)
    Function = Access.IsLoad ? Access.Policy->LoadIntrinsic
                             : Access.Policy->StoreIntrinsic;
  else
    Function = (Access.IsLoad ? "cuvec::load" : "cuvec::store") +
               (Options.empty() ? "" : "<" + Options + ">");
  return formatv(Access.IsLoad ? "{2} = {0}({1});" : "{0}({1}, {2});", Function,
                 Access.Pointer, Access.Values.front());
}

static Lines spellPack(const AsmAccess &Access) {
  const std::string &Pack = Access.Temporary, Options = optionsOf(Access);
  size_t Count = Access.Values.size();
  Lines Statements{Access.IsLoad
                       ? formatv("auto {0} = cuvec::load<{1}, {2}>({3});", Pack,
                                 Count, Options, Access.Pointer)
                             .str()
                       : formatv("cuvec::Pack<{0}, {1}> {2};",
                                 Access.ElementType, Count, Pack)
                             .str()};
  for (const auto &[Lane, Value] : llvm::enumerate(Access.Values))
    Statements.push_back(
        formatv(Access.IsLoad ? "{2} = {0}[{1}];" : "{0}[{1}] = {2};", Pack,
                Lane, Value));
  if (!Access.IsLoad)
    Statements.push_back(formatv("cuvec::store_pack<{0}>({1}, {2});", Options,
                                 Access.Pointer, Pack));
  return Statements;
}

std::vector<Edit> spellAsm(const AsmAccess &Access, SourceFile File,
                           Style Spelling) {
  Editor E(File);
  if (Access.Values.size() == 1)
    E.replace(Access.Statement, spellSingle(Access, Spelling));
  else
    E.replaceWithBlock(Access.Statement, spellPack(Access));
  return E.finish();
}

} // namespace cuda_vectorize
