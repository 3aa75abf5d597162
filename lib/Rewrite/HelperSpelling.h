// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the spellings of the helpers' calls share.

#ifndef CUDA_VECTORIZE_LIB_REWRITE_HELPERSPELLING_H
#define CUDA_VECTORIZE_LIB_REWRITE_HELPERSPELLING_H

#include "Editor.h"

namespace cuda_vectorize {

/// `cuvec::if_numbers<T>()`, if the region needs it.
Lines guardOnTypes(const Region &R);
/// Appends `Opening Items Closing`, broken between items where it is too long.
void appendList(Lines &Out, const std::string &Opening, const Lines &Items,
                llvm::StringRef Closing, size_t Room,
                const std::string &Hanging);
/// Makes a loop's or a kernel's body that of the lambda which `Head` opens.
/// `Moved` is the text of the declarations that move into it.
void placeBody(Editor &E, const Region &R, Lines Head, const Lines &Moved);
/// `cuvec::in_block()` and its like.
std::string spellTeam(const Region &R);
void spellProbed(Editor &E, const Region &R);
void spellChunked(Editor &E, const Region &R);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REWRITE_HELPERSPELLING_H
