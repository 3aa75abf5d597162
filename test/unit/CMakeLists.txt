find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *Test.cpp)
add_executable(CudaVectorizeTests ${sources} SmallKernel.cpp SmallProgram.cpp)
target_link_libraries(CudaVectorizeTests PRIVATE
  CudaVectorize GTest::gmock GTest::gtest_main)
# Unit tests may include the library's private headers, as "Folder/Name.h".
target_include_directories(CudaVectorizeTests PRIVATE ${PROJECT_SOURCE_DIR}/lib)
# A precompiled header is only valid under the flags that it was built with.
target_compile_options(CudaVectorizeTests PRIVATE -fPIC)
target_precompile_headers(CudaVectorizeTests REUSE_FROM CudaVectorizeSupport)
set_target_properties(CudaVectorizeTests PROPERTIES
  POSITION_INDEPENDENT_CODE OFF
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(CONFIGURE OUTPUT lit.site.cfg.py CONTENT [[
import lit.formats

config.name = "cuda-vectorize-unit"
config.test_source_root = config.test_exec_root = r"@CMAKE_CURRENT_BINARY_DIR@"
config.test_format = lit.formats.GoogleTest(".", "Tests")
]] @ONLY)
