// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The table of library functions. A name counts only in the library's headers,
/// and only with the kinds of parameter that the library gives it.

#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

/// A regular expression that must match a whole name. It remembers its answers,
/// since the same few names come again and again.
class NamePattern {
public:
  explicit NamePattern(const Twine &Text) : Whole(("^(" + Text + ")$").str()) {}

  bool matches(StringRef Name) {
    auto [Known, IsNew] = Answers.try_emplace(Name);
    return IsNew ? Known->second = Whole.match(Name) : Known->second;
  }

private:
  llvm::Regex Whole;
  llvm::StringMap<bool> Answers;
};

} // namespace

static constexpr StringRef Vectors =
    "(u?(char|short|int|long|longlong)|float|double)[1-4](_16a|_32a)?|"
    "(__)?(half|nv_half|(nv|hip)_bfloat16)2?(_raw)?|__nv_fp[468][a-z0-9_]*|"
    "cu(Float|Double)?Complex|dim3";

bool namesLibraryValue(StringRef Word) {
  thread_local NamePattern Names(
      "bool|char|short|int|long|signed|unsigned|float|double|"
      "u(char|short|int|long)|s?size_t|ptrdiff_t|"
      "u?int((_least|_fast)?[0-9]+|ptr|max)_t|" +
      Vectors);
  return Names.matches(Word);
}

bool namesArithmetic(StringRef Word) {
  thread_local NamePattern Names(
      "(__|__nv_|__builtin_|h2?)?(a?(sin|cos|tan)h?|atan2|sincos|"
      "(sin|cos|sincos)pi|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|powi?|r?sqrt|"
      "r?cbrt|r?hypot|r?norm[34]d|erf(c|cx|inv|cinv)?|normcdf(inv)?|[lt]gamma|"
      "[jy][01n]|cyl_bessel_i[01]|ceil|floor|trunc|l{0,2}r(ound|int)|"
      "nearbyint|fmod|remainder|remquo|modf|frexp|ldexp|scalbl?n|nextafter|"
      "copysign|fdim|fma|(f|l|ll)?abs|fdivide|saturate|rcp|signbit|"
      "is(nan|inf|finite|normal)|finite|(f|u|ll|ull)?(min|max)|clamp|real|imag|"
      "conj|norm|arg|polar|proj)[fl]?|"
      "__[fd](add|sub|mul|div|ma|maf|maf_ieee|rcp|r?sqrt)_r[nzud]|"
      "__[a-z0-9]+(2|_as_)[a-z0-9]+(_r[nzud])?|__nv_cvt_[a-z0-9_]+|"
      "__h(add|sub|mul|div|fma|cmadd|neg|abs|min|max|isnan|isinf|"
      "b?(eq|ne|lt|le|gt|ge)u?)2?(_[a-z]+)?|__h2div|"
      "__(builtin_)?(u?mul(24|hi|64hi)|popc(ount)?|c[lt]z|ffs|fns|brev|"
      "byte_perm|u?sad|u?r?hadd|funnelshift_[lr]c?|dp4a|dp2a_(lo|hi))(ll)?|"
      "__v(abs|add|sub|avg|hadd|cmp|set|min|max|neg|sad)[a-z]*[24]|"
      "cuC(add|sub|mul|div|fma|abs|real|imag|onj)f?|"
      "cuComplex(FloatToDouble|DoubleToFloat)|make_(" +
      Vectors + "|bfloat162)");
  return Names.matches(Word);
}

static StringRef nameOf(const NamedDecl &Decl) {
  const auto *Tag = dyn_cast<TagDecl>(&Decl);
  if (const TypedefNameDecl *Alias =
          Tag ? Tag->getTypedefNameForAnonDecl() : nullptr)
    return Alias->getName();
  return Decl.getIdentifier() ? Decl.getName() : "";
}

static bool isInSystemHeader(const NamedDecl &Decl) {
  // A builtin is declared where it is first used.
  const auto *Function = dyn_cast<FunctionDecl>(&Decl);
  return (Function && Decl.isImplicit() && Function->getBuiltinID() != 0) ||
         Decl.getASTContext().getSourceManager().isInSystemHeader(
             Decl.getLocation());
}

static bool isInLibraryNamespace(const NamedDecl &Decl) {
  return llvm::any_of(
      ArrayRef<StringRef>{"std", "__gnu_cxx", "cuda", "thrust", "cub",
                          "cooperative_groups"},
      [&](StringRef Name) { return isInNamespace(&Decl, Name); });
}

