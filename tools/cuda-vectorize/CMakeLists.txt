add_executable(cuda-vectorize Main.cpp)
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/lib/Report/Deliver.cpp)
  target_sources(cuda-vectorize PRIVATE Interim.cpp)
endif()
target_link_libraries(cuda-vectorize PRIVATE CudaVectorize)
target_compile_definitions(cuda-vectorize PRIVATE
  CUDA_VECTORIZE_VERSION="${PROJECT_VERSION}")
