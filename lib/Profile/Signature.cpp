// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Nsight Compute writes `<unnamed>`, `(bool)1` or `1`, `const char *` and `T1`
/// where LLVM writes `(anonymous namespace)`, `true`, `char const*` and the
/// type.

#include "Signature.h"
#include "cuda-vectorize/Verify/Compare.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_vectorize {

using Words = Signature::Words;

/// Splits at a separator that no bracket encloses.
static SmallVector<StringRef> splitOutside(StringRef Text,
                                           StringRef Separator) {
  SmallVector<StringRef> Parts;
  size_t Begin = 0;
  int Depth = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    Depth += StringRef("<([{").contains(Text[At]);
    Depth -= StringRef(">)]}").contains(Text[At]);
    if (Depth == 0 && At >= Begin && Text.substr(At).starts_with(Separator)) {
      Parts.push_back(Text.slice(Begin, At).trim());
      Begin = At + Separator.size();
    }
  }
  if (!Text.trim().empty())
    Parts.push_back(Text.substr(Begin).trim());
  return Parts;
}

/// Takes a bracketed list off the end of the text.
static std::optional<StringRef> takeList(StringRef &Text, char Open,
                                         char Close) {
  int Depth = 0;
  for (size_t At = Text.ends_with(StringRef(&Close, 1)) ? Text.size() : 0;
       At-- != 0;) {
    Depth += (Text[At] == Close) - (Text[At] == Open);
    if (Depth == 0) {
      const StringRef List = Text.slice(At + 1, Text.size() - 1);
      Text = Text.take_front(At).rtrim();
      return List;
    }
  }
  return std::nullopt;
}

static std::string without(const Regex &Pattern, std::string Text,
                           StringRef Kept = "") {
  while (Pattern.match(Text))
    Text = Pattern.sub(Kept, Text);
  return Text;
}

static Words wordsOf(StringRef Spelled) {
  // Lambdas, functions, and a template's parameters and what is made of them.
  static const Regex Unspellable("lambda|__nv_|[$&{]|[.][.][.]|[(][*]|(^|[^A-"
                                 "Za-z0-9_])T[0-9]+($|[^A-Za-z0-9_])");
  static const Regex Scope("[A-Za-z0-9_]+::"),
      Cast("[(][A-Za-z0-9_ ]+[)] *(-?[0-9])");
  std::string Text = without(Cast, without(Scope, Spelled.str()), "\\1");
  Words All;
  if (!Unspellable.match(without(Regex("__nv_(bfloat|fp)"), Text)))
    for (StringRef Rest = Text; !(Rest = Rest.ltrim()).empty();) {
      StringRef Word =
          Rest.take_while([](char C) { return isAlnum(C) || C == '_'; });
      if (Word.empty())
        Word = Rest.take_front();
      Rest = Rest.drop_front(Word.size());
      if (isDigit(Word.front()))
        Word = Word.rtrim("uUlL");
      // A `size_t` is `long` on Linux, and `long long` on Windows.
      if (Word == "long" && !All.empty() && All.back() == Word)
        continue;
      if (Word != "__restrict__" && Word != "restrict")
        All.emplace_back(Word == "true" ? "1" : Word == "false" ? "0" : Word);
    }
  // A qualifier may stand on either side of its type.
  std::stable_partition(All.begin(), All.end(), [](StringRef Word) {
    return Word == "const" || Word == "volatile";
  });
  return All;
}

static std::optional<std::vector<Words>>
readList(std::optional<StringRef> List) {
  if (!List)
    return std::nullopt;
  std::vector<Words> Items;
  for (StringRef Item : splitOutside(*List == "void" ? "" : *List, ","))
    Items.push_back(wordsOf(Item));
  return Items;
}

Signature::Signature(StringRef Spelled) {
  static const Regex Unnamed("([(]anonymous namespace[)]|<?unnamed>|"
                             "(_GLOBAL__N_|_INTERNAL_)[A-Za-z0-9_]*)::|"
                             "[[]abi:[A-Za-z0-9_]*[]]");
  const bool IsMangled =
      Spelled.starts_with("_Z") || Spelled.starts_with("__nv_static_");
  const std::string Plain =
      without(Unnamed, IsMangled ? KernelName(Spelled).signature()
                                 : withoutChunked(Spelled.str()));
  StringRef Text = StringRef(Plain).trim();
  Text.consume_front("void ");
  Parameters = readList(takeList(Text, '(', ')'));
  Arguments = readList(takeList(Text, '<', '>'));
  for (StringRef Part : splitOutside(Text, "::"))
    Scopes.emplace_back(Part);
  if (!Scopes.empty()) {
    Name = Scopes.back();
    Scopes.pop_back();
  }
  // Widening adds this one.
  if (Parameters && !Parameters->empty() && Parameters->back() == Words{"Grid"})
    Parameters->pop_back();
}

static bool agree(const std::optional<std::vector<Words>> &A,
                  const std::optional<std::vector<Words>> &B) {
  return !A || !B || llvm::equal(*A, *B, [](const Words &X, const Words &Y) {
    return X.empty() || Y.empty() || X == Y;
  });
}

Fit fitOf(const Signature &Profiled, const Signature &Own) {
  // Inline namespaces may be missing too.
  ArrayRef<std::string> Unmatched = Profiled.Scopes;
  for (const std::string &Scope : Own.Scopes)
    if (!Unmatched.empty() && Unmatched.front() == Scope)
      Unmatched = Unmatched.drop_front();
  if (Profiled.Name != Own.Name || !Unmatched.empty() ||
      ((Profiled.Parameters || Profiled.Arguments) &&
       Profiled.Arguments.has_value() != Own.Arguments.has_value()))
    return Fit::None;
  const bool TakesSame = agree(Profiled.Parameters, Own.Parameters);
  if (!TakesSame || !agree(Profiled.Arguments, Own.Arguments))
    return Own.Arguments ? Fit::OtherArguments : Fit::None;
  // A bare name says nothing of namespaces.
  return Profiled.Parameters && Profiled.Scopes == Own.Scopes
             ? Fit::Exact
             : Fit::FewerScopes;
}

} // namespace cuda_vectorize
