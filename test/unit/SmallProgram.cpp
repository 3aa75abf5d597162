// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Parses the programs of the tests of the analyses.

#include "SmallProgram.h"
#include "cuda-vectorize/Analysis/Source.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Tooling/Tooling.h"
#include "gtest/gtest.h"

using namespace clang;

namespace cuda_vectorize {

static constexpr char Toolkit[] = R"(
#pragma clang system_header
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __align__(n) __attribute__((aligned(n)))
using size_t = decltype(sizeof 0);
struct __align__(16) float4 { float x, y, z, w; };
struct dim3 { dim3(unsigned = 1); };
struct __cuda_builtin_threadIdx_t {
  __declspec(property(get = fetch)) unsigned x;
  static __device__ unsigned fetch();
};
extern const __device__ __cuda_builtin_threadIdx_t threadIdx;
int cudaConfigureCall(dim3, dim3), __cudaPushCallConfiguration(dim3, dim3);
int cudaMalloc(void **, size_t), cudaFree(void *);
template <class T> int cudaMalloc(T **, size_t);
int cudaMallocPitch(void **, size_t *, size_t, size_t);
int cudaMemcpy(void *, const void *, size_t), cudaLaunchKernel(const void *);
extern "C" void *malloc(size_t);
extern "C" int atoi(const char *);
int library(...);
void *operator new(size_t, void *);
namespace std {
template <class T> void swap(T &, T &);
template <class T> void for_each(T) {}
template <class T> struct allocator {};
template <class T, class A = allocator<T>> struct vector { T *data(); };
template <class T, class U> struct pair { T first; U second; };
}
namespace thrust {
template <class T> struct device_allocator {};
template <class T> struct device_ptr { T *get() const; };
template <class T, class A = device_allocator<T>> struct device_vector {
  device_ptr<T> data();
  void swap(device_vector &);
};
template <class T> T *raw_pointer_cast(const device_ptr<T> &);
}
)";

namespace {

struct Analyser : ASTConsumer, DynamicRecursiveASTVisitor {
  Analyser(Preprocessor &PP, const Options &Opts, OriginSummary &Merged,
           std::map<std::string, std::string> &Ids, replay::Scripts &Scripts)
      : Log(watchPreprocessor(PP)), Opts(Opts), Merged(Merged), Ids(Ids),
        Scripts(Scripts) {
    ShouldVisitTemplateInstantiations = true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    Src.emplace(Context, *Log);
    Merged.merge(summarizeOrigins(*Src, Opts));
    Scripts.push_back(replay::writeScript(*Src, Opts));
    TraverseAST(Context);
  }

  bool VisitNamedDecl(NamedDecl *Named) override {
    if (Named->isTemplated())
      return true;
    std::string Name = Named->getNameAsString();
    if (const auto *Function = dyn_cast<FunctionDecl>(Named->getDeclContext());
        Function && isa<ParmVarDecl>(Named))
      Name = Function->getNameAsString() + "." + Name;
    if (const auto *Alias = dyn_cast<TypedefDecl>(Named))
      Named = Alias->getAnonDeclWithTypedefName();
    if (const auto *Record = dyn_cast_or_null<RecordDecl>(Named))
      Ids[Name] = idOfType(*Record, *Src);
    else if (isa_and_nonnull<ValueDecl>(Named) &&
             !isa<CXXConstructorDecl>(Named))
      Ids[Name] = idOf(*cast<ValueDecl>(Named), *Src);
    return true;
  }

  const PreprocessorLog *Log = nullptr;
  const Options &Opts;
  OriginSummary &Merged;
  std::map<std::string, std::string> &Ids;
  replay::Scripts &Scripts;
  std::optional<Source> Src;
};

struct Lender : ASTConsumer {
  Lender(Preprocessor &PP, SourceCallback Use)
      : Log(watchPreprocessor(PP)), Use(Use) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    Use(Source(Context, *Log));
  }

  const PreprocessorLog *Log = nullptr;
  SourceCallback Use;
};

struct Action : ASTFrontendAction {
  using Factory = std::function<std::unique_ptr<ASTConsumer>(Preprocessor &)>;
  explicit Action(Factory Make) : Make(std::move(Make)) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang,
                                                 StringRef) override {
    return Make(Clang.getPreprocessor());
  }

  Factory Make;
};

} // namespace

static void parse(const std::vector<TestFile> &Files,
                  const Action::Factory &Make) {
  tooling::FileContentMappings Headers = {{"/small/cuda_runtime.h", Toolkit}};
  for (const TestFile &File : Files)
    Headers.emplace_back("/small/" + File.Name, File.Text);
  for (const TestFile &File : Files) {
    if (!File.Name.ends_with(".cu"))
      continue;
    bool Parsed = tooling::runToolOnCodeWithArgs(
        std::make_unique<Action>(Make), File.Text,
        {"-xcuda", "--cuda-device-only", "-nocudainc", "-nocudalib",
         "-std=c++20", "-w", "-include", "/small/cuda_runtime.h"},
        "/small/" + File.Name, "test",
        std::make_shared<PCHContainerOperations>(), Headers);
    EXPECT_EQ(Parsed, File.Name != "broken.cu") << File.Text;
  }
}

void withSource(std::string Text, SourceCallback Use) {
  parse({{"a.cu", std::move(Text)}},
        [&](Preprocessor &PP) { return std::make_unique<Lender>(PP, Use); });
}

SmallProgram::SmallProgram(std::vector<TestFile> Files, Options Opts) {
  Opts.Checks = {Check::AlignType, Check::MisalignedCast};
  Opts.Explain = true;
  OriginSummary Merged;
  parse(Files, [&](Preprocessor &PP) {
    return std::make_unique<Analyser>(PP, Opts, Merged, Ids, Scripts);
  });
  Facts.emplace(Merged, Opts);
}

std::string SmallProgram::bits(const std::string &Name) const {
  Origin Found = Facts->originOf(id(Name));
  if (Found.Bits.modulus() == 1)
    return "?";
  std::string Text = std::to_string(Found.Bits.modulus()) + "n";
  if (Found.Bits.remainder())
    Text += "+" + std::to_string(Found.Bits.remainder());
  return Found.Declared ? Text + " declared" : Text;
}

std::string linesOf(const std::vector<Note> &Notes) {
  std::string Text;
  for (const Note &Each : Notes)
    Text += Each.Message + "\n";
  return Text;
}

} // namespace cuda_vectorize
