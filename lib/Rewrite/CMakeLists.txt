target_sources(CudaVectorize PRIVATE
  AlignSpecifier.cpp
)
