// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The slow headers that most of the library includes.

#ifndef CUDA_VECTORIZE_LIB_SUPPORT_PRECOMPILED_H
#define CUDA_VECTORIZE_LIB_SUPPORT_PRECOMPILED_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <set>

#endif // CUDA_VECTORIZE_LIB_SUPPORT_PRECOMPILED_H
