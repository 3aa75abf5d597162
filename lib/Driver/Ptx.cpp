// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A tolerant reader of PTX and of `ptxas -v`.

#include "cuda-vectorize/Driver/Ptx.h"
#include "PtxPaths.h"
#include "cuda-vectorize/Support/RawText.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_vectorize {
namespace {

struct Function {
  bool IsKernel = false;
  std::map<PtxAccess, unsigned> Accesses;
  /// The names in the body, among which are those of its callees.
  SetVector<StringRef> Names;
  PathCounter Paths;
};

using UsageByFunction = std::map<StringRef, ResourceUsage>;

} // namespace

/// Takes a word, dots included, or a single mark off `Rest`, and passes over
/// comments and strings. Empty at the end of the text.
static StringRef nextToken(StringRef &Rest) {
  for (;;) {
    Rest = Rest.ltrim();
    if (Rest.consume_front("//"))
      Rest = Rest.split('\n').second;
    else if (Rest.consume_front("/*"))
      Rest = Rest.split("*/").second;
    else if (Rest.consume_front("\""))
      Rest = Rest.split('"').second;
    else
      break;
  }
  size_t Length = 0;
  while (Length < Rest.size()) {
    if (isAlnum(Rest[Length]) || StringRef("_$%.").contains(Rest[Length]))
      ++Length;
    else if (Rest.substr(Length).starts_with("::"))
      Length += 2;
    else
      break;
  }
  StringRef Token = Rest.take_front(std::max<size_t>(Length, 1));
  Rest = Rest.drop_front(Token.size());
  return Token;
}

static std::optional<PtxAccess> readAccess(StringRef Opcode) {
  static constexpr StringRef OtherSpaces[] = {"param", "shared", "local",
                                              "const"};
  static constexpr StringRef Operators[] = {"ca", "cg", "cs", "lu",
                                            "cv", "wb", "wt", "nc"};
  auto [Name, Qualifiers] = Opcode.split('.');
  if (Name != "ld" && Name != "ldu" && Name != "st")
    return std::nullopt;

  PtxAccess Access{Name == "st" ? Transfer::Store : Transfer::Load};
  uint8_t Lanes = 1, LaneBits = 0;
  for (StringRef Word : split(Qualifiers, '.')) {
    if (is_contained(OtherSpaces, Word.split("::").first))
      return std::nullopt;
    uint8_t Number = 0;
    if (is_contained(Operators, Word))
      Access.CacheOperators.push_back(Word.str());
    else if (Word.substr(1).getAsInteger(10, Number))
      continue;
    else if (Word.front() == 'v')
      Lanes = Number;
    else if (StringRef("bsuf").contains(Word.front()))
      LaneBits = Number;
  }
  Access.Bits = Lanes * LaneBits;
  if (Access.Bits == 0)
    return std::nullopt;
  sort(Access.CacheOperators);
  return Access;
}

/// Reads from `.entry` or `.func` up to the body. Returns the function's name,
/// or nothing for a mere declaration.
static StringRef readHeading(StringRef &Input) {
  StringRef Name;
  int Depth = 0;
  for (StringRef Token = nextToken(Input); !Token.empty() && Token != ";";
       Token = nextToken(Input)) {
    if (Token == "{")
      return Name;
    if (Token == "(" || Token == ")")
      Depth += Token == "(" ? 1 : -1;
    else if (Token == ".pragma")
      nextToken(Input); // Its semicolon does not end the heading.
    else if (Depth == 0 && Name.empty() && !Token.starts_with("."))
      Name = Token;
  }
  return {};
}

static void readBody(StringRef &Input, Function &Body) {
  for (unsigned Depth = 1; Depth > 0;) {
    StringRef Token = nextToken(Input);
    if (Token.empty())
      return;
    const std::optional<PtxAccess> Access = readAccess(Token);
    Body.Paths.read(Token, Access ? Access->Bits : 0);
    if (Token == "{")
      ++Depth;
    else if (Token == "}")
      --Depth;
    else if (Access)
      ++Body.Accesses[*Access];
    else if (!Token.starts_with("%"))
      Body.Names.insert(Token);
  }
}

