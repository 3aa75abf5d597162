add_stage(
  Arguments.cpp
  BrokenFunctions.cpp
  Chevrons.cpp
  Compile.cpp
  CompileFlags.cpp
  Configuration.cpp
  ErrorLog.cpp
  Inputs.cpp
  Mirror.cpp
  NvccSteps.cpp
  OtherSources.cpp
  Parse.cpp
  PreprocessorLog.cpp
  Process.cpp
  Ptx.cpp
  PtxPaths.cpp
  SourceText.cpp
  SourceTree.cpp
  SpoiledNames.cpp
  Toolkit.cpp
  Torch.cpp
  Translator.cpp
)

# What a parse needs at run time, laid out as it is installed.
set(support_dir ${PROJECT_BINARY_DIR}/lib/cuda-vectorize)
set(clang_headers ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
file(MAKE_DIRECTORY ${support_dir}/clang ${support_dir}/dialect)
file(CREATE_LINK ${clang_headers} ${support_dir}/clang/include SYMBOLIC)
foreach(header clang.h cuda.h curand_mtgp32_kernel.h nvcc.h nvcc_functions.h
    ${clang_headers}/__clang_cuda_runtime_wrapper.h)
  cmake_path(ABSOLUTE_PATH header BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/dialect)
  configure_file(${header} ${support_dir}/dialect/ COPYONLY)
endforeach()

# The configuration reader and the globs. In the module, clang-tidy has them.
target_link_libraries(CudaVectorizeDriver INTERFACE
  $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:clangTidy>)
