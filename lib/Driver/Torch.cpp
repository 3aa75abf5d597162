// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows `torch.utils.cpp_extension`, without the seconds that importing it
/// takes.

#include "Torch.h"
#include "cuda-vectorize/Driver/Process.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/RawText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_vectorize {

namespace {

struct Installation {
  std::string Package, Headers, PythonHeaders;
};

} // namespace

bool isTorchHeader(StringRef Name) {
  return is_contained({"torch", "ATen", "c10"}, Name.split('/').first);
}

static std::optional<Installation> findTorch() {
  constexpr StringLiteral Script = R"(
import importlib.util, sys, sysconfig
package = importlib.util.find_spec("torch").submodule_search_locations
print(*package, sysconfig.get_path("include"), sys.prefix, sep="\n")
)";
  for (const char *Python : {"python3", "python"}) {
    const std::string Answer =
        ask({Python, "-W", "ignore", "-c", Script.str()});
    const auto Lines = to_vector_of<std::string>(split(Answer, '\n'));
    if (Lines.size() != 3)
      continue;
    // conda keeps them, with pybind11's, at the top of the environment.
    for (const std::string &Top : {Lines[0], Lines[2]})
      if (sys::fs::exists(Top + "/include/ATen"))
        return Installation{Lines[0], Top + "/include", Lines[1]};
  }
  return std::nullopt;
}

/// The newest C++ that a build script names, or 0.
static unsigned standardIn(StringRef Script) {
  unsigned Newest = 0;
  for (StringRef Rest : drop_begin(split(Script, "-std=c++")))
    Newest = std::max(Newest, leadingNumber(Rest));
  return Newest;
}

std::vector<std::string> torchFlags(StringRef File) {
  static const std::optional<Installation> Torch = findTorch();
  if (!Torch)
    return {};
  const std::string &Headers = Torch->Headers;
  std::vector<std::string> Flags = {"-DTORCH_API_INCLUDE_EXTENSION_H",
                                    "-DTORCH_EXTENSION_NAME=extension"};
  for (const std::string &Folder :
       {Headers, Headers + "/torch/csrc/api/include", Torch->PythonHeaders})
    if (Folder != "/usr/include") // It must stay behind the C++ library.
      append_values(Flags, "-isystem", Folder);
  if (!sys::fs::exists(Headers + "/c10/cuda/impl/cuda_cmake_macros.h"))
    Flags.emplace_back("-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"); // For CPUs only.

  std::string Setup;
  for (StringRef Folder : foldersAbove(File))
    if (!(Setup = readFile(Folder + "/setup.py")).empty())
      break;
  for (const std::string Macro :
       {"__CUDA_NO_HALF_OPERATORS__", "__CUDA_NO_HALF_CONVERSIONS__",
        "__CUDA_NO_BFLOAT16_CONVERSIONS__", "__CUDA_NO_HALF2_OPERATORS__"})
    if (!StringRef(Setup).contains("-U" + Macro))
      Flags.push_back("-D" + Macro);
  static const unsigned OfTorch =
      standardIn(readFile(Torch->Package + "/utils/cpp_extension.py"));
  Flags.push_back("-std=c++" +
                  utostr(std::max({17U, OfTorch, standardIn(Setup)})));
  return Flags;
}

StringRef adviceOnMissing(StringRef Name) {
  if (Name == "Python.h")
    return "; install Python's headers, as in python3-dev";
  if (!isTorchHeader(Name))
    return "";
  return "; run where python3 has torch, or pass `-- -isystem TORCH/include "
         "-isystem TORCH/include/torch/csrc/api/include -isystem PYTHON`, "
         "with the folders of the torch package and of Python.h";
}

} // namespace cuda_vectorize
