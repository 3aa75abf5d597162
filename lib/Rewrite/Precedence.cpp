// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Goes by the text alone, since that may be pieced together.

#include "Precedence.h"
#include "cuda-vectorize/Support/RawText.h"

using namespace clang;

namespace cuda_vectorize {

/// Without comments and what literals hold, and with `^` for an operator that
/// is spelled as a word.
static std::string outlineOf(const std::string &Text) {
  std::string Outline;
  const char *End = nullptr;
  for (const Word &Each : lexWords(Text)) {
    if (End && End != Each.Text.begin())
      Outline += ' ';
    End = Each.Text.end();
    const bool IsOperator = llvm::is_contained(
        {"and", "or", "not", "xor", "bitand", "bitor", "compl", "not_eq"},
        Each.Text);
    Outline += IsOperator ? "^" : tok::isLiteral(Each.Kind) ? "0" : Each.Text;
  }
  return Outline;
}

bool bindsTightly(const std::string &Written, bool OfAnything) {
  const std::string Outline = outlineOf(Written);
  const StringRef Text = Outline;
  int Depth = 0;
  for (size_t K = 0; K != Text.size(); ++K) {
    char C = Text[K];
    Depth += (C == '(' || C == '[') - (C == ')' || C == ']');
    // `(float *)(p)` is a cast, and binds less tightly than a subscript.
    if (OfAnything && Depth == 0 && C == ')' && Text.starts_with("(") &&
        K + 1 != Text.size() && !StringRef("[.-").contains(Text[K + 1]))
      return false;
    if (Text.substr(K).starts_with("->"))
      ++K;
    else if (Depth == 0 && (StringRef("+-<>&|^?=,!").contains(C) ||
                            (OfAnything && StringRef("*/% ~").contains(C))))
      return false;
  }
  return true;
}

std::string parenthesized(const std::string &Text, bool OfAnything) {
  return bindsTightly(Text, OfAnything) ? Text : "(" + Text + ")";
}

} // namespace cuda_vectorize
