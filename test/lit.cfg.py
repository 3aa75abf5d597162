"""The lit suite.

    ninja -C build check                    all tests
    lit -sv build/test/Area/name.cu         one test, named under the build folder
    build/test/unit/CudaVectorizeTests      the unit tests alone

A test is a .cu, .cpp or .test file outside the folders named Inputs. LLVM's tools
(FileCheck, not, count, split-file, clang-tidy, ...) and build/bin are on the PATH.

    %cuda-vectorize   the command
    %nvcc             nvcc for sm_80, with warnings as errors
    %clang-cuda       Clang for the device, sm_80, at -O2; add -S to get PTX
    %nvrtc            `%nvrtc FILE FLAGS` prints the PTX that NVRTC makes
    %clang-hip        Clang for an AMD device with 64 lanes, at -O2
    %clangxx          Clang for the host
    %cmake, %python   the ones that run the suite
    %run-module       runs a Python module of tools/development
    %cuda-home        the toolkit's root
    %cuvec-dir        the folder that holds cuvec.cuh, as the build joined it
    %source-root      the checkout
    %build-root       the build folder
    %compare-on-cpu   `%compare-on-cpu %s ARGS` fixes a copy of a program that uses
                      harness/harness.h, runs both under sanitizers and compares their
                      bytes; the wide path must run, and a second -fix do nothing.
                      ARGS are the tool's, but for --wide=LABEL and --narrow=LABEL
                      (the path taken before that checkpoint), --maybe-narrow,
                      --rebuild=FLAG (for the compiler, and hidden from the tool) and
                      --both=FLAG (for the compiler and the tool).
                      Execution/gpu.test runs the same programs on a GPU.
    %fix-copy         `%fix-copy ARGS` runs -fix on %t/fixed.cu, a copy of the test
    %fixed-code       prints that copy without its comment lines
    %ptx-widths       `%ptx-widths COMPILER FLAGS` prints each kernel's widest accesses
                      in the test and in that copy
    %harness          the folder that holds harness.h
    %sarif-schema     the file that SARIF_SCHEMA names, or nothing

Features: `nvcc` when it is on the PATH, `nvrtc` when its toolkit has that library,
`hip-headers` and `glm` when Debian's are installed, `gpu` when nvidia-smi lists a
device.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
root = tests.parent
scripts = root / "tools" / "development"
build = Path(config.build_dir)
clangxx = Path(config.llvm_tools_dir, "clang++")

sys.path.insert(0, str(scripts))
from execute.toolkit import clang_flags, toolkit_of  # noqa: E402

config.name = "cuda-vectorize"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".cu", ".cpp", ".test"]
config.excludes = ["Inputs", "harness"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")

# conda-forge keeps FileCheck and its kin apart from LLVM's other programs.
llvm_utilities = Path(config.llvm_tools_dir).parent / "libexec" / "llvm"
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_tools_dir, str(llvm_utilities), os.environ["PATH"]]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
for name in ("CUDA_HOME", "CUDA_VISIBLE_DEVICES", "NVCC_CCBIN", "CONDA_PREFIX"):
    if name in os.environ:
        config.environment[name] = os.environ[name]


def substitute(name, *words):
    config.substitutions.append((name + r"(?!\w)", shlex.join(map(str, words))))


tool = build / "bin" / "cuda-vectorize"
# Set for each command, since lit's built-in diff and cat overwrite PYTHONPATH.
module = ("env", f"PYTHONPATH={scripts}", sys.executable, "-m")
execute = (*module, "execute", f"--tool={tool}")
fresh_copy = "rm -rf %t && mkdir %t && cp %s %t/fixed.cu"
config.substitutions += [
    ("%fix-copy", f"{fresh_copy} && %cuda-vectorize -fix -no-verify %t/fixed.cu"),
    ("%fixed-code", "grep -v '^ *//' %t/fixed.cu"),
    ("%ptx-widths", "%python %source-root/test/Inputs/ptx-widths.py %s %t/fixed.cu"),
]
substitute("%harness", tests / "harness")
substitute("%run-module", *module)
substitute("%compare-on-cpu", *execute, "compare", "--scratch=%t.cpu")
substitute("%cuda-vectorize", tool)
substitute("%clangxx", clangxx)
substitute("%cmake", config.cmake)
substitute("%python", sys.executable)
substitute("%cuvec-dir", build / "include" / "cuvec")
substitute("%source-root", root)
substitute("%build-root", build)
substitute("%sarif-schema", *filter(None, [os.environ.get("SARIF_SCHEMA")]))

if nvcc := shutil.which("nvcc"):
    config.available_features.add("nvcc")
    substitute("%cuda-home", toolkit_of(nvcc))
    substitute("%nvcc", nvcc, "-arch=sm_80", "-Werror=all-warnings")
    substitute("%clang-cuda", clangxx, *clang_flags(nvcc), "--cuda-device-only", "-O2")
    for library in Path(toolkit_of(nvcc)).glob("lib*/libnvrtc.so"):
        config.available_features.add("nvrtc")
        substitute("%nvrtc", sys.executable, tests / "Inputs" / "nvrtc.py", library)

hip = ("-xhip", "--offload-arch=gfx90a", "-nogpuinc", "-nogpulib", "-O2")
substitute("%clang-hip", clangxx, *hip)
if Path("/usr/include/hip/hip_runtime.h").exists():
    config.available_features.add("hip-headers")
if Path("/usr/include/glm/glm.hpp").exists():
    config.available_features.add("glm")

if shutil.which("nvidia-smi"):
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False)
    if listing.stdout.startswith(b"GPU"):
        config.available_features.add("gpu")
