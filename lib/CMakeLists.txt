add_library(CudaVectorize STATIC
  CacheFindings.cpp Engine.cpp Finding.cpp Findings.cpp)
target_include_directories(CudaVectorize PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(CudaVectorize SYSTEM PUBLIC
  ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_link_libraries(CudaVectorize PUBLIC clang-cpp LLVM)
target_precompile_headers(CudaVectorize PRIVATE Precompiled.h)

add_subdirectory(Analysis)
add_subdirectory(Driver)
add_subdirectory(Plan)
add_subdirectory(Report)
add_subdirectory(Rewrite)
add_subdirectory(Tidy)
add_subdirectory(Verify)