static bool isGlobal(const NamedDecl &Decl) {
  return Decl.getDeclContext()->getRedeclContext()->isTranslationUnit();
}

/// PyTorch's short floats, which `cuvec.cuh` knows by the same member.
static bool isTorchNumber(const NamedDecl &Decl) {
  const auto *Record = dyn_cast<CXXRecordDecl>(&Decl);
  Record = Record ? Record->getDefinition() : nullptr;
  return Record && isInNamespace(Record, "c10") && !Record->isDependentType() &&
         !Record->isInvalidDecl() && Record->isTriviallyCopyable() &&
         !Record->lookup(&Decl.getASTContext().Idents.get("from_bits_t"))
              .empty();
}

static SmallString<128> pathOf(const Decl &Declared) {
  const SourceManager &SM = Declared.getASTContext().getSourceManager();
  SmallString<128> Path(SM.getFilename(SM.getFileLoc(Declared.getLocation())));
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path;
}

// Projects copy glm into their tree, and add to its namespace.
bool isFromGlm(const NamedDecl &Decl) {
  if (!isInNamespace(&Decl, "glm"))
    return false;
  const DeclContext *Space = Decl.getDeclContext();
  while (!Space->getParent()->getRedeclContext()->isTranslationUnit())
    Space = Space->getParent();
  const auto *Vector = Space->lookup(&Decl.getASTContext().Idents.get("vec"))
                           .find_first<ClassTemplateDecl>();
  const SmallString<128> Anchor =
      Vector ? pathOf(*Vector->getCanonicalDecl()) : SmallString<128>();
  StringRef Folder = Anchor;
  return Folder.consume_back("detail/qualifier.hpp") && !Folder.empty() &&
         pathOf(Decl).starts_with(Folder);
}

static bool isGlmValue(const RecordDecl &Record) {
  const auto *Generic = dyn_cast<ClassTemplateSpecializationDecl>(&Record);
  return Generic && llvm::is_contained({"vec", "mat", "qua"}, nameOf(Record)) &&
         isFromGlm(Record) &&
         llvm::all_of(Generic->getTemplateArgs().asArray(),
                      [](const TemplateArgument &Each) {
                        return Each.getKind() != TemplateArgument::Type ||
                               isNumber(Each.getAsType());
                      });
}

bool isNumber(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record ? isInSystemHeader(*Record) &&
                      (llvm::is_contained({"__half", "__nv_bfloat16"},
                                          nameOf(*Record)) ||
                       isTorchNumber(*Record))
                : isa<BuiltinType>(Type.getCanonicalType()) &&
                      Type->isArithmeticType();
}

bool isShortPair(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record && isInSystemHeader(*Record) && isGlobal(*Record) &&
         llvm::is_contained({"__half2", "__nv_bfloat162"}, nameOf(*Record));
}

bool isLibraryValue(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (Record && isGlmValue(*Record))
    return true;
  if (!Record || !isInSystemHeader(*Record))
    return isNumber(Type) || Type->isAnyComplexType();
  if (const auto *Generic = dyn_cast<ClassTemplateSpecializationDecl>(Record))
    return isInLibraryNamespace(*Record) &&
           llvm::is_contained({"complex", "numeric_limits", "KeyValuePair"},
                              nameOf(*Record)) &&
           llvm::all_of(Generic->getTemplateArgs().asArray(),
                        [](const TemplateArgument &Each) {
                          return isNumber(Each.getAsType());
                        });
  return isGlobal(*Record) ? namesLibraryValue(nameOf(*Record))
                           : isTorchNumber(*Record);
}

static bool isArithmetic(const FunctionDecl &Function) {
  // A pointer may lead to any number of elements, except in these.
  thread_local NamePattern HasResultPointer(".*(sincos|frexp|modf|remquo).*");
  StringRef Name = nameOf(Function);
  auto IsOperand = [&](const ParmVarDecl *Parameter) {
    QualType Type = Parameter->getType().getNonReferenceType();
    return Type->isEnumeralType() ||
           isLibraryValue(Type->isPointerType() &&
                                  HasResultPointer.matches(Name)
                              ? Type->getPointeeType()
                              : Type);
  };
  if (Function.isVariadic() || !llvm::all_of(Function.parameters(), IsOperand))
    return false;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    return isLibraryValue(
        Function.getASTContext().getCanonicalTagType(Method->getParent()));
  return Function.isOverloadedOperator() || namesArithmetic(Name);
}

