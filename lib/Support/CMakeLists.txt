add_stage(
  Finding.cpp
  RawText.cpp
  ShippedHeader.cpp
)
target_include_directories(CudaVectorizeSupport PUBLIC
  ${PROJECT_SOURCE_DIR}/include)
target_include_directories(CudaVectorizeSupport SYSTEM PUBLIC
  ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_link_libraries(CudaVectorizeSupport PUBLIC clang-cpp LLVM Threads::Threads)
target_precompile_headers(CudaVectorizeSupport PRIVATE Precompiled.h)

# The tool carries cuvec.cuh within it, as a raw string literal.
set(header ${PROJECT_BINARY_DIR}/include/cuvec/cuvec.cuh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} text)
file(CONFIGURE OUTPUT ShippedHeader.inc
  CONTENT [[R"cuvec(@text@)cuvec"]] @ONLY)
set_source_files_properties(ShippedHeader.cpp
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
