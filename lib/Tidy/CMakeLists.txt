# Objects, not an archive: the module registers itself, and nothing refers to it.
add_library(CudaVectorizeChecks OBJECT Module.cpp UnitFindings.cpp)
target_link_libraries(CudaVectorizeChecks PUBLIC CudaVectorize)
target_precompile_headers(CudaVectorizeChecks REUSE_FROM CudaVectorizeSupport)

add_library(CudaVectorizeTidy MODULE)
target_link_libraries(CudaVectorizeTidy PRIVATE CudaVectorizeChecks)