/// The name of a library's class, or nothing.
static StringRef libraryClassOf(const TemplateArgument &Argument) {
  const RecordDecl *Record = Argument.getKind() == TemplateArgument::Type
                                 ? Argument.getAsType()->getAsRecordDecl()
                                 : nullptr;
  return Record && isInSystemHeader(*Record) && isInLibraryNamespace(*Record)
             ? nameOf(*Record)
             : "";
}

/// Of a member of an `mdspan` whose policies are the library's own.
static LibraryRole roleInView(const FunctionDecl &Function) {
  using enum LibraryRole;
  const auto *View =
      dyn_cast<ClassTemplateSpecializationDecl>(Function.getDeclContext());
  if (!View || nameOf(*View) != "mdspan" ||
      View->getTemplateArgs().size() != 4 ||
      libraryClassOf(View->getTemplateArgs()[3]) != "default_accessor" ||
      !llvm::all_of(Function.parameters(), [](const ParmVarDecl *Each) {
        return Each->getType()->isIntegerType();
      }))
    return Unknown;
  const StringRef Layout = libraryClassOf(View->getTemplateArgs()[2]);
  if (!llvm::is_contained({"layout_left", "layout_right", "layout_stride"},
                          Layout))
    return Unknown;
  if (llvm::is_contained({OO_Call, OO_Subscript},
                         Function.getOverloadedOperator()) &&
      !Function.param_empty())
    return Layout == "layout_left" ? ElementOfColumns : ElementOfRows;
  return llvm::is_contained({"extent", "size", "stride"}, nameOf(Function))
             ? ShapeOfView
             : Unknown;
}

/// Whatever of glm's takes and gives only values is arithmetic.
static LibraryRole roleInGlm(const FunctionDecl &Function) {
  using enum LibraryRole;
  thread_local NamePattern Gathers("make_(vec[24]|mat[24](x[24])?|quat)");
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const QualType Result = Function.getReturnType().getNonReferenceType();
  auto IsValue = [](const ParmVarDecl *Each) {
    return isLibraryValue(Each->getType().getNonReferenceType());
  };
  if ((Method && !isGlmValue(*Method->getParent())) ||
      !(Result->isVoidType() || isLibraryValue(Result)))
    return Unknown;
  if (Function.getOverloadedOperator() == OO_Subscript)
    return Component;
  if (Gathers.matches(nameOf(Function)) &&
      Function.getParamDecl(0)->getType()->isPointerType())
    return Gather;
  return llvm::all_of(Function.parameters(), IsValue) &&
                 !nameOf(Function).ends_with("Rand")
             ? Arithmetic
             : Unknown;
}

LibraryRole roleOf(const FunctionDecl &Function) {
  using enum LibraryRole;
  thread_local std::pair<LibraryRole, NamePattern> Table[] = {
      {Identity, NamePattern("__builtin_expect")},
      {CopyBytes, NamePattern("(__builtin_)?memcpy")},
      {AssumeAligned, NamePattern("__builtin_assume_aligned")},
      {CachedLoad, NamePattern("__ld(g|ca|cg|cs|lu)")},
      {CachedStore, NamePattern("__st(wb|cg|cs|wt)")},
      {TextureFetch,
       NamePattern("tex([123]D|Cubemap)(fetch|gather|Layered)?(Lod|Grad)?")},
      {Barrier, NamePattern("sync|.*(sync(threads|warp)|barrier|fence|membar|"
                            "DependencySync).*")},
      {Accumulation,
       NamePattern("atomic(Add|Sub|Min|Max|And|Or|Xor)(_block|_system)?")},
      {Atomic, NamePattern(".*[aA]tom.*")},
      {Warp, NamePattern(".*(shfl|ballot|vote|match_|reduce_|activemask).*|"
                         "(__)?(all|any|uni)(_sync)?")}};
  const DeclContext *Owner = Function.getDeclContext();
  if (isFromGlm(Function))
    return roleInGlm(Function);
  if (isInSystemHeader(Function) && isInNamespace(&Function, "c10"))
    return nameOf(Function) == "__ldg" ? CachedLoad
           : isArithmetic(Function) &&
                   (Owner->isRecord() || !Function.param_empty())
               ? Arithmetic
               : Unknown;
  if (!isInSystemHeader(Function) ||
      !(isInLibraryNamespace(Function) ||
        isGlobal(Owner->isRecord() ? *cast<NamedDecl>(Owner) : Function)))
    return Unknown;
  if (isArithmetic(Function) ||
      Function.getBuiltinID() == Builtin::BI__builtin_unreachable)
    return Arithmetic;
  if (const LibraryRole InView = roleInView(Function); InView != Unknown)
    return InView;
  StringRef Name = nameOf(Function);
  if (isInLibraryNamespace(Function) && (Name == "move" || Name == "forward") &&
      Function.getNumParams() == 1 && !Owner->isRecord())
    return Identity;
  if (isInNamespace(&Function, "cooperative_groups") && Owner->isRecord() &&
      Function.param_empty())
    if (LibraryRole Query =
            llvm::StringSwitch<LibraryRole>(Name)
                .Case("thread_rank", RankInGroup)
                .Case("meta_group_rank", RankOfGroup)
                .Cases({"size", "num_threads", "meta_group_size"}, SizeOfGroup)
                .Default(Unknown);
        Query != Unknown)
      return Query;
  if (isInNamespace(&Function, "cooperative_groups") && Name == "this_grid")
    return Arithmetic;
  for (auto &[Role, Names] : Table)
    if (Names.matches(Name) && (Role >= Barrier || isGlobal(Function)))
      return Role;
  return Unknown;
}

