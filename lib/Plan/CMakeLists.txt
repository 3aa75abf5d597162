target_sources(CudaVectorize PRIVATE
  AlignType.cpp
  MisalignedCast.cpp
)
