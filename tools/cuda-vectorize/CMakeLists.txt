add_executable(cuda-vectorize Main.cpp)
target_link_libraries(cuda-vectorize PRIVATE CudaVectorize)
target_compile_definitions(cuda-vectorize PRIVATE
  CUDA_VECTORIZE_VERSION="${PROJECT_VERSION}")