const FunctionDecl *wrappedLoadOf(const FunctionDecl &Function) {
  const FunctionDecl *Definition = Function.getDefinition();
  const auto *Body = dyn_cast_or_null<CompoundStmt>(
      Definition ? Definition->getBody() : nullptr);
  const auto *Return = Body && Body->size() == 1 && Function.getNumParams() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  const auto *Call =
      Return && Return->getRetValue()
          ? dyn_cast<CallExpr>(
                Return->getRetValue()->IgnoreUnlessSpelledInSource())
          : nullptr;
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && roleOf(*Callee) == LibraryRole::CachedLoad &&
                 !isa<CXXMethodDecl>(Function) &&
                 variableOf(Call->getArg(0)) == Definition->getParamDecl(0) &&
                 Function.getASTContext().hasSameUnqualifiedType(
                     Call->getType(), Function.getReturnType())
             ? Callee
             : nullptr;
}

bool isGroupReduction(const CallExpr &Call) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  auto IsOfGroups = [](const NamedDecl *Named) {
    return Named && isFromToolchain(*Named) &&
           isInNamespace(Named, "cooperative_groups");
  };
  return IsOfGroups(&Callee) && Call.isPRValue() && Call.getNumArgs() == 3 &&
         llvm::is_contained({"reduce", "inclusive_scan", "exclusive_scan"},
                            nameOf(Callee)) &&
         IsOfGroups(Call.getArg(2)->getType()->getAsRecordDecl());
}

bool isBlockBarrier(const FunctionDecl &Function) {
  const auto *Owner = dyn_cast<CXXRecordDecl>(Function.getDeclContext());
  return roleOf(Function) == LibraryRole::Barrier &&
         (Owner ? nameOf(*Owner) == "thread_block" && nameOf(Function) == "sync"
                : nameOf(Function).starts_with("__syncthreads"));
}

bool isCollective(const FunctionDecl &Function) {
  const auto *Owner = dyn_cast<CXXRecordDecl>(Function.getDeclContext());
  if (!isFromToolchain(Function))
    return false;
  if (isInNamespace(&Function, "cub"))
    return Owner && llvm::is_contained(
                        {"BlockReduce", "BlockScan", "WarpReduce", "WarpScan"},
                        nameOf(*Owner));
  return isInNamespace(&Function, "cooperative_groups") &&
         (Owner ||
          llvm::is_contained({"reduce", "inclusive_scan", "exclusive_scan",
                              "tiled_partition", "this_thread_block"},
                             nameOf(Function)));
}

bool isTrap(const FunctionDecl &Function) {
  return nameOf(Function) == "__trap" && isFromToolchain(Function);
}

