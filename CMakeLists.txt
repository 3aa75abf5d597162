cmake_minimum_required(VERSION 3.22)
project(cuda-vectorize VERSION 1.0.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(Clang REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Threads REQUIRED)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "LLVM 22 is required; found ${LLVM_PACKAGE_VERSION}")
endif()

add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:Clang>:-Wno-missing-designated-field-initializers>)
# Clang 22 blames std::stable_sort of libstdc++ 12 for its own deprecated call.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

add_subdirectory(include/cuvec)
add_subdirectory(lib)
add_subdirectory(tools/cuda-vectorize)
add_subdirectory(tools/cuda-vectorize-clangd)
add_subdirectory(tools/development/package)

option(BUILD_TESTING "Build the tests, which need lit and GoogleTest" ON)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
