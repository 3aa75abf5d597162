target_sources(CudaVectorize PRIVATE
  Congruence.cpp
  DeclId.cpp
  Origins.cpp
  Source.cpp
)