bool isFromToolchain(const NamedDecl &Decl) {
  if (isFromGlm(Decl))
    return true;
  if (!isInSystemHeader(Decl))
    return false;
  if (const auto *Owner = dyn_cast<TagDecl>(Decl.getDeclContext()))
    return isFromToolchain(*Owner);
  const auto *Function = dyn_cast<FunctionDecl>(&Decl);
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&Decl))
    Function = Template->getTemplatedDecl();
  StringRef Name = nameOf(Decl);
  return isInLibraryNamespace(Decl) || Name.starts_with("_") ||
         isTorchNumber(Decl) ||
         (isGlobal(Decl) &&
          (namesLibraryValue(Name) || Name.starts_with("cuda") ||
           Name.starts_with("curand") ||
           llvm::is_contained({"malloc", "calloc"}, Name))) ||
         (Function && (roleOf(*Function) != LibraryRole::Unknown ||
                       (Function->isTemplated() && isGlobal(Decl) &&
                        namesArithmetic(Name))));
}

bool isInStdOrThrust(const Decl *Declaration) {
  return isInNamespace(Declaration, "std") ||
         isInNamespace(Declaration, "thrust");
}

/// Whether the toolkit or the language gives `Function` its meaning. Any other
/// library may have a `swap` or a `free` of its own.
static bool isStandard(const FunctionDecl &Function) {
  bool IsDeviceOverload =
      Function.hasAttr<CUDADeviceAttr>() && isGlobal(Function) &&
      llvm::is_contained({"memcpy", "memset"}, Function.getName());
  return Function.getBuiltinID() || Function.isExternC() || IsDeviceOverload ||
         isFromToolchain(Function);
}

bool editsLaunches(StringRef Name) {
  thread_local NamePattern Names(
      "(cuda|cu|hip)(.*Enumerate(Functions|Kernels)|Graph(Exec)?("
      "Node[GS]etParams|ChildGraphNodeSetParams|"
      "KernelNode([GS]etParam|SetGridDim|Update)).*)");
  return (Name.starts_with("cu") || Name.starts_with("hip")) &&
         Names.matches(Name);
}

PointerEffect effectOf(const FunctionDecl &Function) {
  using enum PointerEffect;
  if (!Function.getIdentifier() || Function.isCXXClassMember() ||
      !isStandard(Function))
    return Unknown;
  StringRef Name = Function.getName();
  Name.consume_front("__builtin_");
  // The per-thread default stream renames functions.
  Name.consume_back("_ptsz");
  Name.consume_back("_ptds");
  Name.consume_back("_v2");
  unsigned Parameters = Function.getNumParams();
  return llvm::StringSwitch<PointerEffect>(Name)
      .Cases({"cudaMalloc", "cudaMallocManaged", "cudaMallocAsync",
              "cudaMallocFromPoolAsync", "cudaMallocHost", "cudaHostAlloc",
              "cuMemAlloc", "cuMemAllocManaged", "cuMemAllocAsync",
              "cuMemAllocHost", "cuMemHostAlloc"},
             Allocates)
      .Case("cudaMallocPitch", AllocatesPitched)
      .Cases({"malloc", "calloc"}, ReturnsNew)
      .Case("cudaHostGetDevicePointer", MapsHostPointer)
      .Cases({"memcpy", "memmove", "cudaMemcpy", "cudaMemcpyAsync",
              "cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync"},
             Copies)
      .Cases({"memset", "cudaMemset", "cudaMemsetAsync"}, Fills)
      .Cases({"free", "cudaFree", "cudaFreeAsync", "cudaFreeHost", "printf",
              "fprintf", "fwrite", "cudaMemPrefetchAsync", "cudaMemAdvise"},
             Inspects)
      .Case("assume_aligned",
            Function.getBuiltinID() ? AssumesAligned : Unknown)
      .Cases({"atoi", "atol", "atoll", "strtol", "strtoul", "stoi", "stol",
              "stoul", "rand"},
             ReadsInput)
      .Cases({"move", "forward"}, Parameters == 1 ? Forwards : Unknown)
      .Case("swap", Parameters == 2 ? Swaps : Unknown)
      .Cases({"min", "max"}, Parameters == 2 ? Selects : Unknown)
      .Default(Unknown);
}

static const ClassTemplateSpecializationDecl *asThrust(QualType Type,
                                                       StringRef Name) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  return Class && Class->getName() == Name && isInNamespace(Class, "thrust")
             ? Class
             : nullptr;
}

bool isDeviceVector(QualType Type) {
  const auto *Vector = asThrust(Type, "device_vector");
  return Vector && Vector->getTemplateArgs().size() == 2 &&
         asThrust(Vector->getTemplateArgs()[1].getAsType(), "device_allocator");
}

} // namespace cuda_vectorize
