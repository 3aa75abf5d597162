// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges each hand-written load and store of a unit.

#include "cuda-vectorize/Report/InlinePtx.h"
#include "cuda-vectorize/Plan/Planning.h"
#include "cuda-vectorize/Report/Reasons.h"
#include "cuda-vectorize/Rewrite/AsmOperands.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

static bool clobbersMemory(const GCCAsmStmt &Asm) {
  return llvm::any_of(llvm::seq(Asm.getNumClobbers()), [&](unsigned K) {
    return Asm.getClobber(K) == "memory";
  });
}

static std::vector<std::string> findFaults(const GCCAsmStmt &Asm,
                                           const PtxStatement &Ptx) {
  std::vector<std::string> Faults;
  if (operandsOf(Asm)[Ptx.Address].Class == "r")
    Faults.emplace_back("passes a 64-bit pointer in a 32-bit \"r\" operand");
  // Nothing writes what `ld.nc` reads, so its place does not matter.
  if (Ptx.IsNonCoherent)
    return Faults;
  bool Clobbers = clobbersMemory(Asm);
  if (!Asm.isVolatile() && !Clobbers && !Ptx.IsLoad && Asm.getNumOutputs() != 0)
    Faults.emplace_back("has an output and is not volatile, so it is deleted "
                        "unless that is read");
  else if (!Asm.isVolatile() && !Clobbers)
    Faults.emplace_back(
        Ptx.IsLoad ? "is not volatile and has no \"memory\" clobber, so it may "
                     "be merged with another or moved across a store"
                   : "is not volatile and has no \"memory\" clobber, so other "
                     "accesses may be moved across it");
  else if (!Clobbers)
    Faults.emplace_back(
        "has no \"memory\" clobber, so other accesses may be moved across it");
  else if (!Asm.isVolatile() && Ptx.IsLoad)
    Faults.emplace_back("is not volatile, so it may be deleted or moved");
  return Faults;
}

/// What a call would lose of the statement, if anything. Only the helpers with
/// a cache policy are `asm` themselves, and only on global memory.
static StringRef findLoss(const GCCAsmStmt &Asm, const PtxStatement &Ptx,
                          Style Spelling) {
  // A build's flags can make the default another operator.
  if (Ptx.CacheOperator == "ca" || Ptx.CacheOperator == "wb")
    return "no helper has its cache operator";
  const bool Clobbers = clobbersMemory(Asm);
  if (!Clobbers && !(Ptx.IsLoad && Asm.isVolatile()))
    return "";
  const bool StaysPut =
      Spelling == Style::Helper && Ptx.IsGlobal &&
      (Ptx.IsNonCoherent ? !Clobbers : !Ptx.CacheOperator.empty());
  return StaysPut ? ""
                  : "the compiler could move or merge a call, which this "
                    "statement forbids";
}

/// Whether every output is a local that no other statement can read later.
static bool hasDeadOutputs(const GCCAsmStmt &Asm, const FunctionDecl &Function,
                           const SourceManager &SM) {
  const bool MayRepeat = anyNode(Function.getBody(), [&](const Stmt *S) {
    return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, LambdaExpr>(S) &&
           anyNode(S, [&](const Stmt *Inner) { return Inner == &Asm; });
  });
  return llvm::all_of(Asm.outputs(), [&](const Expr *Output) {
    const VarDecl *Variable = variableOf(Output);
    return Variable && Variable->hasLocalStorage() &&
           !Variable->getType()->isReferenceType() &&
           !anyNode(Function.getBody(), [&](const Stmt *S) {
             const auto *Use = dyn_cast<DeclRefExpr>(S);
             return Use && Use->getDecl() == Variable &&
                    Use != Output->IgnoreParenImpCasts() &&
                    (MayRepeat || SM.isBeforeInTranslationUnit(
                                      Asm.getEndLoc(), Use->getLocation()));
           });
  });
}

static Finding describeDeletion(const GCCAsmStmt &Asm,
                                const FunctionDecl &Function,
                                const Source &Src) {
  Finding Report{.Id = Check::DeletedAsm,
                 .Where = Src.locate(Asm.getBeginLoc()),
                 .Function = Function.getQualifiedNameAsString()};
  Report.Message = "this asm writes to memory but is not volatile, so ";
  Report.Message += hasDeadOutputs(Asm, Function, Src.manager())
                        ? "it will be deleted: nothing reads its output"
                        : "it will be deleted wherever its output goes unused";
  if (std::optional<Span> Keyword = Src.spanOf(Asm.getAsmLoc());
      Keyword && Asm.getAsmLoc().isFileID()) {
    Report.FixTitle = "Make the asm statement volatile";
    Report.Edits.push_back({{Report.Where.File, Keyword->End}, 0, " volatile"});
    Report.Promised.SameCode = true;
  }
  return Report;
}