/// Adds up a kernel and all that it calls.
static KernelCode gather(StringRef Symbol, unsigned Architecture,
                         const std::map<StringRef, Function> &Functions) {
  KernelCode Kernel{Symbol.str(), Architecture};
  Kernel.Paths = Functions.at(Symbol).Paths.count();
  SetVector<StringRef> Reached;
  Reached.insert(Symbol);
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Function &Caller = Functions.at(Reached[I]);
    for (const auto &[Access, Count] : Caller.Accesses)
      Kernel.Accesses[Access] += Count;
    for (StringRef Name : Caller.Names) {
      auto Callee = Functions.find(Name);
      if (Callee != Functions.end() && !Callee->second.IsKernel &&
          Reached.insert(Name))
        Kernel.Callees.push_back(Name.str());
    }
  }
  return Kernel;
}

std::vector<KernelCode> readPtx(StringRef Input) {
  std::map<StringRef, Function> Functions;
  unsigned Architecture = 0;
  for (StringRef Token = nextToken(Input); !Token.empty();
       Token = nextToken(Input)) {
    if (Token == ".target")
      Architecture = leadingNumber(nextToken(Input).split('_').second);
    if (Token != ".entry" && Token != ".func")
      continue;
    if (StringRef Name = readHeading(Input); !Name.empty()) {
      Functions[Name].IsKernel = Token == ".entry";
      readBody(Input, Functions[Name]);
    }
  }

  std::vector<KernelCode> Kernels;
  for (const auto &[Name, Body] : Functions)
    if (Body.IsKernel)
      Kernels.push_back(gather(Name, Architecture, Functions));
  return Kernels;
}

/// Reads one run of ptxas, and returns the architecture that it was for.
static unsigned readPtxasRun(StringRef Log, UsageByFunction &Usages) {
  const Regex Entry("Compiling entry function '[^']+' for 'sm_([0-9]+)");
  const Regex Frame("([0-9]+) bytes stack frame, ([0-9]+) bytes spill stores");
  const Regex Registers("Used ([0-9]+) registers");

  unsigned Architecture = 0;
  StringRef Name;
  SmallVector<StringRef, 3> Match;
  for (StringRef Line : split(Log, '\n')) {
    if (StringRef Next = Line.split("Function properties for ").second;
        !Next.empty()) {
      Name = Next.trim();
    } else if (Entry.match(Line, &Match)) {
      Architecture = leadingNumber(Match[1]);
    } else if (Frame.match(Line, &Match)) {
      Usages[Name].LocalBytes = leadingNumber(Match[1]);
      Usages[Name].SpillBytes = leadingNumber(Match[2]);
    } else if (Registers.match(Line, &Match)) {
      Usages[Name].Registers = leadingNumber(Match[1]);
    }
  }
  return Architecture;
}

void readPtxasLog(StringRef Log, MutableArrayRef<KernelCode> Kernels) {
  // Each run begins by telling the size of the module's global variables.
  std::map<unsigned, UsageByFunction> Runs;
  for (StringRef Part : split(Log, " bytes gmem")) {
    UsageByFunction Usages;
    const unsigned Architecture = readPtxasRun(Part, Usages);
    Runs[Architecture].merge(Usages);
  }

  for (KernelCode &Kernel : Kernels) {
    auto Run = Runs.lower_bound(Kernel.Architecture);
    if (Run == Runs.end() || !Run->second.contains(Kernel.Symbol))
      continue;
    Kernel.Usage = Run->second.at(Kernel.Symbol);
    for (const std::string &Name : Kernel.Callees)
      if (auto Callee = Run->second.find(Name); Callee != Run->second.end()) {
        Kernel.Usage->LocalBytes += Callee->second.LocalBytes;
        Kernel.Usage->SpillBytes += Callee->second.SpillBytes;
      }
  }
}

} // namespace cuda_vectorize