namespace {

class AsmFinder : public ProjectVisitor {
public:
  AsmFinder(const Source &Src, const Options &Opts)
      : ProjectVisitor(Src), Opts(Opts) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = false;
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Inner = dyn_cast_or_null<FunctionDecl>(D);
    llvm::SaveAndRestore Enclosing(Function, Inner ? Inner : Function);
    return ProjectVisitor::TraverseDecl(D);
  }

  bool VisitGCCAsmStmt(const GCCAsmStmt *Asm) override {
    if (!Function)
      return true;
    const size_t Before = Findings.size();
    std::optional<PtxStatement> Ptx;
    if (Opts.enables(Check::InlinePtx) && isAsmAccess(*Asm, Src.context()))
      Ptx = parsePtxStatement(Asm->getAsmString());
    auto IsOperand = [&](unsigned K) {
      return K < Asm->getNumOutputs() + Asm->getNumInputs();
    };
    if (Ptx && IsOperand(Ptx->Address) && llvm::all_of(Ptx->Values, IsOperand))
      judge(*Asm, *Ptx);
    const bool IsReplaced =
        Findings.size() != Before && !Findings.back().Edits.empty();
    if (!IsReplaced && Opts.enables(Check::DeletedAsm) &&
        isDeletableAsm(*Asm, Src.context()) &&
        writesMemory(Asm->getAsmString())) {
      Findings.resize(Before);
      Findings.push_back(describeDeletion(*Asm, *Function, Src));
    }
    return true;
  }

  std::vector<Finding> Findings;

private:
  void judge(const GCCAsmStmt &Asm, const PtxStatement &Ptx);

  const Options &Opts;
  const FunctionDecl *Function = nullptr;
};

} // namespace

void AsmFinder::judge(const GCCAsmStmt &Asm, const PtxStatement &Ptx) {
  Finding Report{.Id = Check::InlinePtx,
                 .Where = Src.locate(Asm.getBeginLoc()),
                 .Function = Function->getQualifiedNameAsString()};
  std::vector<std::string> Faults = findFaults(Asm, Ptx);
  Report.Message =
      Ptx.IsLoad ? "hand-written PTX load " : "hand-written PTX store ";
  Report.Message += llvm::join(Faults, ", and ");

  IncludePlace Include = findIncludePlace(*Function, Src);
  llvm::Expected<std::vector<Edit>> Edits =
      translateAsm(Asm, Ptx, Src, Opts.Spelling);
  std::string Obstacle;
  if (std::optional<Cause> Why = whyNoInclude(Include))
    Obstacle = wordsFor(*Why);
  else
    Obstacle = Src.locate(Function->getLocation()).File == Report.Where.File
                   ? findLoss(Asm, Ptx, Opts.Spelling)
                   : "its file is included inside other code";
  if (Edits && !Obstacle.empty())
    Edits = llvm::createStringError(Obstacle);
  if (Edits) {
    Report.FixTitle = "Replace the asm statement with a call";
    Report.Edits = std::move(*Edits);
    Report.UsesHeader = Opts.Spelling == Style::Helper;
    if (Report.UsesHeader && Include.Offset)
      Report.IncludeAt.push_back({Report.Where.File, *Include.Offset});
    Report.Promised.SameCode = true;
    if (Faults.empty())
      Report.Message += "can be a call";
  } else if (!Faults.empty()) {
    Report.Notes.push_back(
        {Report.Where,
         "it is not replaced: " + llvm::toString(Edits.takeError())});
  } else {
    Report.Level = Finding::Kind::Remark;
    Report.Message += "is left alone: " + llvm::toString(Edits.takeError());
    if (!Opts.Explain)
      return;
  }
  Findings.push_back(std::move(Report));
}

std::vector<Finding> findInlinePtx(const Source &Src, const Options &Opts) {
  AsmFinder Finder(Src, Opts);
  Finder.TraverseAST(Src.context());
  return std::move(Finder.Findings);
}

void mergeInlinePtx(std::map<Location, Finding> &All, ArrayRef<Finding> More) {
  for (const Finding &Next : More) {
    Finding &Known = All.try_emplace(Next.Where, Next).first->second;
    if (!Known.Edits.empty() && Known.Edits != Next.Edits)
      Known = {Next.Id,       Next.Level,   Next.Where,
               Next.Function, Next.Message, Next.Notes};
  }
}

} // namespace cuda_vectorize
